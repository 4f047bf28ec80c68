//! The slots of a new transition-based parser.

use std::collections::BTreeMap;

use arclet_core::Column;
use arclet_core::internal::{Attribute, BINS, Key, Policy, Recipe, Rewrite, Selector, System};
use arclet_float::{CUBE, Entry, Form, Greedy, Lookup, Slot};

use super::{Layout, follow};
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

/// The value of a word that the lookup of forms does not list. The root's is 0.
pub(super) const UNKNOWN_FORM: u32 = 1;

pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Greedy {
    let mut parser = Greedy {
        labels: corpus.labels.clone(),
        policy: Policy { system: System::ArcStandard, root_label: Some(1), is_joint: false },
        arc_labels: Vec::new(),
        activation: CUBE,
        lookups: Vec::new(),
        nodes: Vec::new(),
        slots: Vec::new(),
    };
    let vector = settings.projection + settings.lstm;
    if vector == 0 {
        parser.lookups.push(forms(corpus, vocabulary));
    }
    let paths = MAIN
        .iter()
        .map(std::slice::from_ref)
        .chain(CHILDREN.into_iter().take(settings.child_slots));
    for (rank, path) in paths.enumerate() {
        let node = parser.node(path);
        let attributes = [
            (Attribute::TAG, true),
            (Attribute::LABEL, path.len() > 1),
            (Attribute::DISTANCE, settings.counts && path == [S1]),
            (Attribute::LEFT_VALENCY, settings.counts && rank < 2),
            (Attribute::RIGHT_VALENCY, settings.counts && rank < 2),
            (
                if vector > 0 { Attribute::VECTOR } else { Attribute::LOOKUP },
                rank < settings.word_slots,
            ),
        ];
        parser.slots.extend(
            attributes.iter().filter(|(_, is_read)| *is_read).map(|(own, _)| Slot::new(node, *own)),
        );
    }
    survey(&mut parser, corpus, settings.rarest_row);

    let (width, hidden) = (settings.feature_embedding, settings.hidden);
    for (number, slot) in parser.slots.iter().enumerate() {
        let inputs = if slot.attribute == Attribute::VECTOR { vector } else { width };
        new.tensor(
            format!("{}.weight", Greedy::slot(number)),
            inputs,
            hidden,
            0.3 / (inputs as f32).sqrt(),
        );
        if slot.attribute != Attribute::VECTOR {
            new.tensor(
                Greedy::embeddings(slot.attribute),
                values(&parser, corpus, slot.attribute),
                width,
                0.3,
            );
        }
    }
    new.tensor(Greedy::BIAS, 1, hidden, 0.3);
    new.layer(Greedy::ACTIONS, hidden, parser.policy.system.actions().len());
    for (arc, labels) in parser.arc_labels.iter().enumerate() {
        new.layer(&Greedy::labeller(arc), hidden, labels.len());
    }
    parser
}

/// How many values an attribute has.
fn values(parser: &Greedy, corpus: &Corpus, attribute: Attribute) -> usize {
    match attribute {
        Attribute::TAG => corpus.tags.len() + 1,
        Attribute::LABEL => corpus.labels.len() + 1,
        Attribute::LOOKUP => parser.lookups[0].entries.len() + 2,
        _ => BINS,
    }
}

/// A lookup of the vocabulary's forms, for a parser that reads plain embeddings of them.
fn forms(corpus: &Corpus, vocabulary: &[Form]) -> Lookup {
    let (rewrite, spellings) = (Rewrite::Fold, corpus.spellings());
    let words: u32 = vocabulary.iter().map(|form| form.count).sum();
    let spelled = vocabulary.iter().filter_map(|form| Some((form, spellings.get(&form.hash)?)));
    let entries = spelled.zip(UNKNOWN_FORM + 1..).map(|((form, spelling), value)| {
        let mut key = String::new();
        rewrite.apply(spelling, &mut |character| key.push(character));
        Entry { key, value, frequency: form.count as f32 / words as f32 }
    });
    let recipe = Recipe {
        key: Key::Column(Column::Form),
        rewrite,
        backs_off: false,
        root: 0,
        unknown: UNKNOWN_FORM,
    };
    Lookup { recipe, entries: entries.collect() }
}

/// Follows the oracle through the gold trees, to find which labels each action gives, and which values
/// each slot meets in less than a share `rarest` of the moves.
fn survey(parser: &mut Greedy, corpus: &Corpus, rarest: f32) {
    let layout = Layout::of(parser);
    let (mut met, mut moves) = (BTreeMap::<(usize, u32), u32>::new(), 0.0);
    let mut labels =
        vec![
            Vec::new();
            parser.policy.system.actions().iter().filter(|action| action.is_arc()).count()
        ];
    for example in &corpus.gold {
        let found = vec![UNKNOWN_FORM; (example.len() + 1) * parser.lookups.len()];
        follow(&layout, example, &example.tags, &found, |decision, slots| {
            slots.iter().for_each(|&pair| *met.entry(pair).or_default() += 1);
            if let Some((arc, label)) = decision.arc {
                labels[arc].push(label);
            }
            moves += 1.0;
        });
    }
    for own in &mut labels {
        own.sort_unstable();
        own.dedup();
        // An action that the treebank never takes is legal all the same.
        if own.is_empty() {
            own.push(corpus.labels.len() as u16);
        }
    }
    parser.arc_labels = labels;
    for number in 0..parser.slots.len() {
        let attribute = parser.slots[number].attribute;
        if attribute.0 < Attribute::VECTOR.0 {
            let is_rare =
                |value: &u32| (*met.get(&(number, *value)).unwrap_or(&0) as f32) < rarest * moves;
            parser.slots[number].ignored =
                (0..values(parser, corpus, attribute) as u32).filter(is_rare).collect();
        }
    }
}
