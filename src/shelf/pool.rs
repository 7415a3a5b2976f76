//! The values that could contradict or repeat each other, indexed so that each finds its rivals
//! without a look at all the rest.
//!
//! Contradictions are worked out when they are asked for, since a git merge or an editor can make one
//! without viking.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Memory, Status};
use crate::statement::Category;
use crate::statement::claim::{Claim, Relation};
use crate::terms::{Analyzer, Language};

/// A word that more values than this have is a topic of work. Two that clash share a rarer one.
const MOST_HOLDERS: usize = 100;

pub struct Entry {
    /// The number of its store.
    pub source: usize,
    pub memory: Memory,
    pub claim: Claim,
}

pub struct Pool {
    pub entries: Vec<Entry>,
    holders: FxHashMap<u64, Vec<usize>>,
}

impl Pool {
    /// Whether a memory of this kind is a rule or a fact, which another can contradict.
    pub fn takes(category: Category) -> bool {
        category.is_revisable() || category == Category::Patterns
    }

    pub fn new(memories: Vec<(usize, Memory)>, language: Language) -> Self {
        let entry = |analyzer: &mut Analyzer, (source, memory): (usize, Memory)| Entry {
            claim: Claim::of(&memory.text, memory.category, analyzer),
            source,
            memory,
        };
        let entries: Vec<Entry> =
            memories.into_par_iter().map_with(Analyzer::new(language), entry).collect();
        let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (at, entry) in entries.iter().enumerate() {
            let named = entry.memory.contradicts.iter().chain([&entry.memory.address]);
            let places = named.map(|it| xxhash_rust::xxh3::xxh3_64(it.as_str().as_bytes()));
            for key in entry.claim.keys().chain(places) {
                let all = holders.entry(key).or_default();
                all.extend((all.last() != Some(&at)).then_some(at));
            }
        }
        Self { entries, holders }
    }

    /// The entries that share a telling word with `memory` or name it, and could hold where it does.
    pub fn near<'a, 'e>(
        &'a self,
        entry: &'e Entry,
    ) -> impl Iterator<Item = &'a Entry> + use<'a, 'e> {
        let place = xxhash_rust::xxh3::xxh3_64(entry.memory.address.as_str().as_bytes());
        let lists = entry.claim.keys().chain([place]).filter_map(|key| self.holders.get(&key));
        let mut near: Vec<usize> =
            lists.filter(|all| all.len() <= MOST_HOLDERS).flatten().copied().collect();
        near.sort_unstable();
        near.dedup();
        let is_other = move |other: &&Entry| {
            (other.source, &other.memory.address) != (entry.source, &entry.memory.address)
                && other.memory.shares_a_project_with(&entry.memory)
        };
        near.into_iter().map(move |at| &self.entries[at]).filter(is_other)
    }
}

impl Entry {
    /// Whether this value puts the active one of `other` in doubt.
    pub fn disputes(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.memory, &other.memory);
        let names = |a: &Self, b: &Self| {
            a.source == b.source && a.memory.contradicts.as_ref() == Some(&b.memory.address)
        };
        let clashes = |a: &Self, b: &Self| {
            matches!(a.claim.relation_to(&b.claim), Some(Relation::Unclear | Relation::Overturns))
        };
        if own.status == Status::Pending {
            // A candidate that someone queued on purpose is only a proposal.
            let is_later_word = own.origin().is_some() && own.updated >= theirs.updated;
            return is_later_word
                && (names(self, other) || (self.source != other.source && clashes(self, other)));
        }
        // Of two that were written unaware of each other, neither is known to be right.
        let is_overruled =
            other.claim.is_change() && !self.claim.is_change() && theirs.updated >= own.updated;
        names(self, other)
            || (!names(other, self)
                && !is_overruled
                && (clashes(self, other) || clashes(other, self)))
    }
}
