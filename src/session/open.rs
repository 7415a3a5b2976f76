//! Conversations that a script builds a turn at a time.
//!
//! Until it is committed, one lives in `.viking-local/` in the archive's own format. Reopened, it
//! starts as a copy of its archive, so committing it twice, or after a crash, adds nothing twice.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::SessionId;
use super::catalog::{self, Listed, Session};
use crate::error::{Code, Error, Result};
use crate::hash::short_hash;
use crate::markdown::conversation::{self, Role, Turn};
use crate::markdown::fields::Fields;
use crate::secrets;
use crate::store::{LOCAL_DIR, Store};
use crate::uri::Address;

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

pub(super) fn holds(address: &Address) -> bool {
    address.parts().next() == Some(LOCAL_DIR)
}

fn now() -> DateTime {
    TimeZone::UTC.to_datetime(Timestamp::now())
}

/// Starts an empty conversation, under a new id unless one is given.
pub fn start(store: &Store, id: Option<SessionId>) -> Result<Listed> {
    store.require_deliberate_root()?;
    let _lock = store.lock()?;
    let unique = || short_hash(&format!("{} {}", Timestamp::now(), std::process::id()), 8);
    let id =
        id.unwrap_or_else(|| SessionId::from_foreign(&format!("{}-{}", now().date(), unique())));
    if store.path(&address(store, &id)).exists() || catalog::archive_of(store, &id).is_some() {
        let hint = format!("add to it with `viking session append {id}`, or choose another id");
        return Err(Error::new(Code::Conflict, format!("the session {id} exists already"), hint));
    }
    let mut fields = Fields::default();
    fields
        .bare("type", Some(conversation::TYPE))
        .text("id", Some(id.as_str()))
        .bare("date", Some(now().date()));
    store.write(&address(store, &id), fields.finish().as_bytes())?;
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
    catalog::find(store, id.as_str())?;
    let _lock = store.lock()?;
    let Session { about, turns, text: mut file } = catalog::find(store, id.as_str())?;
    let name = message.name.map(|name| secrets::redact(name).0);
    // Unnamed, a tool's turn would be read as calls.
    let name =
        name.as_deref().or((message.role == Role::Tool).then_some(conversation::TOOL_RESULT));
    let number = turns.last().map_or(1, |last| last.number.saturating_add(1));
    Turn::new(number, message.role, name, message.time.or_else(|| Some(now())), &text)
        .write(&mut file);
    super::commit::check_size(store, id, &file)?;
    let address = address(store, id);
    store.write(&address, file.as_bytes())?;
    Ok((
        Listed { address, status: catalog::State::Open, turns: turns.len() + 1, ..about },
        redacted,
    ))
}
