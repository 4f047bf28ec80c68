//! A whole model: its parts made or extended, and their losses summed.

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Key, ROOT_LABEL, Rewrite, System};
use arclet_float::{About, Greedy, Lookup, Model, Parser, Weights};
use fastrand::Rng;

use crate::corpus::Example;
use crate::graph::Graph;
use crate::initial::Initialiser;
use crate::{
    Architecture, Corpus, Oracle, Rounding, Settings, biaffine, greedy, joint, segmenter, tagger,
};

const FOREIGN: &str = "only a model that Arclet trained can be trained further";

/// A model with a trained segmenter, and random weights for the rest.
pub(crate) fn create(corpus: &Corpus, settings: &Settings, random: &mut Rng) -> Result<Model> {
    let (is_joint, mut weights) = (settings.arch == Architecture::Joint, Weights::default());
    let vocabulary = if is_joint {
        joint::vocabulary(corpus, settings.words)
    } else {
        corpus.vocabulary(settings.words)
    };
    let mut new = Initialiser {
        weights: &mut weights,
        random,
    };
    let tagger = (!is_joint).then(|| tagger::create(corpus, &vocabulary, settings, &mut new));
    ensure!(
        settings.arch == Architecture::Greedy || corpus.lexicon.clusters.is_empty(),
        "only the greedy architecture reads word clusters"
    );
    let parser = match settings.arch {
        Architecture::Greedy => Parser::Greedy(greedy::features::create(
            corpus,
            &vocabulary,
            settings,
            &mut new,
        )?),
        Architecture::Biaffine => Parser::Biaffine(biaffine::create(corpus, settings, &mut new)),
        Architecture::Joint => {
            Parser::Joint(joint::create(corpus, &vocabulary, settings, &mut new))
        }
    };
    let train = || segmenter::train(corpus, &vocabulary, settings, &mut weights);
    let segmenter = (settings.segmenter > 0).then(train).transpose()?;
    let is_packed = settings.rounding == Rounding::Int4;
    Ok(Model {
        about: About::default(),
        vocabulary,
        segmenter,
        tagger,
        parser,
        is_packed,
        weights,
    })
}

fn is_native(
    Greedy {
        policy, lookups, ..
    }: &Greedy,
) -> bool {
    let reads_forms = |own: &Lookup| {
        (own.recipe.key, own.recipe.rewrite) == (Key::Column(Column::Form), Rewrite::Fold)
    };
    !policy.is_joint && policy.root_label == Some(ROOT_LABEL) && lookups.iter().all(reads_forms)
}

/// The model, with room for what is new in the corpus. Its segmenter stays as it is.
pub(crate) fn extend(
    mut model: Model,
    corpus: &Corpus,
    settings: &Settings,
    random: &mut Rng,
) -> Result<Model> {
    // This also holds a model from a file to the shapes that training counts on.
    arclet_convert::reference(&model)?;
    ensure!(model.parser.greedy().is_none_or(is_native), FOREIGN);
    let Model {
        vocabulary,
        tagger,
        parser,
        weights,
        ..
    } = &mut model;
    let mut new = Initialiser { weights, random };
    if !matches!(parser, Parser::Joint(_)) {
        tagger::extend(
            tagger.as_mut().context(FOREIGN)?,
            vocabulary,
            corpus,
            settings,
            &mut new,
        )?;
    }
    match parser {
        Parser::Greedy(own) => greedy::features::extend(own, corpus, settings, &mut new),
        Parser::Biaffine(own) => biaffine::extend(own, corpus, &mut new),
        Parser::Joint(own) => joint::extend(own, vocabulary, corpus, settings, &mut new),
    }?;
    // It is another model now, under the same licence.
    model.about = About {
        licence: model.about.licence,
        ..About::default()
    };
    model.is_packed = settings.rounding == Rounding::Int4;
    Ok(model)
}

/// The parts that train together.
pub(crate) enum Network {
    Greedy(tagger::Network, Box<greedy::Network>),
    Biaffine(tagger::Network, biaffine::Network),
    Joint(joint::Network),
}

impl Network {
    pub fn new(model: &Model, settings: &Settings) -> Result<Self> {
        let (dropout, system) = (
            settings.dropout,
            model.parser.greedy().map(|parser| parser.policy.system),
        );
        ensure!(
            settings.oracle == Oracle::Static
                || matches!(system, Some(System::ArcStandard | System::ArcEager)),
            "only the greedy architecture, with arc-standard or arc-eager, has a dynamic oracle"
        );
        let tagger = || {
            model
                .tagger
                .as_ref()
                .map(|own| tagger::Network::new(model, own, dropout))
                .context(FOREIGN)
        };
        Ok(match &model.parser {
            Parser::Greedy(own) => Self::Greedy(
                tagger()?,
                greedy::Network::new(own, &model.vocabulary, settings).into(),
            ),
            Parser::Biaffine(own) => Self::Biaffine(
                tagger()?,
                biaffine::Network {
                    layers: own.layers,
                    dropout,
                },
            ),
            Parser::Joint(_) => Self::Joint(joint::Network::new(model, dropout)),
        })
    }

    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<()> {
        match self {
            Self::Greedy(tagger, parser) => {
                let tagged = tagger.forward(graph, examples)?;
                parser.forward(graph, examples, &tagged)
            }
            Self::Biaffine(tagger, parser) => {
                let vectors = tagger
                    .forward(graph, examples)?
                    .vectors
                    .context("the tagger makes no vectors")?;
                parser.forward(graph, examples, vectors)
            }
            Self::Joint(joint) => joint.forward(graph, examples),
        }
    }
}
