//! `viking write`.

use std::io::IsTerminal;

use viking::edit::{self, Write, WriteMode};
use viking::{Layer, Result};

use super::changes::{self, DryRun};
use super::global::read_stdin;
use super::{App, Outcome};

/// Write a file, or a file's or folder's abstract or overview, from standard input
///
/// The file is replaced in one step, folders are made as needed, and generated sidecars above it
/// are kept current.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking write ops/deploys.md < draft.md
  echo '- Rolled back at 14:05' | viking write ops/log.md --append
  echo 'Runbooks for whoever is on call.' | viking write ops --abstract")]
pub struct Args {
    /// The file, or with --abstract or --overview a file or folder that exists
    path: String,
    /// Stands for standard input, which is read in any case
    #[arg(value_parser = ["-"], hide = true)]
    input: Option<String>,
    /// Add to the end, on a new line, in the file's own encoding and line ending
    #[arg(long, short)]
    append: bool,
    /// Refuse to replace what is there
    #[arg(long, conflicts_with = "append")]
    no_clobber: bool,
    /// Write its abstract (L0): at most 100 tokens
    #[arg(long = "abstract", conflicts_with = "overview")]
    summary: bool,
    /// Write its overview (L1): at most 2,000 tokens
    #[arg(long)]
    overview: bool,
    /// Accept empty input, which empties the file or takes the written summary away
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let limit = store.config().index.max_file_mb;
        let input = if std::io::stdin().is_terminal() { Vec::new() } else { read_stdin(limit)? };
        let layer = match (self.summary, self.overview) {
            (true, _) => Layer::Abstract,
            (_, true) => Layer::Overview,
            _ => Layer::Full,
        };
        let mode = match (self.append, self.no_clobber) {
            (true, _) => WriteMode::Append,
            (_, true) => WriteMode::Create,
            _ => WriteMode::Replace,
        };
        let (target, allow_empty) = (&self.path, self.allow_empty);
        let write = Write { target, layer, input: &input, mode, allow_empty };
        changes::print(app, &store, &edit::write(&store, &write, self.mode.dry_run)?)
    }
}
