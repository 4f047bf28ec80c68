//! Parses on an emulated board.

use anyhow::{Context, Result};
use arclet::internal::Prediction;
use arclet::{Action, Input, Model, Number, Reader, Sentence, Slot};
use arclet_core::Architecture;
use arclet_protocol::{Order, Report, Usage};

use super::requests::{Requests, prediction};
use crate::board::{Board, Cpu, MICROBIT};
use crate::emulator::{Emulator, Outcome};
use crate::firmware::Elf;

/// What the micro:bit has for a blob and its input.
const MICROBIT_IMAGE_BYTES: usize = 192 << 10;
/// What it has for a workspace.
const MICROBIT_WORKSPACE_BYTES: usize = 10 << 10;

/// A model and its input, ready for any board.
#[derive(Clone)]
pub struct Task<'t> {
    model: &'t Model,
    /// How to parse. The workspace starts out as large as the longest sentence needs.
    pub order: Order,
    requests: Requests,
}

/// What a board made of a task.
pub struct Run {
    /// Parsed.
    pub sentences: Vec<Sentence>,
    /// What that took.
    pub usage: Usage,
    /// Where it ran.
    pub board: Board,
    /// The firmware's log.
    pub log: String,
}

fn word_count(sentence: &Sentence) -> usize {
    sentence.words().len()
}

fn character_count(sentence: &Sentence) -> usize {
    let words = sentence.words().iter();
    words.map(|word| word.form().chars().count()).sum()
}

impl Run {
    /// How many words were parsed.
    pub fn words(&self) -> usize {
        self.sentences.iter().map(word_count).sum()
    }

    /// The mean over the words.
    pub fn instructions_a_word(&self) -> u64 {
        self.usage.instructions / self.words().max(1) as u64
    }

    /// The workspace, the statics, the heap and the stack at its deepest.
    pub fn ram_bytes(&self) -> usize {
        let usage = &self.usage;
        usage.workspace_bytes + usage.static_bytes + usage.stack_bytes + usage.heap_bytes
    }
}

impl<'t> Task<'t> {
    /// Reads the input. The host finds nothing for the board but the sizes of its workspace and its heap.
    pub fn new(
        model: &'t Model,
        bytes: &[u8],
        input: Input,
        keep_tags: bool,
    ) -> arclet::Result<Self> {
        let sentences = Reader::new(bytes, input, model).collect::<arclet::Result<Vec<_>>>()?;
        let most_words = sentences.iter().map(word_count).max().unwrap_or(1);
        let heap_length = match model.core().architecture() {
            Architecture::Joint => sentences.iter().map(character_count).max().unwrap_or(1),
            _ => most_words,
        };
        let requests = match input {
            Input::Conllu => Requests::of_sentences(sentences, keep_tags, model),
            _ => Requests::of_text(bytes, input)?,
        };
        let order = Order {
            requests: requests.origins.len(),
            words: most_words,
            heap_bytes: model.core().heap_bytes(heap_length),
            with_morphology: input != Input::Conllu && arclet_files::has_morphology(model),
            ..Order::default()
        };
        Ok(Self {
            model,
            order,
            requests,
        })
    }

    /// The features of the core that the task needs, and no others.
    pub fn features(&self) -> Vec<&'static str> {
        self.features_for(self.order.with_morphology)
    }

    /// The same, had it been decided so about lemmas and features.
    pub fn features_for(&self, with_morphology: bool) -> Vec<&'static str> {
        let mut features = arclet_files::features(self.model);
        if self.order.beam > 0 {
            features.push("beam");
        }
        for (feature, is_wanted) in [
            ("morphology", with_morphology),
            ("actions", self.order.with_actions),
        ] {
            if is_wanted && !features.contains(&feature) {
                features.push(feature);
            }
        }
        features
    }

    /// What the board's flash is filled with.
    pub fn image(&self) -> Result<Vec<u8>> {
        let order = postcard::to_allocvec(&self.order)?;
        Ok([self.model.core().as_bytes(), &order, &self.requests.bytes].concat())
    }

    /// Runs on the processor's board. For an M0 that is the micro:bit, if the task fits.
    pub fn run(&self, cpu: Cpu) -> Result<Run> {
        let image = self.image()?;
        let features = self.features();
        let fits_microbit = matches!(features[..], ["int8"] | ["int8", "morphology"])
            && image.len() <= MICROBIT_IMAGE_BYTES
            && self.model.core().workspace_bytes(self.order.words) <= MICROBIT_WORKSPACE_BYTES;
        let board = if cpu == Cpu::M0 && fits_microbit {
            MICROBIT
        } else {
            cpu.board()
        };
        let elf = Elf::runner("parse", board, &features)?;
        let outcome = Emulator::new(board.machine, &elf)?.load(&image)?.run()?;
        self.read_reports(outcome, board)
    }

    fn read_reports(&self, outcome: Outcome, board: Board) -> Result<Run> {
        let mut sentences = Vec::new();
        let mut words = Vec::new();
        let mut predictions = Vec::new();
        let mut actions = Vec::new();
        let mut unread = &outcome.reports[..];
        loop {
            let (report, rest) =
                postcard::take_from_bytes(unread).context("the firmware's report is cut short")?;
            unread = rest;
            match report {
                Report::Word(word) => {
                    predictions.push(prediction(&word));
                    words.push(word);
                }
                Report::Lemma(_) | Report::Feats | Report::Feature(_) => {
                    let last = predictions
                        .last_mut()
                        .context("the firmware reports no word")?;
                    add_morphology(last, &report);
                }
                Report::Action(name, confidence) => {
                    actions.push((Action::new(name, confidence), Vec::new()))
                }
                Report::Slot(slot) => actions
                    .last_mut()
                    .context("the firmware reports no action")?
                    .1
                    .push(slot),
                Report::Sentence { .. } if words.is_empty() => {}
                Report::Sentence { request, offset } => {
                    let origin = &self.requests.origins[request];
                    let predictions = std::mem::take(&mut predictions);
                    let mut sentence =
                        origin.sentence(&words, predictions, offset, sentences.len() + 1);
                    for (action, slots) in actions.drain(..) {
                        add_action(&mut sentence, action, slots);
                    }
                    sentences.push(sentence);
                    words.clear();
                }
                Report::Done(usage) => {
                    return Ok(Run {
                        sentences,
                        usage,
                        board,
                        log: outcome.log,
                    });
                }
            }
        }
    }
}

fn add_morphology(word: &mut Prediction, report: &Report) {
    match (report, &mut word.feats) {
        (&Report::Lemma(character), _) => word.lemma.get_or_insert_default().push(character),
        (Report::Feats, feats) => *feats = Some("_".into()),
        (&Report::Feature(feature), Some(feats)) if feats == "_" => *feats = feature.into(),
        (&Report::Feature(feature), Some(feats)) => feats.extend(["|", feature]),
        _ => {}
    }
}

fn add_action(sentence: &mut Sentence, mut action: Action, slots: Vec<arclet_protocol::Slot>) {
    for reported in slots {
        let mut slot = Slot::new(reported.name, sentence, reported.words, reported.margins);
        slot.number = reported.number.map(Number::from_thousandths);
        slot.entry = reported.entry.map(String::from);
        action.slots.push(slot);
    }
    sentence.push_action(action);
}
