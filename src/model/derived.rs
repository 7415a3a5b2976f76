//! Files computed from a model once and mapped from then on.
//!
//! Any of them may be missing, damaged or impossible to write; that costs time and never an
//! answer. A file is a [`Header`], a serialised value, and a body that starts on a cache line.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::machine::{self, Line};
use crate::error::{IoContext, Result};
use crate::seal;

/// Changes whenever the layout or meaning of any derived file does.
const VERSION: &str = "v1";

/// Says what a file was made from and how to tell that it is whole.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// Stands for the file's name and inputs, in this machine's byte order.
    key: u64,
    length: u64,
    body: u64,
    /// Of everything after the header.
    checksum: u64,
}

/// The bulk of a derived file, aligned for a [`Line`].
pub struct Body {
    map: Mmap,
    start: usize,
}

impl Deref for Body {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map[self.start..]
    }
}

/// The folder of derived files.
#[derive(Clone, Debug)]
pub struct Derived(PathBuf);

impl Derived {
    pub fn new(folder: &Path) -> Self {
        Self(folder.join(VERSION))
    }

    /// The value and body that `build` gives. They come from the file `name` if that is whole
    /// and was made from the same `inputs`.
    pub fn get_or_build<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        inputs: u64,
        build: impl FnOnce() -> Result<(T, Vec<u8>)>,
    ) -> Result<(T, Body)> {
        let path = self.0.join(name);
        let key = xxh3_64(name.as_bytes()) ^ inputs;
        if let Some(found) = read(&path, key) {
            return Ok(found);
        }
        tracing::debug!(file = %path.display(), "building: it is missing, damaged or out of date");
        let (value, body) = build()?;
        let body = assemble(key, &value, body).at("prepare", &path)?;
        // Failing to keep the file only means building it again next time.
        if let Err(error) = self.write(&path, &body.map) {
            tracing::debug!(file = %path.display(), %error, "not kept");
        }
        Ok((value, body))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        // Under a lock the draft can have a fixed name, so interrupted runs leave no pile of
        // them. Whoever holds the lock is writing the same file, so nobody waits.
        let lock = File::create(path.with_added_extension("lock"))?;
        lock.try_lock()?;
        let draft = path.with_added_extension("incomplete");
        let mut file = File::create(&draft)?;
        let written = file.write_all(bytes).and_then(|()| file.sync_data());
        if written.is_err() {
            fs::remove_file(&draft)?;
            return written;
        }
        seal::set(&file);
        fs::rename(draft, path)
    }
}

fn read<T: DeserializeOwned>(path: &Path, key: u64) -> Option<(T, Body)> {
    let file = File::open(path).ok()?;
    let sealed = seal::is_intact(&file.metadata().ok()?);
    let map = machine::map(&file).ok()?;
    let (header, rest) = map.split_at_checked(size_of::<Header>())?;
    let header: Header = bytemuck::pod_read_unaligned(header);
    let start = usize::try_from(header.body).ok()?;
    let whole = header.key == key
        && header.length == map.len() as u64
        && (sealed || header.checksum == xxh3_64(rest));
    if !whole || start > map.len() || !start.is_multiple_of(align_of::<Line>()) {
        return None;
    }
    Some((postcard::from_bytes(rest).ok()?, Body { map, start }))
}

/// Lays a file out in anonymous memory, which is aligned as a mapped file would be.
fn assemble(key: u64, value: &impl Serialize, body: Vec<u8>) -> io::Result<Body> {
    let value = postcard::to_stdvec(value).map_err(io::Error::other)?;
    let start = (size_of::<Header>() + value.len()).next_multiple_of(align_of::<Line>());
    let length = start + body.len();
    let mut map = MmapMut::map_anon(length)?;
    map[start..].copy_from_slice(&body);
    let (front, rest) = map.split_at_mut(size_of::<Header>());
    rest[..value.len()].copy_from_slice(&value);
    let header = Header { key, length: length as u64, body: start as u64, checksum: xxh3_64(rest) };
    front.copy_from_slice(bytemuck::bytes_of(&header));
    Ok(Body { map: map.make_read_only()?, start })
}
