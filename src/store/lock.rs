//! A command's turn at changing the store, and what it leaves for the next one if it dies.
//!
//! ```text
//! .viking-local/lock           held for the turn, and never written
//!               work/log       the places that the turn has touched
//!                    journal   the steps of a change to several files
//!                    …         drafts, which are thus never left among the notes
//! ```
//!
//! Taking the lock finishes the journal and sweeps the drafts. The log stays until the sidecars
//! above its places have been refreshed. Both start with the lock file's inode and age, which a
//! clone cannot know, so one that came with a clone is never obeyed.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::files::lock_file;
use super::walk::Stat;
use super::{LOCAL_DIR, Store, durable, fault, is_reserved, journal};
use crate::error::{IoContext, Result};
use crate::uri::Address;

const LOG: &str = "log";

/// Holds the store's write lock until dropped.
#[derive(Debug)]
pub struct WriteLock {
    _file: File,
    log: PathBuf,
    turn: Arc<Turn>,
}

/// What a store and its lock share.
#[derive(Debug, Default)]
pub(super) struct Turn(Mutex<TurnState>);

#[derive(Debug, Default)]
struct TurnState {
    is_held: bool,
    /// `None` on a full disk, where removing notes must still work.
    log: Option<File>,
    /// A change failed, or an earlier turn was cut short, so the log must outlast this one.
    is_unsettled: bool,
}

impl Turn {
    fn state(&self) -> MutexGuard<'_, TurnState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WriteLock {
    /// Declares that what earlier turns left undone has been seen to.
    pub(crate) fn settle(self) {
        self.turn.state().is_unsettled = false;
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        let state = std::mem::take(&mut *self.turn.state());
        if !state.is_unsettled && fault::point("unlock").is_ok() {
            _ = fs::remove_file(&self.log);
        }
    }
}

fn lock_address() -> Address {
    Address::root().join(LOCAL_DIR).join("lock")
}

/// Where the holder of the lock keeps unfinished things.
pub(crate) fn work_folder() -> Address {
    Address::root().join(LOCAL_DIR).join("work")
}

impl Store {
    /// Waits for every other command that changes this store's notes. It is not re-entrant.
    pub(crate) fn lock(&self) -> Result<WriteLock> {
        let (file, path) = self.open_lock()?;
        file.lock().at("lock", &path)?;
        self.begin_turn(file)
    }

    /// The lock, if the last turn was cut short and nobody has taken one since. It never waits.
    pub(crate) fn lock_if_interrupted(&self) -> Result<Option<WriteLock>> {
        if self.read_own(LOG).is_none() && self.read_own(journal::NAME).is_none() {
            return Ok(None);
        }
        let (file, _) = self.open_lock()?;
        file.try_lock().ok().map(|()| self.begin_turn(file)).transpose()
    }

    /// The notes and folders that this turn, and any unsettled one before it, has touched.
    pub(crate) fn touched(&self, _: &WriteLock) -> Vec<Address> {
        let log = self.read_own(LOG).unwrap_or_default();
        let place = |entry| Address::root().resolve(str::from_utf8(entry).ok()?).ok();
        log.split(|&byte| byte == 0).filter_map(place).filter(|place| !place.is_root()).collect()
    }

    /// Runs `change`, which touches `places`. It is given the folder for drafts, if there is one.
    pub(super) fn logged<T>(
        &self,
        places: &[&Address],
        change: impl FnOnce(Option<PathBuf>) -> Result<T>,
    ) -> Result<T> {
        places.iter().try_for_each(|place| self.refuse_links(place))?;
        let mut state = self.turn.state();
        for place in places.iter().filter(|place| !place.parts().any(is_reserved)) {
            // Not flushed: losing it only leaves a sidecar out of date, which readers notice.
            _ = state
                .log
                .as_mut()
                .map(|log| log.write_all(format!("\0{}", place.as_str()).as_bytes()));
        }
        let drafts = state.is_held.then(|| self.path(&work_folder()));
        drop(state);
        change(drafts).inspect_err(|_| self.turn.state().is_unsettled = true)
    }

    /// What a file in the work folder starts with if it was made in this store.
    pub(super) fn stamp(&self) -> Option<Vec<u8>> {
        let lock = Stat::from(&fs::symlink_metadata(self.path(&lock_address())).ok()?);
        Some([lock.inode.to_le_bytes(), lock.modified.to_le_bytes()].concat())
    }

    /// What follows the stamp in a file of the work folder.
    pub(super) fn read_own(&self, name: &str) -> Option<Vec<u8>> {
        let address = work_folder().join(name);
        let path = self.path(&address);
        path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        self.refuse_links(&address).ok()?;
        Some(fs::read(path).ok()?.strip_prefix(self.stamp()?.as_slice())?.to_vec())
    }

    fn open_lock(&self) -> Result<(File, PathBuf)> {
        self.refuse_links(&lock_address()).and(self.refuse_links(&work_folder()))?;
        self.private_folder(LOCAL_DIR)?;
        let path = self.path(&lock_address());
        Ok((lock_file(&path)?, path))
    }

    fn begin_turn(&self, file: File) -> Result<WriteLock> {
        let work = self.path(&work_folder());
        durable::create_folder(&work).at("create", &work)?;
        let path = work.join(LOG);
        let is_unsettled = self.read_own(LOG).is_some();
        let log = if is_unsettled {
            File::options().append(true).open(&path).ok()
        } else {
            _ = fs::remove_file(&path);
            let stamp = self.stamp().unwrap_or_default();
            File::create_new(&path).and_then(|mut log| log.write_all(&stamp).map(|()| log)).ok()
        };
        let is_unsettled = is_unsettled || journal::is_interrupted(self);
        *self.turn.state() = TurnState { is_held: true, log, is_unsettled };
        let lock = WriteLock { _file: file, log: path, turn: Arc::clone(&self.turn) };
        journal::resume(self)?;
        self.sweep(&lock);
        Ok(lock)
    }

    /// Empties the work folder, but for the log.
    pub(crate) fn sweep(&self, _: &WriteLock) {
        let entries = fs::read_dir(self.path(&work_folder())).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name() != LOG) {
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}
