//! `viking context`.

use viking::{ContextOptions, Form, Result, Searcher};

use super::filters::between;
use super::output::Fields;
use super::query::Query;
use super::{App, Outcome, explain};

/// Print the best evidence for a question as one block for a prompt, within a budget
///
/// It draws on notes, memories, conversations and skills, and prints nothing when nothing is
/// relevant. Each entry starts with § and an address that `viking read` takes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking context \"why did we leave Redis?\" --budget 800
  viking context --profile --exclude drafts - < prompt.txt")]
pub struct Args {
    /// The most tokens to print, headers included
    #[arg(long, value_name = "TOKENS", default_value = "1600", value_parser = budget)]
    budget: usize,
    /// Lead with your profile and preferences
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    query: Query,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let searcher = Searcher::new(app.store()?);
        let (store, mut options) = (searcher.store(), ContextOptions::new(self.budget));
        options.profile = self.profile;
        let context = searcher.context(&self.query.request(store, self.profile)?, &options)?;
        app.out.list(&context, &self.fields, |text| _ = text.plain(&context.text))?;
        // Standard output is the block and nothing else, so that the budget holds.
        context.explain.iter().for_each(|explanation| {
            app.out.aside(|text| explain::render(text, store, explanation))
        });
        match &context.results[..] {
            [] if context.truncated => app.out.hint("not even an address fits; raise --budget"),
            all if !all.is_empty() && all.iter().all(|it| it.form == Form::Address) => {
                app.out.hint("not one sentence fits; raise --budget");
            }
            _ => {}
        }
        Ok(Outcome::Success)
    }
}

pub fn budget(text: &str) -> Result<usize, String> {
    between::<1, 200_000>(text)
}
