//! `viking ls`, and the flags and the line that all listings share.

use viking::browse::{self, Entry, EntryKind};
use viking::markdown::prose;
use viking::{Result, Store};

use super::filters::{Filters, limit};
use super::output::Fields;
use super::text::{DIM, FOLDER, PATH, Text};
use super::{App, Outcome};

/// List a folder, with each entry's abstract and size in tokens
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  viking ls docs\n  viking ls viking://resources --tag ops --fields path,tokens"
)]
pub struct Args {
    /// Folders or files [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    listing: Listing,
}

/// The flags of every listing.
#[derive(clap::Args)]
pub struct Listing {
    /// The most entries to print
    #[arg(long, short = 'n', value_name = "N", default_value = "200", value_parser = limit)]
    pub limit: usize,
    #[command(flatten)]
    pub fields: Fields,
    #[command(flatten)]
    pub filters: Filters,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (store, listing) = (app.store()?, self.listing);
        let page = browse::list(
            &store,
            &listing.filters.starts(&store, &self.paths)?,
            &listing.filters.resolve(&store)?,
            listing.limit,
        );
        app.out.list(&page, &listing.fields, |text| {
            page.results.iter().for_each(|entry| render(text, &store, entry))
        })?;
        if page.truncated && !app.out.json {
            app.out.hint(&format!("the list stops at {}; see the whole folder with `viking overview`, or raise --limit", listing.limit));
        }
        Ok(Outcome::Success)
    }
}

pub fn render(text: &mut Text, store: &Store, entry: &Entry) {
    match entry.kind {
        EntryKind::Dir => text.styled(FOLDER, format_args!("{}/", store.show(&entry.address))),
        EntryKind::File => text.styled(PATH, store.show(&entry.address)),
    };
    if let Some(tokens) = entry.tokens {
        text.styled(DIM, format_args!("  ({tokens} tokens)"));
    }
    if !entry.summary.is_empty() {
        text.plain("  ").plain(prose::one_line(&entry.summary));
    }
    text.plain('\n');
}
