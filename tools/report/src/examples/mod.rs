//! Tries a model's rules on texts whose actions are known.

mod example;
mod figures;

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use arclet::internal::visible;
use arclet::{Action, Input, Model, Output, Sentence};
use serde::Serialize;

pub use self::example::{Example, read};
pub use self::figures::Figures;
use self::figures::Outcome;

/// What the rules made of one example.
#[derive(Serialize)]
pub struct Trial<'e> {
    line: usize,
    text: &'e str,
    /// The actions that it expects, in words.
    pub expected: Vec<String>,
    /// Those that it got.
    pub found: Vec<String>,
    /// Empty for an example that they got right.
    tree: String,
    #[serde(skip)]
    outcome: Outcome,
    #[serde(skip)]
    actions: Vec<Action>,
}

/// The fields are the keys of `arclet test --json`.
#[derive(Serialize)]
pub struct Report<'e> {
    examples: usize,
    /// How well the rules did.
    #[serde(flatten)]
    pub figures: Figures,
    failures: Vec<Trial<'e>>,
}

/// A line for each rule that the examples name and the model lacks.
pub fn warnings(examples: &[Example], model: &Model) -> Vec<String> {
    let mut known = BTreeSet::from_iter(model.core().rules());
    let mut warnings = Vec::new();
    for Example { actions, line, .. } in examples {
        let unknown = actions.iter().filter(|action| known.insert(&action.rule));
        warnings.extend(unknown.map(|it| format!("line {line}: there is no rule {:?}", it.rule)));
    }
    warnings
}

impl<'e> Trial<'e> {
    /// Tries each example. A slot counts only if some example names it.
    pub fn all(examples: &'e [Example], model: &Model) -> Result<Vec<Self>> {
        let expected = examples.iter().flat_map(|example| &example.actions);
        let slots = expected
            .flat_map(|action| action.slots.keys().map(String::as_str))
            .collect();
        let mut parser = model.parser().morphology(false).acting(true);
        let try_one = |example: &'e Example| {
            let sentences = parser.parse_string(&example.text, Input::Lines);
            let sentences = sentences.map_err(|error| at_line(error, example.line))?;
            Ok(Self::of(example, &sentences, &slots))
        };
        examples.iter().map(try_one).collect()
    }

    fn of(example: &'e Example, sentences: &[Sentence], slots: &BTreeSet<&str>) -> Self {
        let actions = Vec::from_iter(sentences.iter().flat_map(Sentence::actions).cloned());
        let outcome = Outcome {
            is_command: !example.actions.is_empty(),
            has_right_intent: example.actions.first().map(|it| &it.rule)
                == actions.first().map(|it| &it.name),
            is_right: example.is_met_by(&actions, slots),
            confidence: actions.iter().map(|action| action.confidence).min(),
        };
        Self {
            line: example.line,
            text: &example.text,
            expected: example.actions.iter().map(ToString::to_string).collect(),
            found: actions.iter().map(describe).collect(),
            tree: Output::Tree.render(if outcome.is_right { &[] } else { sentences }),
            outcome,
            actions,
        }
    }

    /// The `actions` that an example would have, to expect what this one got.
    pub fn as_expected(&self) -> serde_json::Value {
        let write = |action: &Action| {
            let slots = action.slots.iter().map(|slot| {
                (
                    &*slot.name,
                    slot.json_value()
                        .unwrap_or_else(|| slot.text.as_str().into()),
                )
            });
            serde_json::Value::from_iter(slots.chain([("rule", action.name.as_str().into())]))
        };
        self.actions.iter().map(write).collect()
    }

    /// Whether the example got just the actions that it expects.
    pub fn is_right(&self) -> bool {
        self.outcome.is_right
    }
}

impl<'e> Report<'e> {
    /// Tries each example.
    pub fn of(examples: &'e [Example], model: &Model) -> Result<Self> {
        let mut trials = Trial::all(examples, model)?;
        let figures = Figures::of(&Vec::from_iter(trials.iter().map(|trial| trial.outcome)));
        trials.retain(|trial| !trial.is_right());
        Ok(Self {
            examples: examples.len(),
            figures,
            failures: trials,
        })
    }

    /// The failures and the figures, as lines for people.
    pub fn text(&self) -> String {
        let list = |actions: &[String]| match actions {
            [] => "no action".into(),
            _ => visible(&actions.join("; ")),
        };
        let mut text = String::new();
        for Trial {
            line,
            text: said,
            expected,
            found,
            tree,
            ..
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

/// The same error, at a line of the examples and not of the text.
fn at_line(error: arclet::Error, line: usize) -> anyhow::Error {
    match error {
        arclet::Error::Sentence { cause, .. } => anyhow!("line {line}: {cause}"),
        arclet::Error::Input { problem, .. } => anyhow!("line {line}: {problem}"),
        other => other.into(),
    }
}

/// An action and its slots, on one line.
pub fn describe(action: &Action) -> String {
    let mut text = action.name.clone();
    for slot in &action.slots {
        text += &format!(" {}={:?}", slot.name, slot.text);
        text.extend(slot.number.map(|number| format!(" ({number})")));
    }
    text
}
