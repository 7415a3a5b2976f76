//! A `memories` folder, with its three hidden ones:
//!
//! ```text
//! .history/CATEGORY/NAME/001-superseded.md   an earlier value, byte for byte
//! .pending/NAME.md                           a candidate
//! .removed/FINGERPRINT-ORIGIN.md             the hash of a forgotten or rejected value
//! ```
//!
//! Each record is a file of its own, so clones that add records merge. Changes are staged and then
//! written through the journal, the copy always before what it replaces, so a crash loses nothing
//! and the next command finishes them.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Memory, Status};
use crate::error::Result;
use crate::hash::short_hash;
use crate::layers;
use crate::markdown::fields::Fields;
use crate::markdown::fingerprint::fingerprint;
use crate::markdown::{self, Frontmatter};
use crate::store::Store;
use crate::store::journal::{self, Step};
use crate::store::layout::Area;
use crate::uri::Address;

pub(super) const HISTORY: &str = ".history";
pub(super) const PENDING: &str = ".pending";
pub(super) const REMOVED: &str = ".removed";

/// The `memories` folder that is or holds `address`.
pub(super) fn of(address: &Address) -> Option<Address> {
    let depth = match Area::of(address)? {
        Area::AgentMemories { agent: None, .. } => 2,
        Area::AgentMemories { .. } | Area::UserMemories { .. } => 3,
        Area::Sessions { .. } => return None,
    };
    Some(address.parts().take(depth).fold(Address::root(), |folder, name| folder.join(name)))
}

/// Every `memories` folder of the store.
pub(super) fn all(store: &Store) -> Vec<Address> {
    let owners = ["user", "agent"].into_iter().flat_map(|top| {
        let top = Address::root().join(top);
        store.names_in(&top).map(move |name| top.join(&name))
    });
    let mut shelves: Vec<Address> =
        owners.filter_map(|owner| of(&owner).or_else(|| of(&owner.join("memories")))).collect();
    shelves.retain(|shelf| store.path(shelf).is_dir() && store.refuse_links(shelf).is_ok());
    shelves.sort();
    shelves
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
        let memory = Memory::parse(address, &text, &mut faults)?;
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
        && super::Category::of(address).is_some()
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
    pub revision: Revision,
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
        let revision =
            if file.stem().ends_with("merged") { Revision::Merged } else { Revision::Superseded };
        Some(Earlier {
            memory: Memory { status: Status::Superseded, ..memory },
            file: file.clone(),
            revision,
        })
    };
    let mut files = store.notes_under(&folder);
    files.retain(|file| !address.is_markdown() || file.parent().as_ref() == Some(&folder));
    files.par_iter().filter_map(read).collect()
}

/// What is left of a forgotten or rejected value.
pub(super) struct Removed {
    pub file: Address,
    pub fingerprint: String,
    pub is_forgotten: bool,
    pub origin: Option<(Address, u32)>,
}

pub(super) fn removed(store: &Store, shelf: &Address) -> Vec<Removed> {
    let read = |file: Address| {
        let fields = Frontmatter::split(&store.read_text(&file).ok()?).0;
        let source = fields.text("source").and_then(|uri| Address::parse(uri).ok());
        Some(Removed {
            fingerprint: file.stem().split('-').next()?.to_owned(),
            is_forgotten: fields.text("status") == Some("forgotten"),
            origin: source.zip(fields.text("turn").and_then(|turn| turn.parse().ok())),
            file,
        })
    };
    store.notes_under(&shelf.join(REMOVED)).into_par_iter().filter_map(read).collect()
}

/// Changes to memories that have not been written yet. Later ones see earlier ones.
pub(super) struct Changes<'a> {
    store: &'a Store,
    /// The new bytes of a file, or `None` to remove it.
    steps: Vec<(Address, Option<Vec<u8>>)>,
}

