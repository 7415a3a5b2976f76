//! The time that an English question names: "yesterday", "in March", "before the migration".

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use crate::markdown::date;

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];
/// How many years back and ahead a date without a year is looked for.
const YEARS_BACK: i16 = 30;
const YEARS_AHEAD: i16 = 10;
const MOST_EVENT_WORDS: usize = 8;

/// A first and a last day.
pub type Days = (Date, Date);

#[derive(Debug, PartialEq)]
pub enum When {
    /// What it can mean, the likeliest first: "in March" is a March of any year.
    Days(Vec<Days>),
    /// These bytes of the query name what happened.
    Before(Range<usize>),
    After(Range<usize>),
}

#[derive(Debug, PartialEq)]
pub struct Phrase {
    pub when: When,
    /// The bytes that only say when. A month or a date is none, since notes spell those out too.
    pub span: Range<usize>,
}

struct Word {
    text: String,
    span: Range<usize>,
}

/// The first phrase of `query` that names a time.
pub fn find(query: &str, today: Date) -> Option<Phrase> {
    let words: Vec<Word> =
        (query.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()))
            .map(|word| {
                let start = word.as_ptr().addr() - query.as_ptr().addr();
                Word { text: word.to_lowercase(), span: start..start + word.len() }
            })
            .collect();
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    let is_past = texts
        .iter()
        .any(|it| ["did", "was", "were", "had", "used", "happened", "changed"].contains(it));
    // "We deploy on Friday" is any Friday.
    let is_habit = |at: usize| !is_past && texts[at] == "on";
    let dated = (0..words.len()).filter(|&at| !is_habit(at)).find_map(|at| {
        let before = at.checked_sub(1).map_or("", |at| texts[at]);
        let (span, mut days) = match relative(before, &texts[at..], today) {
            Some((count, days)) => {
                (words[at].span.start..words[at + count - 1].span.end, vec![days])
            }
            None => (0..0, absolute(before, &texts[at..], today)?),
        };
        for (first, last) in &mut days {
            (*first, *last) = match before {
                "since" => (*first, Date::MAX),
                "after" => (last.tomorrow().ok()?, Date::MAX),
                "before" => (Date::MIN, first.yesterday().ok()?),
                "until" => (Date::MIN, *last),
                _ => (*first, *last),
            };
        }
        Some(Phrase { when: When::Days(days), span })
    });
    dated.or_else(|| event(query, &words).filter(|_| is_past))
}

/// A time that is counted from today, with how many of `words` name it.
fn relative(before: &str, words: &[&str], today: Date) -> Option<(usize, Days)> {
    let back = |days: i64| today.checked_sub(days.days()).ok();
    let since_monday = i64::from(today.weekday().to_monday_zero_offset());
    let month = |day: Date| (day.first_of_month(), day.last_of_month());
    let year = |day: Date| (day.first_of_year(), day.last_of_year());
    let weekday = |name: &str| {
        let number = WEEKDAYS.iter().position(|it| *it == name)?;
        today.nth_weekday(-1, Weekday::from_monday_zero_offset(number as i8).ok()?).ok()
    };
    Some(match words {
        ["day", "before", "yesterday", ..] => (3, (back(2)?, back(2)?)),
        ["today" | "tonight", ..] => (1, (today, today)),
        ["this", "morning" | "afternoon" | "evening", ..] => (2, (today, today)),
        ["yesterday", ..] => (1, (back(1)?, back(1)?)),
        ["last", "night", ..] => (2, (back(1)?, today)),
        ["this", "week", ..] => (2, (back(since_monday)?, today)),
        ["this", "month", ..] => (2, month(today)),
        ["this", "year", ..] => (2, year(today)),
        ["last" | "past", "weekend", ..] => (2, (back(since_monday + 2)?, back(since_monday + 1)?)),
        // "In the last week" ends today, and "last week" on Sunday.
        ["last" | "previous", "week", ..] if before != "the" => {
            (2, (back(since_monday + 7)?, back(since_monday + 1)?))
        }
        ["last" | "previous", "month", ..] if before != "the" => {
            (2, month(back(today.day().into())?))
        }
        ["last" | "previous", "year", ..] if before != "the" => {
            (2, year(back(today.day_of_year().into())?))
        }
        ["last" | "on", name, ..] if WEEKDAYS.contains(name) => {
            (2, (weekday(name)?, weekday(name)?))
        }
        [name, ..] if before == "since" && WEEKDAYS.contains(name) => (1, (weekday(name)?, today)),
        ["last" | "past", rest @ ..] => {
            let (count, number, unit) =
                length(rest).or_else(|| Some((1, 1, days_in(rest.first()?)?)))?;
            (1 + count, (back(number * unit)?, today))
        }
        _ => {
            let (count, number, unit) =
                length(words).filter(|it| words.get(it.0) == Some(&"ago"))?;
            // People round: "two weeks ago" is anything nearer to two than to one or three.
            let slack = if words.contains(&"few") { unit * 2 } else { unit / 2 };
            (count + 1, (back(number * unit + slack)?, back(number * unit - slack)?))
        }
    })
}

/// "Three weeks" as the count of its words, its number and the days in its unit.
fn length(words: &[&str]) -> Option<(usize, i64, i64)> {
    let (count, number) = match words {
        ["couple", "of", ..] => (2, 2),
        ["couple", ..] => (1, 2),
        ["few", ..] => (1, 3),
        ["a", ..] => (1, 1),
        [word, ..] => match NUMBERS.iter().position(|it| it == word) {
            Some(at) => (1, at as i64 + 1),
            None => (1, word.parse::<u16>().ok().filter(|it| *it < 1000)?.into()),
        },
        [] => return None,
    };
    Some((count + 1, number, days_in(words.get(count)?)?))
}

