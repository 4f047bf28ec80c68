//! The loss of a transition-based parser, whose features and moves are the core's own.

mod decisions;
pub(crate) mod features;

use std::collections::HashMap;

use anyhow::{Context, Result};
use arclet_core::internal::Attribute;
use arclet_core::internal::character::folded_hash;
use arclet_float::{Form, Greedy, Layer, Lookup, TensorName};
use candle_core::Tensor;

use self::decisions::{Layout, Walk};
use crate::Settings;
use crate::corpus::Example;
use crate::graph::{Graph, select};
use crate::operations::Picks;
use crate::tagger::{Tagged, forgets};

/// The parser, ready for forward passes.
pub(crate) struct Network {
    parser: Greedy,
    layout: Layout,
    /// For each lookup, the value and the count of each form that it lists, by the form's hash.
    listed: Vec<HashMap<u32, (u32, u32)>>,
    dropout: f32,
    mistakes: f32,
}

impl Network {
    pub fn new(parser: &Greedy, vocabulary: &[Form], settings: &Settings) -> Self {
        let count = |hash| {
            vocabulary
                .binary_search_by_key(&hash, |form| form.hash)
                .map_or(10, |rank| vocabulary[rank].count)
        };
        let listed = |lookup: &Lookup| {
            lookup
                .entries
                .iter()
                .map(|entry| (entry.hash, (entry.value, count(entry.hash))))
                .collect()
        };
        Self {
            parser: parser.clone(),
            layout: Layout::of(parser),
            listed: parser.lookups.iter().map(listed).collect(),
            dropout: settings.dropout,
            mistakes: settings.mistakes,
        }
    }

    /// What each lookup finds for the root, and then for each word.
    fn look_up(&self, graph: &mut Graph, example: &Example) -> Vec<u32> {
        let mut found: Vec<_> = self
            .parser
            .lookups
            .iter()
            .map(|lookup| lookup.recipe.root)
            .collect();
        for form in &example.forms {
            for (lookup, listed) in self.parser.lookups.iter().zip(&self.listed) {
                found.push(match listed.get(&folded_hash(form)) {
                    Some(&(value, count)) if !forgets(graph, count) => value,
                    _ => lookup.recipe.unknown,
                });
            }
        }
        found
    }

    /// Adds the loss of the moves and the labels. The parser sees the tagger's own guesses.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example], tagged: &Tagged) -> Result<()> {
        let (mut decisions, mut first_word) = (Vec::new(), 0);
        let mut by_slot: Vec<_> = self.parser.slots.iter().map(|_| Picks::default()).collect();
        for example in examples {
            let (tags, found) = (
                &tagged.guesses[first_word..][..example.len()],
                self.look_up(graph, example),
            );
            let blunder = |choices| {
                (choices > 0 && graph.random.f32() < self.mistakes)
                    .then(|| graph.random.usize(..choices))
            };
            self.layout.follow(
                Walk {
                    example,
                    tags,
                    found: &found,
                },
                blunder,
                |decision, met| {
                    for &(number, value) in met {
                        let slot = &self.parser.slots[number];
                        if slot.attribute == Attribute::VECTOR {
                            by_slot[number].push(first_word as u32 + value, decisions.len());
                        } else if slot.ignored.binary_search(&value).is_err() {
                            by_slot[number].push(value, decisions.len());
                        }
                    }
                    decisions.push(decision);
                },
            );
            first_word += example.len();
        }
        if by_slot.iter().all(|picks| picks.from.is_empty()) {
            return Ok(());
        }

        let (table, picks) = self.precompute(graph, by_slot, tagged)?;
        let sums = graph.sum_rows(&table, picks, TensorName::GreedyHiddenBias, decisions.len())?;
        let hidden = graph.activate(&sums, self.parser.activation, self.dropout)?;
        graph.learn(
            &graph.linear(Layer::GreedyActions, &hidden)?,
            |row, action| decisions[row].verdicts[action],
        )?;
        for (number, labels) in self.parser.arc_labels.iter().enumerate() {
            let arcs = (0..)
                .zip(&decisions)
                .filter_map(|(row, decision)| Some((row, decision.arc?)));
            let (rows, gold): (Vec<u32>, Vec<_>) = arcs
                .filter(|(_, arc)| arc.0 == number)
                .map(|(row, arc)| (row, arc.1))
                .unzip();
            if !rows.is_empty() {
                let scores = graph.linear(Layer::GreedyLabels(number), &select(&hidden, &rows)?)?;
                graph.learn(&scores, |row, class| (labels[class] == gold[row]).into())?;
            }
        }
        Ok(())
    }

    /// The paper's trick, which serves training too: a row for each slot and each value that it met.
    /// Returns those rows, and the picks as numbers of them.
    fn precompute(
        &self,
        graph: &Graph,
        by_slot: Vec<Picks>,
        tagged: &Tagged,
    ) -> Result<(Tensor, Picks)> {
        let (mut tables, mut all, mut height) = (Vec::new(), Picks::default(), 0);
        for (number, Picks { mut from, into }) in by_slot
            .into_iter()
            .enumerate()
            .filter(|(_, picks)| !picks.from.is_empty())
        {
            let mut inputs = match self.parser.slots[number].attribute {
                Attribute::VECTOR => tagged
                    .vectors
                    .as_ref()
                    .context("the tagger makes no vectors")?,
                attribute => graph.variable(TensorName::GreedyEmbeddings(attribute))?,
            }
            .clone();
            if inputs.dim(0)? > from.len() {
                let mut distinct = from.clone();
                distinct.sort_unstable();
                distinct.dedup();
                from.iter_mut().for_each(|value| {
                    *value = distinct.partition_point(|other| other < value) as u32
                });
                inputs = select(&inputs, &distinct)?;
            }
            all.from.extend(from.iter().map(|row| height + row));
            all.into.extend(into);
            height += inputs.dim(0)? as u32;
            tables.push(graph.linear(Layer::GreedySlot(number), &inputs)?);
        }
        Ok((Tensor::cat(&tables, 0)?, all))
    }
}
