//! Conversations that a script builds a turn at a time.
//!
//! Until they are committed, its new turns wait in `.viking-local/`, in the archive's own format.
//! The first release kept a copy of the archived turns above them, and wrote no `opened` field.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::SessionId;
use super::archive::{self, Archive};
use super::catalog::{self, Listed, State, Stored};
use super::identity::{Said, TurnId, split_calls};
use super::merge::Merged;
use crate::error::{Code, Error, Result};
use crate::hash::short_hash;
use crate::markdown::conversation::{self, Role, Turn};
use crate::markdown::fields::Fields;
use crate::markdown::raw::RawText;
use crate::secrets;
use crate::store::{LOCAL_DIR, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// The field with the moment at which the file was begun. It tells its turns from all others.
const OPENED: &str = "opened";

/// A message for [`append`].
pub struct Message<'a> {
    pub role: Role,
    pub name: Option<&'a str>,
    /// The present, in UTC, if `None`.
    pub time: Option<DateTime>,
    pub text: &'a str,
}

pub(super) fn folder(store: &Store) -> Address {
    Address::root().join(LOCAL_DIR).join("sessions").join(store.user().as_str())
}

pub(super) fn address(store: &Store, id: &SessionId) -> Address {
    folder(store).join(&id.file_name())
}

fn now() -> DateTime {
    TimeZone::UTC.to_datetime(Timestamp::now())
}

fn head(id: &SessionId) -> String {
    Fields::default()
        .bare("type", Some(conversation::TYPE))
        .text("id", Some(id.as_str()))
        .bare("date", Some(now().date()))
        .text(OPENED, Some(Timestamp::now().to_string()))
        .finish()
}

/// Starts an empty conversation, under a new id unless one is given.
pub fn start(store: &Store, id: Option<SessionId>) -> Result<Listed> {
    store.require_deliberate_root()?;
    let mut tx = Transaction::begin(store, Run::Real)?;
    let unique = || short_hash(&format!("{} {}", Timestamp::now(), std::process::id()), 8);
    let name = id.map_or_else(|| format!("{}-{}", now().date(), unique()), |id| id.to_string());
    let id = SessionId::from_foreign(&name);
    if Stored::read(store, &id)?.is_some() {
        let hint = format!("add to it with `viking session append {id}`, or choose another id");
        return Err(Error::new(Code::Conflict, format!("the session {id} exists already"), hint));
    }
    tx.write(&address(store, &id), head(&id))?;
    tx.commit()?;
    Ok(catalog::find(store, id.as_str())?.about)
}

/// Adds a turn. Returns the conversation as it now is, and how many secrets were redacted.
pub fn append(store: &Store, id: &SessionId, message: &Message) -> Result<(Listed, usize)> {
    let said = conversation::printable(message.text);
    let (text, redacted) = secrets::redact(&said);
    if text.is_empty() {
        return Err(Error::usage("the message is empty", "give its text, or - for standard input"));
    }
    // A mistyped id must not leave a lock folder behind in a place that is no store.
    Stored::find(store, id.as_str())?;
    let mut tx = Transaction::begin(store, Run::Real)?;
    let stored = Stored::find(store, id.as_str())?;
    let name = message.name.map(|name| secrets::redact(name).0);
    // Unnamed, a tool's turn would be read as calls.
    let name =
        name.as_deref().or((message.role == Role::Tool).then_some(conversation::TOOL_RESULT));
    let last = stored.open.iter().flat_map(|open| open.turns.last());
    let number =
        last.fold(stored.merged().next_number(), |next, it| next.max(it.number.saturating_add(1)));
    let mut added = if stored.open.is_some() { String::new() } else { head(&stored.id) };
    Turn::new(number, message.role, name, message.time.or_else(|| Some(now())), &text)
        .write(&mut added);
    let size: usize = stored.archive.iter().chain(&stored.open).map(|file| file.bytes.len()).sum();
    archive::check_size(store, id, size + added.len())?;
    let old = RawText::new(stored.open.as_ref().map(|open| open.bytes.clone()).unwrap_or_default());
    let address = address(store, &stored.id);
    tx.append(&address, old.addition(added.as_bytes()).unwrap_or(added.into_bytes()))?;
    tx.commit()?;
    let about = stored.into_session().about;
    Ok((Listed { address, status: State::Open, turns: about.turns + 1, ..about }, redacted))
}

/// Adds the turns of an `open` file to its conversation.
pub(super) fn merge(open: &Archive, merged: &mut Merged) {
    let turns = split_calls(&open.turns);
    let Some(opened) = open.fields.text(OPENED) else {
        let copied = archive::count(&open.fields, "turns");
        let is_logged = |turn: &&Turn| {
            turn.number as usize <= copied
                && merged.log.entries.iter().any(|it| it.number == turn.number)
        };
        let said: Vec<Said> =
            turns.iter().filter(|it| !is_logged(it)).map(Said::as_archived).collect();
        return merged.add(&said, 0);
    };
    let id = |turn: &Turn| TurnId::of_turn(turn, &format!("{opened} {}", turn.number));
    let said: Vec<Said> =
        turns.iter().map(|turn| Said { id: id(turn), is_unique: true, turn }).collect();
    merged.add_new(&said);
}
