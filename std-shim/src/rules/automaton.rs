//! From a regular expression to the edges that the core follows.

use std::collections::HashMap;

use arclet_core::internal::format::Edge;
use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

/// Bounds the time and the memory that an expression takes to compile.
const MOST_BYTES: usize = 1 << 20;

const TOO_LARGE: &str = "the regular expression is too large (`[a-z]` is far smaller than `\\w`), \
    or uses what an automaton cannot do, such as \\b";
const TOO_MANY_EDGES: &str = "the rules' automata pass the limit of 65,536 edges";

/// Accepts the strings that an expression matches from end to end.
pub(super) struct Automaton(dense::DFA<Vec<u32>>);

impl Automaton {
    pub fn new(expression: &str) -> Result<Self, String> {
        if let Err(error) = regex_syntax::parse(expression) {
            // The last line has the cause, and those before it a picture of the place.
            let message = error.to_string();
            let cause = message.rsplit("error: ").next().unwrap_or_default();
            return Err(format!("bad regular expression: {cause}"));
        }
        let config = dense::Config::new()
            .start_kind(StartKind::Anchored)
            .match_kind(MatchKind::All)
            .dfa_size_limit(Some(MOST_BYTES))
            .determinize_size_limit(Some(MOST_BYTES));
        let built = dense::Builder::new()
            .configure(config)
            .thompson(thompson::Config::new().nfa_size_limit(Some(MOST_BYTES)))
            .build(expression);
        built.map(Self).map_err(|_| TOO_LARGE.into())
    }

    fn start(&self) -> StateID {
        let anchored = start::Config::new().anchored(Anchored::Yes);
        self.0
            .start_state(&anchored)
            .expect("the automaton was built to be anchored")
    }

    fn is_accepting(&self, state: StateID) -> bool {
        self.0.is_match_state(self.0.next_eoi_state(state))
    }

    /// The library reports a match one byte late, in a state that leads nowhere.
    fn is_alive(&self, state: StateID) -> bool {
        self.is_accepting(state)
            || (0..=u8::MAX).any(|byte| !self.0.is_dead_state(self.0.next_state(state, byte)))
    }

    pub fn accepts(&self, text: &str) -> bool {
        self.is_accepting(
            text.bytes()
                .fold(self.start(), |state, byte| self.0.next_state(state, byte)),
        )
    }

    /// Appends the states, and returns the first edge of the one to start in.
    pub fn write(&self, edges: &mut Vec<Edge>) -> Result<u16, String> {
        let first_edge = edges.len();
        // States are numbered as they are met, and edges lead to those numbers until all are written.
        let mut states = vec![self.start()];
        let mut numbers = HashMap::from([(self.start(), 0)]);
        let mut starts = Vec::new();
        while let Some(&state) = states.get(starts.len()) {
            starts.push(u16::try_from(edges.len()).or(Err(TOO_MANY_EDGES))?);
            let target = |byte: &u8| self.0.next_state(state, *byte);
            let bytes = Vec::from_iter(0..=u8::MAX);
            for run in bytes.chunk_by(|a, b| target(a) == target(b)) {
                let target = target(&run[0]);
                if self.is_alive(target) {
                    let next = *numbers.entry(target).or_insert_with(|| {
                        states.push(target);
                        states.len() as u16 - 1
                    });
                    edges.push(Edge {
                        low: run[0],
                        high: run[run.len() - 1],
                        next,
                    });
                }
            }
            edges.push(Edge::end(self.is_accepting(state)));
        }
        for edge in edges[first_edge..].iter_mut().filter(|edge| !edge.is_end()) {
            edge.next = starts[usize::from(edge.next)];
        }
        Ok(starts[0])
    }
}
