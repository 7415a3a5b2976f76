//! Choosing the memories that hold whatever the question is: the user's profile and preferences.
//!
//! They are read from the files, so that a conversation's start needs no index.

use crate::searcher::Notes;
use crate::shelf::pool::Entry;
use crate::shelf::{Status, most_trusted_first};
use crate::uri::Address;

/// Each with the number of its source, the most trusted first.
pub(super) fn choose(notes: &Notes, excluded: &[Address]) -> Vec<(usize, Address)> {
    let is_wanted = |Entry { source, memory, .. }: &&Entry| {
        let source = notes.source(*source);
        memory.status == Status::Active
            && memory.category.is_personal()
            && memory.category.shelf(&source.store).contains(&memory.address)
            && !excluded
                .iter()
                .chain(&source.filter.excluded)
                .any(|it| it.contains(&memory.address))
    };
    let assessed = |it: &Entry| (it.source, notes.assessor.assess(it.source, it.memory.clone()));
    let mut all: Vec<_> =
        notes.assessor.pool().entries.iter().filter(is_wanted).map(assessed).collect();
    all.retain(|(_, memory)| !memory.standing.withheld);
    all.sort_by(|(_, a), (_, b)| most_trusted_first(a, b));
    all.into_iter().map(|(source, memory)| (source, memory.address)).collect()
}
