//! CoNLL-U, as <https://universaldependencies.org/format.html> specifies it, and CoNLL-X.

use std::io::Read;

use super::source::{Line, Source};
use crate::sentence::{BLANK, Multiword};
use crate::{Error, MAX_WORDS, Result, Sentence, Word};

/// The most bytes in a sentence's lines, comments included.
const MAX_BLOCK_BYTES: usize = 16 << 20;
const COLUMNS: [&str; 10] = [
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC",
];

/// The lines of a sentence, as far as they have been read.
#[derive(Default)]
pub(super) struct Block {
    sentence: Sentence,
    bytes: usize,
    /// Where the last range was.
    range_line: usize,
}

impl Block {
    /// A sentence from what is buffered, if that completes one.
    pub fn take(&mut self, source: &mut Source<impl Read>) -> Result<Option<Sentence>> {
        while let Some(line) = source.line()? {
            // Files that were joined have a byte-order mark at each joint.
            let line = Line {
                text: line.text.trim_start_matches('\u{feff}'),
                ..line
            };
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
        if let Some(Multiword { words, .. }) = self
            .sentence
            .multiwords
            .last()
            .filter(|last| last.words.end > count)
        {
            let (first, last) = (words.start + 1, words.end);
            let problem = format!(
                "the range {first}-{last} passes the sentence's last word, which is {count}"
            );
            return Err(Error::at(self.range_line, problem));
        }
        let next = Sentence {
            file_has_tags: self.sentence.file_has_tags,
            ..Sentence::default()
        };
        Ok((count > 0).then(|| {
            std::mem::replace(
                self,
                Self {
                    sentence: next,
                    ..Self::default()
                },
            )
            .sentence
        }))
    }

    fn add(&mut self, line: Line) -> Result<(), String> {
        let (text, sentence) = (line.text, &mut self.sentence);
        if self.bytes == 0 {
            sentence.line = line.number;
        }
        self.bytes += text.len();
        if self.bytes > MAX_BLOCK_BYTES {
            return Err(format!(
                "the sentence is longer than the limit of {MAX_BLOCK_BYTES} bytes"
            ));
        }
        if text.starts_with('#') {
            sentence.comments.push(comment(text));
            return Ok(());
        }

        let [
            id,
            form,
            lemma,
            upos,
            xpos,
            feats,
            head,
            deprel,
            mut deps,
            mut misc,
        ] = split(text)?;
        let next = sentence.words.len() + 1;
        if id.parse() == Ok(next) {
            if next > MAX_WORDS {
                return Err(format!(
                    "the sentence has {next} words or more, and the limit is {MAX_WORDS}"
                ));
            }
            // CoNLL-X ends with a second head and relation, which mean nothing in CoNLL-U.
            if deps.bytes().all(|byte| byte.is_ascii_digit()) {
                (deps, misc) = ("_", "_");
            }
            sentence.file_has_tags[0] |= upos != "_";
            sentence.file_has_tags[1] |= xpos != "_";
            sentence.words.push(Word {
                lemma: lemma.into(),
                upos: upos.into(),
                xpos: xpos.into(),
                feats: feats.into(),
                head: head.parse().ok(),
                deprel: deprel.into(),
                deps: deps.into(),
                misc: misc.into(),
                ..Word::new(form.into(), line.number)
            });
        } else if let Some((first, last)) = pair(id, '-') {
            let overlaps = sentence
                .multiwords
                .last()
                .is_some_and(|earlier| earlier.words.end >= first);
            if first != next || last <= first || overlaps {
                return Err(format!(
                    "the range {id} must start at the next word, {next}, and cover two or more"
                ));
            }
            let (words, feats) = (
                first - 1..last,
                if feats == BLANK { BLANK } else { feats.into() },
            );
            sentence.multiwords.push(Multiword {
                words,
                form: form.into(),
                feats,
                misc: misc.into(),
            });
            self.range_line = line.number;
        } else if pair(id, '.').is_some_and(|(after, _)| after == next - 1) {
            sentence.empty_nodes.push((next - 1, text.into()));
        } else {
            let hint = if id == "1" {
                ": a blank line must end each sentence"
            } else {
                ""
            };
            return Err(format!(
                "the ID is {:?}, where word {next} should be{hint}",
                shorten(id)
            ));
        }
        Ok(())
    }
}

fn pair(id: &str, separator: char) -> Option<(usize, usize)> {
    let (first, second) = id.split_once(separator)?;
    first.parse().ok().zip(second.parse().ok())
}

fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}

fn split(line: &str) -> Result<[&str; 10], String> {
    let line = line.trim_end_matches([' ', '\t']);
    // Columns are short and uneven, so a branch at each tab would be mispredicted. There is none here.
    let (mut ends, mut tabs) = ([line.len(); 16], 0);
    for (at, byte) in line.bytes().enumerate() {
        ends[tabs % ends.len()] = at;
        tabs += usize::from(byte == b'\t');
    }
    ends[tabs % ends.len()] = line.len();
    let (count, starts_with_id) = (
        tabs + 1,
        line.starts_with(|first: char| first.is_ascii_digit()),
    );
    if !starts_with_id && line.contains('\0') || line.as_bytes().get(1) == Some(&0) {
        return Err("the line has zero bytes: the file may be UTF-16; save it as UTF-8".into());
    }
    if count != COLUMNS.len() {
        return Err(match count {
            1 if starts_with_id && line.split_whitespace().count() == 10 => {
                "the columns are separated by spaces, and CoNLL-U needs tabs".into()
            }
            1 => format!(
                "{:?} has no tabs: this looks like plain text, and not CoNLL-U",
                shorten(line)
            ),
            _ => format!("the line has {count} columns, and CoNLL-U has 10"),
        });
    }
    let mut start = 0;
    let columns: [_; 10] =
        std::array::from_fn(|at| &line[std::mem::replace(&mut start, ends[at] + 1)..ends[at]]);
    match columns.iter().position(|column| column.is_empty()) {
        Some(empty) => Err(format!(
            "the {} column is empty; CoNLL-U marks that with _",
            COLUMNS[empty]
        )),
        None => Ok(columns),
    }
}

/// Gives the comments that have a meaning their usual spacing.
fn comment(line: &str) -> String {
    match line[1..]
        .split_once('=')
        .map(|(key, value)| (key.trim(), value.trim()))
    {
        Some((key @ ("text" | "sent_id"), value)) => ["# ", key, " = ", value].concat(),
        _ => line.trim_end().into(),
    }
}
