//! The changes that a transaction has been given, and the store as it looks with them made.
//!
//! Everything here is kept by the address that it will have after the renames.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use tempfile::TempPath;

use super::lock::Lock;
use super::version::{Version, is_vacant};
use crate::error::{Code, Error, IoContext, Result};
use crate::store::Store;
use crate::uri::Address;

/// Once this much is staged, further files wait on disk.
const MOST_IN_MEMORY: usize = 32 << 20;

pub(super) struct Staged<'a> {
    pub store: &'a Store,
    /// From the new address to the old, and the reverse.
    pub arrivals: BTreeMap<Address, Address>,
    departures: BTreeMap<Address, Address>,
    pub writes: BTreeMap<Address, StagedFile>,
    pub appends: BTreeMap<Address, Vec<u8>>,
    pub removals: BTreeMap<Address, Version>,
    pub emptied: BTreeSet<Address>,
    pub attributes: BTreeMap<Address, Attributes>,
    /// What each file was when it was first read. `None` is no file.
    seen: Mutex<BTreeMap<Address, Option<Version>>>,
    in_memory: usize,
    spool: Option<PathBuf>,
}

pub(super) struct StagedFile {
    pub content: Content,
    pub old: Option<Version>,
    /// Files are written in the order in which they were last staged.
    pub order: usize,
}

pub(super) enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
    Spooled(TempPath),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attributes {
    pub is_private: bool,
    pub is_executable: Option<bool>,
    pub modified: Option<SystemTime>,
    /// Derived from the files around it, so it is no reason to make a folder or to refresh others.
    pub is_generated: bool,
    /// Its change is no reason to refresh the sidecars above it.
    pub skips_sidecars: bool,
}

impl Content {
    fn bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.clone()),
            Self::File(path) => fs::read(path).at("read", path),
            Self::Spooled(path) => fs::read(path).at("read", path),
        }
    }
}

