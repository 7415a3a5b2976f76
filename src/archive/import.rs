//! `import`: merges an export or an OpenViking pack into the store, by address.
//!
//! The archive is read twice: once to check all of it, and once to write. Each file is written in
//! one step and nothing is deleted, so an import that was killed is finished by running it again.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::inspect::Inspected;
use super::manifest::{self, Contents};
use super::unpack::{self, Member, Names};
use super::{LIMITS, inspect, ovpack};
use crate::error::{Code, Error, IoContext, Result};
use crate::layers::{self, Layer, sidecar};
use crate::report::Task;
use crate::store::config::Config;
use crate::store::files::{make_executable, owner_of_sidecar};
use crate::store::{CONFIG_FILE, Node, Store};
use crate::uri::Address;
use crate::{hash, markdown};

#[derive(Clone, Copy, Debug, Default)]
pub struct Import {
    /// Replaces the files that differ, except `viking.toml`.
    pub overwrite: bool,
    pub dry_run: bool,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub results: Vec<Merged>,
    truncated: bool,
}

#[derive(Debug, Serialize)]
pub struct Merged {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Merge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Merge {
    /// The store has another version, which stays.
    Differs,
    Update,
    Create,
    Keep,
}

/// An archive that holds what its manifest says.
struct Checked {
    contents: Contents,
    /// The folder of the archive that holds the files, and where that is in the store.
    folder: Address,
    root: Address,
    /// Sidecars made of a pack's summaries.
    made: Vec<Member>,
}

impl Checked {
    fn address(&self, member: &Address) -> Option<Address> {
        let is_below = self.folder.contains(member) && *member != self.folder;
        is_below.then(|| self.root.join(&member.relative_to(&self.folder)))
    }
}

pub fn import(store: &Store, archive: &Path, options: Import) -> Result<Imported> {
    store.require_deliberate_root()?;
    let checked = check(store, archive)?;
    let places = checked.contents.keys().filter_map(|member| checked.address(member));
    let places: Vec<Address> =
        places.chain(checked.made.iter().map(|it| it.path.clone())).collect();
    places.iter().try_for_each(|place| require_room(store, place))?;

    let _lock = (!options.dry_run).then(|| store.lock()).transpose()?;
    // Only sidecars that were here are kept current. Those that arrive stay as they were exported.
    let mut summarised: BTreeSet<Address> = places.iter().flat_map(Address::ancestors).collect();
    summarised.retain(|folder| layers::is_summarised(store, folder));
    let mut results = Vec::new();
    let mut take = |member: Member| {
        store.reporter().progress(Task::Write, results.len() as u64, places.len() as u64);
        let action = merge(store, &member, options)?;
        results.push(Merged { address: member.path, action });
        Ok(())
    };
    unpack::for_each(archive, LIMITS, Names::Exact, |member| {
        if checked.contents.get(&member.path).is_none_or(|it| it.1 != hash::sha256(&member.bytes)) {
            return Err(manifest::damaged(archive, "it changed while it was being read"));
        }
        checked.address(&member.path).map_or(Ok(()), |path| take(Member { path, ..member }))
    })?;
    checked.made.into_iter().try_for_each(take)?;
    if !options.dry_run {
        let is_kept_current =
            |place: &&Address| place.ancestors().any(|it| summarised.contains(&it));
        let changed =
            results.iter().filter(|it| matches!(it.action, Merge::Create | Merge::Update));
        let changed = changed.map(|it| &it.address).filter(is_kept_current);
        layers::refresh(store, &changed.cloned().collect::<Vec<_>>())?;
    }
    results.sort_by(|a, b| a.address.cmp(&b.address));
    Ok(Imported { results, truncated: false })
}

fn check(store: &Store, archive: &Path) -> Result<Checked> {
    let Inspected { contents, folder, pack } = inspect(archive)?;
    if let Some(pack) = pack {
        return check_pack(store, pack, contents);
    }
    // Settings that cannot be read would lock everyone out of the store.
    let settings = folder.join(CONFIG_FILE);
    if !store.root().join(CONFIG_FILE).exists() {
        unpack::for_each(archive, LIMITS, Names::Exact, |member| {
            if member.path == settings {
                Config::from_text(
                    &archive.join(settings.as_str()),
                    &markdown::decode(&member.bytes),
                )?;
            }
            Ok(())
        })?;
    }
    Ok(Checked { contents, folder, root: Address::root(), made: Vec::new() })
}

fn check_pack(store: &Store, pack: ovpack::Pack, contents: Contents) -> Result<Checked> {
    let root = store.address(&Address::parse(&pack.root)?.uri())?;
    let made = pack.summaries.into_iter().filter_map(|(file, summary)| {
        let name = sidecar::address(&Node::file(file), Layer::Abstract);
        let is_new = !contents.contains_key(&pack.folder.join(name.as_str()));
        let bytes = sidecar::with_written(b"", &markdown::conversation::printable(&summary))?;
        is_new.then(|| Member { path: root.join(name.as_str()), bytes, executable: false })
    });
    let made = made.collect();
    let checked = Checked { contents, folder: pack.folder, root, made };
    let mut places = checked.contents.keys().filter_map(|member| checked.address(member));
    match places.find(is_settings) {
        Some(place) => Err(Error::new(
            Code::InvalidInput,
            format!("the pack holds {place}, which is a store's own"),
            "remove that file in OpenViking, and export again",
        )),
        None => Ok(checked),
    }
}

fn is_settings(address: &Address) -> bool {
    address.as_str().eq_ignore_ascii_case(CONFIG_FILE)
}

/// Fails if no file can be at `place`.
fn require_room(store: &Store, place: &Address) -> Result<()> {
    store.refuse_links(place)?;
    let is_file = |address: &Address| store.path(address).metadata().ok().map(|it| it.is_file());
    let blocker = (is_file(place) == Some(false)).then(|| place.clone());
    match blocker.or_else(|| place.ancestors().find(|above| is_file(above) == Some(true))) {
        Some(blocker) => Err(Error::new(
            Code::Conflict,
            format!("cannot import {place}: {} is in the way", store.show(&blocker)),
            "move it with `viking mv`, and import again",
        )),
        None => Ok(()),
    }
}

fn merge(store: &Store, member: &Member, options: Import) -> Result<Merge> {
    let Member { path: address, bytes, executable } = member;
    let path = store.path(address);
    let is_summary = owner_of_sidecar(address).is_some();
    let action = match path.metadata() {
        Err(_) => Merge::Create,
        Ok(file) => {
            // Sizes alone would tell a checkout with CRLF from the same text.
            let may_match = is_summary || file.len() <= 2 * bytes.len() as u64;
            let old = may_match.then(|| std::fs::read(&path).at("read", &path)).transpose()?;
            match old {
                Some(old) if is_same(&old, bytes) => Merge::Keep,
                // Generated lines follow from the notes, so only what was written counts.
                Some(old) if is_summary && sidecar::covers(&old, bytes) => Merge::Keep,
                Some(old) if is_summary && sidecar::covers(bytes, &old) => Merge::Update,
                _ if options.overwrite && !is_settings(address) => Merge::Update,
                _ => Merge::Differs,
            }
        }
    };
    if matches!(action, Merge::Create | Merge::Update) && !options.dry_run {
        store.write(address, bytes)?;
    }
    if *executable && action != Merge::Differs && !options.dry_run {
        make_executable(&path).at("write", &path)?;
    }
    Ok(action)
}

/// Whether two files differ in no more than the line ends that git may have changed.
fn is_same(a: &[u8], b: &[u8]) -> bool {
    let texts = || str::from_utf8(a).ok().zip(str::from_utf8(b).ok());
    a == b || texts().is_some_and(|(a, b)| a.replace("\r\n", "\n") == b.replace("\r\n", "\n"))
}
