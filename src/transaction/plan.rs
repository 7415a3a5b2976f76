//! Turns staged changes into steps, with every new file drafted and flushed.
//!
//! All that needs disk space happens here, before the store is touched. Only an append, and a write
//! in place, can still meet a full disk.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::staged::{Attributes, Content, Staged, StagedFile, keys_below};
use super::step::{Action, Step};
use super::version::{Version, is_vacant};
use crate::error::{Error, Result};
use crate::report::Task;
use crate::store::files::{ATTRIBUTES_FILE, RELATIONS_FILE};
use crate::store::{LOCAL_DIR, attributes, durable, fault, is_reserved, privacy};
use crate::uri::Address;

/// Fewer files than this are drafted sooner than a pool of threads starts.
const MANY_FILES: usize = 16;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    /// The folders to make first, each after the one above it.
    pub new_folders: BTreeSet<Address>,
    /// The folders to remove last, if they are empty.
    pub emptied: BTreeSet<Address>,
    /// The places whose change can outdate a sidecar.
    pub changed: Vec<Address>,
}

struct Planner<'a> {
    staged: &'a Staged<'a>,
    /// The change's own folder.
    work: &'a Address,
    slots: AtomicU64,
}

impl Plan {
    /// The steps are in the order in which a change that stops half way does least harm: renames,
    /// new text, and only then removals.
    pub fn new(staged: &Staged, work: &Address) -> Result<Self> {
        let store = staged.store;
        let planner = Planner { staged, work, slots: AtomicU64::new(0) };
        let failed = |verb, address| move |error| Error::io(verb, store.show(address), &error);

        let mut steps = Vec::new();
        for (to, from) in &staged.arrivals {
            // A folder with something unreadable in it can still be moved.
            let version = Version::of_tree(&store.path(from)).ok();
            steps.push(Step::new(to, Action::Rename { from: from.clone(), version }));
        }
        let mut last = Vec::new();
        for (address, &old) in &staged.removals {
            let step = planner.removal(address, old).map_err(failed("remove", address))?;
            let is_in_the_way = keys_below(&staged.writes, address).next().is_some();
            if is_in_the_way { steps.push(step) } else { last.push(step) }
        }

        let mut writes: Vec<_> = staged.writes.iter().collect();
        writes.sort_by_key(|(_, file)| file.order);
        let (done, total) = (AtomicU64::new(0), writes.len() as u64);
        let write =
            |(address, file)| planner.write(address, file).map_err(failed("write", address));
        let written: Result<Vec<_>> = match writes.len() < MANY_FILES {
            true => writes.into_iter().map(write).collect(),
            false => (writes.into_par_iter().map(write))
                .inspect(|_| {
                    let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                    store.reporter().progress(Task::Write, done, total);
                })
                .collect(),
        };
        steps.extend(written?.into_iter().flatten());
        for (address, bytes) in &staged.appends {
            steps.push(planner.append(address, bytes).map_err(failed("write", address))?);
        }
        steps.append(&mut last);

        let is_generated = |address: &Address| planner.attributes(address).is_generated;
        let arriving = steps.iter().filter(|step| step.needs_folder());
        let arriving = arriving.map(|step| &step.address).filter(|it| !is_generated(it));
        let mut new_folders: BTreeSet<Address> = arriving.flat_map(Address::ancestors).collect();
        new_folders.retain(|it| !staged.on_disk(it).is_some_and(|now| store.path(&now).is_dir()));
        let is_quoted = |address: &&Address| {
            !is_generated(address)
                && !planner.attributes(address).skips_sidecars
                && !address.parts().any(is_reserved)
                && ![RELATIONS_FILE, ATTRIBUTES_FILE].contains(&address.name())
        };
        let changed = steps.iter().flat_map(Step::places).filter(is_quoted).cloned().collect();
        Ok(Self { steps, new_folders, emptied: staged.emptied.clone(), changed })
    }
}

