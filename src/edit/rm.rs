//! Removes files and folders, with their sidecars and relations.

use std::collections::BTreeSet;

use super::{Action, Changes, Edit, companions, reject_root_or_config, side_effects};
use crate::error::{Error, Result};
use crate::index;
use crate::links::relations::RelationFile;
use crate::links::{self, Inventory, Tree};
use crate::store::{CACHE_DIR, Node, Store};
use crate::uri::Address;

/// Removes `nodes`, and names the links that led to them. A folder needs `recursive`.
pub fn rm(store: &Store, nodes: &[Node], recursive: bool, dry_run: bool) -> Result<Changes> {
    store.require_deliberate_root()?;
    nodes.iter().try_for_each(|node| check(store, node, recursive))?;
    let mut edit = Edit::begin(store, dry_run)?;
    let beside = nodes.iter().flat_map(companions).flatten();
    let beside =
        beside.filter(|hidden| store.refuse_links(hidden).is_ok() && store.path(hidden).exists());
    let beside = beside.map(|address| Node { is_dir: store.path(&address).is_dir(), address });
    let doomed: Vec<Node> = nodes.iter().cloned().chain(beside).collect();
    let named: BTreeSet<&Address> = doomed.iter().map(|node| &node.address).collect();
    let is_inside = |address: &Address| address.ancestors().any(|above| named.contains(&above));
    let is_gone = |address: &Address| named.contains(address) || is_inside(address);

    let inventory = Inventory::of(store);
    side_effects::of_removal(store, &inventory, nodes)?;
    let mut broken = links::edges(store, &inventory, &Tree::on_disk(store, &inventory.nodes));
    broken.retain(|edge| !edge.broken && is_gone(&edge.to) && !is_gone(&edge.from));
    links::explain(store, broken.iter_mut());
    edit.changes.broken_links = Some(broken);
    let relation_files = inventory.relation_files().filter(|file| !is_gone(file));
    let relation_files =
        relation_files.map(|file| RelationFile::read(store, file)).collect::<Result<Vec<_>>>()?;

    let mut removed = BTreeSet::new();
    for node in
        doomed.iter().filter(|node| !is_inside(&node.address) && removed.insert(&node.address))
    {
        edit.tx.remove(&node.address)?;
        edit.record(&node.address, Action::Remove);
    }
    for file in relation_files {
        let is_void = |relation: &links::relations::Relation| {
            is_gone(&relation.from) || is_gone(&relation.to)
        };
        if file.entries.iter().any(|entry| is_void(&entry.relation)) {
            let new = file.edited(&file.folder(), |old| (!is_void(old)).then(|| old.clone()), &[]);
            edit.replace(&file.address, Some(file.bytes()), new.as_deref())?;
        }
    }
    let files = nodes.iter().filter(|node| !is_inside(&node.address)).map(|node| (node, None));
    for (address, old, new) in super::origins::follow(store, files)? {
        edit.replace(&address, old.as_deref(), new.as_deref())?;
    }
    let changes = edit.commit()?;
    if !dry_run && let Err(Error { message, .. }) = index::purge(store) {
        let warning = format!("{CACHE_DIR} may still hold what was removed; delete it: {message}");
        store.reporter().warn(warning);
    }
    Ok(changes)
}

fn check(store: &Store, node: &Node, recursive: bool) -> Result<()> {
    reject_root_or_config(&node.address, "remove")?;
    if node.is_dir && !recursive {
        let message = format!("{} is a folder", store.show(&node.address));
        return Err(Error::usage(message, "pass -r to remove it with all that is in it"));
    }
    Ok(())
}
