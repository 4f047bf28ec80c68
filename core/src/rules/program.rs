//! Compiled rules, checked once so that the search cannot be led astray.

use crate::format::{
    self, Blob, Edge, Expression, MAX_CAPTURES, MAX_EXPRESSIONS, Names, Operation, Order, Result,
    require,
};

/// A checked [`format::Rules`].
#[derive(Clone, Copy)]
pub(crate) struct Program<'a>(format::Rules<'a>);

/// What is known of an expression and its operands, once they are checked.
#[derive(Clone, Copy, Default)]
struct Checked {
    /// The number of the first expression after them.
    end: u8,
    has_captures: bool,
}

impl<'a> Program<'a> {
    /// No rules.
    pub const EMPTY: Self = Self(format::Rules {
        names: Names::EMPTY,
        captures: Names::EMPTY,
        starts: &[],
        expressions: &[],
        edges: &[],
    });

    /// A blob's rules, if this build can run them.
    #[inline(always)]
    pub fn load(blob: &Blob<'a>) -> Result<Self> {
        let program = blob.load(Self::new)?.unwrap_or(Self::EMPTY);
        if program.needs_morphology() {
            format::Feature::Morphology.require()?;
        }
        Ok(program)
    }

    #[inline(never)]
    pub fn new(stored: &format::Rules<'a>) -> Option<Self> {
        let edges = stored.edges;
        require(edges.last().is_none_or(Edge::is_end))?;
        require(
            edges
                .iter()
                .all(|edge| edge.is_end() || usize::from(edge.next) < edges.len()),
        )?;

        let program = Self(*stored);
        require(stored.starts.len() == stored.names.len() + 1)?;
        for (rule, &[start, next]) in stored.starts.array_windows().enumerate() {
            let captures = usize::from(next.captures.checked_sub(start.captures)?);
            require(
                captures <= MAX_CAPTURES && usize::from(next.captures) <= stored.captures.len(),
            )?;
            check_pattern(program.pattern(rule)?, captures, edges.len())?;
        }
        Some(program)
    }

    pub fn needs_morphology(&self) -> bool {
        self.0.needs_morphology()
    }

    pub fn names(&self) -> &Names<'a> {
        &self.0.names
    }

    /// The name of one of a rule's captures.
    pub fn capture_name(&self, rule: usize, capture: usize) -> Option<&'a str> {
        self.0
            .captures
            .get(usize::from(self.0.starts.get(rule)?.captures) + capture)
    }

    /// A rule's expressions, if there is such a rule. The first is the whole pattern.
    pub(super) fn pattern(&self, rule: usize) -> Option<&'a [Expression]> {
        let [start, next] = self.0.starts.get(rule..)?.first_chunk()?;
        self.0
            .expressions
            .get(start.expressions.into()..next.expressions.into())
    }

    pub(super) fn edges(&self) -> &'a [Edge] {
        self.0.edges
    }
}

/// Checks that expressions are one tree, each ahead of its operands, and that their arguments are
/// in range. It goes from the last to the first, so that operands are checked before they are used.
fn check_pattern(pattern: &[Expression], captures: usize, edges: usize) -> Option<()> {
    use Operation::*;
    let mut checked = [Checked::default(); MAX_EXPRESSIONS];
    let checked = checked.get_mut(..pattern.len())?;
    for (number, expression) in pattern.iter().enumerate().rev() {
        let argument = usize::from(expression.argument);
        let leaf = |has_captures| Checked {
            end: number as u8 + 1,
            has_captures,
        };
        let first = checked.get(number + 1).copied();
        let whole = match expression.operation {
            Any | Root => leaf(false),
            Form | Upos | Deprel | Lemma | Feature => (argument < edges).then_some(leaf(false))?,
            Capture => (argument < captures).then_some(leaf(true))?,
            // What must not be there has no word to capture.
            Not => first.filter(|operand| !operand.has_captures)?,
            Optional | Child | Descendant | Parent | Upward => first?,
            Ordered => first.filter(|_| expression.argument <= Order::ALL)?,
            And | Or => {
                let first = first.filter(|operand| usize::from(operand.end) == argument)?;
                let second = checked.get(argument)?;
                Checked {
                    end: second.end,
                    has_captures: first.has_captures || second.has_captures,
                }
            }
        };
        require(whole.has_captures == expression.has_captures)?;
        *checked.get_mut(number)? = whole;
    }
    require(usize::from(checked.first()?.end) == pattern.len())
}

#[cfg(test)]
mod tests {
    use super::Operation::*;
    use super::*;

    /// For a rule that has one capture, beside automata of two edges.
    fn is_valid(pattern: &[(Operation, bool, u16)]) -> bool {
        let expression = |&(operation, has_captures, argument)| Expression {
            operation,
            has_captures,
            argument,
        };
        check_pattern(&Vec::from_iter(pattern.iter().map(expression)), 1, 2).is_some()
    }

    #[test]
    fn a_pattern_is_exactly_one_tree() {
        let any = (Any, false, 0);
        assert!(is_valid(&[(And, false, 3), (Child, false, 0), any, any]));
        assert!(!is_valid(&[]));
        assert!(!is_valid(&[any, any]));
        assert!(!is_valid(&[(Child, false, 0)]));
        for second in [0, 1, 2, 4] {
            assert!(!is_valid(&[
                (And, false, second),
                (Child, false, 0),
                any,
                any
            ]));
        }
        let mut chain = vec![(Child, false, 0); MAX_EXPRESSIONS];
        chain.push(any);
        assert!(is_valid(&chain[1..]) && !is_valid(&chain));
    }

    #[test]
    fn arguments_are_in_range() {
        assert!(is_valid(&[(Form, false, 1)]) && !is_valid(&[(Form, false, 2)]));
        assert!(is_valid(&[(Capture, true, 0)]) && !is_valid(&[(Capture, true, 1)]));
    }

    #[test]
    fn the_flags_tell_the_truth_about_captures() {
        assert!(!is_valid(&[(Any, true, 0)]));
        assert!(!is_valid(&[(Child, false, 0), (Capture, true, 0)]));
        assert!(!is_valid(&[(Not, true, 0), (Capture, true, 0)]));
    }
}
