//! Spends flash: first on words, then on the parser's precomputed rows that save the most work, and
//! last on the tagger's.

use anyhow::{Context, Result, ensure};
use arclet_core::internal::{NO_ROW, TILE_COLUMNS};
use arclet_float::{Model, TensorName};

use crate::options::{Conversion, Options};
use crate::slots::{self, FEW_VALUES};
use crate::window::{self, Precomputed, Spelt};
use crate::{sections, vocabulary};

/// A word without rows costs the tagger more once others have them, and so does one without a
/// precomputed embedding. Fewer than this do not make up for it.
const FEWEST_TAGGER_WORDS: usize = 32;

/// A row that could be precomputed.
#[derive(Clone, Copy)]
struct Row {
    slot: usize,
    value: u32,
    rank: Rank,
    /// The multiplications that it is expected to save in each transition, for each hidden unit.
    saving: f32,
}

/// Why a row is wanted, most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Its slot's rows take no more room than its weights would.
    Free,
    /// The model stores it, so the product would be a different number.
    Stored,
    /// It is of a tag, a label or the like.
    Common,
    /// It is of a word.
    Lexical,
}

/// Every row, in the order to buy them.
fn candidate_rows(model: &Model) -> Vec<Row> {
    let mut rows = Vec::new();
    let Some(parser) = model.parser.greedy() else {
        return rows;
    };
    for (number, slot) in parser.slots.iter().enumerate() {
        let values = slots::values(model, number);
        let table = slots::embeddings(model, number);
        let columns = table.map_or(0, |table| table.columns.next_multiple_of(TILE_COLUMNS));
        let shares = table.map_or_else(Vec::new, |table| {
            slots::frequencies(parser, slot.attribute, table.height())
        });
        let work = slots::occupancy(parser, slot) * columns as f32;
        rows.extend(values.iter().take(NO_ROW.into()).map(|&value| {
            let rank = match values.len() {
                count if table.is_none() || count <= columns => Rank::Free,
                _ if slot.stored.binary_search(&value).is_ok() => Rank::Stored,
                ..=FEW_VALUES => Rank::Common,
                _ => Rank::Lexical,
            };
            Row {
                slot: number,
                value,
                rank,
                saving: work * shares.get(value as usize).unwrap_or(&0.0),
            }
        }));
    }
    rows.sort_by(|a, b| {
        a.rank
            .min(Rank::Common)
            .cmp(&b.rank.min(Rank::Common))
            .then(b.saving.total_cmp(&a.saving))
    });
    rows
}

fn build(model: &Model, options: &Options, rows: &[Row], tagged: Precomputed) -> Result<Vec<u8>> {
    let mut precomputed = vec![Vec::new(); model.parser.slots().len()];
    for row in rows {
        precomputed[row.slot].push(row.value);
    }
    for values in &mut precomputed {
        values.sort_unstable();
    }
    sections::write(model, options, &precomputed, tagged)
}

/// The largest number up to `most` that fits, given that 0 does.
fn largest_that_fits(most: usize, mut fits: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let mut low = 0;
    let mut high = most;
    // Everything is tried first: a slot with all its rows sheds its weights, and so can shrink.
    let mut guess = most;
    while low < high {
        if fits(guess)? {
            low = guess
        } else {
            high = guess - 1
        }
        guess = (low + high).div_ceil(2);
    }
    Ok(low)
}

/// How many rows, from the first, cost no flash.
fn free_rows(rows: &[Row]) -> usize {
    rows.partition_point(|row| row.rank == Rank::Free)
}

/// How many of its words a model can keep in `flash` bytes, with the rows that make it smallest.
fn affordable_words(whole: &Model, options: &Options, flash: usize) -> Result<usize> {
    let size_with = |words| {
        let model = vocabulary::keep(whole, words)?;
        let rows = candidate_rows(&model);
        let size = |rows| anyhow::Ok(build(&model, options, rows, Precomputed::Nothing)?.len());
        let with_free_rows = size(&rows[..free_rows(&rows)])?;
        // A slot with all its rows sheds its weights and its embeddings, which may take more room.
        if rows.iter().any(|row| row.rank == Rank::Lexical) {
            return Ok(with_free_rows);
        }
        anyhow::Ok(with_free_rows.min(size(&rows)?))
    };
    let least = size_with(0)?;
    ensure!(
        least <= flash,
        "the model cannot fit in {flash} bytes: as {} its minimum is {least}",
        options.precision.name()
    );
    largest_that_fits(vocabulary::size(whole), |words| {
        Ok(size_with(words)? <= flash)
    })
}

