//! Each released subcommand, flag, value and setting is still taken. Each is tried where it has an
//! effect, since a later release may refuse it where it has none. Other tests hold what they do.

use super::on_device;
use crate::golden;
use crate::support::{Folder, toy_treebank};

/// With the golden models, a small treebank, and one of each other file that a flag names.
pub(super) fn folder() -> Folder {
    let folder = Folder::new()
        .with("train", toy_treebank(1, 12))
        .with("dev", toy_treebank(2, 3))
        .with("silver", toy_treebank(3, 6))
        .with("text", golden::TEXT)
        .with("rules", "command: {upos:VERB}=action >obj {}=thing")
        .with("clusters", "010\tlamp\t3\n011\tdoor\t2\n")
        .with("vectors", "lamp 1 0 0 0 1 0 0 0\ndoor 0 1 0 0 0 1 0 0\n");
    for name in ["int8.arclet", "biaffine.arclet", "float.safetensors"] {
        folder.shell.copy_file(golden::path(name), name).unwrap();
    }
    folder
}

/// The flags that say what to parse, which `parse`, `match` and `cargo xtask device` share.
const SOURCES: [&str; 9] = [
    "text --model int8.arclet --from text",
    "text --model int8.arclet --from lines",
    "text --model int8.arclet --from words",
    "dev --model int8.arclet --from conllu",
    "dev --model int8.arclet --from conllu --keep-tags",
    "text --model int8.arclet --beam 4",
    "text --model biaffine.arclet --decoder eisner",
    "text --model biaffine.arclet --decoder mst",
    "text",
];
const OUTPUTS: [&str; 4] = ["conllu", "json", "tree", "svg"];

#[test]
fn the_command_explains_itself() {
    let folder = Folder::new();
    for arguments in ["--help", "-h", "help", "help parse", "--version", "-V"] {
        assert!(folder.output(arguments, "").contains("arclet"));
    }
}

#[test]
fn parse_and_match_take_their_flags() {
    let folder = folder();
    for source in SOURCES {
        for command in ["parse", "match --rules rules"] {
            let output = folder.output(&format!("{command} {source} --threads 2"), "");
            assert!(!output.is_empty(), "{command} {source}");
        }
    }
    for output in OUTPUTS {
        let arguments = format!("parse - --model float.safetensors --to {output}");
        assert!(folder.output(&arguments, golden::TEXT).contains("lamp"));
    }
}

#[test]
fn the_device_takes_its_flags() {
    let folder = folder();
    let assert_is_as_on_the_host = |shared: &str, for_the_device: &str| {
        let host = folder.output(&format!("parse {shared}"), "");
        let device = on_device(&folder, &format!("{shared} {for_the_device}"));
        assert_eq!(
            device.trim_end(),
            host.trim_end(),
            "{shared} {for_the_device}"
        );
    };
    for source in SOURCES {
        // Other tests have the firmware for these pairs built already.
        let cpu = if source.contains("biaffine") {
            "m7"
        } else {
            "m4"
        };
        assert_is_as_on_the_host(source, &format!("--cpu {cpu}"));
    }
    for output in OUTPUTS {
        assert_is_as_on_the_host(
            &format!("text --model int8.arclet --to {output}"),
            "--cpu m4",
        );
    }
    for flags in ["m0", "m7", "m33", "m55", "m4 --words 20 --profile"] {
        assert_is_as_on_the_host("text --model int8.arclet", &format!("--cpu {flags}"));
    }
}

#[test]
fn convert_inspect_and_eval_take_their_flags() {
    let folder = folder();
    for flags in [
        "-o blob --precision f16",
        "--output blob --precision int8 --calibrate dev",
        "-o blob --flash 64KiB",
        "-o blob --flash 65536",
        "-o blob --rules rules --name lamp --model-version 2 --licence CC0",
    ] {
        folder.output(&format!("convert float.safetensors {flags}"), "");
    }
    let model = arclet::Model::from_bytes(&folder.read("blob")).unwrap();
    let model = model.core();
    assert_eq!(
        [model.name(), model.version(), model.licence()],
        ["lamp", "2", "CC0"]
    );

    // The tests of the importers run this flag on a parser that lacks a tagger.
    assert!(folder.output("convert --help", "").contains("--tagger <"));

    for arguments in [
        "inspect blob",
        "inspect float.safetensors --json",
        "inspect en --words 8,24 --words 48",
        "eval dev dev",
        "eval dev dev --no-punct --json",
        "models",
    ] {
        assert!(!folder.output(arguments, "").is_empty(), "{arguments}");
    }
}

