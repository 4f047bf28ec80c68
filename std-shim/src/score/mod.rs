//! The scores of the CoNLL 2018 shared task, as Universal Dependencies' own scorer gives them.

mod align;
pub(crate) mod morphology;

use std::collections::BTreeMap;
use std::ops::Range;

use self::align::{Layout, Placed, align};
use self::morphology::{
    function_words, has_right_features, has_right_lemma, is_analysed_alike, is_content,
};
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
        let bounds = |span: &Range<usize>| (span.start, span.end);
        let is_gold =
            |span: &&Range<usize>| gold.binary_search_by_key(&bounds(span), bounds).is_ok();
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
    /// Words with the right lemma.
    pub lemmas: Count,
    /// Words with the right universal features.
    pub ufeats: Count,
    /// Words with the right head.
    pub uas: Count,
    /// Words with the right head and relation.
    pub las: Count,
    /// The same, for each relation.
    pub relations: BTreeMap<String, Count>,
    /// Content words with the right head, relation, tag and features, and whose function words have
    /// those right too.
    pub mlas: Count,
    /// Content words with the right head, relation and lemma.
    pub blex: Count,
}

impl Scores {
    /// Compares two analyses of one text. They may split it differently.
    pub fn of(gold: &[Sentence], predicted: &[Sentence], punctuation: Punctuation) -> Result<Self> {
        let gold = Layout::of(gold)?;
        let predicted = Layout::of(predicted)?;
        let partners = align(&gold, &predicted)?;
        let is_counted =
            |word: &Word| punctuation == Punctuation::Counted || word.upos() != "PUNCT";

        let gold_function_words = function_words(&gold);
        let predicted_function_words = function_words(&predicted);
        let has_right_function_words = |gold_index: usize, index: usize| {
            let theirs = &gold_function_words[gold_index];
            let ours = &predicted_function_words[index];
            let is_right = |(&their, &our): (&usize, &usize)| {
                partners[our] == Some(their)
                    && is_analysed_alike(gold.words[their].word, predicted.words[our].word)
            };
            theirs.len() == ours.len() && theirs.iter().zip(ours).all(is_right)
        };

        let mut scores = Self {
            tokens: Count::of_spans(&gold.tokens, &predicted.tokens),
            sentences: Count::of_spans(&gold.sentences, &predicted.sentences),
            ..Self::default()
        };
        for placed in gold.words.iter().filter(|placed| is_counted(placed.word)) {
            scores.words.gold += 1;
            scores.mlas.gold += usize::from(is_content(placed.word));
            scores.relation_of(placed.word).gold += 1;
        }
        for (index, placed) in predicted.words.iter().enumerate() {
            let partner = partners[index].map(|index| &gold.words[index]);
            if !is_counted(partner.unwrap_or(placed).word) {
                continue;
            }
            scores.words.predicted += 1;
            scores.mlas.predicted += usize::from(is_content(placed.word));
            scores.relation_of(placed.word).predicted += 1;
            if let Some(gold_index) = partners[index] {
                let is_phrase_right = has_right_function_words(gold_index, index);
                scores.count_aligned(&gold.words[gold_index], placed, &partners, is_phrase_right);
            }
        }
        scores.blex.gold = scores.mlas.gold;
        scores.blex.predicted = scores.mlas.predicted;
        for count in [
            &mut scores.upos,
            &mut scores.lemmas,
            &mut scores.ufeats,
            &mut scores.uas,
            &mut scores.las,
        ] {
            count.gold = scores.words.gold;
            count.predicted = scores.words.predicted;
        }
        Ok(scores)
    }

    /// Counts what is right in a predicted word that stands for a gold one.
    fn count_aligned(
        &mut self,
        gold: &Placed,
        predicted: &Placed,
        partners: &[Option<usize>],
        has_right_function_words: bool,
    ) {
        self.words.correct += 1;
        let has_right_lemma = has_right_lemma(gold.word, predicted.word);
        self.lemmas.correct += usize::from(has_right_lemma);
        self.ufeats.correct += usize::from(has_right_features(gold.word, predicted.word));
        if predicted.word.upos() == gold.word.upos() {
            self.upos.correct += 1;
        }
        let has_right_head = match predicted.head {
            Some(head) => gold.head.is_some() && partners.get(head) == Some(&gold.head),
            None => gold.head.is_none(),
        };
        if has_right_head {
            self.uas.correct += 1;
        }
        if has_right_head && relation(predicted.word) == relation(gold.word) {
            self.las.correct += 1;
            self.relation_of(predicted.word).correct += 1;
            if is_content(gold.word) {
                let is_alike = is_analysed_alike(gold.word, predicted.word);
                self.mlas.correct += usize::from(is_alike && has_right_function_words);
                self.blex.correct += usize::from(has_right_lemma);
            }
        }
    }

    fn relation_of(&mut self, word: &Word) -> &mut Count {
        self.relations.entry(relation(word).into()).or_default()
    }
}

/// A word's relation without its subtype: `nmod` for `nmod:poss`.
fn relation(word: &Word) -> &str {
    word.deprel().split(':').next().unwrap_or_default()
}
