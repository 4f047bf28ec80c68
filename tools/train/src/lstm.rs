//! A long short-term memory over a batch of sentences.

use anyhow::Result;
use arclet_core::internal::{CELL_LIMIT, Curve, Function};
use arclet_float::{Direction, Layer, SIGMOID, TANH};
use candle_core::Tensor;

use crate::graph::{Graph, select};

/// The output at each row of `input`, whose rows are the words of sentences of these `lengths`.
pub(crate) fn run(
    graph: &mut Graph,
    name: Layer,
    input: &Tensor,
    lengths: &[usize],
    direction: Direction,
) -> Result<Tensor> {
    let (weight, width) = (graph.variable(name.weight())?, input.dim(1)?);
    let (units, steps, batch) = (
        weight.dim(1)? / 4,
        lengths.iter().copied().max().unwrap_or(0),
        lengths.len(),
    );
    // A sentence that has ended goes on reading some other word, and nothing reads what comes of that.
    let (mut by_step, mut by_word) = (vec![0; steps * batch], Vec::new());
    for (sentence, &length) in lengths.iter().enumerate() {
        for index in 0..length {
            let step = match direction {
                Direction::Forward => index,
                Direction::Backward => length - 1 - index,
            };
            by_step[step * batch + sentence] = by_word.len() as u32;
            by_word.push((step * batch + sentence) as u32);
        }
    }

    let from_input = select(input, &by_step)?.matmul(&weight.narrow(0, 0, width)?)?;
    let from_input = (from_input + graph.repeat(name.bias(), steps * batch)?)?;
    let recurrent = weight.narrow(0, width, units)?;

    let (mut outputs, mut cell) = (Vec::<Tensor>::new(), None);
    for sums in split(&from_input, batch)? {
        let sums = match outputs.last() {
            Some(previous) => (sums + previous.matmul(&recurrent)?)?,
            None => sums,
        };
        let (output, next) = step(graph, &sums, cell.as_ref(), None)?;
        outputs.push(output);
        cell = Some(next);
    }
    select(&Tensor::cat(&outputs, 0)?, &by_word)
}

/// The outputs of the two LSTMs that `name` gives, side by side.
pub(crate) fn both_ways(
    graph: &mut Graph,
    name: impl Fn(Direction) -> Layer,
    input: &Tensor,
    lengths: &[usize],
) -> Result<Tensor> {
    let forward = run(
        graph,
        name(Direction::Forward),
        input,
        lengths,
        Direction::Forward,
    )?;
    let backward = run(
        graph,
        name(Direction::Backward),
        input,
        lengths,
        Direction::Backward,
    )?;
    Ok(Tensor::cat(&[forward, backward], 1)?)
}

/// The output and the cell, from the sums of the input, forget, candidate and output gates. The cell
/// also takes in what is `inherited`.
pub(crate) fn step(
    graph: &mut Graph,
    sums: &Tensor,
    before: Option<&Tensor>,
    inherited: Option<Tensor>,
) -> Result<(Tensor, Tensor)> {
    let units = sums.dim(1)? / 4;
    let mut gate =
        |number, function| graph.activate(&sums.narrow(1, number * units, units)?, function, 0.0);
    let mut cell = (gate(0, SIGMOID)? * gate(2, TANH)?)?;
    if let Some(before) = before {
        cell = (cell + (gate(1, SIGMOID)? * before)?)?;
    }
    let output = gate(3, SIGMOID)?;
    if let Some(inherited) = inherited {
        cell = graph.activate(
            &(cell + inherited)?,
            Function {
                curve: Curve::Identity,
                limit: CELL_LIMIT,
            },
            0.0,
        )?;
    }
    Ok(((output * graph.activate(&cell, TANH, 0.0)?)?, cell))
}

/// Cuts a matrix into blocks of `rows` rows. The gradient of each cut is as large as what it was cut
/// from, so cutting into thirds again and again costs far less than cutting each block from the whole.
pub(crate) fn split(matrix: &Tensor, rows: usize) -> Result<Vec<Tensor>> {
    let height = matrix.dim(0)?;
    if height == rows {
        return Ok(vec![matrix.clone()]);
    }
    let third = (height / rows).div_ceil(3) * rows;
    let mut blocks = Vec::new();
    for start in (0..height).step_by(third) {
        blocks.extend(split(
            &matrix.narrow(0, start, third.min(height - start))?,
            rows,
        )?);
    }
    Ok(blocks)
}
