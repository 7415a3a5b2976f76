//! The store as part of a git checkout: what git ignores or has left out of the work tree, and
//! which folders belong to other repositories.

use super::{Node, Store};
use crate::error::Result;
use crate::git::{self, Repository};
use crate::uri::Address;

impl Store {
    /// The repository whose work tree holds the store.
    #[doc(hidden)]
    pub fn repository(&self) -> Result<Repository> {
        Repository::around(&self.root)
    }

    /// The files that git tracks and a sparse checkout has left out of the work tree.
    pub(crate) fn outside_sparse_checkout(&self) -> Vec<Address> {
        let is_sparse = |it: &Repository| it.git_folder().join("info/sparse-checkout").exists();
        let Some(repository) = self.repository().ok().filter(is_sparse) else {
            return Vec::new();
        };
        let records = repository.records(&["ls-files", "-t"]).unwrap_or_default();
        let skipped = records.iter().filter_map(|record| record.strip_prefix("S "));
        let files = skipped.filter_map(|path| repository.address(path));
        files.filter(|file| !self.path(file).exists()).collect()
    }

    /// The submodule or other repository that is or holds `address`, if the store is in one itself.
    /// Its notes are read, but they are someone else's to change.
    pub(crate) fn nested_repository(&self, address: &Address) -> Option<Address> {
        let mut below_root = address.and_ancestors().filter(|folder| !folder.is_root());
        let nested = below_root.find(|folder| self.path(folder).join(".git").exists())?;
        self.repository().is_ok().then_some(nested)
    }

    /// Tells whether git's own rules ignore a node, which a `!` line in `.vikingignore` may have let
    /// into the store all the same.
    pub(crate) fn git_ignores(&self) -> impl FnMut(&Node) -> bool + Send + use<> {
        let mut is_ignored = git::ignores(&self.root);
        move |node| is_ignored(node.address.as_str().as_ref(), node.is_dir)
    }
}
