//! Conventions of writing, as the patterns that a blob carries.
//!
//! A pattern lists atoms around a boundary, which is `|`. An atom is some conditions, parted by
//! commas. `a/b` asks for one of two facts, and `!` for none. An atom that starts with `+` touches
//! the one before it, one that starts with `~` does not, and `_` is any atom at all.
//!
//! A checkpoint holds only which conventions a model has. So a released one must keep its place in
//! the list, and its meaning.

use arclet_core::internal::character::Class;
use arclet_core::internal::format::Orthography;
use arclet_core::internal::segmenter::{Choices, Test, fact};

/// What a listed atom is, a bit for each role. They are the low half of its facts.
pub mod role {
    /// An abbreviation that may end a sentence, such as `etc`.
    pub const ABBREVIATION: u16 = 1;
    /// One that always leads on to more, such as `Mrs`.
    pub const LEADING: u16 = 1 << 1;
    /// A word that is an abbreviation only before a number, such as `No`.
    pub const BEFORE_NUMBER: u16 = 1 << 2;
    /// All the kinds of abbreviation.
    pub const ANY_ABBREVIATION: u16 = ABBREVIATION | LEADING | BEFORE_NUMBER;
    /// A word that has a capital only when it starts a sentence, such as `he`.
    pub const STARTER: u16 = 1 << 3;
    /// Letters that are part of the number before them, such as `th`.
    pub const NUMBER_SUFFIX: u16 = 1 << 4;
    /// Letters whose apostrophe is no quotation mark, such as the `ll` of `'ll`.
    pub const ELISION: u16 = 1 << 5;
}

/// The other roles, each with the marks that have it.
const MARKS: [(&str, &str); 10] = [
    ("period", "."),
    ("comma", ","),
    ("colon", ":"),
    ("stop", "!?。！？"),
    ("parenthesis", ")"),
    ("apostrophe", "'"),
    ("quote", "\""),
    ("dash", "–—"),
    ("sign", "-*+·"),
    ("bullet", "•‣⁃◦▪■●"),
];
const FIRST_MARK_ROLE: u16 = role::ELISION << 1;

/// Each mark that the patterns name, with its role.
pub(crate) fn marks() -> impl Iterator<Item = (char, u16)> {
    let with_roles = |(number, (_, marks)): (usize, (&str, &'static str))| {
        marks
            .chars()
            .map(move |mark| (mark, FIRST_MARK_ROLE << number))
    };
    MARKS.into_iter().enumerate().flat_map(with_roles)
}

/// Patterns, each with the boundaries that it allows. The first that fits decides.
type Convention = &'static [(&'static str, Choices)];

/// How many conventions there are. A set of them has a bit for each.
pub const COUNT: usize = ALL.len();
/// The bit of the convention that parts a number from its unit.
pub const UNITS: u16 = 1 << 3;
/// The bit of the convention that reads the lists of abbreviations.
pub const ABBREVIATIONS: u16 = 1 << 6;

const _: () = assert!(Orthography::SMALL_LETTERS == 1 << 10);

