//! Puts the rules into the model, as `arclet convert en --rules` does, and gives the linker the memory.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use arclet_convert::rules::Compiler;

const RULES: &str = "../../examples/commands.rules";
const MEMORY: &str = "MEMORY {
  FLASH : ORIGIN = 0x08000000, LENGTH = 1M
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}";

fn main() -> Result<()> {
    let (model, out) = (
        arclet::Model::from_static(arclet_models::EN)?,
        PathBuf::from(env::var("OUT_DIR")?),
    );
    let mut compiler = Compiler::new(
        model.core().tags().map(Into::into).collect(),
        model.core().labels().map(Into::into).collect(),
    );
    for (number, line) in (1..).zip(fs::read_to_string(RULES)?.lines()) {
        compiler
            .add(line)
            .with_context(|| format!("{RULES}: line {number}"))?;
    }
    fs::write(
        out.join("model.arclet"),
        compiler.finish()?.add_to(&model)?.core().as_bytes(),
    )?;
    fs::write(out.join("memory.x"), MEMORY)?;
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    println!("cargo::rerun-if-changed={RULES}");
    Ok(())
}
