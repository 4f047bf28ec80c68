//! A small grammar, which generates sentences whose trees are known by construction.
//!
//! Each line gives one more way to make a phrase. `docs/training.md` describes the notation. A name
//! must be complete before another line uses it, so no grammar is recursive.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};
use arclet::{Sentence, Word};
use arclet_core::{Column, MAX_WORD_BYTES};
use fastrand::Rng;

use super::Corpus;

/// The phrase that a whole sentence is.
const START: &str = "sentence";
/// The most words that a phrase can have.
const LONGEST: usize = 200;
/// The most phrases that can lie one within another.
const DEEPEST: usize = 50;

/// Named phrases, and the ways to make each.
#[derive(Default)]
pub struct Grammar {
    phrases: Vec<Phrase>,
    numbers: HashMap<String, usize>,
}

#[derive(Default)]
struct Phrase {
    ways: Vec<Way>,
    /// The sum of the ways' weights.
    weight: u64,
    size: Size,
    is_used: bool,
}

/// How large a phrase can come out.
#[derive(Clone, Copy, Default)]
struct Size {
    words: usize,
    depth: usize,
}

/// One line of the grammar.
struct Way {
    /// The sum of its weight and those of the phrase's earlier ways.
    weight_so_far: u64,
    items: Vec<Item>,
}

struct Item {
    filler: Filler,
    /// How it hangs from the line's head. The head itself has none.
    relation: Option<String>,
    /// The chance that it is there.
    chance: f32,
}

enum Filler {
    /// By its number.
    Phrase(usize),
    /// Any one of these.
    Words { forms: Vec<String>, tag: String },
}

/// A word of a sentence that is being generated.
struct Row<'g> {
    form: &'g str,
    tag: &'g str,
    head: usize,
    relation: &'g str,
}

impl Grammar {
    /// Adds `[WEIGHT] NAME = ITEM...` or `[WEIGHT] NAME/TAG = WORD...`. The tags and the relations
    /// must be the corpus's.
    pub fn add_line(&mut self, line: &str, corpus: &Corpus) -> Result<()> {
        let (left, right) = line.split_once('=').context("the line has no =")?;
        let (weight, name) = match Vec::from_iter(left.split_whitespace())[..] {
            [name] => (None, name),
            [weight, name] => match weight.parse::<u32>() {
                Ok(weight @ 1..) => (Some(weight), name),
                _ => bail!("{weight:?} is no weight: that is a whole number from 1"),
            },
            _ => bail!("one name goes before the =, and perhaps a weight before that"),
        };
        let fields = Vec::from_iter(right.split_whitespace());
        ensure!(!fields.is_empty(), "nothing follows the =");

        let (name, items, usual_weight) = match name.split_once('/') {
            Some((name, tag)) => {
                let head = Item {
                    filler: words(&fields, tag, corpus)?,
                    relation: None,
                    chance: 1.0,
                };
                // So each word of a list is as likely, however the list is cut into lines.
                (name, vec![head], fields.len() as u64)
            }
            None => {
                let items = fields.iter().map(|field| self.item(field, corpus));
                (name, items.collect::<Result<_>>()?, 1)
            }
        };
        self.add_way(name, weight.map_or(usual_weight, u64::from), items)
    }

    /// `NAME` or `WORD|WORD/TAG`, and then perhaps `:RELATION` and question marks.
    fn item(&mut self, field: &str, corpus: &Corpus) -> Result<Item> {
        let bare = field.trim_end_matches('?');
        let chance = 0.5f32.powi((field.len() - bare.len()) as i32);
        let (forms, rest) = match bare.rsplit_once('/') {
            Some((forms, rest)) => (Some(forms), rest),
            None => (None, bare),
        };
        let (name, relation) = match rest.split_once(':') {
            Some((name, relation)) => (name, Some(relation.to_owned())),
            None => (rest, None),
        };
        if let Some(relation) = &relation {
            ensure!(
                corpus.labels[1..].contains(relation),
                "the treebank gives no dependent the relation {relation:?}"
            );
        }
        let filler = match forms {
            Some(forms) => words(&Vec::from_iter(forms.split('|')), name, corpus)?,
            None => {
                let number = self.numbers.get(name);
                let &number = number.with_context(|| format!("no line above defines {name:?}"))?;
                self.phrases[number].is_used = true;
                Filler::Phrase(number)
            }
        };
        Ok(Item {
            filler,
            relation,
            chance,
        })
    }

    fn add_way(&mut self, name: &str, weight: u64, items: Vec<Item>) -> Result<()> {
        let heads = Vec::from_iter(items.iter().filter(|item| item.relation.is_none()));
        ensure!(
            matches!(heads[..], [head] if head.chance == 1.0),
            "one item must be the head: it has no relation, and no question mark"
        );
        let size = self.size_of(&items);
        ensure!(
            size.words <= LONGEST && size.depth <= DEEPEST,
            "a phrase may have up to {LONGEST} words, and be up to {DEEPEST} phrases deep"
        );

        let number = *self.numbers.entry(name.into()).or_insert_with(|| {
            self.phrases.push(Phrase::default());
            self.phrases.len() - 1
        });
        let phrase = &mut self.phrases[number];
        ensure!(
            !phrase.is_used,
            "all the lines of {name:?} must come before the first that uses it"
        );
        phrase.size.words = phrase.size.words.max(size.words);
        phrase.size.depth = phrase.size.depth.max(size.depth);
        phrase.weight += weight;
        phrase.ways.push(Way {
            weight_so_far: phrase.weight,
            items,
        });
        Ok(())
    }

