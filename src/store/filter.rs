//! The filters that `find`, `grep`, `search` and their kin share.

use std::str::FromStr;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde::{Deserialize, Serialize};

use super::Store;
use super::files::Note;
use super::layout::Type;
use super::origins::Annotations;
use super::walk::Stat;
use crate::markdown::{Frontmatter, date};
use crate::uri::Address;

/// Which files a command considers. A file must pass every kind of test that is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Files or folders; a file must be in one of them.
    pub scopes: Vec<Address>,
    /// Files or folders to leave out.
    pub excluded: Vec<Address>,
    /// A file must have one of these types.
    pub types: Vec<Type>,
    /// A file must have all of these tags. `a` also matches `a/b`.
    pub tags: Vec<String>,
    #[doc(hidden)]
    pub conditions: Vec<Condition>,
    #[doc(hidden)]
    pub since: Option<Date>,
    #[doc(hidden)]
    pub until: Option<Date>,
    /// Leaves out what is tagged with another project, unless it holds everywhere.
    #[doc(hidden)]
    pub project: Option<String>,
}

/// `KEY=VALUE` or `KEY!=VALUE` on a frontmatter field, ignoring case.
#[derive(Clone, Debug)]
pub struct Condition {
    key: String,
    value: String,
    negated: bool,
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text
            .split_once('=')
            .filter(|(key, _)| !key.is_empty())
            .ok_or("expected KEY=VALUE or KEY!=VALUE, as in status=current")?;
        let clean = |text: &str| text.trim().to_lowercase();
        Ok(Self {
            key: clean(key.trim_end_matches('!')),
            value: clean(value),
            negated: key.ends_with('!'),
        })
    }
}

impl Condition {
    fn holds(&self, frontmatter: &Frontmatter) -> bool {
        let mut values = frontmatter.text(&self.key).into_iter().chain(frontmatter.list(&self.key));
        values.any(|value| value.to_lowercase() == self.value) != self.negated
    }
}

/// What a note says about itself that a filter can test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub frontmatter: Frontmatter,
    pub tags: Vec<String>,
    pub date: Option<Date>,
}

impl Facts {
    pub fn of(note: &Note) -> Self {
        let frontmatter = note.document.frontmatter.clone();
        let date = date::of_note(&frontmatter, note.address.name()).ok().flatten();
        Self { frontmatter, tags: note.document.tags(), date }
    }
}

impl Filter {
    /// Whether every file passes.
    pub(crate) fn is_empty(&self) -> bool {
        self.scopes.is_empty()
            && self.excluded.is_empty()
            && self.types.is_empty()
            && !self.reads_notes()
    }

    /// Whether a test needs what is written in the file.
    pub(crate) fn reads_notes(&self) -> bool {
        !self.tags.is_empty()
            || !self.conditions.is_empty()
            || self.since.is_some()
            || self.until.is_some()
            || self.project.is_some()
    }

    /// The tests that need only the address.
    pub(crate) fn admits_place(&self, address: &Address, type_of: impl FnOnce() -> Type) -> bool {
        (self.scopes.is_empty() || self.scopes.iter().any(|scope| scope.contains(address)))
            && !self.excluded.iter().any(|excluded| excluded.contains(address))
            && (self.types.is_empty() || self.types.contains(&type_of()))
    }

    /// The tests on a note's content. A note without a date has the day it was last modified.
    pub(crate) fn admits_facts(&self, facts: &Facts, stat: &Stat) -> bool {
        let has_tag = |wanted: &String| {
            let wanted = wanted.trim_start_matches('#').to_lowercase();
            facts.tags.iter().any(|tag| {
                tag.strip_prefix(&wanted)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            })
        };
        let day = || {
            let modified = Timestamp::from_nanosecond(stat.modified.into()).unwrap_or_default();
            facts.date.unwrap_or_else(|| TimeZone::system().to_datetime(modified).date())
        };
        let is_of = |project: &str| {
            facts.frontmatter.text("project").is_none_or(|own| own == project)
                || facts.frontmatter.text("category") == Some("profile")
                || facts
                    .frontmatter
                    .text("everywhere")
                    .is_some_and(|it| it.eq_ignore_ascii_case("true"))
        };
        self.tags.iter().all(has_tag)
            && self.project.as_deref().is_none_or(is_of)
            && self.conditions.iter().all(|condition| condition.holds(&facts.frontmatter))
            && self.since.is_none_or(|since| day() >= since)
            && self.until.is_none_or(|until| day() <= until)
    }

    /// Every test, on the file as it is on disk.
    pub(crate) fn admits(&self, store: &Store, added: &Annotations, address: &Address) -> bool {
        self.admits_place(address, || store.type_of(address))
            && (!self.reads_notes() || {
                let note = store.read_note(address);
                let mut note = note.unwrap_or_else(|_| Note::new(address.clone(), String::new()));
                added.apply(store, &mut note);
                let facts = Facts::of(&note);
                store.path(address).metadata().is_ok_and(|file| {
                    file.is_file() && self.admits_facts(&facts, &Stat::from(&file))
                })
            })
    }
}

/// The first and last day of what `--since` or `--until` names: a date, a month (`2031-05`), a
/// year, `today`, `yesterday`, or a time ago (`7d`, `2 weeks`, `3mo`).
pub fn period(text: &str, today: Date) -> Result<(Date, Date), String> {
    let text = text.trim().to_lowercase();
    let ago = match text.as_str() {
        "today" => Some(Span::new()),
        "yesterday" => Some(Span::new().days(1)),
        other => other.parse::<Span>().ok().filter(|span| span.get_minutes() == 0).map(Span::abs),
    };
    if let Some(day) = ago.and_then(|span| today.checked_sub(span).ok()) {
        return Ok((day, day));
    }
    let month = || date::parse(&format!("{text}-1")).map(|first| (first, first.last_of_month()));
    let year = || date::parse(&format!("{text}-1-1")).map(|first| (first, first.last_of_year()));
    let whole = date::parse(&text).map(|day| (day, day));
    whole.or_else(|why| {
        month()
            .or_else(|_| year())
            .map_err(|_| format!("it {why}, or as a time ago such as 7d, 2w or 3mo"))
    })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn periods_cover_what_they_name() {
        let today = date(2031, 5, 10);
        for (text, first, last) in [
            ("2030", date(2030, 1, 1), date(2030, 12, 31)),
            ("2031-02", date(2031, 2, 1), date(2031, 2, 28)),
            ("3 May 2031", date(2031, 5, 3), date(2031, 5, 3)),
            ("2 weeks ago", date(2031, 4, 26), date(2031, 4, 26)),
            ("7d", date(2031, 5, 3), date(2031, 5, 3)),
        ] {
            assert_eq!(period(text, today), Ok((first, last)), "{text}");
        }
        assert!(period("01/02/2031", today).unwrap_err().contains("day/month"));
    }
}
