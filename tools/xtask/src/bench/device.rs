//! What the shipped models take on the emulated boards.

use anyhow::Result;
use arclet::arclet_core::MAX_WORD_BYTES;
use arclet::{Input, Output, Sentence};
use xshell::cmd;

use super::{heading, row};
use crate::board::Cpu;
use crate::device::{Task, code_bytes, kernels};
use crate::trace::{self, STAGES};
use crate::treebank::{ATIS, EWT, GSD, Treebank, home_commands};

/// A shipped model, on a treebank's test split.
#[derive(Clone, Copy)]
struct Case {
    model: &'static str,
    treebank: Treebank,
    input: Input,
}

const CASES: [Case; 5] = [
    Case::from_words("atis", ATIS),
    Case::from_words("en", EWT),
    Case::from_text("en", EWT),
    Case::from_words("en-large", EWT),
    Case::from_text("zh", GSD),
];

/// One processor for each back end of the kernels.
const BACK_ENDS: [Cpu; 4] = [Cpu::M0, Cpu::M4, Cpu::M55, Cpu::Rv32];

impl Case {
    const fn from_words(model: &'static str, treebank: Treebank) -> Self {
        Self {
            model,
            treebank,
            input: Input::Conllu,
        }
    }

    const fn from_text(model: &'static str, treebank: Treebank) -> Self {
        Self {
            model,
            treebank,
            input: Input::Text,
        }
    }

    fn title(self) -> String {
        match self.input {
            Input::Conllu => format!("`{}`, from words", self.model),
            _ => format!("`{}`, from raw text", self.model),
        }
    }

    /// The whole split.
    fn whole(self) -> Result<String> {
        match self.input {
            Input::Conllu => self.treebank.conllu("test"),
            _ => self.treebank.text("test"),
        }
    }

    /// Every `step`th sentence.
    fn sample(self, step: usize) -> Result<String> {
        let sentences = self.treebank.trees("test")?;
        let sentences: Vec<_> = sentences.into_iter().step_by(step).collect();
        Ok(match self.input {
            Input::Conllu => Output::Conllu.render(&sentences),
            _ => Vec::from_iter(sentences.iter().map(Sentence::text)).join("\n\n"),
        })
    }
}

/// Prints a row that has a measurement for each processor.
fn measured_row(name: &str, cpus: &[Cpu], measure: impl Fn(Cpu) -> Result<u64>) -> Result<()> {
    let cells: Result<Vec<_>> = cpus.iter().copied().map(measure).collect();
    row(name, cells?);
    Ok(())
}

pub(super) fn print() -> Result<()> {
    instructions()?;
    spare_flash()?;
    actions()?;
    stages()?;
    wait_states()?;
    opening()?;
    memory()?;
    worst_step()?;
    code()?;
    heap()
}

fn instructions() -> Result<()> {
    heading(
        "Instructions a word",
        &["", "M0", "M4", "M7", "M33", "M55", "RV32"],
    );
    for case in CASES {
        let model = arclet_files::model(case.model)?;
        let task = Task::new(&model, case.whole()?.as_bytes(), case.input, false)?;
        measured_row(&case.title(), &Cpu::ALL, |cpu| {
            Ok(task.run(cpu)?.instructions_a_word())
        })?;
    }
    let model = arclet_files::model("en")?;
    let task = Task::new(&model, EWT.text("test")?.as_bytes(), Input::Text, false)?;
    measured_row("`en`, its lemma and features besides", &Cpu::ALL, |cpu| {
        let run = task.run(cpu)?;
        Ok(run.usage.morphology_instructions / run.words() as u64)
    })?;
    measured_row("One dense layer, 128 × 52", &Cpu::ALL, |cpu| {
        Ok(kernels(cpu.board())?.dense_layer_instructions)
    })
}

