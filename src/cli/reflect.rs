//! `viking reflect`.

use std::path::PathBuf;

use viking::browse::Page;
use viking::reflect::{self, Reflected};
use viking::store::project_tag;
use viking::{Location, Result, Store};

use super::changes::{DryRun, verb};
use super::filters::limit;
use super::global::read_answer;
use super::memory::{DECISION_FIELDS, render_decision, report_redactions};
use super::output::Fields;
use super::text::{DIM, PATH, STRONG, count, name_of};
use super::{App, Outcome};

/// Have a language model distil conversations into memories, and tidy those
///
/// viking finds the work: conversations that no model has read, and memories that conflict, repeat
/// each other, are stale or lack support. The configured model does it, or the calling agent, one
/// batch at a time. What a hook captured is in your personal store, so add --personal for that.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking reflect --dry-run
  viking reflect --print-prompt | my-model | viking reflect --answer -
  viking --personal reflect
  viking reflect --undo")]
pub struct Args {
    /// List the work, or say what --answer or --undo would do, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the next batch for an agent to answer; nothing if there is none
    #[arg(long, conflicts_with_all = ["answer", "undo", "dry_run"])]
    print_prompt: bool,
    /// Take the answer to that batch, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "undo")]
    answer: Option<PathBuf>,
    /// Put back what the latest run or answer changed
    #[arg(long)]
    undo: bool,
    /// The most results to list
    #[arg(long, short = 'n', value_name = "N", default_value = "200", value_parser = limit)]
    limit: usize,
    #[command(flatten)]
    fields: Fields,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (store, mode) = (app.store()?, DryRun { dry_run: self.dry_run });
        if self.print_prompt {
            let next = reflect::prompt(&store)?;
            app.out
                .result(&next, |text| _ = text.block(next.prompt.as_deref().unwrap_or_default()))?;
            note_the_rest(app, &store, next.waiting);
        } else if self.undo {
            self.fields.require_among(&["action", "path", "uri"])?;
            let page = Page::new(reflect::undo(&store, self.dry_run)?, self.limit);
            mode.list(app, &page, &self.fields, |text| {
                for file in &page.results {
                    text.plain(verb(file.action))
                        .plain(' ')
                        .styled(PATH, store.show(&file.address))
                        .plain('\n');
                }
            })?;
            app.out.note_cut(page.truncated, self.limit);
        } else if self.dry_run && self.answer.is_none() {
            self.list(app, &store)?;
        } else {
            self.fields.require_among(&DECISION_FIELDS)?;
            let done = match &self.answer {
                Some(path) => reflect::answer(&store, &read_answer(path)?, self.dry_run)?,
                None => reflect::run(&store)?,
            };
            self.report(app, &store, done)?;
        }
        Ok(Outcome::Success)
    }

    fn list(&self, app: &App, store: &Store) -> Result<()> {
        store.require_deliberate_root()?;
        let tasks = reflect::tasks(store, None);
        let (waiting, page) = (tasks.len(), Page::new(tasks, self.limit));
        DryRun { dry_run: true }.list(app, &page, &self.fields, |text| {
            for task in &page.results {
                text.styled(STRONG, format_args!("{:<12}", name_of(&task.task)));
                text.styled(PATH, store.show(&task.address))
                    .styled(DIM, format_args!("  ({})", task.reason))
                    .plain('\n');
            }
        })?;
        app.out.note_cut(page.truncated, self.limit);
        note_the_rest(app, store, waiting);
        Ok(())
    }

    fn report(&self, app: &App, store: &Store, mut done: Reflected) -> Result<()> {
        done.truncated = done.results.len() > self.limit;
        done.results.truncate(self.limit);
        DryRun { dry_run: self.dry_run }.list(app, &done, &self.fields, |text| {
            done.results.iter().for_each(|decision| render_decision(text, store, decision));
            report_redactions(text, done.redacted);
        })?;
        app.out.note_cut(done.truncated, self.limit);
        if done.waiting > 0 && !app.out.json && !self.dry_run {
            app.out.note(&format!("{} left", count(done.waiting, "task")));
        }
        note_the_rest(app, store, done.waiting);
        Ok(())
    }
}

/// Once nothing is `waiting` in this store, says so, and whether the hook has left work elsewhere.
fn note_the_rest(app: &App, store: &Store, waiting: usize) {
    if waiting > 0 || app.out.json {
        return;
    }
    app.out.note("there is nothing more to reflect on in this store");
    let env = store.env();
    let is_other = env.personal_root.canonicalize().is_ok_and(|root| root != store.root());
    if let Some(Ok(personal)) = is_other.then(|| Store::open(&Location::Personal, env.clone())) {
        match reflect::tasks(&personal, Some(&project_tag(store.root()))).len() {
            0 => {}
            tasks => app.out.hint(&format!(
                "your personal store has {} for this project; add --personal",
                count(tasks, "task")
            )),
        }
    }
}
