//! The cache under `.viking/`: keywords in tantivy, the catalog in LMDB, and vectors.
//!
//! [`Index::open`] is the only way in, and it returns a snapshot that matches the working tree.
//! A reader of a current index takes no lock. Writers take one, and wait their turn. Whatever is
//! damaged or of another version is thrown away and built again.

pub mod activity;
mod cache;
mod catalog;
mod checksum;
mod embed;
pub mod keywords;
mod layout;
mod lmdb;
mod model;
mod origin;
mod scan;
mod status;
mod sync;
pub mod units;
pub mod vectors;

pub use self::cache::Cache;
pub use self::catalog::{FileId, NoteRecord};
pub use self::layout::{Layout, Traits};
pub use self::model::Model;
pub use self::status::{Coverage, Depth, Status, Update, status, update};
pub use self::sync::Changes;

use rustc_hash::FxHashMap;

use self::catalog::Catalog;
use self::keywords::Keywords;
use self::scan::Scan;
use crate::error::{Code, Error, Result};
use crate::store::Store;
use crate::store::filter::Filter;
use crate::store::layout::{Area, Type};
use crate::uri::Address;

/// Whether to compare the index with the working tree before using it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Freshness {
    #[default]
    Sync,
    /// Use the index as it is, if there is one.
    Trust,
}

/// One generation of the index. Later writes do not change what it shows.
pub struct Index<'a> {
    store: &'a Store,
    cache: &'a Cache,
    catalog: catalog::Snapshot,
    pub keywords: Keywords,
    /// What opening it had to update.
    pub changes: Changes,
}

impl<'a> Index<'a> {
    pub fn open(store: &'a Store, cache: &'a Cache, freshness: Freshness) -> Result<Self> {
        // A writer may be at work, so a failure here means only "look again under the lock".
        let unlocked = |accept: &dyn Fn(&catalog::Snapshot) -> bool| {
            Self::snapshot(store, cache, accept).ok().flatten()
        };
        if freshness == Freshness::Trust
            && let Some(index) = unlocked(&|_| true)
        {
            return Ok(index);
        }
        let scan = Scan::of(store);
        if let Some(index) = unlocked(&|catalog| sync::is_current(store, cache, catalog, &scan)) {
            return Ok(index);
        }
        let (_lock, waited) = cache.lock()?;
        let scan = if waited { Scan::of(store) } else { scan };
        let attempt = || {
            let changes = sync::run(store, cache, &scan)?;
            let index = Self::snapshot(store, cache, &|_| true)?
                .ok_or_else(|| damaged("its parts are of different generations"))?;
            Ok(Self { changes, ..index })
        };
        attempt().or_else(|error: Error| {
            if error.code != Code::Cache {
                return Err(error);
            }
            cache.discard_keywords()?;
            attempt()
        })
    }

    /// The index on disk, if its parts belong together and `accept` takes its catalog.
    fn snapshot(
        store: &'a Store,
        cache: &'a Cache,
        accept: &dyn Fn(&catalog::Snapshot) -> bool,
    ) -> Result<Option<Self>> {
        let Some(catalog) = Catalog::open(cache)? else { return Ok(None) };
        let catalog = catalog.snapshot()?;
        if catalog.state.settings != sync::settings(store) || !accept(&catalog) {
            return Ok(None);
        }
        let keywords = Keywords::open(cache)?;
        let matching = keywords.generation == catalog.state.generation;
        Ok(matching.then(|| Self { store, cache, catalog, keywords, changes: Changes::default() }))
    }

    pub fn store(&self) -> &'a Store {
        self.store
    }

    pub fn cache(&self) -> &'a Cache {
        self.cache
    }

    /// Which units belong to which file.
    pub fn layout(&self) -> &Layout {
        &self.keywords.layout
    }

    pub fn address(&self, file: FileId) -> Result<Address> {
        Ok(self.catalog.file(file)?.address)
    }

    /// When the file was last modified, in nanoseconds since 1970.
    pub fn modified(&self, file: FileId) -> Result<i64> {
        Ok(self.catalog.file(file)?.stat.modified)
    }

    pub fn note(&self, file: FileId) -> Result<NoteRecord> {
        self.catalog.note(file)
    }

    /// Every indexed file with its address, in no useful order.
    pub fn files(&self) -> Result<Vec<(FileId, Address)>> {
        let files = self.catalog.files()?.into_iter().filter(|(_, file)| file.skipped.is_none());
        Ok(files.map(|(id, file)| (id, file.address)).collect())
    }

    /// For each file id, whether a search with `filter` may return it. What belongs to someone
    /// else is left out unless a scope names their folder or something in it.
    pub fn admitted(&self, filter: &Filter) -> Result<Vec<bool>> {
        let layout = self.layout();
        let mut admitted = vec![false; layout.file_slots()];
        let mut folder_types: FxHashMap<Address, Type> = FxHashMap::default();
        for id in layout.files().filter(|&id| !layout.traits(id).has(Traits::INACTIVE)) {
            admitted[id.index()] = (filter.is_empty() && !layout.traits(id).has(Traits::OWNED))
                || {
                    let file = self.catalog.file(id)?;
                    let type_of = || match Area::of(&file.address) {
                        Some(_) => Type::Memory,
                        None => *folder_types
                            .entry(file.address.parent().unwrap_or_default())
                            .or_insert_with_key(|folder| self.store.type_of(folder)),
                    };
                    let is_named = |owner: Address| {
                        filter
                            .scopes
                            .iter()
                            .any(|scope| owner.contains(scope) && scope.contains(&file.address))
                    };
                    filter.admits_place(&file.address, type_of)
                        && self.store.other_owner(&file.address).is_none_or(is_named)
                        && (!filter.reads_notes()
                            || filter.admits_facts(&self.catalog.note(id)?.facts, &file.stat))
                };
        }
        Ok(admitted)
    }
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(
        Code::Cache,
        format!("the cache is damaged: {why}"),
        "delete .viking, which viking builds again",
    )
}
