//! The kinds of file in a store, and reading one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::walk::{SkipReason, Skipped, Stat};
use super::{Store, durable, openviking};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::raw::RawText;
use crate::markdown::{self, Document};
use crate::uri::Address;

/// The name of a folder's L0, and the ending of a file's.
pub const ABSTRACT_FILE: &str = ".abstract.md";
/// The name of a folder's L1, and the ending of a file's.
pub const OVERVIEW_FILE: &str = ".overview.md";
/// A folder's links.
pub const RELATIONS_FILE: &str = ".relations.jsonl";

/// Where the files of a folder were added from.
pub const ORIGINS_FILE: &str = ".origins.jsonl";
/// The file that tells git how to merge.
pub const ATTRIBUTES_FILE: &str = ".gitattributes";

/// Whether `name` is one of the hidden files that describe a note or a folder.
pub fn is_sidecar(name: &str) -> bool {
    name.starts_with('.')
        && (name.ends_with(ABSTRACT_FILE)
            || name.ends_with(OVERVIEW_FILE)
            || name == RELATIONS_FILE
            || name == ORIGINS_FILE)
}

pub(crate) fn is_picture(file: &Address) -> bool {
    const PICTURES: [&str; 12] =
        ["png", "jpg", "jpeg", "gif", "webp", "svg", "avif", "bmp", "ico", "tif", "tiff", "heic"];
    PICTURES.contains(&file.extension().as_str())
}

/// Whether a file that starts with these bytes is binary, as [`Store::read_text`] judges.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    markdown::decode(&bytes[..bytes.len().min(8000) & !1]).contains('\0')
}

/// The name of the hidden file that belongs to `file` and has this ending.
pub(crate) fn companion(file: &Address, ending: &str) -> Address {
    file.parent().unwrap_or_default().join(&format!(".{}{ending}", file.name()))
}

/// The file or folder that an abstract or overview describes; `None` for any other file.
pub(crate) fn owner_of_sidecar(sidecar: &Address) -> Option<Address> {
    let name = Some(sidecar.name()).filter(|name| name.starts_with('.'))?;
    let rest = name.strip_suffix(ABSTRACT_FILE).or(name.strip_suffix(OVERVIEW_FILE))?;
    sidecar.parent()?.resolve(rest.strip_prefix('.').unwrap_or(rest)).ok()
}

/// A text file, read and parsed.
#[derive(Debug)]
pub struct Note {
    pub address: Address,
    /// The whole file, decoded.
    pub text: String,
    pub document: Document,
}

impl Note {
    pub fn new(address: Address, text: String) -> Self {
        let document = match &address {
            note if note.is_markdown() => Document::parse(&text),
            file if openviking::is_conversation(file) => openviking::conversation(&text),
            _ => Document::plain(&text),
        };
        Self { address, text, document }
    }

    /// The title that the note gives itself, or else its file name.
    pub fn title(&self) -> String {
        let name =
            if self.address.is_markdown() { self.address.stem() } else { self.address.name() };
        self.document.title().unwrap_or_else(|| name.to_owned())
    }
}

