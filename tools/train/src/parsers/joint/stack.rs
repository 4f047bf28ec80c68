//! The Stack-Tree LSTM, over a whole shard a step at a time.

use anyhow::Result;
use arclet_float::{EMBEDDING, Layer, SIGMOID};
use candle_core::Tensor;

use crate::learning::graph::{Graph, select, zeros};
use crate::learning::lstm::{self, Gate, State};
use crate::parsers::joint::plan::{BOTTOM, Plan};

/// The output of the top element at each decision. `words` has a vector for each of the plan's
/// words.
pub(super) fn tops(graph: &mut Graph, plan: &Plan, words: &Tensor) -> Result<Tensor> {
    let units = graph.variable(Layer::JointStack.bias())?.dim(1)? / Gate::COUNT;
    let schedule = Schedule::of(plan, graph.has_layer(Layer::JointTree));
    let blocks = schedule.word_blocks(plan, words)?;
    let mut builder = Builder {
        graph,
        plan,
        places: vec![0; plan.elements.len()],
    };

    // Picking from a pool costs as much as the pool is large, so each step picks only from the
    // elements that some step still needs.
    let mut live = Pool::bottom(units)?;
    let mut all = vec![live.clone()];
    for (number, (step, block)) in schedule.steps.into_iter().zip(blocks).enumerate() {
        let made = builder.step(step, &block, &live)?;
        all.extend_from_slice(&made);
        let merged = Pool::merge(&[vec![live], made].concat())?;
        let is_needed = |&element: &usize| element == BOTTOM || schedule.last_use[element] > number;
        live = builder.pick(&merged, merged.elements.iter().copied().filter(is_needed))?;
    }

    let mut all = Pool::merge(&all)?;
    if !schedule.word_starts.is_empty() {
        let rows = word_rows(plan, &schedule.word_starts);
        let starts = builder.push(schedule.word_starts, select(words, &rows)?, &all)?;
        all = Pool::merge(&[all, starts])?;
    }
    let tops = plan.decisions.iter().map(|decision| decision.top);
    Ok(builder.pick(&all, tops)?.state.outputs)
}

/// The head word of each element.
fn word_rows(plan: &Plan, elements: &[usize]) -> Vec<u32> {
    elements
        .iter()
        .map(|&element| plan.elements[element].word)
        .collect()
}

/// Elements that depend only on those of earlier steps.
#[derive(Clone, Default)]
struct Step {
    /// For the ordinary cell.
    pushed: Vec<usize>,
    /// For the tree cell.
    joined: Vec<usize>,
}

/// When each element is computed.
struct Schedule {
    steps: Vec<Step>,
    /// The elements of unfinished words, which come after all the steps.
    word_starts: Vec<usize>,
    /// For each element, the last step that reads it.
    last_use: Vec<usize>,
}

impl Schedule {
    fn of(plan: &Plan, has_tree_cell: bool) -> Self {
        let mut steps = Vec::<Step>::new();
        let mut word_starts = Vec::new();
        let mut last_use = vec![0; plan.elements.len()];
        for (number, element) in plan.elements.iter().enumerate().skip(BOTTOM + 1) {
            let Some(step) = element.step else {
                word_starts.push(number);
                continue;
            };
            steps.resize(steps.len().max(step + 1), Step::default());
            if has_tree_cell && element.join.is_some() {
                steps[step].joined.push(number);
            } else {
                steps[step].pushed.push(number);
            }
            let parts = element
                .join
                .iter()
                .flat_map(|join| [join.head, join.dependent]);
            for operand in parts.chain([element.beneath]) {
                last_use[operand] = step.max(last_use[operand]);
            }
        }
        Self {
            steps,
            word_starts,
            last_use,
        }
    }

    /// For each step, the vectors of the words that it pushes, and then padding. They are cut from
    /// one matrix, which keeps their gradients cheap: see [`lstm::split`].
    fn word_blocks(&self, plan: &Plan, words: &Tensor) -> Result<Vec<Tensor>> {
        let height = self
            .steps
            .iter()
            .map(|step| step.pushed.len())
            .max()
            .unwrap_or(1);
        let mut rows = Vec::new();
        for (number, step) in self.steps.iter().enumerate() {
            rows.extend(word_rows(plan, &step.pushed));
            rows.resize((number + 1) * height, 0);
        }
        lstm::split(&select(words, &rows)?, height)
    }
}

