//! `arclet train`.

mod arguments;
mod data;
mod files;
mod monitor;
mod morphology;
mod settings;

use std::path::Path;

use anyhow::Result;
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_files::{Destination, say};
use arclet_float::Model;
use arclet_train::{Initial, Settings, Start, Training};

pub use self::arguments::Arguments;
use self::data::Data;
use self::files::Files;
use self::monitor::Monitor;
use arclet_report::{LENGTHS, Report};

pub fn run(arguments: Arguments) -> Result<()> {
    if let (true, Some(initial)) = (arguments.only_morphology, &arguments.init) {
        return morphology::run(&arguments, initial);
    }
    let output = &arguments.output;
    let wants_blob =
        arguments.is_text_only() && output.extension().is_some_and(|end| end == "arclet");
    if !wants_blob {
        return train(&arguments, output);
    }
    let destination = Destination::new(output, arguments.inputs())?;
    // The checkpoint stays, for `convert` to make other blobs of.
    let checkpoint = output.with_added_extension("safetensors");
    train(&arguments, &checkpoint)?;
    write_blob(&checkpoint, &destination)
}

/// Converts a checkpoint as `arclet convert` does with no flags.
fn write_blob(checkpoint: &Path, destination: &Destination) -> Result<()> {
    let path = destination.path();
    let mut model = Model::from_checkpoint(&std::fs::read(checkpoint)?)?;
    model.about.name = path.file_prefix().unwrap_or_default().display().to_string();
    model.about.version = "1".into();
    let blob = arclet_convert::convert(&model, Options::new(Precision::Int8))?.model;
    destination.write(blob.core().as_bytes())?;
    say!(
        "{}{} has the blob for a device",
        Report::of(&blob, &LENGTHS).costs(),
        path.display()
    );
    Ok(())
}

/// Trains a model, and leaves its checkpoint at `output`.
fn train(arguments: &Arguments, output: &Path) -> Result<()> {
    let initial = match &arguments.init {
        Some(name) => Some(arclet_files::load(name)?.into_float()?),
        None => None,
    };
    let settings = arguments.settings(initial.as_ref())?;
    let first_release = arguments.settings_from(Settings::of_first_release, initial.as_ref())?;
    let files = Files::new(output, &arguments.inputs())?;
    let Data { corpus, dev } = arguments.data(initial.as_ref(), &settings)?;
    let relearnt = arguments.relearn.clone();
    let initial = initial.map(|model| Initial {
        model,
        relearnt,
        narrowings: arguments.narrow.clone(),
    });
    let mut training = Training::new(corpus, &dev, &settings, initial)?;
    if let Some(name) = &arguments.soft_labels {
        training.distil(arclet_files::load(name)?.into_float()?)?;
    }

    let is_resuming = arguments.resume && files.interrupted().is_some();
    let snapshot = is_resuming.then(|| files.read_snapshot()).transpose()?;
    if snapshot
        .as_ref()
        .is_some_and(|snapshot| training.fall_back_to(&first_release, snapshot))
    {
        say!("note: this training goes on with the preset of the release that began it");
    }
    let id = training.id()?;

    let output = files.output().display().to_string();
    let start = match (snapshot, files.interrupted()) {
        (Some(snapshot), _) => Start::Snapshot {
            snapshot: snapshot.into(),
            saved: files.candidates(id),
        },
        (None, None) if arguments.resume => {
            if let Some(run) = files.record_of(id).filter(|run| run.is_finished) {
                say!(
                    "this training has finished, and {output} has the best model: dev LAS {:.2}",
                    run.las
                );
                return Ok(());
            }
            say!("note: there is no interrupted training to resume, so this one starts afresh");
            Start::Afresh
        }
        (None, Some(snapshot)) => {
            say!(
                "warning: {} is from an interrupted training, and the first epoch will replace it; \
                 --resume would go on from it",
                snapshot.display()
            );
            Start::Afresh
        }
        (None, None) => Start::Afresh,
    };
    for warning in training.warnings() {
        say!("warning: {warning}");
    }

    let keeper = files.open(id, matches!(start, Start::Snapshot { .. }));
    let monitor = Monitor::new(&settings, keeper)?;
    let outcome = training.run(start, |event| monitor.handle(event));
    monitor.finish(outcome, &output)
}
