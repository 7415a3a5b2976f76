//! Brings the catalog and the keywords up to date with the working tree.
//!
//! A file is read only if its stat changed, and indexed again only if its text did. tantivy commits
//! first and the catalog second, each with the same generation number. A crash between the two
//! leaves the numbers different, and the next run starts afresh.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tracing::debug;
use xxhash_rust::xxh3::xxh3_64;

use super::Cache;
use super::catalog::{Catalog, Edits, FileId, FileRecord, NoteRecord, State};
use super::keywords::{Keywords, Writer};
use super::lock::{Guarded, Lock};
use super::scan::Scan;
use super::units::Units;
use super::vectors::Key;
use crate::error::Result;
use crate::markdown::date;
use crate::report::Task;
use crate::store::Store;
use crate::store::files::Note;
use crate::store::origins::Annotations;
use crate::store::walk::{SkipReason, Stat};
use crate::uri::Address;

/// Files are parsed on all cores in batches of about this many bytes, which bounds memory.
const BATCH_BYTES: u64 = 2 << 20;
const BATCH_FILES: usize = 2048;

/// How many files a sync indexed or dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Changes {
    pub added: usize,
    pub updated: usize,
    pub removed: usize,
}

/// A hash of the settings under which the same file would be indexed differently.
pub(super) fn settings(store: &Store) -> u64 {
    /// Changes whenever the same bytes would give other passages or terms.
    const READING: u32 = 1;
    let index = &store.config().index;
    xxh3_64(format!("{READING} {:?} {}", index.language, index.max_file_mb).as_bytes())
}

/// Whether `catalog` describes the tree, with nothing worth recording.
pub(super) fn is_current(store: &Store, cache: &Cache, catalog: &Catalog, scan: &Scan) -> bool {
    let added = Annotations::default();
    let unchanged = |&id: &FileId| {
        catalog.file(id).is_ok_and(|file| {
            store
                .read_text(&file.address)
                .map_or(0, |text| content(store, &added, &file.address, &text))
                == file.content
        })
    };
    let racy = &catalog.state.racy;
    // Checking a few files on each search is cheaper than a commit. Many are worth one, unless it
    // would mean waiting.
    let can_settle = |id: &&FileId| catalog.file(**id).is_ok_and(|file| !file.is_unread());
    let is_many = || racy.iter().filter(can_settle).nth(16).is_some();
    let settle = || is_many() && matches!(cache.locks.try_take(Guarded::Sync), Ok(Some(_)));
    catalog.state.tree == scan.digest && !settle() && racy.iter().all(unchanged)
}

/// Makes the index match `scan`.
pub(super) fn run(store: &Store, cache: &Cache, scan: &Scan, lock: &Lock) -> Result<Changes> {
    if scan.is_private {
        cache.make_private()?;
    }
    let (catalog, known) = usable(store, cache).or_else(|why| {
        debug!("building the index afresh, because {why}");
        if cache.files.is_on_disk() {
            // One that cannot be removed costs only room.
            _ = Cache::discard_other_versions(store);
        }
        let state = State { settings: settings(store), ..State::default() };
        cache.discard_keywords(lock).map(|()| (Catalog::empty(state), Vec::new()))
    })?;
    let mut state = catalog.state.clone();
    let started = cache.now()?;
    let (jobs, gone) = compare(scan, &known, &state.racy);
    let bytes = jobs.iter().map(|job| job.stat.size).sum();
    let mut writer = Writer::new(cache, store.config().index.language, bytes);
    let (mut changes, mut edits) = (Changes::default(), Edits::default());
    let unreadable: Vec<_> =
        scan.skipped.iter().filter(|skipped| skipped.reason == SkipReason::Unreadable).collect();
    for (id, address) in gone {
        // What is in a folder that cannot be entered cannot be served either, but it is not gone.
        changes.removed += usize::from(!unreadable.iter().any(|it| it.path.contains(address)));
        writer.remove(id)?;
        edits.files.insert(id, None);
        edits.notes.insert(id, None);
    }

    let mut done = 0;
    let added = Annotations::default();
    for batch in batches(&jobs) {
        store.reporter().progress(Task::Index, done, jobs.len() as u64);
        done += batch.len() as u64;
        let read: Vec<_> = batch.par_iter().map(|job| job.read(store, &added)).collect();
        for (job, (file, fresh)) in batch.iter().zip(read) {
            let was_indexed = job.known.is_some_and(|known| known.skipped.is_none());
            if was_indexed && (fresh.is_some() || file.skipped.is_some()) {
                writer.remove(job.id)?;
                edits.notes.insert(job.id, None);
            }
            if let Some(Fresh { units, keys, record, problem }) = fresh {
                *(if was_indexed { &mut changes.updated } else { &mut changes.added }) += 1;
                problem.inspect(|problem| {
                    store.reporter().warn(format!("{}{problem}", store.show(job.address)))
                });
                writer.add(job.id, &units, &keys)?;
                edits.notes.insert(job.id, Some(record));
            }
            if let Some(skipped) = file
                .skipped
                .as_ref()
                .filter(|_| job.known.is_none_or(|known| known.skipped != file.skipped))
                // A file that vanished since the walk is not worth a word.
                .filter(|_| !store.path(job.address).try_exists().is_ok_and(|exists| !exists))
                // Nobody expects a binary file to be searched for lying beside added ones.
                .filter(|_| store.is_searchable(job.address))
            {
                store.warn_skipped(skipped);
            }
            edits.files.insert(job.id, Some(file));
        }
    }
    scan.skipped
        .iter()
        .filter(|skipped| !state.skipped.contains(skipped))
        .for_each(|skipped| store.warn_skipped(skipped));

    if writer.is_used() || state.generation == 0 {
        // Seeded from the clock, so that parts of two separate builds never pass for a pair.
        state.generation = (state.generation + 1).max(started as u64);
        writer.commit(state.generation)?;
    }
    state.tree = scan.digest;
    state.skipped = scan.skipped.clone();
    let is_doubtful = |file: &FileRecord| file.stat.changed >= started || file.is_unread();
    let doubtful = edits.files.iter().filter(|(_, file)| file.as_ref().is_some_and(is_doubtful));
    state.racy = doubtful.map(|(id, _)| *id).collect();
    catalog.commit(cache, &state, &edits)?;
    debug!(read = jobs.len(), ?changes, "synced the index");
    store.reporter().progress(Task::Index, jobs.len() as u64, jobs.len() as u64);
    Ok(changes)
}

