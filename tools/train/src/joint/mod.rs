//! The loss of a joint model, as the core's `joint` module scores it.

mod oracle;
mod plan;
mod stack;

use std::collections::HashMap;

use anyhow::Result;
use arclet_core::internal::Lexicon;
use arclet_core::internal::joint::{
    APPEND, AVERAGED, Character, FOCUS, GRAMS, LEFT, RIGHT, SHIFT, UNKNOWN_ROWS, row_of,
    string_hash, unknown_row,
};
use arclet_float::{EMBEDDING, Form, Joint, Layer, Model, RELU, TensorName};
use candle_core::Tensor;

use self::plan::Plan;
use crate::corpus::{Corpus, Example, SILVER_WORTH};
use crate::graph::{CPU, Graph, Verdict, select, zeros};
use crate::initial::Initialiser;
use crate::operations::{Picks, SumRows};
use crate::settings::Stack;
use crate::{Settings, lstm, tagger};

const STRINGS: TensorName = Layer::JointStrings.weight();
const ARC_EMBEDDING: usize = 16;

/// The hash of a word, as a joint model's vocabulary lists it.
pub(crate) fn hash(word: &str) -> u32 {
    string_hash(&Vec::from_iter(Character::of_word(word)))
}

/// The most frequent characters, n-grams and words, in the order of their hashes.
pub(crate) fn vocabulary(corpus: &Corpus, size: usize) -> Vec<Form> {
    // How often each string is met, and what that says for giving it a row.
    let mut counts = HashMap::<u32, [f32; 2]>::new();
    for (examples, worth) in [(&corpus.gold, 1.0), (&corpus.silver, SILVER_WORTH)] {
        for (characters, words) in examples.iter().map(oracle::spell) {
            for (length, merit) in (1..=GRAMS).zip([8.0, 1.0, 0.5, 0.25]) {
                for gram in characters.windows(length) {
                    let [count, all] = counts.entry(string_hash(gram)).or_default();
                    (*count, *all) = (*count + worth, *all + merit * worth);
                }
            }
            words.into_iter().for_each(|word| {
                counts.entry(string_hash(&characters[word])).or_default()[1] += 2.0 * worth
            });
        }
    }
    corpus
        .lexicon
        .spellings
        .keys()
        .for_each(|&hash| counts.entry(hash).or_insert([1.0, 0.0])[1] += 2.0);
    let mut strings: Vec<_> = counts
        .into_iter()
        .filter(|(_, [_, merit])| *merit >= 2.0)
        .collect();
    strings.sort_unstable_by(|a, b| b.1[1].total_cmp(&a.1[1]).then(a.0.cmp(&b.0)));
    strings.truncate(size);
    strings.sort_unstable_by_key(|string| string.0);
    strings
        .into_iter()
        .map(|(hash, [count, _])| Form {
            hash,
            count: count.ceil().max(1.0) as u32,
        })
        .collect()
}

pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Joint {
    let Settings {
        embedding,
        tag_embedding,
        projection,
        units,
        hidden,
        stack,
        ..
    } = *settings;
    let mut strings = new.noise(UNKNOWN_ROWS + vocabulary.len(), embedding, 0.3);
    let spellings = vocabulary.iter().map(|form| {
        corpus
            .lexicon
            .spellings
            .get(&form.hash)
            .copied()
            .unwrap_or(form.hash)
    });
    corpus
        .lexicon
        .seed(&mut strings, UNKNOWN_ROWS, &Vec::from_iter(spellings), new);
    new.weights.set(STRINGS, strings);
    new.bilstm(Layer::JointGrams, GRAMS * embedding, units);
    new.layer(Layer::JointFirstContext, FOCUS * 2 * units, hidden);
    new.layer(Layer::JointSecondContext, hidden, hidden);
    new.layer(
        Layer::JointDecision,
        hidden + if stack == Stack::None { 0 } else { units },
        hidden,
    );
    let labels = corpus.labels.len() - 1;
    for (name, outputs) in [
        (Layer::JointMoves, SHIFT + corpus.tags.len()),
        (Layer::JointLeftLabels, labels),
        (Layer::JointRightLabels, labels),
    ] {
        new.layer(name, hidden, outputs);
    }
    if stack != Stack::None {
        new.layer(Layer::JointWord, embedding + tag_embedding, projection);
        new.lstm(Layer::JointStack, projection, units);
        if tag_embedding > 0 {
            new.tensor(
                Layer::JointTags.weight(),
                corpus.tags.len(),
                tag_embedding,
                0.5,
            );
        }
    }
    if stack == Stack::Tree {
        new.tensor(Layer::JointArcs.weight(), 2 * labels, ARC_EMBEDDING, 0.5);
        // The two forget gates start at a half each, and the weights small: a subtree reaches the
        // element beneath it by three ways, and gradients would multiply at every level.
        new.table(
            Layer::JointTree,
            ARC_EMBEDDING + 3 * units,
            4 * units,
            0.3 / (units as f32).sqrt(),
        );
        new.layer(Layer::JointForget, ARC_EMBEDDING + 3 * units, units);
    }
    Joint {
        tags: corpus.tags.clone(),
        labels: corpus.labels.clone(),
    }
}