impl Planner<'_> {
    fn attributes(&self, address: &Address) -> Attributes {
        let mut attributes = self.staged.attributes.get(address).copied().unwrap_or_default();
        attributes.is_private |=
            self.staged.store.is_personal() || address.parts().next() == Some(LOCAL_DIR);
        attributes
    }

    /// A free name for a draft of the file at `address`, or for what is taken away from there. A
    /// rename cannot leave a mount, so in a folder that is a mount of its own the name is there.
    fn slot(&self, address: &Address) -> Address {
        let (store, number) = (self.staged.store, self.slots.fetch_add(1, Ordering::Relaxed));
        let mount = |place: &Address| durable::mount_of(&store.path(place));
        let mut above = address.ancestors().filter_map(|folder| Some((mount(&folder)?, folder)));
        match above.next() {
            Some((there, folder)) if Some(there) != mount(self.work) => {
                folder.join(&format!(".viking-tmp-{}-{number}", self.work.name()))
            }
            _ => self.work.join(&number.to_string()),
        }
    }

    fn removal(&self, address: &Address, old: Version) -> io::Result<Step> {
        // Moving it aside would work, and leave it in the work folder for good.
        let inside = walkdir::WalkDir::new(self.staged.store.path(address)).into_iter().flatten();
        for folder in inside.filter(|entry| entry.file_type().is_dir()) {
            attributes::require_writable(folder.path())?;
        }
        Ok(Step::new(address, Action::Remove { backup: self.slot(address), old }))
    }

    /// `None` if the file already is as it should be.
    fn write(&self, address: &Address, file: &StagedFile) -> io::Result<Option<Step>> {
        let (store, wanted) = (self.staged.store, self.attributes(address));
        let new = match &file.content {
            Content::Bytes(bytes) => Version::of_bytes(bytes),
            Content::File(path) => Version::of_file(path)?,
            Content::Spooled(path) => Version::of_file(path)?,
        };
        let now = store.path(&self.staged.on_disk(address).unwrap_or_else(|| address.clone()));
        let has_mode = |wanted: bool| {
            now.metadata().is_ok_and(|it| attributes::is_executable(&it) == wanted || cfg!(windows))
        };
        if file.old == Some(new) && wanted.is_executable.is_none_or(has_mode) {
            return Ok(None);
        }

        let draft = self.slot(address);
        let path = store.path(&draft);
        // One that replaces a file gets that file's mode below, and is private until then.
        let mut handle =
            self.draft(&path, &file.content, wanted.is_private || file.old.is_some())?;
        // If the file has gone, the step says so.
        let is_swappable = file.old.is_none()
            || is_vacant(&now)
            || (durable::mount_of(&now) == durable::mount_of(&path)
                && attributes::can_stand_in(&handle, &now));
        wanted.apply(&handle)?;
        handle.flush().and_then(|()| handle.sync_all())?;

        let action = match file.old {
            None => Action::Create { draft, new },
            Some(old) if is_swappable => {
                Action::Replace { draft, backup: self.slot(address), old, new }
            }
            Some(old) => {
                tracing::debug!(%address, "written in place: no draft can stand in for it");
                let backup = self.slot(address);
                self.draft(&store.path(&backup), &Content::File(now.clone()), true)?.sync_all()?;
                wanted.apply_mode(&File::open(&now)?)?;
                Action::Overwrite { draft, backup, old, new }
            }
        };
        Ok(Some(Step::new(address, action)))
    }

    fn append(&self, address: &Address, bytes: &[u8]) -> io::Result<Step> {
        let store = self.staged.store;
        let now = store.path(&self.staged.on_disk(address).unwrap_or_else(|| address.clone()));
        self.attributes(address).apply_mode(&File::options().append(true).open(&now)?)?;
        let old = fs::read(&now)?;
        let draft = self.work.join(&self.slots.fetch_add(1, Ordering::Relaxed).to_string());
        self.draft(&store.path(&draft), &Content::Bytes(bytes.to_vec()), true)?.sync_all()?;
        let (length, old) = (old.len(), Version::of_bytes(&old));
        Ok(Step::new(address, Action::Append { draft, length, old }))
    }

    fn draft(&self, path: &Path, content: &Content, is_private: bool) -> io::Result<File> {
        fault::point("draft")?;
        let mut file =
            if is_private { privacy::create_file(path) } else { File::create_new(path) }?;
        match content {
            Content::Bytes(bytes) => file.write_all(bytes)?,
            Content::File(source) => _ = io::copy(&mut File::open(source)?, &mut file)?,
            Content::Spooled(source) => _ = io::copy(&mut File::open(source)?, &mut file)?,
        }
        Ok(file)
    }
}

impl Attributes {
    fn apply(self, file: &File) -> io::Result<()> {
        self.apply_mode(file)?;
        self.modified.map_or(Ok(()), |time| file.set_modified(time))
    }

    fn apply_mode(self, file: &File) -> io::Result<()> {
        self.is_executable.map_or(Ok(()), |it| attributes::set_executable(file, it))?;
        if self.is_private {
            // Only its owner can, and a file system such as FAT has no modes.
            _ = privacy::make_file_private(file);
        }
        Ok(())
    }
}