impl<'a> Changes<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, steps: Vec::new() }
    }

    fn bytes(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        match self.steps.iter().rfind(|(staged, _)| staged == address) {
            Some((_, bytes)) => Ok(bytes.clone()),
            None => self.store.read_existing(address),
        }
    }

    /// The memory at `address`, if there is one.
    pub fn get(&self, address: &Address) -> Result<Option<Memory>> {
        let text = self.bytes(address)?.map(|bytes| markdown::decode(&bytes));
        Ok(text.and_then(|text| Memory::parse(address, &text, &mut Vec::new())))
    }

    pub fn put(&mut self, memory: &Memory) {
        self.steps.push((memory.address.clone(), Some(memory.render().into_bytes())));
    }

    pub fn remove(&mut self, address: &Address) {
        self.steps.push((address.clone(), None));
    }

    /// Queues `memory`, whose address says where it goes once it is promoted.
    pub fn queue(&mut self, memory: Memory, reason: &str) -> Memory {
        let folder = of(&memory.address).unwrap_or_default().join(PENDING);
        let (target, reason) = (Some(memory.address.clone()), Some(reason.to_owned()));
        let mut candidate = Memory { status: Status::Pending, target, reason, ..memory };
        candidate.address = folder.join(&candidate.own_name());
        self.put(&candidate);
        candidate
    }

    /// Makes `new` the value that follows `old`, at its own address, which may be the same.
    pub fn revise(&mut self, old: &Memory, new: &mut Memory, revision: Revision) -> Result<()> {
        let (from, to) =
            (self.history_files(&old.address)?, history_folder(&new.address).unwrap_or_default());
        let moves = old.address != new.address;
        let mut number = self
            .history_files(&new.address)?
            .iter()
            .filter_map(|file| file.stem().split('-').next()?.parse().ok())
            .max()
            .unwrap_or(0u32);
        let mut keep = |this: &mut Self, file: &Address, word: &str| {
            number = number.saturating_add(1);
            let bytes = this.bytes(file)?;
            this.steps.push((to.join(&format!("{number:03}-{word}.md")), bytes));
            Ok::<_, crate::Error>(())
        };
        for file in from.iter().filter(|_| moves) {
            keep(self, file, file.stem().rsplit('-').next().unwrap_or_default())?;
        }
        keep(
            self,
            &old.address,
            if revision == Revision::Merged { "merged" } else { "superseded" },
        )?;
        new.created = old.created.or(new.created);
        new.tags.extend(old.tags.iter().cloned());
        new.tags.sort();
        new.tags.dedup();
        new.other_fields = old.other_fields.clone();
        // These would go on telling of the old value.
        new.other_fields.retain(|key, _| {
            !["title", "description", "abstract", "summary", "date"].contains(&key.as_str())
        });
        self.put(new);
        if moves {
            from.iter().chain([&old.address]).for_each(|file| self.remove(file));
        }
        self.remove_summaries(&old.address);
        Ok(())
    }

    /// Removes the abstract and overview that someone wrote of a value that is gone.
    pub fn remove_summaries(&mut self, address: &Address) {
        for layer in [layers::Layer::Abstract, layers::Layer::Overview] {
            self.remove(&layers::sidecar::address(
                &crate::store::Node::file(address.clone()),
                layer,
            ));
        }
    }

    fn history_files(&self, address: &Address) -> Result<Vec<Address>> {
        let folder = history_folder(address).unwrap_or_default();
        let staged = self.steps.iter().map(|(file, _)| file.clone());
        let mut files = Vec::new();
        for file in self.store.notes_under(&folder).into_iter().chain(staged) {
            if file.parent().as_ref() == Some(&folder)
                && !files.contains(&file)
                && self.bytes(&file)?.is_some()
            {
                files.push(file);
            }
        }
        files.sort();
        Ok(files)
    }

    /// Leaves the hash of a value, and where it was said, so that extraction cannot bring it back.
    pub fn bury(&mut self, memory: &Memory, is_forgotten: bool) {
        let (source, turn) = memory.origin().unzip();
        let record = Fields::default()
            .bare("status", Some(if is_forgotten { "forgotten" } else { "rejected" }))
            .text("source", source.as_ref().map(Address::uri))
            .bare("turn", turn)
            .finish();
        let name = format!("{}-{}.md", fingerprint(&memory.text), short_hash(&record, 6));
        let folder = of(&memory.address).unwrap_or_default().join(REMOVED);
        self.steps.push((folder.join(&name), Some(record.into_bytes())));
    }

    /// Writes the changes, and returns the files that they touched. The caller holds the lock.
    pub fn apply(self) -> Result<Vec<Address>> {
        let store = self.store;
        // Only the last change to each file counts.
        let mut seen = FxHashSet::default();
        let latest = self.steps.into_iter().rev().filter(|(file, _)| seen.insert(file.clone()));
        let (mut steps, mut touched) = (Vec::new(), Vec::new());
        for (address, new) in latest.collect::<Vec<_>>().into_iter().rev() {
            let is_removal = new.is_none();
            if is_removal && !store.path(&address).is_file() {
                continue;
            }
            let old = store.read_existing(&address)?;
            steps.push(Step::replace(address.clone(), old.as_deref(), new));
            // An empty history folder would still spell the value's name.
            let emptied = address.ancestors().take_while(|above| is_removal && of(above).is_some());
            steps.extend(emptied.map(Step::Prune));
            touched.push(address);
        }
        journal::run(store, &steps)?;
        let sidecars = layers::refresh(store, &touched)?;
        touched.extend(sidecars.into_iter().map(|sidecar| sidecar.address));
        Ok(touched)
    }
}
