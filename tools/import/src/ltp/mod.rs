//! The neural parser of LTP 3, and HanLP's port of it.

mod features;
mod fields;
mod file;
mod java;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_core::internal::{Action, Curve, System};
use arclet_float::{Linear, Model};

use self::features::{Slot, id};
use self::fields::Fields;
use self::file::File;
pub(crate) use self::java::{HANLP_BINARY_MAGIC, JavaStream};
use crate::builder::Builder;

/// A cached product that differs from the weights' by more than this is stale, and is kept.
const TOLERANCE: f32 = 1e-4;

pub(crate) fn read(fields: &mut impl Fields) -> Result<Model> {
    let file = File::read(fields)?;
    let relations = file.relations();
    let count = relations.len();
    let mut builder = Builder::new(
        relations.to_vec(),
        Some(id(relations, &file.root)?),
        System::ArcStandard,
        Curve::Cube,
        file.bias.clone(),
    )?;
    let slots = features::slots(&file, &mut builder)?;
    add_slots(&mut builder, &slots, &file)?;
    let class = |action, label| match action {
        Action::Left => 1 + label,
        Action::Right => 1 + count + label,
        _ => 0,
    };
    Ok(builder.finish(&file.output.into(), class))
}

/// LTP adds a cached row in place of its product, even one that training has left behind.
fn add_slots(builder: &mut Builder, slots: &[Slot], file: &File) -> Result<()> {
    let File {
        hidden,
        cache,
        cache_index,
        embeddings,
        ..
    } = file;
    let width = embeddings.columns;
    ensure!(
        hidden.height() == slots.len() * width,
        "the first layer does not fit {} slots",
        slots.len()
    );
    let fits = |&row: &i64| (row as usize) < cache.height() && cache.columns == hidden.columns;
    ensure!(
        cache_index.values().all(fits),
        "the index of cached rows does not fit them"
    );

    for (number, Slot { path, feature }) in slots.iter().enumerate() {
        let layer = Linear::from(hidden.select_rows(number * width..(number + 1) * width));
        let product = |id| layer.apply(embeddings.row(id));
        let stale_row = |id: usize| {
            let &row = cache_index.get(&((id * slots.len() + number) as i64))?;
            let cached = cache.row(row as usize);
            differ(cached, &product(id)).then_some(cached)
        };
        let empty = match stale_row(feature.missing) {
            Some(row) => row.to_vec(),
            None => product(feature.missing),
        };
        let mut stored = BTreeMap::new();
        for (value, &id) in (0..).zip(&feature.ids) {
            if let Some(row) = stale_row(id) {
                stored.insert(value, row);
            }
        }
        builder.slot(path, feature.attribute, layer.weight, &empty, stored)?;
    }
    Ok(())
}

fn differ(a: &[f32], b: &[f32]) -> bool {
    a.iter().zip(b).any(|(a, b)| (a - b).abs() > TOLERANCE)
}
