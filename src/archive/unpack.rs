//! Reading tar, tar.gz and zip files that nobody vouches for.
//!
//! Nothing is written here. A member is handed over only if it is a regular file whose name stays
//! below the top and clashes with no other on any platform. Sizes are counted as bytes arrive, so
//! what a header claims does not matter.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rustc_hash::FxHashMap;
use tar::EntryType;

use crate::error::{Code, Error, IoContext, Result};
use crate::links::fold;
use crate::store::files::is_executable;
use crate::store::is_reserved;
use crate::uri::Address;

/// The longest name that common file systems take, and a generous path.
const NAME_BYTES: usize = 255;
const PATH_BYTES: usize = 1024;
/// Room for one member's tar headers and padding, extended headers included.
const HEADER_BYTES: u64 = 8192;

/// How much an archive may hold once it is unpacked.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub files: usize,
    pub total_mb: u64,
    /// A file is held in memory while it is handed over.
    pub file_mb: u64,
}

/// Which names are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// Those that mean the same, and differ from each other, on every platform.
    Portable,
    /// Any that a store can hold, as they are, so that an export comes back whole.
    Exact,
}

/// A file of an archive.
#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// From the top of the archive.
    pub path: Address,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tar,
    TarGz,
    Zip,
}

impl Format {
    /// What the first bytes of the file at `path` say that it is, whatever it is called.
    pub fn of(path: &Path) -> Result<Option<Self>> {
        // Opening a pipe would wait for a writer.
        if !path.metadata().at("read", path)?.is_file() {
            return Ok(None);
        }
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)).at("read", path)?;
        Ok(match head[..] {
            [0x1f, 0x8b, ..] => Some(Self::TarGz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => (head.get(257..262) == Some(b"ustar")).then_some(Self::Tar),
        })
    }
}

/// Every file of the archive at `path`, in memory.
pub fn unpack(path: &Path, limits: Limits) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for_each(path, limits, Names::Portable, |member| {
        members.push(member);
        Ok(())
    })?;
    Ok(members)
}

/// Hands over the files one at a time. A later member can still be refused, so a caller that writes
/// goes through the archive once to check it first.
pub fn for_each(
    path: &Path,
    limits: Limits,
    names: Names,
    mut visit: impl FnMut(Member) -> Result<()>,
) -> Result<()> {
    let format = Format::of(path)?.ok_or_else(|| {
        let message = format!("{} is not a tar, tar.gz or zip archive", path.display());
        Error::new(Code::InvalidInput, message, "unpack it yourself, and give the folder")
    })?;
    let file = BufReader::new(File::open(path).at("read", path)?);
    let mut gate = Gate { names, ..Gate::new(path, limits) };
    match format {
        Format::Tar => read_tar(file, &mut gate, &mut visit),
        Format::TarGz => read_tar(MultiGzDecoder::new(file), &mut gate, &mut visit),
        Format::Zip => read_zip(file, &mut gate, &mut visit),
    }
}

/// The files below `folder`, under the same rules. git's and viking's own folders are left out.
pub fn read_folder(folder: &Path, limits: Limits) -> Result<Vec<Member>> {
    let (mut gate, mut members) = (Gate::new(folder, limits), Vec::new());
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !entry.file_name().to_str().is_some_and(is_reserved))
    {
        let entry = entry.map_err(io::Error::from).at("read", folder)?;
        let (path, kind) = (entry.path(), entry.file_type());
        let name = path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes();
        if kind.is_dir() {
            gate.folder(name)?;
        } else if kind.is_file() {
            let file = File::open(path).at("read", path)?;
            let about = file.metadata().at("read", path)?;
            members.extend(gate.file(name, about.len(), is_executable(&about), file)?);
        } else {
            return Err(gate.refuse(name, if kind.is_symlink() { IS_LINK } else { IS_SPECIAL }));
        }
    }
    Ok(members)
}

fn may_run(mode: u32) -> bool {
    mode & 0o100 != 0
}

/// What macOS leaves in folders and archives.
fn is_litter(path: &Address) -> bool {
    path.parts().any(|part| ["__MACOSX", ".DS_Store"].contains(&part))
        || path.name().starts_with("._")
}

/// Why an archive could not hold a store's file under its own name.
pub(super) fn fault_in_exact_name(path: &Address) -> Option<&'static str> {
    let inside = format!("{}/{path}", super::manifest::FILES);
    fault_in_name(&inside, Names::Exact).or(is_litter(path).then_some("is one of macOS's own"))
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

