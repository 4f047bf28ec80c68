//! `arclet.Sentence`.

use std::sync::{Arc, OnceLock};

use arclet::{Output, Reader};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyIterator, PyList, PyRange};

use crate::action::Action;
use crate::error::{Error, raise};
use crate::spans::Spans;
use crate::word::Word;

/// A sequence of words, with their tree.
#[pyclass(module = "arclet", frozen, sequence)]
pub struct Sentence {
    pub inner: arclet::Sentence,
    pub spans: Spans,
    /// The model that has yet to give it lemmas and features, if any.
    model: Option<Arc<arclet::Model>>,
    /// The sentence with those.
    whole: OnceLock<Box<arclet::Sentence>>,
}

/// The sentences of CoNLL-U, as they are written there.
#[pyfunction]
pub fn read_conllu(text: PyBackedStr) -> PyResult<Vec<Sentence>> {
    let sentences = Reader::conllu(text.as_bytes());
    sentences
        .map(|it| Ok(Sentence::new(it.map_err(raise)?, Spans::default())))
        .collect()
}

/// Sentences as CoNLL-U.
#[pyfunction]
pub fn to_conllu(sentences: &Bound<PyAny>) -> PyResult<String> {
    let render = |item: PyResult<Bound<PyAny>>| item?.cast::<Sentence>()?.get().to_conllu();
    sentences.try_iter()?.map(render).collect()
}

impl Sentence {
    pub fn new(inner: arclet::Sentence, spans: Spans) -> Self {
        Self {
            inner,
            spans,
            model: None,
            whole: OnceLock::new(),
        }
    }

    /// Notes whose parser put its lemmas and features off.
    pub fn put_off_by(self, model: &Arc<arclet::Model>) -> Self {
        let model = Some(model.clone());
        Self { model, ..self }
    }

    /// The sentence with its lemmas and features.
    pub fn whole(&self) -> PyResult<&arclet::Sentence> {
        let Some(model) = &self.model else {
            return Ok(&self.inner);
        };
        if let Some(whole) = self.whole.get() {
            return Ok(whole);
        }
        let mut whole = Box::new(self.inner.clone());
        model.parser().catch_up(&mut whole).map_err(raise)?;
        Ok(self.whole.get_or_init(|| whole))
    }

    fn render(&self, output: Output) -> PyResult<String> {
        Ok(output.render(std::slice::from_ref(self.whole()?)))
    }
}

#[pymethods]
impl Sentence {
    /// The sentence as it is written.
    #[getter]
    fn text(&self) -> String {
        self.inner.text()
    }

    /// The word that depends on no other.
    #[getter]
    fn root(this: &Bound<Self>) -> Option<Word> {
        let root = this.get().inner.root()?;
        Some(Word::new(this, root.id()))
    }

    /// What it asks for, in order, as a device finds it. Empty if the model carries no rules.
    #[getter]
    pub fn actions(&self) -> PyResult<Vec<Action>> {
        if let Some(rule) = self.inner.exhausted_rule() {
            let line = self.inner.line();
            return Err(Error::new_err(format!(
                "line {line}: the rule {rule} takes too many steps"
            )));
        }
        let actions = self.inner.actions().iter();
        Ok(actions
            .map(|action| Action::new(action, &self.spans))
            .collect())
    }

    /// As CoNLL-U, with the blank line that ends it.
    fn to_conllu(&self) -> PyResult<String> {
        self.render(Output::Conllu)
    }

    /// The tree, drawn with characters.
    fn draw(&self) -> PyResult<String> {
        self.render(Output::Tree)
    }

    /// The tree as a picture, which is how a notebook shows a sentence.
    fn _repr_svg_(&self) -> PyResult<String> {
        self.render(Output::Svg)
    }

    fn __len__(&self) -> usize {
        self.inner.words().len()
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        let ids = 1..this.get().__len__() + 1;
        PyList::new(this.py(), ids.map(|id| Word::new(this, id)))?.try_iter()
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        index: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = this.py();
        // Python's own range deals with slices, negative indices and those that are out of range.
        let picked = PyRange::new(py, 1, this.get().__len__() as isize + 1)?.get_item(index)?;
        if let Ok(id) = picked.extract() {
            return Ok(Bound::new(py, Word::new(this, id))?.into_any());
        }
        let ids: Vec<usize> = picked.extract()?;
        Ok(PyList::new(py, ids.into_iter().map(|id| Word::new(this, id)))?.into_any())
    }

    fn __str__(&self) -> String {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<arclet.Sentence {:?}>", self.text())
    }
}
