//! Taking back a run. Each batch leaves a record of the files that it changed, as they were before.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::state::{self, State};
use crate::edit::Action;
use crate::error::{Code, Error, Result};
use crate::hash::sha256;
use crate::store::Store;
use crate::store::layout::Area;
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// How many runs can be undone, the latest first.
const RUNS_KEPT: usize = 20;

/// Names sort as the runs began.
pub struct RunId(String);

impl RunId {
    pub fn new() -> Self {
        Self(format!("{:020}", Timestamp::now().as_nanosecond()))
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    tasks: Vec<String>,
    files: Vec<Changed>,
}

/// `None` stands for no file.
#[derive(Serialize, Deserialize)]
struct Changed {
    path: Address,
    /// In base64.
    before: Option<String>,
    was_private: bool,
    /// A SHA-256.
    after: Option<String>,
}

/// A file that has been put back.
#[derive(Debug, Serialize)]
pub struct Undone {
    pub action: Action,
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
}

fn folder() -> Address {
    state::folder().join("undo")
}

/// What is in one of these folders, sorted.
fn entries(store: &Store, folder: &Address) -> Vec<Address> {
    let mut all: Vec<Address> = store.names_in(folder).map(|name| folder.join(&name)).collect();
    all.sort();
    all
}

/// Stages the record of what `tx` changes, as batch `number` of a run.
pub fn record(tx: &mut Transaction, run: &RunId, number: usize, batch: &Batch) -> Result<()> {
    let (store, own) = (tx.store(), folder().join(&run.0));
    let mut places: Vec<Address> =
        tx.staged().filter(|it| Area::of(it).is_some()).cloned().collect();
    places.sort();
    places.dedup();
    let changed = |path: Address| {
        let before = store.read_existing(&path)?.map(|bytes| BASE64_STANDARD.encode(bytes));
        let (was_private, after) =
            (store.is_private(&store.path(&path)), tx.read(&path)?.map(sha256));
        Ok(Changed { path, before, was_private, after })
    };
    let record = Record {
        tasks: batch.keys(),
        files: places.into_iter().map(changed).collect::<Result<_>>()?,
    };
    let earlier = entries(store, &folder()).into_iter().rev().filter(|run| *run != own);
    earlier.skip(RUNS_KEPT - 1).try_for_each(|run| tx.remove(&run))?;
    tx.write(&own.join(&format!("{number:06}.json")), serde_json::json!(record).to_string())
}

/// Stages the removal of every record, since they hold earlier values whole.
pub fn drop_records(tx: &mut Transaction) -> Result<()> {
    if tx.store().path(&folder()).exists() { tx.remove(&folder()) } else { Ok(()) }
}

/// Puts back what the latest run changed. A batch of which someone has since changed a file stays.
pub fn undo(store: &Store, dry_run: bool) -> Result<Vec<Undone>> {
    let latest = || {
        let hint = format!(
            "the last {RUNS_KEPT} runs on this machine can be undone, until `forget` is used"
        );
        entries(store, &folder())
            .pop()
            .ok_or_else(|| Error::new(Code::NotFound, "there is no run to undo", hint))
    };
    latest()?;
    let mut tx = Transaction::begin(store, Run::dry_if(dry_run))?;
    let (run, mut state, mut undone) = (latest()?, State::read(store), Vec::new());
    for file in entries(store, &run).iter().rev() {
        let damaged = || {
            let message = format!("{} is damaged", store.path(file).display());
            Error::new(Code::InvalidInput, message, "delete it, and undo the rest")
        };
        let bytes = store.read_existing(file)?.unwrap_or_default();
        let Record { tasks, files } = serde_json::from_slice(&bytes).map_err(|_| damaged())?;
        let is_edited = |it: &&Changed| {
            tx.read(&it.path).map(|now| now.map(sha256)).ok() != Some(it.after.clone())
        };
        if let Some(edited) = files.iter().find(is_edited) {
            store.reporter().warn(format!(
                "one batch is not undone, because {} has changed since",
                store.show(&edited.path)
            ));
            continue;
        }
        for Changed { path, before, was_private, .. } in files {
            Area::of(&path).ok_or_else(damaged)?;
            let before =
                before.map(|it| BASE64_STANDARD.decode(it)).transpose().map_err(|_| damaged())?;
            undone.push(Undone {
                action: Action::between(tx.read(&path)?.as_deref(), before.as_deref()),
                address: path.clone(),
            });
            match before {
                Some(_) if was_private => tx.keep_private(&path),
                Some(_) => {}
                None => path
                    .ancestors()
                    .filter(|it| Area::of(it).is_some())
                    .for_each(|it| tx.remove_if_empty(&it)),
            }
            tx.put(&path, before)?;
        }
        state.set_aside(tasks);
    }
    state.write(&mut tx)?;
    tx.remove(&run)?;
    undone.retain(|it| it.action != Action::Keep);
    tx.commit().map(|_| undone)
}
