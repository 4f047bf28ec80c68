//! What a model sees of a sentence.

use std::borrow::Cow;

use arclet_core::Column;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Sentence;
use crate::cell::BLANK;

/// The text in normalisation form C, which treebanks are in.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// A sentence as the core's input.
#[derive(Debug)]
pub struct Columns<'s> {
    sentence: &'s Sentence,
    forms: Vec<Cow<'s, str>>,
    keep_tags: bool,
    has_tagger: bool,
}

impl<'s> Columns<'s> {
    /// With `keep_tags` the model sees more than the forms.
    pub fn new(sentence: &'s Sentence, keep_tags: bool, model: &arclet_core::Model) -> Self {
        let forms = sentence
            .words
            .iter()
            .map(|word| composed(word.form()))
            .collect();
        Self {
            sentence,
            forms,
            keep_tags,
            has_tagger: model.tags().next().is_some(),
        }
    }
}

impl arclet_core::Words for Columns<'_> {
    fn count(&self) -> usize {
        self.sentence.words.len()
    }

    fn column(&self, index: usize, column: Column) -> Option<&str> {
        let word = self.sentence.words.get(index)?;
        let file_has_column = match column {
            Column::Form => return Some(&self.forms[index]),
            _ if !self.keep_tags => return None,
            Column::Upos => self.sentence.file_tags.has_upos,
            Column::Xpos => self.sentence.file_tags.has_xpos,
            _ => false,
        };
        // An underscore is a form and a lemma like any other. So is it a tag, in a tagged file, to a
        // model that cannot guess a better one.
        let blank_is_value = column == Column::Lemma || (file_has_column && !self.has_tagger);
        Some(word.column(column)).filter(|text| blank_is_value || *text != BLANK)
    }
}
