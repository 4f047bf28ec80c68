//! The manual's examples are true.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::root;

use crate::support::Folder;

/// A fenced block of a page.
struct Block {
    /// The last line of text before it.
    caption: String,
    language: String,
    content: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    // Prose and blocks take turns between the fences.
    let parts: Vec<_> = text.split("```").collect();
    let mut blocks = Vec::new();
    for [prose, fenced] in parts.as_chunks().0 {
        let caption = prose.trim_end().lines().last().unwrap_or_default();
        let (language, content) = fenced.split_once('\n').unwrap();
        blocks.push(Block {
            caption: caption.into(),
            language: language.into(),
            content: content.into(),
        });
    }
    blocks
}

#[test]
fn each_console_block_prints_what_it_shows() {
    let shell = xtask::shell().unwrap();
    let program = env!("CARGO_BIN_EXE_arclet-tested");
    let pages = [
        "README.md",
        "docs/trees.md",
        "docs/command.md",
        "docs/matching.md",
        "docs/actions.md",
        "docs/tutorial.md",
    ];
    let mut sessions: Vec<_> = pages.into_iter().flat_map(blocks).collect();
    sessions.retain(|block| block.language == "console");
    assert!(sessions.len() >= 3);
    for block in sessions {
        let session = block.content.strip_prefix("$ ").unwrap();
        let (command, expected) = session.split_once('\n').unwrap();
        let script = format!("arclet() {{ '{program}' \"$@\"; }}; {command}");
        let output = cmd!(shell, "bash -c {script}").read().unwrap();
        assert_eq!(output.trim_end(), expected.trim_end());
    }
}

#[test]
fn a_firmware_crate_written_from_the_manual_matches_a_command() {
    let folder = Folder::new();
    let shell = &folder.shell;
    let checkout = root().display().to_string();
    for block in blocks("docs/firmware.md") {
        // A file's content comes after its name, as in "`Cargo.toml`:".
        let name = block
            .caption
            .strip_prefix('`')
            .and_then(|rest| rest.strip_suffix("`:"));
        if let Some(name) = name {
            let content = block.content.replace("../arclet", &checkout);
            shell.write_file(name, content).unwrap();
        }
    }
    folder.output(
        &format!("convert en --rules {checkout}/examples/home.rules -o lamp.arclet"),
        "",
    );

    xtask::toolchain::install_targets(&[Cpu::M4.target()]).unwrap();
    // Cargo then finds the macros that other firmware has had compiled.
    shell.set_var("CARGO_TARGET_DIR", xtask::firmware::target_folder());
    let output = cmd!(shell, "cargo run --quiet --release").read().unwrap();
    assert!(
        output.ends_with("light_set\nlevel=10\nplace=hall"),
        "{output}"
    );

    // The tutorial goes on from there.
    let rules = format!("--rules {checkout}/examples/lamp.rules");
    folder.output(&format!("convert en {rules} -o lamp.arclet"), "");
    shell
        .write_file(
            "src/lamp.rs",
            folder.output(&format!("names {rules} --to rust"), ""),
        )
        .unwrap();
    let lines = blocks("docs/tutorial.md").pop().unwrap().content;
    let main = shell.read_file("src/main.rs").unwrap();
    let (before, _) = main.split_once("for action").unwrap();
    shell
        .write_file(
            "src/main.rs",
            format!("{before}{lines}process::exit(0) }}\nmod lamp;"),
        )
        .unwrap();
    let output = cmd!(shell, "cargo run --quiet --release").read().unwrap();
    assert!(output.ends_with("\n10%"), "{output}");
}
