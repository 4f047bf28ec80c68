//! Rules.

use serde_json::{Value, json};

use crate::golden;
use crate::support::{Folder, shipped};

/// The golden model's tree for this is:
/// dim >obj (lamp >det the >amod red >nmod:loc (hall >case in >det the)).
const COMMAND: &str = "dim the red lamp in the hall.";

/// Each match's captures, as `name=text`.
fn matches(rules: impl AsRef<[u8]>, model: &str, text: &str) -> String {
    let output = Folder::new()
        .with("rules", rules)
        .output(&format!("match --rules rules --model {model}"), text);
    let captures = |line: &str| {
        let line: Value = line.parse().unwrap();
        let pairs = line["captures"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, capture)| format!("{name}={}", capture["text"].as_str().unwrap()));
        Vec::from_iter(pairs).join(" ")
    };
    Vec::from_iter(output.lines().map(captures)).join("; ")
}

#[test]
fn each_part_of_the_syntax_means_what_it_does_in_semgrex() {
    for (pattern, expected) in [
        ("{upos:VERB}=a >obj {}=b", "a=dim b=lamp"),
        ("{$}=a", "a=dim"),
        ("{word:/la/}=a", ""),
        ("{word:/l|lamp|HALL/i}=a", "a=lamp; a=hall"),
        ("{upos:NOUN;word!:lamp}=a", "a=hall"),
        ("!{upos:/NOUN|DET|ADP|PUNCT/}=a", "a=dim; a=red"),
        ("[{word:in} | {word:red}]=a", "a=red; a=in"),
        ("{}=a <det {}=b", "a=the b=lamp; a=the b=hall"),
        ("{}=a >>det {}", "a=dim; a=lamp; a=hall"),
        ("{$} >> {upos:NOUN}=a", "a=lamp; a=hall"),
        ("{word:in} << {}=a", "a=hall; a=lamp; a=dim"),
        ("{word:in} <<obj {}=a", "a=dim"),
        ("{upos:NOUN}=a !>amod {}", "a=hall"),
        ("{upos:NOUN}=a ?>amod {}=b", "a=lamp b=red; a=hall"),
        (
            "{upos:NOUN} [>amod {}=a | >case {}=a] & >det {}",
            "a=red; a=in",
        ),
        (
            "{}=a >obj ({} >/nmod.*/ ({}=b >case {word:in}))",
            "a=dim b=hall",
        ),
        ("{}=a >obj {} >nmod:loc {}", ""),
        ("{}=a >amod ({} < {}=a)", "a=lamp"),
        ("{}=a >amod {}=a", ""),
        ("{upos:NOUN} >amod {}=a | >case {}=a >det {}", "a=red; a=in"),
        ("{word:red} . {}=a", "a=lamp"),
        ("{word:red} - {}=a", "a=the"),
        ("{word:in} .. {upos:NOUN}=a", "a=hall"),
        ("{word:in} -- {upos:/NOUN|VERB/}=a", "a=dim; a=lamp"),
        ("{}=a $+ {word:red}", "a=the"),
        ("{word:red} $- {}=a", "a=the"),
        ("{word:red} $+ {}=a", ""),
        ("{word:red} $++ {}=a", "a=hall"),
        ("{word:hall} $-- {}=a", "a=the; a=red"),
        ("{word:lamp} >++ {}=a", "a=hall"),
        ("{word:lamp} >--amod {}=a", "a=red"),
        ("{upos:NOUN}=a <--obj {}", "a=lamp"),
        ("{word:red} <++ {}=a", "a=lamp"),
        ("{word:red} <-- {}=a", ""),
        ("{$}=a  # A comment.\n  >obj {word:/#|lamp/}", "a=dim"),
        ("{word:#}=a\n  indented: {$}=a", "a=dim"),
        (
            "{word:x}\npattern thing: {upos:NOUN} >amod {}\nnamed: {} > @thing=a",
            "a=lamp",
        ),
        ("{upos:__;deprel:__}=a >% {word:red}", "a=lamp"),
    ] {
        assert_eq!(
            matches(
                format!("r: {pattern}"),
                &golden::path("int8.arclet"),
                COMMAND
            ),
            expected,
            "{pattern}"
        );
    }
}

#[test]
fn released_patterns_keep_their_meaning_where_semgrex_differs() {
    for (pattern, expected) in [
        ("{$} ?>> {upos:NOUN}=a", "a=lamp; a=hall"),
        ("{word:__}=a", ""),
        ("{}=a >nmod:loc {} & >amod {}", "a=lamp"),
    ] {
        let found = matches(
            format!("r: {pattern}"),
            &golden::path("int8.arclet"),
            COMMAND,
        );
        assert_eq!(found, expected, "{pattern}");
    }
}

