//! `arclet convert`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arclet::Sentence;
use arclet_convert::{Conversion, Options, needs_calibration};
use arclet_core::Feature;
use arclet_files::{Destination, Loaded, each_sentence, say};
use arclet_float::{About, Model, Morphology, Orthography};
use arclet_report::{LENGTHS, Report};
use clap::ValueEnum;

/// Below this percentage of words, a blob is a poor copy of its float model.
const POOR_AGREEMENT: f64 = 95.0;

const EXAMPLES: &str = "\
Examples:
  arclet convert mine.safetensors -o mine.arclet
  arclet convert mine.safetensors -o mine.arclet --flash 256KiB --calibrate dev.conllu
  arclet convert english.udpipe -o english.arclet --tagger en
  arclet convert en -o lamp.arclet --rules home.rules";

/// Turn a float model into a blob for a device
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A checkpoint, a CoreNLP, UDPipe 1, LTP or HanLP model, a blob, or a shipped name
    model: String,
    /// Where to write the blob, or - for standard output
    #[arg(short, long, value_name = "MODEL.arclet")]
    output: PathBuf,
    /// How to store the numbers [default: int8, but f16 for an f16 blob, or an import with no --calibrate]
    #[arg(long)]
    precision: Option<Precision>,
    /// The most flash that the blob may take. Spare room buys speed, and rare words go if they must
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    flash: Option<u64>,
    /// Sentences like those that the model will meet, to set ranges and choose words by, and to check the blob on
    #[arg(long, value_name = "FILE.conllu")]
    calibrate: Option<PathBuf>,
    /// Rules for the blob to carry, as `arclet match` takes them
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Abbreviations that are to keep their periods, beside those that the model has learnt
    #[arg(long, value_name = "FILE")]
    abbreviations: Option<PathBuf>,
    /// Chinese characters that are to be read as others, such as traditional ones as simplified
    #[arg(long, value_name = "FILE")]
    variants: Option<PathBuf>,
    /// Leave out the lemmas and features, to save flash
    #[arg(long)]
    no_morphology: bool,
    /// A native model whose segmenter and tagger are to serve an imported parser
    #[arg(long, value_name = "MODEL")]
    tagger: Option<String>,
    /// The name that the blob gives itself [default: the model's file name]
    #[arg(long)]
    name: Option<String>,
    /// The version that the blob gives itself [default: 1]
    #[arg(long, value_name = "VERSION")]
    model_version: Option<String>,
    /// The licence and credit that the blob carries
    #[arg(long, value_name = "TEXT")]
    licence: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Precision {
    /// One byte a weight, and no floating point
    Int8,
    /// Two bytes a weight
    F16,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let destination = arguments.destination()?;
    let blob = match arclet_files::load(&arguments.model)? {
        Loaded::Float(model) => arguments.convert(*model, None)?,
        Loaded::Blob(blob) if !arguments.changes_numbers() => arguments.amend(&blob)?,
        Loaded::Blob(blob) => {
            if blob.core().precision() == arclet_core::Precision::F16 {
                arguments.precision.get_or_insert(Precision::F16);
            }
            arguments.convert(arclet_convert::restore(&blob)?, Some(&blob))?
        }
    };
    let is_tested = arclet_files::features(&blob).contains(&Feature::Morphology.name());
    ensure!(
        !(is_tested && arguments.no_morphology),
        "--no-morphology leaves out what the blob's rules test; give it other --rules"
    );
    let bytes = blob.core().as_bytes();
    match destination {
        Some(file) => file.write(bytes),
        None => {
            let mut output = std::io::stdout();
            let written = output.write_all(bytes).and_then(|()| output.flush());
            written.context("cannot write the output")
        }
    }
}

impl Arguments {
    /// The file to write, or `None` for standard output.
    fn destination(&self) -> Result<Option<Destination>> {
        if self.output != Path::new("-") {
            return Destination::new(&self.output, self.inputs()).map(Some);
        }
        ensure!(
            !std::io::stdout().is_terminal(),
            "a blob is not text: send standard output to a file or a pipe, or name a file with -o"
        );
        Ok(None)
    }

