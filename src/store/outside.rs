//! Walking a folder that is no part of the store, such as one that is being added.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::files::is_sidecar;
use super::gate::Gate;
use super::walk::IGNORE_FILE;
use super::{Store, is_reserved};
use crate::error::Result;

impl Store {
    /// The files below `top`, in order, by its own ignore files, whether or not it is a repository.
    /// What cannot be read is reported. This store is left out, should it lie below.
    pub(crate) fn files_outside(&self, top: &Path) -> Result<impl Iterator<Item = PathBuf>> {
        let (gate, root) = (Gate::open(top, self.reporter())?, self.root.clone());
        let mut builder = WalkBuilder::new(top);
        builder.parents(false).git_global(false).require_git(false);
        builder.add_custom_ignore_filename(IGNORE_FILE).sort_by_file_name(Ord::cmp);
        builder.filter_entry(move |entry| {
            let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
            !entry.file_name().to_str().is_some_and(|name| is_reserved(name) || is_sidecar(name))
                && (!is_dir || (entry.path() != root && gate.admits(entry.path())))
        });
        Ok(builder.build().filter_map(|entry| {
            let why = match entry {
                Ok(entry) if entry.file_type()?.is_dir() => return None,
                Ok(entry) if entry.file_type()?.is_file() => return Some(entry.into_path()),
                Ok(entry) => format!("{}: it is a link or a special file", entry.path().display()),
                Err(error) => error.to_string(),
            };
            self.reporter().warn(format!("skipped {why}"));
            None
        }))
    }
}
