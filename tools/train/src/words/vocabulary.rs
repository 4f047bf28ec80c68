//! The words that have embeddings of their own.

use std::collections::BTreeMap;

use arclet_float::{Form, Tensor};

use crate::learning::graph::Graph;

/// How many times a word of the fine-tuning data counts. If words must be dropped to fit a flash
/// budget, those of the new domain should stay.
const NEW_DOMAIN: u32 = 5;

/// Adds `forms` to a vocabulary whose rows end `table`. Each new row is a copy of the row
/// `unknown`.
pub(crate) fn add_forms(
    forms: Vec<Form>,
    vocabulary: &mut Vec<Form>,
    table: &mut Tensor,
    unknown: usize,
) {
    struct Word {
        row: usize,
        count: u32,
    }
    let first = table.height() - vocabulary.len();
    let mut words = BTreeMap::new();
    for (row, &Form { hash, count }) in (first..).zip(&*vocabulary) {
        words.insert(hash, Word { row, count });
    }
    for Form { hash, count } in forms {
        let word = words.entry(hash).or_insert(Word {
            row: unknown,
            count: 0,
        });
        word.count = word.count.saturating_add(count.saturating_mul(NEW_DOMAIN));
    }
    *table = table.select_rows((0..first).chain(words.values().map(|word| word.row)));
    *vocabulary = words
        .into_iter()
        .map(|(hash, Word { count, .. })| Form { hash, count })
        .collect();
}

/// Word dropout: whether to pass off as unknown a word that training met `count` times, so that
/// "unknown" comes to mean something.
pub(crate) fn drops_word(graph: &mut Graph, count: u32) -> bool {
    graph.drops_words && graph.random.f32() < 0.02 + 1.0 / (1.0 + count as f32)
}
