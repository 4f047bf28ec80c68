//! Says why rules fit a sentence, or do not.

use std::fmt::Write;
use std::io::Read;

use arclet_core::internal::actions::{Miss, Mood, Trial};
use arclet_core::internal::format::Kind;

use super::fault::line_at;
use super::file::{Compiled, Written};
use crate::read::decoder::Decoding;
use crate::write::visible;
use crate::{Error, Model, Parser, Result, Sentence};

/// A rules file that is compiled, and still has its text.
#[derive(Debug)]
pub struct Explainer {
    /// With the rules.
    pub model: Model,
    text: String,
    rules: Vec<Written>,
}

impl Explainer {
    /// Compiles a file for a model.
    pub fn new(model: &Model, rules: impl Read, decoding: Decoding) -> Result<Self> {
        let text = super::whole_text(rules, decoding)?;
        let compiled = Compiled::of(&text, model.core())?;
        Ok(Self {
            model: model.carrying(&compiled)?,
            text,
            rules: compiled.rules,
        })
    }

    /// For each clause of a sentence, what came of trying each rule that has this name, and any other
    /// rule that fits. `parser` is one of [`Self::model`].
    pub fn explain(
        &self,
        parser: &mut Parser,
        sentence: &Sentence,
        keep_tags: bool,
        name: &str,
    ) -> Result<String> {
        let trials = parser.visit_tree(sentence, keep_tags, |tree, _| trials(tree))?;
        let trials = trials.map_err(Error::in_sentence(sentence.line))?;
        let mut out = String::new();
        for of_a_clause in trials.chunk_by(|first, second| first.rule < second.rule) {
            let Trial {
                words: [first, last],
                mood,
                ..
            } = of_a_clause[0];
            let words = sentence.as_written(&sentence.words[usize::from(first) - 1..last.into()]);
            _ = writeln!(out, "{:?} is {}", words, describe(mood));
            for trial in of_a_clause {
                let rule = &self.rules[trial.rule];
                if (rule.name == name && mood.kind.is_some()) || trial.outcome.is_ok() {
                    let line = line_at(&self.text, rule.offset);
                    _ = writeln!(
                        out,
                        "  line {line}, {}: {}",
                        rule.name,
                        self.verdict(rule, trial)
                    );
                }
            }
            let last = &of_a_clause[of_a_clause.len() - 1];
            if self.rules[last.rule + 1..]
                .iter()
                .any(|rule| rule.name == name)
                && self.rules[last.rule].name != name
            {
                _ = writeln!(
                    out,
                    "  that takes the clause, so the later rules for {name} are not tried"
                );
            }
        }
        Ok(out)
    }

    fn verdict(&self, rule: &Written, trial: &Trial) -> String {
        match trial.outcome {
            Ok(false) => "fits".into(),
            Ok(true) => "fits, with words borrowed from the clause beside it".into(),
            Err(Miss::Kind) => "is not for this kind of clause".into(),
            Err(Miss::Outranked) => {
                "a statement gives no action in a sentence that has a command".into()
            }
            Err(Miss::Unrelated) => {
                "could borrow the words that it lacks, but the clause is about something else"
                    .into()
            }
            Err(Miss::Pattern) => "its pattern fits no word of the clause".into(),
            Err(Miss::Test(number)) => {
                let lines = self.text[rule.tests[number].clone()].lines().map(str::trim);
                let test = Vec::from_iter(lines.filter(|line| !line.starts_with('#')));
                format!("fails at {}", visible(test.join(" ").trim_end()))
            }
        }
    }
}

/// Every rule that the search for actions tries.
fn trials(tree: &arclet_core::Tree) -> arclet_core::Result<Vec<Trial>> {
    let mut trials = Vec::new();
    let mut actions = tree.actions();
    loop {
        let has_answer = actions.step()?;
        trials.extend(actions.trial());
        if has_answer && actions.next().is_none() {
            return Ok(trials);
        }
    }
}

fn describe(mood: Mood) -> String {
    let kind = match mood.kind {
        Some(Kind::Command) => "command",
        Some(Kind::Question) => "question",
        Some(Kind::Statement) => "statement",
        Some(Kind::Report) => "report",
        None => return "part of a clause that is too long for actions".into(),
    };
    let start = if mood.is_fragment { "more of a" } else { "a" };
    let negated = if mood.is_negated { " negated" } else { "" };
    format!("{start}{negated} {kind}")
}
