//! What becomes of a change whose command was killed.
//!
//! It is finished only if every file is as the change left it. If an editor or git has been at any
//! of them since, nothing is changed, and whatever only the work folder holds is set aside for a
//! person to look at.

use std::collections::BTreeMap;
use std::fs;

use super::journal::{APPLIED, Journal, UNFINISHED};
use super::legacy;
use super::lock::{Lock, Stamp, delete, work_folder};
use super::staged::keys_below;
use super::step::{Action, Progress, Step};
use super::version::{Version, is_vacant};
use crate::error::{IoContext, Result};
use crate::store::{LOCAL_DIR, Store, durable, privacy};
use crate::uri::Address;

/// The folders of this store's own changes, whether their commands are dead or still at work.
fn own_changes(store: &Store) -> Vec<Address> {
    let names: Vec<String> = store.names_in(&work_folder()).collect();
    let prefix = (!names.is_empty()).then(|| Stamp::of(store)).flatten().map(Stamp::prefix);
    let is_own = |name: &&String| prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix));
    names.iter().filter(is_own).map(|name| work_folder().join(name)).collect()
}

/// Whether a change was begun in this store and has not been finished.
pub fn is_interrupted(store: &Store) -> bool {
    let is_unfinished = |folder: &Address| store.path(&folder.join(UNFINISHED)).exists();
    own_changes(store).iter().any(is_unfinished) || legacy::read(store).is_some()
}

fn set_aside_folder() -> Address {
    Address::root().join(LOCAL_DIR).join("interrupted")
}

/// The folders that hold what was kept of changes that could not be finished.
pub fn set_aside(store: &Store) -> Vec<Address> {
    let top = set_aside_folder();
    let mut folders: Vec<Address> = store.names_in(&top).map(|name| top.join(&name)).collect();
    folders.sort();
    folders
}

/// Recovers, if there is anything to recover and no writer is at work.
pub(super) fn if_idle(store: &Store) -> Result<()> {
    if own_changes(store).is_empty() && legacy::read(store).is_none() {
        return Ok(());
    }
    Lock::try_take(store)?.map_or(Ok(()), |lock| run(store, &lock))
}

/// Settles every change in the work folder, and empties it.
pub(super) fn run(store: &Store, lock: &Lock) -> Result<()> {
    let names: Vec<String> = store.names_in(&work_folder()).collect();
    if names.is_empty() {
        return Ok(());
    }
    let mut journals = Vec::new();
    for folder in own_changes(store) {
        match Journal::read(store, &folder, UNFINISHED)? {
            Some(journal) => journals.extend(finish(journal)?),
            None => journals.extend(Journal::read(store, &folder, APPLIED)?),
        }
    }
    for journal in journals {
        // After a checkout, refreshing them would change files on another branch.
        let is_current = matches!(examine(&journal), Ok(done) if done == journal.plan.steps.len());
        let changed = if is_current { &journal.plan.changed[..] } else { &[] };
        if let Err(error) = super::refresh_sidecars(store, changed, lock) {
            store.reporter().warn(format!("some sidecars are out of date: {error}"));
        }
        journal.discard();
    }
    legacy::finish(store, lock)?;

    for left in names.iter().map(|name| work_folder().join(name)) {
        let path = store.path(&left);
        let is_foreign = !left.name().starts_with(&lock.stamp.prefix());
        if is_foreign && !path.is_symlink() && path.join(UNFINISHED).exists() {
            let kept = new_set_aside_folder(store)?;
            fs::rename(&path, store.path(&kept.join("work"))).at("move", &path)?;
            store.reporter().warn(format!(
                "dropped a change that was interrupted in another copy of this store; \
                 check the notes with `viking doctor`, and then delete {}",
                store.show(&kept)
            ));
        }
        delete(&path);
    }
    Ok(())
}

/// Returns the journal if its change has now been made.
fn finish(journal: Journal) -> Result<Option<Journal>> {
    let (store, steps) = (journal.store, &journal.plan.steps);
    if steps.iter().all(|step| step.progress(store) == Progress::Pending) {
        journal.remove_empty(&journal.plan.new_folders);
        journal.discard();
        warn_dropped(store, &steps[0].address);
        return Ok(None);
    }
    let mut next = match examine(&journal) {
        Ok(done) => done,
        Err(changed) => {
            let (changed, next) = (changed.clone(), give_up(&journal)?);
            warn_given_up(store, &changed, &next);
            return Ok(None);
        }
    };
    if let Some(step) = steps.get(next).filter(|step| step.progress(store) == Progress::Torn) {
        step.resume(store).map_err(|failure| step.error(store, &failure))?;
        next += 1;
    }
    match journal.run_from(next) {
        Ok(()) => {
            journal.mark_applied()?;
            store.reporter().warn("finished a change that had been interrupted");
            Ok(Some(journal))
        }
        Err(error) => {
            store.reporter().warn(format!("undid a change that had been interrupted: {error}"));
            Ok(None)
        }
    }
}

