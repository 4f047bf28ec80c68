//! The formats of input.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, ensure};
use arclet::Input;

/// How much of an input is searched for a row of CoNLL-U.
const SEARCHED_BYTES: usize = 64 << 10;

/// A format of input, as a flag names it.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Running text
    Text,
    /// One sentence a line
    Lines,
    /// One sentence a line, already split at spaces
    Words,
    /// The words of a CoNLL-U file
    Conllu,
}

impl From<Format> for Input {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Lines => Self::Lines,
            Format::Words => Self::Words,
            Format::Conllu => Self::Conllu,
        }
    }
}

/// A stream and its format. With no `flag` that is running text, and a stream that is plainly
/// CoNLL-U is refused, because its columns would be parsed as prose.
pub fn in_format(
    stream: Box<dyn Read + Send>,
    flag: Option<Format>,
) -> Result<(Box<dyn Read + Send>, Input)> {
    if let Some(format) = flag {
        return Ok((stream, format.into()));
    }
    let mut stream = BufReader::with_capacity(SEARCHED_BYTES, stream);
    ensure!(
        !starts_as_conllu(&String::from_utf8_lossy(stream.fill_buf()?)),
        "this looks like CoNLL-U: give --from conllu, or --from text to parse it as prose"
    );
    Ok((Box::new(stream), Input::Text))
}

fn starts_as_conllu(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let first_row = lines.find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    first_row.is_some_and(|row| {
        let columns = Vec::from_iter(row.trim_end().split('\t'));
        columns.len() == 10 && (columns[0] == "1" || columns[0].starts_with("1-"))
    })
}
