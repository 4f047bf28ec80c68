//! Soft labels: a larger model scores each choice, and the new one learns those scores beside the
//! right answer (Hinton, Vinyals and Dean, 2015).

use anyhow::{Result, bail, ensure};
use arclet_float::{Greedy, Layer, Model, Parser};

use crate::corpus::example::Example;
use crate::learning::graph::{Graph, SoftLabels, Variables};
use crate::learning::loss::Verdict;
use crate::network::{self, Network};
use crate::settings::{Rounding, Settings};

/// The score of a relation that the teacher never gives.
const IMPOSSIBLE: f32 = f32::MIN;

/// A model whose scores are learnt.
pub(super) struct SoftTeacher {
    network: Network,
    variables: Variables,
    /// For each greedy action that adds an arc, the teacher's class for each of the student's.
    label_classes: Vec<Vec<Option<usize>>>,
}

impl SoftTeacher {
    /// Fails unless the two models face the same choices in a sentence.
    pub fn new(teacher: &Model, student: &Model, settings: &Settings) -> Result<Self> {
        network::check_trainable(teacher)?;
        let label_classes = match (&teacher.parser, &student.parser) {
            (Parser::Greedy(theirs), Parser::Greedy(ours)) => {
                ensure!(
                    theirs.policy.system == ours.policy.system,
                    "the two models have different transition systems"
                );
                label_classes(theirs, ours)
            }
            (Parser::Biaffine(_), Parser::Biaffine(_)) => Vec::new(),
            _ => bail!("both models must be greedy, or both biaffine"),
        };
        let tags = |model: &Model| model.tagger.as_ref().map(|tagger| tagger.tags.clone());
        ensure!(
            teacher.parser.labels() == student.parser.labels() && tags(teacher) == tags(student),
            "the two models must have the same tags and relations, in the same order, as they do \
             when both come from one treebank"
        );
        ensure!(
            settings.mistakes == 0.0,
            "`mistakes` must be 0, or each model would make its own"
        );

        let without_noise = Settings {
            dropout: 0.0,
            affix_dropout: 0.0,
            ..*settings
        };
        Ok(Self {
            network: Network::new(teacher, &without_noise)?,
            variables: Variables::of(&teacher.weights, Rounding::None)?,
            label_classes,
        })
    }

    /// The teacher's scores of the choices that the student will face in these sentences.
    pub fn label(&self, examples: &[Example]) -> Result<SoftLabels> {
        let mut labels = SoftLabels::new();
        let mut record = |layer, scores: &[f32], _: &[Verdict]| match layer {
            Layer::TaggerOutput
            | Layer::GreedyActions
            | Layer::BiaffineArcQuery
            | Layer::BiaffineLabels => {
                labels.entry(layer).or_default().extend(scores);
            }
            Layer::GreedyLabels(action) => {
                let classes = self.label_classes[action].iter();
                let scores = classes.map(|class| class.map_or(IMPOSSIBLE, |class| scores[class]));
                labels.entry(layer).or_default().extend(scores);
            }
            _ => {}
        };
        let mut graph = Graph::new(&self.variables, 0);
        graph.drops_words = false;
        graph.observer = Some(&mut record);
        self.network.forward(&mut graph, examples)?;
        Ok(labels)
    }
}

/// See [`SoftTeacher::label_classes`].
fn label_classes(teacher: &Greedy, student: &Greedy) -> Vec<Vec<Option<usize>>> {
    let classes = |(ours, theirs): (&Vec<u16>, &Vec<u16>)| {
        let class = |label| theirs.iter().position(|other| other == label);
        ours.iter().map(class).collect()
    };
    let labellers = student.arc_labels.iter().zip(&teacher.arc_labels);
    labellers.map(classes).collect()
}
