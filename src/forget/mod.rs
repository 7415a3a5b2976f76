//! Forgetting a memory: nothing serves its value any more, and whatever still holds the words is
//! named.
//!
//! The memory goes with its history, and leaves a tombstone. Other memories that repeat it are taken
//! out of service, and the turns that say it are listed in their archives as forgotten, which keeps
//! them out of the index and of every summary. What a person said is never deleted for them.

mod report;
mod turns;

use std::collections::BTreeSet;

pub use self::report::{Disposal, Elsewhere, Forgotten, Repeated, Trace};
use self::turns::Turns;
use crate::agents::hook::ledger;
use crate::error::{Code, Error, Result};
use crate::index;
use crate::memory::echo::Echo;
use crate::memory::erase::{self, Repeat, Shared, Value};
use crate::store::{CACHE_DIR, Location, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// How to forget.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forget {
    /// Allows a folder, and takes every memory in it.
    pub recursive: bool,
    /// Says what would be done, and changes nothing.
    pub dry_run: bool,
}

/// Removes memories with their history and candidates.
///
/// A memory that came from the personal store through `memory share` is forgotten there too. That
/// store goes first, so after a kill the memory is still here to be forgotten again.
pub fn forget(store: &Store, addresses: &[Address], options: Forget) -> Result<Vec<Forgotten>> {
    let others = other_stores(store);
    // Checked before the lock too, so that a mistyped address leaves nothing behind.
    let values = values_at(store, &others, addresses, options)?;
    let run = Run::dry_if(options.dry_run);
    for personal in others.iter().filter(|other| other.is_personal()) {
        let origins = || shared_as(personal, store, &values);
        if !origins()?.is_empty() {
            let tx = Transaction::begin(personal, run)?;
            Erased::commit(tx, origins()?)?;
        }
    }
    let tx = Transaction::begin(store, run)?;
    let erased = Erased::commit(tx, values_at(store, &others, addresses, options)?)?;
    Ok(report::of(&erased, store, &others))
}

/// The personal store, or if that is `store`, the current project's and those it has shared into.
fn other_stores(store: &Store) -> Vec<Store> {
    let env = store.env();
    let places: Vec<Location> = if store.is_personal() {
        let roots: BTreeSet<_> = Shared::all(store).iter().filter_map(Shared::root).collect();
        roots.into_iter().map(Location::At).chain([Location::Nearest]).collect()
    } else {
        Vec::from_iter(env.personal_root.is_dir().then_some(Location::Personal))
    };
    let open = |place| {
        let other = Store::open(&place, env.clone())?;
        other.require_deliberate_root().map(|()| other)
    };
    let mut others: Vec<Store> = Vec::new();
    for other in places.into_iter().map(open) {
        match other {
            Ok(other) if others.iter().chain([store]).any(|it| it.root() == other.root()) => {}
            Ok(other) => others.push(other),
            Err(error) => tracing::debug!(%error, "not searched for the forgotten words"),
        }
    }
    others
}

fn values_at(
    store: &Store,
    others: &[Store],
    addresses: &[Address],
    options: Forget,
) -> Result<Vec<Value>> {
    let shared = if store.is_personal() { Shared::all(store) } else { Vec::new() };
    let mut values = Vec::new();
    for address in addresses {
        let before = values.len();
        values.extend(erase::values_at(store, address, options.recursive)?);
        // Only the store that it went to has the words of a value that was shared.
        for gone in shared.iter().filter(|it| it.was_at(address)) {
            let there = |other: &Store| {
                erase::values_at(other, &Address::below(other.root(), &gone.to)?, false).ok()
            };
            values.extend(others.iter().filter_map(there).find_map(|known| gone.value(&known)));
        }
        if values.len() == before {
            let message = format!("there is no memory at {}", store.show(address));
            let hint = "find its address with `viking recall --term WORD`";
            return Err(Error::new(Code::NotFound, message, hint));
        }
    }
    Ok(in_order(values))
}

/// What `personal` keeps of those of `values` that it shared into `project`: where each was said,
/// and its earlier values.
fn shared_as(personal: &Store, project: &Store, values: &[Value]) -> Result<Vec<Value>> {
    let mut origins = Vec::new();
    for shared in Shared::all(personal) {
        let Some(value) = shared.value(values) else { continue };
        if shared.to.starts_with(project.root()) && !personal.path(&shared.from).exists() {
            origins.extend(erase::values_at(personal, &shared.from, false)?);
        }
        origins.push(value);
    }
    Ok(in_order(origins))
}

fn in_order(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_by(|a, b| (&a.owner, &a.file).cmp(&(&b.owner, &b.file)));
    values.dedup_by(|a, b| a.file == b.file);
    values
}

/// What forgetting did in one store.
struct Erased {
    values: Vec<Value>,
    /// One for each value.
    echoes: Vec<Echo>,
    repeats: Vec<Repeat>,
    turns: Turns,
}

impl Erased {
    /// Forgets `values` in the store of `tx`.
    fn commit(mut tx: Transaction, values: Vec<Value>) -> Result<Self> {
        let (store, is_dry_run) = (tx.store(), tx.is_dry_run());
        let echoes: Vec<Echo> = values.iter().map(|value| Echo::of(&value.memory.text)).collect();
        let repeats = erase::erase(&mut tx, &values, &echoes)?;
        let mut turns = Turns::find(store, &values, &echoes);
        turns.hide(&mut tx, &echoes)?;
        crate::reflect::drop_undo_records(&mut tx)?;
        tx.commit()?;
        if !is_dry_run {
            let owners = values.iter().map(|value| &value.owner);
            let gone: Vec<&Address> = owners.chain(repeats.iter().map(|it| &it.address)).collect();
            ledger::forget_given(store.env(), &gone);
            if let Err(error) = index::purge(store) {
                let cache = store.root().join(CACHE_DIR);
                store.reporter().warn(format!(
                    "the cache may still hold the words: {error}; delete {}",
                    cache.display()
                ));
            }
        }
        Ok(Self { values, echoes, repeats, turns })
    }
}
