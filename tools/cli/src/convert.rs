//! `arclet convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use arclet_convert::{Conversion, Options};
use arclet_files::{Destination, each_sentence};
use clap::ValueEnum;

use crate::inspect::Report;

/// Below this percentage of words, a blob is a poor copy of its float model.
const POOR_AGREEMENT: f64 = 95.0;

const EXAMPLES: &str = "\
Examples:
  arclet convert mine.safetensors -o mine.arclet
  arclet convert mine.safetensors -o mine.arclet --flash 256KiB --calibrate dev.conllu";

/// Turn a float model into a blob for a device
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A checkpoint
    model: String,
    /// Where to write the blob
    #[arg(short, long, value_name = "MODEL.arclet")]
    output: PathBuf,
    /// How to store the numbers [default: int8]
    #[arg(long)]
    precision: Option<Precision>,
    /// The most flash that the blob may take. Spare room buys speed, and rare words go if they must
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    flash: Option<u64>,
    /// Sentences like those that the model will meet, to set ranges by and to check the blob on
    #[arg(long, value_name = "FILE.conllu")]
    calibrate: Option<PathBuf>,
    /// The name that the blob gives itself [default: the model's file name]
    #[arg(long)]
    name: Option<String>,
    /// The version that the blob gives itself
    #[arg(long, default_value = "1", value_name = "VERSION")]
    model_version: String,
    /// The licence and credit that the blob carries
    #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
    licence: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Precision {
    /// One byte a weight, and no floating point
    Int8,
    /// Two bytes a weight
    F16,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let destination = Destination::new(
        &arguments.output,
        arguments.calibrate.iter().chain([&PathBuf::from(&arguments.model)]),
    )?;
    let mut model = arclet_files::load(&arguments.model)?.into_float()?;
    let stem = || {
        std::path::Path::new(&arguments.model)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    model.about.name = arguments.name.unwrap_or_else(stem);
    (model.about.version, model.about.licence) = (arguments.model_version, arguments.licence);

    let mut calibration = Vec::new();
    if let Some(path) = &arguments.calibrate {
        each_sentence(path, |sentence| {
            calibration.push(sentence);
            Ok(())
        })?;
    }
    let precision = match arguments.precision {
        Some(Precision::F16) => arclet_core::Precision::F16,
        _ => arclet_core::Precision::Int8,
    };
    let flash = arguments.flash.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
    let conversion =
        arclet_convert::convert(&model, Options { flash, calibration: &calibration, ..Options::new(precision) })
            .with_context(|| arguments.model.clone())?;
    let Conversion { model: blob, rows, possible_rows, saving, dropped_words, .. } = &conversion;

    eprint!("{}", Report::of(blob).costs());
    eprintln!(
        "Precomputed: {rows} of {possible_rows} rows, which save about {:.0}% of what all would",
        100.0 * saving
    );
    if *dropped_words > 0 {
        eprintln!("warning: the {dropped_words} rarest words were dropped to fit the flash");
    }
    if let Some(path) = &arguments.calibrate {
        let agreement =
            arclet_convert::agreement([&arclet_convert::reference(&model)?, blob], &calibration)
                .with_context(|| path.display().to_string())?;
        eprintln!(
            "Agreement: the float model's head and relation on {agreement:.2}% of the calibration words"
        );
        if agreement < POOR_AGREEMENT {
            eprintln!("warning: that agreement is poor; try more --flash, or --precision f16");
        }
    }
    destination.write(blob.core().as_bytes())
}
