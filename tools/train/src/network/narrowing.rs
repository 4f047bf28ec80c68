//! Makes a trained model faster, by taking away the units that matter least.
//!
//! A few more epochs mend most of the harm, and the result is better than a model that was narrow from
//! the start.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use arclet_core::internal::{Attribute, TABLE_STEP, TILE_COLUMNS};
use arclet_float::{Biaffine, Direction, Greedy, Layer, Model, Parser, TensorName, Weights};

use crate::corpus::Corpus;
use crate::learning::lstm::Gate;
use crate::parsers::greedy;
use crate::words::tagger;

/// A part of a model, and how wide it is to be.
#[derive(Clone, Copy, Debug)]
pub struct Narrowing {
    part: Width,
    width: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Width {
    Tagger,
    Projection,
    Lstm,
    Hidden,
    Labels,
    /// Each direction of each layer of a biaffine parser's BiLSTM.
    Units,
}

impl FromStr for Narrowing {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, width) = text
            .split_once('=')
            .context("expected a part and its width, as in hidden=64")?;
        let part = match name {
            "tagger" => Width::Tagger,
            "projection" => Width::Projection,
            "lstm" => Width::Lstm,
            "hidden" => Width::Hidden,
            "labels" => Width::Labels,
            "units" => Width::Units,
            _ => bail!("the parts are tagger, projection, lstm, hidden, labels and units"),
        };
        let step = if part == Width::Labels { 1 } else { TABLE_STEP };
        let width = width
            .parse()
            .ok()
            .filter(|&it: &usize| it > 0 && it.is_multiple_of(step));
        Ok(Self {
            part,
            width: width.with_context(|| format!("{name} must be a multiple of {step} above 0"))?,
        })
    }
}

/// Where a layer's units are in the model's tensors.
#[derive(Default)]
struct Units {
    count: usize,
    /// The tensors that have a column for each, in every block of `count` columns.
    makers: Vec<TensorName>,
    /// Those that have a row for each, from this row on.
    readers: Vec<(TensorName, usize)>,
}

pub(super) fn narrow(model: &mut Model, narrowings: &[Narrowing], corpus: &Corpus) -> Result<()> {
    let Model {
        parser, weights, ..
    } = model;
    for &narrowing in narrowings {
        match (&mut *parser, narrowing.part) {
            (Parser::Biaffine(parser), Width::Units) => narrow_bilstm(parser, narrowing, weights)?,
            (Parser::Biaffine(_), _) => bail!("of a biaffine model, only units can be narrowed"),
            (Parser::Greedy(_), Width::Units) => bail!("only a biaffine model has units to narrow"),
            (Parser::Greedy(parser), Width::Labels) => {
                greedy::shape::keep_frequent_labels(parser, narrowing.width, corpus, weights)?;
            }
            (Parser::Greedy(parser), part) => {
                Units::of_greedy(part, parser, weights).keep_strongest(narrowing, weights)?;
            }
            (Parser::Joint(_), _) => bail!("a joint model cannot be narrowed"),
        }
    }
    ensure!(
        tagger::vector_width(weights).is_multiple_of(TILE_COLUMNS),
        "projection and lstm must add up to a multiple of {TILE_COLUMNS}"
    );
    Ok(())
}

fn narrow_bilstm(parser: &Biaffine, narrowing: Narrowing, weights: &mut Weights) -> Result<()> {
    for number in 0..parser.layers {
        for direction in Direction::BOTH {
            let units = Units::of_bilstm(number, direction, parser, weights)?;
            units.keep_strongest(narrowing, weights)?;
        }
    }
    Ok(())
}

impl Units {
    /// Those of one direction of layer `number`.
    fn of_bilstm(
        number: usize,
        direction: Direction,
        parser: &Biaffine,
        weights: &Weights,
    ) -> Result<Self> {
        use Layer::*;
        let count_of = |direction| {
            let gates = weights.get(BiaffineLstm(number, direction).bias())?;
            anyhow::Ok(gates.columns / Gate::COUNT)
        };
        let count = count_of(direction)?;
        let above = if number + 1 < parser.layers {
            Vec::from(Direction::BOTH.map(|direction| BiaffineLstm(number + 1, direction)))
        } else {
            vec![
                BiaffineArcHead,
                BiaffineArcDependent,
                BiaffineLabelHead,
                BiaffineLabelDependent,
            ]
        };
        // What is above reads the forward half first. An LSTM reads its own output last.
        let first_row = match direction {
            Direction::Forward => 0,
            Direction::Backward => count_of(Direction::Forward)?,
        };
        let own = BiaffineLstm(number, direction);
        let recurrence = (own.weight(), weights.get(own.weight())?.height() - count);
        let above = above.iter().map(|layer| (layer.weight(), first_row));
        Ok(Self {
            count,
            makers: vec![own.weight(), own.bias()],
            readers: above.chain([recurrence]).collect(),
        })
    }

