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
        let (mut child, from_the_right) = match self.step {
            Route::Left | Route::First => (start.first_child, false),
            Route::Right | Route::Last => (start.last_child, true),
            _ if start.head == ROOT => return NONE,
            _ => return start.head,
        };
        for _ in 0..self.index {
            let Some(node) = nodes.get(usize::from(child)) else {
                return NONE;
            };
            child = if from_the_right {
                node.previous_sibling
            } else {
                node.next_sibling
            };
        }
        let is_on_one_side = matches!(self.step, Route::Left | Route::Right);
        if is_on_one_side && (child > from) != from_the_right {
            return NONE;
        }
        child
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
