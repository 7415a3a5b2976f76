//! Tying a memory to a file, a definition or a section, by a hash of its tokens.
//!
//! A commit's id would break on a rebase, and a hash of the bytes on every run of a formatter.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::code::{Language, tokens};
use crate::hash::short_hash;
use crate::markdown::{self, Document, LineIndex, Lines, anchors};
use crate::store::is_reserved;
use crate::uri::Address;

const HASH_DIGITS: usize = 12;
/// A larger file is data, and would be read whenever its memory is served.
pub const MAX_ANCHORED_MB: u64 = 4;

/// Written as `src/db.rs#connect@3fa9c1d2e4b5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    /// From the top of the work tree.
    pub file: Address,
    /// A definition or a heading.
    pub name: Option<String>,
    hash: String,
}

impl Anchor {
    /// One for the text as it is now below `top`; `None` if there is no such text.
    pub fn new(top: &Path, file: Address, name: Option<String>) -> Option<Self> {
        let hash = Anchored::read(top, &file)?.hash(name.as_deref())?;
        Some(Self { file, name, hash })
    }

    /// The same place, as it is now.
    pub fn renewed(&self, top: &Path) -> Option<Self> {
        Self::new(top, self.file.clone(), self.name.clone())
    }

    /// What has become of its text, if anything.
    pub fn change(&self, top: &Path) -> Option<&'static str> {
        match self.renewed(top) {
            None => Some("is gone"),
            Some(now) => (now.hash != self.hash).then_some("has changed"),
        }
    }

    /// The path and the name, without the hash.
    pub fn place(&self) -> String {
        self.name.iter().fold(self.file.to_string(), |file, name| format!("{file}#{name}"))
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.as_str().replace('%', "%25").replace('#', "%23");
        let name = self.name.as_ref().map(|name| format!("#{name}")).unwrap_or_default();
        write!(f, "{file}{name}@{}", self.hash)
    }
}

impl FromStr for Anchor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let is_hash =
            |it: &str| it.len() == HASH_DIGITS && it.bytes().all(|b| b.is_ascii_hexdigit());
        let (place, hash) = text.rsplit_once('@').filter(|(_, hash)| is_hash(hash)).ok_or(())?;
        let (file, name) = place.split_once('#').map_or((place, None), |it| (it.0, Some(it.1)));
        let file = Address::root().resolve(&file.replace("%23", "#").replace("%25", "%"));
        Ok(Self { file: file.map_err(drop)?, name: name.map(str::to_owned), hash: hash.to_owned() })
    }
}

impl Serialize for Anchor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.place())
    }
}

/// A file that anchors may point into.
pub struct Anchored {
    file: Address,
    text: String,
}

impl Anchored {
    /// `None` unless it is a regular file below `top` that no link leads to.
    pub fn read(top: &Path, file: &Address) -> Option<Self> {
        let path = top.join(file.as_str());
        let entry = path.symlink_metadata().ok().filter(|it| it.len() <= MAX_ANCHORED_MB << 20)?;
        let is_inside = path.canonicalize().ok()? == path && !file.parts().any(is_reserved);
        let bytes = (entry.is_file() && is_inside).then(|| std::fs::read(path))?.ok()?;
        Some(Self { file: file.clone(), text: markdown::decode(&bytes) })
    }

    /// The lines of each definition or section with this `name`, or of the whole file.
    pub fn parts(&self, name: Option<&str>) -> Vec<Lines> {
        match name {
            None => vec![Lines::new(1, LineIndex::new(&self.text).count().max(1))],
            Some(name) if self.file.is_markdown() => {
                let sections = Document::parse(&self.text).sections().into_iter();
                let named = sections.filter(|it| anchors::key(&it.heading) == anchors::key(name));
                named.map(|section| section.lines).collect()
            }
            Some(name) => tokens::definitions(Language::of(&self.file), &self.text, name),
        }
    }

    pub fn text_of(&self, name: Option<&str>) -> String {
        let index = LineIndex::new(&self.text);
        self.parts(name).into_iter().map(|lines| index.slice(lines)).collect()
    }

    fn hash(&self, name: Option<&str>) -> Option<String> {
        let tokens_of = |lines| {
            if ["yml", "yaml"].contains(&&*self.file.extension()) {
                return tokens::of_yaml(LineIndex::new(&self.text).slice(lines));
            } else if !self.file.is_markdown() {
                return tokens::of_code(Language::of(&self.file), &self.text, lines);
            }
            // In prose, marks are only markup.
            let words =
                LineIndex::new(&self.text).slice(lines).split(|c: char| !c.is_alphanumeric());
            words.filter(|word| !word.is_empty()).flat_map(|word| [word, " "]).collect()
        };
        // Moving a definition within its file changes nothing.
        let mut parts: Vec<String> = self.parts(name).into_iter().map(tokens_of).collect();
        parts.sort();
        (!parts.is_empty()).then(|| short_hash(&parts.join("\n"), HASH_DIGITS))
    }
}