    /// The files that the output must not replace.
    fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = vec![PathBuf::from(&self.model)];
        inputs.extend(self.tagger.iter().map(PathBuf::from));
        inputs.extend(self.calibrate.clone());
        inputs.extend(self.rules.clone());
        inputs.extend(self.abbreviations.clone());
        inputs.extend(self.variants.clone());
        inputs
    }

    /// Whether a blob would have to be quantised anew.
    fn changes_numbers(&self) -> bool {
        self.precision.is_some()
            || self.flash.is_some()
            || self.calibrate.is_some()
            || self.tagger.is_some()
    }

    /// What the flags say of the blob, and otherwise what the model has `stated` of itself.
    fn about(&self, stated: About) -> About {
        let stem = Path::new(&self.model)
            .file_prefix()
            .unwrap_or_default()
            .to_string_lossy();
        let choose = |flag: &Option<String>, stated: String, default: &str| match flag {
            Some(flag) => flag.clone(),
            None if stated.is_empty() => default.into(),
            None => stated,
        };
        About {
            name: choose(&self.name, stated.name, &stem),
            version: choose(&self.model_version, stated.version, "1"),
            licence: choose(&self.licence, stated.licence, ""),
        }
    }

    /// What the flags add to the model's orthography.
    fn orthography(&self, has_segmenter: bool) -> Result<Orthography> {
        let mut more = Orthography::default();
        if let Some(path) = &self.abbreviations {
            more.merge(&arclet_files::abbreviations(path)?);
        }
        if let Some(path) = &self.variants {
            more.merge(&arclet_files::variants(path)?);
        }
        ensure!(
            has_segmenter || more.is_empty(),
            "--abbreviations and --variants are for a model that takes raw text"
        );
        Ok(more)
    }

    /// A blob with its numbers as they are, and the name, the lists and the rules that the flags ask for.
    fn amend(&self, blob: &arclet::Model) -> Result<arclet::Model> {
        let core = blob.core();
        let about = self.about(About {
            name: core.name().into(),
            version: core.version().into(),
            licence: core.licence().into(),
        });
        let more = self.orthography(core.has_segmenter())?;
        let mut blob = arclet_convert::amend(blob, &about, &more)?;
        if self.no_morphology {
            blob = arclet_convert::with_morphology(&blob, &Morphology::default())?;
        }
        if let Some(path) = &self.rules {
            blob = arclet_files::with_rules(&blob, path)?;
        }
        say!("{}", Report::of(&blob, &LENGTHS).costs());
        Ok(blob)
    }

    /// Quantises a float model. It keeps the rules of the `original` blob, if it was restored from one.
    fn convert(&self, mut model: Model, original: Option<&arclet::Model>) -> Result<arclet::Model> {
        model.about = self.about(model.about);
        if let Some(name) = &self.tagger {
            let tagger = arclet_files::load(name)?.into_float()?;
            for warning in arclet_import::join_tagger(&mut model, tagger)? {
                say!("warning: {warning}");
            }
        }
        let more = self.orthography(model.segmenter.is_some())?;
        model.orthography.merge(&more);
        if self.no_morphology {
            model.morphology = Morphology::default();
        }
        // Rules are checked against a blob, so one is made.
        let with_new_rules = match &self.rules {
            Some(path) => Some(arclet_files::with_rules(
                &arclet_convert::reference(&model)?,
                path,
            )?),
            None => None,
        };
        let rules = with_new_rules
            .as_ref()
            .or(original)
            .map(arclet_files::rule_sections);
        let calibration = self.calibration()?;
        let options = Options {
            precision: self.precision(&model),
            flash: self
                .flash
                .map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX)),
            calibration: &calibration,
            rules: &rules.unwrap_or_default(),
        };
        let conversion =
            arclet_convert::convert(&model, options).with_context(|| self.model.clone())?;
        report(&conversion);
        if let Some(path) = &self.calibrate {
            let models = [&arclet_convert::reference(&model)?, &conversion.model];
            let agreement = arclet_convert::agreement(models, &calibration)
                .with_context(|| path.display().to_string())?;
            self.report_agreement(agreement);
        }
        Ok(conversion.model)
    }

    /// The sentences of `--calibrate`, if any.
    fn calibration(&self) -> Result<Vec<Sentence>> {
        let mut sentences = Vec::new();
        if let Some(path) = &self.calibrate {
            each_sentence(path, |sentence| {
                sentences.push(sentence);
                Ok(())
            })?;
        }
        Ok(sentences)
    }

    /// The precision to convert to. It tells the user if int8 would have to guess its ranges.
    fn precision(&self, model: &Model) -> arclet_core::Precision {
        let would_guess = self.calibrate.is_none() && needs_calibration(model);
        match self.precision {
            Some(Precision::F16) => arclet_core::Precision::F16,
            None if would_guess => {
                say!(
                    "note: this becomes f16, because int8 needs --calibrate data to find the \
                     ranges of a network that was trained without bounds"
                );
                arclet_core::Precision::F16
            }
            None | Some(Precision::Int8) => {
                if would_guess {
                    say!("warning: with no --calibrate data, the ranges of int8 are a guess");
                }
                arclet_core::Precision::Int8
            }
        }
    }

    fn report_agreement(&self, percent: f64) {
        say!(
            "Agreement: the float model's head and relation on {percent:.2}% of the calibration \
             words"
        );
        if percent < POOR_AGREEMENT {
            let remedy = match self.flash {
                Some(_) => "more --flash, or --precision f16",
                None => "--precision f16",
            };
            say!("warning: that agreement is poor; try {remedy}");
        }
    }
}

/// Says what the blob costs, and what was given up for it to fit.
fn report(conversion: &Conversion) {
    say!("{}", Report::of(&conversion.model, &LENGTHS).costs());
    if conversion.possible_rows > 0 {
        say!(
            "Precomputed: {} of {} rows, which save about {:.0}% of what all would",
            conversion.rows,
            conversion.possible_rows,
            100.0 * conversion.saving
        );
    }
    if conversion.tagger_words > 0 {
        say!(
            "Precomputed: the tagger's rows for {} words",
            conversion.tagger_words
        );
    }
    if conversion.embedded_words > 0 {
        say!(
            "Precomputed: the embeddings of {} words",
            conversion.embedded_words
        );
    }
    if conversion.dropped_words > 0 {
        say!(
            "warning: the {} rarest words are dropped to fit the flash",
            conversion.dropped_words
        );
    }
    if conversion.dropped_stored_rows > 0 {
        say!(
            "warning: {} stored rows are dropped to fit the flash. They differ from the weights' \
             products, so trees will differ from the tool's own",
            conversion.dropped_stored_rows
        );
    }
}