impl Store {
    /// The bytes of a regular file within the size limit.
    pub(crate) fn read_bytes(&self, address: &Address) -> Result<Vec<u8>, Skipped> {
        let skip = |reason, message: String| Skipped::new(address.clone(), reason, message);
        let unreadable = |error: io::Error| skip(SkipReason::Unreadable, error.kind().to_string());
        let path = self.path(address);
        if self.is_behind_link(address) {
            return Err(skip(SkipReason::Symlink, "it is behind a symbolic link".to_owned()));
        }
        let file = fs::symlink_metadata(&path).map_err(unreadable)?;
        let limits = &self.config.index;
        if !file.is_file() {
            let reason = if file.is_symlink() { SkipReason::Symlink } else { SkipReason::Special };
            return Err(skip(reason, "it is not a regular file".to_owned()));
        } else if file.len() > limits.max_file_bytes() {
            let size = file.len().div_ceil(1 << 20);
            return Err(skip(
                SkipReason::Oversized,
                format!("it is {size} MB, and index.max_file_mb is {}", limits.max_file_mb),
            ));
        }
        let mut bytes = Vec::with_capacity(file.len() as usize + 1);
        File::open(&path)
            .and_then(|file| file.take(limits.max_file_bytes()).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        Ok(bytes)
    }

    /// Files are read by the thousand from one folder, so each folder is looked at once between walks.
    fn is_behind_link(&self, file: &Address) -> bool {
        let folder = file.parent().unwrap_or_default();
        let known = || self.real_folders.lock().unwrap_or_else(PoisonError::into_inner);
        if known().contains(&folder) {
            return false;
        }
        self.refuse_links(&folder).map(|()| known().insert(folder)).is_err()
    }

    /// The decoded text of a file that is not binary.
    pub(crate) fn read_text(&self, address: &Address) -> Result<String, Skipped> {
        let text = markdown::decode(&self.read_bytes(address)?);
        self.refuse_unparsable(address, &text).map(|()| text)
    }

    /// A file that is not binary, in the form that can be edited.
    pub(crate) fn read_raw(&self, address: &Address) -> Result<RawText, Skipped> {
        let raw = RawText::new(self.read_bytes(address)?);
        self.refuse_unparsable(address, raw.text()).map(|()| raw)
    }

    fn refuse_unparsable(&self, address: &Address, text: &str) -> Result<(), Skipped> {
        refuse_binary(address, text)?;
        let most = self.config.index.max_marks();
        if text.len() as u64 <= most || markdown::limits::marks(text) as u64 <= most {
            return Ok(());
        }
        let message = format!(
            "it has over {most} line ends and punctuation marks, the most that index.max_file_mb allows"
        );
        Err(Skipped::new(address.clone(), SkipReason::Oversized, message))
    }

    pub(crate) fn read_raw_or_warn(&self, address: &Address) -> Option<RawText> {
        self.read_raw(address).inspect_err(|skipped| self.warn_skipped(skipped)).ok()
    }

    pub(crate) fn read_note(&self, address: &Address) -> Result<Note, Skipped> {
        Ok(Note::new(address.clone(), self.read_text(address)?))
    }

    /// The error for a file that a command was asked for by name and cannot read.
    pub(crate) fn cannot_read(&self, skipped: &Skipped) -> Error {
        let (code, hint) = match skipped.reason {
            SkipReason::Oversized => {
                (Code::TooLarge, "split the file, or raise index.max_file_mb in viking.toml")
            }
            SkipReason::Unreadable => (Code::Io, "check its permissions"),
            _ => (Code::InvalidInput, "viking reads regular text files in UTF-8 or UTF-16"),
        };
        Error::new(
            code,
            format!("cannot read {}: {}", self.show(&skipped.path), skipped.message),
            hint,
        )
    }

    /// The bytes of a file that is about to be edited; `None` if there is no such file.
    pub(crate) fn read_existing(&self, address: &Address) -> Result<Option<Vec<u8>>> {
        self.refuse_links(address)?;
        if !self.path(address).exists() {
            return Ok(None);
        }
        self.read_bytes(address).map(Some).map_err(|skipped| self.cannot_read(&skipped))
    }

    /// Whether something stands in the way of renaming `from` to `to`. On macOS and Windows, a name
    /// that differs only in case is the same file, so there the folder's listing decides.
    pub(crate) fn is_taken(&self, from: &Address, to: &Address) -> bool {
        let stat =
            |address| fs::symlink_metadata(self.path(address)).ok().map(|file| Stat::from(&file));
        let there = stat(to);
        if from == to || there.is_none() || there != stat(from) {
            return there.is_some();
        }
        let entries = self.path(&to.parent().unwrap_or_default()).read_dir();
        entries.into_iter().flatten().flatten().any(|entry| entry.file_name() == to.name())
    }

    /// Makes a folder at the root that ignores itself in git, and returns its path.
    pub(crate) fn private_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = Address::root().join(name);
        self.refuse_links(&folder)?;
        let ignore = folder.join(".gitignore");
        self.refuse_links(&ignore)?;
        let path = self.path(&ignore);
        // Written in place, since a draft left by a crash would be one that git does not ignore.
        if !self.read_bytes(&ignore).is_ok_and(|rules| rules == b"*\n") {
            durable::create_folder(&self.path(&folder))
                .and_then(|()| fs::write(&path, "*\n"))
                .at("write", &path)?;
        }
        Ok(self.path(&folder))
    }
}

/// Applies git's test for a binary file.
fn refuse_binary(address: &Address, text: &str) -> Result<(), Skipped> {
    if memchr::memchr(0, &text.as_bytes()[..text.len().min(8000)]).is_none() {
        return Ok(());
    }
    let message = "it is binary, or UTF-16 without a byte order mark";
    Err(Skipped::new(address.clone(), SkipReason::Binary, message))
}

/// Opens, or creates, a file that exists only to be locked.
pub(crate) fn lock_file(path: &Path) -> Result<File> {
    File::options().create(true).truncate(false).write(true).open(path).at("open", path)
}

/// Locks `file`, unless another process has it for longer than `patience`.
pub(crate) fn lock_within(file: &File, patience: std::time::Duration) -> bool {
    let began = std::time::Instant::now();
    while file.try_lock().is_err() {
        if began.elapsed() > patience {
            return false;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    true
}

/// The line ending of a file's first line.
pub fn line_ending(bytes: &[u8]) -> &'static str {
    match memchr::memchr(b'\n', bytes) {
        Some(at) if bytes[..at].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}
