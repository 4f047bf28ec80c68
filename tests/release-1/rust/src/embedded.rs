//! `arclet-core` and `arclet-models`.

use std::ops::Range;

use arclet_core::{
    Column, Decoder, Error, Feature, Input, Job, MAX_WORD_BYTES, Match, Matches, Model, Parser,
    Precision, Result, Tree, Word, Words, Workspace,
};

use crate::*;

const ROOMY: usize = 1 << 15;
const EMPTY: Workspace<ROOMY> = Workspace::new();
const PRECISION_NAMES: [&'static str; 3] = [
    Precision::Int8.name(),
    Precision::F16.name(),
    Precision::F32.name(),
];
const LONGEST_WORD: usize = MAX_WORD_BYTES;

#[track_caller]
fn assert_is_the_sentence(tree: &Tree) {
    let forms: Vec<&str> = tree.words().map(|word| word.form()).collect();
    let tags: Vec<&str> = tree.words().map(|word| word.upos()).collect();
    let heads: Vec<usize> = tree.words().map(|word| word.head()).collect();
    let labels: Vec<&str> = tree.words().map(|word| word.deprel()).collect();
    assert_eq!(forms, FORMS);
    assert_eq!(tags, TAGS);
    assert_eq!(heads[..AGREED], HEADS[..AGREED]);
    assert_eq!(labels[..AGREED], LABELS[..AGREED]);
}

#[test]
fn a_model_describes_itself() -> Result<()> {
    let model: Model<'static> = Model::from_bytes(INT8)?;
    let bytes: &'static [u8] = model.as_bytes();
    assert!(bytes == INT8);
    assert_eq!(model.format_version(), 1u32);
    assert_eq!(
        [model.name(), model.version(), model.licence()],
        ["int8", "1", ""]
    );
    assert_eq!(model.precision(), Precision::Int8);
    assert_eq!(Model::from_bytes(F16)?.precision(), Precision::F16);
    assert_eq!(PRECISION_NAMES, ["int8", "f16", "f32"]);
    assert!(model.has_segmenter());
    assert!(
        TAGS.iter()
            .all(|tag| model.tags().any(|known| known == *tag))
    );
    assert!(
        LABELS
            .iter()
            .all(|label| model.labels().any(|known| known == *label))
    );
    assert!(model.rules().eq(["command"]));
    assert_eq!(model.heap_bytes(16usize), 0usize);
    Ok(())
}

#[test]
fn memory_that_was_enough_is_enough() -> Result<()> {
    // For 16 words, as released.
    let needs = [
        (INT8, 2190, 0),
        (F16, 4958, 0),
        (LOOKUPS, 926, 0),
        (BIAFFINE, 1234, 5544),
        (JOINT, 1170, 1768),
    ];
    for (blob, workspace_bytes, heap_bytes) in needs {
        let model = Model::from_bytes(blob)?;
        let needed: usize = model.workspace_bytes(16usize);
        assert!(needed <= workspace_bytes);
        assert!(model.heap_bytes(16) <= heap_bytes);
        let mut workspace = EMPTY;
        let capacity: usize = Parser::new(&model, &mut workspace[..needed])?.capacity();
        assert!(capacity >= 16);
    }
    assert!(align_of::<Workspace<4>>() >= 4);
    assert_eq!(Workspace::<12>::default().len(), 12);
    Ok(())
}

#[test]
fn each_kind_of_model_parses() -> Result<()> {
    for blob in [INT8, F16, LOOKUPS, BIAFFINE, JOINT] {
        let model = Model::from_bytes(blob)?;
        let mut workspace = EMPTY;
        let mut parser: Parser<'_> = Parser::new(&model, &mut workspace)?;
        assert_is_the_sentence(&parser.parse(SENTENCE)?);
    }
    Ok(())
}

/// The sentence, with a tag that the model would not give.
struct Tagged;

impl Words for Tagged {
    fn count(&self) -> usize {
        FORMS.len()
    }

    fn column(&self, index: usize, column: Column) -> Option<&str> {
        match column {
            Column::Form => Some(FORMS[index]),
            Column::Upos if index == 2 => Some("NOUN"),
            Column::Upos | Column::Lemma | Column::Xpos | Column::Feats | Column::Misc => None,
            _ => None,
        }
    }
}

