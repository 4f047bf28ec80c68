//! Lemmas and features.

use arclet::{Model, Sentence, Word};
use xtask::treebank::EWT;

use crate::golden;
use crate::support::{Folder, TOY, TOY_BIAFFINE, TOY_JOINT, shipped, toy_treebank};

/// The toy treebank with lemmas and features. Every other sentence has its nouns in the plural.
fn inflected_treebank(seed: u64, sentences: usize) -> String {
    let mut text = String::new();
    let plain = toy_treebank(seed, sentences);
    for (number, sentence) in plain.split_terminator("\n\n").enumerate() {
        for line in sentence.lines() {
            let mut columns = Vec::from_iter(line.split('\t'));
            let plural = format!("{}s", columns[1]);
            columns[2] = columns[1];
            match (columns[3], number % 2) {
                ("NOUN", 0) => columns[5] = "Number=Sing",
                ("NOUN", _) => {
                    columns[1] = &plural;
                    columns[5] = "Number=Plur";
                }
                ("VERB", _) => columns[5] = "Mood=Imp|VerbForm=Fin",
                _ => {}
            }
            text += &(columns.join("\t") + "\n");
        }
        text += "\n";
    }
    text
}

fn inflected() -> Folder {
    Folder::new()
        .with("train", inflected_treebank(1, 150))
        .with("dev", inflected_treebank(2, 30))
}

fn parsed(model: &Model, text: &str) -> Sentence {
    model.parse_text(text).unwrap().remove(0)
}

fn lemmas(sentence: &Sentence) -> String {
    Vec::from_iter(sentence.words().iter().map(Word::lemma)).join(" ")
}

#[test]
fn each_architecture_learns_them_and_convert_can_leave_them_out() {
    let folder = inflected();
    for (number, toy) in [TOY, TOY_BIAFFINE, TOY_JOINT].into_iter().enumerate() {
        folder.output(&format!("{toy} -o model{number}"), "");
        folder.output(&format!("convert model{number} -o blob"), "");
        let scores = folder.scores("dev", "dev --from conllu --morphology --model blob", "");
        for metric in ["lemmas", "ufeats"] {
            assert!(scores[metric].as_f64().unwrap() > 97.0, "{toy}: {scores}");
        }
        let columns = |model| {
            folder.output(
                &format!("parse --from words --model {model}"),
                "dim the lamps .",
            )
        };
        assert!(
            columns("blob").contains("\tlamps\tlamp\tNOUN\t_\tNumber=Plur\t"),
            "{toy}"
        );

        folder.output("convert blob -o bare --no-morphology", "");
        assert!(
            columns("bare").contains("\tlamps\t_\tNOUN\t_\t_\t"),
            "{toy}"
        );
        assert!(folder.read("bare").len() < folder.read("blob").len());
    }
}

/// The toy treebank with a new noun nearly every time, whose case shows only five letters from its end.
pub fn declined_treebank(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::new();
    for line in inflected_treebank(seed, sentences).lines() {
        let mut columns = Vec::from_iter(line.split('\t').map(String::from));
        if columns.get(3).is_some_and(|tag| tag == "NOUN") {
            let stem = String::from_iter((0..4).map(|_| random.lowercase()));
            let cases = [
                ("aimus", "Case=Dat"),
                ("oimus", "Case=Abl"),
                ("eimus", "Case=Gen"),
            ];
            let (ending, case) = random.choice(cases).unwrap();
            columns[1] = format!("{stem}{ending}");
            columns[2] = stem;
            columns[5] = format!("{case}|Number=Plur");
        }
        text += &(columns.join("\t") + "\n");
    }
    text
}

#[test]
fn where_many_words_are_new_their_long_endings_are_learnt() {
    let folder = Folder::new()
        .with("train", declined_treebank(1, 150))
        .with("dev", declined_treebank(2, 30))
        .with("test", declined_treebank(3, 30));
    folder.output(&format!("{TOY} -o model"), "");
    folder.output("convert model -o blob", "");
    let scores = folder.scores("test", "test --from conllu --morphology --model blob", "");
    assert!(scores["ufeats"].as_f64().unwrap() > 97.0, "{scores}");
    let model = Model::from_bytes(&folder.read("blob")).unwrap();
    let text = "dim the qrstoimus in the uvwxeimus.";
    crate::device::run(xtask::board::Cpu::M0, &model, text, arclet::Input::Text);
}

