//! From questions to one list of candidates: rank each, merge, then rerank and blend in usage.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::explain::Trace;
use super::rank::{self, Candidate, Ranking};
use super::{Engine, Question, Signal};
use crate::error::Result;
use crate::index::activity::Usage;
use crate::index::units::{Passage, Units};
use crate::markdown::conversation::Turn;
use crate::store::Store;
use crate::store::config::Strategy;
use crate::store::files::Note;
use crate::store::filter::Filter;
use crate::uri::Address;

/// How many candidates the cross-encoder reads; each costs about as much as a whole search.
const RERANKED: usize = 20;
/// Its share of the score. Alone it ranks worse than the first stage does.
const RERANK_WEIGHT: f32 = 0.4;
/// How many candidates usage may lift a result from.
const USAGE_POOL: usize = 50;
/// How many results a hierarchical search watches to tell that it has settled.
const SETTLED_RESULTS: usize = 10;

/// What the candidates are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    /// Each file's best passage.
    Files,
    Passages,
}

pub(super) struct Found<'a> {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Whether any question's best result is better than chance.
    pub is_answered: bool,
    /// The questions' terms with their rarity.
    pub rarity: Vec<(String, f32)>,
    pub notes: Notes<'a>,
    pub trace: Trace,
}

/// A note as the index cut it.
pub(super) struct Cut {
    pub note: Note,
    pub passages: Vec<Passage>,
    pub turns: Vec<Turn>,
}

/// Reads and cuts each note once. The index holds no text.
pub(super) struct Notes<'a> {
    store: &'a Store,
    read: RefCell<FxHashMap<Address, Option<Rc<Cut>>>>,
}

impl<'a> Notes<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, read: RefCell::default() }
    }

    /// `None` if the file has gone since the sync.
    pub fn get(&self, address: &Address) -> Option<Rc<Cut>> {
        let cut = |address: &Address| {
            let note = self.store.read_note(address).ok()?;
            let (passages, turns) = Units::passages(&note);
            Some(Rc::new(Cut { note, passages, turns }))
        };
        self.read.borrow_mut().entry(address.clone()).or_insert_with_key(cut).clone()
    }
}

impl Engine<'_> {
    pub(super) fn strategy(&self) -> Strategy {
        self.request.strategy.unwrap_or(self.store.config().search.strategy)
    }

    /// At least the best `count` candidates, if there are that many.
    pub(super) fn gather(
        &self,
        questions: &[Question],
        grain: Grain,
        count: usize,
    ) -> Result<Found<'_>> {
        let config = &self.store.config().search;
        let uses_usage = self.request.usage || config.usage;
        let count = count
            .max(if uses_usage { USAGE_POOL } else { 0 })
            .max(if self.reranker.is_some() { RERANKED } else { 0 });
        let trace = Trace::new(self, questions);
        let mut found = Found {
            candidates: Vec::new(),
            is_answered: false,
            rarity: Vec::new(),
            notes: Notes::new(self.store),
            trace,
        };
        for question in questions {
            self.answer(question, grain, count, &mut found)?;
        }
        if uses_usage {
            let usage = Usage::load(self.index.cache());
            for candidate in &mut found.candidates {
                candidate.blend(
                    Signal::Usage,
                    config.usage_weight,
                    usage.warmth(&candidate.address, self.index.modified(candidate.file)?),
                );
            }
        }
        rank::sort(&mut found.candidates);
        let mut seen = FxHashSet::default();
        found.candidates.retain(|candidate| {
            seen.insert((candidate.file, if grain == Grain::Files { 0 } else { candidate.unit }))
        });
        Ok(found)
    }

    fn answer(
        &self,
        question: &Question,
        grain: Grain,
        count: usize,
        found: &mut Found,
    ) -> Result<()> {
        let of_type = question.kind.map(|kind| {
            self.index.admitted(&Filter {
                types: vec![kind],
                scopes: self.request.filter.scopes.clone(),
                ..Filter::default()
            })
        });
        let narrowed = of_type.transpose()?.map(|of_type| {
            of_type.iter().zip(&self.admitted).map(|(a, b)| *a && *b).collect::<Vec<_>>()
        });
        let ranking =
            Ranking::new(self, &question.query, narrowed.as_ref().unwrap_or(&self.admitted))?;
        let layout = self.index.layout();
        found.trace.note(|explanation| {
            explanation.filtered += ranking
                .best
                .iter()
                .filter(|(unit, _)| !ranking.admitted[layout.file_of(*unit).index()])
                .count()
        });

        let files =
            ranking.files(if self.strategy() == Strategy::Flat { count } else { usize::MAX })?;
        found.is_answered |= files.first().is_some_and(|best| ranking.is_answered_by(best));
        let mut candidates = match self.strategy() {
            Strategy::Flat => {
                found.trace.visit_folders_of(&files[..files.len().min(SETTLED_RESULTS)]);
                if grain == Grain::Files { files } else { ranking.passages(&files, count)? }
            }
            Strategy::Hierarchical => {
                let settled = if grain == Grain::Files { count } else { SETTLED_RESULTS };
                let descent = ranking.descend(files, settled, &mut found.trace)?;
                let mut candidates = if grain == Grain::Files {
                    descent.files.clone()
                } else {
                    ranking.passages(&descent.files, count * 2)?
                };
                candidates.iter_mut().for_each(|candidate| descent.blend(candidate));
                rank::sort(&mut candidates);
                candidates.truncate(count);
                candidates
            }
        };
        found.trace.time("rank");
        if self.reranker.is_some() {
            self.rerank(&question.query, &mut candidates, &found.notes)?;
            found.trace.time("rerank");
        }
        found.candidates.extend(candidates);
        found.rarity.extend(ranking.words.rarity);
        Ok(())
    }

    /// Blends the cross-encoder's verdict into the first candidates. The rest get the worst verdict
    /// given, so they stay behind.
    fn rerank(&self, query: &str, candidates: &mut [Candidate], notes: &Notes) -> Result<()> {
        let text = |candidate: &Candidate| {
            let cut = notes.get(&candidate.address)?;
            let passage = cut.passages.get(candidate.part.saturating_sub(1))?;
            let title = passage.turn.is_none().then(|| cut.note.title());
            Some(
                title
                    .iter()
                    .chain(&passage.heading)
                    .chain([&passage.text])
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(": "),
            )
        };
        let texts: Vec<String> = candidates
            .iter()
            .take(RERANKED)
            .map(|candidate| text(candidate).unwrap_or_default())
            .collect();
        let Some(reranker) = &self.reranker else { return Ok(()) };
        let logits =
            reranker.score(query, &texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        // The model's logits run from about -11 to 11, and order matters over that whole range.
        let verdicts: Vec<f32> =
            logits.iter().map(|logit| 1.0 / (1.0 + (-logit / 4.0).exp())).collect();
        let worst = verdicts.iter().copied().fold(1.0, f32::min);
        for (at, candidate) in candidates.iter_mut().enumerate() {
            candidate.blend(
                Signal::Rerank,
                RERANK_WEIGHT,
                verdicts.get(at).copied().unwrap_or(worst),
            );
        }
        Ok(())
    }
}
