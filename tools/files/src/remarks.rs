//! What the user should know of parsed sentences, beside their trees.

use anyhow::{Result, ensure};
use arclet::{Column, MAX_WORDS, Model, Sentence, Word};
use arclet_core::internal::format::{Lookup, Lookups};
use arclet_core::internal::{Key, MAX_STEPS, exact_hash};

use crate::say;

/// How many bytes of a sentence a message quotes.
const QUOTED_BYTES: usize = 40;

/// The remarks on some consecutive sentences. Any thread may make them, and they are told in order.
#[derive(Default)]
pub struct Remarks {
    /// Those that are about one sentence, and have not been told yet.
    messages: Vec<String>,
    /// On how many sentences a rule reached the step limit.
    exhausted: usize,
    unknown_tags: usize,
    /// The first of those, with its place.
    unknown_example: Option<String>,
}

impl Remarks {
    /// With `known_tags`, the sentences' tags are the input's own, and are checked too.
    pub fn on(sentences: &[Sentence], known_tags: Option<&KnownTags>) -> Self {
        let mut remarks = Self::default();
        for sentence in sentences {
            if sentence.was_cut() {
                remarks.messages.push(format!(
                    "warning: line {}: a sentence was cut at the limit of {MAX_WORDS} words (or, \
                     for a joint model, of 16 KiB)",
                    sentence.line()
                ));
            }
            if let Some(rule) = sentence.exhausted_rule() {
                remarks.note_exhausted(sentence, rule);
            }
            if let Some(known) = known_tags {
                remarks.check_tags(sentence, known);
            }
        }
        remarks
    }

    fn note_exhausted(&mut self, sentence: &Sentence, rule: &str) {
        let text = sentence.text();
        self.exhausted += 1;
        self.messages.push(format!(
            "error: line {}: the rule {rule:?} takes more than the limit of {MAX_STEPS} steps on \
             the sentence of {} words that starts {:?}, which gets no matches",
            sentence.line(),
            sentence.words().len(),
            &text[..text.floor_char_boundary(QUOTED_BYTES)]
        ));
    }

    fn check_tags(&mut self, sentence: &Sentence, known: &KnownTags) {
        for word in sentence.words() {
            if let Some(tag) = known.unknown_tag_of(word) {
                self.unknown_tags += 1;
                self.unknown_example
                    .get_or_insert_with(|| format!("{tag:?} on line {}", word.line()));
            }
        }
    }

    /// Says what is to be said of the next sentences, and keeps their counts for the end.
    pub fn tell(&mut self, next: Self) {
        for message in next.messages {
            say!("{message}");
        }
        self.exhausted += next.exhausted;
        self.unknown_tags += next.unknown_tags;
        self.unknown_example = self.unknown_example.take().or(next.unknown_example);
    }

    /// Sums up the whole input. It fails if some sentence's matches are missing.
    pub fn conclude(self) -> Result<()> {
        if let Some(example) = self.unknown_example {
            say!(
                "warning: {} of the words have a tag that the model does not know, such as \
                 {example}",
                self.unknown_tags
            );
        }
        ensure!(
            self.exhausted == 0,
            "a rule reached the step limit on {} of the sentences. If each line is a sentence, \
             give --from lines",
            self.exhausted
        );
        Ok(())
    }
}

/// The tags that a model has learnt.
pub struct KnownTags<'m> {
    /// An imported parser has a lookup for each column of tags that it reads.
    lookups: Vec<(Column, Lookup<'m>)>,
    /// Those of the model's tagger, which a native parser reads.
    universal: Vec<&'m str>,
}

impl<'m> KnownTags<'m> {
    /// Those of `model`.
    pub fn of(model: &'m Model) -> Result<Self> {
        let section: Option<Lookups> = model.core().blob().read()?;
        let mut lookups = Vec::new();
        for lookup in section.into_iter().flat_map(|section| section.list.0) {
            if let Key::Column(column @ (Column::Upos | Column::Xpos)) = lookup.recipe.key {
                lookups.push((column, lookup));
            }
        }
        let universal = model.core().tags().collect();
        Ok(Self { lookups, universal })
    }

    fn unknown_tag_of<'w>(&self, word: &'w Word) -> Option<&'w str> {
        if self.lookups.is_empty() {
            let tag = word.upos();
            let is_read = !self.universal.is_empty() && tag != "_";
            return (is_read && !self.universal.contains(&tag)).then_some(tag);
        }
        self.lookups.iter().find_map(|(column, lookup)| {
            let tag = word.column(*column);
            let is_listed = lookup.keys.find(exact_hash(tag.chars())).is_some();
            (tag != "_" && !is_listed).then_some(tag)
        })
    }
}
