//! Parses on an emulated board.

use anyhow::{Context, Result, bail};
use arclet::internal::{Columns, Piece, Prediction, Source, decoded, sentence_of};
use arclet::{Input, Model, Reader, Sentence};
use arclet_core::Words;
use arclet_protocol::{COLUMNS, Order, Report, Request, Table, Usage, Word};

use crate::board::{Board, Cpu, MICROBIT};
use crate::emulator::Emulator;
use crate::firmware::{self, Elf};
use crate::toolchain;

/// What the micro:bit has for a blob and its input, and for a workspace.
const MICROBIT_ROOM: (usize, usize) = (192 << 10, 10 << 10);

/// A model and its input, ready for any board.
pub struct Task<'t> {
    model: &'t Model,
    /// How to parse. The workspace starts out as large as the longest sentence needs.
    pub order: Order,
    requests: Vec<u8>,
    origins: Vec<Origin>,
}

/// What a request was made of.
enum Origin {
    Conllu(Sentence),
    Text {
        text: String,
        offset: usize,
        line: usize,
    },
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

impl Run {
    /// How many words were parsed.
    pub fn words(&self) -> usize {
        self.sentences
            .iter()
            .map(|sentence| sentence.words().len())
            .sum()
    }

    /// Instructions a word.
    pub fn rate(&self) -> u64 {
        self.usage.instructions / self.words().max(1) as u64
    }

    /// The workspace, the statics, the heap and the stack at its deepest.
    pub fn ram_bytes(&self) -> usize {
        let Usage {
            workspace_bytes,
            static_bytes,
            stack_bytes,
            heap_bytes,
            ..
        } = self.usage;
        workspace_bytes + static_bytes + stack_bytes + heap_bytes
    }
}

impl<'t> Task<'t> {
    /// Reads the input. The host finds nothing for the board but the size of its workspace.
    pub fn new(
        model: &'t Model,
        bytes: &[u8],
        input: Input,
        keep_tags: bool,
    ) -> arclet::Result<Self> {
        let sentences = Reader::new(bytes, input, model).collect::<arclet::Result<Vec<_>>>()?;
        let words = sentences
            .iter()
            .map(|sentence| sentence.words().len())
            .max()
            .unwrap_or(1);
        let characters = |sentence: &Sentence| {
            sentence
                .words()
                .iter()
                .map(|word| word.form().chars().count())
                .sum()
        };
        let length = if model.core().architecture() == arclet::Architecture::Joint {
            sentences.iter().map(characters).max().unwrap_or(1)
        } else {
            words
        };
        let mut task = Self {
            model,
            order: Order {
                words,
                heap_bytes: model.core().heap_bytes(length),
                ..Order::default()
            },
            requests: Vec::new(),
            origins: Vec::new(),
        };
        if input == Input::Conllu {
            sentences
                .into_iter()
                .for_each(|sentence| task.add_words(sentence, keep_tags));
            return Ok(task);
        }
        let mut source = Source::new(decoded(bytes, true));
        while !source.has_ended {
            source.fill()?;
        }
        if input == Input::Text {
            let text = source.buffered();
            task.add(
                Request::Text(text),
                Origin::Text {
                    text: text.into(),
                    offset: source.offset,
                    line: 1,
                },
            );
            return Ok(task);
        }
        while let Some(line) = source.line()? {
            let request = if input == Input::Words {
                Request::Spaced(line.text)
            } else {
                Request::Line(line.text)
            };
            task.add(
                request,
                Origin::Text {
                    text: line.text.into(),
                    offset: line.offset,
                    line: line.number,
                },
            );
        }
        Ok(task)
    }

    fn add_words(&mut self, sentence: Sentence, keep_tags: bool) {
        let (columns, words) = (
            Columns::new(&sentence, keep_tags, self.model.core()),
            sentence.words().len(),
        );
        let (mut text, mut bounds) = (String::new(), vec![0; size_of::<u32>()]);
        for &column in &COLUMNS[..if keep_tags { COLUMNS.len() } else { 1 }] {
            for index in 0..words {
                text += columns.column(index, column).unwrap_or_default();
                bounds.extend((text.len() as u32).to_le_bytes());
            }
        }
        self.add(
            Request::Words(Table {
                words,
                text: &text,
                bounds: &bounds,
            }),
            Origin::Conllu(sentence),
        );
    }

