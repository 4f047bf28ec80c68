//! Features as data: a slot is a node of the configuration and an attribute of that node.

use core::cell::Cell;

use super::lookup::Found;
use super::transition::Configuration;
use crate::format::{Attribute, Route, Selector};
use crate::words::node::{NONE, Node, Position, ROOT};

impl Selector {
    /// The step from `from`, which is the node `start`.
    #[inline(always)]
    fn follow(self, from: Position, start: &Node, nodes: &[Node]) -> Position {
        if self.step == Route::Head {
            return if start.head == ROOT { NONE } else { start.head };
        }
        // Most nodes have no dependents.
        if start.first_child == NONE {
            return NONE;
        }
        let sibling = |mut child: Position, next: fn(&Node) -> Position| {
            for _ in 0..self.index {
                child = nodes.get(usize::from(child)).map_or(NONE, next);
            }
            child
        };
        let (child, is_on_its_side) = if matches!(self.step, Route::Left | Route::First) {
            let child = sibling(start.first_child, |node| node.next_sibling);
            (child, child < from || self.step == Route::First)
        } else {
            let child = sibling(start.last_child, |node| node.previous_sibling);
            (child, child > from || self.step == Route::Last)
        };
        if is_on_its_side { child } else { NONE }
    }
}

/// Sets each of `selected` to the node that its selector picks, or to [`NONE`].
#[inline(never)]
pub fn select(configuration: &Configuration, selectors: &[Selector], selected: &mut [Position]) {
    // A selector may read what an earlier one picked.
    let selected = Cell::from_mut(selected).as_slice_of_cells();
    let nodes = &*configuration.nodes;
    for (selector, place) in selectors.iter().zip(selected) {
        place.set(match selector.step {
            Route::Stack => configuration.stack(selector.index.into()),
            Route::Buffer => configuration.buffer(selector.index.into()),
            _ => {
                let from = selected
                    .get(usize::from(selector.from))
                    .map_or(NONE, Cell::get);
                nodes
                    .get(usize::from(from))
                    .map_or(NONE, |start| selector.follow(from, start, nodes))
            }
        });
    }
}

/// Counts up to 5 stand for themselves, 6 to 10 share a bin, and so does everything beyond.
pub const BINS: usize = 8;

#[inline(always)]
pub(crate) fn bin(count: u16) -> u32 {
    if count > 10 { 7 } else { count.min(6).into() }
}

impl Attribute {
    /// The attribute of the node at `position`, if there is one. Empty slots, which most are, add
    /// nothing: the bias stands for them.
    #[inline(always)]
    pub fn of(
        self,
        position: Position,
        configuration: &Configuration,
        found: &Found,
    ) -> Option<u32> {
        let node = configuration.nodes.get(usize::from(position))?;
        // Most slots are of these two, and a test for each is quicker than a table of jumps.
        if self.0 <= Self::LABEL.0 {
            return Some(if self == Self::TAG {
                node.tag.into()
            } else {
                node.label.into()
            });
        }
        Some(match self {
            Self::VECTOR => u32::from(position).checked_sub(1)?,
            Self::DISTANCE => bin(position.abs_diff(configuration.stack(0))),
            Self::LEFT_VALENCY => bin(node.left_valency.into()),
            Self::RIGHT_VALENCY => bin(node.right_valency.into()),
            Self(later) => found.get(position, later - Self::LOOKUP.0)?,
        })
    }
}
