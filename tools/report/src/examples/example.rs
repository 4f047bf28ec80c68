//! A text, and the actions that it should give.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use arclet::internal::{Decoding, Source, composed};
use arclet::{Action, Slot};
use serde::Deserialize;

/// Whether a slot includes such a word is a matter of taste, so it is ignored at the start of one.
const LEADS: [&str; 11] = [
    "the", "a", "an", "my", "this", "in", "at", "on", "for", "after", "next",
];

/// A line of a file of examples.
#[derive(Deserialize)]
pub struct Example {
    pub(super) text: String,
    pub(super) actions: Vec<Expected>,
    #[serde(skip)]
    pub(super) line: usize,
}

#[derive(Deserialize, PartialEq)]
#[serde(try_from = "BTreeMap<String, serde_json::Value>")]
pub struct Expected {
    pub rule: String,
    pub slots: BTreeMap<String, Value>,
}

#[derive(PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
}

/// The examples of a file that has one on each line.
pub fn read(file: impl Read) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    let mut source = Source::new(file, Decoding::Text);
    while !source.has_ended {
        source.fill()?;
        while let Some(line) = source.line()? {
            if !line.text.trim().is_empty() {
                let example = Example::of(line.text, line.number);
                examples.push(example.with_context(|| format!("line {}", line.number))?);
            }
        }
    }
    ensure!(!examples.is_empty(), "there are no examples");
    Ok(examples)
}

impl Example {
    fn of(json: &str, line: usize) -> Result<Self> {
        // Serde would take an array for the fields in order.
        ensure!(
            !json.trim_start().starts_with('['),
            "each line must be one JSON object, and this is an array"
        );
        let mut example: Self = serde_json::from_str(json).map_err(|error| {
            // Its own count of lines starts at this one.
            anyhow::anyhow!(
                error
                    .to_string()
                    .replace(" at line 1 column", ", at column")
            )
        })?;
        example.line = line;
        example.actions.dedup();
        Ok(example)
    }

    /// Whether these are just its actions. Only the slots that have `names` count.
    pub(super) fn is_met_by(&self, actions: &[Action], names: &BTreeSet<&str>) -> bool {
        let mut pairs = self.actions.iter().zip(actions);
        self.actions.len() == actions.len()
            && pairs.all(|(expected, action)| expected.is_met_by(action, names))
    }
}

impl TryFrom<BTreeMap<String, serde_json::Value>> for Expected {
    type Error = String;

    fn try_from(mut keys: BTreeMap<String, serde_json::Value>) -> Result<Self, String> {
        let Some(serde_json::Value::String(rule)) = keys.remove("rule") else {
            return Err("an action needs the name of its `rule`".into());
        };
        let slot = |(name, json): (String, serde_json::Value)| match (json.as_f64(), json.as_str())
        {
            (Some(number), _) => Ok((name, Value::Number(number))),
            (_, Some(text)) => Ok((name, Value::Text(text.into()))),
            _ => Err(format!(
                "the slot {name:?} is neither a number nor a string"
            )),
        };
        Ok(Self {
            rule,
            slots: keys.into_iter().map(slot).collect::<Result<_, _>>()?,
        })
    }
}

impl Expected {
    fn is_met_by(&self, action: &Action, names: &BTreeSet<&str>) -> bool {
        let agrees = |name: &&str| match (self.slots.get(*name), action.slot(name)) {
            (Some(value), Some(slot)) => value.is_met_by(slot),
            (value, slot) => value.is_none() && slot.is_none(),
        };
        self.rule == action.name && names.iter().all(agrees)
    }
}

impl Value {
    fn is_met_by(&self, slot: &Slot) -> bool {
        match self {
            Self::Number(number) => slot
                .number
                .is_some_and(|it| it.thousandths() as f64 == (1000.0 * number).round()),
            Self::Text(text) => {
                plain(text) == plain(&slot.text)
                    || slot.entry.as_ref() == Some(text)
                    // A spreadsheet's export quotes numbers too.
                    || text.parse().is_ok_and(|it| Self::Number(it).is_met_by(slot))
            }
        }
    }
}

fn plain(text: &str) -> String {
    let text = composed(text).to_lowercase();
    let words = Vec::from_iter(text.split_whitespace());
    let leads = words.iter().take_while(|word| LEADS.contains(word)).count();
    words[leads.min(words.len().saturating_sub(1))..].join(" ")
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.rule)?;
        self.slots.iter().try_for_each(|(name, value)| match value {
            Value::Number(number) => write!(f, " {name}={number}"),
            Value::Text(text) => write!(f, " {name}={text:?}"),
        })
    }
}
