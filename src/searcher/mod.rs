//! A [`Searcher`] is opened once over a list of sources, and ranks them as one for many queries.
//!
//! Before each query, `refresh` brings every source's index up to date and joins them in a `corpus`.
//! A [`Ranker`] then answers from that snapshot: `ask` reads each query, `rank` adds up the `signals`
//! for every passage, `turns` gives those of conversations their `odds`, and `gather` merges the
//! queries' candidates. `retrieve` turns those into hits or a block of context.
//!
//! Every signal is on an absolute scale and term statistics are pooled, so a score means the same
//! from query to query and from source to source, and a filter never changes one.

mod ask;
mod corpus;
pub mod explain;
mod gather;
mod hierarchy;
mod meaning;
mod notes;
mod odds;
mod rank;
mod ranker;
mod refresh;
mod request;
mod signals;
mod source;
mod structure;
mod thresholds;
mod turns;
mod when;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::ask::Intent;
pub(crate) use self::gather::{Asked, Found, Grain};
pub(crate) use self::notes::{ChunkedNote, Notes};
pub(crate) use self::odds::saturated;
pub use self::odds::{Factor, Factors};
pub(crate) use self::rank::Candidate;
pub(crate) use self::ranker::Ranker;
use self::refresh::Kept;
pub use self::request::{Mode, Question, Request};
pub(crate) use self::signals::rounded;
pub use self::signals::{Parts, Signal};
pub use self::source::{Source, SourceId};
use crate::error::Result;
use crate::report::Reporter;
use crate::store::Store;

/// Answers any number of queries, from any number of threads.
///
/// Each answer reflects the files and the store's settings as they are then. The index and the model
/// stay open between queries, but no lock is held, so a searcher keeps no other process waiting.
/// Clones share what is open.
///
/// ```
/// use viking::{Environment, Location, Request, Searcher, Store};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().to_owned();
/// std::fs::write(folder.join("ramp.md"), "# Ramp\n\nThe ramp is made of steel.\n")?;
/// let store = Store::open(&Location::At(folder.clone()), Environment::new(folder.clone(), |_| None))?;
/// let searcher = Searcher::new(store);
/// assert_eq!(searcher.search(&Request::new("steel"), 10)?.results[0].title, "Ramp");
///
/// std::fs::write(folder.join("ramp.md"), "# Ramp\n\nThe ramp is made of oak.\n")?;
/// assert!(searcher.search(&Request::new("steel"), 10)?.results.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Searcher {
    sources: Vec<Source>,
    /// Takes the place of the stores' own.
    reporter: Option<Reporter>,
    kept: Arc<Kept>,
}

impl Searcher {
    /// A searcher over one store. It reads nothing until the first query.
    pub fn new(store: Store) -> Self {
        Self::over(Source::new(store), [])
    }

    /// A searcher over several sources. The `first` one's settings rank them all.
    #[doc(hidden)]
    pub fn over(first: Source, others: impl IntoIterator<Item = Source>) -> Self {
        let sources: Vec<Source> = std::iter::once(first).chain(others).collect();
        Self { kept: Arc::new(Kept::new(sources.len())), sources, reporter: None }
    }

    /// The store of the first source.
    pub fn store(&self) -> &Store {
        &self.sources[0].store
    }

    /// A clone whose warnings and hints go to `reporter`.
    #[doc(hidden)]
    pub fn reporting_to(&self, reporter: Reporter) -> Self {
        Self { reporter: Some(reporter), ..self.clone() }
    }

    /// Does now what the next query would do first: indexes what has changed, and embeds it if that
    /// is quick. It downloads nothing.
    pub fn refresh(&self) -> Result<()> {
        self.rank(&Request::default(), |_| Ok(()))
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roots: Vec<_> = self.sources.iter().map(|source| source.store.root()).collect();
        f.debug_struct("Searcher").field("roots", &roots).finish_non_exhaustive()
    }
}
