//! Puts a float model together from the parts that all these parsers have.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_core::internal::{
    Action, Attribute, Curve, Function, Key, MAX_LOOKUPS, Policy, Recipe, Rewrite, System,
    exact_hash,
};
use arclet_float::{
    About, Entry, Greedy, Layer, Linear, Lookup, Model, Orthography, Parser, Slot, Step, Tensor,
    TensorName, Weights,
};

const MOST_LABELS: usize = 4096;
/// A selector names an earlier one in a byte.
const MOST_NODES: usize = 256;

/// The steps from the stack or the buffer to a node.
pub(crate) type Path = Vec<Step>;

/// Chen and Manning's twelve: l1, r1, l2, r2, l1(l1) and r1(r1), of s0 and then of s1.
pub(crate) fn children() -> Vec<Path> {
    let mut paths = Vec::new();
    for word in [Step::stack(0), Step::stack(1)] {
        paths.extend([
            vec![word, Step::left(0)],
            vec![word, Step::right(0)],
            vec![word, Step::left(1)],
            vec![word, Step::right(1)],
            vec![word, Step::left(0), Step::left(0)],
            vec![word, Step::right(0), Step::right(0)],
        ]);
    }
    paths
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

/// A transition-based parser, part by part.
pub(crate) struct Builder {
    parser: Greedy,
    weights: Weights,
    /// That of the hidden layer.
    bias: Vec<f32>,
}

impl Builder {
    /// `root` is the index of the one label that an arc from the root has, if there is only one
    /// such arc.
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
        let parser = Greedy {
            labels,
            policy: Policy {
                system,
                root_label: root.map(|root| root as u16 + 1),
                scores_labelled_actions: true,
            },
            arc_labels: Vec::new(),
            activation: Function {
                curve,
                limit: f32::MAX,
            },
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

    /// Adds a lookup, from each key and its row of `table`. Keys come most frequent first, as far
    /// as is known, and a repeat replaces the first.
    pub fn look_up<'k>(
        &mut self,
        recipe: Recipe,
        keys: impl IntoIterator<Item = (&'k String, usize)>,
        table: Tensor,
    ) -> Result<Attribute> {
        struct Ranked {
            row: usize,
            rank: u32,
        }
        ensure!(
            self.parser.lookups.len() < MAX_LOOKUPS,
            "the parser reads more than the limit of {MAX_LOOKUPS} columns"
        );
        let mut ranked = BTreeMap::new();
        for (rank, (key, row)) in (1..).zip(keys) {
            ranked.insert(key, Ranked { row, rank });
        }
        // The files have no counts, so Zipf's law guesses them from the ranks.
        let total = 1.0 + (ranked.len() as f32).ln_1p();
        let mut entries = Vec::new();
        for (key, Ranked { row, rank }) in ranked {
            entries.push(Entry {
                hash: exact_hash(key.chars()),
                value: row as u32,
                frequency: 1.0 / (rank as f32 * total),
            });
        }
        let attribute = self.parser.add_lookup(Lookup { recipe, entries });
        Ok(self.embed(attribute, table))
    }

    /// Adds a slot. `empty` is what it adds when its node is missing: the engine skips such a slot,
    /// so that goes into the bias and comes off every value. `stored` rows stand in for values'
    /// products.
    pub fn slot(
        &mut self,
        path: &[Step],
        attribute: Attribute,
        weight: Tensor,
        empty: &[f32],
        stored: BTreeMap<u32, &[f32]>,
    ) -> Result<()> {
        ensure!(
            self.parser.nodes.len() + path.len() <= MOST_NODES,
            "the parser reads more than the limit of {MOST_NODES} nodes"
        );
        let number = self.parser.slots.len();
        for (bias, empty) in self.bias.iter_mut().zip(empty) {
            *bias += empty;
        }
        let bias = empty.iter().map(|empty| -empty).collect();
        self.weights
            .set_layer(Layer::GreedySlot(number), Linear { weight, bias });
        if !stored.is_empty() {
            let mut rows = Tensor::zeros(0, empty.len());
            for row in stored.values() {
                rows.values
                    .extend(row.iter().zip(empty).map(|(sum, empty)| sum - empty));
            }
            self.weights.set(TensorName::GreedyStoredRows(number), rows);
        }
        let node = self.parser.node(path);
        self.parser.slots.push(Slot {
            stored: stored.into_keys().collect(),
            ..Slot::new(node, attribute)
        });
        Ok(())
    }

    /// The model. `class` gives the output that scores an action with the label of some index.
    pub fn finish(self, output: &Linear, class: impl Fn(Action, usize) -> usize) -> Model {
        let Self {
            mut parser,
            mut weights,
            bias,
        } = self;
        weights.set(TensorName::GreedyHiddenBias, Tensor::from_row(bias));
        let actions = parser.policy.system.actions();
        // An arc scores as its best label does, so its own output is never read.
        let classes = Vec::from_iter(actions.iter().map(|&action| class(action, 0)));
        weights.set_layer(Layer::GreedyActions, output.select(&classes));

        let mut labels = Vec::from_iter(1..=parser.labels.len() as u16);
        labels.retain(|&label| Some(label) != parser.policy.root_label);
        for (number, &action) in actions.iter().filter(|action| action.is_arc()).enumerate() {
            let classes: Vec<_> = labels
                .iter()
                .map(|&label| class(action, usize::from(label) - 1))
                .collect();
            weights.set_layer(Layer::GreedyLabels(number), output.select(&classes));
            parser.arc_labels.push(labels.clone());
        }
        Model {
            about: About::default(),
            vocabulary: Vec::new(),
            segmenter: None,
            orthography: Orthography::default(),
            morphology: Default::default(),
            tagger: None,
            parser: Parser::Greedy(parser),
            is_packed: false,
            weights,
        }
    }
}
