//! Tests strings with the automata that regular expressions were compiled to.

use crate::format::Edge;

/// A state has at most an edge for each byte, and its end.
const MAX_STATE_EDGES: usize = 257;

/// Whether the automaton that starts at edge `start` accepts the whole of `text`.
pub(super) fn accepts(edges: &[Edge], start: u16, text: &str) -> bool {
    follow(edges, start, text).is_some_and(|state| is_accepting(edges, state))
}

/// The same of a text that comes a character at a time.
#[cfg(feature = "morphology")]
pub(super) fn accepts_all(
    edges: &[Edge],
    start: u16,
    mut text: impl Iterator<Item = char>,
) -> bool {
    let step = |state, character: char| follow(edges, state, character.encode_utf8(&mut [0; 4]));
    let end = text.try_fold(start, step);
    end.is_some_and(|state| is_accepting(edges, state))
}

/// The state that `text` leads to, if any.
fn follow(edges: &[Edge], mut state: u16, text: &str) -> Option<u16> {
    let mut rest = text.as_bytes();
    while let Some(byte) = next_byte(&mut rest) {
        let is_taken = |edge: &&Edge| edge.is_end() || (edge.low..=edge.high).contains(&byte);
        let edge = edges_of(edges, state).find(is_taken);
        state = edge.filter(|edge| !edge.is_end())?.next;
    }
    Some(state)
}

fn is_accepting(edges: &[Edge], state: u16) -> bool {
    let end = edges_of(edges, state).find(|edge| edge.is_end());
    end.is_some_and(|end| end.next != 0)
}

fn edges_of(edges: &[Edge], state: u16) -> impl Iterator<Item = &Edge> {
    let from_there = edges.get(state.into()..).unwrap_or_default();
    from_there.iter().take(MAX_STATE_EDGES)
}

/// Keyboards differ in which apostrophe they give, and a rule is compiled with the plain one.
fn next_byte(rest: &mut &[u8]) -> Option<u8> {
    match rest.strip_prefix("’".as_bytes()) {
        Some(after) => {
            *rest = after;
            Some(b'\'')
        }
        None => rest.split_off_first().copied(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_automaton_takes_the_whole_string_and_either_apostrophe() {
        // [a-c]+'
        let letter = Edge {
            low: b'a',
            high: b'c',
            next: 2,
        };
        let apostrophe = Edge {
            low: b'\'',
            high: b'\'',
            next: 5,
        };
        let edges = [
            letter,
            Edge::end(false),
            apostrophe,
            letter,
            Edge::end(false),
            Edge::end(true),
        ];
        for text in ["a'", "cab’"] {
            assert!(accepts(&edges, 0, text), "{text}");
        }
        for text in ["", "'", "ab", "d'", "a'a"] {
            assert!(!accepts(&edges, 0, text), "{text}");
        }
    }
}
