//! `arclet match`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use arclet::{Model, Output};
use arclet_files::Source;

use crate::parse::{Threads, print, write};

const EXAMPLES: &str = "\
Examples:
  echo 'dim the bedroom lamp' | arclet match --first --rules examples/home.rules
  echo 'never dim the lamp' | arclet match --why light_dim --rules examples/home.rules
  echo 'Ann wrote the report.' | arclet match --rules examples/relations.rules";

/// Find where rules fit a text, and print one JSON line a match
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// A rules file [default: the rules that the blob carries]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Give the actions, as a device does: for each clause, only the first rule that fits
    #[arg(long)]
    first: bool,
    /// Say instead, for each clause, why the rules of this name give an action or do not
    #[arg(long, value_name = "RULE", requires = "rules")]
    why: Option<String>,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments {
        source,
        rules,
        first,
        why,
        threads,
    } = arguments;
    if let (Some(name), Some(rules)) = (&why, &rules) {
        return explain(&source, rules, name);
    }
    let model = with_rules(source.model()?, &source.model, rules.as_deref())?;
    // Rules work out for themselves the lemmas and features that they test.
    let parser = source.parser(&model).morphology(false).keep_going(true);
    print(
        &source,
        &model,
        parser.matching(!first).acting(first),
        Output::Matches,
        &threads,
    )
}

/// The model that is called `name`, with the rules of a file or else its own.
pub fn with_rules(model: Model, name: &str, rules: Option<&Path>) -> Result<Model> {
    if let Some(path) = rules {
        return arclet_files::with_rules(&model, path);
    }
    ensure!(
        model.core().rules().next().is_some(),
        "{name} carries no rules: give --rules FILE"
    );
    Ok(model)
}

fn explain(source: &Source, rules: &Path, name: &str) -> Result<()> {
    let explainer = arclet_files::explainer(&source.model()?, rules)?;
    let model = &explainer.model;
    let names = Vec::from_iter(model.core().rules());
    ensure!(
        names.contains(&name),
        "{} has no rule {name:?}; it has {}",
        rules.display(),
        names.join(" ")
    );

    let mut parser = source.parser(model);
    for sentence in source.reader(model)? {
        let mut sentence = source.explain(sentence)?;
        let reasons =
            source.explain(explainer.explain(&mut parser, &sentence, source.keep_tags, name))?;
        source.explain(match source.keep_tags {
            true => parser.parse_tagged(&mut sentence),
            false => parser.parse(&mut sentence),
        })?;
        let tree = Output::Tree.render(&[sentence]);
        write(format!("{}\n{reasons}\n", tree.trim_end()))?;
    }
    Ok(())
}
