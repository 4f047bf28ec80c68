//! As [`flags`](super::flags), for what the second release added.

use super::flags::{assert_trains_in, folder, set};
use crate::support::{Folder, data};

/// With the later golden files too, and one of each new kind of file that a flag names.
fn later_folder() -> Folder {
    let example = r#"{"text": "set a timer for two minutes", "actions": [{"rule": "timer"}]}"#;
    let folder = folder()
        .with("examples", example)
        .with(
            "abbreviations",
            "appx.\nleading: Cllr.\nbefore-number: Bay.\n",
        )
        .with("variants", "燈 灯\n")
        .with("grammar", "sentence = stop|open/VERB lamp/NOUN:obj\n");
    for name in ["blob.arclet", "all.rules"] {
        let golden = data("format-1-sections").join(name);
        folder.shell.copy_file(golden, name).unwrap();
    }
    folder
}

#[test]
fn the_commands_that_read_a_model_take_their_flags() {
    let folder = later_folder();
    for arguments in [
        "parse dev --from conllu --morphology",
        "match dev --from conllu --morphology --rules rules",
        "match text --first --rules rules",
        "match text --why timer --rules all.rules",
        "test examples --rules all.rules --at-least frame=100 --at-most right=100",
        "test examples --json --at-least intent=50 --at-least right=50",
        "names --to c",
        "names --to rust --rules all.rules",
    ] {
        let output = folder.output(&format!("{arguments} --model blob.arclet"), "");
        assert!(!output.is_empty(), "{arguments}");
    }
    let flags = "--abbreviations abbreviations --variants variants --no-morphology --rules rules";
    folder.output(&format!("convert blob.arclet -o out {flags}"), "");
    assert!(folder.read("out") != folder.read("blob.arclet"));
}

#[test]
fn train_takes_its_flags_and_settings() {
    let settings = set(
        "nouns-as-verbs=0.1 no-articles=0.1 stray-commas=0.1 grafts=0.5 generated-share=0.5 bundles=4 \
         affix-dropout=0.1 rounding=int4 settling=0.5 morphology=50 optimiser=soap embedding-decay=0.1",
    );
    assert_trains_in(
        &later_folder(),
        &[
            &format!("-o out --preset tiny --grammar grammar {settings}"),
            "-o out --init blob.arclet --relearn segmenter,parser,morphology --set optimiser=adam",
            "-o out --init int8.arclet --narrow tagger=8,projection=16,hidden=8,labels=2",
            "-o out --init int8.arclet --soft-labels int8.arclet",
        ],
    );
}
