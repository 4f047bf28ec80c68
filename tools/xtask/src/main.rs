//! `cargo xtask`.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use arclet_files::{Destination, Rendering, Source};
use clap::Parser;
use xtask::board::Cpu;
use xtask::device::{Task, code_bytes};

/// Builds Arclet's firmware, runs it in QEMU, and measures it
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    /// Parse on an emulated board, and print what `arclet parse` prints
    Device(Device),
}

#[derive(clap::Args)]
struct Device {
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
    /// List the functions that take the most instructions. This is slow: give a few sentences
    #[arg(long)]
    profile: bool,
}

fn main() -> ExitCode {
    arclet_files::exit_code(match Command::parse() {
        Command::Device(arguments) => device(arguments),
    })
}

fn device(Device { source, rendering, cpu, stats, words, profile }: Device) -> Result<()> {
    let stats = stats.map(|path| Destination::new(&path, &source.file)).transpose()?;
    let (model, mut bytes) = (source.model()?, Vec::new());
    source.stream()?.read_to_end(&mut bytes)?;
    let mut task =
        source.explain(Task::new(&model, &bytes, source.from.into(), source.keep_tags))?;
    task.order.words = words.map_or(task.order.words, usize::from);
    task.order.beam = source.beam.unwrap_or(0);
    task.order.is_eisner = source.decoder().map(|decoder| decoder == arclet::Decoder::Eisner);
    let run = task.run(cpu)?;
    eprint!("{}", run.log);
    if let Some(stats) = stats {
        let figures = serde_json::json!({
            "board": run.board.machine,
            "words": run.words(),
            "instructions": run.usage.instructions,
            "code_bytes": code_bytes(cpu, &task.features())?,
            "ram_bytes": run.ram_bytes(),
            "workspace_bytes": run.usage.workspace_bytes,
            "stack_bytes": run.usage.stack_bytes,
            "heap_bytes": run.usage.heap_bytes,
        });
        stats.write(format!("{figures:#}\n").as_bytes())?;
    }
    if profile {
        let mut functions = Vec::from_iter(xtask::trace::profile(&task, cpu)?.functions);
        functions.sort_by_key(|&(_, instructions)| std::cmp::Reverse(instructions));
        for (symbol, instructions) in functions.iter().take(25) {
            eprintln!(
                "{:>9} a word  {:#}",
                instructions / run.words().max(1) as u64,
                rustc_demangle::demangle(symbol)
            );
        }
    }
    Ok(rendering.output().write(&run.sentences, std::io::stdout())?)
}
