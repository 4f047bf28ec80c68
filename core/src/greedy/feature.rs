//! Features as data: a slot is a node of the configuration and an attribute of that node.

use bytemuck::{Pod, Zeroable};

use super::transition::Configuration;
use crate::node::{NONE, Node, Position};

/// The most nodes that a model may look at.
pub const MAX_SELECTORS: usize = 64;

/// Picks a node: from the stack or the buffer, or one step from a node picked earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Selector {
    /// One of the constants of this type.
    pub step: u8,
    /// Which node of that kind, from 0.
    pub index: u8,
    /// The number of the earlier selector to step from.
    pub from: u8,
    /// How many slots read the node. Slots are listed in the order of their selectors.
    pub slots: u8,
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

    #[inline(always)]
    fn select(self, configuration: &Configuration, earlier: &[Position]) -> Option<Position> {
        let index = usize::from(self.index);
        match self.step {
            Self::STACK => return Some(configuration.stack(index)),
            Self::BUFFER => return Some(configuration.buffer(index)),
            _ => {}
        }
        let node = |position: Position| configuration.nodes.get(usize::from(position));
        let from = *earlier.get(usize::from(self.from))?;
        let start = node(from)?;
        match self.step {
            Self::LEFT | Self::FIRST => {
                let mut child = start.first_child;
                for _ in 0..index {
                    child = node(child)?.next_sibling;
                }
                (child < from || self.step == Self::FIRST).then_some(child)
            }
            Self::RIGHT | Self::LAST => {
                let mut child = start.last_child;
                for _ in 0..index {
                    child = node(child)?.previous_sibling;
                }
                (child > from || self.step == Self::LAST).then_some(child)
            }
            _ => (start.head != 0).then_some(start.head),
        }
    }
}

/// What a slot reads from its node. Each gives a small number.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, serde::Serialize, serde::Deserialize,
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
    /// The node's position, which stands for the vector that the tagger made. The root has none.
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

/// Calls `visit` with each slot whose node exists, that node, and the value of its attribute.
/// Empty slots, which most are, cost nothing: the bias stands for them.
#[inline(always)]
pub fn extract<Slot>(
    configuration: &Configuration,
    found: Found,
    selectors: &[Selector],
    mut slots: &[Slot],
    attribute: impl Fn(&Slot) -> Attribute,
    mut visit: impl FnMut(&Slot, Position, u32) -> Option<()>,
) -> Option<()> {
    let mut selected = heapless::Vec::<Position, MAX_SELECTORS>::new();
    for selector in selectors {
        let position = selector.select(configuration, &selected).unwrap_or(NONE);
        selected.push(position).ok()?;
        let own = slots.split_off(..usize::from(selector.slots))?;
        let Some::<&Node>(node) = configuration.nodes.get(usize::from(position)) else { continue };
        for slot in own {
            let value = match attribute(slot) {
                Attribute::TAG => node.tag.into(),
                Attribute::LABEL => node.label.into(),
                Attribute::DISTANCE => bin(position.abs_diff(configuration.stack(0))),
                Attribute::LEFT_VALENCY => bin(node.left_valency.into()),
                Attribute::RIGHT_VALENCY => bin(node.right_valency.into()),
                Attribute::VECTOR => position.into(),
                Attribute(later) => {
                    let lookup = usize::from(later - Attribute::LOOKUP.0);
                    *found.values.get(usize::from(position) * found.per_node + lookup)?
                }
            };
            visit(slot, position, value)?;
        }
    }
    Some(())
}
