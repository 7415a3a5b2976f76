//! Connecting a coding agent to a store: its hooks or MCP entry, and a skill.
//!
//! Every change is worked out before the first is written, so a file that does not parse stops the
//! whole command. Nothing outside the project is touched, and only viking's own entries are.

mod client;
mod entries;
mod settings;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

pub use self::client::Client;
use self::client::Link;
use self::entries::Invocation;
use self::settings::Settings;
use super::config_file;
use crate::edit::Action;
use crate::error::{Code, Error, Result};
use crate::git::Repository;
use crate::session::read_bounded;
use crate::store::{Store, work_tree};
use crate::uri::Address;

const SKILL: &str = include_str!("../../../templates/skill/SKILL.md");
/// A skill file without this has been taken over by its user.
const SKILL_MARK: &str = "<!-- Written by `viking setup`.";
const SETTINGS_MB: u64 = 4;

#[derive(Debug)]
pub struct Options {
    /// How the client starts viking: a bare name or an absolute path.
    pub program: String,
    /// Use the settings that the team shares through git, where the client has both kinds.
    pub shared: bool,
    /// Have hooks record conversations in the project's store.
    pub record_in_project: bool,
    /// Have the client's own model reflect in the background.
    pub reflect: bool,
    pub remove: bool,
    pub dry_run: bool,
}

#[derive(Debug, Serialize)]
pub struct FileChange {
    pub path: PathBuf,
    pub action: Action,
    /// viking's part of the file.
    pub block: String,
    /// The whole text as it was read; `None` for no file.
    #[serde(skip)]
    old: Option<String>,
    /// The same as it is to be.
    #[serde(skip)]
    text: Option<String>,
}

/// Adds viking to a client's configuration for the current project, or takes it out.
pub fn run(store: &Store, client: Client, options: &Options) -> Result<Vec<FileChange>> {
    store.require_deliberate_root()?;
    if options.reflect {
        client.require_own_model()?;
    }
    let project = Project::of(store);
    let invocation = Invocation::new(client, options, &project.top, store.root());
    let shared = project.shared_settings(client);
    let personal = client.personal_settings();
    let chosen = personal.filter(|_| !options.shared).unwrap_or(shared);
    let other = personal.map(|personal| if options.shared { personal } else { shared });

    let mut changes =
        vec![project.edit(client, chosen, (!options.remove).then_some(&invocation))?];
    let other = other.filter(|file| project.has_entry(client, file));
    match other {
        // Both files are read, so each hook would run twice.
        Some(file) if !options.remove && options.shared => {
            changes.push(project.edit(client, file, None)?)
        }
        Some(file) => store.reporter().hint(format!(
            "{file} has viking's hooks too; `viking setup {} --remove{}` takes them out",
            client.name(),
            if options.shared { "" } else { " --shared" }
        )),
        None => {}
    }
    let needs_skill = |peer: &Client| {
        *peer != client
            && peer.skill() == client.skill()
            && project.has_entry(*peer, project.shared_settings(*peer))
    };
    let is_needed = !options.remove || other.is_some() || Client::ALL.iter().any(needs_skill);
    changes.push(project.skill(client, is_needed)?);
    if let Some(personal) = personal {
        let exists = |change: &FileChange| change.text.is_some();
        let has_personal =
            if options.shared { project.top.join(personal).exists() } else { exists(&changes[0]) };
        let hides_skill = is_needed && !options.shared && other.is_none();
        changes
            .extend(project.exclude(&[(personal, has_personal), (client.skill(), hides_skill)])?);
    }
    changes.retain(|change| change.action != Action::Keep || !options.remove);
    if !options.dry_run {
        let linked = project.link_targets(&[chosen, client.skill()]);
        changes.iter().try_for_each(|change| project.apply(change, &linked))?;
    }
    Ok(changes)
}

/// The folder that a client is opened in.
struct Project {
    top: PathBuf,
}

impl Project {
    fn of(store: &Store) -> Self {
        let cwd = &store.env().cwd;
        let plain = if cwd.starts_with(store.root()) { store.root() } else { cwd };
        Self { top: work_tree(store.env()).unwrap_or(plain).to_owned() }
    }

