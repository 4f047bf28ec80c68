//! Spare flash buys a native model speed.

use arclet::{Input, Model};
use xtask::board::Cpu;

use crate::support::{Folder, data};
use crate::{device, golden};

const TEXT: &str =
    "Turn off the light in the kitchen, and then tell me if it is going to rain on Zzyzx Road.";

fn converted(folder: &Folder, arguments: &str) -> Model {
    folder.output(&format!("convert {arguments} -o blob"), "");
    Model::from_bytes(&folder.read("blob")).unwrap()
}

#[test]
fn more_flash_takes_fewer_instructions_and_no_more_ram_or_features() {
    let folder = Folder::new();
    let [small, large] =
        ["256KiB", "384KiB"].map(|flash| converted(&folder, &format!("en --flash {flash}")));
    assert_eq!(arclet_files::features(&large), ["int8"]);
    assert_eq!(
        small.core().workspace_bytes(64),
        large.core().workspace_bytes(64)
    );
    for cpu in [Cpu::M0, Cpu::M4] {
        let [before, after] =
            [&small, &large].map(|model| device::run(cpu, model, TEXT, Input::Lines));
        assert!(
            after.usage.instructions < before.usage.instructions * 96 / 100,
            "{cpu:?}: {:?}",
            after.usage
        );
        let [before, after] = [before, after].map(|run| run.sentences[0].heads().unwrap());
        assert_eq!(before, after);
    }
}

/// Capitals and new words are among them, and those are still spelt.
#[test]
fn too_little_flash_for_rows_buys_embeddings_that_change_no_tree() {
    let commands = std::fs::read_to_string(data("commands.txt")).unwrap();
    let text = commands.replace(['*', '[', ']'], "") + TEXT;
    let folder = Folder::new();
    let [plain, with_embeddings] = ["256KiB", "262KiB"].map(|flash| {
        let model = converted(&folder, &format!("en --flash {flash}"));
        let trees = folder.output("parse --model blob --from lines --to json", &text);
        let run = device::run(Cpu::M4, &model, TEXT, Input::Lines);
        (trees, run.usage.instructions)
    });
    assert!(plain.0 == with_embeddings.0);
    assert!(
        with_embeddings.1 < plain.1 * 99 / 100,
        "{}",
        with_embeddings.1
    );
}

#[test]
fn no_word_is_dropped_from_a_model_that_fits() {
    let checkpoint = std::fs::read(data("format-1-sections").join("float.safetensors")).unwrap();
    let folder = Folder::new().with("float", checkpoint);
    let whole = converted(&folder, "float");
    let bytes = whole.core().as_bytes();
    let fitted = converted(&folder, &format!("float --flash {}", bytes.len()));
    assert!(fitted.core().as_bytes() == bytes);
}

/// The first release's checkpoint has no spellings, so its words come from `--calibrate`.
#[test]
fn the_rows_give_the_tags_that_the_weights_do() {
    let folder = Folder::new().with(
        "float",
        std::fs::read(golden::path("float.safetensors")).unwrap(),
    );
    let words = Vec::from_iter(
        (0..60).map(|number| format!("w{}", "o".repeat(number % 7) + &number.to_string())),
    );
    let text = format!("{}\n{TEXT}\n{}", golden::TEXT, words.join(" "));
    let sample = folder.output("parse --model float --from lines", &text);
    let folder = folder.with("sample", sample);
    for precision in ["int8", "f16"] {
        let flags = format!("float --precision {precision} --calibrate sample");
        let plain = converted(&folder, &flags);
        let expected = folder.output("parse --model blob", golden::TEXT);
        let with_rows = converted(&folder, &format!("{flags} --flash 1MiB"));
        let has_rows = |model: &Model| {
            model
                .core()
                .blob()
                .frames()
                .any(|frame| frame.tag == *b"wind")
        };
        assert!(has_rows(&with_rows) && !has_rows(&plain));
        let tags = |conllu: &str| {
            Vec::from_iter(
                conllu
                    .lines()
                    .filter_map(|row| row.split('\t').nth(3))
                    .map(String::from),
            )
        };
        assert_eq!(
            tags(&folder.output("parse --model blob", golden::TEXT)),
            tags(&expected)
        );
    }
}
