//! Erasing what the cache still holds of text that has left the store.
//!
//! A sync only hides it: tantivy keeps a deleted document's words until its segment is merged, and
//! vectors are kept in case another branch wants them. The catalog is written afresh each time.

use tracing::debug;

use super::lock::Guarded;
use super::vectors::Vectors;
use super::{Cache, Freshness, Index, keywords};
use crate::error::{Code, Result};
use crate::store::{CACHE_DIR, Store};
use crate::uri::Address;

/// Leaves in `.viking/` no word, field or vector that the working tree does not give. A store
/// without a cache is left without one.
pub fn purge(store: &Store) -> Result<()> {
    store.refuse_links(&Address::root().join(CACHE_DIR))?;
    Cache::discard_other_versions(store)?;
    if !Cache::exists(store) {
        return Ok(());
    }
    let cache = Cache::open_lasting(store)?;
    let erase = || {
        let index = Index::open(store, &cache, Freshness::Sync)?;
        let _lock = cache.locks.wait_for(Guarded::Sync)?;
        keywords::expunge_deletes(&cache, store.config().index.language)?;
        let live = index.live_keys();
        Vectors::all(&cache).iter().try_for_each(|vectors| vectors.retain(&live))
    };
    // Removing needs no room on the disk, and nothing to be sound.
    erase().or_else(|error| {
        debug!("{error}; discarding the whole cache, since it cannot be purged");
        if matches!(error.code, Code::Io | Code::Cache) { cache.discard_all() } else { Err(error) }
    })
}
