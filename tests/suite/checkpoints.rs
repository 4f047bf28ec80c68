//! A checkpoint holds each tensor of its model, and no others.

use arclet_float::{Checkpoint, Layer, Model, Tensor, Weights};

use crate::golden;

/// The golden checkpoint, and each golden blob as `--init` reads it: every architecture, with its
/// optional layers.
fn models() -> Vec<Model> {
    let restore = |name| arclet_convert::restore(&golden::blob(name)).unwrap();
    let mut models = Vec::from(golden::BLOBS.map(restore));
    models.push(golden_model());
    models
}

fn golden_bytes() -> Vec<u8> {
    std::fs::read(golden::path("float.safetensors")).unwrap()
}

fn golden_model() -> Model {
    Model::from_checkpoint(&golden_bytes()).unwrap()
}

/// The JSON of a safetensors file, and the bytes of its tensors.
fn header_and_data(bytes: &[u8]) -> (&str, &[u8]) {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    (str::from_utf8(header).unwrap().trim_end(), data)
}

/// Why the model's checkpoint does not open, and why the model does not convert.
fn refusals(model: &Model) -> [String; 2] {
    let opened = Model::from_checkpoint(&model.to_checkpoint().unwrap());
    let converted = arclet_convert::reference(model);
    [opened.err(), converted.err()].map(|error| error.expect("it is refused").to_string())
}

#[test]
fn a_checkpoint_is_read_and_written_whole() {
    // But for its checksum, what is written is what the first release wrote.
    let written = golden_model().to_checkpoint().unwrap();
    let (header, data) = header_and_data(&written);
    let (before, after) = header.split_once(r#",\"checksum\":"#).unwrap();
    let header = [before, after.trim_start_matches(char::is_numeric)].concat();
    assert!((header.as_str(), data) == header_and_data(&golden_bytes()));

    for model in models() {
        assert!(Model::from_checkpoint(&model.to_checkpoint().unwrap()).unwrap() == model);
    }
}

#[test]
fn any_missing_tensor_is_refused_by_name() {
    for whole in models() {
        for (missing, _) in whole.weights.iter() {
            let mut model = whole.clone();
            model.weights.take(|name| name == missing);
            for message in refusals(&model) {
                assert_eq!(message, format!("the model has no tensor {missing}"));
            }
        }
    }
}

#[test]
fn a_tensor_that_is_no_part_of_the_model_is_refused_by_name() {
    for whole in models() {
        for stray in [Layer::GreedySlot(999).weight(), Layer::JointTags.bias()] {
            let mut model = whole.clone();
            model.weights.set(stray, Tensor::zeros(1, 1));
            for message in refusals(&model) {
                assert!(
                    message.contains(&format!("{stray} is no part")),
                    "{message}"
                );
            }
        }
    }
}

#[test]
fn a_misspelt_tensor_is_refused_by_name() {
    let mut bytes = golden_bytes();
    let name = b"tagger.lstm.bias";
    let place = bytes.windows(name.len()).position(|found| found == name);
    bytes[place.unwrap()] = b'T';
    let message = Model::from_checkpoint(&bytes).unwrap_err().to_string();
    assert!(message.contains("Tagger.lstm.bias"), "{message}");
}

#[test]
fn a_snapshot_opens_as_its_model() {
    let mut moments = Weights::default();
    moments.set(Layer::TaggerOutput.bias(), Tensor::zeros(2, 8));
    let model = golden_model();
    let snapshot = Checkpoint {
        model,
        moments,
        run: None,
    };
    let bytes = snapshot.to_bytes().unwrap();
    assert!(Checkpoint::from_bytes(&bytes).unwrap() == snapshot);
    assert!(Model::from_checkpoint(&bytes).unwrap() == snapshot.model);
}

#[test]
fn a_flipped_bit_is_refused() {
    let sound = golden_model().to_checkpoint().unwrap();
    let (header, _) = header_and_data(&sound);
    let checksum = 8 + header.find("checksum").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut bits = Vec::from_iter(8 * checksum..8 * (checksum + 24));
    for end in [8 + header.len(), sound.len()] {
        bits.extend((0..300).map(|_| random.usize(..8 * end)));
    }
    for bit in bits {
        let mut damaged = sound.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Checkpoint::from_bytes(&damaged).is_err(), "bit {bit}");
    }
}
