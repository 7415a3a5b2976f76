//! The journal of viking 0.1.0: the lock's stamp, and then a list of steps in postcard.
//!
//! It is judged by the same rule as any other, and what is left of it becomes a new change.

use std::fs;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_128;

use super::lock::{Lock, Stamp, work_folder};
use super::recover;
use super::staged::{Content, Staged};
use super::version::is_vacant;
use crate::error::{IoContext, Result};
use crate::store::{Store, is_reserved};
use crate::uri::Address;

#[derive(Debug, Deserialize)]
pub(super) enum Step {
    Rename {
        from: Address,
        to: Address,
    },
    /// Replaces a file whose hash is `old`. `None` is no file.
    Replace {
        address: Address,
        old: Option<u128>,
        new: Option<Vec<u8>>,
    },
    /// Removes a folder if it is empty.
    Prune(Address),
}

impl Step {
    fn places(&self) -> [&Address; 2] {
        match self {
            Self::Rename { from, to } => [from, to],
            Self::Replace { address, .. } | Self::Prune(address) => [address, address],
        }
    }
}

fn address() -> Address {
    work_folder().join("journal")
}

/// The steps of the journal, if there is one and it was made in this store.
pub(super) fn read(store: &Store) -> Option<Vec<Step>> {
    let path = store.path(&address());
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    store.refuse_links(&address()).ok()?;
    let bytes = fs::read(path).ok()?;
    let plan = bytes.strip_prefix(&Stamp::of(store)?.bytes()[..])?;
    let is_allowed =
        |place: &Address| work_folder().contains(place) || !place.parts().any(is_reserved);
    let steps: Vec<Step> = postcard::from_bytes(plan).ok()?;
    (!steps.is_empty() && steps.iter().flat_map(Step::places).all(is_allowed)).then_some(steps)
}

/// What the files say of a journal.
enum Found<'a> {
    NotBegun,
    Changed(Address),
    /// The steps that are still to run.
    Rest(Box<Staged<'a>>),
}

pub(super) fn finish(store: &Store, lock: &Lock) -> Result<()> {
    let Some(steps) = read(store) else {
        if !is_vacant(&store.path(&address())) {
            let shown = store.show(&address());
            store.reporter().warn(format!("dropped {shown}, which was not made in this folder"));
        }
        return Ok(());
    };
    match examine(store, &steps, lock)? {
        Found::NotBegun => recover::warn_dropped(store, steps[0].places()[1]),
        Found::Changed(changed) => {
            let kept = recover::new_set_aside_folder(store)?;
            for name in store.names_in(&work_folder()).collect::<Vec<_>>() {
                let path = store.path(&work_folder().join(&name));
                fs::rename(&path, store.path(&kept.join(&name))).at("move", &path)?;
            }
            recover::warn_given_up(store, &changed, &recover::next_step(store, Some(&kept)));
        }
        Found::Rest(staged) => {
            super::apply(*staged, lock)?;
            let places = steps.iter().flat_map(Step::places);
            let places = places.filter(|place| !work_folder().contains(place));
            super::refresh_sidecars(store, &places.cloned().collect::<Vec<_>>(), lock)?;
            store.reporter().warn("finished a change that had been interrupted");
        }
    }
    Ok(())
}

fn examine<'a>(store: &'a Store, steps: &[Step], lock: &Lock) -> Result<Found<'a>> {
    let mut staged = Staged::new(store, Some(lock));
    let exists = |address: &Address| !is_vacant(&store.path(address));
    let (mut has_begun, mut has_stopped) = (false, false);
    for step in steps {
        let (is_done, is_ready) = match step {
            Step::Rename { from, to } => (
                // The skill that was moved into the work folder may have its successor already.
                exists(to) && (!exists(from) || work_folder().contains(to)),
                exists(from) && !store.is_taken(from, to),
            ),
            Step::Replace { address, old, new } => {
                let now = staged.read(address)?;
                if now == *new && now.as_deref().map(xxh3_128) == *old {
                    continue;
                }
                (now == *new, now.as_deref().map(xxh3_128) == *old)
            }
            Step::Prune(folder) => {
                staged.emptied.insert(folder.clone());
                continue;
            }
        };
        if is_done && !has_stopped {
            has_begun = true;
            continue;
        } else if !has_begun {
            return Ok(Found::NotBegun);
        } else if !is_ready {
            return Ok(Found::Changed(step.places()[1].clone()));
        }
        has_stopped = true;
        match step {
            Step::Rename { from, to } => staged.rename(from, to)?,
            Step::Replace { address, new: Some(new), .. } => {
                staged.write(address, Content::Bytes(new.clone()))?;
            }
            Step::Replace { address, .. } => staged.remove(address)?,
            Step::Prune(_) => {}
        }
    }
    Ok(Found::Rest(Box::new(staged)))
}
