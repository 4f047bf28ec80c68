//! What is certain about how a model's language is written.

use std::collections::BTreeMap;

use arclet_core::internal::character::{folded_hash, read_as};
use arclet_core::internal::format;
use arclet_core::internal::segmenter::Variant;
use serde::{Deserialize, Serialize};

use crate::conventions::{self, role};

/// The content of the core's section of this name, in a form that can be changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orthography {
    /// A bit for each of the [conventions] that hold.
    pub conventions: u16,
    /// The [roles](role) of each listed atom, by its folded hash.
    pub roles: BTreeMap<u32, u16>,
    /// In rising order.
    pub variants: Vec<Variant>,
}

impl Orthography {
    /// Whether it says nothing, as that of a model of the first release does.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Gives an atom one more role.
    pub fn add_role(&mut self, atom: &str, role: u16) {
        *self.roles.entry(folded_hash(atom)).or_default() |= role;
    }

    /// Takes in what `other` says. Where both list an abbreviation or a character, `other` decides.
    pub fn merge(&mut self, other: &Self) {
        self.conventions |= other.conventions;
        for (&hash, &theirs) in &other.roles {
            let ours = self.roles.entry(hash).or_default();
            if theirs & role::ANY_ABBREVIATION != 0 {
                *ours &= !role::ANY_ABBREVIATION;
            }
            *ours |= theirs;
        }
        let variants = self.variants.iter().chain(&other.variants);
        let by_code: BTreeMap<_, _> = variants
            .map(|variant| (variant.written, *variant))
            .collect();
        self.variants = by_code.into_values().collect();
    }

    /// A word with each variant replaced by the character that it is read as.
    pub fn respell(&self, form: &str) -> String {
        let read = |written: char| {
            char::from_u32(read_as(written.into(), &self.variants)).unwrap_or(written)
        };
        form.chars().map(read).collect()
    }

    /// Calls `visit` with the section.
    pub fn with_section<T>(&self, visit: impl FnOnce(&format::Orthography) -> T) -> T {
        let mut roles = self.roles.clone();
        if self.conventions != 0 {
            let marks = conventions::marks();
            roles.extend(marks.map(|(mark, role)| (folded_hash(&mark.to_string()), role)));
        }
        let (atoms, roles): (Vec<_>, Vec<_>) = roles.into_iter().unzip();
        visit(&format::Orthography {
            conventions: self.conventions,
            tests: &conventions::tests(self.conventions),
            atoms: format::Lexicon(&atoms),
            roles: &roles,
            variants: &self.variants,
        })
    }
}

impl From<format::Orthography<'_>> for Orthography {
    fn from(stored: format::Orthography) -> Self {
        let atoms = stored.atoms.0.iter().copied();
        Self {
            conventions: stored.conventions,
            roles: atoms.zip(stored.roles.iter().copied()).collect(),
            variants: stored.variants.to_vec(),
        }
    }
}
