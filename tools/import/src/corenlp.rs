//! Stanford CoreNLP's `nndep` models.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Action, Attribute, Curve, Key, Selector, System};
use arclet_float::{Linear, Model, Tensor};

use crate::builder::{Builder, children, exact};
use crate::lines::{Lines, number};

const SLOTS: usize = 48;
/// With `CONJ`, of the first version of Universal Dependencies.
const UNIVERSAL: &str =
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";

/// Words, tags or labels, and their embeddings.
struct List {
    keys: Vec<String>,
    table: Tensor,
}

impl List {
    fn read(lines: &mut Lines, count: usize, columns: usize) -> Result<Self> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for row in 1..=count {
            // CoreNLP takes a word's first part for its key, and ignores any numbers that are left over.
            let mut fields = lines.line()?.split(' ');
            keys.extend(fields.next().map(String::from));
            values.extend(
                fields
                    .take(columns)
                    .map(number::<f32>)
                    .collect::<Result<Vec<_>>>()?,
            );
            ensure!(
                values.len() / row == columns,
                "the line should have a key and {columns} numbers"
            );
        }
        Ok(Self {
            keys,
            table: Tensor { columns, values },
        })
    }

    fn row(&self, key: &str) -> Result<usize> {
        self.keys
            .iter()
            .rposition(|own| own == key)
            .with_context(|| format!("a list lacks {key}"))
    }

    fn look_up(&self, column: Column, builder: &mut Builder) -> Result<Attribute> {
        let recipe = exact(
            Key::Column(column),
            self.row("-ROOT-")?,
            self.row("-UNKNOWN-")?,
        );
        builder.look_up(recipe, self.keys.iter().zip(0..), self.table.clone())
    }
}

fn header(lines: &mut Lines) -> Result<[usize; 7]> {
    let mut sizes = [0; 7];
    let names = [
        "dict",
        "pos",
        "label",
        "embeddingSize",
        "hiddenSize",
        "numTokens",
        "preComputed",
    ];
    for (size, name) in sizes.iter_mut().zip(names) {
        let mut line = lines.line()?;
        while line.starts_with("language=") || line.starts_with("tlp=") {
            line = lines.line()?;
        }
        *size = number(
            line.strip_prefix(name)
                .and_then(|rest| rest.strip_prefix('='))
                .with_context(|| format!("expected {name}="))?,
        )?;
        ensure!(*size > 0 || name == "preComputed", "{name} cannot be 0");
        ensure!(
            *size == SLOTS || name != "numTokens",
            "only models of {SLOTS} tokens are supported"
        );
    }
    Ok(sizes)
}

pub(crate) fn read(lines: &mut Lines) -> Result<Model> {
    let [words, tags, labels, width, hidden, _, cached] = header(lines)?;
    let [words, tags, labels] = [
        List::read(lines, words, width)?,
        List::read(lines, tags, width)?,
        List::read(lines, labels, width)?,
    ];
    let first = Tensor {
        columns: hidden,
        values: lines.matrix(SLOTS * width, hidden)?,
    };
    let (bias, count) = (lines.numbers(hidden)?, labels.keys.len() - 1);
    let output = Tensor {
        columns: 2 * count + 1,
        values: lines.matrix(hidden, 2 * count + 1)?,
    };
    for start in (0..cached).step_by(100) {
        lines.numbers::<i64>((cached - start).min(100))?;
    }

    let mut builder = Builder::new(
        labels.keys[1..].to_vec(),
        Some(0),
        System::ArcStandard,
        Curve::Cube,
        bias,
    )?;
    // The file does not say which column its tags came from.
    let universal = tags
        .keys
        .iter()
        .filter(|tag| UNIVERSAL.split(' ').any(|own| own == *tag))
        .count();
    let column = if 2 * universal > tags.keys.len().saturating_sub(3) {
        Column::Upos
    } else {
        Column::Xpos
    };
    let attributes = [
        words.look_up(Column::Form, &mut builder)?,
        tags.look_up(column, &mut builder)?,
        builder.embed(Attribute::LABEL, labels.table.clone()),
    ];

    let main = [2, 1, 0]
        .map(|down| (Selector::STACK, down))
        .into_iter()
        .chain((0..3).map(|back| (Selector::BUFFER, back)));
    let nodes: Vec<_> = main.map(|step| vec![step]).chain(children()).collect();
    let mut rows = 0..;
    for ((list, attribute), skipped) in [&words, &tags, &labels]
        .into_iter()
        .zip(attributes)
        .zip([0, 0, 6])
    {
        for path in &nodes[skipped..] {
            let layer = Linear::from(first.select_rows(rows.by_ref().take(width)));
            let empty = layer.apply(list.table.row(list.row("-NULL-")?));
            builder.slot(path, attribute, layer.weight, &empty, BTreeMap::new())?;
        }
    }
    Ok(
        builder.finish(&output.into(), |action, label| match action {
            Action::Left => label,
            Action::Right => count + label,
            _ => 2 * count,
        }),
    )
}
