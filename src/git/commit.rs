//! Recording chosen files in git, and asking whether git has recorded them.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::Repository;
use crate::error::Result;
use crate::uri::Address;

/// How long to wait for the lock on git's index.
const PATIENCE: Duration = Duration::from_secs(3);

impl Repository {
    /// Commits those of `files` that have changed and are not ignored, leaving whatever else is
    /// staged as it is. Returns the commit's short name, if there was anything to commit.
    pub(crate) fn commit_only(&self, files: &[Address], subject: &str) -> Result<Option<String>> {
        let wanted: FxHashSet<&Address> = files.iter().collect();
        let mut changed = self.status()?;
        changed.retain(|(_, file)| file.and_ancestors().any(|place| wanted.contains(&place)));
        // With no paths, git would take everything.
        if changed.is_empty() {
            return Ok(None);
        }
        let paths = |only_new: bool| -> Vec<String> {
            let chosen = changed.iter().filter(|(state, _)| !only_new || state == "??");
            chosen.map(|(_, file)| self.path(file)).collect()
        };
        let new = paths(true);
        if !new.is_empty() {
            self.when_unlocked(&["add", "--sparse"], &new)?;
        }
        let commit = ["commit", "--quiet", "--only", "--message", subject];
        if let Err(error) = self.when_unlocked(&commit, &paths(false)) {
            // Left staged, they would be deleted by the next `git reset --hard`.
            if !new.is_empty() {
                _ = self.when_unlocked(&["rm", "--quiet", "--cached", "--force", "--sparse"], &new);
            }
            return Err(error);
        }
        self.ask(&["rev-parse", "--short", "HEAD"]).map(Some)
    }

    /// Runs a command that changes the index. An editor's git may have it locked for a moment.
    fn when_unlocked(&self, args: &[&str], paths: &[String]) -> Result<()> {
        let began = Instant::now();
        loop {
            match self.with_paths(args, paths) {
                Err(error)
                    if error.message.contains("index.lock") && began.elapsed() < PATIENCE =>
                {
                    std::thread::sleep(PATIENCE / 100);
                }
                done => return done,
            }
        }
    }

    /// Whether git's index or any of its commits has one of `files`.
    pub(crate) fn has_recorded<'a>(&self, files: impl Iterator<Item = &'a Address>) -> bool {
        let paths: Vec<String> = files.map(|file| self.path(file)).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        [&["ls-files", "--"][..], &["log", "--all", "-1", "--format=%h", "--"]].iter().any(
            |question| {
                self.ask(&[question, &paths[..]].concat()).is_ok_and(|answer| !answer.is_empty())
            },
        )
    }
}
