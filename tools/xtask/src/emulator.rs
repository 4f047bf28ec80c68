//! Runs a program in QEMU.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use arclet_protocol::REPORTS;
use tempfile::TempDir;

use crate::board::VIRT;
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
        let (program, processor): (_, &[_]) = match machine {
            // Without its other extensions, the processor refuses what an ESP32-C3 would.
            VIRT => (
                "qemu-system-riscv32",
                &[
                    "-bios",
                    "none",
                    "-cpu",
                    "rv32,a=off,f=off,d=off,h=off,zba=off,zbb=off,zbc=off,zbs=off",
                ],
            ),
            _ => ("qemu-system-arm", &[]),
        };
        toolchain::require_program(program)?;
        let folder = TempDir::new()?;
        std::fs::write(folder.path().join("firmware"), &elf.0)?;
        let mut command = Command::new(program);
        command
            .args(processor)
            .current_dir(&folder)
            .stdin(Stdio::null());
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
        let start = self.elf.address("_loaded_start")?;
        let room = self.elf.address("_loaded_end")? - start;
        let needed = bytes.len() as u64;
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
        let log = decode_log(self.elf, &output.stdout)?;
        let complaints = String::from_utf8_lossy(&output.stderr);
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
    let mut decoder = table.new_stream_decoder();
    decoder.received(frames);
    let mut log = String::new();
    while let Ok(frame) = decoder.decode() {
        log += &format!("{}\n", frame.display(false));
    }
    Ok(log)
}
