//! What `reflect` notes about a store between runs, in `.viking-local/reflect/`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::batch::Batch;
use crate::error::Result;
use crate::store::{LOCAL_DIR, Store};
use crate::transaction::Transaction;
use crate::uri::Address;

/// After this many refused answers, a task waits until someone asks for it.
const MOST_ATTEMPTS: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The batch that the calling agent was given last, until it is answered.
    pub asked: Option<Batch>,
    /// How often an unattended run has failed at each task.
    pub attempts: BTreeMap<String, u32>,
}

pub fn folder() -> Address {
    Address::root().join(LOCAL_DIR).join("reflect")
}

impl State {
    /// Losing it costs only a repeated prompt.
    pub fn read(store: &Store) -> Self {
        let text = store.read_text(&folder().join("state.json")).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub fn write(&self, tx: &mut Transaction) -> Result<()> {
        tx.write(&folder().join("state.json"), serde_json::json!(self).to_string())
    }

    pub fn count_failure(&mut self, batch: &Batch) {
        batch.keys().into_iter().for_each(|key| *self.attempts.entry(key).or_default() += 1);
    }

    /// Keeps unattended runs from the tasks with these keys.
    pub fn set_aside(&mut self, keys: Vec<String>) {
        self.attempts.extend(keys.into_iter().map(|key| (key, MOST_ATTEMPTS)));
    }

    pub fn is_set_aside(&self, key: &str) -> bool {
        self.attempts.get(key).is_some_and(|attempts| *attempts >= MOST_ATTEMPTS)
    }
}
