//! `arclet train`.

mod arguments;
mod files;
mod monitor;

use anyhow::Result;
use arclet_files::{say, trees};
use arclet_train::{Start, Training};

pub use self::arguments::Arguments;
use self::files::Files;
use self::monitor::Monitor;

pub fn run(arguments: Arguments) -> Result<()> {
    let initial = match &arguments.init {
        Some(name) => Some(arclet_files::load(name)?.into_float()?),
        None => None,
    };
    let settings = arguments.settings(initial.as_ref())?;
    let files = Files::new(&arguments.output, &arguments.inputs())?;
    let corpus = arguments.corpus(initial.as_ref())?;
    let dev = trees(&arguments.dev)?;
    let training = Training::new(corpus, &dev, &settings, initial)?;
    let id = training.id()?;

    let output = files.output().display().to_string();
    let start = match (arguments.resume, files.interrupted()) {
        (true, Some(_)) => Start::Snapshot {
            snapshot: files.read_snapshot()?.into(),
            saved: files.candidates(id),
        },
        (true, None) => {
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
        (false, Some(snapshot)) => {
            say!(
                "warning: {} is from an interrupted training, and the first epoch will replace it; \
                 --resume would go on from it",
                snapshot.display()
            );
            Start::Afresh
        }
        (false, None) => Start::Afresh,
    };
    for warning in training.warnings() {
        say!("warning: {warning}");
    }

    let keeper = files.open(id, matches!(start, Start::Snapshot { .. }));
    let monitor = Monitor::new(&settings, keeper)?;
    let outcome = training.run(start, |event| monitor.handle(event));
    monitor.finish(outcome, &output)
}
