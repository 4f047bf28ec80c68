//! Which words a blob keeps. Those that it drops become unknown words.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use arclet::Sentence;
use arclet_core::Column;
use arclet_core::internal::character::folded_hash;
use arclet_core::internal::{Attribute, Key, exact_hash};
use arclet_float::{Greedy, Lookup, Model, TensorName, Weights};

use crate::slots;

/// What a word of the calibration sentences counts for. They are few, and like those to come, and the
/// counts of a model that was a blob are only guesses.
const CALIBRATION_WORTH: u32 = 100;

fn is_of_words(lookup: &Lookup) -> bool {
    matches!(
        lookup.recipe.key,
        Key::Column(Column::Form | Column::Lemma) | Key::LemmaId
    )
}

/// How many words the model knows: the length of its longest list of them.
pub(crate) fn size(model: &Model) -> usize {
    let lookups = model
        .parser
        .lookups()
        .iter()
        .filter(|lookup| is_of_words(lookup));
    lookups
        .map(|lookup| lookup.entries.len())
        .fold(model.vocabulary.len(), usize::max)
}

/// Adds, to the frequencies that the model expects of its words, those found in some sentences.
pub(crate) fn count(model: &mut Model, sentences: &[Sentence]) {
    let words: Vec<_> = sentences.iter().flat_map(Sentence::words).collect();
    for word in &words {
        let hash = folded_hash(word.form());
        if let Ok(rank) = model
            .vocabulary
            .binary_search_by_key(&hash, |form| form.hash)
        {
            let count = &mut model.vocabulary[rank].count;
            *count = count.saturating_add(CALIBRATION_WORTH);
        }
    }
    let Some(parser) = model.parser.greedy_mut() else {
        return;
    };
    for Lookup { recipe, entries } in &mut parser.lookups {
        let Key::Column(column) = recipe.key else {
            continue;
        };
        let mut shares = HashMap::<u32, f32>::new();
        for word in &words {
            let mut key = String::new();
            recipe
                .rewrite
                .apply(word.column(column), &mut |character| key.push(character));
            *shares.entry(exact_hash(key.chars())).or_default() += 1.0 / words.len() as f32;
        }
        for entry in entries {
            entry.frequency += shares.get(&entry.hash).unwrap_or(&0.0);
        }
    }
}

/// The model with only the `words` most frequent words of each list.
pub(crate) fn keep(whole: &Model, words: usize) -> Result<Model> {
    let mut model = whole.clone();
    if words < whole.vocabulary.len() {
        let mut ranks: Vec<_> = (0..whole.vocabulary.len()).collect();
        ranks.sort_by_key(|&rank| Reverse(whole.vocabulary[rank].count));
        ranks.truncate(words);
        ranks.sort_unstable();
        model.vocabulary = ranks.iter().map(|&rank| whole.vocabulary[rank]).collect();

        let name = whole.embeddings();
        let table = whole.weights.get(name)?;
        let first = table
            .height()
            .checked_sub(whole.vocabulary.len())
            .with_context(|| format!("{name} does not fit the vocabulary"))?;
        model.weights.set(
            name,
            table.select_rows((0..first).chain(ranks.iter().map(|rank| first + rank))),
        );
    }
    let Some(parser) = model.parser.greedy_mut() else {
        return Ok(model);
    };
    for number in 0..parser.lookups.len() {
        let lookup = &mut parser.lookups[number];
        if is_of_words(lookup) {
            lookup
                .entries
                .sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
            lookup.entries.truncate(words);
        }
        renumber(parser, &mut model.weights, number)?;
    }
    Ok(model)
}

/// Drops the values that a lookup cannot give, and numbers the rest by falling frequency, which
/// keeps the slots' indices short.
fn renumber(parser: &mut Greedy, weights: &mut Weights, number: usize) -> Result<()> {
    let attribute = Attribute(Attribute::LOOKUP.0 + number as u8);
    let table = weights.get(TensorName::GreedyEmbeddings(attribute))?;
    let shares = slots::frequencies(parser, attribute, table.height());
    let Lookup { recipe, entries } = &mut parser.lookups[number];
    let mut values: Vec<_> = entries.iter_mut().map(|entry| &mut entry.value).collect();
    values.extend([&mut recipe.root, &mut recipe.unknown]);

    let mut kept = Vec::from_iter(
        values
            .iter()
            .map(|value| **value as usize)
            .collect::<BTreeSet<_>>(),
    );
    kept.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    let renamed: HashMap<_, _> = kept.iter().map(|&old| old as u32).zip(0..).collect();
    for value in values {
        *value = renamed[value];
    }
    weights.set(
        TensorName::GreedyEmbeddings(attribute),
        table.select_rows(kept),
    );

    for (number, slot) in parser
        .slots
        .iter_mut()
        .enumerate()
        .filter(|(_, slot)| slot.attribute == attribute)
    {
        slot.ignored = slot
            .ignored
            .iter()
            .filter_map(|value| renamed.get(value).copied())
            .collect();
        let mut stored: Vec<_> = slot
            .stored
            .iter()
            .zip(0..)
            .filter_map(|(old, row)| Some((*renamed.get(old)?, row)))
            .collect();
        stored.sort_unstable();
        slot.stored = stored.iter().map(|&(value, _)| value).collect();
        if let Ok(rows) = weights.get(TensorName::GreedyStoredRows(number)) {
            weights.set(
                TensorName::GreedyStoredRows(number),
                rows.select_rows(stored.iter().map(|&(_, row)| row)),
            );
        }
    }
    Ok(())
}
