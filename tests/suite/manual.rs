//! The manual's examples are true.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::root;

use crate::support::Folder;

/// Each fenced block of a page: the line before it, its language, and its content.
fn blocks(page: &str) -> Vec<[String; 3]> {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let block = |[before, block]: &[&str; 2]| {
        let (language, content) = block.split_once('\n').unwrap();
        [
            before.trim_end().lines().last().unwrap_or_default(),
            language,
            content,
        ]
        .map(String::from)
    };
    Vec::from_iter(text.split("```"))
        .as_chunks()
        .0
        .iter()
        .map(block)
        .collect()
}

#[test]
fn each_console_block_prints_what_it_shows() {
    let (folder, mut count) = (Folder::new(), 0);
    folder.shell.change_dir(root());
    let pages = [
        "README.md",
        "docs/trees.md",
        "docs/command.md",
        "docs/matching.md",
    ];
    for [_, _, content] in pages
        .into_iter()
        .flat_map(blocks)
        .filter(|block| block[1] == "console")
    {
        let (command, expected) = content
            .strip_prefix("$ ")
            .unwrap()
            .split_once('\n')
            .unwrap();
        let script = format!(
            "arclet() {{ '{}' \"$@\"; }}; {command}",
            env!("CARGO_BIN_EXE_arclet-tested")
        );
        assert_eq!(
            cmd!(folder.shell, "bash -c {script}")
                .read()
                .unwrap()
                .trim_end(),
            expected.trim_end()
        );
        count += 1;
    }
    assert!(count >= 3);
}

#[test]
fn a_firmware_crate_written_from_the_manual_matches_a_command() {
    let (mut folder, checkout) = (Folder::new(), root().display().to_string());
    for [before, _, content] in blocks("docs/firmware.md") {
        if let Some(name) = before
            .strip_prefix('`')
            .and_then(|rest| rest.strip_suffix("`:"))
        {
            folder = folder.with(name, content.replace("../arclet", &checkout));
        }
    }
    folder.output(
        &format!("convert en --rules {checkout}/examples/commands.rules -o lamp.arclet"),
        "",
    );
    xtask::toolchain::lock()
        .and_then(|_lock| xtask::toolchain::target(Cpu::M4.target()))
        .unwrap();
    let output = cmd!(
        folder.shell,
        "cargo run --quiet --release --target-dir {checkout}/target/manual"
    )
    .read()
    .unwrap();
    assert!(
        output.ends_with("command: action is dim\ncommand: thing is lamp"),
        "{output}"
    );
}
