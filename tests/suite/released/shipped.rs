//! A shipped model may be trained again, but firmware that had room for it must still have.

use crate::support::Folder;

/// What a model needed of firmware in the first release.
struct Needs {
    name: &'static str,
    features: &'static [&'static str],
    workspace_fixed_bytes: u64,
    workspace_bytes_per_word: u64,
    /// For 16, 32, 64 and 128 words, or for a joint model characters.
    heap_bytes: [u64; 4],
}

const fn greedy(name: &'static str, fixed: u64, per_word: u64) -> Needs {
    Needs {
        name,
        features: &["int8"],
        workspace_fixed_bytes: fixed,
        workspace_bytes_per_word: per_word,
        heap_bytes: [0; 4],
    }
}

const RELEASED: [Needs; 6] = [
    greedy("atis", 874, 46),
    greedy("en", 1686, 78),
    greedy("en-large", 3184, 126),
    greedy("zh", 2560, 94),
    Needs {
        name: "en-biaffine",
        features: &["int8", "alloc"],
        workspace_fixed_bytes: 3714,
        workspace_bytes_per_word: 158,
        heap_bytes: [16_424, 37_160, 93_992, 269_096],
    },
    Needs {
        name: "zh-joint",
        features: &["int8", "alloc"],
        workspace_fixed_bytes: 4050,
        workspace_bytes_per_word: 30,
        heap_bytes: [8568, 16_632, 32_760, 65_016],
    },
];

#[test]
fn no_shipped_model_needs_more_memory_or_other_features() {
    let folder = Folder::new();
    let listing = folder.output("models", "");
    for released in RELEASED {
        let name = released.name;
        let is_listed = |line: &str| line.split(' ').next() == Some(name);
        assert!(listing.lines().any(is_listed), "{name}");

        let report = folder.output(&format!("inspect {name} --json --words 1,16,32,64,128"), "");
        let report: serde_json::Value = report.parse().unwrap();
        for feature in report["features"].as_array().unwrap() {
            let feature = feature.as_str().unwrap();
            assert!(released.features.contains(&feature), "{name}: {feature}");
        }

        // The workspace is linear in the words, so one word and the slope bound every length.
        let bytes = |value: &serde_json::Value| value.as_u64().unwrap();
        let for_one_word = released.workspace_fixed_bytes + released.workspace_bytes_per_word;
        assert!(
            bytes(&report["workspace_bytes"]["1"]) <= for_one_word,
            "{report}"
        );
        assert!(
            bytes(&report["workspace_bytes_per_word"]) <= released.workspace_bytes_per_word,
            "{report}"
        );
        for (length, most) in ["16", "32", "64", "128"].iter().zip(released.heap_bytes) {
            assert!(bytes(&report["heap_bytes"][length]) <= most, "{report}");
        }
    }
}
