//! The files that a training writes.
//!
//! | File | What it holds |
//! |---|---|
//! | `OUTPUT` | The finished model. If there was no such file, the best model so far until then |
//! | `OUTPUT.best` | The best model so far, while `OUTPUT` still holds an earlier one |
//! | `OUTPUT.resume` | The snapshot that `--resume` goes on from |
//!
//! A finished training leaves only the first.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arclet_files::Destination;
use arclet_float::{Checkpoint, Model, Run, Weights};
use arclet_train::{Best, Snapshot};

/// Where a training keeps its work.
pub struct Files {
    output: Destination,
    /// `OUTPUT.best`.
    beside: Destination,
    snapshot: Destination,
}

impl Files {
    /// Finds out whether all of them can be written without losing one of the `inputs`.
    pub fn new(output: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Ok(Self {
            output: Destination::new(output, inputs)?,
            beside: Destination::new(&output.with_added_extension("best"), inputs)?,
            snapshot: Destination::new(&output.with_added_extension("resume"), inputs)?,
        })
    }

    pub fn output(&self) -> &Path {
        self.output.path()
    }

    /// The snapshot's path, if a training was interrupted.
    pub fn interrupted(&self) -> Option<&Path> {
        Some(self.snapshot.path()).filter(|path| path.exists())
    }

    pub fn read_snapshot(&self) -> Result<Snapshot> {
        let path = self.snapshot.path();
        let read = || Snapshot::from_bytes(&std::fs::read(path)?);
        read().with_context(|| path.display().to_string())
    }

    /// What the output says of the training `id`, if that wrote it.
    pub fn record_of(&self, id: u64) -> Option<Run> {
        let run = checkpoint_in(&self.output)?.run?;
        (run.id == id).then_some(run)
    }

    /// The saved models that may be the best so far of the training `id`.
    pub fn candidates(&self, id: u64) -> Vec<Model> {
        [&self.beside, &self.output]
            .into_iter()
            .filter_map(checkpoint_in)
            // The first release did not record which training wrote a checkpoint.
            .filter(|checkpoint| checkpoint.run.is_none_or(|run| run.id == id))
            .map(|checkpoint| checkpoint.model)
            .collect()
    }

    /// Decides where the training `id` keeps its best model until it ends.
    pub fn open(self, id: u64, is_resuming: bool) -> Keeper {
        let is_vacant = !self.output().metadata().is_ok_and(|file| file.len() > 0);
        let is_this_training = || self.record_of(id).is_some_and(|run| !run.is_finished);
        let may_replace = is_vacant || (is_resuming && is_this_training());
        Keeper {
            files: self,
            id,
            is_beside: !may_replace,
            saved_las: None,
        }
    }
}

/// `None` if the file is missing, or is anything else than a sound checkpoint.
fn checkpoint_in(file: &Destination) -> Option<Checkpoint> {
    Checkpoint::from_bytes(&std::fs::read(file.path()).ok()?).ok()
}

/// Saves the work of one training.
pub struct Keeper {
    files: Files,
    id: u64,
    /// Whether the output holds an earlier model, which must stay until the training ends.
    is_beside: bool,
    /// The score of the best model that has been saved.
    saved_las: Option<f64>,
}

impl Keeper {
    pub fn best_path(&self) -> &Path {
        self.best_file().path()
    }

    pub fn save_snapshot(&self, snapshot: Snapshot) -> Result<()> {
        self.files.snapshot.write(&snapshot.to_bytes()?)
    }

    pub fn save_best(&mut self, best: &Best) -> Result<()> {
        self.best_file().write(&self.checkpoint(best, false)?)?;
        self.saved_las = Some(best.las);
        Ok(())
    }

    /// Puts the finished model in the output, and removes the other files.
    pub fn finish(&self, best: &Best) -> Result<()> {
        self.files.output.write(&self.checkpoint(best, true)?)?;
        if self.is_beside {
            self.files.beside.remove()?;
        }
        self.files.snapshot.remove()
    }

    /// What to tell the user of a training that stops early, if it has saved anything.
    pub fn whereabouts(&self) -> Option<String> {
        Some(format!(
            "the best model so far (dev LAS {:.2}) is in {}; the same command with --resume goes on",
            self.saved_las?,
            self.best_path().display()
        ))
    }

    fn best_file(&self) -> &Destination {
        if self.is_beside {
            &self.files.beside
        } else {
            &self.files.output
        }
    }

    fn checkpoint(&self, best: &Best, is_finished: bool) -> Result<Vec<u8>> {
        let checkpoint = Checkpoint {
            model: best.model.clone(),
            moments: Weights::default(),
            run: Some(Run {
                id: self.id,
                las: best.las,
                is_finished,
            }),
        };
        checkpoint.to_bytes()
    }
}
