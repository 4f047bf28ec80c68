//! The flags of `arclet train`, and the settings and the corpus that they name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arclet::Reader;
use arclet_files::{
    Format, each_cluster, each_sentence, each_vector, in_format, say, trees, with_file,
};
use arclet_float::Model;
use arclet_train::{Architecture, Corpus, Oracle, Preset, Settings, System, Teachers};

const EXAMPLES: &str = "\
Examples:
  arclet train train.conllu --dev dev.conllu -o mine.safetensors
  arclet train a.conllu b.conllu --dev dev.conllu -o mine.safetensors --preset tiny --set epochs=60
  arclet train corrected.conllu --dev dev.conllu -o mine.safetensors --init en
  arclet train train.conllu --dev dev.conllu -o mine.safetensors --teacher en-large --text news.txt";

/// Train a model on a treebank
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The sentences to learn from
    #[arg(required = true, value_name = "TRAIN.conllu")]
    train: Vec<PathBuf>,
    /// Other sentences, which choose the best epoch
    #[arg(long, value_name = "DEV.conllu")]
    pub(super) dev: PathBuf,
    /// Where to keep the best checkpoint. A file that is there stays until the training has finished
    #[arg(short, long, value_name = "MODEL.safetensors")]
    pub(super) output: PathBuf,
    /// The kind of parser [default: greedy]
    #[arg(long)]
    arch: Option<Architecture>,
    /// Go on from where the same command was interrupted, if it was
    #[arg(long)]
    pub(super) resume: bool,
    /// The model's size
    #[arg(long, default_value = "small")]
    preset: Preset,
    /// One seed gives one model
    #[arg(long, default_value = "1")]
    seed: u64,
    /// The parser's moves [default: arc-standard]
    #[arg(long)]
    system: Option<System>,
    /// Which configurations to learn from
    #[arg(long, default_value = "static")]
    oracle: Oracle,
    /// Go on training a checkpoint, a blob or a shipped model. Its shape and its moves stay
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["clusters", "vectors"])]
    pub(super) init: Option<String>,
    /// Change one of the preset's settings
    #[arg(long = "set", value_name = "NAME=VALUE")]
    changes: Vec<String>,
    /// Brown clusters, as lines of a path, a word and a count
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,
    /// Pretrained vectors, as a word2vec, GloVe or fastText text file
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// Sentences that another parser labelled, to learn from as well
    #[arg(long, value_name = "FILE.conllu")]
    silver: Vec<PathBuf>,
    /// A model to learn from as well: it labels --text, or else the treebank. Several of them vote
    #[arg(long, value_name = "MODEL")]
    teacher: Vec<String>,
    /// Text for the teacher to label
    #[arg(long, value_name = "FILE", requires = "teacher")]
    text: Vec<PathBuf>,
    /// The format of --text [default: text]
    #[arg(long)]
    from: Option<Format>,
    /// Sentences to keep out of what models labelled, such as a test split. --dev always is
    #[arg(long, value_name = "FILE.conllu")]
    hold_out: Vec<PathBuf>,
}

impl Arguments {
    /// The settings that the flags ask for. `start` is the model of `--init`.
    pub(super) fn settings(&self, start: Option<&Model>) -> Result<Settings> {
        let system = self.system.unwrap_or(System::ArcStandard);
        let arch = match start {
            Some(model) => Architecture::of(model),
            None => self.arch.unwrap_or(Architecture::Greedy),
        };
        ensure!(
            self.arch.is_none_or(|asked| asked == arch),
            "--arch cannot change the kind of the --init model"
        );
        let mut settings = Settings {
            seed: self.seed,
            system,
            oracle: self.oracle,
            ..Settings::of(arch, self.preset)?
        };
        if let Some(model) = start {
            let greedy = model.parser.greedy();
            let has_system = greedy.is_some_and(|parser| parser.policy.system == system.into());
            ensure!(
                self.system.is_none() || has_system,
                "--system cannot change the moves of the --init model"
            );
            settings = settings.continuing(model);
        }
        for change in &self.changes {
            let shape = settings.shape();
            settings
                .set(change)
                .with_context(|| format!("--set {change}"))?;
            ensure!(
                start.is_none() || settings.shape() == shape,
                "--set {change} cannot change the shape of the --init model"
            );
        }
        // One `--set` may decide whether an earlier one is of use, so this waits for them all.
        for change in &self.changes {
            let name = change.split_once('=').map_or("", |(name, _)| name);
            settings
                .check_use_of(name)
                .with_context(|| format!("--set {change}"))?;
            if let Some(reason) = self.why_idle(&settings, name) {
                say!("warning: --set {change} changes nothing {reason}");
            }
        }
        settings.check()?;
        Ok(settings)
    }

    fn why_idle(&self, settings: &Settings, name: &str) -> Option<&'static str> {
        let has_silver = !self.silver.is_empty() || !self.teacher.is_empty();
        match name {
            "silver-share" | "silver-weight" if !has_silver => {
                Some("without --silver or --teacher")
            }
            _ => settings.why_idle(name),
        }
    }

    /// Reads everything that is to be learnt from.
    pub(super) fn corpus(&self, start: Option<&Model>) -> Result<Corpus> {
        let mut corpus = start.map(Corpus::continuing).unwrap_or_default();
        let models = self.teacher.iter().map(|name| arclet_files::model(name));
        let models = models.collect::<Result<Vec<_>>>()?;
        let mut teachers = Teachers::new(&models);
        for path in &self.train {
            each_sentence(path, |sentence| {
                if !models.is_empty() && self.text.is_empty() {
                    corpus.add_silver(&teachers.label(&sentence)?)?;
                }
                corpus.add_gold(sentence)
            })?;
            warn_of_new_names(&mut corpus, path);
        }
        for path in &self.silver {
            each_sentence(path, |sentence| corpus.add_silver(&sentence))?;
            warn_of_new_names(&mut corpus, path);
        }
        for path in &self.text {
            let first = models.first().context("--text needs a --teacher")?;
            with_file(path, |file| {
                let (file, format) = in_format(file, self.from)?;
                for sentence in Reader::new(file, format, first) {
                    corpus.add_silver(&teachers.label(&sentence?)?)?;
                }
                Ok(())
            })?;
        }
        for path in &self.hold_out {
            let count = corpus.hold_out(&trees(path)?);
            say!(
                "{count} model-labelled sentences are in {} too, and are left out",
                path.display()
            );
        }
        if let Some(path) = &self.clusters {
            each_cluster(path, |word, path, count| {
                corpus.add_cluster(word, path, count)
            })?;
        }
        if let Some(path) = &self.vectors {
            each_vector(path, |word, vector| corpus.add_vector(word, vector))?;
        }
        Ok(corpus)
    }

    /// The files that the output must not replace.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = vec![self.dev.clone()];
        for paths in [&self.train, &self.silver, &self.text, &self.hold_out] {
            inputs.extend_from_slice(paths);
        }
        inputs.extend(self.clusters.clone());
        inputs.extend(self.vectors.clone());
        inputs.extend(self.teacher.iter().chain(&self.init).map(PathBuf::from));
        inputs
    }
}

/// A tag or a relation that the model of `--init` lacks may be meant, or may be a slip.
fn warn_of_new_names(corpus: &mut Corpus, path: &Path) {
    for new in corpus.take_new_names() {
        say!(
            "warning: {}: line {}: the model has no {} {:?}, and will learn it as a new one",
            path.display(),
            new.line,
            new.kind,
            new.name
        );
    }
}
