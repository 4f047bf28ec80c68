//! New sentences from old ones: a phrase is cut out, and one that had the same role in another sentence
//! takes its place. The tree stays right, but the words are no longer enough to remember it by.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;

use crate::corpus::example::Example;

/// A sentence gets one graft, and another for each so many words.
const WORDS_A_GRAFT: usize = 10;
/// A graft may have so many words more than the phrase that it replaces.
const MOST_GROWTH: usize = 8;
/// Finding a sentence's phrases can take time with the square of its length.
const LONGEST_GRAFTED: usize = 200;

/// A word with all that descends from it, if that is two words or more, in a row.
#[derive(Clone)]
struct Phrase {
    /// Indices of words, as are those of `words`.
    head: usize,
    words: Range<usize>,
}

/// What two phrases must share. With the same features, the new one agrees as the old one did.
#[derive(PartialEq, Eq, Hash)]
struct Role {
    label: u16,
    tag: u8,
    bundle: Option<u16>,
    precedes_its_head: bool,
}

impl Phrase {
    /// All but the root's.
    fn all_in(example: &Example) -> Vec<Self> {
        if example.len() > LONGEST_GRAFTED {
            return Vec::new();
        }
        let alone = |head| {
            let words = head..head + 1;
            (Self { head, words }, 1)
        };
        let mut subtrees = Vec::from_iter((0..example.len()).map(alone));
        for word in 0..example.len() {
            let mut above = word;
            while let Some(head) = example.heads[above].checked_sub(1) {
                let (Self { words, .. }, size) = &mut subtrees[head];
                *words = words.start.min(word)..words.end.max(word + 1);
                *size += 1;
                above = head;
            }
        }
        subtrees.retain(|(it, size)| {
            *size > 1 && *size == it.words.len() && example.heads[it.head] > 0
        });
        subtrees.into_iter().map(|(phrase, _)| phrase).collect()
    }

    fn role_in(&self, example: &Example) -> Role {
        Role {
            label: example.labels[self.head],
            tag: example.tags[self.head],
            bundle: example.bundles.get(self.head).copied(),
            precedes_its_head: example.heads[self.head] > self.head,
        }
    }
}

/// The phrases of some sentences, by their roles.
pub(super) struct Grafter<'c>(HashMap<Role, Vec<(&'c Example, Phrase)>>);

impl<'c> Grafter<'c> {
    pub fn new(examples: &'c [Example]) -> Self {
        let mut by_role = HashMap::<_, Vec<_>>::new();
        for example in examples {
            for phrase in Phrase::all_in(example) {
                let alike = by_role.entry(phrase.role_in(example)).or_default();
                alike.push((example, phrase));
            }
        }
        Self(by_role)
    }

    /// The sentence with some of its phrases replaced.
    pub fn graft(&self, example: &Example, random: &mut Rng) -> Example {
        let mut stock = example.clone();
        for _ in 0..=example.len() / WORDS_A_GRAFT {
            if let Some(old) = random.choice(Phrase::all_in(&stock))
                && let Some(alike) = self.0.get(&old.role_in(&stock))
                && let Some((donor, new)) = random.choice(alike)
                && new.words.len() <= old.words.len() + MOST_GROWTH
            {
                stock = replace(&stock, &old, donor, new);
            }
        }
        stock
    }
}

/// `stock`, with the `new` phrase of `donor` in place of its `old` one.
fn replace(stock: &Example, old: &Phrase, donor: &Example, new: &Phrase) -> Example {
    let mut grafted = Example::default();
    let mut take = |from: &Example, word: usize, head| {
        grafted.forms.push(from.forms[word].clone());
        grafted.tags.push(from.tags[word]);
        grafted.labels.push(from.labels[word]);
        grafted.bundles.extend(from.bundles.get(word));
        grafted.heads.push(head);
    };
    let head_in_stock = |word: usize| match stock.heads[word] {
        head if head > old.words.end => head + new.words.len() - old.words.len(),
        head => head,
    };
    for word in 0..old.words.start {
        take(stock, word, head_in_stock(word));
    }
    for word in new.words.clone() {
        let head = if word == new.head {
            head_in_stock(old.head)
        } else {
            donor.heads[word] + old.words.start - new.words.start
        };
        take(donor, word, head);
    }
    for word in old.words.end..stock.len() {
        take(stock, word, head_in_stock(word));
    }
    grafted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(text: &str, heads: &[usize], labels: &[u16]) -> Example {
        Example {
            forms: text.split(' ').map(Box::from).collect(),
            tags: vec![0; heads.len()],
            heads: heads.into(),
            labels: labels.into(),
            ..Example::default()
        }
    }

    #[test]
    fn a_subject_takes_a_subjects_place() {
        let [root, subject, object, modifier] = [1, 2, 3, 4];
        let donors = [example(
            "so my old cat sleeps",
            &[5, 4, 4, 5, 0],
            &[modifier, modifier, modifier, subject, root],
        )];
        let stock = example(
            "the dog ate a bone",
            &[2, 3, 0, 5, 3],
            &[modifier, subject, root, modifier, object],
        );
        let expected = example(
            "my old cat ate a bone",
            &[3, 3, 4, 0, 6, 4],
            &[modifier, modifier, subject, root, modifier, object],
        );
        let grafter = Grafter::new(&donors);
        let mut random = Rng::with_seed(1);
        let results = Vec::from_iter((0..20).map(|_| grafter.graft(&stock, &mut random)));
        assert!(results.contains(&expected));
        // No donor has an object.
        assert!(results.iter().all(|it| *it == expected || *it == stock));
    }
}
