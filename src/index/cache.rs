//! Finding the cache, and throwing parts of it away.
//!
//! ```text
//! .viking/v3/catalog           each file's stat, content hash and frontmatter
//!            keywords/         tantivy
//!            vectors/MODEL/    vectors by the hash of their text, and the forest
//!              sentences/      those of sentences
//!            origin            the files that git was last asked about
//!            *.lock            the writers' locks
//!            *.log             what was read, and how queries went
//! ```
//!
//! Nothing in it names an absolute path, so it can be copied to another clone.

use std::fs::{self, Metadata};
use std::hash::BuildHasher;
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxBuildHasher;
use tracing::debug;
use walkdir::WalkDir;

use super::lock::{Guarded, Lock, Locks};
use super::storage::Storage;
use super::{catalog, keywords, origin, vectors};
use crate::error::{Code, IoContext, Result};
use crate::store::files::lock_file;
use crate::store::walk::Stat;
use crate::store::{CACHE_DIR, Store, fault, privacy};

/// Changes whenever anything cached would be written differently. Nothing is migrated.
const VERSION: &str = "v3";
/// The coarsest tick of a file system's clock.
const CLOCK_TICK: SignedDuration = SignedDuration::from_secs(2);

/// A store's cache. Clones are handles to the same one.
#[derive(Clone, Debug)]
pub struct Cache {
    pub(super) files: Storage,
    pub(super) locks: Locks,
    /// Stands for the indexed and embedded files on disk, as they were when it was opened.
    pub(super) version: u64,
}

/// What a cache's folder holds.
pub(super) struct Listing {
    pub folder: PathBuf,
    pub files: Vec<(PathBuf, Metadata)>,
    pub links: Vec<PathBuf>,
}

impl Listing {
    fn of(store: &Store) -> Self {
        let folder = folder_of(store);
        let (mut files, mut links) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(&folder).follow_root_links(false).into_iter().flatten() {
            if entry.path_is_symlink() {
                links.push(entry.into_path());
            } else if let Some(file) = entry.metadata().ok().filter(Metadata::is_file) {
                files.push((entry.into_path(), file));
            }
        }
        Self { folder, files, links }
    }

    fn version(&self) -> u64 {
        let is_data = |path: &Path| {
            path.ends_with(catalog::FILE) || path.parent() != Some(self.folder.as_path())
        };
        let data = self.files.iter().filter(|(path, _)| is_data(path));
        data.map(|(_, file)| FxBuildHasher.hash_one(Stat::from(file))).fold(0, u64::wrapping_add)
    }
}

fn folder_of(store: &Store) -> PathBuf {
    store.root().join(CACHE_DIR).join(VERSION)
}

impl Cache {
    /// Finds or makes the cache. Where it cannot be written, what it holds is still used, and
    /// changes to it are kept in memory.
    pub fn open(store: &Store) -> Result<Self> {
        Self::reopen(store, None)
    }

    /// The same, going on with what `earlier` has in memory unless the disk has something newer.
    pub fn reopen(store: &Store, earlier: Option<&Self>) -> Result<Self> {
        let error = match Self::open_lasting(store) {
            Err(error) if error.code == Code::Io => error,
            opened => return opened,
        };
        let mut listing = Listing::of(store);
        let version = listing.version();
        if let Some(same) = earlier.filter(|it| !it.files.is_on_disk() && it.version == version) {
            return Ok(same.clone());
        }
        let distrust = origin::check(store, &listing).err();
        if distrust.is_some() {
            listing.files.clear();
        }
        if listing.files.iter().any(|(path, _)| path.ends_with(catalog::FILE)) {
            debug!("{error}; using the cache as it is, and keeping changes to it in memory");
        } else {
            let why = distrust.unwrap_or(error);
            store.reporter().warn(format!("{why}; using a temporary cache, which is slow"));
        }
        let files = listing.files.into_iter().map(|(path, _)| path);
        let files = Storage::in_memory(listing.folder, files);
        Ok(Self { files, locks: Locks::Threads(Default::default()), version })
    }

