//! Changes to files that happen in one step, and are on the disk when they return.
//!
//! A file's bytes are flushed before it gets its name, and its folder after, so changes reach the
//! disk in the order in which they were made.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::fault;

/// Creates or replaces the file at `path`, keeping its permissions. It is drafted in the folder
/// `drafts`, which must exist, and a crash may leave the draft there.
pub(super) fn write(path: &Path, bytes: &[u8], drafts: &Path) -> io::Result<()> {
    let mut draft = draft(drafts)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    fault::point("write")?;
    create_folder(parent(path))?;
    draft.persist(path).map_err(|error| error.error)?;
    sync_folder(parent(path))
}

/// An empty file in `folder`: hidden, so no walk sees it, and made with the umask as any new file is.
pub(crate) fn draft(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(".viking-tmp-").make_in(folder, |path| File::create_new(path))
}

/// Writes a new file in a folder that no reader sees yet.
pub(crate) fn create(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    fault::point("create")?;
    create_folder(parent(path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if is_executable { 0o777 } else { 0o666 },
    );
    #[cfg(not(unix))]
    let _ = is_executable;
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    sync_folder(parent(path))
}

pub(super) fn remove(path: &Path, is_dir: bool) -> io::Result<()> {
    fault::point("remove")?;
    if is_dir { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
    sync_folder(parent(path))
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fault::point("rename")?;
    create_folder(parent(to))?;
    fs::rename(from, to)?;
    sync_folder(parent(to)).and_then(|()| sync_folder(parent(from)))
}

/// Makes two folders change places, and says whether the file system could. Windows and network
/// file systems cannot.
pub(super) fn exchange(a: &Path, b: &Path) -> io::Result<bool> {
    fault::point("exchange")?;
    if fault::forbids_exchange() || !try_exchange(a, b) {
        return Ok(false);
    }
    sync_folder(parent(b)).and_then(|()| sync_folder(parent(a))).map(|()| true)
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn try_exchange(a: &Path, b: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn try_exchange(_: &Path, _: &Path) -> bool {
    false
}

/// Makes a folder and those above it.
pub(super) fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |above: &&Path| !above.as_os_str().is_empty() && !above.is_dir();
    let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
    if !missing.is_empty() {
        fs::create_dir_all(folder)?;
    }
    missing.into_iter().try_for_each(|made| sync_folder(parent(made)))
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows and some network file systems cannot flush a folder.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}
