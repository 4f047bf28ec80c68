//! Stands in for a subcommand whose cargo feature is off, to say how to get it.

use std::ffi::OsString;

use anyhow::{Result, bail};
use arclet_files::HOW_TO_GET_EVERYTHING;

/// Not in this build
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    ignored: Vec<OsString>,
}

pub fn run(_: Arguments) -> Result<()> {
    bail!(
        "this build lacks that subcommand, which needs the cargo feature of the same name; \
         {HOW_TO_GET_EVERYTHING}"
    )
}
