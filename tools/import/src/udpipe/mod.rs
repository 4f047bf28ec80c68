//! The Parsito parser inside a UDPipe 1 model.

mod container;
mod parsito;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use arclet_core::Column;
use arclet_core::internal::{Attribute, Key, Recipe, Rewrite};
use arclet_float::{Model, Tensor};

use self::container::Container;
pub(crate) use self::container::is_model;
use self::parsito::{Embeddings, Parsito};
use crate::builder::{Builder, exact};
use crate::bytes::Bytes;

pub(crate) fn read(bytes: &[u8]) -> Result<Model> {
    let Container { version, parser } = Container::read(bytes)?;
    Bytes::new(&parser.unpack()?)
        .within(|file| model(Parsito::read(file)?, version))
        .context("the unpacked parser")
}

/// `version` is that of the container.
fn model(parser: Parsito, version: usize) -> Result<Model> {
    let Parsito {
        labels,
        classes,
        hidden,
        ..
    } = parser;
    // A missing node adds nothing.
    let empty = vec![0.0; hidden.bias.len()];
    let mut builder = Builder::new(
        labels.clone(),
        parser.root,
        classes.system,
        parser.curve,
        hidden.bias,
    )?;
    let mut widths = Vec::new();
    let mut attributes = Vec::new();
    for embeddings in parser.embeddings {
        widths.push(embeddings.table.columns);
        attributes.push(add_attribute(&mut builder, embeddings, &labels, version)?);
    }

    let mut rows = hidden.weight.rows();
    for path in &parser.nodes {
        for (&attribute, &width) in attributes.iter().zip(&widths) {
            let weight = Tensor::from_rows(rows.by_ref().take(width));
            builder.slot(path, attribute, weight, &empty, BTreeMap::new())?;
        }
    }
    Ok(builder.finish(&parser.output, |action, label| {
        classes.number(action, label)
    }))
}

fn add_attribute(
    builder: &mut Builder,
    embeddings: Embeddings,
    labels: &[String],
    version: usize,
) -> Result<Attribute> {
    let Embeddings {
        attribute,
        keys,
        table,
    } = embeddings;
    let unknown = keys.len();
    let rows: BTreeMap<_, _> = keys.iter().map(String::as_str).zip(0..).collect();
    let row = |key: &str| {
        let found = rows.get(key).or(rows.get(&*key.to_lowercase()));
        found.copied().unwrap_or(unknown)
    };
    if attribute == "deprel" {
        // A word with no head yet has the empty label.
        let names = [""].into_iter().chain(labels.iter().map(String::as_str));
        return Ok(builder.embed(Attribute::LABEL, table.select_rows(names.map(row))));
    }

    let key = key(&attribute)?;
    let root = match key {
        Key::UposAndFeats => row("<root><root>"),
        _ => row("<root>"),
    };
    let recipe = Recipe {
        rewrite: rewrite(key, version),
        backs_off: true,
        ..exact(key, root, unknown)
    };
    let mut listed: Vec<_> = keys.iter().zip(0..).collect();
    // UDPipe reads a blank tag as the empty string.
    let blank = String::from("_");
    if key.tag().is_some() {
        listed.push((&blank, row("")));
    }
    builder.look_up(recipe, listed, table)
}

fn key(attribute: &str) -> Result<Key> {
    Ok(match attribute {
        "form" => Key::Column(Column::Form),
        "lemma" => Key::Column(Column::Lemma),
        "lemma_id" => Key::LemmaId,
        "universal_tag" => Key::Column(Column::Upos),
        "tag" => Key::Column(Column::Xpos),
        "feats" => Key::Column(Column::Feats),
        "universal_tag_feats" => Key::UposAndFeats,
        _ => bail!("the attribute {attribute:?} is not supported"),
    })
}

/// How each version of UDPipe's models normalises a column.
fn rewrite(key: Key, version: usize) -> Rewrite {
    match key {
        Key::Column(Column::Form) if version == 2 => Rewrite::SpacesAndArabic('\u{1}'),
        Key::Column(Column::Form) if version == 3 => Rewrite::SpacesAndArabic('\u{a0}'),
        Key::Column(Column::Lemma) if version == 3 => Rewrite::Spaces('\u{a0}'),
        _ => Rewrite::None,
    }
}
