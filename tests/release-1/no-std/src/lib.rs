//! Firmware written against Arclet 0.1.0, with the cargo features of `features.txt`. It is never
//! edited: see `../README.md`. To build for a target with no operating system is all that it must do.

#![no_std]
#![allow(warnings, clippy::all)]

use arclet_core::{Column, Decoder, Error, Feature, Model, Parser, Precision, Tree, Word};

fn can_be_logged<T: defmt::Format>() {}

pub fn what_can_be_logged() {
    can_be_logged::<Column>();
    can_be_logged::<Decoder>();
    can_be_logged::<Error>();
    can_be_logged::<Feature>();
    can_be_logged::<Precision>();
    can_be_logged::<Tree>();
    can_be_logged::<Word>();
}

pub static MODELS: [&[u8]; 6] = [
    arclet_models::ATIS,
    arclet_models::EN,
    arclet_models::EN_LARGE,
    arclet_models::EN_BIAFFINE,
    arclet_models::ZH,
    arclet_models::ZH_JOINT,
];

pub fn words(slots: &mut [impl arclet_update::Slot; 2], text: &str) -> Result<usize, Error> {
    let model = match arclet_update::open(slots).0 {
        Some(updated) => updated,
        None => Model::from_bytes(arclet_models::EN)?,
    };
    let mut workspace = arclet_core::Workspace::<8192>::new();
    let mut heap = [0; 64];
    let mut parser = Parser::with_beam(&model, &mut workspace, 2)?;
    parser.lend_heap(&mut heap);
    Ok(parser.parse(text)?.len())
}
