//! Reading and writing single files.
//!
//! A write is atomic: a reader, or a crash, sees the old bytes or the new ones.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::walk::{SkipReason, Skipped, Stat};
use super::{Node, Store, durable, openviking};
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

    /// Creates or replaces a file, and the folders above it.
    pub(crate) fn write(&self, address: &Address, bytes: &[u8]) -> Result<()> {
        let path = self.path(address);
        self.logged(&[address], |drafts| {
            match drafts.map(|drafts| durable::write(&path, bytes, &drafts)) {
                // A folder of the store may be a mount of its own.
                Some(Err(error)) if error.kind() == ErrorKind::CrossesDevices => None,
                written => written,
            }
            .unwrap_or_else(|| write_atomically(&path, bytes))
            .map_err(|error| Error::io("write", self.show(address), &error))
        })
    }

    pub(crate) fn remove(&self, address: &Address) -> Result<()> {
        self.remove_node(&Node::file(address.clone()))
    }

    /// Removes a file, or a folder with all that is in it.
    pub(crate) fn remove_node(&self, Node { address, is_dir }: &Node) -> Result<()> {
        self.logged(&[address], |_| {
            durable::remove(&self.path(address), *is_dir)
                .map_err(|error| Error::io("remove", self.show(address), &error))
        })
    }

    /// Writes a file, or with `None` removes it.
    pub(crate) fn put(&self, address: &Address, bytes: Option<&[u8]>) -> Result<()> {
        bytes.map_or_else(|| self.remove(address), |bytes| self.write(address, bytes))
    }

    pub(super) fn rename(&self, from: &Address, to: &Address) -> Result<()> {
        self.logged(&[from, to], |_| {
            durable::rename(&self.path(from), &self.path(to))
                .map_err(|error| Error::io("move", self.show(from), &error))
        })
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

    /// Those of `lines` that a file such as `.gitattributes` lacks.
    pub(crate) fn missing_lines<'a>(
        &self,
        address: &Address,
        lines: &[&'a str],
    ) -> Result<Vec<&'a str>> {
        let text = markdown::decode(&self.read_existing(address)?.unwrap_or_default());
        let present = |line: &str| {
            text.lines().any(|other| other.split_whitespace().eq(line.split_whitespace()))
        };
        Ok(lines.iter().copied().filter(|line| !present(line)).collect())
    }

    /// Appends those of `lines` that the file lacks, in its own line ending. Says if it changed.
    pub(crate) fn add_lines(&self, address: &Address, lines: &[&str]) -> Result<bool> {
        let missing = self.missing_lines(address, lines)?;
        if missing.is_empty() {
            return Ok(false);
        }
        let mut bytes = self.read_existing(address)?.unwrap_or_default();
        let newline = line_ending(&bytes);
        if bytes.last().is_some_and(|&last| last != b'\n') {
            bytes.extend(newline.bytes());
        }
        bytes.extend(missing.iter().flat_map(|line| line.bytes().chain(newline.bytes())));
        self.write(address, &bytes).map(|()| true)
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

pub(crate) fn is_executable(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0;
    #[cfg(not(unix))]
    return (file, false).1;
}

/// Lets whoever may read the file run it, where files have such a bit.
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    let file = fs::metadata(path)?;
    #[cfg(unix)]
    if !is_executable(&file) {
        use std::os::unix::fs::PermissionsExt;
        let mode = file.permissions().mode();
        return fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2));
    }
    _ = file;
    Ok(())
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

/// Replaces the file at `path` in one step, keeping its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = durable::parent(path);
    durable::create_folder(folder).and_then(|()| durable::write(path, bytes, folder))
}