#[test]
fn each_kind_of_input_parses() -> Result<()> {
    let model = Model::from_bytes(INT8)?;
    let mut workspace = EMPTY;
    let mut parser = Parser::new(&model, &mut workspace)?;
    let slice: &[&str] = &FORMS;
    let words: &dyn Words = &slice;
    assert_eq!(words.count(), 8);
    assert_eq!(words.column(3, Column::Form), Some("lamp"));
    for input in [
        Input::Text(TWO_SENTENCES),
        Input::Line(SENTENCE),
        Input::Spaced("Dim the red lamp in the hall ."),
        Input::Words(words),
        Input::from(&FORMS),
        Input::from(&slice),
    ] {
        assert_is_the_sentence(&parser.parse(input)?);
    }
    assert!(matches!(Input::from(SENTENCE), Input::Line(SENTENCE)));

    let tagged = parser.parse(&Tagged)?;
    assert_eq!(tagged.word(3).unwrap().upos(), "NOUN");
    assert_eq!(tagged.word(3).unwrap().span(), None);

    let end: usize = parser.parse(Input::Text(TWO_SENTENCES))?.end();
    let second = parser.parse(Input::Text(&TWO_SENTENCES[end..]))?;
    assert_eq!(second.word(1).unwrap().form(), "open");
    assert!(parser.parse("  ")?.is_empty());
    Ok(())
}

#[test]
fn a_tree_gives_its_words_and_matches() -> Result<()> {
    let model = Model::from_bytes(INT8)?;
    let mut workspace = EMPTY;
    let mut parser = Parser::new(&model, &mut workspace)?;
    let tree: Tree<'_> = parser.parse(SENTENCE)?;
    assert_eq!(tree.len(), 8usize);
    assert!(!tree.is_empty() && !tree.was_cut());
    assert!(tree.word(0usize).is_none() && tree.word(9).is_none());
    assert_eq!(tree.root().unwrap().id(), 1usize);
    let lowest: Option<u8> = tree.words().map(|word| word.confidence()).min();
    assert_eq!(Some(tree.confidence()), lowest);

    let lamp: Word<'_, '_> = tree.word(4).unwrap();
    let spans: [Option<Range<usize>>; 2] = [lamp.span(), lamp.subtree_span()];
    assert_eq!(spans, [Some(12..16), Some(4..28)]);
    assert!(lamp.children().map(|child| child.id()).eq([2, 3, 7]));
    assert_eq!(lamp.confidence(), 129);
    assert!(!lamp.is_joined());

    let mut matches: Matches<'_, '_> = tree.matches();
    let first: Option<Result<Match<'_, '_>>> = matches.next();
    let found = first.unwrap()?;
    assert_eq!(found.rule(), "command");
    assert_eq!(found.capture("thing").unwrap().form(), "lamp");
    assert!(found.capture("colour").is_none());
    let captures = found.captures().map(|(name, word)| (name, word.id()));
    assert!(captures.eq([("action", 1), ("thing", 4), ("place", 7)]));
    assert!(matches.next().is_none());
    Ok(())
}

#[test]
fn a_job_works_in_steps() -> Result<()> {
    for blob in [INT8, BIAFFINE, JOINT] {
        let model = Model::from_bytes(blob)?;
        let mut workspace = EMPTY;
        let mut parser = Parser::new(&model, &mut workspace)?;
        // A job has no destructor, so its borrow ends with its last use.
        let mut abandoned = parser.start("open the door");
        let is_done: bool = abandoned.step()?;
        assert!(!is_done);

        let mut job: Job<'_, '_> = parser.start(SENTENCE);
        while !job.step()? {}
        assert_is_the_sentence(&job.finish()?);
    }
    Ok(())
}

#[test]
fn a_beam_searches() -> Result<()> {
    let model = Model::from_bytes(INT8)?;
    let mut workspace = EMPTY;
    let bytes: usize = model.beam_workspace_bytes(8usize, 4u8);
    let mut parser = Parser::with_beam(&model, &mut workspace[..bytes], 4u8)?;
    assert_is_the_sentence(&parser.parse(SENTENCE)?);
    Ok(())
}

#[test]
fn a_biaffine_parser_takes_a_heap_and_a_decoder() -> Result<()> {
    let model = Model::from_bytes(BIAFFINE)?;
    for decoder in [Decoder::Eisner, Decoder::Mst] {
        let mut workspace = EMPTY;
        let mut heap: Vec<u32> = vec![0; model.heap_bytes(8) / 4];
        let mut parser = Parser::new(&model, &mut workspace)?;
        parser.lend_heap(&mut heap);
        parser.set_decoder(decoder);
        assert_is_the_sentence(&parser.parse(SENTENCE)?);
        let long = Input::Spaced(&"a ".repeat(60));
        assert!(matches!(
            parser.parse(long),
            Err(Error::OutOfMemory { needed: 1.. })
        ));
    }
    Ok(())
}

