//! `viking add`.

use viking::ingest::{self, Action, Add, Destination, Report, Source};
use viking::{Error, Result, Store};

use super::changes::{DryRun, tally};
use super::text::name_of;
use super::{App, Outcome};

/// Bring a file, folder, archive, URL or git repository into the store
///
/// Markdown, text, source code and pictures are copied. HTML and PDF become markdown, and so does
/// any kind that has a command under [converters] in your config. Adding a source again updates
/// what changed there, and leaves local edits alone. It exits with 1 if an edit or another file was
/// in the way, and with 2 if a file failed; the other files are added all the same.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking add manual.pdf --reason \"the pump we bought\" --tag hardware
  viking add https://example.org/guide --to resources/vendor/
  viking add --refresh")]
pub struct Args {
    /// What to add; with --refresh, the places in the store to bring up to date [default: all]
    #[arg(value_name = "SOURCE", required_unless_present = "refresh")]
    sources: Vec<String>,
    /// What a file or folder becomes; end it in / for a folder to put it in [default: where it was
    /// added before, else resources/]
    #[arg(long, value_name = "URI", conflicts_with = "refresh")]
    to: Option<String>,
    /// Why it is worth having; search finds it by these words too
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Tag every file that it adds; may be repeated
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Read the recorded sources again. URLs are listed first, and --dry-run only lists them
    #[arg(long)]
    refresh: bool,
    /// Convert again, and replace local edits and other files in the way
    #[arg(long)]
    force: bool,
    /// Remove unedited copies of files that the source no longer has
    #[arg(long)]
    prune: bool,
    /// Have the language model describe every picture, and not only one that is named
    #[arg(long)]
    describe: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let options = Add {
            to: self.to.map(|to| Destination::parse(&store, &to)).transpose()?,
            reason: self.reason,
            tags: self.tags,
            force: self.force,
            prune: self.prune,
            describe: self.describe,
            dry_run: self.mode.dry_run,
            confined: false,
        };
        let report = if self.refresh {
            refresh(app, &store, &self.sources, &options)?
        } else {
            let sources = self.sources.iter().map(|source| Source::parse(&store, source));
            ingest::add(&store, &sources.collect::<Result<Vec<_>>>()?, &options)?
        };
        print(app, &store, self.mode, &report)?;
        let with = |action| report.results.iter().filter(move |it| it.action == action);
        match with(Action::Fail).find_map(|failed| failed.error.as_ref()) {
            Some(first) => Err(Error::new(
                first.code,
                format!(
                    "{} of {} could not be added",
                    with(Action::Fail).count(),
                    report.results.len()
                ),
                "mend the causes that are listed, and run it again",
            )),
            None => Ok(Outcome::success_if(with(Action::Conflict).count() == 0)),
        }
    }
}

fn refresh(app: &App, store: &Store, named: &[String], options: &Add) -> Result<Report> {
    let additions = ingest::additions(store, named)?;
    if additions.is_empty() {
        app.out.hint("nothing has been added yet; start with `viking add SOURCE`");
    }
    // The store chose these and the user did not, so --quiet does not hide them.
    for addition in additions.iter().filter(|it| it.is_remote() && !options.dry_run) {
        app.out.disclose("fetching", &addition.origin);
    }
    ingest::refresh(store, &additions, options)
}

fn print(app: &App, store: &Store, mode: DryRun, report: &Report) -> Result<()> {
    let rows = report.results.iter().map(|outcome| {
        let remark = outcome.error.as_ref().map(|error| error.message.as_str());
        (outcome.action, name_of(&outcome.action), &outcome.address, remark)
    });
    mode.print(app, report, |text| tally(text, store, rows.collect(), Action::Keep))?;
    let mut hints: Vec<&str> = Vec::new();
    for outcome in report.results.iter().filter(|_| !app.out.json) {
        let hint = match (&outcome.error, outcome.action) {
            (Some(error), _) => &error.hint,
            (None, Action::Gone) => "pass --prune to remove unedited copies of what has gone",
            _ => continue,
        };
        if !hints.contains(&hint) && hints.len() < 5 {
            hints.push(hint);
            app.out.hint(hint);
        }
    }
    Ok(())
}
