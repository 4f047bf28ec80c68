//! CoNLL-U, as <https://universaldependencies.org/format.html> specifies it, and CoNLL-X.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::row::{COLUMNS, Row, shorten};
use super::source::{Line, Source};
use crate::cell::Cell;
use crate::sentence::{EmptyNode, Multiword};
use crate::{Error, MAX_WORDS, Result, Sentence, Word};

/// The most bytes in a sentence's lines, comments included.
const MAX_BLOCK_BYTES: usize = 16 << 20;

/// A word's line, among those of its block.
struct WordLine {
    number: usize,
    row: Row,
}

/// The lines of a sentence, as far as they have been read.
#[derive(Default)]
pub(super) struct Block {
    /// All but its words.
    sentence: Sentence,
    words: Vec<WordLine>,
    /// Its rows, one after another.
    lines: String,
    bytes: usize,
    /// The line of the last multiword token.
    range_line: usize,
}

impl Block {
    /// A sentence from what is buffered, if that completes one.
    pub fn take(&mut self, source: &mut Source<impl Read>) -> Result<Option<Sentence>> {
        while let Some(line) = source.line()? {
            if !line.text.chars().all(char::is_whitespace) {
                self.add(line)
                    .map_err(|problem| Error::at(line.number, problem))?;
            } else if let Some(sentence) = self.finish()? {
                return Ok(Some(sentence));
            }
        }
        if source.has_ended {
            self.finish()
        } else {
            Ok(None)
        }
    }

    /// Comments that no word follows go with the next sentence.
    fn finish(&mut self) -> Result<Option<Sentence>> {
        let count = self.words.len();
        if let Some(Multiword { words, .. }) = self.sentence.multiwords.last()
            && words.end > count
        {
            let problem = format!(
                "the range {}-{} passes the sentence's last word, which is {count}",
                words.start + 1,
                words.end
            );
            return Err(Error::at(self.range_line, problem));
        }
        if count == 0 {
            return Ok(None);
        }
        let mut sentence = std::mem::take(&mut self.sentence);
        let lines = Arc::from(self.lines.as_str());
        let words = self.words.iter().enumerate();
        sentence.words = words
            .map(|(index, it)| it.word(index + 1, &lines))
            .collect();
        sentence.is_from_conllu = true;
        self.sentence.file_tags = sentence.file_tags;
        self.words.clear();
        self.lines.clear();
        self.bytes = 0;
        Ok(Some(sentence))
    }

    /// Adds a line that is not blank, or says what is wrong with it.
    fn add(&mut self, line: Line) -> Result<(), String> {
        if self.bytes == 0 {
            self.sentence.line = line.number;
        }
        self.bytes += line.text.len();
        if self.bytes > MAX_BLOCK_BYTES {
            return Err(format!(
                "the sentence is longer than the limit of {MAX_BLOCK_BYTES} bytes"
            ));
        }
        if line.text.starts_with('#') {
            check_declared_columns(line.text)?;
            self.sentence.comments.push(comment(line.text));
            return Ok(());
        }

        let row = Row::add(line.text, &mut self.lines)?;
        let [id, ..] = &row.columns();
        let id = part(&self.lines, id);
        let words_before = self.words.len();
        let next = words_before + 1;
        if id.parse() == Ok(next) {
            return self.add_word(row, line.number);
        }
        if let Some((first, last)) = two_numbers(id, '-') {
            self.range_line = line.number;
            return self.add_multiword(row, first, last);
        }
        if two_numbers(id, '.').is_some_and(|(after, _)| after == words_before) {
            self.sentence.empty_nodes.push(EmptyNode {
                words_before,
                line: line.text.into(),
            });
            return Ok(());
        }
        let hint = match id {
            "1" => ": a blank line must end each sentence",
            _ => "",
        };
        Err(format!(
            "the ID is {:?}, where word {next} should be{hint}",
            shorten(id)
        ))
    }

    fn add_word(&mut self, row: Row, number: usize) -> Result<(), String> {
        let id = self.words.len() + 1;
        if id > MAX_WORDS {
            return Err(format!(
                "the sentence has {id} words or more, and the limit is {MAX_WORDS}"
            ));
        }
        let [_, _, _, upos, xpos, ..] = &row.columns();
        let tags = &mut self.sentence.file_tags;
        tags.has_upos = tags.has_upos || part(&self.lines, upos) != "_";
        tags.has_xpos = tags.has_xpos || part(&self.lines, xpos) != "_";
        self.words.push(WordLine { number, row });
        Ok(())
    }

    /// Adds the token of the words whose ids run from `first` to `last`.
    fn add_multiword(&mut self, row: Row, first: usize, last: usize) -> Result<(), String> {
        let [id, form, _, _, _, feats, .., misc] = row.columns().map(|at| part(&self.lines, &at));
        let next = self.words.len() + 1;
        let earlier = self.sentence.multiwords.last();
        let overlaps = earlier.is_some_and(|earlier| earlier.words.end >= first);
        if first != next || last <= first || overlaps {
            return Err(format!(
                "the range {id} must start at the next word, {next}, and cover two or more"
            ));
        }
        self.sentence.multiwords.push(Multiword {
            words: first - 1..last,
            form: form.into(),
            feats: feats.into(),
            misc: misc.into(),
        });
        Ok(())
    }
}

impl WordLine {
    #[inline(always)]
    fn word(&self, id: usize, lines: &Arc<str>) -> Word {
        let [_, form, lemma, upos, xpos, feats, head, deprel, deps, misc] = self.row.columns();
        // CoNLL-X ends with a second head and relation, which mean nothing in CoNLL-U.
        let is_conllx = part(lines, &deps).bytes().all(|byte| byte.is_ascii_digit());
        let last_cell = |column| {
            if is_conllx {
                Cell::BLANK
            } else {
                Cell::Part(column)
            }
        };
        Word {
            id,
            lines: Some(lines.clone()),
            form: Cell::Part(form),
            lemma: Cell::Part(lemma),
            upos: Cell::Part(upos),
            xpos: Cell::Part(xpos),
            feats: Cell::Part(feats),
            head: part(lines, &head).parse().ok(),
            deprel: Cell::Part(deprel),
            deps: last_cell(deps),
            misc: last_cell(misc),
            span: None,
            confidence: None,
            line: self.number,
        }
    }
}

#[inline(always)]
fn part<'t>(text: &'t str, bytes: &Range<u32>) -> &'t str {
    &text[bytes.start as usize..bytes.end as usize]
}

/// Refuses a file in [CoNLL-U Plus](https://universaldependencies.org/ext-format.html), unless
/// its columns are the usual ones.
fn check_declared_columns(comment: &str) -> Result<(), String> {
    match comment[1..].split_once('=') {
        Some((key, names))
            if key.trim() == "global.columns" && !names.split_whitespace().eq(COLUMNS) =>
        {
            Err(format!(
                "this is CoNLL-U Plus, with columns of its own; only these can be read, in this \
                 order: {}",
                COLUMNS.join(" ")
            ))
        }
        _ => Ok(()),
    }
}

/// The parts of an ID such as `1-2` or `1.1`.
fn two_numbers(id: &str, separator: char) -> Option<(usize, usize)> {
    let (first, second) = id.split_once(separator)?;
    first.parse().ok().zip(second.parse().ok())
}

/// Gives the comments that have a meaning their usual spacing.
fn comment(line: &str) -> String {
    if let Some((key, value)) = line[1..].split_once('=')
        && let key @ ("text" | "sent_id") = key.trim()
    {
        return ["# ", key, " = ", value.trim()].concat();
    }
    line.trim_end().into()
}
