//! Tests strings with the automata that regular expressions were compiled to.

use crate::format::Edge;

/// A state has at most an edge for each byte, and its end.
const MAX_STATE_EDGES: usize = 257;

/// Whether the automaton that starts at edge `start` accepts the whole of `text`.
pub(super) fn accepts(edges: &[Edge], start: u16, text: &str) -> bool {
    let edges_of = |state: u16| {
        edges
            .get(state.into()..)
            .unwrap_or_default()
            .iter()
            .take(MAX_STATE_EDGES)
    };
    let mut state = start;
    let mut rest = text.as_bytes();
    while let Some(byte) = next_byte(&mut rest) {
        match edges_of(state).find(|edge| edge.is_end() || (edge.low..=edge.high).contains(&byte)) {
            Some(edge) if !edge.is_end() => state = edge.next,
            _ => return false,
        }
    }
    edges_of(state)
        .find(|edge| edge.is_end())
        .is_some_and(|end| end.next != 0)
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