type Visit<'a> = &'a mut dyn FnMut(Member) -> Result<()>;

const IS_LINK: &str = "is a link";
const IS_SPECIAL: &str = "is not a regular file";

fn read_tar(stream: impl Read, gate: &mut Gate, visit: Visit) -> Result<()> {
    // The tar crate reads a long name into memory whole, so the stream itself needs a bound.
    let most = (gate.limits.total_mb << 20) + (gate.most_entries() as u64 + 8) * HEADER_BYTES;
    let mut archive = tar::Archive::new(stream.take(most));
    let mut read = || {
        for entry in archive.entries().map_err(|error| gate.damaged(error))? {
            let entry = entry.map_err(|error| gate.damaged(error))?;
            let (name, size) = (entry.path_bytes().into_owned(), entry.size());
            match entry.header().entry_type() {
                EntryType::XGlobalHeader => {}
                EntryType::Directory => gate.folder(&name)?,
                EntryType::Regular | EntryType::Continuous => {
                    match gate.file(&name, size, entry.header().mode().is_ok_and(may_run), entry)? {
                        Some(member) if member.bytes.len() as u64 != size => {
                            return Err(gate.damaged("it is cut short"));
                        }
                        member => member.into_iter().try_for_each(&mut *visit)?,
                    }
                }
                EntryType::Link | EntryType::Symlink => return Err(gate.refuse(&name, IS_LINK)),
                _ => return Err(gate.refuse(&name, IS_SPECIAL)),
            }
        }
        Ok(())
    };
    let outcome = read();
    let mut rest = archive.into_inner();
    // gzip checks its sum only at the very end.
    let outcome = outcome
        .and_then(|()| io::copy(&mut rest, &mut io::sink()).map_err(|error| gate.damaged(error)));
    if rest.limit() == 0 { Err(gate.too_large()) } else { outcome.map(drop) }
}

fn read_zip(file: impl Read + Seek, gate: &mut Gate, visit: Visit) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file).map_err(|error| gate.damaged(error))?;
    if archive.has_duplicate_names() {
        return Err(gate.unsafe_because("it holds one name twice".to_owned()));
    }
    if archive.decompressed_size().is_some_and(|size| size > u128::from(gate.limits.total_mb << 20))
    {
        return Err(gate.too_large());
    }
    for number in 0..archive.len() {
        let entry = archive.by_index(number).map_err(|error| gate.damaged(error))?;
        let name = entry.name().map_err(|error| gate.damaged(error))?.into_owned().into_bytes();
        if entry.is_symlink() {
            return Err(gate.refuse(&name, IS_LINK));
        } else if entry.is_dir() {
            gate.folder(&name)?;
        } else if let Some(member) =
            gate.file(&name, entry.size(), entry.unix_mode().is_some_and(may_run), entry)?
        {
            visit(member)?;
        }
    }
    Ok(())
}

/// The rules that every member passes, whatever it comes from.
struct Gate<'a> {
    source: &'a Path,
    limits: Limits,
    names: Names,
    entries: usize,
    files: usize,
    bytes: u64,
    /// Whether each path so far is a folder, in the form that a case-blind file system compares.
    seen: FxHashMap<String, bool>,
}

impl<'a> Gate<'a> {
    fn new(source: &'a Path, limits: Limits) -> Self {
        Self {
            source,
            limits,
            names: Names::Portable,
            entries: 0,
            files: 0,
            bytes: 0,
            seen: FxHashMap::default(),
        }
    }

    /// Folders and macOS's litter are no files, yet must not be free.
    fn most_entries(&self) -> usize {
        self.limits.files.saturating_mul(4)
    }

    fn folder(&mut self, name: &[u8]) -> Result<()> {
        self.address(name).map(drop)
    }

