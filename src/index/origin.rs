//! Telling a cache that was made here, or copied here on purpose, from one that git delivered.
//!
//! tantivy and LMDB trust their files, and the catalog says which files a search reads, so a cache
//! that a clone or a pull brought is never opened. Asking git takes longer than a search. It is
//! asked only when the cache has moved, or has a file that viking did not seal.

use std::fs::{self, Metadata};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::cache::Listing;
use super::lock::Guarded;
use super::{catalog, keywords, vectors};
use crate::error::{Code, Error, Result};
use crate::seal;
use crate::store::walk::Stat;
use crate::store::{CACHE_DIR, Store};

const STAMP: &str = "origin";

/// Fails if git tracks the cache, or may have delivered it and will not say.
pub(super) fn check(store: &Store, cache: &Listing) -> Result<()> {
    let trusted = || cache.files.iter().filter(|(path, _)| is_trusted_when_read(path));
    let unsealed = || trusted().map(|(_, file)| file).filter(|file| !seal::is_intact(file));
    // Nobody elsewhere can know when the lock file was made, and git replaces a file to change it.
    let lock = cache.folder.join(Guarded::Sync.file_name()).symlink_metadata().ok();
    let identity = |file: &Metadata| xxh3_64(format!("{:?}", Stat::from(file)).as_bytes());
    let hash = lock.iter().chain(unsealed()).map(identity).fold(0, u64::wrapping_add);
    // Of one length, so that two caches of the same notes have the same size.
    let (path, stamp) = (cache.folder.join(STAMP), format!("{hash:016x}\n"));
    let is_listed = cache.files.iter().any(|(file, _)| *file == path);
    if lock.is_some() && is_listed && fs::read(&path).is_ok_and(|it| it == stamp.as_bytes()) {
        return Ok(());
    }
    match store.repository().map_or(Ok(false), |repository| repository.tracks(CACHE_DIR)) {
        Ok(false) => {}
        Ok(true) => {
            let message = format!(
                "{CACHE_DIR} is not trusted until `git rm -rf {CACHE_DIR}` takes it out of git"
            );
            return Err(Error::new(Code::Io, message, "do that, and viking builds it again"));
        }
        Err(_) if trusted().next().is_none() => {}
        Err(error) => {
            let why = error.message.lines().next().unwrap_or_default();
            let doubt = format!("git will not say whether {CACHE_DIR} is committed ({why})");
            // git gives a file the time of its checkout, so it delivers none that is sealed.
            if unsealed().next().is_some() {
                let hint = format!("make `git status` work here, or delete {CACHE_DIR}");
                return Err(Error::new(Code::Io, format!("{doubt}, so it is not trusted"), hint));
            }
            store.reporter().warn(format!("{doubt}; it is used, since its seals are intact"));
        }
    }
    // Without the stamp, git is only asked again.
    if cache.links.is_empty() {
        _ = fs::write(&path, stamp);
    }
    Ok(())
}

/// Whether a forged file of this name could do more than change a score.
fn is_trusted_when_read(file: &Path) -> bool {
    file.ends_with(catalog::FILE)
        || file.ends_with(keywords::META)
        || file.extension().is_some_and(|extension| extension == vectors::FOREST_EXTENSION)
}
