//! The host's end of an emulated board's UART.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context, Result};

/// Far longer than any answer takes, so that a board which hangs is an error.
const PATIENCE: Duration = Duration::from_secs(120);

/// Dropping it ends the emulator.
pub struct Terminal {
    emulator: Child,
    lines: Receiver<String>,
    writer: Box<dyn Write>,
}

impl Terminal {
    /// From the two directions of an emulator's serial port.
    pub fn new(
        emulator: Child,
        reader: impl Read + Send + 'static,
        writer: impl Write + 'static,
    ) -> Self {
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Self {
            emulator,
            lines,
            writer: Box::new(writer),
        }
    }

    /// The lines before the next blank one.
    pub fn answer(&mut self) -> Result<String> {
        let mut lines = Vec::new();
        loop {
            let line = self.lines.recv_timeout(PATIENCE);
            match line.with_context(|| format!("the board fell silent after {lines:?}"))? {
                line if line.is_empty() => return Ok(lines.join("\n")),
                line => lines.push(line),
            }
        }
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // It may have ended by itself.
        _ = self.emulator.kill();
        _ = self.emulator.wait();
    }
}
