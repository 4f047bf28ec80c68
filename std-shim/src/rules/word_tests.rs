//! The syntax of an action's tests, which `docs/actions.md` describes.
//!
//! The core knows only flat sequences, so alternatives inside a sequence are multiplied out here.

use std::collections::BTreeSet;
use std::ops::Range;

use arclet_core::internal::format::{Link, MAX_SEQUENCE, Role};

use super::fault::{Fault, Outcome};
use super::scanner::Scanner;

const MOST_SEQUENCES: usize = 64;

/// Something that must, may or must not be in a clause.
pub(super) struct Test<'p> {
    /// [`Link::Required`], [`Link::Optional`] or [`Link::Forbidden`].
    pub link: Link,
    pub sequences: Alternatives<'p>,
    /// Where the file has it.
    pub place: Range<usize>,
}

type Alternatives<'p> = Vec<Vec<Term<'p>>>;

#[derive(Clone)]
pub(super) struct Term<'p> {
    pub source: Source<'p>,
    pub slot: Option<&'p str>,
    /// That of a sequence's first term means nothing.
    pub link: Link,
    pub offset: usize,
}

/// Where a term's phrases come from.
#[derive(Clone)]
pub(super) enum Source<'p> {
    List(&'p str),
    Words(BTreeSet<&'p str>),
    /// The clause's start or end.
    Edge(Role),
    /// The words that fit the pattern which is there in the file.
    Pattern(Range<usize>),
}

impl<'p> Scanner<'p> {
    /// The tests from here to the statement's end.
    pub fn tests(&mut self) -> Outcome<Vec<Test<'p>>> {
        let mut tests = Vec::new();
        while !self.is_at_end() {
            // Where it stands alone, a named pattern may be several tests.
            if self.definition_ahead().is_some_and(|it| !it.is_of_tree) && self.is_lone_name() {
                self.count_part()?;
                tests.extend(self.named_pattern(Self::tests)?);
                continue;
            }
            let start = self.at;
            let link = match () {
                () if self.eat("!") => Link::Forbidden,
                () if self.eat("?") => Link::Optional,
                () => Link::Required,
            };
            let sequences = self.alternatives()?;
            let captured = sequences.iter().flatten().find(|term| term.slot.is_some());
            if let Some(term) = captured.filter(|_| link == Link::Forbidden) {
                return Err(Fault::at(
                    term.offset,
                    "a phrase that must not be there cannot be captured",
                ));
            }
            tests.push(Test {
                link,
                sequences,
                place: start..self.at,
            });
        }
        if tests.is_empty() {
            return self.fail("expected a test, such as a word or `@list`");
        }
        Ok(tests)
    }

    /// Whether the `@name` ahead has no sign after it that would make it part of a larger test.
    fn is_lone_name(&mut self) -> bool {
        let start = self.at;
        let is_lone =
            self.eat("@") && self.name("").is_ok() && !self.rest().starts_with(['|', '&', '=']);
        self.at = start;
        is_lone
    }

    /// `a | b | c`.
    fn alternatives(&mut self) -> Outcome<Alternatives<'p>> {
        let mut all = self.filtered()?;
        while self.eat("|") {
            for sequence in self.filtered()? {
                add_alternative(&mut all, sequence);
            }
            self.check_size(&all)?;
        }
        Ok(all)
    }

    /// `a & b & !c`, and then `=slot`.
    fn filtered(&mut self) -> Outcome<Alternatives<'p>> {
        let mut all = self.atom()?;
        while self.eat("&") {
            let link = if self.eat("!") {
                Link::AlsoNot
            } else {
                Link::Also
            };
            let start = self.at;
            let mut filters = self.atom()?;
            let is_phrase = |terms: &Vec<Term>| {
                matches!(
                    &terms[..],
                    [Term {
                        slot: None,
                        source: Source::List(_) | Source::Words(_) | Source::Pattern(_),
                        ..
                    }]
                )
            };
            if !filters.iter().all(is_phrase)
                || !all.iter().all(|terms| {
                    terms.iter().skip(1).all(|it| it.link >= Link::Also)
                        && !matches!(terms[0].source, Source::Edge(_))
                })
            {
                return Err(Fault::at(
                    start,
                    "`&` goes between words, lists and patterns over the tree",
                ));
            }
            filters.iter_mut().for_each(|terms| terms[0].link = link);
            if link == Link::AlsoNot {
                filters = vec![filters.concat()];
            }
            all = self.joined(&all, &filters)?;
        }
        if self.eat("=") {
            let slot = self.name("a name for the slot")?;
            for term in all
                .iter_mut()
                .flatten()
                .filter(|term| term.link < Link::Also)
            {
                if term.slot.replace(slot).is_some() {
                    return Err(Fault::at(term.offset, "a phrase can fill only one slot"));
                }
            }
        }
        Ok(all)
    }

    fn atom(&mut self) -> Outcome<Alternatives<'p>> {
        let rest = self.rest();
        let offset = self.at;
        let source =
            if let Some(phrase) = self.quoted()? {
                Source::Words([phrase].into())
            } else if rest.starts_with(['“', '”']) {
                return self.fail("a phrase goes between straight quotes");
            } else if self.eat("^") {
                Source::Edge(Role::Start)
            } else if self.eat("$") {
                Source::Edge(Role::End)
            } else if rest.starts_with('{') {
                self.attributes()?;
                Source::Pattern(offset..self.at)
            } else if rest.starts_with('(') && self.is_tree_pattern_after(&["("]) {
                self.node()?;
                Source::Pattern(offset..self.at)
            } else if let Some(definition) = self.definition_ahead() {
                self.count_part()?;
                if !definition.is_of_tree {
                    return self.named_pattern(Self::alternatives);
                }
                self.named_pattern(Self::pattern)?;
                Source::Pattern(offset..self.at)
            } else if self.eat("@") {
                Source::List(self.name("the name of a list")?)
            } else if self.eat("(") {
                self.count_part()?;
                let inside = self.alternatives()?;
                return if self.eat(")") {
                    Ok(inside)
                } else {
                    self.fail("expected `|` or `)`; a phrase of several words goes in quotes")
                };
            } else if self.eat("[") {
                self.count_part()?;
                return self.sequence();
            } else {
                match self.take_while(|next| {
                    next.is_alphanumeric()
                        || !next.is_ascii() && !next.is_whitespace()
                        || matches!(next, '\'' | '-' | '%')
                }) {
                    "" => return self.fail(
                        "expected a word, a \"phrase\", a `@list`, a `[sequence]` or a `{node}`",
                    ),
                    word => Source::Words([word].into()),
                }
            };
        Ok(vec![vec![Term {
            source,
            slot: None,
            link: Link::Next,
            offset,
        }]])
    }

    /// What follows `[`: parts in a row, of which those with `?` may be absent, and `...` for a gap.
    fn sequence(&mut self) -> Outcome<Alternatives<'p>> {
        let start = self.at;
        // Each sequence so far, and whether it has a gap at its end.
        let mut all = vec![(Vec::new(), false)];
        while !self.eat("]") {
            if self.eat("...") {
                all.iter_mut().for_each(|(_, has_gap)| *has_gap = true);
                continue;
            }
            if self.is_at_end() {
                return self.fail("expected `]`");
            }
            let is_optional = self.eat("?");
            let parts = self.alternatives()?;
            let mut longer = Vec::new();
            for (terms, has_gap) in all {
                for part in &parts {
                    let mut joined = [&terms[..], part].concat();
                    joined[terms.len()].link = if has_gap { Link::Later } else { Link::Next };
                    longer.push((joined, false));
                }
                longer.extend(is_optional.then_some((terms, has_gap)));
            }
            all = longer;
            self.check_size(all.iter().map(|(terms, _)| terms))?;
        }
        if all.iter().any(|(terms, _)| terms.is_empty()) {
            return Err(Fault::at(
                start,
                "a sequence needs a part that is not optional",
            ));
        }
        for (terms, _) in &all {
            let is_edge =
                |term: &&Term, edge| matches!(term.source, Source::Edge(role) if role == edge);
            let late_start = terms[1..].iter().find(|term| is_edge(term, Role::Start));
            let early_end = terms
                .iter()
                .rev()
                .skip(1)
                .find(|term| is_edge(term, Role::End));
            if let Some(term) = late_start.or(early_end) {
                return Err(Fault::at(
                    term.offset,
                    "`^` comes first in a sequence, and `$` last",
                ));
            }
        }
        Ok(all.into_iter().map(|(terms, _)| terms).collect())
    }

    /// Each of the first sequences, followed by each of the second.
    fn joined(
        &self,
        firsts: &Alternatives<'p>,
        seconds: &Alternatives<'p>,
    ) -> Outcome<Alternatives<'p>> {
        let pairs = firsts.iter().flat_map(|first| {
            seconds
                .iter()
                .map(move |second| [&first[..], second].concat())
        });
        let all = Vec::from_iter(pairs);
        self.check_size(&all)?;
        Ok(all)
    }

    fn check_size<'s>(&self, sequences: impl IntoIterator<Item = &'s Vec<Term<'p>>>) -> Outcome<()>
    where
        'p: 's,
    {
        for (number, sequence) in sequences.into_iter().enumerate() {
            if number == MOST_SEQUENCES {
                return self.fail(format!("the test can be met in more than the limit of {MOST_SEQUENCES} ways; put its words in lists"));
            }
            if sequence.len() > MAX_SEQUENCE {
                return self.fail(format!(
                    "the sequence is longer than the limit of {MAX_SEQUENCE} parts"
                ));
            }
        }
        Ok(())
    }
}

/// Words that are alternatives become one list, which the core finds at the cost of one.
fn add_alternative<'p>(all: &mut Alternatives<'p>, sequence: Vec<Term<'p>>) {
    if let Some([last]) = all.last_mut().map(|terms| &mut terms[..])
        && let [new] = &sequence[..]
        && let (Source::Words(known), Source::Words(more)) = (&mut last.source, &new.source)
        && last.slot == new.slot
    {
        known.extend(more);
    } else {
        all.push(sequence);
    }
}
