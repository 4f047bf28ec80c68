//! `arclet inspect` and `arclet models`.

use std::io::Write;

use anyhow::Result;
use arclet_files::{SHIPPED, Shipped};
use arclet_report::{LENGTHS, Report};

/// Say what a model holds, and what it costs in flash and RAM
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arclet inspect en\n  arclet inspect mine.arclet --json")]
pub struct Arguments {
    /// A shipped name, a blob, or a float model
    model: String,
    /// The lengths of sentence to give the RAM for. A joint model's heap counts them in characters
    #[arg(long, value_name = "N", value_delimiter = ',', default_values_t = LENGTHS)]
    words: Vec<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let model = arclet_files::model(&arguments.model)?;
    let report = Report::of(&model, &arguments.words);
    let text = if arguments.json {
        serde_json::to_string(&report)? + "\n"
    } else {
        report.describe(&arguments.model)
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

pub fn list_models() -> Result<()> {
    for Shipped {
        name,
        blob,
        purpose,
    } in &SHIPPED
    {
        let kib = blob.len().div_ceil(1024);
        writeln!(std::io::stdout(), "{name:<12}{kib:>5} KiB  {purpose}")?;
    }
    Ok(())
}
