//! `viking remember`.

use serde_json::json;
use viking::Result;
use viking::memory::{self, Category, Place, Remember, parse_share};

use super::changes::DryRun;
use super::global::text_or_stdin;
use super::memory::{render_decision, report_redactions};
use super::{App, Outcome};

/// Store one memory
///
/// Its address is its identity: a new value there supersedes the old one, and the same value
/// changes nothing. With --category and no address, it is named after its text and compared with
/// the other memories.
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  viking remember viking://~/memories/preferences/editor \"I use helix.\"
  viking remember --category tools \"make lint needs Node 22.\" --confidence 0.7"
)]
pub struct Args {
    /// The memory's address; .md may be left out
    #[arg(required_unless_present = "category")]
    uri: Option<String>,
    /// What to remember, or - for standard input
    text: String,
    /// profile, preferences, entities, events, cases, patterns, tools, skills, experiences or
    /// trajectories
    #[arg(long)]
    category: Option<Category>,
    /// Where it comes from
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// How sure it is, from 0 to 1 [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    confidence: Option<f64>,
    /// How much it matters, from 0 to 1 [default: 0.7 for profile and preferences, else 0.5]
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    importance: Option<f64>,
    /// A tag; may be repeated
    #[arg(long, value_delimiter = ',')]
    tag: Vec<String>,
    /// Queue it for review, and leave any active value as it is
    #[arg(long)]
    candidate: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let address = self.uri.map(|uri| store.address(&uri)).transpose()?;
        let place = Place::of(address, self.category)?;
        let value = Remember {
            text: text_or_stdin(self.text)?,
            source: self.source,
            confidence: self.confidence,
            importance: self.importance,
            tags: self.tag,
            project: None,
            candidate: self.candidate,
            dry_run: self.mode.dry_run,
        };
        let (decision, redacted) = memory::remember(&store, &place, &value)?;
        self.mode.print(
            app,
            &json!({ "results": [decision], "truncated": false, "redacted": redacted }),
            |text| {
                render_decision(text, &store, &decision);
                report_redactions(text, redacted);
            },
        )?;
        Ok(Outcome::Success)
    }
}