/// Trains for one epoch with each set of flags.
fn assert_trains(all: &[&str]) {
    assert_trains_in(&folder(), all);
}

pub(super) fn assert_trains_in(folder: &Folder, all: &[&str]) {
    for flags in all {
        folder.output(&format!("train train --dev dev --set epochs=1 {flags}"), "");
        assert!(!folder.read("out").is_empty());
        folder.shell.remove_path("out").unwrap();
    }
}

/// The flags that make these settings, which are parted by white space.
pub(super) fn set(settings: &str) -> String {
    let flags = settings
        .split_whitespace()
        .map(|setting| format!("--set {setting}"));
    flags.collect::<Vec<_>>().join(" ")
}

#[test]
fn train_takes_its_flags() {
    assert_trains(&[
        "silver --output out --preset tiny --arch greedy --seed 2 --resume",
        "-o out --preset small --system arc-standard --oracle static",
        "-o out --preset large --system arc-eager --oracle dynamic",
        "-o out --preset chen-manning --system swap",
        "-o out --preset tiny --clusters clusters --set embedding=8 --vectors vectors",
        "-o out --init int8.arclet",
        "-o out --preset tiny --silver silver --silver train --hold-out dev --hold-out silver",
        "-o out --preset tiny --teacher int8.arclet --teacher biaffine.arclet",
        "-o out --preset tiny --teacher int8.arclet --text text --text text --from text",
        "-o out --preset tiny --teacher int8.arclet --text text --from lines",
        "-o out --preset tiny --teacher int8.arclet --text text --from words",
        "-o out --preset tiny --teacher int8.arclet --text silver --from conllu",
    ]);
}

/// What the greedy and the biaffine parser both have a use for.
const SHARED_SETTINGS: &str = "words=100 embedding=8 projection=16 segmenter=8 \
    segmenter-buckets=64 seed=3 batch=64 rate=0.01 decay=0.01 dropout=0.1 spoken=0.5";

#[test]
fn a_greedy_parser_takes_its_settings() {
    let shape = set(
        "buckets=32 tagger=16 lstm=16 hidden=16 feature-embedding=8 word-slots=2 \
         tag-slots=4 child-slots=4 counts=false rarest-row=0.001 verbing=0.1",
    );
    let tiny = |settings| format!("-o out --preset tiny {}", set(settings));
    assert_trains(&[
        &format!("{} {shape}", tiny(SHARED_SETTINGS)),
        &tiny("arch=greedy system=arc-standard oracle=static counts=true rounding=none"),
        &tiny("system=arc-eager oracle=dynamic exploration=0.5 rounding=int8"),
        &tiny("system=swap mistakes=0.5 rounding=int4"),
        &format!(
            "{} --silver silver",
            tiny("silver-share=1 silver-weight=0.5")
        ),
    ]);
}

#[test]
fn a_biaffine_parser_takes_its_settings() {
    let shared = set(SHARED_SETTINGS);
    let shape = set("buckets=32 tagger=16 layers=2 units=16 label-projection=8");
    assert_trains(&[&format!(
        "-o out --arch biaffine --preset tiny {shared} {shape}"
    )]);
}

#[test]
fn a_joint_parser_takes_its_settings() {
    let joint = |settings| format!("-o out --arch joint --preset tiny {}", set(settings));
    assert_trains(&[
        &joint("words=100 embedding=8 projection=16 units=16 hidden=16 stack=tree"),
        &joint("tag-embedding=0 stack=plain"),
        &joint("tag-embedding=16 stack=none"),
    ]);
}
