//! The section of a joint model.

use anyhow::Result;
use arclet_core::internal::format;
use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_float::{EMBEDDING, Joint, Layer, RELU, SIGMOID};

use crate::quantise::numbers::{Units, fraction, score_unit};
use crate::quantise::{Quantised, Quantiser};

pub(super) fn section<'a>(
    quantiser: &Quantiser<'a>,
    joint: &Joint,
    is_packed: bool,
) -> Result<format::Joint<'a>> {
    let strings = quantiser.table(Layer::JointStrings, EMBEDDING, is_packed)?;
    let grams = quantiser.bilstm(Layer::JointGrams, &strings.outputs.repeat(GRAMS))?;
    let focus = quantiser.dense(Layer::JointFirstContext, &grams.outputs.repeat(FOCUS), RELU)?;

    let mut context_and_top = Vec::new();
    let context = quantiser
        .dense(Layer::JointSecondContext, &focus.outputs, RELU)?
        .feed(&mut context_and_top);
    let stack = quantiser.optional(Layer::JointWord, |_| {
        Ok(stack(quantiser, strings.outputs)?.feed(&mut context_and_top))
    })?;
    let decision = quantiser.dense(Layer::JointDecision, &context_and_top, RELU)?;

    let moves = quantiser.weights.layer(Layer::JointMoves)?;
    let left_labels = quantiser.weights.layer(Layer::JointLeftLabels)?;
    let right_labels = quantiser.weights.layer(Layer::JointRightLabels)?;
    let unit = score_unit([&moves, &left_labels, &right_labels], Units::of(RELU).value);
    let scorer = |layer| quantiser.matrix(layer, &decision.outputs, unit);
    Ok(format::Joint {
        tags: quantiser.names(&joint.tags),
        labels: quantiser.names(&joint.labels),
        score_unit: fraction(unit),
        strings: strings.stored,
        grams: grams.stored,
        focus: focus.stored,
        context,
        stack,
        decision: decision.stored,
        moves: scorer(&moves)?,
        left_labels: scorer(&left_labels)?,
        right_labels: scorer(&right_labels)?,
    })
}

/// `string` has the unit of each number of a string's embedding. The output is an element's.
fn stack<'a>(
    quantiser: &Quantiser<'a>,
    string: Vec<f32>,
) -> Result<Quantised<format::StackLstm<'a>>> {
    let mut string_and_tag = string;
    let tags = quantiser.optional(Layer::JointTags, |layer| {
        Ok(quantiser
            .table(layer, EMBEDDING, false)?
            .feed(&mut string_and_tag))
    })?;
    let word = quantiser.dense(Layer::JointWord, &string_and_tag, RELU)?;
    let cell = quantiser.lstm(Layer::JointStack, &word.outputs)?;
    let tree = quantiser.optional(Layer::JointArcs, |_| tree_cell(quantiser, &cell.outputs))?;
    let stored = format::StackLstm {
        tags,
        word: word.stored,
        cell: cell.stored,
        tree,
    };
    Ok(Quantised {
        stored,
        outputs: cell.outputs,
    })
}

/// `element` has the unit of each number of an element's output.
fn tree_cell<'a>(quantiser: &Quantiser<'a>, element: &[f32]) -> Result<format::TreeCell<'a>> {
    let arcs = quantiser.table(Layer::JointArcs, EMBEDDING, false)?;
    // The head is the cell's previous output, which the forget gate reads as one more input.
    let inputs = [&arcs.outputs, element, element].concat();
    let with_head = [&inputs, element].concat();
    let forget = quantiser.weights.layer(Layer::JointForget)?;
    Ok(format::TreeCell {
        arcs: arcs.stored,
        cell: quantiser.lstm(Layer::JointTree, &inputs)?.stored,
        forget: quantiser.matrix(&forget, &with_head, Units::of(SIGMOID).sum)?,
    })
}
