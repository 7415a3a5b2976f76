//! A tantivy directory that leaves flushing to the system.
//!
//! tantivy flushes to disk about twenty times in a commit, which is most of the cost of a search
//! after a small edit. A cache need not survive a power cut, only notice one: a file that did not
//! reach the disk lacks its footer and fails to open, and a lost commit has the wrong generation.
//! A finished file is sealed, so that a reader knows which files need their checksums verified.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, Lock, MmapDirectory, TerminatingWrite,
    WatchCallback, WatchHandle, WritePtr,
};

use super::verify;
use crate::error::Error;
use crate::seal;
use crate::store::fault;

#[derive(Clone, Debug)]
pub struct Unsynced {
    pub inner: MmapDirectory,
    pub folder: PathBuf,
    pub refusal: Refusal,
}

/// The first write that the system refused. tantivy's threads report one as text or not at all, and
/// a full disk must not be taken for damage.
#[derive(Clone, Debug, Default)]
pub struct Refusal(Arc<OnceLock<Error>>);

impl Refusal {
    fn note(&self, error: &io::Error) {
        _ = self.0.set(Error::io("write", "the cache", error));
    }

    /// What really lies behind `error`.
    pub fn explain(&self, error: impl Into<Error>) -> Error {
        self.0.get().cloned().unwrap_or_else(|| error.into())
    }
}

struct Output(File, Refusal);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect_err(|error| self.1.note(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for Output {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        seal::set(&self.0);
        Ok(())
    }
}

impl Directory for Unsynced {
    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        match File::create_new(self.folder.join(path)) {
            Ok(file) => Ok(BufWriter::new(Box::new(Output(file, self.refusal.clone())))),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(OpenWriteError::FileAlreadyExists(path.to_owned()))
            }
            Err(error) => {
                self.refusal.note(&error);
                Err(OpenWriteError::wrap_io_error(error, path.to_owned()))
            }
        }
    }

    fn atomic_write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let hashed = (path == Path::new(verify::META)).then(|| verify::with_hash(bytes));
        // There is one writer, so the draft can have a fixed name, and crashes leave no pile.
        let path = self.folder.join(path);
        let draft = path.with_added_extension("draft");
        fs::write(&draft, hashed.as_deref().unwrap_or(bytes))
            .and_then(|()| fault::point("keywords"))
            .and_then(|()| fs::rename(&draft, path))
            .inspect_err(|error| self.refusal.note(error))
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.inner.get_file_handle(path)
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.inner.delete(path)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        self.inner.exists(path)
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        self.inner.atomic_read(path)
    }

    fn acquire_lock(&self, lock: &Lock) -> Result<DirectoryLock, LockError> {
        self.inner.acquire_lock(lock)
    }

    fn watch(&self, callback: WatchCallback) -> tantivy::Result<WatchHandle> {
        self.inner.watch(callback)
    }
}
