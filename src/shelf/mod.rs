//! Reading memories, and judging how far each can be relied on.
//!
//! A shelf is a `memories` folder, with its hidden ones:
//!
//! ```text
//! .history/CATEGORY/NAME/001-superseded.md   an earlier value, byte for byte
//! .pending/NAME.md                           a candidate
//! .removed/FINGERPRINT-ORIGIN.md             the tombstone of a forgotten, rejected or shared value
//! .trust/FINGERPRINT-KIND.md                 a record that a value was restated or reviewed
//! ```
//!
//! Each record is a file of its own, so clones that add records merge.

pub mod anchor;
mod legacy;
mod memory;
mod own_fields;
pub mod pool;
pub mod sources;
mod standing;
pub mod trust;

use rayon::prelude::*;

pub use self::memory::{Memory, Status, Tier, parse_share};
pub use self::standing::{Assessor, Standing, most_trusted_first};
use crate::statement::Category;
use crate::statement::Category::{Entities, Events, Preferences, Profile};
use crate::store::Store;
use crate::store::layout::Area;
use crate::store::marks::{HISTORY, Marks, REMOVED, Tombstone};
pub(crate) use crate::store::marks::{memories_folder as of, memories_folders as all};
use crate::store::walk::Found;
use crate::uri::Address;

pub const PENDING: &str = ".pending";

impl Category {
    /// The `memories` folder of the current user or agent that holds this category.
    #[doc(hidden)]
    pub fn shelf(self, store: &Store) -> Address {
        let is_users = matches!(self, Profile | Preferences | Entities | Events);
        if is_users { store.user_folder() } else { store.agent_folder() }.join("memories")
    }

    /// The category whose folder holds `address`. OpenViking keeps a whole profile in `profile.md`.
    #[doc(hidden)]
    pub fn of(address: &Address) -> Option<Self> {
        match Area::of(address)? {
            Area::UserMemories { category, .. } | Area::AgentMemories { category, .. } => {
                category?.trim_end_matches(".md").parse().ok()
            }
            Area::Sessions { .. } => None,
        }
    }
}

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

/// The folders of earlier values, candidates and records, if `folder` is a `memories` folder.
pub fn hidden_folders(folder: &Address) -> Vec<Address> {
    let shelf = of(folder).filter(|shelf| shelf == folder);
    shelf
        .iter()
        .flat_map(|shelf| [HISTORY, PENDING, REMOVED, trust::TRUST].map(|name| shelf.join(name)))
        .collect()
}

/// Whether a note is there to explain its folder.
pub fn is_introduction(address: &Address) -> bool {
    ["readme", "index", "_index"].iter().any(|name| address.stem().eq_ignore_ascii_case(name))
}

/// The memories in `files`, in their order. What cannot be read is reported and left out.
pub fn read(store: &Store, files: &[Address]) -> Vec<Memory> {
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
pub fn candidates(store: &Store, shelf: &Address) -> Vec<Memory> {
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
pub fn is_memory_place(address: &Address) -> bool {
    address.is_markdown()
        && Category::of(address).is_some()
        && !address.parts().any(|name| name.starts_with('.'))
}

/// Why a value left its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revision {
    /// It is no longer true.
    Superseded,
    /// It is part of a fuller value.
    Merged,
    /// It should never have been a memory.
    Rejected,
}

impl Revision {
    /// What the name of its file in the history ends with.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Superseded => "superseded",
            Self::Merged => "merged",
            Self::Rejected => "rejected",
        }
    }
}

/// An earlier value. Its address is that of the memory it belongs to.
pub struct Earlier {
    pub memory: Memory,
    pub file: Address,
}

/// The earlier values of the memory at `address`, or of all in a folder, oldest first for each.
pub fn history(store: &Store, address: &Address) -> Vec<Earlier> {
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
pub fn current(store: &Store, shelf: &Address) -> Vec<Memory> {
    [read(store, &store.notes_under(shelf)), candidates(store, shelf)].concat()
}

/// The notes in `places` that no ignore rule hides, sorted. A file stands for itself.
pub fn visible(store: &Store, places: &[Address]) -> Vec<Address> {
    let in_place = |place: &Address| match store.path(place).is_file() {
        true => vec![place.clone()],
        false => store.walk(place, |found| match found {
            Found::File(address, _) if address.is_markdown() => Some(address),
            _ => None,
        }),
    };
    let mut files: Vec<Address> = places.iter().flat_map(in_place).collect();
    files.sort();
    files
}

/// The active memories of some categories that the user is served, and the user's candidates.
pub fn comparable(store: &Store, is_wanted: impl Fn(Category) -> bool) -> Vec<Memory> {
    let mut files = visible(store, &all(store));
    files.retain(|file| {
        store.other_owner(file).is_none() && Category::of(file).is_none_or(&is_wanted)
    });
    let mut found = read(store, &files);
    found.retain(|memory| memory.status == Status::Active && is_wanted(memory.category));
    // Finding out who the user is may run git.
    if !found.is_empty() || store.is_personal() {
        found.extend(own(store).iter().flat_map(|shelf| candidates(store, shelf)));
    }
    found
}

/// The files of the active and pending memories that came from `archive`.
pub fn drawn_from(store: &Store, archive: &Address) -> Vec<Address> {
    let memories = all(store).into_iter().flat_map(|shelf| current(store, &shelf));
    memories.filter(|it| it.source == Some(archive.uri())).map(|memory| memory.address).collect()
}

/// The shelves that are the current user's to review and to forget from.
pub fn own(store: &Store) -> Vec<Address> {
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
