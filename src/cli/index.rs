//! `viking index`.

use viking::Result;
use viking::index::{self, Cache, Depth};
use viking::report::{Event, Reporter, Task};

use super::text::count;
use super::{App, Outcome};

/// This many vectors keep two cores busy for about a minute.
const LONG_RUN: u64 = 2000;

/// Index the store and embed it, downloading the model if need be
///
/// Searches keep the keywords current by themselves, and embed small changes. Run this once for a
/// large store. It can be interrupted, and goes on from where it was.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viking index\n  viking index --no-vectors")]
pub struct Args {
    /// Stop at keywords: download and embed nothing
    #[arg(long)]
    no_vectors: bool,
    /// Throw the cache away first, vectors included
    #[arg(long)]
    rebuild: bool,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let mut env = app.environment()?;
        let shown = env.reporter;
        env.reporter = Reporter::new(move |event| {
            if let Event::Progress { task: Task::Embed, done: 0, total: LONG_RUN.. } = event {
                lower_priority();
            }
            shown.send(event);
        });
        let store = app.store_in(env)?;
        let cache = Cache::open_lasting(&store)?;
        if self.rebuild {
            cache.discard_all()?;
        }
        let update = index::update(
            &store,
            &cache,
            if self.no_vectors { Depth::Keywords } else { Depth::Vectors },
        )?;
        let (changes, status) = (update.changes, &update.status);
        app.out.result(&update, |text| {
            text.plain(count(status.files, "file"));
            text.line(format_args!(
                " ({} added, {} updated, {} removed)",
                changes.added, changes.updated, changes.removed
            ));
            text.line(format_args!(
                "{} of {} ({} new)",
                status.vectors.embedded,
                count(status.vectors.total, "vector"),
                update.embedded
            ));
        })?;
        if status.skipped > 0 {
            app.out.hint(&format!(
                "{} left out; `viking status --skipped` says why",
                count(status.skipped, "file")
            ));
        }
        Ok(Outcome::Success)
    }
}

/// Lets searches have the cores first, so that they take no longer for a run in the background.
/// Linux keeps a priority for each thread.
fn lower_priority() {
    #[cfg(unix)]
    // SAFETY: `setpriority` takes no pointers.
    rayon::broadcast(|_| unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, 15) });
}
