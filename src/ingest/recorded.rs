//! What the store remembers of earlier additions.

use std::collections::{BTreeMap, BTreeSet};

use super::{Outcome, Source};
use crate::error::{Code, Error, Result};
use crate::secrets;
use crate::store::Store;
use crate::store::origins::{Origin, Origins};
use crate::store::walk::Found;
use crate::uri::Address;

/// A file or folder, and the source that it is a copy of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Addition {
    pub address: Address,
    pub origin: String,
}

/// The origins of every folder that has any.
pub(super) struct Recorded(BTreeMap<Address, Origins>);

impl Addition {
    /// Whether refreshing it takes the network.
    pub fn is_remote(&self) -> bool {
        Source::is_url(&self.origin)
    }
}

/// The additions that something is left of. Each of `named` is a source, or a place in the store
/// that holds additions or lies in one. With none, all are meant.
pub fn additions(store: &Store, named: &[String]) -> Result<Vec<Addition>> {
    let recorded = Recorded::read(store);
    let tops = recorded.all().filter(|(top, it)| it.entry.is_none() && is_present(store, top));
    let mut all: Vec<_> =
        tops.map(|(address, it)| Addition { address, origin: it.origin.clone() }).collect();
    // A picture and its note are one addition.
    let key =
        |it: &Addition| (it.address.parent(), it.address.stem().to_owned(), it.origin.clone());
    all.sort_by_cached_key(key);
    all.dedup_by_key(|addition| key(addition));
    let mut chosen = BTreeSet::new();
    for name in named {
        let place = store.node(name).map(|node| node.address).ok();
        let origin = Source::parse(store, name).map(|source| source.origin(store)).ok();
        let is_meant = |it: &&Addition| {
            Some(&it.origin) == origin.as_ref()
                || place
                    .as_ref()
                    .is_some_and(|place| place.contains(&it.address) || it.address.contains(place))
        };
        let mut meant = all.iter().filter(is_meant).cloned().peekable();
        meant.peek().ok_or_else(|| {
            let message = format!("nothing was added from or at {}", secrets::redact(name).0);
            Error::new(Code::NotFound, message, "add it without --refresh")
        })?;
        chosen.extend(meant);
    }
    Ok(if named.is_empty() { all } else { chosen.into_iter().collect() })
}

fn is_present(store: &Store, address: &Address) -> bool {
    let path = store.path(address);
    path.is_file() || (path.is_dir() && store.holds_files(address))
}

impl Recorded {
    pub fn read(store: &Store) -> Self {
        let has_origins = |folder: &Address| store.path(&Origins::address(folder)).is_file();
        let mut folders = store.walk(&Address::root(), |found| match found {
            Found::Dir(folder) => Some(folder).filter(has_origins),
            _ => None,
        });
        folders.push(Address::root());
        let mut recorded = Self(BTreeMap::new());
        recorded.load(store, folders);
        recorded
    }

    /// Takes in what one source of several has just recorded.
    pub fn reread(&mut self, store: &Store, outcomes: &[Outcome]) {
        let folders = outcomes.iter().flat_map(|outcome| outcome.address.ancestors());
        self.load(store, folders.collect::<BTreeSet<_>>());
    }

    fn load(&mut self, store: &Store, folders: impl IntoIterator<Item = Address>) {
        for folder in folders {
            let origins = Origins::read(store, &folder).unwrap_or_default();
            self.0.insert(folder, origins);
        }
    }

    fn all(&self) -> impl Iterator<Item = (Address, &Origin)> {
        self.0.iter().flat_map(|(folder, origins)| {
            let place =
                |it: &Origin| if it.is_folder() { folder.clone() } else { folder.join(&it.path) };
            origins.iter().map(move |origin| (place(origin), origin))
        })
    }

    pub fn of_file(&self, file: &Address) -> Option<&Origin> {
        self.0.get(&file.parent()?)?.get(file.name())
    }

    /// Where `origin` was put as a whole, with the places that still exist first.
    pub fn tops(&self, store: &Store, origin: &str) -> Vec<Address> {
        let tops = self.all().filter(|(_, it)| it.origin == origin && it.entry.is_none());
        let mut tops: Vec<Address> = tops.map(|(address, _)| address).collect();
        tops.sort_by_cached_key(|top| (!is_present(store, top), !top.is_markdown()));
        tops
    }

    /// Whether `folder` is a copy of something else than `origin`.
    pub fn is_anothers(&self, folder: &Address, origin: &str) -> bool {
        let mut origins = self.0.get(folder).into_iter().flat_map(Origins::iter);
        origins.any(|other| other.is_folder() && other.origin != origin)
    }

    /// The files of the copy of `origin` at `top`, wherever they have been moved since.
    pub fn entries(&self, store: &Store, origin: &str, top: &Address) -> Vec<(Address, Origin)> {
        let tops = self.tops(store, origin);
        let home = |file: &Address| {
            let around = tops.iter().filter(|top| top.contains(file));
            around.max_by_key(|top| top.as_str().len()).or(tops.first())
        };
        let files = self.all().filter(|(file, it)| {
            it.origin == origin && it.entry.is_some() && home(file) == Some(top)
        });
        files.map(|(file, origin)| (file, origin.clone())).collect()
    }
}
