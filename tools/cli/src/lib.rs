//! The `arclet` command. It is a library only so that the tests and the Python package can build it too.

#![doc(hidden)]

#[cfg(not(feature = "train"))]
mod absent;
#[cfg(feature = "convert")]
mod convert;
mod eval;
mod inspect;
mod matching;
mod names;
mod parse;
mod test;
#[cfg(feature = "train")]
mod train;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[cfg(not(feature = "convert"))]
use crate::absent as convert;
#[cfg(not(feature = "train"))]
use crate::absent as train;

/// Training frees and allocates large tensors at every step, which the system's allocator gives back
/// to the kernel each time.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  echo 'Turn off the light.' | arclet parse
  arclet train train.conllu --dev dev.conllu -o mine.safetensors
  arclet convert mine.safetensors -o mine.arclet --flash 256KiB
  arclet parse test.conllu --model mine.arclet --from conllu > predicted.conllu
  arclet eval test.conllu predicted.conllu";

/// A dependency parser for microcontrollers
#[derive(Parser)]
#[command(name = "arclet", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Parse(parse::Arguments),
    Match(matching::Arguments),
    Test(test::Arguments),
    Names(names::Arguments),
    Train(train::Arguments),
    Convert(convert::Arguments),
    Inspect(inspect::Arguments),
    Eval(eval::Arguments),
    /// List the shipped models
    Models,
}

/// Runs the command.
pub fn main() -> ExitCode {
    main_with(std::env::args_os())
}

/// The same with these arguments, of which the first is the program's name.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Arguments::parse_from(arguments).command {
        Command::Parse(arguments) => parse::run(arguments),
        Command::Match(arguments) => matching::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Names(arguments) => names::run(arguments),
        Command::Train(arguments) => train::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Models => inspect::list_models(),
    };
    arclet_files::exit_code(outcome)
}
