//! One change to one place: how it is made, how it is undone, and how to tell which it has been.
//!
//! No step destroys anything. What it replaces or removes is moved aside and then compared with
//! what was expected, so a save that lands at the last instant is noticed and put back.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::version::{Version, is_vacant};
use crate::error::{Code, Error};
use crate::store::{Store, durable, fault};
use crate::uri::Address;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub address: Address,
    pub action: Action,
}

/// A `draft` holds the new bytes, and a `backup` is where the old ones are kept.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    Rename {
        from: Address,
        version: Option<Version>,
    },
    Create {
        draft: Address,
        new: Version,
    },
    /// The file and its draft change places. `backup` is for file systems that cannot do that.
    Replace {
        draft: Address,
        backup: Address,
        old: Version,
        new: Version,
    },
    /// A write in place, for a file that no draft can stand in for.
    Overwrite {
        draft: Address,
        backup: Address,
        old: Version,
        new: Version,
    },
    /// `length` and `old` are of the file before.
    Append {
        draft: Address,
        length: usize,
        old: Version,
    },
    Remove {
        backup: Address,
        old: Version,
    },
}

/// How far a step has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Pending,
    /// A write in place was cut short.
    Torn,
    Done,
}

#[derive(Debug)]
pub(super) enum Failure {
    /// Another program has changed the file.
    Changed,
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotFound => Self::Changed,
            _ => Self::Io(error),
        }
    }
}

fn require(is_unchanged: bool) -> Result<(), Failure> {
    if is_unchanged { Ok(()) } else { Err(Failure::Changed) }
}

impl Step {
    pub fn new(address: &Address, action: Action) -> Self {
        Self { address: address.clone(), action }
    }

    /// The places in the store that it changes.
    pub fn places(&self) -> impl Iterator<Item = &Address> {
        let from = match &self.action {
            Action::Rename { from, .. } => Some(from),
            _ => None,
        };
        from.into_iter().chain([&self.address])
    }

    /// Its files outside the store proper.
    pub fn slots(&self) -> impl Iterator<Item = &Address> {
        let (draft, backup) = match &self.action {
            Action::Rename { .. } => (None, None),
            Action::Create { draft, .. } | Action::Append { draft, .. } => (Some(draft), None),
            Action::Replace { draft, backup, .. } | Action::Overwrite { draft, backup, .. } => {
                (Some(draft), Some(backup))
            }
            Action::Remove { backup, .. } => (None, Some(backup)),
        };
        draft.into_iter().chain(backup)
    }

    pub fn needs_folder(&self) -> bool {
        matches!(self.action, Action::Rename { .. } | Action::Create { .. })
    }

    /// Whether a kill leaves it either done or not begun.
    pub fn is_atomic(&self) -> bool {
        !matches!(self.action, Action::Overwrite { .. } | Action::Append { .. })
    }

    pub fn error(&self, store: &Store, failure: &Failure) -> Error {
        let (verb, address) = match &self.action {
            Action::Rename { from, .. } => ("move", from),
            Action::Remove { .. } => ("remove", &self.address),
            _ => ("write", &self.address),
        };
        let shown = store.show(address);
        match failure {
            Failure::Io(error) => Error::io(verb, shown, error),
            Failure::Changed => Error::new(
                Code::Conflict,
                format!("cannot {verb} {shown}: another program changed it meanwhile"),
                "nothing was changed; run the command again",
            ),
        }
    }

    /// Makes the change. If it fails, [`Self::undo`] takes back any part that was made.
    pub fn run(&self, store: &Store) -> Result<(), Failure> {
        let path = store.path(&self.address);
        match &self.action {
            Action::Rename { from, .. } => {
                fault::point("rename")?;
                require(!store.is_taken(from, &self.address))?;
                match is_vacant(&path) {
                    true => durable::rename_new(&store.path(from), &path)?,
                    // Only the case of the name changes, on a file system that ignores it.
                    false => fs::rename(store.path(from), &path)?,
                }
            }
            Action::Create { draft, .. } => {
                fault::point("write")?;
                durable::rename_new(&store.path(draft), &path)?;
            }
            Action::Replace { draft, backup, old, .. } => {
                fault::point("write")?;
                require(old.is_at(&path))?;
                durable::swap(&store.path(draft), &path, &store.path(backup))?;
            }
            Action::Overwrite { draft, old, .. } => {
                fault::point("write")?;
                require(old.is_at(&path) || self.progress(store) == Progress::Torn)?;
                durable::overwrite(&path, &fs::read(store.path(draft))?)?;
            }
            Action::Append { draft, .. } => {
                fault::point("append")?;
                append(&path, &fs::read(store.path(draft))?)?;
            }
            Action::Remove { backup, old } => {
                fault::point("remove")?;
                require(old.is_at(&path))?;
                durable::rename_new(&path, &store.path(backup))?;
            }
        }
        require(self.displaced_what_it_expected(store))
    }

    /// Finishes a step that is [`Progress::Torn`].
    pub fn resume(&self, store: &Store) -> Result<(), Failure> {
        let Action::Append { draft, length, .. } = &self.action else { return self.run(store) };
        let (path, bytes) = (store.path(&self.address), fs::read(store.path(draft))?);
        let written = (path.metadata()?.len() as usize).saturating_sub(*length);
        Ok(append(&path, bytes.get(written..).unwrap_or_default())?)
    }

