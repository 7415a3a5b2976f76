//! Finding a store's root.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{CONFIG_FILE, Environment, openviking, privacy};
use crate::error::{Code, Error, IoContext, Result};
use crate::git::{is_linked_worktree, top_of};

/// Which store to open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Location {
    /// The nearest folder with a `viking.toml`, else the git work tree, else the current folder.
    Nearest,
    /// This folder.
    At(PathBuf),
    /// The user's personal store, which is created on first use.
    Personal,
}

/// The rule that chose the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RootRule {
    Named,
    Personal,
    Config,
    Openviking,
    Git,
    CurrentFolder,
}

pub(super) fn find(location: &Location, env: &Environment) -> Result<(PathBuf, RootRule)> {
    let (root, rule) = by_rule(location, env)?;
    let is_marked = root.join(CONFIG_FILE).is_file();
    let workspace = match rule {
        RootRule::Personal => None,
        _ if openviking::root_above(&root) == Some(&root) => Some(root.clone()),
        _ if is_marked => None,
        RootRule::Named => openviking::root_below(&root),
        _ => (openviking::root_above(&env.cwd).map(Path::to_owned))
            .or_else(|| openviking::root_below(&env.cwd)),
    };
    Ok(workspace.map_or((root, rule), |root| (root, RootRule::Openviking)))
}

fn by_rule(location: &Location, env: &Environment) -> Result<(PathBuf, RootRule)> {
    match location {
        Location::At(named) => {
            let root = env.cwd.join(named).canonicalize().ok().filter(|root| root.is_dir());
            let missing = || {
                let message = format!("the root {} is not a folder", named.display());
                Error::new(
                    Code::NotFound,
                    message,
                    "check --root or VIKING_ROOT, or create it with `viking init DIR`",
                )
            };
            Ok((root.ok_or_else(missing)?, RootRule::Named))
        }
        Location::Personal => {
            let root = &env.personal_root;
            privacy::create_folder(root).at("create", root)?;
            Ok((root.canonicalize().at("open", root)?, RootRule::Personal))
        }
        Location::Nearest => {
            // A worktree that lies inside a store is no part of it.
            let top = work_tree(env);
            let worktree = top.filter(|top| is_linked_worktree(top));
            let mut folders =
                env.cwd.ancestors().take_while(|it| worktree.is_none_or(|top| it.starts_with(top)));
            let marked = folders.find(|folder| folder.join(CONFIG_FILE).is_file());
            Ok(match (marked, top) {
                (Some(root), _) => (root.to_owned(), RootRule::Config),
                (None, Some(root)) => (root.to_owned(), RootRule::Git),
                (None, None) => (env.cwd.clone(), RootRule::CurrentFolder),
            })
        }
    }
}

impl Location {
    /// The root that this stands for, found without reading any settings.
    pub(crate) fn root(&self, env: &Environment) -> Result<PathBuf> {
        Ok(find(self, env)?.0)
    }
}

/// The top of the git work tree around the current folder.
pub(crate) fn work_tree(env: &Environment) -> Option<&Path> {
    // A repository of dotfiles does not make the whole home folder the store of everything below it.
    let top = top_of(&env.cwd);
    top.filter(|top| !is_too_wide(top, env))
}

pub(crate) fn is_too_wide(folder: &Path, env: &Environment) -> bool {
    let home = env.home.as_ref().and_then(|home| home.canonicalize().ok());
    folder.parent().is_none() || home.is_some_and(|home| home == folder)
}

impl super::Store {
    /// Refuses to index or summarise a home folder or `/` that is the root only by accident.
    #[doc(hidden)]
    pub fn require_deliberate_root(&self) -> Result<()> {
        if self.rule == RootRule::CurrentFolder && is_too_wide(&self.root, &self.env) {
            return Err(Error::usage(
                format!("{} is too wide to be a store by accident", self.root.display()),
                "go to a folder of notes, or confirm this one with `--root .` or `viking init`",
            ));
        }
        Ok(())
    }
}
