//! The flags that every command takes, and the store and output that they lead to.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ColorChoice;
use viking::store::layout::Id;
use viking::{Code, Environment, Error, Location, Result, Store, markdown};

use super::output::Output;

#[derive(clap::Args)]
pub struct Global {
    /// The store's folder [default: the nearest with a viking.toml, else the git work tree, else
    /// the current one] [env: VIKING_ROOT]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Use your personal store
    #[arg(long, global = true, conflicts_with = "root")]
    personal: bool,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Never use the network
    #[arg(long, global = true)]
    offline: bool,
    /// Whose memories and sessions are yours [default: from your config, git or your login] [env:
    /// VIKING_USER]
    #[arg(long, global = true, value_name = "ID")]
    user: Option<Id>,
    /// Use this agent's memories and skills, under agent/ID/
    #[arg(long, global = true, value_name = "ID")]
    agent: Option<Id>,
    /// Print no progress, hints or warnings
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env:
    /// VIKING_DEBUG]
    #[arg(long, global = true)]
    debug: bool,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

/// What a command runs in.
pub struct App {
    global: Global,
    pub out: Output,
}

impl App {
    pub fn new(global: Global) -> Self {
        if global.debug || variable("VIKING_DEBUG").is_some_and(|value| value != "0") {
            super::debug::start();
        }
        Self { out: Output::new(global.json, global.quiet, global.color), global }
    }

    /// Opens the store that the flags and the current folder point to, and finishes any change to it
    /// that was cut short.
    pub fn store(&self) -> Result<Store> {
        self.store_in(self.environment()?)
    }

    pub fn store_in(&self, env: Environment) -> Result<Store> {
        Store::open(&self.location(), env).inspect(viking::transaction::Transaction::recover)
    }

    pub fn location(&self) -> Location {
        match self.global.root.clone().or_else(|| variable("VIKING_ROOT").map(PathBuf::from)) {
            _ if self.global.personal => Location::Personal,
            Some(root) => Location::At(root),
            None => Location::Nearest,
        }
    }

    pub fn environment(&self) -> Result<Environment> {
        let cwd = std::env::current_dir()
            .map_err(|error| Error::io("find", "the current folder", &error))?;
        let mut env = Environment::new(cwd, variable);
        env.user = match &self.global.user {
            Some(user) => Some(user.clone()),
            None => variable("VIKING_USER").map(|name| name.parse()).transpose()?,
        };
        env.agent = self.global.agent.clone();
        env.offline = self.global.offline;
        env.hub.offline |= self.global.offline;
        env.reporter = self.out.reporter();
        Ok(env)
    }
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// All of standard input, refused if it is over `limit_mb`.
pub fn read_stdin(limit_mb: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take((limit_mb << 20) + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::io("read", "standard input", &error))?;
    if bytes.len() as u64 > limit_mb << 20 {
        return Err(Error::new(
            Code::TooLarge,
            format!("standard input is over {limit_mb} MB"),
            "pass less at a time",
        ));
    }
    Ok(bytes)
}

/// A model's answer, from a file or with `-` from standard input.
pub fn read_answer(path: &Path) -> Result<String> {
    /// An answer lists at most a few hundred short memories.
    const LIMIT_MB: u64 = 4;
    let bytes = if path == "-" {
        read_stdin(LIMIT_MB)
    } else {
        viking::session::read_bounded(path, LIMIT_MB)
    };
    Ok(markdown::decode(&bytes?))
}

/// An argument that is text, or `-` for the text on standard input.
pub fn text_or_stdin(argument: String) -> Result<String> {
    if argument == "-" { Ok(markdown::decode(&read_stdin(16)?)) } else { Ok(argument) }
}
