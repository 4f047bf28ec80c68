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
        file.file_name().is_some_and(|own| own.to_string_lossy().starts_with("libcore-"))
    };
    if Path::new(&libraries).exists() && shell.read_dir(&libraries)?.iter().any(is_core) {
        return Ok(());
    }
    eprintln!("Installing the target {name}");
    if cmd!(shell, "rustup target add {name}").quiet().ignore_stdout().ignore_stderr().run().is_ok()
    {
        return Ok(());
    }
    let built = cmd!(shell, "bash tools/xtask/build-target.sh {name}").quiet().read();
    built
        .map(drop)
        .with_context(|| format!("the target {name} is missing: run `rustup target add {name}`"))
}

/// Checks that a program is installed.
pub fn program(name: &str) -> Result<()> {
    let (debian, homebrew) = match name {
        "qemu-system-arm" => ("qemu-system-arm", "qemu"),
        "arm-none-eabi-gcc" => {
            ("gcc-arm-none-eabi libnewlib-arm-none-eabi", "--cask gcc-arm-embedded")
        }
        "qemu-aarch64" => ("qemu-user", "qemu"),
        _ => (name, name),
    };
    let found = std::process::Command::new(name).arg("--version").output();
    found.map(drop).with_context(|| {
        format!(
            "{name} is missing: run `sudo apt-get install {debian}`, or `brew install {homebrew}`"
        )
    })
}
