//! Making the vectors that the index lacks: one for each file first, then one for each passage.
//!
//! This holds only the embedding lock and commits every batch, so searches and syncs go on beside
//! it, and an interrupted run loses one batch at most.

use rustc_hash::FxHashSet;
use tracing::debug;

use super::lock::Guarded;
use super::units::Units;
use super::vectors::{Key, Stored};
use super::{Coverage, FileId, Index, Model};
use crate::error::Result;
use crate::report::Task;
use crate::store::config::VectorIndex;
use crate::store::walk::SkipReason;

/// What a search will embed before it answers: a few seconds of work at most.
const SMALL_BACKLOG_TERMS: u64 = 20_000;
/// What embedding a text costs beyond its terms, and what a head costs, in terms.
const OVERHEAD_TERMS: u64 = 15;
const HEAD_TERMS: u64 = 130;
const QUICK_FOREST_ROWS: usize = 5000;
/// Unused vectors are kept up to this many beyond the number in use.
const SPARE_VECTORS: usize = 20_000;

/// Which units a round of embedding covers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Heads,
    Passages,
}

impl Index {
    /// How many of the index's vectors `stored` has.
    pub fn coverage(&self, stored: Option<&Stored>) -> Coverage {
        let layout = self.layout();
        // A short note's head shares the vector of its only passage.
        let is_own = |&unit: &usize| {
            layout.key(unit) != Key::NONE
                && (unit == 0
                    || layout.key(unit) != layout.key(unit - 1)
                    || layout.file_of(unit) != layout.file_of(unit - 1))
        };
        let units = (0..layout.unit_count()).filter(is_own);
        Coverage {
            total: units.clone().count(),
            embedded: stored.map_or(0, |stored| {
                units.filter(|&unit| stored.row(layout.key(unit)).is_some()).count()
            }),
        }
    }

    /// The keys of the vectors that the index needs.
    pub(super) fn live_keys(&self) -> FxHashSet<Key> {
        self.layout().keys.iter().copied().collect()
    }

    /// Embeds all that is missing, after any other process that is doing so. Returns how many
    /// vectors it made.
    pub fn embed_all(&self, model: &Model) -> Result<usize> {
        let _lock = self.cache.locks.wait_for(Guarded::Embedding)?;
        let layout = self.layout();
        // The vectors of a file that cannot be read just now would pass for unused ones.
        if self.skipped()?.iter().all(|skipped| skipped.reason != SkipReason::Unreadable) {
            model.vectors.compact(&self.live_keys(), SPARE_VECTORS)?;
        }
        let made = self.embed(
            model,
            &model.vectors.read()?,
            &layout.files().collect::<Vec<_>>(),
            &[Round::Heads, Round::Passages],
        )?;
        if self.store.config().search.vector_index == VectorIndex::Forest {
            model.vectors.grow_forest()?;
        }
        Ok(made)
    }

    /// Embeds what the `admitted` files lack if that is quick and no other process is embedding,
    /// or else at least their heads if those are quick. Returns whether anything changed.
    pub fn embed_if_quick(
        &self,
        model: &Model,
        stored: &Stored,
        admitted: &[bool],
    ) -> Result<bool> {
        let files: Vec<FileId> =
            self.layout().files().filter(|file| admitted[file.index()]).collect();
        let (heads, passages) =
            (self.cost(stored, &files, Round::Heads), self.cost(stored, &files, Round::Passages));
        let rounds: &[Round] = match (heads, heads + passages) {
            (_, 1..=SMALL_BACKLOG_TERMS) => &[Round::Heads, Round::Passages],
            (1..=SMALL_BACKLOG_TERMS, _) => &[Round::Heads],
            (0, 0) => return Ok(false),
            _ => {
                debug!("leaving the missing vectors to `viking index`, because there are many");
                return Ok(false);
            }
        };
        let Some(_lock) = self.cache.locks.try_take(Guarded::Embedding)? else { return Ok(false) };
        self.embed(model, &model.vectors.read()?, &files, rounds)?;
        Ok(true)
    }

    /// Plants the forest if there is none and the store is small. Rows that a forest lacks are
    /// scanned, so growing it can wait for `index`.
    pub fn grow_forest_if_quick(&self, model: &Model) -> Result<()> {
        let stored = model.vectors.read()?;
        if stored.forest_rows()? == 0
            && (1..=QUICK_FOREST_ROWS).contains(&stored.len())
            && let Some(_lock) = self.cache.locks.try_take(Guarded::Embedding)?
        {
            model.vectors.grow_forest()?;
        }
        Ok(())
    }

    /// The units of `file` in `round` that have no vector.
    fn missing(&self, stored: &Stored, file: FileId, round: Round) -> impl Iterator<Item = usize> {
        let layout = self.layout();
        let units = if round == Round::Heads {
            layout.head(file)..layout.head(file) + 1
        } else {
            layout.passages(file)
        };
        units
            .filter(|&unit| layout.key(unit) != Key::NONE && stored.row(layout.key(unit)).is_none())
    }

    /// The work that a round would take, in terms. It stops counting once that is not small.
    fn cost(&self, stored: &Stored, files: &[FileId], round: Round) -> u64 {
        let layout = self.layout();
        let mut total = 0;
        for unit in files.iter().flat_map(|&file| self.missing(stored, file, round)) {
            let (file, length) = (layout.file_of(unit), |unit| u64::from(layout.length(unit)));
            total += match round {
                Round::Heads => {
                    OVERHEAD_TERMS + layout.passages(file).map(length).sum::<u64>().min(HEAD_TERMS)
                }
                Round::Passages if layout.key(unit) == layout.key(layout.head(file)) => 0,
                Round::Passages => OVERHEAD_TERMS + length(unit),
            };
            if total > SMALL_BACKLOG_TERMS {
                break;
            }
        }
        total
    }

    fn embed(
        &self,
        model: &Model,
        stored: &Stored,
        files: &[FileId],
        rounds: &[Round],
    ) -> Result<usize> {
        let layout = self.layout();
        let jobs = || rounds.iter().flat_map(|&round| files.iter().map(move |&file| (file, round)));
        let mut wanted: FxHashSet<Key> = jobs()
            .flat_map(|(file, round)| self.missing(stored, file, round))
            .map(|unit| layout.key(unit))
            .collect();
        let (total, mut made) = (wanted.len() as u64, 0);
        let mut flush = |batch: &mut Vec<String>| -> Result<()> {
            self.store.reporter().progress(Task::Embed, made as u64, total);
            model.embed_and_keep(&batch.iter().map(String::as_str).collect::<Vec<_>>())?;
            made += batch.drain(..).count();
            Ok(())
        };
        let mut batch = Vec::new();
        for (file, round) in jobs() {
            let missing: Vec<usize> = self
                .missing(stored, file, round)
                .filter(|&unit| wanted.contains(&layout.key(unit)))
                .collect();
            if missing.is_empty() {
                continue;
            }
            // A file that has changed since the sync gives other keys, and is left for the next one.
            let Ok(note) = self.store.read_note(&self.address(file)?) else { continue };
            let units = Units::of(&note);
            for part in missing
                .into_iter()
                .map(|unit| unit - layout.head(file))
                .filter(|&part| part <= units.passages.len())
            {
                let text = units.embedded(part);
                if wanted.remove(&Key::of(&text)) {
                    batch.push(text);
                }
                if batch.len() == model.batch_size() {
                    flush(&mut batch)?;
                }
            }
        }
        if !batch.is_empty() {
            flush(&mut batch)?;
        }
        self.store.reporter().progress(Task::Embed, total, total);
        Ok(made)
    }
}
