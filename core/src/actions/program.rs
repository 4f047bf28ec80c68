//! Compiled action rules, checked once.

use crate::format::{
    self, ActionRule, Blob, Feature, Item, Link, MAX_PATTERNS, MAX_SEQUENCE, Names, Phrase, Result,
    require,
};
use crate::rules::Program;
use crate::text::character::{SEED, mix};

/// The number that stands for a name in generated source. It depends on the name alone, so firmware
/// still knows its actions after an update has added or moved rules. It fits a C `int`.
pub fn id_of(name: &str) -> u32 {
    name.bytes().map(u32::from).fold(SEED, mix) >> 1
}

/// A checked [`format::Actions`].
#[derive(Clone, Copy)]
pub(crate) struct ActionProgram<'a> {
    pub names: Names<'a>,
    pub slots: Names<'a>,
    pub rules: &'a [ActionRule],
    items: &'a [Item],
    phrases: &'a [Phrase],
    pub longest_phrase: usize,
    numbers: &'a [i32],
    entries: Names<'a>,
    pub patterns: Program<'a>,
    pub gates: &'a [u16],
}

impl<'a> ActionProgram<'a> {
    const EMPTY: Self = Self {
        names: Names::EMPTY,
        slots: Names::EMPTY,
        rules: &[],
        items: &[],
        phrases: &[],
        longest_phrase: 0,
        numbers: &[],
        entries: Names::EMPTY,
        patterns: Program::EMPTY,
        gates: &[],
    };

    /// A blob's action rules, if this build can run them.
    #[inline(never)]
    pub fn load(blob: &Blob<'a>) -> Result<Self> {
        let program = blob.load(Self::new)?.unwrap_or(Self::EMPTY);
        if program.patterns.needs_morphology() {
            Feature::Morphology.require()?;
        }
        Ok(program)
    }

    fn new(stored: &format::Actions<'a>) -> Option<Self> {
        require(stored.phrases.is_sorted_by(|a, b| a.hash <= b.hash))?;
        require(
            stored.gates.len() == stored.patterns.names.len() && stored.gates.len() <= MAX_PATTERNS,
        )?;
        let has_slot = |item: &Item| usize::from(item.slot) < stored.slots.len();
        require(
            stored
                .items
                .iter()
                .all(|item| item.slot == Item::NO_SLOT || has_slot(item)),
        )?;
        require(runs(stored.items, Link::Or).all(|sequence| sequence.len() <= MAX_SEQUENCE))?;
        for rule in stored.rules {
            require(usize::from(rule.name) < stored.names.len())?;
            let items = stored.items.get(rule.start.into()..rule.end.into())?;
            require(items.first()?.link <= Link::Forbidden)?;
        }
        Some(Self {
            names: stored.names,
            slots: stored.slots,
            rules: stored.rules,
            items: stored.items,
            phrases: stored.phrases,
            longest_phrase: stored.longest_phrase.into(),
            numbers: stored.numbers,
            entries: stored.entries,
            patterns: Program::new(&stored.patterns)?,
            gates: stored.gates,
        })
    }

    pub fn items(&self, rule: &ActionRule) -> &'a [Item] {
        let items = self.items.get(rule.start.into()..rule.end.into());
        items.unwrap_or_default()
    }

    /// The phrases that have this hash: one for each list that holds it.
    pub fn phrases(&self, hash: u32) -> impl Iterator<Item = &'a Phrase> + use<'a> {
        let first = self.phrases.partition_point(|phrase| phrase.hash < hash);
        let from_there = self.phrases.get(first..).unwrap_or_default();
        from_there.iter().take_while(move |it| it.hash == hash)
    }

    /// The number that a phrase means, in thousandths.
    pub fn number(&self, meaning: u16) -> Option<i64> {
        Some((*self.numbers.get(usize::from(meaning))?).into())
    }

    /// The entry of a list that it stands for, if it means no number.
    pub fn entry(&self, meaning: u16) -> Option<&'a str> {
        self.entries
            .get(usize::from(meaning).checked_sub(self.numbers.len())?)
    }
}

/// Cuts items before each whose link is `weakest`, or one that is declared before that: into tests at
/// [`Link::Forbidden`], and into sequences at [`Link::Or`].
pub(super) fn runs(mut items: &[Item], weakest: Link) -> impl Iterator<Item = &[Item]> {
    core::iter::from_fn(move || {
        let (_, others) = items.split_first()?;
        let more = others.iter().take_while(|item| item.link > weakest).count();
        let (run, rest) = items.split_at_checked(1 + more)?;
        items = rest;
        Some(run)
    })
}
