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
    /// All the RAM that `inspect` says that a model takes, for a sentence of this length.
    pub fn stated_ram(&self, model: &str, length: usize) -> usize {
        let report = self.output(&format!("inspect {model} --json --words {length}"), "");
        let report: serde_json::Value = report.parse().unwrap();
        report["ram_bytes"][length.to_string()].as_u64().unwrap() as usize
    }

    pub fn new() -> Self {
        let shell = Shell::new().unwrap();
        let folder = TempDir::new().unwrap();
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

    /// `arclet` with these arguments, which are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let program = self.shell.cmd(env!("CARGO_BIN_EXE_arclet-tested"));
        program.args(arguments.split(' ')).into()
    }

    /// Whether `arclet` succeeded, its output, and its messages.
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> (bool, String, String) {
        // A pipe would break if the command refused its arguments without reading.
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref())
            .and_then(|()| file.rewind())
            .unwrap();
        let output = self.command(arguments).stdin(file).output().unwrap();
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

    /// The messages of a command that succeeds.
    #[track_caller]
    pub fn messages(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        let (is_ok, _, messages) = self.run(arguments, input);
        assert!(is_ok, "{arguments}: {messages}");
        messages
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

struct ToyWord {
    form: &'static str,
    tag: &'static str,
    head: usize,
    label: &'static str,
}

/// A command such as "dim the red lamp now in the hall.", in which "now" makes arcs cross.
fn toy_sentence(random: &mut fastrand::Rng) -> Vec<ToyWord> {
    // An empty choice leaves the word out.
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let word = |form, tag, head, label| ToyWord {
        form,
        tag,
        head,
        label,
    };

    let verb = pick(&["dim", "open", "stop", "check"]);
    let adjective = pick(&["red", "big", "", ""]);
    let object = if adjective.is_empty() { 3 } else { 4 };
    let mut words = vec![
        word(verb, "VERB", 0, "root"),
        word(pick(&["the", "a"]), "DET", object, "det"),
        word(adjective, "ADJ", object, "amod"),
        word(pick(&["lamp", "door", "fan", "oven"]), "NOUN", 1, "obj"),
        word(pick(&["now", "", "", ""]), "ADV", 1, "advmod"),
    ];
    words.retain(|word| !word.form.is_empty());

    let preposition = pick(&["in", "near", ""]);
    if !preposition.is_empty() {
        let place = words.len() + 3;
        words.push(word(preposition, "ADP", place, "case"));
        words.push(word("the", "DET", place, "det"));
        words.push(word(pick(&["hall", "shed"]), "NOUN", object, "nmod:loc"));
    }
    words.push(word(pick(&[".", "!"]), "PUNCT", 1, "punct"));
    words
}

/// Seeded commands, as CoNLL-U.
pub fn toy_treebank(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::new();
    for _ in 0..sentences {
        let words = toy_sentence(&mut random);
        for (
            id,
            ToyWord {
                form,
                tag,
                head,
                label,
            },
        ) in (1..).zip(&words)
        {
            let is_before_stop = id + 1 == words.len();
            let misc = if is_before_stop { "SpaceAfter=No" } else { "_" };
            text += &format!("{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t{misc}\n");
        }
        text += "\n";
    }
    text
}

/// Settings that train a greedy parser on the toy treebank in a moment.
pub const TOY: &str = "train train --dev dev --preset tiny --set epochs=5 \
    --set buckets=32 --set segmenter-buckets=128 --set embedding=8 --set tagger=16 \
    --set hidden=32 --set projection=16 --set rate=0.01";
/// The same for a biaffine parser.
pub const TOY_BIAFFINE: &str = "train train --dev dev --arch biaffine --preset tiny --set epochs=10 \
    --set buckets=32 --set segmenter-buckets=128 --set embedding=8 --set tagger=16 \
    --set hidden=32 --set projection=16 --set units=16 --set label-projection=8 --set rate=0.01";
/// The same for a joint model.
pub const TOY_JOINT: &str = "train train --dev dev --arch joint --preset tiny --set epochs=10 \
    --set segmenter-buckets=128 --set embedding=8 --set hidden=32 --set projection=16 \
    --set units=16 --set rate=0.01";
