//! The scores of the CoNLL 2018 shared task, as Universal Dependencies' own scorer gives them.

mod align;

use std::collections::BTreeMap;
use std::ops::Range;

use self::align::{Layout, align};
use crate::{Result, Sentence, Word};

/// How many things there were, and how many were right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// In the gold sentences.
    pub gold: usize,
    /// In the predicted sentences.
    pub predicted: usize,
    /// In both.
    pub correct: usize,
}

impl Count {
    /// In percent.
    pub fn precision(&self) -> f64 {
        percent(self.correct, self.predicted)
    }

    /// In percent.
    pub fn recall(&self) -> f64 {
        percent(self.correct, self.gold)
    }

    /// In percent. With gold words, this is the accuracy.
    pub fn f1(&self) -> f64 {
        percent(2 * self.correct, self.gold + self.predicted)
    }

    fn of_spans(gold: &[Range<usize>], predicted: &[Range<usize>]) -> Self {
        let is_gold = |span: &&Range<usize>| {
            gold.binary_search_by_key(&(span.start, span.end), |g| (g.start, g.end))
                .is_ok()
        };
        Self {
            gold: gold.len(),
            predicted: predicted.len(),
            correct: predicted.iter().filter(is_gold).count(),
        }
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 {
        0.0
    } else {
        100.0 * (part as f64 / whole as f64)
    }
}

/// Whether words tagged `PUNCT` count. The gold tag decides, for a word that has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Punctuation {
    /// As in the official scores.
    Counted,
    /// As in many papers.
    Ignored,
}

/// How well predicted sentences agree with gold ones. Relations are compared without their subtypes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// Tokens with the right boundaries.
    pub tokens: Count,
    /// Sentences with the right boundaries.
    pub sentences: Count,
    /// Words that were found.
    pub words: Count,
    /// Words with the right tag.
    pub upos: Count,
    /// Words with the right head.
    pub uas: Count,
    /// Words with the right head and relation.
    pub las: Count,
    /// The same, for each relation.
    pub relations: BTreeMap<String, Count>,
}

impl Scores {
    /// Compares two analyses of one text. They may split it differently.
    pub fn of(gold: &[Sentence], predicted: &[Sentence], punctuation: Punctuation) -> Result<Self> {
        let (gold, predicted) = (Layout::of(gold)?, Layout::of(predicted)?);
        let partners = align(&gold, &predicted)?;
        let counts = |word: &Word| punctuation == Punctuation::Counted || word.upos != "PUNCT";
        let relation = |word: &Word| word.deprel.split(':').next().unwrap_or_default().to_owned();

        let mut scores = Self {
            tokens: Count::of_spans(&gold.tokens, &predicted.tokens),
            sentences: Count::of_spans(&gold.sentences, &predicted.sentences),
            ..Self::default()
        };
        for theirs in gold.words.iter().filter(|theirs| counts(theirs.word)) {
            scores.words.gold += 1;
            scores
                .relations
                .entry(relation(theirs.word))
                .or_default()
                .gold += 1;
        }
        for (ours, partner) in predicted.words.iter().zip(&partners) {
            let theirs = partner.map(|index| &gold.words[index]);
            if !counts(theirs.unwrap_or(ours).word) {
                continue;
            }
            let own_relation = scores.relations.entry(relation(ours.word)).or_default();
            scores.words.predicted += 1;
            own_relation.predicted += 1;
            let Some(theirs) = theirs else { continue };
            let has_head = match ours.head {
                Some(head) => theirs.head.is_some() && partners.get(head) == Some(&theirs.head),
                None => theirs.head.is_none(),
            };
            let has_both = has_head && relation(ours.word) == relation(theirs.word);
            scores.words.correct += 1;
            scores.upos.correct += usize::from(ours.word.upos == theirs.word.upos);
            scores.uas.correct += usize::from(has_head);
            scores.las.correct += usize::from(has_both);
            own_relation.correct += usize::from(has_both);
        }
        for count in [&mut scores.upos, &mut scores.uas, &mut scores.las] {
            *count = Count {
                correct: count.correct,
                ..scores.words
            };
        }
        Ok(scores)
    }
}
