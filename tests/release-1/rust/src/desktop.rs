//! `arclet`.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use arclet::{
    Column, Count, Decoder, Error, Input, MAX_WORDS, Match, Model, Output, Parser, Pipeline,
    Punctuation, Reader, Result, Scores, Sentence, Token, Word,
};

use crate::*;

const LONGEST_SENTENCE: usize = MAX_WORDS;

const CONLLU: &str = "\
# sent_id = one
# text = Don't stop.
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\tMood=Imp\t3\taux\t_\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_
3\tstop\tstop\tVERB\tVB\t_\t0\troot\t_\tSpaceAfter=No
4\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_

";

fn read_conllu(text: &str) -> Result<Vec<Sentence>> {
    Reader::conllu(text.as_bytes()).collect()
}

#[track_caller]
fn assert_is_the_sentence(sentence: &Sentence) {
    let words: &[Word] = sentence.words();
    assert!(words.iter().map(Word::form).eq(FORMS));
    assert!(words.iter().map(Word::upos).eq(TAGS));
    let labels: Vec<&str> = words.iter().map(Word::deprel).collect();
    assert_eq!(labels[..AGREED], LABELS[..AGREED]);
    let heads: Vec<usize> = sentence.heads().unwrap();
    assert_eq!(heads[..AGREED], HEADS[..AGREED]);
    assert!(words.iter().map(Word::head).eq(heads.into_iter().map(Some)));
}

#[test]
fn a_model_comes_from_a_file_or_from_bytes() -> Result<()> {
    let models: [Model; 4] = [
        Model::open(INT8_PATH)?,
        Model::open(PathBuf::from(INT8_PATH))?,
        Model::from_bytes(&INT8.to_vec())?,
        Model::from_static(INT8)?,
    ];
    for model in models {
        let core: &arclet_core::Model<'_> = model.core();
        assert_eq!(core.name(), "int8");
        let sentences: Vec<Sentence> = model.parse_text(TWO_SENTENCES)?;
        assert_eq!(sentences.len(), 2);
        assert_is_the_sentence(&sentences[0]);
        assert_eq!(
            sentences[1].text(),
            String::from("open a door now near the shed!")
        );
        assert!(!sentences[0].was_cut());

        let door = &sentences[1].words()[2];
        let span: Option<Range<usize>> = door.span();
        assert_eq!(span, Some(37..41));
        assert_eq!(door.confidence(), Some(137u8));
    }
    Ok(())
}

#[test]
fn a_parser_has_its_options() -> Result<()> {
    let greedy = Model::from_static(INT8)?;
    let biaffine = Model::from_static(BIAFFINE)?;
    let parsers: [Parser<'_>; 4] = [
        greedy.parser(),
        greedy.parser().beam(4u8),
        biaffine.parser().decoder(Decoder::Eisner),
        biaffine.parser().decoder(Decoder::Mst),
    ];
    for mut parser in parsers {
        let mut sentence = Sentence::from_words(FORMS.map(String::from));
        assert_eq!(sentence.words()[0].head(), None);
        let () = parser.parse(&mut sentence)?;
        assert_is_the_sentence(&sentence);
        assert!(sentence.matches().is_empty());
    }

    let mut tagged = Sentence::from_tagged([("dim", "VERB"), ("the", "DET"), ("red", "NOUN")]);
    let () = greedy.parser().parse_tagged(&mut tagged)?;
    assert!(
        tagged
            .words()
            .iter()
            .map(Word::upos)
            .eq(["VERB", "DET", "NOUN"])
    );

    let mut sentence = Sentence::from_words(&FORMS);
    greedy.parser().matching(true).parse(&mut sentence)?;
    let matches: &[Match] = sentence.matches();
    let Match { rule, captures, .. } = matches[0].clone();
    assert_eq!(rule, String::from("command"));
    let captures: Vec<(String, usize)> = captures;
    assert_eq!(
        captures,
        [
            ("action".into(), 1),
            ("thing".into(), 4),
            ("place".into(), 7)
        ]
    );
    Ok(())
}

#[test]
fn conllu_is_read_and_written() -> Result<()> {
    let sentences = read_conllu(CONLLU)?;
    let sentence = &sentences[0];
    assert_eq!(sentence.comment("sent_id"), Some("one"));
    assert_eq!(sentence.line(), 1usize);
    let columns = [
        Column::Form,
        Column::Lemma,
        Column::Upos,
        Column::Xpos,
        Column::Feats,
        Column::Misc,
    ];
    assert_eq!(
        columns.map(|column| sentence.words()[0].column(column)),
        ["Do", "do", "AUX", "VB", "Mood=Imp", "_"]
    );
    let describe = |token| -> (&str, &[Word], bool) {
        let Token {
            form,
            words,
            space_after,
            ..
        } = token;
        (form, words, space_after)
    };
    let words = sentence.words();
    assert!(
        sentence
            .tokens()
            .map(describe)
            .take(2)
            .eq([("Don't", &words[..2], true), ("stop", &words[2..3], false)])
    );

    let mut written = Vec::new();
    let outcome: io::Result<()> = Output::Conllu.write(&sentences, &mut written);
    outcome?;
    assert_eq!(written, CONLLU.as_bytes());
    Ok(())
}

