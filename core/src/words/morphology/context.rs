//! What the classifiers of lemmas and features see of a word: its *keys*. Training takes them from
//! here too. They are part of the blob's format.

use super::lemma::Lemma;
use crate::format::Script;
use crate::text::character::{Class, SEED, classify, mix};
use crate::text::source::Source;
use crate::words::node::{Node, Position};

/// How many of a word's dependents, and of its head's, are looked at.
const MOST_RELATIVES: usize = 8;
/// How many characters of a word, from its end, stand for the whole.
const LONGEST_HASHED: usize = 24;
/// The longest ending that every classifier of features sees.
const SHORT_ENDING: u8 = 3;

/// What a key is made of, beside the word's own tag.
#[derive(Clone, Copy)]
enum Template {
    Ending,
    Form,
    Lemma,
    Capitals,
    Label,
    LabelAndEnding,
    LabelAndForm,
    HeadTag,
    HeadEnding,
    PreviousForm,
    PreviousEnding,
    NextTag,
    NextEnding,
    Child,
    ChildForm,
    ChildEnding,
    SiblingForm,
    SiblingEnding,
    Stem,
}

/// Hashes of a word's end. Characters are taken from the last, so that each hash leads to the next.
#[derive(Clone, Copy, Debug)]
struct Spelling<const ENDINGS: usize> {
    /// Of its last character, its last two, and so on.
    endings: [u32; ENDINGS],
    whole: u32,
    /// Up to [`LONGEST_HASHED`].
    length: usize,
}

impl<const ENDINGS: usize> Spelling<ENDINGS> {
    const EMPTY: Self = Self {
        endings: [0; ENDINGS],
        whole: SEED,
        length: 0,
    };

    #[inline(always)]
    fn of(form: &str) -> Self {
        let mut spelling = Self::EMPTY;
        (spelling.whole, spelling.length) = hash_from_end(form, &mut spelling.endings);
        spelling
    }
}

/// The hash of a word and its length. The hashes of its shortest endings go to `endings`.
#[inline(never)]
fn hash_from_end(form: &str, endings: &mut [u32]) -> (u32, usize) {
    let mut hash = SEED;
    let mut length = 0;
    for character in form.chars().rev() {
        hash = mix(hash, classify(character).folded);
        if let Some(ending) = endings.get_mut(length) {
            *ending = hash;
        }
        length += 1;
        if length == LONGEST_HASHED {
            break;
        }
    }
    (hash, length)
}

/// The spelling of each node of a sentence. Where there is room for them, a word need not be hashed again
/// for each of its neighbours and relatives.
#[cfg(feature = "std")]
#[derive(Clone, Debug, Default)]
pub struct Spellings(alloc::vec::Vec<Spelling<{ Script::LONGEST_ENDING }>>);

#[cfg(feature = "std")]
impl Spellings {
    pub(crate) fn fill(&mut self, source: Source, words: usize) {
        self.0.clear();
        self.0.push(Spelling::EMPTY);
        self.0
            .extend((0..words).map(|index| Spelling::of(source.form(index))));
    }

    #[inline(always)]
    fn at(&self, position: Position) -> &Spelling<{ Script::LONGEST_ENDING }> {
        self.0
            .get(usize::from(position))
            .unwrap_or(&Spelling::EMPTY)
    }
}

