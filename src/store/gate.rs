//! Which folders a walk may enter.
//!
//! The `ignore` crate opens a folder's ignore files as it enters, through links and whatever their
//! size. One that came with a clone could lead to a file outside, a pipe or an endless device, so
//! they are looked at first. Walking on without them could expose what they hide.

use std::path::{Path, PathBuf};

use super::config::MAX_SETTINGS_KIB;
use super::walk::IGNORE_FILES;
use crate::error::{Code, Error, Result};
use crate::git::{is_linked_worktree, top_of};
use crate::report::Reporter;
use crate::uri::Address;

/// A folder's layers cost the cube of the depth below it. Nested `node_modules` reach about 30.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Gate {
    root: PathBuf,
    /// What an ignore file may link to: the git work tree around the store, or else the store.
    top: PathBuf,
    reporter: Reporter,
}

impl Gate {
    /// Fails if the root cannot be entered. The rules of the folders above it apply too.
    pub fn open(root: &Path, reporter: &Reporter) -> Result<Self> {
        let top = top_of(root).unwrap_or(root);
        let gate = Self { root: root.to_owned(), top: top.to_owned(), reporter: reporter.clone() };
        let mut folders = root.ancestors().take_while(|folder| folder.starts_with(top));
        match folders.find_map(|folder| Some((folder, gate.fault(folder)?))) {
            Some((folder, fault)) => Err(Error::new(
                Code::Config,
                format!("cannot use {}: {fault}", folder.display()),
                "replace it with a small regular file, or remove it",
            )),
            None => Ok(gate),
        }
    }

    /// Whether a folder below the root may be entered. If that is a surprise, a warning says why not.
    pub fn admits(&self, folder: &Path) -> bool {
        let below = folder.strip_prefix(&self.root).unwrap_or(folder);
        if is_linked_worktree(folder) {
            tracing::debug!(folder = %below.display(), "skipped: it is another git worktree");
            return false;
        }
        self.refusal(folder)
            .inspect(|why| self.reporter.warn(format!("skipped {}: {why}", below.display())))
            .is_none()
    }

    /// Why a folder that belongs to the store cannot be entered.
    pub fn refusal(&self, folder: &Path) -> Option<String> {
        match folder.strip_prefix(&self.root).unwrap_or(folder).components().count() > MAX_DEPTH {
            true => Some(format!("it is over {MAX_DEPTH} folders deep")),
            false => self.fault(folder),
        }
    }

    /// Whether a walk from the root would be let in as far as `folder`.
    pub fn reaches(&self, folder: &Address) -> bool {
        let mut path = self.root.clone();
        folder.parts().all(|name| {
            path.push(name);
            !path.is_symlink() && self.admits(&path)
        })
    }

    fn fault(&self, folder: &Path) -> Option<String> {
        IGNORE_FILES.into_iter().find_map(|name| {
            let path = folder.join(name);
            let mut file = path.symlink_metadata().ok()?;
            // People link `.ignore` to `.gitignore`.
            if file.is_symlink() {
                let is_inside = path.canonicalize().is_ok_and(|real| real.starts_with(&self.top));
                file = path.metadata().ok()?;
                if !is_inside {
                    return Some(format!("its {name} is a link out of the store"));
                }
            }
            let is_usable =
                file.is_dir() || (file.is_file() && file.len() <= MAX_SETTINGS_KIB << 10);
            (!is_usable).then(|| {
                format!("its {name} is not a regular file of at most {MAX_SETTINGS_KIB} KiB")
            })
        })
    }
}
