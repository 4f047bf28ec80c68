//! The text of one column of one word.

use std::ops::Range;

use compact_str::CompactString;

/// CoNLL-U's mark for a column that is not given.
pub(crate) const BLANK: CompactString = CompactString::const_new("_");

/// The words of a sentence that is read from CoNLL-U share its lines. Copying each column out of them
/// would take a sixth as long as the parse.
#[derive(Clone)]
pub(crate) enum Cell {
    Own(CompactString),
    /// These bytes of the shared lines.
    Part(Range<u32>),
}

impl Cell {
    pub const BLANK: Self = Self::Own(BLANK);

    #[inline(always)]
    pub fn text<'t>(&'t self, lines: &'t str) -> &'t str {
        match self {
            Self::Own(text) => text,
            Self::Part(part) => &lines[part.start as usize..part.end as usize],
        }
    }
}

/// The text as a column of CoNLL-U, which may hold spaces, but no tab or line end, and is never empty.
#[inline]
pub(crate) fn as_column(text: impl AsRef<str> + Into<CompactString>) -> CompactString {
    let given = text.as_ref();
    let is_plain = given.bytes().all(|byte| byte.is_ascii_graphic());
    if !given.is_empty() && (is_plain || !given.contains(char::is_whitespace)) {
        text.into()
    } else {
        with_single_spaces(given)
    }
}

#[cold]
fn with_single_spaces(text: &str) -> CompactString {
    let parts = Vec::from_iter(text.split_whitespace());
    if parts.is_empty() {
        BLANK
    } else {
        parts.join(" ").into()
    }
}
