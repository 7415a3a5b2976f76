//! What tells one turn from another, and which turns of a transcript have been seen before.
//!
//! A turn's id is a hash of what its transcript says of it, so nothing that a person does to the
//! archive changes it. With a record's id or a time in it, it is the turn's alone. A bare "yes" has
//! the id of every other, and only its neighbours tell whether it is the same one: see [`align`].

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::markdown::conversation::{Call, Turn};

/// A run this long at the start of a transcript is no coincidence, wherever it was seen.
const LONG_RUN: usize = 4;

/// 48 bits of a SHA-256. Stores keep these, so the recipe cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TurnId(u64);

impl TurnId {
    /// Hashes the words of `parts`, whatever white space is between them.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words = String::with_capacity(256);
        for part in parts {
            words.extend(part.split_whitespace().flat_map(|word| [word, " "]));
            words.push('\n');
        }
        Self(Sha256::digest(words)[..6].iter().fold(0, |id, &byte| id << 8 | u64::from(byte)))
    }

    /// Of a message, or of one call without its outcome, which may come later. `context` is
    /// whatever else tells it apart.
    pub fn of_turn(turn: &Turn, context: &str) -> Self {
        let words = match turn.calls().next() {
            Some(Call { tool, subject, .. }) => [tool, subject],
            None => [&turn.speaker[..], &turn.text],
        };
        Self::of([context, turn.role.as_str()].into_iter().chain(words))
    }

    /// From only what an archive keeps of it. A run of calls keeps the time of its last.
    pub fn as_archived(turn: &Turn) -> Self {
        let time = turn.time.filter(|_| !turn.is_calls());
        Self::of_turn(turn, &time.map(|time| time.to_string()).unwrap_or_default())
    }
}

impl fmt::Display for TurnId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}

impl FromStr for TurnId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

/// A message or one tool call, on its way into an archive.
#[derive(Clone, Copy, Debug)]
pub struct Said<'a> {
    pub id: TurnId,
    /// Whether no other turn can have the same id.
    pub is_unique: bool,
    pub turn: &'a Turn,
}

impl<'a> Said<'a> {
    pub fn as_archived(turn: &'a Turn) -> Self {
        Self { id: TurnId::as_archived(turn), is_unique: false, turn }
    }
}

/// `turns` with a turn for each call, as a transcript has them.
pub fn split_calls<'a>(turns: impl IntoIterator<Item = &'a Turn>) -> Vec<Turn> {
    let split = |turn: &Turn| -> Vec<Turn> {
        let with_text = |text| Turn { text, speaker: turn.speaker.clone(), ..*turn };
        match turn.is_calls() {
            true => turn.calls().map(|call| with_text(call.to_string())).collect(),
            false => vec![turn.clone()],
        }
    };
    turns.into_iter().flat_map(split).collect()
}

/// What [`align`] makes of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    New,
    /// It is the one at this place among those seen.
    Seen(usize),
    /// It has the id of that one, but is more likely the same words said again.
    Echo(usize),
}

