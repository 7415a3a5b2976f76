//! The state of a checkout: what git is in the middle of, and what differs from `HEAD`.
//!
//! These run on ordinary commands, so each reads git's own files and starts git only if it must.

use std::fs;
use std::path::{Path, PathBuf};

use super::Repository;
use crate::error::Result;
use crate::uri::Address;

/// What git leaves in its folder during each operation that can be aborted.
const OPERATIONS: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer", "cherry-pick or revert"),
    ("BISECT_LOG", "bisect"),
];

/// The git folder that `folder/.git` names, if that is a file, as in a worktree or a submodule.
fn linked_git_folder(folder: &Path) -> Option<PathBuf> {
    let link = folder.join(".git");
    link.symlink_metadata().ok().filter(|file| file.is_file() && file.len() < 8192)?;
    Some(folder.join(fs::read_to_string(link).ok()?.strip_prefix("gitdir:")?.trim()))
}

/// Whether `git worktree add` made `folder`. It holds another branch, and is a store of its own.
pub(crate) fn is_linked_worktree(folder: &Path) -> bool {
    linked_git_folder(folder).is_some_and(|git| git.join("commondir").exists())
}

impl Repository {
    /// Where git keeps this work tree's `HEAD` and index.
    pub(crate) fn git_folder(&self) -> PathBuf {
        linked_git_folder(&self.top).unwrap_or_else(|| self.top.join(".git"))
    }

    /// What git is in the middle of, such as `merge` or `rebase`.
    pub(crate) fn operation(&self) -> Option<&'static str> {
        let git = self.git_folder();
        OPERATIONS.iter().find(|(mark, _)| git.join(mark).exists()).map(|(_, name)| *name)
    }

    /// Whether a git command is changing the index or the work tree just now.
    pub(crate) fn is_locked(&self) -> bool {
        self.git_folder().join("index.lock").exists()
    }

    pub(crate) fn is_detached(&self) -> bool {
        fs::read(self.git_folder().join("HEAD")).is_ok_and(|head| !head.starts_with(b"ref:"))
    }

    /// The store's files that differ from `HEAD` or are untracked, each after its two letters of
    /// status.
    pub(crate) fn status(&self) -> Result<Vec<(String, Address)>> {
        let records =
            self.records(&["status", "--porcelain", "--no-renames", "--untracked-files=all"])?;
        let entry = |record: &String| {
            let (state, path) = record.split_at_checked(3)?;
            Some((state.trim_end().to_owned(), self.address(path)?))
        };
        Ok(records.iter().filter_map(entry).collect())
    }
}

/// The branch that is checked out in the work tree around `folder`.
pub(crate) fn branch_at(folder: &Path) -> Option<String> {
    let head = Repository::around(folder).ok()?.git_folder().join("HEAD");
    head.symlink_metadata().ok().filter(|file| file.is_file() && file.len() < 8192)?;
    let name = fs::read_to_string(head).ok()?.trim().strip_prefix("ref: refs/heads/")?.to_owned();
    // A repository that keeps its references in a table has this in their place.
    (name != ".invalid").then_some(name)
}
