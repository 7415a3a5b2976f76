//! The one way to change a store.
//!
//! A [`Transaction`] holds the store's lock while changes are staged in it, and touches no file
//! until it is committed. A commit makes all of the changes or none:
//!
//! 1. `plan` drafts each new file in the work folder, and lists the steps.
//! 2. `journal` records the steps, so that `recover` can finish them after a kill.
//! 3. Each `step` runs. What it replaces or removes is only moved aside, so if a step fails, or
//!    finds that another program has changed the file, the earlier ones are undone.
//! 4. The generated sidecars above the change are refreshed, and git records it if it was asked to.

mod git;
mod journal;
mod legacy;
mod lock;
mod plan;
mod private;
mod recover;
mod staged;
mod step;
mod version;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use self::git::GitCommit;
use self::journal::Journal;
pub use self::lock::Lock;
pub use self::private::Privacy;
pub use self::recover::{is_interrupted, set_aside};
use self::staged::{Content, Staged};
use crate::error::{Error, Result};
use crate::layers::{self, Change, SidecarChange};
use crate::markdown::{self, raw::RawText};
use crate::store::files::ATTRIBUTES_FILE;
use crate::store::{Store, fault};
use crate::uri::Address;

/// Sidecars, relations and origins hold one fact a line, so keeping both sides is the right merge.
const MERGE_ATTRIBUTES: [&str; 4] = [
    ".abstract.md merge=union",
    ".overview.md merge=union",
    ".relations.jsonl merge=union",
    ".origins.jsonl merge=union",
];

/// Whether a transaction is to be committed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    Real,
    /// Takes no lock, and its commit changes nothing.
    Dry,
}

impl Run {
    pub fn dry_if(is_dry: bool) -> Self {
        if is_dry { Self::Dry } else { Self::Real }
    }
}

/// Changes to one store that have not been made yet. Dropping it leaves every file as it was.
#[must_use = "nothing is written until it is committed"]
pub struct Transaction<'a> {
    staged: Staged<'a>,
    git: Option<GitCommit>,
    /// `None` in a dry run.
    lock: Option<Lock>,
}

/// What a commit did besides the changes that were staged.
#[derive(Debug, Default)]
pub struct Committed {
    pub sidecars: Vec<SidecarChange>,
    /// The short name of the git commit, if one was asked for and anything had changed.
    pub git_commit: Option<String>,
}

impl<'a> Transaction<'a> {
    /// Waits for other writers, and deals with any change that was interrupted. It is not
    /// re-entrant.
    pub fn begin(store: &'a Store, run: Run) -> Result<Self> {
        let lock = (run == Run::Real).then(|| Lock::wait(store)).transpose()?;
        lock.iter().try_for_each(|lock| recover::run(store, lock))?;
        Ok(Self { staged: Staged::new(store, lock.as_ref()), git: None, lock })
    }

    /// The same for a writer that must not keep anyone waiting. `None` if another still has the
    /// lock after `patience`.
    pub fn begin_within(store: &'a Store, patience: Duration) -> Result<Option<Self>> {
        let Some(lock) = Lock::wait_at_most(store, patience)? else { return Ok(None) };
        recover::run(store, &lock)?;
        Ok(Some(Self { staged: Staged::new(store, Some(&lock)), git: None, lock: Some(lock) }))
    }

    /// Deals with a change that was interrupted, if there is one, for a command that only reads.
    /// It never waits, and only warns if it fails: a store that cannot be written can be read.
    pub fn recover(store: &Store) {
        if let Err(Error { message, hint, .. }) = recover::if_idle(store) {
            let warning = format!("an interrupted change is unfinished: {message}; {hint}");
            store.reporter().warn(warning);
        }
    }

    /// Keeps writers waiting while many files are read. `None` if the store cannot be written.
    pub fn pause_writers(store: &Store) -> Result<Option<Lock>> {
        let lock = Lock::wait_if_possible(store)?;
        lock.iter().try_for_each(|lock| recover::run(store, lock))?;
        Ok(lock)
    }

