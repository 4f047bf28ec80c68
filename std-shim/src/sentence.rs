//! A sentence, with everything that CoNLL-U can say about it.

use std::ops::Range;

use arclet_core::Column;
use compact_str::CompactString;

use crate::{Error, Match, Result};

/// CoNLL-U's mark for a column that is not given.
pub(crate) const BLANK: CompactString = CompactString::const_new("_");
pub(crate) const NO_SPACE_AFTER: &str = "SpaceAfter=No";

/// A sentence's words, and what is known or predicted of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Whole lines.
    pub(crate) comments: Vec<String>,
    pub(crate) words: Vec<Word>,
    pub(crate) multiwords: Vec<Multiword>,
    /// Whole lines, each with how many words come before it.
    pub(crate) empty_nodes: Vec<(usize, String)>,
    pub(crate) line: usize,
    pub(crate) was_cut: bool,
    pub(crate) matches: Vec<Match>,
    /// Whether its file has had any UPOS, and any XPOS, up to its end.
    pub(crate) file_has_tags: [bool; 2],
}

/// A token that is several words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Multiword {
    pub words: Range<usize>,
    pub form: CompactString,
    pub feats: CompactString,
    pub misc: CompactString,
}

/// A word. Columns that are not known are `_`, as in CoNLL-U.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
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
        let words = forms
            .into_iter()
            .map(|form| Word::new(tidy(form.as_ref()), 1))
            .collect();
        Self {
            words,
            line: 1,
            ..Self::default()
        }
    }

    /// The same, with a universal tag for each, for [`Parser::parse_tagged`](crate::Parser::parse_tagged).
    pub fn from_tagged<'t>(words: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        let word = |(form, upos)| Word {
            upos: tidy(upos),
            ..Word::new(tidy(form), 1)
        };
        Self {
            words: words.into_iter().map(word).collect(),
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
        let (mut next, mut multiwords) = (0, self.multiwords.iter().peekable());
        std::iter::from_fn(move || {
            let word = self.words.get(next)?;
            let (form, misc, words) = match multiwords.next_if(|token| token.words.start == next) {
                Some(token) => (&token.form, &token.misc, token.words.clone()),
                None => (&word.form, &word.misc, next..next + 1),
            };
            next = words.end;
            let space_after = *misc == BLANK || misc.split('|').all(|item| item != NO_SPACE_AFTER);
            Some(Token {
                form,
                words: &self.words[words],
                space_after,
            })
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
            .map_or_else(|| self.joined_tokens(), String::from)
    }

    pub(crate) fn joined_tokens(&self) -> String {
        let mut text = String::with_capacity(8 * self.words.len());
        let mut gap = "";
        for token in self.tokens() {
            text.extend([gap, token.form]);
            gap = if token.space_after { " " } else { "" };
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

    /// Each word's head, if they make a tree: one root, no cycle, and no head missing.
    pub fn heads(&self) -> Result<Vec<usize>> {
        let count = self.words.len();
        let head = |word: &Word| match word.head {
            None => Err(Error::at(
                word.line,
                format!("{:?} has no number for its head", word.form),
            )),
            Some(head) if head > count => Err(Error::at(
                word.line,
                format!("head {head} is out of range: there are {count} words"),
            )),
            Some(head) => Ok(head),
        };
        let heads = self.words.iter().map(head).collect::<Result<Vec<_>>>()?;
        if let Some(second) = self.words.iter().filter(|word| word.head == Some(0)).nth(1) {
            return Err(Error::at(
                second.line,
                format!("{:?} is a second root", second.form),
            ));
        }
        // Each climb stops at a word that an earlier one passed, and so showed to reach the root.
        let mut passed_by = vec![0; count + 1];
        for start in 1..=count {
            let mut id = start;
            while id != 0 && passed_by[id] == 0 {
                (passed_by[id], id) = (start, heads[id - 1]);
            }
            if passed_by[id] == start {
                let word = &self.words[id - 1];
                return Err(Error::at(
                    word.line,
                    format!("the heads form a cycle through {:?}", word.form),
                ));
            }
        }
        Ok(heads)
    }

    /// Takes on a parser's output.
    #[doc(hidden)]
    pub fn accept(&mut self, predictions: impl IntoIterator<Item = Prediction>) {
        for (
            word,
            Prediction {
                upos,
                head,
                deprel,
                confidence,
            },
        ) in self.words.iter_mut().zip(predictions)
        {
            (word.upos, word.head, word.deprel, word.confidence) =
                (upos, Some(head), deprel, Some(confidence));
        }
    }
}

impl Word {
    pub(crate) fn new(form: CompactString, line: usize) -> Self {
        let [lemma, upos, xpos, feats, deprel, deps, misc] = [BLANK; 7];
        let (head, span, confidence) = (None, None, None);
        Self {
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
        }
    }

    /// The word as written, or as a multiword token spells it out (`di` in `della`).
    pub fn form(&self) -> &str {
        &self.form
    }

    /// The universal part of speech.
    pub fn upos(&self) -> &str {
        &self.upos
    }

    /// The id of the word that this one depends on, or 0 for the root word.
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

/// What a parser says of a word.
#[allow(missing_docs, reason = "as for `Word`")]
pub struct Prediction {
    pub upos: CompactString,
    pub head: usize,
    pub deprel: CompactString,
    pub confidence: u8,
}

impl From<arclet_core::Word<'_, '_>> for Prediction {
    fn from(word: arclet_core::Word) -> Self {
        Self {
            upos: word.upos().into(),
            head: word.head(),
            deprel: word.deprel().into(),
            confidence: word.confidence(),
        }
    }
}

/// A word may hold white space, but a column of CoNLL-U has no tab or line end, and is never empty.
pub(crate) fn tidy(text: &str) -> CompactString {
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
