//! Changing a file that belongs to a person or another program, and lies outside any store.
//!
//! The file keeps its owner, mode, extended attributes and hard links. If it is no longer as it was
//! read, it is left alone.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::error::{Code, Error, Result};
use crate::store::{attributes, durable, fault};

/// Turns the file at `path` from `old` into `new`, where `None` is no file.
pub(super) fn rewrite(path: &Path, old: Option<&str>, new: Option<&str>) -> Result<()> {
    let (old, new) = (old.map(str::as_bytes), new.map(str::as_bytes));
    let outcome = fault::point("config").and_then(|()| match (old, new) {
        _ if old == new => Ok(()),
        (Some(old), Some(new)) => replace(path, old, new),
        (Some(old), None) => remove(path, old),
        (None, new) => create(path, new.unwrap_or_default()),
    });
    outcome.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotFound => Error::new(
            Code::Conflict,
            format!("left {} alone, because another program changed it meanwhile", path.display()),
            "run the command again",
        ),
        _ => Error::io("write", path.display(), &error),
    })
}

/// Lets whoever may read the file run it.
pub(super) fn make_executable(path: &Path) -> io::Result<()> {
    attributes::set_executable(&File::open(path)?, true)
}

/// Whether the file has other names, which would keep its text if it were removed.
pub(super) fn has_hard_links(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    #[cfg(not(unix))]
    return (path, false).1;
}

fn create(path: &Path, new: &[u8]) -> io::Result<()> {
    let folder = durable::parent(path);
    durable::create_folder(folder)?;
    let mut draft = durable::draft(folder)?;
    draft.write_all(new).and_then(|()| draft.as_file().sync_all())?;
    durable::rename_new(draft.path(), path).and_then(|()| durable::sync_folder(folder))
}

fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let folder = durable::parent(path);
    // Even for a write in place, the draft shows that the disk has room.
    let mut draft = durable::private_draft(folder)?;
    draft.write_all(new)?;
    let can_swap = durable::mount_of(path) == durable::mount_of(draft.path())
        && attributes::can_stand_in(draft.as_file(), path);
    draft.as_file().sync_all()?;
    require(path, old)?;
    if !can_swap {
        tracing::debug!(path = %path.display(), "written in place, to keep its links or owner");
        drop(draft);
        return durable::overwrite(path, new).inspect_err(|_| _ = durable::overwrite(path, old));
    }
    let (draft, backup) =
        (draft.into_temp_path(), durable::private_draft(folder)?.into_temp_path());
    fault::point("swap")?;
    durable::swap(&draft, path, &backup)?;
    // A save can come between the check and the swap, and is then in what was displaced.
    let displaced = if draft.exists() { &draft } else { &backup };
    require(displaced, old).or_else(|error| fs::rename(displaced, path).and(Err(error)))?;
    durable::sync_folder(folder)
}

fn remove(path: &Path, old: &[u8]) -> io::Result<()> {
    require(path, old)?;
    let aside = durable::private_draft(durable::parent(path))?.into_temp_path();
    fault::point("swap")?;
    fs::rename(path, &aside)?;
    require(&aside, old).or_else(|error| durable::rename_new(&aside, path).and(Err(error)))
}

fn require(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path)? == bytes { Ok(()) } else { Err(ErrorKind::AlreadyExists.into()) }
}
