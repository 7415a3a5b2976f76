//! Writes sidecars: derived ones, and those that a language model words.

use crate::error::{Error, Result};
use crate::layers::{self, Layers, ModelTask, SidecarChange};
use crate::model::llm::LanguageModel;
use crate::report::Task;
use crate::store::{Node, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// Brings the sidecars of `folders` and all below them up to date.
pub fn summarize(store: &Store, folders: &[Address], dry_run: bool) -> Result<Vec<SidecarChange>> {
    store.require_deliberate_root()?;
    let mut tx = Transaction::begin(store, Run::dry_if(dry_run))?;
    let changes = layers::to_summarize(store, folders);
    changes.iter().try_for_each(|change| tx.update_sidecar(change))?;
    if !dry_run {
        tx.add_merge_rules()?;
    }
    if !store.outside_sparse_checkout().is_empty() {
        store.reporter().warn("folders that this sparse checkout holds only in part are left out");
    }
    tx.commit().map(|_| changes)
}

/// Has `model` summarise every note and folder at or below `nodes` that lacks a current summary.
/// Each is saved as it comes, so a failed run loses nothing. With no model, it only lists what
/// would be written.
pub fn summarize_with_model(
    store: &Store,
    nodes: &[Node],
    model: Option<&LanguageModel>,
) -> Result<Vec<SidecarChange>> {
    store.require_deliberate_root()?;
    let (all, layers) = (layers::model_subjects(store, nodes), Layers::for_sidecars(store));
    let mut changes = Vec::new();
    for (done, node) in (1..).zip(&all) {
        if let Some(task) = ModelTask::of(&layers, node) {
            let reply = model.map(|model| task.ask(model)).transpose().map_err(|error| Error {
                message: format!("cannot summarise {}: {error}", store.show(&node.address)),
                hint: format!("{}; what is done is kept, so run the command again", error.hint),
                ..error
            })?;
            let mut tx = Transaction::begin(store, Run::dry_if(model.is_none()))?;
            for change in task.changes(&reply.unwrap_or_default()) {
                tx.update_sidecar(&change)?;
                changes.push(change);
            }
            tx.commit()?;
        }
        if model.is_some() {
            store.reporter().progress(Task::Summarize, done, all.len() as u64);
        }
    }
    Ok(changes)
}
