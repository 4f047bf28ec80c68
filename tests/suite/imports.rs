//! Other tools' models.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use arclet::{Input, Output, Reader};
use xtask::board::Cpu;
use xtask::device::Task;

use crate::support::{Folder, arcs, toy_treebank};
use crate::{foreign, properties};

/// A model that another tool trained.
#[derive(Clone, Copy)]
struct Foreign {
    file: &'static str,
    /// The name of the input that is like its training data.
    domain: &'static str,
}

const CORENLP: Foreign = Foreign::new("corenlp/model.txt.gz", "atis-test");
const LTP_ALL_FEATURES: Foreign = Foreign::new("ltp/atis-dvc.model", "atis-test-fw");
const LTP_PLAIN: Foreign = Foreign::new("ltp/atis-plain.model", "atis-test");
const LTP_CHINESE: Foreign = Foreign::new("ltp/zh-nodev.model", "zh-test200");
const UDPIPE_LINK2: Foreign = Foreign::new("udpipe/full-link2.udpipe", "ewt-dev300");
const UDPIPE_CUBIC: Foreign = Foreign::new("udpipe/projective-cubic.udpipe", "atis-test");
const UDPIPE_TANH: Foreign = Foreign::new("udpipe/projective-tanh.udpipe", "atis-test");
const UDPIPE_SWAP: Foreign = Foreign::new("udpipe/swap-tanh.udpipe", "atis-test");
const MODELS: [Foreign; 8] = [
    CORENLP,
    LTP_ALL_FEATURES,
    LTP_PLAIN,
    LTP_CHINESE,
    UDPIPE_LINK2,
    UDPIPE_CUBIC,
    UDPIPE_TANH,
    UDPIPE_SWAP,
];

impl Foreign {
    const fn new(file: &'static str, domain: &'static str) -> Self {
        Self { file, domain }
    }

    fn path(self) -> String {
        let folder = std::env::var("ARCLET_FOREIGN_MODELS").unwrap();
        format!("{folder}/{}", self.file)
    }

    fn input(self, name: &str) -> String {
        unzipped(&Path::new(&self.path()).with_file_name(format!("input.{name}.conllu.gz")))
    }

    /// What the tool made of each input with this model, by the input's name.
    fn predictions(self) -> BTreeMap<String, String> {
        let path = PathBuf::from(self.path());
        let mut found = BTreeMap::new();
        for entry in path.parent().unwrap().read_dir().unwrap() {
            let file = entry.unwrap().path();
            let parts = Vec::from_iter(file.file_name().unwrap().to_str().unwrap().split('.'));
            if let [model, input, "pred", ..] = parts[..]
                && Some(model.as_ref()) == path.file_prefix()
            {
                found.insert(input.into(), unzipped(&file));
            }
        }
        assert!(!found.is_empty());
        found
    }
}

fn unzipped(path: &Path) -> String {
    let mut text = String::new();
    let mut file = flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap());
    file.read_to_string(&mut text).unwrap();
    text
}

/// The percentage of words to which a model gives the head and the relation that the tool did.
fn agreement(folder: &Folder, model: &str, input: &str, theirs: &str) -> f64 {
    let all_arcs = |text: &str| {
        let sentences = Reader::conllu(text.as_bytes());
        Vec::from_iter(sentences.flat_map(|sentence| arcs(&sentence.unwrap())))
    };
    let command = format!("parse --from conllu --keep-tags --model {model}");
    let ours = all_arcs(&folder.output(&command, input));
    let theirs = all_arcs(theirs);
    let same = ours.iter().zip(&theirs).filter(|(a, b)| a == b).count();
    100.0 * same as f64 / theirs.len() as f64
}

