//! What a blob holds and costs, as `inspect` and `convert` tell it.

use std::collections::BTreeMap;

use arclet::Architecture;
use arclet::internal::visible;
use arclet_core::Feature;
use arclet_core::internal::format::{self, Actions, Rules, Section, feature_of};
use serde::{Serialize, Serializer};

/// The sentence lengths to give the RAM for, unless a flag names others.
pub const LENGTHS: [usize; 4] = [16, 32, 64, 128];

/// What C's `arclet_model` and `arclet_parser` take on a 32-bit processor. Rust's are smaller.
const STRUCT_BYTES: usize = 3200;
/// The same of `arclet_actions`.
const ACTIONS_BYTES: usize = 2048;
/// The tests hold the deepest calls to this, in Rust and in C, on every processor.
const STACK_BYTES: usize = 6144;

/// The fields are the keys of `inspect --json`.
#[derive(Serialize)]
pub struct Report<'m> {
    name: &'m str,
    version: &'m str,
    licence: &'m str,
    #[serde(serialize_with = "by_name")]
    architecture: Architecture,
    /// The transition system of a greedy parser.
    system: Option<&'static str>,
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
    /// The workspace, the heap, the structs and the stack together, by the same lengths.
    ram_bytes: BTreeMap<usize, usize>,
    /// What `Model::copy_weights_to` could use.
    hot_weight_bytes: usize,
    takes_raw_text: bool,
    tags: Vec<&'m str>,
    labels: Vec<&'m str>,
    has_lemmas: bool,
    feats: Vec<&'m str>,
    rules: Vec<&'m str>,
}

impl<'m> Report<'m> {
    /// With the RAM for sentences of these lengths.
    pub fn of(model: &'m arclet::Model, lengths: &[usize]) -> Self {
        let core = model.core();
        let by_length = |bytes: &dyn Fn(usize) -> usize| {
            lengths
                .iter()
                .map(|&length| (length, bytes(length)))
                .collect()
        };
        let features = features(model);
        let has_actions = features.contains(&Feature::Actions.name());
        let fixed_ram = STRUCT_BYTES + STACK_BYTES + if has_actions { ACTIONS_BYTES } else { 0 };
        Self {
            name: core.name(),
            version: core.version(),
            licence: core.licence(),
            architecture: core.architecture(),
            system: system(core),
            precision: core.precision().name(),
            features,
            format_version: core.format_version(),
            model_bytes: core.as_bytes().len(),
            section_bytes: section_bytes(core),
            workspace_bytes: by_length(&|words| core.workspace_bytes(words)),
            workspace_fixed_bytes: core.workspace_bytes(0),
            workspace_bytes_per_word: core.workspace_bytes(1) - core.workspace_bytes(0),
            heap_bytes: by_length(&|length| core.heap_bytes(length)),
            ram_bytes: by_length(&|length| {
                let buffers = core
                    .workspace_bytes(length)
                    .saturating_add(core.heap_bytes(length));
                buffers.saturating_add(fixed_ram)
            }),
            hot_weight_bytes: core.clone().copy_weights_to(&mut []),
            takes_raw_text: core.has_segmenter(),
            tags: sorted(core.tags()),
            labels: sorted(core.labels()),
            has_lemmas: core.has_lemmas(),
            feats: sorted(core.features()),
            rules: core.rules().collect(),
        }
    }

    /// Everything, as lines for people. A model that has no name goes by its `path`.
    pub fn describe(&self, path: &str) -> String {
        let title: String = match self.name {
            "" => path.into(),
            name => format!("{name}, version {}", self.version),
        };
        let input = if self.takes_raw_text {
            "raw text"
        } else if self.tags.is_empty() {
            "words with their tags"
        } else {
            "words"
        };
        let mut text = format!(
            "Model: {}, in format {}; {}; takes {input}\n",
            visible(&title),
            self.format_version,
            self.architecture.name()
        );
        if let Some(system) = self.system {
            text += &format!("Transitions: {system}\n");
        }
        if !self.licence.is_empty() {
            text += &format!("Licence: {}\n", visible(self.licence));
        }
        text += &self.costs();
        if !self.rules.is_empty() {
            text += &format!("Rules: {}\n", visible(&self.rules.join(" ")));
        }
        text += &format!(
            "Weights that are worth copying to RAM: {} bytes\n",
            self.hot_weight_bytes
        );
        text += &format!("Tags: {}\n", visible(&self.tags.join(" ")));
        text += &format!("Labels: {}\n", visible(&self.labels.join(" ")));
        if !self.feats.is_empty() {
            text += &format!("Feats: {}\n", visible(&self.feats.join(" ")));
        }
        text
    }

