//! Putting skills into a store.
//!
//! All the skills of one command are one transaction. A skill that is replaced keeps the hidden and
//! ignored files that someone put in its folder.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::Skill;
use super::source::{self, Bundle};

use crate::archive::unpack::Member;
use crate::edit::{self, Action};
use crate::error::{Code, Error, Result};
use crate::store::attributes::is_executable;
use crate::store::files::{is_sidecar, owner_of_sidecar};

use crate::store::layout::SKILL_FILE;
use crate::store::{Node, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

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
    let mut tx = Transaction::begin(store, Run::dry_if(dry_run))?;
    let mut added = Vec::new();
    for (bundle, folder) in bundles.iter().zip(folders) {
        let action = install(&mut tx, bundle, &folder)?;
        let skill = Skill::new(folder, &bundle.text);
        added.push(Added { skill, action, files: bundle.files.len() });
    }
    tx.commit().map(|_| added)
}

fn install(tx: &mut Transaction, bundle: &Bundle, folder: &Address) -> Result<Action> {
    let store = tx.store();
    let files: Vec<_> = bundle.files.iter().map(|it| (folder.join(it.path.as_str()), it)).collect();
    let wanted: BTreeSet<&Address> = files.iter().map(|(address, _)| address).collect();
    let needed: BTreeSet<Address> = wanted.iter().flat_map(|file| file.and_ancestors()).collect();

    // What the old version has and the new one lacks, with its sidecars.
    let (shown, _) = store.survey(folder);
    let shown: BTreeSet<Address> = shown.into_iter().map(|node| node.address).collect();
    let (mut dropped, mut kept) = (Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(store.path(folder)).min_depth(1).into_iter().flatten() {
        let Some(address) = Address::below(store.root(), entry.path()) else { continue };
        let owner = owner_of_sidecar(&address).unwrap_or_else(|| address.clone());
        let is_dir = entry.file_type().is_dir();
        let is_in_the_way = needed.contains(&address) && is_dir == wanted.contains(&address);
        if is_in_the_way || (!is_dir && shown.contains(&owner) && !needed.contains(&owner)) {
            dropped.push(address);
        } else if !is_dir && !needed.contains(&address) && !is_sidecar(address.name()) {
            kept.push(address);
        }
    }
    // Sidecars do not count, since viking adds them itself.
    let is_in_place = |(address, member): &(Address, &Member)| {
        let has_mode = |file| is_executable(&file) == member.executable || cfg!(windows);
        is_sidecar(address.name())
            || (store.read_bytes(address).is_ok_and(|old| old == member.bytes)
                && store.path(address).metadata().is_ok_and(has_mode))
    };
    if dropped.is_empty() && files.iter().all(is_in_place) {
        return Ok(Action::Keep);
    }

    edit::refuse_repository(store, folder)?;
    for address in &dropped {
        tx.remove(address)?;
        address.ancestors().take_while(|it| it != folder).for_each(|it| tx.remove_if_empty(&it));
    }
    for (address, member) in &files {
        tx.write(address, member.bytes.clone())?;
        tx.set_executable(address, member.executable);
        if bundle.is_private(store, &member.path) {
            tx.keep_private(address);
        }
    }
    let reporter = store.reporter();
    for file in dropped.iter().filter(|file| !is_sidecar(file.name())) {
        reporter.warn(format!("this removes {}, which the new version lacks", store.show(file)));
    }
    if let Some(file) = kept.first() {
        reporter.warn(format!("kept hidden or ignored files, such as {}", store.show(file)));
    }
    Ok(if store.path(folder).exists() { Action::Update } else { Action::Create })
}
