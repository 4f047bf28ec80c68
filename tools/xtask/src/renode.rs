//! Runs a program in Renode, which has real chips' peripherals where QEMU has few.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::firmware::Elf;
use crate::terminal::Terminal;

/// A running board.
pub struct Renode {
    /// The peripheral that its description calls `uart`.
    pub uart: Terminal,
    monitor: ChildStdin,
    _folder: TempDir,
}

impl Renode {
    /// Starts a program on the chip that a `.repl` file describes.
    pub fn start(platform: &Path, elf: &Elf) -> Result<Self> {
        let folder = TempDir::new()?;
        let here = folder.path();
        fs::copy(platform, here.join("chip.repl"))?;
        fs::write(here.join("firmware"), &elf.0)?;
        let port = here.join("uart");
        let script = format!(
            r#"logLevel 3
            mach create
            machine LoadPlatformDescription $ORIGIN/chip.repl
            emulation CreateUartPtyTerminal "terminal" "{}"
            connector Connect sysbus.uart terminal
            sysbus LoadELF $ORIGIN/firmware
            cpu VectorTableOffset {}"#,
            port.display(),
            elf.address("__vector_table")?
        );
        fs::write(here.join("board.resc"), script)?;
        let mut child = Command::new("renode")
            .args(["--disable-gui", "--console", "--plain", "--config"])
            .args(["config", "board.resc"].map(|name| here.join(name)))
            .stdin(Stdio::piped())
            .stdout(File::create(here.join("log"))?)
            .spawn()?;

        let mut waits = 0..1200;
        while !port.exists() {
            if waits.next().is_none() || child.try_wait()?.is_some() {
                child.kill()?;
                bail!(
                    "Renode did not start:\n{}",
                    fs::read_to_string(here.join("log"))?
                );
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        // The board starts once the port is open, so that its first words are heard.
        let port = File::options().read(true).write(true).open(port)?;
        let mut monitor = child.stdin.take().context("Renode has no input")?;
        monitor.write_all(b"start\n")?;
        Ok(Self {
            uart: Terminal::new(child, port.try_clone()?, port),
            monitor,
            _folder: folder,
        })
    }

    /// Gives the UART a line many times over while the processor stands still. Through [`Self::uart`],
    /// how far the sender gets ahead of the board would depend on how busy the host is.
    pub fn flood(&mut self, line: &str, times: usize) -> Result<()> {
        let lines = format!("sysbus.uart WriteLine {line:?}\n").repeat(times);
        Ok(write!(self.monitor, "pause\n{lines}start\n")?)
    }
}
