//! No way of stopping or repeating a training loses a model.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use xshell::cmd;

use crate::support::{Folder, TOY};

/// Long enough to be interrupted.
fn training(flags: &str) -> String {
    format!("{TOY} --set epochs=30 --oracle dynamic {flags}")
}

/// Sends a signal to a training once its second epoch has ended. Returns its last message.
fn interrupt(folder: &Folder, signal: &str, flags: &str) -> String {
    let mut command = folder.command(&training(flags));
    if signal == "INT" {
        // A shell's background job ignores this signal, and so would the tests' children.
        let mut heeding = Command::from(cmd!(folder.shell, "env --default-signal=INT"));
        heeding.arg(command.get_program()).args(command.get_args());
        command = heeding;
    }
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let messages = BufReader::new(child.stderr.take().unwrap());
    let mut messages = messages.lines().map(Result::unwrap);
    assert!(messages.any(|line| line.starts_with("epoch 2/")));
    let kill = format!("kill -s {signal} {}", child.id());
    cmd!(folder.shell, "sh -c {kill}").quiet().run().unwrap();
    let last = messages.last().unwrap_or_default();
    assert!(!child.wait().unwrap().success());
    last
}

#[test]
fn one_seed_gives_one_model_even_if_it_is_interrupted() {
    for settings in [
        "--set optimiser=adam",
        "--set optimiser=soap --set grafts=0.5",
    ] {
        assert_resumes(settings);
    }
}

fn assert_resumes(settings: &str) {
    let training = |flags: &str| training(&format!("{flags} {settings}"));
    let folder = Folder::with_treebank();
    folder.output(&training("-o whole"), "");
    folder.output(&training("-o other --seed 2"), "");
    assert!(folder.read("whole") != folder.read("other"));

    interrupt(&folder, "KILL", &format!("-o cut {settings}"));
    folder.output("parse --model cut", "stop the fan");
    let other_run = training("-o cut --resume --seed 2");
    folder.refuses(&other_run, "", &["other data or settings"]);
    let messages = folder.messages(&training("-o cut --resume"), "");
    assert!(!messages.contains("epoch 1/"));
    assert!(folder.read("cut") == folder.read("whole"));
    assert!(!folder.shell.path_exists("cut.resume"));
}

#[test]
fn an_earlier_model_stays_until_a_training_has_finished() {
    let folder = Folder::with_treebank();
    folder.output(&training("-o model"), "");
    let finished = folder.read("model");

    let messages = folder.messages(&training("-o model --resume"), "");
    assert!(messages.contains("has finished") && !messages.contains("epoch"));

    for flags in [
        "-o model --resume --seed 2",
        "-o model",
        "-o model --seed 2",
    ] {
        interrupt(&folder, "KILL", flags);
        assert!(folder.read("model") == finished, "{flags}");
        folder.output("parse --model model.best", "stop the fan");
    }
    folder.output(&training("-o model --seed 2 --resume"), "");
    folder.output(&training("-o whole --seed 2"), "");
    assert!(folder.read("model") == folder.read("whole"));
    assert!(!folder.shell.path_exists("model.best"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU env")]
fn ctrl_c_says_where_the_best_model_is() {
    let folder = Folder::with_treebank().with("model", "precious");
    let message = interrupt(&folder, "INT", "-o model");
    assert!(
        message.contains("is in model.best") && message.contains("--resume"),
        "{message}"
    );
    assert_eq!(folder.read("model"), b"precious");
}

#[test]
fn a_training_that_lost_its_best_model_still_writes_one() {
    let folder = Folder::with_treebank();
    interrupt(&folder, "KILL", "-o model");
    folder.shell.remove_path("model").unwrap();
    let messages = folder.messages(&training("-o model --resume"), "");
    assert!(messages.contains("model has the best model"));
    assert!(folder.las("dev", "--model model") > 95.0);
}
