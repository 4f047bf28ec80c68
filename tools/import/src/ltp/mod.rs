//! The neural parser of LTP 3, and HanLP's port of it.

mod fields;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{
    Action, Attribute, BINS, Curve, Key, Recipe, Rewrite, Selector, System,
};
use arclet_float::{Linear, Model, Tensor};

use self::fields::Fields;
use crate::builder::{Builder, Path, children, exact};

/// A cached product that differs from the weights' by more than this is stale, and is kept.
const TOLERANCE: f32 = 1e-4;

/// An attribute, with the model's feature id for each of its values, and for a missing node.
#[derive(Clone)]
struct Feature {
    attribute: Attribute,
    ids: Vec<usize>,
    missing: usize,
}

/// Hands out the ranges of feature ids, which follow one another.
struct Space {
    builder: Builder,
    embeddings: Tensor,
    next: usize,
}

fn id(alphabet: &[String], key: &str) -> Result<usize> {
    alphabet
        .iter()
        .rposition(|own| own == key)
        .with_context(|| format!("an alphabet lacks {key}"))
}

impl Space {
    fn range(&mut self, count: usize) -> Result<Vec<usize>> {
        self.next += count;
        ensure!(
            self.next <= self.embeddings.height(),
            "there are fewer embeddings than features"
        );
        Ok((self.next - count..self.next).collect())
    }

    fn embed(&mut self, attribute: Attribute, ids: Vec<usize>, missing: usize) -> Feature {
        self.builder
            .embed(attribute, self.embeddings.select_rows(ids.iter().copied()));
        Feature {
            attribute,
            ids,
            missing,
        }
    }

    fn look_up<'k>(
        &mut self,
        recipe: Recipe,
        keys: impl Iterator<Item = (&'k String, usize)>,
        ids: Vec<usize>,
        nil: usize,
    ) -> Result<Feature> {
        let attribute = self.builder.look_up(
            recipe,
            keys,
            self.embeddings.select_rows(ids.iter().copied()),
        )?;
        Ok(Feature {
            attribute,
            missing: ids[nil],
            ids,
        })
    }
}