#[test]
fn a_treebank_without_a_column_teaches_nothing_about_it() {
    let folder = inflected().with("plain", toy_treebank(3, 600));
    let training = TOY.replacen("train train", "train train plain", 1);
    folder.output(&format!("{training} -o model"), "");
    let output = folder.output("parse --from words --model model", "dim the lamp .");
    assert!(
        output.contains("\tlamp\tlamp\tNOUN\t_\tNumber=Sing\t"),
        "{output}"
    );

    folder.refuses(
        "train plain --dev dev --init model --only-morphology -o again",
        "",
        &["nothing to learn"],
    );

    let lemmas_alone = inflected_treebank(1, 150)
        .replace("Number=Sing", "_")
        .replace("Number=Plur", "_");
    let folder = folder.with("lemmas", lemmas_alone.replace("Mood=Imp|VerbForm=Fin", "_"));
    folder.output(
        "train lemmas --dev dev --init model --only-morphology -o relearnt",
        "",
    );
    let output = folder.output("parse --from words --model relearnt", "dim the lamps .");
    assert!(
        output.contains("\tlamps\tlamp\tNOUN\t_\tNumber=Plur\t"),
        "{output}"
    );

    // Fine-tuning keeps what it cannot improve on.
    folder.output(
        "train plain --dev dev --init model -o again --set epochs=1",
        "",
    );
    let output = folder.output("parse --from words --model again", "dim the lamp .");
    assert!(
        output.contains("\tlamp\tlamp\tNOUN\t_\tNumber=Sing\t"),
        "{output}"
    );
}

#[test]
fn a_released_blob_can_be_given_them_and_keeps_its_trees() {
    let folder = inflected();
    let old = golden::path("int8.arclet");
    folder.output(
        &format!("train train --dev dev --init {old} --only-morphology -o new"),
        "",
    );
    let parse =
        |model: &str| folder.output(&format!("parse dev --from conllu --model {model}"), "");
    assert_eq!(parse("new"), parse(&old));
    let new = Model::from_bytes(&folder.read("new")).unwrap();
    assert_eq!(lemmas(&parsed(&new, "dim the lamps")), "dim the lamp");
}

#[test]
fn conllu_keeps_its_own_unless_it_is_asked() {
    let folder = Folder::new();
    let given =
        "1\tLights\tmine\t_\t_\tMine=Yes\t_\t_\t_\t_\n2\tdimmed\t_\t_\t_\t_\t_\t_\t_\t_\n\n";
    let kept = folder.output("parse --from conllu", given);
    assert!(
        kept.contains("\tmine\t") && kept.contains("\tMine=Yes\t"),
        "{kept}"
    );
    let predicted = folder.output("parse --from conllu --morphology", given);
    assert!(
        predicted.contains("\tlight\t") && predicted.contains("\tNumber=Plur\t"),
        "{predicted}"
    );
}

#[test]
fn english_has_lemmas_and_imperatives() {
    let english = shipped("en");
    assert_eq!(
        lemmas(&parsed(&english, "The doors were opened")),
        "the door be open"
    );
    let mood = |text| {
        parsed(&english, text)
            .root()
            .unwrap()
            .features()
            .contains("Mood=Imp")
    };
    assert!(mood("Open the door") && !mood("They open the door"));
}

#[test]
fn rules_test_them_where_the_model_has_them() {
    let english = shipped("en");
    let captured = |pattern: &str| {
        let model = english.with_rules(&format!("r: {pattern}=it")).unwrap();
        let mut sentence = Sentence::from_words("Open the doors and the door".split(' '));
        model.parser().matching(true).parse(&mut sentence).unwrap();
        Vec::from_iter(sentence.matches().iter().map(|found| found.captures[0].1))
    };
    assert_eq!(captured("{lemma:door}"), [3, 6]);
    assert_eq!(captured("{lemma:/op.n|and/}"), [1, 4]);
    assert_eq!(captured("{feats:Mood=Imp}"), [1]);
    assert_eq!(captured("{morphofeatures:{Number:Plur}}"), [3]);
    assert_eq!(captured("{lemma:door;feats!:Number=Plur}"), [6]);

    let refusal = |model: &Model, pattern| {
        model
            .with_rules(&format!("r: {pattern}"))
            .unwrap_err()
            .to_string()
    };
    let old = golden::blob("int8");
    assert!(refusal(&old, "{lemma:door}").contains("has no lemmas"));
    assert!(refusal(&old, "{feats:Mood=Imp}").contains("has no features"));
    assert!(refusal(&english, "{feats:Mood=Impp}").contains("Mood=Impp"));

    let folder = Folder::new().with("rules", "r: {lemma:door}");
    folder.refuses(
        "convert en --no-morphology --rules rules -o blob",
        "",
        &["has no lemmas"],
    );
    folder.output("convert en --rules rules -o blob", "");
    folder.refuses("convert blob --no-morphology -o bare", "", &["rules"]);
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn the_english_models_keep_their_scores() {
    let folder = Folder::new().with("gold", EWT.conllu("test").unwrap());
    for (name, floors) in [
        ("en", [96.5, 95.0]),
        ("en-large", [97.0, 96.0]),
        ("en-biaffine", [97.0, 96.0]),
    ] {
        let scores = folder.scores(
            "gold",
            &format!("gold --from conllu --morphology --model {name}"),
            "",
        );
        for (metric, floor) in ["lemmas", "ufeats"].into_iter().zip(floors) {
            assert!(
                scores[metric].as_f64().unwrap() >= floor,
                "{name}: {}",
                scores[metric]
            );
        }
    }
}
