//! What a decoder is given.

/// What each arc costs: a row for each node as a dependent, and a column for each as a head. Node 0
/// is the root, and its row means nothing.
#[derive(Clone, Copy)]
pub(crate) struct Costs<'c> {
    pub cells: &'c [u16],
    pub nodes: usize,
}

impl Costs<'_> {
    pub(super) fn of(&self, head: usize, dependent: usize) -> Option<u32> {
        self.cells
            .get(dependent * self.nodes + head)
            .map(|&cost| cost.into())
    }
}
