//! The features of a new transition-based parser: its lookups and its slots.

use std::collections::BTreeMap;

use arclet_core::Column;
use arclet_core::internal::{Attribute, Key, Recipe, Rewrite, Route};
use arclet_float::{Entry, Form, Greedy, Lookup, Slot, Step};

use crate::corpus::Corpus;
use crate::settings::Settings;

const S0: Step = Step::stack(0);
const S1: Step = Step::stack(1);
const L1: Step = Step::left(0);
const L2: Step = Step::left(1);
const R1: Step = Step::right(0);
const R2: Step = Step::right(1);

/// Chen and Manning's 18 nodes, each kind with the most telling first.
const MAIN: [Step; 6] = [
    S0,
    S1,
    Step::buffer(0),
    Step::buffer(1),
    Step::stack(2),
    Step::buffer(2),
];
const CHILDREN: [&[Step]; 12] = [
    &[S0, L1],
    &[S1, L1],
    &[S0, R1],
    &[S1, R1],
    &[S0, L2],
    &[S1, L2],
    &[S1, R2],
    &[S0, R2],
    &[S0, L1, L1],
    &[S1, R1, R1],
    &[S0, R1, R1],
    &[S1, L1, L1],
];

/// The lookups of a native model. The root's value is 0, and listed forms count from 2.
const RECIPE: Recipe = Recipe {
    key: Key::Column(Column::Form),
    rewrite: Rewrite::Fold,
    backs_off: false,
    root: 0,
    unknown: 1,
};
/// How many bits of a cluster's path each of its slots reads, as in LTP.
const CLUSTER_BITS: [usize; 3] = [4, 6, usize::MAX];

/// Gives a parser the lookups and the slots that the settings ask for.
pub(super) fn add(parser: &mut Greedy, corpus: &Corpus, vocabulary: &[Form], settings: &Settings) {
    let mut of_words = Vec::new();
    if settings.projection + settings.lstm > 0 {
        of_words.push(Attribute::VECTOR);
    } else {
        let forms = vocabulary.iter().map(|&form| (form, form.hash));
        of_words.push(parser.add_lookup(lookup(forms)));
    }
    if !corpus.lexicon.clusters.is_empty() {
        for bits in CLUSTER_BITS {
            let forms = corpus.lexicon.clusters.iter().map(|(&hash, cluster)| {
                let count = cluster.count;
                let prefix = &cluster.path[..bits.min(cluster.path.len())];
                (Form { hash, count }, prefix)
            });
            of_words.push(parser.add_lookup(lookup(forms)));
        }
    }

    let main = MAIN.chunks(1).take(settings.tag_slots.max(1));
    let children = CHILDREN.into_iter().take(settings.child_slots);
    for (rank, path) in main.chain(children).enumerate() {
        add_node(parser, path, rank, &of_words, settings);
    }
}

/// Adds the slots of the node that is `rank` places from the most telling.
fn add_node(
    parser: &mut Greedy,
    path: &[Step],
    rank: usize,
    of_words: &[Attribute],
    settings: &Settings,
) {
    let is_eager = parser.policy.system.is_eager();
    let mut path = path.to_vec();
    if is_eager {
        path[0] = one_word_on(path[0]);
    }

    let mut attributes = vec![Attribute::TAG];
    // Only arc-eager leaves words on the stack that have their arcs.
    if path.len() > 1 || (is_eager && path[0].kind == Route::Stack) {
        attributes.push(Attribute::LABEL);
    }
    if settings.counts && rank < 2 {
        if path != [S0] {
            attributes.push(Attribute::DISTANCE);
        }
        attributes.extend([Attribute::LEFT_VALENCY, Attribute::RIGHT_VALENCY]);
    }
    if rank < settings.word_slots {
        attributes.extend(of_words);
    }

    let node = parser.node(&path);
    for attribute in attributes {
        // With arc-standard's moves, four ways each would save only a fifteenth of the products.
        let ways = match path[..] {
            [S0] if !is_eager => Some(1),
            [S1] if !is_eager => Some(3),
            _ => None,
        };
        parser.slots.push(Slot {
            ways: ways.filter(|_| attribute == Attribute::VECTOR),
            ..Slot::new(node, attribute)
        });
    }
}

/// Arc-eager joins `s0` and `b0` where arc-standard joins `s1` and `s0`, so it looks one word
/// further on.
fn one_word_on(start: Step) -> Step {
    match start.kind {
        Route::Stack if start.index == 0 => Step::buffer(0),
        Route::Stack => Step::stack(start.index - 1),
        _ => Step::buffer(start.index + 1),
    }
}

/// A lookup of forms, each given with its class. Forms of a class share a value.
fn lookup<Class: Ord>(forms: impl Iterator<Item = (Form, Class)> + Clone) -> Lookup {
    let total: f32 = forms.clone().map(|(form, _)| form.count as f32).sum();
    let mut values = BTreeMap::new();
    let mut entries = Vec::new();
    for (form, class) in forms {
        let next = RECIPE.unknown + 1 + values.len() as u32;
        entries.push(Entry {
            hash: form.hash,
            value: *values.entry(class).or_insert(next),
            frequency: form.count as f32 / total.max(1.0),
        });
    }
    Lookup {
        recipe: RECIPE,
        entries,
    }
}
