//! The hidden layer: each slot's contribution, by the cheapest way that the blob offers.
//!
//! A precomputed row costs one addition a unit. Failing that, the slot's weights multiply the
//! value's embedding, and the product is kept while its word stays near the top of the stack.

use bytemuck::{Pod, Zeroable};

use super::feature::{Attribute, Found, MAX_SELECTORS, Selector, extract};
use super::transition::Configuration;
use crate::blob::{Reader, require};
use crate::layer::{Picked, TILE_COLUMNS, Table};
use crate::node::{NONE, Node, Position, ROOT};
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
    pub first_way: u32,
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
        require(hidden.selectors.len() <= MAX_SELECTORS && hidden.table.packing == 0)?;
        let mut slots = 0;
        for (number, selector) in hidden.selectors.iter().enumerate() {
            let has_origin =
                selector.step <= Selector::BUFFER || usize::from(selector.from) < number;
            require(selector.step <= Selector::HEAD && has_origin)?;
            slots += usize::from(selector.slots);
        }
        require(slots == hidden.slots.len())?;
        let mut ways = 0;
        for slot in hidden.slots {
            require(usize::from(slot.attribute.0) < usize::from(Attribute::LOOKUP.0) + lookups)?;
            require(slot.first_way as usize == ways)?;
            ways += usize::from(slot.ways);
            hidden.check(slot, precision, vector)?;
        }
        Some(hidden)
    }

    fn check(&self, slot: &Slot, precision: Precision, vector: usize) -> Option<()> {
        let index = self.index.get(slot.index as usize..)?.get(..slot.indexed as usize)?;
        let rows = self.table.count.checked_sub(slot.first_row as usize)?;
        require(index.iter().all(|&row| row == NO_ROW || usize::from(row) < rows))?;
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
        self.embeddings.get(slot.embeddings as usize..)?.get(..bytes).map(drop)
    }

    #[inline(always)]
    fn weights_of(&self, slot: &Slot, precision: Precision) -> Option<&'a [u8]> {
        let bytes = precision.matrix_bytes(self.table.width, slot.columns.into())?;
        self.weights.get(slot.weights as usize..)?.get(..bytes)
    }

    pub fn declare(&self, needs: &mut Needs) {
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
        self.table.start::<A>(scratch.sums)?;
        let mut rows = Picked::new();
        let attribute = |slot: &Slot| slot.attribute;
        extract(
            configuration,
            found,
            self.selectors,
            self.slots,
            attribute,
            |slot, node, value| {
                if value < slot.indexed {
                    let row = *self.index.get((slot.index + value) as usize)?;
                    if row != NO_ROW {
                        if rows.is_full() {
                            self.flush(&mut rows, scratch)?;
                        }
                        return rows.push(slot.first_row + u32::from(row)).ok();
                    }
                }
                if slot.columns == 0 {
                    return Some(());
                }
                self.add_product(slot, node, value as usize, configuration.nodes, scratch)
            },
        )?;
        self.flush(&mut rows, scratch)?;
        A::activate(&self.table.activation, scratch.sums.get(..self.table.width)?, scratch.values)
    }

    #[inline(always)]
    fn flush<A: Arithmetic>(&self, rows: &mut Picked, scratch: &mut Scratch<A>) -> Option<()> {
        A::add_rows(self.table.rows, rows, scratch.sums.get_mut(..self.table.width)?)?;
        rows.clear();
        Some(())
    }

    #[inline(never)]
    fn add_product<A: Arithmetic>(
        &self,
        slot: &Slot,
        node: Position,
        value: usize,
        nodes: &[Node],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let is_vector = slot.attribute == Attribute::VECTOR;
        if if is_vector { node == ROOT } else { value >= slot.embedded as usize } {
            return Some(());
        }
        let (width, columns) = (self.table.width, usize::from(slot.columns));
        let first_way = slot.first_way as usize;
        let owners = scratch.owners.get_mut(first_way..first_way + usize::from(slot.ways))?;
        let (product, is_ready) = match claim(owners, node, nodes) {
            Some((way, is_ready)) => {
                (scratch.carried.get_mut((first_way + way) * width..)?, is_ready)
            }
            None => (&mut *scratch.scores, false),
        };
        let product = product.get_mut(..width)?;
        if !is_ready {
            let input = if is_vector {
                scratch.vectors.get((value - 1) * columns..)?
            } else {
                let bytes = columns * A::PRECISION.weight_bytes();
                let embedding = self.embeddings.get(slot.embeddings as usize + value * bytes..)?;
                A::load(embedding.get(..bytes)?, scratch.values)?;
                &*scratch.values
            };
            A::multiply(self.weights_of(slot, A::PRECISION)?, input.get(..columns)?, product)?;
        }
        A::add(product, scratch.sums.get_mut(..width)?);
        Some(())
    }
}

/// The way for `node`'s product, and whether the product is already there. A new product replaces
/// that of a word which has left the stack, or else that of the deepest word.
#[inline(always)]
fn claim(owners: &mut [Position], node: Position, nodes: &[Node]) -> Option<(usize, bool)> {
    if let Some(way) = owners.iter().position(|&owner| owner == node) {
        return Some((way, true));
    }
    let is_waiting =
        |owner: Position| nodes.get(usize::from(owner)).is_some_and(|node| node.head == NONE);
    let worth = |owner: Position| if is_waiting(owner) { owner } else { 0 };
    let (way, owner) = owners.iter_mut().enumerate().min_by_key(|(_, owner)| worth(**owner))?;
    *owner = node;
    Some((way, false))
}
