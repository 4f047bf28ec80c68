//! Holds the trainer's forward pass to the core's, on the same weights.
//!
//! The core parses a sentence with the model as an `f32` blob. The trainer then scores that parse
//! as if it were gold, and a small decoder here reads tags, arcs and margins off those scores.

use std::collections::{BTreeMap, VecDeque};

use arclet::{Decoder, Input, Reader, Sentence};
use arclet_core::internal::joint::{APPEND, LEFT, RIGHT, SHIFT};
use arclet_core::internal::{Action, ROOT_LABEL, System};
use arclet_float::{Direction, Greedy, Layer, Model, Parser};
use fastrand::Rng;

use crate::corpus::Corpus;
use crate::corpus::example::Example;
use crate::learning::graph::{Graph, Variables};
use crate::learning::loss::Verdict;
use crate::learning::lstm::Gate;
use crate::network::{Network, create};
use crate::settings::preset::Preset;
use crate::settings::{Architecture, Rounding, Settings, Stack};

/// In sixteenths of a nat. The core rounds a margin down, and the trainer's tanh is approximate.
const TOLERANCE: u8 = 1;
/// A bias that keeps a move from being chosen wherever another is legal.
const RULED_OUT: f32 = -1000.0;

const PARTED: &str = "the trainer and the core part ways";

/// Gives a joint model some characters and words to know.
const CHINESE: &str = "\
    1\t调暗\t_\tVERB\t_\t_\t0\troot\t_\t_\n\
    2\t红\t_\tADJ\t_\t_\t3\tamod\t_\t_\n\
    3\t灯\t_\tNOUN\t_\t_\t1\tobj\t_\t_\n";

/// The scores of the legal classes of one choice.
struct Choice(Vec<(usize, f32)>);

impl Choice {
    fn new(scores: &[f32], verdicts: &[Verdict]) -> Self {
        let mut ranked = Vec::from_iter(scores.iter().copied().enumerate());
        ranked.retain(|&(class, _)| verdicts[class] != Verdict::Illegal);
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        Self(ranked)
    }

    fn winner(&self) -> usize {
        self.0[0].0
    }

    /// By how many sixteenths of a nat the winner won.
    fn margin(&self) -> u8 {
        match self.0[..] {
            [(_, best), (_, second), ..] => ((best - second) * 16.0) as u8,
            _ => u8::MAX,
        }
    }
}

/// The trainer's choices for one sentence, layer by layer and in order.
#[derive(Default)]
struct Choices(BTreeMap<Layer, VecDeque<Choice>>);

impl Choices {
    fn of(model: &Model, settings: &Settings, example: &Example) -> Self {
        let mut choices = Self::default();
        let mut record = |layer, scores: &[f32], verdicts: &[Verdict]| {
            let choice = Choice::new(scores, verdicts);
            choices.0.entry(layer).or_default().push_back(choice);
        };
        let variables = Variables::of(&model.weights, Rounding::None).unwrap();
        let mut graph = Graph::new(&variables, 1);
        graph.drops_words = false;
        graph.observer = Some(&mut record);
        let network = Network::new(model, settings).unwrap();
        network
            .forward(&mut graph, std::slice::from_ref(example))
            .unwrap();
        choices
    }

    fn next(&mut self, layer: Layer) -> Choice {
        let choice = self.0.get_mut(&layer).and_then(VecDeque::pop_front);
        choice.unwrap_or_else(|| panic!("{PARTED} before {layer}"))
    }
}

/// A parse, as the trainer's choices build it.
#[derive(Default)]
struct Decoded {
    tags: Vec<u8>,
    heads: Vec<usize>,
    labels: Vec<u16>,
    /// For each word, the narrowest margin of a choice that concerned it.
    confidences: Vec<u8>,
    /// The indices of the words that have no head yet.
    stack: Vec<usize>,
}

impl Decoded {
    fn shift(&mut self, tag: usize) {
        self.stack.push(self.tags.len());
        self.tags.push(tag as u8);
        self.heads.push(0);
        self.labels.push(ROOT_LABEL);
        self.confidences.push(u8::MAX);
    }

