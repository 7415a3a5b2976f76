//! The part of forgetting that is about memories: which values go, and which others repeat them.

use std::path::PathBuf;

use super::echo::{Echo, Heard, MOST_MENTIONS};
use super::remember::with_extension;
use super::writer::Writer;
use super::{Category, Memory, Status, recall};
use crate::error::{Error, Result};
use crate::markdown::fingerprint::fingerprint;
use crate::shelf;
use crate::store::Store;
use crate::store::marks::{Removal, Tombstone};
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;

const WITHHELD: &str = "it repeats a value that was forgotten";

/// One value that goes.
#[derive(Clone)]
pub struct Value {
    /// The memory that it belongs to.
    pub owner: Address,
    /// Its own file, or the tombstone of one that was shared.
    pub file: Address,
    pub memory: Memory,
}

/// A value in another memory that says a forgotten one.
pub struct Repeat {
    /// Which of the echoes it matched.
    pub echo: usize,
    pub address: Address,
    pub fate: Fate,
}

pub enum Fate {
    /// It said no more, or was an earlier value.
    Removed,
    /// It says more, so it waits for review at this address.
    Queued(Address),
    /// It is someone else's, or only has the value's names.
    Kept,
}

/// The active, pending and earlier values of the memory at `address`, or of all in a folder.
pub fn values_at(store: &Store, address: &Address, recursive: bool) -> Result<Vec<Value>> {
    if store.path(address).is_dir() && !recursive {
        let hint = "add --recursive to forget every memory in it";
        return Err(Error::usage(format!("{} is a folder", store.show(address)), hint));
    }
    let mut values = Vec::new();
    for place in recall::places(store, address)? {
        let is_file = store.path(&place).is_file();
        let files = if is_file { vec![place.clone()] } else { store.notes_under(&place) };
        let target = |memory: &Memory| memory.target.clone().filter(|it| place.contains(it));
        let waiting = shelf::candidates(store, &shelf::of(&place).unwrap_or_default());
        let waiting = waiting.into_iter().filter(|memory| target(memory).is_some());
        values.extend(shelf::read(store, &files).into_iter().chain(waiting).map(|memory| Value {
            owner: target(&memory).unwrap_or(memory.address.clone()),
            file: memory.address.clone(),
            memory,
        }));
        values.extend(shelf::history(store, &place).into_iter().map(|earlier| Value {
            owner: if place.is_markdown() { place.clone() } else { earlier.memory.address.clone() },
            file: earlier.file,
            memory: earlier.memory,
        }));
    }
    Ok(values)
}

/// What the personal store knows of a value that `memory share` moved out of it.
pub struct Shared {
    file: Address,
    tombstone: Tombstone,
    /// Where it was.
    pub from: Address,
    /// Where it went.
    pub to: PathBuf,
}

impl Shared {
    pub fn all(personal: &Store) -> Vec<Self> {
        let read = |(file, tombstone): (Address, Tombstone)| {
            let from = tombstone.from.clone().filter(shelf::is_memory_place)?;
            let to = tombstone.to.clone().filter(|_| tombstone.removal == Removal::Shared)?;
            Some(Self { file, tombstone, from, to })
        };
        let tombstones = |shelf: Address| Tombstone::all_in(personal, &shelf);
        shelf::all(personal).into_iter().flat_map(tombstones).filter_map(read).collect()
    }

    /// The root of the store that it went to.
    pub fn root(&self) -> Option<PathBuf> {
        let shelf = self.to.ancestors().find(|above| above.ends_with("memories"))?;
        let mut owners = shelf.ancestors().skip(1).take(2);
        Some(owners.find(|it| it.ends_with("user") || it.ends_with("agent"))?.parent()?.to_owned())
    }

    pub fn was_at(&self, address: &Address) -> bool {
        address.contains(&self.from) || with_extension(address) == self.from
    }

    /// The value as the personal store had it, if its words are among `known`.
    pub fn value(&self, known: &[Value]) -> Option<Value> {
        let is_it = |it: &&Value| fingerprint(&it.memory.text) == self.tombstone.fingerprint;
        let (text, origin) =
            (known.iter().find(is_it)?.memory.text.clone(), &self.tombstone.origin);
        let memory = Memory {
            address: self.from.clone(),
            source: origin.as_ref().map(|it| it.archive.uri()),
            session: origin.as_ref().map(|it| it.session.clone()),
            turn: origin.as_ref().map(|it| it.turn),
            turns: origin.iter().map(|it| it.turn).collect(),
            ..Memory::new(Category::of(&self.from)?, text)
        };
        Some(Value { owner: self.from.clone(), file: self.file.clone(), memory })
    }
}

