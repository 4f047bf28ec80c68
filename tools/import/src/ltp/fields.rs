//! The fields of an LTP model: as LTP writes them, in binary, and as HanLP does, in text.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use arclet_float::Tensor;

use crate::bytes::{Bytes, text};
use crate::lines::{Lines, number};

/// Reads the next field.
pub(crate) trait Fields {
    /// Whether words and tags are looked up as LTP does it, and not as HanLP does.
    const IS_LTP: bool;

    fn string(&mut self) -> Result<String>;
    fn switch(&mut self) -> Result<bool>;
    /// A matrix, with a row for each of the file's columns. One with no rows has one column.
    fn transposed(&mut self) -> Result<Tensor>;
    fn vector(&mut self) -> Result<Vec<f32>>;
    /// The strings, by their ids.
    fn alphabet(&mut self) -> Result<Vec<String>>;
    /// A map from numbers to numbers.
    fn pairs(&mut self) -> Result<HashMap<i64, i64>>;
}

/// A matrix that was read row by row, as [`Fields::transposed`] gives it.
pub(super) fn transpose(matrix: &Tensor) -> Tensor {
    if matrix.values.is_empty() {
        return Tensor::zeros(0, 1);
    }
    let at = |column, row| matrix.row(row)[column];
    Tensor::from_fn(matrix.columns, matrix.height(), at)
}

fn real(bytes: [u8; 8]) -> f32 {
    f64::from_le_bytes(bytes) as f32
}

/// The text before the first zero byte.
fn terminated(bytes: &[u8]) -> Result<String> {
    text(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}

impl Fields for Bytes<'_> {
    const IS_LTP: bool = true;

    fn string(&mut self) -> Result<String> {
        terminated(self.take(128, 1)?)
    }

    fn switch(&mut self) -> Result<bool> {
        self.flag()
    }

    fn transposed(&mut self) -> Result<Tensor> {
        let rows = self.number(8)?;
        let columns = self.number(8)?;
        let values = self.array(rows, columns, real)?;
        Ok(Tensor {
            columns: if values.is_empty() { 1 } else { rows },
            values,
        })
    }

    fn vector(&mut self) -> Result<Vec<f32>> {
        let length = self.number(8)?;
        self.array(1, length, real)
    }

    fn alphabet(&mut self) -> Result<Vec<String>> {
        ensure!(self.take(4, 1)? == b"SMAP", "an alphabet should start here");
        let entries = self.number(4)?;
        let key_bytes = self.number(4)?;
        let buckets = self.number(4)?;
        // The hash table lies on both sides of the keys.
        self.take(buckets, 4)?;
        self.take(entries, 20)?;
        let all_keys = self.take(key_bytes, 1)?;
        self.take(entries, 4)?;

        // Keys that overlap could make far more text than the file holds.
        let mut room = key_bytes;
        let mut keys = Vec::new();
        for offset in self.array(1, entries, u32::from_le_bytes)? {
            let rest = all_keys.get(offset as usize..);
            let key = terminated(rest.context("a key lies outside its alphabet")?)?;
            room = room
                .checked_sub(key.len())
                .context("an alphabet's keys overlap")?;
            keys.push(key);
        }
        Ok(keys)
    }

    fn pairs(&mut self) -> Result<HashMap<i64, i64>> {
        let count = self.number(4)?;
        let numbers = self.array(1, count, |bytes| i64::from(i32::from_le_bytes(bytes)))?;
        let (pairs, _) = numbers.as_chunks();
        Ok(pairs.iter().map(|&[key, value]| (key, value)).collect())
    }
}

impl Fields for Lines {
    const IS_LTP: bool = false;

    fn string(&mut self) -> Result<String> {
        self.line().map(String::from)
    }

    fn switch(&mut self) -> Result<bool> {
        Ok(self.line()? == "1")
    }

    fn transposed(&mut self) -> Result<Tensor> {
        let size = self.numbers(2)?;
        Ok(transpose(&self.matrix(size[0], size[1])?))
    }

    fn vector(&mut self) -> Result<Vec<f32>> {
        let length = number(self.line()?)?;
        self.numbers(length)
    }

    fn alphabet(&mut self) -> Result<Vec<String>> {
        let count: usize = number(self.line()?)?;
        let entry = |_| {
            let (key, id) = self
                .line()?
                .split_once('\t')
                .context("the line should have a key, a tab and an id")?;
            Ok((number::<usize>(id)?, key.to_owned()))
        };
        let mut entries = (0..count).map(entry).collect::<Result<Vec<_>>>()?;
        entries.sort_unstable();
        ensure!(
            entries.iter().map(|&(id, _)| id).eq(0..count),
            "an alphabet's ids do not count from 0"
        );
        Ok(entries.into_iter().map(|(_, key)| key).collect())
    }

    fn pairs(&mut self) -> Result<HashMap<i64, i64>> {
        (0..number::<usize>(self.line()?)?)
            .map(|_| self.numbers(2).map(|pair| (pair[0], pair[1])))
            .collect()
    }
}
