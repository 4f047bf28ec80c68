//! The treebanks that the shipped models are measured on, in the folder `ARCLET_TREEBANKS`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arclet::{Input, Sentence};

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
        let mut text = String::new();
        for sentence in self.trees(split)? {
            text += match self {
                _ if sentence.starts_paragraph() => "\n\n",
                ATIS => "\n",
                GSD => "",
                _ => " ",
            };
            text += &sentence.text();
        }
        Ok(text)
    }

    /// The format that [`Self::text`] is in.
    pub fn text_format(self) -> Input {
        if self == ATIS {
            Input::Lines
        } else {
            Input::Text
        }
    }

    /// Its trees in lower case and without punctuation, as CoNLL-U.
    pub fn spoken(self, split: &str) -> Result<String> {
        let mut text = String::new();
        for sentence in self.trees(split)? {
            let words = sentence.words();
            let heads = sentence.heads()?;
            // Punctuation that is a head stays, or its dependents would have none.
            let is_kept =
                |&index: &usize| words[index].upos() != "PUNCT" || heads.contains(&(index + 1));
            let kept: Vec<usize> = (0..words.len()).filter(is_kept).collect();
            for (id, &index) in (1..).zip(&kept) {
                let form = words[index].form().to_lowercase();
                let upos = words[index].upos();
                let head = kept.partition_point(|&other| other < heads[index]);
                let deprel = words[index].deprel();
                text += &format!("{id}\t{form}\t_\t{upos}\t_\t_\t{head}\t{deprel}\t_\t_\n");
            }
            text += "\n";
        }
        Ok(text)
    }
}

/// The texts of `home.jsonl` that are commands, one on each line.
pub fn home_commands() -> Result<String> {
    let folder = std::env::var("ARCLET_COMMANDS")
        .context("set ARCLET_COMMANDS to the folder that holds home.jsonl")?;
    let mut texts = String::new();
    for line in std::fs::read_to_string(format!("{folder}/home.jsonl"))?.lines() {
        let example: serde_json::Value = line.parse()?;
        if example["actions"].get(0).is_some() {
            texts.extend([
                example["text"].as_str().context("an example has no text")?,
                "\n",
            ]);
        }
    }
    Ok(texts)
}
