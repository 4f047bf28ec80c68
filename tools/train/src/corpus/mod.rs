//! Treebanks, as numbers.

mod bundles;
pub(crate) mod example;
pub(crate) mod grammar;
pub(crate) mod lexicon;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use arclet::{Sentence, Word};
use arclet_core::internal::ROOT_LABEL;
use arclet_core::internal::character::folded_hash;
use arclet_core::{Error, MAX_WORD_BYTES};
use arclet_float::{Form, Model, Orthography};
use fastrand::Rng;

use self::example::Example;
use self::grammar::Grammar;
use self::lexicon::Lexicon;
use crate::settings::Settings;

/// The relation of the root word, if the model does not say otherwise.
const ROOT_RELATION: &str = "root";
/// What an arc is called when its own name cannot stand.
const UNSPECIFIED: &str = "dep";
const MOST_TAGS: usize = 250;
const MOST_RELATIONS: usize = 1000;
/// Vectors beyond so many are kept only for words of the treebank. Files list frequent words first.
const MOST_UNSEEN: usize = 50_000;
/// What a word of a silver sentence counts for, in choosing a vocabulary.
const SILVER_WORTH: f32 = 0.25;
/// The same of a generated sentence. A grammar says its few words very often.
const GENERATED_WORTH: f32 = 0.05;
/// Generated sentences come round again after so many epochs.
const GENERATED_EPOCHS: usize = 10;
/// The most words that are generated, which bounds their memory.
const MOST_GENERATED: usize = 2_000_000;

/// The sentences to learn from.
pub struct Corpus {
    pub(crate) tags: Vec<String>,
    /// The root word's comes first.
    pub(crate) labels: Vec<String>,
    pub(crate) gold: Vec<Example>,
    /// Model-labelled.
    pub(crate) silver: Vec<Example>,
    /// Made by a grammar.
    pub(crate) generated: Vec<Example>,
    /// The gold sentences as they were written, for the segmenter.
    pub(crate) written: Vec<Sentence>,
    /// Where among those each file but the first starts.
    file_starts: Vec<usize>,
    /// Some silver and generated sentences as they were written.
    pub(crate) silver_written: Vec<Sentence>,
    pub(crate) lexicon: Lexicon,
    /// That of the model which is trained further.
    orthography: Orthography,
    /// The folded hash of each gold word.
    gold_forms: HashSet<u32>,
    /// What the model that is trained further lacks. `None` if there is no such model.
    new_names: Option<Vec<NewName>>,
}

/// The first use of a tag or a relation that a model lacks.
pub struct NewName {
    /// `tag` or `relation`.
    pub kind: &'static str,
    /// As the treebank spells it.
    pub name: String,
    /// The line of the word that has it.
    pub line: usize,
}

impl Default for Corpus {
    fn default() -> Self {
        Self {
            tags: Vec::new(),
            labels: vec![ROOT_RELATION.into()],
            gold: Vec::new(),
            silver: Vec::new(),
            generated: Vec::new(),
            written: Vec::new(),
            file_starts: Vec::new(),
            silver_written: Vec::new(),
            lexicon: Lexicon::default(),
            orthography: Orthography::default(),
            gold_forms: HashSet::new(),
            new_names: None,
        }
    }
}

impl Corpus {
    /// No sentences yet, with tags and labels numbered as `model` numbers them.
    pub fn continuing(model: &Model) -> Self {
        Self {
            tags: model.tags().to_vec(),
            labels: model.parser.labels().to_vec(),
            orthography: model.orthography.clone(),
            new_names: Some(Vec::new()),
            ..Self::default()
        }
    }

    /// Adds a sentence that people labelled. It must be a tree.
    pub fn add_gold(&mut self, sentence: Sentence) -> Result<()> {
        let example = self.example(&sentence)?;
        self.gold_forms
            .extend(example.forms.iter().map(|form| folded_hash(form)));
        self.gold.push(example);
        self.written.push(sentence);
        Ok(())
    }

