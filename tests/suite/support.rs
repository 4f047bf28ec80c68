//! What the tests share.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use arclet::{Model, Sentence};
use tempfile::TempDir;
use xshell::Shell;

/// A folder to run the command in.
pub struct Folder {
    pub shell: Shell,
    _folder: TempDir,
}

impl Folder {
    pub fn new() -> Self {
        let (shell, folder) = (Shell::new().unwrap(), TempDir::new().unwrap());
        shell.change_dir(folder.path());
        Self {
            shell,
            _folder: folder,
        }
    }

    /// With a made-up treebank, as `train` and `dev`.
    pub fn with_treebank() -> Self {
        Self::new()
            .with("train", toy_treebank(1, 150))
            .with("dev", toy_treebank(2, 30))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.shell.write_file(name, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        self.shell.read_binary_file(name).unwrap()
    }

    /// Whether `arclet` succeeded, its output, and its messages. Arguments are parted by spaces.
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> (bool, String, String) {
        let command = self
            .shell
            .cmd(env!("CARGO_BIN_EXE_arclet-tested"))
            .args(arguments.split(' '));
        // A pipe would break if the command refused its arguments without reading.
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref())
            .and_then(|()| file.rewind())
            .unwrap();
        let output = Command::from(command).stdin(file).output().unwrap();
        assert!(
            matches!(output.status.code(), Some(0..=2)),
            "{arguments}: {output:?}"
        );
        (
            output.status.success(),
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    #[track_caller]
    pub fn output(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        let (is_ok, output, messages) = self.run(arguments, input);
        assert!(is_ok, "{arguments}: {messages}");
        output
    }

    /// Holds that the command fails, with a message that has each of `parts`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, input: impl AsRef<[u8]>, parts: &[&str]) {
        let (is_ok, _, messages) = self.run(arguments, input);
        assert!(
            !is_ok && parts.iter().all(|part| messages.contains(part)),
            "{arguments}: {messages}"
        );
    }

    /// What `eval` makes of what `parse` makes of its arguments.
    pub fn scores(
        &self,
        gold: &str,
        arguments: &str,
        input: impl AsRef<[u8]>,
    ) -> serde_json::Value {
        self.shell
            .write_file(
                "predicted",
                self.output(&format!("parse {arguments}"), input),
            )
            .unwrap();
        self.output(&format!("eval {gold} predicted --json"), "")
            .parse()
            .unwrap()
    }

    pub fn las(&self, gold: &str, arguments: &str) -> f64 {
        self.scores(gold, &format!("{gold} --from conllu {arguments}"), "")["las"]
            .as_f64()
            .unwrap()
    }
}

pub fn shipped(name: &str) -> Model {
    arclet_files::model(name).unwrap()
}

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("data")
        .join(name)
}

pub fn forms(sentence: &Sentence) -> Vec<&str> {
    sentence.words().iter().map(arclet::Word::form).collect()
}

pub fn arcs(sentence: &Sentence) -> Vec<(Option<usize>, String)> {
    sentence
        .words()
        .iter()
        .map(|word| (word.head(), word.deprel().into()))
        .collect()
}

/// CoNLL-U from rows of `ID FORM HEAD DEPREL`, with ` / ` between them and `+` for a space in a form.
pub fn conllu(rows: &str) -> String {
    let row = |row: &str| {
        let column = |number| row.split(' ').nth(number).unwrap_or("_").replace('+', " ");
        format!(
            "{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_\n",
            column(0),
            column(1),
            column(2),
            column(3)
        )
    };
    rows.split(" / ").map(row).collect::<String>() + "\n"
}

/// Seeded commands such as "dim the red lamp in the hall.", some with a crossing arc.
pub fn toy_treebank(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sentence = |_| {
        let mut pick =
            |words: &'static str| random.choice(Vec::from_iter(words.split(' '))).unwrap();
        let mut words = vec![(pick("dim open stop check"), "VERB", 0, "root")];
        let adjective = pick("red big  ");
        let object = 3 + usize::from(!adjective.is_empty());
        words.push((pick("the a"), "DET", object, "det"));
        words.extend([
            (adjective, "ADJ", object, "amod"),
            (pick("lamp door fan oven"), "NOUN", 1, "obj"),
            (pick("now   "), "ADV", 1, "advmod"),
        ]);
        words.retain(|word| !word.0.is_empty());
        if let (preposition @ ("in" | "near"), place) = (pick("in near "), words.len() + 3) {
            words.extend([
                (preposition, "ADP", place, "case"),
                ("the", "DET", place, "det"),
                (pick("hall shed"), "NOUN", object, "nmod:loc"),
            ]);
        }
        words.push((pick(". !"), "PUNCT", 1, "punct"));
        let row = |(id, (form, tag, head, label)): (usize, &(&str, &str, usize, &str))| {
            format!(
                "{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t{}\n",
                if id + 1 == words.len() {
                    "SpaceAfter=No"
                } else {
                    "_"
                }
            )
        };
        (1..).zip(&words).map(row).collect::<String>() + "\n"
    };
    (0..sentences).map(&mut sentence).collect()
}

/// Settings that train on the toy treebank in a moment.
pub const TOY: &str = "train train --dev dev --preset tiny --set epochs=5 --set buckets=32 --set segmenter-buckets=128 --set embedding=8 --set tagger=16 --set hidden=32 --set projection=16 --set units=16 --set label-projection=8 --set rate=0.01";
