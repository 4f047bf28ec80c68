//! Runs the runtime on emulated boards, and measures it there.

mod requests;
mod task;

use anyhow::{Result, bail};
use arclet_protocol::Report;
use xshell::cmd;

pub use self::task::{Run, Task};
use crate::board::{Board, Cpu};
use crate::emulator::Emulator;
use crate::firmware::{self, Elf, Target};
use crate::toolchain;

/// A board's kernels, which have been found equal to the portable ones.
pub struct Kernels {
    /// The back end's name.
    pub name: String,
    /// What a dense layer of 128 inputs and 52 outputs takes.
    pub dense_layer_instructions: u64,
}

/// Holds a board's kernels to the portable ones.
pub fn kernels(board: Board) -> Result<Kernels> {
    let elf = Elf::runner("kernels", board, &["int8"])?;
    let outcome = Emulator::new(board.machine, &elf)?.run()?;
    let Report::Done(usage) = postcard::from_bytes(&outcome.reports)? else {
        bail!("the firmware measured nothing")
    };
    let name = outcome.log.split_whitespace().last().unwrap_or_default();
    Ok(Kernels {
        name: name.into(),
        dense_layer_instructions: usage.instructions,
    })
}

/// Holds the AArch64 kernels to the portable ones, under `qemu-user`, with and without the
/// dot-product instructions.
pub fn neon_kernels() -> Result<()> {
    toolchain::require_program("qemu-aarch64")?;
    let target = "aarch64-unknown-none";
    let program = firmware::target_folder().join(target).join("release/neon");
    let shell = crate::shell()?;
    for (build, processor) in [
        (Target::Other(target), "cortex-a53"),
        (Target::Extended(target, "dotprod"), "cortex-a76"),
    ] {
        firmware::build(build, &["--package", "arclet-neon"], "neon")?;
        cmd!(shell, "qemu-aarch64 -cpu {processor} {program}")
            .quiet()
            .run()?;
    }
    Ok(())
}

/// The size of the runtime with these features. It is an error if any path to a panic remains in it.
pub fn code_bytes(cpu: Cpu, features: &[&str]) -> Result<u64> {
    Elf::runner("footprint", cpu.board(), features)?.code_bytes()
}
