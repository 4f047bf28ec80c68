//! The part of Semgrex's syntax that `docs/matching.md` describes.

use arclet_core::internal::format::{MAX_EXPRESSIONS, Operation};

use super::fault::{Fault, Outcome};
use super::pattern::{Pattern, Rule, Value};

const RELATION_STARTS: [char; 5] = ['>', '<', '!', '?', '['];
/// Semgrex's name for any value.
const WILDCARD: &str = "__";
const ANY_VALUE: Value = Value::Regex {
    expression: "[,-z]+",
    ignores_case: false,
};

/// Reads `name: pattern`, unless the line is blank or a comment.
pub(super) fn rule(line: &str) -> Outcome<Option<Rule<'_>>> {
    let mut scanner = Scanner {
        line,
        at: 0,
        parts: 0,
    };
    if scanner.is_at_end() {
        return Ok(None);
    }
    let name = scanner.name("a rule's name, then `:` and its pattern")?;
    scanner.expect(":")?;
    let pattern = scanner.pattern()?;
    if !scanner.is_at_end() {
        return scanner
            .fail("expected a relation (`>`, `<`, `>>` or `<<`), or the end of the rule");
    }
    Ok(Some(Rule { name, pattern }))
}

pub(super) fn too_many_parts(offset: usize) -> Fault {
    Fault::at(
        offset,
        format!("the rule has more than the limit of {MAX_EXPRESSIONS} parts"),
    )
}

struct Scanner<'p> {
    line: &'p str,
    at: usize,
    /// Counts parts, so that no line can nest deeply enough to overflow the stack.
    parts: usize,
}

impl<'p> Scanner<'p> {
    fn fail<T>(&self, problem: impl Into<String>) -> Outcome<T> {
        Err(Fault::at(self.at, problem))
    }

