//! `arclet inspect` and `arclet models`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use arclet_core::internal::blob;
use serde::Serialize;

/// The sentence lengths to give the workspace for.
pub const LENGTHS: [usize; 4] = [16, 32, 64, 128];

/// Say what a model holds, and what it costs in flash and RAM
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arclet inspect en\n  arclet inspect mine.arclet --json")]
pub struct Arguments {
    /// A shipped name, a blob, or a float model
    model: String,
    /// The lengths of sentence to give the RAM for. A joint model's heap counts them in characters
    #[arg(long, value_name = "N", value_delimiter = ',', default_values_t = LENGTHS)]
    words: Vec<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub struct Report<'m> {
    name: &'m str,
    version: &'m str,
    licence: &'m str,
    architecture: &'m str,
    precision: &'m str,
    /// Those of `arclet-core` that the blob needs.
    features: Vec<&'m str>,
    format_version: u32,
    model_bytes: usize,
    section_bytes: BTreeMap<&'static str, usize>,
    /// By the number of words.
    workspace_bytes: BTreeMap<usize, usize>,
    workspace_fixed_bytes: usize,
    workspace_bytes_per_word: usize,
    /// By the number of words, or for a joint model of characters.
    heap_bytes: BTreeMap<usize, usize>,
    takes_raw_text: bool,
    tags: Vec<&'m str>,
    labels: Vec<&'m str>,
    rules: Vec<&'m str>,
}

impl<'m> Report<'m> {
    pub fn of(model: &'m arclet::Model, lengths: &[usize]) -> Self {
        let is = |tag| arclet_files::has_section(model, tag);
        let architecture = if is(blob::BIAFFINE) {
            "biaffine"
        } else if is(blob::JOINT) {
            "joint"
        } else {
            "greedy"
        };
        let (features, model) = (arclet_files::features(model), model.core());
        let name = |tag| match tag {
            blob::VOCABULARY => "vocabulary",
            blob::SEGMENTER => "segmenter",
            blob::TAGGER => "tagger",
            blob::GREEDY | blob::BIAFFINE | blob::JOINT => "parser",
            blob::LOOKUPS => "lookups",
            blob::RULES => "rules",
            _ => "header",
        };
        let sections = blob::sections(model.as_bytes())
            .flatten()
            .map(|(tag, bytes)| (name(tag), bytes.len()));
        let mut section_bytes: BTreeMap<_, _> = sections.collect();
        *section_bytes.entry("header").or_default() +=
            model.as_bytes().len() - section_bytes.values().sum::<usize>();
        let sorted = |mut names: Vec<&'m str>| {
            names.sort_unstable();
            names
        };
        Self {
            name: model.name(),
            version: model.version(),
            licence: model.licence(),
            precision: model.precision().name(),
            architecture,
            features,
            heap_bytes: lengths
                .iter()
                .map(|&length| (length, model.heap_bytes(length)))
                .collect(),
            rules: model.rules().collect(),
            format_version: model.format_version(),
            model_bytes: model.as_bytes().len(),
            section_bytes,
            workspace_bytes: lengths
                .iter()
                .map(|&words| (words, model.workspace_bytes(words)))
                .collect(),
            workspace_fixed_bytes: model.workspace_bytes(0),
            workspace_bytes_per_word: model.workspace_bytes(1) - model.workspace_bytes(0),
            takes_raw_text: model.has_segmenter(),
            tags: sorted(model.tags().collect()),
            labels: sorted(model.labels().collect()),
        }
    }

    /// Flash and RAM, as lines for people.
    pub fn costs(&self) -> String {
        let Self {
            model_bytes,
            precision,
            workspace_fixed_bytes: fixed,
            workspace_bytes_per_word: per_word,
            ..
        } = self;
        let mut text = format!(
            "Flash: {model_bytes} bytes ({:.1} KiB), {precision}\n",
            *model_bytes as f64 / 1024.0
        );
        text.extend(
            self.section_bytes
                .iter()
                .map(|(name, bytes)| format!("  {name:<12}{bytes:>9}\n")),
        );
        text += &format!("RAM: a workspace of {fixed} bytes, and {per_word} for each word\n");
        text.extend(
            self.workspace_bytes
                .iter()
                .map(|(words, bytes)| format!("  {words:>3} words   {bytes:>9}\n")),
        );
        if self.architecture != "greedy" {
            let unit = if self.architecture == "joint" {
                "chars"
            } else {
                "words"
            };
            text += "Heap: one block for each sentence\n";
            text.extend(
                self.heap_bytes
                    .iter()
                    .map(|(length, bytes)| format!("  {length:>3} {unit}   {bytes:>9}\n")),
            );
        }
        text + &format!("Features of arclet-core: {}\n", self.features.join(" "))
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let model = arclet_files::model(&arguments.model)?;
    let (report, mut out) = (Report::of(&model, &arguments.words), std::io::stdout());
    if arguments.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&report)?)?);
    }
    let Report {
        name,
        architecture,
        rules,
        version,
        licence,
        format_version,
        tags,
        labels,
        ..
    } = &report;
    let input = match (report.takes_raw_text, tags.is_empty()) {
        (true, _) => "raw text",
        (false, false) => "words",
        (false, true) => "words with their tags",
    };
    let title = if name.is_empty() {
        arguments.model
    } else {
        format!("{name}, version {version}")
    };
    writeln!(
        out,
        "Model: {title}, in format {format_version}; {architecture}; takes {input}"
    )?;
    if !licence.is_empty() {
        writeln!(out, "Licence: {licence}")?;
    }
    write!(out, "{}", report.costs())?;
    if !rules.is_empty() {
        writeln!(out, "Rules: {}", rules.join(" "))?;
    }
    Ok(writeln!(
        out,
        "Tags: {}\nLabels: {}",
        tags.join(" "),
        labels.join(" ")
    )?)
}

pub fn list() -> Result<()> {
    for (name, blob, purpose) in arclet_files::shipped() {
        writeln!(
            std::io::stdout(),
            "{name:<12}{:>5} KiB  {purpose}",
            blob.len().div_ceil(1024)
        )?;
    }
    Ok(())
}
