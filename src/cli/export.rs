//! `viking export`.

use std::path::PathBuf;

use viking::{Result, archive};

use super::changes::DryRun;
use super::text::{PATH, count};
use super::{App, Outcome};

/// Write the store, or parts of it, to a tar archive
///
/// It holds every file that the store sees, with sessions, memories' history, summaries and
/// relations, under files/, and a manifest with their hashes. If anything cannot be read, the
/// command fails and the last archive stays.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking export ../backup.tar.gz
  viking export mine.tar --scope viking://~/")]
pub struct Args {
    /// The archive, ending in .tar, .tar.gz or .tgz. It may lie outside the store
    file: PathBuf,
    /// Only this file or folder; may be repeated
    #[arg(long = "scope", short = 'u', value_name = "PATH", default_value = "viking://")]
    scopes: Vec<String>,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let scopes = store.nodes_or_here(&self.scopes)?;
        let exported = archive::export(&store, &self.file, &scopes, self.mode.dry_run)?;
        self.mode.print(app, &exported, |text| {
            let (files, size) =
                (count(exported.files, "file"), indicatif::HumanBytes(exported.bytes));
            text.plain("export ")
                .styled(PATH, self.file.display())
                .line(format!("  ({files}, {size})"));
        })?;

        Ok(Outcome::Success)
    }
}
