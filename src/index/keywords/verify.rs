//! Finding damage to tantivy's files before it reads them.
//!
//! tantivy trusts its files, so a garbled one is a panic or a wrong answer. A segment's file whose
//! seal is broken is checked against the checksum in its footer. `meta.json` has no footer, so it is
//! given a first field that holds the hash of the rest.

use std::path::Path;

use tantivy::{Index, IndexMeta};
use xxhash_rust::xxh3::xxh3_64;

use super::directory::CacheDirectory;
use crate::error::Result;
use crate::index::{Cache, damaged};

pub const META: &str = "meta.json";
/// tantivy panics on a file too short to say how long its footer is.
const LEAST_BYTES: u64 = 8;

/// A JSON object with its hash as a first field, which tantivy ignores.
pub fn with_hash(object: &[u8]) -> Vec<u8> {
    let fields = object.strip_prefix(b"{").unwrap_or(object);
    [opening(fields).as_bytes(), fields].concat()
}

fn opening(fields: &[u8]) -> String {
    format!("{{\"hash\":\"{:016x}\",", xxh3_64(fields))
}

/// The index and its list of segments, if all are sound.
pub fn open(cache: &Cache) -> Result<(Index, IndexMeta)> {
    let directory = CacheDirectory::new(cache);
    let files = directory.files.clone();
    let changed = |name: &Path| damaged(format_args!("{} has changed", files.path(name).display()));
    let is_sound = |meta: &[u8]| {
        let parts = meta.split_at_checked(opening(b"").len());
        parts.is_some_and(|(start, fields)| start == opening(fields).as_bytes())
    };
    let meta = files.read(META).ok().flatten().filter(|meta| is_sound(&meta.bytes));
    if !meta.ok_or_else(|| changed(META.as_ref()))?.is_sealed {
        files.seal(META);
    }
    let index = Index::open(directory)?;
    let metas = index.load_metas()?;
    for name in metas.list_segment_files() {
        // The list also names files that a segment need not have.
        let Some(len) = files.unsealed_len(&name) else { continue };
        if len < LEAST_BYTES || !index.directory().validate_checksum(&name).unwrap_or(false) {
            return Err(changed(&name));
        }
        files.seal(&name);
    }
    Ok((index, metas))
}
