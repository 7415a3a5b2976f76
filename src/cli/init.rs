//! `viking init`.

use std::fs;
use std::path::PathBuf;

use viking::edit::{self, Scaffold};
use viking::error::IoContext;

use viking::{Location, Result, Store};

use super::changes::{self, DryRun};
use super::{App, Outcome};

/// Mark a folder as a store
///
/// Any folder of markdown works without this. It adds viking.toml, a resources folder and git's
/// merge rules for sidecars, and keeps whatever is there already.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viking init notes\n  viking init --demo demo")]
pub struct Args {
    /// The folder, which is created if need be [default: --root, else the current one]
    dir: Option<PathBuf>,
    /// Fill it with a few invented notes, memories, a session and a skill, to try viking on
    #[arg(long)]
    demo: bool,
    /// Put the demo in a folder that is not empty. No file is replaced
    #[arg(long, requires = "demo")]
    force: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let location = match (self.dir, app.location()) {
            (Some(dir), _) => Location::At(dir),
            (None, Location::Nearest) => Location::At(".".into()),
            (None, named) => named,
        };
        let dry_run = self.mode.dry_run;
        let mut env = app.environment()?;
        // A dry run for a folder that is not there yet is shown on an empty stand-in.
        let mut stand_in = None;
        let location = match location {
            Location::At(dir) if dry_run && !dir.exists() => {
                let empty = stand_in.insert(tempfile::tempdir().at("stand in for", &dir)?);
                env.cwd = empty.path().to_owned();
                Location::At(".".into())
            }
            Location::At(dir) => {
                fs::create_dir_all(&dir).at("create", &dir).map(|()| Location::At(dir))?
            }
            other => other,
        };
        let store = Store::open(&location, env)?;
        let scaffold =
            if self.demo { Scaffold::Demo { force: self.force } } else { Scaffold::Plain };
        changes::print(app, &store, &edit::init(&store, scaffold, dry_run)?)
    }
}
