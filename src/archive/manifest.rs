//! The manifest of an export, and the check of an archive against what it promises.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::unpack::Member;
use crate::error::{Code, Error, Result};
use crate::store::Node;
use crate::store::config::FORMAT;
use crate::uri::Address;

pub(super) const NAME: &str = "manifest.json";
/// The folder of the archive that stands for the store's root.
pub(super) const FILES: &str = "files";
const KIND: &str = "viking.export";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    kind: String,
    /// The same number as in `viking.toml`.
    format: u32,
    /// What was asked for, as URIs.
    #[serde(default)]
    scopes: Vec<String>,
    pub files: Vec<Listed>,
}

/// A file as a manifest describes it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Listed {
    pub path: Address,
    pub size: u64,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub git_ignored: bool,
}

/// All that every format's manifest will have.
#[derive(Deserialize)]
struct Version {
    kind: String,
    format: u32,
}

fn version(bytes: &[u8]) -> Option<u32> {
    let Version { kind, format } = serde_json::from_str(&crate::markdown::decode(bytes)).ok()?;
    (kind == KIND).then_some(format)
}

pub(crate) fn is_manifest(member: &Member) -> bool {
    member.path.as_str() == NAME && version(&member.bytes).is_some()
}

impl Manifest {
    pub fn new(scopes: &[Node], files: Vec<Listed>) -> Self {
        let scopes = scopes.iter().map(|scope| scope.address.uri()).collect();
        Self { kind: KIND.to_owned(), format: FORMAT, scopes, files }
    }

    pub fn parse(archive: &Path, bytes: &[u8]) -> Result<Self> {
        match version(bytes) {
            Some(FORMAT) => serde_json::from_str(&crate::markdown::decode(bytes))
                .map_err(|error| damaged(archive, format_args!("in its manifest, {error}"))),
            Some(other) => Err(other_format(archive, other, FORMAT)),
            None => Err(not_an_export(archive)),
        }
    }
}

/// The size and hash of each file that an archive really holds.
pub(super) type Contents = BTreeMap<Address, (u64, String)>;

/// Fails unless the files below `folder` in the archive are exactly those that are listed.
pub(super) fn verify(
    archive: &Path,
    contents: &Contents,
    folder: &Address,
    listed: &[Listed],
) -> Result<()> {
    let mut unlisted: BTreeMap<_, _> =
        contents.iter().filter(|(path, _)| folder.contains(path)).collect();
    for Listed { path, size, sha256, .. } in listed {
        let why = match unlisted.remove(&folder.resolve(path.as_str())?) {
            Some(found) if found.0 == *size && found.1.eq_ignore_ascii_case(sha256) => continue,
            Some(_) => "does not have the size and SHA-256 hash that the manifest gives",
            None => "is in the manifest, and missing from the archive",
        };
        return Err(damaged(archive, format_args!("{path} {why}")));
    }
    match unlisted.keys().next() {
        Some(path) => Err(damaged(archive, format_args!("{path} is not in the manifest"))),
        None => Ok(()),
    }
}

pub(super) fn damaged(archive: &Path, why: impl std::fmt::Display) -> Error {
    let message = format!("refused {}: {why}", archive.display());
    Error::new(Code::InvalidInput, message, "it was damaged or edited; export it again")
}

pub(super) fn other_format(archive: &Path, found: u32, known: u32) -> Error {
    let (age, hint) = match found > known {
        true => ("a newer", "upgrade viking"),
        false => ("an older", "export it again with a current release"),
    };
    let name = archive.display();
    let message = format!("refused {name}: it has {age} format, {found}, and viking reads {known}");
    Error::new(Code::InvalidInput, message, hint)
}

pub(super) fn not_an_export(archive: &Path) -> Error {
    let message = format!("{} has no manifest of viking's or OpenViking's", archive.display());
    Error::new(Code::InvalidInput, message, "bring in any other archive with `viking add`")
}
