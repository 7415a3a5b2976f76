//! Finishing what a killed command began: its journal, and then the sidecars above what it touched.

use super::refresh;
use crate::error::Result;
use crate::store::{Store, journal};

/// Whether a change to several files was begun and has not been finished.
pub fn is_interrupted(store: &Store) -> bool {
    journal::is_interrupted(store)
}

/// Finishes the last change if it was cut short, which two `stat` calls rule out. It never waits,
/// and only warns if it fails: a store that cannot be written can still be read.
pub fn finish_interrupted(store: &Store) {
    if let Err(error) = finish(store) {
        let (message, hint) = (error.message, error.hint);
        store.reporter().warn(format!("an interrupted change is unfinished: {message}; {hint}"));
    }
}

fn finish(store: &Store) -> Result<()> {
    if let Some(lock) = store.lock_if_interrupted()? {
        let refreshed = refresh(store, store.touched(&lock).iter());
        // A sidecar that can never be written must not trouble every later command.
        lock.settle();
        refreshed?;
    }
    Ok(())
}
