//! How the units of one index generation are numbered.
//!
//! A file's units are consecutive: its head, which stands for the whole file, then its passages in
//! order. Scores are arrays by these numbers, so ranking needs no look-ups.

use std::ops::Range;

use jiff::civil::DateTime;

use super::FileId;
use super::vectors::Key;

/// What ranking must know about a unit without reading its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnitFlags(pub(super) u16);

impl UnitFlags {
    /// In a memory or session folder, so it may be someone else's.
    pub const OWNED: Self = Self(1);
    /// An archived conversation, whose passages are turns.
    pub const CONVERSATION: Self = Self(2);
    /// Marked as superseded or deprecated.
    pub const OUTDATED: Self = Self(4);
    /// A turn with a question in it, which the next turn may answer without repeating its words.
    pub const ASKS: Self = Self(8);
    /// A memory that a person has marked as superseded or pending. It is never returned.
    pub const INACTIVE: Self = Self(16);
    /// A turn of a person.
    pub const USER: Self = Self(1 << 8);
    /// Tool calls, or what a tool printed.
    pub const TOOL: Self = Self(1 << 9);
    /// A later passage of a long turn.
    pub const CONTINUES: Self = Self(1 << 10);
    /// A short turn or a memory that says what the user likes or avoids.
    pub const PREFERS: Self = Self(1 << 11);

    pub fn has(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }

    pub(super) fn with(self, other: Self, present: bool) -> Self {
        Self(self.0 | if present { other.0 } else { 0 })
    }
}

/// A time in UTC as minutes since 1900, and at least 1.
pub fn minute_of(time: DateTime) -> u32 {
    let minutes = time.duration_since(DateTime::constant(1900, 1, 1, 0, 0, 0, 0)).as_mins();
    minutes.clamp(1, u32::MAX.into()) as u32
}

#[derive(Debug, Default)]
pub struct Layout {
    /// By file id, its first unit; one more entry closes the last file.
    pub(super) starts: Vec<u32>,
    /// By unit: its flags, its file, its length in terms and the key of its vector.
    pub(super) flags: Vec<UnitFlags>,
    pub(super) owners: Vec<FileId>,
    pub(super) lengths: Vec<u32>,
    pub(super) keys: Vec<Key>,
    /// By unit, when it was said or what its note is dated, as [`minute_of`] gives it; 0 if unknown.
    pub(super) minutes: Vec<u32>,
    /// By file id, its title's length in terms.
    pub(super) title_lengths: Vec<u32>,
}

impl Layout {
    /// The layouts of several indexes as one: each one's files and units follow the last one's.
    pub fn concat<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self { starts: vec![0], ..Self::default() };
        for part in parts {
            let (files, units) = (all.file_slots() as u32, all.unit_count() as u32);
            all.starts.extend(part.starts.iter().skip(1).map(|start| start + units));
            all.owners.extend(part.owners.iter().map(|file| FileId(file.0 + files)));
            all.flags.extend(&part.flags);
            all.lengths.extend(&part.lengths);
            all.keys.extend(&part.keys);
            all.minutes.extend(&part.minutes);
            all.title_lengths.extend(&part.title_lengths);
        }
        all
    }

    /// The length of an array indexed by file id.
    pub fn file_slots(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub fn unit_count(&self) -> usize {
        self.owners.len()
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        (0..self.file_slots() as u32).map(FileId).filter(|&file| !self.units(file).is_empty())
    }

    pub fn units(&self, file: FileId) -> Range<usize> {
        self.starts[file.index()] as usize..self.starts[file.index() + 1] as usize
    }

    pub fn head(&self, file: FileId) -> usize {
        self.units(file).start
    }

    pub fn passages(&self, file: FileId) -> Range<usize> {
        self.head(file) + 1..self.units(file).end
    }

    pub fn flags(&self, file: FileId) -> UnitFlags {
        self.flags[self.head(file)]
    }

    pub fn unit_flags(&self, unit: usize) -> UnitFlags {
        self.flags[unit]
    }

    pub fn file_of(&self, unit: usize) -> FileId {
        self.owners[unit]
    }

    /// A unit's length in terms; 0 for a head.
    pub fn length(&self, unit: usize) -> u32 {
        self.lengths[unit]
    }

    pub fn minute(&self, unit: usize) -> Option<u32> {
        Some(self.minutes[unit]).filter(|&minute| minute > 0)
    }

    pub fn key(&self, unit: usize) -> Key {
        self.keys[unit]
    }
}
