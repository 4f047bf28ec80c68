//! Lists of phrases.

use std::collections::{BTreeSet, HashMap};

use arclet_core::internal::actions::Spelling;
use arclet_core::internal::format::{FIRST_LIST, Phrase, Role};
use indexmap::{IndexMap, IndexSet};

use super::fault::{Fault, Outcome};
use super::scanner::Scanner;

/// With these, every number of a list or a meaning has 16 bits.
const MOST_PHRASES: usize = 50_000;
const MOST_LISTS: usize = 10_000;
const LONGEST_PHRASE: usize = 64;
/// The core has room for only so many hits at one word.
const MOST_LISTS_A_PHRASE: usize = 24;

/// The lists that the core fills.
const VALUES: [(&str, Role); 4] = [
    ("number", Role::Number),
    ("percent", Role::Percent),
    ("duration", Role::Duration),
    ("time", Role::Time),
];

/// The lists that the core reads, and whether their phrases must have numbers.
const ROLES: [(&str, Role, bool); 32] = [
    ("clause.opener", Role::Opener, false),
    ("clause.request", Role::Request, false),
    ("clause.question", Role::Question, false),
    ("clause.question-mark", Role::QuestionMark, false),
    ("clause.past", Role::Past, false),
    ("clause.report", Role::Report, false),
    ("clause.condition", Role::Condition, false),
    ("clause.negation", Role::Negation, false),
    ("clause.cease", Role::Cease, false),
    ("clause.aside", Role::Aside, false),
    ("clause.and", Role::And, false),
    ("clause.or", Role::Or, false),
    ("clause.but", Role::But, false),
    ("clause.stop", Role::Stop, false),
    ("clause.pronoun", Role::Pronoun, false),
    ("value.numeral", Role::Numeral, true),
    ("value.scale", Role::Scale, true),
    ("value.fraction", Role::Fraction, true),
    ("value.article", Role::Article, false),
    ("value.point", Role::Point, false),
    ("value.minus", Role::Minus, false),
    ("value.plus", Role::Plus, false),
    ("value.percent-after", Role::PercentAfter, false),
    ("value.percent-before", Role::PercentBefore, false),
    ("value.unit", Role::TimeUnit, true),
    ("value.filler", Role::Filler, false),
    ("value.named-time", Role::NamedTime, true),
    ("value.meridiem", Role::Meridiem, true),
    ("value.part-of-day", Role::PartOfDay, true),
    ("value.oclock", Role::OClock, false),
    ("value.after", Role::After, false),
    ("value.before", Role::Before, false),
];

/// What a phrase stands for.
#[derive(Clone, PartialEq)]
enum Meaning {
    /// In thousandths.
    Number(i32),
    Entry(String),
}

#[derive(Default)]
struct List {
    number: u16,
    /// By the phrases' hashes.
    meanings: IndexMap<u32, Meaning>,
    needs_numbers: bool,
    /// A list that nothing uses takes no flash, and nor do the entries of one that nothing captures.
    is_used: bool,
    is_captured: bool,
}

/// The lists of a file.
pub(super) struct Lists {
    /// By their names. Those of words that stand in a rule have names that no author can write.
    lists: IndexMap<String, List>,
    next_number: u16,
    /// The length of each phrase, and how many lists have it.
    phrases: HashMap<u32, (usize, usize)>,
    count: usize,
}

/// The lists, as a blob has them.
#[derive(Default)]
pub(super) struct Lexicon {
    pub phrases: Vec<Phrase>,
    pub longest_phrase: u8,
    pub numbers: Vec<i32>,
    pub entries: IndexSet<String>,
}

