//! The check of a whole archive against its manifest, before any of it is used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::manifest::{self, Contents, Manifest};
use super::unpack::{self, Member, Names};
use super::{LIMITS, ovpack};
use crate::error::Result;
use crate::hash;
use crate::store::CONFIG_FILE;
use crate::uri::Address;

/// An export or a pack that holds what its manifest says.
pub(crate) struct Inspected {
    pub(super) contents: Contents,
    /// The folder of the archive that holds the files.
    pub(super) folder: Address,
    /// `None` for an export.
    pub(super) pack: Option<ovpack::Pack>,
    /// An export's `viking.toml`.
    pub(super) settings: Option<Vec<u8>>,
    /// The files that git ignored in the exported store.
    pub(super) git_ignored: BTreeSet<Address>,
}

pub(crate) fn inspect(archive: &Path) -> Result<Inspected> {
    let (mut contents, mut descriptions) = (Contents::new(), BTreeMap::new());
    let (own, folder) =
        (Address::root().join(manifest::NAME), Address::root().join(manifest::FILES));
    let (config, mut settings) = (folder.join(CONFIG_FILE), None);
    unpack::for_each(archive, LIMITS, Names::Exact, |Member { path, bytes, .. }| {
        contents.insert(path.clone(), (bytes.len() as u64, hash::sha256(&bytes)));
        // Of many packs in one archive, only one is read, and so held.
        if path == own || (ovpack::is_description(&path) && descriptions.len() < 4) {
            descriptions.insert(path, bytes);
        } else if path == config {
            settings = Some(bytes);
        }
        Ok(())
    })?;
    let Some(bytes) = descriptions.get(&own) else {
        let pack = ovpack::read(archive, &contents, &descriptions)?;
        let pack = pack.ok_or_else(|| manifest::not_an_export(archive))?;
        let (folder, git_ignored) = (pack.folder.clone(), BTreeSet::new());
        return Ok(Inspected { contents, folder, pack: Some(pack), settings: None, git_ignored });
    };
    let listed = Manifest::parse(archive, bytes)?.files;
    manifest::verify(archive, &contents, &folder, &listed)?;
    if let Some(stray) = contents.keys().find(|path| **path != own && !folder.contains(path)) {
        return Err(manifest::damaged(archive, format_args!("{stray} is not in the manifest")));
    }
    let git_ignored = listed.into_iter().filter(|it| it.git_ignored).map(|it| it.path).collect();
    Ok(Inspected { contents, folder, pack: None, settings, git_ignored })
}
