//! What `forget` did, and all that still holds the words.

use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Erased;
use super::turns::Turns;
use crate::agents::hook::ledger;
use crate::git::Repository;
use crate::markdown::Lines;
use crate::memory::echo::Heard;
use crate::memory::erase::{self, Fate, Repeat, Value};
use crate::store::Store;
use crate::store::marks::memories_folder;
use crate::uri::Address;

/// A memory that is gone.
#[derive(Debug, Serialize)]
pub struct Forgotten {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// How many values went: the active one, earlier ones and candidates.
    pub values: usize,
    /// The turns of this store that still say one of them, archived or open.
    pub sources: Vec<Trace>,
    /// The other memories of this store that said one of them.
    pub repeats: Vec<Repeated>,
    /// The files outside this store that still say one of them.
    pub elsewhere: Vec<Elsewhere>,
    /// Whether git's index or history still has one.
    pub in_git: bool,
}

/// A turn of a conversation.
#[derive(Debug, Serialize)]
pub struct Trace {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub turn: u32,
    pub lines: Lines,
    /// Whether git's index or history has the file.
    pub in_git: bool,
}

/// Another memory that said a forgotten value.
#[derive(Debug, Serialize)]
pub struct Repeated {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Disposal,
    /// Where it waits for review.
    pub candidate: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Disposal {
    Remove,
    /// It says more than the value, so a person decides.
    Pending,
    /// It is someone else's, or only has the value's names.
    Keep,
}

/// A file of another store, or of the hook's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Elsewhere {
    pub file: PathBuf,
    /// The turn, if the file is a conversation and not a memory.
    pub turn: Option<u32>,
    /// Whether a search of that store, or the hook, can still give it.
    pub served: bool,
}

/// One result for each memory. `others` are the stores that may hold its words too.
pub(super) fn of(erased: &Erased, store: &Store, others: &[Store]) -> Vec<Forgotten> {
    let mut git = Git { repository: store.repository().ok(), recorded: FxHashMap::default() };
    let mut outside: Vec<_> = others.iter().flat_map(|other| in_store(erased, other)).collect();
    outside.extend(in_hook_records(erased, store));
    let (mut own, mut done): (Range<usize>, _) = (0..0, Vec::new());
    for values in erased.values.chunk_by(|a, b| a.owner == b.owner) {
        own = own.end..own.end + values.len();
        let sources = erased.turns.saying(own.clone()).map(|(file, turn)| Trace {
            address: file.clone(),
            turn: turn.number,
            lines: turn.lines,
            in_git: git.has_file(file),
        });
        let sources = sources.collect();
        let repeats = erased.repeats.iter().filter(|repeat| own.contains(&repeat.echo));
        let repeats: Vec<Repeated> = repeats.map(Repeated::from).collect();
        let mut elsewhere = Vec::new();
        for (_, file) in outside.iter().filter(|(value, _)| own.contains(value)) {
            if !elsewhere.contains(file) {
                elsewhere.push(file.clone());
            }
        }
        let in_git = git.has_any(values) || repeats.iter().any(|it| git.has_file(&it.address));
        let address = values[0].owner.clone();
        done.push(Forgotten { address, values: values.len(), sources, repeats, elsewhere, in_git });
    }
    done
}

impl From<&Repeat> for Repeated {
    fn from(repeat: &Repeat) -> Self {
        let (action, candidate) = match &repeat.fate {
            Fate::Removed => (Disposal::Remove, None),
            Fate::Queued(candidate) => (Disposal::Pending, Some(candidate.clone())),
            Fate::Kept => (Disposal::Keep, None),
        };
        Self { address: repeat.address.clone(), action, candidate }
    }
}

/// The memories and turns of another store that say a value, each with the index of that value.
fn in_store(erased: &Erased, other: &Store) -> Vec<(usize, Elsewhere)> {
    let is_hidden = |file: &Address| file.parts().any(|name| name.starts_with('.'));
    let memory = |Repeat { echo, address, .. }| {
        (echo, Elsewhere { file: other.path(&address), turn: None, served: !is_hidden(&address) })
    };
    let mut found: Vec<_> = erase::repeats(other, &erased.echoes).into_iter().map(memory).collect();
    let turns = Turns::find_words(other, &erased.values, &erased.echoes);
    for value in 0..erased.values.len() {
        found.extend(turns.saying(value..value + 1).map(|(file, turn)| {
            let served = !turn.is_forgotten && !is_hidden(file);
            (value, Elsewhere { file: other.path(file), turn: Some(turn.number), served })
        }));
    }
    found
}

/// The same among the turns that hooks keep for clients with no transcript.
fn in_hook_records(erased: &Erased, store: &Store) -> Vec<(usize, Elsewhere)> {
    let mut found = Vec::new();
    for (file, turns) in ledger::spooled_turns(store.env()) {
        for (line, heard) in (1..).zip(turns.iter().map(|text| Heard::new(text))) {
            let said = erased.echoes.iter().enumerate().filter(|(_, it)| it.is_stated_in(&heard));
            let place = Elsewhere { file: file.clone(), turn: Some(line), served: false };
            found.extend(said.map(|(value, _)| (value, place.clone())));
        }
    }
    found
}

/// What git's index and history hold. Each answer costs a process or two, so they are kept.
struct Git {
    repository: Option<Repository>,
    recorded: FxHashMap<Address, bool>,
}

impl Git {
    fn has_file(&mut self, file: &Address) -> bool {
        let ask = || self.repository.as_ref().is_some_and(|it| it.has_recorded([file].into_iter()));
        *self.recorded.entry(file.clone()).or_insert_with(ask)
    }

    fn has_any(&self, values: &[Value]) -> bool {
        let Some(git) = &self.repository else { return false };
        // An earlier value was recorded under the name that the memory had then.
        let was_on_shelf = |value: &Value| {
            let shelf = git.path(&memories_folder(&value.owner).unwrap_or_default());
            let words = format!("-S{}", value.memory.text.lines().next().unwrap_or_default());
            let log = ["log", "--all", "-1", "--format=%h", "--no-textconv", &words, "--", &shelf];
            git.ask(&log).is_ok_and(|commit| !commit.is_empty())
        };
        git.has_recorded(values.iter().map(|value| &value.file))
            || values.iter().filter(|value| value.file != value.owner).any(was_on_shelf)
    }
}
