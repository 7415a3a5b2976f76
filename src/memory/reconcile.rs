//! Compares a memory with what the store knows, and creates, skips, merges, supersedes or queues
//! it, with a reason.
//!
//! Only a clear case changes an active memory. What a person removed never comes back, and reading
//! a conversation twice changes nothing the second time.

use super::candidate::Proposal;
use super::known::{Known, Value};
use super::writer::Writer;
use super::{Action, Category, Decision, Memory, Status};
use crate::error::Result;
use crate::shelf::trust::Record;
use crate::shelf::{Revision, Tier};
use crate::statement::claim::{Claim, Relation};
use crate::store::marks::Removal;

/// A candidate with less confidence waits for review.
pub(crate) const REVIEW_BELOW: f64 = 0.6;

/// Who a memory comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Extracted,
    /// Someone asked for it to be remembered, so it is kept even where it is unclear.
    Deliberate,
}

pub(super) struct Reconciler<'t, 's> {
    pub writer: Writer<'t, 's>,
    pub known: Known<'s>,
}

impl<'t, 's> Reconciler<'t, 's> {
    pub fn new(writer: Writer<'t, 's>) -> Self {
        Self { known: Known::new(writer.store()), writer }
    }

    /// Decides what to do with `memory`, whose address is where it would be created.
    pub fn consider(
        &mut self,
        mut memory: Memory,
        reason: &str,
        proposal: Proposal,
        voice: Voice,
    ) -> Result<Decision> {
        self.known.load(memory.category);
        let claim = self.known.claim_of(&memory);
        let related = self.known.related(&memory, &claim);
        if let Some(skip) = self.skip(&memory, &claim, &related, voice)? {
            return Ok(skip);
        }
        let is_unsure = memory.confidence < REVIEW_BELOW && voice == Voice::Extracted;
        let mut doubt = (is_unsure || proposal == Proposal::Queue).then(|| reason.to_owned());
        let is_revisable =
            |old: &Memory| old.status == Status::Active && old.category.is_revisable();
        let mut best = related.iter().copied().find(|(at, relation)| {
            is_revisable(&self.known[*at].memory) && *relation < Relation::Covered
        });
        match &proposal {
            Proposal::Skip(target) => {
                let target =
                    target.as_ref().filter(|it| self.known.active_at(it, &memory).is_some());
                return Ok(Decision::skip(&memory, target, reason));
            }
            Proposal::Merge(target) | Proposal::Supersede(target) => {
                let is_merge = matches!(proposal, Proposal::Merge(_));
                let relation = if is_merge { Relation::Extends } else { Relation::Overturns };
                match target.as_ref().and_then(|target| self.known.active_at(target, &memory)) {
                    // What happened stays so.
                    Some(at) if self.known[at].memory.category == Category::Events => best = None,
                    Some(at) => {
                        let Value { memory: old, claim: old_claim } = &self.known[at];
                        memory.everywhere |= old.is_global() && memory.project.is_some();
                        let is_related =
                            claim.keys().any(|key| old_claim.keys().any(|it| it == key));
                        best = Some((at, if is_related { relation } else { Relation::Unclear }));
                    }
                    None => {
                        doubt = Some("it revises a memory that is not there to revise".to_owned())
                    }
                }
            }
            _ => {}
        }
        if doubt.is_none() {
            self.clear_doubts(&memory, &claim)?;
        }
        let Some((at, relation)) = best else {
            return self.add(memory, claim, doubt.as_deref(), reason);
        };
        let old = self.known[at].memory.clone();
        // What is said in one project changes nothing in the others.
        let is_narrower = old.is_global() && !memory.is_global();
        if is_narrower && relation == Relation::Extends {
            return self.add(memory, claim, doubt.as_deref(), reason);
        }
        doubt = doubt.or_else(|| self.reason_to_wait(&memory, &old, voice));
        if relation == Relation::Unclear || is_narrower || doubt.is_some() {
            memory.contradicts = Some(old.address.clone());
            // After "I switched to helix", helix is certain; only what it replaces is not.
            let is_certain =
                claim.is_change() || relation != Relation::Unclear || voice == Voice::Deliberate;
            let holds = doubt.is_none() && is_certain;
            let why = doubt.unwrap_or_else(|| "it may contradict an active memory".to_owned());
            let decision = self.add(memory, claim, Some(why.as_str()).filter(|_| !holds), &why)?;
            let reason = format!("{why}, {}; see `viking memory conflicts`", old.quoted());
            return Ok(Decision { reason, ..decision });
        }
        let (action, revision, verb) = match relation {
            Relation::Extends => (Action::Merge, Revision::Merged, "adds to"),
            _ => (Action::Supersede, Revision::Superseded, "replaces"),
        };
        if revision == Revision::Merged {
            (memory.confidence, memory.importance) =
                (memory.confidence.max(old.confidence), memory.importance.max(old.importance));
        }
        take_place(&old, &mut memory, revision);
        self.writer.revise(&old, &mut memory, revision)?;
        if memory.tier == Some(Tier::Stated) && memory.session != old.session {
            let said = Record::Restated(memory.session.as_deref().unwrap_or_default());
            self.writer
                .record(&memory, if action == Action::Merge { said } else { Record::Corrected })?;
        }
        self.known[at].memory.status = Status::Superseded;
        let why = if proposal == Proposal::Add { String::new() } else { format!(": {reason}") };
        let decision = Decision::new(action, &memory, format!("it {verb} {}{why}", old.quoted()));
        self.known.push(memory, claim);
        Ok(decision)
    }

