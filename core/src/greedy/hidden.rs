//! The hidden layer: each slot's contribution, by the cheapest way that the blob offers.
//!
//! A precomputed row costs one addition a unit. Failing that, the slot's weights multiply the
//! value's embedding, and the product is kept while its word stays near the top of the stack.

use core::mem::take;

use bytemuck::{Pod, Zeroable};

use super::feature::{Attribute, Found, Selector, select};
use super::transition::Configuration;
use crate::blob::{Reader, require};
use crate::layer::{TILE_COLUMNS, Table};
use crate::node::{NONE, Node, Position};
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch};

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

#[derive(Clone, Copy)]
pub(crate) struct Hidden<'a> {
    selectors: &'a [Selector],
    slots: &'a [Slot],
    index: &'a [u16],
    pub table: Table<'a>,
    weights: &'a [u8],
    embeddings: &'a [u8],
}

impl<'a> Hidden<'a> {
    /// `vector` is the width of the tagger's vectors, and `lookups` how many of those there are.
    #[inline(never)]
    pub fn read(
        reader: &mut Reader<'a>,
        precision: Precision,
        vector: usize,
        lookups: usize,
    ) -> Option<Self> {
        let hidden = Self {
            selectors: reader.table()?,
            slots: reader.table()?,
            index: reader.table()?,
            table: Table::read(reader, precision)?,
            weights: reader.table()?,
            embeddings: reader.table()?,
        };
        require(hidden.table.packing == 0)?;
        for (number, selector) in hidden.selectors.iter().enumerate() {
            let has_origin =
                selector.step <= Selector::BUFFER || usize::from(selector.from) < number;
            require(selector.step <= Selector::HEAD && has_origin)?;
        }
        let mut ways = 0;
        for slot in hidden.slots {
            require(usize::from(slot.attribute.0) < usize::from(Attribute::LOOKUP.0) + lookups)?;
            require(
                usize::from(slot.first_way) == ways
                    && usize::from(slot.selector) < hidden.selectors.len(),
            )?;
            ways += usize::from(slot.ways);
            hidden.check(slot, precision, vector)?;
        }
        Some(hidden)
    }

    fn check(&self, slot: &Slot, precision: Precision, vector: usize) -> Option<()> {
        let index = self
            .index
            .get(slot.index as usize..)?
            .get(..slot.indexed as usize)?;
        let rows = self.table.count.checked_sub(slot.first_row as usize)?;
        require(
            index
                .iter()
                .all(|&row| row == NO_ROW || usize::from(row) < rows),
        )?;
        if slot.columns == 0 {
            return Some(());
        }
        let columns = usize::from(slot.columns);
        require(columns.is_multiple_of(TILE_COLUMNS) && (slot.weights | slot.embeddings) & 3 == 0)?;
        self.weights_of(slot, precision)?;
        if slot.attribute == Attribute::VECTOR {
            return require(columns == vector);
        }
        let bytes = (slot.embedded as usize).checked_mul(columns * precision.weight_bytes())?;
        self.embeddings
            .get(slot.embeddings as usize..)?
            .get(..bytes)
            .map(drop)
    }

