//! Eisner's (1996) algorithm. It keeps no back pointers: the walk back works each split out again.

use super::costs::Costs;
use crate::words::node::{Position, ROOT};

/// Each chart has a row for a span's head and a column for its other end.
struct Charts<'c> {
    nodes: usize,
    /// A head with all its descendants on one side.
    complete: &'c mut [u32],
    /// An arc with all that lies beneath it.
    incomplete: &'c mut [u32],
}

/// The least cost of some splits, and the first split that has it.
fn cheapest(
    splits: core::ops::Range<usize>,
    cost: impl Fn(usize) -> Option<u32>,
) -> Option<(u32, usize)> {
    let mut best = (cost(splits.start)?, splits.start);
    for split in splits {
        best = best.min((cost(split)?, split));
    }
    Some(best)
}

impl Charts<'_> {
    fn complete(&self, head: usize, end: usize) -> Option<u32> {
        if head == end {
            Some(0)
        } else {
            self.complete.get(head * self.nodes + end).copied()
        }
    }

    /// Beneath an arc: the split is the last descendant of `left`.
    fn beneath(&self, left: usize, right: usize) -> Option<(u32, usize)> {
        cheapest(left..right, |split| {
            Some(self.complete(left, split)? + self.complete(right, split + 1)?)
        })
    }

    /// From `head` to `end`: the split is its outermost dependent.
    fn outermost(&self, head: usize, end: usize) -> Option<(u32, usize)> {
        let dependents = if head < end {
            head + 1..end + 1
        } else {
            end..head
        };
        cheapest(dependents, |split| {
            Some(self.incomplete.get(head * self.nodes + split)? + self.complete(split, end)?)
        })
    }

    fn fill(&mut self, left: usize, right: usize, costs: Costs) -> Option<()> {
        let (beneath, _) = self.beneath(left, right)?;
        let ways = [(left, right), (right, left)];
        for (head, end) in ways {
            *self.incomplete.get_mut(head * self.nodes + end)? = beneath + costs.of(head, end)?;
        }
        for (head, end) in ways {
            *self.complete.get_mut(head * self.nodes + end)? = self.outermost(head, end)?.0;
        }
        Some(())
    }
}

/// Fills in the spans of one width. After the widest, reads the tree off.
pub(super) fn step(
    number: usize,
    costs: Costs,
    memory: &mut [u32],
    heads: &mut [Position],
) -> Option<bool> {
    let nodes = costs.nodes;
    let last = nodes - 1;
    let width = number + 1;
    let (complete, rest) = memory.split_at_mut_checked(nodes * nodes)?;
    let (incomplete, waiting) = rest.split_at_mut_checked(nodes * nodes)?;
    let mut charts = Charts {
        nodes,
        complete,
        incomplete,
    };
    if width < last {
        for left in 1..nodes - width {
            charts.fill(left, left + width, costs)?;
        }
        return Some(false);
    }

    let whole =
        |top| Some(costs.of(0, top)? + charts.complete(top, 1)? + charts.complete(top, last)?);
    let top = cheapest(1..nodes, whole)?.1;
    *heads.get_mut(top)? = ROOT;
    // Complete spans that are still to be taken apart. Each arc adds two.
    let waiting = waiting.as_chunks_mut().0;
    let mut count = 2;
    *waiting.first_chunk_mut()? = [[top as u32, 1], [top as u32, last as u32]];
    while count > 0 {
        count -= 1;
        let [head, end] = waiting.get(count)?.map(|node| node as usize);
        if head != end {
            let dependent = charts.outermost(head, end)?.1;
            *heads.get_mut(dependent)? = head as Position;
            let left = head.min(dependent);
            let right = head.max(dependent);
            let split = charts.beneath(left, right)?.1;
            let parts = [[dependent, end], [left, split], [right, split + 1]];
            *waiting.get_mut(count..)?.first_chunk_mut()? =
                parts.map(|span| span.map(|node| node as u32));
            count += parts.len();
        }
    }
    Some(true)
}
