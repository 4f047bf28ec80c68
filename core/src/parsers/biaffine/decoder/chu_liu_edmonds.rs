//! The algorithm of Chu and Liu (1965) and Edmonds (1967), in Tarjan's (1977) quadratic form.
//!
//! Cycles among the words are contracted until one group is left, and only then does an arc from the
//! root enter it. That gives the best tree with one such arc (Gabow and Tarjan, 1984).

use super::costs::Costs;
use crate::network::slices::row_mut;
use crate::words::node::{Position, ROOT};

/// The low half of a pair.
const LOW: u32 = 0xffff;
const DISPLACED: u32 = u32::MAX;

/// A group is a word or a contracted cycle. It lives in the row of one of its words.
struct Groups<'g> {
    nodes: usize,
    /// For each row and each head: the cheapest arc into the group, as its cost above its dependent.
    arcs: &'g mut [u32],
    /// For each row, the cost of the root's arc. Unlike the others, it can fall below 0.
    from_root: &'g mut [i32],
    /// For each word, the row of its group.
    rows: &'g mut [u32],
    /// For each row, the number of its group. Cycles are numbered after the words.
    numbers: &'g mut [u32],
    /// For each group, its chosen arc, as the head above the dependent.
    chosen: &'g mut [u32],
    /// For each group, the cycle that it became part of.
    cycles: &'g mut [u32],
}

impl Groups<'_> {
    /// Chooses the cheapest arc into a group from a word outside, and makes the other arcs' costs
    /// relative to it. Returns the row of its head. If no word is outside, the root's arc is chosen.
    fn choose(&mut self, row: usize) -> Option<usize> {
        let arcs = row_mut(self.arcs, row, self.nodes)?;
        let words = arcs.iter().zip(&*self.rows).zip(0u32..).skip(1);
        let outside = words
            .filter(|((_, group), _)| **group as usize != row)
            .map(|((&arc, _), head)| (arc, head));
        let (arc, head) = outside.min().unwrap_or((*arcs.first()?, ROOT.into()));
        *self.chosen.get_mut(*self.numbers.get(row)? as usize)? = head << 16 | arc & LOW;
        for other in arcs {
            *other = other.wrapping_sub(arc & !LOW);
        }
        let from_root = self.from_root.get_mut(row)?;
        *from_root = from_root.saturating_sub((arc >> 16) as i32);
        self.rows.get(head as usize).map(|&row| row as usize)
    }

    /// Makes the groups in the rows of `cycle` into group `number`, in the first of those rows.
    fn contract(&mut self, cycle: &[u32], number: u32) -> Option<()> {
        for &row in cycle {
            let member = core::mem::replace(self.numbers.get_mut(row as usize)?, number);
            *self.cycles.get_mut(member as usize)? = number;
        }
        let (&kept, others) = cycle.split_first()?;
        for &other in others {
            let rows = [kept, other].map(|row| row as usize);
            let [ours, theirs] = self
                .arcs
                .get_disjoint_mut(rows.map(|row| row * self.nodes..(row + 1) * self.nodes))
                .ok()?;
            for (ours, theirs) in ours.iter_mut().zip(&*theirs).skip(1) {
                *ours = *theirs.min(ours);
            }
            let [our_root, their_root] = self.from_root.get_disjoint_mut(rows).ok()?;
            if their_root < our_root {
                *our_root = *their_root;
                *ours.first_mut()? = *theirs.first()?;
            }
            for row in self.rows.iter_mut().filter(|row| **row == other) {
                *row = kept;
            }
        }
        Some(())
    }

    /// From the outermost group in: an arc into a cycle displaces that of each group around its dependent.
    fn expand(&mut self, groups: usize, heads: &mut [Position]) -> Option<()> {
        for group in (1..groups).rev() {
            let arc = *self.chosen.get(group)?;
            if arc != DISPLACED {
                let mut inner = (arc & LOW) as usize;
                *heads.get_mut(inner)? = (arc >> 16) as Position;
                while inner < group {
                    *self.chosen.get_mut(inner)? = DISPLACED;
                    inner = *self.cycles.get(inner)? as usize;
                }
            }
        }
        Some(())
    }
}

pub(super) fn decode(costs: Costs, mut memory: &mut [u32], heads: &mut [Position]) -> Option<()> {
    let nodes = costs.nodes;
    let mut take = |count| memory.split_off_mut(..count * nodes);
    let arcs = take(nodes)?;
    let from_root = bytemuck::try_cast_slice_mut(take(1)?).ok()?;
    let mut groups = Groups {
        nodes,
        arcs,
        from_root,
        rows: take(1)?,
        numbers: take(1)?,
        chosen: take(2)?,
        cycles: take(2)?,
    };
    for node in 0..nodes {
        for (head, arc) in row_mut(groups.arcs, node, nodes)?.iter_mut().enumerate() {
            *arc = costs.of(head, node)? << 16 | node as u32;
        }
        *groups.from_root.get_mut(node)? = costs.of(0, node)? as i32;
        *groups.rows.get_mut(node)? = node as u32;
        *groups.numbers.get_mut(node)? = node as u32;
    }

    // The rows of some groups, each of which has chosen an arc from the next.
    let path = take(1)?;
    let mut length = 0;
    let mut row = 1;
    let mut count = nodes;
    while row != usize::from(ROOT) {
        match path
            .get(..length)?
            .iter()
            .position(|&earlier| earlier as usize == row)
        {
            Some(start) => {
                groups.contract(path.get(start..length)?, count as u32)?;
                length = start + 1;
                count += 1;
            }
            None => {
                *path.get_mut(length)? = row as u32;
                length += 1;
            }
        }
        row = groups.choose(row)?;
    }
    groups.expand(count, heads)
}
