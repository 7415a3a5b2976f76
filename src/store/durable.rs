//! Changes to files that happen in one step, and are on the disk when they return.
//!
//! A file's bytes are flushed before it gets its name, and its folder after, so changes reach the
//! disk in the order in which they were made.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::fault;

/// Creates or replaces a file of viking's own that is no part of a store, such as the hook's state.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_folder(parent(path))?;
    let mut draft = draft(parent(path))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    fault::point("write")?;
    draft.persist(path).map_err(|error| error.error)?;
    sync_folder(parent(path))
}

/// An empty file in `folder`: hidden, so no walk sees it, and made with the umask as any new file is.
pub(crate) fn draft(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(".viking-tmp-").make_in(folder, |path| File::create_new(path))
}

/// The same, for its owner alone.
pub(crate) fn private_draft(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(".viking-tmp-").make_in(folder, super::privacy::create_file)
}

/// Renames `from` to a name that must be free.
pub(crate) fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    rename_with(from, to, Rename::NoReplace).unwrap_or_else(|| match to.symlink_metadata() {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(from, to),
    })
}

/// Puts the file `new` in the place of `old` in one step. The old file is then at `new` or, where
/// the file system cannot exchange two names, at `backup`.
pub(crate) fn swap(new: &Path, old: &Path, backup: &Path) -> io::Result<()> {
    rename_with(new, old, Rename::Exchange).unwrap_or_else(|| {
        // A copy onto an earlier attempt's link would empty the file itself.
        _ = fs::remove_file(backup);
        fs::hard_link(old, backup).or_else(|_| fs::copy(old, backup).map(drop))?;
        fs::rename(new, old)
    })
}

enum Rename {
    NoReplace,
    Exchange,
}

/// `None` where there is no such call, as on Windows and on network file systems.
fn rename_with(from: &Path, to: &Path, how: Rename) -> Option<io::Result<()>> {
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    if !fault::forbids_exchange() {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;

        let flags = match how {
            Rename::NoReplace => RenameFlags::NOREPLACE,
            Rename::Exchange => RenameFlags::EXCHANGE,
        };
        return match renameat_with(CWD, from, CWD, to, flags) {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => None,
            renamed => Some(renamed.map_err(Into::into)),
        };
    }
    _ = (from, to, how);
    None
}

/// Writes `bytes` into the file itself, so that all its names see them. A crash can tear it.
pub(crate) fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    // Only a kill matters here: cutting a file short needs no space.
    _ = fault::point("truncate");
    file.set_len(bytes.len() as u64).and_then(|()| file.sync_all())
}

/// What tells the mount that `path` is on from others. No rename leads from one to another.
pub(crate) fn mount_of(path: &Path) -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};

        // Two bind mounts of one disk have the same device.
        if let Ok(entry) = statx(CWD, path, AtFlags::SYMLINK_NOFOLLOW, StatxFlags::MNT_ID)
            && entry.stx_mask & StatxFlags::MNT_ID.bits() != 0
        {
            return Some(entry.stx_mnt_id);
        }
    }
    let entry = path.symlink_metadata().ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::dev(&entry));
    #[cfg(not(unix))]
    return Some((entry, 0).1);
}

/// Makes a folder and those above it.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |above: &&Path| !above.as_os_str().is_empty() && !above.is_dir();
    let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
    if !missing.is_empty() {
        fs::create_dir_all(folder)?;
    }
    missing.into_iter().try_for_each(|made| sync_folder(parent(made)))
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows and some network file systems cannot flush a folder.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}
