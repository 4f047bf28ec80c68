//! Gets the targets and the programs that the firmware needs, or says how to.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::cmd;

use crate::{root, shell};

/// Keeps other builds of firmware waiting until it is dropped.
pub fn lock() -> Result<File> {
    std::fs::create_dir_all(root().join("target"))?;
    let file = File::create(root().join("target/firmware.lock"))?;
    file.lock()?;
    Ok(file)
}

/// Installs a target, if it is missing: through rustup, or else by building it from source.
pub fn target(name: &str) -> Result<()> {
    let shell = shell()?;
    let libraries = cmd!(shell, "rustc --print target-libdir --target {name}").read()?;
    let is_core = |file: &std::path::PathBuf| {
        file.file_name()
            .is_some_and(|own| own.to_string_lossy().starts_with("libcore-"))
    };
    if Path::new(&libraries).exists() && shell.read_dir(&libraries)?.iter().any(is_core) {
        return Ok(());
    }
    eprintln!("Installing the target {name}");
    if cmd!(shell, "rustup target add {name}")
        .quiet()
        .ignore_stdout()
        .ignore_stderr()
        .run()
        .is_ok()
    {
        return Ok(());
    }
    let built = cmd!(shell, "bash tools/xtask/build-target.sh {name}")
        .quiet()
        .read();
    built
        .map(drop)
        .with_context(|| format!("the target {name} is missing: run `rustup target add {name}`"))
}

/// Checks that a program is installed.
pub fn program(name: &str) -> Result<()> {
    let remedy = match name {
        "qemu-system-arm" => "`sudo apt-get install qemu-system-arm`, or `brew install qemu`",
        "arm-none-eabi-gcc" => {
            "`sudo apt-get install gcc-arm-none-eabi libnewlib-arm-none-eabi`, or `brew install --cask gcc-arm-embedded`"
        }
        "qemu-aarch64" => "`sudo apt-get install qemu-user`, on Linux",
        "udeval" => "`pip install udtools`",
        _ => &format!("`sudo apt-get install {name}`, or `brew install {name}`"),
    };
    let found = std::process::Command::new(name).arg("--help").output();
    found
        .map(drop)
        .with_context(|| format!("{name} is missing: run {remedy}"))
}
