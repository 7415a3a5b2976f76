//! What has happened to a value since it was written: who said it again, and who has looked at it.
//!
//! ```text
//! .trust/FINGERPRINT-restated-3fa9c1.md
//! ```
//!
//! Each record is a file of its own, so clones that add records merge, and the memory's file stays
//! as it is. The name holds all that ranking needs. It goes by the value's words, so a memory that is
//! moved keeps its records and one that is reworded starts anew.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::Memory;
use crate::hash::short_hash;
use crate::markdown::fingerprint::fingerprint;
use crate::store::Store;
use crate::uri::Address;

pub const TRUST: &str = ".trust";

/// Each with what tells it from other records of its kind.
#[derive(Clone, Copy, Debug)]
pub enum Record<'a> {
    /// It was said again in the conversation with this id.
    Restated(&'a str),
    /// A person has said that it holds.
    Confirmed,
    /// It is what a person put in the place of an earlier value.
    Corrected,
    /// It holds beside the value with this text.
    Compatible(&'a str),
    /// A model has found it borne out by its conversation.
    Supported,
    /// A model has been asked this about it, and left it for a person.
    Undecided(&'a str),
    /// It was taken back on this day, so earlier words do not bring it back.
    Retired(Date),
}

impl Record<'_> {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Restated(_) => "restated",
            Self::Confirmed => "confirmed",
            Self::Corrected => "corrected",
            Self::Compatible(_) => "compatible",
            Self::Supported => "supported",
            Self::Undecided(_) => "undecided",
            Self::Retired(_) => "retired",
        }
    }

    /// The end of its file's name.
    pub fn name(self) -> String {
        let key = match self {
            Self::Restated(key) | Self::Undecided(key) => short_hash(key, 6),
            Self::Compatible(text) => fingerprint(text),
            Self::Retired(day) => day.to_string(),
            _ => return format!("{}.md", self.kind()),
        };
        format!("{}-{key}.md", self.kind())
    }
}

/// The file of the record of `memory` that has this `name`.
pub fn file(memory: &Memory, name: &str) -> Address {
    super::of(&memory.address)
        .unwrap_or_default()
        .join(TRUST)
        .join(&format!("{}-{name}", hash_of(memory)))
}

/// A bare value such as "true" means nothing without its file's name.
fn hash_of(memory: &Memory) -> String {
    match memory.is_sentence() {
        true => fingerprint(&memory.text),
        false => fingerprint(&format!("{} {}", memory.address.stem(), memory.text)),
    }
}

/// The records of some shelves.
#[derive(Debug, Default)]
pub struct Records(FxHashMap<String, Vec<String>>);

impl Records {
    pub fn read(store: &Store, shelves: &[Address]) -> Self {
        let mut all = Self::default();
        for name in shelves.iter().flat_map(|shelf| store.names_in(&shelf.join(TRUST))) {
            if let Some((print, rest)) = name.split_once('-') {
                all.0.entry(print.to_owned()).or_default().push(rest.to_owned());
            }
        }
        all
    }

    /// The names of the records of a value.
    pub fn of(&self, memory: &Memory) -> &[String] {
        let names = (!self.0.is_empty()).then(|| self.0.get(&hash_of(memory))).flatten();
        names.map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, memory: &Memory, record: Record) -> bool {
        let names = self.of(memory);
        !names.is_empty() && names.contains(&record.name())
    }

    pub fn retired_on(&self, memory: &Memory) -> Option<Date> {
        let day = |name: &String| name.strip_prefix("retired-")?.strip_suffix(".md")?.parse().ok();
        self.of(memory).iter().filter_map(day).max()
    }

    /// How many times a person has stood behind it, after first saying it.
    pub fn support(&self, memory: &Memory) -> usize {
        self.of(memory).iter().filter(|name| is_support(name)).count()
    }
}

/// Whether the record of this name adds to a value's rank.
pub fn is_support(name: &str) -> bool {
    let kinds = [Record::Restated(""), Record::Confirmed, Record::Corrected];
    kinds.iter().any(|record| name.starts_with(record.kind()))
}