/// The messages of a conversion that succeeds.
fn convert(folder: &Folder, model: Foreign, options: &str) -> String {
    let (is_ok, _, messages) = folder.run(&format!("convert {} {options}", model.path()), "");
    assert!(is_ok, "{messages}");
    messages
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn each_import_agrees_with_its_tool() {
    for model in MODELS {
        let path = model.path();
        let folder = Folder::new().with("domain", model.input(model.domain));
        assert!(convert(&folder, model, "-o f16").contains("becomes f16"));
        convert(&folder, model, "-o int8 --calibrate domain");
        for (name, theirs) in model.predictions() {
            let expect = |blob, least| {
                let found = agreement(&folder, blob, &model.input(&name), &theirs);
                assert!(found >= least, "{path} as {blob}, on {name}: {found}");
            };
            expect(&path, 100.0);
            expect("f16", 99.5);
            if name == model.domain {
                expect("int8", 97.0);
            }
        }
        // This one gives several roots, which cannot be scored.
        if model.file != UDPIPE_LINK2.file {
            let float = folder.las("domain", &format!("--keep-tags --model {path}"));
            let int8 = folder.las("domain", "--keep-tags --model int8");
            assert!((float - int8).abs() <= 0.5, "{path}: {float} and {int8}");
        }
    }
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn an_ltp_model_in_either_of_hanlps_forms_gives_the_same_trees() {
    let model = LTP_ALL_FEATURES;
    let hanlp = foreign::hanlp(&std::fs::read(model.path()).unwrap());
    let folder = Folder::new()
        .with("text", hanlp.text)
        .with("binary", hanlp.binary);
    let input = model.input(model.domain);
    let theirs = &model.predictions()[model.domain];
    for form in ["text", "binary"] {
        assert_eq!(agreement(&folder, form, &input, theirs), 100.0, "{form}");
    }
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn an_import_from_each_tool_runs_on_the_m4_as_on_the_host() {
    for (model, precision) in [
        (CORENLP, "int8"),
        (LTP_ALL_FEATURES, "f16"),
        (UDPIPE_LINK2, "int8"),
    ] {
        let folder = Folder::new();
        let input = model.input("edge");
        convert(&folder, model, &format!("-o blob --precision {precision}"));
        let blob = arclet::Model::from_bytes(&folder.read("blob")).unwrap();
        let run = Task::new(&blob, input.as_bytes(), Input::Conllu, true)
            .unwrap()
            .run(Cpu::M4)
            .unwrap();
        let on_host = "parse --model blob --from conllu --keep-tags --to json";
        assert_eq!(
            Output::Json.render(&run.sentences),
            folder.output(on_host, input)
        );
    }
}

#[test]
#[cfg_attr(not(foreign_models), ignore = "needs ARCLET_FOREIGN_MODELS")]
fn an_import_takes_a_tagger_and_a_budget() {
    let folder = Folder::new();
    folder.refuses(
        &format!("parse --model {}", UDPIPE_SWAP.path()),
        "show me flights",
        &["--keep-tags", "--tagger"],
    );
    assert!(convert(&folder, UDPIPE_SWAP, "-o blob --tagger atis").contains("FEATS"));
    let tree = folder.output("parse --model blob", "show me flights to boston");
    assert!(tree.contains("3\tflights\t_\tNOUN\t_\t_\t1\tobj"));
    let licence = "Licence: The parser: unknown. The tagger alone: CC BY-SA";
    assert!(folder.output("inspect blob", "").contains(licence));

    let messages = convert(&folder, LTP_CHINESE, "-o blob --flash 90KiB");
    assert!(messages.contains("rarest words"), "{messages}");
    assert!(messages.contains("stored rows"), "{messages}");
    assert!(folder.read("blob").len() <= 90 << 10);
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
    let folder = Folder::new().with("penn", foreign::corenlp());
    let upos = toy_treebank(1, 1);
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

#[test]
fn an_imports_licence_is_unknown_unless_it_is_given() {
    let folder = Folder::new().with("penn", foreign::corenlp());
    for (flags, licence) in [("-o blob", "unknown"), ("-o blob --licence GPL", "GPL")] {
        folder.output(&format!("convert penn {flags}"), "");
        let report = folder.output("inspect blob", "");
        assert!(
            report.contains(&format!("Licence: {licence}\n")),
            "{report}"
        );
    }
}

#[test]
fn a_tag_that_an_import_never_saw_is_named() {
    let folder = Folder::new().with("penn", foreign::corenlp());
    let row = |tag| format!("1\tgo\t_\tVERB\t{tag}\t_\t_\t_\t_\t_\n");
    let arguments = "parse --model penn --from conllu --keep-tags";
    assert_eq!(folder.messages(arguments, row("VB")), "");
    assert!(
        folder
            .messages(arguments, row("VV"))
            .contains(r#""VV" on line 1"#)
    );
}
