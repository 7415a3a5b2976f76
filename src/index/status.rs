//! `status` and `index`: what the index holds, and bringing it wholly up to date.

use serde::Serialize;

use super::activity::{self, QueryStats};
use super::{Cache, Changes, Freshness, Index, Model};
use crate::error::Result;
use crate::store::walk::Skipped;
use crate::store::{RootRule, Store};

/// How much of a store can be searched by meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The vectors that exist.
    pub embedded: usize,
    /// The vectors that the files and their passages need.
    pub total: usize,
}

#[derive(Debug, Serialize)]
pub struct Status {
    pub root: String,
    pub root_rule: RootRule,
    pub format: u32,
    pub user: String,
    /// Indexed files, their passages and their size.
    pub files: usize,
    pub passages: usize,
    pub tokens: usize,
    pub vectors: Coverage,
    pub model: ModelStatus,
    pub cache_bytes: u64,
    pub queries: QueryStats,
    /// How many files were left out.
    pub skipped: usize,
    #[serde(skip)]
    pub skipped_files: Vec<Skipped>,
}

#[derive(Debug, Serialize)]
pub struct ModelStatus {
    pub name: String,
    pub downloaded: bool,
}

/// What `index` did.
#[derive(Debug, Serialize)]
pub struct Update {
    #[serde(flatten)]
    pub changes: Changes,
    /// The vectors that this run made.
    pub embedded: usize,
    #[serde(flatten)]
    pub status: Status,
}

/// How far `index` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Keywords,
    Vectors,
}

/// Syncs the keywords and describes the index. It never downloads or embeds.
pub fn status(store: &Store) -> Result<Status> {
    Ok(update(store, &Cache::open(store)?, Depth::Keywords)?.status)
}

/// Syncs the keywords and, at [`Depth::Vectors`], returns when every vector is embedded.
pub fn update(store: &Store, cache: &Cache, depth: Depth) -> Result<Update> {
    cache.healing(store, || {
        let index = Index::open(store, cache, Freshness::Sync)?;
        let wants_vectors = depth == Depth::Vectors && index.coverage(None).total > 0;
        let model = if wants_vectors {
            Some(Model::fetch(store, cache)?)
        } else {
            Model::locate(store, cache)?
        };
        let Some(model) = model.as_ref().filter(|_| wants_vectors) else {
            return Ok(Update {
                changes: index.changes,
                embedded: 0,
                status: index.status(model.as_ref())?,
            });
        };
        // Notes may change during a long run, so it ends with a round that finds nothing to do.
        let mut embedded = index.embed_all(model)?;
        loop {
            let latest = Index::open(store, cache, Freshness::Sync)?;
            match latest.embed_all(model)? {
                0 => {
                    return Ok(Update {
                        changes: index.changes,
                        embedded,
                        status: latest.status(Some(model))?,
                    });
                }
                more => embedded += more,
            }
        }
    })
}

impl Index {
    /// What is left out of it, sorted.
    pub fn skipped(&self) -> Result<Vec<Skipped>> {
        let unread = self.catalog.files()?.into_iter().filter_map(|(_, file)| file.skipped);
        let mut skipped: Vec<Skipped> =
            unread.chain(self.catalog.state.skipped.iter().cloned()).collect();
        skipped.sort();
        Ok(skipped)
    }

    fn status(&self, model: Option<&Model>) -> Result<Status> {
        let (store, layout, skipped) = (&self.store, self.layout(), self.skipped()?);
        let files = layout.files().count();
        Ok(Status {
            root: store.root().to_string_lossy().into_owned(),
            root_rule: store.root_rule(),
            format: store.config().format(),
            user: store.user().to_string(),
            files,
            passages: layout.unit_count() - files,
            tokens: layout.files().map(|file| Ok(self.note(file)?.tokens)).sum::<Result<_>>()?,
            vectors: self.coverage(model.map(|model| model.vectors.read()).transpose()?.as_ref()),
            model: ModelStatus {
                name: match model {
                    Some(model) => model.name(),
                    None => store.embedding_model()?.to_string(),
                },
                downloaded: model.is_some(),
            },
            cache_bytes: self.cache.size(),
            queries: activity::query_stats(&self.cache),
            skipped: skipped.len(),
            skipped_files: skipped,
        })
    }
}
