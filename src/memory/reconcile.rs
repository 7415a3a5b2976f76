//! Compares a memory with what the store knows, and creates, skips, merges, supersedes or queues
//! it, with a reason.
//!
//! Only a clear case changes an active memory. What a person removed never comes back, and reading
//! a conversation twice changes nothing the second time.

use std::cell::OnceCell;

use rayon::prelude::*;

use super::claim::{Choice, Claim, Relation};
use super::shelf::{self, Revision};
use super::writer::Writer;
use super::{Action, Category, Decision, Memory, Status};
use crate::error::Result;
use crate::markdown::fingerprint::fingerprint;
use crate::markdown::prose;
use crate::model::Embedder;
use crate::store::Store;
use crate::store::marks::{Marks, Origin, Removal, Tombstone};
use crate::terms::Analyzer;
use crate::tokens;
use crate::uri::Address;

/// A candidate with less confidence waits for review.
pub(super) const REVIEW_BELOW: f64 = 0.6;
/// How many of the latest choices are weighed as the one that a switch leaves behind.
const MOST_RIVALS: usize = 24;

/// Who a memory comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Extracted,
    /// Someone asked for it to be remembered, so it is kept even where it is unclear.
    Deliberate,
}

/// A value that the store has, has had or is asked to have.
struct Known {
    memory: Memory,
    claim: Claim,
}

pub(super) struct Reconciler<'t, 's> {
    store: &'s Store,
    pub writer: Writer<'t, 's>,
    analyzer: Analyzer,
    loaded: Vec<Category>,
    known: Vec<Known>,
    tombstones: Vec<Tombstone>,
    forgotten: Marks,
    embedder: OnceCell<Option<Embedder>>,
}

impl<'t, 's> Reconciler<'t, 's> {
    pub fn new(writer: Writer<'t, 's>) -> Self {
        let store = writer.store();
        Self {
            store,
            writer,
            analyzer: Analyzer::new(store.config().index.language),
            loaded: Vec::new(),
            known: Vec::new(),
            tombstones: Vec::new(),
            forgotten: Marks::default(),
            embedder: OnceCell::new(),
        }
    }

    /// Reads a category when the first candidate for it comes, so that most turns read nothing.
    fn load(&mut self, category: Category) {
        let group = if category.is_personal() { Category::Profile } else { category };
        if self.loaded.contains(&group) {
            return;
        }
        let (store, shelf) = (self.store, category.shelf(self.store));
        let is_in_group =
            |other: Category| other == group || (other.is_personal() && group.is_personal());
        let mut files = store.notes_under(&shelf);
        files.retain(|file| Category::of(file).is_none_or(is_in_group));
        let mut memories = shelf::read(store, &files);
        memories.extend(shelf::candidates(store, &shelf));
        memories.extend(shelf::history(store, &shelf).into_iter().map(|earlier| earlier.memory));
        memories.retain(|memory| is_in_group(memory.category));
        self.known.par_extend(memories.into_par_iter().map_with(
            self.analyzer.clone(),
            |analyzer, memory| Known {
                claim: Claim::of(&memory.text, memory.category, analyzer),
                memory,
            },
        ));
        // What was forgotten in one category must not come back in another.
        if self.loaded.is_empty() {
            for shelf in shelf::own(store) {
                self.tombstones.extend(Tombstone::all_in(store, &shelf).into_iter().map(|it| it.1));
            }
            self.tombstones.iter().for_each(|it| self.forgotten.add(it.clone()));
        }
        self.loaded.push(group);
    }

