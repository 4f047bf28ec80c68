//! What is certain about text: numbers, abbreviations, marks, lists and traditional characters.

use crate::golden;
use crate::support::{Folder, arcs, forms, shipped};

const ENGLISH: [&str; 3] = ["en", "en-large", "en-biaffine"];
const CHINESE: [&str; 2] = ["zh", "zh-joint"];

/// The words that a model finds, with spaces between them and ` ¶ ` between sentences.
fn words(model: &arclet::Model, text: &str) -> String {
    let sentences = model.parse_text(text).unwrap();
    Vec::from_iter(sentences.iter().map(|sentence| forms(sentence).join(" "))).join(" ¶ ")
}

fn assert_english(cases: &[(&str, &str)]) {
    for model in ENGLISH.map(shipped) {
        for (text, expected) in cases {
            assert_eq!(words(&model, text), *expected, "{model:?}");
        }
    }
}

#[test]
fn an_abbreviation_keeps_its_period_and_its_sentence() {
    assert_english(&[
        ("Mrs. Abara signed it.", "Mrs. Abara signed it ."),
        (
            "Prof. Ito and Gen. Marsh met.",
            "Prof. Ito and Gen. Marsh met .",
        ),
        ("Use Fig. 2 as a guide.", "Use Fig. 2 as a guide ."),
        (
            "It costs approx. ten euros.",
            "It costs approx. ten euros .",
        ),
        (
            "Rossi et al. found the fault.",
            "Rossi et al. found the fault .",
        ),
        ("The case is Park v. Hill.", "The case is Park v. Hill ."),
        ("She has a Ph.D. in it.", "She has a Ph.D. in it ."),
        ("J. K. Okoro wrote it.", "J. K. Okoro wrote it ."),
        ("Leave at 9 a.m. on Monday.", "Leave at 9 a.m. on Monday ."),
    ]);
}

#[test]
fn a_sentence_can_end_with_an_abbreviation_or_a_word_that_looks_like_one() {
    assert_english(&[
        (
            "Was it on? No. Try again.",
            "Was it on ? ¶ No . ¶ Try again .",
        ),
        ("I ate a fig. It was good.", "I ate a fig . ¶ It was good ."),
        (
            "She lives in the U.S. He does not.",
            "She lives in the U.S. ¶ He does not .",
        ),
        (
            "Bring pens, ink, etc. We start soon.",
            "Bring pens , ink , etc. ¶ We start soon .",
        ),
    ]);
}

#[test]
fn a_number_is_one_word_and_its_unit_another() {
    let mut random = fastrand::Rng::with_seed(1);
    for model in ENGLISH.map(shipped) {
        for unit in ["km", "am", "V", "GB", "ml", "x"] {
            let [whole, part] = [10_000, 1000].map(|limit| random.u32(..limit));
            for number in [
                format!("{whole}"),
                format!("{whole}.{part}"),
                format!("{whole},{part:03}.5"),
                format!("{}:{:02}", whole % 24, part % 60),
            ] {
                assert_eq!(words(&model, &number), number);
                let found = words(&model, &format!("set it to {number}{unit} now"));
                assert_eq!(found, format!("set it to {number} {unit} now"));
            }
        }
    }
    assert_english(&[("the 23rd of the 1990s", "the 23rd of the 1990s")]);
}

#[test]
fn no_sentence_ends_inside_a_date() {
    let model = shipped("en");
    for day in ["1st", "2nd", "3rd", "4th", "22nd", "23rd", "31st"] {
        let command = format!("remind me on the {day} of may");
        assert_eq!(words(&model, &command), command);
    }
}

#[test]
fn a_domain_is_one_word_and_a_range_three() {
    assert_english(&[
        ("go to example.org now", "go to example.org now"),
        (
            "Try my-site.co.uk or web3.io.",
            "Try my-site.co.uk or web3.io .",
        ),
        ("pages 10–12", "pages 10 – 12"),
        ("open Mon–Fri", "open Mon – Fri"),
        ("add 1.5–2.5kg", "add 1.5 – 2.5 kg"),
    ]);
}

#[test]
fn an_emoji_or_a_quotation_mark_is_a_word() {
    assert_english(&[
        ("We won!😀 Come over.", "We won ! 😀 ¶ Come over ."),
        ("Nice.👍🏽👍 See you.", "Nice . 👍🏽 👍 ¶ See you ."),
        ("from 🇫🇷🇩🇪", "from 🇫🇷 🇩🇪"),
        ("Say 'stop' or ‘go’.", "Say ' stop ' or ‘ go ’ ."),
        ("It is the dogs'.", "It is the dogs ' ."),
        ("I can't say it's on", "I ca n't say it 's on"),
    ]);
}

#[test]
fn an_item_of_a_list_starts_a_sentence() {
    assert_english(&[
        (
            "• Open the lid\n• Add water",
            "• Open the lid ¶ • Add water",
        ),
        ("- stir it\r\n- let it cool", "- stir it ¶ - let it cool"),
        (
            "1. Open the lid\n2. Add water",
            "1 . Open the lid ¶ 2 . Add water",
        ),
    ]);
}

