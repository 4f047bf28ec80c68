//! What rules find: `arclet.Action`, `arclet.Slot` and `arclet.Match`.

use std::collections::BTreeMap;

use pyo3::prelude::*;

use crate::sentence::Sentence;
use crate::spans::Spans;
use crate::word::Word;

/// Something that a clause asks for.
#[pyclass(module = "arclet", frozen, eq)]
#[derive(PartialEq)]
pub struct Action {
    /// The name of its rule.
    #[pyo3(get)]
    name: String,
    /// From 0 to 255.
    #[pyo3(get)]
    confidence: u8,
    /// Those that the clause fills, by their names.
    #[pyo3(get)]
    slots: BTreeMap<String, Slot>,
    description: String,
}

/// A phrase that an action is about, such as its place or its level.
#[pyclass(module = "arclet", frozen, get_all, eq)]
#[derive(Clone, PartialEq)]
pub struct Slot {
    /// As it is written.
    text: String,
    /// Its number, or its entry in a list, or else its text. A duration is in seconds, and a time in
    /// seconds since midnight.
    value: Value,
    /// Where it starts and ends in the text that was parsed, in characters. None if there was no text.
    span: Option<(usize, usize)>,
}

#[derive(Clone, PartialEq, IntoPyObject)]
enum Value {
    Whole(i64),
    Fraction(f64),
    Text(String),
}

/// A way in which a tree rule fits a sentence.
#[pyclass(module = "arclet", frozen)]
pub struct Match {
    inner: arclet::Match,
    sentence: Py<Sentence>,
}

impl Action {
    pub fn new(action: &arclet::Action, spans: &Spans) -> Self {
        let slots = action.slots.iter();
        Self {
            name: action.name.clone(),
            confidence: action.confidence,
            slots: slots
                .map(|slot| (slot.name.clone(), Slot::new(slot, spans)))
                .collect(),
            description: arclet_report::examples::describe(action),
        }
    }
}

#[pymethods]
impl Action {
    /// Each slot's value, by its name.
    #[getter]
    fn values(&self) -> BTreeMap<&str, Value> {
        let slots = self.slots.iter();
        slots
            .map(|(name, slot)| (name.as_str(), slot.value.clone()))
            .collect()
    }

    fn __repr__(&self) -> String {
        format!("<arclet.Action {}>", self.description)
    }
}

impl Slot {
    fn new(slot: &arclet::Slot, spans: &Spans) -> Self {
        let value = match slot.number.map(|number| number.thousandths()) {
            Some(whole) if whole % 1000 == 0 => Value::Whole(whole / 1000),
            Some(thousandths) => Value::Fraction(thousandths as f64 / 1000.0),
            None => Value::Text(slot.entry.as_ref().unwrap_or(&slot.text).clone()),
        };
        Self {
            text: slot.text.clone(),
            value,
            span: slot.span.clone().map(|span| spans.in_characters(span)),
        }
    }
}

#[pymethods]
impl Slot {
    fn __repr__(&self) -> String {
        format!("<arclet.Slot {:?}>", self.text)
    }
}

impl Match {
    pub fn new(inner: &arclet::Match, sentence: &Bound<Sentence>) -> Self {
        Self {
            inner: inner.clone(),
            sentence: sentence.clone().unbind(),
        }
    }
}

#[pymethods]
impl Match {
    /// The rule's name.
    #[getter]
    fn rule(&self) -> &str {
        &self.inner.rule
    }

    /// The word of each capture, by its name.
    #[getter]
    fn captures(&self, py: Python) -> BTreeMap<&str, Word> {
        let word = |id| Word::new(self.sentence.bind(py), id);
        let captures = self.inner.captures.iter();
        captures
            .map(|(name, id)| (name.as_str(), word(*id)))
            .collect()
    }

    fn __repr__(&self) -> String {
        format!("<arclet.Match {}>", self.inner.rule)
    }
}
