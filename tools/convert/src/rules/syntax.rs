//! The part of Semgrex's syntax that `docs/matching.md` describes.

use anyhow::{Result, bail, ensure};
use arclet_core::internal::rules::{Expression as E, MAX_EXPRESSIONS};

/// A condition on a word, with the operations of the core's `Expression`.
pub(super) enum Pattern<'p> {
    Leaf(u8),
    /// The offsets are those of the value and of the name.
    Test {
        operation: u8,
        value: Value<'p>,
        at: usize,
    },
    Capture {
        name: &'p str,
        at: usize,
    },
    Unary(u8, Box<Self>),
    Binary(u8, Box<[Self; 2]>),
}

#[derive(Clone, Copy)]
pub(super) enum Value<'p> {
    Literal(&'p str),
    /// And whether it ignores case.
    Regex(&'p str, bool),
}

impl Pattern<'_> {
    fn under(self, operation: u8) -> Self {
        Self::Unary(operation, self.into())
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Leaf(E::ANY), only) | (only, Self::Leaf(E::ANY)) => only,
            (first, second) => Self::Binary(E::AND, [first, second].into()),
        }
    }
}

/// Reads a line. After an error, `at` is the offset of its cause.
pub(super) struct Scanner<'p> {
    line: &'p str,
    pub at: usize,
    /// Counts parts, so that no line can nest deeply enough to overflow the stack.
    parts: usize,
}

impl<'p> Scanner<'p> {
    pub fn new(line: &'p str) -> Self {
        Self {
            line,
            at: 0,
            parts: 0,
        }
    }

    fn rest(&mut self) -> &'p str {
        self.at = self.line.len() - self.line[self.at..].trim_start().len();
        &self.line[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        ensure!(self.eat(token), "expected `{token}`");
        Ok(())
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'p str {
        let rest = self.rest();
        let word = &rest[..rest.find(|own| !belongs(own)).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn name(&mut self, what: &str) -> Result<&'p str> {
        let name = self.take(|own| own.is_alphanumeric() || matches!(own, '_' | '-' | '.'));
        ensure!(!name.is_empty(), "expected {what}");
        Ok(name)
    }

    fn count(&mut self) -> Result<()> {
        self.parts += 1;
        ensure!(
            self.parts <= 2 * MAX_EXPRESSIONS,
            "the rule has more than the limit of {MAX_EXPRESSIONS} parts"
        );
        Ok(())
    }

    /// `name: pattern`, unless the line is blank or a comment.
    pub fn rule(&mut self) -> Result<Option<(&'p str, Pattern<'p>)>> {
        if self.is_at_end() {
            return Ok(None);
        }
        let name = self.name("a rule's name, then `:` and its pattern")?;
        self.expect(":")?;
        let pattern = self.pattern()?;
        ensure!(
            self.is_at_end(),
            "expected a relation (`>`, `<`, `>>` or `<<`), or the end of the rule"
        );
        Ok(Some((name, pattern)))
    }

    fn is_at_end(&mut self) -> bool {
        self.rest().is_empty() || self.rest().starts_with('#')
    }

    /// A node and its relations.
    fn pattern(&mut self) -> Result<Pattern<'p>> {
        Ok(self.node()?.and(self.relations()?))
    }

    /// Alternatives, up to a closing bracket.
    fn either(&mut self, one: fn(&mut Self) -> Result<Pattern<'p>>) -> Result<Pattern<'p>> {
        let first = one(self)?;
        if self.eat("|") {
            return Ok(Pattern::Binary(E::OR, [first, self.either(one)?].into()));
        }
        self.expect("]").map(|()| first)
    }

    fn node(&mut self) -> Result<Pattern<'p>> {
        self.count()?;
        if self.eat("(") {
            let pattern = self.pattern()?;
            return self.expect(")").map(|()| pattern);
        }
        let is_negated = self.eat("!");
        let mut node = if self.eat("[") {
            self.either(Self::node)?
        } else {
            self.attributes()?
        };
        if is_negated {
            node = node.under(E::NOT);
        }
        if self.eat("=") {
            let name = self.name("a name for the capture")?;
            node = node.and(Pattern::Capture {
                name,
                at: self.at - name.len(),
            });
        }
        Ok(node)
    }

