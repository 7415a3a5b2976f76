//! arroy's forest of random projections over the stored rows: an approximate way to the nearest.
//!
//! Its items are row numbers. It only proposes rows; their cosines come from the rows themselves.
//!
//! arroy keeps it in LMDB. A forest grows in a copy that then takes its place, so the file that
//! readers open never changes, and LMDB's locks are not needed. They could not be had in a sandbox:
//! they need a writable file, a process id that no other reader has, and on macOS a semaphore.

use std::fs::{self, File};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use arroy::distances::Cosine;
use heed::{CommitOrAbort, Env, EnvFlags, EnvOpenOptions, RoTxn, WithoutTls};
use rand::SeedableRng;
use rand::rngs::StdRng;
use roaring::RoaringBitmap;
use tracing::debug;

use super::table::Table;
use super::{Stored, Vectors, unwritable};
use crate::error::{Error, Result};
use crate::index::damaged;
use crate::index::lock::Guarded;
use crate::index::storage::{DRAFT, checksum};
use crate::seal;
use crate::store::fault;
use crate::store::walk::Stat;

pub const FOREST_EXTENSION: &str = "forest";
const TREES: usize = 24;
/// The share of all rows, repeats included, that a query inspects. arroy's default finds under half
/// of the true nearest ten; the vector benchmark shows what this finds.
const INSPECTED_SHARE: f32 = 0.5;
const LEAST_INSPECTED: usize = 8000;
/// LMDB's map must be a whole number of pages.
const MAP_STEP: usize = 1 << 20;
/// The room for a row beside its floats: a page for what is left of its own, and its part in the trees.
const ROW_OVERHEAD: usize = 8 << 10;

type Database = arroy::Database<'static, Cosine>;

/// The forest that was last read, and its file. heed opens a file only once at a time in a process,
/// and mapping it afresh would double the time of a query.
static OPEN: Mutex<Option<(Stat, Env<WithoutTls>)>> = Mutex::new(None);

/// A forest belongs to one numbering of the rows.
pub(super) fn file_name(table: &Table) -> String {
    format!("{:016x}.{FOREST_EXTENSION}", table.id())
}

fn open(path: &Path, flags: EnvFlags, bytes: usize) -> heed::Result<Env<WithoutTls>> {
    let mut options = EnvOpenOptions::new().read_txn_without_tls();
    options.map_size((bytes + 1).next_multiple_of(MAP_STEP));
    // SAFETY: a forest has been verified and never changes, and a draft has one user.
    unsafe { options.flags(flags | EnvFlags::NO_LOCK | EnvFlags::NO_SUB_DIR).open(path) }
}

impl Vectors {
    /// Adds the rows that the forest lacks. A cache in memory gets none, and scans them.
    pub fn grow_forest(&self) -> Result<()> {
        let _lock = self.locks.wait_for(Guarded::Vectors)?;
        let stored = self.read()?;
        let covered = stored.forest_rows()?;
        if covered >= stored.len() || !self.files.is_on_disk() {
            return Ok(());
        }
        let name = file_name(&stored.table);
        let draft_name = format!("{name}.{DRAFT}");
        let (path, draft) = (self.files.path(&name), self.files.path(&draft_name));
        self.files.remove(&draft_name).map_err(unwritable)?;
        let copied = if covered > 0 { fs::copy(&path, &draft).map_err(unwritable)? } else { 0 };

        let matrix = stored.matrix();
        let room = (stored.len() - covered) * (8 * matrix.dimensions() + ROW_OVERHEAD);
        let env = open(&draft, EnvFlags::empty(), 2 * copied as usize + room + 16 * MAP_STEP)?;
        let database: Database = env
            .create_databases_and_commit(env.write_txn()?, |opener, txn| {
                opener.create_database(txn, None).map(CommitOrAbort::<_, ()>::Commit)
            })?
            .unwrap_commit();
        let mut writer = arroy::Writer::new(database, 0, matrix.dimensions());
        writer.set_tmpdir(self.files.path(""));
        let mut txn = env.write_txn()?;
        for row in covered as u32..stored.len() as u32 {
            writer.add_item(&mut txn, row, &matrix.vector(row))?;
        }
        writer.builder(&mut StdRng::seed_from_u64(0)).n_trees(TREES).build(&mut txn)?;
        txn.commit()?;
        drop(env);

        let finish = || {
            let sum = self.files.read(&draft_name)?.map(|file| checksum(&file.bytes));
            let mut file = File::options().append(true).open(&draft)?;
            file.write_all(&sum.unwrap_or_default()).and_then(|()| file.sync_data())?;
            // LMDB makes a file for its owner alone. The cache's folder decides who may read it.
            file.set_permissions(self.files.path(super::table::FILE).metadata()?.permissions())?;
            seal::set(&file);
            fault::point("forest").and_then(|()| fs::rename(&draft, &path))
        };
        finish().map_err(unwritable)
    }
}

