//! `cargo xtask test`.

use anyhow::Result;
use xshell::cmd;

use crate::board::Cpu;
use crate::toolchain;

/// The variables that `tests/build.rs` reads, and the programs that each one vouches for.
const OPTIONAL_TOOLS: [(&str, &[&str]); 6] = [
    ("ARCLET_C_TOOLS", &["arm-none-eabi-gcc", "cmake"]),
    ("ARCLET_QEMU_USER", &["qemu-aarch64"]),
    ("ARCLET_RENODE", &["renode"]),
    ("ARCLET_RISCV_GCC", &["riscv64-unknown-elf-gcc", "cmake"]),
    ("ARCLET_UDTOOLS", &["udeval"]),
    ("ARCLET_VALGRIND", &["valgrind"]),
];

/// Firmware is built one program at a time. With only a thread for each core, all of them could be
/// waiting for their turn while other tests are still to run.
const THREADS_A_CORE: usize = 4;

pub fn run(arguments: &[String]) -> Result<()> {
    let shell = crate::shell()?;
    toolchain::require_program("qemu-system-arm")?;
    toolchain::require_program("qemu-system-riscv32")?;
    toolchain::install_targets(&Cpu::ALL.map(Cpu::target))?;
    for (variable, programs) in OPTIONAL_TOOLS {
        match programs
            .iter()
            .copied()
            .try_for_each(toolchain::require_program)
        {
            Ok(()) => shell.set_var(variable, "1"),
            Err(error) => arclet_files::say!("note: some tests will be ignored, because {error}"),
        }
    }
    if shell.var_os("RUST_TEST_THREADS").is_none() {
        let cores = std::thread::available_parallelism()?.get();
        shell.set_var("RUST_TEST_THREADS", (THREADS_A_CORE * cores).to_string());
    }
    cmd!(shell, "cargo test --workspace {arguments...}").run()?;
    Ok(())
}
