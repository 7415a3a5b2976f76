//! Keeping the index, the vectors and the sidecars current as files change.
//!
//! The system's notifications only say when to look. What changed is always found by comparing two
//! walks, so a lost or repeated notification cannot make an event wrong. An event is reported after
//! the keywords and sidecars reflect it. Vectors follow on a thread of their own.

mod signal;
mod snapshot;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

use self::signal::Signal;
use self::snapshot::Snapshot;
use crate::error::{Code, Error, Result};
use crate::git::Repository;
use crate::index::{self, Cache, Depth, Freshness, Index, Model};
use crate::layers::{self, SidecarChange};
use crate::store::{Location, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// How often to look again while sidecars wait for git.
const GIT_RETRY: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub struct Options {
    /// Where events are reported; everywhere if empty. The whole store is kept current regardless.
    pub scopes: Vec<Address>,
    /// Look this often instead of asking the system, which knows nothing of other machines' writes.
    pub poll: Option<Duration>,
    pub vectors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The store is current, and every later change will be reported.
    Ready,
    Create,
    Update,
    Move,
    Remove,
}

#[derive(Debug, Serialize)]
pub struct Event {
    /// 0 for `Ready`, and then one more for each.
    pub seq: u64,
    pub event: Kind,
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// Where a moved file was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Address>,
    pub time: Timestamp,
}

/// Runs until `report` breaks, or the root is gone.
pub fn watch(
    store: &Store,
    options: &Options,
    mut report: impl FnMut(&Event) -> ControlFlow<()>,
) -> Result<()> {
    store.require_deliberate_root()?;
    let mut signal = Signal::new(store, options.poll)?;
    let mut seen = signal.look(store, &Snapshot::default())?;
    let mut stale: BTreeSet<Address> = seen.folders.iter().cloned().collect();
    catch_up(store, &mut stale)?;
    let embed = options.vectors.then(|| embedder(store)).transpose()?;
    let mut seq = 0..;
    let mut tell = |event, address, from| {
        let seq = seq.next().unwrap_or_default();
        report(&Event { seq, event, address, from, time: Timestamp::now() })
    };
    if tell(Kind::Ready, Address::root(), None).is_break() {
        return Ok(());
    }
    loop {
        // A full channel means that a round is waiting already.
        embed.iter().for_each(|embed| _ = embed.try_send(()));
        let sidecars = signal.wait((!stale.is_empty()).then_some(GIT_RETRY));
        let fresh = match reopen(store) {
            Err(error) if !store.root().is_dir() => return Err(error),
            // The settings may be in the middle of an edit.
            opened => opened.inspect_err(|error| store.reporter().warn(&error.message)).ok(),
        };
        let store = fresh.as_ref().unwrap_or(store);
        let now = signal.look(store, &seen)?;
        let changes = now.since(&seen);
        seen = now;
        let places = changes.iter().flat_map(|change| change.from.iter().chain([&change.address]));
        stale.extend(places.chain(&sidecars).cloned());
        if !stale.is_empty()
            && let Err(error) = catch_up(store, &mut stale)
        {
            store.reporter().warn(error.message);
        }
        for change in changes.into_iter().filter_map(|change| change.within(&options.scopes)) {
            if tell(change.kind, change.address, change.from).is_break() {
                return Ok(());
            }
        }
    }
}

fn reopen(store: &Store) -> Result<Store> {
    Store::open(&Location::At(store.root().to_owned()), store.env().clone())
}

/// Updates the sidecars at and above the `stale` places, or leaves those for later, and the keywords.
fn catch_up(store: &Store, stale: &mut BTreeSet<Address>) -> Result<()> {
    let repository = store.repository().ok();
    let places = std::mem::take(stale);
    if !outdated(store, &places).is_empty() {
        // A file that changes in the middle of a checkout or a rebase stops it.
        if repository.as_ref().is_some_and(|it| it.is_locked() || it.operation().is_some()) {
            *stale = places;
        } else if let Err(error) = refresh_sidecars(store, repository.as_ref(), &places) {
            if error.code != Code::Conflict {
                return Err(error);
            }
            tracing::debug!(%error, "the sidecars wait for the next round");
            *stale = places;
        }
    }
    let cache = Cache::open(store)?;
    cache.healing(store, || Index::open(store, &cache, Freshness::Sync).map(drop))
}

fn outdated(store: &Store, places: &BTreeSet<Address>) -> Vec<SidecarChange> {
    layers::outdated(store, places.iter().flat_map(Address::and_ancestors).collect())
}

/// Leaves a sidecar as `HEAD` has it unless one of the `places` below it differs from `HEAD` too.
/// Otherwise a branch that was only checked out would be dirty, and git would refuse to leave it.
fn refresh_sidecars(
    store: &Store,
    repository: Option<&Repository>,
    places: &BTreeSet<Address>,
) -> Result<()> {
    let mut tx = Transaction::begin(store, Run::Real)?;
    let head = || repository.and_then(|it| it.ask(&["rev-parse", "HEAD"]).ok());
    let before = head();
    let mut changes = outdated(store, places);
    if let Some(repository) = repository {
        let dirty: BTreeSet<Address> = repository.status()?.into_iter().map(|it| it.1).collect();
        let is_news = |file: &&Address| file.and_ancestors().any(|it| places.contains(&it));
        let edited: BTreeSet<_> =
            dirty.iter().filter(is_news).flat_map(Address::ancestors).collect();
        let ignored = repository.ignored(changes.iter().map(|change| &change.address))?;
        changes.retain(|SidecarChange { address, .. }| {
            ignored.contains(address)
                || dirty.contains(address)
                || address.parent().is_some_and(|folder| edited.contains(&folder))
        });
        if repository.is_locked() || head() != before {
            return Err(Error::new(Code::Conflict, "git is changing the work tree", "wait for it"));
        }
    }
    changes.iter().try_for_each(|change| tx.update_sidecar(change))?;
    tx.commit().map(drop)
}

/// Starts the thread that embeds whenever it is nudged. It never downloads the model.
fn embedder(store: &Store) -> Result<mpsc::SyncSender<()>> {
    let (nudge, nudges) = mpsc::sync_channel(1);
    let store = reopen(store)?;
    let round = |store: &Store| {
        let cache = Cache::open(store)?;
        if Model::locate(store, &cache)?.is_none() {
            store.reporter().hint("run `viking index` to download the model and keep vectors too");
            return Ok(());
        }
        index::update(store, &cache, Depth::Vectors).map(drop)
    };
    std::thread::spawn(move || {
        for () in nudges {
            if let Err(error) = reopen(&store).and_then(|store| round(&store)) {
                store.reporter().warn(error.message);
            }
        }
    });
    Ok(nudge)
}
