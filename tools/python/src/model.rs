//! `arclet.Model`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use arclet::{Input, Parser, Reader};
use arclet_report::{LENGTHS, Report, examples};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyString;
use rayon::prelude::*;

use crate::action::{Action, Match};
use crate::error::{Error, raise};
use crate::sentence::Sentence;
use crate::spans::Spans;

/// Ctrl-C and errors are heeded after so many texts.
const TEXTS_A_BATCH: usize = 4096;

/// A model, and any rules that it carries. Threads can share one.
#[pyclass(module = "arclet", frozen)]
pub struct Model(Arc<arclet::Model>);

/// Opens a shipped model by its name, such as "en", or a file. With `rules`, it carries that file's.
#[pyfunction]
#[pyo3(signature = (model, *, rules = None))]
pub fn load(model: &Bound<PyAny>, rules: Option<PathBuf>) -> PyResult<Model> {
    let mut path: PathBuf = model.extract()?;
    if !model.is_instance_of::<PyString>() {
        // A path is never a shipped model's name.
        path = Path::new(".").join(path);
    }
    let loaded = arclet_files::model(&path.to_string_lossy()).map_err(raise)?;
    match rules {
        Some(path) => arclet_files::with_rules(&loaded, &path)
            .map(Model::of)
            .map_err(raise),
        None => Ok(Model::of(loaded)),
    }
}

impl Model {
    fn of(model: arclet::Model) -> Self {
        Self(Arc::new(model))
    }

    /// It finds actions whenever there are rules. One that takes too long fails only who asks for those.
    fn parser(&self) -> Parser<'_> {
        let has_rules = self.0.core().rules().next().is_some();
        self.0.parser().acting(has_rules).keep_going(true)
    }

    fn require_rules(&self) -> PyResult<()> {
        let first = self.0.core().rules().next();
        first
            .map(drop)
            .ok_or_else(|| Error::new_err("the model carries no rules: load it with rules=FILE"))
    }

    /// With a [`text_parser`](Self::text_parser).
    fn parse_with(
        &self,
        parser: &mut Parser,
        text: &str,
        lines: bool,
    ) -> arclet::Result<Vec<Sentence>> {
        let input = if lines { Input::Lines } else { Input::Text };
        let spans = Spans::of(text);
        let sentences = parser.parse_string(text, input)?.into_iter();
        let wrap = |it| Sentence::new(it, spans.clone()).put_off_by(&self.0);
        Ok(sentences.map(wrap).collect())
    }

    /// Lemmas and features take half as long as all the rest, so they wait until they are asked for.
    fn text_parser(&self) -> Parser<'_> {
        self.parser().putting_off()
    }
}

/// The strings of any iterable. A lone string would be taken for its characters, and is refused.
fn strings(iterable: &Bound<PyAny>) -> PyResult<Vec<PyBackedStr>> {
    if iterable.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(
            "expected several strings, such as a list, and got one",
        ));
    }
    iterable.try_iter()?.map(|item| item?.extract()).collect()
}

/// What `json.loads` makes of the command's JSON.
fn as_dict<'py>(py: Python<'py>, report: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(report).map_err(raise)?;
    py.import("json")?.call_method1("loads", (json,))
}

#[pymethods]
impl Model {
    /// Opens a blob that is in memory.
    #[new]
    fn new(blob: PyBackedBytes) -> PyResult<Self> {
        arclet::Model::from_bytes(&blob)
            .map(Self::of)
            .map_err(raise)
    }

    /// Splits a text into sentences, and parses them. With `lines`, each line is one sentence.
    #[pyo3(signature = (text, *, lines = false))]
    fn parse(&self, py: Python, text: PyBackedStr, lines: bool) -> PyResult<Vec<Sentence>> {
        py.detach(|| self.parse_with(&mut self.text_parser(), &text, lines))
            .map_err(raise)
    }

