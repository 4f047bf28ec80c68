//! Action rules.

use std::sync::LazyLock;

use arclet::{Action, Input, Model, Reader};
use serde_json::{Value, json};
use xshell::cmd;

use crate::support::{Folder, shipped};

pub fn example(name: &str) -> String {
    std::fs::read_to_string(xtask::root().join("examples").join(name)).unwrap()
}

pub static HOME: LazyLock<Model> =
    LazyLock::new(|| shipped("en").with_rules(&example("home.rules")).unwrap());
pub static HOME_ZH: LazyLock<Model> =
    LazyLock::new(|| shipped("zh").with_rules(&example("home-zh.rules")).unwrap());

fn actions(model: &Model, text: &str) -> Vec<Action> {
    let mut sentence = Reader::new(text.as_bytes(), Input::Lines, model)
        .next()
        .unwrap()
        .unwrap();
    model.parser().acting(true).parse(&mut sentence).unwrap();
    sentence.actions().into()
}

/// Each action's name and its slots' values, as in `light_set 75 hall; volume_up`.
fn summary(model: &Model, text: &str) -> String {
    let describe = |action: Action| {
        let mut slots = action.slots;
        slots.sort_by(|a, b| a.name.cmp(&b.name));
        let value = |slot: arclet::Slot| {
            slot.number
                .map(|it| it.to_string())
                .or(slot.entry)
                .unwrap_or(slot.text)
        };
        Vec::from_iter(
            [action.name]
                .into_iter()
                .chain(slots.into_iter().map(value)),
        )
        .join(" ")
    };
    Vec::from_iter(actions(model, text).into_iter().map(describe)).join("; ")
}

/// Holds each line, which is a text, `=>` and a summary.
#[track_caller]
fn assert_summaries(model: &Model, cases: &str) {
    for case in cases.lines() {
        let (text, expected) = case.split_once("=>").unwrap();
        assert_eq!(summary(model, text.trim()), expected.trim(), "{text}");
    }
}

fn english(rules: &str) -> Model {
    shipped("en")
        .with_rules(&format!("language en\n{rules}"))
        .unwrap()
}

pub const ENGLISH_CASES: &str = "\
    could you possibly turn off the kitchen lights => light_off kitchen
    TURN OFF THE LOUNGE LIGHTS! => light_off living room
    alexa turn off the lights => light_off
    it is too loud in here => volume_down
    do not dim the lights =>
    stop dimming the lights =>
    could you not turn off the lights =>
    don't turn off the lights or mute the speakers =>
    why did you turn off the lights =>
    the lights in the kitchen are off =>
    someone left the bathroom lights on =>
    John set the thermostat to 22. =>
    Turning off the lights saves energy. =>
    turn off the lights other than the kitchen =>
    tell john to turn off the lights =>
    if it gets dark turn on the lights =>
    turn off everything but the kitchen lights =>
    Is it dark? Turn on the lights. => light_on
    don't mute the speakers but turn the volume down => volume_down
    lights off and volume down => light_off; volume_down
    turn the kitchen and bedroom lights off => light_off kitchen; light_off bedroom
    Set a timer for 2 hours, 10 minutes. => timer_start 7800
    Could, you dim the porch light. => light_dim porch
    Switch off the left side, lamp. => light_off
    Turn off the. Lamp. => light_off
    Set the volume. To 30%. => volume_set 30
    Lights off. Volume up. => light_off; volume_up
    Don't, turn off the lights. =>
    💡 set the hall lights to red => light_set red hall
    • set a timer for 5 minutes ⏰ => timer_start 300
    ☀️ are the lights off =>
    🙏🏽 John set the thermostat to 22 =>
    turn off the lights in the kitchen, the hall and the garage => light_off kitchen; light_off hall; light_off garage
    switch the lights on in the hall and off in the garage => light_on hall; light_off garage
    set the kitchen lights and the hall lights to red => light_set red kitchen; light_set red hall
    turn off the lights and the kitchen fan => light_off
    turn on the hall light but not the porch light => light_on hall
    set the volume to twenty not thirty => volume_set 20
    change the lights from blue to violet => light_set purple
    turn on the light that is off => light_on
    set an alarm for 7am on the 23rd of june => alarm_set 23 6 25200
    wake me on march 3 at six => alarm_set 3 3 21600
    set an alarm for the twenty first of may => alarm_set 21 5
    set an alarm for 5 june => alarm_set 5 6
    set a second alarm for 8 => alarm_set 28800
    wake me at a quarter to seven tomorrow and set a timer for 90 seconds => alarm_set tomorrow 24300; timer_start 90";

