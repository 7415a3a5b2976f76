//! Keeps the record of where a file came from with the file.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::store::origins::{Origin, Origins};
use crate::store::{Node, Store};
use crate::uri::Address;

/// An origins file, with its bytes before and after. `None` is no file.
pub(super) type Rewrite = (Address, Option<Vec<u8>>, Option<Vec<u8>>);

/// What changes when files go to new addresses or, with `None`, are removed. A folder's records go
/// with it by themselves. Files that gain a line come first, so that a record is never in none.
pub(super) fn follow<'a>(
    store: &Store,
    moves: impl Iterator<Item = (&'a Node, Option<&'a Address>)>,
) -> Result<Vec<Rewrite>> {
    let mut folders: BTreeMap<Address, (bool, Origins)> = BTreeMap::new();
    let mut edit = |file: &Address, change: &mut dyn FnMut(&mut Origins) -> bool| {
        let folder = file.parent().unwrap_or_default();
        let (gains, mut origins) = match folders.remove(&folder) {
            Some(known) => known,
            None => (false, Origins::read(store, &folder)?),
        };
        folders.insert(folder, (change(&mut origins) || gains, origins));
        Result::<()>::Ok(())
    };
    for (node, to) in moves.filter(|(node, _)| !node.is_dir) {
        let (name, mut taken) = (node.address.name(), None);
        edit(&node.address, &mut |origins| {
            // The line of one file of many stays, to tell a refresh that it was removed on purpose.
            if to.is_some() || origins.get(name).is_some_and(|origin| origin.entry.is_none()) {
                taken = origins.take(name);
            }
            false
        })?;
        if let Some((origin, to)) = taken.zip(to) {
            edit(to, &mut |origins| {
                origins.set(Origin { path: to.name().to_owned(), ..origin.clone() });
                true
            })?;
        }
    }
    let mut folders: Vec<_> = folders.into_iter().collect();
    folders.sort_by_key(|(_, (gains, _))| !gains);
    let mut rewrites = Vec::new();
    for (folder, (_, origins)) in folders {
        let address = Origins::address(&folder);
        let (old, new) = (store.read_existing(&address)?, origins.bytes());
        if old.as_deref().and_then(|old| Origins::parse(old).bytes()) != new {
            rewrites.push((address, old, new));
        }
    }
    Ok(rewrites)
}