fn spare_flash() -> Result<()> {
    heading(
        "`en` from raw text, by its flash",
        &["KiB", "M0", "M4", "M55", "RV32"],
    );
    let shell = crate::shell()?;
    let sample = EWT.path("train")?;
    for kib in ["256", "384", "512"] {
        let convert = cmd!(
            shell,
            "cargo run --quiet --bin arclet -- convert en -o - --flash {kib}KiB"
        );
        let blob = convert.arg("--calibrate").arg(&sample).output()?.stdout;
        let model = arclet::Model::from_bytes(&blob)?;
        let task = Task::new(&model, EWT.text("test")?.as_bytes(), Input::Text, false)?;
        measured_row(kib, &BACK_ENDS, |cpu| {
            Ok(task.run(cpu)?.instructions_a_word())
        })?;
    }
    Ok(())
}

fn actions() -> Result<()> {
    heading(
        "Actions, with home.rules",
        &["", "Instructions a command", "Longest step", "Stack"],
    );
    let model = arclet_files::with_rules(
        &arclet_files::model("en")?,
        &crate::root().join("examples/home.rules"),
    )?;
    let mut task = Task::new(&model, home_commands()?.as_bytes(), Input::Lines, false)?;
    task.order.with_morphology = false;
    task.order.with_actions = true;
    for cpu in BACK_ENDS {
        task.order.in_steps = false;
        let at_once = task.run(cpu)?;
        task.order.in_steps = true;
        let in_steps = task.run(cpu)?.usage;
        let instructions = at_once.usage.action_instructions / at_once.sentences.len() as u64;
        row(
            &format!("{cpu:?}"),
            [
                instructions,
                in_steps.longest_action_call,
                in_steps.stack_bytes as u64,
            ],
        );
    }
    Ok(())
}

fn stages() -> Result<()> {
    let estimates = ["Estimated cycles", "Estimated ms for 10 words"];
    heading(
        "Instructions a word by stage",
        &[&[""], &STAGES[..], &estimates].concat(),
    );
    for (cpu, megahertz) in [(Cpu::M0, 48), (Cpu::M4, 168)] {
        for case in &CASES[..3] {
            let model = arclet_files::model(case.model)?;
            let text = case.sample(if case.treebank == ATIS { 30 } else { 100 })?;
            let task = Task::new(&model, text.as_bytes(), case.input, false)?;
            let profile = trace::profile(&task, cpu)?;
            let words = task.run(cpu)?.words() as u64;

            let mut cells = Vec::new();
            for stage in STAGES {
                let instructions = profile.stages.get(stage).unwrap_or(&0);
                cells.push((instructions / words).to_string());
            }
            let cycles_a_word = profile.cycles / words;
            let milliseconds = 10.0 * cycles_a_word as f64 / (1000.0 * f64::from(megahertz));
            cells.push(cycles_a_word.to_string());
            cells.push(format!("{milliseconds:.1} at {megahertz} MHz"));
            row(&format!("{cpu:?}: {}", case.title()), cells);
        }
    }
    Ok(())
}

fn wait_states() -> Result<()> {
    heading(
        "An STM32F405 at 168 MHz",
        &[
            "",
            "RAM for weights",
            "Flash bytes a word",
            "Waiting cycles",
            "All cycles",
            "ms for 10 words",
        ],
    );
    for case in [CASES[0], CASES[2]] {
        let model = arclet_files::model(case.model)?;
        let text = case.sample(if case.treebank == ATIS { 200 } else { 400 })?;
        let mut task = Task::new(&model, text.as_bytes(), case.input, false)?;
        let words = task.run(Cpu::M4)?.words() as u64;
        let running = trace::profile(&task, Cpu::M4)?.cycles / words;
        for bytes in [0, model.core().clone().copy_weights_to(&mut [])] {
            task.order.weight_bytes = bytes;
            let flash = trace::flash_use(&task)?;
            let waiting = flash.wait_cycles / words;
            let counts = [
                bytes as u64,
                flash.data_bytes / words,
                waiting,
                running + waiting,
            ];
            let milliseconds = format!("{:.1}", 10.0 * (running + waiting) as f64 / 168_000.0);
            row(
                &case.title(),
                counts
                    .map(|it| it.to_string())
                    .into_iter()
                    .chain([milliseconds]),
            );
        }
    }
    Ok(())
}

