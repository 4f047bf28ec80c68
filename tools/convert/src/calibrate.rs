//! Gives fixed point a range for a hidden layer that was trained without one, and checks the result.

use anyhow::{Result, ensure};
use arclet::Sentence;
use arclet::internal::Columns;
use arclet_core::internal::character::mix;
use arclet_core::internal::{Curve, Key, Rewrite, exact_hash};
use arclet_core::{Column, Parser, Precision};
use arclet_float::{Entry, Greedy, Layer, Lookup, Model, TensorName};

use crate::budget;
use crate::options::Options;

/// Shares of a unit's sums for its range to cover, each with a range for tanh. The rest are clamped: a
/// wide range loses the small sums, and a narrow one the large.
const RANGES: [(f32, f32); 10] = [
    (0.9995, 4.0),
    (0.9999, 3.75),
    (0.998, 3.5),
    (0.9965, 3.25),
    (0.995, 3.0),
    (0.9925, 2.75),
    (0.99, 2.5),
    (0.9875, 2.375),
    (0.985, 2.25),
    (0.98, 2.0),
];
/// Below this percentage, a hidden layer may be widened, up to [`NARROW`] units.
const GOOD_AGREEMENT: f64 = 98.0;
const NARROW: usize = 256;
/// How far the copies' biases spread on each side, as a share of the range.
const STAGGER: f32 = 0.05;
/// So many sentences are enough to choose among those.
const MOST_COMPARED: usize = 1000;
/// More configurations than this tell no more, and take memory.
const MOST_CONFIGURATIONS: usize = 50_000;

/// Whether int8 is a guess for this model unless it is given calibration data.
pub fn needs_calibration(model: &Model) -> bool {
    model
        .parser
        .greedy()
        .is_some_and(|parser| parser.activation.limit == f32::MAX)
}

/// The percentage of words to which two models give the same head and relation.
pub fn agreement(models: [&arclet::Model; 2], sentences: &[Sentence]) -> Result<f64> {
    let keep_tags = models[0].core().tags().next().is_none();
    let mut parsers = models.map(arclet::Model::parser);
    let mut same = 0u32;
    let mut all = 0u32;
    for sentence in sentences {
        let [mut ours, mut theirs] = [sentence.clone(), sentence.clone()];
        for (parser, sentence) in parsers.iter_mut().zip([&mut ours, &mut theirs]) {
            if keep_tags {
                parser.parse_tagged(sentence)?;
            } else {
                parser.parse(sentence)?;
            }
        }
        for (ours, theirs) in ours.words().iter().zip(theirs.words()) {
            same += u32::from((ours.head(), ours.deprel()) == (theirs.head(), theirs.deprel()));
            all += 1;
        }
    }
    ensure!(all > 0, "there are no words to calibrate on");
    Ok(100.0 * f64::from(same) / f64::from(all))
}

/// The model with a bounded hidden layer: of several, the one that as int8 agrees most with it.
pub(crate) fn bounded(model: &Model, options: &Options) -> Result<Model> {
    let float = as_blob(model, Precision::F32)?;
    let magnitudes = magnitudes(model, options.calibration)?;
    let units = magnitudes.len();
    let compared = &options.calibration[..options.calibration.len().min(MOST_COMPARED)];
    let mut best = model.clone();
    let mut best_agreement = f64::MIN;
    let mut copies = 1;
    loop {
        for (covered, limit) in RANGES {
            let ranges: Vec<_> = magnitudes
                .iter()
                .map(|sorted| quantile(sorted, covered))
                .collect();
            let mut candidate = model.clone();
            bound(&mut candidate, &ranges, limit);
            repeat_units(&mut candidate, units, copies);
            if compared.is_empty() {
                return Ok(candidate);
            }
            let agreement = agreement([&float, &as_blob(&candidate, Precision::Int8)?], compared)?;
            if agreement > best_agreement {
                best = candidate;
                best_agreement = agreement;
            }
        }
        copies *= 2;
        if best_agreement >= GOOD_AGREEMENT || options.flash.is_some() || copies * units > NARROW {
            return Ok(best);
        }
    }
}

fn as_blob(model: &Model, precision: Precision) -> Result<arclet::Model> {
    Ok(budget::fit(model, &Options::new(precision))?.model)
}

/// The magnitude that a share of the others lie below. It is never 0, since ranges are divided by.
fn quantile(sorted: &[f32], share: f32) -> f32 {
    let rank = (sorted.len() as f32 * share) as usize;
    sorted
        .get(rank)
        .map_or(1.0, |magnitude| magnitude.max(1e-3))
}

