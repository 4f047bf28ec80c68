//! A line of CoNLL-U, as its ten columns.

use std::ops::Range;

pub(super) const COLUMNS: [&str; 10] = [
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC",
];

/// Where each column of a line starts, and then where one more would. A tab follows each but the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row([u32; COLUMNS.len() + 1]);

impl Row {
    /// Adds a line to `lines`, less any stray spaces, and gives its columns' places there. Or it says
    /// why the line is no row. The lines are far shorter than 4 GiB.
    #[inline(always)]
    pub fn add(line: &str, lines: &mut String) -> Result<Self, String> {
        match Self::of_plain(line.as_bytes(), lines.len() as u32) {
            Some(row) => {
                lines.push_str(line);
                Ok(row)
            }
            None => Self::add_any(line, lines),
        }
    }

    #[inline(always)]
    pub fn columns(&self) -> [Range<u32>; COLUMNS.len()] {
        std::array::from_fn(|column| self.0[column]..self.0[column + 1] - 1)
    }

    /// Nearly every line is short, and has no space or control character but its nine tabs.
    #[inline(always)]
    fn of_plain(line: &[u8], start: u32) -> Option<Self> {
        let mut gaps = gaps_of(line)?;
        let are_columns_filled = (gaps << 1 | 1) & (gaps | 1 << line.len()) == 0;
        let mut starts = [start; COLUMNS.len() + 1];
        let [_, later @ .., last] = &mut starts;
        for column in later {
            let at = gaps.trailing_zeros();
            line.get(at as usize).filter(|&&byte| byte == b'\t')?;
            *column += at + 1;
            gaps &= gaps.wrapping_sub(1);
        }
        *last += line.len() as u32 + 1;
        (are_columns_filled && gaps == 0).then_some(Self(starts))
    }

    #[inline(never)]
    fn add_any(line: &str, lines: &mut String) -> Result<Self, String> {
        let line = line.trim_end_matches([' ', '\t']);
        let has_zeros =
            (!starts_with_id(line) && line.contains('\0')) || line.as_bytes().get(1) == Some(&0);
        if has_zeros {
            return Err("the line has zero bytes: the file may be UTF-16; save it as UTF-8".into());
        }
        if memchr::memchr_iter(b'\t', line.as_bytes()).count() + 1 != COLUMNS.len() {
            return Err(explain_column_count(line));
        }
        let mut starts = [lines.len() as u32; COLUMNS.len() + 1];
        for ((column, name), next) in line.split('\t').zip(COLUMNS).zip(&mut starts[1..]) {
            if column.is_empty() {
                return Err(format!(
                    "the {name} column is empty; CoNLL-U marks that with _"
                ));
            }
            lines.extend([without_stray_spaces(column), "\t"]);
            *next = lines.len() as u32;
        }
        Ok(Self(starts))
    }
}

/// A bit for each space or control character, if the line has from 8 to 127 bytes. Columns are short and
/// uneven, so a search for each tab would take several times as long.
#[inline(always)]
fn gaps_of(line: &[u8]) -> Option<u128> {
    let last = line.last_chunk().filter(|_| line.len() < 128)?;
    let (eights, rest) = line.as_chunks();
    let start = u128::from(u32::from(gaps_of_eight(last)) >> (8 - rest.len()));
    let earlier = eights.iter().rev();
    Some(earlier.fold(start, |bits, eight| {
        bits << 8 | u128::from(gaps_of_eight(eight))
    }))
}

#[inline(always)]
fn gaps_of_eight(eight: &[u8; 8]) -> u8 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let bytes = u64::from_le_bytes(*eight);
    // Only a byte above the space reaches its top bit.
    let raised = (bytes & (EACH * 0x7f)) + EACH * u64::from(0x7f - b' ');
    let top_bits = !(raised | bytes) & (EACH * 0x80);
    // The product gathers them in its top byte.
    (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// A column that is all spaces stays so, because a form may be a space.
fn without_stray_spaces(column: &str) -> &str {
    match column.trim_ascii() {
        "" => column,
        trimmed => trimmed,
    }
}

fn starts_with_id(line: &str) -> bool {
    line.as_bytes().first().is_some_and(u8::is_ascii_digit)
}

/// The likeliest reason why a line has not ten columns.
#[cold]
fn explain_column_count(line: &str) -> String {
    let count = line.split('\t').count();
    if count > 1 {
        format!("the line has {count} columns, and CoNLL-U has 10")
    } else if starts_with_id(line) && line.split_whitespace().count() == COLUMNS.len() {
        "the columns are separated by spaces, and CoNLL-U needs tabs".into()
    } else {
        let start = shorten(line);
        format!("{start:?} has no tabs: this looks like plain text, and not CoNLL-U")
    }
}

/// As much of a text as an error should quote.
pub(super) fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_any_length_is_split_at_its_tabs() {
        let split = |line: &str| {
            let mut lines = String::from("earlier");
            let row = Row::add(line, &mut lines)?;
            Ok::<_, String>(
                row.columns()
                    .map(|at| lines[at.start as usize..at.end as usize].to_owned()),
            )
        };
        // The second bytes of "ĉ" and "Ġ" are a tab's and a space's, with the top bit set.
        for filler in ["!", "ĉ", "Ġ", " x"] {
            for length in 1..140 {
                let long = format!("a{}", filler.repeat(length));
                for place in 0..COLUMNS.len() {
                    let mut columns = ["1"; COLUMNS.len()];
                    columns[place] = &long;
                    let line = columns.join("\t");
                    assert_eq!(split(&line).unwrap(), columns);
                    assert_eq!(split(&line.replace('\t', " \t ")).unwrap(), columns);
                    assert!(
                        split(&format!("{line}\tx"))
                            .unwrap_err()
                            .contains("11 columns")
                    );
                    assert!(
                        split(&line.replacen('\t', " ", 1))
                            .unwrap_err()
                            .contains("9 columns")
                    );
                    assert!(split(&line.replace(&long, "")).is_err());
                }
            }
        }
    }
}
