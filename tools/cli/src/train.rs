//! `arclet train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use arclet_files::{Destination, each_sentence, trees};
use arclet_float::About;
use arclet_train::{Corpus, Event, Settings};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};

const EXAMPLES: &str = "\
Examples:
  arclet train train.conllu --dev dev.conllu -o mine.safetensors
  arclet train a.conllu b.conllu --dev dev.conllu -o mine.safetensors --preset tiny --set epochs=60";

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
    /// The model's size
    #[arg(long, default_value = "small")]
    preset: Preset,
    /// One seed gives one model
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Sentences that another parser labelled, to learn from as well
    #[arg(long, value_name = "FILE.conllu")]
    silver: Vec<PathBuf>,
    /// Change one of the preset's settings
    #[arg(long = "set", value_name = "NAME=VALUE")]
    changes: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    /// For a narrow domain, in about 64 KiB
    Tiny,
    /// For a language, in about 256 KiB
    Small,
    /// For a language, in about 1 MiB
    Large,
    /// The paper's own network: 48 slots, 50 dimensions, 200 hidden units
    ChenManning,
}

impl Arguments {
    fn settings(&self) -> Result<Settings> {
        let preset = match self.preset {
            Preset::Tiny => arclet_train::Preset::Tiny,
            Preset::Small => arclet_train::Preset::Small,
            Preset::Large => arclet_train::Preset::Large,
            Preset::ChenManning => arclet_train::Preset::ChenManning,
        };
        let mut settings = Settings { seed: self.seed, ..Settings::of(preset) };
        for change in &self.changes {
            settings.set(change).with_context(|| format!("--set {change}"))?;
        }
        Ok(settings)
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let settings = arguments.settings()?;
    let inputs = arguments.train.iter().chain(&arguments.silver).chain([&arguments.dev]);
    let destination = Destination::new(&arguments.output, inputs)?;
    let mut corpus = Corpus::default();
    for path in &arguments.train {
        each_sentence(path, |sentence| corpus.add_gold(sentence))?;
    }
    for path in &arguments.silver {
        each_sentence(path, |sentence| corpus.add_silver(&sentence))?;
    }
    let dev = trees(&arguments.dev)?;

    const STEPS: u64 = 10_000;
    let bar = ProgressBar::new(STEPS)
        .with_style(ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?);
    let mut best_las = 0.0;
    arclet_train::train(corpus, &dev, &settings, About::default(), |event| {
        match event {
            Event::Warning(text) => bar.suspend(|| eprintln!("warning: {text}")),
            Event::Progress(share) => bar.set_position((share * STEPS as f32) as u64),
            Event::Epoch { number, scores, best } => {
                let [upos, uas, las] =
                    [scores.upos, scores.uas, scores.las].map(|count| count.f1());
                if let Some(model) = best {
                    destination.write(&model.to_checkpoint()?)?;
                    best_las = las;
                }
                let (epochs, saved) =
                    (settings.epochs, if best.is_some() { "  saved" } else { "" });
                bar.suspend(|| eprintln!("epoch {number}/{epochs}: dev UPOS {upos:.2}  UAS {uas:.2}  LAS {las:.2}{saved}"));
            }
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    eprintln!(
        "{} has the best model: dev LAS {best_las:.2}, in {} s",
        arguments.output.display(),
        bar.elapsed().as_secs()
    );
    Ok(())
}
