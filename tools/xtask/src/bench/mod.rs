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
    /// `python3` that has arclet, ufal.udpipe, spaCy and en_core_web_sm
    #[arg(long, value_name = "en_ewt.udpipe")]
    peers: Option<std::path::PathBuf>,
}

/// Starts a table. Its first column is of names, and the others of numbers.
fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n");
    println!("| {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

fn row(name: &str, cells: impl IntoIterator<Item = impl ToString>) {
    let cells: Vec<_> = cells.into_iter().map(|cell| cell.to_string()).collect();
    println!("| {name} | {} |", cells.join(" | "));
}

impl Bench {
    /// Measures, and prints.
    pub fn run(self) -> Result<()> {
        let Some(udpipe) = self.peers.map(std::path::absolute).transpose()? else {
            accuracy::print()?;
            return device::print();
        };
        let shell = crate::shell()?;
        let conllu = EWT.path("test")?;
        let text = "target/ewt-test.txt";
        cmd!(shell, "cargo build --quiet --release --bin arclet").run()?;
        shell.write_file(text, EWT.text("test")?)?;
        cmd!(
            shell,
            "python3 tools/xtask/peers.py target/release/arclet {udpipe} {conllu} {text}"
        )
        .run()?;
        Ok(())
    }
}
