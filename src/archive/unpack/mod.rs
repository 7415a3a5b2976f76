//! Reading tar, tar.gz and zip files that nobody vouches for.
//!
//! Nothing is written here. A member is handed over only if it is a regular file whose name stays
//! below the top and clashes with no other on any platform. Sizes are counted as bytes arrive, so
//! what a header claims does not matter.

#[cfg(test)]
mod tests;
mod validate;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::time::{Duration, SystemTime};

use flate2::read::MultiGzDecoder;
use tar::EntryType;

use self::validate::Validator;
pub(super) use self::validate::fault_in_exact_name;
use crate::error::{Code, Error, IoContext, Result};
use crate::store::{attributes, is_reserved};
use crate::uri::Address;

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    /// From the top of the archive.
    pub path: Address,
    pub bytes: Vec<u8>,
    pub executable: bool,
    /// Whether its mode kept some users from reading it.
    pub private: bool,
    /// Only a tar archive's dates are read: a zip's have no time zone.
    pub modified: Option<SystemTime>,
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
    let mut validator = Validator::new(path, limits, names);
    match format {
        Format::Tar => read_tar(file, &mut validator, &mut visit),
        Format::TarGz => read_tar(MultiGzDecoder::new(file), &mut validator, &mut visit),
        Format::Zip => read_zip(file, &mut validator, &mut visit),
    }
}

/// The files below `folder`, under the same rules. git's and viking's own folders are left out.
pub fn read_folder(folder: &Path, limits: Limits) -> Result<Vec<Member>> {
    let (mut validator, mut members) =
        (Validator::new(folder, limits, Names::Portable), Vec::new());
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !entry.file_name().to_str().is_some_and(is_reserved))
    {
        let entry = entry.map_err(io::Error::from).at("read", folder)?;
        let (path, kind) = (entry.path(), entry.file_type());
        let name = path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes();
        if kind.is_dir() {
            validator.folder(name)?;
        } else if kind.is_file() {
            let file = File::open(path).at("read", path)?;
            let about = file.metadata().at("read", path)?;
            members.extend(validator.file(
                name,
                about.len(),
                Some(attributes::mode(&about)),
                file,
            )?);
        } else {
            return Err(
                validator.refuse(name, if kind.is_symlink() { IS_LINK } else { IS_SPECIAL })
            );
        }
    }
    Ok(members)
}

type Visit<'a> = &'a mut dyn FnMut(Member) -> Result<()>;

const IS_LINK: &str = "is a link";
const IS_SPECIAL: &str = "is not a regular file";

fn read_tar(stream: impl Read, validator: &mut Validator, visit: Visit) -> Result<()> {
    // The tar crate reads a long name into memory whole, so the stream itself needs a bound.
    let most =
        (validator.limits.total_mb << 20) + (validator.most_entries() as u64 + 8) * HEADER_BYTES;
    let mut archive = tar::Archive::new(stream.take(most));
    let mut read = || {
        for entry in archive.entries().map_err(|error| validator.damaged(error))? {
            let entry = entry.map_err(|error| validator.damaged(error))?;
            let (name, size) = (entry.path_bytes().into_owned(), entry.size());
            match entry.header().entry_type() {
                EntryType::XGlobalHeader => {}
                EntryType::Directory => validator.folder(&name)?,
                EntryType::Regular | EntryType::Continuous => {
                    let seconds = entry.header().mtime().ok().filter(|&seconds| seconds > 0);
                    let modified = seconds
                        .and_then(|it| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(it)));
                    match validator.file(&name, size, entry.header().mode().ok(), entry)? {
                        Some(member) if member.bytes.len() as u64 != size => {
                            return Err(validator.damaged("it is cut short"));
                        }
                        Some(member) => visit(Member { modified, ..member })?,
                        None => {}
                    }
                }
                EntryType::Link | EntryType::Symlink => {
                    return Err(validator.refuse(&name, IS_LINK));
                }
                _ => return Err(validator.refuse(&name, IS_SPECIAL)),
            }
        }
        Ok(())
    };
    let outcome = read();
    let mut rest = archive.into_inner();
    // gzip checks its sum only at the very end.
    let outcome = outcome.and_then(|()| {
        io::copy(&mut rest, &mut io::sink()).map_err(|error| validator.damaged(error))
    });
    if rest.limit() == 0 { Err(validator.too_large()) } else { outcome.map(drop) }
}

fn read_zip(file: impl Read + Seek, validator: &mut Validator, visit: Visit) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file).map_err(|error| validator.damaged(error))?;
    if archive.has_duplicate_names() {
        return Err(validator.unsafe_because("it holds one name twice".to_owned()));
    }
    if archive
        .decompressed_size()
        .is_some_and(|size| size > u128::from(validator.limits.total_mb << 20))
    {
        return Err(validator.too_large());
    }
    for number in 0..archive.len() {
        let entry = archive.by_index(number).map_err(|error| validator.damaged(error))?;
        let name =
            entry.name().map_err(|error| validator.damaged(error))?.into_owned().into_bytes();
        if entry.is_symlink() {
            return Err(validator.refuse(&name, IS_LINK));
        } else if entry.is_dir() {
            validator.folder(&name)?;
        } else if let Some(member) =
            validator.file(&name, entry.size(), entry.unix_mode(), entry)?
        {
            visit(member)?;
        }
    }
    Ok(())
}
