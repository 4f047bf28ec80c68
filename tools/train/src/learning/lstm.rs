//! A long short-term memory over a batch of sentences.

use anyhow::Result;
use arclet_core::internal::{CELL_LIMIT, Curve, Function};
use arclet_float::{Direction, Layer, SIGMOID, TANH};
use candle_core::Tensor;

use crate::learning::graph::{Graph, for_one_use, select};

/// The core holds every cell to this range, which fixed point needs.
const CELL: Function = Function {
    curve: Curve::Identity,
    limit: CELL_LIMIT,
};

/// An LSTM's layer has a block of columns for each gate, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gate {
    Input,
    Forget,
    Candidate,
    Output,
}

impl Gate {
    pub const COUNT: usize = 4;
}

/// What a step leaves, a row for each sequence.
#[derive(Clone)]
pub(crate) struct State {
    pub outputs: Tensor,
    pub cells: Tensor,
}

/// Where words go when all the sentences are read side by side, a step at a time.
struct Schedule {
    /// For each step and each sentence, the word that is read. A sentence that has ended goes on
    /// reading some other word, and nothing reads what comes of that.
    words: Vec<u32>,
    /// For each word, its place in `words`.
    places: Vec<u32>,
}

impl Schedule {
    fn new(lengths: &[usize], direction: Direction) -> Self {
        let steps = lengths.iter().copied().max().unwrap_or(0);
        let mut words = vec![0; steps * lengths.len()];
        let mut places = Vec::new();
        for (sentence, &length) in lengths.iter().enumerate() {
            for index in 0..length {
                let step = match direction {
                    Direction::Forward => index,
                    Direction::Backward => length - 1 - index,
                };
                let place = step * lengths.len() + sentence;
                words[place] = places.len() as u32;
                places.push(place as u32);
            }
        }
        Self { words, places }
    }
}

/// The output at each row of `input`, whose rows are the words of sentences of these `lengths`.
pub(crate) fn run(
    graph: &mut Graph,
    layer: Layer,
    input: &Tensor,
    lengths: &[usize],
    direction: Direction,
) -> Result<Tensor> {
    let weight = graph.variable(layer.weight())?;
    let width = input.dim(1)?;
    let units = weight.dim(1)? / Gate::COUNT;
    let schedule = Schedule::new(lengths, direction);

    // The input's share of every step is one large product.
    let from_input = select(input, &schedule.words)?.matmul(&weight.narrow(0, 0, width)?)?;
    let from_input = (from_input + graph.repeat(layer.bias(), schedule.words.len())?)?;
    let recurrent = weight.narrow(0, width, units)?;

    let mut states = Vec::<State>::new();
    for sums in split(&from_input, lengths.len())? {
        let state = match states.last() {
            Some(previous) => {
                let sums = (sums + previous.outputs.matmul(&for_one_use(&recurrent)?)?)?;
                step(graph, &sums, Some(&previous.cells), None)?
            }
            None => step(graph, &sums, None, None)?,
        };
        states.push(state);
    }
    let outputs = Vec::from_iter(states.iter().map(|state| &state.outputs));
    select(&Tensor::cat(&outputs, 0)?, &schedule.places)
}

/// The outputs of the two LSTMs that `layer` names, side by side.
pub(crate) fn both_ways(
    graph: &mut Graph,
    layer: impl Fn(Direction) -> Layer,
    input: &Tensor,
    lengths: &[usize],
) -> Result<Tensor> {
    let mut outputs = Vec::new();
    for direction in Direction::BOTH {
        outputs.push(run(graph, layer(direction), input, lengths, direction)?);
    }
    Ok(Tensor::cat(&outputs, 1)?)
}

/// One step, from the gates' sums and the cells `before`. A tree cell also takes in what is
/// `inherited` from its dependent.
pub(crate) fn step(
    graph: &mut Graph,
    sums: &Tensor,
    before: Option<&Tensor>,
    inherited: Option<Tensor>,
) -> Result<State> {
    let units = sums.dim(1)? / Gate::COUNT;
    let mut gate = |gate: Gate| {
        let function = if gate == Gate::Candidate {
            TANH
        } else {
            SIGMOID
        };
        graph.activate(
            &sums.narrow(1, gate as usize * units, units)?,
            function,
            0.0,
        )
    };
    let mut cells = (gate(Gate::Input)? * gate(Gate::Candidate)?)?;
    if let Some(before) = before {
        cells = (cells + (gate(Gate::Forget)? * before)?)?;
    }
    if let Some(inherited) = inherited {
        cells = (cells + inherited)?;
    }
    let output_gate = gate(Gate::Output)?;
    let cells = graph.activate(&cells, CELL, 0.0)?;
    let outputs = (output_gate * graph.activate(&cells, TANH, 0.0)?)?;
    Ok(State { outputs, cells })
}

/// Cuts a matrix into blocks of `rows` rows. The gradient of each cut is as large as what it was
/// cut from, so cutting into thirds again and again costs far less than cutting each block from the
/// whole.
pub(crate) fn split(matrix: &Tensor, rows: usize) -> Result<Vec<Tensor>> {
    let height = matrix.dim(0)?;
    if height == rows {
        return Ok(vec![matrix.clone()]);
    }
    let third = (height / rows).div_ceil(3) * rows;
    let mut blocks = Vec::new();
    for start in (0..height).step_by(third) {
        let part = matrix.narrow(0, start, third.min(height - start))?;
        blocks.extend(split(&part, rows)?);
    }
    Ok(blocks)
}
