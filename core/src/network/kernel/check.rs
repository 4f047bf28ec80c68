//! The one suite that holds every back end to the portable kernels. It needs no test harness, so
//! that firmware can run it too.

use super::dispatch;
use super::portable::{self, Curves};
use crate::format::ACTIVATION_ENTRIES;
use crate::network::slices::copy;

/// The fewest words of memory that [`run`] can work in. More allows wider matrices.
pub const MIN_WORDS: usize = 1024;

struct Random(u32);

impl Random {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0 >> 8
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.next() as usize).checked_rem(limit).unwrap_or(0)
    }

    /// Half the time all the bytes are extreme, since that is where sums overflow.
    fn fill(&mut self, bytes: &mut [u8]) {
        let extremes = [
            [0x00, 0x80],
            [0xff, 0x7f],
            [0x7f, 0x7f],
            [0x81, 0x81],
            [0x7f, 0x81],
            [0xff, 0xff],
        ];
        let extreme = extremes.get(self.below(2 * extremes.len())).copied();
        for pair in bytes.as_chunks_mut().0 {
            *pair = extreme.unwrap_or_else(|| (self.next() as u16).to_le_bytes());
        }
    }
}

/// Compares the kernels on `rounds` seeded random cases. An error names the one that differs.
pub fn run(rounds: u32, memory: &mut [u32]) -> Result<(), &'static str> {
    dispatch::detect();
    (0..rounds).try_for_each(|seed| {
        round(&mut Random(seed), memory).unwrap_or(Err("the suite's own sizes"))
    })
}

fn round(random: &mut Random, memory: &mut [u32]) -> Option<Result<(), &'static str>> {
    const WIDEST: usize = 136;
    let mut bytes: &mut [u8] = bytemuck::try_cast_slice_mut(memory).ok()?;
    let mut take = |length: usize| bytes.split_off_mut(..length);
    let input = take(2 * ACTIVATION_ENTRIES)?;
    let ours = take(2 * WIDEST)?;
    let theirs = take(2 * WIDEST)?;
    let weights = bytes;
    random.fill(weights);
    random.fill(input);
    random.fill(ours);
    let input: &mut [i8] = bytemuck::try_cast_slice_mut(input).ok()?;
    for value in &mut *input {
        *value = (*value).max(-i8::MAX);
    }
    let ours: &mut [i16] = bytemuck::try_cast_slice_mut(ours).ok()?;
    let theirs: &mut [i16] = bytemuck::try_cast_slice_mut(theirs).ok()?;
    copy(ours, theirs)?;
    // Whole buffers are compared, which also catches a write beyond the output.
    macro_rules! compare {
        ($kernel:ident($($argument:expr),*), $width:expr) => {
            let _ = dispatch::$kernel($($argument,)* ours.get_mut(..$width)?);
            let _ = portable::$kernel($($argument,)* theirs.get_mut(..$width)?);
            if ours != theirs {
                return Some(Err(stringify!($kernel)));
            }
        };
    }

    let width = 8 * (1 + random.below(WIDEST / 8));
    let rows = [(); 40].map(|()| random.below(weights.len() / width) as u32);
    let rows = rows.get(..random.below(rows.len()))?;
    compare!(add_rows(weights, rows), width);
    let step = random.next() as u8;
    compare!(add_packed_rows(weights, step, rows), width);
    let few = rows.get(..rows.len() % 17)?;
    compare!(add_packed_rows(weights, step, few), 32);
    compare!(add_packed_rows(weights, step, rows), 8);
    compare!(
        add(bytemuck::try_cast_slice(weights.get(..2 * width)?).ok()?),
        width
    );

    let most_tiles = if random.below(2) == 0 { 8 } else { 36 };
    let columns = 16 * (1 + random.below(most_tiles));
    let rows = 4 * (1 + random.below((weights.len() / (4 * (columns + 8))).min(WIDEST / 4)));
    compare!(
        multiply(weights.get(..rows * (columns + 8))?, input.get(..columns)?),
        rows
    );

    let shift = random.below(9);
    let sums = weights.get_mut(..2 * width)?;
    let sums: &mut [i16] = bytemuck::try_cast_slice_mut(sums).ok()?;
    for sum in &mut *sums {
        *sum >>= shift;
    }
    let scores = sums.get(..random.below(width))?;
    if dispatch::top_two(scores) != portable::top_two(scores) {
        return Some(Err("top_two"));
    }

    // The front of each buffer is the cells, and the rest takes the outputs.
    let curves = Curves {
        sigmoid: input.first_chunk()?,
        tanh: input.last_chunk()?,
    };
    let (cells, outputs) = ours.split_at_mut_checked(WIDEST / 2)?;
    dispatch::update_cells(
        curves,
        sums.as_chunks().0,
        cells,
        bytemuck::try_cast_slice_mut(outputs).ok()?,
    );
    let (cells, outputs) = theirs.split_at_mut_checked(WIDEST / 2)?;
    portable::update_cells(
        curves,
        sums.as_chunks().0,
        cells,
        bytemuck::try_cast_slice_mut(outputs).ok()?,
    );
    if ours != theirs {
        return Some(Err("update_cells"));
    }

    let ours: &mut [i8] = bytemuck::try_cast_slice_mut(ours).ok()?;
    let theirs: &mut [i8] = bytemuck::try_cast_slice_mut(theirs).ok()?;
    let table = input.first_chunk()?;
    dispatch::activate(table, sums, ours)?;
    portable::activate(table, sums, theirs);
    Some(if ours == theirs {
        Ok(())
    } else {
        Err("activate")
    })
}

#[test]
fn the_back_end_equals_the_portable_kernels() {
    assert_eq!(
        run(3000, &mut [0; 4 * MIN_WORDS]),
        Ok(()),
        "back end {}",
        dispatch::name()
    );
}

#[cfg(all(feature = "std", kernel = "avx2"))]
#[test]
fn so_does_the_code_for_older_processors() {
    super::back_end::in_each_way(the_back_end_equals_the_portable_kernels);
}
