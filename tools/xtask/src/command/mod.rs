//! The command line of `cargo xtask`. It is in the library so that the tests can build it too.

mod device;
mod test;
mod workbench;

use std::process::ExitCode;

use clap::Parser;

use crate::bench::Bench;
use crate::board::Cpu;
use crate::c_library;

/// Builds Arclet's firmware, runs it in QEMU, and measures it
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    /// Parse on an emulated board, and print what `arclet parse` prints
    Device(device::Arguments),
    /// Run all the tests, on the host and in the emulator
    Test {
        /// What to pass on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Print the tables of docs/performance.md. This needs ARCLET_TREEBANKS
    Bench(Bench),
    /// Build the C library's archives, and generate its header
    CLibrary {
        /// The one processor to build for [default: all six, and the host]
        #[arg(long)]
        cpu: Option<Cpu>,
    },
    /// Build the workbench, a page for trying sentences and rules, and serve it to this machine
    Workbench(workbench::Arguments),
}

/// Runs the command.
pub fn main() -> ExitCode {
    arclet_files::exit_code(match Command::parse() {
        Command::Device(arguments) => device::run(arguments),
        Command::Test { arguments } => test::run(&arguments),
        Command::Bench(bench) => bench.run(),
        Command::CLibrary { cpu } => c_library::write(cpu),
        Command::Workbench(arguments) => workbench::run(arguments),
    })
}