fn feeds_hidden_layer(name: TensorName) -> bool {
    matches!(
        name,
        TensorName::GreedyHiddenBias | TensorName::GreedyStoredRows(_)
    ) || matches!(name.layer(), Some(Layer::GreedySlot(_)))
}

fn reads_hidden_layer(name: TensorName) -> bool {
    matches!(
        name,
        TensorName::Weight(Layer::GreedyActions | Layer::GreedyLabels(_))
    )
}

/// Nearly the same function, from several copies of each hidden unit. Their weights share out their
/// rounding, and their biases are staggered so that their outputs round both ways.
fn repeat_units(model: &mut Model, units: usize, copies: usize) {
    let order = Vec::from_iter((0..copies * units).map(|unit| unit / copies));
    for (name, tensor) in model.weights.iter_mut() {
        if feeds_hidden_layer(name) && tensor.columns == units {
            *tensor = tensor.select_columns(&order);
        } else if reads_hidden_layer(name) && tensor.height() == units {
            *tensor = tensor.select_rows(order.iter().copied());
            for weight in &mut tensor.values {
                *weight /= copies as f32;
            }
        }
        if name == TensorName::GreedyHiddenBias {
            for (bias, copy) in tensor.values.iter_mut().zip((0..copies).cycle()) {
                *bias += STAGGER * ((2 * copy + 1) as f32 / copies as f32 - 1.0);
            }
        }
    }
}

/// Rescales each hidden unit so that its range is ±1, and clamps it there. A cube or a ReLU passes such
/// a factor on, and the output layers undo it. Other curves are only clamped, to `limit`.
fn bound(model: &mut Model, ranges: &[f32], limit: f32) {
    let Some(Greedy { activation, .. }) = model.parser.greedy_mut() else {
        return;
    };
    let power = match activation.curve {
        Curve::Cube => 3,
        Curve::Relu | Curve::Identity => 1,
        Curve::Tanh | Curve::Sigmoid => {
            activation.limit = limit;
            return;
        }
    };
    activation.limit = 1.0;
    for (name, tensor) in model.weights.iter_mut() {
        if feeds_hidden_layer(name) {
            for (number, range) in tensor.values.iter_mut().zip(ranges.iter().cycle()) {
                *number /= range;
            }
        } else if reads_hidden_layer(name) {
            for (row, range) in tensor.values.chunks_mut(tensor.columns).zip(ranges) {
                for weight in row {
                    *weight *= range.powi(power);
                }
            }
        }
    }
}

/// For each hidden unit, the magnitudes of its sums, in rising order.
fn magnitudes(model: &Model, sentences: &[Sentence]) -> Result<Vec<Vec<f32>>> {
    if sentences.is_empty() {
        let (model, sentences) = synthetic_data(model);
        return magnitudes(&model, &sentences);
    }
    let float = as_blob(model, Precision::F32)?;
    let mut workspace = vec![0u32; float.core().workspace_bytes(arclet::MAX_WORDS).div_ceil(4)];
    let mut parser = Parser::new(float.core(), bytemuck::cast_slice_mut(&mut workspace))?;
    let units = model
        .weights
        .get(TensorName::GreedyHiddenBias)?
        .values
        .len();
    let mut magnitudes = vec![Vec::new(); units];
    for sentence in sentences {
        let words = Columns::new(sentence, model.tagger.is_none(), float.core());
        let mut job = parser.start(&words);
        while magnitudes[0].len() < MOST_CONFIGURATIONS && !job.step()? {
            for (seen, sum) in magnitudes
                .iter_mut()
                .zip(job.hidden_sums().unwrap_or_default())
            {
                seen.push(sum.abs());
            }
        }
    }
    for seen in &mut magnitudes {
        seen.sort_unstable_by(f32::total_cmp);
    }
    Ok(magnitudes)
}

/// For want of real sentences: sentences of numbers, and the model with each number listed in place
/// of one of the strings that it knows.
fn synthetic_data(model: &Model) -> (Model, Vec<Sentence>) {
    let words: Vec<_> = (0..2000).map(|number| number.to_string()).collect();
    let mut model = model.clone();
    let lookups = model
        .parser
        .greedy_mut()
        .map_or(&mut [][..], |parser| &mut parser.lookups);
    for (seed, Lookup { recipe, entries }) in (0..).zip(lookups) {
        recipe.key = Key::Column(Column::Form);
        recipe.rewrite = Rewrite::None;
        let stand_in = |word: &String| {
            let hash = exact_hash(word.chars());
            let pick = ((mix(seed, hash) >> 8) as usize).checked_rem(entries.len())?;
            Some(Entry {
                hash,
                ..entries[pick]
            })
        };
        *entries = words.iter().filter_map(stand_in).collect();
    }
    (model, words.chunks(20).map(Sentence::from_words).collect())
}
