//! Making the vectors that the index lacks: one for each file first, then one for each passage.
//!
//! This holds only the embedding lock and commits every batch, so searches and syncs go on beside
//! it, and an interrupted run loses one batch at most.

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashSet;
use tracing::debug;

use super::lock::Guarded;
use super::units::Units;
use super::vectors::{Key, Stored};
use super::{Coverage, FileId, Index, Model, UnitFlags};
use crate::error::Result;
use crate::markdown::shape::Span;
use crate::model::Divided;
use crate::report::Task;
use crate::store::config::VectorIndex;
use crate::store::walk::SkipReason;

/// What a search will embed before it answers: a few seconds of work at most.
const SMALL_BACKLOG_TERMS: u64 = 20_000;
/// What embedding a text costs beyond its terms, and what a head costs, in terms.
const OVERHEAD_TERMS: u64 = 15;
const HEAD_TERMS: u64 = 130;
const JUST_CAPTURED: SignedDuration = SignedDuration::from_hours(1);
const QUICK_FOREST_ROWS: usize = 5000;
/// Unused vectors are kept up to this many beyond the number in use.
const SPARE_VECTORS: usize = 20_000;

/// Which units a round of embedding covers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Heads,
    Passages,
    /// What was said last in a conversation, as far back as is quick.
    LatestTurns,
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
            &jobs(&layout.files().collect::<Vec<_>>(), &[Round::Heads, Round::Passages]),
        )?;
        if self.store.config().search.vector_index == VectorIndex::Forest {
            model.vectors.grow_forest()?;
        }
        Ok(made)
    }

    /// Embeds what the `admitted` files lack if that is quick and no other process is embedding,
    /// or else at least their heads if those are quick, and the end of a conversation that has just
    /// been captured. Returns whether anything changed.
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
            (0, 0) => return Ok(false),
            (_, 1..=SMALL_BACKLOG_TERMS) => &[Round::Heads, Round::Passages],
            (1..=SMALL_BACKLOG_TERMS, _) => &[Round::Heads],
            _ => &[],
        };
        let mut jobs = jobs(&files, rounds);
        if !rounds.contains(&Round::Passages) {
            debug!("leaving most of the missing vectors to `viking index`, because there are many");
            let latest = self.just_captured(&files)?.map(|file| (file, Round::LatestTurns));
            jobs.extend(latest.filter(|&(file, round)| self.cost(stored, &[file], round) > 0));
        }
        if jobs.is_empty() {
            return Ok(false);
        }
        let Some(_lock) = self.cache.locks.try_take(Guarded::Embedding)? else { return Ok(false) };
        self.embed(model, &model.vectors.read()?, &jobs)?;
        Ok(true)
    }

    /// The conversation that was written last, if that was lately. It is only one, so that importing
    /// many costs the next search no more.
    fn just_captured(&self, files: &[FileId]) -> Result<Option<FileId>> {
        let since = (Timestamp::now().as_nanosecond() - JUST_CAPTURED.as_nanos()) as i64;
        let conversations =
            files.iter().filter(|&&it| self.layout().flags(it).has(UnitFlags::CONVERSATION));
        let dated = conversations.map(|&file| Ok((self.modified(file)?, file)));
        let latest = dated.collect::<Result<Vec<_>>>()?.into_iter().max();
        Ok(latest.filter(|(modified, _)| *modified >= since).map(|(_, file)| file))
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
        let is_wanted = move |&unit: &usize| {
            round != Round::LatestTurns || !layout.unit_flags(unit).has(UnitFlags::TOOL)
        };
        let mut units = layout.passages(file);
        match round {
            Round::Heads => units = layout.head(file)..layout.head(file) + 1,
            Round::Passages => {}
            Round::LatestTurns => {
                let mut total = 0;
                let too_early = units.clone().rev().filter(is_wanted).find(|&unit| {
                    total += OVERHEAD_TERMS + u64::from(layout.length(unit));
                    total > SMALL_BACKLOG_TERMS
                });
                units.start = too_early.map_or(units.start, |unit| unit + 1);
            }
        }
        (units.filter(is_wanted))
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
                Round::Passages | Round::LatestTurns => OVERHEAD_TERMS + length(unit),
            };
            if total > SMALL_BACKLOG_TERMS {
                break;
            }
        }
        total
    }

    fn embed(&self, model: &Model, stored: &Stored, jobs: &[(FileId, Round)]) -> Result<usize> {
        let layout = self.layout();
        let mut wanted: FxHashSet<Key> = jobs
            .iter()
            .flat_map(|&(file, round)| self.missing(stored, file, round))
            .map(|unit| layout.key(unit))
            .collect();
        let (total, mut made) = (wanted.len() as u64, 0);
        let mut flush = |batch: &mut Vec<(String, Vec<Span>)>| -> Result<()> {
            self.store.reporter().progress(Task::Embed, made as u64, total);
            let texts = batch.iter().map(|(text, sentences)| Divided { text, sentences });
            model.embed_with_sentences(&texts.collect::<Vec<_>>())?;
            made += batch.drain(..).count();
            Ok(())
        };
        let mut batch = Vec::new();
        for &(file, round) in jobs {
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
            let parts = missing.into_iter().map(|unit| unit - layout.head(file));
            let parts: Vec<usize> = parts.filter(|&part| part <= units.passages.len()).collect();
            for (&part, sentences) in parts.iter().zip(units.sentences(&parts)) {
                let text = units.embedded(part);
                if wanted.remove(&Key::of(&text)) {
                    batch.push((text, sentences));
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

/// Each of `files` for one round, and then for the next.
fn jobs(files: &[FileId], rounds: &[Round]) -> Vec<(FileId, Round)> {
    rounds.iter().flat_map(|&round| files.iter().map(move |&file| (file, round))).collect()
}
