//! Lists of abbreviations and of variant characters, as text files.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use arclet_core::internal::segmenter::Variant;
use arclet_float::Orthography;
use arclet_float::conventions::{ABBREVIATIONS, role};

use crate::input::each_entry;

/// Reads lines of abbreviations. A line may start with `leading:` or `before-number:`.
pub fn abbreviations(path: &Path) -> Result<Orthography> {
    let mut listed = Orthography {
        conventions: ABBREVIATIONS,
        ..Orthography::default()
    };
    each_entry(path, |line| {
        let (kind, words) = line.split_once(':').unwrap_or(("", line));
        let role = match kind.trim() {
            "" => role::ABBREVIATION,
            "leading" => role::LEADING,
            "before-number" => role::BEFORE_NUMBER,
            kind => {
                bail!("{kind:?} is no kind of abbreviation; there are leading and before-number")
            }
        };
        for word in words.split_whitespace() {
            let runs = Vec::from_iter(word.split_terminator('.'));
            let is_letters = |run: &&str| !run.is_empty() && run.chars().all(char::is_alphabetic);
            ensure!(
                word.ends_with('.') && runs.iter().all(is_letters),
                "{word:?} is no abbreviation: one has only letters and periods, and ends with a period"
            );
            // The single letters of `U.S.` or `Ph.D.` need no list, and are words elsewhere.
            for run in runs
                .iter()
                .filter(|run| runs.len() == 1 || run.chars().count() > 1)
            {
                listed.add_role(run, role);
            }
        }
        Ok(())
    })?;
    Ok(listed)
}

/// Reads lines of a character and the one to read it as. As in OpenCC's dictionaries, others may
/// follow, which are ignored.
pub fn variants(path: &Path) -> Result<Orthography> {
    let mut pairs = BTreeMap::new();
    each_entry(path, |line| {
        let mut fields = line.split_whitespace();
        let mut next_code = || {
            let field = fields
                .next()
                .context("a line has two characters, with space between them")?;
            let code = field
                .parse::<char>()
                .ok()
                .and_then(|character| u16::try_from(character).ok());
            code.filter(|&code| code >= Variant::FIRST)
                .with_context(|| format!("{field:?} is not one character from U+3400 to U+FFFF"))
        };
        pairs.insert(next_code()?, next_code()?);
        Ok(())
    })?;
    let variants = pairs
        .into_iter()
        .map(|(written, read)| Variant { written, read });
    Ok(Orthography {
        variants: variants.collect(),
        ..Orthography::default()
    })
}