    fn of_greedy(part: Width, parser: &Greedy, weights: &Weights) -> Self {
        use Layer::*;
        let columns = |name| weights.get(name).map_or(0, |tensor| tensor.columns);
        let projected = columns(TaggerProjection.bias());
        let slots = || parser.slots.iter().enumerate();
        let of_vectors = slots().filter(|(_, slot)| slot.attribute == Attribute::VECTOR);
        let vector_readers = |first_row| {
            let layers = of_vectors
                .map(|(number, _)| GreedySlot(number))
                .chain([TaggerLstm]);
            layers.map(|layer| (layer.weight(), first_row)).collect()
        };
        let of_layer = |layer: Layer, blocks, readers| Self {
            count: columns(layer.bias()) / blocks,
            makers: vec![layer.weight(), layer.bias()],
            readers,
        };
        let mut units = match part {
            Width::Tagger => of_layer(
                TaggerHidden,
                1,
                vec![(TaggerOutput.weight(), 0), (TaggerProjection.weight(), 0)],
            ),
            Width::Projection => of_layer(TaggerProjection, 1, vector_readers(0)),
            Width::Lstm => of_layer(TaggerLstm, Gate::COUNT, vector_readers(projected)),
            Width::Hidden | Width::Labels | Width::Units => {
                let of_slot = |(number, _)| {
                    [
                        GreedySlot(number).weight(),
                        GreedySlot(number).bias(),
                        TensorName::GreedyStoredRows(number),
                    ]
                };
                let scorers = (0..parser.arc_labels.len())
                    .map(GreedyLabels)
                    .chain([GreedyActions]);
                Self {
                    count: columns(TensorName::GreedyHiddenBias),
                    makers: slots()
                        .flat_map(of_slot)
                        .chain([TensorName::GreedyHiddenBias])
                        .collect(),
                    readers: scorers.map(|layer| (layer.weight(), 0)).collect(),
                }
            }
        };
        units.makers.retain(|&name| weights.contains(name));
        units.readers.retain(|&(name, _)| weights.contains(name));
        units
    }

    /// A unit matters as much as the length of its weights in, times that of its weights out.
    fn keep_strongest(&self, narrowing: Narrowing, weights: &mut Weights) -> Result<()> {
        let Narrowing { part, width } = narrowing;
        let name = format!("{part:?}").to_lowercase();
        ensure!(
            width <= self.count,
            "{name} cannot be narrowed to {width}: the model's is {}",
            self.count
        );
        let mut inward = vec![0.0; self.count];
        let mut outward = vec![0.0; self.count];
        for &name in &self.makers {
            for (place, value) in weights.get(name)?.values.iter().enumerate() {
                inward[place % self.count] += value * value;
            }
        }
        for &(name, first) in &self.readers {
            for (total, row) in outward
                .iter_mut()
                .zip(weights.get(name)?.rows().skip(first))
            {
                *total += row.iter().map(|value| value * value).sum::<f32>();
            }
        }
        let mut kept = Vec::from_iter(0..self.count);
        kept.sort_by(|&a, &b| (inward[b] * outward[b]).total_cmp(&(inward[a] * outward[a])));
        kept.truncate(width);

        for &name in &self.makers {
            let tensor = weights.get_mut(name)?;
            let columns =
                (0..tensor.columns).filter(|column| kept.contains(&(column % self.count)));
            *tensor = tensor.select_columns(&Vec::from_iter(columns));
        }
        for &(name, first) in &self.readers {
            let tensor = weights.get_mut(name)?;
            let stays = |row: &usize| {
                !(first..first + self.count).contains(row) || kept.contains(&(row - first))
            };
            *tensor = tensor.select_rows((0..tensor.height()).filter(stays));
        }
        Ok(())
    }
}
