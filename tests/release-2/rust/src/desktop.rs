//! `arclet`.

use arclet::{Action, Architecture, Count, Input, Model, Number, Reader, Result, Scores, Slot};

use crate::*;

#[test]
fn a_sentence_has_actions_lemmas_and_features() -> Result<()> {
    let model = Model::from_static(BLOB)?;
    let mut sentence = Reader::new(DIM.as_bytes(), Input::Lines, &model)
        .next()
        .unwrap()?;
    let mut parser = model
        .parser()
        .morphology(true)
        .acting(true)
        .keep_going(true);
    parser.parse(&mut sentence)?;
    assert_eq!(sentence.exhausted_rule(), None::<&str>);

    let lamps = &sentence.words()[3];
    let morphology: (&str, &str) = (lamps.lemma(), lamps.features());
    assert_eq!(morphology, ("lamp", "Number=Plur"));

    let actions: &[Action] = sentence.actions();
    let Action {
        name,
        confidence,
        slots,
        ..
    } = actions[0].clone();
    let (name, _, slots): (String, u8, Vec<Slot>) = (name, confidence, slots);
    assert_eq!((&*name, slots.len()), ("level", 2));

    let Slot {
        name,
        text,
        words,
        span,
        entry,
        ..
    } = actions[0].slot("which").unwrap().clone();
    assert_eq!((name, text), (String::from("which"), String::from("lamps")));
    assert_eq!((words, span), (4..=4_usize, Some(15..20_usize)));
    assert_eq!(entry, Some(String::from("lamp")));
    let level: Option<Number> = actions[0].slot("level").unwrap().number;
    assert_eq!(level, Some(Number::from_thousandths(12_500)));
    Ok(())
}

#[test]
fn the_names_are_given_as_constants() -> Result<()> {
    let model = Model::from_static(BLOB)?;
    let sources: [String; 2] = [model.c_header()?, model.rust_module()?];
    assert!(sources[0].contains("ACTION_LEVEL = 0x7e7fa3b3"));
    assert!(sources[1].contains("LEVEL"));
    Ok(())
}

/// This has only to compile.
fn counts(scores: Scores, _: Architecture) -> [Count; 4] {
    [scores.lemmas, scores.ufeats, scores.mlas, scores.blex]
}
