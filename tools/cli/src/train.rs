//! `arclet train`.

use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use arclet::Reader;
use arclet_files::{
    Destination, Format, each_cluster, each_sentence, each_vector, trees, with_file,
};
use arclet_float::Model;
use arclet_train::{
    Architecture, Corpus, Event, Oracle, Preset, Settings, Snapshot, Start, System, Teachers,
};
use indicatif::{ProgressBar, ProgressStyle};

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
    fn settings(&self, start: Option<&Model>) -> Result<Settings> {
        let Self { seed, oracle, .. } = *self;
        let system = self.system.unwrap_or(System::ArcStandard);
        let arch = start
            .map(Architecture::of)
            .or(self.arch)
            .unwrap_or(Architecture::Greedy);
        ensure!(
            self.arch.is_none_or(|own| own == arch),
            "--arch cannot change the kind of the --init model"
        );
        let mut settings = Settings {
            seed,
            system,
            oracle,
            ..Settings::of(arch, self.preset)?
        };
        if let Some(model) = start {
            ensure!(
                self.system.is_none()
                    || model
                        .parser
                        .greedy()
                        .is_some_and(|parser| parser.policy.system == system.into()),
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
                Reader::new(file, self.from.into(), first)
                    .try_for_each(|sentence| corpus.add_silver(&teachers.label(&sentence?)?))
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

    fn inputs(&self) -> Vec<PathBuf> {
        let lists = [&self.train, &self.silver, &self.text, &self.hold_out]
            .into_iter()
            .flatten();
        let files = lists
            .chain(&self.clusters)
            .chain(&self.vectors)
            .chain([&self.dev])
            .cloned();
        files
            .chain(self.teacher.iter().chain(&self.init).map(PathBuf::from))
            .collect()
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let start = arguments
        .init
        .as_deref()
        .map(|name| arclet_files::load(name)?.into_float())
        .transpose()?;
    let settings = arguments.settings(start.as_ref())?;
    let destination = Destination::new(&arguments.output, arguments.inputs())?;
    let (corpus, dev) = (arguments.corpus(start.as_ref())?, trees(&arguments.dev)?);

    let state = arguments.output.with_added_extension("resume");
    let snapshots = Destination::new(&state, arguments.inputs())?;
    let start = match start {
        _ if arguments.resume && state.exists() => {
            let read = || Snapshot::from_bytes(&std::fs::read(&state)?);
            Start::Snapshot(read().with_context(|| state.display().to_string())?.into())
        }
        Some(model) => Start::Model(model.into()),
        None => Start::Nothing,
    };

    const STEPS: u64 = 10_000;
    let bar = ProgressBar::new(STEPS).with_style(ProgressStyle::with_template(
        "{wide_bar} {percent}%, {eta} left",
    )?);
    let best_las = arclet_train::train(corpus, &dev, &settings, start, |event| {
        match event {
            Event::Warning(text) => bar.suspend(|| eprintln!("warning: {text}")),
            Event::Progress(share) => bar.set_position((share * STEPS as f32) as u64),
            Event::Epoch {
                number,
                scores,
                best,
                snapshot,
            } => {
                let [words, upos, uas, las] =
                    [scores.words, scores.upos, scores.uas, scores.las].map(|count| count.f1());
                if let Some(model) = best {
                    destination.write(&model.to_checkpoint()?)?;
                }
                snapshots.write(&snapshot.to_bytes()?)?;
                let words = if settings.arch == Architecture::Joint {
                    format!("Words {words:.2}  ")
                } else {
                    String::new()
                };
                let (epochs, saved) =
                    (settings.epochs, if best.is_some() { "  saved" } else { "" });
                bar.suspend(|| eprintln!("epoch {number}/{epochs}: dev {words}UPOS {upos:.2}  UAS {uas:.2}  LAS {las:.2}{saved}"));
            }
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    std::fs::remove_file(&state).with_context(|| state.display().to_string())?;
    eprintln!(
        "{} has the best model: dev LAS {best_las:.2}, in {} s",
        arguments.output.display(),
        bar.elapsed().as_secs()
    );
    Ok(())
}
