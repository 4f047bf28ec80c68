//! The slots of a new transition-based parser.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use arclet_core::Column;
use arclet_core::internal::{Attribute, BINS, Key, Policy, Recipe, Rewrite, Selector, System};
use arclet_float::{CUBE, Entry, Form, Greedy, Layer, Lookup, Slot, TensorName};

use super::decisions::{Layout, Walk};
use crate::Settings;
use crate::corpus::Corpus;
use crate::initial::Initialiser;

type Step = (u8, u8);

const S0: Step = (Selector::STACK, 0);
const S1: Step = (Selector::STACK, 1);
const L1: Step = (Selector::LEFT, 0);
const L2: Step = (Selector::LEFT, 1);
const R1: Step = (Selector::RIGHT, 0);
const R2: Step = (Selector::RIGHT, 1);

/// Chen and Manning's 18 nodes, each kind with the most telling first.
const MAIN: [Step; 6] = [
    S0,
    S1,
    (Selector::BUFFER, 0),
    (Selector::BUFFER, 1),
    (Selector::STACK, 2),
    (Selector::BUFFER, 2),
];
#[rustfmt::skip]
const CHILDREN: [&[Step]; 12] = [
    &[S0, L1], &[S1, L1], &[S0, R1], &[S1, R1], &[S0, L2], &[S1, L2], &[S1, R2], &[S0, R2],
    &[S0, L1, L1], &[S1, R1, R1], &[S0, R1, R1], &[S1, L1, L1],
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

/// Arc-eager joins `s0` and `b0` where arc-standard joins `s1` and `s0`, so it looks one word further on.
fn shifted((step, index): Step) -> Step {
    match (step, index) {
        S0 => (Selector::BUFFER, 0),
        (Selector::STACK, _) => (step, index - 1),
        (Selector::BUFFER, _) => (step, index + 1),
        _ => (step, index),
    }
}

pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<Greedy> {
    let system = settings.system.into();
    let mut parser = Greedy {
        labels: corpus.labels.clone(),
        policy: Policy {
            system,
            root_label: Some(1),
            is_joint: false,
        },
        arc_labels: vec![
            Vec::new();
            System::actions(system)
                .iter()
                .filter(|action| action.is_arc())
                .count()
        ],
        activation: CUBE,
        lookups: Vec::new(),
        nodes: Vec::new(),
        slots: Vec::new(),
    };
    let (vector, is_eager) = (
        settings.projection + settings.lstm,
        system == System::ArcEager,
    );
    if vector == 0 {
        parser.lookups.push(lookup(
            vocabulary
                .iter()
                .map(|form| (form.hash, form.hash, form.count)),
        ));
    }
    for bits in CLUSTER_BITS
        .into_iter()
        .filter(|_| !corpus.lexicon.clusters.is_empty())
    {
        let clusters = corpus.lexicon.clusters.iter();
        parser
            .lookups
            .push(lookup(clusters.map(|(&hash, (path, count))| {
                (hash, &path[..bits.min(path.len())], *count)
            })));
    }
    let of_words: Vec<_> = (Attribute::VECTOR.0 + u8::from(vector == 0)
        ..Attribute::LOOKUP.0 + parser.lookups.len() as u8)
        .map(Attribute)
        .collect();
    let paths = MAIN
        .iter()
        .take(settings.tag_slots.max(1))
        .map(std::slice::from_ref)
        .chain(CHILDREN.into_iter().take(settings.child_slots));
    for (rank, path) in paths.enumerate() {
        let steps: Vec<_> = path
            .iter()
            .map(|&step| if is_eager { shifted(step) } else { step })
            .collect();
        let node = parser.node(&steps);
        let attributes = [
            (Attribute::TAG, true),
            (
                Attribute::LABEL,
                path.len() > 1 || steps[0].0 == Selector::STACK && is_eager,
            ),
            (
                Attribute::DISTANCE,
                settings.counts && rank < 2 && steps != [S0],
            ),
            (Attribute::LEFT_VALENCY, settings.counts && rank < 2),
            (Attribute::RIGHT_VALENCY, settings.counts && rank < 2),
        ];
        let all = attributes.into_iter().chain(
            of_words
                .iter()
                .map(|&own| (own, rank < settings.word_slots)),
        );
        parser.slots.extend(
            all.filter(|(_, is_read)| *is_read)
                .map(|(own, _)| Slot::new(node, own)),
        );
    }

    let (width, hidden) = (settings.feature_embedding, settings.hidden);
    for (number, slot) in parser.slots.iter().enumerate() {
        let inputs = if slot.attribute == Attribute::VECTOR {
            vector
        } else {
            width
        };
        new.tensor(
            Layer::GreedySlot(number).weight(),
            inputs,
            hidden,
            0.3 / (inputs as f32).sqrt(),
        );
        if slot.attribute != Attribute::VECTOR {
            new.tensor(TensorName::GreedyEmbeddings(slot.attribute), 0, width, 0.0);
        }
    }
    new.tensor(TensorName::GreedyHiddenBias, 1, hidden, 0.3);
    new.layer(Layer::GreedyActions, hidden, system.actions().len());
    extend(&mut parser, corpus, settings, new)?;
    Ok(parser)
}

/// Makes room in a parser for the tags and labels of a corpus that numbers them as it does.
pub(crate) fn extend(
    parser: &mut Greedy,
    corpus: &Corpus,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    parser.labels = corpus.labels.clone();
    let Survey { met, moves, labels } = survey(parser, corpus);
    let hidden = new.weights.get(TensorName::GreedyHiddenBias)?.columns;
    for (arc, (known, found)) in parser.arc_labels.iter_mut().zip(labels).enumerate() {
        let fresh: Vec<_> = found
            .into_iter()
            .filter(|label| !known.contains(label))
            .collect();
        known.extend(fresh);
        // An action that the treebank never takes is legal all the same.
        if known.is_empty() {
            known.push(corpus.labels.len() as u16);
        }
        new.widen(Layer::GreedyLabels(arc), hidden, known.len())?;
    }
    new.widen(
        Layer::GreedyActions,
        hidden,
        parser.policy.system.actions().len() + usize::from(settings.mistakes > 0.0),
    )?;

    let mut counts = BTreeMap::new();
    for (number, slot) in parser
        .slots
        .iter_mut()
        .enumerate()
        .filter(|(_, slot)| slot.attribute != Attribute::VECTOR)
    {
        let count = match slot.attribute {
            Attribute::TAG => corpus.tags.len() + 1,
            Attribute::LABEL => corpus.labels.len() + 1,
            Attribute(own) => own
                .checked_sub(Attribute::LOOKUP.0)
                .map_or(BINS, |own| parser.lookups[usize::from(own)].values()),
        };
        let name = TensorName::GreedyEmbeddings(slot.attribute);
        let old = new.weights.get(name)?.height() as u32;
        counts.insert(name, count);
        if slot.attribute.0 < Attribute::VECTOR.0 {
            let is_rare = |value: &u32| {
                (*met.get(&(number, *value)).unwrap_or(&0) as f32) < settings.rarest_row * moves
            };
            slot.ignored = slot
                .ignored
                .iter()
                .copied()
                .chain(old..count as u32)
                .filter(is_rare)
                .collect();
        }
    }
    counts
        .into_iter()
        .try_for_each(|(name, count)| new.lengthen(name, count, 0.3))
}

/// A lookup of forms, from the hash, the class and the count of each. Forms of a class share a value.
fn lookup<Class: Ord>(forms: impl Iterator<Item = (u32, Class, u32)> + Clone) -> Lookup {
    let (total, mut values) = (
        forms.clone().map(|form| form.2 as f32).sum::<f32>(),
        BTreeMap::new(),
    );
    let entry = |(hash, class, count)| {
        let next = RECIPE.unknown + 1 + values.len() as u32;
        Entry {
            hash,
            value: *values.entry(class).or_insert(next),
            frequency: count as f32 / total.max(1.0),
        }
    };
    Lookup {
        recipe: RECIPE,
        entries: forms.map(entry).collect(),
    }
}

/// What the oracle meets on its way through the gold trees.
struct Survey {
    /// How often each slot has each value.
    met: BTreeMap<(usize, u32), u32>,
    moves: f32,
    /// Those that each action gives.
    labels: Vec<BTreeSet<u16>>,
}

fn survey(parser: &Greedy, corpus: &Corpus) -> Survey {
    let layout = Layout::of(parser);
    let mut survey = Survey {
        met: BTreeMap::new(),
        moves: 0.0,
        labels: vec![BTreeSet::new(); parser.arc_labels.len()],
    };
    for example in &corpus.gold {
        let found = &vec![0; (example.len() + 1) * parser.lookups.len()];
        layout.follow(
            Walk {
                example,
                tags: &example.tags,
                found,
            },
            |_| None,
            |decision, slots| {
                slots
                    .iter()
                    .for_each(|&pair| *survey.met.entry(pair).or_default() += 1);
                if let Some((arc, label)) = decision.arc {
                    survey.labels[arc].insert(label);
                }
                survey.moves += 1.0;
            },
        );
    }
    survey
}
