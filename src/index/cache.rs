//! The cache's folder and its locks.
//!
//! ```text
//! .viking/v1/catalog/          LMDB: files, their stats and facts
//!            keywords/         tantivy
//!            vectors/MODEL/    LMDB: vectors by content, and the forest
//!            sync.lock         held while the catalog and keywords change
//!            embed.lock        held while vectors are made
//!            open.lock         shared to open a folder, and held alone to remove one
//!            origin            the files that git was last asked about
//!            *.log             what was read, and how queries went
//! ```
//!
//! Nothing in it names an absolute path, so it can be copied to another clone.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::error::{Code, Error, IoContext, Result};
use crate::store::files::lock_file;
use crate::store::walk::Stat;
use crate::store::{CACHE_DIR, Store, fault};

/// Changes whenever anything cached would be written differently. Nothing is migrated.
const VERSION: &str = "v1";
const OPEN_LOCK: &str = "open.lock";

/// Where a store's cache is.
#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    /// Stands in for `.viking` in a store that cannot be written.
    temporary: Option<TempDir>,
}

/// Holds a lock until dropped. The system releases it if the process dies.
pub struct Lock(#[expect(dead_code, reason = "closing the file unlocks it")] File);

impl Cache {
    /// Finds or makes the folder. A store that cannot be written gets a temporary one.
    pub fn open(store: &Store) -> Result<Self> {
        Self::open_lasting(store).or_else(|error: Error| {
            if error.code != Code::Io {
                return Err(error);
            }
            store.reporter().warn(format!("{error}; using a temporary cache, which is slow"));
            let temporary = TempDir::new().at("create", Path::new("a temporary folder"))?;
            Ok(Self { folder: temporary.path().to_owned(), temporary: Some(temporary) })
        })
    }

    /// Finds or makes the folder, for work that is of no use unless it is kept.
    pub fn open_lasting(store: &Store) -> Result<Self> {
        store.require_deliberate_root()?;
        let folder = store.private_folder(CACHE_DIR)?.join(VERSION);
        let mut databases = Vec::new();
        for entry in WalkDir::new(&folder).follow_root_links(false).into_iter().flatten() {
            // viking makes no links here, so any came with a clone, and would lead writes outside.
            if entry.path_is_symlink() {
                fs::remove_file(entry.path()).at("remove", entry.path())?;
            } else if entry.file_name() == "data.mdb" {
                databases.push(entry.into_path());
            }
        }
        fs::create_dir_all(&folder).at("create", &folder)?;
        lock_file(&folder.join("sync.lock"))?;
        if super::origin::is_committed(store, &folder, &databases) {
            let message = format!(
                "{CACHE_DIR} is not trusted until `git rm -rf {CACHE_DIR}` takes it out of git"
            );
            return Err(Error::new(Code::Io, message, "do that, and viking builds it again"));
        }
        Ok(Self { folder, temporary: None })
    }

    /// The cache, if the store has one already.
    pub fn existing(store: &Store) -> Option<Self> {
        let is_there = store.root().join(CACHE_DIR).join(VERSION).is_dir();
        is_there.then(|| Self::open_lasting(store).ok())?
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Takes the writers' lock, and says whether that meant waiting.
    pub(super) fn lock(&self) -> Result<(Lock, bool)> {
        match self.try_lock("sync.lock")? {
            Some(lock) => Ok((lock, false)),
            None => Ok((self.wait_for("sync.lock")?, true)),
        }
    }

    pub(super) fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        let path = self.path(name);
        let file = lock_file(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).at("lock", &path),
        }
    }

    pub(super) fn wait_for(&self, name: &str) -> Result<Lock> {
        let path = self.path(name);
        let file = lock_file(&path)?;
        file.lock().at("lock", &path).map(|()| Lock(file))
    }

    /// Keeps folders from being discarded, so that the files of one are opened together.
    pub(super) fn keep_in_place(&self) -> Result<Lock> {
        let path = self.path(OPEN_LOCK);
        let file = lock_file(&path)?;
        file.lock_shared().at("lock", &path).map(|()| Lock(file))
    }

    /// The time by the file system's own clock, which may tick as seldom as every two seconds.
    pub(super) fn now(&self) -> Result<i64> {
        let path = self.path("clock");
        let mut file = lock_file(&path)?;
        let mut touch = || file.write_all(b"\n").and_then(|()| file.metadata());
        Ok(Stat::from(&touch().at("write", &path)?).changed)
    }

    /// Removes the catalog, the keywords and the caches of other versions. Vectors stay: they are
    /// keyed by content. The caller holds the writers' lock.
    pub(super) fn discard_keywords(&self) -> Result<()> {
        let siblings = self
            .folder
            .parent()
            .filter(|_| self.temporary.is_none())
            .and_then(|top| fs::read_dir(top).ok());
        let is_other_version = |name: &str| {
            name != VERSION
                && name.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let outdated = siblings
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(is_other_version));
        outdated
            .map(|entry| entry.path())
            .chain([self.path("catalog"), self.path("keywords")])
            .try_for_each(|path| self.discard(&path))
    }

    /// Runs `work`. If it meets damage, everything cached is thrown away and it runs once more.
    pub fn healing<T>(&self, store: &Store, work: impl Fn() -> Result<T>) -> Result<T> {
        match work() {
            Err(error) if error.code == Code::Cache => {
                store.reporter().warn(format!("{error}; rebuilding it"));
                self.discard_all()?;
                work()
            }
            result => result,
        }
    }

    /// Removes everything that was indexed or embedded.
    pub fn discard_all(&self) -> Result<()> {
        let _lock = self.lock()?;
        self.discard_keywords()?;
        self.discard(&self.path("vectors"))
    }

    /// The bytes that the cache takes.
    pub fn size(&self) -> u64 {
        let files = WalkDir::new(&self.folder)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files.filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum()
    }

    /// Removes a folder. It is moved aside first, so a crash does not leave half of it.
    pub(super) fn discard(&self, folder: &Path) -> Result<()> {
        let (_lock, trash) = (self.wait_for(OPEN_LOCK)?, self.path("trash"));
        let empty = || _ = fs::remove_dir_all(&trash).or_else(|_| fs::remove_file(&trash));
        empty();
        if folder.symlink_metadata().is_ok() {
            fault::point("discard")
                .and_then(|()| fs::rename(folder, &trash))
                .at("remove", folder)?;
            empty();
        }
        Ok(())
    }
}
