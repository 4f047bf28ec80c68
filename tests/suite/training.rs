//! Each way to train, on a made-up treebank.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::golden;
use crate::support::{Folder, TOY, conllu, toy_treebank};

#[test]
fn each_option_learns_the_treebank() {
    let folder = Folder::with_treebank()
        .with("paths", "0010\tlamp\t9\n0011\tdoor\t5\n1\tthe\t20\n")
        .with("vectors", "3 2\nlamp 0.1 0.9\ndoor 0.2 0.8\nunseen -1 0\n")
        .with("silver", toy_treebank(3, 50))
        .with("text", "open the big fan now. stop a lamp!");
    let teachers = format!(
        "--teacher {} --teacher {} --text text",
        golden::path("biaffine.arclet"),
        golden::path("int8.arclet")
    );
    for (options, least) in [
        ("--oracle dynamic --set rounding=int8", 95.0),
        (
            "--system arc-eager --oracle dynamic --set rounding=int4",
            95.0,
        ),
        ("--system swap --set mistakes=0.3", 100.0),
        ("--clusters paths --vectors vectors", 95.0),
        ("--silver silver --set silver-weight=0.5", 95.0),
        (&teachers, 95.0),
        ("--arch biaffine --set epochs=10", 100.0),
        ("--arch joint --set epochs=10 --vectors vectors", 90.0),
        (
            "--arch joint --set epochs=10 --set stack=plain --set tag-embedding=0",
            90.0,
        ),
        ("--arch joint --set epochs=10 --set stack=none", 90.0),
    ] {
        folder.output(&format!("{TOY} -o model {options}"), "");
        folder.output("convert model -o blob", "");
        let [float, int8] =
            ["model", "blob"].map(|model| folder.las("dev", &format!("--model {model}")));
        assert!(float.min(int8) >= least, "{options}: {float} and {int8}");
    }
}

#[test]
fn one_seed_gives_one_model_even_if_it_is_interrupted() {
    let folder = Folder::with_treebank();
    let training = format!("{TOY} --set epochs=30 --oracle dynamic -o");
    folder.output(&format!("{training} whole"), "");
    folder.output(&format!("{training} other --seed 2"), "");
    assert_ne!(folder.read("whole"), folder.read("other"));

    let mut command = Command::from(
        folder
            .shell
            .cmd(env!("CARGO_BIN_EXE_arclet-tested"))
            .args(training.split(' '))
            .arg("cut"),
    );
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(messages.any(|line| line.unwrap().starts_with("epoch 2/")));
    child.kill().and(child.wait()).unwrap();
    folder.output("parse --model cut", "stop the fan");
    folder.refuses(
        &format!("{training} cut --resume --seed 2"),
        "",
        &["other data or settings"],
    );
    let (_, _, messages) = folder.run(&format!("{training} cut --resume"), "");
    assert!(!messages.contains("epoch 1/"));
    assert_eq!(folder.read("cut"), folder.read("whole"));
    assert!(!folder.shell.path_exists("cut.resume"));
}

#[test]
fn fine_tuning_takes_in_new_words_and_labels() {
    let new =
        conllu("1 zap 0 root / 2 the 3 det / 3 frob 1 target").repeat(60) + &toy_treebank(1, 40);
    let folder = Folder::new().with("new", new);
    for start in [
        "int8.arclet",
        "float.safetensors",
        "swap-lookups.arclet",
        "biaffine.arclet",
        "joint.arclet",
    ] {
        let init = golden::path(start);
        let training = format!("train new --dev new -o model --set epochs=60 --init {init}");
        folder.output(&training, "");
        let tree = folder.output("parse --model model --from words", "zap the frob");
        assert!(tree.contains("\t1\ttarget\t"), "{start}");
    }
}

#[test]
fn a_bad_setting_or_lexicon_is_refused() {
    let folder = Folder::with_treebank()
        .with("short", "a 1 2\nb 1\n")
        .with("long", "2 1\na 0.1 0.2\n")
        .with("cut", "2 1\na 0.1\n");
    for (options, cause) in [
        ("--set hiden=3", "hidden"),
        ("--set hidden=3", "multiple"),
        ("--vectors short", "short: line 2"),
        ("--vectors long", "long: line 2"),
        ("--vectors cut", "1 of its 2"),
        ("--set spoken=25", "from 0 to 1"),
        ("--init en", "shape"),
        ("--clusters short", "short: line 1"),
        ("--system swap --oracle dynamic", "dynamic oracle"),
    ] {
        folder.refuses(&format!("{TOY} -o model {options}"), "", &[cause]);
    }
}
