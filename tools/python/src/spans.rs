//! Python counts a text's characters, where Arclet counts its bytes.

use std::ops::Range;
use std::sync::Arc;

/// The offset of each byte of a text that does not start a character. Its sentences share them.
#[derive(Clone, Default)]
pub struct Spans(Arc<[usize]>);

impl Spans {
    pub fn of(text: &str) -> Self {
        if text.is_ascii() {
            return Self::default();
        }
        Self(
            (0..text.len())
                .filter(|&at| !text.is_char_boundary(at))
                .collect(),
        )
    }

    pub fn in_characters(&self, bytes: Range<usize>) -> (usize, usize) {
        let convert = |offset| offset - self.0.partition_point(|&inner| inner < offset);
        (convert(bytes.start), convert(bytes.end))
    }
}
