//! What a member's name and size must be for it to be handed over.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Limits, Member, Names};
use crate::archive::manifest;
use crate::error::{Code, Error, Result};
use crate::links::fold;
use crate::store::is_reserved;
use crate::uri::Address;

/// The longest name that common file systems take, and a generous path.
const NAME_BYTES: usize = 255;
const PATH_BYTES: usize = 1024;

/// The rules that every member passes, whatever it comes from.
pub(super) struct Validator<'a> {
    source: &'a Path,
    pub limits: Limits,
    names: Names,
    entries: usize,
    files: usize,
    bytes: u64,
    /// Whether each path so far is a folder, in the form that a case-blind file system compares.
    seen: FxHashMap<String, bool>,
}

impl<'a> Validator<'a> {
    pub fn new(source: &'a Path, limits: Limits, names: Names) -> Self {
        Self { source, limits, names, entries: 0, files: 0, bytes: 0, seen: FxHashMap::default() }
    }

    /// Folders and macOS's own entries are no files, yet must not be free.
    pub fn most_entries(&self) -> usize {
        self.limits.files.saturating_mul(4)
    }

    pub fn folder(&mut self, name: &[u8]) -> Result<()> {
        self.address(name).map(drop)
    }

    /// `None` for the files that macOS leaves in folders and archives.
    pub fn file(
        &mut self,
        name: &[u8],
        size: u64,
        mode: Option<u32>,
        content: impl Read,
    ) -> Result<Option<Member>> {
        let path = self.address(name)?;
        if is_macos_metadata(&path) {
            tracing::debug!(%path, "skipped: macOS left it in the archive");
            return Ok(None);
        }
        let mut claim = |path: &Address, is_folder: bool| {
            let key = match self.names {
                Names::Portable => fold(path.as_str()).to_string(),
                Names::Exact => path.as_str().to_owned(),
            };
            let earlier = self.seen.insert(key, is_folder);
            earlier.is_none_or(|was_folder| was_folder && is_folder)
        };
        if path.is_root()
            || !claim(&path, false)
            || !path.ancestors().all(|above| claim(&above, true))
        {
            return Err(self.refuse(name, "is a duplicate of another name, letter case aside"));
        }
        self.files += 1;
        if self.files > self.limits.files {
            return Err(self.too_many());
        }
        // A header that owns up to too much is believed at once. One that claims less is not.
        self.require_room(size)?;
        let (most, mut bytes) = (self.limits.file_mb.min(self.limits.total_mb) << 20, Vec::new());
        content.take(most + 1).read_to_end(&mut bytes).map_err(|error| self.damaged(error))?;
        self.require_room(bytes.len() as u64)?;
        self.bytes += bytes.len() as u64;
        let mode = mode.unwrap_or(0o644);
        let (executable, private) = (mode & 0o100 != 0, mode & 0o004 == 0);
        Ok(Some(Member { path, bytes, executable, private, modified: None }))
    }

    fn require_room(&self, size: u64) -> Result<()> {
        if self.bytes.saturating_add(size) > self.limits.total_mb << 20 {
            Err(self.too_large())
        } else if size > self.limits.file_mb << 20 {
            Err(self.over(format!("{} MB in one file", self.limits.file_mb)))
        } else {
            Ok(())
        }
    }

    fn address(&mut self, name: &[u8]) -> Result<Address> {
        self.entries += 1;
        if self.entries > self.most_entries() {
            return Err(self.too_many());
        }
        let Ok(text) = str::from_utf8(name) else { return Err(self.refuse(name, "is not UTF-8")) };
        match (fault_in_name(text, self.names), self.names) {
            (Some(fault), _) => Err(self.refuse(name, fault)),
            (None, Names::Portable) => Address::root().resolve(&text.replace('\\', "/")),
            (None, Names::Exact) => Address::root().resolve(text),
        }
    }

    pub fn refuse(&self, name: &[u8], fault: &str) -> Error {
        let name = String::from_utf8_lossy(&name[..name.len().min(NAME_BYTES)]);
        self.unsafe_because(format!("{name:?} {fault}"))
    }

    pub fn unsafe_because(&self, why: String) -> Error {
        let message = format!("refused {}: {why}", self.source.display());
        Error::new(Code::InvalidInput, message, "remove or rename that entry, and try again")
    }

    pub fn damaged(&self, why: impl std::fmt::Display) -> Error {
        let message = format!("cannot unpack {}: {why}", self.source.display());
        Error::new(Code::InvalidInput, message, "get a whole copy that is not encrypted")
    }

    fn too_many(&self) -> Error {
        self.over(format!("{} files", self.limits.files))
    }

    pub fn too_large(&self) -> Error {
        self.over(format!("{} MB", self.limits.total_mb))
    }

    fn over(&self, limit: String) -> Error {
        let message = format!("{} holds more than {limit}", self.source.display());
        Error::new(Code::TooLarge, message, "leave out what is not needed, or split it")
    }
}

/// What macOS leaves in folders and archives.
fn is_macos_metadata(path: &Address) -> bool {
    path.parts().any(|part| ["__MACOSX", ".DS_Store"].contains(&part))
        || path.name().starts_with("._")
}

/// Why an archive could not hold a store's file under its own name.
pub(in crate::archive) fn fault_in_exact_name(path: &Address) -> Option<&'static str> {
    let inside = format!("{}/{path}", manifest::FILES);
    fault_in_name(&inside, Names::Exact)
        .or(is_macos_metadata(path).then_some("is one of macOS's own"))
}

/// Some Windows programs part folders with backslashes, and Windows obeys them.
fn fault_in_name(name: &str, names: Names) -> Option<&'static str> {
    let any = |test: fn(&str) -> bool| name.split(['/', '\\']).any(test);
    let is_portable = names == Names::Portable;
    let has_drive = |part: &str| part.get(1..2) == Some(":");
    if name.starts_with(['/', '\\']) || has_drive(name) || (is_portable && any(has_drive)) {
        Some("is an absolute path")
    } else if any(|part| part == "..") {
        Some("leads out of its folder")
    } else if any(|part| is_reserved(part.trim_end_matches(['.', ' ']))) {
        Some("is in a folder of git's or viking's own")
    } else if name.contains(|c: char| c == '\0' || (is_portable && c.is_control())) {
        Some("has a control character")
    } else if name.len() > PATH_BYTES || any(|part| part.len() > NAME_BYTES) {
        Some("is too long")
    } else {
        None
    }
}
