//! What rules find in a sentence.

/// A way in which a rule fits a sentence's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The rule's name.
    pub rule: String,
    /// Each capture's name, and the id of its word.
    pub captures: Vec<(String, usize)>,
}

impl Match {
    /// Every match of the model's rules in a tree.
    pub(crate) fn all_in(tree: &arclet_core::Tree) -> arclet_core::Result<Vec<Self>> {
        tree.matches().map(|found| found.map(Self::of)).collect()
    }

    fn of(found: arclet_core::Match) -> Self {
        Self {
            rule: found.rule().into(),
            captures: found
                .captures()
                .map(|(name, word)| (name.into(), word.id()))
                .collect(),
        }
    }
}
