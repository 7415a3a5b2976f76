//! `viking init`.

use std::fs;
use std::path::PathBuf;

use viking::browse::Page;
use viking::error::IoContext;
use viking::store::demo;
use viking::store::init::{self, Action};
use viking::{Location, Result, Store};

use super::changes::DryRun;
use super::text::PATH;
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
        let mut files =
            if self.demo { demo::demo(&store, self.force, dry_run)? } else { Vec::new() };
        let mut scaffold = init::init(&store, dry_run)?;
        scaffold.retain(|file| files.iter().all(|own| own.address != file.address));
        files.append(&mut scaffold);
        let page = Page::whole(files);
        self.mode.print(app, &page, |text| {
            for file in &page.results {
                let verb = match file.action {
                    Action::Create => "create",
                    Action::Update => "update",
                    Action::Keep => "keep  ",
                };
                text.plain(verb).plain(' ').styled(PATH, store.show(&file.address)).plain('\n');
            }
        })?;

        Ok(Outcome::Success)
    }
}
