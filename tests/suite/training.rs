//! Each way to train, on a made-up treebank.

use crate::golden;
use crate::support::{Folder, TOY, TOY_BIAFFINE, TOY_JOINT, conllu, toy_treebank};

#[test]
fn each_option_learns_the_treebank() {
    let folder = Folder::with_treebank()
        .with("paths", "0010\tlamp\t9\n0011\tdoor\t5\n1\tthe\t20\n")
        .with("vectors", "3 2\nlamp 0.1 0.9\ndoor 0.2 0.8\nunseen -1 0\n")
        .with("silver", toy_treebank(3, 50))
        .with("text", "open the big fan now. stop a lamp!");
    let teachers = format!(
        "--teacher {} --teacher {} --text text",
        golden::path("biaffine.arclet"),
        golden::path("int8.arclet")
    );
    for (toy, options, least) in [
        (TOY, "--oracle static --set rounding=int8", 95.0),
        (
            TOY,
            "--system arc-eager --oracle dynamic --set rounding=int4",
            95.0,
        ),
        (TOY, "--system swap --set mistakes=0.3", 100.0),
        (TOY, "--set optimiser=soap --set grafts=0.5", 95.0),
        (TOY, "--clusters paths --vectors vectors", 95.0),
        (TOY, "--silver silver --set silver-weight=0.5", 95.0),
        (TOY, &teachers, 95.0),
        (TOY_BIAFFINE, "--seed 1", 100.0),
        (TOY_JOINT, "--vectors vectors", 90.0),
        (TOY_JOINT, "--set stack=plain --set tag-embedding=0", 90.0),
        (TOY_JOINT, "--set stack=none", 90.0),
    ] {
        folder.output(&format!("{toy} -o model {options}"), "");
        folder.output("convert model -o blob", "");
        let [float, int8] =
            ["model", "blob"].map(|model| folder.las("dev", &format!("--model {model}")));
        assert!(float.min(int8) >= least, "{options}: {float} and {int8}");
    }
}

#[test]
fn soft_labels_teach_what_the_teacher_believes() {
    let alone =
        |tag: &str, times| format!("1\tzap\t_\t{tag}\t_\t_\t0\troot\t_\t_\n\n").repeat(times);
    let folder = Folder::with_treebank().with("train", toy_treebank(1, 40) + &alone("NOUN", 60));
    folder.output(&format!("{TOY} --set epochs=30 -o teacher"), "");
    let disputed = toy_treebank(1, 40) + &alone("NOUN", 20) + &alone("VERB", 40);
    let folder = folder.with("train", disputed);
    for (options, tag) in [("--seed 1", "VERB"), ("--soft-labels teacher", "NOUN")] {
        folder.output(&format!("{TOY} --set epochs=30 -o student {options}"), "");
        let tree = folder.output("parse --model student --from words", "zap");
        assert!(tree.contains(tag), "{options}: {tree}");
    }
    for (options, cause) in [
        ("--soft-labels en-biaffine", "greedy"),
        ("--soft-labels en", "same tags and relations"),
        ("--soft-labels en --system swap", "transition systems"),
    ] {
        folder.refuses(&format!("{TOY} -o student {options}"), "", &[cause]);
    }
}

#[test]
fn a_biaffine_model_learns_its_teachers_heads_and_relations() {
    // "zip" and "zap" keep their tags, and only the arc between them is in dispute.
    let pair = |first: &str, second: &str, times| {
        format!("1\tzip\t_\tNOUN\t_\t_\t{first}\t_\t_\n2\tzap\t_\tVERB\t_\t_\t{second}\t_\t_\n\n")
            .repeat(times)
    };
    let subject = |times| pair("2\tnsubj", "0\troot", times);
    let treebank = |disputed: String| toy_treebank(1, 100) + &disputed;
    let mut folder = Folder::with_treebank().with("train", treebank(subject(60)));
    let train = format!("{TOY_BIAFFINE} --set epochs=20");
    folder.output(&format!("{train} -o teacher"), "");

    let other_head = pair("0\troot", "1\tobj", 40);
    let other_relation = pair("2\tobj", "0\troot", 40);
    for rival in [other_head, other_relation] {
        folder = folder.with("train", treebank(subject(20) + &rival));
        for (options, is_swayed) in [("--seed 1", false), ("--soft-labels teacher", true)] {
            folder.output(&format!("{train} -o student {options}"), "");
            let tree = folder.output("parse --model student --from words", "zip zap");
            assert_eq!(tree.contains("2\tnsubj"), is_swayed, "{options}: {tree}");
        }
    }
}

