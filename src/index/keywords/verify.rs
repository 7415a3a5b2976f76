//! Finding damage to tantivy's files before it reads them.
//!
//! tantivy trusts its files, so a garbled one is a panic or a wrong answer. A segment's file whose
//! seal is broken is checked against the checksum in its footer. `meta.json` has no footer, so it is
//! given a first field that holds the hash of the rest.

use std::fs::{self, File};
use std::path::Path;

use tantivy::{Index, IndexMeta};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::Result;
use crate::index::damaged;
use crate::seal;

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

/// The index in `folder` and its list of segments, if all are sound.
pub fn open(folder: &Path) -> Result<(Index, IndexMeta)> {
    let changed =
        |name: &Path| damaged(format_args!("{} has changed", folder.join(name).display()));
    let meta = fs::read(folder.join(META)).unwrap_or_default();
    let parts = meta.split_at_checked(opening(b"").len());
    if parts.is_none_or(|(start, fields)| start != opening(fields).as_bytes()) {
        return Err(changed(META.as_ref()));
    }
    let index = Index::open_in_dir(folder)?;
    let metas = index.load_metas()?;
    for name in metas.list_segment_files() {
        let path = folder.join(&name);
        // The list also names files that a segment need not have.
        let Some(file) = fs::metadata(&path).ok().filter(|file| !seal::is_intact(file)) else {
            continue;
        };
        if file.len() < LEAST_BYTES || !index.directory().validate_checksum(&name).unwrap_or(false)
        {
            return Err(changed(&name));
        }
        _ = File::open(&path).inspect(seal::set);
    }
    Ok((index, metas))
}
