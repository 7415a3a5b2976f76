//! The check of a whole archive against its manifest, before any of it is used.

use std::collections::BTreeMap;
use std::path::Path;

use super::manifest::{self, Contents, Manifest};
use super::unpack::{self, Member, Names};
use super::{LIMITS, ovpack};
use crate::error::Result;
use crate::hash;
use crate::uri::Address;

/// An export or a pack that holds what its manifest says.
pub(crate) struct Inspected {
    pub(super) contents: Contents,
    /// The folder of the archive that holds the files.
    pub(super) folder: Address,
    /// `None` for an export.
    pub(super) pack: Option<ovpack::Pack>,
}

pub(crate) fn inspect(archive: &Path) -> Result<Inspected> {
    let (mut contents, mut descriptions) = (Contents::new(), BTreeMap::new());
    let own = Address::root().join(manifest::NAME);
    unpack::for_each(archive, LIMITS, Names::Exact, |Member { path, bytes, .. }| {
        contents.insert(path.clone(), (bytes.len() as u64, hash::sha256(&bytes)));
        // Of many packs in one archive, only one is read, and so held.
        if path == own || (ovpack::is_description(&path) && descriptions.len() < 4) {
            descriptions.insert(path, bytes);
        }
        Ok(())
    })?;
    let Some(bytes) = descriptions.get(&own) else {
        let pack = ovpack::read(archive, &contents, &descriptions)?;
        let pack = pack.ok_or_else(|| manifest::not_an_export(archive))?;
        return Ok(Inspected { contents, folder: pack.folder.clone(), pack: Some(pack) });
    };
    let folder = Address::root().join(manifest::FILES);
    manifest::verify(archive, &contents, &folder, &Manifest::parse(archive, bytes)?.files)?;
    if let Some(stray) = contents.keys().find(|path| **path != own && !folder.contains(path)) {
        return Err(manifest::damaged(archive, format_args!("{stray} is not in the manifest")));
    }
    Ok(Inspected { contents, folder, pack: None })
}
