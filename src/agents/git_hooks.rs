//! Installs and removes git hooks, beside those that are there.
//!
//! viking's part of a hook is a marked block right after the `#!` line, where no `exit` or `exec`
//! can keep it from running. A hook that cannot take a block (a link, a program, a script in another
//! language, one that was switched off) is moved aside and called afterwards. Removal leaves
//! everything as it was.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use super::config_file;
use crate::edit::Action;
use crate::error::{IoContext, Result};
use crate::git::Repository;
use crate::store::{attributes, durable};

const WARM: &str = include_str!("../../templates/hooks/warm.sh");
const HOOKS: [(&str, &str); 3] = [
    ("pre-commit", include_str!("../../templates/hooks/pre-commit.sh")),
    ("post-checkout", WARM),
    ("post-merge", WARM),
];
const CHAIN: &str = include_str!("../../templates/hooks/chain.sh");
const SHEBANG: &str = "#!/bin/sh\n";
const ASIDE: &str = "before-viking";
/// Where a hook finds viking when it is not on the `PATH`, as in many editors' git clients. It is a
/// local setting, so a hooks folder that is committed names no one's machine.
const PROGRAM_KEY: &str = "viking.program";

#[derive(Debug, Serialize)]
pub struct HookChange {
    pub hook: &'static str,
    pub path: PathBuf,
    pub action: Action,
    /// The block that the hook has, or had.
    pub block: String,
}

/// Where one store's hooks go.
struct Target {
    folder: PathBuf,
    /// Tells this store's block from that of another store with the same hooks.
    key: String,
    root: String,
    /// The shell test for whether a run of the hook concerns this store.
    applies: String,
}

impl Target {
    fn of(repository: &Repository) -> Result<Self> {
        let folder = repository.git_path("hooks")?;
        let root = quoted(&format!("./{}", repository.prefix.as_str()));
        let (mut key, mut applies) = (root.clone(), format!("[ -d {root} ]"));
        let ask_common = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
        let common = repository.ask(&ask_common)?;
        // A `core.hooksPath` elsewhere may serve all of a person's repositories.
        if !folder.starts_with(&common) && !folder.starts_with(&repository.top) {
            key += &format!(" in {}", quoted(&common));
            applies +=
                &format!(" && [ \"$(git {})\" = {} ]", ask_common.join(" "), quoted(&common));
        }
        Ok(Self { folder, key: key.replace(char::is_control, "?"), root, applies })
    }

    fn markers(&self) -> [String; 2] {
        [format!("# >>> viking {}\n", self.key), format!("# <<< viking {}\n", self.key)]
    }

    fn block(&self, template: &str) -> String {
        let [begin, end] = self.markers();
        // In one pass, so that a folder's name is never taken for a slot.
        let parts = template.split("{{applies}}").map(|part| part.replace("{{root}}", &self.root));
        format!("{begin}{}{end}", parts.collect::<Vec<_>>().join(&self.applies))
    }

    /// Where this store's block stands in `script`.
    fn find(&self, script: &str) -> Option<Range<usize>> {
        let [begin, end] = self.markers();
        let start = script.find(&begin)?;
        Some(start..start + script[start..].find(&end)? + end.len())
    }
}

/// Adds the hooks, or brings them up to date. `program` is the running viking.
pub fn install(repository: &Repository, program: &Path, dry_run: bool) -> Result<Vec<HookChange>> {
    let target = Target::of(repository)?;
    let mut changes = Vec::new();
    for (hook, template) in HOOKS {
        let (path, block) = (target.folder.join(hook), target.block(template));
        let old = shell_script(&path)?
            .filter(|script| is_executable(&path) || target.find(script).is_some());
        let is_taken = path.symlink_metadata().is_ok();
        let mut script = match &old {
            Some(script) => script.clone(),
            None if is_taken => format!("{SHEBANG}{CHAIN}"),
            None => SHEBANG.to_owned(),
        };
        let second_line = script.find('\n').map_or(0, |at| at + 1);
        script.replace_range(target.find(&script).unwrap_or(second_line..second_line), &block);
        let action = match is_taken {
            true if old.as_ref() == Some(&script) && is_executable(&path) => Action::Keep,
            true => Action::Update,
            false => Action::Create,
        };
        if !dry_run && action != Action::Keep {
            if is_taken && old.is_none() {
                set_aside(&path).at("move aside", &path)?;
            }
            config_file::rewrite(&path, old.as_deref(), Some(&script))?;
            config_file::make_executable(&path).at("write", &path)?;
        }
        changes.push(HookChange { hook, path, action, block });
    }
    if !dry_run {
        repository.ask(&["config", "--local", PROGRAM_KEY, &program.to_string_lossy()])?;
    }
    Ok(changes)
}