    /// Passes white space, and returns what follows it.
    fn rest(&mut self) -> &'p str {
        let rest = self.line[self.at..].trim_start();
        self.at = self.line.len() - rest.len();
        rest
    }

    fn is_at_end(&mut self) -> bool {
        self.rest().is_empty() || self.rest().starts_with('#')
    }

    /// Passes `token`, if it is next.
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.eat(token) {
            Ok(())
        } else {
            self.fail(format!("expected `{token}`"))
        }
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'p str {
        let rest = self.rest();
        let length = rest.find(|next| !belongs(next)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn name(&mut self, what: &str) -> Outcome<&'p str> {
        match self.take_while(|next| next.is_alphanumeric() || matches!(next, '_' | '-' | '.')) {
            "" => self.fail(format!("expected {what}")),
            name => Ok(name),
        }
    }

    /// Some parts compile to nothing, so the compiler has the last word on the limit.
    fn count_part(&mut self) -> Outcome<()> {
        self.parts += 1;
        if self.parts > 2 * MAX_EXPRESSIONS {
            Err(too_many_parts(self.at))
        } else {
            Ok(())
        }
    }

    /// A node and its relations.
    fn pattern(&mut self) -> Outcome<Pattern<'p>> {
        let node = self.node()?;
        let has_relations = self.rest().starts_with(RELATION_STARTS);
        let mut alternatives = self.relations()?;
        while has_relations && self.eat("|") {
            alternatives = alternatives.or(self.some_relations()?);
        }
        Ok(node.and(alternatives))
    }

    /// Alternatives, up to a closing bracket.
    fn either(&mut self, one: fn(&mut Self) -> Outcome<Pattern<'p>>) -> Outcome<Pattern<'p>> {
        let first = one(self)?;
        if self.eat("|") {
            return Ok(first.or(self.either(one)?));
        }
        self.expect("]")?;
        Ok(first)
    }

    fn node(&mut self) -> Outcome<Pattern<'p>> {
        self.count_part()?;
        if self.eat("(") {
            let pattern = self.pattern()?;
            self.expect(")")?;
            return Ok(pattern);
        }
        let is_negated = self.eat("!");
        let mut node = if self.eat("[") {
            self.either(Self::node)?
        } else {
            self.attributes()?
        };
        if is_negated {
            node = node.under(Operation::Not);
        }
        if self.eat("=") {
            let name = self.name("a name for the capture")?;
            node = node.and(Pattern::Capture {
                name,
                offset: self.at - name.len(),
            });
        }
        Ok(node)
    }

    fn attributes(&mut self) -> Outcome<Pattern<'p>> {
        if !self.eat("{") {
            return self.fail("expected a node, such as `{}` or `{upos:VERB}`");
        }
        self.until_brace(Self::attribute)
    }

    /// Tests that must all hold, with `;` between them, up to a closing brace.
    fn until_brace(&mut self, one: fn(&mut Self) -> Outcome<Pattern<'p>>) -> Outcome<Pattern<'p>> {
        let mut all = Pattern::ANY;
        while !self.eat("}") {
            all = all.and(one(self)?);
            if !self.eat(";") && !self.rest().starts_with('}') {
                return self.fail("expected `;` or `}`");
            }
        }
        Ok(all)
    }

    fn attribute(&mut self) -> Outcome<Pattern<'p>> {
        self.count_part()?;
        if self.eat("$") {
            return Ok(Pattern::Leaf(Operation::Root));
        }
        let operation = match self.name("an attribute, or `}`")? {
            "word" | "form" | "text" => Operation::Form,
            "upos" | "pos" | "tag" => Operation::Upos,
            "deprel" => Operation::Deprel,
            "lemma" => Operation::Lemma,
            "feats" | "morphofeatures" => Operation::Feature,
            other => {
                let problem = format!(
                    "a word has no `{other}`: there are `word`, `lemma`, `upos`, `feats` and `deprel`"
                );
                return Err(Fault::at(self.at - other.len(), problem));
            }
        };
        self.comparison(operation, None)
    }

    /// `:` or `!:`, and then a value. In a map of features, it is that of the `feature` named.
    fn comparison(
        &mut self,
        operation: Operation,
        feature: Option<&'p str>,
    ) -> Outcome<Pattern<'p>> {
        let is_negated = self.eat("!");
        self.expect(":")?;
        let is_map = operation == Operation::Feature && feature.is_none() && self.eat("{");
        let test = if is_map {
            self.until_brace(Self::feature)?
        } else {
            let is_in_value =
                |next: char| !next.is_whitespace() && !matches!(next, ';' | '}' | '|');
            match self.test(operation, feature, is_in_value)? {
                Some(test) => test,
                None => return self.fail("expected a value"),
            }
        };
        if self.rest().starts_with('|') {
            return self.fail(match operation {
                Operation::Feature => {
                    "`;` parts two tests, as in `{feats:Mood=Imp;feats:VerbForm=Fin}`"
                }
                _ => "alternatives go between slashes, as in `/on|off/`",
            });
        }
        Ok(if is_negated {
            test.under(Operation::Not)
        } else {
            test
        })
    }

    /// An entry of Semgrex's map of features, as in `Mood:Imp`.
    fn feature(&mut self) -> Outcome<Pattern<'p>> {
        self.count_part()?;
        // A layered feature is written as in `Number[psor]`.
        match self.take_while(|next| next.is_alphanumeric() || matches!(next, '[' | ']')) {
            "" => self.fail("expected a feature, such as `Mood`"),
            name => self.comparison(Operation::Feature, Some(name)),
        }
    }

    /// A regular expression between slashes, or a run of characters that `belong`, if there is either.
    fn test(
        &mut self,
        operation: Operation,
        feature: Option<&'p str>,
        belongs: fn(char) -> bool,
    ) -> Outcome<Option<Pattern<'p>>> {
        let is_regex = self.rest().starts_with('/');
        let offset = self.at;
        let value = if is_regex {
            Some(self.regex()?)
        } else {
            self.literal(belongs)?
        };
        let Some(value) = value else { return Ok(None) };
        let value = match (value, feature) {
            (Value::Literal(WILDCARD), Some(name)) => Value::Feature(name, ANY_VALUE.into()),
            (value, Some(name)) => Value::Feature(name, value.into()),
            // Released rules can look for a word that is spelt so, and they keep that meaning.
            (Value::Literal(WILDCARD), _) if operation != Operation::Form => {
                return Ok(Some(Pattern::ANY));
            }
            (Value::Literal(text), _) if operation == Operation::Feature => {
                match text.split_once('=') {
                    Some((name, value)) => Value::Feature(name, Value::Literal(value).into()),
                    None => {
                        return Err(Fault::at(
                            offset,
                            "expected a feature and its value, as in `Mood=Imp`",
                        ));
                    }
                }
            }
            (value, _) => value,
        };
        Ok(Some(Pattern::Test {
            operation,
            value,
            offset,
        }))
    }

    fn literal(&mut self, belongs: fn(char) -> bool) -> Outcome<Option<Value<'p>>> {
        let literal = self.take_while(belongs);
        let is_quoted = literal.len() > 2 && literal.starts_with('"') && literal.ends_with('"');
        let is_two_tests = literal
            .split_once(',')
            .is_some_and(|(_, next)| next.contains(':'));
        if is_quoted || is_two_tests {
            let problem = "a value has no quotes, and `;` parts two tests; to match this very text, \
                put it between slashes";
            return Err(Fault::at(self.at - literal.len(), problem));
        }
        Ok((!literal.is_empty()).then_some(Value::Literal(literal)))
    }

    fn regex(&mut self) -> Outcome<Value<'p>> {
        let body = &self.rest()[1..];
        let mut is_escaped = false;
        let is_end = |next: char| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && next == '\\';
            !was_escaped && next == '/'
        };
        let Some(length) = body.find(is_end) else {
            return self.fail("the regular expression has no closing `/`");
        };
        let ignores_case = body[length..].starts_with("/i");
        self.at += length + 2 + usize::from(ignores_case);
        Ok(Value::Regex {
            expression: &body[..length],
            ignores_case,
        })
    }

    /// Any number of relations, all of which must hold.
    fn relations(&mut self) -> Outcome<Pattern<'p>> {
        let mut all = Pattern::ANY;
        while self.eat("&") || self.rest().starts_with(RELATION_STARTS) {
            all = all.and(self.relation()?);
        }
        Ok(all)
    }

    /// One relation or more.
    fn some_relations(&mut self) -> Outcome<Pattern<'p>> {
        Ok(self.relation()?.and(self.relations()?))
    }

    fn relation(&mut self) -> Outcome<Pattern<'p>> {
        self.count_part()?;
        if self.eat("!") {
            return Ok(self.relation()?.under(Operation::Not));
        }
        if self.eat("?") {
            return Ok(self.relation()?.under(Operation::Optional));
        }
        if self.eat("[") {
            return self.either(Self::some_relations);
        }
        let Some(arrow) = [">>", "<<", ">", "<"]
            .into_iter()
            .find(|arrow| self.eat(arrow))
        else {
            return self.fail("expected a relation: `>`, `<`, `>>` or `<<`");
        };
        let is_in_label = |next: char| next.is_alphanumeric() || matches!(next, ':' | '_');
        // Semgrex has `%` for any label.
        let label = if self.eat("%") {
            Pattern::ANY
        } else {
            self.test(Operation::Deprel, None, is_in_label)?
                .unwrap_or(Pattern::ANY)
        };
        let other = self.node()?;
        // A label belongs to the lower word of its arc.
        Ok(match arrow {
            ">" => label.and(other).under(Operation::Child),
            ">>" => label.and(other).under(Operation::Descendant),
            "<" => label.and(other.under(Operation::Parent)),
            _ => label
                .and(other.under(Operation::Parent))
                .under(Operation::Upward),
        })
    }
}
