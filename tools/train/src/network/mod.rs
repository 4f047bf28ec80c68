//! A whole model: its parts made or extended, and their losses summed.

#[cfg(test)]
mod agreement;
pub(crate) mod narrowing;

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Key, ROOT_LABEL, Rewrite, System};
use arclet_float::{
    About, Form, Greedy, Lookup, Model, Orthography, Parser, Segmenter, TensorName, Weights,
};
use fastrand::Rng;

use self::narrowing::Narrowing;
use crate::corpus::Corpus;
use crate::corpus::example::Example;
use crate::learning::graph::Graph;
use crate::learning::initialiser::Initialiser;
use crate::parsers::{biaffine, greedy, joint};
use crate::settings::{Architecture, Oracle, Part, Rounding, Settings};
use crate::words::{segmenter, tagger};

const FOREIGN: &str = "only a model that Arclet trained can take part in a training";

/// A model to go on training.
pub struct Initial {
    /// The model.
    pub model: Model,
    /// Its parts that are made anew, as the settings describe them.
    pub relearnt: Vec<Part>,
    /// Those that lose some of their units.
    pub narrowings: Vec<Narrowing>,
}

/// A model with a trained segmenter, and random weights for the rest.
pub(crate) fn create(corpus: &Corpus, settings: &Settings, random: &mut Rng) -> Result<Model> {
    ensure!(
        settings.arch == Architecture::Greedy || corpus.lexicon.clusters.is_empty(),
        "only the greedy architecture reads word clusters"
    );
    let is_joint = settings.arch == Architecture::Joint;
    let vocabulary = if is_joint {
        joint::vocabulary::choose(corpus, settings.words)
    } else {
        corpus.vocabulary(settings.words)
    };
    let mut weights = Weights::default();
    let new = &mut Initialiser {
        weights: &mut weights,
        random,
    };
    let tagger = (!is_joint)
        .then(|| tagger::create(corpus, &vocabulary, settings, new))
        .transpose()?;
    let parser = match settings.arch {
        Architecture::Greedy => {
            Parser::Greedy(greedy::shape::create(corpus, &vocabulary, settings, new)?)
        }
        Architecture::Biaffine => Parser::Biaffine(biaffine::create(corpus, settings, new)),
        Architecture::Joint => {
            Parser::Joint(joint::shape::create(corpus, &vocabulary, settings, new))
        }
    };
    let mut orthography = Orthography::default();
    let segmenter = train_segmenter(
        corpus,
        &vocabulary,
        settings,
        &mut orthography,
        &mut weights,
    )?;
    Ok(Model {
        about: About::default(),
        vocabulary,
        segmenter,
        orthography,
        tagger,
        parser,
        is_packed: settings.rounding == Rounding::Int4,
        morphology: Default::default(),
        weights,
    })
}

/// `None` if the settings ask for none.
fn train_segmenter(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    orthography: &mut Orthography,
    weights: &mut Weights,
) -> Result<Option<Segmenter>> {
    let train = || segmenter::train(corpus, vocabulary, settings, orthography, weights);
    (settings.segmenter > 0).then(train).transpose()
}

/// The model, with room for what is new in the corpus. Its segmenter stays as it is, unless that is
/// relearnt.
pub(crate) fn extend(
    Initial {
        mut model,
        relearnt,
        narrowings,
    }: Initial,
    corpus: &Corpus,
    settings: &Settings,
    random: &mut Rng,
) -> Result<Model> {
    check_trainable(&model)?;
    let vocabulary = &mut model.vocabulary;
    let new = &mut Initialiser {
        weights: &mut model.weights,
        random,
    };
    if !matches!(model.parser, Parser::Joint(_)) {
        let tagger = model.tagger.as_mut().context(FOREIGN)?;
        tagger::extend(tagger, vocabulary, corpus, settings, new)?;
    }
    match &mut model.parser {
        Parser::Greedy(parser) if relearnt.contains(&Part::Parser) => {
            new.weights.take(TensorName::is_greedy);
            let settings = Settings {
                projection: tagger::vector_width(new.weights),
                lstm: 0,
                ..*settings
            };
            *parser = greedy::shape::create(corpus, vocabulary, &settings, new)?;
        }
        Parser::Greedy(parser) => greedy::shape::extend(parser, corpus, settings, new)?,
        Parser::Biaffine(parser) => biaffine::extend(parser, corpus, new)?,
        Parser::Joint(parser) => joint::shape::extend(parser, vocabulary, corpus, settings, new)?,
    }
    narrowing::narrow(&mut model, &narrowings, corpus)?;
    if model.tagger.is_some() {
        let weights = &mut model.weights;
        tagger::add_second_task(corpus, settings, &mut Initialiser { weights, random })?;
    }
    if relearnt.contains(&Part::Morphology) {
        model.morphology = Default::default();
    }
    if relearnt.contains(&Part::Segmenter) {
        let Model {
            vocabulary,
            orthography,
            weights,
            ..
        } = &mut model;
        weights.take(TensorName::is_segmenter);
        model.segmenter = train_segmenter(corpus, vocabulary, settings, orthography, weights)?;
    }
    // It is another model now, under the same licence.
    model.about = About {
        licence: model.about.licence,
        ..About::default()
    };
    model.is_packed = settings.rounding == Rounding::Int4;
    Ok(model)
}

