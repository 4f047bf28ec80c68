//! Finds where clauses start. A joining word says so, and so does the tree, and either is enough.

use super::passage::{Passage, Set, only};
use super::unit::{Relation, Tag};
use crate::format::Role;
use crate::parsers::Analysis;
use crate::words::node::Position;

/// Sets of a passage's units.
#[derive(Default)]
pub(super) struct Division {
    /// Those before which a clause may start.
    pub starts: Set,
    /// Those before which a subordinate one does, such as "when I get home".
    pub subordinate: Set,
    /// Those that follow a full stop or the like.
    pub after_stops: Set,
    /// Those of relative clauses, such as "that is off".
    pub relative: Set,
}

impl Division {
    pub fn of(passage: &Passage, tree: &Analysis) -> Self {
        let stops = passage.markers(Role::Stop);
        let after_stops = stops << 1;
        let mut division = Self {
            starts: after_stops,
            after_stops,
            ..Self::default()
        };
        for role in [Role::And, Role::Or, Role::But] {
            division.starts |= passage.markers(role);
        }
        for unit in passage.units.iter().filter(|unit| unit.start.byte == 0) {
            division.add_subtree(unit.start.word, unit.tag, unit.relation, passage, tree);
        }
        if division.starts != 0 {
            let starts_of_words = passage.units_that(&|unit| unit.start.byte == 0);
            division.starts &= starts_of_words & !stops & !passage.inner_gaps();
        }
        division
    }

    /// Parts a word's subtree from the rest, if it is a clause or a conjunct.
    fn add_subtree(
        &mut self,
        word: Position,
        tag: Tag,
        relation: Relation,
        passage: &Passage,
        tree: &Analysis,
    ) {
        let has_subject =
            || children(tree, word).any(|child| Relation::of(tree, child) == Relation::Subject);
        let is_subordinator = |child| {
            Relation::of(tree, child) == Relation::Marker
                && Tag::of(tree, child) == Tag::Subordinator
        };
        let is_subordinate =
            relation == Relation::AdverbialClause && children(tree, word).any(is_subordinator);
        let first_word = || first_below(tree, word);
        if relation == Relation::RelativeClause {
            let words = first_word()..=last_below(tree, word);
            self.relative |= passage.units_that(&|unit| words.contains(&unit.start.word));
        }
        let is_apart = match relation {
            // With neither a verb nor a comma, a conjunct is more often the parser's mistake.
            Relation::Conjunct => {
                let follows_comma = Tag::of(tree, first_word()) == Tag::Punctuation;
                // A list ends with "and" or "or". One last word after a comma only followed a pause.
                let is_afterthought = first_word().saturating_add(1) == word
                    && last_below(tree, word) == word
                    && passage.markers(Role::And) | passage.markers(Role::Or) == 0;
                tag == Tag::Verb || has_subject() || (follows_comma && !is_afterthought)
            }
            Relation::Parataxis if is_misread_object(tree, word) => false,
            Relation::Parataxis => tag == Tag::Verb || has_subject(),
            Relation::AdverbialClause => is_subordinate || has_subject(),
            _ => false,
        };
        if !is_apart {
            return;
        }
        let first = unit_of(passage, first_word());
        self.starts |= first;
        if is_subordinate {
            self.subordinate |= first;
        }
        if word < tree.node(word).head {
            self.starts |= unit_of(passage, last_below(tree, word).saturating_add(1));
        }
    }
}

/// Whether a clause comes straight after a verb, and starts as its object would. In "change the light
/// colour", a parser may take "colour" for what the light does.
fn is_misread_object(tree: &Analysis, word: Position) -> bool {
    let head = tree.node(word).head;
    let first = first_below(tree, word);
    Tag::of(tree, head) == Tag::Verb
        && first == head.saturating_add(1)
        && matches!(Tag::of(tree, first), Tag::Lead | Tag::Noun)
        && children(tree, word).all(|child| Relation::of(tree, child) != Relation::Auxiliary)
}

fn children<'t>(tree: &'t Analysis, word: Position) -> impl Iterator<Item = Position> + 't {
    let all = core::iter::successors(Some(tree.node(word).first_child), |&child| {
        Some(tree.node(child).next_sibling)
    });
    all.take_while(|&child| tree.is_word(child))
}

/// The first word of a word's subtree, if no arcs cross.
fn first_below(tree: &Analysis, mut word: Position) -> Position {
    while tree.node(word).first_child < word {
        word = tree.node(word).first_child;
    }
    word
}

/// And the last.
fn last_below(tree: &Analysis, mut word: Position) -> Position {
    while tree.is_word(tree.node(word).last_child) && tree.node(word).last_child > word {
        word = tree.node(word).last_child;
    }
    word
}

/// The set of the first unit that is in a word, or after it.
fn unit_of(passage: &Passage, word: Position) -> Set {
    let first = passage
        .units
        .iter()
        .position(|unit| unit.start.word >= word);
    first.map_or(0, |unit| only(unit as u8))
}
