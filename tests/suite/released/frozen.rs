//! The files that are never to change have not.

use std::collections::BTreeMap;

use super::digest;

/// The programs' manifests are not among these, since they must say where the crates lie.
const CHECKSUMS: &str = include_str!("../../data/frozen.txt");

const FILES: [&str; 2] = [
    "release-1/no-std/features.txt",
    "release-2/python/test_release_2.py",
];
const FOLDERS: [&str; 7] = [
    "data/format-1",
    "data/format-1-sections",
    "release-1/c",
    "release-1/no-std/src",
    "release-1/rust/src",
    "release-2/c",
    "release-2/rust/src",
];

#[test]
fn no_frozen_file_is_changed_added_or_removed() {
    let tests = xtask::root().join("tests");
    let mut paths = Vec::from(FILES.map(String::from));
    for folder in FOLDERS {
        for entry in std::fs::read_dir(tests.join(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            // A file manager or an editor may leave hidden files.
            if !name.starts_with('.') {
                paths.push(format!("{folder}/{name}"));
            }
        }
    }

    let mut expected = BTreeMap::new();
    for line in CHECKSUMS.lines().filter(|line| !line.starts_with('#')) {
        let (checksum, path) = line.split_once(' ').unwrap();
        expected.insert(path, checksum);
    }
    for path in paths {
        let found = digest(&std::fs::read(tests.join(&path)).unwrap());
        assert_eq!(expected.remove(&*path), Some(&*found), "{path}");
    }
    assert!(expected.is_empty(), "these are gone: {expected:?}");
}