/// Holds a model from a file to the shapes that training counts on.
pub(crate) fn check_trainable(model: &Model) -> Result<()> {
    arclet_convert::reference(model)?;
    ensure!(model.parser.greedy().is_none_or(is_native), FOREIGN);
    Ok(())
}

fn is_native(parser: &Greedy) -> bool {
    let reads_forms = |lookup: &Lookup| {
        lookup.recipe.key == Key::Column(Column::Form) && lookup.recipe.rewrite == Rewrite::Fold
    };
    !parser.policy.scores_labelled_actions
        && parser.policy.root_label == Some(ROOT_LABEL)
        && parser.lookups.iter().all(reads_forms)
}

/// The parts that train together.
pub(crate) enum Network {
    Greedy(tagger::Network, Box<greedy::Network>),
    Biaffine(tagger::Network, biaffine::Network),
    Joint(joint::Network),
}

impl Network {
    pub fn new(model: &Model, settings: &Settings) -> Result<Self> {
        let system = model.parser.greedy().map(|parser| parser.policy.system);
        ensure!(
            settings.oracle == Oracle::Static
                || matches!(system, Some(System::ArcStandard | System::ArcEager)),
            "only the greedy architecture, with arc-standard or arc-eager, has a dynamic oracle"
        );
        let dropout = settings.dropout;
        let tagger = || {
            let tagger = model.tagger.as_ref().context(FOREIGN)?;
            anyhow::Ok(tagger::Network::new(model, tagger, settings))
        };
        Ok(match &model.parser {
            Parser::Greedy(parser) => {
                let parser = greedy::Network::new(parser, &model.vocabulary, settings);
                Self::Greedy(tagger()?, Box::new(parser))
            }
            Parser::Biaffine(parser) => {
                Self::Biaffine(tagger()?, biaffine::Network::new(parser, dropout))
            }
            Parser::Joint(_) => Self::Joint(joint::Network::new(model, dropout)),
        })
    }

    /// Adds the loss of these sentences to the graph.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<()> {
        match self {
            Self::Greedy(tagger, parser) => {
                let tagged = tagger.forward(graph, examples)?;
                parser.forward(graph, examples, &tagged)
            }
            Self::Biaffine(tagger, parser) => {
                let tagged = tagger.forward(graph, examples)?;
                parser.forward(graph, examples, tagged.vectors()?)
            }
            Self::Joint(joint) => joint.forward(graph, examples),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learning::graph::Variables;
    use crate::settings::preset::Preset;

    /// The gradients pass through two operations of this crate's own, so they are held to finite
    /// differences.
    #[test]
    fn each_tensors_gradient_is_the_slope_of_the_loss() {
        const STEP: f32 = 0.003;
        let corpus = Corpus::toy();
        for arch in [
            Architecture::Greedy,
            Architecture::Biaffine,
            Architecture::Joint,
        ] {
            let settings = Settings {
                segmenter: 0,
                projection: 16,
                lstm: 16,
                ..Settings::of(arch, Preset::Tiny).unwrap()
            };
            let model = create(&corpus, &settings, &mut Rng::with_seed(1)).unwrap();
            let network = Network::new(&model, &settings).unwrap();
            let run = |weights: &Weights| {
                let variables = Variables::of(weights, Rounding::None).unwrap();
                let mut graph = Graph::new(&variables, 1);
                network.forward(&mut graph, &corpus.gold).unwrap();
                (graph.loss, graph.backward(1.0).unwrap())
            };
            let (_, gradients) = run(&model.weights);
            assert!(gradients.len() > 10);
            for (name, gradient) in gradients {
                let length = gradient
                    .iter()
                    .map(|slope| slope * slope)
                    .sum::<f32>()
                    .sqrt();
                let loss_after = |step: f32| {
                    let mut weights = model.weights.clone();
                    let values = &mut weights.get_mut(name).unwrap().values;
                    for (weight, slope) in values.iter_mut().zip(&gradient) {
                        *weight += step * slope / length.max(1e-9);
                    }
                    let (loss, _) = run(&weights);
                    loss
                };
                let slope = (loss_after(STEP) - loss_after(-STEP)) as f32 / (2.0 * STEP);
                assert!(
                    (slope - length).abs() < 0.01 + 0.05 * length,
                    "{arch:?} {name}: {length}, and by differences {slope}"
                );
            }
        }
    }
}