    /// Decides what to do with `memory`, whose address is where it would be created.
    pub fn consider(
        &mut self,
        mut memory: Memory,
        reason: &str,
        proposal: Option<(Action, Option<Address>)>,
        voice: Voice,
    ) -> Result<Decision> {
        self.load(memory.category);
        let claim = Claim::of(&memory.text, memory.category, &mut self.analyzer);
        let related = self.related(&memory, &claim);
        if let Some(skip) = self.reason_to_skip(&memory, &related, voice) {
            return Ok(skip);
        }
        let is_revisable = |at: usize| {
            let old = &self.known[at].memory;
            old.status == Status::Active
                && old.category.is_revisable()
                && memory.category.is_revisable()
        };
        let mut doubt = (memory.confidence < REVIEW_BELOW && voice == Voice::Extracted)
            .then(|| reason.to_owned());
        let mut best = related
            .iter()
            .copied()
            .find(|(at, relation)| is_revisable(*at) && *relation < Relation::Covered);
        match &proposal {
            Some((Action::Skip, target)) => {
                let known = target.as_ref().filter(|target| {
                    self.known.iter().any(|known| known.memory.address == **target)
                });
                return Ok(Decision::skip(&memory, known, reason));
            }
            Some((action @ (Action::Merge | Action::Supersede), target)) => {
                let at = self.known.iter().position(|known| {
                    Some(&known.memory.address) == target.as_ref()
                        && known.memory.status == Status::Active
                        && is_comparable(&known.memory, &memory)
                });
                match at {
                    Some(at) if is_revisable(at) => {
                        best = Some((
                            at,
                            if *action == Action::Merge {
                                Relation::Extends
                            } else {
                                Relation::Overturns
                            },
                        ))
                    }
                    Some(_) => best = None,
                    None => {
                        doubt = Some("it revises a memory that is not there to revise".to_owned())
                    }
                }
            }
            Some((Action::Pending, _)) => doubt = Some(reason.to_owned()),
            _ => {}
        }
        if doubt.is_none() {
            // Said plainly, what was doubted needs no review any more.
            let is_settled = |(at, relation): &&(usize, Relation)| {
                *relation == Relation::Same && self.known[*at].memory.status == Status::Pending
            };
            related
                .iter()
                .filter(is_settled)
                .try_for_each(|(at, _)| self.writer.remove(&self.known[*at].memory.address))?;
        }
        let left_behind = claim
            .switch
            .filter(|_| best.is_none())
            .and_then(|kind| self.left_behind(&memory, kind));
        let Some((at, relation)) = best.or(left_behind.map(|at| (at, Relation::Unclear))) else {
            return self.add(memory, claim, doubt.as_deref(), reason);
        };
        let old = self.known[at].memory.clone();
        let quoted = format!("\"{}\"", tokens::shorten(&prose::one_line(&old.text), 25));
        if voice == Voice::Extracted && memory.updated < old.updated && doubt.is_none() {
            doubt = Some("it is older than the memory that it would change".to_owned());
        }
        if self.writer.privacy.is_ignored && !self.writer.privacy_of(&old.address).is_ignored {
            doubt.get_or_insert(
                "git ignores its source, but not the memory that it would change".into(),
            );
        }
        if relation == Relation::Unclear || doubt.is_some() {
            memory.contradicts = Some(old.address.clone());
            // After "I switched to helix", helix is certain; only what it replaces is not.
            let holds = doubt.is_none() && (left_behind.is_some() || voice == Voice::Deliberate);
            let why = doubt.unwrap_or_else(|| "it may contradict an active memory".to_owned());
            let decision = self.add(memory, claim, Some(why.as_str()).filter(|_| !holds), &why)?;
            return Ok(Decision {
                reason: format!("{why}, {quoted}; see `viking memory conflicts`"),
                ..decision
            });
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
        self.known[at].memory.status = Status::Superseded;
        let why = if proposal.is_some_and(|(proposed, _)| proposed == action) {
            format!(": {reason}")
        } else {
            String::new()
        };
        let decision = Decision::new(action, &memory, format!("it {verb} {quoted}{why}"));
        self.known.push(Known { memory, claim });
        Ok(decision)
    }

    /// The known values that have to do with `memory`, the closest first.
    fn related(&self, memory: &Memory, claim: &Claim) -> Vec<(usize, Relation)> {
        let relation = |known: &Known| match known.memory.text == memory.text {
            true => Some(Relation::Same),
            false => claim.relation_to(&known.claim),
        };
        let comparable =
            self.known.iter().enumerate().filter(|(_, known)| is_comparable(&known.memory, memory));
        let mut related: Vec<_> =
            comparable.filter_map(|(at, known)| Some((at, relation(known)?))).collect();
        related.sort_by_cached_key(|&(at, relation)| {
            std::cmp::Reverse((relation, claim.overlap(&self.known[at].claim).to_bits()))
        });
        related
    }

    fn reason_to_skip(
        &self,
        memory: &Memory,
        related: &[(usize, Relation)],
        voice: Voice,
    ) -> Option<Decision> {
        let origin = memory.origin();
        let is_same_turn = |other: Option<&Origin>| {
            other.zip(origin.as_ref()).is_some_and(|(a, b)| a.is_same_turn(b))
        };
        if voice == Voice::Extracted {
            let print = fingerprint(&memory.text);
            let applies = |it: &&Tombstone| match it.removal {
                // Said again, perhaps in another project, it is a new memory.
                Removal::Shared => it.fingerprint == print && is_same_turn(it.origin.as_ref()),
                _ => it.fingerprint == print || is_same_turn(it.origin.as_ref()),
            };
            let removal = match self.forgotten.is_forgotten(&memory.text) {
                true => Some(Removal::Forgotten),
                false => self.tombstones.iter().find(applies).map(|it| it.removal),
            };
            if let Some(removal) = removal {
                let mut skip = Decision::skip(memory, None, format!("it was {}", removal.as_str()));
                // What was forgotten is not repeated, not even here.
                if removal == Removal::Forgotten {
                    skip.text.clear();
                }
                return Some(skip);
            }
        }
        let mut repeats = related
            .iter()
            .filter(|(_, relation)| *relation >= Relation::Covered)
            .map(|(at, relation)| (&self.known[*at].memory, *relation));
        let repeated = repeats.find_map(|(old, relation)| {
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
                Status::Superseded
                    if old.origin() == origin || is_same_turn(old.origin().as_ref()) =>
                {
                    "it has been superseded since"
                }
                Status::Superseded => return None,
            };
            Some((old, why))
        });
        let is_edited =
            |old: &&Memory| is_same_turn(old.origin().as_ref()) && old.is_named_after(&memory.text);
        let edited = || {
            self.known
                .iter()
                .map(|known| &known.memory)
                .filter(is_edited)
                .map(|old| (old, "it was extracted before, and has been edited"))
                .next()
        };
        let (old, why) = repeated.or_else(edited)?;
        Some(Decision::skip(memory, Some(&old.address), why))
    }

