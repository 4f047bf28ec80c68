//! Compiles rules into the tables that the core matches by.

mod automaton;
mod syntax;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use arclet_core::internal::rules::{Edge, Expression, MAX_CAPTURES, MAX_EXPRESSIONS, Rule};
use arclet_core::internal::{Names, blob};

use self::automaton::Automaton;
use self::syntax::{Pattern, Scanner, Value};
use crate::writer::Writer;

/// With the limits of one rule, this keeps every number within 16 bits.
const MOST_RULES: usize = 512;

/// Compiled rules.
#[derive(Debug, Default)]
pub struct Rules {
    names: Vec<String>,
    captures: Vec<String>,
    starts: Vec<Rule>,
    expressions: Vec<Expression>,
    edges: Vec<Edge>,
}

pub(crate) static NONE: Rules = Rules {
    names: Vec::new(),
    captures: Vec::new(),
    starts: Vec::new(),
    expressions: Vec::new(),
    edges: Vec::new(),
};

/// Takes a rules file, a line at a time.
pub struct Compiler {
    /// A model with no tagger takes any tag.
    tags: Vec<String>,
    labels: Vec<String>,
    rules: Rules,
    /// The start of each regular expression's automaton.
    automata: HashMap<String, u16>,
}

impl Compiler {
    /// For a model that gives these tags and labels.
    pub fn new(tags: Vec<String>, labels: Vec<String>) -> Self {
        Self {
            tags,
            labels,
            rules: Rules::default(),
            automata: HashMap::new(),
        }
    }

    /// Compiles a line. An error gives the column, and spoils the compiler.
    pub fn add(&mut self, line: &str) -> Result<()> {
        let mut scanner = Scanner::new(line);
        let outcome = scanner.rule().and_then(|rule| {
            let Some((name, pattern)) = rule else {
                return Ok(());
            };
            scanner.at = 0;
            ensure!(
                self.rules.names.len() < MOST_RULES,
                "there are more than the limit of {MOST_RULES} rules"
            );
            let start = self.rules.end();
            self.rules.names.push(name.into());
            self.rules.starts.push(start);
            self.emit(&pattern, start, false, &mut scanner.at).map(drop)
        });
        outcome.with_context(|| format!("column {}", 1 + line[..scanner.at].chars().count()))
    }

    /// The rules. It is an error if there are none.
    pub fn finish(self) -> Result<Rules> {
        ensure!(!self.rules.is_empty(), "there are no rules");
        Ok(self.rules)
    }

    /// Returns whether the pattern captures. Keeps `place` at the offset of what could go wrong.
    fn emit(
        &mut self,
        pattern: &Pattern,
        start: Rule,
        is_negated: bool,
        place: &mut usize,
    ) -> Result<bool> {
        let own = self.rules.expressions.len();
        ensure!(
            own - usize::from(start.expressions) < MAX_EXPRESSIONS,
            "the rule has more than the limit of {MAX_EXPRESSIONS} parts"
        );
        self.rules.expressions.push(bytemuck::Zeroable::zeroed());
        let (operation, argument, captures) = match pattern {
            Pattern::Leaf(operation) => (*operation, 0, false),
            Pattern::Test {
                operation,
                value,
                at,
            } => {
                *place = *at;
                (*operation, self.automaton(*operation, *value)?, false)
            }
            Pattern::Capture { name, at } => {
                *place = *at;
                ensure!(
                    !is_negated,
                    "a word that must not be there cannot be captured"
                );
                let names = &self.rules.captures[start.captures.into()..];
                let number = names.iter().take_while(|known| known != name).count();
                ensure!(
                    number < MAX_CAPTURES,
                    "the rule has more than the limit of {MAX_CAPTURES} captures"
                );
                self.rules
                    .captures
                    .extend((number == names.len()).then(|| name.to_string()));
                (Expression::CAPTURE, number as u16, true)
            }
            Pattern::Unary(operation, operand) => (
                *operation,
                0,
                self.emit(
                    operand,
                    start,
                    is_negated || *operation == Expression::NOT,
                    place,
                )?,
            ),
            Pattern::Binary(operation, operands) => {
                let first = self.emit(&operands[0], start, is_negated, place)?;
                let second = self.rules.end().expressions - start.expressions;
                (
                    *operation,
                    second,
                    self.emit(&operands[1], start, is_negated, place)? || first,
                )
            }
        };
        self.rules.expressions[own] = Expression {
            operation,
            captures: captures.into(),
            argument,
        };
        Ok(captures)
    }

    fn automaton(&mut self, operation: u8, value: Value) -> Result<u16> {
        let (expression, shown) = match value {
            Value::Literal(text) => (regex_syntax::escape(text), text.into()),
            Value::Regex(text, ignores_case) => (
                [if ignores_case { "(?i)" } else { "" }, text].concat(),
                format!("/{text}/"),
            ),
        };
        // The core reads words in the same way.
        let expression = expression.replace('’', "'");
        let automaton = Automaton::new(&expression)?;
        let (kind, known) = match operation {
            Expression::UPOS => ("tag", &self.tags[..]),
            Expression::DEPREL => ("label", &self.labels[..]),
            _ => ("word", &[][..]),
        };
        // In a plain list of alternatives, a misspelt one would otherwise go unnoticed.
        let is_list =
            !expression.contains(|own: char| !own.is_alphanumeric() && !"|:_".contains(own));
        let lacking = match is_list {
            true => expression
                .split('|')
                .find(|own| !known.iter().any(|name| name == own)),
            false => (!known.iter().any(|name| automaton.accepts(name))).then_some(&*shown),
        };
        if let Some(lacking) = lacking.filter(|_| !known.is_empty()) {
            let mut known = known.to_vec();
            known.sort_unstable();
            anyhow::bail!(
                "the model has no {kind} {lacking}; it has {}",
                known.join(" ")
            );
        }
        if !self.automata.contains_key(&expression) {
            self.automata
                .insert(expression.clone(), automaton.write(&mut self.rules.edges)?);
        }
        Ok(self.automata[&expression])
    }
}

impl Rules {
    /// Those that a blob carries.
    pub fn of(model: &arclet::Model) -> Option<Self> {
        let reader = &mut blob::find(model.core().as_bytes(), blob::RULES)?;
        let mut names = || Some(Names::read(reader)?.iter().map(String::from).collect());
        Some(Self {
            names: names()?,
            captures: names()?,
            starts: reader.table()?.split_last()?.1.into(),
            expressions: reader.table()?.into(),
            edges: reader.table()?.into(),
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    fn end(&self) -> Rule {
        Rule {
            expressions: self.expressions.len() as u16,
            captures: self.captures.len() as u16,
        }
    }

    /// The same blob, with these rules in place of any that it has.
    pub fn add_to(&self, model: &arclet::Model) -> Result<arclet::Model> {
        crate::replace(model, blob::RULES, |out| out.rules(self))
    }
}

impl Writer {
    pub fn rules(&mut self, rules: &Rules) -> Result<()> {
        self.names(&rules.names)?;
        self.names(&rules.captures)?;
        self.table(&[&rules.starts[..], &[rules.end()]].concat())?;
        self.table(&rules.expressions)?;
        self.table(&rules.edges)
    }
}
