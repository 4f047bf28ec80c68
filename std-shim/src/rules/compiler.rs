//! From patterns to the core's expressions.

use std::collections::HashMap;

use arclet_core::internal::format::{
    self, Edge, Expression, MAX_CAPTURES, MAX_EXPRESSIONS, Operation,
};

use super::automaton::Automaton;
use super::fault::{Fault, Outcome};
use super::names::Names;
use super::pattern::{Pattern, Value};
use super::scanner::too_many_parts;
use crate::blob::NameList;

/// With the limits of one rule, this keeps every number within 16 bits.
pub(super) const MOST_RULES: usize = 512;

/// Takes patterns, one at a time. Most fields are those of [`format::Rules`].
#[derive(Default)]
pub(super) struct Compiler<'m> {
    /// The model's. One with no tagger has none, and takes any tag.
    tags: Vec<&'m str>,
    labels: Vec<&'m str>,
    features: Vec<&'m str>,
    has_lemmas: bool,
    /// Where the rule in hand starts in the text.
    offset: usize,

    names: Vec<String>,
    captures: Vec<String>,
    starts: Vec<format::Rule>,
    expressions: Vec<Expression>,
    edges: Vec<Edge>,
    /// The start of each regular expression's automaton.
    automata: HashMap<String, u16>,
}

impl<'m> Compiler<'m> {
    /// For rules that `model` is to carry.
    pub fn new(model: &arclet_core::Model<'m>) -> Self {
        Self {
            tags: model.tags().collect(),
            labels: model.labels().collect(),
            features: model.features().collect(),
            has_lemmas: model.has_lemmas(),
            ..Self::default()
        }
    }

    /// Compiles a rule that starts at `offset`. A fault spoils the compiler.
    pub fn add(&mut self, name: &str, pattern: &Pattern, offset: usize) -> Outcome<()> {
        if self.len() == MOST_RULES {
            return Err(too_many_rules(offset));
        }
        let start = self.end();
        self.offset = offset;
        self.names.push(name.into());
        self.starts.push(start);
        self.emit(pattern, start, false)?;
        Ok(())
    }

    /// How many rules it has.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The names of the captures of them all.
    pub fn captures(&self) -> &[String] {
        &self.captures
    }

    /// Lends the compiled rules to `write`.
    pub fn finish<T>(mut self, write: impl FnOnce(&format::Rules) -> T) -> T {
        self.starts.push(self.end());
        write(&format::Rules {
            names: NameList::from_iter(&self.names).names(),
            captures: NameList::from_iter(&self.captures).names(),
            starts: &self.starts,
            expressions: &self.expressions,
            edges: &self.edges,
        })
    }

    /// Where the next rule would start.
    fn end(&self) -> format::Rule {
        format::Rule {
            expressions: self.expressions.len() as u16,
            captures: self.captures.len() as u16,
        }
    }

    /// Adds a pattern to the rule at `start`, and returns whether it has captures.
    fn emit(&mut self, pattern: &Pattern, start: format::Rule, is_negated: bool) -> Outcome<bool> {
        let number = self.expressions.len();
        if number - usize::from(start.expressions) == MAX_EXPRESSIONS {
            return Err(too_many_parts(self.offset));
        }
        // It comes before its operands, and is filled in after them.
        let mut expression = Expression {
            operation: Operation::Any,
            has_captures: false,
            argument: 0,
        };
        self.expressions.push(expression);
        match *pattern {
            Pattern::Leaf(operation) => expression.operation = operation,
            Pattern::Test {
                operation,
                ref value,
                offset,
            } => {
                expression.operation = operation;
                expression.argument = self
                    .automaton(operation, value)
                    .map_err(|problem| Fault::at(offset, problem))?;
            }
            Pattern::Capture { offset, .. } if is_negated => {
                return Err(Fault::at(
                    offset,
                    "a word that must not be there cannot be captured",
                ));
            }
            Pattern::Capture { name, offset } => {
                expression.operation = Operation::Capture;
                expression.has_captures = true;
                expression.argument = self
                    .capture(name, start)
                    .map_err(|problem| Fault::at(offset, problem))?;
            }
            Pattern::Unary(operation, ref operand) => {
                expression.operation = operation;
                expression.has_captures =
                    self.emit(operand, start, is_negated || operation == Operation::Not)?;
            }
            Pattern::Ordered(order, ref operand) => {
                expression.operation = Operation::Ordered;
                expression.argument = order;
                expression.has_captures = self.emit(operand, start, is_negated)?;
            }
            Pattern::Binary(operation, ref operands) => {
                let [first, second] = &**operands;
                expression.operation = operation;
                expression.has_captures = self.emit(first, start, is_negated)?;
                expression.argument = self.end().expressions - start.expressions;
                expression.has_captures |= self.emit(second, start, is_negated)?;
            }
        }
        self.expressions[number] = expression;
        Ok(expression.has_captures)
    }

    /// The number of a capture in the rule at `start`.
    fn capture(&mut self, name: &str, start: format::Rule) -> Result<u16, String> {
        let names = &self.captures[start.captures.into()..];
        if let Some(number) = names.iter().position(|known| known == name) {
            return Ok(number as u16);
        }
        let number = names.len();
        if number == MAX_CAPTURES {
            return Err(format!(
                "the rule has more than the limit of {MAX_CAPTURES} captures"
            ));
        }
        self.captures.push(name.into());
        Ok(number as u16)
    }

    /// The first edge of the automaton that accepts a value.
    fn automaton(&mut self, operation: Operation, value: &Value) -> Result<u16, String> {
        let expression = value.expression();
        // The core reads words in the same way.
        let expression = expression.replace('’', "'");
        let automaton = Automaton::new(&expression)?;
        let written = value.to_string();
        match operation {
            Operation::Upos => Names::tags(&self.tags).check(&expression, &automaton, &written)?,
            Operation::Deprel => {
                Names::labels(&self.labels).check(&expression, &automaton, &written)?
            }
            Operation::Lemma if !self.has_lemmas => return Err(lacks("lemmas")),
            Operation::Feature if self.features.is_empty() => return Err(lacks("features")),
            Operation::Feature => {
                Names::features(&self.features).check(&expression, &automaton, &written)?
            }
            _ => {}
        }
        if let Some(&start) = self.automata.get(&expression) {
            return Ok(start);
        }
        let start = automaton.write(&mut self.edges)?;
        self.automata.insert(expression, start);
        Ok(start)
    }
}

pub(super) fn too_many_rules(offset: usize) -> Fault {
    Fault::at(
        offset,
        format!("there are more than the limit of {MOST_RULES} rules"),
    )
}

fn lacks(what: &str) -> String {
    format!("the model has no {what}; `arclet train --only-morphology` can give it some")
}
