//! What a sentence asks for.

use core::fmt;
use core::ops::{Range, RangeInclusive};

use super::number::Number;
use super::tree::Tree;
use crate::actions::found::{Filled, Found};
use crate::actions::program::id_of;
use crate::actions::search::{Search, Subject, Trial};
use crate::actions::unit::Place;
use crate::format::{MAX_CAPTURES, Result};
use crate::text::input::Input;
use crate::text::source::Span;

impl<'a> Tree<'a> {
    /// For each clause in turn, the action of the first [rule](crate::Model::rules) that fits it.
    pub fn actions(&self) -> Actions<'_, 'a> {
        Actions {
            tree: self,
            search: Search::new(),
            ready: None,
        }
    }
}

/// The actions of a sentence, in its order. It ends after an error.
pub struct Actions<'t, 'a> {
    tree: &'t Tree<'a>,
    search: Search,
    ready: Option<Found>,
}

impl Actions<'_, '_> {
    /// Does a bounded piece of work: it reads one word, or tries one rule on one clause. Returns
    /// whether [`next`](Iterator::next) now has its answer, and will give it at once.
    pub fn step(&mut self) -> Result<bool> {
        if self.ready.is_none() {
            let subject = Subject {
                tree: &self.tree.analysis,
                actions: self.tree.actions,
                tree_rules: self.tree.rules,
            };
            self.search.step(&subject, &mut self.ready)?;
        }
        Ok(self.ready.is_some() || self.search.is_done())
    }

    /// Has it give every action rule that fits a clause, and no tree rule.
    #[doc(hidden)]
    pub fn exhaustive(mut self) -> Self {
        self.search.is_exhaustive = true;
        self
    }

    /// The rule that the last step tried, if any.
    #[doc(hidden)]
    pub fn trial(&self) -> Option<Trial> {
        self.search.trial
    }
}

impl<'t, 'a> Iterator for Actions<'t, 'a> {
    type Item = Result<Action<'t, 'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.step() {
                Ok(false) => {}
                Ok(true) => {
                    return Some(Ok(Action {
                        tree: self.tree,
                        found: self.ready.take()?,
                    }));
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl fmt::Debug for Actions<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Actions")
            .field("tree", self.tree)
            .finish_non_exhaustive()
    }
}

/// Something that a clause asks for.
#[derive(Clone, Copy)]
pub struct Action<'t, 'a> {
    tree: &'t Tree<'a>,
    found: Found,
}

impl<'t, 'a> Action<'t, 'a> {
    /// The name of its rule.
    pub fn name(&self) -> &'a str {
        let name = match &self.found {
            Found::Words { name, .. } => self.tree.actions.names.get((*name).into()),
            Found::Tree(found) => self.tree.rules.names().get(found.rule),
        };
        name.unwrap_or_default()
    }

    /// The constant that `arclet names` gives that name.
    pub fn id(&self) -> u32 {
        id_of(self.name())
    }

    /// From 0 to 255, for a rule that accounts for all that the clause says. A tree rule has the
    /// lowest [confidence](crate::Word::confidence) of the words that it captured.
    pub fn confidence(&self) -> u8 {
        match &self.found {
            Found::Words { confidence, .. } => *confidence,
            Found::Tree(found) => {
                let words = found
                    .captures
                    .iter()
                    .filter_map(|&id| self.tree.word(id.into()));
                words.map(|word| word.confidence()).min().unwrap_or(u8::MAX)
            }
        }
    }

    /// The slot that `arclet names` gives this constant, if the clause fills it.
    pub fn slot(&self, id: u32) -> Option<Slot<'t, 'a>> {
        self.slots().find(|slot| slot.id() == id)
    }

    /// The slots that the clause fills.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'t, 'a>> {
        (0..MAX_CAPTURES).filter_map(|number| self.nth_slot(number))
    }

    fn nth_slot(&self, number: usize) -> Option<Slot<'t, 'a>> {
        let tree = self.tree;
        match &self.found {
            Found::Words { slots, .. } => {
                let filled = (*slots.get(number)?)?;
                Some(Slot {
                    tree,
                    name: tree.actions.slots.get(filled.slot.into())?,
                    filled,
                })
            }
            Found::Tree(found) => {
                let word = *found.captures.get(number)?;
                let length = tree.word(word.into())?.form().len();
                let filled = Filled {
                    slot: 0,
                    start: Place { word, byte: 0 },
                    end: Place {
                        word,
                        byte: length as u16,
                    },
                    meaning: u16::MAX,
                    number: None,
                };
                Some(Slot {
                    tree,
                    name: tree.rules.capture_name(found.rule, number)?,
                    filled,
                })
            }
        }
    }
}

impl fmt::Debug for Action<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.name())?;
        f.debug_list().entries(self.slots()).finish()
    }
}

/// A phrase that an action is about, such as its place or its level.
#[derive(Clone, Copy)]
pub struct Slot<'t, 'a> {
    tree: &'t Tree<'a>,
    name: &'a str,
    filled: Filled,
}

impl<'a> Slot<'_, 'a> {
    /// What the rule calls it.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The constant that `arclet names` gives that name.
    pub fn id(&self) -> u32 {
        id_of(self.name)
    }

    /// Its value, if it is a number. A duration is in seconds, and a time in seconds since midnight.
    pub fn number(&self) -> Option<Number> {
        self.filled.number.map(i64::from_le_bytes).map(Number)
    }

    /// Its value, if it is from a list: the first of its synonyms.
    pub fn entry(&self) -> Option<&'a str> {
        self.tree.actions.entry(self.filled.meaning)
    }

    /// The constant that `arclet names` gives that entry.
    pub fn entry_id(&self) -> Option<u32> {
        self.entry().map(id_of)
    }

    /// The [ids](crate::Word::id) of its words.
    pub fn words(&self) -> RangeInclusive<usize> {
        self.filled.start.word.into()..=self.filled.end.word.into()
    }

    /// Its bytes in the text, if the input was text.
    pub fn span(&self) -> Option<Range<usize>> {
        let offset = |place: Place, whole: fn(&Span) -> u32| {
            let span = self
                .tree
                .analysis
                .source
                .span(usize::from(place.word).wrapping_sub(1))?;
            Some(match span.piece {
                Span::AS_WRITTEN => span.start as usize + usize::from(place.byte),
                _ => whole(span) as usize,
            })
        };
        Some(
            offset(self.filled.start, |span| span.start)?..offset(self.filled.end, |span| {
                span.end
            })?,
        )
    }

    /// The phrase as it is written, if the input was text.
    pub fn text(&self) -> Option<&'a str> {
        match self.tree.analysis.source.input {
            Input::Text(text) | Input::Line(text) | Input::Spaced(text) => text.get(self.span()?),
            Input::Words(_) => None,
        }
    }

    /// How many bytes of its first word are before it, and of its last after it.
    #[doc(hidden)]
    pub fn margins(&self) -> [usize; 2] {
        let Filled { start, end, .. } = self.filled;
        let last = self.tree.analysis.form(end.word);
        [
            start.byte.into(),
            last.len().saturating_sub(end.byte.into()),
        ]
    }
}

/// As `level=75` or `place=living room`.
impl fmt::Debug for Slot<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.number(), self.entry().or(self.text())) {
            (Some(number), _) => write!(f, "{}={number}", self.name),
            (None, Some(text)) => write!(f, "{}={text}", self.name),
            (None, None) => write!(f, "{}={:?}", self.name, self.words()),
        }
    }
}
