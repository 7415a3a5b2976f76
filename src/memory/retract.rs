//! Changes of mind: what a conversation says of memories that the store already has.
//!
//! A memory is retired only when it is clear which one is meant. Otherwise the words are queued
//! against each that they may mean, and those are served marked until someone settles it.

use super::known::Value;
use super::learn::home;
use super::reconcile::{Reconciler, Voice};
use super::{Action, Category, Conversation, Decision, Memory, Status};
use crate::error::Result;
use crate::markdown::conversation::Role;
use crate::shelf::pool::Pool;
use crate::shelf::trust::Record;
use crate::shelf::{self, Revision, Tier};
use crate::statement::claim::Claim;
use crate::uri::Address;

/// One sentence queues no more than this many disputes, those with the user's rules first.
const MOST_TAKEN_BACK: usize = 8;
const RECENT_MESSAGES: usize = 20;
const MAY_TAKE_BACK: &str = "it may take back an active memory";
const NOT_THERE: &str = "the memory that it is about is not there";

/// A case tells of its own time, whatever has been given up since.
fn can_be_taken_back(category: Category) -> bool {
    Pool::takes(category) && category != Category::Cases
}

impl Reconciler<'_, '_> {
    /// Retires the words that disputed the value at `at`, since the user has now `said` it again.
    pub(super) fn reinstate(&mut self, at: usize, said: &Memory) -> Result<()> {
        self.known.load(Category::Events);
        let Value { memory: old, claim } = &self.known[at];
        let is_overruled = |Value { memory: it, claim: its }: &Value| {
            let disputes = it.contradicts.as_ref() == Some(&old.address)
                || (it.category == Category::Events && its.takes_back(claim));
            let is_earlier = it.updated < said.updated
                || (it.updated == said.updated
                    && it.session == said.session
                    && it.turn < said.turn);
            disputes
                && is_earlier
                && it.status != Status::Superseded
                && it.tier == Some(Tier::Stated)
                && it.project == said.project
        };
        self.known
            .positions(is_overruled)
            .into_iter()
            .try_for_each(|at| self.take_out(at, said).map(drop))
    }

    /// Moves the value at `at` to its history, as of the day that something was `said`.
    fn take_out(&mut self, at: usize, said: &Memory) -> Result<Memory> {
        let old = self.known[at].memory.clone();
        self.writer.retire(&old, Revision::Superseded)?;
        said.updated.iter().try_for_each(|day| self.writer.record(&old, Record::Retired(*day)))?;
        self.known[at].memory.status = Status::Superseded;
        Ok(old)
    }

    fn load_rules_and_facts(&mut self) {
        Category::ALL
            .into_iter()
            .filter(|it| can_be_taken_back(*it))
            .for_each(|it| self.known.load(it));
    }

    /// Acts on a sentence that gives something up, or withdraws what was said of it.
    pub(super) fn take_back(
        &mut self,
        said: &Memory,
        conversation: &Conversation,
    ) -> Result<Vec<Decision>> {
        self.load_rules_and_facts();
        if self.known.removal_of(said).is_some() {
            return Ok(Vec::new());
        }
        let claim = self.known.claim_of(said);
        let is_hit = |old: &Memory, old_claim: &Claim| {
            old.status == Status::Active
                && can_be_taken_back(old.category)
                && old.shares_a_project_with(said)
                && old.updated <= said.updated
                && (old.session != said.session || old.turn < said.turn)
                && claim.takes_back(old_claim)
        };
        let mut hits = self.known.positions(|old| is_hit(&old.memory, &old.claim));
        let count = hits.len();
        hits.sort_by_key(|at| !self.known[*at].memory.category.is_personal());
        hits.truncate(MOST_TAKEN_BACK);
        // "What I said about it" is first of all what was said in this conversation.
        let before = conversation.turns.partition_point(|turn| Some(turn.number) < said.turn);
        let own = conversation.turns[..before].iter().rev().filter(|turn| turn.role == Role::User);
        let meant = own.take(if hits.is_empty() { 0 } else { RECENT_MESSAGES }).find(|turn| {
            let earlier =
                Memory::new(said.category, crate::tokens::prefix(&turn.text, 300).to_owned());
            claim.unsays(&self.known.claim_of(&earlier))
        });
        let mut decisions = Vec::new();
        for &at in &hits {
            let Value { memory: old, claim: old_claim } = &self.known[at];
            let is_meant = match meant {
                Some(turn) => old.session == said.session && old.turns.contains(&turn.number),
                None => count == 1,
            };
            let is_clear = claim.unsays(old_claim) && is_meant;
            let old = old.clone();
            decisions.extend(match is_clear {
                true => Some(self.retire(said, &old.address, "the user took it back")?),
                false => self.dispute(said, &old, Some(&old.address), MAY_TAKE_BACK)?,
            });
        }
        // What is captured in the personal store may take back what the project's own store says.
        let project =
            said.project.as_deref().and_then(|it| self.writer.store().store_of_project(it));
        for old in project.iter().flat_map(|store| shelf::comparable(store, can_be_taken_back)) {
            if is_hit(&old, &self.known.claim_of(&old)) {
                let why = format!("it may take back {}, in the project's store", old.quoted());
                decisions.extend(self.dispute(said, &old, None, &why)?);
            }
        }
        Ok(decisions)
    }