pub const CHINESE_CASES: &str = "\
    把客厅和卧室的灯打开 => light_on 客厅; light_on 卧室
    打开客厅的灯然后把音量调到二十五 => light_on 客厅; volume_set 25
    把亮度设置为百分之六十 => light_set 60
    明天早上七点半叫醒我 => alarm_set 27000
    不要关灯 =>
    灯开了吗 =>
    他说把灯关掉 =>";

#[test]
fn the_example_rules_act_on_commands_alone() {
    assert_summaries(&HOME, ENGLISH_CASES);
    assert_summaries(&HOME_ZH, CHINESE_CASES);
    let bytes = HOME.core().as_bytes().len() - shipped("en").core().as_bytes().len();
    assert!(bytes <= 8 << 10, "{bytes}");
}

#[test]
fn values_are_read_whole() {
    let cases = [
        (
            "en",
            "number",
            "seventy five=75; twenty-five=25; 20.5=20.5; 1,200=1200; -5=-5; minus two=-2; \
            twenty point two five=20.25; half=0.5; three quarters=0.75; two and a half=2.5; a hundred and ten=110; \
            two hundred thousand five hundred=200500; fifteen hundred=1500; zero=0; \
            .5=0.5; point five=0.5; 1 1/2=1.5; one eighty=180; two billion=; five thousand million=; 1 000=; \
            99999999999999999999=",
        ),
        (
            "en",
            "percent",
            "20%=20; ninety nine percent=99; half=50; twenty=",
        ),
        (
            "en",
            "duration",
            "90 seconds=90; an hour and a quarter=4500; half a minute=30; a quarter of an hour=900; \
            1 hour 5 minutes and 30 seconds=3930; 1 and a half hours=5400; 1.5 hours=5400; 10min=600; \
            1/2 hour=1800; a minute thirty=90",
        ),
        (
            "en",
            "time",
            "7:30 pm=70200; seven thirty=27000; 7am=25200; twelve am=0; 12 pm=43200; noon=43200; \
            half past six=23400; ten to one pm=46200; seven oh five=25500; 19:45=71100; 730=27000; 99=",
        ),
        (
            "zh",
            "number",
            "二十五=25; 十五=15; 一百零五=105; 两千三百=2300; 二十点五=20.5; 零下五=-5; 一半=0.5; ２５=25",
        ),
        (
            "zh",
            "duration",
            "一个半小时=5400; 半小时=1800; 一小时二十分钟=4800; 一分半=90; 一刻钟=900",
        ),
        (
            "zh",
            "time",
            "三点半=12600; 七点一刻=26100; 三点零五分=11100; 十二点=43200",
        ),
    ];
    for (language, list, values) in cases {
        let model = shipped(language)
            .with_rules(&format!("language {language}\naction it: [^ @{list}=it $]"))
            .unwrap();
        for (text, value) in values.split("; ").map(|case| case.split_once('=').unwrap()) {
            let found = actions(&model, text)
                .pop()
                .map(|action| action.slots[0].number.unwrap().to_string());
            assert_eq!(found.unwrap_or_default(), value, "{text}");
        }
    }
    assert_summaries(
        &HOME,
        "wake me at six in the evening => alarm_set 64800
        wake me at twelve thirty at night => alarm_set 1800
        set the thermostat to 1 000 =>
        set the thermostat to twenty point twenty five =>",
    );
}

