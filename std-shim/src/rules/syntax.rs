//! The part of Semgrex's syntax that `docs/matching.md` describes.

use arclet_core::internal::format::{Operation, Order};

use super::fault::{Fault, Outcome};
use super::pattern::{Pattern, Value};
use super::scanner::Scanner;

const RELATION_STARTS: [char; 8] = ['>', '<', '.', '-', '$', '!', '?', '['];
/// Semgrex's relations of order. Each comes before any that it starts with.
const ORDERS: [(&str, u16); 12] = [
    ("..", Order::AFTER),
    ("--", Order::BEFORE),
    (".", Order::AFTER | Order::ADJACENT),
    ("-", Order::BEFORE | Order::ADJACENT),
    ("$++", Order::AFTER | Order::SIBLING),
    ("$--", Order::BEFORE | Order::SIBLING),
    ("$+", Order::AFTER | Order::SIBLING | Order::ADJACENT),
    ("$-", Order::BEFORE | Order::SIBLING | Order::ADJACENT),
    (">++", Order::AFTER | Order::CHILD),
    (">--", Order::BEFORE | Order::CHILD),
    ("<++", Order::AFTER | Order::PARENT),
    ("<--", Order::BEFORE | Order::PARENT),
];
/// Semgrex's name for any value.
const WILDCARD: &str = "__";
const ANY_VALUE: Value = Value::Regex {
    expression: "[,-z]+",
    ignores_case: false,
};

impl<'p> Scanner<'p> {
    /// A node and its relations.
    pub fn pattern(&mut self) -> Outcome<Pattern<'p>> {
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

    pub fn node(&mut self) -> Outcome<Pattern<'p>> {
        self.count_part()?;
        if self.eat("(") {
            let pattern = self.pattern()?;
            self.expect(")")?;
            return Ok(pattern);
        }
        let is_negated = self.eat("!");
        let mut node = if self.eat("[") {
            self.either(Self::node)?
        } else if self.rest().starts_with('@') {
            self.named_pattern(Self::pattern)?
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

    pub fn attributes(&mut self) -> Outcome<Pattern<'p>> {
        if !self.eat("{") {
            return self.fail("expected a node, such as `{}` or `{upos:VERB}`");
        }
        self.is_in_node = true;
        let tests = self.until_brace(Self::attribute);
        self.is_in_node = false;
        tests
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
        let body = self.rest()[1..].lines().next().unwrap_or_default();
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
        if let Some((_, order)) = ORDERS.into_iter().find(|(sign, _)| self.eat(sign)) {
            return self.in_order(order);
        }
        let Some(arrow) = [">>", "<<", ">", "<"]
            .into_iter()
            .find(|arrow| self.eat(arrow))
        else {
            return self.fail("expected a relation, such as `>`, `<<`, `.` or `$+`");
        };
        let label = self.label()?;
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

    /// What follows the sign of a relation of order. Only one that is an arc may have a label.
    fn in_order(&mut self, order: u16) -> Outcome<Pattern<'p>> {
        let is_arc = order & (Order::CHILD | Order::PARENT) != 0;
        let label = if is_arc { self.label()? } else { Pattern::ANY };
        let other = self.node()?;
        Ok(match order & Order::PARENT {
            0 => Pattern::Ordered(order, label.and(other).into()),
            _ => label.and(Pattern::Ordered(order, other.into())),
        })
    }

    /// The test of an arc's label, which may be left out.
    fn label(&mut self) -> Outcome<Pattern<'p>> {
        // Semgrex has `%` for any label.
        if self.eat("%") {
            return Ok(Pattern::ANY);
        }
        let is_in_label = |next: char| next.is_alphanumeric() || matches!(next, ':' | '_');
        Ok(self
            .test(Operation::Deprel, None, is_in_label)?
            .unwrap_or(Pattern::ANY))
    }
}
