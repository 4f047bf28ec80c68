//! How often the shipped models are right.

use std::cmp::Reverse;

use anyhow::Result;
use arclet::{Input, Model, Punctuation, Reader, Scores, Sentence, Word};

use super::{heading, row};
use crate::treebank::{ATIS, EWT, GSD, Treebank};

const SHIPPED: [(&str, Treebank); 6] = [
    ("atis", ATIS),
    ("en", EWT),
    ("en-large", EWT),
    ("en-biaffine", EWT),
    ("zh", GSD),
    ("zh-joint", GSD),
];

/// The arcs that a model is most confident of.
pub struct ConfidentArcs {
    /// The lowest confidence among them.
    pub least_confidence: u8,
    /// How many of them have the right head and relation.
    pub percent_right: f64,
}

/// An arc that a model predicted.
struct Arc {
    confidence: u8,
    is_right: bool,
}

fn parse(model: &Model, text: &str, input: Input) -> Result<Vec<Sentence>> {
    let mut parser = model.parser().morphology(true);
    let mut sentences = Vec::new();
    for sentence in Reader::new(text.as_bytes(), input, model) {
        let mut sentence = sentence?;
        parser.parse(&mut sentence)?;
        sentences.push(sentence);
    }
    Ok(sentences)
}

/// A word's relation without its subtype, which the official scores ignore.
fn relation(word: &Word) -> Option<&str> {
    word.deprel().split(':').next()
}

/// For each of `shares`, that share of the dev split's arcs, the most confident first.
pub fn most_confident(
    model: &Model,
    treebank: Treebank,
    shares: &[f64],
) -> Result<Vec<ConfidentArcs>> {
    let gold = treebank.trees("dev")?;
    let predicted = parse(model, &treebank.conllu("dev")?, Input::Conllu)?;
    let gold_words = gold.iter().flat_map(Sentence::words);
    let predicted_words = predicted.iter().flat_map(Sentence::words);
    let mut arcs = Vec::new();
    for (gold, predicted) in gold_words.zip(predicted_words) {
        arcs.push(Arc {
            confidence: predicted.confidence().unwrap_or(0),
            is_right: gold.head() == predicted.head() && relation(gold) == relation(predicted),
        });
    }
    arcs.sort_by_key(|arc| Reverse(arc.confidence));

    let summarise = |share: &f64| {
        let best = &arcs[..(share * arcs.len() as f64) as usize];
        let right = best.iter().filter(|arc| arc.is_right).count();
        ConfidentArcs {
            least_confidence: best.last().map_or(0, |arc| arc.confidence),
            percent_right: 100.0 * right as f64 / best.len() as f64,
        }
    };
    Ok(shares.iter().map(summarise).collect())
}

pub(super) fn print() -> Result<()> {
    official_scores()?;
    morphology()?;
    written_and_spoken()?;
    confidence()
}

fn official_scores() -> Result<()> {
    heading(
        "Accuracy",
        &[
            "Model",
            "KiB",
            "UPOS",
            "UAS",
            "LAS",
            "Raw: Words",
            "Sentences",
            "LAS",
        ],
    );
    for (name, treebank) in SHIPPED {
        let model = arclet_files::model(name)?;
        let gold = treebank.trees("test")?;
        let from_words = parse(&model, &treebank.conllu("test")?, Input::Conllu)?;
        let from_text = parse(&model, &treebank.text("test")?, treebank.text_format())?;
        let words = Scores::of(&gold, &from_words, Punctuation::Counted)?;
        let raw = Scores::of(&gold, &from_text, Punctuation::Counted)?;

        let mut cells = vec![model.core().as_bytes().len().div_ceil(1024).to_string()];
        for count in [
            words.upos,
            words.uas,
            words.las,
            raw.words,
            raw.sentences,
            raw.las,
        ] {
            cells.push(format!("{:.2}", count.f1()));
        }
        row(&format!("`{name}`"), cells);
    }
    Ok(())
}

fn morphology() -> Result<()> {
    heading(
        "Lemmas and features",
        &["Model", "Lemmas", "UFeats", "MLAS", "BLEX"],
    );
    for (name, treebank) in SHIPPED {
        let model = arclet_files::model(name)?;
        let predicted = parse(&model, &treebank.conllu("test")?, Input::Conllu)?;
        let scores = Scores::of(&treebank.trees("test")?, &predicted, Punctuation::Counted)?;
        let counts = [scores.lemmas, scores.ufeats, scores.mlas, scores.blex];
        row(
            &format!("`{name}`"),
            counts.map(|count| format!("{:.2}", count.f1())),
        );
    }
    Ok(())
}

fn written_and_spoken() -> Result<()> {
    heading(
        "LAS without punctuation",
        &["Model", "As written", "As spoken"],
    );
    for name in ["en", "en-large", "en-biaffine"] {
        let model = arclet_files::model(name)?;
        let mut cells = Vec::new();
        for conllu in [EWT.conllu("test")?, EWT.spoken("test")?] {
            let gold = Reader::conllu(conllu.as_bytes()).collect::<Result<Vec<_>, _>>()?;
            let predicted = parse(&model, &conllu, Input::Conllu)?;
            let scores = Scores::of(&gold, &predicted, Punctuation::Ignored)?;
            cells.push(format!("{:.2}", scores.las.f1()));
        }
        row(&format!("`{name}`"), cells);
    }
    Ok(())
}

fn confidence() -> Result<()> {
    heading(
        "Right arcs among the most confident, and their least confidence",
        &["Model", "25%", "50%", "75%", "90%", "All"],
    );
    let cell =
        |arcs: &ConfidentArcs| format!("{:.1}% ({})", arcs.percent_right, arcs.least_confidence);
    for (name, treebank) in [("en", EWT), ("en-biaffine", EWT), ("zh-joint", GSD)] {
        let model = arclet_files::model(name)?;
        let shares = most_confident(&model, treebank, &[0.25, 0.5, 0.75, 0.9, 1.0])?;
        row(&format!("`{name}`"), shares.iter().map(cell));
    }
    Ok(())
}