/// Pairs the turns of a transcript with those `seen` before, each at most once.
///
/// The transcript may be a longer or shorter copy, a fork, its own tail, or only what was said
/// since. Turns that were seen in the same order make a run, and a run is taken as seen unless it
/// could be a coincidence.
pub fn align(seen: &[TurnId], said: &[Said]) -> Vec<Match> {
    let mut free: FxHashMap<TurnId, Vec<usize>> = FxHashMap::default();
    seen.iter().enumerate().for_each(|(at, id)| free.entry(*id).or_default().push(at));
    let mut is_taken = vec![false; seen.len()];
    let mut matches = Vec::with_capacity(said.len());
    // Where in `seen` the last run ended, and whether the transcript began with one.
    let (mut next, mut is_copy) = (0, false);
    while let Some(first) = said.get(matches.len()) {
        let start = matches.len();
        let run_from = |mut from: usize| -> Vec<usize> {
            let place = |said: &Said| {
                let places = free.get(&said.id)?;
                let later = &places[places.partition_point(|at| *at < from)..];
                let place = later.iter().copied().find(|at| !is_taken[*at])?;
                from = place + 1;
                Some(place)
            };
            said[start..].iter().map_while(place).collect()
        };
        let mut run = run_from(next);
        if run.is_empty() && (first.is_unique || first.turn.time.is_some()) {
            run = run_from(0);
        }
        let Some(&last) = run.last() else {
            matches.push(Match::New);
            continue;
        };
        let end = start + run.len();
        let neighbours = [start.checked_sub(1).map(|at| &said[at]), said.get(end)];
        let is_distinct = |one: &Said| {
            let shares_time = |other: &&Said| other.turn.time == one.turn.time;
            one.is_unique
                || (one.turn.time.is_some() && !neighbours.iter().flatten().any(shares_time))
        };
        let ids: Vec<TurnId> = said[start..end].iter().map(|it| it.id).collect();
        let ends_seen = seen.ends_with(&ids[ids.len().saturating_sub(2)..]);
        let is_whole = end == said.len();
        let is_placed = match (start, run.len()) {
            (0, 1) => ends_seen || (is_whole && last == 0),
            (0, 2) => ends_seen || seen.starts_with(&ids),
            (0, length) => ends_seen || run[0] == 0 || is_whole || length >= LONG_RUN,
            (_, 1) => is_copy && last == next,
            _ => is_copy || (ends_seen && !is_whole),
        };
        if is_placed || said[start..end].iter().any(is_distinct) {
            run.iter().for_each(|at| is_taken[*at] = true);
            (next, is_copy) = (last + 1, is_copy || start == 0);
            matches.extend(run.into_iter().map(Match::Seen));
        } else {
            matches.extend(run.into_iter().map(Match::Echo));
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::conversation::Role;

    /// The words of `said` that are not taken as seen. Each word is a turn with no time.
    fn unseen(seen: &str, said: &str) -> String {
        let turns = |words: &str| -> Vec<Turn> {
            words.split(' ').map(|word| Turn::new(0, Role::User, None, None, word)).collect()
        };
        let seen: Vec<TurnId> = turns(seen).iter().map(TurnId::as_archived).collect();
        let turns = turns(said);
        let said: Vec<Said> = turns.iter().map(Said::as_archived).collect();
        let matched = align(&seen, &said).into_iter().zip(&turns);
        let new = matched.filter(|(found, _)| !matches!(found, Match::Seen(_)));
        new.map(|(_, turn)| turn.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn neighbours_tell_a_copy_from_a_repeat() {
        let cases = [
            ("a longer copy", "a ok", "a ok a ok", "a ok"),
            ("a shorter copy", "a ok b ok", "a", ""),
            ("a tail", "a ok b ok", "b ok a ok", "a ok"),
            ("the last part again", "a ok b ok", "b ok", ""),
            ("only what is new", "a ok", "b ok", "b ok"),
            ("the same question", "yes done", "yes failed", "yes failed"),
            ("an old exchange", "a ok yes done b ok", "yes done", "yes done"),
            ("a fork", "a ok b ok", "a ok c ok", "c ok"),
            ("a mended line", "a ok c", "a ok b c", "b"),
            ("a compaction", "a ok b done", "summary b done c", "summary c"),
        ];
        for (name, seen, said, expected) in cases {
            assert_eq!(unseen(seen, said), expected, "{name}");
        }
    }

    #[test]
    fn the_recipe_is_frozen() {
        let id = TurnId::of_turn(&Turn::new(0, Role::User, None, None, "Go\n on"), "u1");
        assert_eq!(id.to_string(), crate::hash::sha256("u1 \nuser \nuser \nGo on \n")[..12]);
        assert_eq!(id.to_string().parse(), Ok(id));
    }
}
