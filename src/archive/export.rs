//! `export`: the store's files as a tar archive that any tool can open.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::manifest::{self, Listed, Manifest};
use super::{LIMITS, unpack};
use crate::error::{Code, Error, IoContext, Result};
use crate::links::relations;
use crate::report::Task;
use crate::store::files::{is_executable, is_sidecar};
use crate::store::walk::{IGNORE_FILES, Stat};
use crate::store::{Node, Store, durable, init};
use crate::uri::Address;
use crate::{edit, hash, memory};

#[derive(Debug, Serialize)]
pub struct Exported {
    pub file: PathBuf,
    pub files: usize,
    /// Their size before compression.
    pub bytes: u64,
}

/// Writes what is in `scopes` to `file`, which is replaced in one step. It takes no lock: each file
/// is whole, since every write is.
pub fn export(store: &Store, file: &Path, scopes: &[Node], dry_run: bool) -> Result<Exported> {
    store.require_deliberate_root()?;
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_compressed = name.ends_with(".tar.gz") || name.ends_with(".tgz");
    if !is_compressed && !name.ends_with(".tar") {
        let message = format!("{} does not say which kind of archive to write", file.display());
        return Err(Error::usage(message, "end its name in .tar, .tar.gz or .tgz"));
    }
    let path = store.env().cwd.join(file);
    let folder = path.parent().unwrap_or(&path);
    let path =
        folder.canonicalize().at("write in", folder)?.join(path.file_name().unwrap_or_default());
    let mut files = select(store, scopes);
    files.retain(|address| store.path(address) != path);
    let mut bytes = 0;
    for address in &files {
        let size = store.path(address).metadata().map_or(0, |file| file.len());
        bytes += size;
        check(store, address, size)?;
    }
    if files.len() >= LIMITS.files || bytes >= (LIMITS.total_mb - LIMITS.file_mb) << 20 {
        let message =
            format!("{} files of {} MB are more than `import` takes", files.len(), bytes >> 20);
        return Err(Error::new(Code::TooLarge, message, "export them in parts, with --scope"));
    }
    let mut exported = Exported { file: file.to_owned(), files: files.len(), bytes };
    if dry_run {
        return Ok(exported);
    }
    let scopes: Vec<Address> = scopes.iter().map(|node| node.address.clone()).collect();
    let draft = durable::draft(folder).at("write", file)?;
    let mut sink = BufWriter::new(draft.as_file());
    let listed = if is_compressed {
        let mut gzip = GzEncoder::new(&mut sink, Compression::default());
        write(store, &files, &scopes, &mut gzip, file)
            .and_then(|it| gzip.finish().map(|_| it).at("write", file))
    } else {
        write(store, &files, &scopes, &mut sink, file)
    }?;
    sink.flush().and_then(|()| draft.as_file().sync_data()).at("write", file)?;
    drop(sink);
    draft.persist(&path).map_err(|error| error.error).at("write", file)?;
    (exported.files, exported.bytes) = (listed.len(), listed.iter().map(|file| file.size).sum());
    Ok(exported)
}

/// An export that could not be imported would be found out too late.
fn check(store: &Store, address: &Address, size: u64) -> Result<()> {
    let (code, why) = match unpack::fault_in_exact_name(address) {
        Some(fault) => (Code::InvalidInput, format!("its name {fault}")),
        None if size > LIMITS.file_mb << 20 => {
            (Code::TooLarge, format!("it is over {} MB", LIMITS.file_mb))
        }
        None => return Ok(()),
    };
    let message = format!("cannot export {}: {why}", store.show(address));
    Err(Error::new(code, message, "change that, or leave it out in .vikingignore"))
}

/// What a walk sees, and the hidden files that belong to it. Others, such as `.env`, stay behind.
fn select(store: &Store, scopes: &[Node]) -> BTreeSet<Address> {
    let nodes: Vec<Node> = store.expand(scopes).chain(scopes.iter().cloned()).collect();
    let mut files = BTreeSet::new();
    let mut hidden: Vec<Address> = scopes.iter().flat_map(edit::companions).flatten().collect();
    for Node { address, is_dir } in nodes {
        if !is_dir {
            files.insert(address);
            continue;
        }
        let is_own = |name: &String| {
            is_sidecar(name)
                || relations::is_file(name)
                || IGNORE_FILES.contains(&name.as_str())
                || name == init::ATTRIBUTES_FILE
        };
        hidden.extend(store.names_in(&address).filter(is_own).map(|name| address.join(&name)));
        hidden.extend(memory::hidden_folders(&address));
    }
    for address in hidden.into_iter().filter(|address| store.refuse_links(address).is_ok()) {
        let inside = walkdir::WalkDir::new(store.path(&address)).into_iter().flatten();
        files.extend(inside.filter(|entry| entry.file_type().is_file()).filter_map(|file| {
            Address::below(store.root(), file.path())
                .filter(|it| it == &address || !it.name().starts_with('.'))
        }));
    }
    files
}

/// The manifest comes last, so that it holds the hashes of the very bytes that were written.
fn write(
    store: &Store,
    files: &BTreeSet<Address>,
    scopes: &[Address],
    sink: impl Write,
    name: &Path,
) -> Result<Vec<Listed>> {
    let mut tar = tar::Builder::new(sink);
    let mut append = |path: &str, bytes: &[u8], mode: u32, seconds: i64| {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        header.set_mtime(seconds.max(0) as u64);
        tar.append_data(&mut header, path, bytes).at("write", name)
    };
    let (mut listed, mut newest) = (Vec::new(), 0);
    for (done, address) in files.iter().enumerate() {
        store.reporter().progress(Task::Write, done as u64, files.len() as u64);
        let mut bytes = Vec::new();
        let read = File::open(store.path(address)).and_then(|file| {
            (&file).take(LIMITS.file_mb << 20).read_to_end(&mut bytes)?;
            file.metadata()
        });
        let about = match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            read => read.map_err(|error| Error::io("read", store.show(address), &error))?,
        };
        let seconds = Stat::from(&about).modified / 1_000_000_000;
        let mode = if is_executable(&about) { 0o755 } else { 0o644 };
        append(&format!("{}/{address}", manifest::FILES), &bytes, mode, seconds)?;
        let (size, sha256) = (bytes.len() as u64, hash::sha256(bytes));
        listed.push(Listed { path: address.clone(), size, sha256 });
        newest = newest.max(seconds);
    }
    let manifest = Manifest::new(scopes, listed);
    let text =
        serde_json::to_string_pretty(&manifest).map_err(io::Error::from).at("write", name)?;
    append(manifest::NAME, (text + "\n").as_bytes(), 0o644, newest)?;
    tar.finish().at("write", name)?;
    Ok(manifest.files)
}
