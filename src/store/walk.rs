//! Walking the store by ripgrep's rules, plus `.vikingignore`.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use ignore::{DirEntry, WalkBuilder, WalkState};
use serde::{Deserialize, Serialize};

use super::files::is_sidecar;
use super::resolve::is_reserved;
use super::{Node, RootRule, Store, openviking};
use crate::error::is_gone;
use crate::uri::Address;

/// The store's own ignore file. It outranks `.gitignore`, and its `!` lines let hidden folders in.
pub const IGNORE_FILE: &str = ".vikingignore";

/// Every file that decides what a walk sees.
pub const IGNORE_FILES: [&str; 4] = [".gitignore", ".ignore", ".rgignore", IGNORE_FILE];

/// What a walk meets.
#[derive(Debug)]
pub enum Found<'a> {
    File(Address, &'a DirEntry),
    Dir(Address),
    Skipped(Skipped),
}

/// Something in the store that viking does not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skipped {
    pub path: Address,
    pub reason: SkipReason,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    Symlink,
    /// A pipe, socket or device.
    Special,
    BadName,
    Unreadable,
    Oversized,
    Binary,
}

impl Skipped {
    pub fn new(path: Address, reason: SkipReason, message: impl ToString) -> Self {
        Self { path, reason, message: message.to_string() }
    }

    /// Links and devices are left out by rule, as ripgrep does; the rest is a surprise.
    pub fn deserves_warning(&self) -> bool {
        !matches!(self.reason, SkipReason::Symlink | SkipReason::Special)
    }
}

/// What `stat` says about a file: enough to tell that it has not changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stat {
    pub size: u64,
    /// Nanoseconds since 1970.
    pub modified: i64,
    /// When the file last changed in any way. Unlike `modified`, no program can set it back.
    pub changed: i64,
    pub inode: u64,
}

impl From<&Metadata> for Stat {
    fn from(file: &Metadata) -> Self {
        let since_1970 = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let modified = since_1970.map_or(0, |time| time.as_nanos() as i64);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (
                file.ctime().saturating_mul(1_000_000_000).saturating_add(file.ctime_nsec()),
                file.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Self { size: file.len(), modified, changed, inode }
    }
}

impl Store {
    /// Walks everything below `folder` on all cores and keeps what `pick` returns, in no order.
    pub(crate) fn walk<T: Send>(
        &self,
        folder: &Address,
        pick: impl Fn(Found) -> Option<T> + Sync,
    ) -> Vec<T> {
        /// One thread's finds, handed over when the thread is done.
        struct Batch<'a, T>(Vec<T>, &'a Mutex<Vec<T>>);
        impl<T> Drop for Batch<'_, T> {
            fn drop(&mut self) {
                self.1.lock().unwrap_or_else(PoisonError::into_inner).append(&mut self.0);
            }
        }
        let all = Mutex::new(Vec::new());
        self.walker(folder).build_parallel().run(|| {
            let (mut batch, pick) = (Batch(Vec::new(), &all), &pick);
            Box::new(move |entry| {
                let batch = &mut batch;
                batch.0.extend(self.classify(&entry).and_then(pick));
                WalkState::Continue
            })
        });
        all.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files and folders below `folder`, sorted by address. What cannot be read is reported.
    pub(crate) fn descendants(&self, folder: &Address) -> Vec<Node> {
        self.survey(folder).0
    }

    /// The same, and what was left out, sorted too.
    pub(crate) fn survey(&self, folder: &Address) -> (Vec<Node>, Vec<Skipped>) {
        let skipped = Mutex::new(Vec::new());
        let mut nodes = self.walk(folder, |found| {
            if let Found::Skipped(left_out) = &found {
                skipped.lock().unwrap_or_else(PoisonError::into_inner).push(left_out.clone());
            }
            self.node_or_warn(found)
        });
        let mut skipped = skipped.into_inner().unwrap_or_else(PoisonError::into_inner);
        nodes.sort_unstable();
        skipped.sort_unstable();
        (nodes, skipped)
    }

    /// The markdown files below one of viking's own folders, sorted, whatever the ignore rules say.
    /// `folder` may be hidden; what is hidden inside it, and links, are left out.
    pub(crate) fn notes_under(&self, folder: &Address) -> Vec<Address> {
        if self.refuse_links(folder).is_err() {
            return Vec::new();
        }
        let is_shown =
            |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = walkdir::WalkDir::new(self.path(folder))
            .min_depth(1)
            .into_iter()
            .filter_entry(is_shown);
        let files = entries.flatten().filter(|entry| entry.file_type().is_file());
        let mut notes: Vec<Address> = files
            .filter_map(|file| Address::below(&self.root, file.path()))
            .filter(Address::is_markdown)
            .collect();
        notes.sort_unstable();
        notes
    }

    /// Everything below the folders among `nodes`; a file stands for itself.
    pub(crate) fn expand(&self, nodes: &[Node]) -> impl Iterator<Item = Node> {
        nodes.iter().flat_map(|node| {
            if node.is_dir { self.descendants(&node.address) } else { vec![node.clone()] }
        })
    }

