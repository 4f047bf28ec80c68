//! Pairs up the words of two tokenisations of one text, by the rules of the CoNLL 2018 shared task.

use std::ops::Range;

use crate::{Error, Result, Sentence, Token, Word};

/// Multiword tokens that overlap are aligned through a table, of at most this many cells.
const MAX_CELLS: usize = 1 << 24;

/// A file's text without its white space, and where everything lies in that.
#[derive(Default)]
pub(super) struct Layout<'s> {
    text: String,
    pub sentences: Vec<Range<usize>>,
    pub tokens: Vec<Range<usize>>,
    pub words: Vec<Placed<'s>>,
}

/// A word, and its place in a [`Layout`].
pub(super) struct Placed<'s> {
    pub word: &'s Word,
    /// Its head's index among all the file's words. The root word has none.
    pub head: Option<usize>,
    /// That of its token.
    span: Range<usize>,
    is_multiword: bool,
}

impl Placed<'_> {
    /// Whether the word belongs to a multiword span that so far reaches to `end`. A multiword token
    /// need only start inside, and then makes the span longer.
    fn is_within(&self, end: usize) -> bool {
        if self.is_multiword {
            self.span.start < end
        } else {
            self.span.end <= end
        }
    }
}

impl<'s> Layout<'s> {
    pub fn of(sentences: &'s [Sentence]) -> Result<Self> {
        let mut layout = Self::default();
        for sentence in sentences {
            let start = layout.text.len();
            let first_word = layout.words.len();
            for token in sentence.tokens() {
                layout.add(&token, first_word)?;
            }
            layout.sentences.push(start..layout.text.len());
        }
        Ok(layout)
    }

    /// Adds a token of the sentence that starts at the index `first_word`.
    fn add(&mut self, token: &Token<'s>, first_word: usize) -> Result<()> {
        let start = self.text.len();
        self.text.extend(token.form.split_whitespace());
        let span = start..self.text.len();
        let is_multiword = token.words.len() > 1;
        if is_multiword && span.is_empty() {
            let problem = "this word's multiword token is only white space";
            return Err(Error::at(token.words[0].line, problem));
        }
        for word in token.words {
            let head_in_sentence = word.head.and_then(|id| id.checked_sub(1));
            self.words.push(Placed {
                word,
                head: head_in_sentence.map(|index| first_word.saturating_add(index)),
                span: span.clone(),
                is_multiword,
            });
        }
        self.tokens.push(span);
        Ok(())
    }

    /// What the file has at a place in the text.
    fn describe(&self, at: usize) -> String {
        match self.words.iter().find(|placed| placed.span.end > at) {
            Some(Placed { word, .. }) => format!("has {:?} on line {}", word.form(), word.line),
            None => "has ended".into(),
        }
    }
}

/// The index of a word in each file.
#[derive(Clone, Copy, Default)]
struct Indices {
    gold: usize,
    predicted: usize,
}

/// For each predicted word, the index of the gold word that it stands for, if any.
pub(super) fn align(gold: &Layout, predicted: &Layout) -> Result<Vec<Option<usize>>> {
    require_same_text(gold, predicted)?;
    let mut partners = vec![None; predicted.words.len()];
    let mut next = Indices::default();
    while let Some(gold_word) = gold.words.get(next.gold)
        && let Some(predicted_word) = predicted.words.get(next.predicted)
    {
        if gold_word.is_multiword || predicted_word.is_multiword {
            let Range { start, end } = multiword_span(&gold.words, &predicted.words, next);
            let in_gold = &gold.words[start.gold..end.gold];
            let in_predicted = &predicted.words[start.predicted..end.predicted];
            if in_gold.len().saturating_mul(in_predicted.len()) > MAX_CELLS {
                let problem = "too many multiword tokens overlap here to align them";
                return Err(Error::at(gold_word.word.line, problem));
            }
            for pair in common_forms(in_gold, in_predicted) {
                partners[start.predicted + pair.predicted] = Some(start.gold + pair.gold);
            }
            next = end;
        } else if gold_word.span == predicted_word.span {
            partners[next.predicted] = Some(next.gold);
            next.gold += 1;
            next.predicted += 1;
        } else if gold_word.span.start <= predicted_word.span.start {
            next.gold += 1;
        } else {
            next.predicted += 1;
        }
    }
    Ok(partners)
}

fn require_same_text(gold: &Layout, predicted: &Layout) -> Result<()> {
    if gold.text == predicted.text {
        return Ok(());
    }
    let bytes = gold.text.bytes().zip(predicted.text.bytes());
    let at = bytes.take_while(|(a, b)| a == b).count();
    let place = format!(
        "where the gold file {}, the predicted file {}",
        gold.describe(at),
        predicted.describe(at)
    );
    Err(Error::DifferentText { place })
}

/// The words of the shortest stretch of text that cuts no multiword token of either file. At least
/// one of the `next` words is in such a token, and the stretch starts with that.
fn multiword_span(gold: &[Placed], predicted: &[Placed], mut next: Indices) -> Range<Indices> {
    let gold_word = &gold[next.gold];
    let predicted_word = &predicted[next.predicted];
    // A plain word of the other file that starts before the token is left out.
    let mut text_end = if gold_word.is_multiword {
        if !predicted_word.is_multiword && predicted_word.span.start < gold_word.span.start {
            next.predicted += 1;
        }
        gold_word.span.end
    } else {
        if gold_word.span.start < predicted_word.span.start {
            next.gold += 1;
        }
        predicted_word.span.end
    };

    let start = next;
    loop {
        let gold_word = gold.get(next.gold);
        let predicted_word = predicted.get(next.predicted);
        let mut candidates = gold_word.into_iter().chain(predicted_word);
        if !candidates.any(|word| word.is_within(text_end)) {
            return start..next;
        }
        let text_start = |word: Option<&Placed>| word.map_or(usize::MAX, |word| word.span.start);
        let earlier = if text_start(gold_word) <= text_start(predicted_word) {
            next.gold += 1;
            gold_word
        } else {
            next.predicted += 1;
            predicted_word
        };
        if let Some(word) = earlier.filter(|word| word.is_multiword) {
            text_end = text_end.max(word.span.end);
        }
    }
}

/// A longest common subsequence of the forms, in lower case.
fn common_forms(gold: &[Placed], predicted: &[Placed]) -> Vec<Indices> {
    let lower_case = |placed: &Placed| placed.word.form().to_lowercase();
    let gold: Vec<_> = gold.iter().map(lower_case).collect();
    let predicted: Vec<_> = predicted.iter().map(lower_case).collect();

    // `longest[g][p]` is the length of the answer for `gold[g..]` and `predicted[p..]`.
    let mut longest = vec![vec![0u32; predicted.len() + 1]; gold.len() + 1];
    for g in (0..gold.len()).rev() {
        for p in (0..predicted.len()).rev() {
            let with_both = longest[g + 1][p + 1] + u32::from(gold[g] == predicted[p]);
            longest[g][p] = with_both.max(longest[g + 1][p]).max(longest[g][p + 1]);
        }
    }

    let mut pairs = Vec::new();
    let mut next = Indices::default();
    while next.gold < gold.len() && next.predicted < predicted.len() {
        if gold[next.gold] == predicted[next.predicted] {
            pairs.push(next);
            next.gold += 1;
            next.predicted += 1;
        } else if longest[next.gold][next.predicted] == longest[next.gold + 1][next.predicted] {
            next.gold += 1;
        } else {
            next.predicted += 1;
        }
    }
    pairs
}
