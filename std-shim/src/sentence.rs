//! A sentence, with everything that CoNLL-U can say about it.

use std::ops::Range;

use compact_str::CompactString;

use crate::cell::{BLANK, Cell, as_column};
use crate::word::Prediction;
use crate::{Action, Column, Match, Word};

/// What the MISC column says of a token that no white space follows.
pub(crate) const NO_SPACE_AFTER: &str = "SpaceAfter=No";

/// A sentence's words, and what is known or predicted of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Whole lines.
    pub(crate) comments: Vec<String>,
    pub(crate) words: Vec<Word>,
    pub(crate) multiwords: Vec<Multiword>,
    pub(crate) empty_nodes: Vec<EmptyNode>,
    pub(crate) line: usize,
    pub(crate) was_cut: bool,
    pub(crate) matches: Vec<Match>,
    pub(crate) actions: Vec<Action>,
    pub(crate) exhausted_rule: Option<String>,
    pub(crate) file_tags: FileTags,
    /// If so, its lemmas and features stay, unless a parser is told otherwise.
    pub(crate) is_from_conllu: bool,
    /// The core's nodes, if its lemmas and features are [put off](crate::Parser::putting_off).
    pub(crate) nodes: Vec<u32>,
}

/// Which kinds of tag a sentence's file has had, up to that sentence's end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FileTags {
    pub has_upos: bool,
    pub has_xpos: bool,
}

/// A word that is only understood, as CoNLL-U's enhanced graphs have them. It is just written back.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EmptyNode {
    pub words_before: usize,
    pub line: String,
}

/// A token that is several words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Multiword {
    /// Their indices.
    pub words: Range<usize>,
    pub form: CompactString,
    pub feats: CompactString,
    pub misc: CompactString,
}

/// A piece of the text: one word, or a multiword token such as `don't`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Token<'s> {
    /// The token as written.
    pub form: &'s str,
    /// Its words.
    pub words: &'s [Word],
    /// Whether white space follows it.
    pub space_after: bool,
}

impl Sentence {
    /// A sentence of these words, still to be parsed.
    pub fn from_words(forms: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let words = (1..)
            .zip(forms)
            .map(|(id, form)| Word::new(id, as_column(form.as_ref()), 1));
        Self {
            words: words.collect(),
            line: 1,
            ..Self::default()
        }
    }

    /// The same, with a universal tag for each, for [`Parser::parse_tagged`](crate::Parser::parse_tagged).
    pub fn from_tagged<'t>(words: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        let words = (1..).zip(words).map(|(id, (form, upos))| Word {
            upos: Cell::Own(as_column(upos)),
            ..Word::new(id, as_column(form), 1)
        });
        Self {
            words: words.collect(),
            line: 1,
            ..Self::default()
        }
    }

    /// The words. The one at index `i` has the id `i + 1`.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// The tokens, in order.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        let mut multiwords = self.multiwords.iter().peekable();
        let mut next = 0;
        std::iter::from_fn(move || {
            let word = self.words.get(next)?;
            let token = match multiwords.next_if(|multiword| multiword.words.start == next) {
                Some(multiword) => Token {
                    form: &multiword.form,
                    words: &self.words[multiword.words.clone()],
                    space_after: has_space_after(&multiword.misc),
                },
                None => Token {
                    form: word.form(),
                    words: std::slice::from_ref(word),
                    space_after: has_space_after(word.column(Column::Misc)),
                },
            };
            next += token.words.len();
            Some(token)
        })
    }

    /// The value of the comment `# key = value`.
    pub fn comment(&self, key: &str) -> Option<&str> {
        self.comments.iter().find_map(|line| {
            line.strip_prefix("# ")?
                .strip_prefix(key)?
                .strip_prefix(" = ")
        })
    }

    /// Whether a `# newpar` or `# newdoc` comment comes before the sentence.
    #[doc(hidden)]
    pub fn starts_paragraph(&self) -> bool {
        self.comments
            .iter()
            .any(|line| line.starts_with("# newpar") || line.starts_with("# newdoc"))
    }

    /// The `# text` comment, or else the tokens, joined.
    pub fn text(&self) -> String {
        self.comment("text")
            .map_or_else(|| self.joined_tokens(""), String::from)
    }

    pub(crate) fn joined_tokens(&self, prefix: &str) -> String {
        let mut text = String::with_capacity(prefix.len() + 8 * self.words.len());
        text.push_str(prefix);
        let mut follows_space = false;
        for token in self.tokens() {
            if follows_space {
                text.push(' ');
            }
            text.push_str(token.form);
            follows_space = token.space_after;
        }
        text
    }

    /// The line of the input, from 1, on which the sentence starts.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether running text was cut after this sentence because it reached [`MAX_WORDS`](crate::MAX_WORDS).
    pub fn was_cut(&self) -> bool {
        self.was_cut
    }

    /// What the model's rules found, if a [matching](crate::Parser::matching) parser parsed this.
    pub fn matches(&self) -> &[Match] {
        &self.matches
    }

    /// What it asks for, in order, if its parser was [asked for that](crate::Parser::acting).
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// Adds an action that a device found.
    #[doc(hidden)]
    pub fn push_action(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Consecutive words of it, as their tokens write them.
    pub(crate) fn as_written(&self, words: &[Word]) -> String {
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            return String::new();
        };
        let is_wanted = |word: &&Word| (first.id..=last.id).contains(&word.id);
        let mut text = String::new();
        for token in self.tokens() {
            let forms: Vec<_> = token
                .words
                .iter()
                .filter(is_wanted)
                .map(Word::form)
                .collect();
            if forms.is_empty() {
                continue;
            }
            if forms.len() == token.words.len() {
                text += token.form;
            } else {
                text += &forms.join(" ");
            }
            if token.space_after {
                text.push(' ');
            }
        }
        text.trim_end_matches(' ').into()
    }

    /// The name of the rule that reached the matcher's step limit on this sentence, which then has
    /// no matches. Only a parser that [keeps going](crate::Parser::keep_going) leaves one.
    pub fn exhausted_rule(&self) -> Option<&str> {
        self.exhausted_rule.as_deref()
    }

    /// Takes on a parser's output.
    #[doc(hidden)]
    pub fn accept(&mut self, predictions: impl IntoIterator<Item = Prediction>) {
        for (word, prediction) in self.words.iter_mut().zip(predictions) {
            word.upos = Cell::Own(prediction.upos);
            word.head = Some(prediction.head);
            word.deprel = Cell::Own(prediction.deprel);
            word.confidence = Some(prediction.confidence);
            word.accept_morphology(prediction.lemma, prediction.feats);
        }
    }
}

/// Whether white space follows a token that has this MISC column.
#[inline]
fn has_space_after(misc: &str) -> bool {
    misc == BLANK || (misc != NO_SPACE_AFTER && misc.split('|').all(|item| item != NO_SPACE_AFTER))
}