    fn lower_confidence(&mut self, word: usize, margin: u8) {
        self.confidences[word] = self.confidences[word].min(margin);
    }

    /// A move concerns the top two words, whichever it attaches.
    fn note_move(&mut self, choice: &Choice) {
        if let [.., second, top] = self.stack[..] {
            self.lower_confidence(second, choice.margin());
            self.lower_confidence(top, choice.margin());
        }
    }

    /// Makes one of the top two words the other's dependent.
    fn attach(&mut self, is_leftward: bool, label: u16, label_margin: u8) {
        let dependent = self
            .stack
            .remove(self.stack.len() - 1 - usize::from(is_leftward));
        self.heads[dependent] = self.stack.last().expect(PARTED) + 1;
        self.labels[dependent] = label;
        self.lower_confidence(dependent, label_margin);
    }
}

fn decode_greedy(parser: &Greedy, words: usize, choices: &mut Choices) -> Decoded {
    let mut parse = Decoded::default();
    while parse.tags.len() < words || parse.stack.len() > 1 {
        let mut action = Action::Shift;
        if parse.stack.len() > 1 {
            let choice = choices.next(Layer::GreedyActions);
            parse.note_move(&choice);
            action = System::ArcStandard.actions()[choice.winner()];
        }
        if action == Action::Shift {
            parse.shift(choices.next(Layer::TaggerOutput).winner());
        } else {
            let labeller = usize::from(action == Action::Right);
            let choice = choices.next(Layer::GreedyLabels(labeller));
            let label = parser.arc_labels[labeller][choice.winner()];
            parse.attach(action == Action::Left, label, choice.margin());
        }
    }
    parse
}

/// The trainer has no decoder, so the heads are the core's. A word whose best head is another has
/// no confidence, and that tells whether the two rank the heads alike.
fn decode_biaffine(heads: &[usize], choices: &mut Choices) -> Decoded {
    let mut parse = Decoded::default();
    // The first row is the root's, which has no head.
    choices.next(Layer::BiaffineArcQuery);
    for (word, &head) in heads.iter().enumerate() {
        parse.shift(choices.next(Layer::TaggerOutput).winner());
        parse.heads[word] = head;
        let choice = choices.next(Layer::BiaffineArcQuery);
        let is_best = choice.winner() == head;
        parse.lower_confidence(word, if is_best { choice.margin() } else { 0 });
        if head != 0 {
            let choice = choices.next(Layer::BiaffineLabels);
            parse.labels[word] = ROOT_LABEL + 1 + choice.winner() as u16;
            parse.lower_confidence(word, choice.margin());
        }
    }
    parse
}

fn decode_joint(forms: &[Box<str>], choices: &mut Choices) -> Decoded {
    let mut parse = Decoded::default();
    let mut lengths = Vec::new();
    for mut choice in choices.0.remove(&Layer::JointMoves).unwrap() {
        if choice.winner() == APPEND {
            *lengths.last_mut().expect(PARTED) += 1;
            continue;
        }
        // The margin is among the moves that end a word.
        choice.0.retain(|&(class, _)| class != APPEND);
        parse.note_move(&choice);
        let labeller = match choice.winner() {
            LEFT => Layer::JointLeftLabels,
            RIGHT => Layer::JointRightLabels,
            shift => {
                parse.shift(shift - SHIFT);
                lengths.push(1);
                continue;
            }
        };
        let labels = choices.next(labeller);
        let label = ROOT_LABEL + 1 + labels.winner() as u16;
        parse.attach(choice.winner() == LEFT, label, labels.margin());
    }
    assert_eq!(
        lengths,
        Vec::from_iter(forms.iter().map(|form| form.chars().count()))
    );
    parse
}

/// A model with random weights, and what it was made from.
struct Subject {
    corpus: Corpus,
    settings: Settings,
    model: Model,
}

