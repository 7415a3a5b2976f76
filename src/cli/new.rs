//! `viking new`.

use viking::Result;
use viking::edit::{self, NewNote};

use super::changes::{self, DryRun};
use super::{App, Outcome};

/// Start a note from the template of its type
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking new decision \"Use Postgres for the queue\" --to docs/decisions
  viking new claim \"Retries hide overload\" --set status=current")]
pub struct Args {
    /// note, decision (or adr), claim, index, or a type from viking.toml
    #[arg(value_name = "TYPE")]
    kind: String,
    /// The note's title, from which its file is named
    #[arg(required = true)]
    title: Vec<String>,
    /// The folder to put it in, or the markdown file to make [default: the type's folder, else the
    /// current one]
    #[arg(long, value_name = "URI")]
    to: Option<String>,
    /// Set a frontmatter field; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = field)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let note = NewNote {
            kind: self.kind,
            title: self.title.join(" "),
            to: self.to.map(|path| store.address(&path)).transpose()?,
            fields: self.set,
            today: jiff::ZonedDateTime::now().date(),
        };
        changes::print(app, &store, &edit::new(&store, &note, self.mode.dry_run)?)
    }
}

fn field(text: &str) -> Result<(String, String), &'static str> {
    let is_key = |key: &str| {
        key.starts_with(char::is_alphabetic)
            && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| is_key(key))
        .ok_or("expected KEY=VALUE, as in owner=ops")?;
    Ok((key.to_owned(), value.to_owned()))
}
