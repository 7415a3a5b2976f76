//! `viking recall`.

use viking::Result;
use viking::browse::Page;
use viking::memory::{self, Category, Recall};

use super::filters::limit;
use super::memory::render_memory;
use super::output::Fields;
use super::{App, Outcome};

/// List memories: the most trusted first, or with --term the most relevant, important and recent
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking recall --category preferences
  viking recall --term \"staging database\"
  viking recall viking://~/memories/preferences/editor --include-superseded")]
pub struct Args {
    /// A memory or a folder of them [default: yours, the agent's, and teammates' entities and
    /// events]
    uri: Option<String>,
    /// Only this category; may be repeated
    #[arg(long, value_delimiter = ',')]
    category: Vec<Category>,
    /// Only memories with one of these words
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    term: Option<String>,
    /// Only memories with this tag; may be repeated
    #[arg(long, value_delimiter = ',')]
    tag: Vec<String>,
    /// List earlier values too, after the active ones
    #[arg(long)]
    include_superseded: bool,
    /// The most memories to print
    #[arg(long, short = 'n', value_name = "N", default_value = "50", value_parser = limit)]
    limit: usize,
    #[command(flatten)]
    fields: Fields,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let mut query = Recall::default();
        query.scope = self.uri.map(|uri| store.address(&uri)).transpose()?;
        query.categories = self.category;
        query.term = self.term;
        query.tags = self.tag;
        query.include_superseded = self.include_superseded;
        let page = Page::new(memory::recall(&store, &query)?, self.limit);
        app.out.list(&page, &self.fields, |text| {
            page.results.iter().for_each(|memory| render_memory(text, &store, memory))
        })?;
        app.out.note_cut(page.truncated, self.limit);
        Ok(Outcome::Success)
    }
}