#[test]
fn fine_tuning_takes_in_new_words_and_labels() {
    let new =
        conllu("1 zap 0 root / 2 the 3 det / 3 frob 1 target").repeat(60) + &toy_treebank(1, 40);
    let folder = Folder::new().with("new", new);
    for start in [
        "int8.arclet",
        "float.safetensors",
        "swap-lookups.arclet",
        "biaffine.arclet",
        "joint.arclet",
    ] {
        let init = golden::path(start);
        let training = format!("train new --dev new -o model --set epochs=60 --init {init}");
        let messages = folder.messages(&training, "");
        let warning = r#"new: line 3: the model has no relation "target""#;
        assert_eq!(messages.matches(warning).count(), 1, "{messages}");
        let tree = folder.output("parse --model model --from words", "zap the frob");
        assert!(tree.contains("\t1\ttarget\t"), "{start}");
    }
}

#[test]
fn a_part_of_a_model_is_relearnt_in_another_shape() {
    let folder = Folder::with_treebank();
    let init = golden::path("eager-int4.arclet");
    let training = format!("train train --dev dev -o model --init {init} --set rate=0.01");
    let shape = "--set hidden=16 --set segmenter-buckets=64 --system arc-standard";
    folder.refuses(
        &format!("{training} {shape} --relearn parser"),
        "",
        &["segmenter-buckets"],
    );
    folder.refuses(
        &format!("{training} --system swap"),
        "",
        &["--relearn parser"],
    );
    folder.output(
        &format!("{training} {shape} --relearn parser,segmenter"),
        "",
    );
    let report = folder.output("inspect model", "");
    assert!(
        report.contains("arc-standard") && report.contains("orthography"),
        "{report}"
    );
    assert!(folder.las("dev", "--model model") >= 95.0);
}

#[test]
fn a_grammar_teaches_what_the_treebank_lacks() {
    let grammar = "# The object comes first.\nthing = the/DET:det $form/NOUN\nsentence = thing:obj zap/VERB\n";
    let folder = Folder::with_treebank()
        .with("grammar", grammar)
        .with("slip", grammar.replace("obj zap", "ojb zap"))
        .with("endless", "thing/NOUN = lamp");
    // The treebank has no object on the left, so only the generated sentences can give it a class.
    folder.output(
        &format!("{TOY} -o model --grammar grammar --set generated-share=0.5"),
        "",
    );
    let tree = folder.output("parse --model model --from words", "the fan zap");
    assert!(tree.contains("fan\t_\tNOUN\t_\t_\t3\tobj"), "{tree}");
    folder.refuses(
        &format!("{TOY} -o model --grammar slip"),
        "",
        &["slip: line 3", "ojb"],
    );
    folder.refuses(
        &format!("{TOY} -o model --grammar endless"),
        "",
        &["endless", "sentence"],
    );
}

#[test]
fn one_command_makes_a_blob_from_text_alone() {
    let mut text = String::new();
    for verb in ["open", "close", "lock", "check"] {
        for thing in ["door", "gate", "window", "safe"] {
            for owner in ["the", "my", "the front", "the back"] {
                text += &format!("{verb} {owner} {thing}\n");
            }
        }
    }
    let folder = Folder::new()
        .with("text", &text)
        .with("few", "open it\n".repeat(50));
    let messages = folder.messages("train --text text -o mine.arclet", "");
    assert!(messages.contains("6 of the 64 sentences"), "{messages}");
    let blob = arclet::Model::from_bytes(&folder.read("mine.arclet")).unwrap();
    assert!(blob.core().as_bytes().len() < 64 << 10);
    let tree = folder.output("parse --model mine.arclet", "lock my back gate");
    assert!(
        tree.contains("gate\tgate\tNOUN\t_\tNumber=Sing\t1\tobj"),
        "{tree}"
    );

    folder.refuses(
        "train --text few -o few.arclet",
        "",
        &["1 different", "at least 10"],
    );
    folder.refuses("train text -o model", "", &["--dev"]);
}

