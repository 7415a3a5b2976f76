//! `viking memory`, and the lines that all memory commands print.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use viking::browse::Page;
use viking::memory::{self, Decision, Memory, Status};
use viking::{Address, Result, Store};

use super::changes::DryRun;
use super::filters::limit;
use super::output::Fields;
use super::text::{DIM, PATH, STRONG, Text, count, name_of};
use super::{App, Outcome};

/// The fields of a decision.
pub const DECISION_FIELDS: [&str; 7] =
    ["action", "category", "path", "uri", "text", "reason", "turn"];

/// Review candidate memories and conflicts, and share personal ones
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viking memory review\n  viking memory promote 3f9c2a")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Go through all that waits for a decision, with the evidence beside each item
    ///
    /// In a terminal it asks what to do with each. Otherwise it lists them, for `promote` and `reject`.
    #[command(
        after_help = "Examples:\n  viking --personal memory review\n  viking memory review --json"
    )]
    Review(Listing),
    /// List the candidates that wait for review
    #[command(after_help = "Example:\n  viking memory pending --fields path,text")]
    Pending(Listing),
    /// List values that may contradict an active memory, each with that memory
    #[command(after_help = "Example:\n  viking memory conflicts")]
    Conflicts(Listing),
    /// Make candidates active, superseding what they contradict
    #[command(
        after_help = "Example:\n  viking memory promote viking://~/memories/preferences/editor"
    )]
    Promote {
        #[command(flatten)]
        chosen: Chosen,
        /// Leave the memory that a candidate seemed to contradict active too
        #[arg(long)]
        keep_both: bool,
    },
    /// Drop candidates, so that they are not proposed again
    #[command(after_help = "Example:\n  viking memory reject 3f9c2a")]
    Reject(Chosen),
    /// Say that active memories hold, which raises their rank and renews their anchors
    #[command(after_help = "Example:\n  viking memory confirm viking://agent/memories/tools/make")]
    Confirm(Active),
    /// Move active memories that no longer hold to their history
    #[command(after_help = "Example:\n  viking memory retire viking://agent/memories/tools/make")]
    Retire(Active),
    /// Move memories from your personal store into this one, where the team can see them
    #[command(after_help = "\
Examples:
  viking memory share viking://agent/memories/tools/make
  viking memory share --to AGENTS.md | git apply")]
    Share {
        /// A memory's address in the personal store. With --to, the default is this project's rules
        #[arg(value_name = "URI", required_unless_present = "to")]
        uris: Vec<String>,
        /// Move nothing, and print the diff that adds them to this file
        #[arg(long, value_name = "FILE")]
        to: Option<PathBuf>,
        #[command(flatten)]
        mode: DryRun,
    },
}

#[derive(clap::Args)]
struct Active {
    /// A memory's address
    #[arg(value_name = "URI", required = true)]
    uris: Vec<String>,
    #[command(flatten)]
    mode: DryRun,
}

#[derive(clap::Args)]
struct Listing {
    /// The most to print
    #[arg(long, short = 'n', value_name = "N", default_value = "50", value_parser = limit)]
    limit: usize,
    #[command(flatten)]
    fields: Fields,
}

