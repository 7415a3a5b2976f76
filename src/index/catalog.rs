//! The catalog: which files the index holds, as they were when it read them.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::lmdb::{Lmdb, Reading};
use super::{Cache, damaged};
use crate::error::Result;
use crate::store::files::Note;
use crate::store::filter::Facts;
use crate::store::walk::{SkipReason, Skipped, Stat};
use crate::tokens;
use crate::uri::Address;

const TABLES: [&str; 3] = ["state", "files", "notes"];
const STATE_KEY: &[u8] = b"state";

/// A file's number in the index. Numbers are reused, so they stay dense enough to index arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub(super) u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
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

pub struct Catalog(Arc<Lmdb>);

/// One consistent view of the catalog.
pub struct Snapshot {
    reading: Reading,
    pub state: State,
}

/// Changes to commit together.
#[derive(Default)]
pub struct Edits {
    pub files: Vec<(FileId, FileRecord)>,
    pub notes: Vec<(FileId, NoteRecord)>,
    pub removed: Vec<FileId>,
}

impl Catalog {
    pub fn open(cache: &Cache) -> Result<Option<Self>> {
        Ok(Lmdb::open(cache, &cache.path("catalog"), TABLES)?.map(Self))
    }

    pub fn create(cache: &Cache) -> Result<Self> {
        Lmdb::create(cache, &cache.path("catalog"), TABLES).map(Self)
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let reading = self.0.read()?;
        let state = self.0.tables[0]
            .get(&reading.txn, STATE_KEY)?
            .map(decode)
            .transpose()?
            .unwrap_or_default();
        Ok(Snapshot { reading, state })
    }

    pub fn commit(&self, state: &State, edits: &Edits) -> Result<()> {
        let [states, files, notes] = self.0.tables;
        self.0.write("catalog", |txn| {
            for id in &edits.removed {
                files.delete(txn, &id.0.to_be_bytes())?;
                notes.delete(txn, &id.0.to_be_bytes())?;
            }
            for (id, file) in &edits.files {
                files.put(txn, &id.0.to_be_bytes(), &encode(file)?)?;
            }
            for (id, note) in &edits.notes {
                notes.put(txn, &id.0.to_be_bytes(), &encode(note)?)?;
            }
            Ok(states.put(txn, STATE_KEY, &encode(state)?)?)
        })
    }
}

impl Snapshot {
    pub fn file(&self, id: FileId) -> Result<FileRecord> {
        self.get(1, id)
    }

    pub fn note(&self, id: FileId) -> Result<NoteRecord> {
        self.get(2, id)
    }

    /// Every file, by id.
    pub fn files(&self) -> Result<Vec<(FileId, FileRecord)>> {
        let record = |row: heed::Result<(&[u8], &[u8])>| {
            let (key, value) = row?;
            Ok((FileId(u32::from_be_bytes(key.try_into().map_err(damaged)?)), decode(value)?))
        };
        self.reading.lmdb.tables[1].iter(&self.reading.txn)?.map(record).collect()
    }

    fn get<T: DeserializeOwned>(&self, table: usize, id: FileId) -> Result<T> {
        let bytes = self.reading.lmdb.tables[table].get(&self.reading.txn, &id.0.to_be_bytes())?;
        decode(bytes.ok_or_else(|| damaged("the catalog lacks an indexed file"))?)
    }
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(damaged)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(damaged)
}