#[test]
fn each_fault_has_its_error() -> Result<()> {
    let refusal = |bytes: &[u8]| Model::from_bytes(bytes).err();
    let mut copy = EMPTY;
    assert_eq!(refusal(&copy), Some(Error::NotABlob));
    assert_eq!(
        refusal(&INT8[..100]),
        Some(Error::Truncated {
            expected: INT8.len(),
            found: 100
        })
    );
    copy[..INT8.len()].copy_from_slice(INT8);
    assert_eq!(refusal(&copy), None);
    copy[1000] ^= 1;
    assert_eq!(refusal(&copy), Some(Error::Checksum));

    let model = Model::from_bytes(INT8)?;
    let mut workspace = EMPTY;
    assert_eq!(
        Parser::new(&model, &mut workspace[1..]).err(),
        Some(Error::Misaligned)
    );
    assert_eq!(
        Parser::new(&model, &mut workspace[..4]).err(),
        Some(Error::WorkspaceTooSmall {
            needed: model.workspace_bytes(1),
            found: 4
        })
    );
    let mut parser = Parser::new(&model, &mut workspace[..model.workspace_bytes(4)])?;
    assert_eq!(
        parser.parse(&FORMS).err(),
        Some(Error::TooManyWords { words: 8, limit: 4 })
    );
    assert!(parser.parse(Input::Text(SENTENCE))?.was_cut());
    let long = "x".repeat(LONGEST_WORD + 1);
    assert_eq!(
        parser.parse(&[long.as_str()]).err(),
        Some(Error::WordTooLong {
            word: 1,
            limit: LONGEST_WORD
        })
    );
    Ok(())
}

#[test]
fn each_error_can_be_made_and_shown() {
    let errors = [
        Error::NotABlob,
        Error::Truncated {
            expected: 2usize,
            found: 1usize,
        },
        Error::Checksum,
        Error::Misaligned,
        Error::NewerFormat {
            found: 2u32,
            supported: 1u32,
        },
        Error::UnknownSection { tag: *b"ABCD" },
        Error::Malformed { tag: *b"ABCD" },
        Error::Disabled(Feature::Int8),
        Error::Disabled(Feature::F16),
        Error::Disabled(Feature::F32),
        Error::Disabled(Feature::Lookups),
        Error::Disabled(Feature::Alloc),
        Error::WorkspaceTooSmall {
            needed: 2usize,
            found: 1usize,
        },
        Error::TooManyWords {
            words: 2usize,
            limit: 1usize,
        },
        Error::WordTooLong {
            word: 1usize,
            limit: 1usize,
        },
        Error::TextTooLong,
        Error::NeedsTags { word: 1usize },
        Error::NeedsWords,
        Error::TooManyCharacters { limit: 1usize },
        Error::OutOfMemory { needed: 1usize },
        Error::TooManySteps {
            rule: 1usize,
            limit: 1usize,
        },
    ];
    assert!(errors.iter().all(|error| !error.to_string().is_empty()));
}

#[test]
fn stored_enums_can_be_read_again() {
    let columns = r#"["Form","Lemma","Upos","Xpos","Feats","Misc"]"#;
    assert_eq!(
        serde_json::from_str::<[Column; 6]>(columns).unwrap(),
        [
            Column::Form,
            Column::Lemma,
            Column::Upos,
            Column::Xpos,
            Column::Feats,
            Column::Misc
        ]
    );
    assert_eq!(
        serde_json::from_str::<[Precision; 3]>(r#"["Int8","F16","F32"]"#).unwrap(),
        [Precision::Int8, Precision::F16, Precision::F32]
    );
    assert_eq!(
        serde_json::from_str::<[Decoder; 2]>(r#"["Eisner","Mst"]"#).unwrap(),
        [Decoder::Eisner, Decoder::Mst]
    );
}

#[test]
fn each_shipped_model_takes_raw_text() -> Result<()> {
    let blobs: [&'static &'static [u8]; 6] = [
        &arclet_models::ATIS,
        &arclet_models::EN,
        &arclet_models::EN_LARGE,
        &arclet_models::EN_BIAFFINE,
        &arclet_models::ZH,
        &arclet_models::ZH_JOINT,
    ];
    for blob in blobs {
        let model = Model::from_bytes(blob)?;
        let mut workspace = EMPTY;
        assert!(
            Parser::new(&model, &mut workspace)?
                .parse(SENTENCE)?
                .root()
                .is_some()
        );
    }
    Ok(())
}
