//! Knowing when to look at the store again.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::snapshot::Snapshot;
use crate::error::{Code, Error, Result};
use crate::store::files::is_sidecar;
use crate::store::{Store, is_reserved};
use crate::uri::Address;

/// An editor's save is a few writes within milliseconds, and counts as one change.
const SETTLE: Duration = Duration::from_millis(60);
/// A program that never stops writing must not hold the events back.
const LONGEST_BURST: Duration = Duration::from_secs(1);

pub enum Signal {
    Every(Duration),
    /// Each notification brings the sidecars that it names.
    System(RecommendedWatcher, Receiver<Vec<Address>>),
}

impl Signal {
    pub fn new(store: &Store, poll: Option<Duration>) -> Result<Self> {
        if let Some(interval) = poll {
            return Ok(Self::Every(interval));
        }
        let (sender, receiver) = mpsc::channel();
        let root = store.root().to_owned();
        let handler = move |event: notify::Result<notify::Event>| {
            // An error or an overflow names no path, and is a reason to look.
            let paths = event.map(|event| event.paths).unwrap_or_default();
            let address = |path: &PathBuf| {
                Address::root().resolve(&path.strip_prefix(&root).ok()?.to_string_lossy()).ok()
            };
            let mut places: Vec<Address> = paths.iter().filter_map(address).collect();
            if places.is_empty() || !places.iter().all(|place| place.parts().any(is_reserved)) {
                places.retain(|place| is_sidecar(place.name()));
                _ = sender.send(places);
            }
        };
        // Without reads, which viking's own walks would cause.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        Ok(Self::System(RecommendedWatcher::new(handler, config).map_err(refused)?, receiver))
    }

    /// Walks the store, so that any change after the walk raises the signal.
    pub fn look(&mut self, store: &Store, last: &Snapshot) -> Result<Snapshot> {
        let Self::System(watcher, _) = self else { return Ok(Snapshot::of(store, last)) };
        if !cfg!(target_os = "linux") {
            if last.folders.is_empty() {
                watcher.watch(store.root(), RecursiveMode::Recursive).map_err(refused)?;
            }
            return Ok(Snapshot::of(store, last));
        }
        // Linux allows a user only so many watched folders, so ignored trees such as `target/` get
        // none. A folder that was replaced has lost its watch, so all are renewed.
        let mut folders = last.folders.clone();
        loop {
            for folder in &folders {
                match watcher.watch(&store.path(folder), RecursiveMode::NonRecursive) {
                    Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                        return Err(refused(error));
                    }
                    // It has gone or cannot be read, so the walk will not enter it either.
                    _ => {}
                }
            }
            let now = Snapshot::of(store, last);
            if now.folders.is_subset(&folders) {
                return Ok(now);
            }
            folders = now.folders;
        }
    }

    /// Waits for a burst of changes to end, or for `timeout`. Returns the sidecars that changed.
    pub fn wait(&self, timeout: Option<Duration>) -> Vec<Address> {
        let receiver = match self {
            Self::Every(interval) => {
                std::thread::sleep(*interval);
                return Vec::new();
            }
            Self::System(_, receiver) => receiver,
        };
        let mut sidecars =
            receiver.recv_timeout(timeout.unwrap_or(Duration::MAX)).unwrap_or_default();
        let began = Instant::now();
        while began.elapsed() < LONGEST_BURST
            && let Ok(more) = receiver.recv_timeout(SETTLE)
        {
            sidecars.extend(more);
        }
        sidecars
    }
}

fn refused(error: notify::Error) -> Error {
    let hint = "use --poll 2, or on Linux raise fs.inotify.max_user_watches";
    Error::new(Code::Io, format!("cannot watch the store: {error}"), hint)
}