impl Subject {
    fn new(arch: Architecture, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings {
            segmenter: 0,
            dropout: 0.0,
            ..Settings::of(arch, Preset::Tiny).unwrap()
        };
        change(&mut settings);
        let mut corpus = Corpus::toy();
        for sentence in Reader::conllu(CHINESE.as_bytes()) {
            corpus.add_gold(sentence.unwrap()).unwrap();
        }
        let mut random = Rng::with_seed(1);
        let mut model = create(&corpus, &settings, &mut random).unwrap();
        // Many biases start at zero, where leaving one out would not show.
        for (_, tensor) in model.weights.iter_mut() {
            for value in &mut tensor.values {
                *value += 0.3 * (random.f32() - 0.5);
            }
        }
        Self {
            corpus,
            settings,
            model,
        }
    }

    /// Random weights give margins too narrow to tell much. This widens them.
    fn sharpen(&mut self, layers: &[Layer]) {
        for layer in layers {
            for weight in &mut self.model.weights.get_mut(layer.weight()).unwrap().values {
                *weight *= 6.0;
            }
        }
    }

    fn add_to_bias(&mut self, layer: Layer, class: usize, amount: f32) {
        self.model.weights.get_mut(layer.bias()).unwrap().values[class] += amount;
    }

    /// Makes each unit of an LSTM count up or down by about 1 a step, as its input says, and forget
    /// nothing. A run of one word then drives cells past their limit, and a run of another brings
    /// some back: to different places, if only one side clamped them.
    fn make_counters(&mut self, layer: Layer) {
        let mut gates = self.model.weights.layer(layer).unwrap();
        let units = gates.bias.len() / Gate::COUNT;
        let inputs = gates.weight.height() - units;
        let columns = |gate: Gate| gate as usize * units..(gate as usize + 1) * units;
        gates.bias[columns(Gate::Input)].fill(20.0);
        gates.bias[columns(Gate::Forget)].fill(20.0);
        for (number, row) in gates
            .weight
            .values
            .chunks_mut(Gate::COUNT * units)
            .enumerate()
        {
            let factor = if number < inputs { 4.0 } else { 0.0 };
            for weight in &mut row[columns(Gate::Candidate)] {
                *weight *= factor;
            }
        }
        self.model.weights.set_layer(layer, gates);
    }

    fn parse_in_core(&self, text: &str) -> Sentence {
        let blob = arclet_convert::reference(&self.model).unwrap();
        let mut sentence = if self.settings.arch == Architecture::Joint {
            let mut sentences = Reader::new(text.as_bytes(), Input::Lines, &blob);
            sentences.next().unwrap().unwrap()
        } else {
            Sentence::from_words(text.split_whitespace())
        };
        let mut parser = blob.parser().decoder(Decoder::Mst);
        parser.parse(&mut sentence).unwrap();
        sentence
    }

    /// Returns the confidence of each word.
    fn assert_agreement(&mut self, text: &str) -> Vec<u8> {
        let sentence = self.parse_in_core(text);
        let core = self.corpus.example(&sentence).unwrap();
        let choices = &mut Choices::of(&self.model, &self.settings, &core);
        let trainer = match &self.model.parser {
            Parser::Greedy(parser) => decode_greedy(parser, core.len(), choices),
            Parser::Biaffine(_) => decode_biaffine(&core.heads, choices),
            Parser::Joint(_) => decode_joint(&core.forms, choices),
        };
        assert_eq!(trainer.tags, core.tags, "{text}");
        assert_eq!(trainer.heads, core.heads, "{text}");
        assert_eq!(trainer.labels, core.labels, "{text}");

        let confidences: Vec<_> = sentence
            .words()
            .iter()
            .map(|word| word.confidence().unwrap())
            .collect();
        let mut pairs = trainer.confidences.iter().zip(&confidences);
        assert!(
            pairs.all(|(trainer, &core)| trainer.abs_diff(core) <= TOLERANCE),
            "{text}: {:?} in the trainer, and {confidences:?} in the core",
            trainer.confidences
        );
        confidences
    }