#[derive(clap::Args)]
struct Chosen {
    /// A candidate's path, the address that it is for, or the hash at the end of its name
    #[arg(value_name = "CANDIDATE", required = true)]
    names: Vec<String>,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let decided = |mode: DryRun, decisions: Vec<Decision>| {
            let page = Page::whole(decisions);
            mode.print(app, &page, |text| {
                page.results.iter().for_each(|decision| render_decision(text, &store, decision))
            })
        };
        match self.command {
            Command::Pending(Listing { limit, fields }) => {
                let page = Page::new(memory::pending(&store), limit);
                app.out.list(&page, &fields, |text| {
                    page.results.iter().for_each(|candidate| render_memory(text, &store, candidate))
                })?;
                app.out.note_cut(page.truncated, limit);
            }
            Command::Conflicts(Listing { limit, fields }) => {
                let page = Page::new(memory::conflicts(&store), limit);
                app.out.list(&page, &fields, |text| {
                    for conflict in &page.results {
                        render_memory(text.styled(STRONG, "new "), &store, &conflict.new);
                        render_memory(text.styled(STRONG, "old "), &store, &conflict.against);
                    }
                })?;
                app.out.note_cut(page.truncated, limit);
                if !page.results.is_empty() && !app.out.json {
                    app.out.hint("settle each new one with `viking memory promote`, `promote --keep-both` or `reject`");
                }
            }
            Command::Promote { chosen, keep_both } => decided(
                chosen.mode,
                memory::promote(&store, &chosen.names, keep_both, chosen.mode.dry_run)?,
            )?,
            Command::Review(Listing { limit, fields }) => {
                super::review::run(app, &store, limit, &fields)?
            }
            Command::Confirm(Active { uris, mode }) => {
                decided(mode, memory::confirm(&store, &addresses(&store, &uris)?, mode.dry_run)?)?
            }
            Command::Retire(Active { uris, mode }) => {
                decided(mode, memory::retire(&store, &addresses(&store, &uris)?, mode.dry_run)?)?
            }
            Command::Share { uris, to, mode } => {
                let personal = Store::open(&viking::Location::Personal, app.environment()?)?;
                match to {
                    Some(file) => propose(app, [&personal, &store], &uris, &file)?,
                    None => decided(
                        mode,
                        memory::share(
                            &personal,
                            &store,
                            &addresses(&personal, &uris)?,
                            mode.dry_run,
                        )?,
                    )?,
                }
            }
            Command::Reject(chosen) => {
                decided(chosen.mode, memory::reject(&store, &chosen.names, chosen.mode.dry_run)?)?
            }
        }
        Ok(Outcome::Success)
    }
}

fn addresses(store: &Store, uris: &[String]) -> Result<Vec<Address>> {
    uris.iter().map(|uri| store.address(uri)).collect()
}

/// `stores` are the personal one and the project's.
fn propose(app: &App, stores: [&Store; 2], uris: &[String], file: &Path) -> Result<()> {
    let proposed = memory::propose(stores, uris, file)?;
    // `git apply` needs every byte of the file's own lines, and a terminal must not obey them.
    match app.out.json || std::io::stdout().is_terminal() {
        true => app.out.result(&proposed, |text| _ = text.block(&proposed.diff))?,
        false => app.out.raw(&proposed.diff)?,
    }
    if !app.out.json {
        app.out.hint(&match proposed.diff.is_empty() {
            true => format!("there is no rule that {} lacks", proposed.to),
            false => "nothing was changed; to make this change, pipe it to `git apply` at the top of the work tree".to_owned(),
        });
    }
    Ok(())
}

pub fn render_memory(text: &mut Text, store: &Store, memory: &Memory) {
    let status = match memory.status {
        Status::Active => None,
        Status::Pending => Some(format!("pending {}", memory.category)),
        Status::Superseded => Some("superseded".to_owned()),
    };
    let facts = [
        status,
        Some(format!("confidence {}", memory.confidence)),
        memory.updated.map(|day| day.to_string()),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    text.styled(PATH, store.show(&memory.address))
        .styled(DIM, format_args!("  ({facts})"))
        .plain('\n');
    render_value(text, &memory.standing.mark(memory.text.clone()), memory.reason.as_deref());
}

pub fn render_decision(text: &mut Text, store: &Store, decision: &Decision) {
    text.styled(STRONG, name_of(&decision.action)).plain(' ');
    match &decision.path {
        Some(address) => text.styled(PATH, store.show(address)).plain('\n'),
        None => text.line(decision.category),
    };
    render_value(text, &decision.text, Some(&decision.reason));
}

/// Every line is indented, so a value cannot pass for another result.
fn render_value(text: &mut Text, value: &str, reason: Option<&str>) {
    value.lines().for_each(|line| _ = text.plain("  ").line(line));
    if let Some(reason) = reason {
        text.styled(DIM, format_args!("  ({reason})")).plain('\n');
    }
}

pub fn report_redactions(text: &mut Text, redacted: usize) {
    if redacted > 0 {
        text.line(format_args!("redacted {}", count(redacted, "secret")));
    }
}