    /// Flash and RAM, as lines for people.
    pub fn costs(&self) -> String {
        let kib = self.model_bytes as f64 / 1024.0;
        let mut text = format!(
            "Flash: {} bytes ({kib:.1} KiB), {}\n",
            self.model_bytes, self.precision
        );
        for (name, bytes) in &self.section_bytes {
            text += &format!("  {name:<12}{bytes:>9}\n");
        }

        text += &format!(
            "RAM: a workspace of {} bytes, and {} for each word\n",
            self.workspace_fixed_bytes, self.workspace_bytes_per_word
        );
        for (words, bytes) in &self.workspace_bytes {
            text += &format!("  {words:>3} words   {bytes:>9}\n");
        }

        let unit = match self.architecture {
            Architecture::Joint => "chars",
            _ => "words",
        };
        if self.architecture != Architecture::Greedy {
            text += "Heap: one block for each sentence\n";
            for (length, bytes) in &self.heap_bytes {
                text += &format!("  {length:>3} {unit}   {bytes:>9}\n");
            }
        }
        text += "All the RAM, with the stack and the C structs: at most\n";
        for (length, bytes) in &self.ram_bytes {
            text += &format!("  {length:>3} {unit}   {bytes:>9}\n");
        }
        text += &format!("Features of arclet-core: {}\n", self.features.join(" "));
        text
    }
}

/// The features of `arclet-core` that a blob needs.
pub fn features(model: &arclet::Model) -> Vec<&'static str> {
    let model = model.core();
    let mut features = vec![model.precision().name()];
    let frames = model.blob().frames();
    features.extend(frames.filter_map(|frame| Some(feature_of(frame.tag)?.name())));
    let rules = model.blob().read::<Rules>().ok().flatten();
    let actions = model.blob().read::<Actions>().ok().flatten();
    let mut patterns = rules.into_iter().chain(actions.map(|it| it.patterns));
    if patterns.any(|it| it.needs_morphology()) {
        features.push(Feature::Morphology.name());
    }
    features
}

fn system(model: &arclet_core::Model) -> Option<&'static str> {
    let parser: format::Greedy = model.blob().read().ok()??;
    Some(parser.policy.system.name())
}

/// The size of each part of a blob. Whatever is in no other part counts as its header.
fn section_bytes(model: &arclet_core::Model) -> BTreeMap<&'static str, usize> {
    let mut sizes = BTreeMap::new();
    for frame in model.blob().frames() {
        let name = match frame.tag {
            format::Vocabulary::TAG => "vocabulary",
            format::Segmenter::TAG => "segmenter",
            format::Orthography::TAG => "orthography",
            format::Tagger::TAG => "tagger",
            format::Window::TAG => "precomputed",
            format::Frequent::TAG => "spellings",
            format::Greedy::TAG | format::Biaffine::TAG | format::Joint::TAG => "parser",
            format::Lemmas::TAG => "lemmas",
            format::Features::TAG => "feats",
            format::Lookups::TAG => "lookups",
            format::Rules::TAG => "rules",
            format::Actions::TAG => "actions",
            _ => continue,
        };
        sizes.insert(name, frame.bytes.len());
    }
    let named: usize = sizes.values().sum();
    sizes.insert("header", model.as_bytes().len() - named);
    sizes
}

fn sorted<'m>(names: impl Iterator<Item = &'m str>) -> Vec<&'m str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names
}

fn by_name<S: Serializer>(architecture: &Architecture, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(architecture.name())
}
