//! One handler for the hook events of Claude Code and Codex.
//!
//! A capture is written down in the [`ledger`] before it is tried, and can be repeated, so the
//! handler may be stopped at any moment. It does only what is quick, and says when there is more for
//! [`catch_up`] to do in another process. Nothing here downloads.

mod capture;
mod given;
mod inject;
pub mod ledger;
mod place;

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::capture::Pace;
use self::given::Given;
use self::ledger::{Conversation, Job};
use self::place::Place;
use super::own_model;
use super::setup::Client;
use crate::error::{Code, Error, Result};
use crate::markdown;
use crate::markdown::conversation::Role;
use crate::reflect::Unattended;
use crate::searcher::Searcher;
use crate::session::{self, SessionId};
use crate::store::{Environment, Location, project_tag};

/// A conversation that has not ended counts as over once it has been quiet for this long.
const IDLE: Duration = Duration::from_secs(20 * 60);

/// What a client says on a hook's standard input. Its other fields are ignored.
#[derive(Debug, Deserialize)]
pub struct Event {
    #[serde(rename = "hook_event_name")]
    pub kind: Kind,
    pub cwd: Option<PathBuf>,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
    source: Option<String>,
    prompt: Option<String>,
    last_assistant_message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    SessionStart,
    UserPromptSubmit,
    Stop,
    PreCompact,
    SessionEnd,
    #[serde(other)]
    Other,
}

impl Event {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        serde_json::from_str(&session::mend_surrogates(&markdown::decode(bytes))).map_err(|error| {
            let hint = "`viking setup claude` or `viking setup codex` has an agent send it";
            Error::new(Code::InvalidInput, format!("the input is no hook event: {error}"), hint)
        })
    }

    /// The conversation's id, if this event begins it.
    pub fn started(&self) -> Option<&str> {
        self.session_id.as_deref().filter(|_| self.kind == Kind::SessionStart)
    }
}

impl Kind {
    /// How long the handler may keep a person waiting. Codex gives `SessionEnd` one second.
    pub fn deadline(self) -> Duration {
        Duration::from_millis(if self == Self::SessionEnd { 800 } else { 3000 })
    }

    /// Whether a conversation may have come to an end or a pause, so that [`reflect`] should follow.
    pub fn is_break(self) -> bool {
        matches!(self, Self::SessionStart | Self::PreCompact | Self::SessionEnd)
    }

