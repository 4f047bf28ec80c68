//! Reads a joint model back.

use arclet_core::internal::format;
use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_float::{Joint, Layer};

use super::layers::{Restorer, names};

pub(super) fn parser(stored: &format::Joint, restorer: &mut Restorer) -> Joint {
    let string = restorer.table(Layer::JointStrings, &stored.strings);
    let character = restorer.bilstm(Layer::JointGrams, &stored.grams, &string.repeat(GRAMS));
    let focus = restorer.dense(
        Layer::JointFirstContext,
        &stored.focus,
        &character.repeat(FOCUS),
    );
    let mut context_and_top = restorer.dense(Layer::JointSecondContext, &stored.context, &focus);
    if let Some(stored) = &stored.stack {
        context_and_top.extend(stack(stored, string, restorer));
    }
    let hidden = restorer.dense(Layer::JointDecision, &stored.decision, &context_and_top);
    restorer.matrix(Layer::JointMoves, &stored.moves, &hidden);
    restorer.matrix(Layer::JointLeftLabels, &stored.left_labels, &hidden);
    restorer.matrix(Layer::JointRightLabels, &stored.right_labels, &hidden);
    Joint {
        tags: names(stored.tags),
        labels: names(stored.labels),
    }
}

/// Returns the unit of each number of an element's output.
fn stack(stored: &format::StackLstm, string: Vec<f32>, restorer: &mut Restorer) -> Vec<f32> {
    let mut string_and_tag = string;
    if let Some(tags) = &stored.tags {
        string_and_tag.extend(restorer.table(Layer::JointTags, tags));
    }
    let word = restorer.dense(Layer::JointWord, &stored.word, &string_and_tag);
    let element = restorer.lstm(Layer::JointStack, &stored.cell, &word);
    if let Some(tree) = &stored.tree {
        let inputs = [
            restorer.table(Layer::JointArcs, &tree.arcs),
            element.repeat(2),
        ]
        .concat();
        restorer.lstm(Layer::JointTree, &tree.cell, &inputs);
        restorer.matrix(
            Layer::JointForget,
            &tree.forget,
            &[&inputs[..], &element].concat(),
        );
    }
    element
}
