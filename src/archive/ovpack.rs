//! OpenViking's `.ovpack`: a zip of `NAME/files/…`, with a manifest and index records beside them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::manifest::{self, Contents, Listed};
use crate::error::Result;
use crate::uri::Address;

const FORMAT: u32 = 3;
const OWN_FOLDER: &str = "_ovpack";
const MANIFEST: &str = "manifest.json";
const RECORDS: &str = "index_records.jsonl";

#[derive(Deserialize)]
struct Manifest {
    root: Root,
    entries: Vec<Entry>,
    #[serde(default)]
    index: Index,
}

#[derive(Deserialize)]
struct Root {
    uri: String,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Entry {
    File(Listed),
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
struct Index {
    records: Option<Hashed>,
}

#[derive(Deserialize)]
struct Hashed {
    sha256: String,
}

#[derive(Deserialize)]
struct Record {
    path: Address,
    #[serde(default)]
    scalars: Scalars,
}

#[derive(Default, Deserialize)]
struct Scalars {
    #[serde(rename = "abstract")]
    summary: Option<String>,
}

/// A pack that holds what its manifest says.
pub(super) struct Pack {
    /// The folder of the archive that holds the files.
    pub folder: Address,
    /// The URI that this folder had.
    pub root: String,
    /// The summaries of files, by their paths in that folder. Those of folders are sidecars already.
    pub summaries: BTreeMap<Address, String>,
}

/// Whether [`read`] needs the bytes of this member.
pub(super) fn is_description(path: &Address) -> bool {
    matches!(path.parts().collect::<Vec<_>>()[..], [_, OWN_FOLDER, MANIFEST | RECORDS])
}

/// `None` if the archive is no pack.
pub(super) fn read(
    archive: &Path,
    contents: &Contents,
    descriptions: &BTreeMap<Address, Vec<u8>>,
) -> Result<Option<Pack>> {
    let found =
        descriptions.iter().find(|(path, _)| is_description(path) && path.name() == MANIFEST);
    let Some((path, bytes)) = found else { return Ok(None) };
    let own = path.parent().unwrap_or_default();
    let malformed = |error| manifest::damaged(archive, format_args!("in its manifest, {error}"));
    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }
    let Version { format_version } = serde_json::from_slice(bytes).map_err(malformed)?;
    if format_version != FORMAT {
        return Err(manifest::other_format(archive, format_version, FORMAT));
    }
    let Manifest { root, entries, index } = serde_json::from_slice(bytes).map_err(malformed)?;
    let files = entries.into_iter().filter_map(|entry| match entry {
        Entry::File(file) => Some(file),
        Entry::Other => None,
    });
    let folder = own.parent().unwrap_or_default().join("files");
    manifest::verify(archive, contents, &folder, &files.collect::<Vec<_>>())?;

    let records = own.join(RECORDS);
    let hash = contents.get(&records).map(|(_, hash)| hash);
    if index.records.is_some_and(|listed| hash != Some(&listed.sha256.to_lowercase())) {
        return Err(manifest::damaged(archive, format_args!("{RECORDS} has a wrong hash")));
    }
    let lines =
        descriptions.get(&records).into_iter().flat_map(|it| it.split(|&byte| byte == b'\n'));
    let summaries = lines.filter_map(|line| {
        let Record { path, scalars } = serde_json::from_slice(line).ok()?;
        let summary = scalars.summary.filter(|text| !text.trim().is_empty())?;
        contents.contains_key(&folder.resolve(path.as_str()).ok()?).then_some((path, summary))
    });
    Ok(Some(Pack { summaries: summaries.collect(), folder, root: root.uri }))
}
