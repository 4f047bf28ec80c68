//! Starts embeddings from pretrained vectors, which are far longer, by their principal components.

use arclet_float::Tensor;

use crate::corpus::lexicon::Lexicon;
use crate::learning::initialiser::Initialiser;

/// How widely the numbers of a pretrained embedding vary.
const DEVIATION: f32 = 0.2;
const POWER_ITERATIONS: usize = 12;

/// Starts each row of `table`, from `first`, at the principal components of its word's vector.
/// `hashes` has the folded hash of each such row's word.
pub(crate) fn seed(
    lexicon: &Lexicon,
    table: &mut Tensor,
    first: usize,
    hashes: &[u32],
    new: &mut Initialiser,
) {
    let mut rows = Vec::new();
    let mut vectors = Vec::new();
    for (row, hash) in (first..).zip(hashes) {
        if let Some(vector) = lexicon.vectors.get(hash) {
            rows.push(row);
            vectors.push(vector.values.clone());
        }
    }
    let Some(length) = vectors.first().map(Vec::len) else {
        return;
    };
    centre(&mut vectors);
    for column in 0..table.columns.min(length) {
        let guess = new.noise(1, length, 1.0).values;
        let components = take_principal_component(&mut vectors, guess);
        for (row, component) in rows.iter().zip(components) {
            table.values[row * table.columns + column] =
                component * DEVIATION * (rows.len() as f32).sqrt();
        }
    }
}

/// Gives the vectors one length, and then takes their mean away.
fn centre(vectors: &mut [Vec<f32>]) {
    for vector in &mut *vectors {
        normalise(vector);
    }
    let mean = combine(vectors, |_| 1.0 / vectors.len() as f32);
    for vector in vectors {
        add(vector, &mean, -1.0);
    }
}

/// Finds the axis along which the vectors vary most, by power iteration from `axis`, and takes it
/// out of them. Returns how far each lay along it, normalised.
fn take_principal_component(vectors: &mut [Vec<f32>], mut axis: Vec<f32>) -> Vec<f32> {
    for _ in 0..POWER_ITERATIONS {
        axis = combine(vectors, |vector| dot(vector, &axis));
        normalise(&mut axis);
    }
    let mut components = Vec::new();
    for vector in vectors {
        let component = dot(vector, &axis);
        add(vector, &axis, -component);
        components.push(component);
    }
    normalise(&mut components);
    components
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(1e-12);
    for value in vector {
        *value /= length;
    }
}

fn add(vector: &mut [f32], other: &[f32], times: f32) {
    for (value, other) in vector.iter_mut().zip(other) {
        *value += times * other;
    }
}

/// The sum of the vectors, each times its weight.
fn combine(vectors: &[Vec<f32>], weight: impl Fn(&[f32]) -> f32) -> Vec<f32> {
    let mut sum = vec![0.0; vectors[0].len()];
    for vector in vectors {
        add(&mut sum, vector, weight(vector));
    }
    sum
}
