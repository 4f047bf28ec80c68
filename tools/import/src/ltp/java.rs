//! The fields of an LTP model as HanLP's `NeuralNetworkParser.save` writes them, in the `.bin` file
//! that HanLP publishes. Numbers are big-endian, as Java's `DataOutputStream` has them.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use arclet_float::Tensor;

use crate::bytes::Bytes;
use crate::ltp::fields::{Fields, transpose};

/// The string `nnparser`.
pub(crate) const HANLP_BINARY_MAGIC: &[u8] = b"\0\0\0\x08\0n\0n\0p\0a\0r\0s\0e\0r";

pub(crate) struct JavaStream<'s, 'b>(pub &'s mut Bytes<'b>);

impl JavaStream<'_, '_> {
    fn integer(&mut self) -> Result<i32> {
        Ok(self.0.array(1, 1, i32::from_be_bytes)?[0])
    }

    fn count(&mut self) -> Result<usize> {
        usize::try_from(self.integer()?)
            .ok()
            .context("a size is negative")
    }

    fn matrix(&mut self) -> Result<Tensor> {
        let rows = self.count()?;
        let columns = self.count()?;
        let values = self
            .0
            .array(rows, columns, |bytes| f64::from_be_bytes(bytes) as f32)?;
        Ok(Tensor { columns, values })
    }
}

impl Fields for JavaStream<'_, '_> {
    const IS_LTP: bool = false;

    fn string(&mut self) -> Result<String> {
        let length = self.count()?;
        let units = self.0.array(1, length, u16::from_be_bytes)?;
        String::from_utf16(&units)
            .ok()
            .context("a string is not UTF-16")
    }

    fn switch(&mut self) -> Result<bool> {
        Ok(self.integer()? == 1)
    }

    fn transposed(&mut self) -> Result<Tensor> {
        Ok(transpose(&self.matrix()?))
    }

    fn vector(&mut self) -> Result<Vec<f32>> {
        let matrix = self.matrix()?;
        ensure!(matrix.columns == 1, "a vector should be here");
        Ok(matrix.values)
    }

    fn alphabet(&mut self) -> Result<Vec<String>> {
        (0..self.count()?).map(|_| self.string()).collect()
    }

    fn pairs(&mut self) -> Result<HashMap<i64, i64>> {
        let count = self.count()?;
        let numbers = self
            .0
            .array(count, 2, |bytes| i64::from(i32::from_be_bytes(bytes)))?;
        let (pairs, _) = numbers.as_chunks();
        Ok(pairs.iter().map(|&[key, value]| (key, value)).collect())
    }
}
