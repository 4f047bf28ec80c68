//! A sentence to learn from.

/// A sentence with its gold tags and tree.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(crate) struct Example {
    pub forms: Vec<Box<str>>,
    /// From 0.
    pub tags: Vec<u8>,
    /// Words count from 1, and the root is 0.
    pub heads: Vec<usize>,
    /// From 1, as the core counts them.
    pub labels: Vec<u16>,
    /// What the parser itself gave, if it is to learn from its mistakes here.
    pub explored: Option<Parse>,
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
    /// `punctuation`. Those that the tree hangs on stay.
    pub fn spoken(&self, punctuation: Option<u8>) -> Self {
        let is_said = |&index: &usize| {
            Some(self.tags[index]) != punctuation
                || self.heads[index] == 0
                || self.heads.contains(&(index + 1))
        };
        let said: Vec<_> = (0..self.len()).filter(is_said).collect();
        let mut spoken = Self::default();
        for &index in &said {
            let head = said.partition_point(|&other| other < self.heads[index]);
            spoken.forms.push(self.forms[index].to_lowercase().into());
            spoken.tags.push(self.tags[index]);
            spoken.heads.push(head);
            spoken.labels.push(self.labels[index]);
        }
        spoken
    }
}
