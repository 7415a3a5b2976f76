//! The review queue: candidates, and active memories that may contradict each other.

use serde::Serialize;

use super::reconcile::take_place;
use super::remember::with_extension;
use super::shelf::{self, Changes, Revision};
use super::{Action, Category, Decision, Memory, Status};
use crate::error::{Code, Error, Result};
use crate::store::Store;
use crate::uri::Address;

/// A value, and the active one that it may overturn.
#[derive(Debug, Serialize)]
pub struct Conflict {
    #[serde(flatten)]
    pub new: Memory,
    pub against: Memory,
}

/// The shelves whose queue is the current user's to review.
fn own_shelves(store: &Store) -> Vec<Address> {
    let team = Address::root().join("agent/memories");
    let mut shelves = vec![Category::Profile.shelf(store), Category::Cases.shelf(store), team];
    shelves.dedup();
    shelves
}

/// The candidates that wait, oldest first.
pub fn pending(store: &Store) -> Vec<Memory> {
    let mut waiting: Vec<Memory> =
        own_shelves(store).iter().flat_map(|shelf| shelf::candidates(store, shelf)).collect();
    waiting.sort_by_key(|candidate| candidate.updated);
    waiting
}

/// Candidates and active memories that may overturn an active one.
pub fn conflicts(store: &Store) -> Vec<Conflict> {
    let on_shelf = |shelf: &Address| shelf::read(store, &store.notes_under(shelf));
    let mut active: Vec<Memory> = own_shelves(store).iter().flat_map(on_shelf).collect();
    active.retain(|memory| memory.status == Status::Active);
    let pair = |new: &Memory| {
        let address = new
            .contradicts
            .as_ref()
            .or(new.target.as_ref())
            .filter(|other| **other != new.address)?;
        let against = active.iter().find(|old| old.address == *address)?;
        Some(Conflict { new: new.clone(), against: against.clone() })
    };
    pending(store).iter().chain(&active).filter_map(pair).collect()
}

/// Makes candidates active. What one contradicts is superseded, unless `keep_both`.
pub fn promote(
    store: &Store,
    names: &[String],
    keep_both: bool,
    dry_run: bool,
) -> Result<Vec<Decision>> {
    settle(store, names, dry_run, |changes, candidate| {
        let waited_at = (candidate.status == Status::Pending).then(|| candidate.address.clone());
        let shelf = shelf::of(&candidate.address).unwrap_or_default();
        let own_place = shelf.join(candidate.category.as_str()).join(candidate.address.name());
        let address = if waited_at.is_some() {
            candidate.target.clone().unwrap_or(own_place.clone())
        } else {
            candidate.address.clone()
        };
        let rival = candidate.contradicts.clone().filter(|_| !keep_both);
        let mut memory = Memory {
            address,
            status: Status::Active,
            target: None,
            reason: None,
            contradicts: None,
            ..candidate
        };
        let occupant = if waited_at.is_some() { changes.get(&memory.address)? } else { None };
        let old = match (occupant, rival) {
            (Some(_), _) if keep_both => {
                memory.address = own_place;
                None
            }
            (Some(occupant), _) => Some(occupant),
            (None, Some(rival)) => changes.get(&rival)?,
            (None, None) => None,
        };
        let decision = match old {
            Some(old) => {
                if waited_at.is_some() && old.address != memory.address {
                    take_place(&old, &mut memory, Revision::Superseded);
                }
                changes.revise(&old, &mut memory, Revision::Superseded)?;
                Decision::new(Action::Supersede, &memory, "it was promoted over the earlier value")
            }
            None => {
                changes.put(&memory);
                Decision::new(Action::Create, &memory, "it was promoted")
            }
        };
        waited_at.inspect(|file| changes.remove(file));
        Ok(decision)
    })
}

/// Drops candidates, leaving their hashes so that they are not proposed again.
pub fn reject(store: &Store, names: &[String], dry_run: bool) -> Result<Vec<Decision>> {
    settle(store, names, dry_run, |changes, candidate| {
        changes.bury(&candidate, false);
        changes.remove(&candidate.address);
        Ok(Decision::new(Action::Reject, &candidate, "it will not be proposed again"))
    })
}

fn settle(
    store: &Store,
    names: &[String],
    dry_run: bool,
    decide: impl Fn(&mut Changes, Memory) -> Result<Decision>,
) -> Result<Vec<Decision>> {
    // Checked before the lock too, so that a mistyped name leaves nothing behind.
    choose(store, names)?;
    let _lock = if dry_run { None } else { Some(store.lock()?) };
    let mut changes = Changes::new(store);
    let decisions = choose(store, names)?
        .into_iter()
        .map(|chosen| decide(&mut changes, chosen))
        .collect::<Result<_>>()?;
    if !dry_run {
        changes.apply()?;
    }
    Ok(decisions)
}

/// What each name stands for: a candidate's own address, the address that it is for, or the hash
/// at the end of its name.
fn choose(store: &Store, names: &[String]) -> Result<Vec<Memory>> {
    let mut open = pending(store);
    let disputed = conflicts(store).into_iter().map(|conflict| conflict.new);
    open.extend(disputed.filter(|memory| {
        memory.status == Status::Active
            && memory
                .contradicts
                .as_ref()
                .is_some_and(|old| shelf::of(old) == shelf::of(&memory.address))
    }));
    let mut chosen: Vec<Memory> = Vec::new();
    for name in names {
        let address = store.address(name).ok().map(|address| with_extension(&address));
        let is_named = |memory: &&Memory| {
            Some(&memory.address) == address.as_ref()
                || (address.is_some() && memory.target == address)
                || memory.address.stem() == name
                || memory.address.stem().rsplit('-').next() == Some(name)
        };
        let hint = "take its path from `viking memory pending` or `viking memory conflicts`";
        match open.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [] => {
                return Err(Error::new(
                    Code::NotFound,
                    format!("no candidate waits at {name}"),
                    hint,
                ));
            }
            [one] if chosen.iter().any(|other| other.address == one.address) => {}
            [one] => chosen.push(one.clone()),
            ref several => {
                return Err(Error::usage(
                    format!("{} candidates wait for {name}", several.len()),
                    hint,
                ));
            }
        }
    }
    Ok(chosen)
}