#[test]
fn each_test_means_what_the_manual_says() {
    for (tests, expected) in [
        ("lamp dim", "r"),
        ("lamp !red", ""),
        ("?green=a ?red=b lamp", "r red"),
        ("(hall|red)=a", "r red"),
        ("[the hall=a] | red=a", "r hall"),
        ("[dim lamp]", ""),
        ("[dim ... lamp]", "r"),
        ("[lamp ... dim]", ""),
        ("[dim the ?big ?red lamp=a]", "r lamp"),
        ("[in the hall]=a", "r in"),
        ("[^ dim] [hall $]", "r"),
        ("[^ lamp]", ""),
        ("\"RED  lamp\"=a", "r RED lamp"),
        ("{deprel:obj}=a", "r lamp"),
        ("({} >case {word:in})=a", "r hall"),
        ("(lamp|hall) & !{deprel:obj}=a", "r hall"),
        ("the\n  # A comment.\n  @noun=a", "r lamp"),
        ("@both", "r red"),
    ] {
        let rules =
            format!("pattern noun: {{upos:NOUN}}\npattern both: dim red=a\naction r: {tests}");
        assert_eq!(
            summary(&english(&rules), "please dim the red lamp in the hall."),
            expected,
            "{tests}"
        );
    }
}

#[test]
fn a_phrase_in_one_rule_takes_no_negation_from_another() {
    let model = english("action on: lamp on\naction quiet (negated command): \"do not\" disturb");
    assert_summaries(
        &model,
        "do not turn the lamp on =>\ndo not disturb me => quiet",
    );
}

#[test]
fn a_list_of_a_thousand_is_ordinary() {
    let letter = |number: u32| char::from(b'a' + (number % 10) as u8);
    let entries = (0..1000).map(|it| {
        format!(
            "  room {}{}{}\n",
            letter(it / 100),
            letter(it / 10),
            letter(it)
        )
    });
    let model = english(&format!(
        "list place:\n{}action go: @place=place",
        String::from_iter(entries)
    ));
    let found = actions(&model, "go to Room JCA now");
    assert_eq!(found[0].slots[0].text, "Room JCA");
    assert_eq!(found[0].slots[0].span, Some(6..14));
    assert_eq!(found[0].slots[0].entry.as_deref(), Some("room jca"));
}

#[test]
fn a_long_sentence_loses_no_action_and_a_long_clause_gives_none() {
    let commands = Vec::from_iter((1..=40).map(|it| format!("set a timer for {it} seconds")));
    let expected = Vec::from_iter((1..=40).map(|it| format!("timer_start {it}")));
    assert_eq!(summary(&HOME, &commands.join(". ")), expected.join("; "));
    let long = format!(
        "never {}turn off the lights. Mute the speakers.",
        "really ".repeat(60)
    );
    assert_eq!(summary(&HOME, &long), "volume_mute");
}

#[test]
fn first_gives_each_clause_one_tree_rule_after_the_actions() {
    let rules = "verb: {upos:VERB}=it\nnoun: {upos:NOUN}=it\n";
    let text = "open the door and close the window";
    assert_eq!(
        summary(&shipped("en").with_rules(rules).unwrap(), text),
        "verb open; verb close"
    );
    assert_eq!(
        summary(&english(&format!("{rules}action shut: close")), text),
        "verb open; shut"
    );

    let folder = Folder::new().with("rules", "language en\naction a: door\naction b: open");
    let count = |flags| {
        folder
            .output(&format!("match --rules rules{flags}"), "open the door")
            .lines()
            .count()
    };
    assert_eq!([count(""), count(" --first")], [2, 1]);
}

#[test]
fn a_fault_has_its_line_and_column() {
    for (rules, place, cause) in [
        ("action a: go", "1: column 1", "language"),
        ("language xx", "1: column 10", "no language"),
        (
            "language en\naction a:\n  go @plce",
            "3: column 6",
            "`plce`",
        ),
        ("language en\naction a: ?go", "2: column 1", "neither"),
        (
            "language en\naction a: go !x=y",
            "2: column 15",
            "cannot be captured",
        ),
        (
            "language en\naction a (order): go",
            "2: column 11",
            "`command`",
        ),
        ("language en\naction a: [go on", "2: column 17", "`]`"),
        (
            "language en\naction a: ({}=x >obj {})",
            "2: column 11",
            "first word",
        ),
        ("list a: x -> 1, x -> 2", "1: column 17", "another value"),
        ("list value.numeral: one", "1: column 21", "its number"),
        ("list clause.nope: x", "1: column 6", "clause.negation"),
        ("pattern p: {} >obj @p", "1: column 20", "defined above"),
        (
            "language en\n  action a: [go ^]",
            "2: column 17",
            "comes first",
        ),
        ("light: lamp on", "1: column 8", "`action`"),
    ] {
        let error = shipped("en").with_rules(rules).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("line {place}:")) && error.contains(cause),
            "{rules}: {error}"
        );
    }
    let doubling = (1..60).map(|it| format!("pattern p{it}: @p{0} @p{0}\n", it - 1));
    let bombs = [
        format!("pattern p0: go\n{}", String::from_iter(doubling)),
        format!("pattern p: {}", "[".repeat(1 << 20)),
        format!("pattern p: [{}]", "?a ".repeat(99)),
    ];
    for rules in bombs {
        assert!(
            shipped("en")
                .with_rules(&rules)
                .unwrap_err()
                .to_string()
                .contains("limit")
        );
    }
}

