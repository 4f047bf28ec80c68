//! The Parsito parser inside a UDPipe 1 model.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use arclet_core::Column;
use arclet_core::internal::{Action, Attribute, Curve, Key, Recipe, Rewrite, Selector, System};
use arclet_float::{Linear, Model, Tensor};

use crate::builder::{Builder, Path, exact};
use crate::bytes::{Bytes, text};
use crate::{MAX_UNPACKED_BYTES, unpack};

const MAGIC: &[u8] = b"\x12morphodita_parsito";
/// LZMA cannot shrink anything by more than this.
const BEST_RATIO: usize = 8192;

/// A compressed part of the file.
struct Block<'b> {
    size: usize,
    properties: u8,
    dictionary: usize,
    packed: &'b [u8],
}

impl<'b> Block<'b> {
    fn read(file: &mut Bytes<'b>) -> Result<Self> {
        let (size, packed, check) = (file.number(4)?, file.number(4)?, file.number(4)?);
        let expected = (size as u32)
            .wrapping_mul(19_991)
            .wrapping_add((packed as u32).wrapping_mul(199_999_991))
            .wrapping_add(1_234_567_890);
        ensure!(
            check as u32 == expected,
            "a compressed block's header is corrupt"
        );
        Ok(Self {
            size,
            properties: file.number(1)? as u8,
            dictionary: file.number(4)?,
            packed: file.take(packed, 1)?,
        })
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        ensure!(
            self.size as u64 <= MAX_UNPACKED_BYTES,
            "the parser unpacks to more than the limit of {MAX_UNPACKED_BYTES} bytes"
        );
        ensure!(
            self.size / BEST_RATIO <= self.packed.len(),
            "the parser's size is corrupt"
        );
        let dictionary = self.dictionary.min(self.size) as u32;
        let reader = lzma_rust2::LzmaReader::new_with_props(
            self.packed,
            self.size as u64,
            self.properties,
            dictionary,
            None,
        );
        unpack(reader.context("the parser's compression is corrupt")?)
    }
}

/// Whether this is a UDPipe model, or its parser alone.
pub(crate) fn is_model(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || Block::read(&mut Bytes::new(bytes)).is_ok()
}

pub(crate) fn read(bytes: &[u8]) -> Result<Model> {
    let (version, block) = Bytes::new(bytes).within(|file| {
        let version = if bytes.starts_with(MAGIC) {
            skip_to_parser(file)?
        } else {
            1
        };
        Ok((version, Block::read(file)?))
    })?;
    Bytes::new(&block.unpack()?)
        .within(|file| parser(file, version))
        .context("the unpacked parser")
}

/// Passes the tokenizer and the taggers. Returns the container's version.
fn skip_to_parser(file: &mut Bytes) -> Result<usize> {
    file.take(MAGIC.len(), 1)?;
    let version = file.number(1)?;
    ensure!(
        (1..=3).contains(&version),
        "version {version} is not supported: UDPipe 1 writes up to 3"
    );
    file.take(if version > 1 { 2 } else { 0 }, 1)?;
    let versioned_block = |file: &mut Bytes| file.take(1, 1).and(Block::read(file)).map(drop);
    if file.flag()? {
        match file.number(1)? {
            3 => versioned_block(file)?,
            2 => drop(file.take(1, 1)?),
            0 => drop(file.take(2, 1)?),
            kind => bail!("a tokenizer of kind {kind} is not supported"),
        }
        versioned_block(file)?;
    }
    for _ in 0..file.number(1)? {
        ensure!(
            file.take(5, 1)?[4] == 2,
            "a tagger that MorphoDiTa made is not supported"
        );
        Block::read(file)?;
        versioned_block(file)?;
        Block::read(file)?;
    }
    ensure!(file.flag()?, "the model has no parser");
    Ok(version)
}

fn string(file: &mut Bytes) -> Result<String> {
    let length = file.number(1).and_then(|short| {
        if short == 255 {
            file.number(4)
        } else {
            Ok(short)
        }
    })?;
    text(file.take(length, 1)?)
}

fn strings(file: &mut Bytes, count_bytes: usize) -> Result<Vec<String>> {
    (0..file.number(count_bytes)?)
        .map(|_| string(file))
        .collect()
}

/// The last row is the bias.
fn layer(file: &mut Bytes) -> Result<Linear> {
    let (rows, columns) = (file.number(4)?, file.number(4)?);
    ensure!(rows > 1 && columns > 0, "a layer is empty");
    let weight = Tensor {
        columns,
        values: file.array(rows - 1, columns, f32::from_le_bytes)?,
    };
    Ok(Linear {
        weight,
        bias: file.array(1, columns, f32::from_le_bytes)?,
    })
}

/// The keys, and their rows followed by that for an unknown one.
fn table(file: &mut Bytes) -> Result<(Vec<String>, Tensor)> {
    let (columns, keys) = (file.number(4)?, strings(file, 4)?);
    let rows = keys.len() + usize::from(file.flag()?);
    let table = Tensor {
        columns,
        values: file.array(rows, columns, f32::from_le_bytes)?,
    };
    ensure!(!table.values.is_empty(), "a table of embeddings is empty");
    let table = table.resized(keys.len() + 1, columns);
    Ok((keys, table))
}

