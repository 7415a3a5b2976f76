//! Why each result is there, and why others are not.

use std::time::Instant;

use serde::Serialize;

use super::rank::Candidate;
use super::{Factors, Parts, Question, Ranker, signals};
use crate::markdown::Lines;
use crate::store::config::Strategy;
use crate::uri::Address;

/// The most that is listed as left out.
const MOST_LEFT_OUT: usize = 20;
const MOST_SENTENCES_LEFT_OUT: usize = 40;

#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub strategy: Strategy,
    pub queries: Vec<Question>,
    /// By address. A flat search lists the folders that hold its candidates.
    pub folders: Vec<Folder>,
    pub scores: Vec<Scored>,
    pub left_out: Vec<LeftOut>,
    /// Of a block of context: the sentences that got in and the best that did not, as they were tried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<Judged>,
    /// How many matching files the filters, or another person's ownership, kept out.
    pub filtered: usize,
    pub timings: Vec<Timing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Folder {
    pub path: Address,
    pub score: f32,
    /// Whether its files were considered.
    pub visited: bool,
    /// The round of a hierarchical search that opened it.
    pub round: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Scored {
    pub path: Address,
    pub lines: Lines,
    pub score: f32,
    /// These add up to the score.
    pub signals: Parts,
}

#[derive(Clone, Debug, Serialize)]
pub struct Judged {
    pub path: Address,
    pub lines: Lines,
    /// Its opening words. Empty if it was forgotten.
    pub text: String,
    /// How far it is behind the best, in log odds.
    pub behind: f32,
    /// Each factor's part in its own log odds.
    pub factors: Factors,
    /// Why it is not shown, if it is not.
    pub left_out: Option<Reason>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    pub path: Address,
    pub score: f32,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    BelowMinScore,
    OverLimit,
    /// The query, or a turn, has no subject.
    SmallTalk,
    /// Far behind the best result.
    Outranked,
    Repeat,
    OverBudget,
    /// A turn behind a memory that was forgotten.
    Forgotten,
    /// A memory that is kept out of prompts until it is reviewed.
    Withheld,
    /// It announces a step, and says nothing of its outcome.
    Narration,
    /// A tool call or a line of a log that the query is not about.
    ToolOutput,
    /// A memory that is shown says the same, or has the outcome.
    Distilled,
}

#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    pub step: &'static str,
    pub ms: f32,
}

/// Collects an explanation if one was asked for.
pub(crate) struct Trace {
    explanation: Option<Explanation>,
    since: Instant,
}

impl Trace {
    pub fn new(ranker: &Ranker, questions: &[Question]) -> Self {
        let explanation = ranker.request.explain.then(|| Explanation {
            strategy: ranker.strategy(),
            queries: questions.to_vec(),
            folders: Vec::new(),
            scores: Vec::new(),
            left_out: Vec::new(),
            sentences: Vec::new(),
            filtered: 0,
            timings: Vec::new(),
        });
        let mut trace = Self { explanation, since: ranker.started };
        trace.time("open");
        trace
    }

    pub fn note(&mut self, add: impl FnOnce(&mut Explanation)) {
        self.explanation.as_mut().map(add);
    }

    /// Records the time since the previous step.
    pub fn time(&mut self, step: &'static str) {
        let ms = std::mem::replace(&mut self.since, Instant::now()).elapsed().as_micros() as f32
            / 1000.0;
        self.note(|explanation| explanation.timings.push(Timing { step, ms }));
    }

    pub fn include(&mut self, candidate: &Candidate, lines: Lines) {
        let (score, signals) = (signals::rounded(candidate.score), candidate.parts);
        self.note(|explanation| {
            explanation.scores.push(Scored {
                path: candidate.address.clone(),
                lines,
                score,
                signals,
            })
        });
    }

    pub fn leave_out(&mut self, candidate: &Candidate, reason: Reason) {
        self.note(|Explanation { left_out, .. }| {
            if left_out.len() < MOST_LEFT_OUT
                && !left_out
                    .iter()
                    .any(|other| other.path == candidate.address && other.reason == reason)
            {
                left_out.push(LeftOut {
                    path: candidate.address.clone(),
                    score: signals::rounded(candidate.score),
                    reason,
                });
            }
        });
    }

    pub fn judge(&mut self, left_out: Option<Reason>, judged: impl FnOnce() -> Judged) {
        self.note(|Explanation { sentences, .. }| {
            let others = sentences.iter().filter(|it| it.left_out.is_some());
            if left_out.is_none() || others.count() < MOST_SENTENCES_LEFT_OUT {
                sentences.push(judged());
            }
        });
    }

    /// Records the folders that hold `candidates`, each with the best score in it.
    pub fn visit_folders_of(&mut self, candidates: &[Candidate]) {
        self.note(|explanation| {
            let folders = candidates.iter().flat_map(|candidate| {
                candidate.address.ancestors().map(|path| (path, candidate.score))
            });
            explanation.folders.extend(folders.map(|(path, score)| Folder {
                path,
                score: signals::rounded(score),
                visited: true,
                round: None,
            }));
        });
    }

    pub fn finish(mut self, last_step: &'static str) -> Option<Explanation> {
        self.time(last_step);
        self.note(|Explanation { folders, .. }| {
            folders.sort_by(|a, b| {
                a.path
                    .parts()
                    .cmp(b.path.parts())
                    .then(b.visited.cmp(&a.visited))
                    .then(b.score.total_cmp(&a.score))
            });
            folders.dedup_by(|a, b| a.path == b.path);
        });
        self.explanation
    }
}
