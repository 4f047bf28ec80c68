//! What the segmenter sees around a possible boundary.

use super::atom::{Atom, Gap};
use super::boundary::Boundary;
use super::picker::Picker;
use crate::format::{Lexicon, Variant};
use crate::network::Picked;
use crate::text::character::{Class, SEED, mix};

/// The features that a model may use. Bit `i` of [`Features::mask`] turns on the `i`th.
///
/// `a b c | d e f` are the atoms around the boundary, and capitals their shapes. A chunk is what
/// lies between white space.
pub const FEATURES: [&str; 20] = [
    "c",
    "d",
    "b",
    "e",
    "bc",
    "cd",
    "de",
    "ABCD",
    "CDE",
    "cD",
    "DEF",
    "chunk",
    "word",
    "word+d",
    "sentence",
    "known-word",
    "known-ahead",
    "chunk-start",
    "marks",
    "quotes",
];

/// How many bytes of a chunk are searched for marks, on each side.
pub(super) const MARKS_REACH: usize = 32;

/// How a model turns contexts into rows of its table.
#[derive(Clone, Copy, Debug)]
pub struct Features<'a> {
    /// A bit for each of [`FEATURES`].
    pub mask: u32,
    /// How many rows the features share.
    pub buckets: u16,
    /// The tagger's vocabulary, which serves as a dictionary for free.
    pub vocabulary: Lexicon<'a>,
    /// The characters that are read as others.
    pub variants: &'a [Variant],
}

/// The atoms around a boundary, and what has been decided before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// `a b c | d e f`.
    pub(super) atoms: [Atom; 6],
    /// Where the word that holds `c` starts.
    pub word_start: usize,
    /// The folded hash of that word, as far as `c`.
    word: u32,
    pub(super) word_atoms: u32,
    /// Which punctuation the chunk has had, up to `b`: what tells an address from a sentence.
    chunk: u32,
    /// The hash of the chunk's first atom.
    chunk_start: u32,
    sentence_atoms: u32,
    /// While `sentence_atoms` is below this, a title is open.
    title_end: u32,
    opening: u32,
}

/// The hashes of the marks that end a sentence in Chinese and Japanese.
const FULL_WIDTH_STOPS: [u32; 3] = [
    mix(SEED, '。' as u32),
    mix(SEED, '！' as u32),
    mix(SEED, '？' as u32),
];

/// The hashes of the marks around a Chinese title.
const OPEN_TITLE: u32 = mix(SEED, '《' as u32);
const CLOSE_TITLE: u32 = mix(SEED, '》' as u32);
/// A title that is not closed within so many atoms was a slip, and must not swallow the paragraph.
const LONGEST_TITLE: u32 = 64;

impl Atom {
    #[inline(never)]
    fn is_full_width_stop(&self) -> bool {
        self.first == Class::Other && FULL_WIDTH_STOPS.contains(&self.hash)
    }

    /// Punctuation is its own shape; letters and digits are told by class and length.
    fn shape(&self) -> u32 {
        let classes = self.first as u32 * 8 + self.last as u32;
        let body = if self.first == Class::Other {
            self.hash
        } else {
            classes * 8 + u32::from(self.length.min(3))
        };
        body.wrapping_mul(4).wrapping_add(self.gap as u32)
    }

    fn key(&self) -> u32 {
        self.hash.wrapping_add(self.gap as u32)
    }
}

impl Context {
    /// The context of the first boundary of a sentence, from its first four atoms.
    pub fn start(text: &str, mut next: impl FnMut() -> Atom) -> Self {
        let mut context = Self::default();
        for _ in 0..3 {
            context.shift_in(next());
        }
        let [.., first, _, _] = &mut context.atoms;
        if first.gap != Gap::End {
            first.gap = Gap::Space;
        }
        context.opening = first.first as u32;
        context.advance(text, &[], Boundary::Token, next());
        context
    }

    /// The atom before the boundary.
    pub fn before(&self) -> &Atom {
        &self.atoms[2]
    }

    /// The atom after the boundary.
    pub fn after(&self) -> &Atom {
        &self.atoms[3]
    }

    /// What parts the two atoms in the text, even if the features do not show it. No word may hold
    /// a byte-order mark, so that counts as white space here.
    pub fn gap(&self) -> Gap {
        match self.after().gap {
            Gap::Tight if self.before().end != self.after().start => Gap::Space,
            gap => gap,
        }
    }

    /// Whether a full-width stop, white space and a word meet here, which always ends a sentence. A
    /// closing mark may follow the stop.
    pub(super) fn is_after_spaced_stop(&self) -> bool {
        let [_, b, c, d, ..] = &self.atoms;
        c.first == Class::Other
            && d.first != Class::Other
            && c.end != d.start
            && (c.is_full_width_stop() || (b.end == c.start && b.is_full_width_stop()))
    }

    /// Whether the boundary is between `《` and `》`.
    pub(super) fn is_in_title(&self) -> bool {
        self.sentence_atoms < self.title_end
    }

