//! How far extraction has come in an archive.
//!
//! It is noted in `.viking-local/`, apart from the archive, so that a failed or skipped extraction
//! is simply picked up by the next commit.

use crate::error::Result;
use crate::hash::short_hash;
use crate::store::{LOCAL_DIR, Store};
use crate::transaction::Transaction;
use crate::uri::Address;

/// The files that may have the note, the one that is written first.
pub(super) struct Progress([Address; 3]);

fn file(key: &Address) -> Address {
    Address::root().join(LOCAL_DIR).join("extracted").join(&short_hash(key.as_str(), 16))
}

impl Progress {
    /// The note goes by the turn log, which a move leaves where it is. The first release went by
    /// the archive's address, which is where it is now or else most likely its `usual` one.
    pub fn new(log: &Address, archive: &Address, usual: &Address) -> Self {
        Self([log, archive, usual].map(file))
    }

    /// Whether the first release extracted from an archive at this address.
    pub fn was_noted_for(store: &Store, archive: &Address) -> bool {
        store.path(&file(archive)).exists()
    }

    /// The number of the last turn that has been read.
    pub fn read(&self, store: &Store) -> u32 {
        let noted = self.0.iter().find_map(|file| store.read_text(file).ok());
        noted.and_then(|text| text.trim().parse().ok()).unwrap_or(0)
    }

    pub fn write(&self, tx: &mut Transaction, read_through: u32) -> Result<()> {
        tx.write(&self.0[0], format!("{read_through}\n"))
    }

    pub fn clear(&self, tx: &mut Transaction) -> Result<()> {
        self.0.iter().try_for_each(|file| tx.remove(file))
    }
}
