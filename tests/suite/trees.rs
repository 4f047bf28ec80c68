//! Every output is a tree, whatever the weights.

use arclet::{Decoder, Model, Sentence};
use arclet_convert::Options;
use arclet_core::{Input, Parser, Precision, Workspace};

use crate::golden;
use crate::support::{arcs, shipped};

/// Each golden model with its trained, random and all-zero weights.
fn models() -> impl Iterator<Item = Model> {
    let mut random = fastrand::Rng::with_seed(1);
    golden::BLOBS.into_iter().flat_map(move |name| {
        let scrambled = [0.0, 0.3, 3.0].map(|size| {
            let mut model = arclet_convert::restore(&golden::blob(name)).unwrap();
            model
                .weights
                .iter_mut()
                .flat_map(|(_, tensor)| &mut tensor.values)
                .for_each(|weight| *weight = size * (random.f32() - 0.5));
            arclet_convert::convert(&model, Options::new(Precision::Int8))
                .unwrap()
                .model
        });
        scrambled.into_iter().chain([golden::blob(name)])
    })
}

fn sentence(length: usize) -> Sentence {
    Sentence::from_words(
        "stop wait go . the lamp in 灯"
            .split(' ')
            .cycle()
            .take(length),
    )
}

#[test]
fn any_weights_give_one_tree_with_one_root() {
    for model in models() {
        for mut parser in [
            model.parser().decoder(Decoder::Eisner),
            model.parser().decoder(Decoder::Mst).beam(4),
        ] {
            for mut sentence in [1, 2, 3, 4, 9, 40].map(sentence) {
                parser.parse(&mut sentence).unwrap();
                sentence.heads().unwrap();
                assert!(
                    sentence
                        .words()
                        .iter()
                        .all(|word| (word.head() == Some(0)) == (word.deprel() == "root")),
                    "{sentence:?}"
                );
            }
        }
        crate::properties::text(&model, golden::TEXT.as_bytes());
    }
}

#[test]
fn a_sentence_is_parsed_alike_after_a_longer_one_and_in_steps() {
    for model in models() {
        let mut workspaces = Box::new([const { Workspace::<32_768>::new() }; 2]);
        let mut used = Parser::new(model.core(), &mut workspaces[0]).unwrap();
        used.parse(Input::Spaced(&"open the big door near the shed ".repeat(6)))
            .unwrap();
        let mut job = used.start("stop the fan.");
        let mut steps = 1;
        while !job.step().unwrap() {
            steps += 1;
        }
        assert!(steps > 5);
        let in_steps = format!("{:?}", job.finish());

        let mut fresh = Parser::new(model.core(), &mut workspaces[1]).unwrap();
        assert_eq!(in_steps, format!("{:?}", fresh.parse("stop the fan.")));
    }
}

#[test]
fn a_beam_of_one_is_greedy() {
    for model in models().chain([shipped("en")]) {
        let [mut greedy, mut beam] = [30; 2].map(sentence);
        model.parser().parse(&mut greedy).unwrap();
        model.parser().beam(1).parse(&mut beam).unwrap();
        assert_eq!(greedy, beam);
    }
}

#[test]
fn a_restored_blob_parses_as_it_did() {
    for name in golden::BLOBS {
        let blob = golden::blob(name);
        let restored = arclet_convert::reference(&arclet_convert::restore(&blob).unwrap()).unwrap();
        let [ours, theirs] = [&blob, &restored]
            .map(|model| arcs(&model.parse_text("dim the red lamp in the hall.").unwrap()[0]));
        assert_eq!(ours, theirs, "{name}");
    }
}