    /// `None` for the files that macOS leaves in folders and archives.
    fn file(
        &mut self,
        name: &[u8],
        size: u64,
        executable: bool,
        content: impl Read,
    ) -> Result<Option<Member>> {
        let path = self.address(name)?;
        if is_litter(&path) {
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
        Ok(Some(Member { path, bytes, executable }))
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

    fn refuse(&self, name: &[u8], fault: &str) -> Error {
        let name = String::from_utf8_lossy(&name[..name.len().min(NAME_BYTES)]);
        self.unsafe_because(format!("{name:?} {fault}"))
    }

    fn unsafe_because(&self, why: String) -> Error {
        let message = format!("refused {}: {why}", self.source.display());
        Error::new(Code::InvalidInput, message, "remove or rename that entry, and try again")
    }

    fn damaged(&self, why: impl std::fmt::Display) -> Error {
        let message = format!("cannot unpack {}: {why}", self.source.display());
        Error::new(Code::InvalidInput, message, "get a whole copy that is not encrypted")
    }

    fn too_many(&self) -> Error {
        self.over(format!("{} files", self.limits.files))
    }

    fn too_large(&self) -> Error {
        self.over(format!("{} MB", self.limits.total_mb))
    }

    fn over(&self, limit: String) -> Error {
        let message = format!("{} holds more than {limit}", self.source.display());
        Error::new(Code::TooLarge, message, "leave out what is not needed, or split it")
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const LIMITS: Limits = Limits { files: 3, total_mb: 1, file_mb: 1 };

    type Files<'a> = &'a [(&'a str, &'a [u8])];

    /// Writes names into the headers as they are, which the builder's own methods refuse to do.
    fn tar(entries: &[(&str, EntryType, &[u8])]) -> Vec<u8> {
        let mut builder = tar::Builder::new(Vec::new());
        for (name, kind, bytes) in entries {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(*kind);
            header.set_size(bytes.len() as u64);
            header.set_mode(0o755);
            header.set_cksum();
            builder.append(&header, *bytes).unwrap();
        }
        builder.into_inner().unwrap()
    }

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    fn all_formats(files: Files) -> [Vec<u8>; 3] {
        let entries: Vec<_> =
            files.iter().map(|(name, bytes)| (*name, EntryType::Regular, *bytes)).collect();
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, bytes) in files {
            let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
            zip.start_file(*name, options).unwrap();
            zip.write_all(bytes).unwrap();
        }
        [tar(&entries), gzip(&tar(&entries)), zip.finish().unwrap().into_inner()]
    }

    fn open(archive: &[u8]) -> Result<Vec<Member>> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(archive).unwrap();
        unpack(file.path(), LIMITS)
    }

    #[test]
    fn every_format_gives_the_same_members() {
        for archive in all_formats(&[("./a/b.sh", b"run"), ("__MACOSX/a/._b.sh", b"x")]) {
            let path = Address::parse("a/b.sh").unwrap();
            assert_eq!(
                open(&archive).unwrap(),
                [Member { path, bytes: b"run".to_vec(), executable: true }]
            );
        }
    }

    #[test]
    fn unsafe_names_and_excess_are_refused_in_every_format() {
        let big = vec![0; (1 << 20) + 1];
        let cases: [(Files, &str); 9] = [
            (&[("a/../../x", b"")], "leads out"),
            (&[("..\\x", b"")], "leads out"),
            (&[("/x", b"")], "absolute"),
            (&[("C:/x", b"")], "absolute"),
            (&[("a/.GIT/config", b"")], "git's"),
            (&[("a.md", b""), ("A.md", b"")], "duplicate"),
            (&[("a", b""), ("a/b", b"")], "duplicate"),
            (&[("a", b""), ("b", b""), ("c", b""), ("d", b"")], "more than 3 files"),
            (&[("a", &big)], "more than 1 MB"),
        ];
        for (files, why) in cases {
            for archive in all_formats(files) {
                let message = open(&archive).unwrap_err().message;
                assert!(message.contains(why), "{}: {message}", files[0].0);
            }
        }
    }

    #[test]
    fn links_devices_and_endless_names_are_refused() {
        let endless = vec![b'a'; 2 << 20];
        for (kind, bytes, why) in [
            (EntryType::Symlink, &b""[..], IS_LINK),
            (EntryType::Link, b"", IS_LINK),
            (EntryType::Fifo, b"", IS_SPECIAL),
            (EntryType::GNULongName, &endless, "more than 1 MB"),
        ] {
            let message = open(&tar(&[("x", kind, bytes)])).unwrap_err().message;
            assert!(message.contains(why), "{message}");
        }
    }

    #[test]
    fn a_cut_archive_is_an_error() {
        let text: Vec<u8> = (0..2000u32).flat_map(|n| n.to_string().into_bytes()).collect();
        for archive in all_formats(&[("a", &text)]) {
            assert_eq!(open(&archive[..archive.len() / 2]).unwrap_err().code, Code::InvalidInput);
        }
    }
}
