//! The treebanks that the shipped models are measured on, in the folder `ARCLET_TREEBANKS`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arclet::Sentence;

/// A treebank, as `git clone` lays it out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Treebank(&'static str);

/// Spoken requests about flights.
pub const ATIS: Treebank = Treebank("UD_English-Atis/en_atis");
/// English from the web.
pub const EWT: Treebank = Treebank("UD_English-EWT/en_ewt");
/// Simplified Chinese.
pub const GSD: Treebank = Treebank("UD_Chinese-GSDSimp/zh_gsdsimp");

impl Treebank {
    /// The file of `train`, `dev` or `test`.
    pub fn path(self, split: &str) -> Result<PathBuf> {
        let folder = std::env::var_os("ARCLET_TREEBANKS")
            .context("set ARCLET_TREEBANKS to the folder that holds the treebanks")?;
        Ok(Path::new(&folder).join(format!("{}-ud-{split}.conllu", self.0)))
    }

    /// A split, as it is.
    pub fn conllu(self, split: &str) -> Result<String> {
        let path = self.path(split)?;
        std::fs::read_to_string(&path).with_context(|| path.display().to_string())
    }

    /// Its sentences.
    pub fn trees(self, split: &str) -> Result<Vec<Sentence>> {
        arclet_files::trees(&self.path(split)?)
    }

    /// Its running text, with a blank line before each paragraph. Atis has one request a line.
    pub fn text(self, split: &str) -> Result<String> {
        let gap = |sentence: &Sentence| match self {
            _ if sentence.starts_paragraph() => "\n\n",
            ATIS => "\n",
            GSD => "",
            _ => " ",
        };
        Ok(self
            .trees(split)?
            .iter()
            .map(|sentence| [gap(sentence), &sentence.text()].concat())
            .collect())
    }

    /// Its trees in lower case and without punctuation, as CoNLL-U.
    pub fn spoken(self, split: &str) -> Result<String> {
        let mut text = String::new();
        for sentence in self.trees(split)? {
            let (words, heads) = (sentence.words(), sentence.heads()?);
            let said: Vec<_> = (0..words.len())
                .filter(|&at| words[at].upos() != "PUNCT" || heads.contains(&(at + 1)))
                .collect();
            for (id, &at) in (1..).zip(&said) {
                let (word, head) = (&words[at], said.partition_point(|&other| other < heads[at]));
                text += &format!(
                    "{id}\t{}\t_\t{}\t_\t_\t{head}\t{}\t_\t_\n",
                    word.form().to_lowercase(),
                    word.upos(),
                    word.deprel()
                );
            }
            text += "\n";
        }
        Ok(text)
    }
}
