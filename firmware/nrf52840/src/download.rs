//! Takes a new model over the UART: the line `#update`, with the blob's size, and then its bytes.

use arclet_core::Model;
use arclet_lamp::{Inbox, MAX_WORDS, WORKSPACE_BYTES};
use arclet_update::{Error, Slot, Update};
use embassy_time::{Duration, with_timeout};

/// A sender that is silent for so long has gone.
const PATIENCE: Duration = Duration::from_secs(2);

/// The size that a line announces, if it starts an update.
pub fn announced(line: &str) -> Option<usize> {
    line.strip_prefix("#update ")?.trim().parse().ok()
}

/// A blob that is cut short or garbled fails its checksum, and the old model stays.
pub async fn receive<S: Slot>(
    inbox: &Inbox,
    bytes: usize,
    mut update: Update<'_, S>,
) -> Result<(), Error<S::Error>> {
    let mut outcome = Ok(());
    let mut received = 0;
    // After a failure the rest is read all the same, or it would be taken for commands.
    while received < bytes
        && let Ok(byte) = with_timeout(PATIENCE, inbox.byte()).await
    {
        // No blob starts so: this is the second half of the line's CR LF.
        if received == 0 && byte == b'\n' {
            continue;
        }
        outcome = outcome.and_then(|()| update.write(&[byte]));
        received += 1;
    }
    outcome?;
    update.commit(suits)
}

pub fn suits(model: &Model) -> bool {
    model.has_segmenter() && model.workspace_bytes(MAX_WORDS) <= WORKSPACE_BYTES
}
