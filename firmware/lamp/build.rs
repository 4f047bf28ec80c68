//! Puts the rules into the model, as `arclet convert en --rules` does, and writes their names as
//! `arclet names` does.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

const RULES: &str = "../../examples/home.rules";

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let rules = fs::read_to_string(RULES)?;
    let model = arclet::Model::from_static(arclet_models::EN)?;
    let model = model.with_rules(&rules).context(RULES)?;
    fs::write(out.join("model.arclet"), model.core().as_bytes())?;
    fs::write(out.join("home.rs"), model.rust_module()?)?;
    println!("cargo::rerun-if-changed={RULES}");
    Ok(())
}
