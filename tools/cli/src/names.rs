//! `arclet names`.

use std::path::PathBuf;

use anyhow::Result;

const EXAMPLES: &str = "\
Examples:
  arclet names --rules home.rules --to c > home.h
  arclet names --model lamp.arclet --to rust > src/home.rs";

/// Print source code with a constant for each action, slot and entry of some rules, and the workspace's size
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A rules file [default: the rules that the blob carries]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The model that the rules are for
    #[arg(long, default_value = "en", value_name = "NAME|PATH")]
    model: String,
    /// The language of the source
    #[arg(long)]
    to: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A header
    C,
    /// A module
    Rust,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let model = arclet_files::model(&arguments.model)?;
    let model = match &arguments.rules {
        Some(path) => arclet_files::with_rules(&model, path)?,
        None => model,
    };
    Ok(crate::parse::write(match arguments.to {
        Language::C => model.c_header()?,
        Language::Rust => model.rust_module()?,
    })?)
}
