//! Naming a transcript that has no id.

use xxhash_rust::xxh3::Xxh3;

use super::archive::Archive;
use super::identity::{Said, split_calls};
use super::turn_log::TurnLog;
use super::{SessionId, locate};
use crate::hash::short_hash;
use crate::markdown::conversation::Turn;
use crate::store::Store;
use crate::uri::Address;

/// The id of a transcript that has none. Its first half is the same for every copy, and finds the
/// archive again; its second half parts conversations that only open alike, across clones too.
pub(super) fn derived_id(store: &Store, said: &[Said], to: Option<&Address>) -> SessionId {
    let keys = || said.iter().map(|it| key(it.turn));
    let first = said.first().map(|it| (key(it.turn), it.turn.time.unwrap_or_default()));
    let (first, time) = first.unwrap_or_default();
    let opening = format!("{}-", short_hash(&format!("{first:x} {time}"), 8));
    let is_logged_copy = |id: &SessionId| {
        let log = TurnLog::read(store, TurnLog::address(store, id));
        log.is_ok_and(|log| log.entries.iter().zip(said).all(|(old, new)| old.id == new.id))
    };
    let is_copy = |address: &Address| {
        let Ok(Some(old)) = Archive::read(store, address) else { return false };
        let turns = split_calls(&old.turns);
        let is_same = |(old, new): (&Turn, u64)| key(old) == new;
        // Times tell a conversation from all others, whatever has been edited in it.
        let is_same_time =
            |old: &Turn| said.iter().any(|it| old.time.is_some() && it.turn.time == old.time);
        let has_seconds = time.second() != 0 && turns.iter().take(8).all(is_same_time);
        has_seconds || turns.iter().zip(keys()).all(is_same)
    };
    let logged = TurnLog::ids(store).filter(|id| id.as_str().starts_with(&opening));
    logged.filter(is_logged_copy).min().unwrap_or_else(|| {
        let archives = store.notes_under(to.unwrap_or(&locate::folder(store)));
        let copy = archives.iter().find(|it| it.stem().starts_with(&opening) && is_copy(it));
        let whole = || {
            opening.clone()
                + &short_hash(&keys().map(|key| format!("{key:x}")).collect::<String>(), 6)
        };
        SessionId::from_foreign(&copy.map_or_else(whole, |copy| copy.stem().to_owned()))
    })
}

/// The hash of a message or a call that derived ids are made of.
fn key(turn: &Turn) -> u64 {
    let parts = turn.calls().next().map_or([&turn.text[..], ""], |call| [call.tool, call.subject]);
    let mut hash = Xxh3::new();
    let words = parts.into_iter().flat_map(str::split_whitespace);
    for word in [turn.role.as_str(), &turn.speaker].into_iter().chain(words) {
        hash.update(word.as_bytes());
        hash.update(b" ");
    }
    hash.digest()
}
