//! Keeping a file that draws on another as private as that one is.

use std::path::Path;

use super::Transaction;
use crate::error::Result;
use crate::store::walk::IGNORE_FILE;
use crate::store::{LOCAL_DIR, Node, Store};
use crate::uri::Address;
use crate::{git, markdown};

const GIT_IGNORE_FILE: &str = ".gitignore";

/// Who is kept from a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Privacy {
    /// Other users of this machine.
    pub is_owner_only: bool,
    /// Whoever clones the store's repository.
    pub is_ignored: bool,
}

impl Privacy {
    /// That of any file on this machine, as against a plain file of `store`.
    pub fn of(store: &Store, path: &Path) -> Self {
        let is_ignored = || {
            let (top, path) = (store.repository().ok()?.top, path.canonicalize().ok()?);
            // What waits in viking's own folder is on its way into the store.
            let below =
                path.strip_prefix(&top).ok().filter(|it| it.iter().all(|it| it != LOCAL_DIR))?;
            Some(git::ignores(&top)(below, false))
        };
        Self { is_owner_only: store.is_private(path), is_ignored: is_ignored().unwrap_or(false) }
    }

    /// What [`Transaction::restrict`] has given a file. A wider rule of git's does not count.
    pub fn given_to(store: &Store, address: &Address) -> Self {
        let rules = address.parent().unwrap_or_default().join(GIT_IGNORE_FILE);
        let rules = markdown::decode(&store.read_bytes(&rules).unwrap_or_default());
        let own_rule = pattern(address.name());
        Self {
            is_owner_only: store.is_private(&store.path(address)),
            is_ignored: rules.lines().any(|rule| rule == own_rule),
        }
    }

    /// The stricter of the two in each respect.
    pub fn and(self, other: Self) -> Self {
        Self {
            is_owner_only: self.is_owner_only || other.is_owner_only,
            is_ignored: self.is_ignored || other.is_ignored,
        }
    }
}

impl Transaction<'_> {
    /// Keeps the file that is written at `address` from those whom `privacy` shuts out. To keep it
    /// from git, it gets a line in two ignore files beside it: git's, and one that overrules that
    /// for viking.
    pub fn restrict(&mut self, address: &Address, privacy: Privacy) -> Result<()> {
        if privacy.is_owner_only {
            self.keep_private(address);
        }
        if !privacy.is_ignored || self.store().git_ignores()(&Node::file(address.clone())) {
            return Ok(());
        }
        let (folder, rule) = (address.parent().unwrap_or_default(), pattern(address.name()));
        let files = [GIT_IGNORE_FILE, IGNORE_FILE].map(|name| folder.join(name));
        // A memory's name gives its words away, so a file that is made to list it is ignored too.
        let new = files.iter().filter(|file| !self.store().path(file).exists());
        let rules: Vec<String> =
            new.map(|file| pattern(file.name())).chain([rule.clone()]).collect();
        self.add_lines(&files[0], &rules.iter().map(String::as_str).collect::<Vec<_>>())?;
        self.add_lines(&files[1], &[&format!("!{rule}")])?;
        Ok(())
    }

    /// Takes out the lines that [`Self::restrict`] wrote for a file that is being removed.
    pub fn unrestrict(&mut self, address: &Address) -> Result<()> {
        let (folder, rule) = (address.parent().unwrap_or_default(), pattern(address.name()));
        for file in [GIT_IGNORE_FILE, IGNORE_FILE].map(|name| folder.join(name)) {
            let Ok(Some(old)) = self.read(&file) else { continue };
            let is_other = |line: &&[u8]| {
                let line = line.trim_ascii_end();
                line.strip_prefix(b"!").unwrap_or(line) != rule.as_bytes()
            };
            let new = old.split_inclusive(|&byte| byte == b'\n').filter(is_other);
            let new: Vec<u8> = new.flatten().copied().collect();
            if new != old {
                self.write(&file, new)?;
            }
        }
        Ok(())
    }
}

/// The ignore pattern for one name in the ignore file's own folder.
fn pattern(name: &str) -> String {
    let escaped = |c: char| r"\*?[ ".contains(c).then_some('\\').into_iter().chain([c]);
    format!("/{}", name.chars().flat_map(escaped).collect::<String>())
}