#[test]
fn a_misspelt_name_is_found_anywhere_in_an_expression() {
    let model = shipped("en");
    for (pattern, lacking) in [
        ("{upos:/(NOUN|VREB)/}", "tag VREB;"),
        ("{upos:/noun|vreb/i}", "tag vreb;"),
        ("{upos:/nuon|verb/i}", "tag nuon;"),
        ("{upos!:/(?:NOUN|verb)/}", "tag verb;"),
        ("{upos:/AD(J|W)/}", "tag W;"),
        ("{} >/obl.*|nsbj/ {}", "label nsbj;"),
        ("{} >/obj|nsbj.*/ {}", "label nsbj.*;"),
        ("{} >/^(obj|(nsubj|cusbj)(:pass)?)$/ {}", "label cusbj;"),
        ("{} >/nsubj(:psas)?/ {}", "label (:psas);"),
    ] {
        let error = model.with_rules(&format!("r: {pattern}")).unwrap_err();
        assert!(error.to_string().contains(lacking), "{pattern}: {error}");
    }
    for pattern in [
        "{upos:/noun|verb/i}",
        "{upos:/(?i)noun|verb/}",
        "{upos:/(NOUN|PROPN|)/}",
        "{} >/(n|c)subj(:pass)?|i?obj(:.*)?/ {}",
        // Other models have these.
        "{} >/obl.*|clf|nmod:tmod/ {}",
    ] {
        model.with_rules(&format!("r: {pattern}")).unwrap();
    }
}

#[test]
fn a_capture_has_its_spans() {
    let line: Value = Folder::new()
        .output(
            &format!("match --model {}", golden::path("int8.arclet")),
            COMMAND,
        )
        .parse()
        .unwrap();
    let thing = &line["captures"]["thing"];
    assert_eq!(line["rule"], "command");
    assert_eq!(thing["span"], json!([12, 16]));
    assert_eq!(thing["subtree_span"], json!([4, 28]));
    assert_eq!(thing["subtree_text"], "the red lamp in the hall");
}

#[test]
fn an_error_points_at_line_and_column() {
    for (rule, column, cause) in [
        ("r: {} >dobj {}", 8, "no label dobj"),
        ("r: {upos:/NOUN|VB/}", 10, "no tag VB"),
        ("r: {stem:go}", 5, "stem"),
        ("r: {word:/(/}", 10, "regular expression"),
        ("r: {} !>obj {}=x", 16, "cannot be captured"),
        ("r: {word:é} >obj", 17, "expected a node"),
        ("r: {word:a,upos:X}", 10, "`;`"),
        ("{}", 1, "name"),
    ] {
        Folder::new()
            .with("rules", format!("# first\n\n{rule}"))
            .refuses(
                "match --rules rules",
                "go",
                &[&format!("rules: line 3: column {column}:"), cause],
            );
    }
}

#[test]
fn a_huge_rule_is_refused_whatever_it_repeats() {
    for (start, repeated) in [
        ("", "("),
        ("", "["),
        ("{", "$;"),
        ("{} ", "!"),
        ("{} ", ">{}"),
        ("{} >{}", "|>{}"),
    ] {
        Folder::new()
            .with("rules", format!("r: {start}{}", repeated.repeat(1_000_000)))
            .refuses("match --rules rules", "go", &["limit"]);
    }
}

#[test]
fn a_rule_that_takes_too_long_costs_only_its_sentence() {
    let rules = "root: {$}=a\nhungry: {} >> {}=a >> {}=b >> {}=c >> {}=d >> {}=e >> {word:nothing}";
    let folder = Folder::new().with("rules", rules);
    let long = "open the door and ".repeat(20);
    for flags in ["--from words", "--from lines --model zh-joint --threads 2"] {
        let text = format!("go\n{long}\nstop\n");
        let (is_ok, output, messages) = folder.run(&format!("match --rules rules {flags}"), text);
        assert!(
            !is_ok && messages.contains(r#"line 2: the rule "hungry""#),
            "{messages}"
        );
        let ids = output
            .lines()
            .map(|line| line.parse::<Value>().unwrap()["sent_id"].clone());
        assert_eq!(Vec::from_iter(ids), ["1", "3"]);
    }

    let model = shipped("en").with_rules(rules).unwrap();
    let mut sentence = arclet::Sentence::from_words(long.split_whitespace());
    let error = model
        .parser()
        .matching(true)
        .parse(&mut sentence)
        .unwrap_err();
    assert!(error.to_string().contains("steps"));
}

#[test]
fn the_examples_find_what_they_say() {
    let rules = |name| {
        std::fs::read_to_string(xtask::root().join(format!("examples/{name}.rules"))).unwrap()
    };
    for (name, text, expected) in [
        (
            "relations",
            "Ann and Bob wrote the report.",
            "object=report subject=Ann verb=wrote; object=report subject=Bob verb=wrote",
        ),
        (
            "relations",
            "Ann opened the door and closed the window.",
            "object=door subject=Ann verb=opened; object=window subject=Ann verb=closed",
        ),
        (
            "relations",
            "The report was written by Ann.",
            "object=report subject=Ann verb=written",
        ),
    ] {
        assert_eq!(matches(rules(name), "en", text), expected);
        assert_eq!(
            matches(
                format!("\u{feff}{}", rules(name).replace('\n', "\r\n")),
                "en-biaffine",
                text
            ),
            expected
        );
    }
}

#[test]
fn either_apostrophe_matches_the_other() {
    let folder = Folder::new().with("rules", "plain: {word:n't}\ncurly: {word:/n’t|not/}");
    let found = folder.output("match --rules rules --from lines", "don't go\ndon’t go");
    assert_eq!(found.lines().count(), 4, "{found}");
}
