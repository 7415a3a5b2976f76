//! One model's vectors, keyed by a hash of the text that was embedded.
//!
//! They know nothing of files, so a rename, a branch switch or a rebuilt catalog embeds nothing
//! again. Each model has its own folder, so vectors of two models never meet.

mod forest;
mod matrix;
mod table;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

pub(super) use self::forest::FOREST_EXTENSION;
pub use self::matrix::{Matrix, Probe};
use self::table::Table;
use super::Cache;
use super::lock::{Guarded, Locks};
use super::storage::{Flush, Storage};
use crate::error::{Code, Error, Result};

pub(super) const FOLDER: &str = "vectors";
/// The folder of a model's sentence vectors, inside that of its others. They are kept apart because
/// a search scans every row, and only `context` looks up a few sentences.
const SENTENCES: &str = "sentences";
const SENTENCE_BITS: u64 = 0xFFFF;
const BASELINE: &str = "baseline";
/// How many rows go in a block when the table is rewritten.
const BLOCK_ROWS: usize = 512;

/// Names a vector by the text that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(super) u64);

impl Key {
    /// The key of a unit with no text, which gets no vector.
    pub const NONE: Self = Self(0);

    pub fn of(text: &str) -> Self {
        if text.trim().is_empty() { Self::NONE } else { Self(xxh3_64(text.as_bytes()).max(1)) }
    }

    /// The key of a `sentence` of the passage that has this key. It keeps the passage's high bits,
    /// so which sentences are in use follows from which passages are.
    pub fn of_sentence(self, sentence: &str) -> Self {
        Self(self.family().0 | (xxh3_64(sentence.trim().as_bytes()) & SENTENCE_BITS))
    }

    fn family(self) -> Self {
        Self(self.0 & !SENTENCE_BITS)
    }
}

/// Where a model's vectors are kept.
#[derive(Clone)]
pub struct Vectors {
    files: Storage,
    locks: Locks,
}

/// The vectors at one moment.
pub struct Stored {
    files: Storage,
    table: Table,
    rows: FxHashMap<Key, u32>,
}

impl Vectors {
    /// Those of the model with this fingerprint.
    pub fn open(cache: &Cache, fingerprint: u64) -> Self {
        let files = cache.files.subfolder(FOLDER).subfolder(format!("{fingerprint:016x}"));
        Self { files, locks: cache.locks.clone() }
    }

    /// Those of every model that has any on disk.
    pub(super) fn all(cache: &Cache) -> Vec<Self> {
        let top = cache.files.subfolder(FOLDER);
        let of = |name| Self { files: top.subfolder(name), locks: cache.locks.clone() };
        top.names().into_iter().map(of).collect()
    }

    /// The same model's vectors of sentences.
    pub fn sentences(&self) -> Self {
        Self { files: self.files.subfolder(SENTENCES), locks: self.locks.clone() }
    }

    /// The cosine to `probe` of each of `keys` that has a vector.
    pub fn cosines(&self, keys: &FxHashSet<Key>, probe: &Probe) -> Result<FxHashMap<Key, f32>> {
        let table = Table::read(&self.files)?;
        let (matrix, rows) = (table.matrix(), table.keys().zip(0..));
        let wanted = rows.filter(|(key, _)| keys.contains(key));
        Ok(wanted.map(|(key, row)| (key, matrix.cosine(row, probe))).collect())
    }

    pub fn read(&self) -> Result<Stored> {
        let table = Table::read(&self.files)?;
        let mut rows = FxHashMap::with_capacity_and_hasher(table.len(), Default::default());
        rows.extend(table.keys().zip(0..));
        Ok(Stored { files: self.files.clone(), table, rows })
    }

