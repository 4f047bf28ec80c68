//! Makes a trained greedy model faster, by taking away the units that matter least.
//!
//! A few more epochs mend most of the harm, and the result is better than a model that was narrow from
//! the start.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use arclet_core::internal::{Attribute, TABLE_STEP, TILE_COLUMNS};
use arclet_float::{Greedy, Layer, Model, Parser, TensorName, Weights};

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
            _ => bail!("the parts are tagger, projection, lstm, hidden and labels"),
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
    for &Narrowing { part, width } in narrowings {
        let Parser::Greedy(parser) = parser else {
            bail!("only a greedy model can be narrowed")
        };
        if part == Width::Labels {
            greedy::shape::keep_frequent_labels(parser, width, corpus, weights)?;
            continue;
        }
        let units = Units::of(part, parser, weights);
        let name = format!("{part:?}").to_lowercase();
        ensure!(
            width <= units.count,
            "{name} cannot be narrowed to {width}: the model's is {}",
            units.count
        );
        units.keep_strongest(width, weights)?;
    }
    ensure!(
        tagger::vector_width(weights).is_multiple_of(TILE_COLUMNS),
        "projection and lstm must add up to a multiple of {TILE_COLUMNS}"
    );
    Ok(())
}

impl Units {
    fn of(part: Width, parser: &Greedy, weights: &Weights) -> Self {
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
            Width::Hidden | Width::Labels => {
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
    fn keep_strongest(&self, width: usize, weights: &mut Weights) -> Result<()> {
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