/// Makes room for the strings, tags and labels of a corpus that numbers the last two as the model does.
pub(crate) fn extend(
    joint: &mut Joint,
    known: &mut Vec<Form>,
    corpus: &Corpus,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    tagger::take_in(
        vocabulary(corpus, settings.words),
        known,
        new.weights.get_mut(STRINGS)?,
        UNKNOWN_ROWS - 1,
    );
    let (hidden, old, labels) = (
        new.weights.get(Layer::JointMoves.weight())?.height(),
        joint.labels.len() - 1,
        corpus.labels.len() - 1,
    );
    for (name, outputs) in [
        (Layer::JointMoves, SHIFT + corpus.tags.len()),
        (Layer::JointLeftLabels, labels),
        (Layer::JointRightLabels, labels),
    ] {
        new.widen(name, hidden, outputs)?;
    }
    if new.weights.has_layer(Layer::JointTags) {
        new.lengthen(Layer::JointTags.weight(), corpus.tags.len(), 0.5)?;
    }
    if let Ok(arcs) = new.weights.get_mut(Layer::JointArcs.weight()) {
        *arcs = arcs.select_rows(
            (0..2 * labels).map(|row| row / labels * old + (row % labels).min(old - 1)),
        );
    }
    *joint = Joint {
        tags: corpus.tags.clone(),
        labels: corpus.labels.clone(),
    };
    Ok(())
}

/// The model, ready for forward passes.
pub(crate) struct Network {
    lexicon: Vec<u32>,
    counts: Vec<u32>,
    labels: usize,
    dropout: f32,
}

impl Network {
    pub fn new(model: &Model, dropout: f32) -> Self {
        let counts = model.vocabulary.iter().map(|form| form.count).collect();
        Self {
            lexicon: model.lexicon(),
            counts,
            labels: model.parser.labels().len() - 1,
            dropout,
        }
    }

    /// A string's row, unless it is unknown or is hidden this time. One that training meets only here
    /// is mostly hidden: in other text it would be unknown.
    fn row(&self, graph: &mut Graph, string: &[Character]) -> Option<u32> {
        row_of(Lexicon(&self.lexicon), string).filter(|&row| {
            graph.random.f32() > 0.05 + 0.75 / self.counts[row as usize - UNKNOWN_ROWS] as f32
        })
    }

    /// A vector for each character, and then zeros for none.
    fn characters(&self, graph: &mut Graph, plan: &Plan) -> Result<Tensor> {
        let (mut rows, mut all) = (Vec::new(), &plan.characters[..]);
        for sentence in plan
            .lengths
            .iter()
            .filter_map(|&length| all.split_off(..length))
        {
            for (rest, length) in (0..sentence.len())
                .flat_map(|at| (1..=GRAMS).map(move |length| (&sentence[at..], length)))
            {
                rows.push(
                    rest.get(..length)
                        .and_then(|gram| self.row(graph, gram))
                        .unwrap_or(unknown_row(&rest[0], length)),
                );
            }
        }
        let grams =
            select(graph.variable(STRINGS)?, &rows)?.reshape((plan.characters.len(), ()))?;
        let grams = graph.activate(&grams, EMBEDDING, self.dropout)?;
        let outputs = lstm::both_ways(graph, Layer::JointGrams, &grams, &plan.lengths)?;
        Ok(Tensor::cat(
            &[
                graph.dropout(&outputs, self.dropout)?,
                zeros(1, outputs.dim(1)?)?,
            ],
            0,
        )?)
    }

