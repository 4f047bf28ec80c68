//! Eisner's (1996) algorithm. It keeps no back pointers: the walk back works each split out again.

use super::costs::Costs;
use crate::network::slices::row_mut;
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
        self.complete.get(head * self.nodes + end).copied()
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

    /// Fills in the spans that start at `left`, once those that start further right are there.
    ///
    /// Nearly all the time is spent here, so each inner loop runs along rows. `column` is room for
    /// a copy of the one column that is needed: the complete spans that end at `left`.
    fn fill_from(&mut self, left: usize, costs: Costs, column: &mut [u32]) -> Option<()> {
        let nodes = self.nodes;
        let (earlier, later_rows) = self.complete.split_at_mut_checked((left + 1) * nodes)?;
        let from_left = earlier.get_mut(left * nodes..)?;
        from_left.fill(u32::MAX);
        *from_left.get_mut(left)? = 0;
        *column.get_mut(left)? = 0;

        for right in left + 1..nodes {
            let from_right = row_mut(later_rows, right - left - 1, nodes)?;
            let beneath = least_sum(from_left.get(left..right)?, from_right.get(left + 1..)?);
            let rightwards = beneath + costs.of(left, right)?;
            *self.incomplete.get_mut(left * nodes + right)? = rightwards;
            let arcs_from_right = row_mut(self.incomplete, right, nodes)?;
            *arcs_from_right.get_mut(left)? = beneath + costs.of(right, left)?;

            let leftwards = least_sum(arcs_from_right.get(left..right)?, column.get(left..)?);
            *from_right.get_mut(left)? = leftwards;
            *column.get_mut(right)? = leftwards;
            // `right` may be the outermost dependent of any span from `left` that reaches it.
            let spans = from_left.get_mut(right..)?.iter_mut();
            for (best, rest) in spans.zip(from_right.get(right..)?) {
                *best = (*best).min(rightwards + rest);
            }
        }
        Some(())
    }
}

/// The least sum of two numbers at the same place, as far as the shorter list goes.
fn least_sum(first: &[u32], second: &[u32]) -> u32 {
    let sums = first.iter().zip(second).map(|(a, b)| a + b);
    sums.fold(u32::MAX, u32::min)
}

/// Fills in the spans that start at one word, from the last to the first. Then reads the tree off.
pub(super) fn step(
    number: usize,
    costs: Costs,
    memory: &mut [u32],
    heads: &mut [Position],
) -> Option<bool> {
    let nodes = costs.nodes;
    let last = nodes - 1;
    let (complete, rest) = memory.split_at_mut_checked(nodes * nodes)?;
    let (incomplete, waiting) = rest.split_at_mut_checked(nodes * nodes)?;
    let mut charts = Charts {
        nodes,
        complete,
        incomplete,
    };
    if number < last {
        charts.fill_from(last - number, costs, waiting)?;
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
