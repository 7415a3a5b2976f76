//! Deciding on what waits for review, and on any active memory.

use super::reconcile::take_place;
use super::remember::{active, with_extension};
use super::review::{Item, review};
use super::writer::Writer;
use super::{Action, Decision, Memory, Status};
use crate::error::{Code, Error, Result};
use crate::shelf::trust::Record;
use crate::shelf::{self, Revision};
use crate::store::Store;
use crate::store::marks::Removal;
use crate::transaction::{Privacy, Run, Transaction};
use crate::uri::Address;

/// A memory that was named, and the active ones that it conflicts with.
type Chosen = (Memory, Vec<Memory>);

/// Makes candidates active. What one contradicts is superseded, unless `keep_both`.
pub fn promote(
    store: &Store,
    names: &[String],
    keep_both: bool,
    dry_run: bool,
) -> Result<Vec<Decision>> {
    settle(
        store,
        || choose(store, names),
        dry_run,
        |writer, (memory, rivals)| {
            let (mut memory, action, reason) = match (keep_both, rivals.is_empty()) {
                (_, true) if memory.status == Status::Active => {
                    (memory, Action::Confirm, CONFIRMED)
                }
                (true, _) => {
                    (self::keep_both(writer, memory, &rivals)?, Action::Create, "it was promoted")
                }
                (false, true) => (prevail(writer, memory, &[])?, Action::Create, "it was promoted"),
                (false, false) => {
                    let winner = prevail(writer, memory, &rivals)?;
                    (winner, Action::Supersede, "it was promoted over the earlier value")
                }
            };
            vouch(writer, &mut memory)?;
            Ok(Decision::new(action, &memory, reason))
        },
    )
}

/// Drops candidates, leaving their hashes so that they are not proposed again. An active memory goes
/// to its history.
pub fn reject(store: &Store, names: &[String], dry_run: bool) -> Result<Vec<Decision>> {
    settle(
        store,
        || choose(store, names),
        dry_run,
        |writer, (memory, rivals)| {
            writer.write_tombstone(&memory, Removal::Rejected, None)?;
            let was_true = !rivals.is_empty() || memory.standing.stale == Some(true);
            match memory.status {
                Status::Pending => writer.remove(&memory.address)?,
                _ if was_true => writer.retire(&memory, Revision::Superseded)?,
                _ => writer.retire(&memory, Revision::Rejected)?,
            }
            Ok(Decision::new(Action::Reject, &memory, "it will not be proposed again"))
        },
    )
}

/// Says that active memories hold, as the code now stands.
pub fn confirm(store: &Store, addresses: &[Address], dry_run: bool) -> Result<Vec<Decision>> {
    settle(
        store,
        || at(store, addresses),
        dry_run,
        |writer, (mut memory, _)| {
            vouch(writer, &mut memory)?;
            Ok(Decision::new(Action::Confirm, &memory, CONFIRMED))
        },
    )
}

/// Moves active memories to their history.
pub fn retire(store: &Store, addresses: &[Address], dry_run: bool) -> Result<Vec<Decision>> {
    settle(
        store,
        || at(store, addresses),
        dry_run,
        |writer, (memory, _)| {
            writer.retire(&memory, Revision::Superseded)?;
            writer.record(&memory, Record::Retired(super::today()))?;
            Ok(Decision::new(Action::Retire, &memory, "it no longer holds"))
        },
    )
}

const CONFIRMED: &str = "it was confirmed";

fn vouch(writer: &mut Writer, memory: &mut Memory) -> Result<()> {
    writer.renew_anchors(memory)?;
    writer.verify(memory)?;
    writer.record(memory, Record::Confirmed)
}

/// `memory` as it is once it is active, at the address that it was waiting for.
fn activated(memory: Memory) -> Memory {
    let address = match memory.status {
        Status::Pending => memory.target.clone().unwrap_or_else(|| own_place(&memory)),
        _ => memory.address.clone(),
    };
    Memory {
        address,
        status: Status::Active,
        target: None,
        reason: None,
        contradicts: None,
        ..memory
    }
}

/// A place for a candidate that no other memory has.
fn own_place(candidate: &Memory) -> Address {
    let shelf = shelf::of(&candidate.address).unwrap_or_default();
    shelf.join(candidate.category.as_str()).join(candidate.address.name())
}

/// Makes `memory` active in place of its `rivals`, and of whatever has its address.
pub(crate) fn prevail(writer: &mut Writer, memory: Memory, rivals: &[Memory]) -> Result<Memory> {
    let waited_at = (memory.status == Status::Pending).then(|| memory.address.clone());
    let mut memory = activated(memory);
    let occupant = waited_at.iter().map(|_| &memory.address);
    let mut places: Vec<Address> =
        occupant.chain(rivals.iter().map(|it| &it.address)).cloned().collect();
    places.dedup();
    let losers = places.iter().filter_map(|place| writer.get(place).transpose());
    let losers: Vec<Memory> = losers.collect::<Result<_>>()?;
    match losers.first() {
        None => writer.put(&memory)?,
        Some(old) if waited_at.is_some() && old.address != memory.address => {
            take_place(old, &mut memory, Revision::Superseded)
        }
        Some(_) => {}
    }
    losers.iter().try_for_each(|old| writer.revise(old, &mut memory, Revision::Superseded))?;
    waited_at.map_or(Ok(()), |file| writer.remove(&file))?;
    Ok(memory)
}

