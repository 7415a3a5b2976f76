//! `ls`, `tree` and `find`: files and folders with their abstracts.

use std::collections::BTreeSet;

use globset::GlobBuilder;
use rayon::prelude::*;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::Page;
use crate::error::Result;
use crate::layers::{Layers, Source};
use crate::shelf::Assessor;
use crate::store::filter::Filter;
use crate::store::origins::Annotations;
use crate::store::{Node, Store};
use crate::transaction::Transaction;
use crate::uri::{self, Address};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    File,
    Dir,
}

/// A file or folder in a listing.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub kind: EntryKind,
    pub title: String,
    #[serde(rename = "abstract")]
    pub summary: String,
    pub source: Source,
    pub tokens: Option<usize>,
}

/// What the folders among `nodes` hold, folders first; a file stands for itself.
pub fn list(store: &Store, nodes: &[Node], filter: &Filter, limit: usize) -> Page<Entry> {
    Transaction::recover(store);
    let children = nodes.iter().flat_map(|node| {
        let mut children =
            if node.is_dir { store.children(&node.address) } else { vec![node.clone()] };
        children.sort_by_key(|child| !child.is_dir);
        children
    });
    describe(store, Page::new(admitted(store, children.collect(), filter), limit))
}

/// Everything down to `depth` levels below `folder`, each folder followed by what it holds. When
/// the limit cuts the tree, it cuts the deepest level, and evenly across folders.
pub fn tree(store: &Store, top: &Node, depth: usize, filter: &Filter, limit: usize) -> Page<Entry> {
    if !top.is_dir {
        return list(store, std::slice::from_ref(top), filter, limit);
    }
    Transaction::recover(store);
    let mut nodes = Vec::new();
    let mut folders = vec![top.address.clone()];
    for _ in 0..depth {
        if folders.is_empty() || nodes.len() > limit {
            break;
        }
        let ranked = |folder: &Address| {
            let mut children = store.children(folder);
            children.sort_by_key(|child| !child.is_dir);
            admitted(store, children, filter).into_iter().enumerate()
        };
        let mut level: Vec<(usize, Node)> = folders.par_iter().flat_map_iter(ranked).collect();
        level.sort_by_key(|(rank, _)| *rank);
        folders = level
            .iter()
            .filter(|(_, node)| node.is_dir)
            .map(|(_, node)| node.address.clone())
            .collect();
        nodes.extend(level.into_iter().map(|(_, node)| node));
    }
    let mut page = Page::new(nodes, limit);
    page.results.sort_by_cached_key(|node| {
        let last = node.address.parts().count() - 1;
        node.address
            .parts()
            .enumerate()
            .map(|(at, name)| (at == last && !node.is_dir, name.to_owned()))
            .collect::<Vec<_>>()
    });
    describe(store, page)
}

/// The files and folders below `nodes` whose path holds `pattern`, or matches it if it is a glob.
/// Case and Unicode form are ignored.
pub fn find(
    store: &Store,
    pattern: &str,
    nodes: &[Node],
    filter: &Filter,
    limit: usize,
) -> Page<Entry> {
    Transaction::recover(store);
    let normal = |text: &str| {
        if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            text.nfc().collect::<String>().to_lowercase()
        }
    };
    let pattern = normal(uri::strip_scheme(pattern).unwrap_or(pattern));
    // A pattern that is no valid glob, such as `[[`, can still be part of a name.
    let glob =
        GlobBuilder::new(&format!("**/{}", pattern.trim_start_matches("./").trim_matches('/')))
            .literal_separator(true)
            .build();
    let glob = glob
        .ok()
        .filter(|_| pattern.contains(['*', '?', '[', '{']))
        .map(|glob| glob.compile_matcher());
    let below = store.expand(nodes);
    let matching: BTreeSet<Node> = below
        .filter(|node| {
            let path = normal(node.address.as_str());
            path.contains(&pattern) || glob.as_ref().is_some_and(|glob| glob.is_match(&path))
        })
        .collect();
    let added = Annotations::default();
    let mut found: Vec<Node> = matching
        .into_par_iter()
        .filter(|node| filter.admits(store, &added, &node.address))
        .collect();
    // A folder's name matches everything in it, so the names that match come first.
    found.sort_by_cached_key(|node| !normal(node.address.name()).contains(&pattern));
    if found.is_empty() && pattern.contains(' ') {
        store.reporter().hint("`find` matches names; to look in the text, use `viking search`");
    }
    describe(store, Page::new(found, limit))
}

/// The searchable files whose paths sort after `after`, in that order.
pub fn notes(store: &Store, after: &str, limit: usize) -> Page<Entry> {
    Transaction::recover(store);
    let mut nodes = store.descendants(&Address::root());
    nodes.retain(|node| {
        !node.is_dir && node.address.as_str() > after && store.is_searchable(&node.address)
    });
    describe(store, Page::new(nodes, limit))
}

/// The files that pass `filter`, and the folders that hold such a file.
fn admitted(store: &Store, nodes: Vec<Node>, filter: &Filter) -> Vec<Node> {
    if filter.is_empty() {
        return nodes;
    }
    let added = Annotations::default();
    let passes = |node: &Node| !node.is_dir && filter.admits(store, &added, &node.address);
    nodes
        .into_par_iter()
        .filter(|node| {
            passes(node) || (node.is_dir && store.descendants(&node.address).iter().any(passes))
        })
        .collect()
}

fn describe(store: &Store, page: Page<Node>) -> Page<Entry> {
    let layers = Layers::new(store);
    let entry = |node: Node| {
        let card = layers.card(&node);
        Entry {
            kind: if node.is_dir { EntryKind::Dir } else { EntryKind::File },
            address: node.address,
            title: card.title.clone(),
            summary: card.summary.text.clone(),
            source: card.summary.source,
            tokens: card.tokens,
        }
    };
    let mut results: Vec<Entry> = page.results.into_par_iter().map(entry).collect();
    let assessor = Assessor::of(store);
    for entry in &mut results {
        entry.summary = assessor.at(0, &entry.address).mark(std::mem::take(&mut entry.summary));
    }
    Page { results, truncated: page.truncated }
}

/// The URIs that begin with `start` and go one name further. A folder's ends in a slash. They keep
/// the spelling of `start`, which may be an alias.
pub fn completions(store: &Store, start: &str) -> Result<Vec<String>> {
    let (folder, begun) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
    let mut children = store.children(&store.node(folder)?.address);
    // A shell reads a completion a line at a time.
    children.retain(|Node { address, .. }| {
        address.name().starts_with(begun) && !address.name().contains(char::is_control)
    });
    let uri = |node: &Node| {
        format!("{folder}{}{}", node.address.name(), if node.is_dir { "/" } else { "" })
    };
    Ok(children.iter().map(uri).collect())
}
