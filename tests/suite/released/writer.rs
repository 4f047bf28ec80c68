//! The golden blobs pin the reader. These pin the writer: one model converts to the same bytes.

use super::digest;
use crate::golden;
use crate::support::Folder;

/// Lines of a digest, a golden model and flags, from the first release's `arclet convert`.
const CONVERSIONS: &str = include_str!("../../data/conversions.txt");

fn convert(model: &str, flags: &str) -> Vec<u8> {
    let folder = Folder::new();
    let model = golden::path(model);
    folder.output(&format!("convert {model} -o blob {flags}"), "");
    folder.read("blob")
}

#[test]
fn the_golden_checkpoint_converts_to_the_golden_blob() {
    let blob = convert("float.safetensors", "--precision f16 --name f16");
    assert!(blob == golden::blob("f16").core().as_bytes());
}

#[test]
fn each_golden_model_converts_as_in_the_release() {
    let lines = CONVERSIONS.lines().filter(|line| !line.starts_with('#'));
    let lines: Vec<_> = lines.collect();
    assert!(lines.len() > 2 * golden::BLOBS.len());
    for line in lines {
        let (expected, arguments) = line.split_once(' ').unwrap();
        let (model, flags) = arguments.split_once(' ').unwrap();
        assert_eq!(digest(&convert(model, flags)), expected, "{arguments}");
    }
}
