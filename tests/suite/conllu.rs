//! CoNLL-U, awkward and otherwise.

use crate::support::{Folder, TOY, conllu, toy_treebank};

const PARSE: &str = "parse --from conllu";

#[test]
fn ranges_and_empty_nodes_are_written_back() {
    let ids = |rows| {
        let output = Folder::new().output(PARSE, conllu(rows));
        let ids = output.lines().map(|line| line.split('\t').next().unwrap());
        Vec::from_iter(ids).join(" ")
    };
    assert_eq!(
        ids("1-2 don't / 1 do 3 aux / 2 n't 3 advmod / 3 go 0 root"),
        "1-2 1 2 3 "
    );
    assert_eq!(ids("1 tea 0 root / 1.1 want / 2 too 1 advmod"), "1 1.1 2 ");
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_line() {
    let good = conllu("1 go 0 root");
    let utf16: Vec<_> = format!("\u{feff}{good}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (content, cause) in [
        (
            conllu("1-2 don't / 1 do 3 aux / 3 go 0 root").into_bytes(),
            "line 3",
        ),
        (conllu("1-4294967295 don't / 1 do 0 root").into(), "line 1"),
        (good.replace('\t', " ").into(), "spaces"),
        (utf16, "UTF-16"),
        ("Turn off the light.\n".into(), "plain text"),
    ] {
        Folder::new().with("bad.conllu", content).refuses(
            "parse bad.conllu --from conllu",
            "",
            &["bad.conllu: line", cause],
        );
    }
}

#[test]
fn what_is_no_tree_is_refused_by_train_and_eval_but_parsed() {
    for (rows, cause) in [
        ("1 a 2 dep / 2 b 1 dep", "cycle"),
        ("1 a 0 root / 2 b 0 root", "second root"),
        ("1 a 0 root / 2 b 7 dep", "range"),
    ] {
        let folder = Folder::with_treebank().with("bad", conllu(rows));
        folder.refuses("eval bad bad", "", &["bad: line", cause]);
        folder.refuses("train bad --dev dev -o model", "", &["bad: line", cause]);
        assert_eq!(
            folder.output(PARSE, conllu(rows)),
            folder.output(PARSE, conllu("1 a / 2 b"))
        );
    }
}

#[test]
fn a_file_as_people_save_it_is_the_clean_file() {
    let folder = Folder::new();
    let clean = format!(
        "# text = Go\n{}{}",
        conllu("1 Go 0 root"),
        toy_treebank(1, 2)
    );
    let conll_x = clean.replacen("root\t_\t_", "root\t0\troot", 1);
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.trim_end().into(),
        conll_x,
        clean.replace("= Go", "=Go"),
        clean.replace("# text", "#text"),
        clean.replace("\n\n", "\n  \n\n\n"),
    ] {
        assert_eq!(
            folder.output(PARSE, &saved),
            folder.output(PARSE, &clean),
            "{saved:?}"
        );
    }
}

#[test]
fn odd_forms_are_ordinary_words_and_missing_spacing_is_warned_of() {
    let odd = conllu("1 10+000 0 root / 2 # 1 dep / 3 _ 2 obj").repeat(20);
    let folder = Folder::new().with("train", &odd).with("dev", &odd);
    let (_, _, messages) = folder.run(&format!("{TOY} -o model --set epochs=80"), "");
    assert!(
        messages.contains("cannot learn to split punctuation"),
        "{messages}"
    );
    folder.output("convert model -o blob", "");
    assert_eq!(
        folder.output("parse train --model blob --from conllu", ""),
        odd
    );
}
