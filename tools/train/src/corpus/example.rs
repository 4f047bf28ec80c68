//! A sentence to learn from.

use std::hash::{Hash, Hasher};

/// A sentence with its gold tags and tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Example {
    pub forms: Vec<Box<str>>,
    /// From 0.
    pub tags: Vec<u8>,
    /// Words count from 1, and the root is 0.
    pub heads: Vec<usize>,
    /// From 1, as the core counts them.
    pub labels: Vec<u16>,
    /// The number of each word's bundle of features. Empty if the sentence has none.
    pub bundles: Vec<u16>,
    /// What the parser itself gave, if it is to learn from its mistakes here.
    pub explored: Option<Parse>,
}

/// Snapshots of the first release hold a hash that knew no bundles.
impl Hash for Example {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.forms.hash(hasher);
        self.tags.hash(hasher);
        self.heads.hash(hasher);
        self.labels.hash(hasher);
        self.explored.hash(hasher);
    }
}

/// A tree, numbered as an [`Example`]'s is.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Parse {
    pub heads: Vec<usize>,
    pub labels: Vec<u16>,
}

impl Example {
    pub fn len(&self) -> usize {
        self.forms.len()
    }

    pub fn characters(&self) -> usize {
        self.forms.iter().map(|form| form.chars().count()).sum()
    }

    /// As a speech recogniser would give it: in lower case, and without the words tagged
    /// `punctuation`.
    pub fn spoken(&self, punctuation: Option<u8>) -> Self {
        let mut spoken = self.without(punctuation);
        for form in &mut spoken.forms {
            *form = form.to_lowercase().into();
        }
        spoken
    }

    /// Without the words that have this tag. Those that the tree hangs on stay.
    pub fn without(&self, tag: Option<u8>) -> Self {
        let stays = |&index: &usize| {
            Some(self.tags[index]) != tag
                || self.heads[index] == 0
                || self.heads.contains(&(index + 1))
        };
        let kept: Vec<_> = (0..self.len()).filter(stays).collect();
        let mut shorter = Self::default();
        for &index in &kept {
            let head = kept.partition_point(|&other| other < self.heads[index]);
            shorter.forms.push(self.forms[index].clone());
            shorter.tags.push(self.tags[index]);
            shorter.heads.push(head);
            shorter.labels.push(self.labels[index]);
            shorter.bundles.extend(self.bundles.get(index));
        }
        shorter
    }

    /// Puts a word after word `id`, as a dependent of it.
    pub fn attach_after(&mut self, id: usize, form: &str, tag: u8, label: u16) {
        for head in &mut self.heads {
            *head += usize::from(*head > id);
        }
        self.forms.insert(id, form.into());
        self.tags.insert(id, tag);
        self.heads.insert(id, id);
        self.labels.insert(id, label);
        self.bundles.clear();
    }
}