    fn size_of(&self, items: &[Item]) -> Size {
        let mut whole = Size::default();
        for item in items {
            let part = match item.filler {
                Filler::Phrase(number) => self.phrases[number].size,
                Filler::Words { .. } => Size { words: 1, depth: 0 },
            };
            whole.words += part.words;
            whole.depth = whole.depth.max(part.depth + 1);
        }
        whole
    }

    /// A random sentence. `misc` is each word's last column of CoNLL-U.
    pub(super) fn generate(&self, misc: &str, random: &mut Rng) -> Result<Sentence> {
        let start = self.numbers.get(START);
        let &start = start.with_context(|| format!("no line defines {START:?}"))?;
        let mut rows = Vec::new();
        self.expand(start, &mut rows, random);
        let mut conllu = String::new();
        for (id, row) in (1..).zip(rows) {
            let Row {
                form,
                tag,
                head,
                relation,
            } = row;
            conllu += &format!("{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}\n");
        }
        let sentence = arclet::Reader::conllu(conllu.as_bytes()).next();
        Ok(sentence.context("the grammar made no words")??)
    }

    /// Appends a phrase's words, and returns the number of its head, from 1.
    fn expand<'g>(&'g self, phrase: usize, rows: &mut Vec<Row<'g>>, random: &mut Rng) -> usize {
        let Phrase { ways, weight, .. } = &self.phrases[phrase];
        let lot = random.u64(..*weight);
        let way = &ways[ways.partition_point(|way| way.weight_so_far <= lot)];

        let mut head = 0;
        let mut dependents = Vec::new();
        for item in &way.items {
            if random.f32() >= item.chance {
                continue;
            }
            let id = match &item.filler {
                Filler::Phrase(inner) => self.expand(*inner, rows, random),
                Filler::Words { forms, tag } => {
                    rows.push(Row {
                        form: &forms[random.usize(..forms.len())],
                        tag,
                        head: 0,
                        relation: super::ROOT_RELATION,
                    });
                    rows.len()
                }
            };
            match &item.relation {
                Some(relation) => dependents.push((id, relation)),
                None => head = id,
            }
        }
        for (id, relation) in dependents {
            rows[id - 1].head = head;
            rows[id - 1].relation = relation;
        }
        head
    }
}

/// The listed words. `$form` and `$lemma` stand for all those that the treebank has with this tag.
fn words(listed: &[&str], tag: &str, corpus: &Corpus) -> Result<Filler> {
    ensure!(corpus.tag(tag).is_some(), "the treebank has no tag {tag:?}");
    let mut forms = Vec::new();
    for &form in listed {
        match form {
            "$form" => forms.extend(of_treebank(Column::Form, tag, corpus)?),
            "$lemma" => forms.extend(of_treebank(Column::Lemma, tag, corpus)?),
            _ if (1..=MAX_WORD_BYTES).contains(&form.len()) => forms.push(form.into()),
            _ => bail!("a word has from 1 to {MAX_WORD_BYTES} bytes"),
        }
    }
    let tag = tag.into();
    Ok(Filler::Words { forms, tag })
}

/// Each once, however often the treebank has it: it is the rare words that a model needs to meet.
fn of_treebank(column: Column, tag: &str, corpus: &Corpus) -> Result<BTreeSet<String>> {
    let words = corpus.written.iter().flat_map(Sentence::words);
    let found: BTreeSet<_> = words
        .filter(|word| word.upos() == tag)
        .map(|word| Word::column(word, column))
        .filter(|form| form.chars().all(char::is_alphanumeric))
        .map(str::to_lowercase)
        .collect();
    ensure!(
        !found.is_empty(),
        "the treebank has no such words with the tag {tag}"
    );
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grammar(text: &str) -> Result<Grammar> {
        let corpus = Corpus::toy();
        let mut grammar = Grammar::default();
        for line in text.lines() {
            grammar.add_line(line, &corpus)?;
        }
        Ok(grammar)
    }

    #[test]
    fn every_item_hangs_from_its_lines_head() {
        let grammar = grammar(
            "noun/NOUN = fan $form
             thing = the/DET:det? noun
             sentence = open|shut/VERB thing:obj",
        )
        .unwrap();
        let mut random = Rng::with_seed(1);
        let mut trees = BTreeSet::new();
        for _ in 0..200 {
            let sentence = grammar.generate("_", &mut random).unwrap();
            let row =
                |word: &Word| format!("{} {} {}", word.form(), word.head().unwrap(), word.deprel());
            trees.insert(Vec::from_iter(sentence.words().iter().map(row)).join(", "));
        }
        assert_eq!(trees.len(), 8);
        assert!(trees.contains("shut 0 root, the 3 det, lamp 1 obj"));
        assert!(trees.contains("open 0 root, fan 1 obj"));
    }

    #[test]
    fn a_slip_is_named() {
        let long = format!("a = x/NOUN {}", "x/DET:det ".repeat(LONGEST));
        for (text, message) in [
            ("a/NUON = fan", "no tag \"NUON\""),
            ("a = go/VERB it/NOUN:objj", "relation \"objj\""),
            ("a = b", "defines \"b\""),
            ("a = go/VERB it/NOUN", "must be the head"),
            ("a = go/VERB?", "must be the head"),
            ("a = go/VERB\na = a a:obj", "must come before"),
            ("0 a = go/VERB", "no weight"),
            ("a = $lemma/VERB", "no such words"),
            (&long, "up to 200 words"),
        ] {
            let error = grammar(text).err().unwrap().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
