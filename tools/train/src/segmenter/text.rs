//! A treebank as running text, with the places of its words.

use std::collections::BTreeMap;
use std::ops::Range;

use arclet::Sentence;
use arclet_core::internal::character::{Class, classify, folded_hash};
use arclet_core::internal::segmenter::{Atoms, Boundary, Gap, PIECE_BITS, Pairs};

/// A pair of character classes is cut into atoms if the treebank parts it at least this often.
const SPLIT_SHARE: f32 = 0.05;

/// Sentences with no blank line between them.
#[derive(Default)]
pub(super) struct Paragraph {
    pub text: String,
    pub sentences: Vec<Range<usize>>,
    /// What starts at each offset where a word does.
    pub boundaries: BTreeMap<usize, Boundary>,
}

/// Changes the case of a paragraph.
pub(super) type Casing = fn(&str) -> String;

fn is_punctuation(form: &str) -> bool {
    !form.chars().any(char::is_alphanumeric)
}

/// Whether there is punctuation, and nothing to say that it ever touches a word.
pub(crate) fn lacks_spacing(sentences: &[Sentence]) -> bool {
    let tokens = || sentences.iter().flat_map(Sentence::tokens);
    tokens().any(|token| is_punctuation(token.form))
        && tokens().all(|token| token.space_after)
        && sentences
            .iter()
            .all(|sentence| sentence.comment("text").is_none())
}

/// Whether white space follows each token. The `# text` line decides, if it spells the tokens out.
fn spacing(sentence: &Sentence) -> Vec<bool> {
    let from_text = sentence.comment("text").and_then(|mut rest| {
        let spaces = sentence.tokens().map(|token| {
            rest = rest.trim_start().strip_prefix(token.form)?;
            Some(
                rest.chars()
                    .next()
                    .map_or(token.space_after, char::is_whitespace),
            )
        });
        spaces.collect()
    });
    from_text.unwrap_or_else(|| sentence.tokens().map(|token| token.space_after).collect())
}

/// The treebank's paragraphs. If it marks none, one ends at each sentence that has no closing
/// punctuation: such sentences come one at a time, and nothing in them says where they end.
pub(super) fn paragraphs(sentences: &[Sentence]) -> Vec<&[Sentence]> {
    let has_marks = sentences.iter().skip(1).any(Sentence::starts_paragraph);
    let is_closed = |sentence: &Sentence| {
        sentence
            .words()
            .last()
            .is_some_and(|word| is_punctuation(word.form()))
    };
    sentences
        .chunk_by(|before, after| {
            if has_marks {
                !after.starts_paragraph()
            } else {
                is_closed(before)
            }
        })
        .collect()
}

impl Paragraph {
    /// The words of `listed` tokens get no boundaries: the list splits those.
    pub fn of(sentences: &[Sentence], casing: Casing, listed: &[(u32, Vec<String>)]) -> Self {
        let mut paragraph = Self::default();
        let Self {
            text,
            boundaries,
            sentences: ranges,
        } = &mut paragraph;
        for sentence in sentences {
            let (start, mut end) = (text.len(), text.len());
            for (token, space_after) in sentence.tokens().zip(spacing(sentence)) {
                boundaries.insert(
                    text.len(),
                    if text.len() == start {
                        Boundary::Sentence
                    } else {
                        Boundary::Token
                    },
                );
                let is_listed = listed
                    .binary_search_by_key(&folded_hash(token.form), |(hash, _)| *hash)
                    .is_ok();
                let words: Vec<_> = token.words.iter().map(|word| word.form()).collect();
                if is_listed || words.concat() != token.form {
                    *text += &casing(token.form);
                } else {
                    for word in words {
                        boundaries.entry(text.len()).or_insert(Boundary::Word);
                        *text += &casing(word);
                    }
                }
                end = text.len();
                *text += if space_after { " " } else { "" };
            }
            ranges.push(start..end);
        }
        paragraph
    }
}

/// The pairs of classes that tokens part often enough. Of pairs that the treebank never has, letters
/// or digits of one kind stay together.
pub(super) fn splits(paragraphs: &[Paragraph]) -> Pairs {
    let mut counts = BTreeMap::<u32, [f32; 2]>::new();
    for Paragraph {
        text, boundaries, ..
    } in paragraphs
    {
        for (left, (at, right)) in text.chars().zip(text.char_indices().skip(1)) {
            if !left.is_whitespace() && !right.is_whitespace() {
                let [parted, all] = counts
                    .entry(Pairs::bit(classify(left).0, classify(right).0))
                    .or_default();
                *parted += f32::from(
                    boundaries
                        .get(&at)
                        .is_some_and(|&boundary| boundary != Boundary::Word),
                );
                *all += 1.0;
            }
        }
    }
    let classes = [
        Class::Lower,
        Class::Upper,
        Class::Caseless,
        Class::Number,
        Class::Other,
    ];
    let is_cased = |class| matches!(class, Class::Lower | Class::Upper);
    let pairs = classes
        .iter()
        .flat_map(|&left| classes.map(|right| (left, right)));
    let is_split = |&(left, right): &(Class, Class)| match counts.get(&Pairs::bit(left, right)) {
        _ if left == Class::Other || right == Class::Other => true,
        // A word in capitals must be cut as it is in lower case.
        _ if left == Class::Upper && is_cased(right) => false,
        Some([parted, all]) => parted / all > SPLIT_SHARE,
        None => left != right && !(is_cased(left) && is_cased(right)),
    };
    Pairs(
        pairs
            .filter(is_split)
            .map(|(left, right)| 1 << Pairs::bit(left, right))
            .sum(),
    )
}

/// The tokens that are mostly several words, in a way that no boundary between atoms can give.
pub(super) fn expansions(sentences: &[Sentence], splits: Pairs) -> Vec<(u32, Vec<String>)> {
    let mut readings = BTreeMap::<u32, BTreeMap<Vec<String>, u32>>::new();
    for token in sentences.iter().flat_map(Sentence::tokens) {
        let words: Vec<_> = token.words.iter().map(|word| word.form()).collect();
        let needs_list = (2..1 << PIECE_BITS).contains(&words.len())
            && !falls_between_atoms(token.form, &words, splits);
        let reading = words
            .iter()
            .filter(|_| needs_list)
            .map(|word| word.to_lowercase())
            .collect();
        *readings
            .entry(folded_hash(token.form))
            .or_default()
            .entry(reading)
            .or_default() += 1;
    }
    let commonest = readings
        .into_iter()
        .filter_map(|(hash, own)| Some((hash, own.into_iter().max_by_key(|(_, count)| *count)?.0)));
    commonest.filter(|(_, words)| !words.is_empty()).collect()
}

fn falls_between_atoms(token: &str, words: &[&str], splits: Pairs) -> bool {
    let mut atoms = Atoms::new(token);
    let ends: Vec<_> = std::iter::repeat_with(|| atoms.next(token, splits, false))
        .map_while(|atom| (atom.gap != Gap::End).then_some(atom.end))
        .collect();
    words.concat() == token
        && (1..words.len()).all(|count| ends.contains(&words[..count].concat().len()))
}
