//! Compares single sentences with the query, which the index knows only by the passage.

use rustc_hash::FxHashSet;

use crate::searcher::{Asked, Notes, saturated};
use crate::terms::{Analyzer, Kind, is_stop_word};

/// The length of a usual sentence in terms, and how much a longer one is marked down. BM25's usual
/// 0.75 would favour fragments.
const USUAL_SENTENCE: f32 = 18.0;
const LENGTH_WEIGHT: f32 = 0.3;

/// How a text matches the query's words.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// BM25, on the scale of a passage's.
    pub words: f32,
    /// The share that it holds of those of the query's subjects which the store has.
    pub coverage: f32,
}

pub(super) struct Matcher<'a> {
    pub asked: &'a [Asked],
    /// By source.
    analyzers: Vec<Analyzer>,
}

impl<'a> Matcher<'a> {
    pub fn new(asked: &'a [Asked], notes: &Notes) -> Self {
        let analyzers = notes.sources().map(|it| Analyzer::new(it.store.config().index.language));
        Self { asked, analyzers: analyzers.collect() }
    }

    pub fn compare(&mut self, source: usize, asked: usize, text: &str) -> Match {
        let subjects = &self.asked[asked].subjects;
        let mut counts = vec![0_u32; subjects.len()];
        let length = self.analyzers[source].terms(text, |term| {
            let held = subjects.iter().position(|it| it.stems.iter().any(|stem| stem == term.text));
            held.into_iter().for_each(|at| counts[at] += 1);
        });
        let known: f32 = subjects.iter().filter(|it| it.is_known).map(|it| it.share).sum();
        let mut found = Match::default();
        for (subject, count) in subjects.iter().zip(counts).filter(|(_, count)| *count > 0) {
            found.words += subject.share
                * saturated(count as f32, length as f32 / USUAL_SENTENCE, LENGTH_WEIGHT);
            found.coverage += subject.share / known.max(subject.share);
        }
        found
    }

    /// The stems of the words of `text` that carry a subject.
    pub fn content(&mut self, source: usize, text: &str) -> FxHashSet<String> {
        let mut stems = FxHashSet::default();
        self.analyzers[source].terms(text, |term| {
            if term.kind == Kind::Pair
                || (term.kind == Kind::Word && !is_stop_word(&text[term.span]))
            {
                stems.insert(term.text.to_owned());
            }
        });
        stems
    }
}

/// The share of `part` that `whole` has too.
pub(super) fn share_in(part: &FxHashSet<String>, whole: &FxHashSet<String>) -> f32 {
    part.intersection(whole).count() as f32 / part.len().max(1) as f32
}
