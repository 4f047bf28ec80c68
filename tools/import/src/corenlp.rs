//! Stanford CoreNLP's `nndep` models.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Action, Attribute, Curve, Key, System};
use arclet_float::{Linear, Model, Step, Tensor};

use crate::builder::{Builder, Path, children, exact};
use crate::lines::{Lines, number};

const SLOTS: usize = 48;
/// The ids of precomputed features come so many to a line.
const IDS_PER_LINE: usize = 100;
/// With `CONJ`, of the first version of Universal Dependencies.
const UNIVERSAL: &str =
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";
/// The nodes of the stack and the buffer, in the order of their slots.
const MAIN: [Step; 6] = [
    Step::stack(2),
    Step::stack(1),
    Step::stack(0),
    Step::buffer(0),
    Step::buffer(1),
    Step::buffer(2),
];

pub(crate) fn read(lines: &mut Lines) -> Result<Model> {
    File::read(lines)?.into_model()
}

/// The sizes that a file starts with.
struct Header {
    words: usize,
    tags: usize,
    labels: usize,
    /// That of an embedding.
    width: usize,
    hidden: usize,
    precomputed: usize,
}

impl Header {
    fn read(lines: &mut Lines) -> Result<Self> {
        let words = size(lines, "dict")?;
        let tags = size(lines, "pos")?;
        let labels = size(lines, "label")?;
        let width = size(lines, "embeddingSize")?;
        let hidden = size(lines, "hiddenSize")?;
        ensure!(
            size(lines, "numTokens")? == SLOTS,
            "only models of {SLOTS} tokens are supported"
        );
        let precomputed = field(lines, "preComputed")?;
        Ok(Self {
            words,
            tags,
            labels,
            width,
            hidden,
            precomputed,
        })
    }
}

/// The number in the next line of the header, which must be `name=`.
fn field(lines: &mut Lines, name: &str) -> Result<usize> {
    let mut line = lines.line()?;
    while line.starts_with("language=") || line.starts_with("tlp=") {
        line = lines.line()?;
    }
    let value = line
        .strip_prefix(name)
        .and_then(|rest| rest.strip_prefix('='));
    number(value.with_context(|| format!("expected {name}="))?)
}

fn size(lines: &mut Lines, name: &str) -> Result<usize> {
    let size = field(lines, name)?;
    ensure!(size > 0, "{name} cannot be 0");
    Ok(size)
}

/// Words, tags or labels, and their embeddings.
struct List {
    keys: Vec<String>,
    table: Tensor,
}

impl List {
    fn read(lines: &mut Lines, count: usize, columns: usize) -> Result<Self> {
        let mut keys = Vec::new();
        let mut table = Tensor::zeros(0, columns);
        for _ in 0..count {
            // CoreNLP takes a word's first part for its key, and ignores any numbers that are left
            // over.
            let mut fields = lines.line()?.split(' ');
            keys.extend(fields.next().map(String::from));
            let row: Vec<f32> = fields.take(columns).map(number).collect::<Result<_>>()?;
            ensure!(
                row.len() == columns,
                "the line should have a key and {columns} numbers"
            );
            table.values.extend(row);
        }
        Ok(Self { keys, table })
    }

    fn row(&self, key: &str) -> Result<usize> {
        let row = self.keys.iter().rposition(|listed| listed == key);
        row.with_context(|| format!("a list lacks {key}"))
    }

    fn look_up(&self, column: Column, builder: &mut Builder) -> Result<Attribute> {
        let recipe = exact(
            Key::Column(column),
            self.row("-ROOT-")?,
            self.row("-UNKNOWN-")?,
        );
        builder.look_up(recipe, self.keys.iter().zip(0..), self.table.clone())
    }

    /// Adds a slot that reads this list at each node. Each takes the next of `rows` as its weights.
    fn add_slots<'r>(
        &self,
        builder: &mut Builder,
        attribute: Attribute,
        nodes: &[Path],
        rows: &mut impl Iterator<Item = &'r [f32]>,
    ) -> Result<()> {
        let null = self.table.row(self.row("-NULL-")?);
        for path in nodes {
            let layer = Linear::from(Tensor::from_rows(rows.take(self.table.columns)));
            let empty = layer.apply(null);
            builder.slot(path, attribute, layer.weight, &empty, BTreeMap::new())?;
        }
        Ok(())
    }
}

/// What a file holds.
struct File {
    words: List,
    tags: List,
    /// The first is for no label, and the second is the root's.
    labels: List,
    hidden: Linear,
    output: Tensor,
}

impl File {
    fn read(lines: &mut Lines) -> Result<Self> {
        let header = Header::read(lines)?;
        let words = List::read(lines, header.words, header.width)?;
        let tags = List::read(lines, header.tags, header.width)?;
        let labels = List::read(lines, header.labels, header.width)?;
        let hidden = Linear {
            weight: lines.matrix(SLOTS * header.width, header.hidden)?,
            bias: lines.numbers(header.hidden)?,
        };
        let output = lines.matrix(header.hidden, 2 * (header.labels - 1) + 1)?;
        // Only the ids are stored, and conversion chooses its own rows to precompute.
        for start in (0..header.precomputed).step_by(IDS_PER_LINE) {
            lines.numbers::<i64>((header.precomputed - start).min(IDS_PER_LINE))?;
        }
        Ok(Self {
            words,
            tags,
            labels,
            hidden,
            output,
        })
    }

    /// The file does not say which column its tags came from.
    fn tag_column(&self) -> Column {
        let is_universal = |tag: &&String| UNIVERSAL.split(' ').any(|universal| universal == *tag);
        let universal = self.tags.keys.iter().filter(is_universal).count();
        // Three keys are not tags: unknown, null and root.
        if 2 * universal > self.tags.keys.len().saturating_sub(3) {
            Column::Upos
        } else {
            Column::Xpos
        }
    }

    fn into_model(self) -> Result<Model> {
        let names = self.labels.keys[1..].to_vec();
        let count = names.len();
        let bias = self.hidden.bias.clone();
        let mut builder = Builder::new(names, Some(0), System::ArcStandard, Curve::Cube, bias)?;
        let form = self.words.look_up(Column::Form, &mut builder)?;
        let tag = self.tags.look_up(self.tag_column(), &mut builder)?;
        let label = builder.embed(Attribute::LABEL, self.labels.table.clone());

        let nodes = [MAIN.map(|step| vec![step]).to_vec(), children()].concat();
        let rows = &mut self.hidden.weight.rows();
        self.words.add_slots(&mut builder, form, &nodes, rows)?;
        self.tags.add_slots(&mut builder, tag, &nodes, rows)?;
        self.labels
            .add_slots(&mut builder, label, &children(), rows)?;

        let class = |action, label| match action {
            Action::Left => label,
            Action::Right => count + label,
            _ => 2 * count,
        };
        Ok(builder.finish(&self.output.into(), class))
    }
}