fn opening() -> Result<()> {
    heading(
        "Opening a model on the M4",
        &["", "Instructions", "Without the checksum"],
    );
    for name in ["atis", "en"] {
        let model = arclet_files::model(name)?;
        let mut task = Task::new(&model, b"go", Input::Words, false)?;
        task.order.measures_opening = true;
        let [whole, checksum] = task.run(Cpu::M4)?.usage.opening_instructions;
        row(&format!("`{name}`"), [whole, whole - checksum]);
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
        let model = arclet_files::model(name)?;
        let text = treebank.text("test")?;
        let mut task = Task::new(&model, text.as_bytes(), treebank.text_format(), false)?;
        task.order.words = words;
        task.order.in_steps = true;
        let run = task.run(cpu)?;
        let cells = [
            run.usage.workspace_bytes,
            run.usage.stack_bytes,
            run.ram_bytes(),
            run.usage.longest_call as usize,
        ];
        row(&format!("{cpu:?}: `{name}`, {words} words"), cells);
    }
    Ok(())
}

/// A sentence's first step reads four words and the gaps between them, so those are as long as they can be.
fn worst_step() -> Result<()> {
    heading(
        "The longest step on the longest words",
        &["", "M0", "M4", "M55", "RV32"],
    );
    let model = arclet_files::model("en")?;
    let longest_run = |character: &str| character.repeat((MAX_WORD_BYTES - 1) / character.len());
    for (name, letter) in [
        ("ASCII", "a"),
        ("Cyrillic", "Ж"),
        ("Combining marks", "\u{483}"),
    ] {
        let text = vec![longest_run(letter); 5].join(&longest_run(" "));
        let mut task = Task::new(&model, text.as_bytes(), Input::Text, false)?;
        task.order.in_steps = true;
        measured_row(name, &BACK_ENDS, |cpu| {
            Ok(task.run(cpu)?.usage.longest_call)
        })?;
    }
    Ok(())
}

fn code() -> Result<()> {
    heading("Code", &["Features", "M0", "M4", "M55", "RV32"]);
    for name in [
        "int8",
        "int8 matching",
        "int8 morphology",
        "int8 actions",
        "int8 beam",
        "f16 lookups",
        "int8 alloc",
    ] {
        let features: Vec<_> = name.split(' ').collect();
        measured_row(name, &BACK_ENDS, |cpu| code_bytes(cpu, &features))?;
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
    for case in [
        Case::from_words("en", EWT),
        Case::from_words("en-biaffine", EWT),
        Case::from_text("zh", GSD),
        Case::from_text("zh-joint", GSD),
    ] {
        let model = arclet_files::model(case.model)?;
        let text = case.sample(20)?;
        let mut task = Task::new(&model, text.as_bytes(), case.input, false)?;
        let on_m7 = task.run(Cpu::M7)?;
        let on_m55 = task.run(Cpu::M55)?;
        task.order.in_steps = true;
        let in_steps = task.run(Cpu::M7)?;

        // The models differ on where Chinese words end, so they are compared by the character.
        let characters = text.chars().filter(|character| !character.is_whitespace());
        let (count, unit) = match case.treebank {
            GSD => (characters.count(), "character"),
            _ => (on_m7.words(), "word"),
        };
        let mut cells = vec![
            on_m7.usage.instructions as usize / count,
            on_m55.usage.instructions as usize / count,
            in_steps.usage.longest_call as usize,
        ];
        cells.extend([16, 32, 64].map(|length| model.core().heap_bytes(length)));
        row(&format!("`{}`, a {unit}", case.model), cells);
    }
    Ok(())
}
