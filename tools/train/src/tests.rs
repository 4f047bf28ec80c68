//! Holds the gradients, which pass through two operations of this crate's own, to finite differences.

use arclet::Reader;
use fastrand::Rng;

use crate::graph::{Graph, Variables};
use crate::network::{self, Network};
use crate::{Architecture, Corpus, Preset, Rounding, Settings};

fn corpus() -> Corpus {
    let words = [
        ("please", "INTJ", 2, "discourse"),
        ("dim", "VERB", 0, "root"),
        ("the", "DET", 5, "det"),
        ("red", "ADJ", 5, "amod"),
        ("lamp", "NOUN", 2, "obj"),
        ("now", "ADV", 2, "advmod"),
    ];
    let line = |(id, (form, tag, head, label))| {
        format!("{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n")
    };
    let text = [6, 5, 2, 6]
        .map(|count| String::from_iter((1..=count).zip(words).map(line)))
        .join("\n");
    let mut corpus = Corpus::default();
    Reader::conllu(text.as_bytes())
        .for_each(|sentence| corpus.add_gold(sentence.unwrap()).unwrap());
    corpus
}

#[test]
fn each_tensors_gradient_is_the_slope_of_the_loss() {
    const STEP: f32 = 0.003;
    let corpus = corpus();
    for arch in [
        Architecture::Greedy,
        Architecture::Biaffine,
        Architecture::Joint,
    ] {
        let settings = Settings {
            segmenter: 0,
            projection: 16,
            lstm: 16,
            ..Settings::of(arch, Preset::Tiny).unwrap()
        };
        let model = network::create(&corpus, &settings, &mut Rng::with_seed(1)).unwrap();
        let network = Network::new(&model, &settings).unwrap();
        let run = |weights: &_| {
            let variables = Variables::of(weights, Rounding::None).unwrap();
            let mut graph = Graph::new(&variables, 1);
            network.forward(&mut graph, &corpus.gold).unwrap();
            (graph.loss, graph.backward(1.0).unwrap())
        };
        let gradients = run(&model.weights).1;
        assert!(gradients.len() > 10);
        for (name, gradient) in gradients {
            let length = gradient
                .iter()
                .map(|slope| slope * slope)
                .sum::<f32>()
                .sqrt();
            let [above, below] = [STEP, -STEP].map(|step| {
                let mut weights = model.weights.clone();
                let values = &mut weights.get_mut(name).unwrap().values;
                values
                    .iter_mut()
                    .zip(&gradient)
                    .for_each(|(weight, slope)| *weight += step * slope / length.max(1e-9));
                run(&weights).0
            });
            let slope = (above - below) as f32 / (2.0 * STEP);
            assert!(
                (slope - length).abs() < 0.01 + 0.05 * length,
                "{arch:?} {name}: {length}, and by differences {slope}"
            );
        }
    }
}
