//! Where a model's rules fit a tree.

use core::fmt;

use super::tree::{Tree, Word};
use crate::format::Result;
use crate::rules::{Found, Search};

impl<'a> Tree<'a> {
    /// Where the [rules](crate::Model::rules) that the model carries fit this tree, rule by rule.
    pub fn matches(&self) -> Matches<'_, 'a> {
        Matches {
            tree: self,
            search: Search::new(),
        }
    }
}

/// The matches in a tree. It ends after an error.
pub struct Matches<'t, 'a> {
    tree: &'t Tree<'a>,
    search: Search,
}

impl<'t, 'a> Iterator for Matches<'t, 'a> {
    type Item = Result<Match<'t, 'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let tree = self.tree;
        let found = self.search.next(tree.rules, &tree.analysis)?;
        Some(found.map(|found| Match { tree, found }))
    }
}

impl fmt::Debug for Matches<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches")
            .field("tree", self.tree)
            .finish_non_exhaustive()
    }
}

/// A way in which a rule fits a tree.
#[derive(Clone, Copy)]
pub struct Match<'t, 'a> {
    tree: &'t Tree<'a>,
    found: Found,
}

impl<'t, 'a> Match<'t, 'a> {
    /// The rule's name.
    pub fn rule(&self) -> &'a str {
        self.tree
            .rules
            .names()
            .get(self.found.rule)
            .unwrap_or_default()
    }

    /// The word that was captured under this name.
    pub fn capture(&self, name: &str) -> Option<Word<'t, 'a>> {
        self.captures()
            .find(|(captured, _)| *captured == name)
            .map(|(_, word)| word)
    }

    /// Each name and its word, in the rule's order. An optional part that is absent captures nothing.
    pub fn captures(&self) -> impl Iterator<Item = (&'a str, Word<'t, 'a>)> + use<'t, 'a> {
        let tree = self.tree;
        let Found { rule, captures } = self.found;
        captures
            .into_iter()
            .enumerate()
            .filter_map(move |(number, position)| {
                let word = tree.word(position.into())?;
                Some((tree.rules.capture_name(rule, number)?, word))
            })
    }
}

impl fmt::Debug for Match<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.rule())?;
        f.debug_map().entries(self.captures()).finish()
    }
}
