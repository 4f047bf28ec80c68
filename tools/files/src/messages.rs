//! What commands say on standard error, and how they end.

use std::fmt::Arguments;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use arclet::internal::visible;

/// Whether a message could not be written, such as to a full disk.
static MESSAGE_WAS_LOST: AtomicBool = AtomicBool::new(false);

/// Like `eprintln!`, but it never panics, and users' text in it cannot steer a terminal.
///
/// A message that cannot be written does not stop the work: [`exit_code`] reports it.
#[macro_export]
macro_rules! say {
    ($($format:tt)*) => {
        $crate::say(format_args!($($format)*))
    };
}

#[doc(hidden)]
pub fn say(message: Arguments) {
    let mut text = String::new();
    for line in message.to_string().lines() {
        text += &visible(line);
        text.push('\n');
    }
    let outcome = std::io::stderr().write_all(text.as_bytes());
    if outcome.is_err_and(|error| error.kind() != ErrorKind::BrokenPipe) {
        MESSAGE_WAS_LOST.store(true, Ordering::Relaxed);
    }
}

/// Reports a command's failure, unless that is only that its reader has gone. A command that could
/// not give one of its warnings has failed too.
pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    match outcome {
        Err(error) if !error.chain().any(is_closed_pipe) => {
            say!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ if MESSAGE_WAS_LOST.load(Ordering::Relaxed) => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let io = match error.downcast_ref() {
        Some(arclet::Error::Io(io)) => Some(io),
        _ => error.downcast_ref(),
    };
    io.is_some_and(|io| io.kind() == ErrorKind::BrokenPipe)
}
