//! `arclet train`.

use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use arclet::{Reader, Scores};
use arclet_files::{
    Destination, Format, each_cluster, each_sentence, each_vector, trees, with_file,
};
use arclet_float::Model;
use arclet_train::{
    Architecture, Corpus, Event, Oracle, Preset, Settings, Snapshot, Start, System, Teachers,
};
use indicatif::{ProgressBar, ProgressStyle};

/// How finely the progress bar divides the whole run.
const BAR_STEPS: u64 = 10_000;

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
    dev: PathBuf,
    /// Where to keep the best checkpoint
    #[arg(short, long, value_name = "MODEL.safetensors")]
    output: PathBuf,
    /// The kind of parser [default: greedy]
    #[arg(long)]
    arch: Option<Architecture>,
    /// Go on from where the same command was interrupted, if it was
    #[arg(long)]
    resume: bool,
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
    init: Option<String>,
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
    /// The format of --text
    #[arg(long, default_value = "text")]
    from: Format,
    /// Sentences to keep out of what models labelled, such as a test split. --dev always is
    #[arg(long, value_name = "FILE.conllu")]
    hold_out: Vec<PathBuf>,
}

impl Arguments {
    /// The settings that the flags ask for. `start` is the model of `--init`.
    fn settings(&self, start: Option<&Model>) -> Result<Settings> {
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
        Ok(settings)
    }

    /// Reads everything that is to be learnt from.
    fn corpus(&self, start: Option<&Model>) -> Result<Corpus> {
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
        }
        for path in &self.silver {
            each_sentence(path, |sentence| corpus.add_silver(&sentence))?;
        }
        for path in &self.text {
            let first = models.first().context("--text needs a --teacher")?;
            with_file(path, |file| {
                for sentence in Reader::new(file, self.from.into(), first) {
                    corpus.add_silver(&teachers.label(&sentence?)?)?;
                }
                Ok(())
            })?;
        }
        for path in &self.hold_out {
            let count = corpus.hold_out(&trees(path)?);
            eprintln!(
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
    fn inputs(&self) -> Vec<PathBuf> {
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

pub fn run(arguments: Arguments) -> Result<()> {
    let initial = match &arguments.init {
        Some(name) => Some(arclet_files::load(name)?.into_float()?),
        None => None,
    };
    let settings = arguments.settings(initial.as_ref())?;
    let checkpoint = Destination::new(&arguments.output, arguments.inputs())?;
    let corpus = arguments.corpus(initial.as_ref())?;
    let dev = trees(&arguments.dev)?;

    let snapshot_path = arguments.output.with_added_extension("resume");
    let snapshot_name = || snapshot_path.display().to_string();
    let snapshot = Destination::new(&snapshot_path, arguments.inputs())?;
    let start = if arguments.resume && snapshot_path.exists() {
        Start::Snapshot(
            read_snapshot(&snapshot_path)
                .with_context(snapshot_name)?
                .into(),
        )
    } else if let Some(model) = initial {
        Start::Model(model.into())
    } else {
        Start::Nothing
    };

    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let monitor = Monitor {
        settings: &settings,
        checkpoint,
        snapshot,
        bar: ProgressBar::new(BAR_STEPS).with_style(style),
    };
    let best_las = arclet_train::train(corpus, &dev, &settings, start, |event| {
        monitor.handle(event)
    })?;
    monitor.bar.finish_and_clear();
    std::fs::remove_file(&snapshot_path).with_context(snapshot_name)?;
    eprintln!(
        "{} has the best model: dev LAS {best_las:.2}, in {} s",
        arguments.output.display(),
        monitor.bar.elapsed().as_secs()
    );
    Ok(())
}

fn read_snapshot(path: &Path) -> Result<Snapshot> {
    Snapshot::from_bytes(&std::fs::read(path)?)
}

/// Shows how training goes, and saves what each epoch gives.
struct Monitor<'s> {
    settings: &'s Settings,
    /// For the best model so far.
    checkpoint: Destination,
    /// For what `--resume` needs.
    snapshot: Destination,
    bar: ProgressBar,
}

impl Monitor<'_> {
    fn handle(&self, event: Event) -> Result<()> {
        match event {
            Event::Warning(text) => self.say(&format!("warning: {text}")),
            Event::Progress(share) => self.bar.set_position((share * BAR_STEPS as f32) as u64),
            Event::Epoch {
                number,
                scores,
                best,
                snapshot,
            } => {
                let mut line = self.summary(number, scores);
                if let Some(model) = best {
                    self.checkpoint.write(&model.to_checkpoint()?)?;
                    line += "  saved";
                }
                self.snapshot.write(&snapshot.to_bytes()?)?;
                self.say(&line);
            }
        }
        Ok(())
    }

    fn summary(&self, epoch: usize, scores: &Scores) -> String {
        let mut line = format!("epoch {epoch}/{}: dev ", self.settings.epochs);
        // The other parsers are scored on given words.
        if self.settings.arch == Architecture::Joint {
            line += &format!("Words {:.2}  ", scores.words.f1());
        }
        line += &format!(
            "UPOS {:.2}  UAS {:.2}  LAS {:.2}",
            scores.upos.f1(),
            scores.uas.f1(),
            scores.las.f1()
        );
        line
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }
}
