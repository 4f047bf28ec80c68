//! Two operations that candle lacks. Composed from those that it has, they spend most of training
//! on copying.

use std::sync::OnceLock;

use arclet_core::internal::{Curve, Function};
use candle_core::{CpuStorage, CustomOp1, Device, Layout, Result, Shape, Tensor};

pub(crate) const CPU: &Device = &Device::Cpu;

fn numbers<'s>(storage: &'s CpuStorage, layout: &Layout) -> Result<&'s [f32]> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(&storage.as_slice()?[start..end]),
        None => candle_core::bail!("the input is not contiguous"),
    }
}

/// Rows of a table to be summed: which, and into which row of the result.
#[derive(Clone, Default)]
pub(crate) struct Picks {
    pub from: Vec<u32>,
    pub into: Vec<u32>,
}

impl Picks {
    pub fn push(&mut self, from: u32, into: usize) {
        self.from.push(from);
        self.into.push(into as u32);
    }
}

/// Sums picked rows into a matrix of `height` rows. Its gradient is the same sum, the other way.
pub(crate) struct SumRows {
    pub picks: Picks,
    pub height: usize,
}

impl CustomOp1 for SumRows {
    fn name(&self) -> &'static str {
        "sum-rows"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let table = numbers(storage, layout)?;
        let (_, width) = layout.shape().dims2()?;
        let mut sums = vec![0.0; self.height * width];
        for (&from, &into) in self.picks.from.iter().zip(&self.picks.into) {
            let row = &table[from as usize * width..][..width];
            for (sum, value) in sums[into as usize * width..].iter_mut().zip(row) {
                *sum += value;
            }
        }
        Ok((CpuStorage::F32(sums), (self.height, width).into()))
    }

    fn bwd(&self, table: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let picks = Picks {
            from: self.picks.into.clone(),
            into: self.picks.from.clone(),
        };
        let reverse = Self {
            picks,
            height: table.dim(0)?,
        };
        gradient.contiguous()?.apply_op1_no_bwd(&reverse).map(Some)
    }
}

/// An activation with its clamp, and then dropout.
pub(crate) struct Activate {
    pub function: Function,
    /// A random byte for each number. Those below `threshold` drop out.
    pub chances: Vec<u8>,
    pub threshold: u8,
    /// The forward pass leaves these for the backward one.
    pub slopes: OnceLock<Tensor>,
}

impl Activate {
    /// Returns the values and the slopes. `curve` gives a value and the slope there.
    #[inline(always)]
    fn map(&self, sums: &[f32], curve: impl Fn(f32) -> (f32, f32)) -> [Vec<f32>; 2] {
        let limit = self.function.limit;
        // What stays is scaled up, so that the mean is the same as without dropout.
        let scale = 256.0 / (256.0 - f32::from(self.threshold));
        let mut values = vec![0.0; sums.len()];
        let mut slopes = vec![0.0; sums.len()];
        let outputs = values.iter_mut().zip(&mut slopes);
        for ((value, slope), (&sum, &chance)) in outputs.zip(sums.iter().zip(&self.chances)) {
            let factor = if chance < self.threshold { 0.0 } else { scale };
            let is_inside = sum.abs() < limit;
            let clamped = if is_inside { sum } else { limit.copysign(sum) };
            let (curve_value, curve_slope) = curve(clamped);
            *value = curve_value * factor;
            *slope = if is_inside { curve_slope * factor } else { 0.0 };
        }
        [values, slopes]
    }
}

/// Lambert's continued fraction, within 0.0001. Unlike the library's, it compiles to vector code.
#[inline(always)]
fn tanh(z: f32) -> f32 {
    let z = z.clamp(-4.97, 4.97);
    let s = z * z;
    z * (135_135.0 + s * (17_325.0 + s * (378.0 + s)))
        / (135_135.0 + s * (62_370.0 + s * (3150.0 + s * 28.0)))
}

impl CustomOp1 for Activate {
    fn name(&self) -> &'static str {
        "activate"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let sums = numbers(storage, layout)?;
        let [values, slopes] = match self.function.curve {
            Curve::Identity => self.map(sums, |z| (z, 1.0)),
            Curve::Relu => self.map(sums, |z| if z > 0.0 { (z, 1.0) } else { (0.0, 0.0) }),
            Curve::Cube => self.map(sums, |z| (z * z * z, 3.0 * z * z)),
            Curve::Tanh => self.map(sums, |z| (tanh(z), 1.0 - tanh(z).powi(2))),
            Curve::Sigmoid => self.map(sums, |z| {
                let half = 0.5 * tanh(0.5 * z);
                (0.5 + half, 0.25 - half * half)
            }),
        };
        _ = self
            .slopes
            .set(Tensor::from_vec(slopes, layout.shape(), CPU)?);
        Ok((CpuStorage::F32(values), layout.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        self.slopes
            .get()
            .map(|slopes| gradient * slopes)
            .transpose()
    }
}