/// Some elements, with a row of state for each.
#[derive(Clone)]
struct Pool {
    elements: Vec<usize>,
    state: State,
}

impl Pool {
    fn bottom(units: usize) -> Result<Self> {
        Ok(Self {
            elements: vec![BOTTOM],
            state: State {
                outputs: zeros(1, units)?,
                cells: zeros(1, units)?,
            },
        })
    }

    fn merge(pools: &[Self]) -> Result<Self> {
        let outputs = Vec::from_iter(pools.iter().map(|pool| &pool.state.outputs));
        let cells = Vec::from_iter(pools.iter().map(|pool| &pool.state.cells));
        Ok(Self {
            elements: pools
                .iter()
                .flat_map(|pool| &pool.elements)
                .copied()
                .collect(),
            state: State {
                outputs: Tensor::cat(&outputs, 0)?,
                cells: Tensor::cat(&cells, 0)?,
            },
        })
    }
}

/// Computes elements from those in a pool.
struct Builder<'b, 'v> {
    graph: &'b mut Graph<'v>,
    plan: &'b Plan,
    /// Scratch, with room for each element's row in a pool.
    places: Vec<u32>,
}

impl Builder<'_, '_> {
    /// `block` starts with a vector for each word that the step pushes.
    fn step(&mut self, step: Step, block: &Tensor, pool: &Pool) -> Result<Vec<Pool>> {
        let mut made = Vec::new();
        if !step.pushed.is_empty() {
            let words = block.narrow(0, 0, step.pushed.len())?;
            made.push(self.push(step.pushed, words, pool)?);
        }
        if !step.joined.is_empty() {
            made.push(self.join(step.joined, pool)?);
        }
        Ok(made)
    }

    /// Ordinary cells. `words` has a vector for each of `elements`.
    fn push(&mut self, elements: Vec<usize>, words: Tensor, pool: &Pool) -> Result<Pool> {
        let beneath = self.beneath(&elements, pool)?;
        let input = Tensor::cat(&[words, beneath.outputs], 1)?;
        let sums = self.graph.linear(Layer::JointStack, &input)?;
        let state = lstm::step(self.graph, &sums, Some(&beneath.cells), None)?;
        Ok(Pool { elements, state })
    }

    /// Tree cells.
    fn join(&mut self, elements: Vec<usize>, pool: &Pool) -> Result<Pool> {
        let joins: Vec<_> = elements
            .iter()
            .filter_map(|&element| self.plan.elements[element].join)
            .collect();
        let head = self.pick(pool, joins.iter().map(|join| join.head))?.state;
        let dependent = self
            .pick(pool, joins.iter().map(|join| join.dependent))?
            .state;
        let beneath = self.beneath(&elements, pool)?;
        let arc_rows = Vec::from_iter(joins.iter().map(|join| join.arc));
        let arcs = select(self.graph.variable(Layer::JointArcs.weight())?, &arc_rows)?;
        let arcs = self.graph.activate(&arcs, EMBEDDING, 0.0)?;

        let input = Tensor::cat(&[arcs, dependent.outputs, beneath.outputs, head.outputs], 1)?;
        let forget_gate = self.graph.dense(Layer::JointForget, &input, SIGMOID, 0.0)?;
        let inherited = (forget_gate * dependent.cells)?;
        let sums = self.graph.linear(Layer::JointTree, &input)?;
        let state = lstm::step(self.graph, &sums, Some(&head.cells), Some(inherited))?;
        Ok(Pool { elements, state })
    }

    fn beneath(&mut self, elements: &[usize], pool: &Pool) -> Result<State> {
        let plan = self.plan;
        let beneath = elements
            .iter()
            .map(|&element| plan.elements[element].beneath);
        Ok(self.pick(pool, beneath)?.state)
    }

    /// These elements of a pool, in this order.
    fn pick(&mut self, pool: &Pool, elements: impl Iterator<Item = usize>) -> Result<Pool> {
        for (row, &element) in (0..).zip(&pool.elements) {
            self.places[element] = row;
        }
        let elements = Vec::from_iter(elements);
        let rows = Vec::from_iter(elements.iter().map(|&element| self.places[element]));
        let state = State {
            outputs: select(&pool.state.outputs, &rows)?,
            cells: select(&pool.state.cells, &rows)?,
        };
        Ok(Pool { elements, state })
    }
}
