//! The cache under `.viking/`: a catalog of files, their keywords in tantivy, and vectors.
//!
//! [`Index::open`] is the only way in, and it returns a snapshot that matches the working tree.
//! A reader of a current index takes no lock and writes nothing. Writers take a lock, and wait their
//! turn. Whatever is damaged or of another version is thrown away and built again.
//!
//! A *unit* is what gets a score: a file's *head*, which stands for the whole file, or one of its
//! passages. A *generation* is the catalog and the keywords as one sync left them.

pub mod activity;
mod cache;
mod catalog;
mod embed;
pub mod keywords;
mod layout;
mod lock;
mod model;
mod origin;
mod purge;
mod scan;
mod status;
mod storage;
mod sync;
pub mod units;
pub mod vectors;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tracing::debug;

pub use self::cache::Cache;
use self::catalog::Catalog;
pub use self::catalog::{FileId, NoteRecord};
use self::keywords::Keywords;
pub use self::layout::{Layout, UnitFlags, minute_of};
use self::lock::Guarded;
pub use self::model::Model;
pub use self::purge::purge;
use self::scan::Scan;
pub use self::status::{Coverage, Depth, Status, Update, status, update};
pub use self::sync::Changes;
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

/// One generation of a store's index. Later writes do not change what it shows.
#[derive(Clone)]
pub struct Index {
    store: Store,
    cache: Cache,
    catalog: Arc<Catalog>,
    keywords: Arc<Keywords>,
    /// What opening it had to update.
    pub changes: Changes,
}

impl Index {
    pub fn open(store: &Store, cache: &Cache, freshness: Freshness) -> Result<Self> {
        Self::reopen(store, cache, freshness, None)
    }

    /// The same, but `earlier` is not read again if it is still current.
    pub fn reopen(
        store: &Store,
        cache: &Cache,
        freshness: Freshness,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let index = Self::fresh(store, cache, freshness, earlier)?;
        if tracing::enabled!(tracing::Level::DEBUG) {
            for skipped in index.skipped()? {
                debug!("{} is not indexed: {}", skipped.path, skipped.message);
            }
        }
        Ok(index)
    }

    fn fresh(
        store: &Store,
        cache: &Cache,
        freshness: Freshness,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        // A mapped file that someone has truncated must not be touched, so the files are compared.
        let earlier = earlier.filter(|it| {
            it.cache.version == cache.version && it.catalog.state.settings == sync::settings(store)
        });
        let unlocked = |accept: &dyn Fn(&Catalog) -> bool| match earlier {
            Some(earlier) if accept(&earlier.catalog) => Some(Self {
                store: store.clone(),
                cache: cache.clone(),
                changes: Changes::default(),
                ..earlier.clone()
            }),
            // A writer may be at work, so a failure here means only "look again under the lock".
            _ => Self::read(store, cache, accept).ok().flatten(),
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
        let (lock, scan) = match cache.locks.try_take(Guarded::Sync)? {
            Some(lock) => (lock, scan),
            None => (cache.locks.wait_for(Guarded::Sync)?, Scan::of(store)),
        };
        let attempt = || {
            let changes = sync::run(store, cache, &scan, &lock)?;
            let index = Self::read(store, cache, &|_| true)?
                .ok_or_else(|| damaged("its parts are of different generations"))?;
            Ok(Self { changes, ..index })
        };
        attempt().or_else(|error: Error| {
            if error.code != Code::Cache {
                return Err(error);
            }
            debug!("rebuilding the index, because {error}");
            cache.discard_keywords(&lock)?;
            attempt()
        })
    }

    /// The index in the cache, if its parts belong together and `accept` takes its catalog.
    fn read(
        store: &Store,
        cache: &Cache,
        accept: &dyn Fn(&Catalog) -> bool,
    ) -> Result<Option<Self>> {
        let Some(catalog) = Catalog::open(cache)? else { return Ok(None) };
        if catalog.state.settings != sync::settings(store) || !accept(&catalog) {
            return Ok(None);
        }
        let keywords = Keywords::open(cache, store.config().index.language)?;
        Ok((keywords.generation == catalog.state.generation).then(|| Self {
            store: store.clone(),
            cache: cache.clone(),
            catalog: Arc::new(catalog),
            keywords: Arc::new(keywords),
            changes: Changes::default(),
        }))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn keywords(&self) -> &Keywords {
        &self.keywords
    }

    /// Which units belong to which file.
    pub fn layout(&self) -> &Arc<Layout> {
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

    /// For each file id, whether it passes all of `filters`. What belongs to someone else is left
    /// out unless a scope names their folder or something in it.
    pub fn admitted(&self, filters: &[&Filter]) -> Result<Vec<bool>> {
        let (layout, store) = (self.layout(), &self.store);
        let filters: Vec<&Filter> = filters.iter().copied().filter(|it| !it.is_empty()).collect();
        let mut folder_types: FxHashMap<Address, Type> = FxHashMap::default();
        let mut passes = |id: FileId| -> Result<bool> {
            let file = self.catalog.file(id)?;
            let mut type_of = || match Area::of(&file.address) {
                Some(_) => Type::Memory,
                None => *folder_types
                    .entry(file.address.parent().unwrap_or_default())
                    .or_insert_with_key(|folder| store.type_of(folder)),
            };
            let is_named = |owner: Address| {
                let mut scopes = filters.iter().flat_map(|filter| &filter.scopes);
                scopes.any(|scope| owner.contains(scope) && scope.contains(&file.address))
            };
            Ok(filters.iter().all(|filter| filter.admits_place(&file.address, &mut type_of))
                && store.other_owner(&file.address).is_none_or(is_named)
                && (!filters.iter().any(|filter| filter.reads_notes()) || {
                    let facts = self.catalog.note(id)?.facts;
                    filters.iter().all(|filter| filter.admits_facts(&facts, &file.stat))
                }))
        };
        let mut admitted = vec![false; layout.file_slots()];
        for id in layout.files().filter(|&id| !layout.flags(id).has(UnitFlags::INACTIVE)) {
            let is_open_to_all = filters.is_empty() && !layout.flags(id).has(UnitFlags::OWNED);
            admitted[id.index()] = is_open_to_all || passes(id)?;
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