    /// Says that the gold sentences which follow are from another file.
    pub fn end_file(&mut self) {
        self.file_starts.push(self.written.len());
    }

    /// The gold sentences as they were written, a file at a time.
    pub(crate) fn treebanks(&self) -> Vec<&[Sentence]> {
        let bounds = [&[0], &self.file_starts[..], &[self.written.len()]].concat();
        let files = bounds.array_windows();
        files
            .map(|&[start, end]| &self.written[start..end])
            .collect()
    }

    /// Adds a sentence that a model labelled. It must be a tree.
    pub fn add_silver(&mut self, sentence: &Sentence) -> Result<()> {
        let example = self.example(sentence)?;
        self.silver.push(example);
        // Where spaces part the words, silver holds nothing for the segmenter but its own guesses.
        let spaces = sentence.tokens().filter(|token| token.space_after).count();
        if 2 * spaces < sentence.words().len() {
            self.silver_written.push(sentence.clone());
        }
        Ok(())
    }

    /// Adds as many of a grammar's sentences as the settings will use. Add the gold ones first.
    pub fn generate(&mut self, grammar: &Grammar, settings: &Settings) -> Result<()> {
        let for_an_epoch = settings.generated_share * self.gold_words() as f32;
        let wanted = for_an_epoch as usize * settings.epochs.min(GENERATED_EPOCHS);
        let is_unspaced = self.is_logographic();
        let misc = if is_unspaced { "SpaceAfter=No" } else { "_" };
        let mut random = Rng::with_seed(settings.seed);
        let mut words = 0;
        while words <= wanted.min(MOST_GENERATED) {
            let sentence = grammar.generate(misc, &mut random)?;
            let example = self.example(&sentence)?;
            words += example.len();
            self.generated.push(example);
            if is_unspaced {
                self.silver_written.push(sentence);
            }
        }
        Ok(())
    }

    /// The tags and relations that sentences have brought to a [continuing](Self::continuing)
    /// corpus, since this was last asked.
    pub fn take_new_names(&mut self) -> Vec<NewName> {
        self.new_names
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// Gives a word a Brown cluster. Of forms that differ only in case, the most frequent counts.
    pub fn add_cluster(&mut self, word: &str, path: &str, count: u32) {
        self.lexicon.add_cluster(word, path, count);
    }

    /// Gives a word a pretrained vector, as long as all the others. Add the sentences first. Of
    /// forms that differ only in case, the first counts.
    pub fn add_vector(&mut self, word: &str, vector: &[f32]) {
        if self.lexicon.vectors.len() < MOST_UNSEEN || self.gold_forms.contains(&folded_hash(word))
        {
            self.lexicon.add_vector(word, vector);
        }
    }

    /// Drops the model-labelled sentences that spell one of `sentences`. Returns how many those
    /// were.
    pub fn hold_out(&mut self, sentences: &[Sentence]) -> usize {
        let letters_of = |sentence: &Sentence| letters(sentence.words().iter().map(Word::form));
        let held: HashSet<_> = sentences.iter().map(letters_of).collect();
        self.silver_written
            .retain(|sentence| !held.contains(&letters_of(sentence)));
        self.generated
            .retain(|example| !held.contains(&letters(&example.forms)));
        let before = self.silver.len();
        self.silver
            .retain(|example| !held.contains(&letters(&example.forms)));
        before - self.silver.len()
    }

    /// Drops the sentences of more than `most` characters. Returns how many those were.
    pub(crate) fn drop_longer_than(&mut self, most: usize) -> usize {
        let before = self.gold.len() + self.silver.len();
        for examples in [&mut self.gold, &mut self.silver] {
            examples.retain(|example| example.characters() <= most);
        }
        before - self.gold.len() - self.silver.len()
    }

    /// What suggests that the data is not as its user thinks.
    pub(crate) fn warnings(&self) -> Vec<&'static str> {
        let words = || self.written.iter().flat_map(Sentence::words);
        let vectors = &self.lexicon.vectors;
        let mut warnings = Vec::new();
        if self.tags == ["_"] {
            warnings.push("the treebank has no UPOS tags");
        }
        if self.labels.iter().skip(1).all(|label| label == "_") {
            warnings.push("the treebank has no relations");
        }
        if words().any(|word| word.head() == Some(0) && word.deprel() != self.labels[0]) {
            warnings.push(
                "the model will give a root word the relation `root`, where the treebank has \
                 another: LAS counts that as wrong",
            );
        }
        let has_vector = |word: &Word| vectors.contains_key(&folded_hash(word.form()));
        if !vectors.is_empty() && !words().any(has_vector) {
            warnings.push("no word of the treebank has a vector");
        }
        warnings
    }