    fn add(&mut self, request: Request, origin: Origin) {
        self.requests
            .extend(postcard::to_allocvec(&request).expect("strings and numbers always serialise"));
        self.origins.push(origin);
        self.order.requests += 1;
    }

    /// The features of the core that the task needs, and no others.
    pub fn features(&self) -> Vec<&'static str> {
        let beam = (self.order.beam > 0).then_some("beam");
        arclet_files::features(self.model)
            .into_iter()
            .chain(beam)
            .collect()
    }

    /// What the board's flash is filled with.
    pub fn image(&self) -> Result<Vec<u8>> {
        Ok([
            self.model.core().as_bytes(),
            &postcard::to_allocvec(&self.order)?,
            &self.requests,
        ]
        .concat())
    }

    /// Runs on the processor's board. For an M0 that is the micro:bit, if the task fits.
    pub fn run(&self, cpu: Cpu) -> Result<Run> {
        let (image, features) = (self.image()?, self.features());
        let is_small = image.len() <= MICROBIT_ROOM.0
            && self.model.core().workspace_bytes(self.order.words) <= MICROBIT_ROOM.1;
        let board = if cpu == Cpu::M0 && is_small && features == ["int8"] {
            MICROBIT
        } else {
            cpu.board()
        };
        let elf = Elf::runner("parse", board, &features)?;
        let outcome = Emulator::new(board.machine, &elf)?.load(&image)?.run()?;

        let (mut sentences, mut words, mut reports) =
            (Vec::new(), Vec::new(), &outcome.reports[..]);
        loop {
            let report;
            (report, reports) =
                postcard::take_from_bytes(reports).context("the firmware's report is cut short")?;
            match report {
                Report::Word(word) => words.push(word),
                Report::Sentence { .. } if words.is_empty() => {}
                Report::Sentence { request, offset } => {
                    sentences.push(self.origins[request].sentence(
                        &std::mem::take(&mut words),
                        offset,
                        sentences.len() + 1,
                    ));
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

impl Origin {
    /// Sentence number `id`, whose spans count from `start`.
    fn sentence(&self, words: &[Word], start: usize, id: usize) -> Sentence {
        let mut sentence = match self {
            Self::Conllu(sentence) => sentence.clone(),
            Self::Text { text, offset, line } => {
                let pieces = words.iter().filter_map(
                    |&Word {
                         form,
                         span,
                         is_joined,
                         ..
                     }| {
                        Some(Piece {
                            form,
                            span: span?.0..span?.1,
                            is_joined,
                        })
                    },
                );
                sentence_of(&text[start..], offset + start, *line, id, pieces)
            }
        };
        sentence.accept(words.iter().map(
            |&Word {
                 upos,
                 head,
                 deprel,
                 confidence,
                 ..
             }| {
                Prediction {
                    upos: upos.into(),
                    head,
                    deprel: deprel.into(),
                    confidence,
                }
            },
        ));
        sentence
    }
}

/// Holds a board's kernels to the portable ones. Returns their name, and the instructions that they
/// take for a dense layer of 128 inputs and 52 outputs.
pub fn kernels(board: Board) -> Result<(String, u64)> {
    let outcome =
        Emulator::new(board.machine, &Elf::runner("kernels", board, &["int8"])?)?.run()?;
    let Report::Done(usage) = postcard::from_bytes(&outcome.reports)? else {
        bail!("the firmware measured nothing")
    };
    Ok((
        outcome
            .log
            .split_whitespace()
            .last()
            .unwrap_or_default()
            .into(),
        usage.instructions,
    ))
}

/// The size of the runtime with these features. It is an error if any path to a panic remains in it.
pub fn code_bytes(cpu: Cpu, features: &[&str]) -> Result<u64> {
    Elf::runner("footprint", cpu.board(), features)?.code_bytes()
}

/// Holds the AArch64 kernels to the portable ones, under `qemu-user`.
pub fn neon_kernels() -> Result<()> {
    toolchain::program("qemu-aarch64")?;
    let (target, shell) = ("aarch64-unknown-none", crate::shell()?);
    firmware::build_for(Some(target), "", &["--package", "arclet-neon"], "neon")?;
    Ok(
        xshell::cmd!(shell, "qemu-aarch64 target/firmware/{target}/release/neon")
            .quiet()
            .run()?,
    )
}