    /// Why `new` must not change `old` until a person has looked.
    pub fn reason_to_wait(&self, new: &Memory, old: &Memory, voice: Voice) -> Option<String> {
        let why = if voice == Voice::Extracted && new.updated < old.updated {
            "it is older than the memory that it would change"
        } else if self.writer.privacy.is_ignored && !self.writer.privacy_of(&old.address).is_ignored
        {
            "git ignores its source, but not the memory that it would change"
        } else {
            return None;
        };
        Some(why.to_owned())
    }

    /// Takes off the queue what was doubted, and has now been said plainly.
    fn clear_doubts(&mut self, memory: &Memory, claim: &Claim) -> Result<()> {
        let is_settled = |Value { memory: old, claim: old_claim }: &Value| {
            // A model has read the turn that the rules could only quote.
            let was_read = memory.tier == Some(Tier::Distilled)
                && old.contradicts.is_none()
                && old.origin().is_some_and(|origin| memory.cites(&origin))
                && claim.overlap(old_claim) > 0.2;
            old.status == Status::Pending
                && old.shares_a_project_with(memory)
                && (was_read || (old.category == memory.category && claim.is_like(old_claim)))
        };
        for at in self.known.positions(is_settled) {
            self.writer.remove(&self.known[at].memory.address)?;
            self.known[at].memory.status = Status::Superseded;
        }
        Ok(())
    }

    /// Counts a sentence that is no memory by itself towards one that says the same, if there is one.
    pub fn restate(&mut self, said: &Memory) -> Result<Option<Decision>> {
        self.known.load(said.category);
        let claim = self.known.claim_of(said);
        let is_it = |Value { memory: old, claim: old_claim }: &Value| {
            old.status == Status::Active
                && old.shares_a_project_with(said)
                && old.session != said.session
                && claim.is_like(old_claim)
        };
        let Some(&at) = self.known.positions(is_it).first() else { return Ok(None) };
        self.credit(at, said, Voice::Extracted)?;
        Ok(Some(Decision::skip(said, Some(&self.known[at].memory.address), "it is known already")))
    }

