//! What becomes of a file when the store and an archive each have a version of it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::layers::sidecar;
use crate::links::relations::{Relation, RelationFile};
use crate::store::CONFIG_FILE;
use crate::store::files::{ORIGINS_FILE, RELATIONS_FILE, owner_of_sidecar};
use crate::store::origins::{Origin, Origins};
use crate::uri::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Merge {
    /// The store has another version, which stays.
    Differs,
    /// It states a value that the store was told to forget, so it is left out.
    Forgotten,
    Update,
    Create,
    Keep,
}

pub(crate) enum Outcome {
    Same,
    /// The store's version stays, though the archive has something that it lacks.
    Ours,
    Theirs,
    Union(Vec<u8>),
}

/// Merges the store's version of a file with the archive's. Where both have the same thing in two
/// ways, the store's stays unless `overwrite`.
pub(crate) fn merge(address: &Address, ours: &[u8], theirs: &[u8], overwrite: bool) -> Outcome {
    let is_summary = owner_of_sidecar(address).is_some();
    match address.name() {
        _ if is_same(ours, theirs) => Outcome::Same,
        RELATIONS_FILE => relations(address, ours, theirs, overwrite),
        ORIGINS_FILE => origins(ours, theirs, overwrite),
        // Generated lines follow from the notes, so only what was written counts.
        _ if is_summary && sidecar::covers(ours, theirs) => Outcome::Same,
        _ if is_summary && sidecar::covers(theirs, ours) => Outcome::Theirs,
        _ if overwrite && !is_settings(address) => Outcome::Theirs,
        _ => Outcome::Ours,
    }
}

pub(super) fn is_settings(address: &Address) -> bool {
    address.as_str().eq_ignore_ascii_case(CONFIG_FILE)
}

/// Whether two files differ in no more than the line ends that git may have changed.
fn is_same(a: &[u8], b: &[u8]) -> bool {
    let texts = || str::from_utf8(a).ok().zip(str::from_utf8(b).ok());
    a == b || texts().is_some_and(|(a, b)| a.replace("\r\n", "\n") == b.replace("\r\n", "\n"))
}

fn relations(address: &Address, ours: &[u8], theirs: &[u8], overwrite: bool) -> Outcome {
    fn by_identity(file: &RelationFile) -> BTreeMap<(&Address, &Address, &str), &Relation> {
        file.entries.iter().map(|entry| (entry.relation.identity(), &entry.relation)).collect()
    }
    let files = [ours, theirs].map(|bytes| RelationFile::parse(address.clone(), bytes.to_vec()));
    let [known, arriving] = files.each_ref().map(by_identity);
    let (mut added, mut conflicts) = (Vec::new(), BTreeMap::new());
    for (identity, relation) in arriving {
        match known.get(&identity) {
            None => added.push(relation.clone()),
            Some(own) if *own != relation => _ = conflicts.insert(identity, relation),
            Some(_) => {}
        }
    }
    if added.is_empty() && (conflicts.is_empty() || !overwrite) {
        return if conflicts.is_empty() { Outcome::Same } else { Outcome::Ours };
    }
    let chosen = |own: &Relation| match conflicts.get(&own.identity()) {
        Some(other) if overwrite => Some(Relation::clone(other)),
        _ => Some(own.clone()),
    };
    Outcome::Union(files[0].edited(&files[0].folder(), chosen, &added).unwrap_or_default())
}

fn origins(ours: &[u8], theirs: &[u8], overwrite: bool) -> Outcome {
    let (mut known, arriving) = (Origins::parse(ours), Origins::parse(theirs));
    let before = known.bytes();
    let conflicts =
        |known: &Origins, origin: &Origin| known.get(&origin.path).is_some_and(|own| own != origin);
    for origin in arriving.iter() {
        if overwrite || !conflicts(&known, origin) {
            known.set(origin.clone());
        }
    }
    match known.bytes() {
        Some(union) if Some(&union) != before.as_ref() => Outcome::Union(union),
        _ if arriving.iter().any(|origin| conflicts(&known, origin)) => Outcome::Ours,
        _ => Outcome::Same,
    }
}