    /// What `parse` gives for each text, in order. It uses every core, or so many `threads`.
    #[pyo3(signature = (texts, *, lines = false, threads = None))]
    fn parse_many(
        &self,
        texts: &Bound<PyAny>,
        lines: bool,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Vec<Vec<Sentence>>> {
        let py = texts.py();
        let texts = strings(texts)?;
        // A pool that outlived the call would hang in a process that Python forks.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
        let pool = pool.build().map_err(raise)?;
        let parse = |parser: &mut Parser, text: &PyBackedStr| self.parse_with(parser, text, lines);
        let mut parsed = Vec::with_capacity(texts.len());
        for batch in texts.chunks(TEXTS_A_BATCH) {
            let parse_batch = || {
                batch
                    .par_iter()
                    .map_init(|| self.text_parser(), parse)
                    .collect()
            };
            let outcomes: Vec<_> = py.detach(|| pool.install(parse_batch));
            for outcome in outcomes {
                let outcome = outcome.with_context(|| format!("texts[{}]", parsed.len()));
                parsed.push(outcome.map_err(raise)?);
            }
            py.check_signals()?;
        }
        Ok(parsed)
    }

    /// Parses one sentence that is already split into words. With `tags`, it keeps those.
    #[pyo3(signature = (words, *, tags = None))]
    fn parse_words(&self, words: &Bound<PyAny>, tags: Option<&Bound<PyAny>>) -> PyResult<Sentence> {
        let forms = strings(words)?;
        let tags_given = tags.is_some();
        let mut sentence = match tags.map(strings).transpose()? {
            Some(tags) if tags.len() != forms.len() => {
                let problem = format!("there are {} words and {} tags", forms.len(), tags.len());
                return Err(Error::new_err(problem));
            }
            Some(tags) => {
                let pairs = forms.iter().zip(&tags);
                arclet::Sentence::from_tagged(pairs.map(|(form, tag)| (&**form, &**tag)))
            }
            None => arclet::Sentence::from_words(&forms),
        };
        let parse = || match tags_given {
            true => self.parser().parse_tagged(&mut sentence),
            false => self.parser().parse(&mut sentence),
        };
        words.py().detach(parse).map_err(raise)?;
        Ok(Sentence::new(sentence, Spans::default()))
    }

    /// Parses the words of CoNLL-U, as `arclet parse --from conllu` does with the same flags.
    #[pyo3(signature = (text, *, keep_tags = false, morphology = false))]
    fn parse_conllu(
        &self,
        py: Python,
        text: PyBackedStr,
        keep_tags: bool,
        morphology: bool,
    ) -> PyResult<Vec<Sentence>> {
        let mut parser = self.parser().morphology(morphology);
        let parse = |sentence: arclet::Result<_>| {
            let mut sentence = sentence?;
            match keep_tags {
                true => parser.parse_tagged(&mut sentence)?,
                false => parser.parse(&mut sentence)?,
            }
            Ok(Sentence::new(sentence, Spans::default()))
        };
        let parse_all = || {
            Reader::conllu(text.as_bytes())
                .map(parse)
                .collect::<arclet::Result<_>>()
        };
        py.detach(parse_all).map_err(raise)
    }

    /// The actions that a device finds in a command. Each line of it is one sentence.
    fn actions(&self, py: Python, command: PyBackedStr) -> PyResult<Vec<Action>> {
        self.require_rules()?;
        let sentences = self.parse(py, command, true)?;
        let actions: PyResult<Vec<_>> = sentences.iter().map(Sentence::actions).collect();
        Ok(actions?.into_iter().flatten().collect())
    }

    /// Every way in which a tree rule fits a sentence of the text.
    #[pyo3(signature = (text, *, lines = false))]
    fn matches(&self, py: Python, text: PyBackedStr, lines: bool) -> PyResult<Vec<Match>> {
        self.require_rules()?;
        let parse = || {
            self.parse_with(
                &mut self.text_parser().matching(true).keep_going(false),
                &text,
                lines,
            )
        };
        let mut matches = Vec::new();
        for sentence in py.detach(parse).map_err(raise)? {
            let sentence = Bound::new(py, sentence)?;
            let found = sentence.get().inner.matches().iter();
            matches.extend(found.map(|found| Match::new(found, &sentence)));
        }
        Ok(matches)
    }

    /// Scores the rules on a file of examples, and gives what `arclet test --json` prints.
    fn test<'py>(&self, py: Python<'py>, examples: PathBuf) -> PyResult<Bound<'py, PyAny>> {
        self.require_rules()?;
        let read = arclet_files::with_file(&examples, examples::read).map_err(raise)?;
        let report = py.detach(|| examples::Report::of(&read, &self.0));
        as_dict(
            py,
            &report
                .with_context(|| examples.display().to_string())
                .map_err(raise)?,
        )
    }

    /// What `arclet inspect --json` prints: among much else, the flash and RAM for so many `words`.
    /// A joint model's heap goes by characters instead.
    #[pyo3(signature = (*, words = LENGTHS.into()))]
    fn inspect<'py>(&self, py: Python<'py>, words: Vec<usize>) -> PyResult<Bound<'py, PyAny>> {
        as_dict(py, &Report::of(&self.0, &words))
    }

    /// The same model, carrying these rules in place of any that it has.
    fn with_rules(&self, rules: PyBackedStr) -> PyResult<Self> {
        self.0.with_rules(&rules).map(Self::of).map_err(raise)
    }

    /// The name that the blob gives itself.
    #[getter]
    fn name(&self) -> &str {
        self.0.core().name()
    }

    /// The version that the blob gives itself.
    #[getter]
    fn version(&self) -> &str {
        self.0.core().version()
    }

    /// The blob, as a device takes it.
    fn __bytes__(&self) -> &[u8] {
        self.0.core().as_bytes()
    }

    /// Lets `pickle` send a model to another process.
    fn __getnewargs__(&self) -> (&[u8],) {
        (self.__bytes__(),)
    }

    fn __repr__(&self) -> String {
        format!("<arclet.{:?}>", self.0)
    }
}