    /// Notes that the active value at `at` has been `said` again. If that was in another project, it
    /// holds everywhere from now on.
    pub fn credit(&mut self, at: usize, said: &Memory, voice: Voice) -> Result<()> {
        let old = &mut self.known[at].memory;
        match (voice, &said.session) {
            (Voice::Deliberate, _) if old.session.is_some() => {
                self.writer.record(old, Record::Confirmed)?
            }
            (Voice::Extracted, Some(id)) if old.session != said.session => {
                self.writer.record(old, Record::Restated(id))?
            }
            _ => {}
        }
        if !old.is_global() && (said.is_global() || said.project != old.project) {
            old.everywhere = true;
            self.writer.update(old)?;
        }
        Ok(())
    }

    /// The decision to do nothing with `memory`, if that is the right one.
    fn skip(
        &mut self,
        memory: &Memory,
        claim: &Claim,
        related: &[(usize, Relation)],
        voice: Voice,
    ) -> Result<Option<Decision>> {
        if let Some(removal) = self.known.removal_of(memory).filter(|_| voice == Voice::Extracted) {
            let mut skip = Decision::skip(memory, None, format!("it was {}", removal.as_str()));
            // What was forgotten is not repeated, not even here.
            if removal == Removal::Forgotten {
                skip.text.clear();
            }
            return Ok(Some(skip));
        }
        let is_same_turn = |old: &Memory| old.origin().is_some_and(|origin| memory.cites(&origin));
        let mut repeats = related.iter().filter(|(_, relation)| *relation >= Relation::Covered);
        let repeated = repeats.find_map(|&(at, relation)| {
            let old = &self.known[at].memory;
            let why = match old.status {
                Status::Active if relation == Relation::Same => "it is known already",
                Status::Active => "a fuller memory says it already",
                _ if voice == Voice::Deliberate => return None,
                Status::Pending
                    if old.confidence < REVIEW_BELOW && memory.confidence >= REVIEW_BELOW =>
                {
                    return None;
                }
                Status::Pending => "it is waiting for review already",
                Status::Superseded if old.origin() == memory.origin() || is_same_turn(old) => {
                    "it has been superseded since"
                }
                Status::Superseded => return None,
            };
            Some((at, why))
        });
        let edited = || {
            let is_edited = |old: &Value| {
                old.memory.tier != Some(Tier::Distilled)
                    && is_same_turn(&old.memory)
                    && old.memory.is_named_after(&memory.text)
            };
            Some((
                *self.known.positions(is_edited).first()?,
                "it was extracted before, and has been edited",
            ))
        };
        let retired = || {
            let at =
                self.known.retired_since(memory, claim).filter(|_| voice == Voice::Extracted)?;
            Some((at, "it has been taken back since"))
        };
        let Some((at, why)) = repeated.or_else(edited).or_else(retired) else { return Ok(None) };
        if self.known[at].memory.status == Status::Active {
            self.credit(at, memory, voice)?;
            if memory.confidence >= REVIEW_BELOW && memory.category.is_revisable() {
                self.reinstate(at, memory)?;
            }
        }
        Ok(Some(Decision::skip(memory, Some(&self.known[at].memory.address), why)))
    }

    /// Creates `memory`, or queues it if there is a `doubt`.
    pub fn add(
        &mut self,
        memory: Memory,
        claim: Claim,
        doubt: Option<&str>,
        reason: &str,
    ) -> Result<Decision> {
        let (memory, action) = match doubt {
            Some(doubt) => (self.writer.queue(memory, doubt)?, Action::Pending),
            None => {
                self.writer.put(&memory)?;
                (memory, Action::Create)
            }
        };
        let decision = Decision::new(action, &memory, doubt.unwrap_or(reason));
        self.known.push(memory, claim);
        Ok(decision)
    }
}

/// Gives `new` the place of `old`. A file that was named after a value which no longer holds is
/// renamed, so that not even its name brings that value back.
pub(super) fn take_place(old: &Memory, new: &mut Memory, revision: Revision) {
    new.category = old.category;
    new.contradicts = None;
    let is_renamed = revision == Revision::Superseded && old.is_named_after(&old.text);
    new.address = match old.address.parent().filter(|_| is_renamed) {
        Some(folder) => folder.join(&new.own_name()),
        None => old.address.clone(),
    };
}
