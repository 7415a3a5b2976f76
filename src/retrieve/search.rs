//! `search`: the best files, each with the passage that matched.

use serde::Serialize;

use super::explain::{Explanation, Reason};
use super::gather::{Grain, Notes};
use super::rank::Candidate;
use super::snippet::snippet;
use super::{Engine, Mode, Question, Request, signals};
use crate::error::Result;
use crate::index::Coverage;
use crate::layers::Layers;
use crate::markdown::Lines;
use crate::store::Store;
use crate::store::layout::Type;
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
}

/// The answer to a search.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// Best first, one for each file.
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

/// The best `limit` files for `request`, as the working tree is now.
pub fn search(store: &Store, request: &Request, limit: usize) -> Result<Hits> {
    Engine::with(store, request, |engine| {
        engine
            .search(&request.questions, limit)
            .inspect(|hits| engine.record(hits.results.is_empty()))
    })
}

impl Engine<'_> {
    pub fn search(&self, questions: &[Question], limit: usize) -> Result<Hits> {
        let mut found = self.gather(
            questions,
            Grain::Files,
            limit.saturating_add(if self.request.explain { 5 } else { 1 }),
        )?;
        let mut analyzer = Analyzer::new(self.store.config().index.language);
        let (layers, mut results, mut truncated) = (Layers::new(self.store), Vec::new(), false);
        for candidate in &found.candidates {
            if signals::rounded(candidate.score) < self.request.min_score.unwrap_or(0.0) {
                found.trace.leave_out(candidate, Reason::BelowMinScore);
            } else if results.len() == limit {
                truncated = true;
                found.trace.leave_out(candidate, Reason::OverLimit);
            } else if let Some(hit) =
                self.hit(candidate, &found.notes, &layers, &found.rarity, &mut analyzer)
            {
                found.trace.include(candidate, hit.lines);
                results.push(hit);
            }
        }
        Ok(Hits {
            results,
            truncated,
            mode: self.mode,
            vectors: self.coverage,
            explain: found.trace.finish("read"),
        })
    }

    /// `None` if the file has gone since the sync.
    fn hit(
        &self,
        candidate: &Candidate,
        notes: &Notes,
        layers: &Layers,
        rarity: &[(String, f32)],
        analyzer: &mut Analyzer,
    ) -> Option<Hit> {
        let cut = notes.get(&candidate.address)?;
        let note = &cut.note;
        let passage = cut.passages.get(candidate.part.saturating_sub(1));
        let (title, summary) = (note.title(), layers.note_abstract(note).text);
        let text = passage
            .map(|passage| passage.text.as_str())
            .filter(|text| !text.is_empty())
            .unwrap_or(&summary);
        Some(Hit {
            kind: self.store.type_of(&note.address),
            score: signals::rounded(candidate.score),
            heading: passage
                .and_then(|passage| passage.heading.clone())
                .unwrap_or_else(|| title.clone()),
            lines: passage.map_or(Lines::new(1, note.document.line_count), |passage| passage.lines),
            snippet: snippet(text, rarity, analyzer),
            tokens: crate::tokens::estimate(&note.text),
            title,
            summary,
            address: note.address.clone(),
        })
    }
}
