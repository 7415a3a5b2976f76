//! `.origins.jsonl`: where the files that `add` put in a folder came from.
//!
//! It has a line for each file, sorted by name, so git merges it by union. Of two lines for one
//! file, the later wins. A line outlives its file, so that a refresh does not bring back what
//! someone deleted. Lines and fields that this release does not know are kept.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Store;
use super::files::{Note, ORIGINS_FILE};
use crate::error::Result;
use crate::markdown::{self, frontmatter};
use crate::uri::Address;

/// The `path` of the line that says that the folder itself is a copy of something.
pub const FOLDER_ITSELF: &str = ".";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The file's name in this folder, or [`FOLDER_ITSELF`].
    pub path: String,
    /// What was given to `add`. It is only data until someone asks for a refresh.
    pub origin: String,
    /// The file's place in that folder, archive or repository; for a picture, its link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Of the bytes at the origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Of the markdown that they were turned into, unless they were copied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub converted_sha256: Option<String>,
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

impl Origin {
    pub fn is_folder(&self) -> bool {
        self.path == FOLDER_ITSELF
    }

    /// One folder can hold copies of several.
    fn key(&self) -> (String, String) {
        (self.path.clone(), if self.is_folder() { self.origin.clone() } else { String::new() })
    }

    /// Gives a note its reason and tags, as if its frontmatter had them.
    fn annotate(&self, note: &mut Note) {
        use frontmatter::Value::{List, Text};
        let frontmatter = &mut note.document.frontmatter;
        if !self.tags.is_empty() {
            let own = frontmatter.list("tags").into_iter().map(str::to_owned);
            let tags = own.chain(self.tags.iter().cloned()).collect();
            frontmatter.fields.insert("tags".to_owned(), List(tags));
        }
        if let Some(reason) = &self.reason {
            frontmatter.fields.entry("reason".to_owned()).or_insert_with(|| Text(reason.clone()));
        }
    }
}

/// The origins of one folder.
#[derive(Debug, Default)]
pub struct Origins {
    known: BTreeMap<(String, String), Origin>,
    unknown: Vec<String>,
}

impl Origins {
    pub fn address(folder: &Address) -> Address {
        folder.join(ORIGINS_FILE)
    }

    /// To change them: a file that is there and cannot be read is an error.
    pub fn read(store: &Store, folder: &Address) -> Result<Self> {
        Ok(Self::parse(&store.read_existing(&Self::address(folder))?.unwrap_or_default()))
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let mut origins = Self::default();
        for line in markdown::decode(bytes).lines().filter(|line| !line.trim().is_empty()) {
            let is_here = |origin: &Origin| {
                let place = Address::root().resolve(&origin.path);
                origin.is_folder()
                    || place.is_ok_and(|it| !it.is_root() && it.name() == origin.path)
            };
            match serde_json::from_str(line).ok().filter(is_here) {
                Some(origin) => origins.set(origin),
                None => origins.unknown.push(line.to_owned()),
            }
        }
        origins
    }

    pub fn iter(&self) -> impl Iterator<Item = &Origin> {
        self.known.values()
    }

    pub fn get(&self, name: &str) -> Option<&Origin> {
        self.known.get(&(name.to_owned(), String::new()))
    }

    pub fn set(&mut self, origin: Origin) {
        self.known.insert(origin.key(), origin);
    }

    pub fn take(&mut self, name: &str) -> Option<Origin> {
        self.known.remove(&(name.to_owned(), String::new()))
    }

    /// The file's content; `None` if it would be empty.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let known = self.iter().filter_map(|origin| serde_json::to_string(origin).ok());
        let text: String = known.chain(self.unknown.iter().cloned()).map(|it| it + "\n").collect();
        (!text.is_empty()).then(|| text.into_bytes())
    }
}

/// Reads origins for many notes in a row, each folder's once. It does not notice later edits.
#[derive(Default)]
pub struct Annotations(Mutex<BTreeMap<Address, Arc<Origins>>>);

impl Annotations {
    /// Gives `note` the reason and tags that it was added with.
    pub fn apply(&self, store: &Store, note: &mut Note) {
        if let Some(origin) = self.of_folder(store, &note.address).get(note.address.name()) {
            origin.annotate(note);
        }
    }

    /// The reason and tags of `file` as one text, to tell when they have changed.
    pub fn fingerprint(&self, store: &Store, file: &Address) -> String {
        let origins = self.of_folder(store, file);
        let parts = origins.get(file.name()).map(|origin| (&origin.reason, &origin.tags));
        parts.map(|parts| format!("{parts:?}")).unwrap_or_default()
    }

    fn of_folder(&self, store: &Store, file: &Address) -> Arc<Origins> {
        let mut folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let read = |folder: &Address| {
            Origins::parse(&store.read_bytes(&Origins::address(folder)).unwrap_or_default()).into()
        };
        folders.entry(file.parent().unwrap_or_default()).or_insert_with_key(read).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_line_wins_and_what_is_unknown_is_kept() {
        let lines = [
            r#"{"path":"b.md","origin":"old"}"#,
            r#"{"path":"../x.md","origin":"o"}"#,
            r#"{"path":"b.md","origin":"new","later":1}"#,
            r#"{"path":"a.md","origin":"o"}"#,
        ];
        let origins = Origins::parse(format!("\u{feff}{}\r\n\r\n", lines.join("\r\n")).as_bytes());
        assert_eq!(origins.iter().count(), 2);
        let expected = [lines[3], lines[2], lines[1], ""].join("\n");
        assert_eq!(origins.bytes(), Some(expected.into_bytes()));
    }
}