    /// Moves on to the next boundary, once this one is `decided`.
    #[inline(never)]
    pub fn advance(&mut self, text: &str, variants: &[Variant], decided: Boundary, next: Atom) {
        let [_, _, c, d, _, _] = self.atoms;
        if decided == Boundary::None {
            self.word = extend(self.word, text, &d, variants);
            self.word_atoms += 1;
        } else {
            self.word = d.hash;
            self.word_atoms = 1;
            self.word_start = d.start;
        }
        if d.gap != Gap::Tight {
            self.chunk = 0;
            self.chunk_start = d.hash;
        } else if c.first == Class::Other {
            self.chunk |= 1 << (c.hash >> 27);
        }
        self.sentence_atoms += 1;
        match d.hash {
            OPEN_TITLE => self.title_end = self.sentence_atoms.saturating_add(LONGEST_TITLE),
            CLOSE_TITLE => self.title_end = 0,
            _ => {}
        }
        self.shift_in(next);
    }

    /// Treebanks have no white space after a full-width stop, or after the quote that closes it, so
    /// a model has never met any there. The features do not show it.
    #[inline(never)]
    fn shift_in(&mut self, mut next: Atom) {
        let [_, b, c, d, e, f] = self.atoms;
        if next.gap == Gap::Space
            && f.first == Class::Other
            && (f.is_full_width_stop() || (f.gap == Gap::Tight && e.is_full_width_stop()))
        {
            next.gap = Gap::Tight;
        }
        self.atoms = [b, c, d, e, f, next];
    }

    /// Adds the rows to sum for this boundary.
    #[inline(never)]
    pub fn rows(&self, text: &str, features: &Features, rows: &mut Picked) {
        let [a, b, c, d, e, f] = &self.atoms;
        let [sa, sb, sc, sd, se, sf] = [a, b, c, d, e, f].map(Atom::shape);
        let gap = d.gap as u32;
        let known = |hash| u32::from(features.vocabulary.find(hash).is_some());
        let extend = |hash, atom| extend(hash, text, atom, features.variants);
        let mut picker = Picker::new(features.mask, features.buckets, rows);
        // Each call is a feature, in the order of `FEATURES`.
        picker.two(c.hash, gap);
        picker.two(d.key(), d.first as u32);
        picker.three(b.hash, sc, gap);
        picker.two(sd, e.key());
        picker.three(b.hash, c.key(), gap);
        picker.two(c.hash, d.key());
        picker.two(d.key(), e.key());
        picker.many(&[sa, sb, sc, sd]);
        picker.three(sc, sd, se);
        picker.three(c.hash, gap, d.first as u32);
        picker.three(sd, se, sf);
        picker.many(&[self.chunk, self.word_atoms.min(4), gap, d.first as u32]);
        picker.two(self.word, gap);
        picker.two(self.word, d.key());
        let length = self.sentence_atoms.checked_ilog2().unwrap_or(0);
        picker.many(&[length, self.opening, gap, d.first as u32, c.last as u32]);

        // Whether a word is known with one more atom, and with two. That takes long to find out.
        let known_onward = |hash, next, later| {
            let longer = extend(hash, next);
            2 * known(longer) + known(extend(longer, later))
        };
        if picker.wants_next() {
            let onward = known_onward(self.word, d, e);
            picker.three(self.word_atoms.min(4), known(self.word), onward);
        }
        if picker.wants_next() {
            let across = known(extend(c.hash, d));
            picker.three(self.word_atoms.min(2), across, known_onward(d.hash, e, f));
        }
        picker.three(self.chunk_start, gap, self.word_atoms.min(3));
        if picker.wants_next() {
            let bytes = text.as_bytes();
            picker.each_bit(match d.gap {
                Gap::Tight => marks(bytes, c.start, -1) | marks(bytes, d.end - 1, 1),
                _ => 0,
            });
        }
        // Hashes fold “ and ” together, and without spaces nothing else says which side a quote is on.
        let last_byte = text.as_bytes().get(d.end.wrapping_sub(1));
        let last_byte = last_byte.filter(|_| d.first == Class::Other);
        picker.three(sc, sd, last_byte.map_or(0, |&byte| byte.into()));
        debug_assert_eq!(picker.number as usize, FEATURES.len());
    }
}

/// A bit for each of ASCII's commoner marks in a chunk, on one side of a place: the `@` of an address
/// says much about a dot that is far from it.
#[inline(never)]
fn marks(text: &[u8], mut at: usize, step: isize) -> u32 {
    let mut marks = 0;
    for _ in 0..MARKS_REACH {
        at = at.wrapping_add_signed(step);
        match text.get(at) {
            Some(&mark @ (b'!'..=b'/' | b':'..=b'@')) => marks |= 1 << (mark - b'!'),
            Some(b'0'..=b'~') => {}
            _ => break,
        }
    }
    marks
}

/// Extends the hash of a word by its next atom.
#[inline(never)]
fn extend(hash: u32, text: &str, atom: &Atom, variants: &[Variant]) -> u32 {
    let hash = if atom.gap == Gap::Tight {
        hash
    } else {
        mix(hash, ' '.into())
    };
    atom.extend(hash, text, variants)
}
