//! Seeded stand-ins for the fuzzers.

use arclet::{Input, Reader};
use fastrand::Rng;

use crate::actions::{self, HOME, HOME_ZH};
use crate::support::{conllu, data, shipped, toy_treebank};
use crate::{foreign, golden, properties};

const AWKWARD_TEXT: &str =
    "cannot don’t e.g. a@b.c 播放《晴天》 👩‍🔧 cafe\u{301}\r\n\r\n\u{feff}x\u{a0}\0";
const AWKWARD_ROWS: &str = "1-2 don't / 1 do 3 aux / 2 n't 3 advmod / 3 go 0 root / 3.1 x";
const RULE_WITH_EVERYTHING: &str = "a: {upos:VERB}=x [>obj {}=y | <<det !{word:/[a-l]+p?/i;$}] \
    ?>>/nm.*/ ({} !>case {}) & <root [{}|{deprel!:det}]=x # c";
const ACTIONS_WITH_EVERYTHING: &str = "language none\nlist l: lamp = 灯, the lamp -> 2.5\n\
    list clause.and: \",\"\nlist value.unit: now -> 60\npattern p: {} $++ {} | . {}\n\
    action a (negated report, command): [^ dim ... ?the @l=x] | go\n !\"x y\" ?@duration & !@p=y ?[@time $]=z";

/// The first inputs of each fuzzer, by its name.
fn seeds(target: &str) -> Vec<Vec<u8>> {
    let bytes_of = |name| golden::blob(name).core().as_bytes().to_vec();
    match target {
        "blob" => {
            let with_actions = golden::blob("int8")
                .with_rules(ACTIONS_WITH_EVERYTHING)
                .unwrap();
            let others = golden::BLOBS.map(bytes_of).into_iter();
            others
                .chain([with_actions.core().as_bytes().to_vec()])
                .collect()
        }
        "text" => vec![golden::TEXT.into(), AWKWARD_TEXT.into()],
        "conllu" => {
            let awkward = format!("# text = don't go\n{}", conllu(AWKWARD_ROWS));
            vec![toy_treebank(1, 2).into(), awkward.into()]
        }
        "rules" => vec![RULE_WITH_EVERYTHING.into(), ACTIONS_WITH_EVERYTHING.into()],
        _ => foreign::samples().map(|(_, bytes)| bytes).into(),
    }
}

/// Drops, adds or changes a few bytes.
fn mutated(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        let other = bytes[random.usize(..bytes.len())];
        match random.u8(..8) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, other),
            2..5 => bytes[at] = other,
            _ => bytes[at] = random.u8(..),
        }
    }
    bytes
}

/// Holds a property to mutations of the seeds, of which some must get through and some not.
fn mutate(target: &str, rounds: usize, is_accepted: impl Fn(&[u8]) -> bool) {
    let mut random = Rng::with_seed(1);
    let mut outcomes = Vec::new();
    for seed in seeds(target) {
        assert!(is_accepted(&seed));
        outcomes.extend((0..rounds).map(|_| is_accepted(&mutated(&seed, &mut random))));
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn a_mutated_blob_is_refused_or_gives_trees() {
    mutate("blob", 600, properties::blob);
}

#[test]
fn mutated_conllu_is_refused_or_written_back() {
    mutate("conllu", 2000, properties::conllu);
}

#[test]
fn mutated_rules_are_refused_or_run() {
    let model = golden::blob("int8");
    mutate("rules", 1500, |bytes| properties::rules(&model, bytes));
}

#[test]
fn a_mutated_import_is_refused_or_gives_trees() {
    mutate("import", 300, properties::import);
}

/// The blob's last section is the small part of it that holds the actions.
#[test]
fn mutated_actions_are_refused_or_run() {
    let seed = seeds("blob").pop().unwrap();
    let start = seed.windows(4).rposition(|tag| tag == b"ACTS").unwrap();
    let mut random = Rng::with_seed(1);
    let loads = |_: &u32| {
        properties::blob(&[&seed[..start], &mutated(&seed[start..], &mut random)].concat())
    };
    assert!((100..2900).contains(&(0..3000).filter(loads).count()));
}

#[test]
fn any_words_give_actions_whose_slots_are_their_own_text() {
    let cases = [
        (&HOME, actions::ENGLISH_CASES, " "),
        (&HOME_ZH, actions::CHINESE_CASES, ""),
    ];
    let mut random = Rng::with_seed(1);
    for (model, cases, gap) in cases {
        let mut words = Vec::from_iter(cases.split_whitespace());
        words.extend("- -7 9:99 1,2.3 999999999 million half point 百 点 分 % ' é".split(' '));
        let mut parser = model.parser().acting(true);
        for _ in 0..300 {
            let length = random.choice([3, 9, 120]).unwrap();
            let text =
                Vec::from_iter((0..length).map(|_| words[random.usize(..words.len())])).join(gap);
            for sentence in Reader::new(text.as_bytes(), Input::Lines, model) {
                let mut sentence = sentence.unwrap();
                parser.parse(&mut sentence).unwrap();
                for slot in sentence.actions().iter().flat_map(|action| &action.slots) {
                    assert_eq!(text[slot.span.clone().unwrap()], slot.text);
                }
            }
        }
    }
}

#[test]
fn the_tokens_of_any_string_cover_it() {
    let pieces: Vec<char> = seeds("text")
        .iter()
        .flat_map(|seed| str::from_utf8(seed).unwrap().chars())
        .collect();
    let mut random = Rng::with_seed(1);
    for model in [shipped("en"), shipped("zh"), golden::blob("joint")] {
        for _ in 0..700 {
            let length = random.usize(..40);
            let mut character = |_| {
                if random.u8(..10) == 0 {
                    random.char(..)
                } else {
                    pieces[random.usize(..pieces.len())]
                }
            };
            properties::text(
                &model,
                String::from_iter((0..length).map(&mut character)).as_bytes(),
            );
        }
    }
}

#[test]
#[ignore = "writes the first inputs for fuzz/run"]
fn write_the_seeds() {
    let shell = xshell::Shell::new().unwrap();
    for target in ["blob", "text", "conllu", "rules", "import"] {
        for (number, seed) in seeds(target).into_iter().enumerate() {
            shell
                .write_file(
                    data(&format!("../../target/fuzz/corpus/{target}/{number}")),
                    seed,
                )
                .unwrap();
        }
    }
}