impl Stored {
    /// How many rows, from the first, the forest holds.
    pub fn forest_rows(&self) -> Result<usize> {
        Ok(self.with_forest(|forest, _| Ok(forest.n_items() as usize))?.unwrap_or(0))
    }

    /// About `count` of the rows in `allowed` that are near `query`, and all that the forest lacks.
    pub fn near(&self, query: &[f32], count: usize, allowed: &[u32]) -> Result<Vec<u32>> {
        let proposed = self.with_forest(|forest, txn| {
            let covered = forest.n_items() as u32;
            let mut query = query.to_vec();
            query.resize(forest.dimensions(), 0.0);
            let mut sorted = allowed.to_vec();
            sorted.sort_unstable();
            let candidates: RoaringBitmap = sorted.into_iter().collect();
            let inspected = LEAST_INSPECTED.max((covered as f32 * INSPECTED_SHARE) as usize);
            let mut search = forest.nns(count);
            search.search_k(NonZeroUsize::MIN.saturating_add(inspected)).candidates(&candidates);
            let near = search.by_vector(txn, &query)?.into_iter().map(|(row, _)| row);
            Ok(allowed.iter().copied().filter(|&row| row >= covered).chain(near).collect())
        })?;
        Ok(proposed.unwrap_or_else(|| allowed.to_vec()))
    }

    /// `None` if there is no sound forest.
    fn with_forest<T>(
        &self,
        read: impl FnOnce(&arroy::Reader<Cosine>, &RoTxn) -> Result<T>,
    ) -> Result<Option<T>> {
        let name = file_name(&self.table);
        let verified =
            self.files.read_verified(&name).inspect_err(|it| debug!("{it}; not using it"));
        let Ok(Some(bytes)) = verified else { return Ok(None) };
        let path = self.files.path(name);
        let Ok(file) = path.metadata().map(|file| Stat::from(&file)) else { return Ok(None) };
        let mut last = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        let env = match last.take().filter(|(known, _)| *known == file) {
            Some((_, env)) => env,
            None => match open(&path, EnvFlags::READ_ONLY, bytes.len()) {
                Err(heed::Error::Io(error)) if error.kind() == std::io::ErrorKind::NotFound => {
                    return Ok(None);
                }
                env => env?,
            },
        };
        let (_, env) = last.insert((file, env));
        let database: Option<Database> = env
            .open_databases_and_commit(env.read_txn()?, |opener, txn| {
                opener.open_database(txn, None).map(CommitOrAbort::<_, ()>::Commit)
            })?
            .unwrap_commit();
        let (database, txn) =
            (database.ok_or_else(|| damaged("the forest is empty"))?, env.read_txn()?);
        read(&arroy::Reader::open(&txn, 0, database)?, &txn).map(Some)
    }
}

impl From<heed::Error> for Error {
    fn from(error: heed::Error) -> Self {
        match error {
            // This is how LMDB reports a write that a full disk cut short.
            #[cfg(unix)]
            heed::Error::Io(error) if error.raw_os_error() == Some(libc::EIO) => Self {
                hint: "check that the disk has free space, and try again".to_owned(),
                ..unwritable(error)
            },
            heed::Error::Io(error) => Self::io("use", "the cache", &error),
            other => damaged(other),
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
