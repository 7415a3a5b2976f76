//! The values that a store has, has had or is asked to have, read a category at a time.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::ops::{Index, IndexMut};

use rayon::prelude::*;

use super::{Category, Memory, Status};
use crate::markdown::fingerprint::fingerprint;
use crate::shelf;
use crate::shelf::trust::Records;
use crate::statement::claim::{Claim, Relation};
use crate::store::Store;
use crate::store::marks::{Marks, Removal, Tombstone};
use crate::terms::Analyzer;
use crate::uri::Address;

pub(super) struct Value {
    pub memory: Memory,
    pub claim: Claim,
}

pub(super) struct Known<'s> {
    store: &'s Store,
    analyzer: Analyzer,
    loaded: Vec<Category>,
    values: Vec<Value>,
    tombstones: Vec<Tombstone>,
    forgotten: Marks,
}

impl<'s> Known<'s> {
    pub fn new(store: &'s Store) -> Self {
        let (loaded, values, tombstones, forgotten) = Default::default();
        let analyzer = Analyzer::new(store.config().index.language);
        Self { store, analyzer, loaded, values, tombstones, forgotten }
    }

    /// Reads a category when the first candidate for it comes, so that most turns read nothing.
    pub fn load(&mut self, category: Category) {
        if self.loaded.contains(&group(category)) {
            return;
        }
        let (store, shelf) = (self.store, category.shelf(self.store));
        let is_in_group = |other: Category| group(other) == group(category);
        let mut files = store.notes_under(&shelf);
        files.retain(|file| Category::of(file).is_none_or(is_in_group));
        let mut memories = shelf::read(store, &files);
        memories.extend(shelf::candidates(store, &shelf));
        memories.extend(shelf::history(store, &shelf).into_iter().map(|earlier| earlier.memory));
        memories.retain(|memory| is_in_group(memory.category));
        let value = |analyzer: &mut Analyzer, memory: Memory| Value {
            claim: Claim::of(&memory.text, memory.category, analyzer),
            memory,
        };
        self.values.par_extend(memories.into_par_iter().map_with(self.analyzer.clone(), value));
        // What was forgotten in one category must not come back in another.
        if self.loaded.is_empty() {
            for shelf in shelf::own(store) {
                self.tombstones.extend(Tombstone::all_in(store, &shelf).into_iter().map(|it| it.1));
            }
            self.tombstones.iter().for_each(|it| self.forgotten.add(it.clone()));
        }
        self.loaded.push(group(category));
    }

    pub fn claim_of(&mut self, memory: &Memory) -> Claim {
        Claim::of(&memory.text, memory.category, &mut self.analyzer)
    }

    pub fn push(&mut self, memory: Memory, claim: Claim) {
        self.values.push(Value { memory, claim });
    }

    /// Where the values that pass `test` are.
    pub fn positions(&self, test: impl Fn(&Value) -> bool) -> Vec<usize> {
        (0..self.values.len()).filter(|&at| test(&self.values[at])).collect()
    }

    /// The active memory at `address`, if it holds where `memory` does.
    pub fn active_at(&mut self, address: &Address, memory: &Memory) -> Option<usize> {
        self.load(Category::of(address)?);
        self.values.iter().position(|Value { memory: old, .. }| {
            old.address == *address
                && old.status == Status::Active
                && old.shares_a_project_with(memory)
        })
    }

    /// The values of its kind that have to do with `memory`, the closest first. Those of other
    /// projects can only say the same.
    pub fn related(&self, memory: &Memory, claim: &Claim) -> Vec<(usize, Relation)> {
        let relation = |(at, old): (usize, &Value)| {
            let relation = match old.memory.text == memory.text {
                _ if group(old.memory.category) != group(memory.category) => return None,
                true => Relation::Same,
                false => claim.relation_to(&old.claim)?,
            };
            let is_same = relation == Relation::Same && old.memory.status == Status::Active;
            (is_same || old.memory.shares_a_project_with(memory)).then_some((at, relation))
        };
        let mut related: Vec<_> = self.values.iter().enumerate().filter_map(relation).collect();
        related.sort_by_cached_key(|&(at, relation)| {
            Reverse((relation, claim.overlap(&self.values[at].claim).to_bits()))
        });
        related
    }

    /// A value like `memory` that was retired after that was said.
    pub fn retired_since(&self, memory: &Memory, claim: &Claim) -> Option<usize> {
        let records = LazyCell::new(|| Records::read(self.store, &shelf::own(self.store)));
        self.values.iter().position(|Value { memory: old, claim: old_claim }| {
            let is_same_turn = old.origin().is_some_and(|origin| memory.cites(&origin));
            old.status == Status::Superseded
                && old.shares_a_project_with(memory)
                && (claim.is_like(old_claim) || (is_same_turn && claim.overlap(old_claim) >= 0.5))
                && records
                    .retired_on(old)
                    .is_some_and(|day| is_same_turn || Some(day) > memory.updated)
        })
    }

    /// How a person has removed this value, or another from the same turn, if they have.
    pub fn removal_of(&self, memory: &Memory) -> Option<Removal> {
        let print = fingerprint(&memory.text);
        let applies = |it: &&Tombstone| {
            let is_same_turn = it.origin.as_ref().is_some_and(|origin| memory.cites(origin));
            match it.removal {
                // Said again, perhaps in another project, it is a new memory.
                Removal::Shared => it.fingerprint == print && is_same_turn,
                _ => it.fingerprint == print || is_same_turn,
            }
        };
        let is_forgotten = self.forgotten.is_forgotten(&memory.text);
        is_forgotten
            .then_some(Removal::Forgotten)
            .or_else(|| Some(self.tombstones.iter().find(applies)?.removal))
    }
}

/// People do not tell their profile from their preferences.
fn group(category: Category) -> Category {
    if category.is_personal() { Category::Profile } else { category }
}

impl Index<usize> for Known<'_> {
    type Output = Value;

    fn index(&self, at: usize) -> &Value {
        &self.values[at]
    }
}

impl IndexMut<usize> for Known<'_> {
    fn index_mut(&mut self, at: usize) -> &mut Value {
        &mut self.values[at]
    }
}
