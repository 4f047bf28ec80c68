//! An activation that is worked out, and not looked up.
//!
//! AVX2 cannot look bytes up in so large a table but one at a time. ReLU and the cube are powers, which
//! it computes eight at a time. A formula is used only if it gives every entry of the blob's table.
//! AVX-512 reads the table sooner still.

use crate::format::{ACTIVATION_ENTRIES, Activation, Curve};
use crate::network::Arithmetic;
use crate::network::arithmetic::int8::Int8;
use crate::network::kernel;

/// How many sums are activated in one turn.
const STRIDE: usize = 16;
const HALF: i16 = ACTIVATION_ENTRIES as i16 / 2;
const HIGHEST: i32 = i8::MAX as i32;
/// Adding this to a small number leaves that, rounded, in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;

/// What stands in for one activation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Power {
    /// A positive sum, times this factor.
    Relu(f32),
    /// A sum's cube, times this factor.
    Cube(f32),
    /// None does.
    Table,
}

impl Power {
    pub fn of(activation: &Activation) -> Self {
        if kernel::has_wide_vectors() {
            Self::Table
        } else {
            Self::formula_for(activation)
        }
    }

    fn formula_for(activation: &Activation) -> Self {
        let step = activation.sum_unit / activation.function.limit;
        let power = match activation.function.curve {
            Curve::Relu => Self::Relu(HIGHEST as f32 * step),
            Curve::Cube => Self::Cube(HIGHEST as f32 * step * step * step),
            _ => Self::Table,
        };
        let sums: [i16; ACTIVATION_ENTRIES] = core::array::from_fn(|entry| entry as i16 - HALF);
        let mut values = [0; ACTIVATION_ENTRIES];
        match power.activate(activation, &sums, &mut values) {
            Some(()) if values == activation.table => power,
            _ => Self::Table,
        }
    }

    /// As [`Int8::activate`], with the `activation` that this was made of.
    #[inline(always)]
    pub fn activate(self, activation: &Activation, sums: &[i16], values: &mut [i8]) -> Option<()> {
        let (whole, rest) = sums.as_chunks();
        let places = values.get_mut(..sums.len())?.as_chunks_mut().0;
        match (self, rest) {
            (Self::Relu(factor), []) => compute(whole, places, 0, |sum| sum * factor),
            (Self::Cube(factor), []) => {
                compute(whole, places, -HIGHEST, |sum| (sum * sum) * (sum * factor));
            }
            _ => Int8::activate(activation, sums, values)?,
        }
        Some(())
    }
}

#[inline(always)]
fn compute(
    sums: &[[i16; STRIDE]],
    values: &mut [[i8; STRIDE]],
    lowest: i32,
    curve: impl Fn(f32) -> f32,
) {
    kernel::vectorised(
        #[inline(always)]
        || {
            for (values, &sums) in values.iter_mut().zip(sums) {
                let mut computed = [0; STRIDE];
                for (value, sum) in computed.iter_mut().zip(sums) {
                    let exact = curve(sum.clamp(-HALF, HALF - 1).into());
                    let whole = (exact + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
                    *value = (whole as i32).max(lowest).min(HIGHEST) as i8;
                }
                *values = computed;
                kernel::stay_rolled();
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Function;

    #[test]
    fn a_formula_is_used_only_if_it_gives_the_whole_table() {
        let function = Function {
            curve: Curve::Cube,
            limit: 2.0,
        };
        let sum_unit = 0.011;
        let mut table: [i8; ACTIVATION_ENTRIES] = core::array::from_fn(|entry| {
            let sum = f32::from(entry as i16 - HALF) * sum_unit;
            (function.at(sum) * 127.0 / 8.0).round() as i8
        });
        let power_of = |table: &[i8]| {
            Power::formula_for(&Activation {
                function,
                sum_unit,
                table,
            })
        };
        assert!(matches!(power_of(&table), Power::Cube(_)));
        table[300] += 1;
        assert_eq!(power_of(&table), Power::Table);
    }
}
