//! Reads a graph-based parser back.

use arclet_core::internal::format;
use arclet_float::{Biaffine, Layer};

use super::layers::{Restorer, names};

/// `vector` has the unit of each number of a word's vector.
pub(super) fn parser(
    stored: &format::Biaffine,
    vector: Vec<f32>,
    restorer: &mut Restorer,
) -> Biaffine {
    let mut state = vector;
    for (number, layer) in stored.layers.0.iter().enumerate() {
        state = restorer.bilstm(
            |direction| Layer::BiaffineLstm(number, direction),
            layer,
            &state,
        );
    }
    restorer.dense(Layer::BiaffineArcHead, &stored.arc_head, &state);
    let dependent = restorer.dense(Layer::BiaffineArcDependent, &stored.arc_dependent, &state);
    restorer.dense(Layer::BiaffineArcQuery, &stored.query, &dependent);
    restorer.dense(Layer::BiaffineLabelHead, &stored.label_head, &state);
    let role = restorer.dense(
        Layer::BiaffineLabelDependent,
        &stored.label_dependent,
        &state,
    );
    restorer.matrix(
        Layer::BiaffineLabels,
        &stored.labeller,
        &role.repeat(2 + role.len()),
    );
    Biaffine {
        labels: names(stored.labels),
        decoder: stored.decoder,
        layers: stored.layers.0.len(),
    }
}
