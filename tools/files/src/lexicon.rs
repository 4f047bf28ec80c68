//! Brown clusters and pretrained vectors, as text files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::input::{Line, each_line};

/// No real vector comes near this, and the squares of larger numbers would soon overflow.
const MAX_MAGNITUDE: f32 = 1e15;

/// Calls `visit` with each word of a Brown `paths` file, its path, and its count.
pub fn each_cluster(path: &Path, mut visit: impl FnMut(&str, &str, u32)) -> Result<()> {
    let mut words = 0;
    each_line(
        path,
        |Line {
             text: line,
             is_damaged,
         }| {
            // Between tabs, a word may hold spaces.
            let separator = if line.contains('\t') { '\t' } else { ' ' };
            let fields = line.split(separator).map(str::trim_ascii);
            let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
            let ([bits, word] | [bits, word, _]) = fields[..] else {
                bail!("a line of a Brown paths file has a path, a word, and perhaps a count");
            };
            let count = match fields.get(2) {
                Some(count) => count
                    .parse()
                    .with_context(|| format!("{count:?} is no count"))?,
                None => 1,
            };
            ensure!(
                bits.bytes().all(|bit| matches!(bit, b'0' | b'1')),
                "{bits:?} is no path of 0s and 1s"
            );
            if !is_damaged {
                visit(word, bits, count);
            }
            words += 1;
            Ok(())
        },
    )?;
    ensure!(words > 0, "{}: the file lists no words", path.display());
    Ok(())
}

/// The first line of a word2vec or fastText file. A GloVe file has none.
struct Header {
    words: usize,
    dimensions: usize,
}

impl Header {
    fn parse(fields: &[&str]) -> Option<Self> {
        let [words, dimensions] = fields else {
            return None;
        };
        Some(Self {
            words: words.parse().ok()?,
            dimensions: dimensions.parse().ok().filter(|&count| count > 0)?,
        })
    }
}

/// Calls `visit` with each word and vector of a word2vec, GloVe or fastText text file.
pub fn each_vector(path: &Path, mut visit: impl FnMut(&str, &[f32])) -> Result<()> {
    let mut dimensions = None;
    let mut promised = 0;
    let mut words = 0;
    each_line(
        path,
        |Line {
             text: line,
             is_damaged,
         }| {
            let fields: Vec<_> = line.split_ascii_whitespace().collect();
            if dimensions.is_none()
                && let Some(header) = Header::parse(&fields)
            {
                dimensions = Some(header.dimensions);
                promised = header.words;
                return Ok(());
            }
            let dimensions = *dimensions.get_or_insert(fields.len().max(2) - 1);
            let (word, vector) = word_and_vector(&fields, dimensions)?;
            if !is_damaged {
                visit(&word, &vector);
            }
            words += 1;
            Ok(())
        },
    )?;
    let name = path.display();
    ensure!(words > 0, "{name}: the file lists no words");
    ensure!(
        words >= promised,
        "{name}: the file ends after {words} of its {promised} words"
    );
    Ok(())
}

fn word_and_vector(fields: &[&str], dimensions: usize) -> Result<(String, Vec<f32>)> {
    ensure!(
        fields.len() > dimensions,
        "the line should have a word and {dimensions} numbers, and has {} fields",
        fields.len()
    );
    // Some of GloVe's words hold spaces.
    let (word, numbers) = fields.split_at(fields.len() - dimensions);
    let is_decimal = |part: &&str| part.contains('.') && part.parse::<f32>().is_ok();
    ensure!(
        !word[1..].iter().any(is_decimal),
        "the line has more than {dimensions} numbers"
    );

    let mut vector = Vec::with_capacity(dimensions);
    for number in numbers {
        match number.parse::<f32>() {
            Ok(value) if value.abs() < MAX_MAGNITUDE => vector.push(value),
            _ => bail!("{number:?} is no number of a vector; the file must be text"),
        }
    }
    Ok((word.join(" "), vector))
}
