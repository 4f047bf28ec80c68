//! `arclet test`.

mod example;
mod figures;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arclet::internal::visible;
use arclet::{Action, Input, Model, Output, Parser, Reader, Sentence};
use arclet_files::say;
use serde::Serialize;

use self::example::Example;
use self::figures::{Figures, Outcome};

const EXAMPLES: &str = r#"The file has one example on each line, such as:
  {"text": "dim the hall to 20%", "actions": [{"rule": "light_set", "place": "hall", "level": 20}]}
  {"text": "don't dim the hall", "actions": []}

Examples:
  arclet test examples.jsonl --rules home.rules
  arclet test examples.jsonl --rules home.rules --at-least frame=90 --at-most false_actions=0"#;

/// Score rules on examples, and list those that they get wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Texts, each with the actions that it should give
    #[arg(value_name = "EXAMPLES.jsonl")]
    examples: PathBuf,
    /// A rules file [default: the rules that the blob carries]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// A shipped model (see `arclet models`), a blob, or a float model
    #[arg(long, default_value = "en", value_name = "NAME|PATH")]
    model: String,
    /// Print the figures and the failures as JSON
    #[arg(long)]
    json: bool,
    /// Fail if this figure is lower: intent, frame, false_actions, right or confidence_auc
    #[arg(long, value_name = "FIGURE=PERCENT", value_parser = bound)]
    at_least: Vec<(String, f64)>,
    /// Fail if it is higher
    #[arg(long, value_name = "FIGURE=PERCENT", value_parser = bound)]
    at_most: Vec<(String, f64)>,
}

fn bound(text: &str) -> Result<(String, f64)> {
    let (name, percent) = text
        .split_once('=')
        .context("expected a figure and a percentage, as in frame=90")?;
    let names = Figures::of(&[]).rows().map(|(name, ..)| name);
    ensure!(
        names.contains(&name),
        "the figures are {}",
        names.join(", ")
    );
    let percent = percent.parse().ok().filter(|it| (0.0..=100.0).contains(it));
    Ok((
        name.into(),
        percent.context("a percentage is a number from 0 to 100")?,
    ))
}

/// An example that the rules get wrong.
#[derive(Serialize)]
struct Failure<'e> {
    line: usize,
    text: &'e str,
    expected: Vec<String>,
    found: Vec<String>,
    tree: String,
}

#[derive(Serialize)]
struct Report<'e> {
    examples: usize,
    #[serde(flatten)]
    figures: Figures,
    failures: Vec<Failure<'e>>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let model = arclet_files::model(&arguments.model)?;
    let model = crate::matching::with_rules(model, &arguments.model, arguments.rules.as_deref())?;
    let examples = example::read(&arguments.examples)?;
    warn_of_unknown_rules(&examples, &model);
    let report =
        Report::of(&examples, &model).with_context(|| arguments.examples.display().to_string())?;
    crate::parse::write(match arguments.json {
        true => serde_json::to_string(&report)? + "\n",
        false => report.text(),
    })?;

    let lower = arguments
        .at_least
        .iter()
        .map(|bound| (bound, "below", f64::lt as fn(&f64, &f64) -> bool));
    let upper = arguments
        .at_most
        .iter()
        .map(|bound| (bound, "above", f64::gt as _));
    for ((name, bound), side, is_beyond) in lower.chain(upper) {
        match report
            .figures
            .rows()
            .into_iter()
            .find(|row| row.0 == name)
            .and_then(|row| row.1)
        {
            Some(figure) if is_beyond(&figure, bound) => {
                bail!("{name} is {figure}, which is {side} {bound}")
            }
            Some(_) => {}
            None => bail!("{name} cannot be held to {bound}: these examples do not measure it"),
        }
    }
    Ok(())
}

fn warn_of_unknown_rules(examples: &[Example], model: &Model) {
    let mut known = BTreeSet::from_iter(model.core().rules());
    for example in examples {
        for action in example
            .actions
            .iter()
            .filter(|action| known.insert(&action.rule))
        {
            say!(
                "warning: line {}: there is no rule {:?}",
                example.line,
                action.rule
            );
        }
    }
}

impl<'e> Report<'e> {
    fn of(examples: &'e [Example], model: &Model) -> Result<Self> {
        let expected = examples.iter().flat_map(|example| &example.actions);
        let slots = expected
            .flat_map(|action| action.slots.keys().map(String::as_str))
            .collect();
        let mut parser = model.parser().morphology(false).acting(true);
        let mut outcomes = Vec::new();
        let mut failures = Vec::new();
        for example in examples {
            let sentences = parse(&example.text, model, &mut parser)
                .map_err(|error| at_line(error, example.line))?;
            let actions = Vec::from_iter(sentences.iter().flat_map(Sentence::actions).cloned());
            let outcome = Outcome {
                is_command: !example.actions.is_empty(),
                has_right_intent: example.actions.first().map(|it| &it.rule)
                    == actions.first().map(|it| &it.name),
                is_right: example.is_met_by(&actions, &slots),
                confidence: actions.iter().map(|action| action.confidence).min(),
            };
            if !outcome.is_right {
                failures.push(Failure {
                    line: example.line,
                    text: &example.text,
                    expected: example.actions.iter().map(ToString::to_string).collect(),
                    found: actions.iter().map(describe).collect(),
                    tree: Output::Tree.render(&sentences),
                });
            }
            outcomes.push(outcome);
        }
        Ok(Self {
            examples: examples.len(),
            figures: Figures::of(&outcomes),
            failures,
        })
    }

    fn text(&self) -> String {
        let list = |actions: &[String]| match actions {
            [] => "no action".into(),
            _ => visible(&actions.join("; ")),
        };
        let mut text = String::new();
        for Failure {
            line,
            text: said,
            expected,
            found,
            tree,
        } in &self.failures
        {
            text += &format!("line {line}: {}\n", visible(said));
            text += &format!(
                "  expected: {}\n  found:    {}\n",
                list(expected),
                list(found)
            );
            text.extend(tree.trim_end().lines().map(|line| format!("    {line}\n")));
            text += "\n";
        }
        text += &format!(
            "{} of {} examples are right\n",
            self.examples - self.failures.len(),
            self.examples
        );
        for (name, figure, meaning) in self.figures.rows() {
            text.extend(figure.map(|figure| format!("{name:<15}{figure:>7.2}%  {meaning}\n")));
        }
        text
    }
}

/// Each line of a text, as `--from lines` takes it.
fn parse(text: &str, model: &Model, parser: &mut Parser) -> arclet::Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for sentence in Reader::new(text.as_bytes(), Input::Lines, model) {
        let mut sentence = sentence?;
        parser.parse(&mut sentence)?;
        sentences.push(sentence);
    }
    Ok(sentences)
}

/// The same error, at a line of the examples and not of the text.
fn at_line(error: arclet::Error, line: usize) -> anyhow::Error {
    match error {
        arclet::Error::Sentence { cause, .. } => anyhow!("line {line}: {cause}"),
        arclet::Error::Input { problem, .. } => anyhow!("line {line}: {problem}"),
        other => other.into(),
    }
}

fn describe(action: &Action) -> String {
    let mut text = action.name.clone();
    for slot in &action.slots {
        text += &format!(" {}={:?}", slot.name, slot.text);
        text.extend(slot.number.map(|number| format!(" ({number})")));
    }
    text
}
