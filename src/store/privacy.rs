//! Keeping what only its owner can read from being copied into anything more open.
//!
//! Windows has no modes. There a file takes its permissions from its folder, and these do nothing.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::{RootRule, Store, attributes};
use crate::error::{IoContext, Result};

/// Whether the mode of a file or folder keeps everyone but its owner out.
pub fn is_owner_only(entry: &Metadata) -> bool {
    attributes::mode(entry) & if entry.is_dir() { 0o011 } else { 0o044 } == 0
}

impl Store {
    /// Whether a plain copy of `path` in this store would be open to more people than it is: its
    /// own mode shuts them out, or that of a folder above it that is not above the store too.
    pub(crate) fn is_private(&self, path: &Path) -> bool {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut own = path.ancestors().take_while(|above| !self.root.starts_with(above));
        own.any(|step| step.metadata().is_ok_and(|entry| is_owner_only(&entry)))
    }

    /// Whether this is the user's personal store, however it was named.
    pub(crate) fn is_personal(&self) -> bool {
        self.rule == RootRule::Personal || self.root == self.env.personal_root
    }
}

/// Takes every permission on a file or folder from all but its owner.
pub fn make_private(path: &Path) -> io::Result<()> {
    attributes::change_mode(&path.metadata()?, |mode| mode & !0o077)
        .map_or(Ok(()), |private| fs::set_permissions(path, private))
}

pub fn make_file_private(file: &File) -> io::Result<()> {
    attributes::change_mode(&file.metadata()?, |mode| mode & !0o077)
        .map_or(Ok(()), |private| file.set_permissions(private))
}

/// Shuts out those who could only read a folder. A group that shares the store keeps its way in.
pub(crate) fn close_to_readers(folder: &Path) {
    let closed = |mode| mode & if mode & 0o020 == 0 { !0o077 } else { !0o007 };
    let mode = folder.metadata().ok().and_then(|entry| attributes::change_mode(&entry, closed));
    _ = mode.map(|mode| fs::set_permissions(folder, mode));
}

/// Creates a file that must not exist yet, for its owner alone.
pub fn create_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create_new(true).open(path)
}

/// Makes a folder and any that are missing above it, each for its owner alone.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// A folder in the system's temporary one, for its owner alone.
pub fn temp_folder() -> Result<TempDir> {
    let folder = tempfile::tempdir().and_then(|it| make_private(it.path()).map(|()| it));
    folder.at("make a folder in", &std::env::temp_dir())
}