/// A word in its tree.
#[allow(missing_debug_implementations, reason = "only the trainer meets it")]
pub struct Context<'a> {
    source: Source<'a>,
    nodes: &'a [Node],
    position: Position,
    node: &'a Node,
    /// Counted from 1.
    tag: u32,
    form: &'a str,
    spelling: Spelling<{ Script::LONGEST_ENDING }>,
    #[cfg(feature = "std")]
    spellings: Option<&'a Spellings>,
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub(crate) fn new(source: Source<'a>, nodes: &'a [Node], position: Position) -> Self {
        Self::spelt_by(Spelling::of, source, nodes, position)
    }

    /// The same, given the sentence's spellings.
    #[cfg(feature = "std")]
    #[inline(always)]
    pub(crate) fn among(
        spellings: &'a Spellings,
        source: Source<'a>,
        nodes: &'a [Node],
        position: Position,
    ) -> Self {
        Self {
            spellings: Some(spellings),
            ..Self::spelt_by(|_| *spellings.at(position), source, nodes, position)
        }
    }

    #[inline(always)]
    fn spelt_by(
        spell: impl FnOnce(&str) -> Spelling<{ Script::LONGEST_ENDING }>,
        source: Source<'a>,
        nodes: &'a [Node],
        position: Position,
    ) -> Self {
        let form = source.form(usize::from(position).wrapping_sub(1));
        let node = nodes.get(usize::from(position));
        let node = node.unwrap_or(&Node::UNATTACHED);
        Self {
            source,
            nodes,
            position,
            node,
            tag: node.tag.into(),
            form,
            spelling: spell(form),
            #[cfg(feature = "std")]
            spellings: None,
        }
    }

    /// The word as it is written.
    pub fn form(&self) -> &'a str {
        self.form
    }

    /// Its tag, counted from 0.
    pub fn tag(&self) -> usize {
        (self.tag as usize).wrapping_sub(1)
    }

    /// The key of each of its endings, from the empty one to the whole word, with the
    /// [`Script::strip`] that takes that ending off.
    #[inline(always)]
    pub fn each_ending_key(&self, mut visit: impl FnMut(u32, u8)) {
        visit(self.key(Template::Ending, SEED), 0);
        let endings = self.spelling.endings.iter().take(self.spelling.length);
        for (strip, &ending) in (1..).zip(endings) {
            visit(self.key(Template::Ending, ending), strip);
        }
        visit(self.key(Template::Form, self.spelling.whole), Script::WHOLE);
    }

    /// The other keys that bear on its lemma. What they read must be in its [signature](lemma_signature).
    pub fn lemma_keys(&self) -> [u32; 3] {
        let label = self.node.label.into();
        [
            self.capitals_key(),
            self.key(Template::LabelAndForm, mix(self.spelling.whole, label)),
            self.key(Template::Label, label),
        ]
    }

    /// The key that says that a word with its tag is known to have this lemma.
    pub fn key_of_lemma(&self, lemma: &Lemma) -> u32 {
        let [stem, suffix] = lemma.parts();
        if suffix.is_empty() && stem.len() == self.form.len() {
            return self.key(Template::Lemma, self.spelling.whole);
        }
        let characters = suffix.chars().rev().chain(stem.chars().rev());
        let folded = characters.map(|character| classify(character).folded);
        self.key(Template::Lemma, folded.take(LONGEST_HASHED).fold(SEED, mix))
    }

    /// The keys that bear on its features and need no arc.
    #[inline(always)]
    pub fn each_word_key(&self, mut visit: impl FnMut(u32)) {
        self.each_ending_key(|key, strip| {
            if strip <= SHORT_ENDING || strip == Script::WHOLE {
                visit(key);
            }
        });
        visit(self.capitals_key());

        let previous = self.position.wrapping_sub(1);
        let spelling = self.spelling_at(previous);
        visit(self.key(Template::PreviousForm, spelling.whole));
        visit(self.key(Template::PreviousEnding, self.pair(previous, &spelling)));

        let next = self.position.wrapping_add(1);
        let spelling = self.spelling_at(next);
        visit(self.key(Template::NextTag, self.node_at(next).tag.into()));
        visit(self.key(Template::NextEnding, self.pair(next, &spelling)));
    }

    /// More such keys, for a word that training may not have met, and whose tag may be wrong. They are
    /// its longer endings, its stems, which its other forms share, and all these again without the tag.
    #[inline(never)]
    pub fn each_new_word_key(&self, visit: &mut dyn FnMut(u32)) {
        let untagged = Self { tag: 0, ..*self };
        untagged.each_ending_key(|key, _| visit(key));
        self.each_ending_key(|key, strip| {
            if strip > SHORT_ENDING && strip != Script::WHOLE {
                visit(key);
            }
        });
        let mut stem = self.form.chars();
        for _ in 0..=SHORT_ENDING {
            let (hash, length) = hash_from_end(stem.as_str(), &mut []);
            if length > 1 {
                visit(self.key(Template::Stem, hash));
                visit(untagged.key(Template::Stem, hash));
            }
            stem.next_back();
        }
    }

    /// The same word as it would be if training had not met it, and the tagger had given it this tag,
    /// counted from 0.
    pub fn as_new_word(&self, tag: usize) -> Self {
        let mut new = Self {
            tag: tag as u32 + 1,
            ..*self
        };
        new.spelling.whole = SEED;
        new
    }

    /// The keys that come from the tree, each with the relation of the dependent that it tells of,
    /// if any. It looks only at dependents whose relations are `is_telling`.
    #[inline(always)]
    pub fn each_tree_key(
        &self,
        is_telling: impl Fn(u16) -> bool,
        mut visit: impl FnMut(u32, Option<u16>),
    ) {
        let label = self.node.label.into();
        let [_, last_two, ..] = self.spelling.endings;
        let head = self.node_at(self.node.head);
        let head_ending = self.pair(self.node.head, &self.spelling_at(self.node.head));
        for (template, value) in [
            (Template::Label, label),
            (Template::LabelAndEnding, mix(last_two, label)),
            (Template::LabelAndForm, mix(self.spelling.whole, label)),
            (Template::HeadTag, label << 16 | u32::from(head.label)),
            (Template::HeadEnding, mix(head_ending, label)),
        ] {
            visit(self.key(template, value), None);
        }

        // An auxiliary agrees with a subject that is its sibling, and so may a verb after "and".
        for (parent, form_template, ending_template, role) in [
            (self.node, Template::ChildForm, Template::ChildEnding, 0),
            (head, Template::SiblingForm, Template::SiblingEnding, label),
        ] {
            let mut position = parent.first_child;
            for _ in 0..MOST_RELATIVES {
                let Some(relative) = self.nodes.get(usize::from(position)) else {
                    break;
                };
                if position != self.position && is_telling(relative.label) {
                    let labels = role << 16 | u32::from(relative.label);
                    let spelling = self.spelling_at(position);
                    let [last, _] = spelling.endings;
                    let ending = mix(last, relative.tag.into());
                    for key in [
                        self.key(Template::Child, labels),
                        self.key(form_template, mix(spelling.whole, labels)),
                        self.key(ending_template, mix(ending, labels)),
                    ] {
                        visit(key, Some(relative.label));
                    }
                }
                position = relative.next_sibling;
            }
        }
    }

    /// Whether it starts the sentence, and which of its first two characters are capitals.
    fn capitals_key(&self) -> u32 {
        let mut bits = 2 | u32::from(self.position == 1);
        for character in self.form.chars().take(2) {
            bits = bits << 1 | u32::from(classify(character).class == Class::Upper);
        }
        self.key(Template::Capitals, bits)
    }

    #[inline(always)]
    fn key(&self, template: Template, value: u32) -> u32 {
        mix(mix(value, template as u32), self.tag)
    }

    /// Another word's tag and last two characters.
    fn pair(&self, position: Position, spelling: &Spelling<2>) -> u32 {
        let [_, last_two] = spelling.endings;
        mix(last_two, self.node_at(position).tag.into())
    }

    fn node_at(&self, position: Position) -> &'a Node {
        let node = self.nodes.get(usize::from(position));
        node.unwrap_or(&Node::UNATTACHED)
    }

    /// That of the empty string, if no word is there.
    #[cfg_attr(feature = "std", inline(always))]
    fn spelling_at(&self, position: Position) -> Spelling<2> {
        #[cfg(feature = "std")]
        if let Some(spellings) = self.spellings {
            let known = spellings.at(position);
            let [last, last_two, ..] = known.endings;
            return Spelling {
                endings: [last, last_two],
                whole: known.whole,
                length: known.length,
            };
        }
        let index = usize::from(position).wrapping_sub(1);
        let is_word = index < self.nodes.len().saturating_sub(1);
        Spelling::of(if is_word { self.source.form(index) } else { "" })
    }
}

/// All that a word's lemma depends on, as one number, unless its form is too long for that.
#[cfg(feature = "std")]
#[inline(always)]
pub(crate) fn lemma_signature(form: &str, node: &Node, position: Position) -> Option<u128> {
    const LONGEST_FORM: usize = 12;
    let form = Some(form.as_bytes()).filter(|form| form.len() <= LONGEST_FORM)?;
    let length_and_place = (form.len() as u8) << 1 | u8::from(position == 1);
    let [low, high] = node.label.to_le_bytes();
    let rest = u32::from_le_bytes([low, high, node.tag, length_and_place]);
    let append = |bytes: u128, &byte: &u8| bytes << 8 | u128::from(byte);
    Some(form.iter().fold(0, append) << 32 | u128::from(rest))
}