    pub fn store(&self) -> &'a Store {
        self.staged.store
    }

    pub fn is_dry_run(&self) -> bool {
        self.lock.is_none()
    }

    /// The file as it will be after the commit; `None` if there is none. If this transaction goes
    /// on to change it, the commit is refused unless the file is still as it was read here.
    pub fn read(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        self.staged.read(address)
    }

    /// Declares that the file was `old` when it was read by other means than [`Self::read`].
    pub fn expect(&self, address: &Address, old: Option<&[u8]>) {
        self.staged.expect(address, old);
    }

    /// Creates or replaces a file, and makes the folders above it. A file that is replaced keeps
    /// its owner, mode, extended attributes and hard links.
    pub fn write(&mut self, address: &Address, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.staged.write(address, Content::Bytes(bytes.into()))
    }

    /// The same with the bytes of the file at `source`, which must be there until the commit.
    pub fn copy(&mut self, address: &Address, source: PathBuf) -> Result<()> {
        self.staged.write(address, Content::File(source))
    }

    /// Writes a file, or with `None` removes it.
    pub fn put(&mut self, address: &Address, bytes: Option<Vec<u8>>) -> Result<()> {
        match bytes {
            Some(bytes) => self.write(address, bytes),
            None => self.remove(address),
        }
    }

    /// Adds to the end of a file in place, so that nothing that others append is lost.
    pub fn append(&mut self, address: &Address, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.staged.append(address, bytes.into())
    }

    /// Removes a file, or a folder with all that is in it. It need not exist.
    pub fn remove(&mut self, address: &Address) -> Result<()> {
        self.staged.remove(address)
    }

    /// Removes a folder if the other changes leave it empty.
    pub fn remove_if_empty(&mut self, folder: &Address) {
        self.staged.emptied.insert(folder.clone());
    }

    /// Moves a file or folder to a free place. What was read or staged in it goes along.
    pub fn rename(&mut self, from: &Address, to: &Address) -> Result<()> {
        self.staged.rename(from, to)
    }

    /// Appends those of `lines` that a file such as `.gitattributes` lacks. Says if there were any.
    pub fn add_lines(&mut self, address: &Address, lines: &[&str]) -> Result<bool> {
        let old = RawText::new(self.read(address)?.unwrap_or_default());
        let text = markdown::decode(old.bytes());
        let is_missing = |line: &&&str| {
            !text.lines().any(|other| other.split_whitespace().eq(line.split_whitespace()))
        };
        let missing: String = lines.iter().filter(is_missing).flat_map(|it| [it, "\n"]).collect();
        if !missing.is_empty() {
            self.write(address, old.splice(vec![old.insertion(old.text().len(), &missing)]))?;
        }
        Ok(!missing.is_empty())
    }

    /// Tells git how to merge sidecars, relations and origins. Says if it had not been told.
    pub fn add_merge_rules(&mut self) -> Result<bool> {
        self.add_lines(&Address::root().join(ATTRIBUTES_FILE), &MERGE_ATTRIBUTES)
    }

    /// Stages a change to generated text. It never brings back a folder that has gone since.
    pub fn update_sidecar(&mut self, change: &SidecarChange) -> Result<()> {
        self.staged.update_sidecar(change)
    }

    /// Leaves the file that is written at `address` for its owner alone. In the personal store and
    /// in `.viking-local/`, every file is.
    pub fn keep_private(&mut self, address: &Address) {
        self.staged.attributes(address).is_private = true;
    }

    pub fn set_executable(&mut self, address: &Address, is_executable: bool) {
        self.staged.attributes(address).is_executable = Some(is_executable);
    }

    /// Dates the file that is written at `address`.
    pub fn set_modified(&mut self, address: &Address, time: SystemTime) {
        self.staged.attributes(address).modified = Some(time);
    }

    /// Leaves the sidecars above `address` as they are, for a file that arrives with its own.
    pub fn skip_sidecars(&mut self, address: &Address) {
        self.staged.attributes(address).skips_sidecars = true;
    }

    /// Every place that a staged change touches.
    pub fn staged(&self) -> impl Iterator<Item = &Address> {
        self.staged.places()
    }

    /// Has the commit record what it changes in git, with the `also` files. It fails at once if
    /// git cannot safely take a commit, as in the middle of a merge.
    pub fn git_commit(&mut self, subject: impl Into<String>, also: Vec<Address>) -> Result<()> {
        self.git = Some(GitCommit::prepare(self.store(), subject.into(), also)?);
        Ok(())
    }

    /// Makes all of the changes, or none and fails. Only git can fail after they are made.
    pub fn commit(self) -> Result<Committed> {
        let Self { staged, git, lock } = self;
        let Some(lock) = lock else { return Ok(Committed::default()) };
        let mut files: Vec<Address> = staged.places().cloned().collect();
        let sidecars = apply(staged, &lock)?;
        // git's hooks may run viking, which would wait for the lock.
        drop(lock);
        files.extend(sidecars.iter().map(|sidecar| sidecar.address.clone()));
        let git_commit = git.map(|git| git.record(files)).transpose()?.flatten();
        Ok(Committed { sidecars, git_commit })
    }
}

/// Makes the staged changes, and returns the sidecars that were refreshed after them.
fn apply(staged: Staged, lock: &Lock) -> Result<Vec<SidecarChange>> {
    let store = staged.store;
    let Some(mut journal) = Journal::prepare(staged, lock)? else { return Ok(Vec::new()) };
    journal.run()?;
    match refresh_sidecars(store, &journal.plan.changed, lock) {
        // The journal stays, so the next command tries once more.
        Err(Error { message, .. }) => {
            let warning = format!("the change is made, but not the sidecars above it: {message}");
            store.reporter().warn(warning);
            Ok(Vec::new())
        }
        Ok(sidecars) => {
            if fault::point("finish").is_ok() {
                journal.discard();
            }
            Ok(sidecars)
        }
    }
}

/// Refreshes the sidecars above `places`, and in those that are folders: a folder's own name
/// decides which note is its index.
fn refresh_sidecars(store: &Store, places: &[Address], lock: &Lock) -> Result<Vec<SidecarChange>> {
    let mut folders: BTreeSet<Address> = places.iter().flat_map(Address::ancestors).collect();
    for place in places.iter().filter(|place| store.path(place).is_dir()) {
        let below = store.descendants(place).into_iter().filter(|node| node.is_dir);
        folders.extend(below.map(|node| node.address).chain([place.clone()]));
    }
    let changes = layers::outdated(store, folders);
    let mut staged = Staged::new(store, Some(lock));
    changes.iter().try_for_each(|change| staged.update_sidecar(change))?;
    if let Some(journal) = Journal::prepare(staged, lock)? {
        journal.run_unrecorded()?;
    }
    Ok(changes)
}

impl Staged<'_> {
    fn update_sidecar(&mut self, change: &SidecarChange) -> Result<()> {
        let address = &change.address;
        self.expect(address, change.old.as_deref());
        let attributes = self.attributes(address);
        attributes.is_private |= change.is_private;
        attributes.is_generated = true;
        match change.action {
            Change::Remove => self.remove(address),
            Change::Create | Change::Update => {
                self.write(address, Content::Bytes(change.bytes.clone()))
            }
        }
    }
}
