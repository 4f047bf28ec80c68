//! The Stack-Tree LSTM, over a whole shard a step at a time.

use anyhow::Result;
use arclet_float::{EMBEDDING, Layer, SIGMOID};
use candle_core::Tensor;

use super::plan::{BOTTOM, Plan};
use crate::graph::{Graph, select, zeros};
use crate::lstm;

/// Some elements' outputs and cells.
#[derive(Clone)]
struct Pool {
    elements: Vec<usize>,
    outputs: Tensor,
    cells: Tensor,
}

impl Pool {
    fn merge(pools: &[Self]) -> Result<Self> {
        let all =
            |part: fn(&Self) -> &Tensor| Tensor::cat(&Vec::from_iter(pools.iter().map(part)), 0);
        let elements = pools
            .iter()
            .flat_map(|pool| &pool.elements)
            .copied()
            .collect();
        Ok(Self {
            elements,
            outputs: all(|pool| &pool.outputs)?,
            cells: all(|pool| &pool.cells)?,
        })
    }

    /// Those of `elements`, in that order. `places` is scratch, with room for every element.
    fn pick(&self, elements: impl Iterator<Item = usize>, places: &mut [u32]) -> Result<Self> {
        (0..)
            .zip(&self.elements)
            .for_each(|(place, &element)| places[element] = place);
        let (elements, rows): (_, Vec<_>) =
            elements.map(|element| (element, places[element])).unzip();
        Ok(Self {
            elements,
            outputs: select(&self.outputs, &rows)?,
            cells: select(&self.cells, &rows)?,
        })
    }
}

struct Builder<'b, 'v> {
    graph: &'b mut Graph<'v>,
    plan: &'b Plan,
    places: Vec<u32>,
}

impl Builder<'_, '_> {
    /// Ordinary cells. `words` has a vector for each of `elements`.
    fn push(&mut self, elements: Vec<usize>, words: Tensor, pool: &Pool) -> Result<Pool> {
        let beneath = pool.pick(
            elements.iter().map(|&own| self.plan.elements[own].beneath),
            &mut self.places,
        )?;
        let sums = self.graph.linear(
            Layer::JointStack,
            &Tensor::cat(&[words, beneath.outputs], 1)?,
        )?;
        let (outputs, cells) = lstm::step(self.graph, &sums, Some(&beneath.cells), None)?;
        Ok(Pool {
            elements,
            outputs,
            cells,
        })
    }

    /// Tree cells.
    fn join(&mut self, elements: Vec<usize>, pool: &Pool) -> Result<Pool> {
        let own = || elements.iter().map(|&own| &self.plan.elements[own]);
        let joins = || own().filter_map(|element| element.joins);
        let head = pool.pick(joins().map(|join| join.0), &mut self.places)?;
        let dependent = pool.pick(joins().map(|join| join.1), &mut self.places)?;
        let beneath = pool.pick(own().map(|element| element.beneath), &mut self.places)?;
        let arcs = select(
            self.graph.variable(Layer::JointArcs.weight())?,
            &Vec::from_iter(joins().map(|join| join.2)),
        )?;
        let input = Tensor::cat(
            &[
                self.graph.activate(&arcs, EMBEDDING, 0.0)?,
                dependent.outputs,
                beneath.outputs,
                head.outputs,
            ],
            1,
        )?;
        let inherited =
            (self.graph.dense(Layer::JointForget, &input, SIGMOID, 0.0)? * dependent.cells)?;
        let sums = self.graph.linear(Layer::JointTree, &input)?;
        let (outputs, cells) = lstm::step(self.graph, &sums, Some(&head.cells), Some(inherited))?;
        Ok(Pool {
            elements,
            outputs,
            cells,
        })
    }
}

/// The output of the top element at each decision. `words` has a vector for each of the plan's strings.
pub(super) fn tops(graph: &mut Graph, plan: &Plan, words: &Tensor) -> Result<Tensor> {
    let (units, has_tree) = (
        graph.variable(Layer::JointStack.bias())?.dim(1)? / 4,
        graph.has(Layer::JointTree.weight()),
    );
    // For each step, the elements for the ordinary cell and for the tree cell.
    let (mut steps, mut starts) = (Vec::<[Vec<usize>; 2]>::new(), Vec::new());
    let mut last_use = vec![0; plan.elements.len()];
    for (number, element) in plan.elements.iter().enumerate().skip(1) {
        let Some(step) = element.step else {
            starts.push(number);
            continue;
        };
        steps.resize(steps.len().max(step + 1), Default::default());
        steps[step][usize::from(has_tree && element.joins.is_some())].push(number);
        let operands = element.joins.iter().flat_map(|join| [join.0, join.1]);
        operands
            .chain([element.beneath])
            .for_each(|operand| last_use[operand] = step.max(last_use[operand]));
    }

    // Each step's words are cut from one block, padded to one height: see `lstm::split`.
    let height = steps
        .iter()
        .map(|[pushed, _]| pushed.len())
        .max()
        .unwrap_or(1);
    let string = |element: &usize| plan.elements[*element].string;
    let rows = steps.iter().flat_map(|[pushed, _]| {
        pushed
            .iter()
            .map(string)
            .chain(std::iter::repeat(0))
            .take(height)
    });
    let blocks = lstm::split(&select(words, &Vec::from_iter(rows))?, height)?;

    let mut builder = Builder {
        graph,
        plan,
        places: vec![0; plan.elements.len()],
    };
    let mut live = Pool {
        elements: vec![BOTTOM],
        outputs: zeros(1, units)?,
        cells: zeros(1, units)?,
    };
    let mut all = vec![live.clone()];
    for (step, ([pushed, joined], block)) in steps.into_iter().zip(blocks).enumerate() {
        let mut pools = vec![live.clone()];
        if !pushed.is_empty() {
            let words = block.narrow(0, 0, pushed.len())?;
            pools.push(builder.push(pushed, words, &live)?);
        }
        if !joined.is_empty() {
            pools.push(builder.join(joined, &live)?);
        }
        all.extend_from_slice(&pools[1..]);
        let merged = Pool::merge(&pools)?;
        live = merged.pick(
            merged
                .elements
                .iter()
                .copied()
                .filter(|&own| own == BOTTOM || last_use[own] > step),
            &mut builder.places,
        )?;
    }
    let mut all = Pool::merge(&all)?;
    if !starts.is_empty() {
        let words = select(words, &Vec::from_iter(starts.iter().map(string)))?;
        let partial = builder.push(starts, words, &all)?;
        all = Pool::merge(&[all, partial])?;
    }
    Ok(all
        .pick(
            plan.decisions.iter().map(|decision| decision.top),
            &mut builder.places,
        )?
        .outputs)
}
