//! The core and the trainer are built in floors. A module uses only the floors below its own, and no
//! modules use each other in a loop.
//!
//! A crate's `lib.rs` has the table of its floors, from the top one down. A use is any path in the code
//! that starts with `crate`, `super`, `self` or a module's child. Unit tests may use any floor.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The names from a crate's root to a module or an item. The root's own path is empty.
type ItemPath = Vec<String>;

/// A crate's files as modules, each with the paths that it names. Those start from the root.
#[derive(Default)]
struct Crate {
    modules: BTreeMap<ItemPath, Vec<ItemPath>>,
}

impl Crate {
    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent.to_vec();
            if !["lib", "mod"].contains(&name) {
                module.push(name.into());
            }
            if name == "tests" {
                continue;
            } else if path.is_dir() {
                self.add_folder(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.add_file(module, &std::fs::read_to_string(path).unwrap());
            }
        }
    }

    fn add_file(&mut self, module: ItemPath, source: &str) {
        let mut paths = Vec::new();
        find_paths(source.parse().unwrap(), &module, &mut paths);
        self.modules.insert(module, paths);
    }

    /// The file that a path leads into. What `lib.rs` exports again is followed to its home.
    fn home(&self, path: &[String]) -> ItemPath {
        let mut prefixes = (1..=path.len()).rev().map(|length| &path[..length]);
        if let Some(module) = prefixes.find(|prefix| self.modules.contains_key(*prefix)) {
            return module.to_vec();
        }
        let mut exports = self.modules[&Vec::new()].iter();
        let is_source = |export: &&ItemPath| {
            export.len() > 1
                && export.last() == path.first()
                && self.modules.contains_key(&export[..1])
        };
        exports
            .find(is_source)
            .map(|export| self.home(export))
            .unwrap_or_default()
    }

    /// For each module, those beside it that it uses. A folder uses whatever its files do.
    fn uses(&self) -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
        let mut uses: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (user, paths) in &self.modules {
            for used in paths.iter().map(|path| self.home(path)) {
                // There is no fork if one holds the other: a module and its parts are one thing.
                if let Some(fork) = user.iter().zip(&used).position(|(one, other)| one != other) {
                    uses.entry(user[..=fork].to_vec())
                        .or_default()
                        .insert(used[..=fork].to_vec());
                }
            }
        }
        uses
    }

    /// All that is wrong, given the names of the floors from the top one down.
    fn faults(&self, floors: &[&str]) -> Vec<String> {
        let mut faults = Vec::new();
        let depth = |module: &ItemPath| floors.iter().position(|floor| *floor == module[0]);
        for module in self.modules.keys().filter(|module| module.len() == 1) {
            if depth(module).is_none() {
                faults.push(format!("{} is on no floor", module[0]));
            }
        }
        for floor in floors {
            if !self.modules.contains_key(&vec![floor.to_string()]) {
                faults.push(format!("there is no module {floor}"));
            }
        }
        let uses = self.uses();
        for (user, all_used) in &uses {
            for used in all_used {
                let [from, to] = [user, used].map(|module| module.join("::"));
                if depth(used) < depth(user) {
                    faults.push(format!("{from} uses {to}, which is above it"));
                } else if user.len() > 1 && reaches(&uses, used, user) {
                    faults.push(format!("{from} uses {to}, which leads back to it"));
                }
            }
        }
        faults
    }
}

fn reaches(
    uses: &BTreeMap<ItemPath, BTreeSet<ItemPath>>,
    start: &ItemPath,
    goal: &ItemPath,
) -> bool {
    let mut seen = BTreeSet::new();
    let mut waiting = vec![start];
    while let Some(module) = waiting.pop() {
        if seen.insert(module) {
            waiting.extend(uses.get(module).into_iter().flatten());
        }
    }
    seen.contains(goal)
}

fn is_separator(tokens: &[TokenTree]) -> bool {
    let is_colon =
        |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':');
    tokens.len() > 2 && tokens[..2].iter().all(is_colon)
}

