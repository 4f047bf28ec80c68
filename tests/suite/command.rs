//! The command line's outputs and its manners.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::golden;
use crate::support::{Folder, toy_treebank};

#[test]
fn users_text_stays_text_in_json_and_svg() {
    let folder = Folder::new();
    let text = r#"<script> & " \"#;
    let line: Value = folder
        .output("parse --from words --to json", text)
        .parse()
        .unwrap();
    assert_eq!(line["text"], text);
    assert_eq!(line["words"][3]["form"], "\\");
    assert_eq!(line["words"][1]["span"], json!([9, 10]));
    let svg = folder.output("parse --from words --to svg", text);
    assert!(svg.contains("&lt;script&gt;") && svg.contains(">&amp;<") && !svg.contains("<script"));
}

#[test]
fn any_number_of_threads_gives_the_same_output() {
    let folder = Folder::new().with("many", toy_treebank(1, 2000));
    let [one, others @ ..] = [1, 2, 7]
        .map(|threads| folder.output(&format!("parse many --from conllu --threads {threads}"), ""));
    assert!(others.iter().all(|other| *other == one));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new().with("many", toy_treebank(1, 5000));
    let mut command = Command::from(
        folder
            .shell
            .cmd(env!("CARGO_BIN_EXE_arclet-tested"))
            .args(["parse", "many", "--from", "conllu"]),
    );
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn an_error_ends_a_pipeline_whose_input_stays_open() {
    let model = golden::blob("int8");
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"dim the lamp\n").unwrap();
    let pipeline = arclet::Pipeline::new(model.parser()).threads(4.try_into().unwrap());
    let reader = arclet::Reader::new(reader, arclet::Input::Lines, &model);
    // The other threads get time to ask for more input.
    let render = |_| std::thread::sleep(std::time::Duration::from_millis(50));
    assert!(
        pipeline
            .run(reader, render, |()| Err(std::io::Error::other("full")))
            .is_err()
    );
}

#[test]
fn a_paragraph_is_delivered_before_a_later_error() {
    let (is_ok, output, _) = Folder::new().run("parse", b"Open the door.\n\ncaf\xe9 is open.");
    assert!(
        !is_ok && output.contains("# text = Open the door."),
        "{output}"
    );
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::with_treebank();
    let trees = toy_treebank(1, 150);
    assert!(
        folder
            .output("eval train - --json", &trees)
            .contains("\"las\":100")
    );
    let [piped, named] = ["-", "train"].map(|file| {
        let flags = "--dev dev -o out --preset tiny --set epochs=1 --teacher en";
        folder.output(&format!("train {file} {flags}"), &trees);
        folder.read("out")
    });
    assert!(piped == named);
}

#[test]
fn convert_writes_through_a_link_and_keeps_a_blobs_precision() {
    let folder = Folder::new().with("real", "old");
    std::os::unix::fs::symlink("real", folder.shell.current_dir().join("link")).unwrap();
    folder.output(
        &format!(
            "convert {} -o link --flash 1MiB",
            golden::path("f16.arclet")
        ),
        "",
    );
    assert!(folder.output("inspect real", "").contains("f16"));
    folder.refuses("convert atis -o new/", "", &["folder"]);
}

#[test]
fn the_shipped_models_keep_their_budgets() {
    let folder = Folder::new();
    for (name, kib) in [
        ("atis", 64),
        ("en", 256),
        ("en-large", 1024),
        ("en-biaffine", 4096),
        ("zh", 512),
        ("zh-joint", 4096),
    ] {
        let report: Value = folder
            .output(&format!("inspect {name} --json"), "")
            .parse()
            .unwrap();
        assert!(
            report["model_bytes"].as_u64().unwrap() <= kib << 10,
            "{report}"
        );
        assert!(
            report["licence"].as_str().unwrap().contains("CC BY-SA"),
            "{report}"
        );
        assert_eq!(report["name"], name);
        assert_eq!(report["format_version"], 1);
        assert!(folder.output("models", "").contains(&format!("{name} ")));
    }
}

#[test]
fn convert_is_deterministic_and_keeps_to_its_budget() {
    let folder = Folder::new();
    let model = golden::path("float.safetensors");
    let convert = || {
        folder.output(&format!("convert {model} -o blob"), "");
        folder.read("blob")
    };
    let first = convert();
    assert_eq!(first, convert());
    folder.output(
        &format!("convert {model} -o blob --flash {}", first.len() - 100),
        "",
    );
    let smaller = folder.read("blob");
    assert!(smaller.len() <= first.len() - 100);
    folder.refuses(
        &format!("convert {model} -o blob --flash 1KiB"),
        "",
        &["minimum"],
    );
    folder.refuses("convert blob -o blob", "", &["would be lost"]);
    assert_eq!(folder.read("blob"), smaller);
}

#[test]
fn a_blob_keeps_its_rules_and_outlives_a_closed_pipe() {
    let folder = Folder::new().with("rules", "r: {$}=top");
    folder.output(
        &format!(
            "convert {} --rules rules -o ruled",
            golden::path("int8.arclet")
        ),
        "",
    );
    let arclet = env!("CARGO_BIN_EXE_arclet-tested");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let convert = xshell::cmd!(
        folder.shell,
        "{arclet} convert ruled --precision f16 -o wide"
    );
    assert!(
        Command::from(convert)
            .stderr(writer)
            .status()
            .unwrap()
            .success()
    );
    assert!(folder.output("match --model wide", "stop").contains("top"));
}

#[test]
fn a_panic_in_a_pipeline_stops_all_its_threads() {
    let model = golden::blob("int8");
    let text = toy_treebank(1, 2000);
    let pipeline = arclet::Pipeline::new(model.parser()).threads(3.try_into().unwrap());
    let render = |batch: Vec<arclet::Sentence>| {
        assert_ne!(batch.first().map(arclet::Sentence::line), Some(1))
    };
    let run = || pipeline.run(arclet::Reader::conllu(text.as_bytes()), render, Ok);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());
}

#[test]
fn a_flag_that_does_not_suit_the_model_is_refused() {
    let folder = Folder::new().with("junk", "junk");
    folder.refuses("parse --decoder mst", "go", &["biaffine"]);
    folder.refuses(
        "parse --model en-biaffine --beam 4",
        "go",
        &["transition-based"],
    );
    folder.refuses("parse --keep-tags", "go", &["--from conllu"]);
    folder.refuses("parse --model fr", "go", &["fr", "en-large"]);
    folder.refuses("parse --model junk", "go", &["junk", "no blob"]);
}
