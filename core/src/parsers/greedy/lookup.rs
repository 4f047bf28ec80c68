//! From a column of the input, such as the form, to the number that a slot reads.

use crate::format::{
    self, Blob, Column, Error, Key, Lookup, MAX_LOOKUPS, Recipe, Result, Rewrite, Section, require,
};
use crate::network::slices::row_mut;
use crate::text::character::{SEED, classify, mix};
use crate::text::source::Source;
use crate::text::unicode::{self, Category};
use crate::words::Sentence;
use crate::words::node::Position;
use crate::words::tagger::Tagger;

/// All of a model's lookups.
#[derive(Clone, Default)]
pub(super) struct Lookups<'a>(heapless::Vec<Lookup<'a>, MAX_LOOKUPS>);

impl<'a> Lookups<'a> {
    #[inline(never)]
    pub fn load(blob: &Blob<'a>) -> Result<Self> {
        let lookups = blob.load(|stored: &format::Lookups| {
            let list = &stored.list.0;
            require(
                list.iter()
                    .all(|lookup| lookup.values.len() == lookup.keys.len()),
            )?;
            Some(Self(list.clone()))
        })?;
        Ok(lookups.unwrap_or_default())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Fills in the root's part of `found`.
    pub fn give_root(&self, found: &mut [u32]) {
        for (value, lookup) in found.iter_mut().zip(&self.0) {
            *value = lookup.recipe.root;
        }
    }

    /// Fills in the part of `found` for word `index`, from 0. A tag that is not given is the tagger's.
    #[inline(never)]
    pub fn run(
        &self,
        index: usize,
        sentence: &Sentence,
        tagger: Option<&Tagger>,
        found: &mut [u32],
    ) -> Result<()> {
        let word = index + 1;
        let source = sentence.source();
        if tagger.is_none() && !self.has_its_tags(index, &source) {
            return Err(Error::NeedsTags { word });
        }
        let tag = sentence
            .nodes
            .get(word)
            .map_or(0, |node| usize::from(node.tag));
        let guess = tagger.and_then(|tagger| tagger.tags.get(tag.wrapping_sub(1)));
        let column = |column| {
            let guess = guess.filter(|_| column == Column::Upos);
            source.column(index, column).or(guess).unwrap_or_default()
        };
        let values = row_mut(found, word, self.len()).ok_or(format::Lookups::MALFORMED)?;
        for (value, lookup) in values.iter_mut().zip(&self.0) {
            *value = find(lookup, &column);
        }
        Ok(())
    }

    /// Whether a word came with the tags that the lookups read, if they read any.
    fn has_its_tags(&self, index: usize, source: &Source) -> bool {
        let mut tags = self
            .0
            .iter()
            .filter_map(|lookup| lookup.recipe.key.tag())
            .peekable();
        // Many treebanks leave XPOS blank, so a model that reads both takes either.
        tags.peek().is_none() || tags.any(|tag| source.column(index, tag).is_some())
    }
}

/// What the lookups found: `per_node` values for the root, then for each word.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    /// The values.
    pub values: &'a [u32],
    /// How many lookups the model has.
    pub per_node: usize,
}

impl<'a> Found<'a> {
    pub(super) fn new(values: &'a [u32], per_node: usize) -> Self {
        Self { values, per_node }
    }

    #[inline(always)]
    pub(super) fn get(&self, node: Position, lookup: u8) -> Option<u32> {
        self.values
            .get(usize::from(node) * self.per_node + usize::from(lookup))
            .copied()
    }
}

/// The hash under which a lookup lists a string.
pub fn exact_hash(characters: impl Iterator<Item = char>) -> u32 {
    characters.fold(SEED, |hash, character| mix(hash, character.into()))
}

impl Key {
    /// The part of speech that the key reads, if it reads one.
    pub fn tag(self) -> Option<Column> {
        match self {
            Self::Column(tag @ (Column::Upos | Column::Xpos)) => Some(tag),
            Self::UposAndFeats => Some(Column::Upos),
            _ => None,
        }
    }

