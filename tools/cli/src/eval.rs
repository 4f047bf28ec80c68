//! `arclet eval`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use arclet::{Count, Punctuation, Scores};
use arclet_files::trees;
use serde_json::{Map, Value, json};

/// Score predicted trees against gold ones, as the official Universal Dependencies scorer does
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arclet eval test.conllu predicted.conllu --no-punct")]
pub struct Arguments {
    /// The right trees
    #[arg(value_name = "GOLD.conllu")]
    gold: PathBuf,
    /// The same text as a parser gave it, perhaps split differently
    #[arg(value_name = "PREDICTED.conllu")]
    predicted: PathBuf,
    /// Leave out the words that are tagged PUNCT
    #[arg(long)]
    no_punct: bool,
    /// Print one JSON object of F1 scores, in percent
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let punctuation = if arguments.no_punct {
        Punctuation::Ignored
    } else {
        Punctuation::Counted
    };
    let gold = trees(&arguments.gold)?;
    ensure!(
        !gold.is_empty(),
        "{} has no sentences",
        arguments.gold.display()
    );
    let scores = Scores::of(&gold, &trees(&arguments.predicted)?, punctuation)?;
    let Scores {
        tokens,
        sentences,
        words,
        upos,
        uas,
        las,
        relations,
        ..
    } = &scores;
    let metrics = [
        ("Tokens", tokens),
        ("Sentences", sentences),
        ("Words", words),
        ("UPOS", upos),
        ("UAS", uas),
        ("LAS", las),
    ];
    let mut out = std::io::stdout();
    if arguments.json {
        let mut object: Map<_, _> = metrics
            .iter()
            .map(|(name, count)| (name.to_lowercase(), json!(count.f1())))
            .collect();
        let relations = relations.iter().map(|(name, count)| {
            (name, json!({"precision": count.precision(), "recall": count.recall(), "f1": count.f1(), "gold": count.gold}))
        });
        object.insert("relations".into(), Value::from_iter(relations));
        return Ok(writeln!(out, "{}", Value::from(object))?);
    }

    let heading = |name| format!("{name:<12}Precision   Recall       F1     Gold");
    let row = |name: &str, count: &Count| {
        format!(
            "{name:<12}{:>9.2}{:>9.2}{:>9.2}{:>9}",
            count.precision(),
            count.recall(),
            count.f1(),
            count.gold
        )
    };
    let mut lines = vec![heading("Metric")];
    lines.extend(metrics.map(|(name, count)| row(name, count)));
    lines.extend([String::new(), heading("Relation")]);
    lines.extend(relations.iter().map(|(name, count)| row(name, count)));
    Ok(writeln!(out, "{}", lines.join("\n"))?)
}
