//! The names that links are resolved against.
//!
//! A [`Tree`] is only names, so it can also describe a store as it will be after a move, or as it
//! was before a commit.

use std::fs;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::nearest::Name;
use super::relations;
use crate::store::files::is_sidecar;
use crate::store::layout::Area;
use crate::store::walk::{Skipped, means_absent};
use crate::store::{Node, Store};
use crate::uri::Address;

/// Everything in a store.
#[derive(Debug)]
pub(crate) struct Inventory {
    /// Sorted by address, without the root.
    pub nodes: Vec<Node>,
    /// Abstracts, overviews and relations, which walks leave out. Sorted too.
    pub sidecars: Vec<Address>,
    /// Symbolic links, and what cannot be read. Sorted too.
    pub skipped: Vec<Skipped>,
}

impl Inventory {
    pub fn of(store: &Store) -> Self {
        let (nodes, skipped) = store.survey(&Address::root());
        let mut inventory = Self { nodes, sidecars: Vec::new(), skipped };
        let folders: Vec<Address> = inventory.folders().collect();
        inventory.sidecars =
            folders.par_iter().flat_map_iter(|at| sidecars_in(store, at)).collect();
        inventory.sidecars.sort_unstable();
        inventory
    }

    /// Every folder, the root first.
    pub fn folders(&self) -> impl Iterator<Item = Address> {
        let below = self.nodes.iter().filter(|node| node.is_dir);
        std::iter::once(Address::root()).chain(below.map(|node| node.address.clone()))
    }

    pub fn files(&self) -> impl Iterator<Item = &Address> {
        self.nodes.iter().filter(|node| !node.is_dir).map(|node| &node.address)
    }

    /// The files whose links count.
    pub fn link_sources(&self) -> Vec<&Address> {
        self.files().chain(&self.sidecars).filter(|file| Self::is_link_source(file)).collect()
    }

    /// An archived conversation records what was said, about any project. Its links are neither
    /// judged nor rewritten.
    pub fn is_link_source(file: &Address) -> bool {
        file.is_markdown() && !matches!(Area::of(file), Some(Area::Sessions { .. }))
    }

    pub fn relation_files(&self) -> impl Iterator<Item = &Address> {
        self.sidecars.iter().filter(|file| relations::is_file(file.name()))
    }
}

fn sidecars_in(store: &Store, folder: &Address) -> Vec<Address> {
    let entries = fs::read_dir(store.path(folder)).into_iter().flatten().flatten();
    let names = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        .filter_map(|entry| entry.file_name().into_string().ok());
    let sidecars = names.filter(|name| is_sidecar(name) || relations::is_file(name));
    sidecars.map(|name| folder.join(&name)).collect()
}

type Exists<'a> = Box<dyn Fn(&Address) -> bool + Send + Sync + 'a>;

pub(crate) struct Tree<'a> {
    /// Sorted by address.
    nodes: &'a [Node],
    /// Whether there is a hidden or ignored file at an address. Links may lead to those too.
    pub(super) unseen: Exists<'a>,
    /// Obsidian lets an ordinary markdown link name a note by its file name alone.
    pub(super) is_vault: bool,
    /// Each node under every ending of its folded path: `a/b.md` and `b.md`. Most stores have no
    /// link that needs it.
    endings: OnceLock<FxHashMap<String, Vec<&'a Node>>>,
    stems: OnceLock<Vec<Name<&'a Address>>>,
}

impl<'a> Tree<'a> {
    /// The store as it is on disk.
    pub fn on_disk(store: &'a Store, nodes: &'a [Node]) -> Self {
        Self::new(store, nodes, |address| store.may_exist(address))
    }

    pub fn new(
        store: &Store,
        nodes: &'a [Node],
        unseen: impl Fn(&Address) -> bool + Send + Sync + 'a,
    ) -> Self {
        let is_vault = store.root().join(".obsidian").is_dir();
        Self {
            nodes,
            unseen: Box::new(unseen),
            is_vault,
            endings: OnceLock::new(),
            stems: OnceLock::new(),
        }
    }

    pub fn contains(&self, address: &Address) -> bool {
        address.is_root() || self.nodes.binary_search_by(|node| node.address.cmp(address)).is_ok()
    }

    /// Whether anything is at `address`, in the store or hidden from it.
    pub fn exists(&self, address: &Address) -> bool {
        self.spelled(address).is_some() || (self.unseen)(address)
    }

    /// `address` as the store spells it, which may be another Unicode form.
    pub(super) fn spelled(&self, address: &Address) -> Option<Address> {
        if self.contains(address) {
            return Some(address.clone());
        }
        let mut others = self.in_any_case(address).filter(|_| !address.as_str().is_ascii());
        others.find(|other| other.as_str().nfc().eq(address.as_str().nfc())).cloned()
    }

    /// The addresses that differ from `address` at most in letter case and Unicode form.
    pub fn in_any_case(&self, address: &Address) -> impl Iterator<Item = &'a Address> {
        let depth = address.parts().count();
        let alike = self.ending_in(address.as_str()).iter().map(|node| &node.address);
        alike.filter(move |other| other.parts().count() == depth)
    }

    /// The nodes whose path ends in the names of `path`, in any case. They are sorted by address.
    pub(super) fn ending_in(&self, path: &str) -> &[&'a Node] {
        let endings = self.endings.get_or_init(|| {
            let mut endings: FxHashMap<String, Vec<&Node>> = FxHashMap::default();
            for node in self.nodes {
                let path = fold(node.address.as_str());
                for start in std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1))
                {
                    endings.entry(path[start..].to_owned()).or_default().push(node);
                }
            }
            endings
        });
        endings.get(&fold(path)).map_or(&[], Vec::as_slice)
    }

    /// Each node's name without its extension, sorted by address.
    pub(super) fn stems(&self) -> &[Name<&'a Address>] {
        let stem = |node: &'a Node| Name::new(node.address.stem(), &node.address);
        self.stems.get_or_init(|| self.nodes.iter().map(stem).collect())
    }

    /// Everything below `folder`.
    pub fn below(&self, folder: &Address) -> &'a [Node] {
        within(self.nodes, folder, |node| &node.address)
    }
}

/// The items of a list sorted by address that lie below `folder`.
pub(super) fn within<'a, T>(
    sorted: &'a [T],
    folder: &Address,
    address: impl Fn(&T) -> &Address,
) -> &'a [T] {
    let prefix = if folder.is_root() { String::new() } else { format!("{folder}/") };
    let rest = &sorted[sorted.partition_point(|item| address(item).as_str() < prefix.as_str())..];
    &rest[..rest.partition_point(|item| address(item).as_str().starts_with(&prefix))]
}

/// A name as the file systems of macOS and Windows compare it.
pub(crate) fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

impl Store {
    /// Whether something is at `address`, or could be: what lies behind a symbolic link, or in a
    /// folder that cannot be read, is not looked at.
    pub(crate) fn may_exist(&self, address: &Address) -> bool {
        let mut path = self.root().to_owned();
        for name in address.parts() {
            path.push(name);
            match path.symlink_metadata() {
                Ok(found) if !found.is_symlink() => {}
                found => return !found.is_err_and(|error| means_absent(&error)),
            }
        }
        true
    }
}
