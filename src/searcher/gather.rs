//! From questions to one list of candidates: rank each, merge, then rerank and blend in usage.

use rustc_hash::FxHashSet;

use super::explain::Trace;
use super::rank::{self, Candidate, Ranking};
use super::{Notes, Question, Ranker, Signal};
use crate::error::Result;
use crate::index::activity::Usage;
use crate::store::config::Strategy;
use crate::store::filter::Filter;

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
pub enum Grain {
    /// Each file's best passage.
    Files,
    Passages,
}

pub struct Found<'a> {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// By source, whether its best result for any question is better than chance.
    pub is_answered: Vec<bool>,
    /// The questions' terms, each with its inverse document frequency.
    pub idf: Vec<(String, f32)>,
    pub notes: Notes<'a>,
    pub trace: Trace,
}

impl Ranker<'_> {
    pub(super) fn strategy(&self) -> Strategy {
        self.request.strategy.unwrap_or(self.corpus.config().search.strategy)
    }

    /// At least the best `count` candidates, if there are that many.
    pub fn gather(&self, questions: &[Question], grain: Grain, count: usize) -> Result<Found<'_>> {
        let members = &self.corpus.members;
        let usage = members.iter().map(|member| {
            let config = &member.source.store.config().search;
            let is_wanted = self.request.usage || member.source.usage || config.usage;
            is_wanted.then(|| (Usage::load(member.index.cache()), config.usage_weight))
        });
        let usage: Vec<_> = usage.collect();
        let count = count
            .max(if usage.iter().any(Option::is_some) { USAGE_POOL } else { 0 })
            .max(if self.reranker.is_some() { RERANKED } else { 0 });
        let mut found = Found {
            candidates: Vec::new(),
            is_answered: vec![false; members.len()],
            idf: Vec::new(),
            notes: Notes::new(members.iter().map(|member| &member.source)),
            trace: Trace::new(self, questions),
        };
        for question in questions {
            self.answer(question, grain, count, &mut found)?;
        }
        for candidate in &mut found.candidates {
            if let Some((usage, weight)) = &usage[candidate.source] {
                let modified = self.corpus.modified(candidate.file)?;
                candidate.blend(Signal::Usage, *weight, usage.score(&candidate.address, modified));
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
        let of_type = question.kind.map(|kind| Filter { types: vec![kind], ..Filter::default() });
        let narrowed =
            of_type.map(|of_type| self.corpus.admitted([&self.request.filter, &of_type]));
        let narrowed = narrowed.transpose()?;
        let ranking =
            Ranking::new(self, &question.query, narrowed.as_ref().unwrap_or(&self.admitted))?;
        let layout = &self.corpus.layout;
        found.trace.note(|explanation| {
            explanation.filtered += ranking
                .best
                .iter()
                .filter(|(unit, _)| !ranking.admitted[layout.file_of(*unit).index()])
                .count()
        });

        let files =
            ranking.files(if self.strategy() == Strategy::Flat { count } else { usize::MAX })?;
        for (source, is_answered) in found.is_answered.iter_mut().enumerate() {
            let best = files.iter().find(|file| file.source == source);
            *is_answered |= best.is_some_and(|best| ranking.is_answered_by(best));
        }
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
        found.idf.extend(ranking.words.idf);
        Ok(())
    }

    /// Blends the cross-encoder's verdict into the first candidates. The rest get the worst verdict
    /// given, so they stay behind.
    fn rerank(&self, query: &str, candidates: &mut [Candidate], notes: &Notes) -> Result<()> {
        let text = |candidate: &Candidate| {
            let chunked = notes.get(candidate.source, &candidate.address)?;
            let passage = chunked.passages.get(candidate.part.saturating_sub(1))?;
            let title = passage.turn.is_none().then(|| chunked.note.title());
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
        let Some(reranker) = self.reranker else { return Ok(()) };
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