    /// Finds or makes the folder, for work that is of no use unless it is kept.
    pub fn open_lasting(store: &Store) -> Result<Self> {
        store.require_deliberate_root()?;
        store.private_folder(CACHE_DIR)?;
        let listing = Listing::of(store);
        // viking makes no links here, so any came with a clone, and would lead writes outside.
        listing.links.iter().try_for_each(|link| fs::remove_file(link).at("remove", link))?;
        let folder = listing.folder.clone();
        fs::create_dir_all(&folder).at("create", &folder)?;
        lock_file(&folder.join(Guarded::Sync.file_name()))?;
        origin::check(store, &listing)?;
        let locks = Locks::Files(folder.clone());
        Ok(Self { files: Storage::on_disk(folder), locks, version: listing.version() })
    }

    /// Whether the store has a cache of this version.
    pub(super) fn exists(store: &Store) -> bool {
        folder_of(store).is_dir()
    }

    /// The time by the file system's own clock, or one that is surely no later.
    pub(super) fn now(&self) -> Result<i64> {
        if !self.files.is_on_disk() {
            return Ok((Timestamp::now().as_nanosecond() - CLOCK_TICK.as_nanos()) as i64);
        }
        let path = self.files.path("clock");
        let mut file = lock_file(&path)?;
        let mut touch = || file.write_all(b"\n").and_then(|()| file.metadata());
        Ok(Stat::from(&touch().at("write", &path)?).changed)
    }

    /// Shuts out everyone but the cache's owner. It is never opened up again.
    pub(super) fn make_private(&self) -> Result<()> {
        let folder = self.files.path("");
        match self.files.is_on_disk() {
            true => privacy::make_private(&folder).at("keep others out of", &folder),
            false => Ok(()),
        }
    }

    /// Runs `work`. If it meets damage, the index is thrown away and it runs once more.
    pub fn healing<T>(&self, store: &Store, work: impl Fn() -> Result<T>) -> Result<T> {
        match work() {
            Err(error) if error.code == Code::Cache => {
                store.reporter().warn(format!("{error}; rebuilding it"));
                self.discard_index()?;
                work()
            }
            result => result,
        }
    }

    /// Removes all that is quick to make again. Vectors stay: each block of them is verified.
    pub fn discard_index(&self) -> Result<()> {
        let lock = self.locks.wait_for(Guarded::Sync)?;
        self.discard_keywords(&lock)?;
        vectors::Vectors::all(self).iter().try_for_each(vectors::Vectors::discard_forest)
    }

    /// Removes everything that was indexed or embedded.
    pub fn discard_all(&self) -> Result<()> {
        let locks = (self.locks.wait_for(Guarded::Sync)?, self.locks.wait_for(Guarded::Vectors)?);
        self.discard_keywords(&locks.0)?;
        self.discard(vectors::FOLDER)
    }

    /// Without the catalog, what a crash leaves is not used.
    pub(super) fn discard_keywords(&self, _: &Lock) -> Result<()> {
        self.discard(catalog::FILE)?;
        self.discard(keywords::FOLDER)
    }

    fn discard(&self, name: &str) -> Result<()> {
        let path = self.files.path(name);
        if self.files.is_on_disk() && path.exists() {
            fault::point("discard").at("remove", &path)?;
        }
        self.files.remove(name).at("remove", &path)
    }

    /// Removes the caches that other releases made.
    pub(super) fn discard_other_versions(store: &Store) -> Result<()> {
        let top = Storage::on_disk(store.root().join(CACHE_DIR));
        let is_other = |name: &str| {
            name != VERSION && name.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok())
        };
        for name in top.names().iter().filter(|name| name.to_str().is_some_and(is_other)) {
            debug!(version = %name.display(), "removing the cache of another version");
            top.remove(name).at("remove", &top.path(name))?;
        }
        Ok(())
    }

    /// The bytes that the cache takes on disk.
    pub fn size(&self) -> u64 {
        let entries = WalkDir::new(self.files.path("")).into_iter().flatten();
        let files = entries.filter_map(|entry| entry.metadata().ok()).filter(Metadata::is_file);
        files.map(|file| file.len()).sum()
    }
}
