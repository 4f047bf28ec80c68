//! Makes a transition-based parser's tensors, and fits them to a corpus.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use arclet_core::internal::{Attribute, BINS, Policy, ROOT_LABEL, System};
use arclet_float::{CUBE, Form, Greedy, Layer, TensorName, Weights};

use crate::corpus::Corpus;
use crate::learning::initialiser::Initialiser;
use crate::parsers::greedy::decisions::{Feature, Walk};
use crate::parsers::greedy::slots;
use crate::settings::Settings;

/// How widely a new embedding, the hidden bias and a slot's share of the hidden layer vary.
const DEVIATION: f32 = 0.3;

/// A parser with random weights.
pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<Greedy> {
    let system = System::from(settings.system);
    let arcs = system.actions().iter().filter(|action| action.is_arc());
    let mut parser = Greedy {
        labels: corpus.labels.clone(),
        policy: Policy {
            system,
            root_label: Some(ROOT_LABEL),
            scores_labelled_actions: false,
        },
        arc_labels: vec![Vec::new(); arcs.count()],
        activation: CUBE,
        lookups: Vec::new(),
        nodes: Vec::new(),
        slots: Vec::new(),
    };
    slots::add(&mut parser, corpus, vocabulary, settings);

    let hidden = settings.hidden;
    for (number, slot) in parser.slots.iter().enumerate() {
        let inputs = if slot.attribute == Attribute::VECTOR {
            settings.projection + settings.lstm
        } else {
            // `extend` gives the table its rows.
            let table = TensorName::GreedyEmbeddings(slot.attribute);
            new.tensor(table, 0, settings.feature_embedding, DEVIATION);
            settings.feature_embedding
        };
        let deviation = DEVIATION / (inputs as f32).sqrt();
        new.tensor(
            Layer::GreedySlot(number).weight(),
            inputs,
            hidden,
            deviation,
        );
    }
    new.tensor(TensorName::GreedyHiddenBias, 1, hidden, DEVIATION);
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
    let survey = Survey::of(parser, corpus);
    extend_scorers(parser, &survey, settings, new)?;
    ignore_rare_values(parser, corpus, &survey, settings, new)?;
    extend_embeddings(parser, corpus, new)
}

fn extend_scorers(
    parser: &mut Greedy,
    survey: &Survey,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    let hidden = new.weights.get(TensorName::GreedyHiddenBias)?.columns;
    for (number, known) in parser.arc_labels.iter_mut().enumerate() {
        for label in survey.labels[number].keys() {
            if !known.contains(label) {
                known.push(*label);
            }
        }
        // An action that the treebank never takes is legal all the same.
        if known.is_empty() {
            known.push(parser.labels.len() as u16);
        }
        new.widen(Layer::GreedyLabels(number), hidden, known.len())?;
    }
    let classes = parser.policy.system.actions().len() + usize::from(settings.mistakes > 0.0);
    new.widen(Layer::GreedyActions, hidden, classes)
}

/// Leaves each action only the `most` labels that it gives most often. Each is a row to multiply.
pub(crate) fn keep_frequent_labels(
    parser: &mut Greedy,
    most: usize,
    corpus: &Corpus,
    weights: &mut Weights,
) -> Result<()> {
    let survey = Survey::of(parser, corpus);
    for (number, labels) in parser.arc_labels.iter_mut().enumerate() {
        let mut kept = Vec::from_iter(0..labels.len());
        kept.sort_by_key(|&class| Reverse(survey.labels[number].get(&labels[class])));
        kept.truncate(most);
        *labels = kept.iter().map(|&class| labels[class]).collect();
        let scorer = weights.layer(Layer::GreedyLabels(number))?;
        weights.set_layer(Layer::GreedyLabels(number), scorer.select(&kept));
    }
    Ok(())
}

/// Of the values that a slot has not learnt yet, it ignores those that the corpus seldom gives it.
/// Slots of words ignore none.
fn ignore_rare_values(
    parser: &mut Greedy,
    corpus: &Corpus,
    survey: &Survey,
    settings: &Settings,
    new: &Initialiser,
) -> Result<()> {
    for slot in 0..parser.slots.len() {
        let attribute = parser.slots[slot].attribute;
        if attribute >= Attribute::VECTOR {
            continue;
        }
        let known = new
            .weights
            .get(TensorName::GreedyEmbeddings(attribute))?
            .height();
        let all = value_count(parser, corpus, attribute);
        let ignored = &mut parser.slots[slot].ignored;
        ignored.extend(known as u32..all as u32);
        ignored.retain(|&value| {
            let count = survey.counts.get(&Feature { slot, value }).unwrap_or(&0);
            (*count as f32) < settings.rarest_row * survey.moves
        });
    }
    Ok(())
}

fn extend_embeddings(parser: &Greedy, corpus: &Corpus, new: &mut Initialiser) -> Result<()> {
    let mut attributes: BTreeSet<_> = parser.slots.iter().map(|slot| slot.attribute).collect();
    attributes.remove(&Attribute::VECTOR);
    for attribute in attributes {
        let rows = value_count(parser, corpus, attribute);
        new.lengthen(TensorName::GreedyEmbeddings(attribute), rows, DEVIATION)?;
    }
    Ok(())
}

/// How many values an attribute has. Tags and labels count from 1.
fn value_count(parser: &Greedy, corpus: &Corpus, attribute: Attribute) -> usize {
    match attribute {
        Attribute::TAG => corpus.tags.len() + 1,
        Attribute::LABEL => corpus.labels.len() + 1,
        Attribute(number) => match number.checked_sub(Attribute::LOOKUP.0) {
            Some(lookup) => parser.lookups[usize::from(lookup)].values(),
            None => BINS,
        },
    }
}

/// What the oracle meets on its way through the gold trees.
struct Survey {
    /// How often each slot has each value.
    counts: BTreeMap<Feature, u32>,
    moves: f32,
    /// How often each action gives each label, in the generated trees too.
    labels: Vec<BTreeMap<u16, u32>>,
}

impl Survey {
    fn of(parser: &Greedy, corpus: &Corpus) -> Self {
        let mut survey = Self {
            counts: BTreeMap::new(),
            moves: 0.0,
            labels: vec![BTreeMap::new(); parser.arc_labels.len()],
        };
        for (number, example) in corpus.gold.iter().chain(&corpus.generated).enumerate() {
            let walk = Walk {
                parser,
                example,
                tags: &example.tags,
                found: &vec![0; (example.len() + 1) * parser.lookups.len()],
            };
            for decision in walk.decisions(|_| None) {
                if let Some(arc) = decision.arc {
                    *survey.labels[arc.labeller].entry(arc.label).or_default() += 1;
                }
                if number < corpus.gold.len() {
                    for feature in decision.features {
                        *survey.counts.entry(feature).or_default() += 1;
                    }
                    survey.moves += 1.0;
                }
            }
        }
        survey
    }
}
