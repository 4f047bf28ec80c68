//! The fields of an unpacked Parsito parser.

use anyhow::{Context, Result, bail, ensure};
use arclet_core::internal::{Action, Curve, Route, System};
use arclet_float::{Linear, Step, Tensor};

use crate::builder::Path;
use crate::bytes::{Bytes, text};

/// A parser, as its file has it.
pub(super) struct Parsito {
    pub labels: Vec<String>,
    /// The index of the root's label, if a tree has only one root.
    pub root: Option<usize>,
    pub classes: Classes,
    /// Each node has a slot for each table of embeddings.
    pub nodes: Vec<Path>,
    pub embeddings: Vec<Embeddings>,
    pub curve: Curve,
    pub hidden: Linear,
    pub output: Linear,
}

/// How a transition system numbers its outputs: the actions that add no arc, and then for each
/// label those that do.
#[derive(Clone, Copy)]
pub(super) struct Classes {
    pub system: System,
    unlabelled: usize,
    per_label: usize,
}

/// The embeddings of one attribute.
pub(super) struct Embeddings {
    pub attribute: String,
    pub keys: Vec<String>,
    /// A row for each key, and then one for an unknown key.
    pub table: Tensor,
}

impl Parsito {
    pub fn read(file: &mut Bytes) -> Result<Self> {
        let is_single_root = header(file)?;
        let labels = strings(file, 2)?;
        let mut root = None;
        if is_single_root {
            let position = labels.iter().position(|label| label == "root");
            root = Some(position.context("no label is root")?);
        }
        let parser = Self {
            labels,
            root,
            classes: Classes::of(&string(file)?)?,
            nodes: nodes(&string(file)?)?,
            embeddings: all_embeddings(file)?,
            curve: curve(file)?,
            hidden: layer(file)?,
            output: layer(file)?,
        };
        ensure!(parser.sizes_agree(), "the layers' sizes disagree");
        Ok(parser)
    }

    fn sizes_agree(&self) -> bool {
        let widths = self
            .embeddings
            .iter()
            .map(|embeddings| embeddings.table.columns);
        let classes = self.classes.unlabelled + self.classes.per_label * self.labels.len();
        self.hidden.weight.height() == self.nodes.len() * widths.sum::<usize>()
            && self.output.weight.height() == self.hidden.bias.len()
            && self.output.bias.len() == classes
    }
}

impl Classes {
    fn of(system: &str) -> Result<Self> {
        Ok(match system {
            "projective" => Self {
                system: System::ArcStandard,
                unlabelled: 1,
                per_label: 2,
            },
            "swap" => Self {
                system: System::Swap,
                unlabelled: 2,
                per_label: 2,
            },
            "link2" => Self {
                system: System::Link2,
                unlabelled: 1,
                per_label: 4,
            },
            other => bail!("the transition system {other:?} is not supported"),
        })
    }

    /// The output that scores an action with the label of some index.
    pub fn number(self, action: Action, label: usize) -> usize {
        let arcs = [Action::Left, Action::Right, Action::Left2, Action::Right2];
        match arcs.iter().position(|&arc| arc == action) {
            Some(arc) => self.unlabelled + self.per_label * label + arc,
            None => usize::from(action == Action::Swap),
        }
    }
}

/// Returns whether a tree has only one root.
fn header(file: &mut Bytes) -> Result<bool> {
    match &*string(file)? {
        "nn" => Ok(false),
        "nn_versioned" => match file.number(1)? {
            1 => Ok(false),
            2 => file.flag(),
            other => bail!("version {other} of the parser is not supported"),
        },
        _ => bail!("this is no neural parser"),
    }
}

/// From lines such as `stack 0,child -1`.
fn nodes(selectors: &str) -> Result<Vec<Path>> {
    let mut nodes = Vec::new();
    for line in selectors.lines() {
        if !line.is_empty() && !line.starts_with('#') {
            let path =
                path(line).with_context(|| format!("the selector {line:?} is not supported"))?;
            nodes.push(path);
        }
    }
    Ok(nodes)
}

fn path(line: &str) -> Option<Path> {
    let mut steps = line
        .split(',')
        .map(|step| Vec::from_iter(step.split_whitespace()));
    let mut path = vec![match steps.next()?[..] {
        ["stack", index] => Step::stack(index.parse().ok()?),
        ["buffer", index] => Step::buffer(index.parse().ok()?),
        _ => return None,
    }];
    for step in steps {
        path.push(match step[..] {
            ["parent"] => Step::new(Route::Head, 0),
            ["child", index] => child(index)?,
            _ => return None,
        });
    }
    Some(path)
}

/// Children count from 0 at the left, and from -1 at the right.
fn child(index: &str) -> Option<Step> {
    Some(match index.strip_prefix('-') {
        Some(back) => Step::new(Route::Last, back.parse::<u8>().ok()?.checked_sub(1)?),
        None => Step::new(Route::First, index.parse().ok()?),
    })
}

fn all_embeddings(file: &mut Bytes) -> Result<Vec<Embeddings>> {
    let attributes = strings(file, 2)?;
    ensure!(
        attributes.iter().filter(|name| *name == "deprel").count() <= 1,
        "two tables of labels are not supported"
    );
    attributes
        .into_iter()
        .map(|attribute| embeddings(file, attribute))
        .collect()
}

fn embeddings(file: &mut Bytes, attribute: String) -> Result<Embeddings> {
    let columns = file.number(4)?;
    let keys = strings(file, 4)?;
    let has_unknown = file.flag()?;
    let rows = keys.len() + usize::from(has_unknown);
    let values = file.array(rows, columns, f32::from_le_bytes)?;
    ensure!(!values.is_empty(), "a table of embeddings is empty");
    // Where the file has no row for an unknown key, that adds nothing.
    let table = Tensor { columns, values }.resized(keys.len() + 1, columns);
    Ok(Embeddings {
        attribute,
        keys,
        table,
    })
}

fn curve(file: &mut Bytes) -> Result<Curve> {
    Ok(match file.number(1)? {
        0 => Curve::Tanh,
        1 => Curve::Cube,
        2 => Curve::Relu,
        _ => bail!("the activation is not supported"),
    })
}

/// The last row is the bias.
fn layer(file: &mut Bytes) -> Result<Linear> {
    let rows = file.number(4)?;
    let columns = file.number(4)?;
    ensure!(rows > 1 && columns > 0, "a layer is empty");
    let values = file.array(rows - 1, columns, f32::from_le_bytes)?;
    Ok(Linear {
        weight: Tensor { columns, values },
        bias: file.array(1, columns, f32::from_le_bytes)?,
    })
}

/// Its length is a byte, or 255 and then four bytes.
fn string(file: &mut Bytes) -> Result<String> {
    let length = match file.number(1)? {
        255 => file.number(4)?,
        short => short,
    };
    text(file.take(length, 1)?)
}

/// After their count, which has `count_bytes`.
fn strings(file: &mut Bytes, count_bytes: usize) -> Result<Vec<String>> {
    (0..file.number(count_bytes)?)
        .map(|_| string(file))
        .collect()
}
