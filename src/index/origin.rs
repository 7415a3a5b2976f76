//! Telling a cache that was made here, or copied here on purpose, from one that git delivered.
//!
//! LMDB trusts its files, and the catalog says which files a search reads, so a cache that a clone
//! or a pull brought is never opened. Asking git takes longer than a search. It is asked only when
//! the cache's files are not the ones that it was last asked about.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::store::repository::Repository;
use crate::store::walk::Stat;
use crate::store::{CACHE_DIR, Store};

const STAMP: &str = "origin";

/// Whether the cache in `folder`, whose LMDB files are `databases`, is tracked by git.
pub(super) fn is_committed(store: &Store, folder: &Path, databases: &[PathBuf]) -> bool {
    // Nobody elsewhere can know when the lock file was made, and git replaces a file to change it.
    let lock = fs::metadata(folder.join("sync.lock")).map(|file| Stat::from(&file)).ok();
    let identity = |path: &PathBuf| {
        let file = fs::metadata(path).ok()?;
        Some(xxh3_64(format!("{} {:?}", Stat::from(&file).inode, file.created().ok()).as_bytes()))
    };
    let files = databases.iter().filter_map(identity).fold(0, u64::wrapping_add);
    // Of one length, so that two caches of the same notes have the same size.
    let lock = xxh3_64(format!("{lock:?}").as_bytes());
    let (path, stamp) = (folder.join(STAMP), format!("{lock:016x} {files:016x}\n"));
    if fs::read(&path).is_ok_and(|known| known == stamp.as_bytes()) {
        return false;
    }
    let is_tracked = Repository::of(store).is_ok_and(|repository| repository.tracks(CACHE_DIR));
    if !is_tracked {
        // Without the stamp, git is only asked again.
        _ = fs::write(&path, stamp);
    }
    is_tracked
}
