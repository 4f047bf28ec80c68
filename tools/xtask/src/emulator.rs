//! Runs a program in QEMU.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use arclet_protocol::REPORTS;
use tempfile::TempDir;

use crate::firmware::Elf;
use crate::toolchain;

/// A program on a machine, in a folder of its own.
pub struct Emulator<'e> {
    elf: &'e Elf,
    folder: TempDir,
    /// Runs it. The serial port is still to be chosen.
    pub command: Command,
}

/// What a runner's program left behind.
pub struct Outcome {
    /// Its reports, one after another.
    pub reports: Vec<u8>,
    /// Its defmt log, as lines.
    pub log: String,
}

impl<'e> Emulator<'e> {
    /// Sets a machine up.
    pub fn new(machine: &str, elf: &'e Elf) -> Result<Self> {
        toolchain::program("qemu-system-arm")?;
        let (folder, mut command) = (TempDir::new()?, Command::new("qemu-system-arm"));
        std::fs::write(folder.path().join("firmware"), &elf.0)?;
        command.current_dir(&folder).stdin(Stdio::null());
        command.args([
            "-M", machine, "-display", "none", "-monitor", "none", "-kernel", "firmware",
        ]);
        command.args(["-semihosting-config", "enable=on,target=native"]);
        Ok(Self {
            elf,
            folder,
            command,
        })
    }

    /// Fills the flash that a runner's program reads.
    pub fn load(mut self, bytes: &[u8]) -> Result<Self> {
        let (start, end) = (
            self.elf.address("_loaded_start")?,
            self.elf.address("_loaded_end")?,
        );
        let (needed, room) = (bytes.len() as u64, end - start);
        ensure!(
            needed <= room,
            "the model and the input take {needed} bytes, and the board has {room}"
        );
        std::fs::write(self.folder.path().join("loaded"), bytes)?;
        self.command.args([
            "-device",
            &format!("loader,file=loaded,addr={start},force-raw=on"),
        ]);
        Ok(self)
    }

    /// Runs to the end, on a clock that counts instructions. A failure has the log for its message.
    pub fn run(mut self) -> Result<Outcome> {
        // At 64 ns an instruction, even the slowest board's SysTick moves on for each.
        let output = self
            .command
            .args(["-serial", "none", "-icount", "shift=6"])
            .output()?;
        let (log, complaints) = (
            decode_log(self.elf, &output.stdout)?,
            String::from_utf8_lossy(&output.stderr),
        );
        ensure!(
            output.status.success(),
            "the firmware failed:\n{log}{complaints}"
        );
        Ok(Outcome {
            reports: std::fs::read(self.folder.path().join(REPORTS.to_str()?))?,
            log,
        })
    }
}

/// A program's defmt frames, as lines.
pub fn decode_log(elf: &Elf, frames: &[u8]) -> Result<String> {
    let table = defmt_decoder::Table::parse(&elf.0)?.context("the firmware has no defmt table")?;
    let (mut decoder, mut log) = (table.new_stream_decoder(), String::new());
    decoder.received(frames);
    while let Ok(frame) = decoder.decode() {
        log += &format!("{}\n", frame.display(false));
    }
    Ok(log)
}