    /// What `folder` holds directly, sorted by name.
    pub(crate) fn children(&self, folder: &Address) -> Vec<Node> {
        let entries = self.walker(folder).max_depth(Some(1)).build();
        let mut nodes: Vec<Node> =
            entries.filter_map(|entry| self.node_or_warn(self.classify(&entry)?)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// Whether there is a file anywhere below `folder`, or may be where it cannot be read. git does
    /// not track a folder without one.
    pub(crate) fn holds_files(&self, folder: &Address) -> bool {
        self.walker(folder).build().any(|entry| match self.classify(&entry) {
            Some(Found::Skipped(skipped)) => skipped.reason == SkipReason::Unreadable,
            found => matches!(found, Some(Found::File(..))),
        })
    }

    /// Whether there is a file that `search` covers anywhere below `folder`.
    pub(crate) fn holds_notes(&self, folder: &Address) -> bool {
        self.walker(folder).build().any(|entry| {
            matches!(self.classify(&entry), Some(Found::File(file, _)) if self.is_searchable(&file))
        })
    }

    /// Why no walk enters `folder`, if that is a surprise.
    pub(crate) fn why_not_walked(&self, folder: &Address) -> Option<String> {
        self.gate.refusal(&self.path(folder))
    }

    /// Whether the ignore rules let `node` in.
    pub(crate) fn is_visible(&self, node: &Node) -> bool {
        self.visibility()(node)
    }

    /// The same for many nodes, reading each ignore file once.
    pub(crate) fn visibility(&self) -> impl FnMut(&Node) -> bool + use<> {
        let mut matchers = self.walker(&Address::root()).build_matchers();
        let gate = self.gate.clone();
        move |node| {
            let path = node.address.as_str();
            gate.reaches(&node.address.parent().unwrap_or_default())
                && !matchers.iter_mut().any(|rules| rules.matched(path, node.is_dir).is_ignore())
        }
    }

    /// Whether `search` covers the file wherever it is. It also covers the text that `add` copied.
    pub(crate) fn is_searchable(&self, address: &Address) -> bool {
        address.is_markdown()
            || self.config.index.include.matches(address)
            || openviking::is_conversation(address)
    }

    /// Warns that something was left out, unless that is the rule for its kind.
    pub(crate) fn warn_skipped(&self, skipped: &Skipped) {
        tracing::debug!(file = %skipped.path, why = skipped.message, "skipped");
        if skipped.deserves_warning() {
            self.reporter().warn(format!(
                "skipped {}: {}",
                self.show(&skipped.path),
                skipped.message
            ));
        }
    }

    fn node_or_warn(&self, found: Found) -> Option<Node> {
        match found {
            Found::File(address, _) => return Some(Node::file(address)),
            Found::Dir(address) => return Some(Node::dir(address)),
            Found::Skipped(skipped) => self.warn_skipped(&skipped),
        }
        None
    }

    fn walker(&self, folder: &Address) -> WalkBuilder {
        self.real_folders.lock().unwrap_or_else(PoisonError::into_inner).clear();
        let mut builder =
            WalkBuilder::from_iter(self.gate.reaches(folder).then(|| self.path(folder)));
        builder
            .add_custom_ignore_filename(".rgignore")
            .add_custom_ignore_filename(IGNORE_FILE)
            .current_dir(&self.root);
        if self.rule == RootRule::Openviking {
            builder.overrides(openviking::hidden(&self.root));
        }
        let gate = self.gate.clone();
        builder.filter_entry(move |entry| {
            !entry.file_name().to_str().is_some_and(|name| is_reserved(name) || is_sidecar(name))
                && (!entry.file_type().is_some_and(|kind| kind.is_dir())
                    || gate.admits(entry.path()))
        });
        builder
    }

    fn classify<'a>(&self, entry: &'a Result<DirEntry, ignore::Error>) -> Option<Found<'a>> {
        let skip = |path: &Path, reason, message: &dyn ToString| {
            let below = path.strip_prefix(&self.root).ok()?.to_string_lossy();
            Some(Found::Skipped(Skipped::new(
                Address::root().resolve(&below).ok()?,
                reason,
                message.to_string(),
            )))
        };
        let entry = match entry {
            Ok(entry) if entry.depth() == 0 => return None,
            Ok(entry) => entry,
            Err(error) => {
                // A folder that vanished during the walk is not worth a word.
                let cause =
                    error.io_error().filter(|cause| cause.kind() != io::ErrorKind::NotFound)?;
                return skip(path_of(error)?, SkipReason::Unreadable, &cause.kind());
            }
        };
        let below =
            entry.path().as_os_str().as_encoded_bytes().get(self.root.as_os_str().len()..)?;
        let Ok(below) = str::from_utf8(below) else {
            return skip(entry.path(), SkipReason::BadName, &"its name is not UTF-8");
        };
        let below = below.trim_start_matches(std::path::is_separator);
        let address = Address::from_walk(if cfg!(windows) {
            below.replace('\\', "/")
        } else {
            below.to_owned()
        });
        match entry.file_type()? {
            kind if kind.is_file() => Some(Found::File(address, entry)),
            kind if kind.is_dir() => Some(Found::Dir(address)),
            kind if kind.is_symlink() => {
                skip(entry.path(), SkipReason::Symlink, &"symbolic links are not followed")
            }
            _ => skip(entry.path(), SkipReason::Special, &"it is not a regular file"),
        }
    }
}

/// Whether `folder` cannot be listed, so that nothing can be said of what is in it.
pub(crate) fn is_closed(folder: &Path) -> bool {
    folder.read_dir().is_err_and(|error| !means_absent(&error))
}

/// Whether an error says that nothing is there, or that nothing could have that name.
pub(crate) fn means_absent(error: &io::Error) -> bool {
    is_gone(error)
        || matches!(error.kind(), io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput)
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
