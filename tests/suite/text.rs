//! Raw text, awkward and otherwise.

use arclet::MAX_WORDS;

use crate::support::{Folder, arcs, forms, shipped};
use crate::{golden, properties};

/// The words that a shipped model finds, with `|` between words and `||` between sentences.
fn words(model: &str, text: &str) -> String {
    let sentences = shipped(model).parse_text(text).unwrap();
    let joined = sentences.iter().map(|sentence| forms(sentence).join("|"));
    Vec::from_iter(joined).join("||")
}

#[test]
fn white_space_is_one_thing_everywhere() {
    for (text, expected) in [
        ("", ""),
        (" \n\u{3000}", ""),
        ("\u{feff}go\r\n\r\nstop\r\n", "go||stop"),
        ("  dim it", "dim|it"),
        ("I don't", "I|do|n't"),
    ] {
        assert_eq!(words("en", text), expected);
    }
    assert_eq!(shipped("en").parse_text("?????").unwrap().len(), 1);
    assert_eq!(
        shipped("en").parse_text("\u{feff} go").unwrap()[0].words()[0].span(),
        Some(4..6)
    );
    assert_eq!(words("en", "off.\u{2028}Now"), words("en", "off. Now"));
    for model in ["zh", "zh-joint"] {
        assert_eq!(
            words(model, "连接\u{a0}WiFi\u{a0}网络"),
            words(model, "连接 WiFi 网络")
        );
        assert_eq!(words(model, "好了。\u{3000}"), words(model, "好了。"));
        assert!(words(model, "通道2 4.5伏").contains("2|4"));
    }
}

#[test]
fn no_character_is_lost_or_cut() {
    for name in ["en", "zh", "zh-joint"] {
        for text in [
            "播放《晴天》",
            "开💡灯",
            "ok 👩‍🔧",
            "cafe\u{301}",
            "on\u{1f}",
            "a\0b",
            "go \u{200b} home",
            &"x".repeat(300),
            &"x".repeat(70_000),
        ] {
            properties::text(&shipped(name), text.as_bytes());
        }
        assert!(
            words(name, "ok 👩‍🔧").contains("👩‍🔧") && words(name, "cafe\u{301}").contains("e\u{301}")
        );
    }
}

#[test]
fn quotes_and_capitals_change_no_tree() {
    for model in ["en", "en-large", "en-biaffine"].map(shipped) {
        let tree = |text| Vec::from_iter(model.parse_text(text).unwrap().iter().map(arcs));
        assert_eq!(tree("I don’t say “on” now"), tree("I don't say \"on\" now"));
        assert_eq!(tree("TURN OFF THE LIGHT"), tree("Turn off the light"));
        assert_eq!(tree("turn off the light"), tree("Turn off the light"));
    }
}

#[test]
fn a_decomposed_accent_is_the_same_letter() {
    let model = shipped("en");
    let [composed, decomposed] = ["r\u{e9}sum\u{e9}", "re\u{301}sume\u{301}"].map(|form| {
        let mut sentence = arclet::Sentence::from_tagged([("send", "VERB"), (form, "NOUN")]);
        model.parser().parse_tagged(&mut sentence).unwrap();
        assert_eq!(forms(&sentence)[1], form);
        (arcs(&sentence), sentence.words()[1].confidence())
    });
    assert_eq!(composed, decomposed);
}

#[test]
fn a_spoken_command_has_its_verb_and_its_object() {
    for name in ["en", "en-large"] {
        for command in [
            "book a table",
            "water the plants",
            "time my run",
            "turn off the light",
            "dim the lamp",
            "set an alarm",
            "play some music",
            "call my mother",
            "order a pizza",
            "lock the front door",
        ] {
            let sentence = shipped(name).parse_text(command).unwrap().remove(0);
            let verb = &sentence.words()[0];
            let object = sentence.words().last().unwrap();
            assert_eq!(verb.upos(), "VERB", "{name}: {command}");
            assert_eq!(verb.deprel(), "root", "{name}: {command}");
            assert_eq!(object.head(), Some(verb.id()), "{name}: {command}");
            assert_eq!(object.deprel(), "obj", "{name}: {command}");
        }
    }
}

#[test]
fn endless_text_is_cut_with_a_warning_and_an_endless_line_is_refused() {
    let folder = Folder::new();
    let text = "the lamp ".repeat(30_000);
    for model in ["en".into(), golden::path("joint.arclet")] {
        let (is_ok, output, messages) = folder.run(&format!("parse --model {model}"), &text);
        assert!(
            is_ok && messages.contains("warning: line 1: a sentence was cut"),
            "{messages}"
        );
        assert!(
            !output.contains(&format!("\n{}\t", MAX_WORDS + 1))
                && output.matches("lamp").count() >= 30_000
        );
        folder.refuses(
            &format!("parse --model {model} --from lines"),
            &text,
            &["line 1", "limit"],
        );
    }
}

#[test]
fn every_model_refuses_a_word_past_the_limit() {
    let folder = Folder::new();
    let too_long = ["x".repeat(4097), format!("灯{}", "\u{301}".repeat(2047))];
    for model in ["en", "en-biaffine", "zh", "zh-joint"] {
        for format in ["text", "lines", "words"] {
            let command = format!("parse --model {model} --from {format}");
            for word in &too_long {
                folder.refuses(&command, word, &["line 1", "4096"]);
            }
        }
    }
}

#[test]
fn text_as_people_save_it_is_the_clean_text() {
    let folder = Folder::new();
    let clean = "Open the café.\nStop it\n";
    let utf16: Vec<_> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for command in ["text", "lines", "words"].map(|format| format!("parse --from {format}")) {
        for saved in [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into(),
            clean.trim_end().into(),
            utf16.clone(),
        ] {
            assert_eq!(
                folder.output(&command, saved),
                folder.output(&command, clean)
            );
        }
        folder.refuses(&command, b"go\nst\xffop", &["line 2", "byte 5"]);
    }
}
