//! Features as data: a slot is a node of the configuration and an attribute of that node.

use core::cell::Cell;

use bytemuck::{Pod, Zeroable};

use super::transition::Configuration;
use crate::node::{NONE, Node, Position, ROOT};

/// Picks a node: from the stack or the buffer, or one step from a node picked earlier.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, serde::Serialize, serde::Deserialize,
)]
#[repr(C)]
pub struct Selector {
    /// One of the constants of this type.
    pub step: u8,
    /// Which node of that kind, from 0.
    pub index: u8,
    /// The number of the earlier selector to step from.
    pub from: u8,
}

impl Selector {
    /// Down from the top of the stack.
    pub const STACK: u8 = 0;
    /// Back from the front of the buffer.
    pub const BUFFER: u8 = 1;
    /// The dependents to the left, leftmost first.
    pub const LEFT: u8 = 2;
    /// The dependents to the right, rightmost first.
    pub const RIGHT: u8 = 3;
    /// All dependents, leftmost first.
    pub const FIRST: u8 = 4;
    /// All dependents, rightmost first.
    pub const LAST: u8 = 5;
    /// The head, unless that is the root.
    pub const HEAD: u8 = 6;

    /// The step from `from`, which is the node `start`.
    #[inline(always)]
    fn follow(self, from: Position, start: &Node, nodes: &[Node]) -> Position {
        let sibling = |mut child: Position, next: fn(&Node) -> Position| {
            for _ in 0..self.index {
                let Some(node) = nodes.get(usize::from(child)) else {
                    break;
                };
                child = next(node);
            }
            child
        };
        let (first, last) = (
            || sibling(start.first_child, |node| node.next_sibling),
            || sibling(start.last_child, |node| node.previous_sibling),
        );
        // Most nodes have no dependents, and are dealt with first.
        match self.step {
            ..Self::HEAD if start.first_child == NONE => None,
            Self::LEFT | Self::FIRST => {
                Some(first()).filter(|&child| child < from || self.step == Self::FIRST)
            }
            Self::RIGHT | Self::LAST => {
                Some(last()).filter(|&child| child > from || self.step == Self::LAST)
            }
            _ => Some(start.head).filter(|&head| head != ROOT),
        }
        .unwrap_or(NONE)
    }
}

/// Sets each of `selected` to the node that its selector picks, or to [`NONE`].
#[inline(never)]
pub fn select(configuration: &Configuration, selectors: &[Selector], selected: &mut [Position]) {
    let (selected, nodes) = (
        Cell::from_mut(selected).as_slice_of_cells(),
        &*configuration.nodes,
    );
    for (selector, place) in selectors.iter().zip(selected) {
        place.set(match selector.step {
            Selector::STACK => configuration.stack(selector.index.into()),
            Selector::BUFFER => configuration.buffer(selector.index.into()),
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

/// What a slot reads from its node. Each gives a small number.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Pod,
    Zeroable,
    serde::Serialize,
    serde::Deserialize,
)]
#[repr(transparent)]
pub struct Attribute(pub u8);

impl Attribute {
    /// [`Node::tag`].
    pub const TAG: Self = Self(0);
    /// [`Node::label`].
    pub const LABEL: Self = Self(1);
    /// How far the node is from the top of the stack, in one of [`BINS`].
    pub const DISTANCE: Self = Self(2);
    /// How many dependents the node has to its left, in one of [`BINS`].
    pub const LEFT_VALENCY: Self = Self(3);
    /// How many dependents the node has to its right, in one of [`BINS`].
    pub const RIGHT_VALENCY: Self = Self(4);
    /// The word's index, from 0, which stands for the vector that the tagger made. The root has none.
    pub const VECTOR: Self = Self(5);
    /// The first of the model's lookups. The others follow.
    pub const LOOKUP: Self = Self(6);
}

/// Counts up to 5 stand for themselves, 6 to 10 share a bin, and so does everything beyond.
pub const BINS: usize = 8;

#[inline(always)]
fn bin(count: u16) -> u32 {
    if count > 10 { 7 } else { count.min(6).into() }
}

/// What the model's lookups found: `per_node` values for the root, then for each word.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// The values.
    pub values: &'a [u32],
    /// How many lookups the model has.
    pub per_node: usize,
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
            _ if cfg!(not(feature = "lookups")) => return None,
            Self(later) => *found.values.get(
                usize::from(position) * found.per_node + usize::from(later - Self::LOOKUP.0),
            )?,
        })
    }
}
