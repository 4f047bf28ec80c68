//! Shows how training goes, and saves what each epoch gives.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use arclet::Scores;
use arclet_files::say;
use arclet_train::{Architecture, Best, Event, Settings};
use indicatif::{ProgressBar, ProgressStyle};

use crate::train::files::Keeper;

/// How finely the progress bar divides the whole run.
const BAR_STEPS: u64 = 10_000;
/// The status that shells give a command which Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub struct Monitor<'s> {
    settings: &'s Settings,
    /// Shared with the handler of Ctrl-C, which so waits for a file that is being written.
    keeper: Arc<Mutex<Keeper>>,
    bar: ProgressBar,
}

impl<'s> Monitor<'s> {
    pub fn new(settings: &'s Settings, keeper: Keeper) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
        let monitor = Self {
            settings,
            keeper: Arc::new(Mutex::new(keeper)),
            bar: ProgressBar::new(BAR_STEPS).with_style(style),
        };
        monitor.answer_ctrl_c();
        Ok(monitor)
    }

    fn answer_ctrl_c(&self) {
        let keeper = Arc::clone(&self.keeper);
        let bar = self.bar.clone();
        // This fails in a job that is meant to ignore Ctrl-C, which then goes on ignoring it.
        _ = ctrlc::try_set_handler(move || {
            let keeper = lock(&keeper);
            bar.finish_and_clear();
            match keeper.whereabouts() {
                Some(whereabouts) => say!("interrupted: {whereabouts}"),
                None => say!("interrupted before an epoch had ended: no file has changed"),
            }
            std::process::exit(INTERRUPTED);
        });
    }

    pub fn handle(&self, event: Event) -> Result<()> {
        match event {
            Event::Warning(text) => self.bar.suspend(|| say!("warning: {text}")),
            Event::Morphology(learnt) => self
                .bar
                .suspend(|| say!("{}", super::morphology::summary(learnt))),
            Event::Progress(share) => self.bar.set_position((share * BAR_STEPS as f32) as u64),
            Event::Resumed(best) => lock(&self.keeper).save_best(best)?,
            Event::Epoch {
                number,
                scores,
                best,
                snapshot,
            } => {
                let mut keeper = lock(&self.keeper);
                let mut line = self.summary(number, scores);
                // The snapshot comes first, because the epoch's model can be made again from it.
                keeper.save_snapshot(*snapshot)?;
                if let Some(best) = best {
                    keeper.save_best(best)?;
                    line += &format!("  saved in {}", keeper.best_path().display());
                }
                self.bar.suspend(|| say!("{line}"));
            }
        }
        Ok(())
    }

    /// Writes the model of a training that has ended, or says what is left of one that has failed.
    pub fn finish(&self, outcome: Result<Best>, output: &str) -> Result<()> {
        let keeper = lock(&self.keeper);
        self.bar.finish_and_clear();
        let written = outcome.and_then(|best| keeper.finish(&best).map(|()| best.las));
        match (&written, keeper.whereabouts()) {
            (Ok(las), _) => say!(
                "{output} has the best model: dev LAS {las:.2}, in {} s",
                self.bar.elapsed().as_secs()
            ),
            (Err(_), Some(whereabouts)) => say!("note: {whereabouts}"),
            (Err(_), None) => {}
        }
        written.map(drop)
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
}

fn lock(keeper: &Mutex<Keeper>) -> MutexGuard<'_, Keeper> {
    keeper.lock().unwrap_or_else(PoisonError::into_inner)
}
