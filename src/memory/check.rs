//! What `doctor` asks about memories.

use rustc_hash::FxHashMap;

use super::{Category, Memory, Status};
use crate::markdown::frontmatter::Problem;
use crate::shelf;
use crate::statement::claim::{Claim, Relation};
use crate::store::Store;
use crate::store::files::Note;
use crate::terms::Analyzer;
use crate::uri::Address;

fn is_meant_as_memory(note: &Note) -> bool {
    shelf::of(&note.address).is_some()
        && note.address.is_markdown()
        && !shelf::is_introduction(&note.address)
}

/// What is wrong with a memory; nothing for any other note. Malformed frontmatter is not repeated.
pub fn validate(note: &Note) -> Vec<Problem> {
    if !is_meant_as_memory(note) {
        return Vec::new();
    }
    let mut faults = Vec::new();
    let memory = Memory::parse(&note.address, &note.text, &mut faults);
    let named =
        note.document.frontmatter.text("category").and_then(|name| name.parse::<Category>().ok());
    match (memory, named) {
        (None, _) if faults.is_empty() => {
            let folders = Category::ALL.map(Category::as_str).join(", ");
            faults.push(("", format!("it has no category; move it into one of {folders}")));
        }
        (Some(memory), _) if memory.text.is_empty() => {
            faults.push(("", "it has no text".to_owned()))
        }
        (Some(memory), Some(named)) if named != memory.category => {
            faults.push((
                "category",
                format!("it says {named}, and the folder says {}", memory.category),
            ));
        }
        _ => {}
    }
    let problem = |(key, why): (&str, String)| {
        let has_key = |line: &str| {
            line.split([':', '=']).next().is_some_and(|name| name.trim().eq_ignore_ascii_case(key))
        };
        match key {
            "" => Problem { line: 1, message: why },
            _ => Problem {
                line: note.text.lines().position(has_key).unwrap_or(0) as u32 + 1,
                message: format!("{key}: {why}"),
            },
        }
    };
    faults.into_iter().map(problem).collect()
}

/// Each active memory among `notes` that says what an earlier one of the same owner says, with it.
pub fn duplicates(store: &Store, notes: &[&Note]) -> Vec<(Address, Address)> {
    let mut analyzer = Analyzer::new(store.config().index.language);
    let mut seen: FxHashMap<_, Vec<(Memory, Claim)>> = FxHashMap::default();
    let mut pairs = Vec::new();
    let memories = notes
        .iter()
        .filter(|note| is_meant_as_memory(note))
        .filter_map(|note| Memory::parse(&note.address, &note.text, &mut Vec::new()));
    for memory in memories.filter(|memory| memory.status == Status::Active) {
        let claim = Claim::of(&memory.text, memory.category, &mut analyzer);
        let project = memory.project.clone().filter(|_| !memory.is_global());
        let alike = seen
            .entry((shelf::of(&memory.address), memory.category, project, claim.bag()))
            .or_default();
        let is_sentence = memory.is_sentence();
        match alike
            .iter()
            .find(|(_, earlier)| is_sentence && claim.relation_to(earlier) == Some(Relation::Same))
        {
            Some((earlier, _)) => pairs.push((memory.address, earlier.address.clone())),
            None if is_sentence => alike.push((memory, claim)),
            None => {}
        }
    }
    pairs
}
