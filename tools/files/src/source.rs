//! Text and treebanks.

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Context, Result, anyhow, ensure};
use arclet::{Error, Input, MAX_WORDS, Reader, Sentence};
use arclet_core::internal::blob;
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Less than this is parsed before a progress bar could be read.
const LONG_JOB_BYTES: u64 = 1 << 20;
const STANDARD_INPUT: &str = "-";

/// What to parse, and with what.
#[derive(clap::Args, Clone)]
pub struct Source {
    /// The input [default: standard input]
    pub file: Option<PathBuf>,
    /// A shipped model (see `arclet models`), a blob, or a float model
    #[arg(long, default_value = "en", value_name = "NAME|PATH")]
    pub model: String,
    /// The input's format
    #[arg(long, default_value = "text")]
    pub from: Format,
    /// With --from conllu: use the file's tags, and predict only trees
    #[arg(long)]
    pub keep_tags: bool,
    /// How many sequences of moves a transition-based model follows at once [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub beam: Option<u8>,
    /// How a biaffine model finds its tree [default: the one that suits its treebank]
    #[arg(long)]
    decoder: Option<Decoder>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Decoder {
    /// The best tree whose arcs do not cross
    Eisner,
    /// The best of all trees, by Chu-Liu-Edmonds
    Mst,
}

/// A format of input, as a flag names it.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Running text
    Text,
    /// One sentence a line
    Lines,
    /// One sentence a line, already split at spaces
    Words,
    /// The words of a CoNLL-U file
    Conllu,
}

impl From<Format> for Input {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Lines => Self::Lines,
            Format::Words => Self::Words,
            Format::Conllu => Self::Conllu,
        }
    }
}

impl Source {
    /// The model.
    pub fn model(&self) -> Result<arclet::Model> {
        ensure!(
            !self.keep_tags || self.from == Format::Conllu,
            "--keep-tags needs --from conllu: no other input has tags"
        );
        let model = crate::model(&self.model)?;
        let has = |tag| crate::model::has_section(&model, tag);
        ensure!(
            self.beam.unwrap_or(1) == 1 || has(blob::GREEDY),
            "--beam is for transition-based models, and {} is not one",
            self.model
        );
        ensure!(
            self.decoder.is_none() || has(blob::BIAFFINE),
            "--decoder is for biaffine models, and {} is not one",
            self.model
        );
        Ok(model)
    }

    /// The decoder that the flags ask for.
    pub fn decoder(&self) -> Option<arclet::Decoder> {
        self.decoder.map(|decoder| match decoder {
            Decoder::Eisner => arclet::Decoder::Eisner,
            Decoder::Mst => arclet::Decoder::Mst,
        })
    }

    /// A parser that searches as the flags say.
    pub fn parser<'m>(&self, model: &'m arclet::Model) -> arclet::Parser<'m> {
        self.decoder().into_iter().fold(
            model.parser().beam(self.beam.unwrap_or(0)),
            arclet::Parser::decoder,
        )
    }

    /// The input's bytes. On a terminal, reading a long input moves a progress bar.
    pub fn stream(&self) -> Result<Box<dyn Read + Send>> {
        let stream = open(self.path()).with_context(|| name(self.path()))?;
        let is_standard = self.path() == STANDARD_INPUT;
        let about = self
            .path()
            .metadata()
            .ok()
            .filter(|about| about.is_file() && !is_standard);
        let length = about.map(|about| about.len());
        // A bar would tangle with trees or with typing on the same terminal.
        let is_typed = is_standard && std::io::stdin().is_terminal();
        if is_typed
            || std::io::stdout().is_terminal()
            || length.is_some_and(|length| length < LONG_JOB_BYTES)
        {
            return Ok(stream);
        }
        let bar = match length {
            Some(length) => ProgressBar::new(length).with_style(ProgressStyle::with_template(
                "{wide_bar} {percent}%, {eta} left",
            )?),
            None => {
                ProgressBar::no_length().with_style(ProgressStyle::with_template("{bytes} read")?)
            }
        };
        Ok(Box::new(
            bar.with_finish(ProgressFinish::AndClear).wrap_read(stream),
        ))
    }

    /// The input's sentences.
    pub fn reader<'m>(
        &self,
        model: &'m arclet::Model,
    ) -> Result<Reader<'m, impl Read + Send + use<>>> {
        Ok(Reader::new(self.stream()?, self.from.into(), model))
    }

    /// Adds to an error the input's name, and the way out if a flag offers one.
    pub fn explain<T>(&self, outcome: arclet::Result<T>) -> Result<T> {
        outcome.map_err(|error| {
            let way_out = match &error {
                Error::Sentence { cause: arclet_core::Error::NeedsWords | arclet_core::Error::NeedsTags { .. }, .. } => {
                    "give it words with the tags that it reads (UPOS or XPOS) by --from conllu --keep-tags, or give it a segmenter and a tagger with `arclet convert --tagger MODEL`"
                }
                Error::Sentence { cause: arclet_core::Error::TooManyWords { .. }, .. }
                    if self.from == Format::Lines =>
                {
                    "--from text finds the sentences in a long line"
                }
                // The output may be at fault, as much as the input.
                Error::Io(_) => return error.into(),
                _ => return anyhow::Error::new(error).context(name(self.path())),
            };
            anyhow!("{}: {error}; {way_out}", name(self.path()))
        })
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(STANDARD_INPUT.as_ref())
    }
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == STANDARD_INPUT {
        return Ok(Box::new(std::io::stdin()));
    }
    ensure!(!path.is_dir(), "it is a folder");
    Ok(Box::new(File::open(path)?))
}

fn name(path: &Path) -> String {
    if path == STANDARD_INPUT {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// Calls `read` with a file's bytes. An error gets the file's name.
pub fn with_file(path: &Path, read: impl FnOnce(Box<dyn Read + Send>) -> Result<()>) -> Result<()> {
    open(path).and_then(read).with_context(|| name(path))
}

/// Says where running text was cut, and passes the sentences on.
pub fn warn_of_cuts(sentences: &[Sentence]) -> &[Sentence] {
    for sentence in sentences.iter().filter(|sentence| sentence.was_cut()) {
        eprintln!(
            "warning: line {}: a sentence was cut at the limit of {MAX_WORDS} words (or, for a joint model, of 16 KiB)",
            sentence.line()
        );
    }
    sentences
}

/// Calls `visit` with each line that is not blank. An error gets the file and the line.
pub(crate) fn each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    with_file(path, |file| {
        let mut source = arclet::internal::Source::new(arclet::internal::decoded(file, true));
        loop {
            while let Some(line) = source.line()? {
                if !line.text.trim().is_empty() {
                    visit(&arclet::internal::composed(line.text))
                        .with_context(|| format!("line {}", line.number))?;
                }
            }
            if source.has_ended {
                return Ok(());
            }
            source.fill()?;
        }
    })
}

/// Calls `visit` with each sentence of a CoNLL-U file.
pub fn each_sentence(path: &Path, mut visit: impl FnMut(Sentence) -> Result<()>) -> Result<()> {
    with_file(path, |file| {
        Reader::conllu(file).try_for_each(|sentence| visit(sentence?))
    })
}

/// The sentences of a CoNLL-U file, each of which must be a tree.
pub fn trees(path: &Path) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    each_sentence(path, |sentence| {
        sentence.heads()?;
        sentences.push(sentence);
        Ok(())
    })?;
    Ok(sentences)
}