    /// The sentence as numbers. New tags and labels get the next ones.
    pub(crate) fn example(&mut self, sentence: &Sentence) -> Result<Example> {
        let line = sentence.line();
        let mut example = Example {
            heads: sentence.heads()?,
            ..Example::default()
        };
        for (id, word) in (1..).zip(sentence.words()) {
            if word.form().len() > MAX_WORD_BYTES {
                let error = Error::WordTooLong {
                    word: id,
                    limit: MAX_WORD_BYTES,
                };
                bail!("line {line}: {error}");
            }
            let form = arclet::internal::composed(word.form());
            example.forms.push(self.orthography.respell(&form).into());
            let known_tags = self.tags.len();
            let known_labels = self.labels.len();
            example.tags.push(number(&mut self.tags, word.upos()) as u8);
            example.labels.push(self.label(word));
            if let Some(new_names) = &mut self.new_names {
                for (kind, name) in [
                    ("tag", self.tags.get(known_tags)),
                    ("relation", self.labels.get(known_labels)),
                ] {
                    new_names.extend(name.map(|name| NewName {
                        kind,
                        name: name.clone(),
                        line: word.line(),
                    }));
                }
            }
        }
        ensure!(
            self.tags.len() <= MOST_TAGS,
            "line {line}: the treebank has more than {MOST_TAGS} tags"
        );
        ensure!(
            self.labels.len() <= MOST_RELATIONS,
            "line {line}: the treebank has more than {MOST_RELATIONS} relations"
        );
        Ok(example)
    }

    /// The root word has one relation and no other word has that one, whatever a treebank does.
    fn label(&mut self, word: &Word) -> u16 {
        if word.head() == Some(0) {
            return ROOT_LABEL;
        }
        let name = if word.deprel() == self.labels[0] {
            UNSPECIFIED
        } else {
            word.deprel()
        };
        1 + number(&mut self.labels, name) as u16
    }

    /// The number of a tag, if the corpus has it.
    pub(crate) fn tag(&self, name: &str) -> Option<u8> {
        let position = self.tags.iter().position(|tag| tag == name)?;
        Some(position as u8)
    }

    /// The number of a relation, if the corpus has it.
    pub(crate) fn relation(&self, name: &str) -> Option<u16> {
        let position = self.labels.iter().position(|label| label == name)?;
        Some(1 + position as u16)
    }

    /// Every sentence, with what each of its words counts for in choosing a vocabulary.
    pub(crate) fn weighted(&self) -> impl Iterator<Item = (&Example, f32)> {
        let gold = self.gold.iter().map(|example| (example, 1.0));
        let silver = self.silver.iter().map(|example| (example, SILVER_WORTH));
        let generated = self.generated.iter();
        gold.chain(silver)
            .chain(generated.map(|example| (example, GENERATED_WORTH)))
    }

