//! The little of Unicode that models see. `core`'s own tables take three times the flash, can panic,
//! and change with the compiler, which would change a blob's trees.
//!
//! The tables are of Unicode 17.0.

/// A general category, as far as models tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Other,
    Lower,
    /// Upper case or title case.
    Upper,
    Caseless,
    Number,
    /// No boundary may fall before it: a combining mark, a joiner, a byte-order mark, an emoji's skin
    /// tone, or a flag's tag.
    Mark,
}

/// Runs of code points, in order: the low byte of the first, and their kind. A kind is a [`Category`],
/// or [`PAIRS`], or beyond that an index into [`DISTANCES`]. A code point that Unicode has not assigned
/// goes with the run before it.
static RUNS: &[u8] = include_bytes!("runs.bin");
/// For each block of 256 code points in which a run starts, a little-endian word: the block's number
/// above 16 bits that count the runs before it.
static BLOCKS: &[u8] = include_bytes!("blocks.bin");
/// From capitals to their lower case, as little-endian words.
static DISTANCES: &[u8] = include_bytes!("distances.bin");
/// Capitals, each followed by its lower case.
const PAIRS: u8 = 6;

/// A character's category, and its one-to-one lower case.
#[inline(never)]
pub(crate) fn look_up(character: char) -> (Category, u32) {
    use Category::*;
    let code = character as u32;
    let runs = RUNS.as_chunks().0;
    let blocks = BLOCKS.as_chunks().0;
    let runs_before = |block| {
        let later = blocks.partition_point(|&entry| u32::from_le_bytes(entry) >> 16 < block);
        blocks.get(later).map_or(runs.len(), |&entry| {
            (u32::from_le_bytes(entry) & 0xffff) as usize
        })
    };
    let first = runs_before(code >> 8);
    let in_block = runs
        .get(first..runs_before((code >> 8) + 1))
        .unwrap_or_default();
    let after = first + in_block.partition_point(|&[low, _]| low <= code as u8);
    let [start, kind] = runs.get(after.wrapping_sub(1)).copied().unwrap_or_default();
    if let Some(&category) = [Other, Lower, Upper, Caseless, Number, Mark].get(kind as usize) {
        return (category, code);
    }
    match DISTANCES
        .as_chunks()
        .0
        .get((kind - PAIRS).wrapping_sub(1) as usize)
    {
        Some(&distance) => (Upper, code.wrapping_add(u32::from_le_bytes(distance))),
        None if (code as u8 ^ start) & 1 == 0 => (Upper, code + 1),
        None => (Lower, code),
    }
}

#[cfg(test)]
mod tests {
    use unicode_properties::{
        GeneralCategory as General, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
    };

    use super::*;

    /// The categories come from a crate, and the lower case from the compiler's own tables.
    const VERSION: (u8, u8, u8) = (17, 0, 0);

    fn expected(character: char) -> Option<(Category, u32)> {
        let category = match (
            character,
            character.general_category(),
            character.general_category_group(),
        ) {
            (
                '\u{200c}'
                | '\u{200d}'
                | '\u{feff}'
                | '\u{1f3fb}'..='\u{1f3ff}'
                | '\u{e0020}'..='\u{e007f}',
                ..,
            ) => Category::Mark,
            (_, General::Unassigned, _) => return None,
            (_, General::UppercaseLetter | General::TitlecaseLetter, _) => {
                return Some((Category::Upper, character.to_lowercase().next()?.into()));
            }
            (_, General::LowercaseLetter, _) => Category::Lower,
            (.., Group::Letter) => Category::Caseless,
            (.., Group::Number) => Category::Number,
            (.., Group::Mark) => Category::Mark,
            _ => Category::Other,
        };
        Some((category, character.into()))
    }

    #[test]
    fn the_table_is_unicodes() {
        assert_eq!(unicode_properties::UNICODE_VERSION.0, VERSION.0.into());
        for character in '\0'..=char::MAX {
            assert!(
                expected(character).is_none_or(|known| known == look_up(character)),
                "{character:?}"
            );
        }
    }

    #[test]
    #[ignore = "rewrites the tables, which are part of the blob's format"]
    fn write_the_tables() {
        assert_eq!(
            char::UNICODE_VERSION,
            VERSION,
            "use a compiler of that version"
        );
        let mut runs = Vec::<(u32, u8)>::new();
        let mut distances = Vec::new();
        for (code, (category, lower)) in ('\0'..=char::MAX)
            .filter_map(|character| Some((u32::from(character), expected(character)?)))
        {
            let last = runs.last().map(|&(start, kind)| (kind, (code - start) % 2));
            let kind = match lower.wrapping_sub(code) {
                0 if category == Category::Lower && last == Some((PAIRS, 1)) => continue,
                0 => category as u8,
                1 => PAIRS,
                distance => {
                    distances.extend((!distances.contains(&distance)).then_some(distance));
                    PAIRS
                        + 1
                        + distances
                            .iter()
                            .position(|&known| known == distance)
                            .unwrap() as u8
                }
            };
            if last
                .is_none_or(|(last_kind, parity)| last_kind != kind || kind == PAIRS && parity == 1)
            {
                runs.push((code, kind));
            }
        }
        let mut blocks: Vec<_> = (0..)
            .zip(&runs)
            .map(|(before, (start, _))| start >> 8 << 16 | before)
            .collect();
        blocks.dedup_by_key(|block| *block >> 16);
        let runs: Vec<_> = runs
            .iter()
            .flat_map(|&(start, kind)| [start as u8, kind])
            .collect();
        std::fs::write("src/text/unicode/runs.bin", runs).unwrap();
        for (name, words) in [("blocks", blocks), ("distances", distances)] {
            let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            std::fs::write(format!("src/text/unicode/{name}.bin"), bytes).unwrap();
        }
    }
}
