//! The released JSON keys, each with the type of its value.

use serde_json::{Value, json};

use super::on_device;
use crate::golden;
use crate::support::Folder;

/// Holds that `found` has each key of `sample`, at any depth, with a value of the same type. In a
/// list, every item must be like the sample's first.
#[track_caller]
fn assert_is_like(found: &Value, sample: &Value, place: &str) {
    match (found, sample) {
        (Value::Object(found), Value::Object(sample)) => {
            for (key, sample) in sample {
                assert!(found.contains_key(key), "{place} has no {key}");
                assert_is_like(&found[key], sample, &format!("{place}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(sample)) => {
            assert!(!found.is_empty(), "{place} is empty");
            for item in found {
                assert_is_like(item, &sample[0], place);
            }
        }
        (Value::Number(found), Value::Number(sample)) => {
            assert!(found.is_u64() || !sample.is_u64(), "{place} is {found}");
        }
        (Value::String(_), Value::String(_))
        | (Value::Bool(_), Value::Bool(_))
        | (Value::Null, Value::Null) => {}
        _ => panic!("{place} is {found}, and was like {sample}"),
    }
}

/// Holds the first line that the command prints to `sample`.
#[track_caller]
fn assert_prints(arguments: &str, input: &str, sample: Value) {
    let output = Folder::new().output(arguments, input);
    let found = output.lines().next().unwrap().parse().unwrap();
    assert_is_like(&found, &sample, arguments);
}

#[test]
fn parse_has_its_keys() {
    let arguments = format!("parse --to json --model {}", golden::path("int8.arclet"));
    let word = json!({
        "id": 1, "form": "", "upos": "", "head": 0, "deprel": "", "span": [0], "confidence": 0,
    });
    let sentence =
        json!({"sent_id": "", "text": "", "span": [0], "confidence": 0, "words": [word]});
    assert_prints(&arguments, golden::TEXT, sentence);

    // What is not known is null, and not absent.
    assert_prints(
        &format!("{arguments} --from conllu"),
        &crate::support::conllu("1 stop 0 root"),
        json!({"sent_id": null, "span": null, "words": [{"span": null}]}),
    );
}

#[test]
fn match_has_its_keys() {
    let capture = json!({
        "text": "", "id": 1, "span": [0], "subtree_text": "", "subtree_span": [0], "confidence": 0,
    });
    assert_prints(
        &format!("match --model {}", golden::path("int8.arclet")),
        golden::TEXT,
        json!({"rule": "", "sent_id": "", "captures": {"action": capture, "thing": capture}}),
    );
}

#[test]
fn eval_has_its_keys() {
    let trees = golden::path("int8.conllu");
    let sample = json!({
        "tokens": 0.5, "sentences": 0.5, "words": 0.5, "upos": 0.5, "uas": 0.5, "las": 0.5,
        "relations": {"nmod": {"precision": 0.5, "recall": 0.5, "f1": 0.5, "gold": 1}},
    });
    assert_prints(&format!("eval {trees} {trees} --json"), "", sample);
}

#[test]
fn inspect_has_its_keys() {
    let inspect = |name| format!("inspect {} --json", golden::path(name));
    let by_length = json!({"16": 0, "32": 0, "64": 0, "128": 0});
    let sample = json!({
        "name": "", "version": "", "licence": "", "architecture": "", "precision": "",
        "features": [""], "format_version": 1, "model_bytes": 0,
        "section_bytes": {
            "header": 0, "parser": 0, "rules": 0, "segmenter": 0, "tagger": 0, "vocabulary": 0,
        },
        "workspace_bytes": by_length, "workspace_fixed_bytes": 0, "workspace_bytes_per_word": 0,
        "heap_bytes": by_length, "takes_raw_text": true,
        "tags": [""], "labels": [""], "rules": [""],
    });
    assert_prints(&inspect("int8.arclet"), "", sample);
    let with_lookups = json!({"section_bytes": {"lookups": 0}});
    assert_prints(&inspect("swap-lookups.arclet"), "", with_lookups);
}

#[test]
fn inspect_has_its_names_for_kinds_of_model() {
    for (name, architecture, precision, features) in [
        ("int8", "greedy", "int8", json!(["int8"])),
        ("swap-lookups", "greedy", "int8", json!(["int8", "lookups"])),
        ("biaffine-f16", "biaffine", "f16", json!(["f16", "alloc"])),
        ("joint", "joint", "int8", json!(["int8", "alloc"])),
    ] {
        let arguments = format!("inspect {}.arclet --json", golden::path(name));
        let report: Value = Folder::new().output(&arguments, "").parse().unwrap();
        assert_eq!(report["architecture"], architecture);
        assert_eq!(report["precision"], precision);
        assert_eq!(report["features"], features);
    }
}

#[test]
fn the_devices_stats_have_their_keys() {
    let folder = Folder::new();
    on_device(&folder, "text --cpu m4 --model atis --stats stats.json");
    let sample = json!({
        "board": "", "words": 0, "instructions": 0, "code_bytes": 0, "ram_bytes": 0,
        "workspace_bytes": 0, "stack_bytes": 0, "heap_bytes": 0,
    });
    let stats = serde_json::from_slice(&folder.read("stats.json")).unwrap();
    assert_is_like(&stats, &sample, "--stats");
}
