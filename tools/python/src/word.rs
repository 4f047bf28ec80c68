//! `arclet.Word`.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;

use crate::sentence::Sentence;

/// A word of a sentence. A column that is not known is "_", as in CoNLL-U.
#[pyclass(module = "arclet", frozen, eq, hash)]
pub struct Word {
    sentence: Py<Sentence>,
    /// Its position in the sentence, from 1.
    #[pyo3(get)]
    id: usize,
}

impl Word {
    pub fn new(sentence: &Bound<Sentence>, id: usize) -> Self {
        Self {
            sentence: sentence.clone().unbind(),
            id,
        }
    }

    fn inner(&self) -> &arclet::Word {
        &self.sentence.get().inner.words()[self.id - 1]
    }

    /// The same, with its lemma and features.
    fn whole(&self) -> PyResult<&arclet::Word> {
        Ok(&self.sentence.get().whole()?.words()[self.id - 1])
    }
}

/// Two are equal if they are the same word of the same sentence.
impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.inner(), other.inner())
    }
}

impl Hash for Word {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::ptr::hash(self.inner(), hasher);
    }
}

#[pymethods]
impl Word {
    /// The word as it is written.
    #[getter]
    fn form(&self) -> &str {
        self.inner().form()
    }

    /// Its dictionary form: "light" for "Lights".
    #[getter]
    fn lemma(&self) -> PyResult<&str> {
        Ok(self.whole()?.lemma())
    }

    /// Its part of speech, such as "VERB".
    #[getter]
    fn upos(&self) -> &str {
        self.inner().upos()
    }

    /// Its grammatical features, as in "Mood=Imp|VerbForm=Fin".
    #[getter]
    fn feats(&self) -> PyResult<&str> {
        Ok(self.whole()?.features())
    }

    /// The id of the word that it depends on, or 0 for the root. None only if CoNLL-U gave none.
    #[getter]
    fn head(&self) -> Option<usize> {
        self.inner().head()
    }

    /// Its relation to its head, such as "obj".
    #[getter]
    fn deprel(&self) -> &str {
        self.inner().deprel()
    }

    /// The words that depend on it, in order.
    #[getter]
    fn children(&self, py: Python) -> Vec<Self> {
        let sentence = self.sentence.bind(py);
        let children = sentence.get().inner.children(self.inner());
        children
            .map(|child| Self::new(sentence, child.id()))
            .collect()
    }

    /// How sure the parser was of its head and relation, from 0 to 255. None if it was not parsed.
    #[getter]
    fn confidence(&self) -> Option<u8> {
        self.inner().confidence()
    }

    /// Where it starts and ends in the text that was parsed, in characters. None if there was no text.
    #[getter]
    fn span(&self) -> Option<(usize, usize)> {
        Some(
            self.sentence
                .get()
                .spans
                .in_characters(self.inner().span()?),
        )
    }

    fn __str__(&self) -> &str {
        self.form()
    }

    fn __repr__(&self) -> String {
        format!(
            "<arclet.Word {} {:?} {} {}>",
            self.id,
            self.form(),
            self.upos(),
            self.deprel()
        )
    }
}
