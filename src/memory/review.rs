//! What waits for a person: candidates, contradictions, and memories that can no longer be relied on.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Memory, Status};
use crate::markdown::Lines;
use crate::markdown::conversation::{Role, Turn};
use crate::shelf::trust::Record;
use crate::shelf::{self, Assessor};
use crate::store::Store;
use crate::tokens;
use crate::uri::Address;

/// Enough of a turn to judge a memory by, and little enough to take in at a glance.
const EVIDENCE_TOKENS: usize = 120;
const LEAD_IN_TOKENS: usize = 40;

/// A value, and the active one that it may overturn.
#[derive(Debug, Serialize)]
pub struct Conflict {
    #[serde(flatten)]
    pub new: Memory,
    pub against: Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Why {
    Conflict,
    Candidate,
    Stale,
    Withheld,
}

/// One thing to decide.
#[derive(Debug, Serialize)]
pub struct Item {
    #[serde(flatten)]
    pub memory: Memory,
    pub why: Why,
    pub against: Option<Memory>,
    /// Empty until [`Item::add_evidence`] has read it.
    pub evidence: Vec<Evidence>,
}

/// A turn that a memory rests on, or the one that led to it.
#[derive(Debug, Serialize)]
pub struct Evidence {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub turn: u32,
    pub speaker: String,
    pub lines: Lines,
    /// The part of it that bears on the memory.
    pub text: String,
}

/// The user's active memories.
pub(crate) fn active(store: &Store) -> Vec<Memory> {
    let files: Vec<Address> =
        shelf::own(store).iter().flat_map(|it| store.notes_under(it)).collect();
    shelf::read(store, &files).into_iter().filter(|it| it.status == Status::Active).collect()
}

fn candidates(store: &Store) -> Vec<Memory> {
    let mut waiting: Vec<Memory> =
        shelf::own(store).iter().flat_map(|shelf| shelf::candidates(store, shelf)).collect();
    waiting.sort_by_key(|candidate| candidate.updated);
    waiting
}

/// The candidates that wait, oldest first.
pub fn pending(store: &Store) -> Vec<Memory> {
    let assessor = Assessor::of(store);
    let waiting: Vec<Memory> =
        candidates(store).into_iter().map(|it| assessor.assess(0, it)).collect();
    if active(store).iter().any(|memory| assessor.is_withheld(0, memory)) {
        store
            .reporter()
            .hint("memories from an earlier release wait too; see `viking memory review`");
    }
    waiting
}

/// Candidates and active memories that may overturn an active one.
pub fn conflicts(store: &Store) -> Vec<Conflict> {
    conflicts_among(&Assessor::of(store), &candidates(store), &active(store))
}

fn conflicts_among(assessor: &Assessor, waiting: &[Memory], active: &[Memory]) -> Vec<Conflict> {
    let named = |new: &Memory| {
        let address =
            new.contradicts.as_ref().or(new.target.as_ref()).filter(|it| **it != new.address)?;
        let old = active.iter().find(|old| old.address == *address)?;
        let is_settled = assessor.records(0).has(old, Record::Compatible(&new.text));
        (!is_settled).then(|| (new.clone(), old.clone()))
    };
    let mut pairs: Vec<(Memory, Memory)> = waiting.iter().chain(active).filter_map(named).collect();
    // The oldest go first, so that of two which dispute each other, the later counts as new.
    let mut by_age: Vec<&Memory> =
        active.iter().filter(|it| !assessor.is_withheld(0, it)).collect();
    by_age.sort_by_key(|memory| memory.updated);
    for old in by_age {
        pairs.extend(assessor.rivals(0, old).into_iter().map(|new| (new.clone(), old.clone())));
    }
    let mut seen = FxHashSet::default();
    pairs.retain(|(a, b)| {
        seen.insert((
            a.address.clone().min(b.address.clone()),
            a.address.clone().max(b.address.clone()),
        ))
    });
    let conflict =
        |(new, old)| Conflict { new: assessor.assess(0, new), against: assessor.assess(0, old) };
    pairs.into_iter().map(conflict).collect()
}

/// All that waits, with what could mislead an agent first.
pub fn review(store: &Store) -> Vec<Item> {
    let (assessor, waiting, active) = (Assessor::of(store), candidates(store), active(store));
    let item = |memory, why, against| Item { memory, why, against, evidence: Vec::new() };
    let conflicts = conflicts_among(&assessor, &waiting, &active).into_iter();
    let mut items: Vec<Item> =
        conflicts.map(|it| item(it.new, Why::Conflict, Some(it.against))).collect();
    let listed: FxHashSet<Address> = items.iter().map(|it| it.memory.address.clone()).collect();
    for memory in waiting.into_iter().chain(active).filter(|it| !listed.contains(&it.address)) {
        let memory = assessor.assess(0, memory);
        let why = match memory.standing.stale {
            _ if memory.status == Status::Pending => Why::Candidate,
            _ if memory.standing.withheld => Why::Withheld,
            Some(true) => Why::Stale,
            _ => continue,
        };
        items.push(item(memory, why, None));
    }
    items.sort_by_key(|item| item.why as u8);
    items
}

impl Item {
    /// Reads the turns that its memory rests on, after the reply that the user was answering.
    pub fn add_evidence(&mut self, store: &Store) {
        let Some(source) = Assessor::of(store).source_of(0, &self.memory) else { return };
        let evidence = |turn: &Turn, text: String| Evidence {
            address: source.address.clone(),
            turn: turn.number,
            speaker: turn.speaker.clone(),
            lines: turn.lines,
            text,
        };
        let cited: Vec<&Turn> = source.cited(&self.memory.turns).collect();
        let first = cited.first().filter(|turn| turn.role == Role::User);
        let lead_in =
            first.and_then(|first| source.turns.iter().rfind(|it| it.number < first.number));
        let lead_in = lead_in.filter(|turn| turn.role == Role::Assistant && !turn.is_forgotten);
        self.evidence.extend(lead_in.map(|turn| evidence(turn, end_of(&turn.text))));
        let shown = cited.into_iter().map(|it| {
            evidence(
                it,
                super::support::passage(store, &self.memory.text, &it.text, EVIDENCE_TOKENS),
            )
        });
        self.evidence.extend(shown);
    }
}

/// The last paragraph of a reply, where its question is.
fn end_of(reply: &str) -> String {
    let last = reply.rsplit("\n\n").next().unwrap_or_default();
    let cut = if last.len() < reply.len() { "…" } else { "" };
    format!("{cut}{}", tokens::shorten(last, LEAD_IN_TOKENS))
}
