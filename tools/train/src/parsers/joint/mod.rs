//! The loss of a joint model, as the core scores it.

mod oracle;
mod plan;
pub(crate) mod shape;
mod stack;
pub(crate) mod vocabulary;

use anyhow::Result;
use arclet_core::internal::Lexicon;
use arclet_core::internal::joint::{
    AVERAGED, Character, GRAMS, LEFT, RIGHT, UNKNOWN_ROWS, row_of, unknown_row,
};
use arclet_float::{EMBEDDING, Layer, Model, RELU};
use candle_core::Tensor;

use self::plan::{Decision, Plan};
use crate::corpus::example::Example;
use crate::learning::graph::{Graph, select, zeros};
use crate::learning::lstm;
use crate::learning::operations::{CPU, Picks, SumRows};

/// The model, ready for forward passes.
pub(crate) struct Network {
    lexicon: Vec<u32>,
    /// How often training met each string of the lexicon.
    counts: Vec<u32>,
    /// How many each direction has.
    labels: usize,
    dropout: f32,
}

impl Network {
    pub fn new(model: &Model, dropout: f32) -> Self {
        Self {
            lexicon: model.lexicon(),
            counts: model.vocabulary.iter().map(|form| form.count).collect(),
            labels: model.parser.labels().len() - 1,
            dropout,
        }
    }

    /// Adds the loss of the moves and the labels.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<()> {
        let plan = Plan::of(examples, self.labels);
        let decisions = &plan.decisions;
        let mut input = self.context(graph, &plan)?;
        if graph.has_layer(Layer::JointWord) {
            let words = self.words(graph, &plan)?;
            let tops = stack::tops(graph, &plan, &words)?;
            input = Tensor::cat(&[input, graph.dropout(&tops, self.dropout / 2.0)?], 1)?;
        }
        let hidden = graph.dense(Layer::JointDecision, &input, RELU, self.dropout / 2.0)?;
        graph.classify(Layer::JointMoves, &hidden, |row, class| {
            decisions[row].verdict(class)
        })?;
        learn_labels(graph, Layer::JointLeftLabels, LEFT, decisions, &hidden)?;
        learn_labels(graph, Layer::JointRightLabels, RIGHT, decisions, &hidden)
    }

    /// What each decision makes of the characters in its focus.
    fn context(&self, graph: &mut Graph, plan: &Plan) -> Result<Tensor> {
        let none = plan.characters.len();
        let focus = plan.decisions.iter().flat_map(|decision| decision.focus);
        let rows: Vec<_> = focus
            .map(|character| character.unwrap_or(none) as u32)
            .collect();
        let characters = self.characters(graph, plan)?;
        let input = select(&characters, &rows)?.reshape((plan.decisions.len(), ()))?;
        let first = graph.dense(Layer::JointFirstContext, &input, RELU, self.dropout / 2.0)?;
        graph.dense(Layer::JointSecondContext, &first, RELU, 0.0)
    }

    /// A vector for each character, and then zeros for none.
    fn characters(&self, graph: &mut Graph, plan: &Plan) -> Result<Tensor> {
        let mut rows = Vec::new();
        let mut start = 0;
        for length in &plan.lengths {
            let end = start + length;
            for at in start..end {
                let rest = &plan.characters[at..end];
                rows.extend((1..=GRAMS).map(|length| self.gram_row(graph, rest, length)));
            }
            start = end;
        }
        let table = graph.variable(Layer::JointStrings.weight())?;
        let grams = select(table, &rows)?.reshape((plan.characters.len(), ()))?;
        let grams = graph.activate(&grams, EMBEDDING, self.dropout)?;
        let outputs = lstm::both_ways(graph, Layer::JointGrams, &grams, &plan.lengths)?;
        let outputs = graph.dropout(&outputs, self.dropout)?;
        let none = zeros(1, outputs.dim(1)?)?;
        Ok(Tensor::cat(&[outputs, none], 0)?)
    }

    /// A vector for each of the plan's words.
    fn words(&self, graph: &mut Graph, plan: &Plan) -> Result<Tensor> {
        let mut input = self.word_embeddings(graph, plan)?;
        if graph.has_layer(Layer::JointTags) {
            let tags = Vec::from_iter(plan.words.iter().map(|word| word.tag));
            let tags = select(graph.variable(Layer::JointTags.weight())?, &tags)?;
            input = Tensor::cat(&[input, tags], 1)?;
        }
        let input = graph.activate(&input, EMBEDDING, self.dropout)?;
        graph.dense(Layer::JointWord, &input, RELU, self.dropout / 2.0)
    }

    /// Each word's own embedding, or else the mean of those of its last characters.
    fn word_embeddings(&self, graph: &mut Graph, plan: &Plan) -> Result<Tensor> {
        let table = graph.variable(Layer::JointStrings.weight())?;
        let mut picks = Picks::default();
        let mut shares = Vec::new();
        for (number, word) in plan.words.iter().enumerate() {
            let string = &plan.characters[word.characters.clone()];
            let before = picks.from.len();
            if let Some(row) = self.row(graph, string) {
                picks.push(row, number);
            } else {
                for character in string.chunks(1).rev().take(AVERAGED) {
                    picks.push(self.gram_row(graph, character, 1), number);
                }
            }
            let share = 1.0 / (picks.from.len() - before) as f32;
            shares.extend(std::iter::repeat_n(share, table.dim(1)?));
        }
        let height = plan.words.len();
        let sums = table.apply_op1(SumRows { picks, height })?;
        Ok((&sums * Tensor::from_vec(shares, sums.shape(), CPU)?)?)
    }

    /// The row of the first `length` of some characters, or else the one for such an unknown
    /// n-gram.
    fn gram_row(&self, graph: &mut Graph, characters: &[Character], length: usize) -> u32 {
        let known = characters
            .get(..length)
            .and_then(|gram| self.row(graph, gram));
        known.unwrap_or(unknown_row(&characters[0], length))
    }

    /// A string's row, unless it is unknown or is dropped this time. One that training meets only
    /// here is mostly dropped: in other text it would be unknown.
    fn row(&self, graph: &mut Graph, string: &[Character]) -> Option<u32> {
        let row = row_of(Lexicon(&self.lexicon), string)?;
        let count = self.counts[row as usize - UNKNOWN_ROWS];
        let is_dropped = graph.drops_words && graph.random.f32() <= 0.05 + 0.75 / count as f32;
        (!is_dropped).then_some(row)
    }
}

/// Adds the loss of the labels of the gold moves of one class.
fn learn_labels(
    graph: &mut Graph,
    layer: Layer,
    class: usize,
    decisions: &[Decision],
    hidden: &Tensor,
) -> Result<()> {
    let mut rows = Vec::new();
    let mut gold = Vec::new();
    for (row, decision) in (0..).zip(decisions) {
        if decision.gold.class() == class {
            rows.push(row);
            gold.extend(decision.gold.label());
        }
    }
    if !rows.is_empty() {
        let input = select(hidden, &rows)?;
        graph.classify(layer, &input, |row, label| (gold[row] == label).into())?;
    }
    Ok(())
}
