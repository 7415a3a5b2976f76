//! `viking remember`.

use serde_json::json;
use viking::memory::{self, Category, Place, Remember, parse_share};
use viking::{Location, Result, Store};

use super::changes::DryRun;
use super::global::text_or_stdin;
use super::memory::{render_decision, report_redactions};
use super::{App, Outcome};

/// Store one memory
///
/// Its address is its identity: a new value there supersedes the old one, and the same value
/// changes nothing. With --category and no address, it is named after its text and compared with
/// the other memories. With an address alone, --anchor and --everywhere change that memory.
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  viking remember viking://~/memories/preferences/editor \"I use helix.\"
  viking remember --category tools \"make lint needs Node 22.\" --confidence 0.7
  viking remember --category cases \"connect() must retry: DNS is slow.\" --anchor src/db.rs#connect
  viking remember --supersedes viking://agent/memories/tools/make \"Use just, not make.\"
  viking --personal remember --everywhere viking://~/memories/preferences/short-answers"
)]
pub struct Args {
    /// The memory's address; .md may be left out
    #[arg(required_unless_present_any = ["category", "supersedes", "everywhere", "anchor"])]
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
    /// Mark it stale once this file, definition or section changes; may be repeated
    #[arg(long, value_name = "PATH[#NAME]")]
    anchor: Vec<String>,
    /// Retire this memory, whose category is then the default
    #[arg(long, value_name = "URI")]
    supersedes: Option<String>,
    /// Make it hold in every project. A new memory then goes to your personal store
    #[arg(long)]
    everywhere: bool,
    /// Queue it for review, and leave any active value as it is
    #[arg(long)]
    candidate: bool,
    #[command(flatten)]
    mode: DryRun,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        // One argument, and nothing else to give it a place, is the address of a memory to change.
        let is_amending =
            self.uri.is_none() && self.category.is_none() && self.supersedes.is_none();
        let named = if is_amending {
            Some(&self.text)
        } else {
            self.uri.as_ref().or(self.supersedes.as_ref())
        };
        let store = match app.store()? {
            here if self.everywhere && !memory::can_spread_in(&here, named) => {
                app.out.note(
                    "only your personal store is read in every project, so that is the one used",
                );
                Store::open(&Location::Personal, app.environment()?)?
            }
            here => here,
        };
        let mut value = Remember {
            text: String::new(),
            source: self.source,
            confidence: self.confidence,
            importance: self.importance,
            tags: self.tag,
            project: None,
            anchors: self.anchor,
            supersedes: self.supersedes.map(|uri| store.address(&uri)).transpose()?,
            everywhere: self.everywhere,
            candidate: self.candidate,
            dry_run: self.mode.dry_run,
        };
        let (decision, redacted) = if is_amending {
            (memory::amend(&store, &self.text, &value)?, 0)
        } else {
            let address = self.uri.map(|uri| store.address(&uri)).transpose()?;
            let place = Place::of(address, self.category, value.supersedes.as_ref())?;
            value.text = text_or_stdin(self.text)?;
            memory::remember(&store, &place, &value)?
        };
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
