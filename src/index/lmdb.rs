//! Opening and changing an LMDB environment so that damage or a full disk is never a signal.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{fs, io};

use heed::types::Bytes;
use heed::{CommitOrAbort, Database, Env, EnvFlags, EnvOpenOptions, RoTxn, RwTxn, WithoutTls};

use super::checksum::{self, Checksum};
use super::{Cache, damaged};
use crate::error::{Error, IoContext, Result};
use crate::store::fault;
use crate::store::walk::Stat;

/// Address space only: the file grows as it is used.
const MAP_SIZE: usize = if usize::BITS >= 64 { 1 << (usize::BITS / 2 + 4) } else { 1 << 29 };
const MOST_READERS: u32 = 1024;
/// Room for LMDB's header and a cache line for each reader.
const LOCK_BYTES: u64 = 4096 + 64 * MOST_READERS as u64;

/// A table whose keys and values its user encodes.
pub type Table = Database<'static, Bytes, Bytes>;

/// An environment with three tables, which is what each of viking's needs.
pub struct Lmdb {
    env: Env<WithoutTls>,
    pub tables: [Table; 3],
    checksum: Checksum,
    inode: u64,
}

/// A read transaction that keeps its environment open.
pub struct Reading {
    pub txn: RoTxn<'static, WithoutTls>,
    pub lmdb: Arc<Lmdb>,
}

/// LMDB may be opened only once per process, so threads share what is open.
static OPEN: Mutex<Vec<(PathBuf, Weak<Lmdb>)>> = Mutex::new(Vec::new());

impl Lmdb {
    /// Opens the environment in `folder` if there is one.
    pub fn open(cache: &Cache, folder: &Path, names: [&str; 3]) -> Result<Option<Arc<Self>>> {
        if folder.join("data.mdb").exists() {
            Self::create(cache, folder, names).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Opens the environment in `folder`, making it if need be.
    pub fn create(cache: &Cache, folder: &Path, names: [&str; 3]) -> Result<Arc<Self>> {
        let data = folder.join("data.mdb");
        let stat = || fs::metadata(&data).map(|file| Stat::from(&file)).unwrap_or_default();
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        let shared =
            open.iter().filter(|(path, _)| path == folder).find_map(|(_, lmdb)| lmdb.upgrade());
        if let Some(shared) = shared.filter(|shared| shared.inode == stat().inode) {
            return Ok(shared);
        }
        // The folder was rebuilt, and another thread may still be reading the old one.
        if let Some(closing) = heed::env_closing_event(folder) {
            closing.wait_timeout(Duration::from_secs(10));
        }
        let _in_place = cache.keep_in_place()?;
        if checksum::is_damaged(&data) {
            return Err(damaged(format_args!("{} has changed", data.display())));
        }
        fs::create_dir_all(folder)
            .and_then(|()| allocate(&folder.join("lock.mdb")))
            .at("create", folder)?;
        let mut options = EnvOpenOptions::new().read_txn_without_tls();
        options.map_size(MAP_SIZE).max_dbs(3).max_readers(MOST_READERS);
        // SAFETY: only viking writes these files, through LMDB's locks; it replaces a damaged
        // environment and never truncates one. NO_META_SYNC can lose the last commit in a power
        // cut but not consistency, and the generation number exposes a lost commit.
        let env = unsafe { options.flags(EnvFlags::NO_META_SYNC).open(folder) }?;
        // Reading a page past the end of a truncated file would be a bus error.
        let needed = (env.info().last_page_number as u64 + 1)
            * u64::from(env.unnamed_database_stat().page_size);
        let file = stat();
        if file.size < needed {
            return Err(damaged(format_args!("{} is cut short", data.display())));
        }
        env.clear_stale_readers()?;
        let checksum = Checksum::open(&data).at("open", &data)?;
        let lmdb =
            Arc::new(Self { tables: tables(&env, names)?, env, checksum, inode: file.inode });
        open.retain(|(path, lmdb)| path != folder && lmdb.strong_count() > 0);
        open.push((folder.to_owned(), Arc::downgrade(&lmdb)));
        Ok(lmdb)
    }

    pub fn read(self: &Arc<Self>) -> Result<Reading> {
        Ok(Reading { txn: self.env.clone().static_read_txn()?, lmdb: Arc::clone(self) })
    }

    /// Commits what `change` does. `name` is that of the fail point before the commit.
    pub fn write(&self, name: &str, change: impl FnOnce(&mut RwTxn) -> Result<()>) -> Result<()> {
        let unwritable = |error| Error::io("write", "the cache", &error);
        let mut txn = self.env.write_txn()?;
        self.checksum.withdraw().map_err(unwritable)?;
        change(&mut txn)?;
        fault::point(name).map_err(unwritable)?;
        txn.commit()?;
        // An empty transaction keeps other writers out while the file is hashed.
        let _alone = self.env.write_txn()?;
        fault::point("checksum").and_then(|()| self.checksum.renew()).map_err(unwritable)
    }
}

/// Gives the lock file its blocks. LMDB would map a sparse one, and on a full disk the first write
/// to that is a bus error.
fn allocate(lock: &Path) -> io::Result<()> {
    let missing = LOCK_BYTES.saturating_sub(fs::metadata(lock).map_or(0, |file| file.len()));
    // Closing the file would release this process's locks on it, so one in use is never opened.
    if missing > 0 {
        let mut file = File::options().create(true).append(true).open(lock)?;
        io::copy(&mut io::repeat(0).take(missing), &mut file)?;
    }
    Ok(())
}

/// Opens the tables without a write transaction if they exist, so that a reader never waits.
fn tables(env: &Env<WithoutTls>, [a, b, c]: [&str; 3]) -> heed::Result<[Table; 3]> {
    let existing =
        env.open_databases_and_commit(env.read_txn()?, |opener, txn| -> heed::Result<_> {
            let open = |name| opener.open_database(txn, Some(name));
            Ok(CommitOrAbort::<_, ()>::Commit([open(a)?, open(b)?, open(c)?]))
        })?;
    if let [Some(a), Some(b), Some(c)] = existing.unwrap_commit() {
        return Ok([a, b, c]);
    }
    let created =
        env.create_databases_and_commit(env.write_txn()?, |opener, txn| -> heed::Result<_> {
            let mut create = |name| opener.create_database(txn, Some(name));
            Ok(CommitOrAbort::<_, ()>::Commit([create(a)?, create(b)?, create(c)?]))
        })?;
    Ok(created.unwrap_commit())
}

impl From<heed::Error> for Error {
    fn from(error: heed::Error) -> Self {
        use heed::MdbError::{MapFull, ReadersFull};
        match error {
            // This is how LMDB reports a write that a full disk cut short.
            #[cfg(unix)]
            heed::Error::Io(error) if error.raw_os_error() == Some(libc::EIO) => Self {
                hint: "check that the disk has free space, and try again".to_owned(),
                ..Self::io("write", "the cache", &error)
            },
            heed::Error::Io(error) => Self::io("use", "the cache", &error),
            // Busy or full, but sound: rebuilding would not help.
            heed::Error::EnvAlreadyOpened | heed::Error::Mdb(MapFull | ReadersFull) => {
                Self::io("use", "the cache", &io::Error::other(error.to_string()))
            }
            other => damaged(other),
        }
    }
}
