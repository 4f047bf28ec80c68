//! Other tools' models.

use std::io::Read;
use std::path::{Path, PathBuf};

use arclet::{Input, Output, Reader};
use xtask::board::Cpu;
use xtask::device::Task;

use crate::support::{Folder, arcs, toy_treebank};
use crate::{foreign, properties};

/// Each model, and the input of its own domain.
const MODELS: [(&str, &str); 8] = [
    ("corenlp/model.txt.gz", "atis-test"),
    ("ltp/atis-dvc.model", "atis-test-fw"),
    ("ltp/atis-plain.model", "atis-test"),
    ("ltp/zh-nodev.model", "zh-test200"),
    ("udpipe/full-link2.udpipe", "ewt-dev300"),
    ("udpipe/projective-cubic.udpipe", "atis-test"),
    ("udpipe/projective-tanh.udpipe", "atis-test"),
    ("udpipe/swap-tanh.udpipe", "atis-test"),
];

fn real(name: &str) -> PathBuf {
    Path::new(&std::env::var("ARCLET_FOREIGN_MODELS").unwrap()).join(name)
}

fn unzipped(path: PathBuf) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text
}

fn input(model: &str, name: &str) -> String {
    unzipped(real(model).with_file_name(format!("input.{name}.conllu.gz")))
}

/// The name of each input that the tool parsed with a model, and its predictions.
fn predictions(model: &str) -> Vec<(String, String)> {
    let (path, mut found) = (real(model), Vec::new());
    for file in path
        .parent()
        .unwrap()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if let [own, name, "pred", ..] =
            Vec::from_iter(file.file_name().unwrap().to_str().unwrap().split('.'))[..]
            && Some(own.as_ref()) == path.file_prefix()
        {
            found.push((name.into(), unzipped(file.clone())));
        }
    }
    assert!(!found.is_empty());
    found
}

fn agreement(folder: &Folder, model: &str, input: &str, theirs: &str) -> f64 {
    let ours = folder.output(
        &format!("parse --from conllu --keep-tags --model {model}"),
        input,
    );
    let [ours, theirs] = [&ours, theirs].map(|text| {
        Vec::from_iter(Reader::conllu(text.as_bytes()).flat_map(|own| arcs(&own.unwrap())))
    });
    100.0 * ours.iter().zip(&theirs).filter(|(a, b)| a == b).count() as f64 / theirs.len() as f64
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn each_import_agrees_with_its_tool() {
    for (model, own) in MODELS {
        let (folder, path) = (
            Folder::new().with("own", input(model, own)),
            real(model).display().to_string(),
        );
        assert!(
            folder
                .run(&format!("convert {path} -o f16"), "")
                .2
                .contains("becomes f16")
        );
        folder.output(&format!("convert {path} -o int8 --calibrate own"), "");
        for (name, theirs) in predictions(model) {
            let agreement = |blob| agreement(&folder, blob, &input(model, &name), &theirs);
            assert_eq!(agreement(&path), 100.0, "{model} on {name}");
            assert!(
                agreement("f16") >= 99.5,
                "{model} on {name}: {}",
                agreement("f16")
            );
            assert!(
                name != own || agreement("int8") >= 97.0,
                "{model}: {}",
                agreement("int8")
            );
        }
        // This one gives several roots, which cannot be scored.
        if !model.contains("link2") {
            let [float, int8] = [&*path, "int8"]
                .map(|blob| folder.las("own", &format!("--keep-tags --model {blob}")));
            assert!((float - int8).abs() <= 0.5, "{model}: {float} and {int8}");
        }
    }
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn an_ltp_model_in_hanlps_form_gives_the_same_trees() {
    let (model, name) = MODELS[1];
    let folder = Folder::new().with(
        "hanlp",
        foreign::hanlp(&std::fs::read(real(model)).unwrap()),
    );
    let theirs = predictions(model)
        .into_iter()
        .find(|own| own.0 == name)
        .unwrap()
        .1;
    assert_eq!(
        agreement(&folder, "hanlp", &input(model, name), &theirs),
        100.0
    );
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn an_import_from_each_tool_runs_on_the_m4_as_on_the_host() {
    for (model, precision) in
        [(0, "int8"), (1, "f16"), (4, "int8")].map(|(number, own)| (MODELS[number].0, own))
    {
        let (folder, input) = (Folder::new(), input(model, "edge"));
        folder.output(
            &format!(
                "convert {} -o blob --precision {precision}",
                real(model).display()
            ),
            "",
        );
        let blob = arclet::Model::from_bytes(&folder.read("blob")).unwrap();
        let run = Task::new(&blob, input.as_bytes(), Input::Conllu, true)
            .unwrap()
            .run(Cpu::M4)
            .unwrap();
        assert_eq!(
            Output::Json.render(&run.sentences),
            folder.output(
                "parse --model blob --from conllu --keep-tags --to json",
                input
            )
        );
    }
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn an_import_takes_a_tagger_and_a_budget() {
    let (folder, [ltp, udpipe]) = (
        Folder::new(),
        [3, 7].map(|number| real(MODELS[number].0).display().to_string()),
    );
    folder.refuses(
        &format!("parse --model {udpipe}"),
        "show me flights",
        &["--keep-tags", "--tagger"],
    );
    assert!(
        folder
            .run(&format!("convert {udpipe} -o blob --tagger atis"), "")
            .2
            .contains("FEATS")
    );
    assert!(
        folder
            .output("parse --model blob", "show me flights to boston")
            .contains("3\tflights\t_\tNOUN\t_\t_\t1\tobj")
    );
    let messages = folder
        .run(&format!("convert {ltp} -o blob --flash 90KiB"), "")
        .2;
    assert!(
        messages.contains("rarest words")
            && messages.contains("stored rows")
            && folder.read("blob").len() <= 90 << 10,
        "{messages}"
    );
}

#[test]
fn a_truncated_model_names_its_format_and_the_place() {
    for (format, bytes) in foreign::samples() {
        let pack = |bytes: &[u8]| {
            if format == "UDPipe" {
                properties::udpipe_block(bytes)
            } else {
                bytes.into()
            }
        };
        assert!(arclet_import::import(&pack(&bytes)).unwrap().is_some());
        for length in (20..bytes.len() - 4).step_by(7) {
            let error = format!(
                "{:#}",
                arclet_import::import(&pack(&bytes[..length])).unwrap_err()
            );
            assert!(
                error.starts_with(format) && (error.contains("line ") || error.contains("byte ")),
                "{error}"
            );
        }
    }
}

#[test]
fn a_model_over_xpos_reads_that_column() {
    let (folder, upos) = (
        Folder::new().with("penn", &foreign::samples()[0].1),
        toy_treebank(1, 1),
    );
    folder.refuses(
        "parse --model penn --from conllu --keep-tags",
        &upos,
        &["XPOS"],
    );
    folder.refuses("convert penn -o blob --tagger en", "", &["UPOS"]);
    assert!(
        folder
            .output(
                "parse --model penn --from conllu --keep-tags",
                upos.replace("VERB\t_", "VERB\tVB")
            )
            .contains("\t0\tROOT\t")
    );
}
