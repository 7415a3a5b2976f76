//! Finding the work: conversations that no model has read, and memories that need a second look.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::conversation::Unread;
use super::upkeep::Question;
use crate::memory::{self, Memory, Status, support};
use crate::session;
use crate::shelf::pool::{Entry, Pool};
use crate::shelf::trust::Record;
use crate::shelf::{self, Assessor, Tier};
use crate::statement::claim::Relation;
use crate::store::Store;
use crate::transaction::Privacy;
use crate::uri::Address;

/// In the order that they are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Session,
    Conflict,
    Duplicate,
    Stale,
    Unsupported,
}

#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub task: Kind,
    /// The archive or the memory.
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// The memory that it contradicts or repeats.
    pub other: Option<Address>,
    pub reason: String,
    /// `None` for a conversation.
    #[serde(skip)]
    pub(super) question: Option<Question>,
    /// What stands for it from one run to the next.
    #[serde(skip)]
    pub(super) key: String,
}

/// All that there is to do, or only what belongs to one `project`.
pub fn tasks(store: &Store, project: Option<&str>) -> Vec<Task> {
    [conversations(store, project), upkeep(store, project)].concat()
}

/// The oldest first, so that a later word takes the place of an earlier one.
pub(super) fn conversations(store: &Store, project: Option<&str>) -> Vec<Task> {
    let mut found = session::each_archive(store, |archive| {
        let is_wanted =
            project.is_none_or(|project| archive.fields.text("project") == Some(project));
        let unread = is_wanted.then(|| Unread::of(store, &archive, usize::MAX)).flatten()?;
        let task = Task {
            task: Kind::Session,
            address: archive.address.clone(),
            other: None,
            reason: format!(
                "no model has read turns {} to {}",
                unread.turns.start(),
                unread.turns.end()
            ),
            question: None,
            key: unread.id.to_string(),
        };
        Some(((archive.date(), archive.turns.first().and_then(|turn| turn.time)), task))
    });
    found.sort_by(|a, b| (a.0, &a.1.address).cmp(&(b.0, &b.1.address)));
    found.into_iter().map(|(_, task)| task).collect()
}

pub(super) fn upkeep(store: &Store, project: Option<&str>) -> Vec<Task> {
    let (assessor, active) = (Assessor::of(store), memory::active(store));
    let (mut tasks, mut taken) = (Vec::new(), FxHashSet::default());
    // A memory is in one task at a time, since the first verdict may change it.
    let mut add = |task, memories: &[&Memory], reason: String| {
        let question = Question::new(store, task, memories);
        let is_wanted = |it: &&Memory| {
            project.is_none_or(|project| it.holds_in(project)) && !taken.contains(&it.address)
        };
        let key = question.key();
        if memories.iter().all(is_wanted)
            && !assessor.records(0).has(memories[0], Record::Undecided(&key))
        {
            taken.extend(memories.iter().map(|memory| memory.address.clone()));
            let (address, other) =
                (memories[0].address.clone(), memories.get(1).map(|it| it.address.clone()));
            tasks.push(Task { task, address, other, reason, question: Some(question), key });
        }
    };
    for it in
        memory::conflicts(store).iter().filter(|it| !is_for_a_person(store, &it.new, &it.against))
    {
        add(
            Kind::Conflict,
            &[&it.new, &it.against],
            format!("it may contradict {}", it.against.quoted()),
        );
    }
    for (later, earlier) in duplicates(store, &assessor, &active) {
        add(Kind::Duplicate, &[&later, &earlier], format!("it may repeat {}", earlier.quoted()));
    }
    for memory in &active {
        if let Some(changed) = assessor.changed_anchors(0, memory).filter(|all| !all.is_empty()) {
            add(Kind::Stale, &[memory], changed.join(", "));
        }
    }
    let mut by_source: Vec<&Memory> = active.iter().collect();
    by_source.sort_by_key(|memory| &memory.source);
    // Each conversation is read once, and let go.
    for memories in by_source.chunk_by(|a, b| a.source == b.source) {
        let sources = Assessor::of(store);
        for memory in memories {
            let records = assessor.records(0);
            if records.support(memory) == 0 && !records.has(memory, Record::Supported) {
                lack_of_support(store, &sources, memory)
                    .inspect(|why| add(Kind::Unsupported, &[memory], why.to_string()));
            }
        }
    }
    tasks
}

/// Whether a candidate was queued to keep it from a place where a model's verdict would put it.
fn is_for_a_person(store: &Store, new: &Memory, old: &Memory) -> bool {
    let is_ignored = |memory: &Memory| Privacy::given_to(store, &memory.address).is_ignored;
    let is_unfounded = new.tier == Some(Tier::Distilled) && new.confidence < memory::REVIEW_BELOW;
    new.status == Status::Pending && (is_unfounded || (is_ignored(new) && !is_ignored(old)))
}

/// Pairs of memories that say much the same, the later of each first.
fn duplicates(store: &Store, assessor: &Assessor, active: &[Memory]) -> Vec<(Memory, Memory)> {
    let all = active.iter().filter(|memory| memory.is_sentence()).map(|memory| (0, memory.clone()));
    let pool = Pool::new(all.collect(), store.config().index.language);
    let age = |entry: &Entry| (entry.memory.updated, Reverse(entry.memory.address.clone()));
    let repeats = |later: &Entry, earlier: &Entry| {
        let (a, b, relation) =
            (&later.memory, &earlier.memory, later.claim().relation_to(earlier.claim()));
        let is_alike = match relation {
            Some(Relation::Unclear | Relation::Overturns) => false,
            Some(_) => true,
            None => later.claim().is_like(earlier.claim()),
        };
        let is_settled = |a, b: &Memory| assessor.records(0).has(a, Record::Compatible(&b.text));
        is_alike
            && age(earlier) < age(later)
            && a.is_global() == b.is_global()
            && !is_settled(a, b)
            && !is_settled(b, a)
            && !assessor.is_withheld(0, a)
            && !assessor.is_withheld(0, b)
    };
    let pair = |later: &Entry| {
        let earlier = pool.near(later).into_iter().find(|earlier| repeats(later, earlier))?;
        Some((later.memory.clone(), earlier.memory.clone()))
    };
    pool.entries.iter().filter_map(pair).collect()
}

/// Why the conversation that a memory cites does not bear it out, if it does not.
fn lack_of_support(store: &Store, assessor: &Assessor, memory: &Memory) -> Option<&'static str> {
    // A teammate's conversation may well be kept out of git.
    memory.origin().filter(|origin| store.other_owner(&origin.archive).is_none())?;
    if assessor.is_withheld(0, memory) {
        return Some("it may be a remark on a task, and not meant to last");
    }
    // A person who has reworded it stands behind it. One that was merged rests on its history too.
    if memory.was_reworded() || !shelf::history(store, &memory.address).is_empty() {
        return None;
    }
    let Some(source) = assessor.source_of(0, memory) else {
        return Some("its conversation is gone");
    };
    let cited: Vec<&str> = source.cited(&memory.turns).map(|turn| turn.text.as_str()).collect();
    let is_said = cited.iter().any(|turn| turn.contains(&memory.text))
        || support::has_words_of(store, &memory.text, &cited.join("\n"));
    (!is_said).then_some(if cited.is_empty() {
        "its turns are gone"
    } else {
        "its turns do not say it"
    })
}
