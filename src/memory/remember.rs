//! Stating a memory outright.

use super::anchors;
use super::candidate::Proposal;
use super::learn::home;
use super::reconcile::{Reconciler, Voice};
use super::writer::Writer;
use super::{Action, Category, Decision, Memory, Status};
use crate::error::{Code, Error, Result};
use crate::markdown::conversation;
use crate::shelf::trust::Record;
use crate::shelf::{self, Revision};
use crate::store::{Store, project_tag};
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
    /// The place that an address, a category or both name, or else the category of the memory that
    /// is `superseded`.
    pub fn of(
        address: Option<Address>,
        category: Option<Category>,
        superseded: Option<&Address>,
    ) -> Result<Self> {
        match (address, category) {
            (Some(address), _) if category.is_none() || category == Category::of(&address) => {
                Ok(Self::At(address))
            }
            (Some(_), _) => Err(Error::usage(
                "the address is not in the folder of that category",
                "give only one of the two",
            )),
            (None, Some(category)) => Ok(Self::In(category)),
            (None, None) => superseded
                .and_then(Category::of)
                .map(Self::In)
                .ok_or_else(|| Error::usage("the memory has no place", "give its category or uri")),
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
    /// Each is `PATH` or `PATH#NAME`.
    pub anchors: Vec<String>,
    /// A memory that it retires.
    pub supersedes: Option<Address>,
    /// Makes it hold in every project.
    pub everywhere: bool,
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
    tie(store, &mut memory, value)?;
    memory.address = address.clone().unwrap_or_else(|| home(store, &memory));
    let shelf = shelf::of(&memory.address).unwrap_or_default();
    // Checked before the lock too, so that a mistyped name leaves nothing behind.
    value.supersedes.iter().try_for_each(|old| active(store, old).map(drop))?;
    let mut tx = Transaction::begin(store, Run::dry_if(value.dry_run))?;
    let mut reconciler = Reconciler::new(Writer::new(&mut tx));
    let retired = value.supersedes.as_ref().map(|old| active(store, old)).transpose()?;
    let waiting = shelf::candidates(store, &shelf);
    let is_same = |other: &&Memory| {
        same_words(&other.text, &memory.text) && (address.is_none() || other.target == address)
    };
    let waiting = waiting.iter().find(is_same);
    let stated = memory.clone();
    let decision =
        match (&address, waiting, retired.filter(|old| Some(&old.address) != address.as_ref())) {
            (_, Some(waiting), _) if value.candidate => {
                Decision::skip(&memory, Some(&waiting.address), "it is waiting for review already")
            }
            (.., Some(old)) => replace(&mut reconciler.writer, memory, &old, value)?,
            (Some(_), ..) => put(&mut reconciler.writer, memory, value)?,
            (None, ..) if value.candidate => {
                reconciler.consider(memory, AS_CANDIDATE, Proposal::Queue, Voice::Deliberate)?
            }
            (None, ..) => {
                reconciler.consider(memory, AS_ASKED, Proposal::Add, Voice::Deliberate)?
            }
        };
    let repeated =
        decision.path.as_ref().filter(|_| decision.action == Action::Skip && !value.candidate);
    let repeated = repeated.map(|address| reconciler.writer.get(address)).transpose()?.flatten();
    let amended = repeated.map(|old| retie(&mut reconciler.writer, old, value)).transpose()?;
    let decision = amended.flatten().unwrap_or(decision);
    if !matches!(decision.action, Action::Pending | Action::Skip) {
        reconciler.writer.remove_tombstones(&stated)?;
        waiting.map_or(Ok(()), |it| reconciler.writer.remove(&it.address))?;
    }
    tx.commit()?;
    Ok((decision, redacted))
}

/// Whether `store` is where a memory is made to hold everywhere: it is the personal one, or it serves
/// several projects and has the memory that is `named`.
pub fn can_spread_in(store: &Store, named: Option<&String>) -> bool {
    let memory = named.and_then(|name| active(store, &store.address(name).ok()?).ok());
    store.is_personal() || memory.is_some_and(|memory| memory.project.is_some())
}

/// Gives the memory that `name` stands for the anchors and the reach of `value`, and leaves its text.
pub fn amend(store: &Store, name: &str, value: &Remember) -> Result<Decision> {
    store.require_deliberate_root()?;
    let address =
        &store.address(name).ok().filter(|it| shelf::of(it).is_some()).ok_or_else(|| {
            Error::usage("the memory has no place", "give its address too, or --category")
        })?;
    active(store, address)?;
    let mut tx = Transaction::begin(store, Run::dry_if(value.dry_run))?;
    let old = active(store, address)?;
    let same = Decision::skip(&old, Some(&old.address), "it is so already");
    let decision = retie(&mut Writer::new(&mut tx), old, value)?.unwrap_or(same);
    tx.commit().map(|_| decision)
}

/// The active memory at `address`, which may lack its extension.
pub(super) fn active(store: &Store, address: &Address) -> Result<Memory> {
    let file = with_extension(address);
    let is_there = shelf::is_memory_place(&file) && store.path(&file).is_file();
    let found = is_there.then(|| shelf::read(store, &[file]).pop()).flatten();
    found.filter(|memory| memory.status == Status::Active).ok_or_else(|| {
        let hint =
            "find its address with `viking recall --fields uri,text`, or the same with --personal";
        Error::new(Code::NotFound, format!("there is no active memory at {}", address.uri()), hint)
    })
}

/// Sets where `memory` holds and what it is anchored to.
fn tie(store: &Store, memory: &mut Memory, value: &Remember) -> Result<()> {
    if !value.anchors.is_empty() {
        // In the personal store, a path means nothing without its project.
        let here = store.current_project().map(|root| project_tag(&root));
        if memory.project.is_none() && here.is_some() {
            (memory.project, memory.everywhere) = (here, memory.category.is_personal());
        }
        let top = store.work_tree_of(memory.project.as_deref()).ok_or_else(|| {
            Error::usage(
                "the memory's project is not the one here",
                "run the command in that project",
            )
        })?;
        let anchors = value.anchors.iter().map(|it| anchors::given(store, &top, it));
        memory.anchors = anchors.collect::<Result<_>>()?;
    }
    memory.everywhere |= value.everywhere && memory.project.is_some();
    Ok(())
}

/// Does that for a memory whose value stays; `None` if it changes nothing.
fn retie(writer: &mut Writer, old: Memory, value: &Remember) -> Result<Option<Decision>> {
    let mut memory = old.clone();
    tie(writer.store(), &mut memory, value)?;
    let reason = match memory.anchors == old.anchors {
        true if memory.everywhere == old.everywhere => return Ok(None),
        true => "it now holds in every project",
        false => "it is now anchored to the text as that stands",
    };
    writer.update(&memory)?;
    Ok(Some(Decision::new(Action::Confirm, &memory, reason)))
}

/// Stores `memory` and retires `old`, which is at another address.
fn replace(
    writer: &mut Writer,
    mut memory: Memory,
    old: &Memory,
    value: &Remember,
) -> Result<Decision> {
    if memory.project.is_none() && !value.everywhere {
        (memory.project, memory.everywhere) = (old.project.clone(), old.everywhere);
    }
    if value.candidate {
        memory.contradicts = Some(old.address.clone());
        return Ok(Decision::new(
            Action::Pending,
            &writer.queue(memory, AS_CANDIDATE)?,
            AS_CANDIDATE,
        ));
    } else if writer.get(&memory.address)?.is_some() && memory.address != old.address {
        writer.retire(old, Revision::Superseded)?;
        put(writer, memory.clone(), value)?;
    } else {
        writer.revise(old, &mut memory, Revision::Superseded)?;
    }
    Ok(Decision::new(Action::Supersede, &memory, format!("it replaces {}", old.quoted())))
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
    let today = Some(super::today());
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
            if old.session.is_some() && !value.candidate {
                writer.record(&old, Record::Confirmed)?;
            }
            Decision::skip(&memory, Some(&old.address), "it has this value already")
        }
        old if value.candidate => {
            memory.contradicts = old.map(|old| old.address);
            Decision::new(Action::Pending, &writer.queue(memory, AS_CANDIDATE)?, AS_CANDIDATE)
        }
        Some(old) => {
            memory.importance = value.importance.unwrap_or(old.importance);
            memory.project = memory.project.or(old.project.clone());
            // A person who writes a preference into their own store means it for every project.
            let is_global =
                value.everywhere || old.everywhere || memory.category == Category::Preferences;
            memory.everywhere |= is_global && memory.project.is_some();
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
