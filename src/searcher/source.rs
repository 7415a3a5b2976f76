//! What a searcher draws on.

use crate::store::Store;
use crate::store::filter::Filter;
use crate::uri::Address;

/// Tells a reader which source a result is from, and so how to address it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceId {
    /// The store that commands use unless they are told otherwise.
    #[default]
    Main,
    /// The user's personal store, beside another.
    Personal,
}

/// A store, or a part of one, with an index of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    pub id: SourceId,
    pub store: Store,
    /// Holds for every query, beside the request's own.
    pub filter: Filter,
    /// Favour what was read or changed lately, whatever the store's settings say.
    pub usage: bool,
    /// If it cannot be opened, the other sources answer, with a warning.
    pub is_optional: bool,
}

impl Source {
    pub fn new(store: Store) -> Self {
        let (id, filter) = Default::default();
        Self { id, store, filter, usage: false, is_optional: false }
    }

    /// The arguments that `viking read` takes for `address`.
    pub fn show(&self, address: &Address) -> String {
        match self.id {
            SourceId::Main => self.store.show(address),
            SourceId::Personal => format!("--personal {}", address.uri()),
        }
    }
}
