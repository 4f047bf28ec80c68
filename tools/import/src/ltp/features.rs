//! LTP's feature space: one table of embeddings, in which each attribute has the next range of ids.

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Attribute, BINS, Key, Recipe, Rewrite};
use arclet_float::{Step, Tensor};

use crate::builder::{Builder, Path, children, exact};
use crate::ltp::file::{Clusters, File};

const S0: Step = Step::stack(0);
const S1: Step = Step::stack(1);
const B0: Step = Step::buffer(0);
/// The nodes of the stack and the buffer, in the order of their slots.
const MAIN: [Step; 6] = [S0, S1, Step::stack(2), B0, Step::buffer(1), Step::buffer(2)];

/// An attribute, with the model's feature id for each of its values, and for a missing node.
#[derive(Clone)]
pub(super) struct Feature {
    pub attribute: Attribute,
    pub ids: Vec<usize>,
    pub missing: usize,
}

/// A feature of a node.
pub(super) struct Slot {
    pub path: Path,
    pub feature: Feature,
}

/// The id of a key in an alphabet.
pub(super) fn id(alphabet: &[String], key: &str) -> Result<usize> {
    let id = alphabet.iter().rposition(|listed| listed == key);
    id.with_context(|| format!("an alphabet lacks {key}"))
}

/// The model's slots, in its order. Their lookups and embeddings go into `builder`.
pub(super) fn slots(file: &File, builder: &mut Builder) -> Result<Vec<Slot>> {
    let mut space = Space {
        file,
        builder,
        next: 0,
    };
    let mut slots = Vec::new();
    let mut add = |path: &[Step], features: &[&Feature]| {
        for &feature in features {
            slots.push(Slot {
                path: path.to_vec(),
                feature: feature.clone(),
            });
        }
    };

    let form = space.forms()?;
    let tag = space.tags()?;
    let label = space.labels()?;
    for step in MAIN {
        add(&[step], &[&form, &tag]);
    }
    for path in children() {
        add(&path, &[&form, &tag, &label]);
    }
    if file.has_distance {
        let ids = space.range(BINS + 1)?;
        add(&[S1], &[&space.bins(Attribute::DISTANCE, &ids)]);
    }
    if file.has_valency {
        let ids = space.range(BINS + 1)?;
        let left = space.bins(Attribute::LEFT_VALENCY, &ids);
        let right = space.bins(Attribute::RIGHT_VALENCY, &ids);
        add(&[S0], &[&left, &right]);
        add(&[S1], &[&left, &right]);
    }
    if let Some([four_bits, six_bits, whole]) = &file.clusters {
        let four_bits = space.clusters(four_bits)?;
        let six_bits = space.clusters(six_bits)?;
        let whole = space.clusters(whole)?;
        for step in MAIN {
            add(&[step], &[&whole]);
            if step == S0 || step == B0 {
                add(&[step], &[&four_bits, &six_bits]);
            }
        }
        for path in children() {
            add(&path, &[&whole]);
        }
    }
    Ok(slots)
}

/// Hands out the ranges of feature ids, which follow one another.
struct Space<'s> {
    file: &'s File,
    builder: &'s mut Builder,
    next: usize,
}

impl Space<'_> {
    fn forms(&mut self) -> Result<Feature> {
        let forms = &self.file.forms;
        let ids = self.range(forms.len())?;
        let recipe = self.of_forms(id(forms, "$root")?, id(forms, "$unk")?);
        self.look_up(recipe, forms.iter().zip(0..), ids, id(forms, "$nil")?)
    }

    fn tags(&mut self) -> Result<Feature> {
        let tags = &self.file.tags;
        let mut ids = self.range(tags.len())?;
        // LTP gives an unknown tag the id just before the tags', which is a form's.
        let unknown = if self.file.is_ltp {
            self.file.forms.len() - 1
        } else {
            ids[id(tags, "$unk")?]
        };
        ids.push(unknown);
        let recipe = exact(Key::Column(Column::Upos), id(tags, "$root")?, tags.len());
        self.look_up(recipe, tags.iter().zip(0..), ids, id(tags, "$nil")?)
    }

    /// A word with no head yet has the label of a missing node.
    fn labels(&mut self) -> Result<Feature> {
        let ids = self.range(self.file.labels.len())?;
        let nil = ids[id(&self.file.labels, "$nil")?];
        let relations = &ids[..self.file.relations().len()];
        Ok(self.embed(Attribute::LABEL, [&[nil], relations].concat(), nil))
    }

    /// The last of `ids` is for a missing node.
    fn bins(&mut self, attribute: Attribute, ids: &[usize]) -> Feature {
        self.embed(attribute, ids[..BINS].to_vec(), ids[BINS])
    }

    fn clusters(&mut self, Clusters { alphabet, of_forms }: &Clusters) -> Result<Feature> {
        let forms = &self.file.forms;
        let ids = self.range(alphabet.len())?;
        // A word that has no cluster is given the first.
        let cluster = |form: usize| of_forms.get(&(form as i64)).map_or(0, |&id| id as usize);
        ensure!(
            (0..forms.len()).all(|form| cluster(form) < ids.len()),
            "a word's cluster is not in its alphabet"
        );
        let recipe = self.of_forms(id(alphabet, "$root")?, cluster(id(forms, "$unk")?));
        let keys = forms.iter().zip((0..).map(cluster));
        self.look_up(recipe, keys, ids, id(alphabet, "$nil")?)
    }

    fn of_forms(&self, root: usize, unknown: usize) -> Recipe {
        let rewrite = if self.file.is_ltp {
            Rewrite::FullWidthInitial
        } else {
            Rewrite::None
        };
        Recipe {
            rewrite,
            ..exact(Key::Column(Column::Form), root, unknown)
        }
    }

    fn range(&mut self, count: usize) -> Result<Vec<usize>> {
        let start = self.next;
        self.next += count;
        ensure!(
            self.next <= self.file.embeddings.height(),
            "there are fewer embeddings than features"
        );
        Ok((start..self.next).collect())
    }

    fn table(&self, ids: &[usize]) -> Tensor {
        self.file.embeddings.select_rows(ids.iter().copied())
    }

    fn embed(&mut self, attribute: Attribute, ids: Vec<usize>, missing: usize) -> Feature {
        self.builder.embed(attribute, self.table(&ids));
        Feature {
            attribute,
            ids,
            missing,
        }
    }

    /// `nil` is the value of a missing node.
    fn look_up<'k>(
        &mut self,
        recipe: Recipe,
        keys: impl Iterator<Item = (&'k String, usize)>,
        ids: Vec<usize>,
        nil: usize,
    ) -> Result<Feature> {
        let attribute = self.builder.look_up(recipe, keys, self.table(&ids))?;
        Ok(Feature {
            attribute,
            missing: ids[nil],
            ids,
        })
    }
}
