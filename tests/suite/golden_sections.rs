//! A blob, a checkpoint and a rules file with all that format 1 has gained since its first release. Like
//! those of [`golden`](crate::golden), they are never to change.

use arclet::internal::BlobBuilder;
use arclet_core::internal::format::{Features, Orthography, Section, Window};

use crate::morphology::declined_treebank;
use crate::support::{Folder, TOY, data};

const TEXT: &str =
    "Please dim the lamps to 12.5%. Dr. Who didn't open doors :)\n\nset a timer for two minutes\n";
const RULES: &str = "\
language en
list lamp: lamp = lamps, light
action level: dim @lamp=which [to @percent=level]
action timer: timer @duration=seconds
opening: {lemma:open}=verb >obj {feats:Number=Plur}=thing
";

/// Each file of output, and the command that prints it.
const OUTPUTS: [(&str, &str); 4] = [
    ("blob.conllu", "parse --model blob.arclet"),
    ("float.conllu", "parse --model float.safetensors"),
    ("actions.jsonl", "match --first --model blob.arclet"),
    ("names.h", "names --model blob.arclet --to c"),
];

fn golden_folder() -> Folder {
    let folder = Folder::new();
    folder.shell.change_dir(data("format-1-sections"));
    folder
}

#[test]
fn the_later_sections_give_what_they_gave() {
    let folder = golden_folder();
    let model = arclet::Model::from_bytes(&folder.read("blob.arclet")).unwrap();
    let tags = Vec::from_iter(model.core().blob().frames().map(|frame| frame.tag));
    for tag in [b"orth", b"lemm", b"feat", b"freq", b"wind", b"ACTS"] {
        assert!(tags.contains(tag), "{}", tag.escape_ascii());
    }
    for (file, command) in OUTPUTS {
        assert_eq!(
            folder.output(command, TEXT).into_bytes(),
            folder.read(file),
            "{file}"
        );
    }
    let compiled_anew = folder.output("match --first --model blob.arclet --rules all.rules", TEXT);
    assert_eq!(compiled_anew.into_bytes(), folder.read("actions.jsonl"));
}

#[test]
#[ignore = "writes the files of a new format version"]
fn write_the_golden_files() {
    assert!(
        !data("format-1-sections").exists(),
        "released files stay as they are"
    );
    let commands = std::fs::read_to_string(data("commands.txt")).unwrap();
    let commands = Vec::from_iter(commands.lines().filter(|line| !line.starts_with('#')));
    let text = commands.join("\n").replace(['*', '[', ']'], "") + "\n" + &TEXT.repeat(10);
    let trees = Folder::new().output("parse --model en-large", text.replace('\n', "\n\n"));
    let work = Folder::new()
        .with("train", &trees)
        .with("dev", &trees)
        .with("all.rules", RULES);
    work.output(
        &format!(
            "{TOY} -o float.safetensors --set epochs=30 --set bundles=20 --set morphology=200"
        ),
        "",
    );
    work.output("convert float.safetensors -o blob.arclet --rules all.rules --flash 40KiB --calibrate train", "");
    for file in ["all.rules", "blob.arclet", "float.safetensors"] {
        work.shell
            .write_file(data("format-1-sections").join(file), work.read(file))
            .unwrap();
    }
    let folder = golden_folder();
    for (file, command) in OUTPUTS {
        folder
            .shell
            .write_file(file, folder.output(command, TEXT))
            .unwrap();
    }
}

/// Words that have shortcuts and words that are new, with a sentence that goes on between small letters.
const NEW_WORDS: &str =
    "dim the qrstoimus in the uvwxeimus open a Redaimus. Stop the big abcdaimus now!\n";

