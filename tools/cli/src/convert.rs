//! `arclet convert`.

use std::path::{Path, PathBuf};

use anstream::{eprint, eprintln};
use anyhow::{Context, Result};
use arclet_convert::rules::Rules;
use arclet_convert::{Conversion, Options, needs_calibration};
use arclet_files::{Destination, Loaded, each_sentence};
use arclet_float::{About, Model};
use clap::ValueEnum;

use crate::inspect::{LENGTHS, Report};

/// Below this percentage of words, a blob is a poor copy of its float model.
const POOR_AGREEMENT: f64 = 95.0;

const EXAMPLES: &str = "\
Examples:
  arclet convert mine.safetensors -o mine.arclet
  arclet convert mine.safetensors -o mine.arclet --flash 256KiB --calibrate dev.conllu
  arclet convert english.udpipe -o english.arclet --tagger en
  arclet convert en -o lamp.arclet --rules commands.rules";

/// Turn a float model into a blob for a device
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A checkpoint, a CoreNLP, UDPipe 1, LTP or HanLP model, a blob, or a shipped name
    model: String,
    /// Where to write the blob
    #[arg(short, long, value_name = "MODEL.arclet")]
    output: PathBuf,
    /// How to store the numbers [default: int8, but f16 for an f16 blob, or an import with no --calibrate]
    #[arg(long)]
    precision: Option<Precision>,
    /// The most flash that the blob may take. Spare room buys speed, and rare words go if they must
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    flash: Option<u64>,
    /// Sentences like those that the model will meet, to set ranges by and to check the blob on
    #[arg(long, value_name = "FILE.conllu")]
    calibrate: Option<PathBuf>,
    /// Rules for the blob to carry, as `arclet match` takes them
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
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

impl Arguments {
    /// What the flags say of the blob, and otherwise what the model says of itself.
    fn about(&self, own: About) -> About {
        let stem = Path::new(&self.model)
            .file_prefix()
            .unwrap_or_default()
            .to_string_lossy();
        let choose = |flag: &Option<String>, own: String, default: &str| {
            flag.clone()
                .unwrap_or(if own.is_empty() { default.into() } else { own })
        };
        About {
            name: choose(&self.name, own.name, &stem),
            version: choose(&self.model_version, own.version, "1"),
            licence: choose(&self.licence, own.licence, ""),
        }
    }

    /// A blob with its numbers as they are, unless the flags ask for others.
    fn amend(&self, blob: &arclet::Model) -> Result<Option<arclet::Model>> {
        if self.precision.is_some()
            || self.flash.is_some()
            || self.calibrate.is_some()
            || self.tagger.is_some()
        {
            return Ok(None);
        }
        let core = blob.core();
        let about = self.about(About {
            name: core.name().into(),
            version: core.version().into(),
            licence: core.licence().into(),
        });
        let renamed = arclet_convert::rename(blob, &about)?;
        let blob = self
            .rules
            .iter()
            .try_fold(renamed, |blob, path| arclet_files::with_rules(&blob, path))?;
        eprint!("{}", Report::of(&blob, &LENGTHS).costs());
        Ok(Some(blob))
    }

    fn precision(&self, model: &Model) -> arclet_core::Precision {
        let is_guess = self.calibrate.is_none() && needs_calibration(model);
        match self.precision {
            None if is_guess => eprintln!(
                "note: this becomes f16, because int8 needs --calibrate data to find the ranges of a network that was trained without bounds"
            ),
            Some(Precision::Int8) if is_guess => {
                eprintln!("warning: with no --calibrate data, the ranges of int8 are a guess")
            }
            _ => {}
        }
        match self.precision.unwrap_or(if is_guess {
            Precision::F16
        } else {
            Precision::Int8
        }) {
            Precision::Int8 => arclet_core::Precision::Int8,
            Precision::F16 => arclet_core::Precision::F16,
        }
    }

    /// `carried` are the rules of the blob that the model was.
    fn convert(&self, mut model: Model, carried: Option<Rules>) -> Result<arclet::Model> {
        model.about = self.about(model.about);
        if let Some(name) = &self.tagger {
            let warnings =
                arclet_import::join_tagger(&mut model, arclet_files::load(name)?.into_float()?)?;
            warnings
                .iter()
                .for_each(|warning| eprintln!("warning: {warning}"));
        }
        let rules = self
            .rules
            .as_ref()
            .map(|path| arclet_files::rules(path, model.tags(), model.parser.labels()))
            .transpose()?
            .or(carried)
            .unwrap_or_default();
        let mut calibration = Vec::new();
        if let Some(path) = &self.calibrate {
            each_sentence(path, |sentence| {
                calibration.push(sentence);
                Ok(())
            })?;
        }
        let flash = self
            .flash
            .map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let options = Options {
            precision: self.precision(&model),
            flash,
            calibration: &calibration,
            rules: &rules,
        };
        let conversion =
            arclet_convert::convert(&model, options).with_context(|| self.model.clone())?;
        report(&conversion);
        if let Some(path) = &self.calibrate {
            let models = [&arclet_convert::reference(&model)?, &conversion.model];
            let agreement = arclet_convert::agreement(models, &calibration)
                .with_context(|| path.display().to_string())?;
            eprintln!(
                "Agreement: the float model's head and relation on {agreement:.2}% of the calibration words"
            );
            if agreement < POOR_AGREEMENT {
                let more = if self.flash.is_some() {
                    "more --flash, or "
                } else {
                    ""
                };
                eprintln!("warning: that agreement is poor; try {more}--precision f16");
            }
        }
        Ok(conversion.model)
    }
}

fn report(
    Conversion {
        model,
        rows,
        possible_rows,
        saving,
        dropped_words,
        dropped_stored_rows,
    }: &Conversion,
) {
    eprint!("{}", Report::of(model, &LENGTHS).costs());
    if *possible_rows > 0 {
        eprintln!(
            "Precomputed: {rows} of {possible_rows} rows, which save about {:.0}% of what all would",
            100.0 * saving
        );
    }
    if *dropped_words > 0 {
        eprintln!("warning: the {dropped_words} rarest words are dropped to fit the flash");
    }
    if *dropped_stored_rows > 0 {
        eprintln!(
            "warning: {dropped_stored_rows} stored rows are dropped to fit the flash. They differ from the weights' products, so trees will differ from the tool's own"
        );
    }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let models = arguments
        .tagger
        .iter()
        .chain([&arguments.model])
        .map(PathBuf::from);
    let destination = Destination::new(
        &arguments.output,
        models
            .chain(arguments.calibrate.clone())
            .chain(arguments.rules.clone()),
    )?;
    let loaded = arclet_files::load(&arguments.model)?;
    let (amended, rules) = match &loaded {
        Loaded::Blob(blob) => (arguments.amend(blob)?, Rules::of(blob)),
        Loaded::Float(_) => (None, None),
    };
    if let Loaded::Blob(blob) = &loaded
        && blob.core().precision() == arclet_core::Precision::F16
    {
        arguments.precision.get_or_insert(Precision::F16);
    }
    let blob = amended.map_or_else(|| arguments.convert(loaded.into_float()?, rules), Ok)?;
    destination.write(blob.core().as_bytes())
}
