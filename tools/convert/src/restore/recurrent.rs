//! Reads a biaffine or a joint model back.

use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_float::{Biaffine, Direction, Joint, Layer, Linear, Weights};

use super::layers::Section;

/// Reads layers into a model. Each method returns the unit of each output.
struct Restorer<'r> {
    section: Section<'r>,
    weights: &'r mut Weights,
}

impl Restorer<'_> {
    fn keep(&mut self, name: Layer, (layer, outputs): (Linear, Vec<f32>)) -> Vec<f32> {
        self.weights.set_layer(name, layer);
        outputs
    }

    /// These tables have no bias.
    fn table(&mut self, name: Layer, is_packed: &mut bool) -> Option<Vec<f32>> {
        let rows = self.section.rows()?;
        *is_packed |= rows.is_packed;
        self.weights.set(name.weight(), rows.layer.weight);
        Some(vec![rows.units.value; rows.layer.bias.len()])
    }

    fn matrix(&mut self, name: Layer, inputs: &[f32]) -> Option<Vec<f32>> {
        self.section
            .matrix(inputs)
            .map(|layer| self.keep(name, (layer, Vec::new())))
    }

    fn dense(&mut self, name: Layer, inputs: &[f32]) -> Option<Vec<f32>> {
        self.section
            .dense(inputs)
            .map(|found| self.keep(name, found))
    }

    fn lstm(&mut self, name: Layer, inputs: &[f32]) -> Option<Vec<f32>> {
        self.section
            .lstm(inputs)
            .map(|found| self.keep(name, found))
    }

    fn bilstm(&mut self, name: impl Fn(Direction) -> Layer, inputs: &[f32]) -> Option<Vec<f32>> {
        Some(
            [
                self.lstm(name(Direction::Forward), inputs)?,
                self.lstm(name(Direction::Backward), inputs)?,
            ]
            .concat(),
        )
    }
}

/// `inputs` has the unit of each number of a word's vector.
pub(super) fn biaffine(
    mut section: Section,
    mut inputs: Vec<f32>,
    weights: &mut Weights,
) -> Option<Biaffine> {
    let labels = section.names()?;
    let ((decoder, _, _), layers): ((_, [u16; 2], u16), _) =
        (section.reader.value()?, section.reader.size()?);
    let mut read = Restorer { section, weights };
    for number in 0..layers {
        inputs = read.bilstm(|way| Layer::BiaffineLstm(number, way), &inputs)?;
    }
    read.dense(Layer::BiaffineArcHead, &inputs)?;
    let dependent = read.dense(Layer::BiaffineArcDependent, &inputs)?;
    read.dense(Layer::BiaffineArcQuery, &dependent)?;
    read.dense(Layer::BiaffineLabelHead, &inputs)?;
    let factors = read.dense(Layer::BiaffineLabelDependent, &inputs)?;
    read.matrix(Layer::BiaffineLabels, &factors.repeat(2 + factors.len()))?;
    Some(Biaffine {
        labels,
        decoder,
        layers,
    })
}

pub(super) fn joint(
    mut section: Section,
    weights: &mut Weights,
    is_packed: &mut bool,
) -> Option<Joint> {
    let (tags, labels, _): (_, _, u16) =
        (section.names()?, section.names()?, section.reader.value()?);
    let mut read = Restorer { section, weights };
    let mut string = read.table(Layer::JointStrings, is_packed)?;
    let character = read.bilstm(Layer::JointGrams, &string.repeat(GRAMS))?;
    let context = read.dense(Layer::JointFirstContext, &character.repeat(FOCUS))?;
    let mut context = read.dense(Layer::JointSecondContext, &context)?;
    if read.section.reader.value()? {
        if read.section.reader.value()? {
            string.extend(read.table(Layer::JointTags, is_packed)?);
        }
        let word = read.dense(Layer::JointWord, &string)?;
        let state = read.lstm(Layer::JointStack, &word)?;
        if read.section.reader.value()? {
            let inputs = [read.table(Layer::JointArcs, is_packed)?, state.repeat(2)].concat();
            read.lstm(Layer::JointTree, &inputs)?;
            read.matrix(Layer::JointForget, &[&inputs[..], &state].concat())?;
        }
        context.extend(state);
    }
    let hidden = read.dense(Layer::JointDecision, &context)?;
    [
        Layer::JointMoves,
        Layer::JointLeftLabels,
        Layer::JointRightLabels,
    ]
    .into_iter()
    .try_for_each(|name| read.matrix(name, &hidden).map(drop))?;
    Some(Joint { tags, labels })
}
