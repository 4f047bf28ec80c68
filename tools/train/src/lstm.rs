//! A long short-term memory over a batch of sentences.

use anyhow::Result;
use candle_core::Tensor;

use crate::graph::{Graph, select};

/// Which way an LSTM reads.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Backward,
}

/// The output at each row of `input`, whose rows are the words of sentences of these `lengths`.
pub(crate) fn run(
    graph: &Graph,
    name: &str,
    input: &Tensor,
    lengths: &[usize],
    direction: Direction,
) -> Result<Tensor> {
    let (weight, width) = (graph.variable(&format!("{name}.weight"))?, input.dim(1)?);
    let (units, steps, batch) =
        (weight.dim(1)? / 4, lengths.iter().copied().max().unwrap_or(0), lengths.len());
    // A sentence that has ended goes on reading some other word, and nothing reads what comes of that.
    let (mut by_step, mut by_word) = (vec![0; steps * batch], Vec::new());
    for (sentence, &length) in lengths.iter().enumerate() {
        for index in 0..length {
            let step = match direction {
                Direction::Backward => length - 1 - index,
            };
            by_step[step * batch + sentence] = by_word.len() as u32;
            by_word.push((step * batch + sentence) as u32);
        }
    }

    // A sigmoid is the tanh of half its sum, moved: so one tanh serves all four gates.
    let halves: Vec<_> =
        (0..4 * units).map(|gate| if gate / units == 2 { 1.0f32 } else { 0.5 }).collect();
    let halves = Tensor::from_vec(halves, (1, 4 * units), input.device())?;
    let weight = (weight * select(&halves, &vec![0; width + units])?)?;
    let bias = (graph.variable(&format!("{name}.bias"))? * halves)?;
    let from_input = select(input, &by_step)?.matmul(&weight.narrow(0, 0, width)?)?;
    let from_input = (from_input + select(&bias, &vec![0; steps * batch])?)?;
    let recurrent = weight.narrow(0, width, units)?;

    let (mut outputs, mut cell) = (Vec::<Tensor>::new(), None);
    for sums in split(&from_input, batch)? {
        let sums = match outputs.last() {
            Some(previous) => (sums + previous.matmul(&recurrent)?)?,
            None => sums,
        };
        let squashed = sums.tanh()?;
        let gate = |number| squashed.narrow(1, number * units, units)?.contiguous();
        let sigmoid = |number| gate(number)?.affine(0.5, 0.5);
        let added = (sigmoid(0)? * gate(2)?)?;
        let next = match cell {
            Some(cell) => ((sigmoid(1)? * cell)? + added)?,
            None => added,
        };
        outputs.push((sigmoid(3)? * next.tanh()?)?);
        cell = Some(next);
    }
    select(&Tensor::cat(&outputs, 0)?, &by_word)
}

/// Cuts a matrix into blocks of `rows` rows. The gradient of each cut is as large as what it was cut
/// from, so cutting into thirds again and again costs far less than cutting each block from the whole.
fn split(matrix: &Tensor, rows: usize) -> Result<Vec<Tensor>> {
    let height = matrix.dim(0)?;
    if height == rows {
        return Ok(vec![matrix.clone()]);
    }
    let third = (height / rows).div_ceil(3) * rows;
    let mut blocks = Vec::new();
    for start in (0..height).step_by(third) {
        blocks.extend(split(&matrix.narrow(0, start, third.min(height - start))?, rows)?);
    }
    Ok(blocks)
}
