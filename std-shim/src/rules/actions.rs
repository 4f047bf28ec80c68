//! From an action's tests to the core's items.

use arclet_core::internal::format::{
    self, ActionRule, FIRST_PATTERN, Item, Kind, Link, MAX_PATTERNS, MAX_SLOTS, UNGATED,
};
use indexmap::IndexSet;

use super::compiler::{Compiler, MOST_RULES, too_many_rules};
use super::fault::{Fault, Outcome};
use super::lists::Lists;
use super::scanner::{Definitions, Scanner};
use super::word_tests::{Source, Term, Test};
use crate::blob::{NameList, section_bytes};

/// Takes action rules, one at a time. Most fields are those of [`format::Actions`].
pub(super) struct ActionCompiler<'m> {
    pub lists: Lists,
    names: IndexSet<String>,
    slots: IndexSet<String>,
    rules: Vec<ActionRule>,
    items: Vec<Item>,
    patterns: Compiler<'m>,
    /// As the file has them, so that one which comes twice is tested once.
    written_patterns: IndexSet<String>,
}

/// Reads the kinds of clause that an action is for, as in `(statement, negated command)`.
pub(super) fn clauses(scanner: &mut Scanner) -> Outcome<u16> {
    if !scanner.eat("(") {
        return Ok(Kind::Command.bit(false));
    }
    let mut bits = 0;
    loop {
        let is_negated = scanner.eat("negated ");
        let kind = match () {
            () if scanner.eat("command") => Kind::Command,
            () if scanner.eat("question") => Kind::Question,
            () if scanner.eat("statement") => Kind::Statement,
() if scanner.eat("report") => Kind::Report,
            () => return scanner.fail("expected `command`, `question`, `statement` or `report`, with `negated` before it or not"),
        };
        bits |= kind.bit(is_negated);
        if !scanner.eat(",") {
            return scanner.expect(")").map(|()| bits);
        }
    }
}

impl<'m> ActionCompiler<'m> {
    /// For rules that `model` is to carry.
    pub fn new(model: &arclet_core::Model<'m>) -> Self {
        Self {
            lists: Lists::new(),
            names: IndexSet::new(),
            slots: IndexSet::new(),
            rules: Vec::new(),
            items: Vec::new(),
            patterns: Compiler::new(model),
            written_patterns: IndexSet::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Compiles the rule that starts at `offset` in `file`. A fault spoils the compiler.
    pub fn add(
        &mut self,
        name: &str,
        clauses: u16,
        tests: &[Test],
        offset: usize,
        file: (&str, &Definitions),
    ) -> Outcome<()> {
        let fault = |problem| Err(Fault::at(offset, problem));
        if self.rules.len() == MOST_RULES {
            return Err(too_many_rules(offset));
        }
        if tests.iter().all(|test| test.link != Link::Required) {
            return fault("an action needs a test that has neither `?` nor `!`".into());
        }
        let terms = tests.iter().flat_map(|test| &test.sequences).flatten();
        let slots: IndexSet<_> = terms.filter_map(|term| term.slot).collect();
        if slots.len() > MAX_SLOTS {
            return fault(format!(
                "the action has more than the limit of {MAX_SLOTS} slots"
            ));
        }

        let start = self.items.len() as u16;
        for test in tests {
            for (number, sequence) in test.sequences.iter().enumerate() {
                let first = self.items.len();
                for term in sequence {
                    let item = self.item(term, file)?;
                    self.items.push(item);
                }
                self.items[first].link = if number == 0 { test.link } else { Link::Or };
            }
            if self.items.len() > u16::MAX.into() {
                return fault(format!(
                    "the actions have more than the limit of {} parts",
                    u16::MAX
                ));
            }
        }
        let name = self.names.insert_full(name.into()).0 as u16;
        self.rules.push(ActionRule {
            name,
            clauses,
            start,
            end: self.items.len() as u16,
        });
        Ok(())
    }

    fn item(&mut self, term: &Term, (text, definitions): (&str, &Definitions)) -> Outcome<Item> {
        let fault = |problem| Fault::at(term.offset, problem);
        let is_captured = term.slot.is_some();
        let list = match &term.source {
            Source::Edge(role) => *role as u16,
            Source::Words(words) => self.lists.use_words(words, is_captured, term.offset)?,
            Source::List(name) => {
                let list = self.lists.use_named(name, is_captured);
                list.ok_or_else(|| fault(format!("no list or pattern `{name}` is defined above")))?
            }
            Source::Pattern(place) => {
                let (number, is_new) = self
                    .written_patterns
                    .insert_full(text[place.clone()].into());
                if number == MAX_PATTERNS {
                    return Err(fault(format!(
                        "the actions have more than the limit of {MAX_PATTERNS} patterns over the tree"
                    )));
                }
                if is_new {
                    let pattern = Scanner::new(text, place.clone(), definitions).node()?;
                    self.patterns.add("", &pattern, term.offset)?;
                }
                if !self.patterns.captures().is_empty() {
                    return Err(fault("in an action, a pattern gives only its first word: put `=slot` after all of it".into()));
                }
                FIRST_PATTERN + number as u16
            }
        };
        let slot = match term.slot.map(|slot| self.slots.insert_full(slot.into()).0) {
            None => Item::NO_SLOT,
            Some(number) if number < Item::NO_SLOT.into() => number as u8,
            Some(_) => {
                return Err(fault(format!(
                    "the actions have more than the limit of {} names of slots",
                    Item::NO_SLOT
                )));
            }
        };
        Ok(Item {
            list,
            slot,
            link: term.link,
        })
    }

    /// For each pattern, the list that all its uses narrow down, if there is one.
    fn gates(&self) -> Vec<u16> {
        let mut gates = vec![None; self.patterns.len()];
        let mut narrowed = UNGATED;
        for item in &self.items {
            let is_filter = item.link >= Link::Also;
            let gate = if is_filter { narrowed } else { UNGATED };
            let pattern = usize::from(item.list.wrapping_sub(FIRST_PATTERN));
            if let Some(known) = gates.get_mut(pattern) {
                *known = Some(if known.is_none_or(|it| it == gate) {
                    gate
                } else {
                    UNGATED
                });
            }
            if !is_filter {
                // Patterns are tried in order, so one cannot wait for another's words.
                narrowed = if pattern < gates.len() {
                    UNGATED
                } else {
                    item.list
                };
            }
        }
        gates
            .into_iter()
            .map(|gate| gate.unwrap_or(UNGATED))
            .collect()
    }

    pub fn finish(self) -> Vec<u8> {
        let gates = self.gates();
        let lexicon = self.lists.finish();
        self.patterns.finish(|&patterns| {
            section_bytes(&format::Actions {
                names: NameList::from_iter(&self.names).names(),
                slots: NameList::from_iter(&self.slots).names(),
                rules: &self.rules,
                items: &self.items,
                phrases: &lexicon.phrases,
                longest_phrase: lexicon.longest_phrase,
                numbers: &lexicon.numbers,
                entries: NameList::from_iter(&lexicon.entries).names(),
                patterns,
                gates: &gates,
            })
        })
    }
}