    /// Adds one block of unit-length vectors, durably.
    pub fn append(&self, keys: &[Key], vectors: &[Vec<f32>]) -> Result<()> {
        let _lock = self.locks.wait_for(Guarded::Vectors)?;
        let table = Table::read(&self.files)?;
        if vectors.first().is_some_and(|vector| !table.matrix().suits(vector)) {
            return Err(other_size("the model"));
        }
        let rows: Vec<Vec<u8>> = vectors.iter().map(|vector| matrix::quantize(vector)).collect();
        let block: Vec<_> = keys.iter().copied().zip(rows.iter().map(Vec::as_slice)).collect();
        match table.is_whole() {
            true => Table::append(&self.files, &block),
            false => self.rewrite(&table.rows().chain(block).collect::<Vec<_>>()),
        }
    }

    /// Drops unused vectors once they outnumber those in use by `spare`. Until then they stay,
    /// because another branch may want them.
    pub fn compact(&self, live: &FxHashSet<Key>, spare: usize) -> Result<()> {
        match Table::read(&self.files)?.len() > 2 * live.len() + spare {
            true => self.retain(live),
            false => Ok(()),
        }
    }

    /// Leaves nothing of any vector but those in `live`.
    pub(super) fn retain(&self, live: &FxHashSet<Key>) -> Result<()> {
        self.retain_if(|key| live.contains(&key))?;
        if !self.files.names().iter().any(|name| name.ends_with(SENTENCES)) {
            return Ok(());
        }
        let families: FxHashSet<Key> = live.iter().map(|key| key.family()).collect();
        self.sentences().retain_if(|key| families.contains(&key.family()))
    }

    fn retain_if(&self, is_live: impl Fn(Key) -> bool) -> Result<()> {
        let _lock = self.locks.wait_for(Guarded::Vectors)?;
        let table = Table::read(&self.files)?;
        let kept: Vec<_> = table.rows().filter(|(key, _)| is_live(*key)).collect();
        match kept.len() == table.len() && table.is_whole() {
            true => self.remove_all_but(&[&forest::file_name(&table)]),
            false => self.rewrite(&kept),
        }
    }

    /// The rows get new numbers, so the forest goes too.
    fn rewrite(&self, rows: &[(Key, &[u8])]) -> Result<()> {
        Table::write(&self.files, rows.chunks(BLOCK_ROWS))?;
        self.discard_forest()
    }

    pub(super) fn discard_forest(&self) -> Result<()> {
        self.remove_all_but(&[])
    }

    /// Removes drafts and forests, apart from those that are `kept`.
    fn remove_all_but(&self, kept: &[&str]) -> Result<()> {
        let mut names = self.files.names();
        names.retain(|name| {
            !kept.iter().chain(&[table::FILE, BASELINE, SENTENCES]).any(|it| name.ends_with(it))
        });
        names.iter().try_for_each(|name| self.files.remove(name)).map_err(unwritable)
    }

    /// The typical cosine of unrelated texts, which `measure` finds the first time.
    pub(super) fn baseline(&self, measure: impl FnOnce() -> Result<f32>) -> Result<f32> {
        let kept = self.files.read(BASELINE).ok().flatten();
        let parse = |bytes: &[u8]| str::from_utf8(bytes).ok()?.strip_suffix('\n')?.parse().ok();
        if let Some(baseline) = kept.and_then(|file| parse(&file.bytes)) {
            return Ok(baseline);
        }
        let baseline = measure()?;
        let _lock = self.locks.wait_for(Guarded::Vectors)?;
        let line = format!("{baseline}\n").into_bytes();
        self.files.replace(BASELINE, line, Flush::No, "vectors").map_err(unwritable)?;
        Ok(baseline)
    }
}

impl Stored {
    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn row(&self, key: Key) -> Option<u32> {
        self.rows.get(&key).copied()
    }

    pub fn matrix(&self) -> Matrix<'_> {
        self.table.matrix()
    }
}

/// The error for a model whose vectors no longer fit beside its earlier ones.
pub fn other_size(model: &str) -> Error {
    let message = format!("{model} now gives vectors of another size than those in the cache");
    Error::new(Code::Model, message, "run `viking index --rebuild`")
}

fn unwritable(error: std::io::Error) -> Error {
    Error::io("write", "the cache", &error)
}

#[cfg(test)]
mod tests;
