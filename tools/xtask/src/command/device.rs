//! `cargo xtask device`.

use std::cmp::Reverse;
use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use arclet::{Decoder, Output};
use arclet_files::{Destination, Remarks, Rendering, Source, say};

use crate::board::Cpu;
use crate::device::{Run, Task, code_bytes};
use crate::trace;

/// How many functions `--profile` lists.
const PROFILED_FUNCTIONS: usize = 25;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    rendering: Rendering,
    /// The processor
    #[arg(long)]
    cpu: Cpu,
    /// Write the words, instructions, code_bytes and ram_bytes here
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    /// How many words the workspace holds [default: those of the longest sentence]
    #[arg(long, value_name = "N")]
    words: Option<u16>,
    /// Print, in place of the trees, what `arclet match --first` does with this rules file
    #[arg(long, value_name = "FILE", conflicts_with = "to")]
    rules: Option<PathBuf>,
    /// List the functions that take the most instructions. This is slow: give a few sentences
    #[arg(long)]
    profile: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let source = &arguments.source;
    let stats_file = match &arguments.stats {
        Some(path) => Some(Destination::new(
            path,
            source.file.iter().chain(&arguments.rules),
        )?),
        None => None,
    };
    let mut model = source.model()?;
    if let Some(path) = &arguments.rules {
        model = arclet_files::with_rules(&model, path)?;
    }
    let mut input = Vec::new();
    let (mut stream, format) = source.stream()?;
    stream.read_to_end(&mut input)?;

    let task = Task::new(&model, &input, format, source.keep_tags);
    let mut task = source.explain(task)?;
    if let Some(words) = arguments.words {
        task.order.words = words.into();
    }
    if arguments.rules.is_some() {
        task.order.with_actions = true;
        task.order.with_morphology = false;
    }
    task.order.with_morphology |= source.morphology;
    task.order.beam = source.beam.unwrap_or(0);
    task.order.is_eisner = source.decoder().map(|decoder| decoder == Decoder::Eisner);

    let run = task.run(arguments.cpu)?;
    say!("{}", run.log);
    if let Some(file) = stats_file {
        file.write(format!("{:#}\n", stats(&task, &run, source.morphology)?).as_bytes())?;
    }
    if arguments.profile {
        print_profile(&task, &run)?;
    }
    let output = if task.order.with_actions {
        Output::Matches
    } else {
        arguments.rendering.output()
    };
    output.write(&run.sentences, std::io::stdout())?;
    let mut remarks = Remarks::default();
    remarks.tell(Remarks::on(
        &run.sentences,
        source.known_tags(&model)?.as_ref(),
    ));
    remarks.conclude()
}

/// Firmware need not ask for the lemmas that are printed, so their code counts only `with_morphology`.
fn stats(task: &Task, run: &Run, with_morphology: bool) -> Result<serde_json::Value> {
    Ok(serde_json::json!({
        "board": run.board.machine,
        "words": run.words(),
        "instructions": run.usage.instructions,
        "morphology_instructions": run.usage.morphology_instructions,
        "action_instructions": run.usage.action_instructions,
        "code_bytes": code_bytes(run.board.cpu, &task.features_for(with_morphology))?,
        "ram_bytes": run.ram_bytes(),
        "workspace_bytes": run.usage.workspace_bytes,
        "stack_bytes": run.usage.stack_bytes,
        "heap_bytes": run.usage.heap_bytes,
    }))
}

fn print_profile(task: &Task, run: &Run) -> Result<()> {
    let profile = trace::profile(task, run.board.cpu)?;
    let mut functions = Vec::from_iter(profile.functions);
    functions.sort_by_key(|&(_, instructions)| Reverse(instructions));
    for (symbol, instructions) in functions.iter().take(PROFILED_FUNCTIONS) {
        let per_word = instructions / run.words().max(1) as u64;
        let name = rustc_demangle::demangle(symbol);
        say!("{per_word:>9} a word  {name:#}");
    }
    Ok(())
}
