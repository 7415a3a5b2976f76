//! The store's files at one moment, and what changed between two moments.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Kind;
use crate::store::Store;
use crate::store::walk::{Found, SkipReason, Stat, means_absent};
use crate::uri::Address;

#[derive(Default)]
pub struct Snapshot {
    files: BTreeMap<Address, Stat>,
    /// The root among them.
    pub folders: BTreeSet<Address>,
}

pub struct Change {
    pub kind: Kind,
    pub address: Address,
    pub from: Option<Address>,
}

impl Snapshot {
    /// What cannot be read is taken to be as it was `earlier`.
    pub fn of(store: &Store, earlier: &Self) -> Self {
        enum Entry {
            File(Stat),
            Folder,
            Unreadable,
        }
        let found = store.walk(&Address::root(), |found| match found {
            Found::File(address, entry) => match entry.metadata() {
                Ok(file) => Some((address, Entry::File((&file).into()))),
                Err(error) if error.io_error().is_some_and(means_absent) => None,
                Err(_) => Some((address, Entry::Unreadable)),
            },
            Found::Dir(address) => Some((address, Entry::Folder)),
            Found::Skipped(it) => {
                (it.reason == SkipReason::Unreadable).then_some((it.path, Entry::Unreadable))
            }
        });
        let mut snapshot = Self { folders: [Address::root()].into(), ..Self::default() };
        for (address, entry) in found {
            match entry {
                Entry::File(stat) => _ = snapshot.files.insert(address, stat),
                Entry::Folder => _ = snapshot.folders.insert(address),
                Entry::Unreadable => {
                    let below = earlier.files.iter().filter(|(file, _)| address.contains(file));
                    snapshot.files.extend(below.map(|(file, stat)| (file.clone(), *stat)));
                }
            }
        }
        snapshot
    }

    /// By address. A file that went and one that came are one move if `stat` cannot tell them apart.
    pub fn since(&self, old: &Self) -> Vec<Change> {
        let identity = |stat: &Stat| (stat.inode, stat.size, stat.modified);
        let mut gone: FxHashMap<_, Vec<&Address>> = FxHashMap::default();
        for (address, stat) in old.files.iter().filter(|(it, _)| !self.files.contains_key(it)) {
            gone.entry(identity(stat)).or_default().push(address);
        }
        let mut changes = Vec::new();
        for (address, stat) in &self.files {
            let (kind, from) = match old.files.get(address) {
                Some(before) if before == stat => continue,
                Some(_) => (Kind::Update, None),
                None => match gone.get_mut(&identity(stat)).and_then(Vec::pop) {
                    Some(from) => (Kind::Move, Some(from.clone())),
                    None => (Kind::Create, None),
                },
            };
            changes.push(Change { kind, address: address.clone(), from });
        }
        let removed = gone.into_values().flatten().cloned();
        changes.extend(removed.map(|address| Change { kind: Kind::Remove, address, from: None }));
        changes.sort_by(|a, b| a.address.cmp(&b.address));
        changes
    }
}

impl Change {
    /// The change as it looks from inside `scopes`, where a move across their edge is no move.
    pub fn within(self, scopes: &[Address]) -> Option<Self> {
        let is_inside = |address: &Address| {
            scopes.is_empty() || scopes.iter().any(|scope| scope.contains(address))
        };
        match (is_inside(&self.address), self.from.as_ref().map(is_inside)) {
            (true, Some(false)) => Some(Self { kind: Kind::Create, from: None, ..self }),
            (true, _) => Some(self),
            (false, Some(true)) => {
                Some(Self { kind: Kind::Remove, address: self.from?, from: None })
            }
            (false, _) => None,
        }
    }
}