const ALL: [Convention; 11] = [
    // A comma is a word. These come first because they are the commonest, and save the most time.
    &[
        ("comma | ~lower", Choices::TOKEN),
        ("lower/upper | +comma ~_", Choices::TOKEN),
    ],
    // `101.5`, `1,000`, `10:30` and `.5` are each one word.
    &[
        ("number | +period +number", Choices::JOIN),
        ("number | +comma +number,three", Choices::JOIN),
        ("number | +colon +number,two", Choices::JOIN),
        ("number +period | +number", Choices::JOIN),
        ("number +comma | +number,three", Choices::JOIN),
        ("number +colon | +number,two", Choices::JOIN),
        ("~period | +number", Choices::JOIN),
    ],
    // So is `my-site.example.org`.
    &[
        ("in-domain,lower/upper/number | +_", Choices::JOIN),
        ("lower/upper/number +in-domain | +_", Choices::JOIN),
    ],
    // `12km` is two words. `12th` is one, and `4x4` and `mp3s` may be.
    &[
        ("in-number,number | +lower/upper +number", Choices::ANY),
        ("in-number,number | +suffix", Choices::JOIN),
        ("in-number,number | +lower/upper", Choices::TOKEN),
    ],
    // No sentence ends between `《` and `》`.
    &[("in-title |", Choices::WITHIN_SENTENCE)],
    // An item of a list starts a sentence, and its marker is none.
    &[
        ("nothing bullet |", Choices::TOKEN),
        ("nothing sign/dash | ~_", Choices::TOKEN),
        (
            "nothing number,one/two +period/parenthesis | ~_",
            Choices::TOKEN,
        ),
        ("| ~bullet", Choices::SENTENCE),
        ("| line,sign/dash ~_", Choices::SENTENCE),
        (
            "| line,number,one/two +period/parenthesis ~_",
            Choices::SENTENCE,
        ),
    ],
    // `Mrs.`, `U.S.`, the `J.` of a name and the `No.` of `No. 5` keep their periods.
    &[
        ("lower/upper | +period +period", Choices::ANY),
        ("abbreviation/leading | +period", Choices::JOIN),
        ("one,lower/upper | +period +one,lower/upper", Choices::JOIN),
        (
            "period +one,lower/upper,!word-start | +period",
            Choices::JOIN,
        ),
        ("~one,upper | +period upper,!starter", Choices::JOIN),
        ("before-number | +period number", Choices::JOIN),
        ("before-number | +period", Choices::TOKEN),
        // A word that kept its period ends a sentence only before a capital.
        (
            "before-number +period,word-start | upper",
            Choices::SENTENCE,
        ),
        (
            "one/abbreviation,lower/upper +period,!word-start | +one,lower/upper",
            Choices::JOIN,
        ),
        ("leading +period,!word-start | !mark", Choices::TOKEN),
        (
            "lower/upper +period,!word-start | ~lower/caseless/number",
            Choices::TOKEN,
        ),
        (
            "lower/upper +period,!word-start | ~upper,starter",
            Choices::SENTENCE,
        ),
        ("~one,upper +period,!word-start | upper", Choices::TOKEN),
    ],
    // An emoji is a word, of the sentence that it follows. One that starts a line may be a bullet.
    &[
        ("flag,word-start | +flag", Choices::JOIN),
        ("!mark | +period/stop emoji", Choices::TOKEN),
        ("| emoji,!line", Choices::TOKEN),
        ("nothing emoji |", Choices::TOKEN),
        ("period/stop emoji | upper/caseless", Choices::SENTENCE),
        (
            "period/stop emoji emoji | upper/caseless",
            Choices::SENTENCE,
        ),
        ("emoji |", Choices::TOKEN_OR_SENTENCE),
    ],
    // `10–12` is three words. Two dashes together may be one.
    &[
        ("!dash | +dash", Choices::TOKEN),
        ("dash | +!dash", Choices::TOKEN),
    ],
    // A quotation mark is a word, and so is the apostrophe of a plural.
    &[
        ("quote | mark,!quote", Choices::APART),
        ("mark,!quote | quote", Choices::APART),
        ("apostrophe | mark,!apostrophe", Choices::APART),
        ("mark,!apostrophe | apostrophe", Choices::APART),
        ("~apostrophe | lower/upper,!elision", Choices::APART),
        ("mark apostrophe | lower/upper,!elision", Choices::APART),
        ("!mark | apostrophe ~_", Choices::APART),
        ("!mark | apostrophe mark", Choices::APART),
    ],
    // `Orthography::SMALL_LETTERS`, which the core knows itself.
    &[],
];

