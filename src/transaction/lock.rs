//! The lock that writers take turns at, and the work folder that belongs to whoever holds it.
//!
//! ```text
//! .viking-local/lock                 held by a writer, and never written
//!               work/STAMP-XXXXXX/   one change: its journal, its drafts and what it displaced
//!               interrupted/TIME/    what was kept of a change that could not be finished
//! ```
//!
//! The stamp is the lock file's inode and age. A clone cannot know them, so a journal that came
//! with one is never obeyed.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use crate::error::{IoContext, Result};
use crate::store::files::{lock_file, lock_within};
use crate::store::walk::Stat;
use crate::store::{LOCAL_DIR, Store, durable, privacy};
use crate::uri::Address;

/// Holds a store's write lock until it is dropped, or the process ends.
#[derive(Debug)]
pub struct Lock {
    _file: File,
    pub(super) work: PathBuf,
    pub(super) stamp: Stamp,
}

/// Tells this store's lock file from that of any copy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stamp(Stat);

impl Stamp {
    pub fn of(store: &Store) -> Option<Self> {
        Some(Self(Stat::from(&store.path(&lock_address()).symlink_metadata().ok()?)))
    }

    /// What the name of a change's folder starts with.
    pub fn prefix(self) -> String {
        format!("{:x}.{:x}-", self.0.inode, self.0.modified)
    }

    pub fn bytes(self) -> Vec<u8> {
        [self.0.inode.to_le_bytes(), self.0.modified.to_le_bytes()].concat()
    }
}

fn lock_address() -> Address {
    Address::root().join(LOCAL_DIR).join("lock")
}

pub(super) fn work_folder() -> Address {
    Address::root().join(LOCAL_DIR).join("work")
}

impl Lock {
    pub(super) fn wait(store: &Store) -> Result<Self> {
        Self::wait_on(store, open(store)?)
    }

    /// `None` if the lock file cannot be opened for writing.
    pub(super) fn wait_if_possible(store: &Store) -> Result<Option<Self>> {
        let file = open(store).inspect_err(|error| tracing::debug!(%error, "reading unlocked"));
        file.ok().map(|file| Self::wait_on(store, file)).transpose()
    }

    /// `None` if another writer has it.
    pub(super) fn try_take(store: &Store) -> Result<Option<Self>> {
        let file = open(store)?;
        file.try_lock().ok().map(|()| Self::held(store, file)).transpose()
    }

    /// `None` if another writer has it for longer than `patience`.
    pub(super) fn wait_at_most(store: &Store, patience: Duration) -> Result<Option<Self>> {
        let file = open(store)?;
        lock_within(&file, patience).then(|| Self::held(store, file)).transpose()
    }

    fn wait_on(store: &Store, file: File) -> Result<Self> {
        if file.try_lock().is_err() {
            tracing::debug!("waiting for another writer");
            file.lock().at("lock", &store.path(&lock_address()))?;
        }
        Self::held(store, file)
    }

    fn held(store: &Store, file: File) -> Result<Self> {
        let work = store.path(&work_folder());
        durable::create_folder(&work).at("create", &work)?;
        let stamp = Stamp(Stat::from(&file.metadata().at("read", &store.path(&lock_address()))?));
        Ok(Self { _file: file, work, stamp })
    }

    /// Makes a folder for one change. Only those who may write to the store can look into it.
    pub(super) fn new_change_folder(&self) -> Result<Address> {
        let prefix = self.stamp.prefix();
        let folder = tempfile::Builder::new().prefix(&prefix).tempdir_in(&self.work);
        let path = folder.at("write in", &self.work)?.keep();
        privacy::close_to_readers(&path);
        Ok(work_folder().join(&path.file_name().unwrap_or_default().to_string_lossy()))
    }
}

fn open(store: &Store) -> Result<File> {
    store.refuse_links(&lock_address()).and(store.refuse_links(&work_folder()))?;
    store.private_folder(LOCAL_DIR)?;
    if store.is_personal() {
        // The names of memories give their words away.
        _ = privacy::make_private(store.root());
    }
    lock_file(&store.path(&lock_address()))
}

/// Deletes a file or a folder of viking's own.
pub(super) fn delete(path: &std::path::Path) {
    let deleted = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    if let Err(error) = deleted
        && error.kind() != std::io::ErrorKind::NotFound
    {
        tracing::debug!(path = %path.display(), %error, "left in the work folder");
    }
}
