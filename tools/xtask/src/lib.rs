//! Builds Arclet's firmware, runs it in QEMU, and measures it.

pub mod bench;
pub mod board;
pub mod c_library;
pub mod command;
pub mod device;
pub mod emulator;
pub mod firmware;
pub mod renode;
pub mod terminal;
pub mod toolchain;
pub mod trace;
pub mod treebank;

use std::path::Path;

/// The checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("xtask lies two folders down")
}

/// A shell in the checkout.
pub fn shell() -> anyhow::Result<xshell::Shell> {
    let shell = xshell::Shell::new()?;
    shell.change_dir(root());
    Ok(shell)
}