    /// Creates `memory`, or queues it if there is a `doubt`.
    fn add(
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
        self.known.push(Known { memory, claim });
        Ok(decision)
    }

    /// The choice that a switch most likely leaves: the closest in meaning if the embedding model
    /// is on this machine, and otherwise the latest.
    fn left_behind(&self, memory: &Memory, kind: Choice) -> Option<usize> {
        let is_rival = |at: &usize| {
            let Known { memory: old, claim } = &self.known[*at];
            old.status == Status::Active && claim.choice == Some(kind) && is_comparable(old, memory)
        };
        let mut rivals: Vec<usize> = (0..self.known.len()).filter(is_rival).collect();
        rivals.sort_by_key(|&at| std::cmp::Reverse((self.known[at].memory.updated, at)));
        rivals.truncate(MOST_RIVALS);
        let closest = || {
            let texts: Vec<&str> = rivals
                .iter()
                .map(|&at| self.known[at].memory.text.as_str())
                .chain([memory.text.as_str()])
                .collect();
            let mut vectors = self.embedder()?.embed_passages(&texts).ok()?;
            let new = vectors.pop()?;
            let cosines =
                vectors.iter().map(|old| old.iter().zip(&new).map(|(a, b)| a * b).sum::<f32>());
            rivals.iter().zip(cosines).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| *at)
        };
        (rivals.len() > 1).then(closest).flatten().or(rivals.first().copied())
    }

    fn embedder(&self) -> Option<&Embedder> {
        let load = || {
            let files = self.store.env().hub.locate(&self.store.embedding_model()?)?;
            files.map(|files| Embedder::load(&files)).transpose()
        };
        self.embedder
            .get_or_init(|| {
                load()
                    .inspect_err(|error| self.store.reporter().warn(&error.message))
                    .ok()
                    .flatten()
            })
            .as_ref()
    }
}

/// Gives `new` the place of `old`. A file that was named after a value which no longer holds is
/// renamed, so that not even its name brings that value back.
pub(super) fn take_place(old: &Memory, new: &mut Memory, revision: Revision) {
    new.category = old.category;
    new.contradicts = None;
    new.address = match old
        .address
        .parent()
        .filter(|_| revision == Revision::Superseded && old.is_named_after(&old.text))
    {
        Some(folder) => folder.join(&new.own_name()),
        None => old.address.clone(),
    };
}

/// Whether two memories could be about the same thing. Facts of different projects cannot.
fn is_comparable(old: &Memory, new: &Memory) -> bool {
    match (old.category.is_personal(), new.category.is_personal()) {
        (true, true) => true,
        _ => old.category == new.category && (old.project == new.project || old.project.is_none()),
    }
}