type Known = Vec<(FileId, FileRecord)>;

/// The catalog and its files, or else why it and the keywords cannot be built upon.
fn usable(store: &Store, cache: &Cache) -> Result<(Catalog, Known), String> {
    let catalog = Catalog::open(cache).map_err(|it| it.message)?.ok_or("there is none")?;
    if catalog.state.settings != settings(store) {
        return Err("the settings have changed".into());
    } else if Keywords::generation(cache).map_err(|it| it.message)? != catalog.state.generation {
        return Err("the last sync did not finish".into());
    }
    let known = catalog.files().map_err(|it| it.message)?;
    Ok((catalog, known))
}

/// A file that has to be read.
struct Job<'a> {
    id: FileId,
    address: &'a Address,
    stat: Stat,
    known: Option<&'a FileRecord>,
}

/// A note whose text is new to the index.
struct Fresh {
    units: Units,
    keys: Vec<Key>,
    record: NoteRecord,
    /// What is malformed in it, to follow its path in a warning.
    problem: Option<String>,
}

/// The files to read, by address, and those that the walk did not find.
fn compare<'a>(
    scan: &'a Scan,
    known: &'a Known,
    racy: &[FileId],
) -> (Vec<Job<'a>>, Vec<(FileId, &'a Address)>) {
    let racy: FxHashSet<FileId> = racy.iter().copied().collect();
    let taken: FxHashSet<FileId> = known.iter().map(|(id, _)| *id).collect();
    let mut free = (0..u32::MAX).map(FileId).filter(|id| !taken.contains(id));
    let mut unseen: FxHashMap<&Address, (FileId, &FileRecord)> =
        known.iter().map(|(id, file)| (&file.address, (*id, file))).collect();
    let mut changed: Vec<_> =
        (scan.files.iter().map(|(address, stat)| (address, *stat, unseen.remove(address))))
            .filter(|(_, stat, known)| {
                known.is_none_or(|(id, file)| file.stat != *stat || racy.contains(&id))
            })
            .collect();
    changed.sort_unstable_by_key(|(address, ..)| *address);
    let jobs = changed.into_iter().filter_map(|(address, stat, known)| {
        Some(Job {
            id: known.map(|(id, _)| id).or_else(|| free.next())?,
            address,
            stat,
            known: known.map(|(_, file)| file),
        })
    });
    (jobs.collect(), unseen.into_iter().map(|(address, (id, _))| (id, address)).collect())
}

fn batches<'a, 'b>(mut jobs: &'a [Job<'b>]) -> impl Iterator<Item = &'a [Job<'b>]> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let fitting = jobs.iter().take(BATCH_FILES).take_while(|job| {
            bytes += job.stat.size;
            bytes <= BATCH_BYTES
        });
        jobs.split_off(..fitting.count().max(1))
    })
}

impl Job<'_> {
    fn read(&self, store: &Store, added: &Annotations) -> (FileRecord, Option<Fresh>) {
        let record = |content, skipped| FileRecord {
            address: self.address.clone(),
            stat: self.stat,
            content,
            skipped,
        };
        let text = match store.read_text(self.address) {
            Ok(text) => text,
            Err(skipped) => return (record(0, Some(skipped)), None),
        };
        let file = record(content(store, added, self.address, &text), None);
        if self.known.is_some_and(|known| known.skipped.is_none() && known.content == file.content)
        {
            return (file, None);
        }
        let mut note = Note::new(self.address.clone(), text);
        added.apply(store, &mut note);
        let frontmatter = &note.document.frontmatter;
        let problem = match &frontmatter.problem {
            Some(problem) => Some(format!(
                ":{}: malformed frontmatter ({}); the text is indexed all the same",
                problem.line, problem.message
            )),
            None => date::of_note(frontmatter, "").err().map(|why| format!(": {why}")),
        };
        let record = NoteRecord::of(&note);
        let units = Units::of(&note);
        (file, Some(Fresh { keys: units.keys(), units, record, problem }))
    }
}

/// A hash of all that is indexed of a file.
fn content(store: &Store, added: &Annotations, file: &Address, text: &str) -> u64 {
    xxh3_64(text.as_bytes()) ^ xxh3_64(added.fingerprint(store, file).as_bytes())
}
