//! `arclet eval`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use arclet::internal::visible;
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
    let predicted = trees(&arguments.predicted)?;
    let scores = Scores::of(&gold, &predicted, punctuation)?;
    let text = if arguments.json {
        as_json(&scores).to_string()
    } else {
        as_tables(&scores)
    };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

/// The scores of the whole file, under the official scorer's names.
fn metrics(scores: &Scores) -> [(&'static str, Count); 10] {
    [
        ("Tokens", scores.tokens),
        ("Sentences", scores.sentences),
        ("Words", scores.words),
        ("UPOS", scores.upos),
        ("UAS", scores.uas),
        ("LAS", scores.las),
        ("Lemmas", scores.lemmas),
        ("UFeats", scores.ufeats),
        ("MLAS", scores.mlas),
        ("BLEX", scores.blex),
    ]
}

fn as_json(scores: &Scores) -> Value {
    let mut object = Map::new();
    for (name, count) in metrics(scores) {
        object.insert(name.to_lowercase(), count.f1().into());
    }
    let mut relations = Map::new();
    for (name, count) in &scores.relations {
        let figures = json!({
            "precision": count.precision(),
            "recall": count.recall(),
            "f1": count.f1(),
            "gold": count.gold,
        });
        relations.insert(name.clone(), figures);
    }
    object.insert("relations".into(), relations.into());
    object.into()
}

fn as_tables(scores: &Scores) -> String {
    let relations = scores
        .relations
        .iter()
        .map(|(name, &count)| (name.as_str(), count));
    [
        table("Metric", metrics(scores)),
        table("Relation", relations),
    ]
    .join("\n\n")
}

fn table<'s>(heading: &str, rows: impl IntoIterator<Item = (&'s str, Count)>) -> String {
    let mut text = format!("{heading:<12}Precision   Recall       F1     Gold");
    for (name, count) in rows {
        text += &format!(
            "\n{:<12}{:>9.2}{:>9.2}{:>9.2}{:>9}",
            visible(name),
            count.precision(),
            count.recall(),
            count.f1(),
            count.gold
        );
    }
    text
}
