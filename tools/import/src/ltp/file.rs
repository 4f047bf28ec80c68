//! What an LTP model's file holds, in its order.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use arclet_float::Tensor;

use crate::ltp::fields::Fields;

pub(super) struct File {
    /// Whether words and tags are looked up as LTP does it, and not as HanLP does.
    pub is_ltp: bool,
    /// The root word's relation.
    pub root: String,
    pub has_distance: bool,
    pub has_valency: bool,
    /// The weights of the hidden layer.
    pub hidden: Tensor,
    pub output: Tensor,
    /// A row for each feature id.
    pub embeddings: Tensor,
    /// That of the hidden layer.
    pub bias: Vec<f32>,
    /// Precomputed products.
    pub cache: Tensor,
    pub forms: Vec<String>,
    pub tags: Vec<String>,
    /// The relations, and then two keys that are none.
    pub labels: Vec<String>,
    /// The row of `cache` for a feature id times the number of slots, plus a slot.
    pub cache_index: HashMap<i64, i64>,
    /// By four bits of their paths, by six, and by all.
    pub clusters: Option<[Clusters; 3]>,
}

/// Brown clusters.
pub(super) struct Clusters {
    pub alphabet: Vec<String>,
    /// The id of each form's cluster, by the form's id.
    pub of_forms: HashMap<i64, i64>,
}

impl File {
    pub fn read<F: Fields>(fields: &mut F) -> Result<Self> {
        let _format_name = fields.string()?;
        let root = fields.string()?;
        let has_distance = fields.switch()?;
        let has_valency = fields.switch()?;
        let has_clusters = fields.switch()?;
        let mut file = Self {
            is_ltp: F::IS_LTP,
            root,
            has_distance,
            has_valency,
            hidden: fields.transposed()?,
            output: fields.transposed()?,
            embeddings: fields.transposed()?,
            bias: fields.vector()?,
            cache: fields.transposed()?,
            forms: fields.alphabet()?,
            tags: fields.alphabet()?,
            labels: fields.alphabet()?,
            cache_index: fields.pairs()?,
            clusters: None,
        };
        ensure!(file.sizes_agree(), "the layers' sizes disagree");
        if has_clusters {
            file.clusters = Some(clusters(fields)?);
        }
        Ok(file)
    }

    pub fn relations(&self) -> &[String] {
        &self.labels[..self.labels.len().saturating_sub(2)]
    }

    fn sizes_agree(&self) -> bool {
        self.hidden.columns == self.bias.len()
            && self.output.height() == self.bias.len()
            && self.output.columns == 2 * self.relations().len() + 1
    }
}

/// All three alphabets come before the first map.
fn clusters(fields: &mut impl Fields) -> Result<[Clusters; 3]> {
    let four_bits = fields.alphabet()?;
    let six_bits = fields.alphabet()?;
    let whole = fields.alphabet()?;
    let mut with_map = |alphabet| {
        let of_forms = fields.pairs()?;
        anyhow::Ok(Clusters { alphabet, of_forms })
    };
    Ok([with_map(four_bits)?, with_map(six_bits)?, with_map(whole)?])
}
