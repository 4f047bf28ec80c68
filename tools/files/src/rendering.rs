//! How commands show their results.

use std::io::IsTerminal;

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
