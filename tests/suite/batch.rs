//! The desktop's parser, which takes a whole sentence at a time, against the one that a chip runs.

use arclet::{Input, Model, Reader, Sentence, Word};
use xtask::treebank::{EWT, GSD};

use crate::golden;
use crate::support::{Folder, TOY, data, shipped};

/// Sentences in capitals, of one word and of very many, and words that only just differ from frequent ones.
fn awkward_text() -> String {
    let commands = std::fs::read_to_string(data("commands.txt")).unwrap();
    let long = "the man and the dog of the house , ".repeat(100);
    let odd = "TURN OFF THE LIGHT\nstop\nI i The the thé the\0 \0the I'M abcdefg abcdefgh 灯";
    [
        &commands.replace(['*', '[', ']'], ""),
        golden::TEXT,
        &long,
        odd,
    ]
    .join("\n")
}

fn assert_as_on_a_chip(model: &Model, sentences: &[Sentence]) {
    assert!(!sentences.is_empty());
    #[cfg(target_arch = "x86_64")]
    assert_eq!(
        model.core().plan().is_some(),
        is_x86_feature_detected!("avx2"),
        "{model:?}"
    );

    let core = model.core();
    let mut workspace = vec![0u32; core.workspace_bytes(arclet::MAX_WORDS) / 4 + 1];
    let mut chip =
        arclet_core::Parser::new(core, bytemuck::cast_slice_mut(&mut workspace)).unwrap();
    let mut desktop = model.parser();
    for sentence in sentences {
        for keeps_tags in [false, true] {
            let columns = arclet::internal::Columns::new(sentence, keeps_tags, core);
            let tree = chip.parse(&columns).unwrap();
            let expected = tree.words().map(|it| {
                (
                    it.upos(),
                    Some(it.head()),
                    it.deprel(),
                    Some(it.confidence()),
                )
            });
            let mut parsed = sentence.clone();
            match keeps_tags {
                true => desktop.parse_tagged(&mut parsed).unwrap(),
                false => desktop.parse(&mut parsed).unwrap(),
            }
            let found = parsed
                .words()
                .iter()
                .map(|it| (it.upos(), it.head(), it.deprel(), it.confidence()));
            assert_eq!(
                Vec::from_iter(found),
                Vec::from_iter(expected),
                "{model:?}: {}",
                sentence.text()
            );
        }
    }
}

/// One parser takes all the sentences, so that it has lemmas to remember.
fn assert_morphology_as_on_a_chip(model: &Model, sentences: &[Sentence]) {
    assert!(model.core().bundle_table().is_some(), "{model:?}");
    let mut desktop = model.parser().morphology(true);
    for sentence in sentences {
        let expected = desktop.with_tree(sentence, |tree| {
            Vec::from_iter(tree.words().map(|word| {
                let (lemma, features) = (word.lemma().unwrap(), word.features().unwrap());
                format!("{lemma} {features}")
            }))
        });
        let mut parsed = sentence.clone();
        desktop.parse(&mut parsed).unwrap();
        let words = parsed.words().iter();
        let found = Vec::from_iter(words.map(|it| format!("{} {}", it.lemma(), it.features())));
        assert_eq!(found, expected.unwrap(), "{model:?}: {}", sentence.text());
    }
}

fn awkward_sentences() -> Vec<Sentence> {
    let text = awkward_text();
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut sentences =
        Vec::from_iter(lines.map(|line| Sentence::from_words(line.split_whitespace())));
    sentences.push(Sentence::from_tagged([
        ("dim", "NOUN"),
        ("the", "ODD"),
        ("lamp", "_"),
    ]));
    sentences
}

#[test]
fn the_shipped_models_give_a_chips_trees() {
    for name in ["atis", "en", "en-large", "zh"] {
        assert_as_on_a_chip(&shipped(name), &awkward_sentences());
        assert_morphology_as_on_a_chip(&shipped(name), &awkward_sentences());
    }
}

#[test]
fn models_of_odd_shapes_give_a_chips_trees() {
    let folder = Folder::with_treebank();
    for (settings, flags) in [
        ("hidden=40 embedding=24 tagger=24 projection=24 lstm=8", ""),
        ("hidden=8 word-slots=6 child-slots=12 rounding=int4", ""),
        (
            "hidden=192 word-slots=1 tag-slots=1 child-slots=0 counts=false",
            "",
        ),
        (
            "embedding=8 tagger=8 lstm=16",
            " --flash 1MiB --calibrate train",
        ),
    ] {
        let settings = String::from_iter(settings.split(' ').map(|it| format!(" --set {it}")));
        folder.output(&format!("{TOY}{settings} --set epochs=2 -o model"), "");
        folder.output(&format!("convert model -o blob{flags}"), "");
        let model = Model::from_bytes(&folder.read("blob")).unwrap();
        assert_as_on_a_chip(&model, &awkward_sentences());
    }
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn real_sentences_get_a_chips_trees() {
    for (name, treebank) in [("en", EWT), ("en-large", EWT), ("zh", GSD)] {
        let conllu = treebank.conllu("dev").unwrap();
        let sentences = Vec::from_iter(Reader::conllu(conllu.as_bytes()).map(Result::unwrap));
        assert_as_on_a_chip(&shipped(name), &sentences);
        assert_morphology_as_on_a_chip(&shipped(name), &sentences);
    }
}

#[test]
fn a_word_that_is_too_long_is_refused_wherever_it_stands() {
    let long = "a".repeat(arclet_core::MAX_WORD_BYTES + 1);
    for place in 0..6 {
        let mut forms = ["WE", "dim", "the", "red", "hall", "lamp"];
        forms[place] = &long;
        let outcome = shipped("en")
            .parser()
            .parse(&mut Sentence::from_words(forms));
        let message = outcome.unwrap_err().to_string();
        assert!(
            message.contains(&format!("word {}", place + 1)),
            "{message}"
        );
    }
}

#[test]
fn lemmas_that_are_put_off_come_out_the_same() {
    let text = format!("{} The children were given mice. 他们来了。", golden::TEXT);
    for name in ["en", "en-biaffine", "zh-joint"] {
        let model = shipped(name);
        let at_once = model.parse_text(&text).unwrap();
        let mut later = model
            .parser()
            .putting_off()
            .parse_string(&text, Input::Text)
            .unwrap();
        for sentence in &mut later {
            assert!(
                sentence
                    .words()
                    .iter()
                    .map(Word::lemma)
                    .all(|lemma| lemma == "_")
            );
            model.parser().catch_up(sentence).unwrap();
        }
        assert_eq!(later, at_once, "{name}");
    }
}
