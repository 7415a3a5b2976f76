//! A part of a conversation as a batch.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Result;
use crate::markdown::conversation::Role;
use crate::memory::excerpt::{self, Line};
use crate::memory::{self, Conversation, Learned, answer, prompt};
use crate::session::{Archive, Reflected, SessionId};
use crate::store::Store;
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;

/// The first run of turns that no model has read, and in which someone says something.
pub struct Unread {
    pub id: SessionId,
    pub turns: RangeInclusive<u32>,
    lines: Vec<Line>,
}

impl Unread {
    /// None of its lines is over `most` tokens.
    pub fn of(store: &Store, archive: &Archive, most: usize) -> Option<Self> {
        let id = SessionId::from_foreign(archive.name());
        Reflected::read(store, &id).unread(&archive.turns).into_iter().find_map(|turns| {
            let lines = excerpt::lines(store, &conversation(store, archive, &turns), most);
            let is_worth_reading = lines.iter().any(|line| line.role != Role::Tool);
            is_worth_reading.then(|| Self { id: id.clone(), turns, lines })
        })
    }
}

/// The archive as far as the end of `turns`, which are what is unread of it.
fn conversation<'a>(
    store: &Store,
    archive: &'a Archive,
    turns: &RangeInclusive<u32>,
) -> Conversation<'a> {
    let end = archive.turns.iter().rposition(|turn| turn.number <= *turns.end());
    Conversation {
        id: archive.name(),
        address: &archive.address,
        project: archive.fields.text("project"),
        turns: &archive.turns[..end.map_or(0, |last| last + 1)],
        read_through: turns.start().saturating_sub(1),
        user_names: memory::user_names(store, None, &archive.turns),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// The conversation's id.
    pub session: String,
    archive: Address,
    turns: RangeInclusive<u32>,
}

impl Part {
    /// The next part of the archive at `address`, of at most `most` tokens, and its prompt. `schema`
    /// gives the schema of an answer to a part.
    pub fn next(
        store: &Store,
        address: &Address,
        most: usize,
        schema: impl Fn(&Self) -> Value,
    ) -> Option<(Self, String)> {
        let archive = Archive::read(store, address).ok()??;
        let Unread { id, turns, lines } = Unread::of(store, &archive, most / 2)?;
        let shown = excerpt::first_part(&lines, most);
        let last = lines.get(shown.len()).map_or(*turns.end(), |next| next.turn.saturating_sub(1));
        let turns = *turns.start()..=last.max(shown.last()?.turn).max(*turns.start());
        let part = Self { session: id.to_string(), archive: address.clone(), turns };
        let text = prompt::render(
            store,
            &conversation(store, &archive, &part.turns),
            shown,
            &schema(&part),
        );
        Some((part, text))
    }

    /// Stages what `answer` makes of it; `None` if its turns are no longer there to be read.
    pub fn apply(&self, tx: &mut Transaction, answer: &Value) -> Result<Option<Learned>> {
        let (store, id) = (tx.store(), SessionId::from_foreign(&self.session));
        let Some(archive) = Archive::read(store, &self.archive)? else { return Ok(None) };
        let reflected = Reflected::read(store, &id);
        if !reflected.unread(&archive.turns).iter().any(|run| run.contains(self.turns.start())) {
            return Ok(None);
        }
        let conversation = conversation(store, &archive, &self.turns);
        let (candidates, faults) = answer::read(store, answer, &conversation)?;
        if !faults.is_empty() {
            return Err(answer::refusal(&faults));
        }
        let privacy = Privacy::given_to(store, &archive.address);
        reflected.add(tx, self.turns.clone(), privacy)?;
        memory::learn(tx, &conversation, candidates, privacy).map(Some)
    }
}
