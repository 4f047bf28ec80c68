//! The section of a transition-based parser.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::format::layers::{Matrix, Table};
use crate::format::strings::Names;
use crate::format::wire::{Reader, Section, Stored, Tag, ToEnd, Writer, record};

/// The most actions of one system that add an arc.
const MAX_LABELLERS: usize = 4;

record! {
    /// The parser of Chen and Manning (2014).
    pub struct Greedy<'a> {
        /// The relations.
        pub labels: Names<'a>,
        /// The moves, and how one is chosen.
        pub policy: Policy,
        /// What a step of a score is worth, in 65,536ths of a nat.
        pub score_unit: u16,
        /// The features, and what each adds to the hidden layer.
        pub hidden: Hidden<'a>,
        /// A row for each action. A model that was trained for a beam has one more, which scores
        /// how likely it is that a mistake has been made.
        pub actions: Matrix<'a>,
        /// One for each action that adds an arc.
        pub labellers: ToEnd<Labeller<'a>, MAX_LABELLERS>,
    }
}

impl<'a> Section<'a> for Greedy<'a> {
    const TAG: Tag = *b"PARS";
}

record! {
    /// The hidden layer.
    pub struct Hidden<'a> {
        /// The nodes that slots read.
        pub selectors: &'a [Selector],
        /// The features.
        pub slots: &'a [Slot],
        /// For each slot in turn, from its values to its precomputed rows, or to [`NO_ROW`].
        pub index: &'a [u16],
        /// The precomputed rows, the layer's bias and its activation.
        pub table: Table<'a>,
        /// The matrices of the slots that have values without rows.
        pub weights: &'a [u8],
        /// What those matrices multiply.
        pub embeddings: &'a [u8],
    }
}

record! {
    /// Chooses the label of one action.
    pub struct Labeller<'a> {
        /// The labels that the action can give, counted from 1.
        pub labels: &'a [u16],
        /// A row for each.
        pub scorer: Matrix<'a>,
    }
}

/// Field by field, which gives postcard's bytes with a fraction of its code.
impl Stored<'_> for Policy {
    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self {
            system: *System::ALL.get(usize::from(u8::read(reader)?))?,
            root_label: Stored::read(reader)?,
            scores_labelled_actions: Stored::read(reader)?,
        })
    }

    fn write(&self, writer: &mut Writer) {
        writer.value(self);
    }
}

/// Which moves a parser has, and how it chooses among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    /// The moves.
    pub system: System,
    /// The label, counted from 1, of the one arc from the root. `None` allows several such arcs,
    /// and any label on any arc.
    pub root_label: Option<u16>,
    /// Whether an arc's action scores as its best label does. Otherwise the action is chosen first,
    /// and only its own labels are scored.
    #[serde(rename = "is_joint")]
    pub scores_labelled_actions: bool,
}

/// A set of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    /// Nivre's arc-standard system, for projective trees.
    ArcStandard,
    /// Arc-standard with Nivre's (2009) swap, for any tree.
    Swap,
    /// Arc-standard with arcs that pass over one word of the stack (Gómez-Rodríguez and others, 2014).
    Link2,
    /// Nivre's arc-eager system, with the tree constraint of Nivre and Fernández-González (2014).
    ArcEager,
}

impl System {
    /// In the order of the numbers that blobs know them by.
    const ALL: [Self; 4] = [Self::ArcStandard, Self::Swap, Self::Link2, Self::ArcEager];

    /// The name that the literature knows it by.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ArcStandard => "arc-standard",
            Self::Swap => "swap",
            Self::Link2 => "link2",
            Self::ArcEager => "arc-eager",
        }
    }
}

/// Picks a node: from the stack or the buffer, or one step from a node picked earlier.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit, Serialize, Deserialize,
)]
#[repr(C)]
pub struct Selector {
    /// Which way it goes.
    pub step: Route,
    /// Which node of that kind, from 0.
    pub index: u8,
    /// The number of the earlier selector to step from.
    pub from: u8,
}

/// Where a [`Selector`] looks. Blobs and checkpoints hold its number.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit, Serialize, Deserialize,
)]
#[serde(into = "u8", try_from = "u8")]
#[repr(u8)]
pub enum Route {
    /// Down from the top of the stack.
    Stack = 0,
    /// Back from the front of the buffer.
    Buffer = 1,
    /// The dependents to the left, leftmost first.
    Left = 2,
    /// The dependents to the right, rightmost first.
    Right = 3,
    /// All dependents, leftmost first.
    First = 4,
    /// All dependents, rightmost first.
    Last = 5,
    /// The head, unless that is the root.
    Head = 6,
}

impl Route {
    /// Whether it starts from a node that an earlier selector picked.
    pub const fn is_relative(self) -> bool {
        !matches!(self, Self::Stack | Self::Buffer)
    }
}

impl From<Route> for u8 {
    fn from(route: Route) -> Self {
        route as Self
    }
}

impl TryFrom<u8> for Route {
    type Error = bytemuck::checked::CheckedCastError;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        bytemuck::checked::try_cast(number)
    }
}

/// What a slot reads from its node. Each gives a small number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
#[derive(PartialOrd, Ord)]
pub struct Attribute(pub u8);

impl Attribute {
    /// The tag, counted from 1.
    pub const TAG: Self = Self(0);
    /// The label of the arc from its head, counted from 1.
    pub const LABEL: Self = Self(1);
    /// How far the node is from the top of the stack, as the number of a bin.
    pub const DISTANCE: Self = Self(2);
    /// How many dependents the node has to its left, as the number of a bin.
    pub const LEFT_VALENCY: Self = Self(3);
    /// How many dependents the node has to its right, as the number of a bin.
    pub const RIGHT_VALENCY: Self = Self(4);
    /// The word's index, from 0, which stands for the vector that the tagger made. The root has none.
    pub const VECTOR: Self = Self(5);
    /// The first of the model's lookups. The others follow.
    pub const LOOKUP: Self = Self(6);
}

/// In a slot's index, a value that has no precomputed row.
pub const NO_ROW: u16 = u16::MAX;

/// A slot, as the blob stores it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Slot {
    /// What the slot reads.
    pub attribute: Attribute,
    /// How many products it keeps in RAM. Only for attributes that do not change during a parse.
    pub ways: u8,
    /// The columns of its weights, or 0 if a value without a row adds nothing.
    pub columns: u16,
    /// Where its part of the index starts. The index maps a value to a row, or to [`NO_ROW`].
    pub index: u32,
    /// How many values its part of the index covers.
    pub indexed: u32,
    /// The row that the index counts from.
    pub first_row: u32,
    /// The byte offset of its weights.
    pub weights: u32,
    /// The byte offset of its attribute's embeddings.
    pub embeddings: u32,
    /// How many embeddings there are.
    pub embedded: u32,
    /// The first of its ways, among all slots' ways.
    pub first_way: u16,
    /// The number of the selector that picks its node.
    pub selector: u16,
}
