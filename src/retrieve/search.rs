//! `search`: the best files, each with the passage that matched.

use serde::Serialize;

use super::snippet::snippet;
use crate::error::Result;
use crate::index::Coverage;
use crate::layers::Layers;
use crate::markdown::{Lines, conflict};
use crate::searcher::explain::{Explanation, Reason};
use crate::searcher::{
    Candidate, Found, Grain, Mode, Question, Ranker, Request, Searcher, SourceId, rounded,
};
use crate::store::Store;
use crate::store::layout::Type;
use crate::store::marks::Mark;
use crate::terms::Analyzer;
use crate::uri::Address;

/// A file that matches.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The file.
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// What it is for.
    #[serde(rename = "type")]
    pub kind: Type,
    /// Its title, or else its name.
    pub title: String,
    /// Its abstract.
    #[serde(rename = "abstract")]
    pub summary: String,
    /// From 0 to 1, and comparable between queries.
    pub score: f32,
    /// The heading above the best passage, or else the title.
    pub heading: String,
    /// The lines of the best passage.
    pub lines: Lines,
    /// A sentence or two of that passage.
    pub snippet: String,
    /// The size of the whole file.
    pub tokens: usize,
    /// The lines of its unresolved merge conflicts, if it has any. The snippet says so too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Lines>,
    #[doc(hidden)]
    #[serde(skip)]
    pub source: SourceId,
}

/// The answer to a search.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// Best first, one for each file unless more were asked for.
    pub results: Vec<Hit>,
    /// Whether more files matched.
    pub truncated: bool,
    /// The mode that answered.
    pub mode: Mode,
    /// How much of the store is embedded.
    pub vectors: Coverage,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Explanation>,
}

/// The best `limit` files for `request`, as the working tree is now. A [`Searcher`] is quicker for
/// many searches.
pub fn search(store: &Store, request: &Request, limit: usize) -> Result<Hits> {
    Searcher::new(store.clone()).search(request, limit)
}

impl Searcher {
    /// The best `limit` files for `request`, as the working tree is now.
    pub fn search(&self, request: &Request, limit: usize) -> Result<Hits> {
        self.rank(request, |ranker| {
            let hits = hits(ranker, &request.questions, limit)?;
            ranker.record(hits.results.is_empty());
            Ok(hits)
        })
    }
}

pub(super) fn hits(ranker: &Ranker, questions: &[Question], limit: usize) -> Result<Hits> {
    let request = ranker.request;
    let count = limit.saturating_add(if request.explain { 5 } else { 1 });
    let mut found = match request.per_file {
        0 | 1 => ranker.gather(questions, Grain::Files, count)?,
        most => ranker.gather(questions, Grain::Passages(most), count)?,
    };
    let analyzers = found.notes.sources().map(|it| Analyzer::new(it.store.config().index.language));
    let mut analyzers: Vec<Analyzer> = analyzers.collect();
    let (mut results, mut truncated) = (Vec::new(), false);
    for candidate in &found.candidates {
        let outcome = if rounded(candidate.score) < request.min_score.unwrap_or(0.0) {
            Err(Reason::BelowMinScore)
        } else if results.len() == limit {
            truncated = true;
            Err(Reason::OverLimit)
        } else {
            let Some(hit) = hit(candidate, &found, &mut analyzers[candidate.source]) else {
                continue;
            };
            hit
        };
        match outcome {
            Ok(hit) => {
                found.trace.include(candidate, hit.lines);
                results.push(hit);
            }
            Err(reason) => found.trace.leave_out(candidate, reason),
        }
    }
    let explain = found.trace.finish("read");
    Ok(Hits { results, truncated, mode: ranker.mode, vectors: ranker.coverage, explain })
}

/// `None` if the file has gone since the sync.
fn hit(
    candidate: &Candidate,
    found: &Found,
    analyzer: &mut Analyzer,
) -> Option<Result<Hit, Reason>> {
    let chunked = found.notes.get(candidate.source, &candidate.address)?;
    let (source, note) = (found.notes.source(candidate.source), &chunked.note);
    let passage = chunked.passages.get(candidate.part.saturating_sub(1));
    let turn = passage.and_then(|passage| chunked.turns.get(passage.turn?));
    if turn.is_some_and(|turn| found.notes.mark(&chunked, turn) == Some(Mark::Forgotten)) {
        return Some(Err(Reason::Forgotten));
    }
    let (title, summary) = (note.title(), Layers::new(&source.store).note_abstract(note).text);
    let text = passage.map(|passage| passage.text.as_str()).filter(|text| !text.is_empty());
    let snippet = snippet(text.unwrap_or(&summary), &found.idf, analyzer);
    Some(Ok(Hit {
        kind: source.store.type_of(&note.address),
        score: rounded(candidate.score),
        heading: passage.and_then(|it| it.heading.clone()).unwrap_or_else(|| title.clone()),
        lines: passage.map_or(Lines::new(1, note.document.line_count), |passage| passage.lines),
        snippet: chunked
            .standing
            .mark(conflict::marked(chunked.conflict.filter(|_| text.is_some()), snippet)),
        tokens: crate::tokens::estimate(&note.text),
        conflict: chunked.conflict,
        title,
        summary: chunked.standing.mark(summary),
        address: note.address.clone(),
        source: source.id,
    }))
}
