//! The hidden layer: each slot's contribution, by the cheapest way that the blob offers.
//!
//! A precomputed row costs one addition a unit. Failing that, the slot's weights multiply the
//! value's embedding, and the product is cached while its word stays near the top of the stack.

use super::feature::select;
use super::lookup::Found;
use super::transition::Configuration;
use crate::format::memory::Budget;
use crate::format::{self, Attribute, NO_ROW, Precision, Selector, Slot, TILE_COLUMNS, require};
use crate::network::slices::{row, row_mut};
use crate::network::{Arithmetic, Needs, Ram, Scratch, Table};
use crate::words::node::{NONE, Node, Position};

/// The most products that one slot may cache. It keeps the workspace in proportion to the blob.
const MAX_WAYS: u8 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Hidden<'a> {
    pub selectors: &'a [Selector],
    pub slots: &'a [Slot],
    index: &'a [u16],
    pub table: Table<'a>,
    pub weights: &'a [u8],
    embeddings: &'a [u8],
    /// How many products the cache holds, for all the slots together.
    pub ways: usize,
}

/// What the slots read, and what they keep.
pub(crate) struct SlotMemory<'m> {
    /// What the lookups found for the root, and then for each word.
    pub found: &'m mut [u32],
    /// How many lookups there are.
    pub lookups: usize,
    /// A place for each slot: see [`Hidden::pick`].
    pub rows: &'m mut [u32],
    /// The word whose product each way of the cache holds. The products are in [`Scratch::carried`].
    pub cached: &'m mut [Position],
    /// The node that each selector picked.
    pub selected: &'m mut [Position],
}

impl SlotMemory<'_> {
    pub fn clear_cache(&mut self) {
        for way in &mut *self.cached {
            // There are few, and `fill` would be a long call.
            *core::hint::black_box(way) = NONE;
        }
    }
}

/// What the slots add, in one configuration.
struct Picks<'p> {
    /// Rows of the table.
    precomputed: &'p [u32],
    /// The numbers of the slots that must multiply.
    to_multiply: &'p [u32],
}

impl<'a> Hidden<'a> {
    /// `vector` is the width of the tagger's vectors, and `lookups` the number of the model's lookups.
    #[inline(always)]
    pub fn new(
        stored: &format::Hidden<'a>,
        precision: Precision,
        vector: usize,
        lookups: usize,
    ) -> Option<Self> {
        let &format::Hidden {
            selectors,
            slots,
            index,
            weights,
            embeddings,
            ..
        } = stored;
        let table = Table::new(&stored.table, precision)?;
        require(table.packing == 0)?;
        for (number, selector) in selectors.iter().enumerate() {
            require(!selector.step.is_relative() || usize::from(selector.from) < number)?;
        }

        let mut hidden = Self {
            selectors,
            slots,
            index,
            table,
            weights,
            embeddings,
            ways: 0,
        };
        // The slots' parts of the index follow one another, as their ways do.
        let mut indexed = 0;
        for slot in slots {
            require(usize::from(slot.attribute.0) < usize::from(Attribute::LOOKUP.0) + lookups)?;
            require(usize::from(slot.selector) < selectors.len())?;
            require(slot.index == indexed && usize::from(slot.first_way) == hidden.ways)?;
            hidden.check_rows(slot)?;
            hidden.check_product(slot, precision, vector)?;
            indexed += slot.indexed;
            hidden.ways += usize::from(slot.ways);
        }
        Some(hidden)
    }

    fn check_rows(&self, slot: &Slot) -> Option<()> {
        let index = self
            .index
            .get(slot.index as usize..)?
            .get(..slot.indexed as usize)?;
        let rows = self.table.count.checked_sub(slot.first_row as usize)?;
        require(
            index
                .iter()
                .all(|&row| row == NO_ROW || usize::from(row) < rows),
        )
    }

