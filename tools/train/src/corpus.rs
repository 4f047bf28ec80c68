//! Treebanks, as numbers.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use arclet::Sentence;
use arclet_core::internal::character::folded_hash;
use arclet_float::{Form, Model};

use crate::lexicon::Lexicon;

/// The relation of the root word, if the treebank does not say otherwise.
const ROOT_LABEL: &str = "root";
/// What an arc is called when its own name cannot stand.
const UNSPECIFIED: &str = "dep";

/// What a word of a silver sentence counts for, in choosing a vocabulary.
pub(crate) const SILVER_WORTH: f32 = 0.25;

/// A sentence with its gold tags and tree.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Example {
    pub forms: Vec<Box<str>>,
    /// From 0.
    pub tags: Vec<u8>,
    pub heads: Vec<usize>,
    /// From 1, as the core counts them.
    pub labels: Vec<u16>,
    /// The heads and labels that the parser itself gave, if it is to learn from its mistakes here.
    pub explored: Option<(Vec<usize>, Vec<u16>)>,
}

/// The sentences to learn from.
pub struct Corpus {
    pub(crate) tags: Vec<String>,
    /// The root word's comes first.
    pub(crate) labels: Vec<String>,
    pub(crate) gold: Vec<Example>,
    /// Model-labelled.
    pub(crate) silver: Vec<Example>,
    /// The gold sentences as they were written, for the segmenter.
    pub(crate) written: Vec<Sentence>,
    /// The same of some silver sentences.
    pub(crate) silver_written: Vec<Sentence>,
    pub(crate) lexicon: Lexicon,
}

impl Default for Corpus {
    fn default() -> Self {
        let labels = vec![ROOT_LABEL.into()];
        Self {
            tags: Vec::new(),
            labels,
            gold: Vec::new(),
            silver: Vec::new(),
            written: Vec::new(),
            silver_written: Vec::new(),
            lexicon: Lexicon::default(),
        }
    }
}

pub(crate) fn number(names: &mut Vec<String>, name: &str) -> usize {
    names
        .iter()
        .position(|known| known == name)
        .unwrap_or_else(|| {
            names.push(name.into());
            names.len() - 1
        })
}

impl Corpus {
    /// No sentences yet, with tags and labels numbered as `model` numbers them.
    pub fn continuing(model: &Model) -> Self {
        Self {
            tags: model.tags().to_vec(),
            labels: model.parser.labels().to_vec(),
            ..Self::default()
        }
    }

