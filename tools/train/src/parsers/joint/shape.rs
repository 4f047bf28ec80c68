//! Makes a joint model's tensors, and fits them to a corpus.

use anyhow::Result;
use arclet_core::internal::joint::{FOCUS, GRAMS, SHIFT, UNKNOWN_ROWS};
use arclet_float::{Form, Joint, Layer};

use crate::corpus::Corpus;
use crate::learning::initialiser::Initialiser;
use crate::learning::lstm::Gate;
use crate::parsers::joint::vocabulary;
use crate::settings::{Settings, Stack};
use crate::words::pretrained;
use crate::words::vocabulary::add_forms;

const ARC_EMBEDDING: usize = 16;
/// How widely a new embedding of a tag or an arc varies.
const DEVIATION: f32 = 0.5;

/// A model with random weights.
pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Joint {
    let Settings {
        embedding,
        units,
        hidden,
        stack,
        ..
    } = *settings;
    create_strings(corpus, vocabulary, embedding, new);
    new.bilstm(Layer::JointGrams, GRAMS * embedding, units);
    new.layer(Layer::JointFirstContext, FOCUS * 2 * units, hidden);
    new.layer(Layer::JointSecondContext, hidden, hidden);
    let top_of_stack = if stack == Stack::None { 0 } else { units };
    new.layer(Layer::JointDecision, hidden + top_of_stack, hidden);
    for (layer, classes) in scorers(corpus) {
        new.layer(layer, hidden, classes);
    }
    if stack != Stack::None {
        create_stack(corpus, settings, new);
    }
    if stack == Stack::Tree {
        create_tree_cell(corpus, units, new);
    }
    description(corpus)
}

fn create_strings(corpus: &Corpus, vocabulary: &[Form], width: usize, new: &mut Initialiser) {
    let lexicon = &corpus.lexicon;
    let folded_hash = |form: &Form| *lexicon.spellings.get(&form.hash).unwrap_or(&form.hash);
    let hashes: Vec<_> = vocabulary.iter().map(folded_hash).collect();
    let mut table = new.noise(UNKNOWN_ROWS + vocabulary.len(), width, 0.3);
    pretrained::seed(lexicon, &mut table, UNKNOWN_ROWS, &hashes, new);
    new.weights.set(Layer::JointStrings.weight(), table);
}

fn create_stack(corpus: &Corpus, settings: &Settings, new: &mut Initialiser) {
    let Settings {
        embedding,
        tag_embedding,
        projection,
        units,
        ..
    } = *settings;
    new.layer(Layer::JointWord, embedding + tag_embedding, projection);
    new.lstm(Layer::JointStack, projection, units);
    if tag_embedding > 0 {
        new.tensor(
            Layer::JointTags.weight(),
            corpus.tags.len(),
            tag_embedding,
            DEVIATION,
        );
    }
}

fn create_tree_cell(corpus: &Corpus, units: usize, new: &mut Initialiser) {
    new.tensor(
        Layer::JointArcs.weight(),
        2 * arc_labels(corpus),
        ARC_EMBEDDING,
        DEVIATION,
    );
    // The two forget gates start at a half each, and the weights small: a subtree reaches the
    // element beneath it by three ways, and gradients would multiply at every level.
    let inputs = ARC_EMBEDDING + 3 * units;
    let deviation = 0.3 / (units as f32).sqrt();
    new.table(Layer::JointTree, inputs, Gate::COUNT * units, deviation);
    new.layer(Layer::JointForget, inputs, units);
}

/// Makes room for the strings, tags and labels of a corpus that numbers the last two as the model
/// does.
pub(crate) fn extend(
    joint: &mut Joint,
    known: &mut Vec<Form>,
    corpus: &Corpus,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    let strings = new.weights.get_mut(Layer::JointStrings.weight())?;
    let forms = vocabulary::choose(corpus, settings.words);
    add_forms(forms, known, strings, UNKNOWN_ROWS - 1);

    let hidden = new.weights.get(Layer::JointMoves.weight())?.height();
    for (layer, classes) in scorers(corpus) {
        new.widen(layer, hidden, classes)?;
    }
    if new.weights.has_layer(Layer::JointTags) {
        new.lengthen(Layer::JointTags.weight(), corpus.tags.len(), DEVIATION)?;
    }
    if new.weights.has_layer(Layer::JointArcs) {
        // In each direction, a new label starts out as a copy of the last old one.
        let old = joint.labels.len() - 1;
        let labels = arc_labels(corpus);
        let source = |row: usize| row / labels * old + (row % labels).min(old - 1);
        let arcs = new.weights.get_mut(Layer::JointArcs.weight())?;
        *arcs = arcs.select_rows((0..2 * labels).map(source));
    }
    *joint = description(corpus);
    Ok(())
}

fn description(corpus: &Corpus) -> Joint {
    Joint {
        tags: corpus.tags.clone(),
        labels: corpus.labels.clone(),
    }
}

/// How many labels an arc between words can have: all but the root's.
fn arc_labels(corpus: &Corpus) -> usize {
    corpus.labels.len() - 1
}

/// The layers that score, each with its number of classes.
fn scorers(corpus: &Corpus) -> [(Layer, usize); 3] {
    [
        (Layer::JointMoves, SHIFT + corpus.tags.len()),
        (Layer::JointLeftLabels, arc_labels(corpus)),
        (Layer::JointRightLabels, arc_labels(corpus)),
    ]
}
