//! The review queue: candidates, and active memories that may contradict each other.

use serde::Serialize;

use super::reconcile::take_place;
use super::remember::with_extension;
use super::shelf::{self, Revision};
use super::writer::Writer;
use super::{Action, Decision, Memory, Status};
use crate::error::{Code, Error, Result};
use crate::store::Store;
use crate::store::marks::Removal;
use crate::transaction::{Privacy, Run, Transaction};
use crate::uri::Address;

/// A value, and the active one that it may overturn.
#[derive(Debug, Serialize)]
pub struct Conflict {
    #[serde(flatten)]
    pub new: Memory,
    pub against: Memory,
}

/// The candidates that wait, oldest first.
pub fn pending(store: &Store) -> Vec<Memory> {
    let mut waiting: Vec<Memory> =
        shelf::own(store).iter().flat_map(|shelf| shelf::candidates(store, shelf)).collect();
    waiting.sort_by_key(|candidate| candidate.updated);
    waiting
}

/// Candidates and active memories that may overturn an active one.
pub fn conflicts(store: &Store) -> Vec<Conflict> {
    let on_shelf = |shelf: &Address| shelf::read(store, &store.notes_under(shelf));
    let mut active: Vec<Memory> = shelf::own(store).iter().flat_map(on_shelf).collect();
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
    settle(store, names, dry_run, |writer, candidate| {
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
        let occupant = if waited_at.is_some() { writer.get(&memory.address)? } else { None };
        let old = match (occupant, rival) {
            (Some(_), _) if keep_both => {
                memory.address = own_place;
                None
            }
            (Some(occupant), _) => Some(occupant),
            (None, Some(rival)) => writer.get(&rival)?,
            (None, None) => None,
        };
        let decision = match old {
            Some(old) => {
                if waited_at.is_some() && old.address != memory.address {
                    take_place(&old, &mut memory, Revision::Superseded);
                }
                writer.revise(&old, &mut memory, Revision::Superseded)?;
                Decision::new(Action::Supersede, &memory, "it was promoted over the earlier value")
            }
            None => {
                writer.put(&memory)?;
                Decision::new(Action::Create, &memory, "it was promoted")
            }
        };
        waited_at.map_or(Ok(()), |file| writer.remove(&file))?;
        Ok(decision)
    })
}

/// Drops candidates, leaving their hashes so that they are not proposed again.
pub fn reject(store: &Store, names: &[String], dry_run: bool) -> Result<Vec<Decision>> {
    settle(store, names, dry_run, |writer, candidate| {
        writer.write_tombstone(&candidate, Removal::Rejected, None)?;
        writer.remove(&candidate.address)?;
        Ok(Decision::new(Action::Reject, &candidate, "it will not be proposed again"))
    })
}

fn settle(
    store: &Store,
    names: &[String],
    dry_run: bool,
    decide: impl Fn(&mut Writer, Memory) -> Result<Decision>,
) -> Result<Vec<Decision>> {
    // Checked before the lock too, so that a mistyped name leaves nothing behind.
    choose(store, names)?;
    let mut tx = Transaction::begin(store, Run::dry_if(dry_run))?;
    let mut writer = Writer::new(&mut tx);
    let mut decisions = Vec::new();
    for chosen in choose(store, names)? {
        writer.privacy = Privacy::given_to(store, &chosen.address);
        decisions.push(decide(&mut writer, chosen)?);
    }
    tx.commit().map(|_| decisions)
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
