//! `viking forget`.

use viking::browse::Page;
use viking::forget::{Disposal, Forget, Forgotten, forget};
use viking::{Result, Store};

use super::changes::DryRun;
use super::text::{PATH, Text, count};
use super::{App, Outcome};

/// Remove a memory with its history, and say where its words still stand
///
/// A hash stays behind, so that neither extraction nor an import brings the value back. The turns
/// that say it stay in their archives, but are no longer searched or quoted, and another memory that
/// repeats it waits for review. git's history is not changed.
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
        let options = Forget { recursive: self.recursive, dry_run: self.mode.dry_run };
        let page = Page::whole(forget(&store, &addresses, options)?);
        self.mode.print(app, &page, |text| {
            page.results.iter().for_each(|gone| render(text, &store, gone, options.dry_run));
        })?;
        if !app.out.json && page.results.iter().any(|gone| !gone.sources.is_empty()) {
            app.out.hint("to erase those turns, edit or delete them in their files; no later capture brings them back");
        }
        Ok(Outcome::Success)
    }
}

fn render(text: &mut Text, store: &Store, gone: &Forgotten, is_dry_run: bool) {
    text.plain(if is_dry_run { "would forget " } else { "forgot " });
    text.styled(PATH, store.show(&gone.address))
        .line(format_args!(" ({})", count(gone.values, "value")));
    for repeat in &gone.repeats {
        text.plain("  repeated in ").styled(PATH, store.show(&repeat.address));
        match (repeat.action, &repeat.candidate) {
            (Disposal::Remove, _) => text.line(", which goes too"),
            (_, Some(candidate)) => text
                .plain(", which waits for review at ")
                .styled(PATH, store.show(candidate))
                .plain('\n'),
            _ => text.line(", which stays"),
        };
    }
    for trace in &gone.sources {
        text.plain("  still said in ").styled(PATH, store.show(&trace.address));
        text.line(format_args!(", turn {} (lines {})", trace.turn, trace.lines));
    }
    for other in &gone.elsewhere {
        text.plain("  still said in ").styled(PATH, other.file.display());
        other.turn.iter().for_each(|turn| _ = text.plain(format_args!(", turn {turn}")));
        text.line(if other.served { ", which that store still serves" } else { "" });
    }
    let mut recorded: Vec<String> =
        gone.in_git.then(|| "the memory".to_owned()).into_iter().collect();
    recorded.extend(gone.sources.iter().filter(|it| it.in_git).map(|it| store.show(&it.address)));
    recorded.dedup();
    if !recorded.is_empty() {
        text.line(format_args!(
            "  still in git's history, and in every clone that has fetched it: {}",
            recorded.join(", ")
        ));
    }
}