/// The tests that stand for a set of conventions.
pub(crate) fn tests(conventions: u16) -> Vec<Test> {
    let chosen = (0..COUNT).filter(|number| conventions >> number & 1 != 0);
    let patterns = chosen.flat_map(|number| ALL[number]);
    patterns
        .flat_map(|&(pattern, choices)| compile(pattern, choices))
        .collect()
}

fn compile(pattern: &str, choices: Choices) -> Vec<Test> {
    let (before, after) = pattern.split_once('|').expect("a pattern has a boundary");
    let before = (0..3).rev().zip(before.split_whitespace().rev());
    let after = (3..).zip(after.split_whitespace());
    let mut tests = Vec::new();
    for (atom, conditions) in before.chain(after) {
        let (gap, conditions) = match conditions.split_at(1) {
            ("+", rest) => ("tight", rest),
            ("~", rest) => ("!tight", rest),
            _ => ("_", conditions),
        };
        let conditions = conditions.split(',').chain([gap]);
        tests.extend(conditions.filter_map(|condition| test(atom, condition)));
    }

    // What is asked for is rarer than what is ruled out, and so is the sooner to fail.
    tests.sort_by_key(|test| test.has_one == 0);
    for (test, later) in tests.iter_mut().rev().zip(0..) {
        test.skip = later;
        test.choices = if later == 0 { choices.0 } else { 0 };
    }
    tests
}

fn test(atom: u8, condition: &str) -> Option<Test> {
    let condition = match condition {
        "_" => return None,
        "nothing" => "!lower/upper/caseless/number/mark",
        other => other,
    };
    let names = condition.trim_start_matches('!');
    Some(Test {
        facts: names.split('/').map(fact_named).sum(),
        atom,
        has_one: u8::from(names == condition),
        skip: 0,
        choices: 0,
    })
}

fn fact_named(name: &str) -> u32 {
    let class = |class| fact::CLASS << class as u32;
    match name {
        "lower" => class(Class::Lower),
        "upper" => class(Class::Upper),
        "caseless" => class(Class::Caseless),
        "number" => class(Class::Number),
        "mark" => class(Class::Other),
        "one" => fact::LENGTH,
        "two" => fact::LENGTH << 1,
        "three" => fact::LENGTH << 2,
        "tight" => fact::TIGHT,
        "emoji" => fact::EMOJI,
        "flag" => fact::FLAG,
        "line" => fact::LINE,
        "word-start" => fact::WORD_START,
        "in-number" => fact::IN_NUMBER,
        "in-domain" => fact::IN_DOMAIN,
        "in-title" => fact::IN_TITLE,
        "abbreviation" => role::ABBREVIATION.into(),
        "leading" => role::LEADING.into(),
        "before-number" => role::BEFORE_NUMBER.into(),
        "starter" => role::STARTER.into(),
        "suffix" => role::NUMBER_SUFFIX.into(),
        "elision" => role::ELISION.into(),
        _ => {
            let number = MARKS.iter().position(|&(known, _)| known == name);
            (FIRST_MARK_ROLE << number.expect("the patterns name only facts")).into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_its_tests_and_only_the_last_decides() {
        let test = |facts, atom, has_one, skip, choices| Test {
            facts,
            atom,
            has_one,
            skip,
            choices,
        };
        assert_eq!(
            compile("~emoji | flag/line", Choices::JOIN),
            [
                test(fact::EMOJI, 2, 1, 2, 0),
                test(fact::FLAG | fact::LINE, 3, 1, 1, 0),
                test(fact::TIGHT, 2, 0, 0, Choices::JOIN.0),
            ]
        );
    }

    #[test]
    fn the_named_bits_are_those_of_their_conventions() {
        let asks_for = |set, role: u16| tests(set).iter().any(|test| test.facts == u32::from(role));
        assert!(asks_for(UNITS, role::NUMBER_SUFFIX) && !asks_for(!UNITS, role::NUMBER_SUFFIX));
        assert!(asks_for(ABBREVIATIONS, role::LEADING) && !asks_for(!ABBREVIATIONS, role::LEADING));
    }
}
