//! The shipped models on real treebanks, and `eval` against the official scorer.

use xshell::cmd;
use xtask::bench::accuracy::most_confident;
use xtask::treebank::{ATIS, EWT, GSD, Treebank};

use crate::support::{Folder, conllu, shipped};

fn with_test(treebank: Treebank) -> Folder {
    Folder::new()
        .with("gold", treebank.conllu("test").unwrap())
        .with("text", treebank.text("test").unwrap())
}

#[test]
fn eval_aligns_words_and_ignores_subtypes() {
    let folder = Folder::new().with(
        "gold",
        conllu("1 a 2 nmod:poss / 2 b 0 root / 3 c 2 obj / 4 d 2 obl"),
    );
    let folder = folder
        .with("ours", conllu("1 a 2 nmod / 2 b 0 root / 3 cd 2 obj"))
        .with("other", conllu("1 x 0 root"));
    let scores: serde_json::Value = folder.output("eval gold ours --json", "").parse().unwrap();
    assert!(
        ["words", "las"]
            .iter()
            .all(|name| (scores[name].as_f64().unwrap() - 400.0 / 7.0).abs() < 0.01),
        "{scores}"
    );
    folder.refuses("eval gold other", "", &["differ"]);
}

#[test]
fn eval_refuses_a_blank_multiword_token() {
    let folder = Folder::new().with("gold", conllu("1-2 + / 1 a 0 root / 2 b 1 obj"));
    folder.refuses("eval gold gold", "", &["line 2", "white space"]);
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn the_shipped_models_keep_their_accuracy() {
    // LAS from gold words; then Words, Sentences and LAS from raw text. These are the figures of
    // docs/performance.md, rounded down.
    for (name, treebank, floors) in [
        ("atis", ATIS, [94.4, 100.0, 100.0, 94.4]),
        ("en", EWT, [85.9, 99.0, 89.0, 83.9]),
        ("en-large", EWT, [87.8, 99.0, 89.5, 85.8]),
        ("en-biaffine", EWT, [89.7, 99.0, 89.6, 87.4]),
        ("zh", GSD, [77.2, 93.9, 98.7, 69.7]),
        ("zh-joint", GSD, [76.2, 96.2, 99.0, 72.7]),
    ] {
        let folder = with_test(treebank);
        let from = if name == "atis" { "lines" } else { "text" };
        let raw = folder.scores("gold", &format!("text --model {name} --from {from}"), "");
        let [words, sentences, las] =
            ["words", "sentences", "las"].map(|metric| raw[metric].as_f64().unwrap());
        let found = [
            folder.las("gold", &format!("--model {name}")),
            words,
            sentences,
            las,
        ];
        for (score, floor) in found.into_iter().zip(floors) {
            assert!(score >= floor, "{name}: {found:?}");
        }
    }
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn speech_costs_little_and_confidence_tells_right_from_wrong() {
    let folder = with_test(EWT).with("spoken", EWT.spoken("test").unwrap());
    for model in ["--model en", "--model en-large"] {
        folder.las("gold", model);
        let written: serde_json::Value = folder
            .output("eval gold predicted --json --no-punct", "")
            .parse()
            .unwrap();
        let loss = written["las"].as_f64().unwrap() - folder.las("spoken", model);
        assert!(loss <= 3.0, "{model}: {loss}");
    }
    let confident_half = &most_confident(&shipped("en"), EWT, &[0.5]).unwrap()[0];
    assert!(confident_half.percent_right >= 95.0);
}

#[test]
#[cfg_attr(
    not(all(treebanks, udtools)),
    ignore = "needs ARCLET_TREEBANKS, and udtools from PyPI"
)]
fn the_official_tools_accept_the_output_and_agree_with_eval() {
    for (name, treebank, language) in [
        ("en", EWT, "en"),
        ("zh", GSD, "zh"),
        ("zh-joint", GSD, "zh"),
    ] {
        let folder = with_test(treebank);
        let ours = folder.scores("gold", &format!("text --model {name}"), "");
        cmd!(
            folder.shell,
            "udvalidate --lang {language} --level 2 predicted"
        )
        .run()
        .unwrap();
        let theirs = cmd!(folder.shell, "udeval -v gold predicted")
            .read()
            .unwrap();
        for metric in [
            "Tokens",
            "Sentences",
            "Words",
            "UPOS",
            "UAS",
            "LAS",
            "Lemmas",
            "UFeats",
            "MLAS",
            "BLEX",
        ] {
            let row = theirs
                .lines()
                .find(|line| line.starts_with(metric))
                .unwrap();
            assert_eq!(
                row.split('|').nth(3).unwrap().trim(),
                format!("{:.2}", ours[metric.to_lowercase()].as_f64().unwrap()),
                "{name} {metric}"
            );
        }
    }
}