impl Lists {
    pub fn new() -> Self {
        let values = VALUES.map(|(name, role)| (name, role, false));
        let list = |(name, role, needs_numbers): (&str, Role, bool)| {
            (
                name.into(),
                List {
                    number: role as u16,
                    needs_numbers,
                    is_used: true,
                    ..List::default()
                },
            )
        };
        Self {
            lists: values.into_iter().chain(ROLES).map(list).collect(),
            next_number: FIRST_LIST,
            phrases: HashMap::new(),
            count: 0,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.lists.contains_key(name)
    }

    /// Reads the entries of `list NAME:`, and adds them to any that the list has.
    pub fn read(&mut self, name: &str, offset: usize, scanner: &mut Scanner) -> Outcome<()> {
        let fault = |problem| Err(Fault::at(offset, problem));
        if VALUES.iter().any(|(known, _)| *known == name) {
            return fault(format!("`@{name}` is built in; give the list another name"));
        }
        if !self.has(name) && (name.starts_with("clause.") || name.starts_with("value.")) {
            let known = ROLES.map(|(name, ..)| name).join(" ");
            return fault(format!("a language has no list `{name}`; it has {known}"));
        }
        let list = self.place_of(name, offset)?;
        if scanner.is_at_end() {
            return scanner.fail("expected a phrase");
        }
        while !scanner.is_at_end() {
            let start = scanner.at;
            if scanner.eat("@") {
                let other = scanner.name("the name of a list")?;
                let Some(other) = self.lists.get(other).filter(|it| !it.meanings.is_empty()) else {
                    return Err(Fault::at(
                        start,
                        format!("no list of phrases `{other}` is defined above"),
                    ));
                };
                for (hash, meaning) in other.meanings.clone() {
                    self.insert(list, hash, meaning, start)?;
                }
            } else {
                self.read_entry(list, scanner)?;
            }
            // A comma or the end of a line parts two entries.
            let has_ended = scanner
                .raw_rest()
                .trim_start_matches([' ', '\t'])
                .starts_with(['\n', '#']);
            if !(scanner.eat(",") || scanner.eat("，") || has_ended || scanner.is_at_end()) {
                return scanner.fail("expected `,`; `=` joins synonyms, and a phrase with a sign in it goes in quotes");
            }
        }
        Ok(())
    }

    /// Reads `phrase = synonym = synonym -> value`. The value may be left out, and is then the phrase.
    fn read_entry(&mut self, list: usize, scanner: &mut Scanner) -> Outcome<()> {
        let is_next = |scanner: &Scanner, sign| {
            scanner
                .raw_rest()
                .trim_start_matches([' ', '\t'])
                .starts_with(sign)
        };
        let mut synonyms = vec![phrase(scanner)?];
        while is_next(scanner, "=") {
            scanner.expect("=")?;
            synonyms.push(phrase(scanner)?);
        }
        let mut meaning = Meaning::Entry(plain(synonyms[0].0));
        if is_next(scanner, "->") {
            scanner.expect("->")?;
            let (value, offset) = phrase(scanner)?;
            meaning = meaning_of(value).map_err(|problem| Fault::at(offset, problem))?;
        }
        for (text, offset) in synonyms {
            let hash = self.hash_of(text, offset)?;
            self.insert(list, hash, meaning.clone(), offset)?;
        }
        Ok(())
    }

    /// The number of a list that a rule names, if there is such a list.
    pub fn use_named(&mut self, name: &str, is_captured: bool) -> Option<u16> {
        let list = self.lists.get_mut(name)?;
        list.is_used = true;
        list.is_captured |= is_captured;
        Some(list.number)
    }

    /// The number of the list of these phrases, which stand in a rule at `offset`.
    pub fn use_words(
        &mut self,
        words: &BTreeSet<&str>,
        is_captured: bool,
        offset: usize,
    ) -> Outcome<u16> {
        let list = self.place_of(&format!("{words:?}"), offset)?;
        for word in words {
            let hash = self.hash_of(word, offset)?;
            if !self.lists[list].meanings.contains_key(&hash) {
                self.insert(list, hash, Meaning::Entry(plain(word)), offset)?;
            }
        }
        let list = &mut self.lists[list];
        list.is_used = true;
        list.is_captured |= is_captured;
        Ok(list.number)
    }

    fn place_of(&mut self, name: &str, offset: usize) -> Outcome<usize> {
        if let Some(place) = self.lists.get_index_of(name) {
            return Ok(place);
        }
        if self.lists.len() == MOST_LISTS {
            return Err(Fault::at(
                offset,
                format!("there are more than the limit of {MOST_LISTS} lists"),
            ));
        }
        let list = List {
            number: self.next_number,
            ..List::default()
        };
        self.next_number += 1;
        Ok(self.lists.insert_full(name.into(), list).0)
    }

    fn hash_of(&mut self, text: &str, offset: usize) -> Outcome<u32> {
        let Spelling { hash, length } = Spelling::EMPTY.extended(text);
        let problem = match length {
            0 => "a phrase needs more than spaces, hyphens and apostrophes".into(),
            1..=LONGEST_PHRASE => {
                self.phrases.entry(hash).or_insert((length, 0));
                return Ok(hash);
            }
            _ => format!("the phrase is longer than the limit of {LONGEST_PHRASE} characters"),
        };
        Err(Fault::at(offset, problem))
    }

    fn insert(&mut self, list: usize, hash: u32, meaning: Meaning, offset: usize) -> Outcome<()> {
        let list = &mut self.lists[list];
        let (_, lists) = self.phrases.entry(hash).or_default();
        let problem = match (list.meanings.get(&hash), &meaning) {
            (_, Meaning::Entry(_)) if list.needs_numbers => {
                "a phrase of this list needs its number, as in `two -> 2`".into()
            }
            // "Wi-Fi" and "wifi" are one phrase, and need not be said to be synonyms.
            (Some(Meaning::Entry(known)), Meaning::Entry(new))
                if Spelling::EMPTY.extended(known).hash == Spelling::EMPTY.extended(new).hash =>
            {
                return Ok(());
            }
            (Some(known), _) if *known == meaning => return Ok(()),
            (Some(_), _) => "the list has this phrase already, with another value".into(),
            _ if *lists == MOST_LISTS_A_PHRASE => {
                format!("the phrase is in more than the limit of {MOST_LISTS_A_PHRASE} lists")
            }
            _ if self.count == MOST_PHRASES => {
                format!("the lists have more than the limit of {MOST_PHRASES} phrases")
            }
            _ => {
                list.meanings.insert(hash, meaning);
                *lists += 1;
                self.count += 1;
                return Ok(());
            }
        };
        Err(Fault::at(offset, problem))
    }

    pub fn finish(self) -> Lexicon {
        let used = || self.lists.values().filter(|list| list.is_used);
        let meanings = used().flat_map(|list| list.meanings.values());
        let numbers: IndexSet<_> = meanings
            .filter_map(|meaning| match meaning {
                Meaning::Number(number) => Some(*number),
                Meaning::Entry(_) => None,
            })
            .collect();

        let mut lexicon = Lexicon::default();
        for list in used() {
            for (&hash, meaning) in &list.meanings {
                let meaning = match meaning {
                    Meaning::Number(number) => numbers.get_index_of(number),
                    Meaning::Entry(entry) if list.is_captured => {
                        Some(numbers.len() + lexicon.entries.insert_full(entry.clone()).0)
                    }
                    Meaning::Entry(_) => None,
                };
                lexicon.phrases.push(Phrase {
                    hash,
                    list: list.number,
                    meaning: meaning.map_or(u16::MAX, |it| it as u16),
                });
                lexicon.longest_phrase = lexicon.longest_phrase.max(self.phrases[&hash].0 as u8);
            }
        }
        lexicon.phrases.sort_unstable();
        lexicon.numbers = numbers.into_iter().collect();
        lexicon
    }
}

/// A phrase of a list, and its offset. It needs quotes only if it has one of the signs that end it.
fn phrase<'p>(scanner: &mut Scanner<'p>) -> Outcome<(&'p str, usize)> {
    let rest = scanner.rest();
    let offset = scanner.at;
    if let Some(quoted) = scanner.quoted()? {
        return Ok((quoted, offset));
    }
    let text = rest
        .split([',', '，', '=', '#', '"', '@', '|', '>', '\n'])
        .next()
        .unwrap_or_default();
    let is_before_arrow = rest[text.len()..].starts_with('>');
    let text = text
        .strip_suffix('-')
        .filter(|_| is_before_arrow)
        .unwrap_or(text);
    scanner.at += text.len();
    match text.trim_end() {
        "" => scanner.fail("expected a phrase"),
        text => Ok((text, offset)),
    }
}

/// With one space between its words.
fn plain(phrase: &str) -> String {
    Vec::from_iter(phrase.split_whitespace()).join(" ")
}

/// What follows `->`: a number, or else a name.
fn meaning_of(value: &str) -> Result<Meaning, &'static str> {
    let is_number = value
        .chars()
        .all(|next| next.is_ascii_digit() || matches!(next, '-' | '.'));
    let Some(number) = value.parse::<f64>().ok().filter(|_| is_number) else {
        return Ok(Meaning::Entry(plain(value)));
    };
    let decimals = value
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len());
    match i32::try_from((1000.0 * number).round() as i64) {
        Ok(thousandths) if decimals <= 3 => Ok(Meaning::Number(thousandths)),
        _ => Err("a number in a list has at most three decimals, and is at most two million"),
    }
}