/// Takes this store's blocks out, and puts back what was moved aside.
pub fn remove(repository: &Repository, dry_run: bool) -> Result<Vec<HookChange>> {
    let target = Target::of(repository)?;
    let (mut changes, mut others_remain) = (Vec::new(), false);
    for (hook, _) in HOOKS {
        let path = target.folder.join(hook);
        let Some(old) = shell_script(&path)? else { continue };
        let mut script = old.clone();
        let block: Option<String> = target.find(&script).map(|span| script.drain(span).collect());
        others_remain |= script.contains(PROGRAM_KEY);
        let Some(block) = block else { continue };
        let aside = path.with_extension(ASIDE);
        let is_ours = matches!(script.strip_prefix(SHEBANG), Some("" | CHAIN))
            && !config_file::has_hard_links(&path);
        let restores = is_ours && aside.symlink_metadata().is_ok();
        if !dry_run {
            config_file::rewrite(&path, Some(&old), (!is_ours).then_some(&script))?;
            if restores {
                durable::rename_new(&aside, &path).at("put back", &aside)?;
            }
        }
        let action = if is_ours && !restores { Action::Remove } else { Action::Update };
        changes.push(HookChange { hook, path, action, block });
    }
    if !dry_run && !others_remain && repository.ask(&["config", "--local", PROGRAM_KEY]).is_ok() {
        repository.ask(&["config", "--local", "--unset-all", PROGRAM_KEY])?;
    }
    Ok(changes)
}

/// The hooks with this store's block that git will run, and those that it will not.
pub fn installed(repository: &Repository) -> Result<(Vec<&'static str>, Vec<&'static str>)> {
    let target = Target::of(repository)?;
    let mut hooks = Vec::new();
    for (hook, _) in HOOKS {
        if shell_script(&target.folder.join(hook))?
            .is_some_and(|script| target.find(&script).is_some())
        {
            hooks.push(hook);
        }
    }
    Ok(hooks.into_iter().partition(|hook| is_executable(&target.folder.join(hook))))
}

/// The text of the regular file at `path`, if it is a script for a POSIX shell.
fn shell_script(path: &Path) -> Result<Option<String>> {
    if !path.is_file() || path.is_symlink() {
        return Ok(None);
    }
    let script = String::from_utf8(fs::read(path).at("read", path)?).ok();
    Ok(script.filter(|script| {
        let line = script.split_once('\n').and_then(|(line, _)| line.strip_prefix("#!"));
        line.is_some_and(|line| {
            line.split([' ', '/']).any(|word| ["sh", "bash", "dash", "ksh", "zsh"].contains(&word))
        })
    }))
}

fn set_aside(hook: &Path) -> io::Result<()> {
    let aside = hook.with_extension(ASIDE);
    tracing::debug!(hook = %hook.display(), "moved aside: it cannot take a block of shell");
    durable::rename_new(hook, &aside).map_err(|error| match error.kind() {
        kind @ io::ErrorKind::AlreadyExists => {
            io::Error::new(kind, format!("{} is in the way", aside.display()))
        }
        _ => error,
    })
}

/// `text` as one word of a shell command.
pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Git for Windows runs any hook that starts with `#!`.
fn is_executable(path: &Path) -> bool {
    cfg!(not(unix)) || path.metadata().is_ok_and(|file| attributes::is_executable(&file))
}
