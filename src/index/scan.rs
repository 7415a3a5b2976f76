//! The working tree as `stat` sees it: what every search compares with the catalog.

use std::fs::Metadata;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::store::files::is_picture;
use crate::store::origins::Origins;
use crate::store::walk::{Found, SkipReason, Skipped, Stat};
use crate::store::{Store, attributes};
use crate::uri::Address;

pub struct Scan {
    /// The searchable files, in no order.
    pub files: Vec<(Address, Stat)>,
    pub skipped: Vec<Skipped>,
    /// A sum of hashes, so that it does not depend on the order of the walk. When it is the one
    /// that the catalog recorded, no file has to be looked up.
    pub digest: u128,
    /// Whether a note, or a folder below the root, is closed to some of the machine's users.
    pub is_private: bool,
}

/// What the walk hands over.
enum Seen {
    Searchable(Result<(Address, Stat), Skipped>),
    /// It is searched only in a folder that `add` has written to.
    Other(Address),
    /// Such a folder, and the stat of its records.
    Origins(Address, Stat),
}

impl Scan {
    pub fn of(store: &Store) -> Self {
        let is_private = AtomicBool::new(false);
        let note_mode = |entry: &Metadata| {
            let open_to_all = if entry.is_dir() { 0o005 } else { 0o004 };
            if attributes::mode(entry) & open_to_all != open_to_all {
                is_private.store(true, Ordering::Relaxed);
            }
        };
        let stat = |address: Address, file: io::Result<Metadata>| match file.inspect(note_mode) {
            Ok(file) => Some(Ok((address, Stat::from(&file)))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => Some(Err(Skipped::new(address, SkipReason::Unreadable, error.kind()))),
        };
        let origins = |folder: Address| {
            let file = store.path(&Origins::address(&folder)).symlink_metadata().ok()?;
            Some(Seen::Origins(folder, Stat::from(&file)))
        };
        let seen = store.walk(&Address::root(), |found| match found {
            Found::File(file, entry) if store.is_searchable(&file) => {
                stat(file, entry.path().symlink_metadata()).map(Seen::Searchable)
            }
            Found::File(file, _) => Some(Seen::Other(file)),
            Found::Dir(folder) => {
                store.path(&folder).symlink_metadata().iter().for_each(note_mode);
                origins(folder)
            }
            Found::Skipped(skipped) => Some(Seen::Searchable(Err(skipped))),
        });
        let (mut found, mut others) = (Vec::with_capacity(seen.len()), Vec::new());
        let mut added: FxHashMap<String, Stat> = FxHashMap::default();
        for seen in seen.into_iter().chain(origins(Address::root())) {
            match seen {
                Seen::Searchable(entry) => found.push(entry),
                Seen::Other(file) => others.push(file),
                Seen::Origins(folder, stat) => _ = added.insert(folder.as_str().to_owned(), stat),
            }
        }
        // Going by the folder spares every search from reading the records.
        let added_to = |file: &Address| {
            added.get(file.as_str().rsplit_once('/').map_or("", |(folder, _)| folder))
        };
        others.retain(|file| added_to(file).is_some() && !is_picture(file));
        found.extend(others.into_iter().filter_map(|file| {
            let about = store.path(&file).symlink_metadata();
            stat(file, about)
        }));
        // A file's tags and reason are in its record, so it counts as changed when that has.
        for (file, stat) in found.iter_mut().flatten() {
            if let Some(records) = added_to(file) {
                stat.changed = stat.changed.max(records.changed);
                stat.inode ^= records.inode.rotate_left(32) ^ records.size;
            }
        }
        let mut scan = Self {
            files: Vec::with_capacity(found.len()),
            skipped: Vec::new(),
            digest: 0,
            is_private: is_private.into_inner(),
        };
        for entry in found {
            let (address, stat) = entry.as_ref().map_or_else(
                |skipped| (&skipped.path, Stat::default()),
                |(address, stat)| (address, *stat),
            );
            let stat = [stat.size, stat.modified as u64, stat.changed as u64, stat.inode];
            let name = xxh3_128_with_seed(address.as_str().as_bytes(), 0) as u64;
            scan.digest =
                scan.digest.wrapping_add(xxh3_128_with_seed(bytemuck::bytes_of(&stat), name));
            match entry {
                Ok(file) => scan.files.push(file),
                Err(skipped) => scan.skipped.push(skipped),
            }
        }
        // Closing a folder changes no file's stat, and must still lead to a sync.
        scan.digest ^= u128::from(scan.is_private);
        scan
    }
}
