//! A `memories` folder, with its three hidden ones:
//!
//! ```text
//! .history/CATEGORY/NAME/001-superseded.md   an earlier value, byte for byte
//! .pending/NAME.md                           a candidate
//! .removed/FINGERPRINT-ORIGIN.md             the tombstone of a forgotten, rejected or shared value
//! ```
//!
//! Each record is a file of its own, so clones that add records merge.

use rayon::prelude::*;

use super::{Category, Memory, Status};
use crate::store::Store;
use crate::store::marks::{HISTORY, Marks, REMOVED, Tombstone};
pub(super) use crate::store::marks::{memories_folder as of, memories_folders as all};
use crate::uri::Address;

pub(super) const PENDING: &str = ".pending";

/// The folder with the earlier values of the memory at `address`, or of all in a folder.
pub fn history_folder(address: &Address) -> Option<Address> {
    let shelf = of(address)?;
    let below = address.relative_to(&shelf);
    let below = below
        .rsplit_once('.')
        .filter(|_| address.is_markdown())
        .map_or(below.as_str(), |(stem, _)| stem);
    shelf.join(HISTORY).resolve(below).ok()
}

/// The folders of earlier values, candidates and removals, if `folder` is a `memories` folder.
pub fn hidden_folders(folder: &Address) -> Vec<Address> {
    let shelf = of(folder).filter(|shelf| shelf == folder);
    shelf
        .iter()
        .flat_map(|shelf| [HISTORY, PENDING, REMOVED].map(|name| shelf.join(name)))
        .collect()
}

/// Whether a note is there to explain its folder.
pub(super) fn is_introduction(address: &Address) -> bool {
    ["readme", "index", "_index"].iter().any(|name| address.stem().eq_ignore_ascii_case(name))
}

/// The memories in `files`, in their order. What cannot be read is reported and left out.
pub(super) fn read(store: &Store, files: &[Address]) -> Vec<Memory> {
    let read = |address: &Address| {
        let text =
            store.read_text(address).inspect_err(|skipped| store.warn_skipped(skipped)).ok()?;
        let mut faults = Vec::new();
        let mut memory = Memory::parse(address, &text, &mut faults)?;
        memory.conflict = store.conflict_in_text(address, &text);
        for (key, why) in faults {
            store
                .reporter()
                .warn(format!("{}: {key} is ignored, because {why}", store.show(address)));
        }
        Some(memory).filter(|memory| !memory.text.is_empty())
    };
    files.par_iter().filter(|address| !is_introduction(address)).filter_map(read).collect()
}

/// A shelf's candidates. A clone's files are data, so what they point at must be on the same shelf.
pub(super) fn candidates(store: &Store, shelf: &Address) -> Vec<Memory> {
    let mut found = read(store, &store.notes_under(&shelf.join(PENDING)));
    let is_here = |address: &Address| shelf.contains(address) && is_memory_place(address);
    for candidate in &mut found {
        candidate.status = Status::Pending;
        candidate.target = candidate.target.take().filter(is_here);
        candidate.contradicts = candidate.contradicts.take().filter(is_here);
    }
    found
}

/// Whether a memory may be kept at `address`.
pub(super) fn is_memory_place(address: &Address) -> bool {
    address.is_markdown()
        && Category::of(address).is_some()
        && !address.parts().any(|name| name.starts_with('.'))
}

/// Why a value left its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Revision {
    /// It is no longer true.
    Superseded,
    /// It is part of a fuller value.
    Merged,
}

/// An earlier value. Its address is that of the memory it belongs to.
pub(super) struct Earlier {
    pub memory: Memory,
    pub file: Address,
}

/// The earlier values of the memory at `address`, or of all in a folder, oldest first for each.
pub(super) fn history(store: &Store, address: &Address) -> Vec<Earlier> {
    let (Some(shelf), Some(folder)) = (of(address), history_folder(address)) else {
        return Vec::new();
    };
    let read = |file: &Address| {
        let owner = shelf
            .resolve(&format!("{}.md", file.parent()?.relative_to(&shelf.join(HISTORY))))
            .ok()?;
        let memory = Memory::parse(&owner, &store.read_text(file).ok()?, &mut Vec::new())?;
        Some(Earlier {
            memory: Memory { status: Status::Superseded, ..memory },
            file: file.clone(),
        })
    };
    let mut files = store.notes_under(&folder);
    files.retain(|file| !address.is_markdown() || file.parent().as_ref() == Some(&folder));
    files.par_iter().filter_map(read).collect()
}

/// The active and pending memories of a shelf.
pub(super) fn current(store: &Store, shelf: &Address) -> Vec<Memory> {
    [read(store, &store.notes_under(shelf)), candidates(store, shelf)].concat()
}

/// The files of the active and pending memories that came from `archive`.
pub fn drawn_from(store: &Store, archive: &Address) -> Vec<Address> {
    let memories = all(store).into_iter().flat_map(|shelf| current(store, &shelf));
    memories.filter(|it| it.source == Some(archive.uri())).map(|memory| memory.address).collect()
}

/// The shelves that are the current user's to review and to forget from.
pub(super) fn own(store: &Store) -> Vec<Address> {
    let team = Address::root().join("agent/memories");
    let mut shelves = vec![Category::Profile.shelf(store), Category::Cases.shelf(store), team];
    shelves.dedup();
    shelves
}

/// The marks of what has been forgotten on those shelves. A teammate's tombstones are not among them.
pub fn forgotten_by_user(store: &Store) -> Marks {
    let (mut marks, shelves) = (Marks::default(), own(store));
    let tombstones = shelves.iter().flat_map(|shelf| Tombstone::all_in(store, shelf));
    tombstones.for_each(|(_, tombstone)| marks.add(tombstone));
    marks
}