impl<'a> Staged<'a> {
    pub fn new(store: &'a Store, lock: Option<&Lock>) -> Self {
        Self {
            store,
            arrivals: BTreeMap::new(),
            departures: BTreeMap::new(),
            writes: BTreeMap::new(),
            appends: BTreeMap::new(),
            removals: BTreeMap::new(),
            emptied: BTreeSet::new(),
            attributes: BTreeMap::new(),
            seen: Mutex::default(),
            in_memory: 0,
            spool: lock.map(|lock| lock.work.clone()),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = &Address> {
        let moved = self.departures.keys().chain(self.arrivals.keys());
        moved.chain(self.writes.keys()).chain(self.appends.keys()).chain(self.removals.keys())
    }

    /// Where the thing that will be at `address` is now; `None` if a staged change frees the place.
    pub fn on_disk(&self, address: &Address) -> Option<Address> {
        for above in address.and_ancestors() {
            if self.removals.contains_key(&above) {
                return None;
            } else if let Some(from) = self.arrivals.get(&above) {
                return Some(address.moved(&above, from));
            } else if self.departures.contains_key(&above) {
                return None;
            }
        }
        Some(address.clone())
    }

    /// The path of that thing, if there is one.
    fn existing(&self, address: &Address) -> Result<Option<PathBuf>> {
        let Some(now) = self.on_disk(address) else { return Ok(None) };
        self.store.refuse_links(&now)?;
        Ok(Some(self.store.path(&now)).filter(|path| !is_vacant(path)))
    }

    fn seen(&self) -> MutexGuard<'_, BTreeMap<Address, Option<Version>>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn expect(&self, address: &Address, old: Option<&[u8]>) {
        self.seen().entry(address.clone()).or_insert_with(|| old.map(Version::of_bytes));
    }

    pub fn attributes(&mut self, address: &Address) -> &mut Attributes {
        self.attributes.entry(address.clone()).or_default()
    }

    pub fn read(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        if let Some(file) = self.writes.get(address) {
            return file.content.bytes().map(Some);
        }
        let Some(now) = self.on_disk(address) else { return Ok(None) };
        let mut bytes = self.store.read_existing(&now)?;
        self.expect(address, bytes.as_deref());
        if let Some(appended) = self.appends.get(address) {
            bytes.get_or_insert_default().extend(appended);
        }
        Ok(bytes)
    }

    pub fn write(&mut self, address: &Address, content: Content) -> Result<()> {
        let content = self.spooled(content)?;
        // Writing where a file was to be removed replaces it.
        let is_file = self.store.path(address).symlink_metadata().is_ok_and(|it| it.is_file());
        if is_file {
            self.removals.remove(address);
        }
        let seen = self.seen().get(address).copied().filter(|_| self.on_disk(address).is_some());
        let old = match (self.writes.get(address), self.existing(address)?, seen) {
            (Some(earlier), ..) => earlier.old,
            (None, _, Some(seen)) => seen,
            (None, Some(path), None) => Some(
                Version::of_file(&path)
                    .map_err(|error| Error::io("write", self.store.show(address), &error))?,
            ),
            (None, None, None) => None,
        };
        self.appends.remove(address);
        let order = self.writes.len();
        self.writes.insert(address.clone(), StagedFile { content, old, order });
        Ok(())
    }

    fn spooled(&mut self, content: Content) -> Result<Content> {
        let Content::Bytes(bytes) = &content else { return Ok(content) };
        if self.in_memory + bytes.len() <= MOST_IN_MEMORY {
            self.in_memory += bytes.len();
            return Ok(content);
        }
        let folder = self.spool.get_or_insert_with(std::env::temp_dir);
        let mut file = tempfile::NamedTempFile::new_in(&folder).at("write in", folder)?;
        file.write_all(bytes).at("write in", folder)?;
        Ok(Content::Spooled(file.into_temp_path()))
    }

    pub fn append(&mut self, address: &Address, bytes: Vec<u8>) -> Result<()> {
        if self.writes.contains_key(address) || self.existing(address)?.is_none() {
            let old = self.read(address)?.unwrap_or_default();
            return self.write(address, Content::Bytes([old, bytes].concat()));
        }
        if !bytes.is_empty() {
            self.appends.entry(address.clone()).or_default().extend(bytes);
        }
        Ok(())
    }

    pub fn remove(&mut self, address: &Address) -> Result<()> {
        let path = self.existing(address)?;
        let replaced = self.writes.get(address).and_then(|file| file.old);
        take_below(&mut self.writes, address);
        take_below(&mut self.appends, address);
        let Some(path) = path else { return Ok(()) };
        let seen = replaced.or(self.seen().get(address).copied().flatten());
        let version = seen.map_or_else(|| Version::of_tree(&path), Ok);
        let version = version.map_err(|it| Error::io("remove", self.store.show(address), &it))?;
        take_below(&mut self.removals, address);
        self.removals.insert(address.clone(), version);
        Ok(())
    }

    pub fn rename(&mut self, from: &Address, to: &Address) -> Result<()> {
        let store = self.store;
        store.refuse_links(from).and(store.refuse_links(to))?;
        let is_on_disk = self.existing(from)?.is_some();
        let is_taken = self.writes.contains_key(to) || self.arrivals.contains_key(to);
        if is_taken || store.is_taken(from, to) {
            let message = format!("{} already exists", store.show(to));
            let hint = "choose another name, or remove it first with `viking rm`";
            return Err(Error::new(Code::Conflict, message, hint));
        }
        if !is_on_disk && !self.writes.contains_key(from) {
            let missing = std::io::ErrorKind::NotFound.into();
            return Err(Error::io("move", store.show(from), &missing));
        }
        if is_on_disk {
            let source = self.arrivals.remove(from).unwrap_or_else(|| from.clone());
            self.departures.insert(source.clone(), to.clone());
            self.arrivals.insert(to.clone(), source);
        }
        move_below(&mut self.writes, from, to);
        move_below(&mut self.appends, from, to);
        move_below(&mut self.removals, from, to);
        move_below(&mut self.attributes, from, to);
        move_below(&mut self.seen(), from, to);
        Ok(())
    }
}

/// The keys of `map` that are `top` or lie below it.
pub(super) fn keys_below<'m, T>(
    map: &'m BTreeMap<Address, T>,
    top: &'m Address,
) -> impl Iterator<Item = &'m Address> {
    // `a-b` sorts between `a` and `a/b`.
    let keys = map.range(top..).map(|(address, _)| address);
    keys.take_while(|it| it.as_str().starts_with(top.as_str())).filter(|it| top.contains(it))
}

fn take_below<T>(map: &mut BTreeMap<Address, T>, top: &Address) -> Vec<(Address, T)> {
    let keys: Vec<Address> = keys_below(map, top).cloned().collect();
    keys.iter().filter_map(|key| map.remove_entry(key)).collect()
}

fn move_below<T>(map: &mut BTreeMap<Address, T>, from: &Address, to: &Address) {
    let taken = take_below(map, from);
    map.extend(taken.into_iter().map(|(address, value)| (address.moved(from, to), value)));
}
