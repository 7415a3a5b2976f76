//! `viking setup`.

use std::path::Path;

use viking::agents::git_hooks;
use viking::agents::setup::{self, Client};
use viking::browse::Page;
use viking::edit::Action;
use viking::store::project_tag;
use viking::{Error, Result, Store};

use super::changes::{DryRun, verb};
use super::text::{PATH, Text};
use super::{App, Outcome};

/// Connect viking to a coding agent, or to git
///
/// For an agent, it merges hooks or an MCP server into this project's settings and adds a skill that
/// teaches the commands. Everything else in those files is kept.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  viking setup claude --reflect\n  viking setup cursor --print\n  viking setup git --remove"
)]
pub struct Args {
    /// What to connect to
    #[arg(value_enum)]
    tool: Tool,
    /// Take viking out again, and leave the rest as it is
    #[arg(long)]
    remove: bool,
    /// Print what would be added, and change nothing
    #[arg(long, conflicts_with = "remove")]
    print: bool,
    /// Use the settings that the team shares through git, where the agent also has personal ones
    #[arg(long)]
    shared: bool,
    /// Where hooks record conversations
    #[arg(long, value_enum, value_name = "STORE", default_value = "personal")]
    record: Record,
    /// Have the agent's own model distil memories in the background, under a daily cap on tokens
    #[arg(long, conflicts_with = "remove")]
    reflect: bool,
    #[command(flatten)]
    mode: DryRun,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    /// Claude Code: hooks that give it context and record its conversations
    Claude,
    /// Codex: the same hooks
    Codex,
    /// OpenCode: the MCP server
    Opencode,
    /// Cursor: the MCP server
    Cursor,
    /// Zed: the MCP server
    Zed,
    /// Hooks that stage current sidecars and check each commit, and warm the cache after a checkout
    /// or merge
    Git,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Record {
    /// Your personal store, outside the project
    Personal,
    /// The project's store, where git can publish them
    Project,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        match self.tool {
            Tool::Claude => self.agent(app, Client::Claude),
            Tool::Codex => self.agent(app, Client::Codex),
            Tool::Opencode => self.agent(app, Client::OpenCode),
            Tool::Cursor => self.agent(app, Client::Cursor),
            Tool::Zed => self.agent(app, Client::Zed),
            Tool::Git if self.reflect => Err(Error::usage(
                "git has no model to reflect with",
                "name an agent, as in `viking setup claude --reflect`",
            )),
            Tool::Git => self.git(app),
        }
    }

    fn agent(&self, app: &App, client: Client) -> Result<Outcome> {
        let store = app.store()?;
        let options = setup::Options {
            program: own_path().filter(|_| !self.shared).unwrap_or_else(|| "viking".to_owned()),
            shared: self.shared,
            record_in_project: self.record == Record::Project,
            reflect: self.reflect,
            remove: self.remove,
            dry_run: self.mode.dry_run || self.print,
        };
        let page = Page::whole(setup::run(&store, client, &options)?);
        self.mode.print(app, &page, |text| {
            for change in &page.results {
                self.render(text, &store, &change.path, change.action, &change.block);
            }
            if !self.remove && !self.print {
                self.explain(text.plain('\n'), &store, client);
                self.explain_reflection(text, &store, client);
            }
        })?;
        if page.results.is_empty() {
            app.out.hint(&format!("viking is not set up for {} here", client.name()));
        }

        Ok(Outcome::Success)
    }

    /// Says what will be recorded, and where.
    fn explain(&self, text: &mut Text, store: &Store, client: Client) {
        if !client.has_hooks() {
            text.plain("Nothing is recorded unasked. What the agent writes or remembers goes to ");
            text.styled(PATH, store.root().display()).line(".");
            return;
        }
        text.line("Conversations here will be recorded, with secrets redacted, and memories drawn from them.");
        if self.record == Record::Project {
            text.plain("They go to ").styled(PATH, store.path(&store.user_folder()).display());
            text.line(", where git can publish them.");
        } else {
            text.plain("They go to ").styled(PATH, store.env().personal_root.display());
            text.line(format_args!(", outside git, as project {}.", project_tag(store.root())));
        }
        if let Ok(Some(_)) = store.language_model() {
            text.line("Your language model is sent their turns to find the memories.");
        }
        if client == Client::Codex {
            text.line("Codex runs new hooks only once you have trusted them under /hooks.");
        }
    }

    fn explain_reflection(&self, text: &mut Text, store: &Store, client: Client) {
        let (name, cap) = (client.name(), store.user_config().reflect.daily_tokens);
        if self.reflect {
            text.line(format_args!(
                "In the background, `{name}` will be run to distil them, for up to {cap} tokens a day. `viking status` shows the count."
            ));
        } else if client.has_hooks() {
            text.line(format_args!(
                "With --reflect, {name}'s own model also keeps their causes, fixes and decisions."
            ));
        }
    }

    fn render(&self, text: &mut Text, store: &Store, path: &Path, action: Action, block: &str) {
        let path = path.strip_prefix(&store.env().cwd).unwrap_or(path).display();
        if self.print {
            text.plain("# ").styled(PATH, path).plain('\n').block(block);
        } else {
            text.plain(verb(action)).plain(' ').styled(PATH, path).plain('\n');
        }
    }

    fn git(&self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let repository = store.repository()?;
        let dry_run = self.mode.dry_run || self.print;
        let page = Page::whole(if self.remove {
            git_hooks::remove(&repository, dry_run)?
        } else {
            let program = std::env::current_exe()
                .map_err(|error| Error::io("find", "the viking program", &error))?;
            git_hooks::install(&repository, &program, dry_run)?
        });
        self.mode.print(app, &page, |text| {
            for change in &page.results {
                self.render(text, &store, &change.path, change.action, &change.block);
            }
        })?;
        if page.results.is_empty() {
            app.out.hint("this store has no hooks to remove");
        }
        Ok(Outcome::Success)
    }
}

/// The path of this program, if the `PATH` does not lead to it.
fn own_path() -> Option<String> {
    let own = std::env::current_exe().ok()?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut named = std::env::split_paths(&path).filter_map(|it| Some(it.join(own.file_name()?)));
    let found = named.find(|file| file.is_file()).and_then(|file| file.canonicalize().ok());
    (found != own.canonicalize().ok()).then(|| own.to_string_lossy().into_owned())
}
