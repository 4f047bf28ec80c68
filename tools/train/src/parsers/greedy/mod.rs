//! The loss of a transition-based parser, whose features and moves are the core's own.

mod decisions;
pub(crate) mod shape;
mod slots;

use std::collections::HashMap;

use anyhow::Result;
use arclet_core::internal::Attribute;
use arclet_core::internal::character::folded_hash;
use arclet_float::{Form, Greedy, Layer, Lookup, TensorName};
use candle_core::Tensor;

use self::decisions::{Decision, Feature, Walk};
use crate::corpus::example::Example;
use crate::learning::graph::{Graph, select};
use crate::learning::operations::Picks;
use crate::settings::Settings;
use crate::words::tagger::Tagged;
use crate::words::vocabulary::drops_word;

/// For word dropout, the count of a form that a lookup lists and the vocabulary does not.
const ASSUMED_COUNT: u32 = 10;

/// A form that a lookup knows.
struct Listed {
    value: u32,
    /// How often training met it.
    count: u32,
}

/// The parser, ready for forward passes.
pub(crate) struct Network {
    parser: Greedy,
    /// For each lookup, its forms by their hashes.
    listed: Vec<HashMap<u32, Listed>>,
    dropout: f32,
    mistakes: f32,
}

fn listed(lookup: &Lookup, vocabulary: &[Form]) -> HashMap<u32, Listed> {
    let mut listed = HashMap::new();
    for entry in &lookup.entries {
        let rank = vocabulary.binary_search_by_key(&entry.hash, |form| form.hash);
        let count = rank.map_or(ASSUMED_COUNT, |rank| vocabulary[rank].count);
        let value = entry.value;
        listed.insert(entry.hash, Listed { value, count });
    }
    listed
}

impl Network {
    pub fn new(parser: &Greedy, vocabulary: &[Form], settings: &Settings) -> Self {
        let lookups = parser.lookups.iter();
        Self {
            parser: parser.clone(),
            listed: lookups.map(|lookup| listed(lookup, vocabulary)).collect(),
            dropout: settings.dropout,
            mistakes: settings.mistakes,
        }
    }

    /// Adds the loss of the moves and the labels. The parser sees the tagger's own guesses.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example], tagged: &Tagged) -> Result<()> {
        let mut decisions = Vec::new();
        let mut by_slot = vec![Picks::default(); self.parser.slots.len()];
        let mut first_word = 0;
        for example in examples {
            let tags = &tagged.guesses[first_word..][..example.len()];
            for decision in self.decisions(graph, example, tags) {
                for &feature in &decision.features {
                    if let Some(row) = self.input_row(feature, first_word) {
                        by_slot[feature.slot].push(row, decisions.len());
                    }
                }
                decisions.push(decision);
            }
            first_word += example.len();
        }
        if by_slot.iter().all(|picks| picks.from.is_empty()) {
            return Ok(());
        }

        let (table, picks) = self.precompute(graph, by_slot, tagged)?;
        let sums = graph.sum_rows(&table, picks, TensorName::GreedyHiddenBias, decisions.len())?;
        let hidden = graph.activate(&sums, self.parser.activation, self.dropout)?;
        graph.classify(Layer::GreedyActions, &hidden, |row, action| {
            decisions[row].verdicts[action]
        })?;
        self.learn_labels(graph, &decisions, &hidden)
    }

    fn decisions(&self, graph: &mut Graph, example: &Example, tags: &[u8]) -> Vec<Decision> {
        let walk = Walk {
            parser: &self.parser,
            example,
            tags,
            found: &self.look_up(graph, example),
        };
        walk.decisions(|wrong_moves| {
            let errs = wrong_moves > 0 && graph.random.f32() < self.mistakes;
            errs.then(|| graph.random.usize(..wrong_moves))
        })
    }

    /// What each lookup finds for the root, and then for each word.
    fn look_up(&self, graph: &mut Graph, example: &Example) -> Vec<u32> {
        let lookups = &self.parser.lookups;
        let mut found: Vec<_> = lookups.iter().map(|lookup| lookup.recipe.root).collect();
        for form in &example.forms {
            for (lookup, listed) in lookups.iter().zip(&self.listed) {
                found.push(match listed.get(&folded_hash(form)) {
                    Some(form) if !drops_word(graph, form.count) => form.value,
                    _ => lookup.recipe.unknown,
                });
            }
        }
        found
    }

    /// The row of the shard's vectors, or of the embeddings, that a slot multiplies.
    fn input_row(&self, Feature { slot, value }: Feature, first_word: usize) -> Option<u32> {
        let slot = &self.parser.slots[slot];
        if slot.attribute == Attribute::VECTOR {
            Some(first_word as u32 + value)
        } else {
            slot.ignored.binary_search(&value).is_err().then_some(value)
        }
    }

    /// The paper's trick, which serves training too: a row for each slot and each value that it
    /// met. Returns those rows, and the picks as numbers of them.
    fn precompute(
        &self,
        graph: &Graph,
        by_slot: Vec<Picks>,
        tagged: &Tagged,
    ) -> Result<(Tensor, Picks)> {
        let mut tables = Vec::new();
        let mut all = Picks::default();
        let mut height = 0;
        for (number, mut picks) in by_slot.into_iter().enumerate() {
            if picks.from.is_empty() {
                continue;
            }
            let table = match self.parser.slots[number].attribute {
                Attribute::VECTOR => tagged.vectors()?,
                attribute => graph.variable(TensorName::GreedyEmbeddings(attribute))?,
            };
            let inputs = if table.dim(0)? > picks.from.len() {
                only_picked(table, &mut picks.from)?
            } else {
                table.clone()
            };
            all.from.extend(picks.from.iter().map(|row| height + row));
            all.into.extend(picks.into);
            height += inputs.dim(0)? as u32;
            tables.push(graph.linear(Layer::GreedySlot(number), &inputs)?);
        }
        Ok((Tensor::cat(&tables, 0)?, all))
    }

    fn learn_labels(
        &self,
        graph: &mut Graph,
        decisions: &[Decision],
        hidden: &Tensor,
    ) -> Result<()> {
        for (labeller, labels) in self.parser.arc_labels.iter().enumerate() {
            let mut rows = Vec::new();
            let mut gold = Vec::new();
            for (row, decision) in (0..).zip(decisions) {
                if let Some(arc) = decision.arc
                    && arc.labeller == labeller
                {
                    rows.push(row);
                    gold.push(arc.label);
                }
            }
            if !rows.is_empty() {
                let input = select(hidden, &rows)?;
                graph.classify(Layer::GreedyLabels(labeller), &input, |row, class| {
                    (labels[class] == gold[row]).into()
                })?;
            }
        }
        Ok(())
    }
}

/// The table with only these rows, each once. Renumbers them to suit.
fn only_picked(table: &Tensor, rows: &mut [u32]) -> Result<Tensor> {
    let mut distinct = rows.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    for row in rows {
        *row = distinct.partition_point(|other| other < row) as u32;
    }
    select(table, &distinct)
}
