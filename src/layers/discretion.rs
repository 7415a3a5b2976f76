//! What a sidecar may quote.
//!
//! Sidecars are committed and shared. So they leave out the notes that git ignores, and one that
//! draws on a note that only its owner can read is no more open than that note. One
//! that draws on something that cannot be read is not rewritten as if that had been deleted.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Layers;
use crate::store::walk::is_closed;
use crate::store::{Node, Store, privacy};
use crate::uri::Address;

type IgnoreRules = Box<dyn FnMut(&Node) -> bool + Send>;

#[derive(Default)]
pub(super) struct Discretion {
    git_ignores: Mutex<Option<IgnoreRules>>,
    /// The private notes that have been read, and the folders above them.
    private: Mutex<BTreeSet<Address>>,
    /// The same for those that could not be read.
    unreadable: Mutex<BTreeSet<Address>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Discretion {
    pub fn note_quoted(&self, store: &Store, node: &Node) {
        let path = store.path(&node.address);
        if path.metadata().is_ok_and(|entry| privacy::is_owner_only(&entry)) {
            locked(&self.private).extend(node.address.and_ancestors());
        }
        if node.is_dir && is_closed(&path) {
            self.note_unreadable(&node.address);
        }
    }

    pub fn note_unreadable(&self, address: &Address) {
        locked(&self.unreadable).extend(address.and_ancestors());
    }
}

impl<'a> Layers<'a> {
    /// Layers as sidecars store them.
    pub(crate) fn for_sidecars(store: &'a Store) -> Self {
        Self { discretion: Some(Discretion::default()), ..Self::new(store) }
    }

    /// Drops those of `nodes` that git ignores, unless it ignores `sidecar` as well.
    pub(super) fn keep_quotable(&self, nodes: &mut Vec<Node>, sidecar: Address) {
        let Some(discretion) = &self.discretion else { return };
        let mut rules = locked(&discretion.git_ignores);
        let is_ignored = rules.get_or_insert_with(|| Box::new(self.store.git_ignores()));
        if !is_ignored(&Node::file(sidecar)) {
            nodes.retain(|node| !is_ignored(node));
        }
    }

    /// Whether something at or below `address` was wanted and could not be read.
    pub(super) fn has_missed(&self, address: &Address) -> bool {
        self.discretion.as_ref().is_some_and(|it| locked(&it.unreadable).contains(address))
    }

    /// Whether something private at or below `address` has been read.
    pub(super) fn has_quoted_private(&self, address: &Address) -> bool {
        self.discretion.as_ref().is_some_and(|it| locked(&it.private).contains(address))
    }
}
