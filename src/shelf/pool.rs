//! The values that could contradict or repeat each other, indexed so that each finds its rivals
//! without a look at all the rest.
//!
//! Contradictions are worked out when they are asked for, since a git merge or an editor can make one
//! without viking.

use std::cell::OnceCell;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Memory, Status};
use crate::statement::Category;
use crate::statement::claim::{Claim, Relation};
use crate::statement::sketch::Sketch;
use crate::terms::{Analyzer, Language};
use crate::uri::Address;

/// A word that more values than this have is a topic of work. Two that clash share a rarer one.
const MOST_HOLDERS: usize = 100;

pub struct Entry {
    /// The number of its store.
    pub source: usize,
    pub memory: Memory,
    language: Language,
    sketch: Sketch,
    claim: OnceCell<Claim>,
}

pub struct Pool {
    pub entries: Vec<Entry>,
    /// The entries that have each key of a sketch, or that contradict the address with that hash.
    holders: FxHashMap<u64, Vec<u32>>,
}

fn key_of(address: &Address) -> u64 {
    xxh3_64(address.as_str().as_bytes())
}

impl Pool {
    /// Whether a memory of this kind is a rule or a fact, which another can contradict.
    pub fn takes(category: Category) -> bool {
        !matches!(category, Category::Events | Category::Trajectories)
    }

    pub fn new(memories: Vec<(usize, Memory)>, language: Language) -> Self {
        let entries: Vec<Entry> = memories
            .into_par_iter()
            .map(|(source, memory)| Entry::new(source, memory, language))
            .collect();
        let mut holders: FxHashMap<u64, Vec<u32>> = FxHashMap::default();
        for (at, entry) in (0..).zip(&entries) {
            for key in
                entry.sketch.keys.iter().copied().chain(entry.memory.contradicts.iter().map(key_of))
            {
                holders.entry(key).or_default().push(at);
            }
        }
        Self { entries, holders }
    }

    /// The other entries that may have to do with `entry`, and could hold where it does.
    pub fn near(&self, entry: &Entry) -> Vec<&Entry> {
        let keys = entry.sketch.keys.iter().copied().chain([key_of(&entry.memory.address)]);
        let lists =
            keys.filter_map(|key| self.holders.get(&key)).filter(|all| all.len() <= MOST_HOLDERS);
        let mut near: Vec<u32> = lists
            .flatten()
            .copied()
            .filter(|at| self.entries[*at as usize].may_bear_on(entry))
            .collect();
        near.sort_unstable();
        near.dedup();
        let is_other = |other: &&Entry| {
            (other.source, &other.memory.address) != (entry.source, &entry.memory.address)
                && other.memory.shares_a_project_with(&entry.memory)
        };
        near.into_iter().map(|at| &self.entries[at as usize]).filter(is_other).collect()
    }
}

impl Entry {
    pub fn new(source: usize, memory: Memory, language: Language) -> Self {
        Self { sketch: Sketch::of(&memory.text), claim: OnceCell::new(), source, memory, language }
    }

    pub fn claim(&self) -> &Claim {
        let Memory { text, category, .. } = &self.memory;
        self.claim.get_or_init(|| Claim::of(text, *category, &mut Analyzer::new(self.language)))
    }

    fn may_bear_on(&self, other: &Self) -> bool {
        // A few words are enough to take back a long memory, or to choose a rival.
        let is_decisive = |it: &Self| it.sketch.is_short() && it.claim().is_choice_or_change();
        self.sketch.is_close_to(&other.sketch)
            || self.memory.contradicts.is_some()
            || is_decisive(self)
            || is_decisive(other)
    }

    /// Whether this value puts the active one of `other` in doubt.
    pub fn disputes(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.memory, &other.memory);
        let names = |a: &Self, b: &Self| {
            a.source == b.source && a.memory.contradicts.as_ref() == Some(&b.memory.address)
        };
        // A case tells of its own time, whatever has been given up since.
        let outlives = |a: &Self, b: &Self| {
            a.memory.category == Category::Cases
                && b.memory.category != Category::Cases
                && b.claim().is_change()
        };
        let clashes = |a: &Self, b: &Self| {
            let relation = a.claim().relation_to(b.claim());
            matches!(relation, Some(Relation::Unclear | Relation::Overturns))
                && !outlives(a, b)
                && !outlives(b, a)
        };
        if own.status == Status::Pending {
            // A candidate that someone queued on purpose is only a proposal.
            let is_later_word = own.origin().is_some() && own.updated >= theirs.updated;
            return is_later_word
                && (names(self, other) || (self.source != other.source && clashes(self, other)));
        }
        // Of two that were written unaware of each other, neither is known to be right.
        let is_overruled =
            other.claim().is_change() && !self.claim().is_change() && theirs.updated >= own.updated;
        names(self, other)
            || (!names(other, self)
                && !is_overruled
                && (clashes(self, other) || clashes(other, self)))
    }
}
