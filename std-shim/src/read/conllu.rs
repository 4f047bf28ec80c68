//! CoNLL-U, as <https://universaldependencies.org/format.html> specifies it, and CoNLL-X.

use std::io::Read;

use super::source::{Line, Source};
use crate::sentence::{EmptyNode, Multiword};
use crate::{Error, MAX_WORDS, Result, Sentence, Word};

/// The most bytes in a sentence's lines, comments included.
const MAX_BLOCK_BYTES: usize = 16 << 20;
const COLUMNS: [&str; 10] = [
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC",
];

/// The columns of a line.
struct Row<'l> {
    id: &'l str,
    form: &'l str,
    lemma: &'l str,
    upos: &'l str,
    xpos: &'l str,
    feats: &'l str,
    head: &'l str,
    deprel: &'l str,
    deps: &'l str,
    misc: &'l str,
}

/// The lines of a sentence, as far as they have been read.
#[derive(Default)]
pub(super) struct Block {
    sentence: Sentence,
    bytes: usize,
    /// The line of the last multiword token.
    range_line: usize,
}

impl Block {
    /// A sentence from what is buffered, if that completes one.
    pub fn take(&mut self, source: &mut Source<impl Read>) -> Result<Option<Sentence>> {
        while let Some(line) = source.line()? {
            if !line.text.trim_start().is_empty() {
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
        let count = self.sentence.words.len();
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
        let mut sentence = std::mem::take(self).sentence;
        self.sentence.file_tags = sentence.file_tags;
        sentence.is_from_conllu = true;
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

        let row = Row::split(line.text)?;
        let words_before = self.sentence.words.len();
        let next = words_before + 1;
        if row.id.parse() == Ok(next) {
            return self.add_word(row, line.number);
        }
        if let Some((first, last)) = two_numbers(row.id, '-') {
            self.range_line = line.number;
            return self.add_multiword(row, first, last);
        }
        if two_numbers(row.id, '.').is_some_and(|(after, _)| after == words_before) {
            self.sentence.empty_nodes.push(EmptyNode {
                words_before,
                line: line.text.into(),
            });
            return Ok(());
        }
        let hint = match row.id {
            "1" => ": a blank line must end each sentence",
            _ => "",
        };
        Err(format!(
            "the ID is {:?}, where word {next} should be{hint}",
            shorten(row.id)
        ))
    }

    fn add_word(&mut self, mut row: Row, line: usize) -> Result<(), String> {
        let id = self.sentence.words.len() + 1;
        if id > MAX_WORDS {
            return Err(format!(
                "the sentence has {id} words or more, and the limit is {MAX_WORDS}"
            ));
        }
        // CoNLL-X ends with a second head and relation, which mean nothing in CoNLL-U.
        if row.deps.bytes().all(|byte| byte.is_ascii_digit()) {
            row.deps = "_";
            row.misc = "_";
        }
        self.sentence.file_tags.has_upos |= row.upos != "_";
        self.sentence.file_tags.has_xpos |= row.xpos != "_";
        self.sentence.words.push(Word {
            lemma: row.lemma.into(),
            upos: row.upos.into(),
            xpos: row.xpos.into(),
            feats: row.feats.into(),
            head: row.head.parse().ok(),
            deprel: row.deprel.into(),
            deps: row.deps.into(),
            misc: row.misc.into(),
            ..Word::new(id, row.form.into(), line)
        });
        Ok(())
    }

    /// Adds the token of the words whose ids run from `first` to `last`.
    fn add_multiword(&mut self, row: Row, first: usize, last: usize) -> Result<(), String> {
        let next = self.sentence.words.len() + 1;
        let earlier = self.sentence.multiwords.last();
        let overlaps = earlier.is_some_and(|earlier| earlier.words.end >= first);
        if first != next || last <= first || overlaps {
            return Err(format!(
                "the range {} must start at the next word, {next}, and cover two or more",
                row.id
            ));
        }
        self.sentence.multiwords.push(Multiword {
            words: first - 1..last,
            form: row.form.into(),
            feats: row.feats.into(),
            misc: row.misc.into(),
        });
        Ok(())
    }
}

impl<'l> Row<'l> {
    /// Splits a line at its tabs, or says why it is no row.
    fn split(line: &'l str) -> Result<Self, String> {
        let line = line.trim_end_matches([' ', '\t']);
        // Columns are short and uneven, so a branch at each tab would be mispredicted. There is none here.
        let mut ends = [line.len(); 16];
        let mut tabs = 0;
        for (at, byte) in line.bytes().enumerate() {
            ends[tabs % ends.len()] = at;
            tabs += usize::from(byte == b'\t');
        }
        ends[tabs % ends.len()] = line.len();

        let has_zeros =
            (!starts_with_id(line) && line.contains('\0')) || line.as_bytes().get(1) == Some(&0);
        if has_zeros {
            return Err("the line has zero bytes: the file may be UTF-16; save it as UTF-8".into());
        }
        if tabs + 1 != COLUMNS.len() {
            return Err(explain_column_count(line, tabs + 1));
        }

        let mut columns = [""; COLUMNS.len()];
        let mut start = 0;
        for (index, column) in columns.iter_mut().enumerate() {
            *column = without_stray_spaces(&line[start..ends[index]]);
            if column.is_empty() {
                let name = COLUMNS[index];
                return Err(format!(
                    "the {name} column is empty; CoNLL-U marks that with _"
                ));
            }
            start = ends[index] + 1;
        }
        let [id, form, lemma, upos, xpos, feats, head, deprel, deps, misc] = columns;
        Ok(Self {
            id,
            form,
            lemma,
            upos,
            xpos,
            feats,
            head,
            deprel,
            deps,
            misc,
        })
    }
}

/// A column that is all spaces stays so, because a form may be a space.
#[inline]
fn without_stray_spaces(column: &str) -> &str {
    match column.trim_ascii() {
        "" => column,
        trimmed => trimmed,
    }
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

fn starts_with_id(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit())
}

/// The likeliest reason why a line has `count` columns.
fn explain_column_count(line: &str, count: usize) -> String {
    if count > 1 {
        format!("the line has {count} columns, and CoNLL-U has 10")
    } else if starts_with_id(line) && line.split_whitespace().count() == COLUMNS.len() {
        "the columns are separated by spaces, and CoNLL-U needs tabs".into()
    } else {
        let start = shorten(line);
        format!("{start:?} has no tabs: this looks like plain text, and not CoNLL-U")
    }
}

/// The parts of an ID such as `1-2` or `1.1`.
fn two_numbers(id: &str, separator: char) -> Option<(usize, usize)> {
    let (first, second) = id.split_once(separator)?;
    first.parse().ok().zip(second.parse().ok())
}

/// As much of a text as an error should quote.
fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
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