    /// What suggests that the data is not as its user thinks.
    pub(crate) fn doubts(&self) -> impl Iterator<Item = &'static str> {
        let mut words = self.written.iter().flat_map(Sentence::words);
        let vectors = &self.lexicon.vectors;
        let has_vector = |word: &arclet::Word| vectors.contains_key(&folded_hash(word.form()));
        [
            (self.tags == ["_"], "the treebank has no UPOS tags"),
            (self.labels.iter().skip(1).all(|label| label == "_"), "the treebank has no relations"),
            (
                words.clone().any(|word| word.head() == Some(0) && word.deprel() != self.labels[0]),
                "the model will give a root word the relation `root`, where the treebank has another: LAS counts that as wrong",
            ),
            (!vectors.is_empty() && !words.any(has_vector), "no word of the treebank has a vector"),
        ]
        .into_iter()
        .filter_map(|(holds, doubt)| holds.then_some(doubt))
    }

    /// Drops the model-labelled sentences that spell one of `sentences`. Returns how many those were.
    pub fn hold_out(&mut self, sentences: &[Sentence]) -> usize {
        fn letters<'f>(forms: impl Iterator<Item = &'f str>) -> String {
            forms
                .flat_map(str::chars)
                .filter(|own| own.is_alphanumeric())
                .flat_map(char::to_lowercase)
                .collect()
        }
        let held: HashSet<_> = sentences
            .iter()
            .map(|own| letters(own.words().iter().map(arclet::Word::form)))
            .collect();
        self.silver_written
            .retain(|own| !held.contains(&letters(own.words().iter().map(arclet::Word::form))));
        self.silver
            .extract_if(.., |example| {
                held.contains(&letters(example.forms.iter().map(|form| &**form)))
            })
            .count()
    }

    /// Adds a sentence that people labelled. It must be a tree.
    pub fn add_gold(&mut self, sentence: Sentence) -> Result<()> {
        let example = self.example(&sentence)?;
        self.gold.push(example);
        self.written.push(sentence);
        Ok(())
    }

    /// Adds a sentence that a model labelled. It must be a tree.
    pub fn add_silver(&mut self, sentence: &Sentence) -> Result<()> {
        let example = self.example(sentence)?;
        self.silver.push(example);
        // Where spaces part the words, silver holds nothing for the segmenter but its own guesses.
        if 2 * sentence.tokens().filter(|token| token.space_after).count() < sentence.words().len()
        {
            self.silver_written.push(sentence.clone());
        }
        Ok(())
    }

    fn example(&mut self, sentence: &Sentence) -> Result<Example> {
        let (heads, words) = (sentence.heads()?, sentence.words());
        if let Some(long) = words
            .iter()
            .position(|word| word.form().len() > arclet_core::MAX_WORD_BYTES)
        {
            let limit = arclet_core::MAX_WORD_BYTES;
            bail!(
                "line {}: {}",
                sentence.line(),
                arclet_core::Error::WordTooLong {
                    word: long + 1,
                    limit
                }
            );
        }
        // The root word has one relation and no other word has that one, whatever a treebank does.
        let mut label = |word: &arclet::Word| match word.head() {
            Some(0) => 1,
            _ if word.deprel() == self.labels[0] => {
                1 + number(&mut self.labels, UNSPECIFIED) as u16
            }
            _ => 1 + number(&mut self.labels, word.deprel()) as u16,
        };
        let labels = words.iter().map(&mut label).collect();
        let tags = words
            .iter()
            .map(|word| number(&mut self.tags, word.upos()) as u8)
            .collect();
        ensure!(
            self.tags.len() <= 250,
            "line {}: the treebank has more than 250 tags",
            sentence.line()
        );
        ensure!(
            self.labels.len() <= 1000,
            "line {}: the treebank has more than 1000 relations",
            sentence.line()
        );
        Ok(Example {
            forms: words
                .iter()
                .map(|word| arclet::internal::composed(word.form()).into())
                .collect(),
            tags,
            heads,
            labels,
            explored: None,
        })
    }

    /// The `size` most frequent forms, in the order of their hashes. A form met once teaches nothing
    /// that its spelling does not, and gold sentences count for more than silver.
    pub(crate) fn vocabulary(&self, size: usize) -> Vec<Form> {
        let mut counts = HashMap::<u32, f32>::new();
        for (examples, worth) in [(&self.gold, 1.0), (&self.silver, SILVER_WORTH)] {
            for form in examples.iter().flat_map(|example| &example.forms) {
                *counts.entry(folded_hash(form)).or_default() += worth;
            }
        }
        let mut forms: Vec<_> = counts
            .into_iter()
            .map(|(hash, count)| Form {
                hash,
                count: count as u32,
            })
            .collect();
        forms.retain(|form| form.count > 1);
        forms.sort_unstable_by_key(|form| (Reverse(form.count), form.hash));
        // A word with a pretrained vector is worth a row even if training never meets it.
        let known: HashSet<_> = forms.iter().map(|form| form.hash).collect();
        let mut others: Vec<_> = self
            .lexicon
            .vectors
            .iter()
            .filter(|(hash, _)| !known.contains(hash))
            .collect();
        others.sort_unstable_by_key(|(_, (rank, _))| rank);
        forms.extend(others.into_iter().map(|(&hash, _)| Form { hash, count: 2 }));
        forms.truncate(size);
        forms.sort_unstable_by_key(|form| form.hash);
        forms
    }

    pub(crate) fn gold_words(&self) -> usize {
        self.gold.iter().map(Example::len).sum()
    }

    /// Whether most words are one or two letters of a script without case, as in Chinese.
    pub(crate) fn is_logographic(&self) -> bool {
        let forms = || self.gold.iter().flat_map(|example| &example.forms);
        let is_caseless = |letter: char| {
            letter.is_alphabetic() && !letter.is_lowercase() && !letter.is_uppercase()
        };
        2 * forms()
            .filter(|form| form.chars().count() <= 2 && form.chars().all(is_caseless))
            .count()
            > forms().count()
    }
}

impl Example {
    pub fn len(&self) -> usize {
        self.forms.len()
    }

    /// As a speech recogniser would give it: in lower case, and without the words tagged `punctuation`.
    pub fn spoken(&self, punctuation: Option<u8>) -> Self {
        let is_said = |&index: &usize| {
            Some(self.tags[index]) != punctuation
                || self.heads[index] == 0
                || self.heads.contains(&(index + 1))
        };
        let said: Vec<_> = (0..self.len()).filter(is_said).collect();
        Self {
            forms: said
                .iter()
                .map(|&index| self.forms[index].to_lowercase().into())
                .collect(),
            tags: said.iter().map(|&index| self.tags[index]).collect(),
            heads: said
                .iter()
                .map(|&index| said.partition_point(|&other| other < self.heads[index]))
                .collect(),
            labels: said.iter().map(|&index| self.labels[index]).collect(),
            explored: None,
        }
    }
}
