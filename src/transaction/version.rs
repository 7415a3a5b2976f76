//! Telling whether a file or folder is still as it was.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::store::walk::{Stat, means_absent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Version {
    /// The hash of a regular file's bytes.
    Content(u64),
    /// The hash of the name, size and date of each file at or below a path, for what is moved or
    /// removed unread. A move does not change it.
    Listing(u64),
}

impl Version {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::Content(xxh3_64(bytes))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for a writer.
        if !path.symlink_metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Xxh3::new());
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let count = bytes.len();
            file.consume(count);
        }
        Ok(Self::Content(hasher.digest()))
    }

    pub fn of_tree(path: &Path) -> io::Result<Self> {
        let mut hasher = Xxh3::new();
        for entry in walkdir::WalkDir::new(path).follow_root_links(false).sort_by_file_name() {
            let entry =
                entry.map_err(|it| it.into_io_error().unwrap_or(io::ErrorKind::Other.into()))?;
            if !entry.file_type().is_dir() {
                let Stat { size, modified, .. } = Stat::from(&entry.metadata()?);
                (entry.path().strip_prefix(path).ok(), size, modified).hash(&mut hasher);
            }
        }
        Ok(Self::Listing(hasher.digest()))
    }

    /// Whether this is what `path` holds. What cannot be read does not.
    pub fn is_at(self, path: &Path) -> bool {
        let now = match self {
            Self::Content(_) => Self::of_file(path),
            Self::Listing(_) => Self::of_tree(path),
        };
        now.is_ok_and(|now| now == self)
    }
}

/// Whether nothing is at `path`. What cannot be looked at may well be there.
pub(super) fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| means_absent(&error))
}