/// Adds the paths in some code of `module`. It reads tokens, so that it sees into macros too.
fn find_paths(code: TokenStream, module: &[String], paths: &mut Vec<ItemPath>) {
    let tokens: Vec<_> = code.into_iter().collect();
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (
                TokenTree::Ident(keyword),
                [TokenTree::Ident(name), TokenTree::Group(body), after @ ..],
            ) if keyword == "mod" => {
                if name != "tests" {
                    find_paths(
                        body.stream(),
                        &[module, &[name.to_string()]].concat(),
                        paths,
                    );
                }
                after
            }
            (TokenTree::Ident(_), _) if is_separator(after) => {
                read_path(rest, module.to_vec(), paths)
            }
            (TokenTree::Group(group), _) => {
                find_paths(group.stream(), module, paths);
                after
            }
            _ => after,
        };
    }
}

/// Continues `path` with the names that `tokens` start with, and returns the tokens after them. Braces
/// make a path for each of their items.
fn read_path<'t>(
    tokens: &'t [TokenTree],
    mut path: ItemPath,
    paths: &mut Vec<ItemPath>,
) -> &'t [TokenTree] {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] => {
            match name.to_string().as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                name => path.push(name.into()),
            }
            if is_separator(rest) {
                return read_path(&rest[2..], path, paths);
            }
            paths.push(path);
            rest
        }
        [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
            let items: Vec<_> = group.stream().into_iter().collect();
            let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',');
            for item in items.split(is_comma).filter(|item| !item.is_empty()) {
                read_path(item, path.clone(), paths);
            }
            rest
        }
        // A glob, or generic arguments.
        _ => {
            paths.push(path);
            tokens
        }
    }
}

/// Holds a crate to the table in its `lib.rs`, whose rows start with `comment`.
fn assert_is_in_floors(folder: &str, comment: &str) {
    let folder = xtask::root().join(folder);
    let front_page = std::fs::read_to_string(folder.join("lib.rs")).unwrap();
    let row_start = format!("{comment} | `");
    let rows = front_page
        .lines()
        .filter_map(|line| line.strip_prefix(&row_start));
    let floors: Vec<_> = rows.filter_map(|row| row.split('`').next()).collect();

    let mut modules = Crate::default();
    modules.add_folder(&folder, &[]);
    assert!(modules.uses().len() >= floors.len() / 2);
    let faults = modules.faults(&floors);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_core_is_in_floors() {
    assert_is_in_floors("core/src", "//");
}

#[test]
fn the_trainer_is_in_floors() {
    assert_is_in_floors("tools/train/src", "//!");
}

#[test]
fn each_way_to_break_the_floors_is_found() {
    const UPWARD: &[&str] = &["low uses high, which is above it"];
    const LOOP: &[&str] = &[
        "low::one uses low::two, which leads back to it",
        "low::two uses low::one, which leads back to it",
    ];
    for (code, expected) in [
        ("use super::Shared; // crate::high::Model", &[][..]),
        ("mod tests { use crate::Model; }", &[]),
        ("use crate::high::Model;", UPWARD),
        ("use crate::{low::Shared, high::{self, *}};", UPWARD),
        ("use crate::Model;", UPWARD),
        ("fn f() { assert!(super::super::high::is_so()) }", UPWARD),
        ("use super::one::Thing;", LOOP),
        ("mod inner { use super::super::one; }", LOOP),
    ] {
        let mut modules = Crate::default();
        for (module, source) in [
            ("", "pub use high::Model;"),
            ("high", "use crate::low::one;"),
            ("low", "pub use one::Thing;"),
            ("low one", "use super::two::Other;"),
            ("low two", code),
        ] {
            modules.add_file(
                module.split_whitespace().map(String::from).collect(),
                source,
            );
        }
        assert_eq!(modules.faults(&["high", "low"]), expected, "{code}");
    }
}
