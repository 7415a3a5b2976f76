//! The cache's files: in a folder, or in memory where the folder cannot be written.
//!
//! No byte of a file ever changes. A file is replaced by a rename or grows at its end, so a reader
//! maps it and needs no lock, no write access and no process id of its own. A finished file is
//! [sealed](seal), and a reader verifies the checksum of one that is not.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::Mmap;
use tantivy::directory::OwnedBytes;
use xxhash_rust::xxh3::xxh3_64;

use super::damaged;
use crate::error::{IoContext, Result, is_gone};
use crate::seal;
use crate::store::fault;

/// The extension of a file that is still being written.
pub const DRAFT: &str = "draft";
/// A smaller file is read, which is quicker than mapping it.
const MAPPED_BYTES: u64 = 16 << 10;

/// One folder of the cache. Clones share their files.
#[derive(Clone, Debug)]
pub struct Storage {
    folder: PathBuf,
    memory: Option<Arc<Mutex<Files>>>,
}

/// By the path that each has, or would have, on disk.
type Files = BTreeMap<PathBuf, Contents>;

#[derive(Clone, Debug)]
pub struct Contents {
    pub bytes: OwnedBytes,
    /// Whether the file is as its writer left it.
    pub is_sealed: bool,
}

impl Contents {
    fn read(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let about = file.metadata()?;
        let bytes = if about.len() < MAPPED_BYTES {
            let mut bytes = Vec::with_capacity(about.len() as usize + 1);
            file.read_to_end(&mut bytes).map(|_| OwnedBytes::new(bytes))?
        } else {
            // SAFETY: viking never changes or truncates the bytes of a cache file.
            OwnedBytes::new(unsafe { Mmap::map(&file) }?)
        };
        Ok(Self { bytes, is_sealed: seal::is_intact(&about) })
    }
}

impl Storage {
    pub fn on_disk(folder: PathBuf) -> Self {
        Self { folder, memory: None }
    }

    /// Starts with those `files` of `folder` that can be read, and never writes to it.
    pub fn in_memory(folder: PathBuf, files: impl Iterator<Item = PathBuf>) -> Self {
        let files = files.filter_map(|path| Contents::read(&path).ok().map(|it| (path, it)));
        Self { folder, memory: Some(Arc::new(Mutex::new(files.collect()))) }
    }

    pub fn is_on_disk(&self) -> bool {
        self.memory.is_none()
    }

    pub fn subfolder(&self, name: impl AsRef<Path>) -> Self {
        Self { folder: self.path(name), memory: self.memory.clone() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    fn memory(&self) -> Option<MutexGuard<'_, Files>> {
        Some(self.memory.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: impl AsRef<Path>) -> io::Result<Option<Contents>> {
        match self.memory() {
            Some(files) => Ok(files.get(&self.path(name)).cloned()),
            None => unless_missing(Contents::read(&self.path(name))),
        }
    }

    /// The length of a file that is there and is not sealed.
    pub fn unsealed_len(&self, name: &Path) -> Option<u64> {
        let (len, is_sealed) = match self.memory() {
            Some(files) => {
                files.get(&self.path(name)).map(|it| (it.bytes.len() as u64, it.is_sealed))?
            }
            None => self.path(name).metadata().map(|it| (it.len(), seal::is_intact(&it))).ok()?,
        };
        (!is_sealed).then_some(len)
    }

    /// Records that a file has been verified.
    pub fn seal(&self, name: impl AsRef<Path>) {
        match self.memory() {
            Some(mut files) => {
                _ = files.entry(self.path(name)).and_modify(|it| it.is_sealed = true)
            }
            None => _ = File::open(self.path(name)).inspect(seal::set),
        }
    }

    /// The bytes of a file that ends in its [`checksum`], without that.
    pub fn read_verified(&self, name: &str) -> Result<Option<OwnedBytes>> {
        let path = self.path(name);
        let Some(file) = self.read(name).at("read", &path)? else { return Ok(None) };
        match file.bytes.split_last_chunk() {
            Some((body, sum)) if file.is_sealed || checksum(body) == *sum => {
                if !file.is_sealed {
                    self.seal(name);
                }
                Ok(Some(file.bytes.slice(0..body.len())))
            }
            _ => Err(damaged(format_args!("{} has changed", path.display()))),
        }
    }

    /// Creates or replaces a file in one step. There must be one writer of it at a time: its draft
    /// has a fixed name, so that crashes leave no pile. `point` names the fail point.
    pub fn replace(
        &self,
        name: impl AsRef<Path>,
        bytes: Vec<u8>,
        flush: Flush,
        point: &str,
    ) -> io::Result<()> {
        let path = self.path(name);
        if let Some(mut files) = self.memory() {
            files.insert(path, Contents { bytes: OwnedBytes::new(bytes), is_sealed: true });
            return Ok(());
        }
        let draft = path.with_added_extension(DRAFT);
        fs::create_dir_all(&self.folder)?;
        finish(File::create(&draft)?, &bytes, flush)
            .and_then(|()| fault::point(point))
            .and_then(|()| fs::rename(&draft, path))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// Adds to a file that exists and has been verified. There must be one writer at a time.
    pub fn append(&self, name: &str, bytes: &[u8], point: &str) -> io::Result<()> {
        if !self.is_on_disk() {
            let old = self.read(name)?.ok_or(ErrorKind::NotFound)?.bytes;
            return self.replace(name, [&old, bytes].concat(), Flush::No, point);
        }
        fault::point(point)?;
        finish(File::options().append(true).open(self.path(name))?, bytes, Flush::Yes)
    }

    /// Removes a file, or a folder with all that is in it. It need not exist.
    pub fn remove(&self, name: impl AsRef<Path>) -> io::Result<()> {
        let path = self.path(name);
        if let Some(mut files) = self.memory() {
            files.retain(|file, _| !file.starts_with(&path));
            return Ok(());
        }
        let removed = path.symlink_metadata().and_then(|entry| match entry.is_dir() {
            true => fs::remove_dir_all(&path),
            false => fs::remove_file(&path),
        });
        unless_missing(removed).map(drop)
    }

    /// What the folder holds on disk.
    pub fn names(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into()).collect()
    }
}

/// Whether a write waits for the disk. What is quick to make again need not survive a power cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flush {
    Yes,
    No,
}

/// What [`Storage::read_verified`] expects after `bytes`.
pub fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh3_64(bytes).to_le_bytes()
}

fn finish(mut file: File, bytes: &[u8], flush: Flush) -> io::Result<()> {
    file.write_all(bytes)?;
    if flush == Flush::Yes {
        file.sync_data()?;
    }
    seal::set(&file);
    Ok(())
}

fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if is_gone(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}