#[test]
fn no_sentence_ends_in_a_title() {
    for model in CHINESE.map(shipped) {
        for title in [
            "《你好！世界》",
            "《谁来了？他来了！》",
            "《走吧！ 我们回家》",
        ] {
            let text = format!("他写了{title}这本书。我们明天去北京。");
            assert_eq!(model.parse_text(&text).unwrap().len(), 2, "{text}");
        }
        let unclosed = format!("他写了《{}", "我们明天去北京。".repeat(20));
        assert!(model.parse_text(&unclosed).unwrap().len() > 10);
    }
}

#[test]
fn traditional_characters_give_the_simplified_tree() {
    for model in CHINESE.map(shipped) {
        for pair in [
            ["請打開客廳的燈。", "请打开客厅的灯。"],
            ["把臥室裡的空調關掉", "把卧室里的空调关掉"],
            [
                "這個問題後來被他們看著解決了。",
                "这个问题后来被他们看着解决了。",
            ],
        ] {
            let [traditional, simplified] = pair.map(|text| {
                let sentence = model.parse_text(text).unwrap().remove(0);
                assert_eq!(forms(&sentence).concat(), text);
                let spans = Vec::from_iter(sentence.words().iter().map(arclet::Word::span));
                (spans, arcs(&sentence))
            });
            assert_eq!(traditional, simplified, "{pair:?}");
        }
    }
}

#[test]
fn a_users_abbreviations_are_added_to_any_model() {
    let folder = Folder::new()
        .with(
            "list",
            "\u{feff}# Ours\r\nleading: Cllr.\r\nbefore-number: Bay.\r\n",
        )
        .with("bare", "etc.\nCllr\n")
        .with("kind", "title: Cllr.\n")
        .with("latin", "燈 灯\na b\n");
    let released = golden::path("int8.arclet");
    for (model, flags) in [("en", ""), ("en", " --flash 256KiB"), (&released, "")] {
        folder.output(
            &format!("convert {model} -o blob --abbreviations list{flags}"),
            "",
        );
        let amended = arclet::Model::from_bytes(&folder.read("blob")).unwrap();
        let found = words(&amended, "Cllr. The Bay. 4");
        assert_eq!(found, "Cllr. The Bay. 4", "{model}");
    }
    let convert = "convert en -o blob";
    folder.refuses(
        &format!("{convert} --abbreviations bare"),
        "",
        &["bare: line 2", "Cllr"],
    );
    folder.refuses(
        &format!("{convert} --abbreviations kind"),
        "",
        &["line 1", "leading"],
    );
    folder.refuses(
        &format!("{convert} --variants latin"),
        "",
        &["latin: line 2", "U+3400"],
    );
}

#[test]
fn a_treebank_that_goes_against_a_convention_is_followed() {
    let treebank = |rows: &str| {
        let sentence = |number| crate::support::conllu(&rows.replace('N', &format!("{number}")));
        String::from_iter((10..70).map(sentence))
    };
    for (rows, expected) in [
        ("1 run 0 root / 2 Nkm 1 obj", "run 99km"),
        ("1 run 0 root / 2 N 3 nummod / 3 km 1 obj", "run 99 km"),
    ] {
        // Each time another unit, or the treebank would only be listing a suffix.
        let mut units = ('a'..='z').cycle().zip(('a'..='y').cycle());
        let varied = treebank(rows)
            .split_inclusive("km")
            .map(|part| {
                let (first, second) = units.next().unwrap();
                part.replace("km", &format!("{first}{second}"))
            })
            .collect::<String>();
        let folder = Folder::new().with("train", &varied).with("dev", &varied);
        folder.output(&format!("{} -o model", crate::support::TOY), "");
        folder.output("convert model -o blob", "");
        let model = arclet::Model::from_bytes(&folder.read("blob")).unwrap();
        assert_eq!(words(&model, "run 99km"), expected);
    }
}

#[test]
fn small_letters_end_no_sentence_unless_the_treebank_has_such_ends() {
    let plain = crate::support::toy_treebank(1, 150);
    // One paragraph, with no stops.
    let rows = plain.lines().filter(|row| !row.contains("PUNCT"));
    let run_on = String::from_iter(rows.map(|row| row.replace("SpaceAfter=No", "_") + "\n"));
    let run_on = run_on.replacen("\n\n", "\n\n# newpar\n", 1);
    for (treebank, sentences) in [(plain, 1), (run_on, 2)] {
        let folder = Folder::new()
            .with("train", &treebank)
            .with("dev", &treebank);
        folder.output(&format!("{} -o model", crate::support::TOY), "");
        let output = folder.output("parse --model model", "dim the lamp open a door");
        assert_eq!(output.matches("# sent_id").count(), sentences, "{output}");
    }
}