#[test]
fn convert_keeps_and_replaces_both_kinds_of_rule() {
    let folder = Folder::new()
        .with("both", "language en\naction go: go\nany: {$}=a")
        .with("old", "other: {$}=a");
    folder.output("convert atis --rules both -o first", "");
    folder.output("convert first --precision f16 -o second", "");
    folder.output("convert second --rules old -o third", "");
    let rules = |name| {
        folder
            .output(&format!("inspect {name} --json"), "")
            .parse::<Value>()
            .unwrap()["rules"]
            .take()
    };
    assert_eq!(
        [rules("second"), rules("third")],
        [json!(["any", "go"]), json!(["other"])]
    );
}

#[test]
fn test_scores_rules_and_holds_a_figure() {
    let folder = Folder::new()
        .with("examples", example("lamp.jsonl"))
        .with("rules", example("lamp.rules"));
    let report: Value = folder
        .output("test examples --rules rules --json", "")
        .parse()
        .unwrap();
    let figures =
        ["intent", "frame", "false_actions", "right"].map(|name| report[name].as_f64().unwrap());
    assert_eq!(figures, [87.5, 87.5, 0.0, 90.0]);
    assert_eq!(report["failures"][0]["line"], 10);
    let quoted =
        r#"{"text": "set the lamp to half", "actions": [{"rule": "level", "level": "50"}]}"#;
    folder.output("test - --rules rules --at-least right=100", quoted);

    folder.output(
        "test examples --rules rules --at-least right=90 --at-most false_actions=0",
        "",
    );
    folder.refuses(
        "test examples --rules rules --at-least right=91",
        "",
        &["90", "below"],
    );
    folder.refuses(
        "test examples --rules rules --at-least confidence_auc=1",
        "",
        &["do not measure"],
    );
    folder.refuses(
        "test - --rules rules",
        "\n{\"text\": \"go\"}",
        &["line 2", "actions"],
    );
}

#[test]
fn generated_source_compiles_whatever_the_names() {
    let rules = "language en\nlist odd: \"*/ x \\\", ??/, \"a\u{202e}b\", 灯\naction a-b: @odd=9\naction a_b: go";
    let folder = Folder::new().with("rules", rules);
    let header = folder.output("names --rules rules --to c", "");
    let module = folder.output("names --rules rules --to rust", "");
    assert_eq!(
        [&header, &module].map(|source| source.matches(" = 0x").count()),
        [7, 7]
    );
    let folder = folder
        .with("names.h", header)
        .with(
            "main.c",
            "#include \"names.h\"\nint it = ENTRY_U706F ^ SLOT_9;\n",
        )
        .with("names.rs", module);
    cmd!(
        folder.shell,
        "cc -std=c99 -pedantic -Wall -Werror -c main.c"
    )
    .run()
    .unwrap();
    cmd!(
        folder.shell,
        "rustc --crate-type lib --emit metadata -D warnings names.rs"
    )
    .run()
    .unwrap();
}

#[test]
#[cfg_attr(not(commands), ignore = "needs ARCLET_COMMANDS")]
fn the_home_rules_keep_their_scores() {
    let folder = Folder::new().with("rules", example("home.rules"));
    let commands = std::env::var("ARCLET_COMMANDS").unwrap();
    for (file, bounds) in [
        (
            "home",
            "--at-least intent=92 --at-least frame=87 --at-most false_actions=0.15",
        ),
        ("grammar", "--at-least right=95"),
    ] {
        folder.output(
            &format!("test {commands}/{file}.jsonl --rules rules {bounds}"),
            "",
        );
    }
}
