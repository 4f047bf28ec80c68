//! The Stack-Tree LSTM, which sums up the stack in its top element.

use bytemuck::Zeroable;

use crate::format::{self, Precision, require};
use crate::network::slices::{concatenate, copy, row, row_mut};
use crate::network::{Arithmetic, Dense, Lstm, Matrix, Needs, Scratch, Table};

/// The outputs and the cells of the stack's elements, above a row of zeros. An element's *depth* is
/// the number of its row, so the lowest has depth 1.
pub(super) struct States<'s, A: Arithmetic> {
    pub outputs: &'s mut [A::Value],
    pub cells: &'s mut [A::Sum],
}

impl<A: Arithmetic> States<'_, A> {
    pub fn clear_bottom(&mut self, units: usize) -> Option<()> {
        self.outputs.get_mut(..units)?.fill(Zeroable::zeroed());
        self.cells.get_mut(..units)?.fill(Zeroable::zeroed());
        Some(())
    }
}

/// A checked [`format::StackLstm`], which explains the fields.
#[derive(Clone, Copy)]
pub(super) struct StackLstm<'a> {
    /// The width of a string's embedding.
    string: usize,
    tags: Option<Table<'a>>,
    word: Dense<'a>,
    pub cell: Lstm<'a>,
    pub tree: Option<TreeCell<'a>>,
}

impl<'a> StackLstm<'a> {
    /// For a model that has so many tags, and so many arcs of either direction and any label.
    pub fn new(
        stored: &format::StackLstm<'a>,
        precision: Precision,
        string: usize,
        tag_count: usize,
        arc_count: usize,
    ) -> Option<Self> {
        let tags = match &stored.tags {
            Some(stored) => {
                Some(Table::new(stored, precision).filter(|tags| tags.count == tag_count)?)
            }
            None => None,
        };
        let word = Dense::new(
            &stored.word,
            precision,
            string + tags.map_or(0, |tags| tags.width),
        )?;
        let cell = Lstm::new(&stored.cell, precision, word.outputs())?;
        let tree = match &stored.tree {
            Some(stored) => Some(TreeCell::new(stored, precision, cell.units, arc_count)?),
            None => None,
        };
        Some(Self {
            string,
            tags,
            word,
            cell,
            tree,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.layer(self.word.matrix.widest());
        needs.layer(self.cell.gates.widest());
        if let Some(tree) = &self.tree {
            needs.layer(tree.cell.gates.widest());
        }
    }

    /// Sets the element at `depth` to the word whose string's embedding is in `scratch.values`.
    pub fn push<A: Arithmetic>(
        &self,
        tag: usize,
        depth: usize,
        states: &mut States<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        if let Some(tags) = &self.tags {
            tags.apply::<A>(
                &[tag as u32],
                scratch.sums,
                scratch.values.get_mut(self.string..)?,
            )?;
        }
        self.word.update(scratch)?;

        let at = self.word.outputs();
        let units = self.cell.units;
        copy(
            row(states.outputs, depth - 1, units)?,
            scratch.values.get_mut(at..)?,
        )?;
        let (cells_beneath, cell) = states.cells.split_at_mut_checked(depth * units)?;
        copy(row(cells_beneath, depth - 1, units)?, cell)?;
        self.cell
            .step::<A>(scratch.values, at, cell, scratch.sums)?;
        copy(
            scratch.values.get(at..at + units)?,
            row_mut(states.outputs, depth, units)?,
        )
    }
}

/// A checked [`format::TreeCell`], which explains the fields.
#[derive(Clone, Copy)]
pub(super) struct TreeCell<'a> {
    arcs: Table<'a>,
    cell: Lstm<'a>,
    forget: Matrix<'a>,
}

impl<'a> TreeCell<'a> {
    fn new(
        stored: &format::TreeCell<'a>,
        precision: Precision,
        units: usize,
        arc_count: usize,
    ) -> Option<Self> {
        let arcs = Table::new(&stored.arcs, precision)?;
        let cell = Lstm::new(&stored.cell, precision, arcs.width + 2 * units)?;
        let forget = Matrix::new(&stored.forget, precision, arcs.width + 3 * units)?;
        require(arcs.count == arc_count && cell.units == units && forget.rows == units)?;
        Some(Self { arcs, cell, forget })
    }

    /// Sets the lower of two adjacent elements, which are given by their depths, to their subtree.
    pub fn join<A: Arithmetic>(
        &self,
        arc: usize,
        head: usize,
        dependent: usize,
        states: &mut States<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let units = self.cell.units;
        let depth = head.min(dependent);
        self.arcs
            .apply::<A>(&[arc as u32], scratch.sums, scratch.values)?;
        let output = |depth| row(states.outputs, depth, units);
        let outputs = [output(dependent)?, output(depth - 1)?, output(head)?];
        concatenate(&outputs, scratch.values.get_mut(self.arcs.width..)?)?;

        let gates = self
            .cell
            .gates
            .apply::<A>(scratch.values, scratch.sums)?
            .as_chunks()
            .0;
        let forget = self.forget.apply::<A>(scratch.values, scratch.scores)?;
        let activations = &self.cell.activations;
        for (unit, (&gates, &forget)) in gates.iter().zip(&*forget).enumerate() {
            let cell_at = |depth| states.cells.get(depth * units + unit).copied();
            let inherited = A::retain(activations, forget, cell_at(dependent)?)?;
            let mut cell = cell_at(head)?;
            let output = A::update_cell(activations, gates, &mut cell, inherited)?;
            *states.outputs.get_mut(depth * units + unit)? = output;
            *states.cells.get_mut(depth * units + unit)? = cell;
        }
        Some(())
    }
}
