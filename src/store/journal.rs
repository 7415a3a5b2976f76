//! Carries out a change to several files so that a kill half way loses nothing.
//!
//! The whole plan is written to the work folder first, and whoever takes the lock next finishes it.
//! Every step can be repeated, and none overwrites a file that has changed since.

use std::fs;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::lock::work_folder;
use super::{Store, is_reserved};
use crate::error::{Error, Result};
use crate::uri::Address;

pub(super) const NAME: &str = "journal";

/// A plan has at most one `Replace` for an address, or repeating it would not be safe.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Step {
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
    pub fn replace(address: Address, old: Option<&[u8]>, new: Option<Vec<u8>>) -> Self {
        Self::Replace { address, old: old.map(xxh3_128), new }
    }

    fn places(&self) -> [&Address; 2] {
        match self {
            Self::Rename { from, to } => [from, to],
            Self::Replace { address, .. } | Self::Prune(address) => [address, address],
        }
    }

    fn run(&self, store: &Store) -> Result<()> {
        match self {
            Self::Rename { from, to } => {
                if store.path(from).exists() && !store.is_taken(from, to) {
                    store.rename(from, to)?;
                }
            }
            Self::Replace { address, old, new } => {
                let now = store.read_existing(address)?;
                if now.as_deref().map(xxh3_128) == *old && now != *new {
                    store.put(address, new.as_deref())?;
                } else if now != *new {
                    store.reporter().warn(format!(
                        "{} was edited in the middle of a change, and was left as it is; check it with `viking doctor`",
                        store.show(address)
                    ));
                }
            }
            Self::Prune(folder) => {
                store.refuse_links(folder)?;
                _ = fs::remove_dir(store.path(folder));
            }
        }
        Ok(())
    }
}

fn address() -> Address {
    work_folder().join(NAME)
}

/// Runs `steps` in order. The caller holds the store's lock.
pub(crate) fn run(store: &Store, steps: &[Step]) -> Result<()> {
    steps.iter().flat_map(Step::places).try_for_each(|place| store.refuse_links(place))?;
    if steps.len() < 2 {
        return steps.iter().try_for_each(|step| step.run(store));
    }
    let plan = postcard::to_extend(steps, store.stamp().unwrap_or_default());
    store.write(&address(), &plan.expect("a journal is plain data"))?;
    for (done, step) in steps.iter().enumerate() {
        match step.run(store) {
            Ok(()) => {}
            Err(error) if done == 0 => return store.remove(&address()).and(Err(error)),
            Err(error) => return Err(unfinished(store, error)),
        }
    }
    store.remove(&address())
}

/// Whether a change was begun in this store and has not been finished.
pub(crate) fn is_interrupted(store: &Store) -> bool {
    store.read_own(NAME).is_some()
}

/// Finishes the change of a turn that was cut short, if there is one.
pub(super) fn resume(store: &Store) -> Result<()> {
    let is_allowed =
        |place: &Address| work_folder().contains(place) || !place.parts().any(is_reserved);
    let steps = store.read_own(NAME).and_then(|plan| postcard::from_bytes::<Vec<Step>>(&plan).ok());
    match steps.filter(|steps| steps.iter().flat_map(Step::places).all(is_allowed)) {
        Some(steps) => {
            let finished = steps.iter().try_for_each(|step| step.run(store));
            finished.map_err(|error| unfinished(store, error))?;
            store.reporter().warn("finished a change that had been interrupted");
            store.remove(&address())?;
        }
        None if store.path(&address()).exists() => store
            .reporter()
            .warn(format!("dropped {}, which was not made in this folder", store.show(&address()))),
        None => {}
    }
    Ok(())
}

fn unfinished(store: &Store, error: Error) -> Error {
    let hint = format!(
        "{}; the next command finishes the change, unless you give it up by deleting {}",
        error.hint,
        store.show(&address())
    );
    Error::new(error.code, error.message, hint)
}
