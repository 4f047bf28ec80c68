//! Puts the rules into the model, as `arclet convert en --rules` does, writes their names as
//! `arclet names` does, and gives the linker the memory.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

const RULES: &str = "../../examples/home.rules";
const MEMORY: &str = "MEMORY {
  FLASH : ORIGIN = 0x08000000, LENGTH = 1M
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}";

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let rules = fs::read_to_string(RULES)?;
    let model = arclet::Model::from_static(arclet_models::EN)?;
    let model = model.with_rules(&rules).context(RULES)?;
    fs::write(out.join("model.arclet"), model.core().as_bytes())?;
    fs::write(out.join("home.rs"), model.rust_module()?)?;
    fs::write(out.join("memory.x"), MEMORY)?;
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    println!("cargo::rerun-if-changed={RULES}");
    Ok(())
}
