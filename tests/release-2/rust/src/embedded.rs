//! `arclet-core` and `arclet-update`.

use std::ops::{Range, RangeInclusive};

use arclet_core::{
    Action, Actions, Architecture, Feats, Lemma, Model, Number, Parser, Result, Slot, Workspace,
};

use crate::*;

fn crc32(bytes: &[u8]) -> u32 {
    crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(bytes)
}

#[test]
fn a_command_gives_its_action_and_slots() -> Result<()> {
    let model = Model::from_bytes(BLOB)?;
    let mut workspace = Workspace::<8192>::new();
    let mut parser = Parser::new(&model, &mut workspace)?;
    let tree = parser.parse(DIM)?;

    let mut actions: Actions<'_, '_> = tree.actions();
    let _: bool = actions.step()?;
    let action: Action<'_, '_> = actions.next().unwrap()?;
    let (name, id, confidence): (&str, u32, u8) = (action.name(), action.id(), action.confidence());
    assert_eq!((name, id), ("level", LEVEL));
    assert!(confidence > 0);
    assert_eq!(action.slots().count(), 2);

    let which: Slot<'_, '_> = action.slot(SLOT_WHICH).unwrap();
    assert_eq!((which.name(), which.id()), ("which", SLOT_WHICH));
    let entry: (Option<&str>, Option<u32>) = (which.entry(), which.entry_id());
    assert_eq!(entry, (Some("lamp"), Some(ENTRY_LAMP)));
    let place: (RangeInclusive<usize>, Option<Range<usize>>) = (which.words(), which.span());
    assert_eq!(place, (4..=4, Some(15..20)));
    assert_eq!(which.text(), Some("lamps"));

    const TWELVE_AND_A_HALF: Number = Number::from_thousandths(12_500);
    assert_eq!(
        action.slot(LEVEL).unwrap().number(),
        Some(TWELVE_AND_A_HALF)
    );
    let (thousandths, whole): (i64, i32) = (
        TWELVE_AND_A_HALF.thousandths(),
        Number::from_thousandths(7_000).whole(),
    );
    assert_eq!((thousandths, whole), (12_500, 7));
    assert_eq!(TWELVE_AND_A_HALF.to_string(), "12.5");
    Ok(())
}

#[test]
fn a_word_has_a_lemma_and_features() -> Result<()> {
    let model = Model::from_bytes(BLOB)?;
    assert!(model.has_lemmas());
    assert!(
        model
            .features()
            .any(|feature: &str| feature == "Number=Plur")
    );
    let mut workspace = Workspace::<8192>::new();
    let mut parser = Parser::new(&model, &mut workspace)?;
    let tree = parser.parse(DIM)?;
    let lamps = tree.word(4).unwrap();

    let lemma: Lemma<'_> = lamps.lemma().unwrap();
    assert!(lemma == "lamp" && lemma == *"lamp");
    assert_eq!(lemma.chars().collect::<String>(), lemma.to_string());
    let features: Feats<'_> = lamps.features().unwrap();
    assert_eq!(features.get("Number"), Some("Plur"));
    assert_eq!(features.iter().collect::<Vec<&str>>(), ["Number=Plur"]);
    assert_eq!(features.to_string(), "Number=Plur");
    Ok(())
}

#[test]
fn the_caller_lends_a_checksum_and_ram() -> Result<()> {
    assert!(Model::from_bytes_with(BLOB, &mut |_: &[u8]| 0).is_err());
    let mut ram = Workspace::<8192>::new();
    let mut model = Model::from_bytes_with(BLOB, &mut crc32)?;
    let wanted: usize = model.copy_weights_to(&mut ram);
    assert!(wanted > 0);

    let architecture: Architecture = model.architecture();
    assert_eq!(
        (architecture, architecture.name()),
        (Architecture::Greedy, "greedy")
    );
    assert_ne!(Architecture::Biaffine, Architecture::Joint);

    let mut workspace = Workspace::<8192>::new();
    let mut parser = Parser::new(&model, &mut workspace)?;
    assert_eq!(
        parser.parse(TIMER)?.actions().next().unwrap()?.name(),
        "timer"
    );
    Ok(())
}

/// This has only to compile.
fn commit<S: arclet_update::Slot>(
    update: arclet_update::Update<'_, S>,
) -> core::result::Result<(), arclet_update::Error<S::Error>> {
    update.commit_with(&mut crc32, |_: &Model| true)
}