/// A memory that has to do with a forgotten value.
struct Related {
    file: Address,
    memory: Memory,
    /// Which of the echoes it matched.
    echo: usize,
    /// Whether it states the value, and does not only have its names.
    is_stated: bool,
}

/// Every value of the store that states one of `echoes`, or has its names while few others do.
fn related(store: &Store, echoes: &[Echo]) -> Vec<Related> {
    let on_shelf = |shelf: Address| {
        let current = shelf::current(store, &shelf).into_iter().map(|it| (it.address.clone(), it));
        current.chain(shelf::history(store, &shelf).into_iter().map(|it| (it.file, it.memory)))
    };
    let matched = |(file, memory): (Address, Memory)| {
        let text = format!("{}\n{}", memory.text, memory.own_fields.lines());
        let heard = Heard::new(&text);
        let stated = echoes.iter().position(|echo| echo.is_stated_in(&heard));
        let echo = stated.or_else(|| echoes.iter().position(|it| it.is_fully_named_in(&heard)))?;
        Some(Related { file, memory, echo, is_stated: stated.is_some() })
    };
    let all = shelf::all(store).into_iter().flat_map(on_shelf);
    let (mut related, mut mentions): (Vec<_>, _) =
        (all.filter_map(matched).collect(), vec![0; echoes.len()]);
    related.iter().for_each(|it| mentions[it.echo] += 1);
    related.retain(|it| it.is_stated || mentions[it.echo] <= MOST_MENTIONS);
    related
}

/// The memories of a store that is not being changed which have to do with one of `echoes`.
pub fn repeats(store: &Store, echoes: &[Echo]) -> Vec<Repeat> {
    let kept = |it: Related| Repeat { echo: it.echo, address: it.file, fate: Fate::Kept };
    related(store, echoes).into_iter().map(kept).collect()
}

/// Stages the removal of `values`, each with its tombstone, and takes the memories that repeat them
/// out of service. `echoes` has one for each value.
pub fn erase(tx: &mut Transaction, values: &[Value], echoes: &[Echo]) -> Result<Vec<Repeat>> {
    let (store, mut writer) = (tx.store(), Writer::new(tx));
    for Value { owner, file, memory } in values {
        writer.privacy = Privacy::given_to(store, file);
        writer.write_tombstone(memory, Removal::Forgotten, None)?;
        writer.remove(file)?;
        writer.remove_records(memory)?;
        writer.remove_summaries(owner)?;
    }
    let mut repeats = Vec::new();
    let own = shelf::own(store);
    for Related { file, memory, echo, is_stated } in related(store, echoes) {
        if values.iter().any(|value| value.file == file) {
            continue;
        }
        let is_on = |shelf: &Address| shelf.contains(&file);
        let is_own =
            own.iter().any(is_on) || shelf::of(&values[echo].file).is_some_and(|it| is_on(&it));
        let is_current = file == memory.address;
        writer.privacy = writer.privacy_of(&file);
        // A name out of the user's profile gives the value away in any remark about the user.
        let is_about_user = memory.category == Category::Profile
            || echoes[echo].is_attributed_in(&Heard::new(&memory.text));
        let is_personal = values[echo].memory.category == Category::Profile && is_about_user;
        let fate = if !is_own || !(is_stated || (is_personal && is_current)) {
            Fate::Kept
        } else if echoes[echo].is_all_of(&memory.text) {
            writer.write_tombstone(&memory, Removal::Forgotten, None)?;
            Fate::Removed
        } else if !is_current {
            Fate::Removed
        } else if memory.status == Status::Pending {
            Fate::Queued(file.clone())
        } else {
            Fate::Queued(writer.queue(memory, WITHHELD)?.address)
        };
        if matches!(&fate, Fate::Removed) || matches!(&fate, Fate::Queued(to) if *to != file) {
            writer.remove(&file)?;
            writer.remove_summaries(&file)?;
        }
        repeats.push(Repeat { echo, address: file, fate });
    }
    Ok(repeats)
}