    /// Whether [`catch_up`] should follow.
    pub fn leaves_work(self) -> bool {
        !matches!(self, Self::UserPromptSubmit | Self::Other)
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Capture into the project's store, not the personal one.
    pub shared: bool,
    /// The most tokens to inject at a time.
    pub budget: usize,
}

/// Handles an event, and returns the text to inject, if any.
pub fn handle(
    event: &Event,
    location: &Location,
    env: &Environment,
    options: &Options,
) -> Result<Option<String>> {
    if event.kind == Kind::Other {
        tracing::debug!("silent, since viking has no use for this event");
        return Ok(None);
    }
    let transcript = event.transcript_path.as_ref().filter(|path| !path.as_os_str().is_empty());
    let named = event.session_id.as_deref().filter(|id| !id.is_empty());
    let name = named.or_else(|| transcript?.file_stem()?.to_str());
    let conversation = Conversation::new(env, SessionId::from_foreign(name.unwrap_or("unnamed")));
    let transcript = transcript.map(|path| env.cwd.join(path));
    let known = conversation.job();
    let place = match (known.as_ref().filter(|job| job.transcript == transcript), location) {
        // An agent that changes folder is still at work on the same project.
        (Some(job), Location::Nearest) => Place::new(job.place.root.clone(), env),
        _ => Place::find(location, env)?,
    };
    let mut job =
        Job { place, transcript, shared: options.shared, ..known.clone().unwrap_or_default() };
    // The transcript that it had may end in turns that no capture has read.
    let left = known.as_ref().map(|job| job.transcript.clone());
    job.earlier.extend(left.filter(|left| *left != job.transcript));
    let now = Some(Timestamp::now());
    match event.kind {
        Kind::Stop => job.asked = now,
        Kind::PreCompact | Kind::SessionEnd => job.flush = now,
        _ => {}
    }
    let prompt = session::own_words(event.prompt.as_deref().unwrap_or_default());
    let reply = event.last_assistant_message.as_deref().filter(|_| event.kind == Kind::Stop);
    let record = || {
        // Without an id, turns of different conversations could not be told apart.
        if name.is_none() {
            tracing::debug!("not captured, since the event has no session id or transcript");
            return Ok(());
        } else if known.as_ref() != Some(&job) {
            conversation.set_job(&job)?;
        }
        match (&job.transcript, reply) {
            (Some(_), _) => Ok(()),
            (None, Some(reply)) => conversation.spool(Role::Assistant, reply),
            (None, None) => conversation.spool(Role::User, &prompt),
        }
    };
    // Notes can be given even where nothing can be recorded.
    warn(env, record());

    let is_forgetful = matches!(event.source.as_deref(), Some("compact" | "clear"));
    let mut given =
        if is_forgetful || name.is_none() { Given::default() } else { conversation.given() };
    let text = match event.kind {
        Kind::SessionStart => {
            capture::sweep(env, Pace::Quick, Some(&conversation.id));
            let cause = event.source.as_deref();
            inject::at_start(&job, env, &conversation.id, cause, &mut given, options.budget)
        }
        Kind::UserPromptSubmit => {
            inject::for_prompt(&job, env, &conversation.id, &prompt, &mut given, options.budget)
        }
        _ => {
            reply.iter().for_each(|reply| given::credit(&conversation, &job, env, reply));
            return capture::run(&conversation, env, Pace::Quick, false).map(|()| None);
        }
    };
    if name.is_some() {
        warn(env, conversation.set_given(&given));
    }
    Ok(text)
}

/// Does what handlers left: captures that were slow or failed, then the indexes that the next prompt
/// will search. `started` is a conversation that has just begun, which means the others are over.
pub fn catch_up(location: &Location, env: &Environment, started: Option<&str>) -> Result<()> {
    capture::sweep(env, Pace::Thorough, started.map(SessionId::from_foreign).as_ref());
    let stores = Place::find(location, env)?.stores(env);
    for store in [stores.personal, stores.project].into_iter().flatten() {
        warn(env, Searcher::new(store).refresh());
    }
    Ok(())
}

/// Has the model of `client` read this project's conversations that are over.
pub fn reflect(location: &Location, env: &Environment, client: Client, shared: bool) -> Result<()> {
    let place = Place::find(location, env)?;
    let is_live = |conversation: &Conversation| {
        let is_open =
            conversation.job().is_some_and(|job| job.flush.is_none() || job.flush < job.asked);
        let idle = |time: Timestamp| Timestamp::now().duration_since(time).unsigned_abs();
        is_open && conversation.last_active().is_some_and(|time| idle(time) < IDLE)
    };
    let live: Vec<String> =
        Conversation::all(env).into_iter().filter(is_live).map(|it| it.id.to_string()).collect();
    let (store, project) = (place.open(!shared, env)?, project_tag(&place.root));
    own_model::reflect(
        &store,
        client,
        &Unattended { project: (!shared).then_some(&project), live: &live },
    )
}

/// Finishes every capture that is due, however lately it failed.
pub fn retry(env: &Environment) {
    for conversation in Conversation::all(env) {
        warn(env, capture::run(&conversation, env, Pace::Thorough, false));
    }
}

/// Reports a failure that must not cost the rest of the work.
fn warn<T>(env: &Environment, outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|error| env.reporter.warn(format!("{error}; {}", error.hint))).ok()
}
