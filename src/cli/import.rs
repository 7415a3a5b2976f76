//! `viking import`.

use std::path::PathBuf;

use viking::Result;
use viking::archive::{self, Import, Merge};
use viking::store::CONFIG_FILE;

use super::changes::{DryRun, tally};
use super::text::name_of;
use super::{App, Outcome};

/// Merge an export, or an OpenViking .ovpack, into the store
///
/// The whole archive is checked first. Then what is missing is created and what differs is
/// reported. Relations are merged one by one. Nothing is deleted, a forgotten memory stays
/// forgotten, and the store's viking.toml is never replaced.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking import ../backup.tar.gz
  viking import handbook.ovpack --dry-run")]
pub struct Args {
    /// The archive
    file: PathBuf,
    /// Replace the files that differ
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let options = Import { overwrite: self.overwrite, dry_run: self.mode.dry_run };
        let imported = archive::import(&store, &self.file, options)?;
        let rows =
            imported.results.iter().map(|it| (it.action, name_of(&it.action), &it.address, None));
        self.mode.print(app, &imported, |text| tally(text, &store, rows.collect(), Merge::Keep))?;
        let mut differing = imported.results.iter().filter(|it| it.action == Merge::Differs);
        if differing.any(|file| file.address.as_str() != CONFIG_FILE) {
            app.out.hint("the files that differ were left as they are; --overwrite replaces them");
        }
        if imported.results.iter().any(|it| it.action == Merge::Forgotten) {
            app.out.hint(
                "what this store has forgotten was left out; `viking remember` states it again",
            );
        }

        Ok(Outcome::Success)
    }
}
