//! The flags that say what to parse, and with which model.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use arclet::{Architecture, Error, Input, Reader};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::format::{Format, in_format};
use crate::input::{STANDARD_INPUT, name, open};
use crate::model::has_morphology;
use crate::remarks::KnownTags;
use crate::say;

/// Less than this is parsed before a progress bar could be read.
const LONG_JOB_BYTES: u64 = 1 << 20;

/// What to parse, and with what.
#[derive(clap::Args, Clone)]
pub struct Source {
    /// The input [default: standard input]
    pub file: Option<PathBuf>,
    /// A shipped model (see `arclet models`), a blob, or a float model
    #[arg(long, default_value = "en", value_name = "NAME|PATH")]
    pub model: String,
    /// The input's format [default: text]
    #[arg(long)]
    from: Option<Format>,
    /// With --from conllu: use the file's tags, and predict only trees
    #[arg(long)]
    pub keep_tags: bool,
    /// With --from conllu: predict lemmas and features too, in place of the file's
    #[arg(long)]
    pub morphology: bool,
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

impl Source {
    /// The model, if the other flags suit it.
    pub fn model(&self) -> Result<arclet::Model> {
        ensure!(
            !self.keep_tags || self.from == Some(Format::Conllu),
            "--keep-tags needs --from conllu: no other input has tags"
        );
        let model = crate::model(&self.model)?;
        let architecture = model.core().architecture();
        ensure!(
            self.beam.unwrap_or(1) == 1 || architecture == Architecture::Greedy,
            "--beam is for transition-based models, and {} is not one",
            self.model
        );
        ensure!(
            self.decoder.is_none() || architecture == Architecture::Biaffine,
            "--decoder is for biaffine models, and {} is not one",
            self.model
        );
        ensure!(
            !self.morphology || has_morphology(&model),
            "--morphology is for a model with lemmas or features, and {} has neither",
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
        let mut parser = model.parser().beam(self.beam.unwrap_or(0));
        if self.morphology {
            parser = parser.morphology(true);
        }
        match self.decoder() {
            Some(decoder) => parser.decoder(decoder),
            None => parser,
        }
    }

    /// What to hold the input's tags against, if they are kept.
    pub fn known_tags<'m>(&self, model: &'m arclet::Model) -> Result<Option<KnownTags<'m>>> {
        self.keep_tags.then(|| KnownTags::of(model)).transpose()
    }

    /// The input's bytes and their format. On a terminal, reading a long input moves a progress bar.
    pub fn stream(&self) -> Result<(Box<dyn Read + Send>, Input)> {
        if self.is_typed() && self.from.is_none() {
            say!(
                "note: a sentence of running text is known to end only once more follows, or a \
                 blank line; --from lines answers each line at once"
            );
        }
        let stream = open(self.path()).with_context(|| name(self.path()))?;
        let stream = match self.progress_bar()? {
            Some(bar) => Box::new(bar.wrap_read(stream)),
            None => stream,
        };
        in_format(stream, self.from).with_context(|| name(self.path()))
    }

    fn is_typed(&self) -> bool {
        self.path() == STANDARD_INPUT && std::io::stdin().is_terminal()
    }

    fn progress_bar(&self) -> Result<Option<ProgressBar>> {
        // A bar would be mixed up with trees, or with typing, on the same terminal.
        if self.is_typed() || std::io::stdout().is_terminal() {
            return Ok(None);
        }
        let bar = match self.length() {
            Some(length) if length < LONG_JOB_BYTES => return Ok(None),
            Some(length) => {
                let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
                ProgressBar::new(length).with_style(style)
            }
            None => {
                let style = ProgressStyle::with_template("{bytes} read")?;
                ProgressBar::no_length().with_style(style)
            }
        };
        Ok(Some(bar.with_finish(ProgressFinish::AndClear)))
    }

    /// The input's length in bytes, if it is a regular file.
    fn length(&self) -> Option<u64> {
        if self.path() == STANDARD_INPUT {
            return None;
        }
        let metadata = self.path().metadata().ok()?;
        metadata.is_file().then_some(metadata.len())
    }

    /// The input's sentences.
    pub fn reader<'m>(
        &self,
        model: &'m arclet::Model,
    ) -> Result<Reader<'m, impl Read + Send + use<>>> {
        let (stream, format) = self.stream()?;
        Ok(Reader::new(stream, format, model))
    }

    /// Adds to an error the input's name, and the way out if a flag offers one.
    pub fn explain<T>(&self, outcome: arclet::Result<T>) -> Result<T> {
        outcome.map_err(|error| {
            let name = name(self.path());
            match self.way_out(&error) {
                Some(way_out) => anyhow!("{name}: {error}; {way_out}"),
                // The output may be at fault, as much as the input.
                None if matches!(error, Error::Io(_)) => error.into(),
                None => anyhow::Error::new(error).context(name),
            }
        })
    }

    fn way_out(&self, error: &Error) -> Option<&'static str> {
        use arclet_core::Error::{NeedsTags, NeedsWords, TooManyWords};

        let Error::Sentence { cause, .. } = error else {
            return None;
        };
        match cause {
            NeedsWords | NeedsTags { .. } => Some(
                "give it words with the tags that it reads (UPOS or XPOS) by --from conllu \
                 --keep-tags, or give it a segmenter and a tagger with \
                 `arclet convert --tagger MODEL`",
            ),
            TooManyWords { .. } if self.from == Some(Format::Lines) => {
                Some("--from text finds the sentences in a long line")
            }
            _ => None,
        }
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(STANDARD_INPUT.as_ref())
    }
}
