//! Looking at the files as they are. Nothing here needs the cache or a model.

mod grep;
mod list;
mod read;

use serde::Serialize;

pub use self::grep::{Grep, GrepLine, Match, grep};
pub use self::list::{Entry, EntryKind, completions, find, list, notes, tree};
pub use self::read::{Part, Reading, read};

/// The start of a list, and whether there was more.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Page<T> {
    /// The items, up to the limit.
    pub results: Vec<T>,
    /// Whether the limit cut the list.
    pub truncated: bool,
}

impl<T> Page<T> {
    #[doc(hidden)]
    pub fn new(mut results: Vec<T>, limit: usize) -> Self {
        let truncated = results.len() > limit;
        results.truncate(limit);
        Self { results, truncated }
    }

    #[doc(hidden)]
    pub fn whole(results: Vec<T>) -> Self {
        Self { results, truncated: false }
    }
}
