//! Brown clusters and pretrained vectors, as text files.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// Calls `visit` with each line that is not blank. An error gets the file and the line.
pub fn each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut read = || {
        let mut source =
            arclet::internal::Source::new(arclet::internal::decoded(File::open(path)?, true));
        loop {
            while let Some(line) = source.line()? {
                if !line.text.trim().is_empty() {
                    visit(line.text).with_context(|| format!("line {}", line.number))?;
                }
            }
            if source.has_ended {
                return anyhow::Ok(());
            }
            source.fill()?;
        }
    };
    read().with_context(|| path.display().to_string())
}

/// Calls `visit` with each word of a Brown `paths` file, its path, and its count.
pub fn each_cluster(path: &Path, mut visit: impl FnMut(&str, &str, u32)) -> Result<()> {
    let mut words = 0;
    each_line(path, |line| {
        let (bits, word, count) = match Vec::from_iter(line.split_ascii_whitespace())[..] {
            [bits, word] => (bits, word, 1),
            [bits, word, count] => {
                (bits, word, count.parse().with_context(|| format!("{count:?} is no count"))?)
            }
            _ => bail!("a line of a Brown paths file has a path, a word, and perhaps a count"),
        };
        ensure!(
            bits.bytes().all(|bit| matches!(bit, b'0' | b'1')),
            "{bits:?} is no path of 0s and 1s"
        );
        visit(word, bits, count);
        words += 1;
        Ok(())
    })?;
    ensure!(words > 0, "{}: the file lists no words", path.display());
    Ok(())
}

/// Calls `visit` with each word and vector of a word2vec, GloVe or fastText text file.
pub fn each_vector(path: &Path, mut visit: impl FnMut(&str, &[f32])) -> Result<()> {
    let (mut length, mut words, mut vector) = (None, 0, Vec::new());
    each_line(path, |line| {
        let fields: Vec<_> = line.split_ascii_whitespace().collect();
        // word2vec and fastText start with the number of words and the length. GloVe does not.
        if let (None, [count, own]) = (length, &fields[..])
            && let (Ok(_), Ok(own @ 1..)) = (count.parse::<usize>(), own.parse())
        {
            length = Some(own);
            return Ok(());
        }
        let length = *length.get_or_insert(fields.len().max(2) - 1);
        ensure!(
            fields.len() > length,
            "the line should have a word and {length} numbers, and has {} fields",
            fields.len()
        );
        // Some of GloVe's words hold spaces.
        let (word, numbers) = fields.split_at(fields.len() - length);
        vector.clear();
        for number in numbers {
            let value = number.parse().ok().filter(|value: &f32| value.abs() < 1e15);
            vector.push(value.with_context(|| {
                format!("{number:?} is no number of a vector; the file must be text")
            })?);
        }
        visit(&word.join(" "), &vector);
        words += 1;
        Ok(())
    })?;
    ensure!(words > 0, "{}: the file lists no words", path.display());
    Ok(())
}