fn selector(line: &str) -> Option<Path> {
    let step = |(number, step): (usize, &str)| match (
        number,
        &Vec::from_iter(step.split_whitespace())[..],
    ) {
        (0, ["stack", index]) => Some((Selector::STACK, index.parse().ok()?)),
        (0, ["buffer", index]) => Some((Selector::BUFFER, index.parse().ok()?)),
        (1.., ["parent"]) => Some((Selector::HEAD, 0)),
        (1.., ["child", index]) => match index.strip_prefix('-') {
            Some(back) => Some((Selector::LAST, back.parse::<u8>().ok()?.checked_sub(1)?)),
            None => Some((Selector::FIRST, index.parse().ok()?)),
        },
        _ => None,
    };
    line.split(',').enumerate().map(step).collect()
}

fn attribute(
    builder: &mut Builder,
    name: &str,
    (keys, table): (Vec<String>, Tensor),
    labels: &[String],
    version: usize,
) -> Result<Attribute> {
    let rows: BTreeMap<_, _> = keys.iter().map(String::as_str).zip(0..).collect();
    let row = |key: &str| {
        rows.get(key)
            .or(rows.get(&*key.to_lowercase()))
            .copied()
            .unwrap_or(keys.len())
    };
    let (key, rewrite) = match (name, version) {
        ("deprel", _) => {
            return Ok(builder.embed(
                Attribute::LABEL,
                table.select_rows(
                    [""].into_iter()
                        .chain(labels.iter().map(String::as_str))
                        .map(row),
                ),
            ));
        }
        ("form", 1) => (Key::Column(Column::Form), Rewrite::None),
        ("form", _) => (
            Key::Column(Column::Form),
            Rewrite::SpacesAndArabic(if version == 2 { '\u{1}' } else { '\u{a0}' }),
        ),
        ("lemma", 3) => (Key::Column(Column::Lemma), Rewrite::Spaces('\u{a0}')),
        ("lemma", _) => (Key::Column(Column::Lemma), Rewrite::None),
        ("lemma_id", _) => (Key::LemmaId, Rewrite::None),
        ("universal_tag", _) => (Key::Column(Column::Upos), Rewrite::None),
        ("tag", _) => (Key::Column(Column::Xpos), Rewrite::None),
        ("feats", _) => (Key::Column(Column::Feats), Rewrite::None),
        ("universal_tag_feats", _) => (Key::UposAndFeats, Rewrite::None),
        _ => bail!("the attribute {name:?} is not supported"),
    };
    let root = row(if key == Key::UposAndFeats {
        "<root><root>"
    } else {
        "<root>"
    });
    // UDPipe reads a blank tag as the empty string.
    let blank = key.tag().map(|_| String::from("_"));
    let listed = keys.iter().zip(0..).chain(blank.iter().zip([row("")]));
    builder.look_up(
        Recipe {
            rewrite,
            backs_off: true,
            ..exact(key, root, keys.len())
        },
        listed,
        table,
    )
}

fn parser(file: &mut Bytes, version: usize) -> Result<Model> {
    let is_single_root = match &*string(file)? {
        "nn" => false,
        "nn_versioned" => match file.number(1)? {
            1 => false,
            2 => file.flag()?,
            other => bail!("version {other} of the parser is not supported"),
        },
        _ => bail!("this is no neural parser"),
    };
    let labels = strings(file, 2)?;
    let root = is_single_root
        .then(|| {
            labels
                .iter()
                .position(|label| label == "root")
                .context("no label is root")
        })
        .transpose()?;
    let (system, plain, arcs) = match &*string(file)? {
        "projective" => (System::ArcStandard, 1, 2),
        "swap" => (System::Swap, 2, 2),
        "link2" => (System::Link2, 1, 4),
        other => bail!("the transition system {other:?} is not supported"),
    };
    let selectors = string(file)?;
    let selectors = selectors
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let paths = selectors
        .map(|line| {
            selector(line).with_context(|| format!("the selector {line:?} is not supported"))
        })
        .collect::<Result<Vec<_>>>()?;
    let names = strings(file, 2)?;
    ensure!(
        names.iter().filter(|name| *name == "deprel").count() <= 1,
        "two tables of labels are not supported"
    );
    let tables = names
        .iter()
        .map(|_| table(file))
        .collect::<Result<Vec<_>>>()?;
    let curve = *[Curve::Tanh, Curve::Cube, Curve::Relu]
        .get(file.number(1)?)
        .context("the activation is not supported")?;
    let (first, output) = (layer(file)?, layer(file)?);

    let widths: Vec<_> = tables.iter().map(|(_, table)| table.columns).collect();
    let sizes = [
        paths.len() * widths.iter().sum::<usize>(),
        first.bias.len(),
        plain + arcs * labels.len(),
    ];
    ensure!(
        sizes
            == [
                first.weight.height(),
                output.weight.height(),
                output.bias.len()
            ],
        "the layers' sizes disagree"
    );
    let (nothing, mut builder) = (
        vec![0.0; first.bias.len()],
        Builder::new(labels.clone(), root, system, curve, first.bias)?,
    );
    let attributes = names
        .iter()
        .zip(tables)
        .map(|(name, table)| attribute(&mut builder, name, table, &labels, version))
        .collect::<Result<Vec<_>>>()?;
    let mut rows = 0..;
    for (path, (&attribute, &width)) in paths
        .iter()
        .flat_map(|path| attributes.iter().zip(&widths).map(move |own| (path, own)))
    {
        builder.slot(
            path,
            attribute,
            first.weight.select_rows(rows.by_ref().take(width)),
            &nothing,
            BTreeMap::new(),
        )?;
    }
    let kinds = [Action::Left, Action::Right, Action::Left2, Action::Right2];
    Ok(builder.finish(&output, |action, label| {
        match kinds.iter().position(|&kind| kind == action) {
            Some(kind) => plain + arcs * label + kind,
            None => usize::from(action == Action::Swap),
        }
    }))
}