    fn attributes(&mut self) -> Result<Pattern<'p>> {
        ensure!(
            self.eat("{"),
            "expected a node, such as `{{}}` or `{{upos:VERB}}`"
        );
        let mut node = Pattern::Leaf(E::ANY);
        while !self.eat("}") {
            node = node.and(if self.eat("$") {
                Pattern::Leaf(E::ROOT)
            } else {
                self.attribute()?
            });
            ensure!(
                self.eat(";") || self.rest().starts_with('}'),
                "expected `;` or `}}`"
            );
        }
        Ok(node)
    }

    fn attribute(&mut self) -> Result<Pattern<'p>> {
        self.count()?;
        let operation = match self.name("an attribute, or `}`")? {
            "word" | "form" | "text" => E::FORM,
            "upos" | "pos" | "tag" => E::UPOS,
            "deprel" => E::DEPREL,
            other => {
                self.at -= other.len();
                bail!("a word has no `{other}`: there are `word`, `upos` and `deprel`")
            }
        };
        let is_negated = self.eat("!");
        self.expect(":")?;
        let Some(test) = self.test(operation, |own| {
            !own.is_whitespace() && !matches!(own, ';' | '}' | '|')
        })?
        else {
            bail!("expected a value")
        };
        ensure!(
            !self.rest().starts_with('|'),
            "alternatives go between slashes, as in `/on|off/`"
        );
        Ok(if is_negated { test.under(E::NOT) } else { test })
    }

    /// A regular expression between slashes, or a run of characters that `belong`.
    fn test(&mut self, operation: u8, belongs: fn(char) -> bool) -> Result<Option<Pattern<'p>>> {
        let (rest, at) = (self.rest(), self.at);
        let Some(body) = rest.strip_prefix('/') else {
            let literal = self.take(belongs);
            let is_quoted = literal.len() > 2 && literal.starts_with('"') && literal.ends_with('"');
            if is_quoted
                || literal
                    .split_once(',')
                    .is_some_and(|(_, next)| next.contains(':'))
            {
                self.at = at;
                bail!(
                    "a value has no quotes, and `;` parts two tests; to match this very text, put it between slashes"
                );
            }
            return Ok((!literal.is_empty()).then_some(Pattern::Test {
                operation,
                value: Value::Literal(literal),
                at,
            }));
        };
        let mut is_escaped = false;
        let is_end = |own: char| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && own == '\\';
            !was_escaped && own == '/'
        };
        let Some(length) = body.find(is_end) else {
            bail!("the regular expression has no closing `/`")
        };
        let ignores_case = body[length..].starts_with("/i");
        self.at += length + 2 + usize::from(ignores_case);
        Ok(Some(Pattern::Test {
            operation,
            value: Value::Regex(&body[..length], ignores_case),
            at,
        }))
    }

    /// Any number of relations, all of which must hold.
    fn relations(&mut self) -> Result<Pattern<'p>> {
        let mut all = Pattern::Leaf(E::ANY);
        while self.eat("&") || self.rest().starts_with(['>', '<', '!', '?', '[']) {
            all = all.and(self.relation()?);
        }
        Ok(all)
    }

    fn relation(&mut self) -> Result<Pattern<'p>> {
        self.count()?;
        if let Some((_, operation)) = [("!", E::NOT), ("?", E::OPTIONAL)]
            .into_iter()
            .find(|(own, _)| self.eat(own))
        {
            return Ok(self.relation()?.under(operation));
        } else if self.eat("[") {
            return self.either(|this| Ok(this.relation()?.and(this.relations()?)));
        }
        let Some(arrow) = [">>", "<<", ">", "<"].into_iter().find(|own| self.eat(own)) else {
            bail!("expected a relation: `>`, `<`, `>>` or `<<`")
        };
        let label = self.test(E::DEPREL, |own| {
            own.is_alphanumeric() || matches!(own, ':' | '_')
        })?;
        let (label, other) = (label.unwrap_or(Pattern::Leaf(E::ANY)), self.node()?);
        // A label belongs to the lower word of its arc.
        Ok(match arrow {
            ">" => label.and(other).under(E::CHILD),
            ">>" => label.and(other).under(E::DESCENDANT),
            "<" => label.and(other.under(E::PARENT)),
            _ => label.and(other.under(E::PARENT)).under(E::UPWARD),
        })
    }
}
