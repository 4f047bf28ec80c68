//! Learns which edit script turns a word into its lemma.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use arclet::internal::{NameList, composed, section_bytes};
use arclet::{Column, Word};
use arclet_core::Lemma;
use arclet_core::internal::format::{Case, Lemmas, Script, Vote};
use arclet_core::internal::morphology::Context;
use fastrand::Rng;
use indexmap::IndexSet;

use crate::Learnt;
use crate::example::{Choices, Class, Example, thinned};
use crate::learner;
use crate::samples::Samples;
use crate::table::{Table, Weight};

const RIDGE: f32 = 0.2;

/// A script, and the suffix that it adds.
type Edit = (Script, String);

pub(crate) fn is_given(word: &Word) -> bool {
    word.column(Column::Lemma) != "_"
}

pub(crate) fn learn(samples: &Samples, most: usize, random: &mut Rng) -> Result<Learnt> {
    let proposals = Proposals::of(samples)?;
    let mut examples = Vec::new();
    samples.each_word(|word, parsed| {
        if let Some(example) = proposals.example(word, &parsed.context()) {
            examples.push(((example.keys.clone(), example.right.clone()), example));
        }
    })?;
    let examples = thinned(examples, 0.0, random);
    let weights = learner::learn(&examples, most, RIDGE);
    Ok(write(weights, &proposals.edits))
}

/// The shortest edit from a word to its lemma.
fn edit_between(form: &str, lemma: &str) -> Edit {
    let length = form.chars().count();
    // It stands aside if any other edit is found.
    let whole = Script {
        strip: Script::WHOLE,
        case: Case::Lower,
    };
    let with = |strip, case| {
        let script = Script { strip, case };
        let stem = Lemma::new(form, script, "")?.to_string();
        Some((script, lemma.strip_prefix(&stem)?.to_owned()))
    };
    let cases = [Case::Lower, Case::Kept, Case::Title, Case::Upper];
    (0..length.min(Script::LONGEST_ENDING + 1) as u8)
        .flat_map(|strip| cases.map(|case| (strip, case)))
        .filter_map(|(strip, case)| with(strip, case))
        // An edit that only added would be proposed for every word.
        .find(|(script, suffix)| script.strip > 0 || suffix.is_empty())
        .unwrap_or((whole, lemma.into()))
}

/// Which edits each ending has had.
#[derive(Default)]
struct Proposals {
    edits: IndexSet<Edit>,
    /// The edits' numbers, by the key of the ending that they take off.
    by_key: BTreeMap<u32, BTreeSet<u16>>,
}

impl Proposals {
    fn of(samples: &Samples) -> Result<Self> {
        let mut seen = BTreeMap::<Edit, Vec<u32>>::new();
        samples.each_word(|word, parsed| {
            if is_given(word) && parsed.upos() == word.upos() {
                let context = parsed.context();
                let edit = edit_between(context.form(), &composed(word.column(Column::Lemma)));
                context.each_ending_key(|key, strip| {
                    if strip == edit.0.strip {
                        seen.entry(edit.clone()).or_default().push(key);
                    }
                });
            }
        })?;
        let mut seen = Vec::from_iter(seen);
        seen.sort_by_key(|(_, keys)| std::cmp::Reverse(keys.len()));
        seen.truncate(Vote::OUTPUTS);

        let mut proposals = Self::default();
        for (edit, keys) in seen {
            let (number, _) = proposals.edits.insert_full(edit);
            for key in keys {
                let edits = proposals.by_key.entry(key).or_default();
                edits.insert(number as u16);
            }
        }
        Ok(proposals)
    }

    /// `None` if no proposed edit gives the word's lemma.
    fn example(&self, word: &Word, context: &Context) -> Option<Example> {
        let gold = composed(word.column(Column::Lemma));
        let mut keys = Vec::new();
        // This stands for no proposal. It never counts as right, or the edit that changes nothing
        // would not be learnt where another has been proposed.
        let mut classes = vec![Class::default()];
        let mut right = Vec::new();
        context.each_ending_key(|key, _| {
            keys.push(key);
            for &number in self.by_key.get(&key).into_iter().flatten() {
                let (script, suffix) = &self.edits[usize::from(number)];
                let Some(lemma) = Lemma::new(context.form(), *script, suffix) else {
                    continue;
                };
                if lemma == *gold {
                    right.push(classes.len());
                }
                classes.push(Class {
                    outputs: vec![number],
                    own_key: Some(context.key_of_lemma(&lemma)),
                    proposer: Some(key),
                    // The core has counted the shorter endings' votes before it hears of this edit.
                    unheard_keys: keys.len() - 1,
                });
            }
        });
        keys.extend(context.lemma_keys());
        (is_given(word) && !right.is_empty()).then(|| Example {
            keys,
            choices: Choices::new(classes),
            right,
            count: 1.0,
        })
    }
}

/// The section, with only the edits that still have a weight.
fn write(mut weights: Vec<Weight>, edits: &IndexSet<Edit>) -> Learnt {
    // The weights of known lemmas are for output 0, so that has to be there.
    let mut used = IndexSet::from([0]);
    for output in weights
        .iter_mut()
        .filter_map(|weight| weight.output.as_mut())
    {
        *output = used.insert_full(*output).0 as u16;
    }
    let used = used.iter().filter_map(|&it| edits.get_index(it.into()));
    let (scripts, suffixes): (Vec<_>, Vec<_>) = used.cloned().unzip();
    let count = weights.len();
    let section = section_bytes(&Lemmas {
        scripts: &scripts,
        suffixes: NameList::from_iter(suffixes).names(),
        votes: Table::new(weights).votes(),
    });
    Learnt {
        section,
        weights: count,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_the_shortest_that_gives_the_lemma() {
        for (form, lemma, strip, case, suffix) in [
            ("Lights", "light", 1, Case::Lower, ""),
            ("dimmed", "dim", 3, Case::Lower, ""),
            ("Cities", "City", 3, Case::Kept, "y"),
            ("città", "città", 0, Case::Lower, ""),
            ("far", "fare", 1, Case::Lower, "re"),
            ("went", "go", Script::WHOLE, Case::Lower, "go"),
        ] {
            let expected = (Script { strip, case }, suffix.into());
            assert_eq!(edit_between(form, lemma), expected);
        }
    }
}
