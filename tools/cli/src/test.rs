//! `arclet test`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use arclet_files::say;
use arclet_report::examples::{self, Figures, Report};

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
    let names = Figures::default().rows().map(|(name, ..)| name);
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

pub fn run(arguments: Arguments) -> Result<()> {
    let model = arclet_files::model(&arguments.model)?;
    let model = crate::matching::with_rules(model, &arguments.model, arguments.rules.as_deref())?;
    let examples = arclet_files::with_file(&arguments.examples, examples::read)?;
    for warning in examples::warnings(&examples, &model) {
        say!("warning: {warning}");
    }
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
