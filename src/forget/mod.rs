//! Forgetting a memory: nothing serves its value any more, and whatever still holds the words is
//! named.
//!
//! The memory goes with its history, and leaves a tombstone. Other memories that repeat it are taken
//! out of service, and the turns that say it are listed in their archives as forgotten, which keeps
//! them out of the index and of every summary. What a person said is never deleted for them.

mod turns;

use std::path::{Path, PathBuf};

use serde::Serialize;

use self::turns::Turns;
use crate::agents::hook::ledger;
use crate::error::{Code, Error, Result};
use crate::git::Repository;
use crate::markdown::Lines;
use crate::memory::echo::{Echo, Heard};
use crate::memory::erase::{self, Fate, Repeat, Shared, Value};
use crate::store::{Location, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// How to forget.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forget {
    /// Allows a folder, and takes every memory in it.
    pub recursive: bool,
    /// Says what would be done, and changes nothing.
    pub dry_run: bool,
}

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
    /// It is someone else's.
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

/// Removes memories with their history and candidates.
///
/// A memory that came from the personal store through `memory share` is forgotten there too. That
/// store goes first, so after a kill the memory is still here to be forgotten again.
pub fn forget(store: &Store, addresses: &[Address], options: Forget) -> Result<Vec<Forgotten>> {
    let others = other_stores(store);
    // Checked before the lock too, so that a mistyped address leaves nothing behind.
    let values = values_at(store, &others, addresses, options)?;
    let run = Run::dry_if(options.dry_run);
    for personal in others.iter().filter(|other| other.is_personal()) {
        let origins = || shared_as(personal, store, &values);
        if !origins()?.is_empty() {
            let tx = Transaction::begin(personal, run)?;
            Erased::new(tx, origins()?)?;
        }
    }
    let tx = Transaction::begin(store, run)?;
    let erased = Erased::new(tx, values_at(store, &others, addresses, options)?)?;
    Ok(erased.report(store, &others))
}

/// The personal store, or if that is `store`, the current project's and those it has shared into.
fn other_stores(store: &Store) -> Vec<Store> {
    let env = store.env();
    let places: Vec<Location> = if store.is_personal() {
        let root = |it: Shared| {
            let shelf = it.to.ancestors().find(|above| above.ends_with("memories"))?;
            let top = shelf
                .ancestors()
                .skip(1)
                .take(2)
                .find(|it| it.ends_with("user") || it.ends_with("agent"));
            top?.parent().map(Path::to_owned)
        };
        let roots: std::collections::BTreeSet<_> =
            Shared::all(store).into_iter().filter_map(root).collect();
        roots.into_iter().map(Location::At).chain([Location::Nearest]).collect()
    } else {
        Vec::from_iter(env.personal_root.is_dir().then_some(Location::Personal))
    };
    let mut others: Vec<Store> = Vec::new();
    for place in places {
        match Store::open(&place, env.clone())
            .and_then(|it| it.require_deliberate_root().map(|()| it))
        {
            Ok(other) if others.iter().chain([store]).all(|it| it.root() != other.root()) => {
                others.push(other)
            }
            Ok(_) => {}
            Err(error) => tracing::debug!(%error, "not searched for the forgotten words"),
        }
    }
    others
}

fn values_at(
    store: &Store,
    others: &[Store],
    addresses: &[Address],
    options: Forget,
) -> Result<Vec<Value>> {
    let shared = if store.is_personal() { Shared::all(store) } else { Vec::new() };
    let mut values = Vec::new();
    for address in addresses {
        let before = values.len();
        values.extend(erase::values_at(store, address, options.recursive)?);
        // Only the store that it went to has the words of a value that was shared.
        for (gone, other) in shared
            .iter()
            .filter(|it| it.was_at(address))
            .flat_map(|it| others.iter().map(move |other| (it, other)))
        {
            let there = Address::below(other.root(), &gone.to)
                .map(|it| erase::values_at(other, &it, false));
            values.extend(there.and_then(Result::ok).and_then(|known| gone.value(&known)));
        }
        if values.len() == before {
            let message = format!("there is no memory at {}", store.show(address));
            let hint = "find its address with `viking recall --term WORD`";
            return Err(Error::new(Code::NotFound, message, hint));
        }
    }
    Ok(in_order(values))
}

/// What `personal` keeps of those of `values` that it shared into `project`: where each was said,
/// and its earlier values.
fn shared_as(personal: &Store, project: &Store, values: &[Value]) -> Result<Vec<Value>> {
    let mut origins = Vec::new();
    for shared in Shared::all(personal) {
        let Some(value) = shared.value(values) else { continue };
        if shared.to.starts_with(project.root()) && !personal.path(&shared.from).exists() {
            origins.extend(erase::values_at(personal, &shared.from, false)?);
        }
        origins.push(value);
    }
    Ok(in_order(origins))
}

fn in_order(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_by(|a, b| (&a.owner, &a.file).cmp(&(&b.owner, &b.file)));
    values.dedup_by(|a, b| a.file == b.file);
    values
}

