//! From a regular expression to the edges that the core follows.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use arclet_core::internal::rules::Edge;
use regex_automata::Anchored;
use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::start;

/// Bounds the time and the memory that an expression takes to compile.
const MOST_BYTES: usize = 1 << 20;

/// Accepts the strings that an expression matches from end to end.
pub(super) struct Automaton(dense::DFA<Vec<u32>>);

impl Automaton {
    pub fn new(expression: &str) -> Result<Self> {
        // The last line has the cause, and those before it a picture of the place.
        regex_syntax::parse(expression).map_err(|error| {
            anyhow!(
                "bad regular expression: {}",
                error
                    .to_string()
                    .rsplit("error: ")
                    .next()
                    .unwrap_or_default()
            )
        })?;
        let config = dense::Config::new()
            .start_kind(StartKind::Anchored)
            .match_kind(regex_automata::MatchKind::All)
            .dfa_size_limit(Some(MOST_BYTES))
            .determinize_size_limit(Some(MOST_BYTES));
        let built = dense::Builder::new()
            .configure(config)
            .thompson(thompson::Config::new().nfa_size_limit(Some(MOST_BYTES)))
            .build(expression);
        built.map(Self).map_err(|_| anyhow!("the regular expression is too large (`[a-z]` is far smaller than `\\w`), or uses what an automaton cannot do, such as \\b"))
    }

    fn start(&self) -> regex_automata::util::primitives::StateID {
        self.0
            .start_state(&start::Config::new().anchored(Anchored::Yes))
            .expect("the automaton was built to be anchored")
    }

    pub fn accepts(&self, text: &str) -> bool {
        let end = text
            .bytes()
            .fold(self.start(), |state, byte| self.0.next_state(state, byte));
        self.0.is_match_state(self.0.next_eoi_state(end))
    }

    /// Appends the states, and returns the first edge of the one to start in.
    pub fn write(&self, edges: &mut Vec<Edge>) -> Result<u16> {
        let (mut states, mut numbers) = (vec![self.start()], HashMap::from([(self.start(), 0)]));
        let (first, mut starts) = (edges.len(), Vec::new());
        while let Some(&state) = states.get(starts.len()) {
            starts.push(
                u16::try_from(edges.len())
                    .ok()
                    .context("the rules' automata pass the limit of 65,536 edges")?,
            );
            let moves: Vec<_> = (0..=u8::MAX)
                .map(|byte| (byte, self.0.next_state(state, byte)))
                .collect();
            for run in moves
                .chunk_by(|a, b| a.1 == b.1)
                .filter(|run| self.is_alive(run[0].1))
            {
                let next = *numbers.entry(run[0].1).or_insert_with(|| {
                    states.push(run[0].1);
                    states.len() as u16 - 1
                });
                edges.push(Edge {
                    low: run[0].0,
                    high: run[run.len() - 1].0,
                    next,
                });
            }
            edges.push(Edge {
                low: 1,
                high: 0,
                next: self.0.is_match_state(self.0.next_eoi_state(state)).into(),
            });
        }
        edges[first..]
            .iter_mut()
            .filter(|edge| edge.low <= edge.high)
            .for_each(|edge| edge.next = starts[usize::from(edge.next)]);
        Ok(starts[0])
    }

    /// The library reports a match one byte late, in a state that leads nowhere.
    fn is_alive(&self, state: regex_automata::util::primitives::StateID) -> bool {
        self.0.is_match_state(self.0.next_eoi_state(state))
            || (0..=u8::MAX).any(|byte| !self.0.is_dead_state(self.0.next_state(state, byte)))
    }
}
