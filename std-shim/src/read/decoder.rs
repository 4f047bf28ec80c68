//! From bytes to text.

use encoding_rs::{DecoderResult, Encoding, UTF_8};

/// What a stream's bytes may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoding {
    /// A text file: UTF-8, or UTF-16 with a byte-order mark. A NUL is refused, as the sign of some
    /// other encoding.
    Text,
    /// The same, but a malformed character becomes U+FFFD.
    LossyText,
    /// UTF-8 with any characters.
    Utf8,
}

/// Why the bytes that follow some text are not text.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Malformed(&'static Encoding),
    Nul,
}

impl Fault {
    pub fn explain(self, offset: usize) -> String {
        match self {
            Self::Malformed(encoding) if encoding == UTF_8 => format!(
                "invalid UTF-8 at byte {offset}: the file may be compressed, binary, UTF-16 or in a \
                 legacy encoding; save it as UTF-8"
            ),
            Self::Malformed(encoding) => format!(
                "invalid {}: the file may be cut short or damaged",
                encoding.name()
            ),
            Self::Nul => "the text has a NUL character: the file may be binary, UTF-32, or UTF-16 \
                without a byte-order mark; save it as UTF-8"
                .into(),
        }
    }
}

/// Decodes a stream, a chunk at a time.
pub(super) struct Decoder {
    decoding: Decoding,
    inner: encoding_rs::Decoder,
    /// The stream's first three bytes, as far as they have come.
    first_bytes: Vec<u8>,
}

impl Decoder {
    pub fn new(decoding: Decoding) -> Self {
        let inner = match decoding {
            Decoding::Text | Decoding::LossyText => UTF_8.new_decoder(),
            Decoding::Utf8 => UTF_8.new_decoder_with_bom_removal(),
        };
        Self {
            decoding,
            inner,
            first_bytes: Vec::new(),
        }
    }

    /// Adds to `text` what a chunk holds before any fault. An empty chunk ends the stream.
    pub fn decode(&mut self, chunk: &[u8], text: &mut String) -> Option<Fault> {
        let missing = 3 - self.first_bytes.len();
        self.first_bytes.extend(chunk.iter().take(missing));

        let start = text.len();
        let is_last = chunk.is_empty();
        text.reserve(self.inner.max_utf8_buffer_length(chunk.len()).unwrap_or(0));
        let is_malformed = if self.decoding == Decoding::LossyText {
            _ = self.inner.decode_to_string(chunk, text, is_last);
            false
        } else {
            let (outcome, _) = self
                .inner
                .decode_to_string_without_replacement(chunk, text, is_last);
            outcome != DecoderResult::InputEmpty
        };
        if self.decoding != Decoding::Utf8
            && let Some(nul) = memchr::memchr(0, &text.as_bytes()[start..])
        {
            text.truncate(start + nul);
            return Some(Fault::Nul);
        }
        is_malformed.then(|| Fault::Malformed(self.inner.encoding()))
    }

    /// The offset of the text's first character. Offsets in UTF-8 count its byte-order mark, so that
    /// they are the file's own.
    pub fn first_offset(&self) -> usize {
        match Encoding::for_bom(&self.first_bytes) {
            Some((encoding, length)) if encoding == UTF_8 => length,
            _ => 0,
        }
    }
}

impl std::fmt::Debug for Decoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.decoding.fmt(f)
    }
}

/// The bytes as UTF-8, if they are UTF-16 with a byte-order mark, and otherwise as they are. A mark
/// is dropped.
pub fn whole_text(bytes: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == UTF_8 => bytes[length..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}