    fn check_product(&self, slot: &Slot, precision: Precision, vector: usize) -> Option<()> {
        let columns = usize::from(slot.columns);
        if columns == 0 {
            return require(slot.ways == 0);
        }
        let is_aligned = (slot.weights | slot.embeddings).is_multiple_of(4);
        require(columns.is_multiple_of(TILE_COLUMNS) && is_aligned && slot.ways <= MAX_WAYS)?;
        let bytes = format::Matrix::bytes(precision, self.table.width, columns)?;
        require(bytes <= self.weights.get(slot.weights as usize..)?.len())?;
        if slot.attribute == Attribute::VECTOR {
            return require(columns == vector);
        }
        let bytes = (slot.embedded as usize).checked_mul(columns * precision.weight_bytes())?;
        require(bytes <= self.embeddings.get(slot.embeddings as usize..)?.len())
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.layer(self.table.width);
        for slot in self.slots {
            needs.layer(slot.columns.into());
        }
        // There are at most 65,551 ways, and the width is below 16,384.
        needs.carry(self.ways * self.table.width);
    }

    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        self.table.copy_to(ram);
        ram.take(&mut self.slots);
        ram.take(&mut self.weights);
    }

    /// What [`SlotMemory`] needs, but for what the lookups find.
    pub fn budget(&self) -> Budget {
        let positions = self.ways + self.selectors.len();
        Budget::fixed(self.slots.len() * size_of::<u32>() + positions * size_of::<Position>())
    }

    /// Leaves the activated layer in `scratch.values`.
    #[inline(never)]
    pub fn compute<A: Arithmetic>(
        &self,
        configuration: &Configuration,
        memory: &mut SlotMemory,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let width = self.table.width;
        select(configuration, self.selectors, memory.selected);
        let found = Found::new(memory.found, memory.lookups);
        let picks = self.pick(configuration, found, memory.selected, memory.rows)?;
        let sums = self.table.start::<A>(scratch.sums)?;
        A::add_rows(self.table.rows, picks.precomputed, sums)?;
        for &number in picks.to_multiply {
            let slot = self.slots.get(number as usize)?;
            let node = *memory.selected.get(usize::from(slot.selector))?;
            let first_way = usize::from(slot.first_way);
            let cached = memory
                .cached
                .get_mut(first_way..first_way + usize::from(slot.ways))?;
            match cached.iter().position(|&word| word == node) {
                Some(way) => A::add(row(scratch.carried, first_way + way, width)?, scratch.sums)?,
                None => self.add_product(slot, node, configuration, found, cached, scratch)?,
            }
        }
        A::activate(
            &self.table.activation,
            scratch.sums.get(..width)?,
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
    ) -> Option<Picks<'p>> {
        let mut front = 0;
        let mut back = places.len();
        let mut slots = self.slots.iter();
        while let Some(slot) = slots.next() {
            let node = *selected.get(usize::from(slot.selector))?;
            let Some(value) = slot.attribute.of(node, configuration, &found) else {
                continue;
            };
            if let Some(row) = self.row_of(slot, value) {
                *places.get_mut(front)? = row;
                front += 1;
            } else if slot.columns > 0 {
                core::hint::cold_path();
                back = back.wrapping_sub(1);
                *places.get_mut(back)? = (self.slots.len() - slots.len() - 1) as u32;
            }
        }
        Some(Picks {
            precomputed: places.get(..front)?,
            to_multiply: places.get(back..)?,
        })
    }

    /// The precomputed row for a value of a slot, if there is one.
    #[inline(always)]
    pub fn row_of(&self, slot: &Slot, value: u32) -> Option<u32> {
        require(value < slot.indexed)?;
        let row = *self.index.get((slot.index + value) as usize)?;
        (row != NO_ROW).then(|| slot.first_row + u32::from(row))
    }

    /// Adds a slot's product for `node` to the sums, and keeps it in one of the slot's `cached` ways.
    #[inline(never)]
    fn add_product<A: Arithmetic>(
        &self,
        slot: &Slot,
        node: Position,
        configuration: &Configuration,
        found: Found,
        cached: &mut [Position],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let columns = usize::from(slot.columns);
        let input = if slot.attribute == Attribute::VECTOR {
            row(scratch.vectors, usize::from(node).checked_sub(1)?, columns)?
        } else if self.embed::<A>(slot, node, configuration, found, scratch.values)? {
            scratch.values.get(..columns)?
        } else {
            return Some(());
        };
        let width = self.table.width;
        let product = match evict_for(node, cached, configuration.nodes) {
            Some(way) => row_mut(scratch.carried, usize::from(slot.first_way) + way, width)?,
            None => scratch.scores.get_mut(..width)?,
        };
        A::multiply(self.weights.get(slot.weights as usize..)?, input, product)?;
        A::add(product, scratch.sums)
    }

    /// Puts the embedding of a slot's value in `values`, and returns whether it has one. The models that
    /// Arclet trains seldom come here.
    #[cold]
    #[inline(never)]
    fn embed<A: Arithmetic>(
        &self,
        slot: &Slot,
        node: Position,
        configuration: &Configuration,
        found: Found,
        values: &mut [A::Value],
    ) -> Option<bool> {
        let value = slot.attribute.of(node, configuration, &found)?;
        if value >= slot.embedded {
            return Some(false);
        }
        let embeddings = self.embeddings.get(slot.embeddings as usize..)?;
        let bytes = usize::from(slot.columns) * A::PRECISION.weight_bytes();
        A::load(row(embeddings, value as usize, bytes)?, values)?;
        Some(true)
    }
}

/// Gives `node` a way of the cache, if there are any: that of a word which has left the stack, or
/// else that of the deepest word.
#[inline(always)]
fn evict_for(node: Position, cached: &mut [Position], nodes: &[Node]) -> Option<usize> {
    let mut way = 0;
    let mut deepest = NONE;
    for (number, &word) in cached.iter().enumerate() {
        if nodes
            .get(usize::from(word))
            .is_none_or(|node| node.head != NONE)
        {
            way = number;
            break;
        } else if word < deepest {
            way = number;
            deepest = word;
        }
    }
    *cached.get_mut(way)? = node;
    Some(way)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_gives_up_an_attached_word_before_the_deepest() {
        let mut nodes = [Node::UNATTACHED; 8];
        let mut cached = [4, 2, NONE];
        assert_eq!(evict_for(5, &mut cached, &nodes), Some(2));
        assert_eq!(evict_for(6, &mut cached, &nodes), Some(1));
        nodes[5].head = 6;
        assert_eq!(evict_for(7, &mut cached, &nodes), Some(2));
        assert_eq!(cached, [4, 6, 7]);
        assert_eq!(evict_for(7, &mut [], &nodes), None);
    }
}
