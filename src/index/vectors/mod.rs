//! One model's vectors, keyed by a hash of the text that was embedded.
//!
//! They know nothing of files, so a rename, a branch switch or a rebuilt catalog embeds nothing
//! again. Each model has its own folder, so vectors of two models never meet. Rows are appended in
//! blocks, one for each batch, which keeps a scan sequential and lets an interrupted run resume.

mod forest;
mod matrix;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

pub use self::matrix::{Matrix, Probe};
use super::lmdb::{Lmdb, Reading};
use super::{Cache, damaged};
use crate::error::{Code, Result};

/// Each is keyed by a block's first row, but for the forest, which is arroy's.
const TABLES: [&str; 3] = ["keys", "rows", "forest"];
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
}

/// A model's vector table.
pub struct Vectors {
    lmdb: Arc<Lmdb>,
    folder: PathBuf,
}

/// The vectors at one moment.
pub struct Stored {
    reading: Reading,
    rows: FxHashMap<Key, u32>,
    /// By row.
    keys: Vec<Key>,
}

impl Vectors {
    /// Opens the table of the model with this fingerprint. One that is damaged starts empty.
    pub fn open(cache: &Cache, fingerprint: u64) -> Result<Self> {
        let folder = cache.path("vectors").join(format!("{fingerprint:016x}"));
        let lmdb = Lmdb::create(cache, &folder, TABLES).or_else(|error| {
            if error.code != Code::Cache {
                return Err(error);
            }
            cache.discard(&folder)?;
            Lmdb::create(cache, &folder, TABLES)
        })?;
        Ok(Self { lmdb, folder })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn read(&self) -> Result<Stored> {
        let reading = self.lmdb.read()?;
        let mut keys = Vec::new();
        for block in self.lmdb.tables[0].iter(&reading.txn)? {
            keys.extend(block?.1.as_chunks().0.iter().map(|&bytes| Key(u64::from_le_bytes(bytes))));
        }
        Ok(Stored { reading, rows: keys.iter().copied().zip(0..).collect(), keys })
    }

    /// Adds one block of unit-length vectors, durably.
    pub fn append(&self, keys: &[Key], vectors: &[Vec<f32>]) -> Result<()> {
        self.lmdb.write("vectors", |txn| {
            let end = self.lmdb.tables[0]
                .last(txn)?
                .map(|(first, keys)| row_number(first).map(|first| first + keys.len() as u32 / 8));
            let rows: Vec<u8> =
                vectors.iter().flat_map(|vector| matrix::quantize(vector)).collect();
            self.put_block(txn, end.transpose()?.unwrap_or(0), keys, &rows)
        })
    }

    /// Drops unused vectors once they outnumber those in use by `spare`. Until then they stay,
    /// because another branch may want them.
    pub fn compact(&self, live: &FxHashSet<Key>, spare: usize) -> Result<()> {
        let stored = self.read()?;
        if stored.len() <= 2 * live.len() + spare {
            return Ok(());
        }
        let matrix = stored.matrix()?;
        let kept: Vec<u32> = (0..stored.len() as u32)
            .filter(|&row| live.contains(&stored.keys[row as usize]))
            .collect();
        self.lmdb.write("compact", |txn| {
            self.lmdb.tables.iter().try_for_each(|table| table.clear(txn))?;
            for (first, block) in (0..).step_by(BLOCK_ROWS).zip(kept.chunks(BLOCK_ROWS)) {
                let keys: Vec<Key> = block.iter().map(|&row| stored.keys[row as usize]).collect();
                self.put_block(
                    txn,
                    first,
                    &keys,
                    &block.iter().flat_map(|&row| matrix.bytes(row)).copied().collect::<Vec<_>>(),
                )?;
            }
            Ok(())
        })
    }

    fn put_block(
        &self,
        txn: &mut heed::RwTxn,
        first: u32,
        keys: &[Key],
        rows: &[u8],
    ) -> Result<()> {
        if !keys.is_empty() {
            let keys: Vec<u8> = keys.iter().flat_map(|key| key.0.to_le_bytes()).collect();
            self.lmdb.tables[0].put(txn, &first.to_be_bytes(), &keys)?;
            self.lmdb.tables[1].put(txn, &first.to_be_bytes(), rows)?;
        }
        Ok(())
    }
}

impl Stored {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn row(&self, key: Key) -> Option<u32> {
        self.rows.get(&key).copied()
    }

    pub fn matrix(&self) -> Result<Matrix<'_>> {
        let blocks = self.reading.lmdb.tables[1].iter(&self.reading.txn)?.map(|block| {
            let (first, rows) = block?;
            Ok((row_number(first)?, rows))
        });
        Matrix::new(blocks.collect::<Result<_>>()?, self.len())
            .ok_or_else(|| damaged("vectors and their keys do not match"))
    }
}

fn row_number(key: &[u8]) -> Result<u32> {
    key.try_into().map(u32::from_be_bytes).map_err(damaged)
}

#[cfg(test)]
mod tests;
