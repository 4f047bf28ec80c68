//! How commands show their results, and their failures.

use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use arclet::Output;

/// How to write trees.
#[derive(clap::Args, Clone, Copy)]
pub struct Rendering {
    /// The output's format [default: conllu, or tree on a terminal]
    #[arg(long)]
    to: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// CoNLL-U
    Conllu,
    /// One sentence a line, with byte spans
    Json,
    /// Arcs drawn with characters
    Tree,
    /// One picture of arc diagrams
    Svg,
}

impl Rendering {
    /// The format for standard output.
    pub fn output(self) -> Output {
        match self.to {
            None if std::io::stdout().is_terminal() => Output::Tree,
            None | Some(Format::Conllu) => Output::Conllu,
            Some(Format::Json) => Output::Json,
            Some(Format::Tree) => Output::Tree,
            Some(Format::Svg) => Output::Svg,
        }
    }
}

/// Reports a command's failure, unless that is only that its reader has gone.
pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    match outcome {
        Err(error) if !error.chain().any(is_closed_pipe) => {
            _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let io = match error.downcast_ref() {
        Some(arclet::Error::Io(io)) => Some(io),
        _ => error.downcast_ref(),
    };
    io.is_some_and(|io| io.kind() == ErrorKind::BrokenPipe)
}
