//! The section of a joint model.

use anyhow::Result;
use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_float::{EMBEDDING, Joint, Layer, Linear, Model, RELU, SIGMOID, Weights};

use crate::quantise::{Units, fraction, score_unit};
use crate::writer::Writer;

pub(crate) fn write(
    out: &mut Writer,
    joint: &Joint,
    Model {
        weights, is_packed, ..
    }: &Model,
) -> Result<()> {
    let layer = |name| weights.layer(name);
    let scorers = [
        layer(Layer::JointMoves)?,
        layer(Layer::JointLeftLabels)?,
        layer(Layer::JointRightLabels)?,
    ];
    let score = score_unit(&scorers, Units::of(RELU).value);
    out.names(&joint.tags)?;
    out.names(&joint.labels)?;
    out.value(fraction(score))?;
    let string = out.lookup_layer(&layer(Layer::JointStrings)?, EMBEDDING, *is_packed)?;
    let character = out.bilstm(weights, Layer::JointGrams, &string.repeat(GRAMS))?;
    let context = out.dense(
        &layer(Layer::JointFirstContext)?,
        &character.repeat(FOCUS),
        RELU,
    )?;
    let context = out.dense(&layer(Layer::JointSecondContext)?, &context, RELU)?;
    let top = out.optional(weights, Layer::JointWord, |out, word| {
        stack(out, weights, word, string)
    })?;
    let hidden = out.dense(
        &layer(Layer::JointDecision)?,
        &[context, top.unwrap_or_default()].concat(),
        RELU,
    )?;
    scorers
        .iter()
        .try_for_each(|scorer| out.matrix(scorer, &hidden, score))
}

/// Returns the unit of each number of an element's output.
fn stack(out: &mut Writer, weights: &Weights, word: &Linear, string: Vec<f32>) -> Result<Vec<f32>> {
    let tag = out.optional(weights, Layer::JointTags, |out, table| {
        out.lookup_layer(table, EMBEDDING, false)
    })?;
    let word = out.dense(word, &[string, tag.unwrap_or_default()].concat(), RELU)?;
    let state = out.lstm(&weights.layer(Layer::JointStack)?, &word)?;
    out.optional(weights, Layer::JointArcs, |out, table| {
        let inputs = [out.lookup_layer(table, EMBEDDING, false)?, state.repeat(2)].concat();
        out.lstm(&weights.layer(Layer::JointTree)?, &inputs)?;
        out.matrix(
            &weights.layer(Layer::JointForget)?,
            &[&inputs[..], &state].concat(),
            Units::of(SIGMOID).sum,
        )
    })?;
    Ok(state)
}
