//! arroy's forest of random projections over the stored rows: an approximate way to the nearest.
//!
//! Its items are row numbers. It only proposes rows; their cosines come from the rows themselves.

use std::num::NonZeroUsize;

use arroy::distances::Cosine;
use rand::SeedableRng;
use rand::rngs::StdRng;
use roaring::RoaringBitmap;

use super::{Stored, Vectors};
use crate::error::{Error, Result};
use crate::index::damaged;
use crate::index::lmdb::Lmdb;

const TREES: usize = 24;
/// The share of all rows, repeats included, that a query inspects. arroy's default finds under half
/// of the true nearest ten; the vector benchmark shows what this finds.
const INSPECTED_SHARE: f32 = 0.5;
const LEAST_INSPECTED: usize = 8000;

fn table(lmdb: &Lmdb) -> arroy::Database<'static, Cosine> {
    lmdb.tables[2].remap_types()
}

impl Vectors {
    /// Adds the rows that the forest lacks.
    pub fn grow_forest(&self) -> Result<()> {
        let stored = self.read()?;
        let (matrix, covered) = (stored.matrix()?, stored.forest_rows()?);
        if covered == stored.len() {
            return Ok(());
        }
        let mut writer = arroy::Writer::new(table(&self.lmdb), 0, matrix.dimensions());
        writer.set_tmpdir(&self.folder);
        self.lmdb.write("forest", |txn| {
            for row in covered as u32..stored.len() as u32 {
                writer.add_item(txn, row, &matrix.vector(row))?;
            }
            Ok(writer.builder(&mut StdRng::seed_from_u64(0)).n_trees(TREES).build(txn)?)
        })
    }
}

impl Stored {
    /// How many rows, from the first, the forest holds.
    pub fn forest_rows(&self) -> Result<usize> {
        Ok(self.forest()?.map_or(0, |forest| forest.n_items() as usize))
    }

    /// About `count` of the rows in `allowed` that are near `query`, and all that the forest lacks.
    pub fn near(&self, query: &[f32], count: usize, allowed: &[u32]) -> Result<Vec<u32>> {
        let covered = self.forest_rows()? as u32;
        let mut rows: Vec<u32> = allowed.iter().copied().filter(|&row| row >= covered).collect();
        if let Some(forest) = self.forest()? {
            let mut query = query.to_vec();
            query.resize(forest.dimensions(), 0.0);
            let mut allowed = allowed.to_vec();
            allowed.sort_unstable();
            let allowed: RoaringBitmap = allowed.into_iter().collect();
            let inspected = LEAST_INSPECTED.max((covered as f32 * INSPECTED_SHARE) as usize);
            let mut search = forest.nns(count);
            search.search_k(NonZeroUsize::MIN.saturating_add(inspected)).candidates(&allowed);
            rows.extend(
                search.by_vector(&self.reading.txn, &query)?.into_iter().map(|(row, _)| row),
            );
        }
        Ok(rows)
    }

    fn forest(&self) -> Result<Option<arroy::Reader<'_, Cosine>>> {
        match arroy::Reader::open(&self.reading.txn, 0, table(&self.reading.lmdb)) {
            Err(arroy::Error::MissingMetadata(_)) => Ok(None),
            opened => Ok(Some(opened?)),
        }
    }
}

impl From<arroy::Error> for Error {
    fn from(error: arroy::Error) -> Self {
        match error {
            arroy::Error::Heed(error) => error.into(),
            arroy::Error::Io(error) => Self::io("use", "the cache", &error),
            other => damaged(other),
        }
    }
}
