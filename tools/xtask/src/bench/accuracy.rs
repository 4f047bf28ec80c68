//! How often the shipped models are right.

use anyhow::Result;
use arclet::{Input, Model, Punctuation, Reader, Scores, Sentence};

use super::{heading, row};
use crate::treebank::{ATIS, EWT, GSD, Treebank};

fn parse(model: &Model, text: &str, input: Input) -> Result<Vec<Sentence>> {
    let (mut sentences, mut parser) = (
        Reader::new(text.as_bytes(), input, model).collect::<Result<Vec<_>, _>>()?,
        model.parser(),
    );
    sentences
        .iter_mut()
        .try_for_each(|sentence| parser.parse(sentence))?;
    Ok(sentences)
}

/// For each share of the dev split's arcs, the most confident first: the least confidence among them,
/// and the percentage that are right.
pub fn most_confident(model: &Model, treebank: Treebank, shares: &[f64]) -> Result<Vec<(u8, f64)>> {
    let (gold, predicted) = (
        treebank.trees("dev")?,
        parse(model, &treebank.conllu("dev")?, Input::Conllu)?,
    );
    let arc = |word: &arclet::Word| {
        (
            word.head(),
            word.deprel().split(':').next().map(String::from),
        )
    };
    let pairs = gold
        .iter()
        .flat_map(Sentence::words)
        .zip(predicted.iter().flat_map(Sentence::words));
    let mut arcs: Vec<_> = pairs
        .map(|(gold, own)| (own.confidence().unwrap_or(0), arc(gold) == arc(own)))
        .collect();
    arcs.sort_by_key(|arc| std::cmp::Reverse(arc.0));
    let summarise = |share: &f64| {
        let best = &arcs[..(share * arcs.len() as f64) as usize];
        (
            best.last().map_or(0, |arc| arc.0),
            100.0 * best.iter().filter(|arc| arc.1).count() as f64 / best.len() as f64,
        )
    };
    Ok(shares.iter().map(summarise).collect())
}

pub(super) fn print() -> Result<()> {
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
    for (name, treebank) in [
        ("atis", ATIS),
        ("en", EWT),
        ("en-large", EWT),
        ("en-biaffine", EWT),
        ("zh", GSD),
        ("zh-joint", GSD),
    ] {
        let (model, gold) = (arclet_files::model(name)?, treebank.trees("test")?);
        let score = |text: String, input| {
            anyhow::Ok(Scores::of(
                &gold,
                &parse(&model, &text, input)?,
                Punctuation::Counted,
            )?)
        };
        let words = score(treebank.conllu("test")?, Input::Conllu)?;
        let raw = score(
            treebank.text("test")?,
            if treebank == ATIS {
                Input::Lines
            } else {
                Input::Text
            },
        )?;
        let scores = [
            words.upos,
            words.uas,
            words.las,
            raw.words,
            raw.sentences,
            raw.las,
        ]
        .map(|count| format!("{:.2}", count.f1()));
        row(
            &format!("`{name}`"),
            [model.core().as_bytes().len().div_ceil(1024).to_string()]
                .into_iter()
                .chain(scores),
        );
    }

    heading(
        "LAS without punctuation",
        &["Model", "As written", "As spoken"],
    );
    for name in ["en", "en-large", "en-biaffine"] {
        let model = arclet_files::model(name)?;
        let las = |text: String| {
            let gold = Reader::conllu(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
            anyhow::Ok(format!(
                "{:.2}",
                Scores::of(
                    &gold,
                    &parse(&model, &text, Input::Conllu)?,
                    Punctuation::Ignored
                )?
                .las
                .f1()
            ))
        };
        row(
            &format!("`{name}`"),
            [las(EWT.conllu("test")?)?, las(EWT.spoken("test")?)?],
        );
    }

    heading(
        "Right arcs among the most confident, and their least confidence",
        &["Model", "25%", "50%", "75%", "90%", "All"],
    );
    for (name, treebank) in [("en", EWT), ("en-biaffine", EWT), ("zh-joint", GSD)] {
        let shares = most_confident(
            &arclet_files::model(name)?,
            treebank,
            &[0.25, 0.5, 0.75, 0.9, 1.0],
        )?;
        row(
            &format!("`{name}`"),
            shares
                .iter()
                .map(|(least, right)| format!("{right:.1}% ({least})")),
        );
    }
    Ok(())
}
