//! Memories from the first release's extractor, which took most remarks on a task for lasting ones.
//!
//! Their files stay as they are. They are judged again whenever they are served.

use super::sources::Source;
use super::{Memory, Status};
use crate::markdown::conversation::{Role, Turn};
use crate::statement::{self, Category, Force, Said};
use crate::store::Store;

/// What that extractor gave to all that it activated.
const CONFIDENCE: f64 = 0.8;
/// The turns on each side of a message that the extractor looks at.
const CONTEXT: usize = 6;

/// Whether the file is still as that extractor may have written it. Its name has a hash of its bytes.
pub fn is_untouched(store: &Store, memory: &Memory) -> bool {
    let has_its_name = || {
        let first = Memory {
            created: memory.updated,
            contradicts: None,
            everywhere: false,
            ..memory.clone()
        };
        first.own_name() == memory.address.name()
    };
    // A fuller statement took the file of an earlier one.
    let was_merged = || {
        let earlier = super::history(store, &memory.address);
        earlier.last().is_some_and(|it| it.file.stem().ends_with("merged"))
    };
    memory.tier.is_none()
        && memory.status == Status::Active
        && memory.confidence == CONFIDENCE
        && memory.importance == memory.category.usual_importance()
        && memory.tags.is_empty()
        && memory.origin().is_some()
        && (has_its_name() || was_merged())
}

/// Whether it quotes a sentence that today's extractor would not activate. With no `source`, the
/// sentence is judged alone.
pub fn is_junk(memory: &Memory, source: Option<&Source>) -> bool {
    let alone = [Turn::new(1, Role::User, None, None, &memory.text)];
    let turns = source.map_or(&[][..], |source| &source.turns);
    let (turns, turn) = match turns.iter().position(|turn| Some(turn.number) == memory.turn) {
        Some(at) => {
            (&turns[at.saturating_sub(CONTEXT)..turns.len().min(at + CONTEXT + 1)], &turns[at])
        }
        None => (&alone[..], &alone[0]),
    };
    let said = turn.name().and_then(|name| memory.text.strip_prefix(name)?.strip_prefix(": "));
    let said = said.unwrap_or(&memory.text);
    // A language model words a memory itself.
    let is_quote = turn.role == Role::User
        && statement::own_words::sentences(said).all(|sentence| turn.text.contains(sentence));
    let keeps_it = |found: &Said| {
        matches!(found, Said::Statement(it) if it.turn == turn.number
            && it.force == Force::Sure
            && (it.text.contains(said) || said.contains(&it.text)))
    };
    is_quote && !statement::extract(turns, turn.number.saturating_sub(1)).iter().any(keeps_it)
}

/// Whether a captured preference is about the person. That release noted no scope, and injected each
/// one everywhere.
pub fn is_about_person(memory: &Memory) -> bool {
    let is_old = memory.tier.is_none() && memory.origin().is_some() && memory.project.is_some();
    let spreads = |said: &Said| matches!(said, Said::Statement(it) if it.everywhere);
    let is_personal = || {
        let said = statement::extract(&[Turn::new(1, Role::User, None, None, &memory.text)], 0);
        said.iter().any(spreads)
            || ["The user prefers", "User prefers"].iter().any(|it| memory.text.starts_with(it))
    };
    is_old && memory.category == Category::Preferences && is_personal()
}
