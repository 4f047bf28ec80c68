//! A parser's slots, compiled for [records](super::records).

use alloc::vec::Vec;

use bytemuck::Zeroable;

use super::records::{Field, Record, Records};
use super::room::{Buffer, LANES, Lanes};
use crate::format::{Attribute, Route, Selector, Slot, require};
use crate::network::arithmetic::int8::Int8;
use crate::network::kernel;
use crate::network::kernel::columns::{Columns, Row};
use crate::network::slices::copy;
use crate::parsers::greedy::feature::BINS;
use crate::parsers::greedy::{self, Hidden};
use crate::words::tagger::Tagger;

/// The most nodes that the slots may read, or pass through. Chen and Manning's model has 18.
const MAX_NODES: usize = 32;
/// The most memory that the rows may take, in [`Lanes`].
const MAX_LANES: usize = 1 << 18;
/// The first two nodes, from which all others are reached.
const TOP: u32 = 0;
const FRONT: u32 = 1;

/// Reads a field of one of the nodes, by that node's number.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Read {
    node: u32,
    field: Field,
}

/// Where a slot's value lies in a field, which may hold two as the digits of a number.
#[derive(Clone, Copy)]
struct Digit {
    unit: u32,
    base: u32,
}

/// A field that has a row for each value, starting with one of zeros for no node.
#[derive(Clone, Copy, Debug)]
struct Tabled {
    read: Read,
    first_row: u32,
}

/// Sets the front of the sums to the hidden layer's, from the records, the products, and the top of the
/// stack and the front of the buffer.
type Sum = fn(&Features, &Records, &[Lanes], [Record; 2], &mut [i16]) -> Option<()>;

#[derive(Debug)]
pub(super) struct Features {
    /// How many values a tag has. The root has one of its own, and so has an unknown tag.
    pub tags: u32,
    /// How each node after the first two is reached.
    steps: Vec<Read>,
    tabled: Vec<Tabled>,
    /// The bias, and then the rows of each tabled field.
    rows: Vec<Lanes>,
    /// The nodes whose vectors are read.
    multiplied: Vec<u32>,
    /// The weights of those slots, as one matrix.
    weights: Option<Columns>,
    /// The width of a row or a product, which may end in padding.
    width: usize,
    sum: Sum,
}

impl Features {
    /// `None` if a slot reads what records do not hold.
    pub fn compile(tagger: &Tagger, parser: &greedy::Parser) -> Option<Self> {
        let hidden = &parser.classifier.hidden;
        let width = hidden.table.width.next_multiple_of(LANES);
        let mut features = Self {
            tags: tagger.tags.len() as u32 + 2,
            steps: Vec::new(),
            tabled: Vec::new(),
            rows: Vec::new(),
            multiplied: Vec::new(),
            weights: None,
            width,
            sum: sum_of_width(width)?,
        };
        hidden.table.start::<Int8>(features.new_row()?)?;

        let mut nodes = Vec::new();
        for &selector in hidden.selectors {
            nodes.push(features.node_of(selector, &nodes)?);
        }
        let second = features.step(TOP, Field::Below)?;
        let mut weights = Vec::new();
        let mut tables: Vec<(Read, Vec<(&Slot, Digit)>)> = Vec::new();
        for slot in hidden.slots {
            let node = *nodes.get(usize::from(slot.selector))?;
            if slot.attribute == Attribute::VECTOR {
                weights.extend(features.weights_of(hidden, slot, node)?);
                continue;
            }
            let is_on_node = |other: &&Slot| other.selector == slot.selector;
            let mut attributes = hidden
                .slots
                .iter()
                .filter(is_on_node)
                .map(|it| it.attribute);
            let has_label = attributes.any(|it| it == Attribute::LABEL);
            // A word that has no label yet has a value too.
            let labels = parser.labels.len() as u32 + 1;
            let [tags, bins] = [features.tags, BINS as u32];
            let (field, unit, base) = match slot.attribute {
                Attribute::TAG if has_label => (Field::LabelAndTag, 1, tags),
                Attribute::TAG => (Field::Tag, 1, tags),
                Attribute::LABEL => (Field::LabelAndTag, tags, labels),
                Attribute::DISTANCE if node == second => (Field::Distance, 1, bins),
                Attribute::LEFT_VALENCY => (Field::Valencies, bins, bins),
                Attribute::RIGHT_VALENCY => (Field::Valencies, 1, bins),
                _ => return None,
            };
            let read = Read { node, field };
            if tables.iter().all(|&(known, _)| known != read) {
                tables.push((read, Vec::new()));
            }
            let (_, slots) = tables.iter_mut().find(|(known, _)| *known == read)?;
            slots.push((slot, Digit { unit, base }));
        }
        for (read, slots) in tables {
            let values = match read.field {
                Field::Tag => features.tags,
                Field::LabelAndTag => features.tags * (parser.labels.len() as u32 + 1),
                Field::Valencies => (BINS * BINS) as u32,
                _ => BINS as u32,
            };
            features.add_table(hidden, read, &slots, values)?;
        }
        features.weights = Some(Columns::new(&weights)?);
        Some(features)
    }

    /// The number of the node that a selector picks, given those of the `earlier` selectors.
    fn node_of(&mut self, selector: Selector, earlier: &[u32]) -> Option<u32> {
        let from = earlier.get(usize::from(selector.from)).copied();
        let (first, onward) = match selector.step {
            Route::Stack => (TOP, Field::Below),
            Route::Buffer => (FRONT, Field::Next),
            Route::Left => (self.step(from?, Field::Left)?, Field::Inner),
            Route::Right => (self.step(from?, Field::Right)?, Field::Inner),
            Route::First | Route::Last | Route::Head => return None,
        };
        (0..selector.index).try_fold(first, |node, _| self.step(node, onward))
    }

