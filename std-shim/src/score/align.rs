//! Pairs up the words of two tokenisations of one text, by the rules of the CoNLL 2018 shared task.

use std::ops::Range;

use crate::{Error, Result, Sentence, Word};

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

pub(super) struct Placed<'s> {
    pub word: &'s Word,
    /// Among all the file's words. The root word has none.
    pub head: Option<usize>,
    /// That of its token.
    span: Range<usize>,
    is_multiword: bool,
}

impl<'s> Layout<'s> {
    pub fn of(sentences: &'s [Sentence]) -> Result<Self> {
        let mut layout = Self::default();
        for sentence in sentences {
            let (start, first_word) = (layout.text.len(), layout.words.len());
            for token in sentence.tokens() {
                let start = layout.text.len();
                layout.text.extend(token.form.split_whitespace());
                let span = start..layout.text.len();
                if span.is_empty()
                    && let [first, _, ..] = token.words
                {
                    return Err(Error::at(
                        first.line,
                        "this word's multiword token is only white space",
                    ));
                }
                layout.words.extend(token.words.iter().map(|word| {
                    Placed {
                        word,
                        head: word
                            .head
                            .and_then(|head| head.checked_sub(1))
                            .map(|index| first_word.saturating_add(index)),
                        span: span.clone(),
                        is_multiword: token.words.len() > 1,
                    }
                }));
                layout.tokens.push(span);
            }
            layout.sentences.push(start..layout.text.len());
        }
        Ok(layout)
    }

    /// What the file has at a place in the text.
    fn describe(&self, at: usize) -> String {
        match self.words.iter().find(|placed| placed.span.end > at) {
            Some(Placed { word, .. }) => format!("has {:?} on line {}", word.form, word.line),
            None => "has ended".into(),
        }
    }
}

/// For each predicted word, the gold word that it stands for, if any.
pub(super) fn align(gold: &Layout, predicted: &Layout) -> Result<Vec<Option<usize>>> {
    if gold.text != predicted.text {
        let at = gold
            .text
            .bytes()
            .zip(predicted.text.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let (gold, predicted) = (gold.describe(at), predicted.describe(at));
        let place = format!("where the gold file {gold}, the predicted file {predicted}");
        return Err(Error::DifferentText { place });
    }
    let (gold, predicted) = (&gold.words[..], &predicted.words[..]);
    let mut partners = vec![None; predicted.len()];
    let (mut g, mut p) = (0, 0);
    while let (Some(ours), Some(theirs)) = (gold.get(g), predicted.get(p)) {
        if ours.is_multiword || theirs.is_multiword {
            let [in_gold, in_predicted] = tangle([gold, predicted], [g, p]);
            (g, p) = (in_gold.end, in_predicted.end);
            if in_gold.len().saturating_mul(in_predicted.len()) > MAX_CELLS {
                return Err(Error::at(
                    ours.word.line,
                    "too many multiword tokens overlap here to align them",
                ));
            }
            for (g, p) in common_forms(&gold[in_gold.clone()], &predicted[in_predicted.clone()]) {
                partners[in_predicted.start + p] = Some(in_gold.start + g);
            }
        } else if ours.span == theirs.span {
            partners[p] = Some(g);
            (g, p) = (g + 1, p + 1);
        } else if ours.span.start <= theirs.span.start {
            g += 1;
        } else {
            p += 1;
        }
    }
    Ok(partners)
}

/// The words on each side, from `next`, of the shortest stretch that cuts no multiword token.
fn tangle(sides: [&[Placed]; 2], mut next: [usize; 2]) -> [Range<usize>; 2] {
    let lead = usize::from(!sides[0][next[0]].is_multiword);
    let (token, other) = (&sides[lead][next[lead]], &sides[1 - lead][next[1 - lead]]);
    next[1 - lead] += usize::from(!other.is_multiword && other.span.start < token.span.start);
    let (first, mut end) = (next, token.span.end);
    loop {
        let fronts = [0, 1].map(|side| sides[side].get(next[side]));
        let is_inside = |word: &&Placed| {
            if word.is_multiword {
                word.span.start < end
            } else {
                word.span.end <= end
            }
        };
        if !fronts.iter().flatten().any(is_inside) {
            return [0, 1].map(|side| first[side]..next[side]);
        }
        let [gold, predicted] = fronts.map(|word| word.map_or(usize::MAX, |word| word.span.start));
        let side = usize::from(predicted < gold);
        end = fronts[side]
            .filter(|word| word.is_multiword)
            .map_or(end, |word| end.max(word.span.end));
        next[side] += 1;
    }
}

/// A longest common subsequence of the forms, in lower case.
fn common_forms(gold: &[Placed], predicted: &[Placed]) -> Vec<(usize, usize)> {
    let [gold, predicted] = [gold, predicted].map(|words| {
        words
            .iter()
            .map(|placed| placed.word.form.to_lowercase())
            .collect::<Vec<_>>()
    });
    let mut longest = vec![vec![0u32; predicted.len() + 1]; gold.len() + 1];
    for g in (0..gold.len()).rev() {
        for p in (0..predicted.len()).rev() {
            let with_both = longest[g + 1][p + 1] + u32::from(gold[g] == predicted[p]);
            longest[g][p] = with_both.max(longest[g + 1][p]).max(longest[g][p + 1]);
        }
    }
    let (mut pairs, mut g, mut p) = (Vec::new(), 0, 0);
    while g < gold.len() && p < predicted.len() {
        if gold[g] == predicted[p] {
            pairs.push((g, p));
            (g, p) = (g + 1, p + 1);
        } else if longest[g][p] == longest[g + 1][p] {
            g += 1;
        } else {
            p += 1;
        }
    }
    pairs
}
