//! `viking tree`.

use viking::{Result, browse};

use super::filters::between;
use super::ls::Listing;
use super::{App, Outcome, ls};

/// List a folder and the folders in it, with abstracts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viking tree docs -L 3")]
pub struct Args {
    /// The folder [default: the current one]
    path: Option<String>,
    /// How many levels to go down
    #[arg(short = 'L', long, alias = "level", value_name = "N", default_value = "2", value_parser = between::<1, 100>)]
    depth: usize,
    #[command(flatten)]
    listing: Listing,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (store, listing) = (app.store()?, self.listing);
        let mut starts = listing.filters.starts(&store, self.path.as_slice())?;
        // Several scopes are drawn from the root, and the filter leaves the rest out.
        let top = if starts.len() == 1 { starts.remove(0) } else { store.node("viking://")? };
        let page = browse::tree(
            &store,
            &top,
            self.depth,
            &listing.filters.resolve(&store)?,
            listing.limit,
        );
        app.out.list(&page, &listing.fields, |text| {
            for entry in &page.results {
                let depth =
                    entry.address.parts().count().saturating_sub(top.address.parts().count() + 1);
                ls::render(text.plain("  ".repeat(depth)), &store, entry);
            }
        })?;
        app.out.note_cut(page.truncated, listing.limit);
        Ok(Outcome::Success)
    }
}