    /// The number of the node that a field of `node` leads to.
    fn step(&mut self, node: u32, field: Field) -> Option<u32> {
        let step = Read { node, field };
        if !self.steps.contains(&step) {
            self.steps.push(step);
        }
        let number = 2 + self.steps.iter().position(|&known| known == step)?;
        (number < MAX_NODES).then_some(number as u32)
    }

    /// A row for each of a field's `values`, which is the sum of those of the slots that read it.
    fn add_table(
        &mut self,
        hidden: &Hidden,
        read: Read,
        slots: &[(&Slot, Digit)],
        values: u32,
    ) -> Option<()> {
        let first_row = (self.rows.len() / (self.width / LANES)) as u32;
        self.tabled.push(Tabled { read, first_row });
        self.new_row()?;
        let mut rows = Vec::new();
        for whole in 0..values {
            rows.clear();
            for &(slot, Digit { unit, base }) in slots {
                let value = whole.checked_div(unit)?.checked_rem(base)?;
                match hidden.row_of(slot, value) {
                    Some(row) => rows.push(row),
                    None => require(slot.columns == 0 || value >= slot.embedded)?,
                }
            }
            let sums = self.new_row()?.get_mut(..hidden.table.width)?;
            kernel::add_rows(hidden.table.rows, &rows, sums)?;
        }
        Some(())
    }

    fn new_row(&mut self) -> Option<&mut [i16]> {
        let start = self.rows.len();
        require(start < MAX_LANES)?;
        self.rows
            .resize(start + self.width / LANES, Lanes::zeroed());
        bytemuck::try_cast_slice_mut(self.rows.get_mut(start..)?).ok()
    }

    /// The rows of a slot that reads the vector of `node`.
    fn weights_of(&mut self, hidden: &Hidden, slot: &Slot, node: u32) -> Option<Vec<Row>> {
        require(slot.indexed == 0 && slot.columns > 0 && self.multiplied.len() < MAX_NODES)?;
        self.multiplied.push(node);
        let matrix = hidden.weights.get(slot.weights as usize..)?;
        let mut rows = Row::all_of(matrix, hidden.table.width, slot.columns.into())?;
        rows.resize(self.width, Row::default());
        Some(rows)
    }

    /// Gives the word at `position` its products. The root's, at 0, are never written, and stay 0.
    #[inline(always)]
    pub fn multiply(&self, position: usize, vector: &[i8], products: &mut Buffer) -> Option<()> {
        let weights = self.weights.as_ref()?;
        let products = products.of_length((position + 1) * weights.rows())?;
        weights.multiply(vector, products.get_mut(position * weights.rows()..)?)
    }

    /// See [`Sum`].
    #[inline(always)]
    pub fn sum(
        &self,
        records: &Records,
        products: &Buffer,
        first_nodes: [Record; 2],
        sums: &mut [i16],
    ) -> Option<()> {
        (self.sum)(self, records, products.lanes(), first_nodes, sums)
    }
}

/// Each width has a copy of [`sum`], whose totals stay in registers.
fn sum_of_width(width: usize) -> Option<Sum> {
    macro_rules! widths {
        ($($lanes:literal)+) => {
            match width / LANES {
                $($lanes => Some(|features, records, products, first_nodes, sums| {
                    kernel::vectorised(
                        #[inline(always)]
                        || sum::<$lanes>(features, records, products, first_nodes, sums),
                    )
                }),)+
                _ => None,
            }
        };
    }
    widths!(1 2 3 4 5 6 7 8 9 10 11 12)
}

#[inline(always)]
fn sum<const WIDTH: usize>(
    features: &Features,
    records: &Records,
    products: &[Lanes],
    [top, front]: [Record; 2],
    sums: &mut [i16],
) -> Option<()> {
    let records = records.cells();
    let mut nodes = [top; MAX_NODES];
    let [_, second, ..] = &mut nodes;
    *second = front;
    let read = |nodes: &[Record; MAX_NODES], Read { node, field }| {
        // The remainder changes nothing, and is quicker than a check.
        let record = *nodes.get(node as usize % MAX_NODES)?;
        records
            .get(record.wrapping_add(field as u32) as usize)
            .copied()
    };
    for (number, &step) in (2..MAX_NODES).zip(&features.steps) {
        *nodes.get_mut(number)? = read(&nodes, step)?;
    }

    let rows = features.rows.as_chunks::<WIDTH>().0;
    let mut totals = *rows.first()?;
    for slot in &features.tabled {
        add(
            &mut totals,
            rows.get(slot.first_row.wrapping_add(read(&nodes, slot.read)?) as usize)?,
        );
    }
    let products = products.as_chunks::<WIDTH>().0;
    for (number, &node) in features.multiplied.iter().enumerate() {
        let field = Field::Position;
        let position = read(&nodes, Read { node, field })? as usize;
        add(
            &mut totals,
            products.get(position * features.multiplied.len() + number)?,
        );
    }
    copy(bytemuck::cast_slice(&totals), sums)
}

#[inline(always)]
fn add<const WIDTH: usize>(totals: &mut [Lanes; WIDTH], row: &[Lanes; WIDTH]) {
    for (totals, lanes) in totals.iter_mut().zip(row) {
        for (total, &lane) in totals.0.iter_mut().zip(&lanes.0) {
            *total = total.wrapping_add(lane);
        }
    }
}