#[test]
fn a_bad_setting_or_lexicon_is_refused() {
    let folder = Folder::with_treebank()
        .with("short", "a 1 2\nb 1\n")
        .with("long", "2 1\na 0.1 0.2\n")
        .with("cut", "2 1\na 0.1\n");
    for (options, cause) in [
        ("--set hiden=3", "hidden"),
        ("--set hidden=3", "hidden is 3, and must be a multiple"),
        ("--set embedding=4096", "embedding is too large"),
        ("--set lstm=4096", "lstm is too large"),
        (
            "--set feature-embedding=99999999999",
            "feature-embedding must be",
        ),
        ("--set units=16", "a greedy model has no use for units"),
        ("--arch joint", "a joint model has no use for buckets"),
        (
            "--set counts=false --set arch=biaffine",
            "no use for counts",
        ),
        ("--vectors short", "short: line 2"),
        ("--vectors long", "long: line 2"),
        ("--vectors cut", "1 of its 2"),
        ("--set spoken=25", "from 0 to 1"),
        ("--init en", "shape"),
        ("--clusters short", "short: line 1"),
        ("--system swap --oracle dynamic", "dynamic oracle"),
    ] {
        folder.refuses(&format!("{TOY} -o model {options}"), "", &[cause]);
    }
}

#[test]
fn a_setting_that_others_make_idle_is_named() {
    let folder = Folder::with_treebank();
    let training =
        format!("{TOY} -o model --oracle static --set exploration=0.5 --set silver-share=3");
    let messages = folder.messages(&training, "");
    assert!(messages.contains("exploration=0.5 changes nothing without --oracle dynamic"));
    assert!(messages.contains("silver-share=3 changes nothing without --silver"));
}

#[test]
fn a_word_that_is_cut_in_mid_character_is_skipped() {
    let folder = Folder::with_treebank()
        .with("cut", b"3 2\nlamp 0.1 0.9\ncaf\xc3 0.2 0.8\ndoor -1 0\n")
        .with("clean", "2 2\nlamp 0.1 0.9\ndoor -1 0\n");
    let messages = folder.messages(&format!("{TOY} -o from-cut --vectors cut"), "");
    assert!(messages.contains("cut: 1 of the words") && messages.contains("line 3"));
    folder.output(&format!("{TOY} -o from-clean --vectors clean"), "");
    assert!(folder.read("from-cut") == folder.read("from-clean"));
}

#[test]
fn a_very_long_sentence_is_learnt_simply_or_left_out() {
    let chain = (1..=400).map(|id| format!("{id} lamp {} dep", id - 1));
    let treebank = toy_treebank(1, 20) + &conllu(&Vec::from_iter(chain).join(" / "));
    let folder = Folder::with_treebank().with("train", treebank);
    for (training, warning) in [
        (format!("{TOY} --oracle dynamic"), "more than 200 words"),
        (TOY_JOINT.into(), "1 sentences are left out"),
    ] {
        let messages = folder.messages(&format!("{training} -o model --set epochs=2"), "");
        assert!(messages.contains(warning), "{messages}");
    }
}

#[test]
fn a_narrowed_model_is_smaller_and_still_parses() {
    let folder = Folder::with_treebank();
    folder.output(
        &format!("{TOY} -o wide --set projection=32 --set lstm=16"),
        "",
    );
    let again =
        "train train --dev dev --init wide --set epochs=5 --set rate=0.01 -o narrow --narrow";
    folder.refuses(&format!("{again} hidden=64"), "", &["the model's is 32"]);
    folder.refuses(&format!("{again} lstm=8"), "", &["multiple of 16"]);
    folder.refuses(&format!("{again} hidden=12"), "", &["multiple of 8"]);
    folder.output(
        &format!("{again} tagger=8,projection=24,lstm=8,hidden=16,labels=4"),
        "",
    );
    assert!(folder.las("dev", "--model narrow") > 90.0);
    assert!(folder.read("narrow").len() < folder.read("wide").len() * 3 / 4);
    folder.refuses(&format!("{again} units=8"), "", &["only a biaffine model"]);
}

#[test]
fn a_narrowed_biaffine_model_keeps_what_it_had_learned() {
    let folder = Folder::with_treebank().with("train", toy_treebank(1, 300));
    let wide = format!("{TOY_BIAFFINE} --set units=32 --set layers=2 -o wide");
    folder.output(&wide, "");
    // At this rate, nothing that narrowing had mixed up would be mended.
    let again =
        "train train --dev dev --init wide --set epochs=1 --set rate=0.000001 -o narrow --narrow";
    folder.refuses(&format!("{again} units=40"), "", &["the model's is 32"]);
    folder.refuses(&format!("{again} hidden=16"), "", &["only units"]);
    folder.output(&format!("{again} units=24"), "");
    assert!(folder.las("dev", "--model narrow") > 90.0);
    assert!(folder.read("narrow").len() < folder.read("wide").len() * 4 / 5);
}
