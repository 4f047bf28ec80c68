//! `cargo xtask`.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use arclet_files::{Destination, Rendering, Source};
use clap::Parser;
use xtask::board::Cpu;
use xtask::device::{Task, code_bytes};
use xtask::toolchain;

/// Builds Arclet's firmware, runs it in QEMU, and measures it
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    /// Parse on an emulated board, and print what `arclet parse` prints
    Device(Device),
    /// Run all the tests, on the host and in the emulator
    Test {
        /// What to pass on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Print the tables of docs/performance.md. This needs ARCLET_TREEBANKS
    Bench(xtask::bench::Bench),
    /// Build the C library's archives, and generate its header
    CLibrary {
        /// The one processor to build for [default: all five, and the host]
        #[arg(long)]
        cpu: Option<Cpu>,
    },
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
        Command::Test { arguments } => test(&arguments),
        Command::Bench(bench) => bench.run(),
        Command::CLibrary { cpu } => xtask::c_library::write(cpu),
    })
}

fn test(arguments: &[String]) -> Result<()> {
    let shell = xtask::shell()?;
    toolchain::program("qemu-system-arm")?;
    Cpu::ALL
        .iter()
        .try_for_each(|cpu| toolchain::target(cpu.target()))?;
    // `tests/build.rs` reads these variables.
    let optional = [
        ("C_TOOLS", &["arm-none-eabi-gcc", "cmake"][..]),
        ("QEMU_USER", &["qemu-aarch64"]),
        ("UDTOOLS", &["udeval"]),
    ];
    for (name, programs) in optional {
        match programs
            .iter()
            .try_for_each(|program| toolchain::program(program))
        {
            Ok(()) => shell.set_var(format!("ARCLET_{name}"), "1"),
            Err(error) => eprintln!("note: some tests will be ignored, because {error}"),
        }
    }
    Ok(shell
        .cmd("cargo")
        .args(["test", "--workspace"])
        .args(arguments)
        .run()?)
}

fn device(
    Device {
        source,
        rendering,
        cpu,
        stats,
        words,
        profile,
    }: Device,
) -> Result<()> {
    let stats = stats
        .map(|path| Destination::new(&path, &source.file))
        .transpose()?;
    let (model, mut bytes) = (source.model()?, Vec::new());
    source.stream()?.read_to_end(&mut bytes)?;
    let mut task = source.explain(Task::new(
        &model,
        &bytes,
        source.from.into(),
        source.keep_tags,
    ))?;
    task.order.words = words.map_or(task.order.words, usize::from);
    task.order.beam = source.beam.unwrap_or(0);
    task.order.is_eisner = source
        .decoder()
        .map(|decoder| decoder == arclet::Decoder::Eisner);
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
    Ok(rendering
        .output()
        .write(&run.sentences, std::io::stdout())?)
}
