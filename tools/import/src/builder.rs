//! Puts a float model together from the parts that all these parsers have.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_core::internal::{
    Action, Attribute, Curve, Function, Key, MAX_LOOKUPS, Policy, Recipe, Rewrite, Selector,
    System, exact_hash,
};
use arclet_float::{
    About, Entry, Greedy, Layer, Linear, Lookup, Model, Parser, Slot, Tensor, TensorName, Weights,
};

const MOST_LABELS: usize = 4096;

/// The steps from the stack or the buffer to a node.
pub(crate) type Path = Vec<(u8, u8)>;

/// Chen and Manning's twelve: l1, r1, l2, r2, l1(l1) and r1(r1), of s0 and then of s1.
pub(crate) fn children() -> impl Iterator<Item = Path> {
    const L: u8 = Selector::LEFT;
    const R: u8 = Selector::RIGHT;
    let steps: [&[_]; 6] = [
        &[(L, 0)],
        &[(R, 0)],
        &[(L, 1)],
        &[(R, 1)],
        &[(L, 0), (L, 0)],
        &[(R, 0), (R, 0)],
    ];
    (0..2).flat_map(move |down| steps.map(|steps| [&[(Selector::STACK, down)], steps].concat()))
}

/// A lookup that takes a string as it is.
pub(crate) fn exact(key: Key, root: usize, unknown: usize) -> Recipe {
    Recipe {
        key,
        rewrite: Rewrite::None,
        backs_off: false,
        root: root as u32,
        unknown: unknown as u32,
    }
}

pub(crate) struct Builder {
    parser: Greedy,
    weights: Weights,
    bias: Vec<f32>,
}

impl Builder {
    /// `root` is the index of the one label that an arc from the root has, if there is only one such arc.
    pub fn new(
        labels: Vec<String>,
        root: Option<usize>,
        system: System,
        curve: Curve,
        bias: Vec<f32>,
    ) -> Result<Self> {
        ensure!(
            labels.len() > usize::from(root.is_some()),
            "the parser has no label for an arc between words"
        );
        ensure!(
            labels.len() <= MOST_LABELS,
            "the parser has more than the limit of {MOST_LABELS} labels"
        );
        ensure!(!bias.is_empty(), "the parser has no hidden units");
        let policy = Policy {
            system,
            root_label: root.map(|root| root as u16 + 1),
            is_joint: true,
        };
        let activation = Function {
            curve,
            limit: f32::MAX,
        };
        let parser = Greedy {
            labels,
            policy,
            arc_labels: Vec::new(),
            activation,
            lookups: Vec::new(),
            nodes: Vec::new(),
            slots: Vec::new(),
        };
        Ok(Self {
            parser,
            weights: Weights::default(),
            bias,
        })
    }

    /// Gives an attribute an embedding for each of its values.
    pub fn embed(&mut self, attribute: Attribute, table: Tensor) -> Attribute {
        self.weights
            .set(TensorName::GreedyEmbeddings(attribute), table);
        attribute
    }

    /// Adds a lookup. Keys come most frequent first, as far as is known, and a repeat replaces the first.
    pub fn look_up<'k>(
        &mut self,
        recipe: Recipe,
        keys: impl IntoIterator<Item = (&'k String, usize)>,
        table: Tensor,
    ) -> Result<Attribute> {
        ensure!(
            self.parser.lookups.len() < MAX_LOOKUPS,
            "the parser reads more than the limit of {MAX_LOOKUPS} columns"
        );
        let ranked: BTreeMap<_, _> = keys
            .into_iter()
            .zip(1u32..)
            .map(|((key, value), rank)| (key, (value as u32, rank)))
            .collect();
        // Zipf's law.
        let total = 1.0 + (ranked.len() as f32).ln_1p();
        let entry = |(key, (value, rank)): (&String, _)| Entry {
            hash: exact_hash(key.chars()),
            value,
            frequency: 1.0 / (rank as f32 * total),
        };
        let attribute = Attribute(Attribute::LOOKUP.0 + self.parser.lookups.len() as u8);
        self.parser.lookups.push(Lookup {
            recipe,
            entries: ranked.into_iter().map(entry).collect(),
        });
        Ok(self.embed(attribute, table))
    }

    /// Adds a slot. `empty` is what it adds when its node is missing: the engine skips such a slot, so
    /// that goes into the bias and comes off every value. `stored` rows stand in for values' products.
    pub fn slot(
        &mut self,
        path: &Path,
        attribute: Attribute,
        weight: Tensor,
        empty: &[f32],
        stored: BTreeMap<u32, &[f32]>,
    ) -> Result<()> {
        ensure!(
            self.parser.nodes.len() + path.len() <= 256,
            "the parser reads more than the limit of 256 nodes"
        );
        let (number, node) = (self.parser.slots.len(), self.parser.node(path));
        self.bias
            .iter_mut()
            .zip(empty)
            .for_each(|(bias, own)| *bias += own);
        self.weights.set_layer(
            Layer::GreedySlot(number),
            Linear {
                weight,
                bias: empty.iter().map(|own| -own).collect(),
            },
        );
        if !stored.is_empty() {
            let values = stored
                .values()
                .flat_map(|row| row.iter().zip(empty).map(|(own, empty)| own - empty))
                .collect();
            self.weights.set(
                TensorName::GreedyStoredRows(number),
                Tensor {
                    columns: empty.len(),
                    values,
                },
            );
        }
        self.parser.slots.push(Slot {
            stored: stored.into_keys().collect(),
            ..Slot::new(node, attribute)
        });
        Ok(())
    }

    /// The model. `class` gives the output that scores an action with the label of some index.
    pub fn finish(mut self, output: &Linear, class: impl Fn(Action, usize) -> usize) -> Model {
        let (
            Policy {
                system, root_label, ..
            },
            hidden,
        ) = (self.parser.policy, self.bias.len());
        let labels: Vec<_> = (1..=self.parser.labels.len() as u16)
            .filter(|&label| Some(label) != root_label)
            .collect();
        // An arc scores as its best label does, so its own output is never read.
        let actions = system.actions().iter().map(|&action| class(action, 0));
        self.weights.set_layer(
            Layer::GreedyActions,
            output.select(&Vec::from_iter(actions)),
        );
        for (number, &action) in system
            .actions()
            .iter()
            .filter(|action| action.is_arc())
            .enumerate()
        {
            let classes = labels
                .iter()
                .map(|&label| class(action, usize::from(label) - 1));
            self.weights.set_layer(
                Layer::GreedyLabels(number),
                output.select(&Vec::from_iter(classes)),
            );
            self.parser.arc_labels.push(labels.clone());
        }
        self.weights.set(
            TensorName::GreedyHiddenBias,
            Tensor {
                columns: hidden,
                values: self.bias,
            },
        );
        let parser = Parser::Greedy(self.parser);
        Model {
            about: About::default(),
            vocabulary: Vec::new(),
            segmenter: None,
            tagger: None,
            parser,
            is_packed: false,
            weights: self.weights,
        }
    }
}
