//! The shipped models understand what people say to devices.

use arclet::{Input, Model, Reader, Sentence, Word};

use crate::support::{Folder, shipped};

const COMMANDS: &str = include_str!("../data/commands.txt");
const ENGLISH: [&str; 3] = ["en", "en-large", "en-biaffine"];

fn parse(model: &Model, line: &str) -> Sentence {
    let mut lines = Reader::new(line.as_bytes(), Input::Lines, model);
    let mut sentence = lines.next().unwrap().unwrap();
    model.parser().parse(&mut sentence).unwrap();
    sentence
}

/// Whether the root is a verb and is the word between stars, and its objects are the word in
/// brackets, if any.
fn is_understood(model: &Model, marked: &str) -> bool {
    let sentence = parse(model, &marked.replace(['*', '[', ']'], ""));
    let words = sentence.words();
    let root = words.iter().find(|word| word.head() == Some(0)).unwrap();
    let is_object = |word: &&Word| word.head() == Some(root.id()) && word.deprel() == "obj";
    let objects = words.iter().filter(is_object).map(Word::form);
    root.upos() == "VERB"
        && marked.split('*').nth(1) == Some(root.form())
        && objects.eq(marked.split(['[', ']']).nth(1))
}

#[test]
fn unseen_commands_have_their_verb_and_their_object() {
    let commands = Vec::from_iter(COMMANDS.lines().filter(|line| !line.starts_with('#')));
    assert_eq!(commands.len(), 200);
    // These are the figures of docs/performance.md.
    for (name, most_missed) in [("en", 5), ("en-large", 8), ("en-biaffine", 4)] {
        let model = shipped(name);
        let mut missed = commands.clone();
        missed.retain(|command| !is_understood(&model, command));
        assert!(missed.len() <= most_missed, "{model:?}: {missed:?}");
    }
}

#[test]
fn a_particle_is_told_from_a_preposition_and_a_verb_from_a_noun() {
    for model in ENGLISH.map(shipped) {
        for (text, expected) in [
            ("turn on the light", "root compound:prt det obj"),
            ("switch on the fan", "root compound:prt det obj"),
            ("sit on the chair", "root case det obl"),
            ("close blinds", "root obj"),
            ("mute speakers", "root obj"),
            ("Does the heater work?", "aux det nsubj root punct"),
            (
                "Open, the garage door.",
                "root punct det compound obj punct",
            ),
        ] {
            let sentence = parse(&model, text);
            let relations = Vec::from_iter(sentence.words().iter().map(Word::deprel));
            assert_eq!(relations.join(" "), expected, "{model:?}: {text}");
        }
        assert!(is_understood(&model, "*dim* [lights] in the hallway"));
    }
}

#[test]
fn a_chinese_command_has_its_verb_for_a_root() {
    for model in ["zh", "zh-joint"].map(shipped) {
        for command in [
            "*打开*客厅的[灯]",
            "*关闭*厨房的[窗帘]",
            "把卧室的空调*关掉*",
        ] {
            assert!(is_understood(&model, command), "{model:?}: {command}");
        }
    }
}

#[test]
fn the_greedy_models_are_arc_standard_and_say_so() {
    let folder = Folder::new();
    for name in ["atis", "en", "en-large", "zh"] {
        let text = folder.output(&format!("inspect {name}"), "");
        assert!(text.contains("Transitions: arc-standard\n"), "{text}");
        let json = folder.output(&format!("inspect {name} --json"), "");
        assert!(json.contains(r#""system":"arc-standard""#), "{json}");
    }
    let eager = crate::golden::path("eager-int4.arclet");
    assert!(
        folder
            .output(&format!("inspect {eager}"), "")
            .contains("arc-eager")
    );
}
