//! Reads one statement of a rules file, a token at a time.

use std::collections::HashMap;
use std::ops::Range;

use arclet_core::internal::format::MAX_EXPRESSIONS;

use super::fault::{Fault, Outcome};

/// A named pattern.
pub(super) struct Definition {
    /// Where it is in the text.
    pub body: Range<usize>,
    /// Whether it is one over the tree, and not tests of words.
    pub is_of_tree: bool,
}

pub(super) type Definitions<'p> = HashMap<&'p str, Definition>;

pub(super) struct Scanner<'p> {
    /// The file, up to the statement's end.
    text: &'p str,
    pub at: usize,
    definitions: &'p Definitions<'p>,
    /// Counts parts, so that no statement can nest deeply enough to overflow the stack.
    parts: usize,
    /// Between a node's braces, `#` is a character like any other.
    pub is_in_node: bool,
}

pub(super) fn too_many_parts(offset: usize) -> Fault {
    Fault::at(
        offset,
        format!("the rule has more than the limit of {MAX_EXPRESSIONS} parts"),
    )
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

impl<'p> Scanner<'p> {
    pub fn new(text: &'p str, statement: Range<usize>, definitions: &'p Definitions<'p>) -> Self {
        Self {
            text: &text[..statement.end],
            at: statement.start,
            definitions,
            parts: 0,
            is_in_node: false,
        }
    }

    pub fn fail<T>(&self, problem: impl Into<String>) -> Outcome<T> {
        Err(Fault::at(self.at, problem))
    }

    /// Passes white space and comments, and returns what follows them.
    pub fn rest(&mut self) -> &'p str {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('#') && !self.is_in_node {
            rest = rest.trim_start_matches(|next| next != '\n').trim_start();
        }
        self.at = self.text.len() - rest.len();
        rest
    }

    /// What follows, white space included.
    pub fn raw_rest(&self) -> &'p str {
        &self.text[self.at..]
    }

    pub fn is_at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    /// Passes `token`, if it is next.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.eat(token) {
            Ok(())
        } else {
            self.fail(format!("expected `{token}`"))
        }
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'p str {
        let rest = self.rest();
        let length = rest.find(|next| !belongs(next)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn name(&mut self, what: &str) -> Outcome<&'p str> {
        match self.take_while(is_in_name) {
            "" => self.fail(format!("expected {what}")),
            name => Ok(name),
        }
    }

    /// What lies between double quotes, if one is next.
    pub fn quoted(&mut self) -> Outcome<Option<&'p str>> {
        let Some(inside) = self.rest().strip_prefix('"') else {
            return Ok(None);
        };
        match inside
            .find(['"', '\n'])
            .filter(|&end| inside[end..].starts_with('"'))
        {
            Some(length) => {
                self.at += length + 2;
                Ok(Some(&inside[..length]))
            }
            None => self.fail("the phrase has no closing `\"`"),
        }
    }

    /// Some parts compile to nothing, so the compiler has the last word on the limit.
    pub fn count_part(&mut self) -> Outcome<()> {
        self.parts += 1;
        if self.parts > 2 * MAX_EXPRESSIONS {
            Err(too_many_parts(self.at))
        } else {
            Ok(())
        }
    }

    /// The pattern that the `@name` ahead stands for, if it stands for one.
    pub fn definition_ahead(&mut self) -> Option<&'p Definition> {
        let name = self
            .rest()
            .strip_prefix('@')?
            .split(|next| !is_in_name(next))
            .next()?;
        self.definitions.get(name)
    }

    /// Whether a node is ahead, or the name of a pattern over the tree, after any of these signs.
    pub fn is_tree_pattern_after(&mut self, signs: &[&str]) -> bool {
        let start = self.at;
        while signs.iter().any(|sign| self.eat(sign)) {}
        let is_so =
            self.rest().starts_with('{') || self.definition_ahead().is_some_and(|it| it.is_of_tree);
        self.at = start;
        is_so
    }

    /// Passes `@name`, and has `read` read that pattern's body instead.
    pub fn named_pattern<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.expect("@")?;
        let start = self.at - 1;
        let name = self.name("the name of a pattern")?;
        // A body lies before its uses, so none can use itself.
        let Some(Definition { body, .. }) =
            self.definitions.get(name).filter(|it| it.body.end <= start)
        else {
            return Err(Fault::at(
                start,
                format!("no pattern `{name}` is defined above"),
            ));
        };
        let mut inner = Self::new(self.text, body.clone(), self.definitions);
        inner.parts = self.parts;
        let outcome = read(&mut inner)?;
        if !inner.is_at_end() {
            return Err(Fault::at(
                start,
                format!("the pattern `{name}` is more than can stand here"),
            ));
        }
        self.parts = inner.parts;
        Ok(outcome)
    }
}
