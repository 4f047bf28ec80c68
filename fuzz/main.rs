//! Holds one of the tests' properties, which `TARGET` names, to inputs that coverage guides.

#![no_main]

#[path = "../tests/suite/properties.rs"]
mod properties;

use std::sync::LazyLock;

use arclet::Model;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").unwrap());
static MODELS: LazyLock<[Model; 4]> = LazyLock::new(|| {
    let toy = include_bytes!("../tests/data/format-1/int8.arclet");
    let joint = include_bytes!("../tests/data/format-1/joint.arclet");
    let blobs = [&toy[..], joint, arclet_models::EN, arclet_models::ZH];
    blobs.map(|blob| Model::from_bytes(blob).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match TARGET.as_str() {
    "blob" => _ = properties::blob(bytes),
    "text" => properties::text(&MODELS[1 + bytes.len() % 3], bytes),
    "conllu" => _ = properties::conllu(bytes),
    "rules" => _ = properties::rules(&MODELS[0], bytes),
    "import" => _ = properties::import(bytes),
    other => panic!("there is no target {other}"),
});
