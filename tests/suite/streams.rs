//! Pipes, full disks, and files as people really save them.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Folder, TOY, conllu, shipped};

#[test]
fn a_live_pipe_is_answered_before_more_is_written() {
    for (format, requests) in [
        ("lines", ["a\n", "stop it\n", "b\r"]),
        ("words", ["a\n", "stop it\n", "b\r"]),
        ("text", ["a\n\n", "Stop it.\n\n", "b\r\n\r\n"]),
    ] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("parse --from {format} --to json"));
        let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = pipes.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, answers) = std::sync::mpsc::channel();
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line)));
        for request in requests {
            input.write_all(request.as_bytes()).unwrap();
            // This bounds only how long a failure takes.
            let answer = answers.recv_timeout(std::time::Duration::from_secs(120));
            assert!(answer.unwrap().unwrap().contains(request.trim()));
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_message_that_cannot_be_written_fails_the_command_but_not_its_work() {
    let folder = Folder::with_treebank();
    for arguments in [&format!("{TOY} -o model"), "convert model -o blob"] {
        let full = File::create("/dev/full").unwrap();
        let status = folder.command(arguments).stderr(full).status().unwrap();
        assert_eq!(status.code(), Some(1), "{arguments}");
    }
    folder.output("parse --model blob", "stop the fan");
}

#[test]
fn a_dash_is_standard_output_and_never_a_file() {
    let folder = Folder::with_treebank();
    let output = folder.command("convert atis -o -").output().unwrap();
    assert!(output.status.success() && output.stdout == shipped("atis").core().as_bytes());
    folder.refuses(&format!("{TOY} -o -"), "", &["needs a file"]);
    assert!(!folder.shell.path_exists("-"));
}

#[test]
fn conllu_is_not_taken_for_prose() {
    let folder = Folder::with_treebank();
    let rows = conllu("1-2 it's / 1 it 2 nsubj / 2 's 0 root");
    for file in [rows.clone(), format!("\u{feff}# text = it's\r\n{rows}")] {
        folder.refuses("parse", &file, &["--from conllu"]);
        folder.output("parse --from text", &file);
    }
    folder.output("parse", "1\tOpen the lid\n2\tAdd water\n");
    let training = format!("{TOY} -o model --teacher en --text dev");
    folder.refuses(&training, "", &["dev", "--from conllu"]);
}

#[test]
fn wide_text_without_a_byte_order_mark_is_refused() {
    let folder = Folder::new();
    let text = "Go home.";
    let encodings: [Vec<u8>; 4] = [
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars()
            .map(u32::from)
            .flat_map(u32::to_le_bytes)
            .collect(),
        text.chars()
            .map(u32::from)
            .flat_map(u32::to_be_bytes)
            .collect(),
    ];
    for bytes in encodings {
        for format in ["text", "lines", "words"] {
            folder.refuses(
                &format!("parse --from {format}"),
                &bytes,
                &["line 1", "NUL"],
            );
        }
    }
}

#[test]
fn a_byte_order_mark_between_joined_files_changes_nothing() {
    let folder = Folder::new();
    for (model, format, text) in [
        ("en", "text", "Go home.\n\u{feff}Stop it."),
        (
            "en",
            "text",
            "Go home.\u{feff}\n\u{feff}\nStop it \u{feff}now.",
        ),
        ("en", "lines", "Go home.\n\u{feff}Stop it.\n\u{feff}\n"),
        ("en", "words", "Go home .\n\u{feff}Stop it ."),
        (
            "zh",
            "text",
            "灯开了。\u{feff}门关了。\n\u{feff}请打开窗户。",
        ),
        (
            "zh-joint",
            "text",
            "灯开了。\u{feff}门关了。\n\u{feff}请打开窗户。",
        ),
    ] {
        let arguments = format!("parse --model {model} --from {format}");
        let clean = folder.output(&arguments, text.replace('\u{feff}', ""));
        assert_eq!(folder.output(&arguments, text), clean, "{text:?}");
    }
}

#[test]
fn white_space_after_a_chinese_stop_ends_the_sentence() {
    let sentences = [
        "灯开了。",
        "他说：“门关了！”",
        "窗户呢？",
        "我们明天去北京。",
    ];
    for model in ["zh", "zh-joint"].map(shipped) {
        for space in ["\n", " ", "\r\n", "\u{3000}"] {
            let found = model.parse_text(&sentences.join(space)).unwrap();
            assert_eq!(
                Vec::from_iter(found.iter().map(|found| found.text())),
                sentences
            );
        }
    }
}

#[test]
fn conllu_plus_is_read_only_with_the_usual_columns() {
    let folder = Folder::new();
    let file = |columns| format!("# global.columns = {columns}\n{}", conllu("1 go 0 root"));
    let usual = file("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC");
    folder.output("parse --from conllu", usual);
    let swapped = file("ID LEMMA FORM UPOS XPOS FEATS HEAD DEPREL DEPS MISC");
    folder.refuses("parse --from conllu", swapped, &["line 1", "CoNLL-U Plus"]);
}

#[test]
fn kept_tags_that_the_model_lacks_are_counted() {
    let folder = Folder::new();
    let file = |tags: [&str; 3]| {
        let row = |(id, tag)| format!("{id}\tlamp\t_\t{tag}\t_\t_\t_\t_\t_\t_\n");
        (1..).zip(tags).map(row).collect::<String>()
    };
    let arguments = "parse --from conllu --keep-tags";
    let messages = folder.messages(arguments, file(["VERB", "DT", "NN"]));
    assert!(messages.contains("2 of the words") && messages.contains(r#""DT" on line 2"#));

    let clean = folder.run(arguments, file(["VERB", "_", "NOUN"]));
    assert_eq!(clean.2, "");
    assert_eq!(folder.run(arguments, file([" VERB", "_ ", "NOUN "])), clean);
}

#[test]
fn escape_codes_never_reach_the_terminal() {
    let folder = Folder::new().with("gold", conllu("1 go 0 root / 2 on 1 \x1b[31mred"));
    for arguments in [
        "convert atis -o blob --name \x1b[2J --licence \u{9b}2J --model-version \x07",
        "inspect blob",
        "eval gold gold",
        "inspect missing\x1b[2J",
    ] {
        let (_, output, messages) = folder.run(arguments, "");
        let shown = (output + &messages).replace('\n', " ");
        assert!(
            !shown.is_empty() && !shown.contains(char::is_control),
            "{shown:?}"
        );
    }
}
