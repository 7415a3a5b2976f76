//! The turns that a memory came from.

use super::style;
use crate::markdown::conversation::{Role, Turn};
use crate::searcher::{Candidate, ChunkedNote, Notes};
use crate::store::marks;
use crate::terms::Wording;

pub(super) struct Origin {
    first: marks::Origin,
    /// The numbers of all the turns that it cites.
    turns: Vec<u32>,
}

impl Origin {
    /// `None` unless `note` is a memory that cites a conversation.
    pub fn of(note: &ChunkedNote) -> Option<Self> {
        marks::memories_folder(&note.note.address)?;
        let fields = &note.note.document.frontmatter;
        let listed = fields.text("turn").into_iter().chain(fields.list("turns"));
        let turns: Vec<u32> = listed.filter_map(|number| number.parse().ok()).collect();
        let first = marks::Origin::new(
            fields.text("source"),
            fields.text("session"),
            turns.first().copied(),
        )?;
        Some(Self { first, turns })
    }

    /// The same, without reading a file that is no memory.
    pub fn of_candidate(candidate: &Candidate, notes: &Notes) -> Option<Self> {
        marks::memories_folder(&candidate.address)?;
        Self::of(&*notes.get(candidate.source, &candidate.address)?)
    }

    pub fn is_in(&self, archive: &ChunkedNote) -> bool {
        let (address, fields) = (&archive.note.address, &archive.note.document.frontmatter);
        !archive.turns.is_empty() && self.first.is_in(address, marks::session_id(address, fields))
    }

    /// Whether it cites the turn at this place in `archive`.
    pub fn cites(&self, archive: &ChunkedNote, turn: usize) -> bool {
        self.turns.contains(&archive.turns[turn].number) && self.is_in(archive)
    }

    /// Whether it also cites later words of the user's, beyond a yes. Those may have overruled this
    /// turn, and the memory has the outcome.
    pub fn goes_past(&self, archive: &ChunkedNote, turn: usize) -> bool {
        let agrees = |text: &str| style::is_reply(text) && !Wording::of(text).opens_with("no|nope");
        let may_overrule = |it: &Turn| {
            self.turns.contains(&it.number) && it.role == Role::User && !agrees(&it.text)
        };
        archive.turns[turn + 1..].iter().any(may_overrule)
    }
}