/// What forgetting did in one store.
struct Erased {
    values: Vec<Value>,
    /// One for each value.
    echoes: Vec<Echo>,
    repeats: Vec<Repeat>,
    turns: Turns,
}

impl Erased {
    fn new(mut tx: Transaction, values: Vec<Value>) -> Result<Self> {
        let (store, is_dry_run) = (tx.store(), tx.is_dry_run());
        let echoes: Vec<Echo> = values.iter().map(|value| Echo::of(&value.memory.text)).collect();
        let repeats = erase::erase(&mut tx, &values, &echoes)?;
        let turns = Turns::find(store, &values, &echoes);
        turns.hide(&mut tx, &echoes)?;
        tx.commit()?;
        if !is_dry_run {
            let owners = values.iter().map(|value| &value.owner);
            let gone: Vec<&Address> = owners.chain(repeats.iter().map(|it| &it.address)).collect();
            ledger::forget_given(store.env(), &gone);
            //PURGE
        }
        Ok(Self { values, echoes, repeats, turns })
    }

    fn report(&self, store: &Store, others: &[Store]) -> Vec<Forgotten> {
        let repository = store.repository().ok();
        let elsewhere = self.elsewhere(store, others);
        let mut recorded = rustc_hash::FxHashMap::default();
        let (mut start, mut done) = (0, Vec::new());
        for group in self.values.chunk_by(|a, b| a.owner == b.owner) {
            let own = start..start + group.len();
            start = own.end;
            let mut in_git = |file: &Address| {
                let ask =
                    || repository.as_ref().is_some_and(|it| it.has_recorded([file].into_iter()));
                *recorded.entry(file.clone()).or_insert_with(ask)
            };
            let sources = self.turns.saying(own.clone()).map(|(file, turn)| Trace {
                address: file.clone(),
                turn: turn.number,
                lines: turn.lines,
                in_git: in_git(file),
            });
            let repeats = self.repeats.iter().filter(|it| own.contains(&it.echo)).map(|it| {
                let (action, candidate) = match &it.fate {
                    Fate::Removed => (Disposal::Remove, None),
                    Fate::Queued(candidate) => (Disposal::Pending, Some(candidate.clone())),
                    Fate::Kept => (Disposal::Keep, None),
                };
                Repeated { address: it.address.clone(), action, candidate }
            });
            let repeats: Vec<Repeated> = repeats.collect();
            let mut files = Vec::new();
            for (_, file) in elsewhere.iter().filter(|(echo, _)| own.contains(echo)) {
                if !files.contains(file) {
                    files.push(file.clone());
                }
            }
            // A memory is renamed with its value, so an earlier one may have been recorded elsewhere.
            let recorded =
                group.iter().map(|it| &it.file).chain(repeats.iter().map(|it| &it.address));
            let in_git = repository.as_ref().is_some_and(|git| {
                git.has_recorded(recorded)
                    || group.iter().any(|it| it.file != it.owner && was_recorded(git, it))
            });
            let (address, sources) = (group[0].owner.clone(), sources.collect());
            done.push(Forgotten {
                address,
                values: group.len(),
                sources,
                repeats,
                elsewhere: files,
                in_git,
            });
        }
        done
    }

    /// The files outside `store` that say a value, each with which one.
    fn elsewhere(&self, store: &Store, others: &[Store]) -> Vec<(usize, Elsewhere)> {
        let mut found = Vec::new();
        for other in others {
            for Repeat { echo, address, .. } in erase::repeats(other, &self.echoes) {
                let served = !address.parts().any(|name| name.starts_with('.'));
                found.push((echo, Elsewhere { file: other.path(&address), turn: None, served }));
            }
            let turns = Turns::find_words(other, &self.values, &self.echoes);
            for echo in 0..self.echoes.len() {
                found.extend(turns.saying(echo..echo + 1).map(|(file, turn)| {
                    let served = !turn.is_forgotten && !file.as_str().starts_with('.');
                    (echo, Elsewhere { file: other.path(file), turn: Some(turn.number), served })
                }));
            }
        }
        for (file, turns) in ledger::spooled_turns(store.env()) {
            for (line, heard) in (1..).zip(turns.iter().map(|text| Heard::new(text))) {
                let stated =
                    (0..self.echoes.len()).filter(|at| self.echoes[*at].is_stated_in(&heard));
                found.extend(stated.map(|at| {
                    (at, Elsewhere { file: file.clone(), turn: Some(line), served: false })
                }));
            }
        }
        found
    }
}

/// Whether any commit has the value's first line on its shelf.
fn was_recorded(git: &Repository, value: &Value) -> bool {
    let shelf = crate::store::marks::memories_folder(&value.owner).unwrap_or_default();
    let words = format!("-S{}", value.memory.text.lines().next().unwrap_or_default());
    let log = git.ask(&[
        "log",
        "--all",
        "-1",
        "--format=%h",
        "--no-textconv",
        &words,
        "--",
        &git.path(&shelf),
    ]);
    log.is_ok_and(|commit| !commit.is_empty())
}
