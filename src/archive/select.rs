//! Which files an export holds.
//!
//! Other commands warn of what they cannot read and go on. Here that is an error, since a backup
//! that lacks a folder looks just like one of a store in which it was deleted.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;

use crate::error::{Code, Error, Result, is_gone};
use crate::links::relations;
use crate::store::files::{ATTRIBUTES_FILE, is_sidecar};
use crate::store::marks::memories_folders;
use crate::store::walk::{Found, IGNORE_FILES, SkipReason};
use crate::store::{Node, Store, is_reserved};
use crate::uri::Address;
use crate::{edit, session, shelf};

#[derive(Default)]
pub(super) struct Selection {
    pub files: BTreeSet<Address>,
    /// The symbolic links, which are no part of a store.
    pub links: BTreeSet<Address>,
}

/// What a walk of `scopes` sees, the hidden files that belong to it, and the memories and sessions
/// that ignore rules hide. Other hidden files, such as `.env`, stay behind.
pub(super) fn select(store: &Store, scopes: &[Node]) -> Result<Selection> {
    let mut selection = Selection::default();
    let mut own_folders = memories_folders(store);
    own_folders.extend(["memories", "sessions"].map(|name| store.user_folder().join(name)));
    for scope in scopes {
        let top = &scope.address;
        store.path(top).symlink_metadata().map_err(|error| incomplete(store, top, error.kind()))?;
        for companion in edit::companions(scope).into_iter().flatten() {
            selection.add_ignoring_rules(store, &companion)?;
        }
        if !scope.is_dir {
            selection.files.insert(top.clone());
            continue;
        }
        selection.add_walk(store, top)?;
        for own in own_folders.iter().filter(|own| own.contains(top) || top.contains(own)) {
            selection.add_ignoring_rules(store, if own.contains(top) { top } else { own })?;
        }
    }
    let mut is_visible = store.visibility();
    let is_wanted = |file: &Address| {
        scopes.iter().any(|scope| scope.address.contains(file))
            && is_visible(&Node::file(file.clone()))
    };
    match store.outside_sparse_checkout().into_iter().find(is_wanted) {
        Some(file) => Err(Error {
            hint: "run `git sparse-checkout disable`, or choose folders with --scope".to_owned(),
            ..incomplete(store, &file, "the sparse checkout leaves it out")
        }),
        None => Ok(selection),
    }
}

impl Selection {
    fn add_walk(&mut self, store: &Store, top: &Address) -> Result<()> {
        let mut found = store.walk(top, |found| match found {
            Found::File(address, _) => Some(Ok(Node::file(address))),
            Found::Dir(address) => Some(Ok(Node::dir(address))),
            Found::Skipped(skipped) => Some(Err(skipped)),
        });
        found.sort_unstable();
        let mut folders = BTreeSet::from([top.clone()]);
        for entry in found {
            match entry {
                Ok(Node { address, is_dir: true }) => _ = folders.insert(address),
                Ok(Node { address, is_dir: false }) => _ = self.files.insert(address),
                Err(it) if it.deserves_warning() => {
                    return Err(incomplete(store, &it.path, it.message));
                }
                Err(it) if it.reason == SkipReason::Symlink => _ = self.links.insert(it.path),
                Err(it) => tracing::debug!(file = %it.path, why = it.message, "not exported"),
            }
        }
        let mut is_visible = store.visibility();
        let mut unwalked = Vec::from_iter((!top.is_root()).then(|| top.clone()));
        for folder in &folders {
            for node in entries(store, folder)? {
                if !node.is_dir && is_bookkeeping(node.address.name()) {
                    self.files.insert(node.address);
                } else if node.is_dir && !folders.contains(&node.address) && is_visible(&node) {
                    unwalked.push(node.address);
                }
            }
        }
        match unwalked.iter().find_map(|folder| Some((folder, store.why_not_walked(folder)?))) {
            Some((folder, why)) => Err(incomplete(store, folder, why)),
            None => Ok(()),
        }
    }

    /// Adds the file at `place`, or the notes below it, as `recall` and `session` find them.
    fn add_ignoring_rules(&mut self, store: &Store, place: &Address) -> Result<()> {
        let kind = match store.path(place).symlink_metadata() {
            Err(error) if is_gone(&error) => return Ok(()),
            entry => entry.map_err(|error| incomplete(store, place, error.kind()))?.file_type(),
        };
        if store.refuse_links(place).is_err() {
            return Ok(());
        }
        self.files.extend(kind.is_file().then(|| place.clone()));
        let mut folders = Vec::from_iter(kind.is_dir().then(|| place.clone()));
        while let Some(folder) = folders.pop() {
            let (hidden, logs) = (shelf::hidden_folders(&folder), session::turn_logs_in(&folder));
            for Node { address, is_dir } in entries(store, &folder)? {
                let is_shown = !address.name().starts_with('.');
                if is_dir && logs.as_ref() == Some(&address) {
                    let files = entries(store, &address)?.into_iter().filter(|node| !node.is_dir);
                    self.files.extend(files.map(|node| node.address));
                } else if is_dir {
                    folders.extend((is_shown || hidden.contains(&address)).then_some(address));
                } else if (is_shown && address.is_markdown()) || is_bookkeeping(address.name()) {
                    self.files.insert(address);
                }
            }
        }
        Ok(())
    }
}

/// Whether a hidden file describes the notes beside it, or decides which of them the store holds.
fn is_bookkeeping(name: &str) -> bool {
    is_sidecar(name)
        || relations::is_file(name)
        || IGNORE_FILES.contains(&name)
        || name == ATTRIBUTES_FILE
}

/// The regular files and the folders in `folder`, hidden and ignored ones too.
fn entries(store: &Store, folder: &Address) -> Result<Vec<Node>> {
    let list = || {
        let mut nodes = Vec::new();
        for entry in fs::read_dir(store.path(folder))? {
            let (name, kind) = entry.and_then(|it| Ok((it.file_name(), it.file_type()?)))?;
            let name = name.to_str().filter(|name| !is_reserved(name));
            if let Some(name) = name.filter(|_| kind.is_file() || kind.is_dir()) {
                nodes.push(Node { address: folder.join(name), is_dir: kind.is_dir() });
            }
        }
        Ok(nodes)
    };
    match list() {
        Err(error) if is_gone(&error) => Ok(Vec::new()),
        nodes => nodes.map_err(|error| incomplete(store, folder, error.kind())),
    }
}

pub(super) fn incomplete(store: &Store, place: &Address, why: impl Display) -> Error {
    let message = format!("cannot export {}: {why}", store.show(place));
    Error::new(
        Code::Io,
        message,
        "nothing was written; mend that, or leave it out in .vikingignore",
    )
}
