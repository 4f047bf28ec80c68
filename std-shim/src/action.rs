//! What a sentence asks for.

use std::ops::{Range, RangeInclusive};

use arclet_core::Number;

use crate::Sentence;
use crate::columns::composed;

/// Something that a clause asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// The name of its rule.
    pub name: String,
    /// As [the core](arclet_core::Action::confidence) gives it.
    pub confidence: u8,
    /// Those that the clause fills.
    pub slots: Vec<Slot>,
}

/// A phrase that an action is about, such as its place or its level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// What the rule calls it.
    pub name: String,
    /// As it is written.
    pub text: String,
    /// The ids of its words.
    pub words: RangeInclusive<usize>,
    /// Its bytes in the input, if that was text.
    pub span: Option<Range<usize>>,
    /// Its value, if it is a number. A duration is in seconds, and a time in seconds since midnight.
    pub number: Option<Number>,
    /// Its value, if it is from a list: the first of its synonyms.
    pub entry: Option<String>,
}

impl Action {
    /// The slot of this name, if the clause fills it.
    pub fn slot(&self, name: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.name == name)
    }

    /// One with no slots yet.
    #[doc(hidden)]
    pub fn new(name: &str, confidence: u8) -> Self {
        Self {
            name: name.into(),
            confidence,
            slots: Vec::new(),
        }
    }

    /// Copies what the core finds in the tree of a sentence.
    pub(crate) fn all_of(
        actions: arclet_core::Actions,
        sentence: &Sentence,
    ) -> arclet_core::Result<Vec<Self>> {
        let copy = |found: arclet_core::Action| {
            let slots = found.slots().map(|slot| Slot {
                number: slot.number(),
                entry: slot.entry().map(String::from),
                ..Slot::new(slot.name(), sentence, slot.words(), slot.margins())
            });
            Self {
                slots: slots.collect(),
                ..Self::new(found.name(), found.confidence())
            }
        };
        actions.map(|found| found.map(copy)).collect()
    }
}

impl Slot {
    /// Its number or its entry, as JSON has it.
    #[doc(hidden)]
    pub fn json_value(&self) -> Option<serde_json::Value> {
        let number = self.number.map(|number| match number.thousandths() {
            whole if whole % 1000 == 0 => (whole / 1000).into(),
            thousandths => (thousandths as f64 / 1000.0).into(),
        });
        number.or_else(|| self.entry.as_deref().map(Into::into))
    }

    /// One with no value, of these words less so many bytes at either end.
    #[doc(hidden)]
    pub fn new(
        name: &str,
        sentence: &Sentence,
        ids: RangeInclusive<usize>,
        [before, after]: [usize; 2],
    ) -> Self {
        let words = &sentence.words[ids.start() - 1..*ids.end()];
        let [first, last] = [&words[0], &words[words.len() - 1]];
        let mut text = sentence.as_written(words);
        let mut span = crate::tree::span_of(words);

        // The core counts in a word's composed form, and a token need not spell its words out.
        let is_as_the_core_saw_it =
            text.starts_with(&*composed(first.form())) && text.ends_with(&*composed(last.form()));
        if is_as_the_core_saw_it && let Some(inner) = text.get(before..text.len() - after) {
            text = inner.into();
            span = span.map(|span| span.start + before..span.end.saturating_sub(after));
        }
        Self {
            name: name.into(),
            text,
            words: ids,
            span,
            number: None,
            entry: None,
        }
    }
}
