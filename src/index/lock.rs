//! The locks that writers of the cache take. Readers take none.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::error::{IoContext, Result};
use crate::store::files::lock_file;

/// What a lock guards. One that is listed earlier is never waited for while a later one is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarded {
    /// A run of embedding, so that no text is embedded twice.
    Embedding,
    /// The catalog and the keywords.
    Sync,
    /// One write of vectors.
    Vectors,
}

impl Guarded {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Embedding => "embed.lock",
            Self::Sync => "sync.lock",
            Self::Vectors => "vectors.lock",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Locks {
    /// Files in this folder, which the system unlocks if their holder dies.
    Files(PathBuf),
    /// For a cache in memory, which only threads share.
    Threads(Arc<Held>),
}

#[derive(Debug, Default)]
pub struct Held {
    taken: Mutex<Vec<Guarded>>,
    released: Condvar,
}

/// Holds a lock until it is dropped.
pub enum Lock {
    File(#[expect(dead_code, reason = "closing the file unlocks it")] File),
    Thread(Arc<Held>, Guarded),
}

impl Locks {
    /// `None` if someone else has it.
    pub fn try_take(&self, what: Guarded) -> Result<Option<Lock>> {
        match self {
            Self::Files(folder) => {
                let path = folder.join(what.file_name());
                let file = lock_file(&path)?;
                match file.try_lock() {
                    Ok(()) => Ok(Some(Lock::File(file))),
                    Err(TryLockError::WouldBlock) => Ok(None),
                    Err(TryLockError::Error(error)) => Err(error).at("lock", &path),
                }
            }
            Self::Threads(held) => {
                let mut taken = held.taken.lock().unwrap_or_else(PoisonError::into_inner);
                Ok((!taken.contains(&what)).then(|| {
                    taken.push(what);
                    Lock::Thread(Arc::clone(held), what)
                }))
            }
        }
    }

    pub fn wait_for(&self, what: Guarded) -> Result<Lock> {
        match self {
            Self::Files(folder) => {
                let path = folder.join(what.file_name());
                let file = lock_file(&path)?;
                file.lock().at("lock", &path).map(|()| Lock::File(file))
            }
            Self::Threads(held) => {
                let taken = held.taken.lock().unwrap_or_else(PoisonError::into_inner);
                let free = held.released.wait_while(taken, |taken| taken.contains(&what));
                free.unwrap_or_else(PoisonError::into_inner).push(what);
                Ok(Lock::Thread(Arc::clone(held), what))
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Self::Thread(held, what) = self {
            held.taken.lock().unwrap_or_else(PoisonError::into_inner).retain(|it| it != what);
            held.released.notify_all();
        }
    }
}
