//! `export`: the store's files as a tar archive that any tool can open.
//!
//! The archive is drafted beside its place, and replaces the last one only once it is whole.
//! viking's writers wait meanwhile. Other programs do not, so the store is listed again until
//! nothing new turns up: a note that one of them moves is then there under at least one name.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use tempfile::NamedTempFile;

use super::manifest::{self, Listed, Manifest};
use super::select::{incomplete, select};
use super::{LIMITS, unpack};
use crate::error::{Code, Error, IoContext, Result, is_gone};
use crate::git::Repository;
use crate::hash;
use crate::report::Task;
use crate::store::walk::Stat;
use crate::store::{Node, Store, attributes, durable, fault, privacy};
use crate::transaction::Transaction;
use crate::uri::Address;

/// How often the store is listed again before it counts as too busy.
const MOST_ROUNDS: usize = 16;

#[derive(Debug, Serialize)]
pub struct Exported {
    pub file: PathBuf,
    pub files: usize,
    /// Their size before compression.
    pub bytes: u64,
}

/// A file that is to be exported.
struct Entry {
    address: Address,
    size: u64,
    /// Its permissions, less those that a folder above it takes away.
    mode: u32,
    is_git_ignored: bool,
}

struct Export<'a> {
    store: &'a Store,
    scopes: &'a [Node],
    /// The archive as it was named, and where that is.
    file: &'a Path,
    path: PathBuf,
}

/// Writes all that is in `scopes` to `file`, or fails and leaves `file` as it was.
pub fn export(store: &Store, file: &Path, scopes: &[Node], dry_run: bool) -> Result<Exported> {
    store.require_deliberate_root()?;
    let name = file.file_name().unwrap_or_default();
    let lower = name.to_string_lossy().to_lowercase();
    let is_compressed = lower.ends_with(".tar.gz") || lower.ends_with(".tgz");
    if !is_compressed && !lower.ends_with(".tar") {
        let message = format!("{} does not say which kind of archive to write", file.display());
        return Err(Error::usage(message, "end its name in .tar, .tar.gz or .tgz"));
    }
    let path = store.env().cwd.join(file);
    let folder = durable::parent(&path);
    let folder = folder.canonicalize().at("write in", folder)?;
    let export = Export { store, scopes, file, path: folder.join(name) };

    let _paused = if dry_run { None } else { Transaction::pause_writers(store)? };
    let selection = select(store, scopes)?;
    if let Some(link) = selection.links.first() {
        let link = store.show(link);
        store.reporter().warn(format!("symbolic links are not exported, such as {link}"));
    }
    let entries = export.entries(selection.files)?;
    let (files, bytes) = (entries.len(), entries.iter().map(|entry| entry.size).sum());
    require_importable(files, bytes)?;
    if dry_run {
        return Ok(Exported { file: file.to_owned(), files, bytes });
    }

    let draft = export.draft(&entries).at("write", file)?;
    let mut sink = BufWriter::new(draft.as_file());
    let listed = if is_compressed {
        let mut gzip = GzEncoder::new(&mut sink, Compression::default());
        let listed = export.write(entries, &mut gzip, &draft)?;
        gzip.finish().at("write", file).map(|_| listed)
    } else {
        export.write(entries, &mut sink, &draft)
    }?;
    sink.flush().and_then(|()| draft.as_file().sync_all()).at("write", file)?;
    drop(sink);
    fault::point("write").at("write", file)?;
    draft.persist(&export.path).map_err(|error| error.error).at("write", file)?;
    durable::sync_folder(&folder).at("write", file)?;
    let bytes = listed.iter().map(|file| file.size).sum();
    Ok(Exported { file: file.to_owned(), files: listed.len(), bytes })
}