    /// The string, in two parts.
    fn read<'t>(self, column: &dyn Fn(Column) -> &'t str) -> [&'t str; 2] {
        match self {
            Self::Column(name) => [column(name), ""],
            Self::UposAndFeats => [column(Column::Upos), column(Column::Feats)],
            Self::LemmaId => {
                let misc = column(Column::Misc);
                let start = misc
                    .as_bytes()
                    .windows(4)
                    .position(|window| window == b"LId=");
                let id = start
                    .and_then(|start| misc.get(start + 4..))
                    .and_then(|rest| {
                        rest.get(
                            ..rest
                                .bytes()
                                .position(|byte| byte == b'|')
                                .unwrap_or(rest.len()),
                        )
                    });
                [id.unwrap_or(column(Column::Lemma)), ""]
            }
        }
    }
}

impl Rewrite {
    /// Calls `emit` with each character of the rewritten string.
    #[inline(never)]
    pub fn apply(self, text: &str, emit: &mut dyn FnMut(char)) {
        let mut is_empty = true;
        for (index, character) in text.chars().enumerate() {
            let rewritten = match (self, character) {
                (Self::Fold, _) => char::from_u32(classify(character).folded).unwrap_or(character),
                (Self::FullWidthInitial, ' ') if index == 0 => return emit('\u{3000}'),
                (Self::FullWidthInitial, '!'..='~') if index == 0 => {
                    return emit(char::from_u32(character as u32 + 0xfee0).unwrap_or(character));
                }
                (Self::Spaces(space) | Self::SpacesAndArabic(space), ' ') => space,
                (Self::SpacesAndArabic(_), _) => match character {
                    '\u{640}' | '\u{64b}'..='\u{657}' | '\u{670}' => continue,
                    '\u{622}' | '\u{623}' | '\u{625}' | '\u{671}' => '\u{627}',
                    '\u{624}' => '\u{648}',
                    '\u{626}' | '\u{6cc}' => '\u{64a}',
                    '\u{6a9}' | '\u{6aa}' => '\u{643}',
                    _ => character,
                },
                _ => character,
            };
            emit(rewritten);
            is_empty = false;
        }
        // A string that would vanish keeps its first character.
        if is_empty && let Some(first) = text.chars().next() {
            emit(first);
        }
    }
}

/// The value of the word that has these columns.
#[inline(never)]
fn find<'t>(lookup: &Lookup, column: &dyn Fn(Column) -> &'t str) -> u32 {
    let Recipe {
        key,
        rewrite,
        backs_off,
        unknown,
        ..
    } = lookup.recipe;
    // As it is, with only its first capital, with none, and its first character alone.
    let mut hashes = [SEED; 4];
    let mut is_first = true;
    let mut is_number = false;
    let mut hash = |character: char| {
        let [exact, titled, lowered, initial] = &mut hashes;
        *exact = mix(*exact, character.into());
        if !backs_off {
            return;
        }
        let (category, lower) = unicode::look_up(character);
        *lowered = mix(*lowered, lower);
        if is_first {
            is_first = false;
            *titled = *exact;
            *initial = *exact;
            is_number = category == Category::Number;
        } else {
            *titled = mix(*titled, lower);
            is_number &= !matches!(
                category,
                Category::Lower | Category::Upper | Category::Caseless
            );
        }
    };
    for part in key.read(column) {
        rewrite.apply(part, &mut hash);
    }

    let tries = if backs_off {
        3 + usize::from(is_number)
    } else {
        1
    };
    let rank = hashes
        .iter()
        .take(tries)
        .find_map(|&hash| lookup.keys.find(hash));
    rank.and_then(|rank| lookup.values.get(rank))
        .copied()
        .unwrap_or(unknown)
}
