//! Brown clusters and pretrained vectors, as text files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::source::each_line;

/// Calls `visit` with each word of a Brown `paths` file, its path, and its count.
pub fn each_cluster(path: &Path, mut visit: impl FnMut(&str, &str, u32)) -> Result<()> {
    let mut words = 0;
    each_line(path, |line| {
        // Between tabs, a word may hold spaces.
        let gap = if line.contains('\t') { '\t' } else { ' ' };
        let fields = line
            .split(gap)
            .map(str::trim_ascii)
            .filter(|field| !field.is_empty());
        let (bits, word, count) = match Vec::from_iter(fields)[..] {
            [bits, word] => (bits, word, 1),
            [bits, word, count] => (
                bits,
                word,
                count
                    .parse()
                    .with_context(|| format!("{count:?} is no count"))?,
            ),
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
    let (mut length, mut promised, mut words, mut vector) = (None, 0, 0, Vec::new());
    each_line(path, |line| {
        let fields: Vec<_> = line.split_ascii_whitespace().collect();
        // word2vec and fastText start with the number of words and the length. GloVe does not.
        if let (None, [count, own]) = (length, &fields[..])
            && let (Ok(count), Ok(own @ 1..)) = (count.parse::<usize>(), own.parse())
        {
            (length, promised) = (Some(own), count);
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
        ensure!(
            word.iter()
                .skip(1)
                .all(|part| !part.contains('.') || part.parse::<f32>().is_err()),
            "the line has more than {length} numbers"
        );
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
    ensure!(
        words >= promised,
        "{}: the file ends after {words} of its {promised} words",
        path.display()
    );
    Ok(())
}
