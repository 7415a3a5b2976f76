//! Running git, and reading the state of a checkout.

mod commit;
mod repository;
mod state;

use std::path::Path;
use std::process::{Command, Stdio};

use ignore::WalkBuilder;

pub use self::repository::Repository;
pub(crate) use self::state::{branch_at, is_linked_worktree};

/// The top of the work tree around `folder`. `.git` is a file in a linked worktree or a submodule.
pub(crate) fn top_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Tells whether git's rules ignore a path from `folder`, given whether that is a folder too.
pub(crate) fn ignores(folder: &Path) -> impl FnMut(&Path, bool) -> bool + Send + use<> {
    let mut rules = WalkBuilder::new(folder);
    let mut matchers = rules.hidden(false).ignore(false).current_dir(folder).build_matchers();
    move |path, is_dir| matchers.iter_mut().any(|rules| rules.matched(path, is_dir).is_ignore())
}

/// The value of a setting as git sees it from `folder`; `None` if it is unset or git is missing.
pub fn config(folder: &Path, key: &str) -> Option<String> {
    let output = Command::new("git")
        // A clone can hold a folder laid out as a bare repository, with settings of its own.
        .args(["-c", "safe.bareRepository=explicit", "config", "--get", key])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let value = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    (output.status.success() && !value.is_empty()).then_some(value)
}
