//! Reads numbers, percentages, durations and times of day. The words for them are the rules' data.
//!
//! Every value is in thousandths, so that "twenty point five" needs no floating point.

use super::passage::{Passage, Stretch};
use super::program::ActionProgram;
use super::unit::digit;
use crate::format::Role::{self, *};
use crate::parsers::Analysis;

/// The lists that hold values.
pub(super) const KINDS: [Role; 4] = [Number, Percent, Duration, Time];

const ONE: i64 = 1000;
/// No number is read beyond this, so that no sum or product here can overflow.
const LARGEST: i64 = ONE * 1_000_000_000;
const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// "Four at night" is before dawn, and "six at night" after dusk.
const LAST_HOUR_OF_NIGHT: i64 = 5;
/// How many units may lie between a time and a word such as "evening" that bears on it.
const PART_OF_DAY_REACH: u8 = 5;

/// A place in a passage. A method that finds nothing to read leaves it where it was.
#[derive(Clone, Copy)]
pub(super) struct Reader<'r> {
    pub passage: &'r Passage,
    pub program: &'r ActionProgram<'r>,
    pub tree: &'r Analysis<'r>,
    /// The next unit.
    pub at: u8,
}

impl Reader<'_> {
    /// Whether any value could start here.
    pub fn is_promising(&self) -> bool {
        self.is_at_numeral()
            || self.text() == "-"
            || [Fraction, Article, Point, Minus, PercentBefore, NamedTime]
                .iter()
                .any(|&role| self.is_at(role))
    }

    /// Passes a run of numerals. It is read whole or not at all: a piece of it would be a wrong value.
    pub fn pass_numerals(&mut self) {
        while self.goes_on() || self.is_at(Fraction) {
            self.at += 1;
        }
    }

    fn is_at(&self, role: Role) -> bool {
        self.passage.may_have(role as u16) && self.passage.hit_at(self.at, role).is_some()
    }

    fn is_at_digits(&self) -> bool {
        self.text()
            .chars()
            .take(2)
            .enumerate()
            .any(|(place, it)| digit(it).is_some() && (place == 0 || self.text().starts_with('.')))
    }

    fn is_at_numeral(&self) -> bool {
        self.is_at_digits() || self.is_at(Numeral) || self.is_at(Scale)
    }

    /// Whether what is next would be more of a number, as in "1 000", "20,5" and "1e3".
    fn goes_on(&self) -> bool {
        let after = Self {
            at: self.at + 1,
            ..*self
        };
        let before = Self {
            at: self.at.wrapping_sub(1),
            ..*self
        };
        self.is_at_numeral()
            || (self.is_at(Point) && after.is_at_numeral())
            || (matches!(self.text().as_bytes(), b"," | b"/" | b"e")
                && before.is_at_digits()
                && after.is_at_digits())
    }

    /// A value of one of the [`KINDS`]. Durations are in seconds, and so are times, since midnight.
    pub fn value(&mut self, kind: Role) -> Option<i64> {
        self.attempt(match kind {
            Percent => Self::percent,
            Duration => Self::duration,
            Time => Self::time,
            _ => |reader| {
                reader
                    .attempt(Self::spoken_hundreds)
                    .or_else(|| reader.number())
            },
        })
    }

    #[inline(never)]
    fn attempt(&mut self, read: fn(&mut Self) -> Option<i64>) -> Option<i64> {
        let start = self.at;
        let value = read(self).filter(|value| value.unsigned_abs() <= LARGEST as u64);
        if value.is_none() {
            self.at = start;
        }
        value
    }

    fn text(&self) -> &str {
        self.passage
            .unit(self.at)
            .map_or("", |unit| unit.text(self.tree))
    }

    /// Passes a phrase that has this role, and gives its number, or 0.
    #[inline(never)]
    fn take(&mut self, role: Role) -> Option<i64> {
        if !self.passage.may_have(role as u16) {
            return None;
        }
        let hit = self.passage.hit_at(self.at, role)?;
        self.at = hit.at.end;
        Some(self.program.number(hit.meaning).unwrap_or(0))
    }

    fn skip(&mut self, role: Role) -> bool {
        self.take(role).is_some()
    }

    /// "-5", "twenty point five", "two and a half", "three quarters".
    fn number(&mut self) -> Option<i64> {
        // The hyphen of "5-10" is no sign.
        let before = Self {
            at: self.at.wrapping_sub(1),
            ..*self
        };
        let is_hyphen =
            self.text() == "-" && before.text().chars().next().and_then(digit).is_none();
        self.at += u8::from(is_hyphen);
        let sign = if is_hyphen || self.skip(Minus) { -1 } else { 1 };

        let start = self.at;
        let magnitude = match self.attempt(Self::fraction) {
            Some(fraction) => fraction,
            None => {
                let whole = self
                    .attempt(Self::cardinal)
                    .or_else(|| self.is_at(Point).then_some(0))?;
                let part = self
                    .attempt(Self::decimals)
                    .or_else(|| self.attempt(Self::and_fraction));
                whole + part.or_else(|| self.attempt(Self::ratio)).unwrap_or(0)
            }
        };
        (self.at > start && !self.goes_on()).then_some(sign * magnitude)
    }

    /// "one eighty", "three twenty five".
    fn spoken_hundreds(&mut self) -> Option<i64> {
        let hundreds = self
            .take(Numeral)
            .filter(|it| (ONE..10 * ONE).contains(it))?;
        { *self }.take(Numeral).filter(|&it| it >= 10 * ONE)?;
        let rest = self.whole_below(100).filter(|_| !self.goes_on())?;
        Some(100 * hundreds + rest * ONE)
    }

    /// "3/4".
    fn ratio(&mut self) -> Option<i64> {
        let numerator = self.digits()?;
        self.at += 1;
        let slash = Self {
            at: self.at - 1,
            ..*self
        };
        let denominator = self
            .digits()
            .filter(|&it| slash.text() == "/" && it > numerator && numerator > 0)?;
        (numerator * ONE).checked_div(denominator)
    }

    /// "20.5", "seventy five", "a hundred and ten", 二十五.
    fn cardinal(&mut self) -> Option<i64> {
        let mut value = self.attempt(Self::digits);
        // The next numeral must be below this: "five" goes on from "twenty", and not from "twelve".
        let mut room = if value.is_some() { 0 } else { LARGEST };
        if value.is_none() && self.skip(Article) {
            self.passage.hit_at(self.at, Scale)?;
        }
        loop {
            let before = self.at;
            let so_far = value.unwrap_or(0);
            if let Some(scale) = self.take(Scale).filter(|&scale| scale > ONE) {
                let count = so_far.checked_rem(scale)?;
                value = Some(so_far - count + times(if count == 0 { ONE } else { count }, scale)?);
                room = scale;
                continue;
            }
            self.at = before;
            if value.is_some() && room >= 100 * ONE {
                self.skip(Plus);
            }
            match self.take(Numeral) {
                Some(numeral) if numeral < room => {
                    value = Some(so_far + numeral);
                    room = match numeral {
                        // As in 一百零五.
                        0 if so_far > 0 => room,
                        20_000.. if numeral % (10 * ONE) == 0 => 10 * ONE,
                        _ => 0,
                    };
                }
                _ => {
                    self.at = before;
                    return value;
                }
            }
        }
    }

    /// "1,000.5". A comma that has not three digits after it is a decimal comma.
    fn digits(&mut self) -> Option<i64> {
        let mut characters = self.is_at_digits().then(|| self.text().chars())?;
        let mut value = 0;
        // What the next digit is worth, once the point is passed.
        let mut place: Option<u16> = None;
        while let Some(character) = characters.next() {
            let parts_thousands = || characters.clone().map_while(digit).count() == 3;
            match (character, place) {
                (',', None) if value > 0 && parts_thousands() => {}
                ('.' | ',', None) => place = Some(100),
                (_, None) if value > LARGEST => return None,
                (_, None) => value = 10 * value + ONE * i64::from(digit(character)?),
                (_, Some(worth)) => {
                    value += i64::from(worth * u16::from(digit(character)?));
                    place = Some(worth / 10);
                }
            }
        }
        self.at += 1;
        Some(value)
    }

    /// "point two five".
    fn decimals(&mut self) -> Option<i64> {
        self.take(Point)?;
        let mut value = None;
        let mut place: u16 = 100;
        while let Some(numeral) = self.attempt(Self::decimal_digit) {
            value = Some(value.unwrap_or(0) + times(numeral, place.into())?);
            place /= 10;
        }
        value
    }

    fn decimal_digit(&mut self) -> Option<i64> {
        self.take(Numeral)
            .or_else(|| self.digits())
            .filter(|&it| it < 10 * ONE)
    }

    /// "half", "a quarter", "three quarters".
    fn fraction(&mut self) -> Option<i64> {
        if let Some(ratio) = self.attempt(Self::ratio) {
            return Some(ratio);
        }
        let count = self.take(Numeral).or_else(|| self.attempt(Self::digits));
        if count.is_none() {
            self.skip(Article);
        }
        times(count.unwrap_or(ONE), self.take(Fraction)?).filter(|&it| it < ONE)
    }

    fn and_fraction(&mut self) -> Option<i64> {
        self.take(Plus)?;
        self.fraction()
    }

    /// "ten percent", 百分之十, and "half", which is 50.
    fn percent(&mut self) -> Option<i64> {
        if self.skip(PercentBefore) {
            return self.number();
        }
        let is_fraction = { *self }.fraction().is_some();
        let number = self.number()?;
        if self.skip(PercentAfter) {
            return Some(number);
        }
        is_fraction.then_some(100 * number)
    }

    /// "1 hour 5 minutes", "half a minute", "an hour and a quarter".
    fn duration(&mut self) -> Option<i64> {
        if !self.passage.may_have(TimeUnit as u16) {
            return None;
        }
        let (count, mut unit) = self.count_of_units()?;
        let mut total = times(count, unit)?;
        loop {
            let mut ahead = *self;
            ahead.skip(Plus);
            let mut further = ahead;
            match further.count_of_units() {
                Some((count, smaller)) if smaller < unit => {
                    total += times(count, smaller)?;
                    unit = smaller;
                    *self = further;
                }
                Some(_) => return Some(total),
                None => {
                    if let Some(fraction) = ahead.attempt(Self::fraction) {
                        total += times(fraction, unit)?;
                        *self = ahead;
                    } else if unit == MINUTE * ONE || unit == HOUR * ONE {
                        // As in "a minute thirty".
                        total += self
                            .attempt(|reader| reader.whole_below(60).filter(|_| !reader.goes_on()))
                            .unwrap_or(0)
                            * unit
                            / 60;
                    }
                    return Some(total);
                }
            }
        }
    }

    /// "a quarter of an hour", as the count and the unit.
    fn count_of_units(&mut self) -> Option<(i64, i64)> {
        let count = self.attempt(Self::number).filter(|&count| count >= 0);
        self.skip(Filler);
        let has_article = self.skip(Article);
        Some((count.or(has_article.then_some(ONE))?, self.take(TimeUnit)?))
    }

    /// "noon", "7:30 pm", "seven thirty", "a quarter to six", 三点半.
    fn time(&mut self) -> Option<i64> {
        if let Some(named) = self.take(NamedTime) {
            return Some(named);
        }
        let start = self.at;
        let offset = self.attempt(Self::minutes_from_the_hour);
        let mut seconds = match self
            .attempt(Self::digital_time)
            .or_else(|| self.attempt(Self::military_time))
        {
            Some(seconds) => seconds,
            None => {
                let hour = self.whole_below(25)?;
                self.skip(OClock);
                let minutes = offset.is_none().then(|| self.attempt(Self::minutes));
                hour * HOUR + minutes.flatten().unwrap_or(0)
            }
        };
        // Each is 0 for the morning, 12 for the rest of the day, and 24 for the night.
        let half = self.take(Meridiem).or_else(|| self.part_of_day(start));
        if let Some(hours) = half.filter(|_| (HOUR..13 * HOUR).contains(&seconds)) {
            seconds %= 12 * HOUR;
            let is_after_midnight = hours == 24 * ONE && seconds < LAST_HOUR_OF_NIGHT * HOUR;
            if hours > 0 && !is_after_midnight {
                seconds += 12 * HOUR;
            }
        }
        Some((seconds + offset.unwrap_or(0)).rem_euclid(DAY) * ONE)
    }

    /// A whole number, and not its thousandths.
    fn whole_below(&mut self, limit: i64) -> Option<i64> {
        let value = self.cardinal()?;
        (value % ONE == 0 && (0..limit * ONE).contains(&value)).then_some(value / ONE)
    }

    /// "7:30", in seconds.
    fn digital_time(&mut self) -> Option<i64> {
        let mut characters = self.text().chars();
        let mut hour = digit(characters.next()?)?;
        let mut next = characters.next()?;
        if let Some(second) = digit(next) {
            hour = 10 * hour + second;
            next = characters.next()?;
        }
        let minute = 10 * digit(characters.next()?)? + digit(characters.next()?)?;
        let is_time = matches!(next, ':' | '.') && characters.next().is_none();
        self.at += 1;
        (is_time && hour <= 24 && minute < 60)
            .then(|| i64::from(hour) * HOUR + i64::from(minute) * MINUTE)
    }

    /// "730" or "seven hundred and thirty", in seconds.
    fn military_time(&mut self) -> Option<i64> {
        let number = self.whole_below(2400)? as u16;
        let [hour, minute] = [number / 100, number % 100].map(i64::from);
        (hour > 0 && minute < 60).then_some(hour * HOUR + minute * MINUTE)
    }

    /// "thirty", "a quarter" or "ten minutes", in seconds.
    fn minutes(&mut self) -> Option<i64> {
        if let Some(fraction) = self.attempt(Self::fraction) {
            return Some(fraction * HOUR / ONE);
        }
        // As in 三点零五分.
        self.attempt(|reader| reader.take(Numeral).filter(|&it| it == 0));
        let minutes = self.whole_below(60)?;
        self.attempt(|reader| reader.take(TimeUnit).filter(|&it| it == MINUTE * ONE));
        Some(minutes * MINUTE)
    }

    /// "half past", "ten to", in seconds.
    fn minutes_from_the_hour(&mut self) -> Option<i64> {
        let seconds = self.minutes()?;
        // "Seven to eight" is a range, and no time.
        let is_round = seconds % (5 * MINUTE) == 0 && seconds < HOUR / 2;
        let sign = match self.skip(After) {
            true => 1,
            false if is_round && self.skip(Before) => -1,
            false => return None,
        };
        { *self }.whole_below(13).map(|_| sign * seconds)
    }

    /// That which is named nearest to a time that runs from `start` to here.
    fn part_of_day(&self, start: u8) -> Option<i64> {
        let distance =
            |at: Stretch| start.saturating_sub(at.end) + at.start.saturating_sub(self.at);
        let nearest = self
            .passage
            .hits(PartOfDay as u16)
            .min_by_key(|hit| distance(hit.at))?;
        self.program
            .number(nearest.meaning)
            .filter(|_| distance(nearest.at) <= PART_OF_DAY_REACH)
    }
}

/// The product of two values, unless it is too large.
fn times(first: i64, second: i64) -> Option<i64> {
    Some(first.checked_mul(second)? / ONE)
        .filter(|product| product.unsigned_abs() <= LARGEST as u64)
}
