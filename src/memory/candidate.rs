//! What goes into the pipeline and what comes out, whoever does the extracting.

use serde::Serialize;

use super::{Category, Memory};
use crate::git;
use crate::markdown::conversation::{Role, Turn};
use crate::shelf::Tier;
use crate::store::Store;
use crate::store::layout::Id;
use crate::uri::Address;

/// An archived conversation, as extraction sees it.
pub struct Conversation<'a> {
    pub id: &'a str,
    pub address: &'a Address,
    pub project: Option<&'a str>,
    pub turns: &'a [Turn],
    /// The number of the last turn that an earlier extraction read.
    pub read_through: u32,
    /// The names under which the user speaks.
    pub user_names: Vec<Id>,
}

impl Conversation<'_> {
    pub fn unread(&self) -> &[Turn] {
        let first = self.turns.iter().position(|turn| turn.number > self.read_through);
        &self.turns[first.unwrap_or(self.turns.len())..]
    }

    pub(super) fn turn(&self, number: u32) -> Option<&Turn> {
        let in_place =
            self.turns.get(number.checked_sub(1)? as usize).filter(|turn| turn.number == number);
        in_place.or_else(|| self.turns.iter().find(|turn| turn.number == number))
    }

    /// The name of the person who speaks in `turn`, if that is someone other than the user.
    pub(super) fn other_speaker<'t>(&self, turn: &'t Turn) -> Option<&'t str> {
        let is_user =
            |name: &&str| Id::from_name(name).is_some_and(|id| self.user_names.contains(&id));
        turn.name().filter(|name| turn.role == Role::User && !is_user(name))
    }
}

/// The names that stand for the user in `turns`: the one given, or else their id and git's name.
pub fn user_names(store: &Store, speaker: Option<&str>, turns: &[Turn]) -> Vec<Id> {
    if let Some(name) = speaker {
        return Id::from_name(name).into_iter().collect();
    }
    if !turns.iter().any(|turn| turn.role == Role::User && turn.name().is_some()) {
        return Vec::new();
    }
    // With `--user`, git's name is that of whoever runs the command.
    let in_git =
        store.env().user.is_none().then(|| git::config(store.root(), "user.name")).flatten();
    let names = [Some(store.user().as_str()), in_git.as_deref(), Some("user")];
    names.into_iter().flatten().filter_map(Id::from_name).collect()
}

/// A proposed memory.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub category: Category,
    pub text: String,
    pub confidence: f64,
    pub importance: f64,
    pub tags: Vec<String>,
    /// The turns that it rests on.
    pub turns: Vec<u32>,
    pub tier: Tier,
    pub everywhere: bool,
    pub unverified: bool,
    /// Why the extractor proposes it, or doubts it.
    pub reason: String,
    pub proposal: Proposal,
}

/// What an extractor wants done with a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proposal {
    /// Whatever a comparison with the known memories says.
    Add,
    Queue,
    /// Nothing, perhaps because of this memory.
    Skip(Option<Address>),
    /// It is no memory by itself, but may say one again.
    Restate,
    /// It is to take the place of a memory, whose address may be unreadable.
    Merge(Option<Address>),
    Supersede(Option<Address>),
    /// This memory has been borne out.
    Confirm(Address),
    /// This memory no longer holds, and nothing takes its place.
    Retire(Address),
    /// Whichever memories it takes back no longer hold.
    TakeBack,
    /// Nor do those from this turn.
    Withdraw(u32),
}

impl Candidate {
    pub(super) fn new(category: Category, text: String, tier: Tier, reason: &str) -> Self {
        let importance = category.usual_importance();
        Self {
            category,
            text,
            confidence: 1.0,
            importance,
            tags: Vec::new(),
            turns: Vec::new(),
            tier,
            everywhere: false,
            unverified: false,
            reason: reason.to_owned(),
            proposal: Proposal::Add,
        }
    }
}

/// What is done with a value that is proposed as a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// It becomes a new memory.
    Create,
    /// It is joined with one that says nearly the same.
    Merge,
    /// It takes the place of an earlier value, which goes to the memory's history.
    Supersede,
    /// It waits for a person to review it.
    Pending,
    /// It is not kept.
    Skip,
    /// A person has refused it in review.
    Reject,
    /// An active memory goes to its history, and nothing takes its place.
    Retire,
    /// An active memory has been found to hold.
    Confirm,
}

/// What was done with a candidate, and why.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// What was done.
    pub action: Action,
    /// The kind of memory.
    pub category: Category,
    /// The file that holds it; for a skip, the one that made it needless, if there is one.
    pub path: Option<Address>,
    #[doc(hidden)]
    pub uri: Option<String>,
    /// The value.
    pub text: String,
    /// Why, in words for a person.
    pub reason: String,
    /// The number of the turn that it came from.
    pub turn: Option<u32>,
}

impl Decision {
    pub(crate) fn new(action: Action, memory: &Memory, reason: impl Into<String>) -> Self {
        Self {
            action,
            category: memory.category,
            path: Some(memory.address.clone()),
            uri: Some(memory.address.uri()),
            text: memory.text.clone(),
            reason: reason.into(),
            turn: memory.turn,
        }
    }

    pub(crate) fn skip(
        memory: &Memory,
        because_of: Option<&Address>,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            path: because_of.cloned(),
            uri: because_of.map(Address::uri),
            ..Self::new(Action::Skip, memory, reason)
        }
    }
}