    /// On known and unknown words, and on runs that are longer than a cell can count.
    fn assert_agreement_on_all(&mut self) {
        let runs = |a: &str, b: &str| [a.repeat(24), b.repeat(36), a.repeat(24)].concat();
        // The trainer lets a word go on past any character, so a joint model gets text in which the
        // core does too.
        let texts = if self.settings.arch == Architecture::Joint {
            [
                "调暗红灯".into(),
                "请把红色的灯调暗一点好吗".into(),
                runs("灯", "红"),
            ]
        } else {
            [
                "please dim the red lamp now".into(),
                "Now open 10 doors , please".into(),
                runs("dim ", "lamp "),
            ]
        };
        let mut confidences = Vec::new();
        for text in texts {
            confidences.extend(self.assert_agreement(&text));
        }
        confidences.sort_unstable();
        confidences.dedup();
        assert!(
            confidences.len() > 5,
            "the margins tell too little: {confidences:?}"
        );
    }
}

// Arc-standard reaches some trees by several paths, and the trainer scores only the oracle's. With
// leftward arcs ruled out, or with shifts, each tree has one path. So each is ruled out in turn.

#[test]
fn the_greedy_parser_agrees_with_the_core() {
    for ruled_out in [Action::Left, Action::Shift] {
        let actions = System::ArcStandard.actions();
        let class = actions
            .iter()
            .position(|&action| action == ruled_out)
            .unwrap();
        let mut with_lstm = Subject::new(Architecture::Greedy, |settings| settings.lstm = 16);
        let mut with_lookups =
            Subject::new(Architecture::Greedy, |settings| settings.projection = 0);
        for subject in [&mut with_lstm, &mut with_lookups] {
            subject.sharpen(&[
                Layer::GreedyActions,
                Layer::GreedyLabels(0),
                Layer::GreedyLabels(1),
            ]);
            subject.add_to_bias(Layer::GreedyActions, class, RULED_OUT);
            subject.assert_agreement_on_all();
        }
        with_lstm.make_counters(Layer::TaggerLstm);
        with_lstm.assert_agreement_on_all();
    }
}

#[test]
fn the_biaffine_parser_agrees_with_the_core() {
    let mut subject = Subject::new(Architecture::Biaffine, |settings| settings.layers = 2);
    subject.sharpen(&Direction::BOTH.map(|way| Layer::BiaffineLstm(1, way)));
    subject.sharpen(&[
        Layer::TaggerEmbeddings,
        Layer::BiaffineArcHead,
        Layer::BiaffineArcDependent,
        Layer::BiaffineArcQuery,
        Layer::BiaffineLabels,
    ]);
    subject.assert_agreement_on_all();
    for direction in Direction::BOTH {
        subject.make_counters(Layer::BiaffineLstm(0, direction));
    }
    subject.assert_agreement_on_all();
}

#[test]
fn the_joint_model_agrees_with_the_core() {
    for stack in [Stack::Tree, Stack::Plain, Stack::None] {
        for rules_out_shifts in [false, true] {
            let mut subject = Subject::new(Architecture::Joint, |settings| settings.stack = stack);
            subject.sharpen(&[
                Layer::JointMoves,
                Layer::JointLeftLabels,
                Layer::JointRightLabels,
            ]);
            if rules_out_shifts {
                for tag in 0..subject.corpus.tags.len() {
                    subject.add_to_bias(Layer::JointMoves, SHIFT + tag, RULED_OUT);
                }
                // Or the first word would never end.
                subject.add_to_bias(Layer::JointMoves, APPEND, 2.0 * RULED_OUT);
            } else {
                subject.add_to_bias(Layer::JointMoves, LEFT, RULED_OUT);
            }
            subject.assert_agreement_on_all();
            for direction in Direction::BOTH {
                subject.make_counters(Layer::JointGrams(direction));
            }
            subject.assert_agreement_on_all();
        }
    }
}