fn days_in(unit: &str) -> Option<i64> {
    let units = [("day", 1), ("week", 7), ("month", 30), ("year", 365)];
    units.iter().find(|(name, _)| *name == unit.trim_end_matches('s')).map(|(_, days)| *days)
}

/// A day, a month or a year by its name.
fn absolute(before: &str, words: &[&str], today: Date) -> Option<Vec<Days>> {
    let year = |word: &str| word.parse::<i16>().ok().filter(|it| (1970..2200).contains(it));
    let day = |word: &str| word.trim_end_matches(char::is_alphabetic).parse::<i8>().ok();
    // "May" and "march" are verbs too, and a number may be a port.
    let is_led = ["in", "on", "during", "since", "before", "after", "until", "last", "from", "of"]
        .contains(&before);
    let (own_year, month, day) = match *words {
        [y, m, d, ..] if year(y).is_some() && day(m).and(day(d)).is_some() => {
            (year(y), day(m)?, day(d))
        }
        [d, "of", m, ref rest @ ..] | [d, m, ref rest @ ..]
            if day(d).and(date::month(m)).is_some() =>
        {
            (rest.first().and_then(|it| year(it)), date::month(m)?, day(d))
        }
        [m, ref rest @ ..] if is_led && date::month(m).is_some() => (
            rest.iter().take(2).find_map(|it| year(it)),
            date::month(m)?,
            rest.first().and_then(|it| day(it)),
        ),
        [y, ..] if is_led && before != "on" => {
            let first = Date::new(year(y)?, 1, 1).ok()?;
            return Some(vec![(first, first.last_of_year())]);
        }
        _ => return None,
    };
    let in_year = |year: i16| {
        let first = Date::new(year, month, day.unwrap_or(1)).ok()?;
        Some((first, if day.is_some() { first } else { first.last_of_month() }))
    };
    let latest = today.year() - i16::from(in_year(today.year()).is_some_and(|it| it.0 > today));
    let years = (latest - YEARS_BACK..=latest).rev().chain(latest + 1..latest + YEARS_AHEAD);
    let days: Vec<Days> = match own_year {
        Some(year) => in_year(year).into_iter().collect(),
        None => years.filter_map(in_year).collect(),
    };
    (!days.is_empty()).then_some(days)
}

/// "Before the migration", in a question about the past. In "run the tests before the release",
/// it is no time.
fn event(query: &str, words: &[Word]) -> Option<Phrase> {
    let is_one_of = |word: &Word, list: &[&str]| list.contains(&word.text.as_str());
    let at = words.windows(3).position(|run| {
        is_one_of(&run[0], &["before", "after", "since"])
            && is_one_of(&run[1], &["the", "we", "i", "our", "my"])
    })?;
    let is_joined =
        |pair: &&[Word]| !query[pair[0].span.end..pair[1].span.start].contains([',', '?', ';']);
    let count = words[at..].windows(2).take(MOST_EVENT_WORDS).take_while(is_joined).count();
    let named = words[at + 1].span.start..words[at + count.max(1)].span.end;
    let span = words[at].span.start..named.end;
    Some(Phrase {
        when: if words[at].text == "before" { When::Before(named) } else { When::After(named) },
        span,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Wednesday.
    const TODAY: Date = Date::constant(2031, 5, 14);

    #[test]
    fn phrases_name_their_days() {
        for (query, expected) in [
            ("what broke yesterday?", "2031-05-13 2031-05-13"),
            ("the day before yesterday", "2031-05-12 2031-05-12"),
            ("Last week's outage", "2031-05-05 2031-05-11"),
            ("in the last week", "2031-05-07 2031-05-14"),
            ("last month", "2031-04-01 2031-04-30"),
            ("in the past 3 days", "2031-05-11 2031-05-14"),
            ("two weeks ago", "2031-04-27 2031-05-03"),
            ("what broke, and what was done on Friday", "2031-05-09 2031-05-09"),
            ("in March", "2031-03-01 2031-03-31"),
            ("in September", "2030-09-01 2030-09-30"),
            ("in March 2029", "2029-03-01 2029-03-31"),
            ("on 3rd of May", "2031-05-03 2031-05-03"),
            ("on May 3, 2030", "2030-05-03 2030-05-03"),
            ("since 2031-02-01", "2031-02-01 9999-12-31"),
            ("before last week", "-009999-01-01 2031-05-04"),
        ] {
            let Some(Phrase { when: When::Days(days), .. }) = find(query, TODAY) else {
                panic!("{query}")
            };
            assert_eq!(format!("{} {}", days[0].0, days[0].1), expected, "{query}");
        }
    }

    #[test]
    fn an_event_is_a_time_only_in_the_past() {
        let query = "before the big migration, what did we use?";
        let Some(Phrase { when: When::Before(named), .. }) = find(query, TODAY) else { panic!() };
        assert_eq!(&query[named], "the big migration");
        for query in [
            "run the tests before the release",
            "may I march on port 2000",
            "the last step",
            "do we deploy on Friday?",
        ] {
            assert_eq!(find(query, TODAY), None, "{query}");
        }
    }
}