    fn shared_settings(&self, client: Client) -> &'static str {
        let names = client.shared_settings();
        names.iter().find(|name| self.top.join(name).exists()).unwrap_or(&names[0])
    }

    /// Where `name` really is, and its text. People link these files to each other, but a link in a
    /// clone must not lead a write out of the project.
    fn read(&self, name: &str) -> Result<(PathBuf, Option<String>)> {
        let mut path = self.top.clone();
        for part in name.split('/') {
            path.push(part);
            if path.is_symlink() {
                let real = path.canonicalize().ok().filter(|real| {
                    real.starts_with(&self.top) && !real.starts_with(self.top.join(".git"))
                });
                path = real.ok_or_else(|| {
                    let message = format!("{} is a link out of the project", path.display());
                    Error::new(Code::OutsideStore, message, "replace the link with a real one")
                })?;
            }
        }
        let text = read_text(&path)?;
        Ok((path, text))
    }

    fn has_entry(&self, client: Client, name: &str) -> bool {
        self.edit(client, name, None).is_ok_and(|change| change.action != Action::Keep)
    }

    /// The settings with this invocation of viking in them, or with none.
    fn edit(&self, client: Client, name: &str, wanted: Option<&Invocation>) -> Result<FileChange> {
        let (path, old) = self.read(name)?;
        let edited = |text: &str| {
            let settings = Settings::parse(&path, text, client.allows_comments())?;
            match client.link() {
                Link::Hooks => entries::set_hooks(&settings, wanted)?,
                Link::Mcp(key) => entries::set_server(&settings, key, wanted)?,
            }
            Ok::<_, Error>(settings.finish())
        };
        let text = if old.is_none() && wanted.is_none() {
            None
        } else {
            // Removing a file that has other names would break a link, or leave viking in them.
            let is_linked = self.top.join(name).is_symlink() || config_file::has_hard_links(&path);
            edited(old.as_deref().unwrap_or_default())?
                .or_else(|| is_linked.then(|| "{}\n".to_owned()))
        };
        let block = edited("")?.filter(|_| wanted.is_some()).unwrap_or_default();
        Ok(FileChange::new(path, old, text, block))
    }

    fn skill(&self, client: Client, is_wanted: bool) -> Result<FileChange> {
        let (path, old) = self.read(client.skill())?;
        let text = match &old {
            Some(old) if !old.contains(SKILL_MARK) => {
                tracing::debug!(path = %path.display(), "left alone: it lacks viking's mark");
                Some(old.clone())
            }
            // git may have changed its line ends.
            Some(old) if is_wanted && old.lines().eq(SKILL.lines()) => Some(old.clone()),
            _ => is_wanted.then(|| SKILL.to_owned()),
        };
        Ok(FileChange::new(path, old, text, SKILL.to_owned()))
    }

    /// Has git overlook these files, or no longer, through its own list that is never committed.
    fn exclude(&self, files: &[(&str, bool)]) -> Result<Option<FileChange>> {
        if !self.top.join(".git").exists() {
            return Ok(None);
        }
        let repository = Repository { top: self.top.clone(), prefix: Address::root() };
        let path = repository.git_path("info/exclude")?;
        let old = read_text(&path)?;
        let (mut text, mut block) = (old.clone().unwrap_or_default(), String::new());
        for (file, is_hidden) in files {
            let rule = format!("# Written by `viking setup`.\n/{file}\n");
            if !is_hidden {
                text = text.replace(&rule, "");
                continue;
            } else if !text.contains(&rule) {
                text.extend([
                    if text.is_empty() || text.ends_with('\n') { "" } else { "\n" },
                    &rule,
                ]);
            }
            block += &rule;
        }
        let text = Some(text).filter(|text| old.is_some() || !text.is_empty());
        Ok(Some(FileChange::new(path, old, text, block))
            .filter(|change| change.action != Action::Keep))
    }

    /// What the links on the way to these files lead to.
    fn link_targets(&self, names: &[&str]) -> Vec<PathBuf> {
        let steps =
            names.iter().flat_map(|name| Path::new(name).ancestors()).map(|it| self.top.join(it));
        steps.filter(|step| step.is_symlink()).filter_map(|link| link.canonicalize().ok()).collect()
    }

    /// Makes the change, and removes the folders that it empties, unless they are `linked` to.
    fn apply(&self, change: &FileChange, linked: &[PathBuf]) -> Result<()> {
        let FileChange { path, old, text, .. } = change;
        config_file::rewrite(path, old.as_deref(), text.as_deref())?;
        if change.action == Action::Remove {
            let folders = path
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.top && !linked.iter().any(|it| it == folder));
            // Only an empty folder can be removed.
            _ = folders.map(fs::remove_dir).find(Result::is_err);
        }
        Ok(())
    }
}

impl FileChange {
    fn new(path: PathBuf, old: Option<String>, text: Option<String>, block: String) -> Self {
        let action =
            Action::between(old.as_deref().map(str::as_bytes), text.as_deref().map(str::as_bytes));
        Self { path, action, block, old, text }
    }
}

fn read_text(path: &Path) -> Result<Option<String>> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(file) if !file.is_file() => Err(settings::left_alone(path, "it is not a regular file")),
        _ => String::from_utf8(read_bounded(path, SETTINGS_MB)?)
            .map(Some)
            .map_err(|_| settings::left_alone(path, "it is not saved as UTF-8")),
    }
}
