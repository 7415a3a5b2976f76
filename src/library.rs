//! The root's short ways to write. The commands' full sets of options stay hidden, and free to change.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::memory::{self, Category, Decision, Place, Remember};
use crate::session::{self, Commit, Input, SessionId, Transcript};
use crate::store::Store;
use crate::uri::Address;

/// One turn of a conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Message {
    role: &'static str,
    content: String,
}

impl Message {
    /// What the person said. Memories are drawn from these.
    pub fn user(text: impl Into<String>) -> Self {
        Self { role: "user", content: text.into() }
    }

    /// What the agent said.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self { role: "assistant", content: text.into() }
    }
}

/// What [`commit_session`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommittedSession {
    /// The conversation's archive; `None` if the messages had no text.
    pub archive: Option<Address>,
    /// How many turns were added to it.
    pub new_turns: usize,
    /// What became of each memory that the new turns gave.
    pub decisions: Vec<Decision>,
    /// How many secrets were redacted.
    pub redacted: usize,
}

/// Archives a conversation with its secrets redacted, and remembers what lasts of it.
///
/// Give the whole conversation each time: committing the same `id` again adds only its new turns.
/// Memories come from the user's language model if one is configured, and else from built-in rules.
///
/// ```
/// use viking::{Action, Environment, Location, Message, Store};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().to_owned();
/// let env = Environment::new(folder.clone(), |_| None).with_user("me")?;
/// let store = Store::open(&Location::At(folder), env)?;
///
/// let mut chat = vec![Message::user("I prefer short commit messages."), Message::assistant("Noted.")];
/// let done = viking::commit_session(&store, "chat", &chat)?;
/// assert_eq!((done.new_turns, done.decisions[0].action), (2, Action::Create));
///
/// chat.push(Message::user("Now run the tests."));
/// assert_eq!(viking::commit_session(&store, "chat", &chat)?.new_turns, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn commit_session(store: &Store, id: &str, messages: &[Message]) -> Result<CommittedSession> {
    if id.trim().is_empty() {
        return Err(Error::usage(
            "the conversation's id is empty",
            "give each conversation a name",
        ));
    }
    let lines: String = messages.iter().map(|it| format!("{}\n", serde_json::json!(it))).collect();
    let input =
        Input::Transcript(Transcript::from_bytes(store, "the messages", lines.into_bytes())?);
    let options = Commit { id: Some(SessionId::from_foreign(id)), ..Commit::default() };
    let done = session::commit(store, &input, &options)?;
    Ok(CommittedSession {
        new_turns: done.session.as_ref().map_or(0, |archived| archived.new_turns),
        archive: done.session.map(|archived| archived.address),
        decisions: done.results,
        redacted: done.redacted,
    })
}

/// Stores one lasting fact, with its secrets redacted. It is compared with what the store knows, so
/// it may be skipped as a repeat, or supersede an earlier value.
///
/// ```
/// use viking::{Action, Category, Environment, Location, Store};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().to_owned();
/// let env = Environment::new(folder.clone(), |_| None).with_user("me")?;
/// let store = Store::open(&Location::At(folder), env)?;
///
/// let fact = "make test needs Postgres.";
/// assert_eq!(viking::remember(&store, Category::Tools, fact)?.action, Action::Create);
/// assert_eq!(viking::remember(&store, Category::Tools, fact)?.action, Action::Skip);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn remember(store: &Store, category: Category, text: &str) -> Result<Decision> {
    let value = Remember { text: text.to_owned(), ..Remember::default() };
    memory::remember(store, &Place::In(category), &value).map(|(decision, _)| decision)
}
