//! `viking forget`.

use viking::Result;
use viking::browse::Page;
use viking::memory;

use super::changes::DryRun;
use super::text::{PATH, count};
use super::{App, Outcome};

/// Remove a memory with its history, and say where its words still stand
///
/// A hash stays behind, so that extraction cannot bring the value back. Archived conversations and
/// git's history are not changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viking forget viking://~/memories/preferences/editor")]
pub struct Args {
    /// The memories' addresses
    #[arg(value_name = "URI", required = true)]
    uris: Vec<String>,
    /// Forget every memory in a folder
    #[arg(long, short)]
    recursive: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let addresses =
            self.uris.iter().map(|uri| store.address(uri)).collect::<Result<Vec<_>>>()?;
        let page =
            Page::whole(memory::forget(&store, &addresses, self.recursive, self.mode.dry_run)?);
        self.mode.print(app, &page, |text| {
            for gone in &page.results {
                text.plain(if self.mode.dry_run { "would forget " } else { "forgot " });
                text.styled(PATH, store.show(&gone.address))
                    .line(format_args!(" ({})", count(gone.values, "value")));
                for trace in &gone.sources {
                    text.plain("  still said in ").styled(PATH, store.show(&trace.address));
                    text.line(format_args!(", turn {} (lines {})", trace.turn, trace.lines));
                }
                if gone.in_git {
                    text.line("  still in git's history, and in every clone that has fetched it");
                }
            }
        })?;
        Ok(Outcome::Success)
    }
}
