//! What is learnt of words before any tree: where they end, their embeddings and their tags.

pub(crate) mod pretrained;
pub(crate) mod segmenter;
pub(crate) mod tagger;
pub(crate) mod vocabulary;

/// A bit for each of the core's features, `all`, that is among `chosen`.
fn feature_mask(all: &[&str], chosen: &[&str]) -> u32 {
    let mut mask = 0;
    for (bit, name) in all.iter().enumerate() {
        if chosen.contains(name) {
            mask |= 1 << bit;
        }
    }
    mask
}
