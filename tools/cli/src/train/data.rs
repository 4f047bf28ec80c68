//! The sentences that the flags of `arclet train` name.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use arclet::{Reader, Sentence};
use arclet_files::{
    Format, each_cluster, each_entry, each_sentence, each_vector, in_format, say, trees, with_file,
};
use arclet_float::Model;
use arclet_train::{Corpus, Grammar, Settings, Teachers};

use super::arguments::Arguments;

/// The teacher of a training that has only text, unless a flag names another.
const USUAL_TEACHER: &str = "en-biaffine";
/// With no `--dev`, one in so many sentences of the text is kept apart to choose the best epoch.
const SENTENCES_A_DEV_SENTENCE: usize = 10;

/// What is learnt from, and what chooses the best epoch.
pub struct Data {
    pub corpus: Corpus,
    pub dev: Vec<Sentence>,
}

impl Arguments {
    /// Reads everything. `start` is the model of `--init`.
    pub(super) fn data(&self, start: Option<&Model>, settings: &Settings) -> Result<Data> {
        let mut data = Data {
            corpus: start.map(Corpus::continuing).unwrap_or_default(),
            dev: Vec::new(),
        };
        if self.is_text_only() {
            self.read_text_as_treebank(&mut data)?;
        } else {
            self.read_treebank_and_text(&mut data.corpus)?;
        }
        if let Some(path) = &self.dev {
            data.dev = trees(path)?;
        }

        let corpus = &mut data.corpus;
        if let Some(path) = &self.grammar {
            let mut grammar = Grammar::default();
            each_entry(path, |line| grammar.add_line(line, corpus))?;
            let generated = corpus.generate(&grammar, settings);
            generated.with_context(|| path.display().to_string())?;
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
        Ok(data)
    }

    fn read_treebank_and_text(&self, corpus: &mut Corpus) -> Result<()> {
        let models = self.teachers()?;
        let mut teachers = Teachers::new(&models);
        for path in &self.train {
            each_sentence(path, |sentence| {
                if !models.is_empty() && self.text.is_empty() {
                    corpus.add_silver(&teachers.label(&sentence)?)?;
                }
                corpus.add_gold(sentence)
            })?;
            corpus.end_file();
            warn_of_new_names(corpus, path);
        }
        self.read_silver(corpus)?;
        self.label_text(&models, self.from, |sentence| corpus.add_silver(&sentence))
    }

    /// With no treebank, the teacher's trees of the text stand in for one.
    fn read_text_as_treebank(&self, Data { corpus, dev }: &mut Data) -> Result<()> {
        // Commands have no full stops, so only their lines part them.
        let format = self.from.unwrap_or(Format::Lines);
        // A repeated sentence could be both learnt and scored.
        let mut seen = HashSet::new();
        self.label_text(&self.teachers()?, Some(format), |sentence| {
            if !seen.insert(sentence.text()) {
                return Ok(());
            }
            if self.dev.is_none() && seen.len().is_multiple_of(SENTENCES_A_DEV_SENTENCE) {
                dev.push(sentence);
                return Ok(());
            }
            corpus.add_gold(sentence)
        })?;
        if self.dev.is_none() {
            ensure!(
                !dev.is_empty(),
                "the text has {} different sentences, and training needs at least \
                 {SENTENCES_A_DEV_SENTENCE}",
                seen.len()
            );
            say!(
                "note: {} of the {} sentences are kept apart. The dev scores say how often the model \
                 agrees with its teacher on those",
                dev.len(),
                seen.len()
            );
        }
        self.read_silver(corpus)
    }

    fn read_silver(&self, corpus: &mut Corpus) -> Result<()> {
        for path in &self.silver {
            each_sentence(path, |sentence| corpus.add_silver(&sentence))?;
            warn_of_new_names(corpus, path);
        }
        Ok(())
    }

    fn teachers(&self) -> Result<Vec<arclet::Model>> {
        if self.teacher.is_empty() && self.is_text_only() {
            say!(
                "note: the teacher is {USUAL_TEACHER}, which knows English; --teacher names another"
            );
            return Ok(vec![arclet_files::model(USUAL_TEACHER)?]);
        }
        self.teacher
            .iter()
            .map(|name| arclet_files::model(name))
            .collect()
    }

    /// Calls `visit` with each sentence of `--text`, as these models label it.
    fn label_text(
        &self,
        models: &[arclet::Model],
        format: Option<Format>,
        mut visit: impl FnMut(Sentence) -> Result<()>,
    ) -> Result<()> {
        let mut teachers = Teachers::new(models);
        for path in &self.text {
            let first = models
                .first()
                .context("beside a treebank, --text needs a --teacher")?;
            with_file(path, |file| {
                let (file, format) = in_format(file, format)?;
                for sentence in Reader::new(file, format, first) {
                    visit(teachers.label(&sentence?)?)?;
                }
                Ok(())
            })?;
        }
        Ok(())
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
