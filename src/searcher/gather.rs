//! From questions to one list of candidates: rank each, merge, then rerank and blend in usage.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ask::Ask;
use super::explain::Trace;
use super::rank::{self, Candidate, Ranking};
use super::thresholds::Verdict;
use super::{Factors, Notes, Question, Ranker, Signal};
use crate::error::Result;
use crate::index::activity::Usage;
use crate::index::keywords::Subject;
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
    /// Up to this many passages of each file.
    Passages(usize),
    /// What a block of context is made from: the best passages of notes, the likeliest of
    /// conversations, and the preferences that bear on the request.
    Evidence,
}

/// What is needed to judge single sentences for one [`Ask`].
pub struct Asked {
    pub ask: Ask,
    pub subjects: Vec<Subject>,
    /// By source; empty for one that is searched by keyword.
    pub vectors: Vec<Vec<f32>>,
    pub weights: Factors,
    /// By source.
    pub verdicts: Vec<Verdict>,
}

pub struct Found<'a> {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// The questions' terms, each with its inverse document frequency.
    pub idf: Vec<(String, f32)>,
    pub asked: Vec<Asked>,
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

            idf: Vec::new(),
            asked: Vec::new(),
            notes: if grain == Grain::Evidence {
                self.notes().with_turns_only()
            } else {
                self.notes()
            },
            trace: Trace::new(self, questions),
        };
        for question in questions {
            for ask in self.asks(&question.query)? {
                self.answer(question, ask, grain, count, &mut found)?;
            }
        }
        for candidate in &mut found.candidates {
            if let Some((usage, weight)) = &usage[candidate.source] {
                let modified = self.corpus.modified(candidate.file)?;
                candidate.blend(Signal::Usage, *weight, usage.score(&candidate.address, modified));
            }
        }
        rank::sort(&mut found.candidates);
        let preferences = found.candidates.iter().filter(|it| it.is_preference).map(|it| it.unit);
        let preferences: Vec<usize> = preferences.collect();
        found
            .candidates
            .iter_mut()
            .for_each(|it| it.is_preference = preferences.contains(&it.unit));
        let most = match grain {
            Grain::Files => 1,
            Grain::Passages(most) => most,
            Grain::Evidence => usize::MAX,
        };
        let (mut seen, mut of_file) = (FxHashSet::default(), FxHashMap::default());
        found.candidates.retain(|it| {
            seen.insert(it.unit)
                && *of_file.entry(it.file).and_modify(|it| *it += 1).or_insert(1) <= most
        });
        Ok(found)
    }

    fn answer(
        &self,
        question: &Question,
        ask: Ask,
        grain: Grain,
        count: usize,
        found: &mut Found,
    ) -> Result<()> {
        let of_type = question.kind.map(|kind| Filter { types: vec![kind], ..Filter::default() });
        let narrowed =
            of_type.map(|of_type| self.corpus.admitted([&self.request.filter, &of_type]));
        let narrowed = narrowed.transpose()?;
        let ranking = Ranking::new(self, &ask, narrowed.as_ref().unwrap_or(&self.admitted))?;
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
        let verdicts =
            (0..self.corpus.members.len()).map(|it| ranking.verdict(it, &files)).collect();
        let of_grain = |files: Vec<Candidate>| {
            let mut candidates = match grain {
                Grain::Files => return Ok(files),
                Grain::Passages(most) => return ranking.passages(files.iter(), most, count),
                Grain::Evidence => {
                    ranking.passages(files.iter().filter(|it| !it.is_turn), count, count)?
                }
            };
            candidates.extend(ranking.turns(&files, count * 3 / 2)?);
            candidates.extend(ranking.preferences()?);
            rank::sort(&mut candidates);
            Ok(candidates)
        };
        let mut candidates = match self.strategy() {
            Strategy::Flat => {
                found.trace.visit_folders_of(&files[..files.len().min(SETTLED_RESULTS)]);
                of_grain(files)?
            }
            Strategy::Hierarchical => {
                let settled = if grain == Grain::Files { count } else { SETTLED_RESULTS };
                let descent = ranking.descend(files, settled, &mut found.trace)?;
                let mut candidates = of_grain(descent.files.clone())?;
                candidates.iter_mut().for_each(|candidate| descent.blend(candidate));
                rank::sort(&mut candidates);
                candidates.truncate(if grain == Grain::Evidence { usize::MAX } else { count });
                candidates
            }
        };
        found.trace.time("rank");
        if self.reranker.is_some() {
            self.rerank(&ask.meaning, &mut candidates, &found.notes)?;
            found.trace.time("rerank");
        }
        let asked = found.asked.len();
        found.candidates.extend(candidates.into_iter().map(|it| Candidate { asked, ..it }));
        let Ranking { words, vectors, turn_vectors, odds: weights, .. } = ranking;
        found.idf.extend(words.idf);
        let vectors = turn_vectors.unwrap_or(vectors);
        found.asked.push(Asked { ask, subjects: words.subjects, vectors, weights, verdicts });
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
