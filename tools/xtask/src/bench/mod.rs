//! The tables of `docs/performance.md`, as Markdown.

pub mod accuracy;
mod device;

use anyhow::Result;
use xshell::cmd;

use crate::treebank::EWT;

/// Which tables to print.
#[derive(clap::Args)]
pub struct Bench {
    /// Only time the command, beside the peers. This takes UDPipe's model for EWT, and needs a
    /// `python3` that has ufal.udpipe, spaCy and en_core_web_sm
    #[arg(long, value_name = "en_ewt.udpipe")]
    peers: Option<std::path::PathBuf>,
}

fn heading(title: &str, columns: &[&str]) {
    println!(
        "\n{title}\n\n| {} |\n|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len() - 1)
    );
}

fn row(name: &str, cells: impl IntoIterator<Item = impl ToString>) {
    println!(
        "| {name} | {} |",
        Vec::from_iter(cells.into_iter().map(|cell| cell.to_string())).join(" | ")
    );
}

impl Bench {
    /// Measures, and prints.
    pub fn run(self) -> Result<()> {
        let Some(udpipe) = self.peers.map(std::path::absolute).transpose()? else {
            return accuracy::print().and_then(|()| device::print());
        };
        let (shell, conllu) = (crate::shell()?, EWT.path("test")?);
        cmd!(shell, "cargo build --quiet --release --bin arclet").run()?;
        shell.write_file("target/ewt-test.txt", EWT.text("test")?)?;
        Ok(cmd!(shell, "python3 tools/xtask/peers.py target/release/arclet {udpipe} {conllu} target/ewt-test.txt").run()?)
    }
}