    /// A vector for each of the plan's strings.
    fn words(&self, graph: &mut Graph, plan: &Plan) -> Result<Tensor> {
        let (mut picks, mut shares, table) =
            (Picks::default(), Vec::new(), graph.variable(STRINGS)?);
        for (number, (string, _)) in plan.strings.iter().enumerate() {
            let (string, before) = (&plan.characters[string.clone()], picks.from.len());
            match self.row(graph, string) {
                Some(row) => picks.push(row, number),
                None => string.chunks(1).rev().take(AVERAGED).for_each(|one| {
                    picks.push(
                        self.row(graph, one).unwrap_or(unknown_row(&one[0], 1)),
                        number,
                    )
                }),
            }
            shares.extend(std::iter::repeat_n(
                1.0 / (picks.from.len() - before) as f32,
                table.dim(1)?,
            ));
        }
        let sums = table.apply_op1(SumRows {
            picks,
            height: plan.strings.len(),
        })?;
        let mut input = (&sums * Tensor::from_vec(shares, sums.shape(), CPU)?)?;
        if let Ok(tags) = graph.variable(Layer::JointTags.weight()) {
            input = Tensor::cat(
                &[
                    input,
                    select(
                        tags,
                        &Vec::from_iter(plan.strings.iter().map(|string| string.1)),
                    )?,
                ],
                1,
            )?;
        }
        let input = graph.activate(&input, EMBEDDING, self.dropout)?;
        graph.dense(Layer::JointWord, &input, RELU, self.dropout / 2.0)
    }

    /// Adds the loss of the moves and the labels.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<()> {
        let plan = Plan::of(examples, self.labels);
        let (decisions, none) = (&plan.decisions, plan.characters.len() as u32);
        let focus: Vec<_> = decisions
            .iter()
            .flat_map(|decision| decision.focus.map(|own| own.min(none)))
            .collect();
        let context =
            select(&self.characters(graph, &plan)?, &focus)?.reshape((decisions.len(), ()))?;
        let context = graph.dense(Layer::JointFirstContext, &context, RELU, self.dropout / 2.0)?;
        let mut context = graph.dense(Layer::JointSecondContext, &context, RELU, 0.0)?;
        if graph.has(Layer::JointWord.weight()) {
            let words = self.words(graph, &plan)?;
            let tops = stack::tops(graph, &plan, &words)?;
            context = Tensor::cat(&[context, graph.dropout(&tops, self.dropout / 2.0)?], 1)?;
        }
        let hidden = graph.dense(Layer::JointDecision, &context, RELU, self.dropout / 2.0)?;
        graph.learn(&graph.linear(Layer::JointMoves, &hidden)?, |row, number| {
            let kind = usize::from(number > APPEND) + usize::from(number >= SHIFT);
            if decisions[row].legal[kind] {
                (decisions[row].gold.number == number).into()
            } else {
                Verdict::Illegal
            }
        })?;
        for (number, layer) in [
            (LEFT, Layer::JointLeftLabels),
            (RIGHT, Layer::JointRightLabels),
        ] {
            let rows: Vec<_> = (0..)
                .zip(decisions)
                .filter(|(_, own)| own.gold.number == number)
                .map(|(row, _)| row)
                .collect();
            if !rows.is_empty() {
                let scores = graph.linear(layer, &select(&hidden, &rows)?)?;
                graph.learn(&scores, |row, class| {
                    (decisions[rows[row] as usize].gold.label == class).into()
                })?;
            }
        }
        Ok(())
    }
}
