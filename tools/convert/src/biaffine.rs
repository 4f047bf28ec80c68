//! The section of a graph-based parser.

use anyhow::Result;
use arclet_core::Precision;
use arclet_float::{ARC_SCALE, Biaffine, Layer, QUERY, RELU, TANH, Weights};

use crate::quantise::{Units, fraction, score_unit};
use crate::writer::Writer;

/// What a step of an arc's score is worth, in nats.
const ARC_UNIT: f32 = 1.0 / 64.0;

/// `inputs` has the unit of each number of a word's vector.
pub(crate) fn write(
    out: &mut Writer,
    parser: &Biaffine,
    weights: &Weights,
    mut inputs: Vec<f32>,
) -> Result<()> {
    let layer = |name| weights.layer(name);
    let (labeller, factor) = (layer(Layer::BiaffineLabels)?, Units::of(TANH).value);
    let label_unit = score_unit([&labeller], factor);
    let steps = Units::of(QUERY).value * Units::of(RELU).value / ARC_UNIT;
    let multiplier = ARC_SCALE
        * if out.precision == Precision::Int8 {
            steps
        } else {
            1.0
        };
    out.names(&parser.labels)?;
    out.value((
        parser.decoder,
        [ARC_UNIT, label_unit].map(fraction),
        fraction(multiplier),
    ))?;
    out.size(parser.layers)?;
    for number in 0..parser.layers {
        inputs = out.bilstm(weights, |way| Layer::BiaffineLstm(number, way), &inputs)?;
    }
    out.dense(&layer(Layer::BiaffineArcHead)?, &inputs, RELU)?;
    let dependent = out.dense(&layer(Layer::BiaffineArcDependent)?, &inputs, RELU)?;
    out.dense(&layer(Layer::BiaffineArcQuery)?, &dependent, QUERY)?;
    out.dense(&layer(Layer::BiaffineLabelHead)?, &inputs, TANH)?;
    out.dense(&layer(Layer::BiaffineLabelDependent)?, &inputs, TANH)?;
    out.matrix(
        &labeller,
        &vec![factor; labeller.weight.height()],
        label_unit,
    )
}
