//! Moving memories from the personal store into a project's, where the team can see them.

use super::remember::{Remember, put, with_extension};
use super::writer::Writer;
use super::{Decision, Memory};
use crate::error::{Code, Error, Result};
use crate::shelf;
use crate::store::Store;
use crate::store::marks::Removal;
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// Moves the active values at `addresses`. Their history and the conversations that they came from
/// stay private, with a tombstone through which `forget` finds them.
///
/// A transaction covers one store. The project's is committed first, so a kill between the two
/// leaves a value in both, and running the command again finishes the move.
pub fn share(
    personal: &Store,
    project: &Store,
    addresses: &[Address],
    dry_run: bool,
) -> Result<Vec<Decision>> {
    project.require_deliberate_root()?;
    if personal.root() == project.root() {
        let hint = "run it in the project, without --personal";
        return Err(Error::usage("a memory is shared from the personal store into another", hint));
    }
    let run = Run::dry_if(dry_run);
    let (mut source, mut target) =
        (Transaction::begin(personal, run)?, Transaction::begin(project, run)?);
    let (mut leaving, mut arriving) = (Writer::new(&mut source), Writer::new(&mut target));
    let mut decisions = Vec::new();
    for file in addresses.iter().map(with_extension) {
        let found = shelf::is_memory_place(&file).then(|| leaving.get(&file)).transpose()?;
        let (Some(memory), Some(from)) = (found.flatten(), shelf::of(&file)) else {
            let message = format!("there is no memory at {} in the personal store", file.uri());
            let hint = "find its address with `viking --personal recall --fields uri,text`";
            return Err(Error::new(Code::NotFound, message, hint));
        };
        let shared = Memory {
            // A person may go by another id in this project.
            address: memory.category.shelf(project).resolve(&file.relative_to(&from))?,
            source: Some("shared".to_owned()),
            session: None,
            turn: None,
            turns: Vec::new(),
            project: None,
            everywhere: false,
            contradicts: None,
            ..memory.clone()
        };
        leaving.write_tombstone(&memory, Removal::Shared, Some(project.path(&shared.address)))?;
        leaving.remove(&file)?;
        leaving.remove_records(&memory)?;
        leaving.remove_summaries(&file)?;
        arriving.remove_tombstones(&shared)?;
        decisions.push(put(&mut arriving, shared, &Remember::default())?);
    }
    target.commit()?;
    source.commit().map(|_| decisions)
}
