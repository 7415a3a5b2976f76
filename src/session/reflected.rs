//! Which turns of a conversation a language model has read.
//!
//! `sessions/.turns/ID.reflected` has a range of turns on each line, such as `1-40`. It is kept in
//! git beside the memories that came of them, so no clone pays for those turns again.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::archive::Archive;
use super::turn_log::TurnLog;
use super::{SessionId, catalog};
use crate::error::Result;
use crate::markdown::conversation::Turn;
use crate::store::Store;
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;

pub(crate) struct Reflected {
    address: Address,
    ranges: Vec<RangeInclusive<u32>>,
}

impl Reflected {
    /// Other lines, such as git's conflict markers, are skipped.
    pub fn read(store: &Store, id: &SessionId) -> Self {
        let folder = TurnLog::address(store, id).parent().unwrap_or_default();
        let address = folder.join(&format!("{id}.reflected"));
        let range = |line: &str| {
            let (first, last) = line.trim().split_once('-')?;
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        let ranges =
            store.read_text(&address).unwrap_or_default().lines().filter_map(range).collect();
        Self { address, ranges }
    }

    /// The first and last number of each run of `turns` that has not been read.
    pub fn unread(&self, turns: &[Turn]) -> Vec<RangeInclusive<u32>> {
        let runs = turns.split(|turn| self.ranges.iter().any(|read| read.contains(&turn.number)));
        runs.filter_map(|run| Some(run.first()?.number..=run.last()?.number)).collect()
    }

    pub fn add(
        mut self,
        tx: &mut Transaction,
        turns: RangeInclusive<u32>,
        privacy: Privacy,
    ) -> Result<()> {
        self.ranges.push(turns);
        self.ranges.sort_by_key(|range| *range.start());
        self.ranges.dedup_by(|next, run| {
            let joins = *next.start() <= run.end().saturating_add(1);
            *run = *run.start()..=*run.end().max(if joins { next.end() } else { run.end() });
            joins
        });
        let lines = self.ranges.iter().map(|range| format!("{}-{}\n", range.start(), range.end()));
        tx.write(&self.address, lines.collect::<String>())?;
        tx.restrict(&self.address, privacy)
    }

    /// For an archive that is begun anew, and numbers its turns from 1 again.
    pub(super) fn clear(self, tx: &mut Transaction) -> Result<()> {
        if self.ranges.is_empty() { Ok(()) } else { tx.remove(&self.address) }
    }
}

/// What `look` makes of each of the user's archives.
pub(crate) fn each_archive<T: Send>(
    store: &Store,
    look: impl Fn(Archive) -> Option<T> + Sync,
) -> Vec<T> {
    let read = |address: &Address| look(catalog::or_warn(store, Archive::read(store, address))?);
    catalog::places(store).par_iter().filter_map(read).collect()
}
