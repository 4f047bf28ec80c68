//! The flags of `arclet train`.

use std::path::PathBuf;

use arclet_files::Format;
use arclet_train::{Architecture, Narrowing, Oracle, Part, Preset, System};

const EXAMPLES: &str = "\
Examples:
  arclet train --text my-commands.txt -o mine.arclet
  arclet train train.conllu --dev dev.conllu -o mine.safetensors
  arclet train a.conllu b.conllu --dev dev.conllu -o mine.safetensors --preset tiny --set epochs=60
  arclet train corrected.conllu --dev dev.conllu -o mine.safetensors --init en
  arclet train train.conllu --dev dev.conllu -o mine.safetensors --teacher en-large --text news.txt";

/// Train a model on a treebank, or on plain text that a teacher labels
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The sentences to learn from. With none, the teacher's trees of --text stand in
    #[arg(
        required_unless_present = "text",
        requires = "dev",
        value_name = "TRAIN.conllu"
    )]
    pub(super) train: Vec<PathBuf>,
    /// Other sentences, which choose the best epoch
    #[arg(long, value_name = "DEV.conllu")]
    pub(super) dev: Option<PathBuf>,
    /// Where to keep the best checkpoint. A file that is there stays until the training has finished.
    /// With no treebank, a name that ends in .arclet gets a blob
    #[arg(short, long, value_name = "MODEL.safetensors")]
    pub(super) output: PathBuf,
    /// The kind of parser [default: greedy]
    #[arg(long)]
    pub(super) arch: Option<Architecture>,
    /// Go on from where the same command was interrupted, if it was
    #[arg(long)]
    pub(super) resume: bool,
    /// The model's size [default: small, but tiny with no treebank]
    #[arg(long)]
    pub(super) preset: Option<Preset>,
    /// One seed gives one model
    #[arg(long, default_value = "1")]
    pub(super) seed: u64,
    /// The parser's moves [default: arc-standard]
    #[arg(long)]
    pub(super) system: Option<System>,
    /// Which configurations to learn from [default: dynamic, where the parser has it]
    #[arg(long)]
    pub(super) oracle: Option<Oracle>,
    /// Go on training a checkpoint, a blob or a shipped model. Its shape and its moves stay
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["clusters", "vectors"])]
    pub(super) init: Option<String>,
    /// A part of the --init model to make anew, as the preset and the flags describe it
    #[arg(long, value_name = "PART", value_delimiter = ',', requires = "init")]
    pub(super) relearn: Vec<Part>,
    /// Make the --init model faster, by cutting down its tagger, projection, lstm, hidden or labels. Of a biaffine one, its units
    #[arg(
        long,
        value_name = "PART=WIDTH",
        value_delimiter = ',',
        requires = "init"
    )]
    pub(super) narrow: Vec<Narrowing>,
    /// Learn only lemmas and features, for the --init model as it is. A blob gives a blob
    #[arg(long, requires = "init", conflicts_with_all = ["relearn", "narrow", "resume", "grammar", "silver"])]
    pub(super) only_morphology: bool,
    /// Change one of the preset's settings
    #[arg(long = "set", value_name = "NAME=VALUE")]
    pub(super) changes: Vec<String>,
    /// Brown clusters, as lines of a path, a word and a count
    #[arg(long, value_name = "FILE")]
    pub(super) clusters: Option<PathBuf>,
    /// Pretrained vectors, as a word2vec, GloVe or fastText text file
    #[arg(long, value_name = "FILE")]
    pub(super) vectors: Option<PathBuf>,
    /// A grammar that generates more sentences to learn from
    #[arg(long, value_name = "FILE")]
    pub(super) grammar: Option<PathBuf>,
    /// Sentences that another parser labelled, to learn from as well
    #[arg(long, value_name = "FILE.conllu")]
    pub(super) silver: Vec<PathBuf>,
    /// A model to learn from as well: it labels --text, or else the treebank. Several of them vote
    /// [default with no treebank: en-biaffine]
    #[arg(long, value_name = "MODEL")]
    pub(super) teacher: Vec<String>,
    /// A larger model of the same kind and treebank, whose scores of each choice are learnt too
    #[arg(long, value_name = "MODEL", conflicts_with = "only_morphology")]
    pub(super) soft_labels: Option<String>,
    /// Text for the teacher to label
    #[arg(long, value_name = "FILE")]
    pub(super) text: Vec<PathBuf>,
    /// The format of --text [default: text, but lines with no treebank]
    #[arg(long)]
    pub(super) from: Option<Format>,
    /// Sentences to keep out of what models labelled, such as a test split. --dev always is
    #[arg(long, value_name = "FILE.conllu")]
    pub(super) hold_out: Vec<PathBuf>,
}

impl Arguments {
    /// Whether there is no treebank, so that a teacher's trees must stand in for one.
    pub(super) fn is_text_only(&self) -> bool {
        self.train.is_empty()
    }

    /// The files that the output must not replace.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = Vec::from_iter(self.dev.clone());
        for paths in [&self.train, &self.silver, &self.text, &self.hold_out] {
            inputs.extend_from_slice(paths);
        }
        inputs.extend(self.grammar.clone());
        inputs.extend(self.clusters.clone());
        inputs.extend(self.vectors.clone());
        let models = self
            .teacher
            .iter()
            .chain(&self.init)
            .chain(&self.soft_labels);
        inputs.extend(models.map(PathBuf::from));
        inputs
    }
}
