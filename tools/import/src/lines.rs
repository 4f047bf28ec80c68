//! Reads a text model.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use arclet::internal::whole_text;
use arclet_float::Tensor;

/// A text file, and how far it has been read.
pub(crate) struct Lines {
    bytes: Vec<u8>,
    at: usize,
    /// That of the last line read, from 1.
    number: usize,
}

impl Lines {
    pub fn new(bytes: &[u8]) -> Self {
        Self {
            bytes: whole_text(bytes).into_owned(),
            at: 0,
            number: 0,
        }
    }

    /// Reads everything. An error gets the place.
    pub fn within<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let whole = read(&mut self).and_then(|value| {
            ensure!(
                self.bytes[self.at..].trim_ascii().is_empty(),
                "more follows the model's end"
            );
            Ok(value)
        });
        whole.with_context(|| format!("line {}", self.number))
    }

    /// The next line, without its end.
    pub fn line(&mut self) -> Result<&str> {
        self.number += 1;
        let line = self.bytes[self.at..]
            .split_inclusive(|&byte| byte == b'\n')
            .next()
            .context("the file is truncated")?;
        self.at += line.len();
        Ok(str::from_utf8(line)
            .ok()
            .context("the line is not UTF-8")?
            .trim_end_matches(['\r', '\n']))
    }

    /// A line of exactly `count` numbers.
    pub fn numbers<T: FromStr>(&mut self, count: usize) -> Result<Vec<T>> {
        let numbers = self
            .line()?
            .split_ascii_whitespace()
            .map(number)
            .collect::<Result<Vec<_>>>()?;
        ensure!(
            numbers.len() == count,
            "the line has {} numbers, and should have {count}",
            numbers.len()
        );
        Ok(numbers)
    }

    /// A line for each row.
    pub fn matrix(&mut self, rows: usize, columns: usize) -> Result<Tensor> {
        let mut values = Vec::new();
        for _ in 0..rows {
            values.extend(self.numbers::<f32>(columns)?);
        }
        Ok(Tensor { columns, values })
    }
}

pub(crate) fn number<T: FromStr>(text: &str) -> Result<T> {
    text.trim().parse().ok().with_context(|| {
        let start = &text[..text.floor_char_boundary(40)];
        format!("{start:?} is not the number that belongs here")
    })
}
