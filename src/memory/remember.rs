//! Stating a memory outright.

use jiff::ZonedDateTime;

use super::learn::home;
use super::reconcile::{Reconciler, Voice};
use super::shelf::{self, Revision};
use super::writer::Writer;
use super::{Action, Category, Decision, Memory, Status};
use crate::error::{Code, Error, Result};
use crate::markdown::conversation;
use crate::store::Store;
use crate::transaction::{Run, Transaction};
use crate::uri::Address;
use crate::{secrets, tokens};

/// Memories are put into prompts whole. Anything longer is a note.
pub(super) const MOST_TOKENS: usize = 2000;

/// Where a memory goes.
pub enum Place {
    /// The address is its identity: a new value there supersedes the old.
    At(Address),
    /// It is named after its text, and compared with the rest as an extracted one is.
    In(Category),
}

impl Place {
    /// The place that an address, a category or both name.
    pub fn of(address: Option<Address>, category: Option<Category>) -> Result<Self> {
        match (address, category) {
            (Some(address), _) if category.is_none() || category == Category::of(&address) => {
                Ok(Self::At(address))
            }
            (Some(_), _) => Err(Error::usage(
                "the address is not in the folder of that category",
                "give only one of the two",
            )),
            (None, Some(category)) => Ok(Self::In(category)),
            (None, None) => {
                Err(Error::usage("the memory has no place", "give its category or uri"))
            }
        }
    }
}

/// A value and what is known about it.
#[derive(Default)]
pub struct Remember {
    pub text: String,
    pub source: Option<String>,
    pub confidence: Option<f64>,
    pub importance: Option<f64>,
    pub tags: Vec<String>,
    pub project: Option<String>,
    /// Queues it for review, and leaves any active value as it is.
    pub candidate: bool,
    pub dry_run: bool,
}

/// Stores a value. Returns what was done, and how many secrets were redacted.
pub fn remember(store: &Store, place: &Place, value: &Remember) -> Result<(Decision, usize)> {
    store.require_deliberate_root()?;
    let (address, category) = match place {
        Place::At(address) => {
            file_for(store, address).map(|(file, category)| (Some(file), category))?
        }
        Place::In(category) => (None, *category),
    };
    let (mut memory, redacted) = stated(category, value)?;
    memory.address = address.clone().unwrap_or_else(|| home(store, &memory));
    let shelf = shelf::of(&memory.address).unwrap_or_default();
    let mut tx = Transaction::begin(store, Run::dry_if(value.dry_run))?;
    let mut reconciler = Reconciler::new(Writer::new(&mut tx));
    let waiting = shelf::candidates(store, &shelf);
    let is_same = |other: &&Memory| {
        same_words(&other.text, &memory.text) && (address.is_none() || other.target == address)
    };
    let waiting = waiting.iter().find(is_same);
    let stated = memory.clone();
    let decision = match (&address, waiting) {
        (_, Some(waiting)) if value.candidate => {
            Decision::skip(&memory, Some(&waiting.address), "it is waiting for review already")
        }
        (Some(_), _) => put(&mut reconciler.writer, memory, value)?,
        (None, _) => {
            let proposal = value.candidate.then_some((Action::Pending, None));
            reconciler.consider(
                memory,
                if value.candidate { AS_CANDIDATE } else { AS_ASKED },
                proposal,
                Voice::Deliberate,
            )?
        }
    };
    if !matches!(decision.action, Action::Pending | Action::Skip) {
        reconciler.writer.remove_tombstones(&stated)?;
        waiting.map_or(Ok(()), |it| reconciler.writer.remove(&it.address))?;
    }
    tx.commit()?;
    Ok((decision, redacted))
}

const AS_ASKED: &str = "it was given to be remembered";
const AS_CANDIDATE: &str = "it was given as a candidate";

fn stated(category: Category, value: &Remember) -> Result<(Memory, usize)> {
    if tokens::estimate(&value.text) > MOST_TOKENS {
        let message =
            format!("the text is over {MOST_TOKENS} tokens, which is too long for a memory");
        return Err(Error::new(
            Code::TooLarge,
            message,
            "split it, or save it as a note with `viking write`",
        ));
    }
    let mut redacted = 0;
    let mut clean = |text: &String| {
        let text = conversation::printable(text);
        let (text, count) = secrets::redact(&text);
        redacted += count;
        text.into_owned()
    };
    let today = Some(ZonedDateTime::now().date());
    let mut memory = Memory::new(category, clean(&value.text));
    if memory.text.is_empty() {
        return Err(Error::usage(
            "there is nothing to remember",
            "give a text, or - for standard input",
        ));
    }
    memory.confidence = value.confidence.unwrap_or(memory.confidence);
    memory.importance = value.importance.unwrap_or(memory.importance);
    memory.source = Some(value.source.as_ref().map_or("remember".to_owned(), &mut clean));
    memory.tags = value.tags.iter().map(&mut clean).collect();
    memory.project = value.project.as_ref().map(&mut clean);
    Ok((Memory { created: today, updated: today, ..memory }, redacted))
}

pub(super) fn put(writer: &mut Writer, mut memory: Memory, value: &Remember) -> Result<Decision> {
    let old = writer.get(&memory.address)?;
    Ok(match old {
        Some(old) if old.status == Status::Active && same_words(&old.text, &memory.text) => {
            Decision::skip(&memory, Some(&old.address), "it has this value already")
        }
        old if value.candidate => {
            memory.contradicts = old.map(|old| old.address);
            Decision::new(Action::Pending, &writer.queue(memory, AS_CANDIDATE)?, AS_CANDIDATE)
        }
        Some(old) => {
            memory.importance = value.importance.unwrap_or(old.importance);
            memory.project = memory.project.or(old.project.clone());
            writer.revise(&old, &mut memory, Revision::Superseded)?;
            Decision::new(Action::Supersede, &memory, "it replaces the earlier value")
        }
        None => {
            writer.put(&memory)?;
            Decision::new(Action::Create, &memory, AS_ASKED)
        }
    })
}

fn same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

/// `address` as a markdown file, which it may name without the extension.
pub(super) fn with_extension(address: &Address) -> Address {
    match address.parent().filter(|_| !address.is_markdown()) {
        Some(folder) => folder.join(&format!("{}.md", address.name())),
        None => address.clone(),
    }
}

fn file_for(store: &Store, address: &Address) -> Result<(Address, Category)> {
    if secrets::find_certain(address.as_str()).next().is_some() {
        return Err(Error::usage("the memory's address has a secret in it", "choose another name"));
    }
    let file = with_extension(address);
    let is_folder = !address.is_markdown()
        && (store.path(address).is_dir() || address.parent() == shelf::of(address));
    let is_usable = shelf::is_memory_place(&file) && !shelf::is_introduction(&file) && !is_folder;
    Category::of(&file).filter(|_| is_usable).map(|category| (file, category)).ok_or_else(|| {
        Error::usage(
            format!("{} is not the address of a memory", address.uri()),
            "name a file in a category, such as viking://~/memories/preferences/editor or viking://agent/memories/tools/make, or use --category",
        )
    })
}
