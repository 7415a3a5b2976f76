//! `add`: bringing files, folders, archives, pages and repositories into the store.
//!
//! A source is first made local (`gather`), then each of its files is given an address (`place`)
//! and turned into what the store keeps (`convert`). All of that may be slow, so only the last
//! step (`settle`) takes the store's lock. One bad file is reported, and the rest go on.

mod compose;
mod convert;
mod external;
mod fetch;
mod gather;
pub mod html;
mod item;
pub mod pdf;
mod place;
mod recorded;
mod relink;
mod settle;
mod source;

use serde::Serialize;

pub use self::place::Destination;
use self::recorded::Recorded;
pub use self::recorded::{Addition, additions};
pub use self::source::Source;
use crate::error::{Error, Result};
use crate::store::{Store, privacy};
use crate::uri::Address;

/// A document as markdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    pub title: Option<String>,
    /// Has no frontmatter, starts with the title as a heading and ends with a newline.
    pub markdown: String,
}

#[derive(Clone, Debug, Default)]
pub struct Add {
    /// By default, where the source was put before, or else `resources/`.
    pub to: Option<Destination>,
    /// With none, and with no tags, a file keeps what it was added with before.
    pub reason: Option<String>,
    pub tags: Vec<String>,
    /// Converts again, and replaces local edits and other files in the way.
    pub force: bool,
    /// Removes unedited copies of what the source no longer has.
    pub prune: bool,
    /// Has the language model describe every picture, and not only one that is named.
    pub describe: bool,
    pub dry_run: bool,
    /// Keeps a note from drawing in pictures from above its own folder.
    pub confined: bool,
}

/// What became of one file.
#[derive(Debug, Serialize)]
pub struct Outcome {
    /// Where it is, or would have been.
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Action,
    pub origin: String,
    /// Its place in the origin, if that holds many files.
    pub entry: Option<String>,
    /// Why it was not brought in.
    pub error: Option<Error>,
}

/// From what most needs a look to what least does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It could not be read or converted.
    Fail,
    /// It would have replaced someone's work.
    Conflict,
    /// There is no way to turn its kind into text, or a dry run did not fetch it.
    Skip,
    /// The source no longer has it, and the copy stays.
    Gone,
    Remove,
    Update,
    Create,
    Keep,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub results: Vec<Outcome>,
    pub truncated: bool,
}

/// Adds each of `sources`. If nothing but one failure comes of it, that is the error.
pub fn add(store: &Store, sources: &[Source], options: &Add) -> Result<Report> {
    store.require_deliberate_root()?;
    let to = options.to.clone().map(|to| to.for_sources(sources.len())).transpose()?;
    let options = Add { to, ..options.clone() };
    let (mut recorded, mut results) = (Recorded::read(store), Vec::new());
    for source in sources {
        let origin = source.origin(store);
        let outcomes = bring(store, source, &origin, &recorded, &options, false);
        let outcomes = outcomes.unwrap_or_else(|error| {
            let address = options.to.as_ref().map_or_else(place::default, Destination::address);
            let origin = origin.clone();
            vec![Outcome { address, action: Action::Fail, origin, entry: None, error: Some(error) }]
        });
        if !options.dry_run {
            source.vouch(store, &origin);
            recorded.reread(store, &outcomes);
        }
        results.extend(outcomes);
    }
    match &mut results[..] {
        [Outcome { action: Action::Fail | Action::Skip, error: Some(error), .. }] => {
            Err(error.clone())
        }
        _ => Ok(Report { results, truncated: false }),
    }
}

/// Adds again what was added before. A dry run fetches nothing.
pub fn refresh(store: &Store, additions: &[Addition], options: &Add) -> Result<Report> {
    let (recorded, mut results) = (Recorded::read(store), Vec::new());
    for Addition { address, origin } in additions {
        let options = Add { to: Some(Destination::Exactly(address.clone())), ..options.clone() };
        let outcomes = match Source::recorded(store, origin) {
            Ok(source) if options.dry_run && source.is_remote() => {
                let hint = "run it without --dry-run";
                Err((Action::Skip, Error::usage(format!("would fetch {origin}"), hint)))
            }
            Ok(source) => bring(store, &source, origin, &recorded, &options, true)
                .map_err(|error| (Action::Fail, error)),
            Err(error) => Err((Action::Skip, error)),
        };
        results.extend(outcomes.unwrap_or_else(|(action, error)| {
            let (address, origin) = (address.clone(), origin.clone());
            vec![Outcome { address, action, origin, entry: None, error: Some(error) }]
        }));
    }
    Ok(Report { results, truncated: false })
}

/// One source's way into the store.
struct Job<'a> {
    store: &'a Store,
    source: &'a Source,
    origin: &'a str,
    options: &'a Add,
    /// A refresh leaves deleted copies deleted, where naming the source brings them back.
    is_refresh: bool,
    /// For downloads, unpacked archives and converted text.
    scratch: tempfile::TempDir,
}

fn bring(
    store: &Store,
    source: &Source,
    origin: &str,
    recorded: &Recorded,
    options: &Add,
    is_refresh: bool,
) -> Result<Vec<Outcome>> {
    let scratch = privacy::temp_folder()?;
    let job = Job { store, source, origin, options, is_refresh, scratch };
    let gathered = job.gather(source)?;
    let plan = job.place(gathered, recorded)?;
    let contents = job.convert(&plan);
    job.settle(&plan, contents)
}
