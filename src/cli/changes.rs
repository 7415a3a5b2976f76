//! What the commands that edit a store share: `--dry-run`, and the list of changes.

use serde::Serialize;
use viking::edit::{Action, Changes};
use viking::{Address, Result, Store};

use super::output::Fields;
use super::text::{DIM, PATH, Text, WARNING, count};
use super::{App, Outcome};

#[derive(Clone, Copy, clap::Args)]
pub struct DryRun {
    /// Say what would be done, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Serialize)]
struct Marked<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    dry_run: bool,
}

impl DryRun {
    /// Prints the result of a command that changes things, and says if it did not.
    pub fn print(
        &self,
        app: &App,
        result: &impl Serialize,
        render: impl FnOnce(&mut Text),
    ) -> Result<()> {
        self.list(app, result, &Fields::default(), render)
    }

    /// The same, honouring `--fields`.
    pub fn list(
        &self,
        app: &App,
        result: &impl Serialize,
        fields: &Fields,
        render: impl FnOnce(&mut Text),
    ) -> Result<()> {
        app.out.list(&Marked { result, dry_run: self.dry_run }, fields, render)?;
        if self.dry_run && !app.out.json {
            app.out.hint("this was a dry run, and nothing was changed");
        }
        Ok(())
    }
}

pub fn verb(action: Action) -> &'static str {
    match action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Move => "move  ",
        Action::Remove => "remove",
        Action::Keep => "keep  ",
    }
}

pub fn print(app: &App, store: &Store, changes: &Changes) -> Result<Outcome> {
    DryRun { dry_run: changes.dry_run }.print(app, changes, |text| {
        for change in &changes.results {
            text.plain(verb(change.action)).plain(' ');
            if let Some(from) = &change.from {
                text.styled(PATH, store.show(from)).plain(" -> ");
            }
            text.styled(PATH, store.show(&change.address));
            if let Some(links) = change.links {
                text.styled(DIM, format_args!("  ({})", count(links, "link")));
            }
            text.plain('\n');
        }
        for edge in changes.broken_links.iter().flatten() {
            let place = format!("{}:{}", store.show(&edge.file), edge.line);
            text.styled(WARNING, "breaks").plain(' ').styled(PATH, place).plain(" -> ");
            super::links::end_with_reason(text.styled(PATH, store.show(&edge.to)), edge);
        }
    })?;

    Ok(Outcome::Success)
}

/// What became of a file: an action, its name, the file and a remark.
pub type Row<'a, A> = (A, String, &'a Address, Option<&'a str>);

/// Prints what a command did to any number of files: some of each action, and then how many.
pub fn tally<A: Ord + Copy>(text: &mut Text, store: &Store, mut rows: Vec<Row<A>>, unchanged: A) {
    /// Enough to see what kind of thing happened. `--json` has them all.
    const SHOWN: usize = 20;
    rows.sort_by_key(|row| row.0);
    let width = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
    let mut counts = Vec::new();
    for group in rows.chunk_by(|a, b| a.0 == b.0) {
        let (action, name, ..) = &group[0];
        counts.push(format!("{name} {}", group.len()));
        if *action == unchanged && rows.len() > 1 {
            continue;
        }
        for (_, _, address, remark) in group.iter().take(SHOWN) {
            text.plain(format_args!("{name:width$} ")).styled(PATH, store.show(address));
            if let Some(remark) = remark {
                text.styled(DIM, format_args!("  ({remark})"));
            }
            text.plain('\n');
        }
        if group.len() > SHOWN {
            text.line(format_args!(
                "{name:width$} … and {} more, which --json lists",
                group.len() - SHOWN
            ));
        }
    }
    if rows.len() > 1 {
        text.styled(DIM, format_args!("{}: {}", count(rows.len(), "file"), counts.join(", ")))
            .plain('\n');
    }
}
