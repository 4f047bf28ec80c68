//! A rules file, as its statements.

use std::ops::Range;

use arclet_core::internal::format::{self, Section, Tag};

use super::actions::{self, ActionCompiler};
use super::compiler::Compiler;
use super::fault::{Fault, Outcome};
use super::scanner::{Definition, Definitions, Scanner, is_in_name};
use crate::blob::section_bytes;
use crate::{Error, Result};

/// What `language` may name. Each is a rules file of lists alone.
const LANGUAGES: [(&str, &str); 3] = [
    ("en", include_str!("languages/en.rules")),
    ("zh", include_str!("languages/zh.rules")),
    ("none", ""),
];

/// A rule, as its file has it.
#[derive(Debug)]
pub(super) struct Written {
    pub name: String,
    pub offset: usize,
    /// Where each of an action's tests is.
    pub tests: Vec<Range<usize>>,
}

pub(super) struct Compiled {
    /// Each kind of rule has a section, if the file has that kind.
    pub sections: [(Tag, Option<Vec<u8>>); 2],
    /// The action rules, and then the tree rules.
    pub rules: Vec<Written>,
}

impl Compiled {
    /// The rules of a file, for a model.
    pub fn of(text: &str, model: &arclet_core::Model) -> Result<Self> {
        let mut file = File {
            tree_rules: Compiler::new(model),
            actions: ActionCompiler::new(model),
            has_language: false,
            written_actions: Vec::new(),
            written_tree_rules: Vec::new(),
        };
        file.read(text).map_err(|fault| fault.in_text(text))?;
        let has_tree_rules = file.tree_rules.len() > 0;
        let has_actions = !file.actions.is_empty();
        if !has_tree_rules && !has_actions {
            return Err(Error::at(1, "there are no rules"));
        }
        file.written_actions.append(&mut file.written_tree_rules);
        Ok(Self {
            sections: [
                (
                    format::Rules::TAG,
                    has_tree_rules.then(|| file.tree_rules.finish(|rules| section_bytes(rules))),
                ),
                (
                    format::Actions::TAG,
                    has_actions.then(|| file.actions.finish()),
                ),
            ],
            rules: file.written_actions,
        })
    }
}

struct File<'m> {
    tree_rules: Compiler<'m>,
    actions: ActionCompiler<'m>,
    has_language: bool,
    written_actions: Vec<Written>,
    written_tree_rules: Vec<Written>,
}

impl File<'_> {
    fn read(&mut self, text: &str) -> Outcome<()> {
        let mut definitions = Definitions::new();
        for statement in statements(text) {
            let offset = statement.start;
            let mut scanner = Scanner::new(text, statement, &definitions);
            let first = scanner.name("a rule's name, then `:` and its pattern")?;
            if scanner.eat(":") {
                self.tree_rule(first, offset, &mut scanner)?;
                continue;
            }
            match first {
                "language" => self.language(&mut scanner)?,
                "action" => self.action(offset, &mut scanner, (text, &definitions))?,
                "list" => {
                    let (name, place) = heading(&mut scanner)?;
                    refuse_if_taken(definitions.contains_key(name), name, place.start)?;
                    self.actions.lists.read(name, place.start, &mut scanner)?;
                }
                "pattern" => {
                    let (name, place) = heading(&mut scanner)?;
                    refuse_if_taken(
                        definitions.contains_key(name) || self.actions.lists.has(name),
                        name,
                        place.start,
                    )?;
                    let definition = definition(&mut scanner)?;
                    definitions.insert(&text[place], definition);
                }
                _ => return scanner.fail(
                    "expected `:`; or else start with `action`, `list`, `pattern` or `language`",
                ),
            }
        }
        Ok(())
    }

    fn tree_rule(&mut self, name: &str, offset: usize, scanner: &mut Scanner) -> Outcome<()> {
        if scanner
            .rest()
            .starts_with(|next: char| next.is_alphanumeric() || next == '"')
        {
            return scanner.fail(
                "expected a node, such as `{}`; a rule that tests words starts with `action`",
            );
        }
        let pattern = scanner.pattern()?;
        expect_end(scanner)?;
        self.written_tree_rules.push(Written {
            name: name.into(),
            offset,
            tests: Vec::new(),
        });
        self.tree_rules.add(name, &pattern, offset)
    }

    fn language(&mut self, scanner: &mut Scanner) -> Outcome<()> {
        let name = scanner.name("a language")?;
        let Some((_, lists)) = LANGUAGES.iter().find(|(known, _)| *known == name) else {
            let problem = format!(
                "there is no language `{name}`: there are `en` and `zh`, and `none` for one whose lists you write"
            );
            return Err(Fault::at(scanner.at - name.len(), problem));
        };
        if !scanner.is_at_end() {
            return scanner.fail("expected the end of the line");
        }
        self.has_language = true;
        let problem = "the language's lists clash with those above; put it first";
        self.read(lists).map_err(|_| Fault::at(scanner.at, problem))
    }

    fn action(
        &mut self,
        offset: usize,
        scanner: &mut Scanner,
        file: (&str, &Definitions),
    ) -> Outcome<()> {
        if !self.has_language {
            let problem = "actions need `language en`, `language zh` or `language none` above them, which says what a question or a negation is";
            return Err(Fault::at(offset, problem));
        }
        let name = scanner.name("the action's name")?;
        let clauses = actions::clauses(scanner)?;
        scanner.expect(":")?;
        let tests = scanner.tests()?;
        let places = tests.iter().map(|test| test.place.clone());
        self.written_actions.push(Written {
            name: name.into(),
            offset,
            tests: places.collect(),
        });
        self.actions.add(name, clauses, &tests, offset, file)
    }
}

