//! Builds the programs of the `firmware` workspace.

use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol};
use xshell::cmd;

use crate::board::{Board, Cpu};
use crate::{root, shell, toolchain};

/// Runs cargo in the firmware's workspace, and returns the file `product` of its release folder.
pub fn build(cpu: Cpu, arguments: &[&str], product: &str) -> Result<Vec<u8>> {
    build_for(
        Some(cpu.target()),
        &format!("-Ctarget-cpu={}", cpu.name()),
        arguments,
        product,
    )
}

/// The same for any target, or for the host, with a flag for the compiler.
pub fn build_for(
    target: Option<&str>,
    flag: &str,
    arguments: &[&str],
    product: &str,
) -> Result<Vec<u8>> {
    // Builds with other features write to the same file.
    let _lock = toolchain::lock()?;
    let (shell, folder) = (shell()?, root().join("target/firmware"));
    target.map(toolchain::target).transpose()?;
    let choice = target.map(|target| format!("--target={target}"));
    cmd!(shell, "cargo build --quiet --release --manifest-path firmware/Cargo.toml {choice...} --target-dir {folder} {arguments...}")
        .env("CARGO_ENCODED_RUSTFLAGS", flag)
        .env("DEFMT_LOG", "info")
        .quiet()
        .run()?;
    Ok(shell.read_binary_file(
        folder
            .join(target.unwrap_or_default())
            .join("release")
            .join(product),
    )?)
}

/// A linked program.
pub struct Elf(pub Vec<u8>);

impl Elf {
    /// One of the runner's programs, with these features of the core.
    pub fn runner(program: &str, board: Board, features: &[&str]) -> Result<Self> {
        let features = [board.features, features].concat().join(",");
        let arguments = [
            "--package",
            "arclet-runner",
            "--bin",
            program,
            "--features",
            &features,
        ];
        build(board.cpu, &arguments, program).map(Self)
    }

    /// The address of a symbol.
    pub fn address(&self, name: &str) -> Result<u64> {
        let file = object::File::parse(&self.0[..])?;
        Ok(file
            .symbol_by_name(name)
            .with_context(|| format!("the firmware has no {name}"))?
            .address())
    }

    /// The flash that the code and its constants take, without the vector table.
    pub fn code_bytes(&self) -> Result<u64> {
        let file = object::File::parse(&self.0[..])?;
        let sections = [".text", ".rodata", ".data"].map(|name| file.section_by_name(name));
        Ok(sections.iter().flatten().map(ObjectSection::size).sum())
    }
}
