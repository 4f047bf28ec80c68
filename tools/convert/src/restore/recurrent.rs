//! Reads a biaffine or a joint model back.

use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_float::{Biaffine, Joint, Linear, Weights};

use super::layers::Section;

/// Reads layers into a model. Each method returns the unit of each output.
struct Restorer<'r> {
    section: Section<'r>,
    weights: &'r mut Weights,
    prefix: &'r str,
}

impl Restorer<'_> {
    fn keep(&mut self, name: &str, (layer, outputs): (Linear, Vec<f32>)) -> Vec<f32> {
        self.weights
            .set_layer(&format!("{}.{name}", self.prefix), layer);
        outputs
    }

    /// These tables have no bias.
    fn table(&mut self, name: &str, is_packed: &mut bool) -> Option<Vec<f32>> {
        let rows = self.section.rows()?;
        *is_packed |= rows.is_packed;
        self.weights
            .set(format!("{}.{name}.weight", self.prefix), rows.layer.weight);
        Some(vec![rows.units.value; rows.layer.bias.len()])
    }

    fn matrix(&mut self, name: &str, inputs: &[f32]) -> Option<Vec<f32>> {
        self.section
            .matrix(inputs)
            .map(|layer| self.keep(name, (layer, Vec::new())))
    }

    fn dense(&mut self, name: &str, inputs: &[f32]) -> Option<Vec<f32>> {
        self.section
            .dense(inputs)
            .map(|found| self.keep(name, found))
    }

    fn lstm(&mut self, name: &str, inputs: &[f32]) -> Option<Vec<f32>> {
        self.section
            .lstm(inputs)
            .map(|found| self.keep(name, found))
    }

    fn bilstm(&mut self, name: &str, inputs: &[f32]) -> Option<Vec<f32>> {
        Some(
            [
                self.lstm(&format!("{name}.forward"), inputs)?,
                self.lstm(&format!("{name}.backward"), inputs)?,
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
    let mut read = Restorer {
        section,
        weights,
        prefix: "biaffine",
    };
    for number in 0..layers {
        inputs = read.bilstm(&format!("lstm{number}"), &inputs)?;
    }
    read.dense("arc.head", &inputs)?;
    let dependent = read.dense("arc.dependent", &inputs)?;
    read.dense("arc.query", &dependent)?;
    read.dense("label.head", &inputs)?;
    let factors = read.dense("label.dependent", &inputs)?;
    read.matrix("labels", &factors.repeat(2 + factors.len()))?;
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
    let mut read = Restorer {
        section,
        weights,
        prefix: "joint",
    };
    let mut string = read.table("strings", is_packed)?;
    let character = read.bilstm("grams", &string.repeat(GRAMS))?;
    let context = read.dense("context0", &character.repeat(FOCUS))?;
    let mut context = read.dense("context1", &context)?;
    if read.section.reader.value()? {
        if read.section.reader.value()? {
            string.extend(read.table("tags", is_packed)?);
        }
        let word = read.dense("word", &string)?;
        let state = read.lstm("stack", &word)?;
        if read.section.reader.value()? {
            let inputs = [read.table("arcs", is_packed)?, state.repeat(2)].concat();
            read.lstm("tree", &inputs)?;
            read.matrix("forget", &[&inputs[..], &state].concat())?;
        }
        context.extend(state);
    }
    let hidden = read.dense("decision", &context)?;
    ["moves", "labels0", "labels1"]
        .iter()
        .try_for_each(|name| read.matrix(name, &hidden).map(drop))?;
    Some(Joint { tags, labels })
}
