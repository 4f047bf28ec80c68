//! The section of a graph-based parser.

use anyhow::{Result, ensure};
use arclet_core::Precision;
use arclet_core::internal::{MAX_LAYERS, format};
use arclet_float::{ARC_SCALE, Biaffine, Layer, QUERY, RELU, TANH};

use crate::quantise::Quantiser;
use crate::quantise::numbers::{Units, fraction, score_unit};

/// What a step of an arc's score is worth, in nats.
const ARC_UNIT: f32 = 1.0 / 64.0;

/// `vector` has the unit of each number of a word's vector.
pub(super) fn section<'a>(
    quantiser: &Quantiser<'a>,
    parser: &Biaffine,
    vector: Vec<f32>,
) -> Result<format::Biaffine<'a>> {
    ensure!(
        parser.layers <= MAX_LAYERS,
        "the BiLSTM has more than the limit of {MAX_LAYERS} layers"
    );
    let mut layers = Vec::new();
    let mut state = vector;
    for number in 0..parser.layers {
        let layer = quantiser.bilstm(|direction| Layer::BiaffineLstm(number, direction), &state)?;
        layers.push(layer.stored);
        state = layer.outputs;
    }
    let arc_dependent = quantiser.dense(Layer::BiaffineArcDependent, &state, RELU)?;
    let query = quantiser.dense(Layer::BiaffineArcQuery, &arc_dependent.outputs, QUERY)?;
    let steps_of_a_product = match quantiser.precision {
        Precision::Int8 => Units::of(QUERY).value * Units::of(RELU).value / ARC_UNIT,
        _ => 1.0,
    };

    // The two roles and their products all count in the unit of tanh.
    let labeller = quantiser.weights.layer(Layer::BiaffineLabels)?;
    let factors = vec![Units::of(TANH).value; labeller.weight.height()];
    let label_unit = score_unit([&labeller], Units::of(TANH).value);
    Ok(format::Biaffine {
        labels: quantiser.names(&parser.labels),
        decoder: parser.decoder,
        arc_unit: fraction(ARC_UNIT),
        label_unit: fraction(label_unit),
        arc_multiplier: fraction(ARC_SCALE * steps_of_a_product),
        layers: format::Counted(layers.into_iter().collect()),
        arc_head: quantiser
            .dense(Layer::BiaffineArcHead, &state, RELU)?
            .stored,
        arc_dependent: arc_dependent.stored,
        query: query.stored,
        label_head: quantiser
            .dense(Layer::BiaffineLabelHead, &state, TANH)?
            .stored,
        label_dependent: quantiser
            .dense(Layer::BiaffineLabelDependent, &state, TANH)?
            .stored,
        labeller: quantiser.matrix(&labeller, &factors, label_unit)?,
    })
}