impl Export<'_> {
    /// Looks at each file, and refuses what could not be imported or would be laid open.
    fn entries(&self, files: impl IntoIterator<Item = Address>) -> Result<Vec<Entry>> {
        let store = self.store;
        let (mut git_ignores, mut readers) = (store.git_ignores(), BTreeMap::new());
        let mut entries = Vec::new();
        for address in files.into_iter().filter(|address| store.path(address) != self.path) {
            let file = match store.path(&address).symlink_metadata() {
                Err(error) if is_gone(&error) => continue,
                file => file.map_err(|error| incomplete(store, &address, error.kind()))?,
            };
            require_importable_file(store, &address, file.len())?;
            let mut mode = attributes::mode(&file) & 0o777;
            for folder in address.ancestors().filter(|it| !it.is_root() || store.is_personal()) {
                mode &= *readers.entry(folder).or_insert_with_key(|it| admitted(&store.path(it)));
            }
            let is_git_ignored = git_ignores(&Node::file(address.clone()));
            entries.push(Entry { address, size: file.len(), mode, is_git_ignored });
        }
        match entries.iter().find(|entry| entry.is_git_ignored) {
            Some(ignored) if self.could_be_committed() => Err(Error::new(
                Code::Conflict,
                format!(
                    "git ignores {}, but could commit it inside {}",
                    store.show(&ignored.address),
                    self.file.display()
                ),
                "write the archive outside the repository, or add it to .gitignore",
            )),
            _ => Ok(entries),
        }
    }

    /// Whether the archive's place is in the store's own work tree, and git does not ignore it.
    fn could_be_committed(&self) -> bool {
        let Ok(Repository { top, .. }) = self.store.repository() else { return false };
        let Some(place) = Address::below(&top, &self.path) else { return false };
        let whole = Repository { top, prefix: Address::root() };
        !place.parts().any(|name| name == ".git")
            && whole.ignored([&place].into_iter()).is_ok_and(|ignored| ignored.is_empty())
    }

    /// An empty archive that is open to nobody who could not read `entries`, or the last archive.
    fn draft(&self, entries: &[Entry]) -> io::Result<NamedTempFile> {
        let folder = durable::parent(&self.path);
        let mut around = self.store.root().ancestors().take_while(|it| !folder.starts_with(it));
        if entries.iter().any(Entry::is_private) || around.any(|it| admitted(it) & 0o007 == 0) {
            return durable::private_draft(folder);
        }
        let Some(last) = self.path.symlink_metadata().ok().filter(|last| last.is_file()) else {
            return durable::draft(folder);
        };
        let draft = durable::private_draft(folder)?;
        // Other names of the last archive keep it, which is how backups are rotated.
        if !attributes::can_stand_in(draft.as_file(), &self.path) {
            _ = draft.as_file().set_permissions(last.permissions());
        }
        Ok(draft)
    }

    /// The manifest comes last, so that it holds the hashes of the very bytes that were written.
    fn write(
        &self,
        mut entries: Vec<Entry>,
        sink: impl Write,
        draft: &NamedTempFile,
    ) -> Result<Vec<Listed>> {
        let (store, mut tar) = (self.store, tar::Builder::new(sink));
        let mut append = |path: &str, bytes: &[u8], mode: u32, seconds: i64| {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(mode);
            header.set_mtime(seconds.max(0) as u64);
            tar.append_data(&mut header, path, bytes).at("write", self.file)
        };
        let (mut listed, mut newest) = (BTreeMap::new(), 0);
        for _ in 0..MOST_ROUNDS {
            let total = entries.len() as u64;
            for (done, entry) in (0..).zip(entries) {
                store.reporter().progress(Task::Write, done, total);
                let Some((bytes, seconds)) = read(store, &entry.address)? else { continue };
                let Entry { address: path, mode, is_git_ignored: git_ignored, .. } = entry;
                append(&format!("{}/{path}", manifest::FILES), &bytes, mode, seconds)?;
                let (size, sha256) = (bytes.len() as u64, hash::sha256(bytes));
                listed.insert(path.clone(), Listed { path, size, sha256, git_ignored });
                newest = newest.max(seconds);
            }
            store.reporter().progress(Task::Write, total, total);
            let is_new = |it: &Address| !listed.contains_key(it) && store.path(it) != draft.path();
            entries = self.entries(select(store, self.scopes)?.files.into_iter().filter(is_new))?;
            if entries.is_empty() {
                break;
            } else if entries.iter().any(Entry::is_private) {
                privacy::make_file_private(draft.as_file()).at("write", self.file)?;
            }
            tracing::debug!(files = entries.len(), "the store changed during the export");
        }
        if let Some(Entry { address, .. }) = entries.first() {
            let message = format!("cannot export {}: it keeps changing", store.show(address));
            let hint = "nothing was written; run it again when the store is quiet";
            return Err(Error::new(Code::Conflict, message, hint));
        }
        require_importable(listed.len(), listed.values().map(|file| file.size).sum())?;
        let manifest = Manifest::new(self.scopes, listed.into_values().collect());
        let text = serde_json::to_string_pretty(&manifest).map_err(io::Error::from);
        append(manifest::NAME, (text.at("write", self.file)? + "\n").as_bytes(), 0o644, newest)?;
        tar.finish().at("write", self.file)?;
        Ok(manifest.files)
    }
}

impl Entry {
    fn is_private(&self) -> bool {
        self.is_git_ignored || self.mode & 0o004 == 0
    }
}

/// The permission bits of those who can pass through `folder`.
fn admitted(folder: &Path) -> u32 {
    let mode = folder.metadata().map_or(0, |folder| attributes::mode(&folder));
    0o700 | ((mode & 0o011) * 0o7)
}

/// A file's bytes and its date in seconds. `None` if it has gone, or changed while it was read.
fn read(store: &Store, address: &Address) -> Result<Option<(Vec<u8>, i64)>> {
    let mut bytes = Vec::new();
    let stats = fault::point("export").and_then(|()| {
        let file = File::open(store.path(address))?;
        let before = Stat::from(&file.metadata()?);
        (&file).take((LIMITS.file_mb << 20) + 1).read_to_end(&mut bytes)?;
        Ok((before, Stat::from(&file.metadata()?)))
    });
    let (before, after) = match stats {
        Err(error) if is_gone(&error) => return Ok(None),
        stats => stats.map_err(|error| incomplete(store, address, error.kind()))?,
    };
    require_importable_file(store, address, bytes.len() as u64)?;
    Ok((before == after).then_some((bytes, after.modified / 1_000_000_000)))
}

/// An export that could not be imported would be found out too late.
fn require_importable(files: usize, bytes: u64) -> Result<()> {
    if files < LIMITS.files && bytes < (LIMITS.total_mb - LIMITS.file_mb) << 20 {
        return Ok(());
    }
    let message = format!("{files} files of {} MB are more than `import` takes", bytes >> 20);
    Err(Error::new(Code::TooLarge, message, "export them in parts, with --scope"))
}

fn require_importable_file(store: &Store, address: &Address, size: u64) -> Result<()> {
    let (code, why) = match unpack::fault_in_exact_name(address) {
        Some(fault) => (Code::InvalidInput, format!("its name {fault}")),
        None if size > LIMITS.file_mb << 20 => {
            (Code::TooLarge, format!("it is over {} MB", LIMITS.file_mb))
        }
        None => return Ok(()),
    };
    Err(Error { code, ..incomplete(store, address, why) })
}