#[test]
fn each_format_is_read_and_each_is_written() -> Result<()> {
    let model = Model::from_static(INT8)?;
    let conllu = Output::Conllu.render(&model.parse_text(SENTENCE)?);
    for (input, text) in [
        (Input::Text, TWO_SENTENCES),
        (Input::Lines, SENTENCE),
        (Input::Words, "Dim the red lamp in the hall ."),
        (Input::Conllu, &conllu),
    ] {
        // This stream cannot be sent to another thread, and a reader does not ask that of it.
        let stream: Box<dyn Read> = Box::new(text.as_bytes());
        let mut reader: Reader<'_, Box<dyn Read>> = Reader::new(stream, input, &model);
        let mut sentence = reader.next().unwrap()?;
        model.parser().matching(true).parse(&mut sentence)?;
        assert_is_the_sentence(&sentence);
        for output in [
            Output::Conllu,
            Output::Json,
            Output::Tree,
            Output::Svg,
            Output::Matches,
        ] {
            let text: String = output.render(std::slice::from_ref(&sentence));
            assert!(text.contains("lamp"), "{output:?}");
        }
    }
    Ok(())
}

#[test]
fn a_pipeline_keeps_the_order() -> Result<()> {
    let model = Model::from_static(INT8)?;
    let text = format!("{SENTENCE}\n").repeat(500);
    let pipeline: Pipeline<'_> = Pipeline::new(model.parser())
        .threads(NonZeroUsize::new(3).unwrap())
        .keep_tags(false);
    let mut all = Vec::new();
    let () = pipeline.run::<Vec<Sentence>>(
        Reader::new(text.as_bytes(), Input::Lines, &model),
        |batch: Vec<Sentence>| batch,
        |batch| -> io::Result<()> {
            all.extend(batch);
            Ok(())
        },
    )?;
    assert!(all.iter().map(Sentence::line).eq(1..=500));
    all.iter().for_each(assert_is_the_sentence);
    Ok(())
}

#[test]
fn trees_are_scored() -> Result<()> {
    let gold = read_conllu(CONLLU)?;
    let predicted = read_conllu(&CONLLU.replace("advmod", "aux"))?;
    let Scores {
        tokens,
        sentences,
        words,
        upos,
        uas,
        las,
        relations,
        ..
    } = Scores::of(&gold, &predicted, Punctuation::Counted)?;
    let counts: [Count; 6] = [tokens, sentences, words, upos, uas, las];
    assert_eq!(counts.map(|count| count.correct), [3usize, 1, 4, 4, 4, 3]);
    assert_eq!(las.f1(), 75f64);

    let relations: BTreeMap<String, Count> = relations;
    let aux = relations["aux"];
    assert_eq!([aux.gold, aux.predicted, aux.correct], [1usize, 2, 1]);
    assert_eq!([aux.precision(), aux.recall()], [50f64, 100.0]);
    assert_eq!(
        Scores::of(&gold, &predicted, Punctuation::Ignored)?
            .las
            .gold,
        3
    );
    Ok(())
}

#[test]
fn each_fault_has_its_error() -> Result<()> {
    let Err(Error::Io(cause)) = Model::open(format!("{INT8_PATH}.missing")) else {
        panic!()
    };
    assert_eq!(cause.kind(), io::ErrorKind::NotFound);
    assert!(matches!(
        Model::from_bytes(&[0; 64]),
        Err(Error::Model(arclet_core::Error::NotABlob))
    ));

    let Err(Error::Input { line, problem, .. }) = read_conllu("# text = a\n1\ta\n\n") else {
        panic!()
    };
    assert_eq!(line, 2usize);
    assert_ne!(problem, String::new());

    let mut long = Sentence::from_words(vec!["a"; LONGEST_SENTENCE + 1]);
    let refusal = Model::from_static(INT8)?.parser().parse(&mut long);
    let Err(Error::Sentence { line, cause, .. }) = refusal else {
        panic!()
    };
    assert_eq!(line, 1usize);
    assert!(matches!(cause, arclet_core::Error::TooManyWords { .. }));

    let other = read_conllu(&CONLLU.replace("stop", "go"))?;
    let scores = Scores::of(&read_conllu(CONLLU)?, &other, Punctuation::Counted);
    let Err(Error::DifferentText { place, .. }) = scores else {
        panic!()
    };
    assert_ne!(place, String::new());
    Ok(())
}