#[test]
fn the_trailing_fields_give_what_they_gave() {
    let folder = golden_folder();
    let model = arclet::Model::from_bytes(&folder.read("trailing.arclet")).unwrap();
    let blob = model.core().blob();
    let features: Features = blob.read().unwrap().unwrap();
    let orthography: Orthography = blob.read().unwrap().unwrap();
    let window: Window = blob.read().unwrap().unwrap();
    assert_eq!(features.expects_new_words.0, Some(true));
    assert_ne!(orthography.conventions & Orthography::SMALL_LETTERS, 0);
    assert!(!window.shortcuts.0.unwrap().numbers.is_empty());
    let output = folder.output("parse --model trailing.arclet --to json", NEW_WORDS);
    assert_eq!(output.into_bytes(), folder.read("trailing.jsonl"));
}

#[test]
#[ignore = "writes the files of a new format version"]
fn write_the_golden_files_with_trailing_fields() {
    let folder = golden_folder();
    assert!(
        !folder.shell.path_exists("trailing.arclet"),
        "released files stay as they are"
    );
    let work = Folder::new()
        .with("train", declined_treebank(1, 150))
        .with("dev", declined_treebank(2, 30));
    work.output(&format!("{TOY} -o float --set morphology=60"), "");
    work.output("convert float -o blob --flash 32KiB --calibrate train", "");
    let folder = folder.with("trailing.arclet", work.read("blob"));
    let output = folder.output("parse --model trailing.arclet --to json", NEW_WORDS);
    folder.with("trailing.jsonl", output);
}

/// The blob is the checkpoint, converted for 29 KiB and calibrated on `commands.txt`.
#[test]
fn embeddings_without_rows_give_what_the_spellings_do() {
    let folder = golden_folder();
    let model = arclet::Model::from_bytes(&folder.read("embeddings.arclet")).unwrap();
    let window: Window = model.core().blob().read().unwrap().unwrap();
    assert!(window.weights.is_empty() && !window.shortcuts.0.unwrap().embeddings.is_empty());
    let mut spelling = BlobBuilder::copy_of(model.core());
    spelling.remove(Window::TAG);
    let work = Folder::new()
        .with("embeddings", model.core().as_bytes())
        .with("spelling", spelling.finish().unwrap());
    let trees = |name| work.output(&format!("parse --model {name} --to json"), TEXT);
    assert_eq!(trees("embeddings"), trees("spelling"));
}

/// Made-up stems. Every other one is feminine.
const STEMS: [&str; 12] = [
    "bark", "celd", "dorm", "falt", "gund", "hesp", "jolv", "kirn", "lemb", "murt", "nisc", "pald",
];

/// Each stem once, with an ending that training never met.
fn new_forms() -> String {
    STEMS.map(|stem| format!("open the {stem}ibu\n")).concat()
}

#[test]
fn a_new_form_has_the_gender_of_its_stem() {
    let output = golden_folder().output("parse --model stems.arclet --from lines", new_forms());
    let nouns = output.lines().filter(|line| line.starts_with("3\t"));
    let are_feminine = Vec::from_iter(nouns.map(|line| line.contains("Gender=Fem")));
    assert_eq!(are_feminine, [true, false].repeat(STEMS.len() / 2));
}

#[test]
#[ignore = "writes the files of a new format version"]
fn write_the_golden_file_with_stems() {
    let folder = golden_folder();
    assert!(
        !folder.shell.path_exists("stems.arclet"),
        "released files stay as they are"
    );
    let treebank = |endings: &[&str]| {
        let mut text = String::new();
        for (stem, gender) in STEMS.iter().zip(["Fem", "Masc"].iter().cycle()) {
            for ending in endings {
                text += &format!(
                    "1\topen\topen\tVERB\t_\t_\t0\troot\t_\t_\n2\tthe\tthe\tDET\t_\t_\t3\tdet\t_\t_\n\
                     3\t{stem}{ending}\t{stem}\tNOUN\t_\tGender={gender}\t1\tobj\t_\t_\n\n"
                );
            }
        }
        text
    };
    let work = Folder::new()
        .with(
            "train",
            treebank(&["a", "em", "is", "o", "um", "as", "os", "ae"]),
        )
        .with("dev", treebank(&["i", "es"]));
    work.output(&format!("{TOY} -o float --set morphology=20"), "");
    work.output("convert float -o blob", "");
    folder.with("stems.arclet", work.read("blob"));
}
