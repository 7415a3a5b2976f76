//! `viking search`.

use viking::{Hit, Result, Searcher, Store};

use super::filters::between;
use super::output::Fields;
use super::query::Query;
use super::text::{DIM, NUMBER, PATH, STRONG, Text};
use super::{App, Outcome, explain};

/// Find the files that answer a question, by keyword and meaning
///
/// Each result is a file with the lines that matched best. Pass it to `viking read` as printed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking search \"how do we roll back a deploy?\"
  viking search OPS-77 --scope runbooks --since 2031-01 -n 3 --json")]
pub struct Args {
    /// The most files to print
    #[arg(long, short = 'n', value_name = "N", default_value = "10", value_parser = between::<1, 1000>)]
    limit: usize,
    /// List up to this many passages of one file, each as a result
    #[arg(long, value_name = "N", default_value = "1", value_parser = between::<1, 1000>)]
    per_file: usize,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    query: Query,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let searcher = Searcher::new(app.store()?);
        let store = searcher.store();
        let mut request = self.query.request(store, false)?;
        request.per_file = self.per_file;
        let hits = searcher.search(&request, self.limit)?;
        app.out.list(&hits, &self.fields, |text| {
            hits.results.iter().for_each(|hit| render(text, store, hit));
            hits.explain
                .iter()
                .for_each(|explanation| explain::render(text.plain('\n'), store, explanation));
        })?;
        if hits.results.is_empty() && !app.out.json {
            app.out.hint("nothing matches; try other words, or fewer filters");
        }

        app.out.note_cut(hits.truncated, self.limit);
        Ok(Outcome::Success)
    }
}

fn render(text: &mut Text, store: &Store, hit: &Hit) {
    text.styled(PATH, store.show(&hit.address)).plain(':').styled(NUMBER, hit.lines);
    text.styled(DIM, format_args!("  {:.2}  ", hit.score)).styled(STRONG, &hit.title);
    if hit.heading != hit.title {
        text.plain(" > ").plain(&hit.heading);
    }
    text.plain("\n    ").line(&hit.snippet);
}
