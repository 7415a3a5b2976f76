//! A second copy of the turns that are archived while git is in the middle of a merge or a rebase.
//!
//! An abort puts the work tree back, and may take the archive with it. The copy is in
//! `.viking-local/`, which git leaves alone. Whatever of it the archive lacks makes the conversation
//! an open one, and it is dropped at the first commit after git is done if the archive has it all.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::SessionId;
use super::identity::{Said, TurnId};
use crate::error::Result;
use crate::markdown::conversation::{Role, Turn};
use crate::store::{LOCAL_DIR, Store};
use crate::transaction::Transaction;
use crate::uri::Address;

const EXTENSION: &str = ".jsonl";

/// A line of the file, which is also a plain transcript.
#[derive(Serialize, Deserialize)]
struct Record {
    id: String,
    role: Role,
    name: Option<String>,
    timestamp: Option<DateTime>,
    content: String,
}

pub(super) struct Held {
    pub address: Address,
    pub turns: Vec<(TurnId, Turn)>,
}

fn folder(store: &Store) -> Address {
    Address::root().join(LOCAL_DIR).join("held").join(store.user().as_str())
}

impl Held {
    pub fn ids(store: &Store) -> impl Iterator<Item = SessionId> + use<> {
        store.names_in(&folder(store)).filter_map(|name| name.strip_suffix(EXTENSION)?.parse().ok())
    }

    pub fn read(store: &Store, id: &SessionId) -> Result<Self> {
        let address = folder(store).join(&format!("{id}{EXTENSION}"));
        let bytes = store.read_existing(&address)?.unwrap_or_default();
        let turn = |line: &[u8]| {
            let Record { id, role, name, timestamp, content } =
                serde_json::from_slice(line).ok()?;
            Some((id.parse().ok()?, Turn::new(0, role, name.as_deref(), timestamp, &content)))
        };
        Ok(Self { address, turns: bytes.split(|&byte| byte == b'\n').filter_map(turn).collect() })
    }

    pub fn said(&self) -> Vec<Said<'_>> {
        self.turns.iter().map(|(id, turn)| Said { id: *id, is_unique: false, turn }).collect()
    }

    pub fn add(&self, tx: &mut Transaction, turns: &[(TurnId, Turn)]) -> Result<()> {
        let line = |(id, turn): &(TurnId, Turn)| {
            let (name, content) = (turn.name().map(str::to_owned), turn.text.clone());
            let record =
                Record { id: id.to_string(), role: turn.role, name, timestamp: turn.time, content };
            format!("{}\n", serde_json::json!(record))
        };
        match turns {
            [] => Ok(()),
            _ => tx.append(&self.address, turns.iter().map(line).collect::<String>()),
        }
    }
}
