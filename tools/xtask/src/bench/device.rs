//! What the shipped models take on the emulated boards.

use anyhow::Result;
use arclet::arclet_core::MAX_WORD_BYTES;
use arclet::{Input, Output, Sentence};

use super::{heading, row};
use crate::board::Cpu;
use crate::device::{Task, code_bytes, kernels};
use crate::trace::{self, STAGES};
use crate::treebank::{ATIS, EWT, GSD, Treebank};

const CASES: [(&str, Treebank, Input); 5] = [
    ("atis", ATIS, Input::Conllu),
    ("en", EWT, Input::Conllu),
    ("en", EWT, Input::Text),
    ("en-large", EWT, Input::Conllu),
    ("zh", GSD, Input::Text),
];

fn title(name: &str, input: Input) -> String {
    format!(
        "`{name}`, from {}",
        if input == Input::Conllu {
            "words"
        } else {
            "raw text"
        }
    )
}

/// Every `step`th sentence of the test split.
fn sample(treebank: Treebank, input: Input, step: usize) -> Result<String> {
    let sentences: Vec<_> = treebank.trees("test")?.into_iter().step_by(step).collect();
    Ok(if input == Input::Conllu {
        Output::Conllu.render(&sentences)
    } else {
        Vec::from_iter(sentences.iter().map(Sentence::text)).join("\n\n")
    })
}

pub(super) fn print() -> Result<()> {
    instructions()?;
    stages()?;
    memory()?;
    worst_step()?;
    code()?;
    heap()
}

fn instructions() -> Result<()> {
    heading("Instructions a word", &["", "M0", "M4", "M7", "M33", "M55"]);
    for (name, treebank, input) in CASES {
        let (model, text) = (
            arclet_files::model(name)?,
            if input == Input::Conllu {
                treebank.conllu("test")
            } else {
                treebank.text("test")
            }?,
        );
        let task = Task::new(&model, text.as_bytes(), input, false)?;
        row(
            &title(name, input),
            Cpu::ALL
                .iter()
                .map(|&cpu| Ok(task.run(cpu)?.rate()))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    row(
        "One dense layer, 128 × 52",
        Cpu::ALL
            .iter()
            .map(|cpu| Ok(kernels(cpu.board())?.1))
            .collect::<Result<Vec<_>>>()?,
    );
    Ok(())
}

fn stages() -> Result<()> {
    heading(
        "Instructions a word by stage",
        &[
            &[""],
            &STAGES[..],
            &["Estimated cycles", "Estimated ms for 10 words"],
        ]
        .concat(),
    );
    for (cpu, megahertz) in [(Cpu::M0, 48), (Cpu::M4, 168)] {
        for (name, treebank, input) in CASES.into_iter().take(3) {
            let (model, text) = (
                arclet_files::model(name)?,
                sample(treebank, input, if treebank == ATIS { 30 } else { 100 })?,
            );
            let task = Task::new(&model, text.as_bytes(), input, false)?;
            let (profile, words) = (trace::profile(&task, cpu)?, task.run(cpu)?.words() as u64);
            let counts = STAGES
                .iter()
                .map(|stage| profile.stages.get(stage).unwrap_or(&0))
                .chain([&profile.cycles]);
            let time = format!(
                "{:.1} at {megahertz} MHz",
                (profile.cycles / words) as f64 / (100.0 * f64::from(megahertz))
            );
            row(
                &format!("{cpu:?}: {}", title(name, input)),
                counts
                    .map(|count| (count / words).to_string())
                    .chain([time]),
            );
        }
    }
    Ok(())
}

fn memory() -> Result<()> {
    heading(
        "RAM, and the longest step",
        &["", "Workspace", "Stack", "All RAM", "Longest step"],
    );
    for (name, treebank, words, cpu) in [
        ("atis", ATIS, 64, Cpu::M0),
        ("atis", ATIS, 64, Cpu::M4),
        ("en", EWT, 128, Cpu::M4),
        ("en-large", EWT, 128, Cpu::M4),
        ("zh", GSD, 128, Cpu::M4),
    ] {
        let (model, text) = (arclet_files::model(name)?, treebank.text("test")?);
        let mut task = Task::new(
            &model,
            text.as_bytes(),
            if treebank == ATIS {
                Input::Lines
            } else {
                Input::Text
            },
            false,
        )?;
        (task.order.words, task.order.in_steps) = (words, true);
        let run = task.run(cpu)?;
        row(
            &format!("{cpu:?}: `{name}`, {words} words"),
            [
                run.usage.workspace_bytes,
                run.usage.stack_bytes,
                run.ram_bytes(),
                run.usage.longest_call as usize,
            ],
        );
    }
    Ok(())
}

/// A sentence's first step reads four words and the gaps between them, so those are as long as they can be.
fn worst_step() -> Result<()> {
    heading(
        "The longest step on the longest words",
        &["", "M0", "M4", "M55"],
    );
    let model = arclet_files::model("en")?;
    for (name, letter) in [
        ("ASCII", "a"),
        ("Cyrillic", "Ж"),
        ("Combining marks", "\u{483}"),
    ] {
        let [word, gap] = [letter, " "].map(|own| own.repeat((MAX_WORD_BYTES - 1) / own.len()));
        let text = [&*word; 5].join(&gap);
        let mut task = Task::new(&model, text.as_bytes(), Input::Text, false)?;
        task.order.in_steps = true;
        let steps = [Cpu::M0, Cpu::M4, Cpu::M55].map(|cpu| Ok(task.run(cpu)?.usage.longest_call));
        row(name, steps.into_iter().collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

fn code() -> Result<()> {
    heading("Code", &["Features", "M0", "M4", "M55"]);
    for features in [
        "int8",
        "int8 matching",
        "int8 beam",
        "f16 lookups",
        "int8 alloc",
    ] {
        let bytes = [Cpu::M0, Cpu::M4, Cpu::M55]
            .iter()
            .map(|&cpu| code_bytes(cpu, &Vec::from_iter(features.split(' '))));
        row(features, bytes.collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

fn heap() -> Result<()> {
    heading(
        "The parsers that need a heap",
        &[
            "",
            "M7",
            "M55",
            "Longest step, M7",
            "Heap for 16",
            "32",
            "64",
        ],
    );
    for (name, treebank, input) in [
        ("en", EWT, Input::Conllu),
        ("en-biaffine", EWT, Input::Conllu),
        ("zh", GSD, Input::Text),
        ("zh-joint", GSD, Input::Text),
    ] {
        let (model, text) = (arclet_files::model(name)?, sample(treebank, input, 20)?);
        let mut task = Task::new(&model, text.as_bytes(), input, false)?;
        let [m7, m55] = [task.run(Cpu::M7)?, task.run(Cpu::M55)?];
        task.order.in_steps = true;
        let (count, unit) = match treebank {
            GSD => (
                text.chars().filter(|own| !own.is_whitespace()).count(),
                "character",
            ),
            _ => (m7.words(), "word"),
        };
        let rates = [m7, m55].map(|run| run.usage.instructions as usize / count);
        let heaps = [16, 32, 64].map(|length| model.core().heap_bytes(length));
        row(
            &format!("`{name}`, a {unit}"),
            rates
                .into_iter()
                .chain([task.run(Cpu::M7)?.usage.longest_call as usize])
                .chain(heaps),
        );
    }
    Ok(())
}