    /// The `size` most frequent forms, in the order of their hashes. A form met once teaches
    /// nothing that its spelling does not, and gold sentences count for more than silver.
    pub(crate) fn vocabulary(&self, size: usize) -> Vec<Form> {
        let mut counts = HashMap::<u32, f32>::new();
        for (example, worth) in self.weighted() {
            for form in &example.forms {
                *counts.entry(folded_hash(form)).or_default() += worth;
            }
        }
        let form = |(hash, count)| Form {
            hash,
            count: count as u32,
        };
        let mut forms: Vec<_> = counts.into_iter().map(form).collect();
        forms.retain(|form| form.count > 1);
        forms.sort_unstable_by_key(|form| (Reverse(form.count), form.hash));

        // A word with a pretrained vector is worth a row even if training never meets it.
        let known: HashSet<_> = forms.iter().map(|form| form.hash).collect();
        let mut pretrained = Vec::from_iter(&self.lexicon.vectors);
        pretrained.retain(|(hash, _)| !known.contains(hash));
        pretrained.sort_unstable_by_key(|(_, vector)| vector.rank);
        forms.extend(
            pretrained
                .into_iter()
                .map(|(&hash, _)| Form { hash, count: 2 }),
        );

        forms.truncate(size);
        forms.sort_unstable_by_key(|form| form.hash);
        forms
    }

    /// The share of the words whose form occurs only once.
    pub(crate) fn share_of_rare_words(&self) -> f32 {
        let mut counts = HashMap::<u32, usize>::new();
        let examples = self.gold.iter().chain(&self.silver);
        for form in examples.flat_map(|example| &example.forms) {
            *counts.entry(folded_hash(form)).or_default() += 1;
        }
        let rare = counts.values().filter(|&&count| count == 1).count();
        rare as f32 / counts.values().sum::<usize>() as f32
    }

    /// The `count` most frequent forms, as they are spelt, the most frequent first.
    pub(crate) fn frequent(&self, count: usize) -> Vec<String> {
        let mut counts = HashMap::<&str, f32>::new();
        for (example, worth) in self.weighted() {
            // A first word's capital is not seen, so "The" needs no place beside "the".
            for form in example.forms.iter().skip(1) {
                *counts.entry(form).or_default() += worth;
            }
        }
        let mut forms = Vec::from_iter(counts);
        forms.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        forms.truncate(count);
        forms.into_iter().map(|(form, _)| form.into()).collect()
    }

    pub(crate) fn gold_words(&self) -> usize {
        self.gold.iter().map(Example::len).sum()
    }

    /// Whether most words are one or two letters of a script without case, as in Chinese.
    pub(crate) fn is_logographic(&self) -> bool {
        let is_caseless = |letter: char| {
            letter.is_alphabetic() && !letter.is_lowercase() && !letter.is_uppercase()
        };
        let forms = self.gold.iter().flat_map(|example| &example.forms);
        let logographs =
            forms.filter(|form| form.chars().count() <= 2 && form.chars().all(is_caseless));
        2 * logographs.count() > self.gold_words()
    }
}

/// The position of a name, which is added if it is new.
fn number(names: &mut Vec<String>, name: &str) -> usize {
    if let Some(position) = names.iter().position(|known| known == name) {
        return position;
    }
    names.push(name.into());
    names.len() - 1
}

/// What is left of a sentence without its case, its punctuation and its spaces.
fn letters(forms: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut letters = String::new();
    for form in forms {
        let kept = form
            .as_ref()
            .chars()
            .filter(|letter| letter.is_alphanumeric());
        letters.extend(kept.flat_map(char::to_lowercase));
    }
    letters
}

#[cfg(test)]
impl Corpus {
    /// A few beginnings of one command, for tests.
    pub(crate) fn toy() -> Self {
        let lines = [
            "1\tplease\t_\tINTJ\t_\t_\t2\tdiscourse\t_\t_\n",
            "2\tdim\t_\tVERB\t_\t_\t0\troot\t_\t_\n",
            "3\tthe\t_\tDET\t_\t_\t5\tdet\t_\t_\n",
            "4\tred\t_\tADJ\t_\t_\t5\tamod\t_\t_\n",
            "5\tlamp\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n",
            "6\tnow\t_\tADV\t_\t_\t2\tadvmod\t_\t_\n",
        ];
        let text = [6, 5, 2, 6].map(|count| lines[..count].concat()).join("\n");
        let mut corpus = Self::default();
        for sentence in arclet::Reader::conllu(text.as_bytes()) {
            corpus.add_gold(sentence.unwrap()).unwrap();
        }
        corpus
    }
}
