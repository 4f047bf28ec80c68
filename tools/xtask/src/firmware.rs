//! Builds the programs of the `firmware` workspace.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use xshell::cmd;

use crate::board::{Board, Cpu};
use crate::{root, shell, toolchain};

/// What to compile for.
#[derive(Clone, Copy)]
pub enum Target {
    /// This machine.
    Host,
    /// A processor, with the code tuned for it.
    Cpu(Cpu),
    /// Another of Rust's targets, by its name.
    Other(&'static str),
    /// The same, with an extension of its instructions.
    Extended(&'static str, &'static str),
}

impl Target {
    fn name(self) -> Option<&'static str> {
        match self {
            Self::Host => None,
            Self::Cpu(cpu) => Some(cpu.target()),
            Self::Other(name) | Self::Extended(name, _) => Some(name),
        }
    }

    fn compiler_flag(self) -> String {
        match self {
            Self::Host | Self::Other(_) | Self::Cpu(Cpu::Rv32) => String::new(),
            Self::Cpu(cpu) => format!("-Ctarget-cpu={}", cpu.name()),
            Self::Extended(_, extension) => format!("-Ctarget-feature=+{extension}"),
        }
    }
}

/// Where all firmware is built, so that the macros which it needs are compiled once.
pub fn target_folder() -> PathBuf {
    root().join("target/firmware")
}

/// Runs one of cargo's subcommands in the firmware's workspace.
fn cargo(subcommand: &str, target: Target, arguments: &[&str]) -> Result<()> {
    toolchain::install_targets(target.name().as_slice())?;
    let shell = shell()?;
    let folder = target_folder();
    let target_flag = target.name().map(|name| format!("--target={name}"));
    cmd!(
        shell,
        "cargo {subcommand} --quiet --release {target_flag...}"
    )
    .args(["--manifest-path", "firmware/Cargo.toml", "--target-dir"])
    .arg(folder)
    .args(arguments)
    .env("CARGO_ENCODED_RUSTFLAGS", target.compiler_flag())
    .env("DEFMT_LOG", "info")
    .quiet()
    .run()?;
    Ok(())
}

/// Builds what cargo's `arguments` name, and returns the file `product` of the release folder.
pub fn build(target: Target, arguments: &[&str], product: &str) -> Result<Vec<u8>> {
    // Builds with other features write to the same file.
    let _lock = toolchain::lock("firmware")?;
    cargo("build", target, arguments)?;
    let folder = target_folder().join(target.name().unwrap_or_default());
    let path = folder.join("release").join(product);
    std::fs::read(&path).with_context(|| path.display().to_string())
}

/// Checks that what cargo's `arguments` name would compile.
pub fn check(cpu: Cpu, arguments: &[&str]) -> Result<()> {
    cargo("check", Target::Cpu(cpu), arguments)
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
        build(Target::Cpu(board.cpu), &arguments, program).map(Self)
    }

    /// The address of a symbol.
    pub fn address(&self, name: &str) -> Result<u64> {
        Ok(self.symbol(name)?.start)
    }

    /// The size of a variable.
    pub fn size(&self, name: &str) -> Result<u64> {
        self.symbol(name).map(|bytes| bytes.end - bytes.start)
    }

    fn symbol(&self, name: &str) -> Result<Range<u64>> {
        let file = object::File::parse(&self.0[..])?;
        let symbol = file.symbol_by_name(name);
        let symbol = symbol.with_context(|| format!("the firmware has no {name}"))?;
        Ok(symbol.address()..symbol.address() + symbol.size())
    }

    /// The symbol and the addresses of each function.
    pub fn functions(&self) -> Result<Vec<(&str, Range<u64>)>> {
        let file = object::File::parse(&self.0[..])?;
        let mut functions = Vec::new();
        for symbol in file
            .symbols()
            .filter(|it| it.kind() == SymbolKind::Text && it.size() > 0)
        {
            // The lowest bit only says that it is Thumb code.
            let start = symbol.address() & !1;
            functions.push((symbol.name()?, start..start + symbol.size()));
        }
        Ok(functions)
    }

    /// The flash that the code and its constants take, without the vector table.
    pub fn code_bytes(&self) -> Result<u64> {
        let file = object::File::parse(&self.0[..])?;
        let sections = [".text", ".rodata", ".data"].map(|name| file.section_by_name(name));
        Ok(sections.iter().flatten().map(ObjectSection::size).sum())
    }
}
