//! The catalog: which files the index holds, as they were when it read them.
//!
//! It is one file, written afresh by each sync, so it keeps nothing of a note that is gone:
//!
//! ```text
//! entries   the state, then for each file id its record and its note's, in postcard
//! offsets   where each entry starts, and where the last one ends
//! count     of the offsets
//! checksum
//! ```

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tantivy::directory::OwnedBytes;
use xxhash_rust::xxh3::xxh3_64;

use super::storage::{Flush, checksum};
use super::{Cache, damaged};
use crate::error::{Error, Result};
use crate::store::files::Note;
use crate::store::filter::Facts;
use crate::store::walk::{SkipReason, Skipped, Stat};
use crate::tokens;
use crate::uri::Address;

pub(super) const FILE: &str = "catalog";

/// A file's number in the index. Numbers are reused, so they stay dense enough to index arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub(super) u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its number in a part of a [`Layout::concat`](super::Layout::concat), after `slots` others.
    pub fn after(self, slots: usize) -> Self {
        Self(self.0 - slots as u32)
    }
}

/// What describes the index as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Changes with every commit of the keywords, which carry it too.
    pub generation: u64,
    /// A hash of the settings that shape the index.
    pub settings: u64,
    /// A hash of every file's address and stat.
    pub tree: u128,
    /// Files read within a clock tick of their last change. A second change in that tick would
    /// leave their stat the same, so only their content can vouch for them. So it is with files
    /// that could not be read: one whose folder was away for a moment comes back with its stat.
    pub racy: Vec<FileId>,
    /// What the walk left out. Files that could not be read say so in their own record.
    pub skipped: Vec<Skipped>,
}

/// What sync compares a file with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRecord {
    pub address: Address,
    pub stat: Stat,
    /// A hash of the decoded text.
    pub content: u64,
    pub skipped: Option<Skipped>,
}

impl FileRecord {
    /// Whether reading it failed for a reason that may pass.
    pub fn is_unread(&self) -> bool {
        self.skipped.as_ref().is_some_and(|skipped| skipped.reason == SkipReason::Unreadable)
    }
}

/// What a search needs of a note without reading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteRecord {
    pub facts: Facts,
    pub tokens: usize,
    /// A hash of each name that it links to, sorted.
    links: Vec<u32>,
}

impl NoteRecord {
    pub(super) fn of(note: &Note) -> Self {
        let local = note.document.link_targets.iter().filter(|target| !target.starts_with("http"));
        let name = |target: &String| {
            Some(name_hash(
                percent_decode_str(target.split('#').next()?)
                    .decode_utf8_lossy()
                    .rsplit('/')
                    .next()?,
            ))
        };
        let mut links: Vec<u32> = local.filter_map(name).collect();
        links.sort_unstable();
        links.dedup();
        Self { facts: Facts::of(note), tokens: tokens::estimate(&note.text), links }
    }

    /// Whether it links to a file of that name. The folder is not compared: ranking asks only
    /// about files that match the same query, and resolving links would need the whole tree.
    pub fn links_to(&self, file: &Address) -> bool {
        self.links.binary_search(&name_hash(file.name())).is_ok()
    }
}

fn name_hash(name: &str) -> u32 {
    xxh3_64(name.to_lowercase().trim_end_matches(".md").as_bytes()) as u32
}

/// One generation of the catalog.
pub struct Catalog {
    entries: OwnedBytes,
    offsets: OwnedBytes,
    pub state: State,
}

/// Changes to commit together.
#[derive(Default)]
pub struct Edits {
    /// `None` removes a file.
    pub files: FxHashMap<FileId, Option<FileRecord>>,
    pub notes: FxHashMap<FileId, Option<NoteRecord>>,
}

impl Catalog {
    pub fn empty(state: State) -> Self {
        Self { entries: OwnedBytes::empty(), offsets: OwnedBytes::empty(), state }
    }

    /// `None` if none has been written.
    pub fn open(cache: &Cache) -> Result<Option<Self>> {
        let Some(bytes) = cache.files.read_verified(FILE)? else { return Ok(None) };
        let parts = bytes.split_last_chunk().and_then(|(body, count)| {
            let table = usize::try_from(u64::from_le_bytes(*count)).ok()?.checked_mul(8)?;
            Some(bytes.slice(0..body.len()).split(body.len().checked_sub(table)?))
        });
        let (entries, offsets) = parts.ok_or_else(|| damaged("the catalog is cut short"))?;
        let catalog = Self { entries, offsets, state: State::default() };
        Ok(Some(Self { state: decode(catalog.entry(0))?, ..catalog }))
    }

    /// Writes the next generation: this one with `edits`, and `state`.
    pub fn commit(&self, cache: &Cache, state: &State, edits: &Edits) -> Result<()> {
        let slots = edits.files.keys().map(|id| id.index() + 1).fold(self.slots(), usize::max);
        let mut bytes = encode(state, Vec::with_capacity(self.entries.len() + 16 * slots + 4096))?;
        let mut offsets = vec![0, bytes.len() as u64];
        for id in (0..slots as u32).map(FileId) {
            bytes = put(edits.files.get(&id), self.file_entry(id), bytes)?;
            offsets.push(bytes.len() as u64);
            bytes = put(edits.notes.get(&id), self.note_entry(id), bytes)?;
            offsets.push(bytes.len() as u64);
        }
        offsets.push(offsets.len() as u64);
        bytes.extend(offsets.iter().flat_map(|offset| offset.to_le_bytes()));
        bytes.extend(checksum(&bytes));
        let written = cache.files.replace(FILE, bytes, Flush::No, "catalog");
        written.map_err(|error| Error::io("write", "the cache", &error))
    }

    pub fn file(&self, id: FileId) -> Result<FileRecord> {
        decode(self.file_entry(id))
    }

    pub fn note(&self, id: FileId) -> Result<NoteRecord> {
        decode(self.note_entry(id))
    }

    /// Every file, by id.
    pub fn files(&self) -> Result<Vec<(FileId, FileRecord)>> {
        let ids = (0..self.slots() as u32).map(FileId);
        let used = ids.filter(|&id| !self.file_entry(id).is_empty());
        used.map(|id| Ok((id, self.file(id)?))).collect()
    }

    fn slots(&self) -> usize {
        (self.offsets.len() / 16).saturating_sub(1)
    }

    fn file_entry(&self, id: FileId) -> &[u8] {
        self.entry(1 + 2 * id.index())
    }

    fn note_entry(&self, id: FileId) -> &[u8] {
        self.entry(2 + 2 * id.index())
    }

    /// Empty if there is none.
    fn entry(&self, number: usize) -> &[u8] {
        let offsets = self.offsets.as_chunks().0;
        let offset = |at: usize| usize::try_from(u64::from_le_bytes(*offsets.get(at)?)).ok();
        let bounds = offset(number).zip(offset(number + 1));
        bounds.and_then(|(start, end)| self.entries.get(start..end)).unwrap_or_default()
    }
}

/// Adds an entry to `bytes`: as it is edited, or else as it was.
fn put(edit: Option<&Option<impl Serialize>>, old: &[u8], mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    match edit {
        Some(Some(new)) => return encode(new, bytes),
        Some(None) => {}
        None => bytes.extend_from_slice(old),
    }
    Ok(bytes)
}

fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Result<Vec<u8>> {
    postcard::to_extend(value, bytes).map_err(damaged)
}

fn decode<T: DeserializeOwned>(entry: &[u8]) -> Result<T> {
    postcard::from_bytes(entry).map_err(|_| damaged("the catalog lacks an indexed file"))
}
