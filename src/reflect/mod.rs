//! Having a language model distil conversations and tidy memories.
//!
//! Code finds the work (`work`), cuts it into bounded batches and checks each answer (`batch`); the
//! model only judges and words. A batch's changes, the note that it is done and the record that undoes
//! it are one transaction, so a kill loses at most the call that was under way.

mod batch;
pub mod budget;
mod conversation;
mod provider;
mod state;
mod undo;
mod upkeep;
mod work;

use serde::Serialize;

use self::batch::Batch;
pub use self::provider::{Unattended, run, run_unattended};
use self::state::State;
pub(crate) use self::undo::drop_records as drop_undo_records;
pub use self::undo::{Undone, undo};
pub use self::work::{Kind, Task, tasks};
use crate::error::{Error, Result};
use crate::memory::{Decision, answer as answers};
use crate::store::Store;
use crate::transaction::{Run, Transaction};

/// The most of a conversation in one batch for an agent. Nine in ten real ones fit.
pub const AGENT_BATCH_TOKENS: usize = 8000;

/// One batch for the calling agent.
#[derive(Debug, Serialize)]
pub struct Prompt {
    /// `None` if there is nothing to do.
    pub prompt: Option<String>,
    pub batch: Option<String>,
    /// How many tasks there are, those of this batch included.
    pub waiting: usize,
}

/// What a run or an answer did.
#[derive(Debug, Default, Serialize)]
pub struct Reflected {
    pub results: Vec<Decision>,
    pub truncated: bool,
    /// How many batches were answered.
    pub batches: usize,
    /// How many tasks are left.
    pub waiting: usize,
    /// The estimated size of what was sent to a provider, and of its replies.
    pub tokens: usize,
    pub redacted: usize,
}

/// The next batch. It is noted in `.viking-local/` as the one that an answer is for.
pub fn prompt(store: &Store) -> Result<Prompt> {
    store.require_deliberate_root()?;
    let tasks = tasks(store, None);
    let Some((batch, text)) = Batch::first_of(store, &tasks, AGENT_BATCH_TOKENS) else {
        return Ok(Prompt { prompt: None, batch: None, waiting: 0 });
    };
    let (id, mut tx) = (batch.id(), Transaction::begin(store, Run::Real)?);
    State { asked: Some(batch), ..State::read(store) }.write(&mut tx)?;
    tx.commit()?;
    Ok(Prompt { prompt: Some(text), batch: Some(id), waiting: tasks.len() })
}

/// Takes the answer to the last [`prompt`], whole or not at all.
pub fn answer(store: &Store, reply: &str, dry_run: bool) -> Result<Reflected> {
    store.require_deliberate_root()?;
    let answer = answers::json(reply)?;
    let none = || {
        Error::usage(
            "no batch is waiting for an answer",
            "get one with `viking reflect --print-prompt`",
        )
    };
    State::read(store).asked.ok_or_else(none)?;
    let mut tx = Transaction::begin(store, Run::dry_if(dry_run))?;
    let mut state = State::read(store);
    let batch = state.asked.take().ok_or_else(none)?;
    let learned = batch.apply(&mut tx, &answer)?;
    undo::record(&mut tx, &undo::RunId::new(), 0, &batch)?;
    state.write(&mut tx)?;
    tx.commit()?;
    let waiting = tasks(store, None).len();
    Ok(Reflected {
        results: learned.decisions,
        batches: 1,
        waiting,
        redacted: learned.redacted,
        ..Reflected::default()
    })
}
