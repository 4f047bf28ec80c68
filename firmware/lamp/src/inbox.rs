//! Bytes that wait while a line is being answered. A UART itself holds only a few.

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering};

use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;

/// The longest line.
pub const LINE_BYTES: usize = 512;
/// About a hundred commands. An answer is longer than its line, so no size would do for a sender that
/// never waits.
const CAPACITY: usize = 4096;

/// A line of text, without its end.
pub type Line = heapless::String<LINE_BYTES>;

/// Why a line is not acted on.
#[derive(Clone, Copy, Debug)]
pub enum BadLine {
    /// It has more than [`LINE_BYTES`].
    TooLong,
    /// It is not text.
    NotUtf8,
    /// Some of its bytes are missing, and they may have said "don't".
    Incomplete,
}

impl fmt::Display for BadLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "the line is longer than {LINE_BYTES} bytes"),
            Self::NotUtf8 => f.write_str("the line is not UTF-8"),
            Self::Incomplete => f.write_str("some input was lost"),
        }
    }
}

struct Received {
    byte: u8,
    follows_loss: bool,
}

/// A queue of bytes that remembers where any were lost. One interrupt or task fills it.
pub struct Inbox {
    queue: Channel<CriticalSectionRawMutex, Received, CAPACITY>,
    has_lost: AtomicBool,
}

impl Inbox {
    /// An empty one, for a `static`.
    #[expect(clippy::new_without_default, reason = "it is too large for a stack")]
    pub const fn new() -> Self {
        Self {
            queue: Channel::new(),
            has_lost: AtomicBool::new(false),
        }
    }

    /// Adds a byte, or notes that there was no room for it.
    pub fn push(&self, byte: u8) {
        let follows_loss = self.has_lost.load(Ordering::Relaxed);
        let outcome = self.queue.try_send(Received { byte, follows_loss });
        self.has_lost.store(outcome.is_err(), Ordering::Relaxed);
    }

    /// Notes that the UART has lost or garbled a byte.
    pub fn note_loss(&self) {
        self.has_lost.store(true, Ordering::Relaxed);
    }

    /// Adds whatever a driver's `read` gives, for ever. An error must come just where bytes are missing.
    pub async fn fill<E>(&self, mut read: impl AsyncFnMut(&mut [u8]) -> Result<usize, E>) -> ! {
        let mut bytes = [0; 64];
        loop {
            match read(&mut bytes).await {
                Ok(count) => bytes[..count].iter().for_each(|&byte| self.push(byte)),
                Err(_) => self.note_loss(),
            }
            embassy_futures::yield_now().await;
        }
    }

    /// The next byte, for data that has a checksum of its own.
    pub async fn byte(&self) -> u8 {
        self.queue.receive().await.byte
    }

    /// The next line that is not empty. A bad one is read to its end.
    pub async fn line(&self) -> Result<Line, BadLine> {
        let mut bytes = heapless::Vec::new();
        let mut problem = None;
        loop {
            let Received { byte, follows_loss } = self.queue.receive().await;
            if follows_loss {
                problem = Some(BadLine::Incomplete);
            }
            match (byte, problem) {
                (b'\r' | b'\n', Some(problem)) => return Err(problem),
                (b'\r' | b'\n', None) if bytes.is_empty() => {}
                (b'\r' | b'\n', None) => return Line::from_utf8(bytes).or(Err(BadLine::NotUtf8)),
                _ if bytes.push(byte).is_err() => _ = problem.get_or_insert(BadLine::TooLong),
                _ => {}
            }
        }
    }
}