    /// Whether what a finished step moved aside is what it was planned on. A program that had the
    /// file open may write to it even then.
    pub fn displaced_what_it_expected(&self, store: &Store) -> bool {
        match &self.action {
            Action::Replace { old, .. } | Action::Remove { old, .. } => {
                self.displaced(store).is_some_and(|slot| old.is_at(&store.path(slot)))
            }
            _ => true,
        }
    }

    /// The slot that holds what was in the store, once the step has begun.
    pub fn displaced(&self, store: &Store) -> Option<&Address> {
        match &self.action {
            Action::Replace { draft, backup, .. } => {
                Some(if is_vacant(&store.path(draft)) { backup } else { draft })
            }
            Action::Overwrite { backup, .. } | Action::Remove { backup, .. } => Some(backup),
            _ => None,
        }
    }

    /// Takes the step back, unless that would lose what someone has written since.
    pub fn undo(&self, store: &Store) -> Result<(), Failure> {
        let (path, progress) = (store.path(&self.address), self.progress(store));
        if progress == Progress::Pending {
            return Ok(());
        }
        match &self.action {
            Action::Rename { from, .. } => {
                require(!store.is_taken(&self.address, from))?;
                fs::rename(&path, store.path(from))?;
            }
            Action::Create { draft, new } => {
                require(new.is_at(&path))?;
                fs::rename(&path, store.path(draft))?;
            }
            Action::Replace { draft, backup, new, .. } => {
                require(new.is_at(&path))?;
                let (draft, backup) = (store.path(draft), store.path(backup));
                if is_vacant(&draft) {
                    fs::rename(backup, &path)?;
                } else {
                    durable::swap(&draft, &path, &backup)?;
                    require(new.is_at(&draft))?;
                }
            }
            Action::Overwrite { backup, .. } => {
                durable::overwrite(&path, &fs::read(store.path(backup))?)?;
            }
            Action::Append { draft, length, .. } => {
                let (now, added) = (fs::read(&path)?, fs::read(store.path(draft))?);
                require(now.get(*length..).is_some_and(|tail| added.starts_with(tail)))?;
                File::options().write(true).open(&path)?.set_len(*length as u64)?;
            }
            Action::Remove { backup, .. } => durable::rename_new(&store.path(backup), &path)?,
        }
        Ok(())
    }

    /// Read off the slots wherever that can be done, since other programs leave those alone.
    pub fn progress(&self, store: &Store) -> Progress {
        let read = |address: &Address| {
            let path = store.path(address);
            path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default()
        };
        let is_gone = |address: &Address| is_vacant(&store.path(address));
        let done_if = |is_done| if is_done { Progress::Done } else { Progress::Pending };
        match &self.action {
            Action::Rename { from, .. } => {
                done_if(!is_gone(&self.address) && !store.is_taken(&self.address, from))
            }
            Action::Create { draft, .. } => done_if(is_gone(draft)),
            Action::Replace { draft, new, .. } => done_if(!new.is_at(&store.path(draft))),
            Action::Remove { backup, .. } => done_if(!is_gone(backup)),
            Action::Overwrite { draft, backup, .. } => {
                let (now, new, old) = (read(&self.address), read(draft), read(backup));
                let written = now.iter().zip(&new).take_while(|(a, b)| a == b).count();
                let is_blend = now[written..] == *old.get(written..).unwrap_or_default();
                if now == new || now == old || now.len() < old.len() || !is_blend {
                    return done_if(now == new);
                }
                Progress::Torn
            }
            Action::Append { draft, length, .. } => {
                let (now, added) = (read(&self.address), read(draft));
                match now.get(*length..).unwrap_or_default() {
                    tail if memchr::memmem::find(tail, &added).is_some() => Progress::Done,
                    tail if !tail.is_empty() && added.starts_with(tail) => Progress::Torn,
                    _ => Progress::Pending,
                }
            }
        }
    }

    /// Whether the step's place is as it expects to find it. `path` is where that place is until
    /// the steps before it have run; `None` if they free it.
    pub fn is_ready(&self, store: &Store, path: Option<&Path>) -> bool {
        let holds = |old: &Version| path.is_some_and(|path| old.is_at(path));
        match &self.action {
            Action::Rename { from, version } => {
                version.is_none_or(|version| version.is_at(&store.path(from)))
                    && !store.is_taken(from, &self.address)
            }
            Action::Create { .. } => path.is_none_or(is_vacant),
            Action::Replace { old, .. }
            | Action::Overwrite { old, .. }
            | Action::Append { old, .. }
            | Action::Remove { old, .. } => holds(old),
        }
    }

    /// Whether its place is as the finished step left it.
    pub fn is_intact(&self, store: &Store) -> bool {
        let path = store.path(&self.address);
        match &self.action {
            Action::Rename { version, .. } => version.is_none_or(|version| version.is_at(&path)),
            Action::Create { new, .. }
            | Action::Replace { new, .. }
            | Action::Overwrite { new, .. } => new.is_at(&path),
            Action::Append { .. } => true,
            Action::Remove { .. } => is_vacant(&path),
        }
    }
}

/// One write with `O_APPEND`, which the system keeps apart from those of other programs.
fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(bytes).and_then(|()| file.sync_all())
}