pub(super) fn warn_dropped(store: &Store, place: &Address) {
    store.reporter().warn(format!(
        "dropped an interrupted change to {}, which had not begun or has been undone",
        store.show(place)
    ));
}

pub(super) fn warn_given_up(store: &Store, changed: &Address, next: &str) {
    store.reporter().warn(format!(
        "an interrupted change was not finished, because {} has changed since; {next}",
        store.show(changed)
    ));
}

/// How many steps are done, or else a place that is not as those steps left it.
fn examine<'j>(journal: &'j Journal) -> Result<usize, &'j Address> {
    let (store, steps) = (journal.store, &journal.plan.steps);
    let count = steps.iter().take_while(|step| step.progress(store) == Progress::Done).count();
    let (done, pending) = steps.split_at(count);
    let is_torn = pending.first().is_some_and(|step| step.progress(store) == Progress::Torn);
    let (torn, pending) = pending.split_at(usize::from(is_torn));

    let mut places = steps.iter().flat_map(Step::places);
    if let Some(linked) = places.find(|place| store.refuse_links(place).is_err()) {
        return Err(linked);
    }
    // A place that a later step has changed again is judged by that step.
    let mut later: BTreeMap<Address, ()> = torn.iter().map(|it| (it.address.clone(), ())).collect();
    for step in done.iter().rev() {
        let is_changed_again = keys_below(&later, &step.address).next().is_some();
        let is_intact = is_changed_again || step.is_intact(store);
        if !is_intact || !step.displaced_what_it_expected(store) {
            return Err(&step.address);
        }
        later.insert(step.address.clone(), ());
    }
    // Where each place that a pending step fills is now; `None` for one that it frees.
    let mut sources: BTreeMap<&Address, Option<&Address>> = BTreeMap::new();
    for step in pending {
        let moved = step.address.and_ancestors().find_map(|it| Some((*sources.get(&it)?, it)));
        let now = match moved {
            Some((source, top)) => source.map(|source| step.address.moved(&top, source)),
            None => Some(step.address.clone()),
        };
        let is_ready = step.is_ready(store, now.map(|now| store.path(&now)).as_deref());
        if !is_ready || step.progress(store) != Progress::Pending {
            return Err(step.places().next().unwrap_or(&step.address));
        }
        match &step.action {
            Action::Rename { from, .. } => {
                sources.extend([(&step.address, Some(from)), (from, None)])
            }
            Action::Remove { .. } => _ = sources.insert(&step.address, None),
            _ => {}
        }
    }
    Ok(count)
}

/// Ends a change that is half made. What it displaced is kept under `before/`, and what it had not
/// yet written under `after/`, unless the store has the same. Returns what to do next.
pub(super) fn give_up(journal: &Journal) -> Result<String> {
    let store = journal.store;
    let mut folder = None;
    for step in &journal.plan.steps {
        let is_done = step.progress(store) != Progress::Pending;
        let (side, slot) = match (is_done, &step.action) {
            (true, _) => ("before", step.displaced(store)),
            (false, Action::Remove { .. }) => continue,
            (false, _) => ("after", step.slots().next()),
        };
        let Some(slot) = slot.map(|slot| store.path(slot)).filter(|it| !is_vacant(it)) else {
            continue;
        };
        if Version::of_file(&slot).is_ok_and(|it| it.is_at(&store.path(&step.address))) {
            continue;
        }
        let folder = match &folder {
            Some(folder) => folder,
            None => folder.insert(new_set_aside_folder(store)?),
        };
        let kept = store.path(&folder.join(side).join(step.address.as_str()));
        durable::create_folder(durable::parent(&kept))
            .and_then(|()| fs::rename(&slot, &kept))
            .or_else(|_| fs::copy(&slot, &kept).map(drop))
            .at("write", &kept)?;
    }
    journal.discard();
    Ok(next_step(store, folder.as_ref()))
}

pub(super) fn next_step(store: &Store, kept: Option<&Address>) -> String {
    let check = "check the notes with `viking doctor`";
    kept.map_or(check.to_owned(), |kept| {
        format!("{check}, take what you need from {}, and delete it", store.show(kept))
    })
}

pub(super) fn new_set_aside_folder(store: &Store) -> Result<Address> {
    store.refuse_links(&set_aside_folder())?;
    let top = store.path(&set_aside_folder());
    durable::create_folder(&top).at("create", &top)?;
    let time = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S-").to_string();
    let path = tempfile::Builder::new().prefix(&time).tempdir_in(&top).at("write in", &top)?.keep();
    privacy::close_to_readers(&path);
    Ok(set_aside_folder().join(&path.file_name().unwrap_or_default().to_string_lossy()))
}
