//! A plan in its own folder: recording it, running it, and undoing it if a step fails.
//!
//! `journal.json` is on the disk before the first step runs. Once the last has, it becomes
//! `applied.json`, which says only that the sidecars above the change may need refreshing.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::lock::{Lock, delete};
use super::plan::Plan;
use super::recover;
use super::staged::Staged;
use super::step::{Failure, Progress, Step};
use crate::error::{Code, Error, IoContext, Result};
use crate::store::{Store, durable, fault};
use crate::uri::Address;

pub(super) const UNFINISHED: &str = "journal.json";
pub(super) const APPLIED: &str = "applied.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record<P> {
    version: u32,
    plan: P,
}

pub(super) struct Journal<'a> {
    pub store: &'a Store,
    pub folder: Address,
    pub plan: Plan,
}

impl<'a> Journal<'a> {
    /// Drafts the staged changes. `None` if they change nothing.
    pub fn prepare(staged: Staged<'a>, lock: &Lock) -> Result<Option<Self>> {
        if staged.places().next().is_none() {
            return Ok(None);
        }
        let (store, folder) = (staged.store, lock.new_change_folder()?);
        let plan = Plan::new(&staged, &folder).inspect_err(|_| delete(&store.path(&folder)))?;
        let journal = Self { store, folder, plan };
        if journal.plan.steps.is_empty() {
            journal.discard();
            return Ok(None);
        }
        Ok(Some(journal))
    }

    /// The journal called `name` in `folder`; `None` if it is absent or was never written whole.
    pub fn read(store: &'a Store, folder: &Address, name: &str) -> Result<Option<Self>> {
        let path = store.path(&folder.join(name));
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.at("read", &path)?,
        };
        let header = serde_json::from_slice::<Record<serde::de::IgnoredAny>>(&bytes);
        if header.is_ok_and(|record| record.version > VERSION) {
            let message = format!("{} is from a later release of viking", path.display());
            return Err(Error::new(Code::Config, message, "run any command of that release"));
        }
        let record = serde_json::from_slice::<Record<Plan>>(&bytes).ok();
        Ok(record.map(|record| Self { store, folder: folder.clone(), plan: record.plan }))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.store.path(&self.folder.join(name))
    }

    /// Makes the whole change, or none of it.
    pub fn run(&mut self) -> Result<()> {
        // One step that cannot be torn leaves nothing to finish.
        let needs_journal = !matches!(&self.plan.steps[..], [only] if only.is_atomic());
        let name = if needs_journal { UNFINISHED } else { APPLIED };
        if let Err(error) = self.record(name, needs_journal) {
            self.discard();
            let first = self.store.show(&self.plan.steps[0].address);
            return Err(Error::io("write", first, &error));
        }
        self.run_from(0)?;
        if needs_journal { self.mark_applied() } else { Ok(()) }
    }

    /// For changes that can be worked out again after a kill.
    pub fn run_unrecorded(self) -> Result<()> {
        self.run_from(0).map(|()| self.discard())
    }

    fn record(&self, name: &str, is_flushed: bool) -> io::Result<()> {
        fault::point("journal")?;
        let mut file = fs::File::create_new(self.path(name))?;
        file.write_all(&serde_json::to_vec(&Record { version: VERSION, plan: &self.plan })?)?;
        if is_flushed {
            let folder = self.store.path(&self.folder);
            file.sync_all()?;
            durable::sync_folder(&folder).and(durable::sync_folder(durable::parent(&folder)))?;
        }
        Ok(())
    }

    pub fn mark_applied(&self) -> Result<()> {
        let path = self.path(UNFINISHED);
        fs::rename(&path, self.path(APPLIED)).at("rename", &path)
    }

    /// Runs the steps from `first` on. If one fails, all are undone and the journal is gone.
    pub fn run_from(&self, first: usize) -> Result<()> {
        let (store, steps) = (self.store, &self.plan.steps);
        for (at, step) in steps.iter().enumerate().skip(first) {
            let done = self.make_folders(step).map_err(Failure::Io).and_then(|()| step.run(store));
            if let Err(failure) = done {
                return Err(self.roll_back(&steps[..=at], step.error(store, &failure)));
            }
        }
        self.remove_empty(&self.plan.emptied);
        let places = steps.iter().flat_map(Step::places).chain(&self.plan.new_folders);
        let folders: BTreeSet<Address> = places.filter_map(Address::parent).collect();
        for folder in folders.iter().map(|it| store.path(it)).filter(|it| it.is_dir()) {
            if let Err(error) = durable::sync_folder(&folder).at("write", &folder) {
                return Err(self.roll_back(steps, error));
            }
        }
        match steps.iter().find(|step| !step.displaced_what_it_expected(store)) {
            Some(step) => Err(self.roll_back(steps, step.error(store, &Failure::Changed))),
            None => Ok(()),
        }
    }

    /// Only those that the plan lists: one that has been removed since stays removed.
    fn make_folders(&self, step: &Step) -> io::Result<()> {
        let above = step.address.ancestors().take_while(|it| self.plan.new_folders.contains(it));
        for folder in above.filter(|_| step.needs_folder()).collect::<Vec<_>>().iter().rev() {
            let path = self.store.path(folder);
            fs::create_dir(&path)
                .or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }

    pub fn remove_empty(&self, folders: &BTreeSet<Address>) {
        for folder in folders.iter().rev().filter(|it| self.store.refuse_links(it).is_ok()) {
            _ = fs::remove_dir(self.store.path(folder));
        }
    }

    /// Undoes `steps`, which `error` has stopped, and returns the error to report.
    fn roll_back(&self, steps: &[Step], error: Error) -> Error {
        tracing::debug!(%error, steps = steps.len(), "rolling back");
        let store = self.store;
        let mut stuck = None;
        for step in steps.iter().rev().filter(|step| step.progress(store) != Progress::Pending) {
            // A file may be going back to where a folder was made.
            let undone = step.undo(store).or_else(|_| {
                self.remove_empty(&self.plan.new_folders);
                step.undo(store)
            });
            stuck = stuck.or(undone.is_err().then_some(step));
        }
        self.remove_empty(&self.plan.new_folders);
        let Some(step) = stuck else {
            self.discard();
            return error;
        };
        let shown = store.show(&step.address);
        let hint = match recover::give_up(self) {
            Ok(next) => format!("{shown} could not be put back; {next}"),
            Err(also) => format!("{shown} could not be put back, and {also}"),
        };
        Error::new(error.code, error.message, hint)
    }

    /// Deletes the journal, and then the drafts and what was displaced.
    pub fn discard(&self) {
        [UNFINISHED, APPLIED].iter().for_each(|name| _ = fs::remove_file(self.path(name)));
        let slots = self.plan.steps.iter().flat_map(Step::slots);
        for slot in slots.filter(|slot| !self.folder.contains(slot)).chain([&self.folder]) {
            delete(&self.store.path(slot));
        }
    }
}