/// Makes `memory` active beside its `rivals`, and notes that they do not conflict.
pub(crate) fn keep_both(writer: &mut Writer, memory: Memory, rivals: &[Memory]) -> Result<Memory> {
    let mut active = activated(memory.clone());
    if memory.status == Status::Pending {
        if writer.get(&active.address)?.is_some() {
            active.address = own_place(&memory);
        }
        writer.remove(&memory.address)?;
    }
    if memory.status == Status::Pending || memory.contradicts.is_some() {
        writer.put(&active)?;
    }
    rivals.iter().try_for_each(|old| writer.record(old, Record::Compatible(&active.text)))?;
    Ok(active)
}

/// Puts one value with this `text` in the place of `first` and `others`.
pub(crate) fn reword(
    writer: &mut Writer,
    (first, others): (&Memory, &[Memory]),
    text: String,
    revision: Revision,
) -> Result<Memory> {
    let mut memory = Memory {
        text,
        tier: first.session.as_ref().map(|_| shelf::Tier::Distilled),
        ..first.clone()
    };
    for other in others {
        memory.everywhere |= other.is_global() && !memory.is_global();
        memory.updated = memory.updated.max(other.updated);
        memory
            .anchors
            .extend(other.anchors.iter().filter(|it| !first.anchors.contains(it)).cloned());
    }
    take_place(first, &mut memory, revision);
    writer.revise(first, &mut memory, revision)?;
    for other in others {
        match other.status {
            Status::Pending => writer.retire(other, Revision::Merged)?,
            _ => writer.revise(other, &mut memory, revision)?,
        }
    }
    Ok(memory)
}

fn settle(
    store: &Store,
    choose: impl Fn() -> Result<Vec<Chosen>>,
    dry_run: bool,
    decide: impl Fn(&mut Writer, Chosen) -> Result<Decision>,
) -> Result<Vec<Decision>> {
    // Checked before the lock too, so that a mistyped name leaves nothing behind.
    choose()?;
    let mut tx = Transaction::begin(store, Run::dry_if(dry_run))?;
    let mut writer = Writer::new(&mut tx);
    let mut decisions = Vec::new();
    for chosen in choose()? {
        let address = &chosen.0.address;
        writer.privacy = Privacy::given_to(store, address);
        decisions.push(match writer.get(address)? {
            Some(_) => decide(&mut writer, chosen)?,
            None => Decision::skip(&chosen.0, None, "an earlier one has settled it"),
        });
    }
    tx.commit().map(|_| decisions)
}

fn at(store: &Store, addresses: &[Address]) -> Result<Vec<Chosen>> {
    addresses.iter().map(|address| Ok((active(store, address)?, Vec::new()))).collect()
}

/// What each name stands for: an item's own address, the address that it is for, or the hash at the
/// end of its name.
fn choose(store: &Store, names: &[String]) -> Result<Vec<Chosen>> {
    let mut open: Vec<Chosen> = Vec::new();
    let mut add = |memory: &Memory, rival: Option<&Memory>| match open
        .iter_mut()
        .find(|(other, _)| other.address == memory.address)
    {
        Some((_, rivals)) => rivals.extend(rival.cloned()),
        None => open.push((memory.clone(), Vec::from_iter(rival.cloned()))),
    };
    for Item { memory, against, .. } in review(store) {
        add(&memory, against.as_ref());
        // Of two active memories, either may be the one that holds.
        against.filter(|_| memory.status == Status::Active).inspect(|old| add(old, Some(&memory)));
    }
    let mut chosen: Vec<Chosen> = Vec::new();
    for name in names {
        let address = store.address(name).ok().map(|address| with_extension(&address));
        let is_named = |(memory, _): &&Chosen| {
            Some(&memory.address) == address.as_ref()
                || (address.is_some() && memory.target == address)
                || memory.address.stem() == name
                || memory.address.stem().rsplit('-').next() == Some(name)
        };
        let mut named: Vec<&Chosen> = open.iter().filter(is_named).collect();
        if named.iter().any(|it| it.0.status == Status::Pending) {
            named.retain(|it| it.0.status == Status::Pending);
        }
        let hint = "take its path from `viking memory review`";
        match named[..] {
            [] => {
                return Err(Error::new(
                    Code::NotFound,
                    format!("no candidate waits at {name}"),
                    hint,
                ));
            }
            [one] if chosen.iter().any(|other| other.0.address == one.0.address) => {}
            [one] => chosen.push(one.clone()),
            _ => {
                return Err(Error::usage(
                    format!("{} candidates wait for {name}", named.len()),
                    hint,
                ));
            }
        }
    }
    Ok(chosen)
}
