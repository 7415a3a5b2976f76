//! The project that a store serves, and what the personal store calls it.

use std::fs;
use std::path::{Path, PathBuf};

use super::layout::Id;
use super::{Location, Store, is_too_wide};
use crate::git;
use crate::hash::short_hash;

/// What the personal store calls the project whose store is at `root`: its name, and a hash of its
/// path that parts it from others of that name. A linked work tree counts as its main one.
pub fn project_tag(root: &Path) -> String {
    let top = git::top_of(root).unwrap_or(root);
    let main = main_work_tree(top).unwrap_or_else(|| top.to_owned());
    let name = main.file_name().and_then(|name| Id::from_name(name.to_str()?)).unwrap_or_default();
    let below = root.strip_prefix(top).unwrap_or(root);
    format!("{name}-{}", short_hash(&format!("{}/{}", main.display(), below.display()), 6))
}

/// A linked work tree's `.git` is a file that says `gitdir: MAIN/.git/worktrees/NAME`.
fn main_work_tree(top: &Path) -> Option<PathBuf> {
    let link = Some(top.join(".git")).filter(|path| path.is_file())?;
    let own = top.join(fs::read_to_string(link).ok()?.strip_prefix("gitdir:")?.trim());
    let own = own.canonicalize().ok()?;
    let common = own.parent().filter(|folder| folder.ends_with("worktrees"))?.parent()?;
    Some(if common.ends_with(".git") { common.parent()? } else { common }.to_owned())
}

impl Store {
    /// For the personal store, the root of the store of the project that is being worked on.
    pub(crate) fn current_project(&self) -> Option<PathBuf> {
        let env = self.is_personal().then_some(&self.env)?;
        let root = env.project_root.clone().or_else(|| Location::Nearest.root(env).ok())?;
        (root != self.root && !is_too_wide(&root, env)).then_some(root)
    }

    /// That store, if its project is the one with this tag.
    pub(crate) fn store_of_project(&self, tag: &str) -> Option<Self> {
        let root = self.current_project().filter(|root| project_tag(root) == tag)?;
        Self::open(&Location::At(root), self.env.clone()).ok()
    }

    /// The top of the files that a memory with this `project` tag speaks of, if they are at hand.
    pub(crate) fn work_tree_of(&self, project: Option<&str>) -> Option<PathBuf> {
        let root = match self.is_personal() {
            true => self.current_project().filter(|root| Some(&*project_tag(root)) == project)?,
            false => self.root.clone(),
        };
        Some(git::top_of(&root).map_or(root.clone(), Path::to_owned))
    }
}
