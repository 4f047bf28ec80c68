//! The section of a joint model.

use anyhow::Result;
use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_float::{EMBEDDING, Joint, Linear, Model, RELU, SIGMOID, Weights};

use crate::quantise::{Units, fraction, score_unit};
use crate::writer::Writer;

pub(crate) fn write(
    out: &mut Writer,
    joint: &Joint,
    Model {
        weights, is_packed, ..
    }: &Model,
) -> Result<()> {
    let layer = |name| weights.layer(&format!("joint.{name}"));
    let scorers = [layer("moves")?, layer("labels0")?, layer("labels1")?];
    let score = score_unit(&scorers, Units::of(RELU).value);
    out.names(&joint.tags)?;
    out.names(&joint.labels)?;
    out.value(fraction(score))?;
    let string = out.lookup_layer(&layer("strings")?, EMBEDDING, *is_packed)?;
    let character = out.bilstm(weights, "joint.grams", &string.repeat(GRAMS))?;
    let context = out.dense(&layer("context0")?, &character.repeat(FOCUS), RELU)?;
    let context = out.dense(&layer("context1")?, &context, RELU)?;
    let top = out.optional(weights, "joint.word", |out, word| {
        stack(out, weights, word, string)
    })?;
    let hidden = out.dense(
        &layer("decision")?,
        &[context, top.unwrap_or_default()].concat(),
        RELU,
    )?;
    scorers
        .iter()
        .try_for_each(|scorer| out.matrix(scorer, &hidden, score))
}

/// Returns the unit of each number of an element's output.
fn stack(out: &mut Writer, weights: &Weights, word: &Linear, string: Vec<f32>) -> Result<Vec<f32>> {
    let tag = out.optional(weights, "joint.tags", |out, table| {
        out.lookup_layer(table, EMBEDDING, false)
    })?;
    let word = out.dense(word, &[string, tag.unwrap_or_default()].concat(), RELU)?;
    let state = out.lstm(&weights.layer("joint.stack")?, &word)?;
    out.optional(weights, "joint.arcs", |out, table| {
        let inputs = [out.lookup_layer(table, EMBEDDING, false)?, state.repeat(2)].concat();
        out.lstm(&weights.layer("joint.tree")?, &inputs)?;
        out.matrix(
            &weights.layer("joint.forget")?,
            &[&inputs[..], &state].concat(),
            Units::of(SIGMOID).sum,
        )
    })?;
    Ok(state)
}
