//! Gets the targets and the programs that the firmware needs, or says how to.

use std::fs::File;

use anyhow::{Context, Result};
use xshell::cmd;

use crate::{root, shell};

/// Keeps whatever else asks for the lock of this name waiting, until the file is dropped.
pub fn lock(name: &str) -> Result<File> {
    let folder = root().join("target");
    std::fs::create_dir_all(&folder)?;
    let file = File::create(folder.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

/// Installs those of the targets that are missing: through rustup, or else by building them from source.
pub fn install_targets(targets: &[&str]) -> Result<()> {
    let mut targets = targets.to_vec();
    targets.sort_unstable();
    targets.dedup();
    let remedy = format!("run `rustup target add {}`", targets.join(" "));

    let _lock = lock("targets")?;
    let shell = shell()?;
    let script = cmd!(shell, "bash tools/xtask/install-targets.sh {targets...}");
    // Its output is read, so that none gets among the trees that a board prints.
    let outcome = script.quiet().read();
    outcome.with_context(|| format!("a target is missing: {remedy}"))?;
    Ok(())
}

/// Checks that a program is installed.
pub fn require_program(name: &str) -> Result<()> {
    let remedy = match name {
        "qemu-system-arm" => "`sudo apt-get install qemu-system-arm`, or `brew install qemu`",
        "qemu-system-riscv32" => "`sudo apt-get install qemu-system-misc`, or `brew install qemu`",
        "riscv64-unknown-elf-gcc" => {
            "`sudo apt-get install gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf`"
        }
        "renode" => "`micromamba install -c conda-forge renode-cli`, or get it from renode.io",
        "arm-none-eabi-gcc" => {
            "`sudo apt-get install gcc-arm-none-eabi libnewlib-arm-none-eabi`, \
             or `brew install --cask gcc-arm-embedded`"
        }
        "qemu-aarch64" => "`sudo apt-get install qemu-user`, on Linux",
        "valgrind" => "`sudo apt-get install valgrind`, on Linux",
        "npm" => "your system's installer for Node.js, version 20.19 or later",
        "udeval" => "`pip install udtools`",
        _ => &format!("`sudo apt-get install {name}`, or `brew install {name}`"),
    };
    let outcome = std::process::Command::new(name).arg("--help").output();
    outcome.with_context(|| format!("{name} is missing: run {remedy}"))?;
    Ok(())
}
