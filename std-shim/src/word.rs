//! A word, with everything that CoNLL-U can say about it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use arclet_core::Column;
use compact_str::CompactString;

use crate::cell::Cell;
use crate::model::Prepared;

/// A word. Columns that are not known are `_`, as in CoNLL-U.
///
/// What depends on the other words is asked of the sentence: see
/// [`Sentence::children`](crate::Sentence::children) and
/// [`Sentence::subtree_span`](crate::Sentence::subtree_span).
#[derive(Clone)]
pub struct Word {
    pub(crate) id: usize,
    /// What its cells may be parts of.
    pub(crate) lines: Option<Arc<str>>,
    pub(crate) form: Cell,
    pub(crate) lemma: Cell,
    pub(crate) upos: Cell,
    pub(crate) xpos: Cell,
    pub(crate) feats: Cell,
    pub(crate) head: Option<usize>,
    pub(crate) deprel: Cell,
    pub(crate) deps: Cell,
    pub(crate) misc: Cell,
    pub(crate) span: Option<Range<usize>>,
    pub(crate) confidence: Option<u8>,
    pub(crate) line: usize,
}

impl Word {
    /// A word on `line` of the input, of which only the form is known.
    #[inline(always)]
    pub(crate) fn new(id: usize, form: CompactString, line: usize) -> Self {
        Self {
            id,
            lines: None,
            form: Cell::Own(form),
            lemma: Cell::BLANK,
            upos: Cell::BLANK,
            xpos: Cell::BLANK,
            feats: Cell::BLANK,
            head: None,
            deprel: Cell::BLANK,
            deps: Cell::BLANK,
            misc: Cell::BLANK,
            span: None,
            confidence: None,
            line,
        }
    }

    #[inline(always)]
    pub(crate) fn lines(&self) -> &str {
        self.lines.as_deref().unwrap_or_default()
    }

    #[inline(always)]
    fn text_of<'w>(&'w self, cell: &'w Cell) -> &'w str {
        cell.text(self.lines())
    }

    /// What a model does not give stays as it is.
    #[inline(always)]
    pub(crate) fn accept_morphology(
        &mut self,
        lemma: Option<CompactString>,
        feats: Option<CompactString>,
    ) {
        if let Some(lemma) = lemma {
            self.lemma = Cell::Own(lemma);
        }
        if let Some(feats) = feats {
            self.feats = Cell::Own(feats);
        }
    }

    /// Its columns of text, in CoNLL-U's order.
    fn texts(&self) -> [&str; 8] {
        [
            &self.form,
            &self.lemma,
            &self.upos,
            &self.xpos,
            &self.feats,
            &self.deprel,
            &self.deps,
            &self.misc,
        ]
        .map(|cell| self.text_of(cell))
    }

    /// The word's position in its sentence, from 1.
    pub fn id(&self) -> usize {
        self.id
    }

    /// The line of the input that has the word in CoNLL-U, and otherwise its sentence's.
    #[doc(hidden)]
    pub fn line(&self) -> usize {
        self.line
    }

    /// The word as written, or as a multiword token spells it out (`di` in `della`).
    pub fn form(&self) -> &str {
        self.text_of(&self.form)
    }

    /// The dictionary form: "light" for "Lights".
    pub fn lemma(&self) -> &str {
        self.text_of(&self.lemma)
    }

    /// The grammatical features, as in `Mood=Imp|VerbForm=Fin`.
    pub fn features(&self) -> &str {
        self.text_of(&self.feats)
    }

    /// The universal part of speech.
    pub fn upos(&self) -> &str {
        self.text_of(&self.upos)
    }

    /// The [id](Self::id) of the word that this one depends on, or 0 for the root word.
    pub fn head(&self) -> Option<usize> {
        self.head
    }

    /// The relation to the head, such as `obj` or `nmod:poss`.
    pub fn deprel(&self) -> &str {
        self.text_of(&self.deprel)
    }

    /// Any column that a model may read.
    pub fn column(&self, column: Column) -> &str {
        match column {
            Column::Form => self.text_of(&self.form),
            Column::Lemma => self.text_of(&self.lemma),
            Column::Upos => self.text_of(&self.upos),
            Column::Xpos => self.text_of(&self.xpos),
            Column::Feats => self.text_of(&self.feats),
            Column::Misc => self.text_of(&self.misc),
            _ => "_",
        }
    }

    /// The word's bytes in the input, unless that was CoNLL-U.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// How sure the parser was: see [`arclet_core::Word::confidence`].
    pub fn confidence(&self) -> Option<u8> {
        self.confidence
    }
}

/// Words are equal if all but their [ids](Word::id) are.
impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        self.texts() == other.texts()
            && self.head == other.head
            && self.span == other.span
            && self.confidence == other.confidence
            && self.line == other.line
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [form, lemma, upos, xpos, feats, deprel, deps, misc] = self.texts();
        f.debug_struct("Word")
            .field("id", &self.id)
            .field("form", &form)
            .field("lemma", &lemma)
            .field("upos", &upos)
            .field("xpos", &xpos)
            .field("feats", &feats)
            .field("head", &self.head)
            .field("deprel", &deprel)
            .field("deps", &deps)
            .field("misc", &misc)
            .field("span", &self.span)
            .field("confidence", &self.confidence)
            .field("line", &self.line)
            .finish()
    }
}

/// What a parser says of a word.
#[derive(Debug)]
#[allow(missing_docs, reason = "as for `Word`")]
pub struct Prediction {
    pub upos: CompactString,
    pub head: usize,
    pub deprel: CompactString,
    pub confidence: u8,
    pub lemma: Option<CompactString>,
    pub feats: Option<CompactString>,
}

impl Prediction {
    /// With no lemma and no features as yet.
    #[inline(always)]
    pub(crate) fn of(word: arclet_core::Word, prepared: Option<&Prepared>) -> Self {
        let node = word.node();
        let upos = prepared.and_then(|it| it.tags.get(usize::from(node.tag)));
        let deprel = prepared.and_then(|it| it.labels.get(usize::from(node.label)));
        Self {
            upos: upos.map_or_else(|| word.upos().into(), Clone::clone),
            head: word.head(),
            deprel: deprel.map_or_else(|| word.deprel().into(), Clone::clone),
            confidence: word.confidence(),
            lemma: None,
            feats: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Sentence;

    #[test]
    fn a_repeated_word_has_another_id_and_is_equal() {
        let sentence = Sentence::from_words(["very", "very", "good"]);
        let [first, second, third] = sentence.words() else {
            panic!("{sentence:?}")
        };
        assert_eq!([first.id(), second.id(), third.id()], [1, 2, 3]);
        assert_eq!(first, second);
        assert_ne!(second, third);
    }
}