/// How many of `rows`, from the first, fit in `flash` bytes with the model.
fn affordable_rows(model: &Model, options: &Options, rows: &[Row], flash: usize) -> Result<usize> {
    let free = free_rows(rows);
    let width = model
        .weights
        .get(TensorName::GreedyHiddenBias)
        .map_or(0, |bias| bias.values.len());
    let row_bytes = width * options.precision.weight_bytes();
    let most = (rows.len() - free).min(flash / row_bytes.max(1));
    let bought = largest_that_fits(most, |count| {
        Ok(build(model, options, &rows[..free + count], Precomputed::Nothing)?.len() <= flash)
    })?;
    Ok(free + bought)
}

/// What the tagger precomputes of `words`, with what the model and the parser's `rows` leave of `flash`.
/// Too little for rows still buys embeddings.
fn affordable_tagger_words<'w>(
    model: &Model,
    options: &Options,
    rows: &[Row],
    words: &'w mut Vec<Spelt>,
    flash: usize,
) -> Result<Precomputed<'w>> {
    let fits = |tagged: Precomputed| Ok(build(model, options, rows, tagged)?.len() <= flash);
    let spare = flash.saturating_sub(build(model, options, rows, Precomputed::Nothing)?.len());
    let most = words
        .len()
        .min(spare / window::bytes_a_word(model, options.precision).max(1));
    let with_rows = largest_that_fits(most, |count| fits(Precomputed::Rows(&words[..count])))?;
    if with_rows >= FEWEST_TAGGER_WORDS {
        return Ok(Precomputed::Rows(&words[..with_rows]));
    }
    words.retain(Spelt::has_shortcut);
    let count = largest_that_fits(words.len(), |count| {
        fits(Precomputed::Embeddings(&words[..count]))
    })?;
    Ok(match count {
        ..FEWEST_TAGGER_WORDS => Precomputed::Nothing,
        _ => Precomputed::Embeddings(&words[..count]),
    })
}

fn saving(rows: &[Row]) -> f32 {
    rows.iter().map(|row| row.saving).sum()
}

/// The blob that makes the most of its flash. With no budget, words get no rows and all else does.
pub(crate) fn fit(whole: &Model, options: &Options) -> Result<Conversion> {
    let all_words = vocabulary::size(whole);
    let words = match options.flash {
        Some(flash) => affordable_words(whole, options, flash)?,
        None => all_words,
    };
    let model = vocabulary::keep(whole, words)?;

    let mut rows = candidate_rows(&model);
    let possible_rows = rows.len();
    let possible_saving = saving(&rows);
    match options.flash {
        Some(flash) => rows.truncate(affordable_rows(&model, options, &rows, flash)?),
        None => rows.retain(|row| row.rank != Rank::Lexical),
    }

    let open = |tagged: Precomputed| {
        let blob = build(&model, options, &rows, tagged)?;
        arclet::Model::from_bytes(&blob).context("the model's parts do not fit together")
    };
    let mut blob = open(Precomputed::Nothing)?;
    let mut candidates;
    let mut tagged = Precomputed::Nothing;
    if let Some(flash) = options.flash {
        candidates = window::candidates(&model, &blob, options.calibration)?;
        tagged = affordable_tagger_words(&model, options, &rows, &mut candidates, flash)?;
        blob = open(tagged)?;
    }
    let [tagger_words, embedded_words] = match tagged {
        Precomputed::Nothing => [0, 0],
        Precomputed::Embeddings(words) => [0, words.len()],
        Precomputed::Rows(words) => [words.len(), 0],
    };

    let is_stored = |row: &&Row| {
        model.parser.slots()[row.slot]
            .stored
            .binary_search(&row.value)
            .is_ok()
    };
    let stored: usize = whole
        .parser
        .slots()
        .iter()
        .map(|slot| slot.stored.len())
        .sum();
    Ok(Conversion {
        model: blob,
        rows: rows.len(),
        possible_rows,
        saving: if possible_saving > 0.0 {
            saving(&rows) / possible_saving
        } else {
            1.0
        },
        tagger_words,
        embedded_words,
        dropped_words: all_words - words,
        dropped_stored_rows: stored.saturating_sub(rows.iter().filter(is_stored).count()),
    })
}
