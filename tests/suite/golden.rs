//! Blobs and a checkpoint of the first released format. They are never to change: each later release
//! must open them, and give the same trees. A new format version adds files of its own.

use crate::support::{Folder, TOY, TOY_BIAFFINE, TOY_JOINT, data};

pub const TEXT: &str =
    "Dim the red lamp in the hall. open a door now near the shed! stop\n\nthe 灯 isn't 10%?\n";
pub const BLOBS: [&str; 7] = [
    "int8",
    "f16",
    "eager-int4",
    "swap-lookups",
    "biaffine",
    "biaffine-f16",
    "joint",
];

pub fn path(name: &str) -> String {
    data(&format!("format-1/{name}")).display().to_string()
}

pub fn blob(name: &str) -> arclet::Model {
    arclet::Model::open(path(&format!("{name}.arclet"))).unwrap()
}

fn expected(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[test]
fn each_golden_blob_gives_its_trees() {
    let folder = Folder::new();
    for name in BLOBS {
        assert_eq!(
            folder.output(&format!("parse --model {}.arclet", path(name)), TEXT),
            expected(&format!("{name}.conllu")),
            "{name}"
        );
    }
    assert_eq!(
        folder.output(&format!("match --model {}.arclet", path("int8")), TEXT),
        expected("int8.jsonl")
    );
}

#[test]
fn the_golden_checkpoint_gives_its_trees() {
    assert_eq!(
        Folder::new().output(
            &format!("parse --model {}", path("float.safetensors")),
            TEXT
        ),
        expected("f16.conllu")
    );
}

#[test]
#[ignore = "writes the files of a new format version"]
fn write_the_golden_files() {
    assert!(
        !std::fs::exists(path("")).unwrap(),
        "released files stay as they are"
    );
    let folder = Folder::with_treebank().with(
        "rules",
        "command: {upos:VERB}=action >obj {word:/l.*|door/}=thing ?>>/nmod.*/ {}=place",
    );
    let keep = |name: &str, content: Vec<u8>| folder.shell.write_file(path(name), content).unwrap();
    let recipes = [
        (TOY, "--set lstm=16", "--rules rules"),
        (TOY, "--set lstm=16", "--precision f16"),
        (
            TOY,
            "--system arc-eager --set rounding=int4",
            "--precision int8",
        ),
        (TOY, "--system swap --set projection=0", "--precision int8"),
        (TOY_BIAFFINE, "--set layers=2", "--precision int8"),
        (TOY_BIAFFINE, "--set layers=1", "--precision f16"),
        (TOY_JOINT, "--set epochs=15", "--precision int8"),
    ];
    for (name, (toy, training, conversion)) in BLOBS.into_iter().zip(recipes) {
        folder.output(&format!("{toy} -o {name} {training}"), "");
        folder.output(&format!("convert {name} -o blob {conversion}"), "");
        keep(&format!("{name}.arclet"), folder.read("blob"));
        keep(
            &format!("{name}.conllu"),
            folder.output("parse --model blob", TEXT).into(),
        );
    }
    keep("float.safetensors", folder.read("f16"));
    keep(
        "int8.jsonl",
        folder
            .output(&format!("match --model {}.arclet", path("int8")), TEXT)
            .into(),
    );
}
