//! Putting skills into a store.
//!
//! A skill is written whole in the work folder and then changes places with the old one, so a
//! reader or a crash sees one version or the other. Where the file system cannot exchange folders,
//! two renames go through the journal.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Skill;
use super::source::{self, Bundle};
use crate::archive::unpack::{self, Limits, Member};
use crate::edit::{self, Action};
use crate::error::{Code, Error, IoContext, Result};
use crate::store::files::is_sidecar;
use crate::store::journal::{self, Step};
use crate::store::layout::SKILL_FILE;
use crate::store::lock::work_folder;
use crate::store::{Node, Store, durable};
use crate::uri::Address;

/// An installed skill that has outgrown this differs from any that can be added.
const COMPARED: Limits = Limits { files: 2000, total_mb: 10, file_mb: 10 };

/// What became of one skill.
#[derive(Debug, Serialize)]
pub struct Added {
    #[serde(flatten)]
    pub skill: Skill,
    pub action: Action,
    pub files: usize,
}

/// Adds or replaces the skills in `sources`, each in a folder of its name under `shelf`.
pub fn add(
    store: &Store,
    sources: &[PathBuf],
    shelf: &Address,
    dry_run: bool,
) -> Result<Vec<Added>> {
    store.require_deliberate_root()?;
    let sources: Vec<PathBuf> = sources.iter().map(|path| store.env().cwd.join(path)).collect();
    let bundles = source::read(&sources)?;
    let folders: Vec<Address> = bundles.iter().map(|bundle| shelf.join(&bundle.name)).collect();
    for folder in &folders {
        store.refuse_links(folder)?;
        edit::require_place(store, &Node::file(folder.join(SKILL_FILE)))?;
        if store.holds_files(folder) && !store.path(folder).join(SKILL_FILE).exists() {
            let message = format!("{} exists and is not a skill", store.show(folder));
            return Err(Error::new(Code::Conflict, message, "move it, or choose another --to"));
        }
    }
    let lock = if dry_run { None } else { Some(store.lock()?) };
    let mut added = Vec::new();
    for (bundle, folder) in bundles.iter().zip(&folders) {
        let path = store.path(folder);
        let action = match path.exists() {
            true if is_installed(bundle, &path) => Action::Keep,
            true => Action::Update,
            false => Action::Create,
        };
        if let Some(lock) = lock.as_ref().filter(|_| action != Action::Keep) {
            install(store, bundle, folder)?;
            store.sweep(lock);
        }
        let skill = Skill::new(folder.clone(), &bundle.text);
        added.push(Added { skill, action, files: bundle.files.len() });
    }
    if !dry_run {
        edit::refresh(store, folders.iter())?;
    }
    Ok(added)
}

/// Sidecars do not count, since viking adds them itself.
fn is_installed(bundle: &Bundle, folder: &Path) -> bool {
    let counts = |file: &&Member| !is_sidecar(file.path.name());
    unpack::read_folder(folder, COMPARED).is_ok_and(|mut old| {
        old.sort_by(|a, b| a.path.cmp(&b.path));
        old.iter().filter(counts).eq(bundle.files.iter().filter(counts))
    })
}

/// The caller holds the store's lock.
fn install(store: &Store, bundle: &Bundle, folder: &Address) -> Result<()> {
    let (new, old) = (work_folder().join("new-skill"), work_folder().join("old-skill"));
    for member in &bundle.files {
        let path = store.path(&new).join(member.path.as_str());
        durable::create(&path, &member.bytes, member.executable)
            .at("write", &store.path(folder))?;
    }
    let arrive = Step::Rename { from: new.clone(), to: folder.clone() };
    if !store.path(folder).exists() {
        journal::run(store, &[arrive])
    } else if store.exchange(&new, folder)? {
        Ok(())
    } else {
        journal::run(store, &[Step::Rename { from: folder.clone(), to: old }, arrive])
    }
}
