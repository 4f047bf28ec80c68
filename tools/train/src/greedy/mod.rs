//! The loss of a transition-based parser, whose features and moves are the core's own.

pub(crate) mod features;

use std::collections::HashMap;

use anyhow::{Context, Result};
use arclet_core::internal::character::folded_hash;
use arclet_core::internal::{Action, Attribute, Found, ROOT, Selector, extract};
use arclet_float::{Greedy, Model};
use candle_core::Tensor;

use self::features::UNKNOWN_FORM;
use crate::corpus::Example;
use crate::graph::{Graph, Picks, Verdict, select};
use crate::oracle::{Oracle, State};
use crate::tagger::{Tagged, forgets};

/// A parser's slots, in the order that the core visits them.
struct Layout {
    actions: &'static [Action],
    selectors: Vec<Selector>,
    slots: Vec<(usize, Attribute)>,
    lookups: usize,
}

impl Layout {
    fn of(parser: &Greedy) -> Self {
        let (selectors, order) = parser.selectors();
        let slots =
            order.into_iter().map(|number| (number, parser.slots[number].attribute)).collect();
        Self {
            actions: parser.policy.system.actions(),
            selectors,
            slots,
            lookups: parser.lookups.len(),
        }
    }
}

/// A choice that the classifier must learn to make.
struct Decision {
    /// One for each action.
    verdicts: Vec<Verdict>,
    /// If an arc is right: which of the actions that add one, and the label.
    arc: Option<(usize, u16)>,
}

/// Follows the oracle through a sentence, and calls `visit` with each decision and with the slots and
/// values of its configuration.
fn follow(
    layout: &Layout,
    example: &Example,
    tags: &[u8],
    found: &[u32],
    mut visit: impl FnMut(Decision, &[(usize, u32)]),
) {
    let (oracle, mut state, mut met) = (Oracle::new(&example.heads), State::new(tags), Vec::new());
    let found = Found { values: found, per_node: layout.lookups };
    loop {
        let configuration = state.configuration();
        if configuration.is_final() {
            return;
        }
        if let Some(action) = configuration.forced(true) {
            state.apply(action, 1);
            continue;
        }
        met.clear();
        extract(
            &configuration,
            found,
            &layout.selectors,
            &layout.slots,
            |slot| slot.1,
            |slot, node, value| {
                met.extend(
                    (slot.1 != Attribute::VECTOR || node != ROOT).then_some((slot.0, value)),
                );
                Some(())
            },
        );
        let best = oracle.action(&configuration);
        let label = configuration
            .arc(best)
            .map(|(_, dependent)| example.labels[usize::from(dependent) - 1]);
        let arc = layout
            .actions
            .iter()
            .filter(|action| action.is_arc())
            .position(|&action| action == best);
        let verdict = |&action| {
            if configuration.is_legal(action, true) {
                (action == best).into()
            } else {
                Verdict::Illegal
            }
        };
        visit(
            Decision {
                verdicts: layout.actions.iter().map(verdict).collect(),
                arc: arc.zip(label),
            },
            &met,
        );
        state.apply(best, label.unwrap_or(0));
    }
}

/// The parser, ready for forward passes.
pub(crate) struct Network {
    parser: Greedy,
    layout: Layout,
    /// The value and the count of each form that the parser looks up, by its hash.
    forms: HashMap<u32, (u32, u32)>,
    dropout: f32,
}

impl Network {
    pub fn new(model: &Model, dropout: f32) -> Self {
        let counts: HashMap<_, _> =
            model.vocabulary.iter().map(|form| (form.hash, form.count)).collect();
        let entries = model.parser.lookups.iter().flat_map(|lookup| &lookup.entries);
        let forms = entries.map(|entry| {
            let hash = folded_hash(&entry.key);
            (hash, (entry.value, counts.get(&hash).copied().unwrap_or(1)))
        });
        Self {
            parser: model.parser.clone(),
            layout: Layout::of(&model.parser),
            forms: forms.collect(),
            dropout,
        }
    }

    /// What the lookup of forms, if there is one, finds for the root and each word.
    fn look_up(&self, graph: &mut Graph, example: &Example) -> Vec<u32> {
        let found = example.forms.iter().map(|form| match self.forms.get(&folded_hash(form)) {
            Some(&(value, count)) if !forgets(graph, count) => value,
            _ => UNKNOWN_FORM,
        });
        if self.parser.lookups.is_empty() {
            Vec::new()
        } else {
            [0].into_iter().chain(found).collect()
        }
    }

    /// Adds the loss of the moves and the labels. The parser sees the tagger's own guesses.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example], tagged: &Tagged) -> Result<()> {
        let (mut decisions, mut first_word) = (Vec::new(), 0);
        let mut by_slot: Vec<_> = self.parser.slots.iter().map(|_| Picks::default()).collect();
        for example in examples {
            let (tags, found) =
                (&tagged.guesses[first_word..][..example.len()], self.look_up(graph, example));
            follow(&self.layout, example, tags, &found, |decision, met| {
                for &(number, value) in met {
                    let slot = &self.parser.slots[number];
                    if slot.attribute == Attribute::VECTOR {
                        by_slot[number].push(first_word as u32 + value - 1, decisions.len());
                    } else if slot.ignored.binary_search(&value).is_err() {
                        by_slot[number].push(value, decisions.len());
                    }
                }
                decisions.push(decision);
            });
            first_word += example.len();
        }
        if by_slot.iter().all(|picks| picks.from.is_empty()) {
            return Ok(());
        }

        let (table, picks) = self.precompute(graph, by_slot, tagged)?;
        let sums = graph.sum_rows(&table, &picks, Greedy::BIAS, decisions.len())?;
        let hidden = graph.activate(&sums, self.parser.activation, self.dropout)?;
        graph.learn(&graph.linear(Greedy::ACTIONS, &hidden)?, |row, action| {
            decisions[row].verdicts[action]
        })?;
        for (number, labels) in self.parser.arc_labels.iter().enumerate() {
            let arcs =
                (0..).zip(&decisions).filter_map(|(row, decision)| Some((row, decision.arc?)));
            let (rows, gold): (Vec<u32>, Vec<_>) =
                arcs.filter(|(_, arc)| arc.0 == number).map(|(row, arc)| (row, arc.1)).unzip();
            if !rows.is_empty() {
                let scores = graph.linear(&Greedy::labeller(number), &select(&hidden, &rows)?)?;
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
        for (number, Picks { mut from, into }) in
            by_slot.into_iter().enumerate().filter(|(_, picks)| !picks.from.is_empty())
        {
            let mut inputs = match self.parser.slots[number].attribute {
                Attribute::VECTOR => {
                    tagged.vectors.as_ref().context("the tagger makes no vectors")?
                }
                attribute => graph.variable(&Greedy::embeddings(attribute))?,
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
            tables.push(graph.linear(&Greedy::slot(number), &inputs)?);
        }
        Ok((Tensor::cat(&tables, 0)?, all))
    }
}