pub(crate) fn read<F: Fields>(file: &mut F) -> Result<Model> {
    let (_, root, [has_distance, has_valency, has_clusters]) = (
        file.string()?,
        file.string()?,
        [file.switch()?, file.switch()?, file.switch()?],
    );
    let (first, output, embeddings) = (file.transposed()?, file.transposed()?, file.transposed()?);
    let (bias, cache) = (file.vector()?, file.transposed()?);
    let (forms, tags, labels, cached) = (
        file.alphabet()?,
        file.alphabet()?,
        file.alphabet()?,
        file.pairs()?,
    );
    let (count, width) = (labels.len().saturating_sub(2), embeddings.columns);
    ensure!(
        first.columns == bias.len()
            && (output.height(), output.columns) == (bias.len(), 2 * count + 1),
        "the layers' sizes disagree"
    );
    let builder = Builder::new(
        labels[..count].to_vec(),
        Some(id(&labels[..count], &root)?),
        System::ArcStandard,
        Curve::Cube,
        bias,
    )?;
    let mut space = Space {
        builder,
        embeddings,
        next: 0,
    };

    let (rewrite, unknown) = (
        if F::IS_LTP {
            Rewrite::FullWidthInitial
        } else {
            Rewrite::None
        },
        id(&forms, "$unk")?,
    );
    let of_forms = |root, unknown| Recipe {
        rewrite,
        ..exact(Key::Column(Column::Form), root, unknown)
    };
    let ids = space.range(forms.len())?;
    let form = space.look_up(
        of_forms(id(&forms, "$root")?, unknown),
        forms.iter().zip(0..),
        ids,
        id(&forms, "$nil")?,
    )?;
    // LTP gives an unknown tag the id just before the tags', which is a form's.
    let mut ids = space.range(tags.len())?;
    ids.push(if F::IS_LTP {
        forms.len() - 1
    } else {
        ids[id(&tags, "$unk")?]
    });
    let tag = space.look_up(
        exact(Key::Column(Column::Upos), id(&tags, "$root")?, tags.len()),
        tags.iter().zip(0..),
        ids,
        id(&tags, "$nil")?,
    )?;
    let ids = space.range(labels.len())?;
    let nil = ids[id(&labels, "$nil")?];
    let label = space.embed(Attribute::LABEL, [&[nil], &ids[..count]].concat(), nil);

    let main: Vec<Path> = [Selector::STACK, Selector::BUFFER]
        .iter()
        .flat_map(|&step| (0..3).map(move |index| vec![(step, index)]))
        .collect();
    let mut slots: Vec<_> = main
        .iter()
        .flat_map(|path| [&form, &tag].map(|own| (path.clone(), own.clone())))
        .collect();
    slots.extend(
        children().flat_map(|path| [&form, &tag, &label].map(|own| (path.clone(), own.clone()))),
    );
    if has_distance {
        let ids = space.range(BINS + 1)?;
        slots.push((
            main[1].clone(),
            space.embed(Attribute::DISTANCE, ids[..BINS].to_vec(), ids[BINS]),
        ));
    }
    if has_valency {
        let ids = space.range(BINS + 1)?;
        let sides = [Attribute::LEFT_VALENCY, Attribute::RIGHT_VALENCY]
            .map(|own| space.embed(own, ids[..BINS].to_vec(), ids[BINS]));
        slots.extend(
            main[..2]
                .iter()
                .flat_map(|path| sides.clone().map(|own| (path.clone(), own))),
        );
    }
    if has_clusters {
        let mut clusters = Vec::new();
        for alphabet in [file.alphabet()?, file.alphabet()?, file.alphabet()?] {
            let (map, ids) = (file.pairs()?, space.range(alphabet.len())?);
            // A word that has no cluster is given the first.
            let cluster = |form: usize| map.get(&(form as i64)).map_or(0, |&own| own as usize);
            ensure!(
                (0..forms.len()).all(|form| cluster(form) < ids.len()),
                "a word's cluster is not in its alphabet"
            );
            let keys = forms.iter().zip((0..).map(cluster));
            clusters.push(space.look_up(
                of_forms(id(&alphabet, "$root")?, cluster(unknown)),
                keys,
                ids,
                id(&alphabet, "$nil")?,
            )?);
        }
        for path in main.iter().cloned().chain(children()) {
            let kinds = if path == main[0] || path == main[3] {
                &[2, 0, 1][..]
            } else {
                &[2]
            };
            slots.extend(
                kinds
                    .iter()
                    .map(|&kind| (path.clone(), clusters[kind].clone())),
            );
        }
    }

    ensure!(
        first.height() == slots.len() * width,
        "the first layer does not fit {} slots",
        slots.len()
    );
    add_slots(&mut space, &slots, &first, &cache, &cached)?;
    Ok(space
        .builder
        .finish(&output.into(), |action, label| match action {
            Action::Left => 1 + label,
            Action::Right => 1 + count + label,
            _ => 0,
        }))
}

/// LTP adds a `cached` row in place of its product, even one that training has left behind.
fn add_slots(
    space: &mut Space,
    slots: &[(Path, Feature)],
    first: &Tensor,
    cache: &Tensor,
    cached: &HashMap<i64, i64>,
) -> Result<()> {
    let fits = |&row: &i64| (row as usize) < cache.height() && cache.columns == first.columns;
    ensure!(
        cached.values().all(fits),
        "the index of cached rows does not fit them"
    );
    let width = space.embeddings.columns;
    for (number, (path, feature)) in slots.iter().enumerate() {
        let layer = Linear::from(first.select_rows(number * width..(number + 1) * width));
        let product = |id| layer.apply(space.embeddings.row(id));
        let stale = |id: usize| {
            let row = cache.row(*cached.get(&((id * slots.len() + number) as i64))? as usize);
            row.iter()
                .zip(product(id))
                .any(|(stored, own)| (stored - own).abs() > TOLERANCE)
                .then_some(row)
        };
        let empty = stale(feature.missing).map_or_else(|| product(feature.missing), Vec::from);
        let stored: BTreeMap<_, _> = (0..)
            .zip(&feature.ids)
            .filter_map(|(value, &id)| Some((value, stale(id)?)))
            .collect();
        space
            .builder
            .slot(path, feature.attribute, layer.weight, &empty, stored)?;
    }
    Ok(())
}