    #[inline(always)]
    fn weights_of(&self, slot: &Slot, precision: Precision) -> Option<&'a [u8]> {
        let bytes = precision.matrix_bytes(self.table.width, slot.columns.into())?;
        self.weights.get(slot.weights as usize..)?.get(..bytes)
    }

    pub fn declare(&self, needs: &mut Needs) {
        (needs.selectors, needs.slots) = (self.selectors.len(), self.slots.len());
        needs.layer(self.table.width);
        for slot in self.slots {
            needs.layer(slot.columns.into());
            needs.ways += usize::from(slot.ways);
        }
        needs.carry(needs.ways.saturating_mul(self.table.width));
    }

    /// Leaves the activated layer in `scratch.values`.
    #[inline(never)]
    pub fn compute<A: Arithmetic>(
        &self,
        configuration: &Configuration,
        found: Found,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        select(configuration, self.selectors, scratch.selected);
        let rows = take(&mut scratch.rows);
        let (picked, others) = self.pick(configuration, found, scratch.selected, rows)?;
        A::add_rows(
            self.table.rows,
            picked,
            self.table.start::<A>(scratch.sums)?,
        )?;
        for &number in others {
            self.add_product(
                self.slots.get(number as usize)?,
                configuration,
                found,
                scratch,
            )?;
        }
        scratch.rows = rows;
        A::activate(
            &self.table.activation,
            scratch.sums.get(..self.table.width)?,
            scratch.values,
        )
    }

    /// Fills the front of `places` with the slots' precomputed rows, and the back with the numbers of
    /// the slots that must multiply. With no call in it, the loop keeps everything in registers.
    #[inline(never)]
    fn pick<'p>(
        &self,
        configuration: &Configuration,
        found: Found,
        selected: &[Position],
        places: &'p mut [u32],
    ) -> Option<(&'p [u32], &'p [u32])> {
        let (mut front, mut back) = (0, places.len());
        for (number, slot) in (0..).zip(self.slots) {
            let node = *selected.get(usize::from(slot.selector))?;
            let Some(value) = slot.attribute.of(node, configuration, &found) else {
                continue;
            };
            let row = if value < slot.indexed {
                *self.index.get((slot.index + value) as usize)?
            } else {
                NO_ROW
            };
            if row != NO_ROW {
                *places.get_mut(front)? = slot.first_row + u32::from(row);
                front += 1;
            } else if slot.columns > 0 {
                back = back.wrapping_sub(1);
                *places.get_mut(back)? = number;
            }
        }
        places.get(..front).zip(places.get(back..))
    }

    #[inline(never)]
    fn add_product<A: Arithmetic>(
        &self,
        slot: &Slot,
        configuration: &Configuration,
        found: Found,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let node = *scratch.selected.get(usize::from(slot.selector))?;
        let (width, first_way) = (self.table.width, usize::from(slot.first_way));
        let owners = scratch
            .owners
            .get_mut(first_way..first_way + usize::from(slot.ways))?;
        if let Some(way) = owners.iter().position(|&owner| owner == node) {
            A::add(
                scratch
                    .carried
                    .get((first_way + way) * width..)?
                    .get(..width)?,
                scratch.sums.get_mut(..width)?,
            );
            return Some(());
        }
        let (columns, value) = (
            usize::from(slot.columns),
            slot.attribute.of(node, configuration, &found)?,
        );
        let input = if slot.attribute == Attribute::VECTOR {
            scratch.vectors.get(value as usize * columns..)?
        } else if value < slot.embedded {
            let bytes = columns * A::PRECISION.weight_bytes();
            let embedding = self
                .embeddings
                .get(slot.embeddings as usize + value as usize * bytes..)?;
            A::load(embedding.get(..bytes)?, scratch.values)?;
            &*scratch.values
        } else {
            return Some(());
        };
        let product = match claim(owners, node, configuration.nodes) {
            Some(way) => scratch.carried.get_mut((first_way + way) * width..)?,
            None => &mut *scratch.scores,
        }
        .get_mut(..width)?;
        A::multiply(
            self.weights_of(slot, A::PRECISION)?,
            input.get(..columns)?,
            product,
        )?;
        A::add(product, scratch.sums.get_mut(..width)?);
        Some(())
    }
}

/// Gives `node` a way, if there are any: that of a word which has left the stack, or else that of the
/// deepest word.
#[inline(always)]
fn claim(owners: &mut [Position], node: Position, nodes: &[Node]) -> Option<usize> {
    let (mut way, mut deepest) = (0, NONE);
    for (number, &owner) in owners.iter().enumerate() {
        if nodes
            .get(usize::from(owner))
            .is_none_or(|node| node.head != NONE)
        {
            way = number;
            break;
        } else if owner < deepest {
            (way, deepest) = (number, owner);
        }
    }
    *owners.get_mut(way)? = node;
    Some(way)
}