/// Reads `NAME:`, and gives the name and its place.
fn heading<'p>(scanner: &mut Scanner<'p>) -> Outcome<(&'p str, Range<usize>)> {
    let name = scanner.name("a name")?;
    let place = scanner.at - name.len()..scanner.at;
    scanner.expect(":")?;
    Ok((name, place))
}

fn refuse_if_taken(is_taken: bool, name: &str, offset: usize) -> Outcome<()> {
    match is_taken {
        true => Err(Fault::at(offset, format!("the name `{name}` is taken"))),
        false => Ok(()),
    }
}

/// Reads a named pattern's body, to find its faults even if nothing uses it.
fn definition(scanner: &mut Scanner) -> Outcome<Definition> {
    let length = scanner.rest().len();
    let body = scanner.at..scanner.at + length;
    let is_of_tree = scanner.is_tree_pattern_after(&["(", "[", "!"]);
    if is_of_tree {
        scanner.pattern()?;
        expect_end(scanner)?;
    } else {
        scanner.tests()?;
    }
    Ok(Definition { body, is_of_tree })
}

fn expect_end(scanner: &mut Scanner) -> Outcome<()> {
    match scanner.is_at_end() {
        true => Ok(()),
        false => scanner.fail("expected a relation, such as `>` or `<<`, or the end of the rule"),
    }
}

/// Where each statement is. One goes on over the lines after it that are indented.
fn statements(text: &str) -> Vec<Range<usize>> {
    let mut statements = Vec::<Range<usize>>::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        let end = offset + line.trim_end_matches('\n').len();
        let is_indented = content.len() < line.len();
        match statements.last_mut() {
            _ if content.is_empty() || content.starts_with('#') => {}
            Some(last) if is_indented && !starts_statement(content) => last.end = end,
            _ => statements.push(offset + line.len() - content.len()..end),
        }
        offset += line.len();
    }
    statements
}

/// Whether a line is plainly a statement's first, however it is indented.
fn starts_statement(line: &str) -> bool {
    let is_declaration = |keyword| {
        line.strip_prefix(keyword).is_some_and(|rest: &str| {
            let after_name = rest
                .trim_start()
                .trim_start_matches(is_in_name)
                .trim_start();
            after_name.starts_with(':')
                || (keyword == "action "
                    && after_name.starts_with('(')
                    && after_name.contains("):"))
        })
    };
    if ["action ", "list ", "pattern "]
        .into_iter()
        .any(is_declaration)
    {
        return true;
    }
    let after_name = line.trim_start_matches(is_in_name);
    let pattern = after_name.trim_start().strip_prefix(':');
    after_name.len() < line.len()
        && pattern.is_some_and(|it| it.trim_start().starts_with(['{', '(', '[', '!', '@']))
}
