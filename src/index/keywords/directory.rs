//! The cache's [`Storage`] as a tantivy directory, which leaves flushing to the system.
//!
//! tantivy flushes to disk about twenty times in a commit, which is most of the cost of a search
//! after a small edit. A cache need not survive a power cut, only notice one: a file that did not
//! reach the disk lacks its footer and fails to open, and a lost commit has the wrong generation.
//! A finished file is sealed, so that a reader knows which files need their checksums verified.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, Lock, OwnedBytes, TerminatingWrite,
    WatchCallback, WatchHandle, WritePtr,
};

use super::{FOLDER, verify};
use crate::error::Error;
use crate::index::Cache;
use crate::index::storage::{Flush, Storage};
use crate::seal;

#[derive(Clone, Debug)]
pub struct CacheDirectory {
    pub files: Storage,
    pub refusal: Refusal,
}

impl CacheDirectory {
    pub fn new(cache: &Cache) -> Self {
        Self { files: cache.files.subfolder(FOLDER), refusal: Refusal::default() }
    }

    fn bytes(&self, path: &Path) -> Result<OwnedBytes, OpenReadError> {
        match self.files.read(path) {
            Ok(Some(file)) => Ok(file.bytes),
            Ok(None) => Err(OpenReadError::FileDoesNotExist(path.to_owned())),
            Err(error) => Err(OpenReadError::wrap_io_error(error, path.to_owned())),
        }
    }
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

/// A file that tantivy is writing.
enum Output {
    Disk(File, Refusal),
    Memory(Vec<u8>, Storage, PathBuf),
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Disk(file, refusal) => file.write(bytes).inspect_err(|it| refusal.note(it)),
            Self::Memory(buffer, ..) => buffer.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for Output {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        match self {
            Self::Disk(file, _) => seal::set(file),
            Self::Memory(buffer, files, name) => {
                files.replace(name, std::mem::take(buffer), Flush::No, "keywords")?
            }
        }
        Ok(())
    }
}

impl Directory for CacheDirectory {
    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let output = if self.files.is_on_disk() {
            let file = File::create_new(self.files.path(path)).map_err(|error| {
                if error.kind() == io::ErrorKind::AlreadyExists {
                    return OpenWriteError::FileAlreadyExists(path.to_owned());
                }
                self.refusal.note(&error);
                OpenWriteError::wrap_io_error(error, path.to_owned())
            })?;
            Output::Disk(file, self.refusal.clone())
        } else {
            Output::Memory(Vec::new(), self.files.clone(), path.to_owned())
        };
        Ok(BufWriter::new(Box::new(output)))
    }

    fn atomic_write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let is_meta = path == Path::new(verify::META);
        let bytes = if is_meta { verify::with_hash(bytes) } else { bytes.to_vec() };
        self.files
            .replace(path, bytes, Flush::No, "keywords")
            .inspect_err(|it| self.refusal.note(it))
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.bytes(path)?))
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        let failed =
            |error| DeleteError::IoError { io_error: Arc::new(error), filepath: path.into() };
        self.files.remove(path).map_err(failed)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        match self.bytes(path) {
            Err(OpenReadError::FileDoesNotExist(_)) => Ok(false),
            read => read.map(|_| true),
        }
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        Ok(self.bytes(path)?.to_vec())
    }

    /// The cache's own lock keeps other writers out, and a reader that loses a race tries again.
    fn acquire_lock(&self, _: &Lock) -> Result<DirectoryLock, LockError> {
        Ok(Box::new(()).into())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
