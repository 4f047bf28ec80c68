//! A word, with everything that CoNLL-U can say about it.

use std::ops::Range;

use arclet_core::Column;
use compact_str::{CompactString, ToCompactString};

/// CoNLL-U's mark for a column that is not given.
pub(crate) const BLANK: CompactString = CompactString::const_new("_");

/// A word. Columns that are not known are `_`, as in CoNLL-U.
///
/// What depends on the other words is asked of the sentence: see
/// [`Sentence::children`](crate::Sentence::children) and
/// [`Sentence::subtree_span`](crate::Sentence::subtree_span).
#[derive(Clone, Debug)]
pub struct Word {
    pub(crate) id: usize,
    pub(crate) form: CompactString,
    pub(crate) lemma: CompactString,
    pub(crate) upos: CompactString,
    pub(crate) xpos: CompactString,
    pub(crate) feats: CompactString,
    pub(crate) head: Option<usize>,
    pub(crate) deprel: CompactString,
    pub(crate) deps: CompactString,
    pub(crate) misc: CompactString,
    pub(crate) span: Option<Range<usize>>,
    pub(crate) confidence: Option<u8>,
    pub(crate) line: usize,
}

impl Word {
    /// A word on `line` of the input, of which only the form is known.
    pub(crate) fn new(id: usize, form: CompactString, line: usize) -> Self {
        Self {
            id,
            form,
            lemma: BLANK,
            upos: BLANK,
            xpos: BLANK,
            feats: BLANK,
            head: None,
            deprel: BLANK,
            deps: BLANK,
            misc: BLANK,
            span: None,
            confidence: None,
            line,
        }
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
        &self.form
    }

    /// The dictionary form: "light" for "Lights".
    pub fn lemma(&self) -> &str {
        &self.lemma
    }

    /// The grammatical features, as in `Mood=Imp|VerbForm=Fin`.
    pub fn features(&self) -> &str {
        &self.feats
    }

    /// The universal part of speech.
    pub fn upos(&self) -> &str {
        &self.upos
    }

    /// The [id](Self::id) of the word that this one depends on, or 0 for the root word.
    pub fn head(&self) -> Option<usize> {
        self.head
    }

    /// The relation to the head, such as `obj` or `nmod:poss`.
    pub fn deprel(&self) -> &str {
        &self.deprel
    }

    /// Any column that a model may read.
    pub fn column(&self, column: Column) -> &str {
        match column {
            Column::Form => &self.form,
            Column::Lemma => &self.lemma,
            Column::Upos => &self.upos,
            Column::Xpos => &self.xpos,
            Column::Feats => &self.feats,
            Column::Misc => &self.misc,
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
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            id: _,
            form,
            lemma,
            upos,
            xpos,
            feats,
            head,
            deprel,
            deps,
            misc,
            span,
            confidence,
            line,
        } = other;
        self.form == *form
            && self.lemma == *lemma
            && self.upos == *upos
            && self.xpos == *xpos
            && self.feats == *feats
            && self.head == *head
            && self.deprel == *deprel
            && self.deps == *deps
            && self.misc == *misc
            && self.span == *span
            && self.confidence == *confidence
            && self.line == *line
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
    /// The lemma and the features are worked out only `with_morphology`.
    pub(crate) fn of(word: arclet_core::Word, with_morphology: bool) -> Self {
        let asked = with_morphology.then_some(word);
        let lemma = asked.and_then(|word| word.lemma());
        let feats = asked.and_then(|word| word.features());
        Self {
            upos: word.upos().into(),
            head: word.head(),
            deprel: word.deprel().into(),
            confidence: word.confidence(),
            lemma: lemma.map(|lemma| lemma.chars().collect()),
            feats: feats.map(|feats| feats.to_compact_string()),
        }
    }
}

/// The text as a column of CoNLL-U, which may hold spaces, but no tab or line end, and is never empty.
pub(crate) fn as_column(text: &str) -> CompactString {
    if !text.is_empty() && !text.contains(char::is_whitespace) {
        return text.into();
    }
    let parts = Vec::from_iter(text.split_whitespace());
    if parts.is_empty() {
        BLANK
    } else {
        parts.join(" ").into()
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