    /// Queues `said` against `old`, which is at `address` if it is in this store, unless it is there.
    fn dispute(
        &mut self,
        said: &Memory,
        old: &Memory,
        address: Option<&Address>,
        why: &str,
    ) -> Result<Option<Decision>> {
        let is_noted = |known: &Value| {
            said.origin().is_some_and(|origin| known.memory.cites(&origin))
                && known.memory.contradicts.as_ref() == address
                && (address.is_some() || known.memory.category == old.category)
        };
        if !self.known.positions(is_noted).is_empty() {
            return Ok(None);
        }
        let (category, importance) = (old.category, old.importance);
        let mut memory =
            Memory { category, importance, contradicts: address.cloned(), ..said.clone() };
        memory.address = home(self.writer.store(), &memory);
        let claim = self.known.claim_of(&memory);
        let decision = self.add(memory, claim, Some(why), why)?;
        let named = address.map(|_| format!(", {}", old.quoted())).unwrap_or_default();
        Ok(Some(Decision {
            reason: format!("{why}{named}; see `viking memory review`"),
            ..decision
        }))
    }

    /// Acts on "scratch that", of the turn numbered `earlier`.
    pub(super) fn withdraw(&mut self, said: &Memory, earlier: u32) -> Result<Vec<Decision>> {
        self.load_rules_and_facts();
        let is_it = |Value { memory: old, .. }: &Value| {
            old.status != Status::Superseded
                && old.source == said.source
                && old.turn == Some(earlier)
        };
        // Of several things in one message, "that" is the last.
        let Some(&at) = self.known.positions(is_it).last() else { return Ok(Vec::new()) };
        let old = self.take_out(at, said)?;
        Ok(vec![Decision {
            turn: said.turn,
            ..Decision::new(Action::Retire, &old, "the user took it back")
        }])
    }

    /// Moves the memory at `target` to its history, because of what was `said`.
    pub(super) fn retire(
        &mut self,
        said: &Memory,
        target: &Address,
        reason: &str,
    ) -> Result<Decision> {
        let Some(at) = self.known.active_at(target, said) else {
            return Ok(Decision::skip(said, None, NOT_THERE));
        };
        let old = self.known[at].memory.clone();
        if let Some(why) = self.reason_to_wait(said, &old, Voice::Extracted) {
            let queued = self.dispute(said, &old, Some(target), &why)?;
            return Ok(queued.unwrap_or_else(|| Decision::skip(said, Some(target), why)));
        }
        self.take_out(at, said)?;
        Ok(Decision { turn: said.turn, ..Decision::new(Action::Retire, &old, reason) })
    }

    /// Notes that what was `said` bears out the memory at `target`.
    pub(super) fn confirm(
        &mut self,
        said: &Memory,
        target: &Address,
        reason: &str,
    ) -> Result<Decision> {
        let Some(at) = self.known.active_at(target, said) else {
            return Ok(Decision::skip(said, None, NOT_THERE));
        };
        self.credit(at, said, Voice::Extracted)?;
        self.writer.verify(&mut self.known[at].memory)?;
        Ok(Decision {
            turn: said.turn,
            ..Decision::new(Action::Confirm, &self.known[at].memory, reason)
        })
    }
}
