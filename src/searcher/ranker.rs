//! One snapshot of a searcher's sources, and the queries' vectors.

use std::time::Instant;

use super::corpus::Corpus;
use super::{Mode, Notes, Question, Request};
use crate::error::Result;
use crate::index::{Coverage, Model, activity};
use crate::model::Reranker;
use crate::tokens;

/// About what a small model reads. A longer query keeps its start and its end, where the question
/// usually is.
const EMBEDDED_TOKENS: usize = 200;

/// Ranks any number of questions with one request's settings. Later writes do not change it.
pub struct Ranker<'a> {
    pub request: &'a Request,
    pub(super) corpus: Corpus,
    /// By file id, whether the filters let it through.
    pub(super) admitted: Vec<bool>,
    pub(super) vectors: QueryVectors,
    pub(super) reranker: Option<&'a Reranker>,
    /// When the searcher began to refresh.
    pub(super) started: Instant,
    /// The mode that answers; never `Auto`.
    pub mode: Mode,
    pub coverage: Coverage,
}

impl Ranker<'_> {
    /// Counts the query in the statistics that `status` shows.
    pub fn record(&self, is_empty: bool) {
        for member in &self.corpus.members {
            activity::record_query(member.index.cache(), self.started.elapsed(), is_empty);
        }
    }

    /// A reader of the sources' notes, for one query.
    pub fn notes(&self) -> Notes<'_> {
        Notes::new(self.corpus.members.iter().map(|member| &member.source))
    }

    /// By source, the vector of `query`; empty for one that is not searched by meaning.
    pub(super) fn query_vectors(&self, query: &str) -> Result<Vec<Vec<f32>>> {
        let models = self.corpus.members.iter().map(|it| Some(&it.meaning.as_ref()?.0));
        let mut vectors: Vec<Vec<f32>> = Vec::new();
        for model in models.clone() {
            let is_same = |other: Option<&Model>| {
                other.map(Model::fingerprint) == model.map(Model::fingerprint)
            };
            let made = models.clone().zip(&vectors).find(|(other, _)| is_same(*other));
            vectors.push(match (model, made) {
                (None, _) => Vec::new(),
                (_, Some((_, vector))) => vector.clone(),
                (Some(model), None) => self.vectors.get(model, query)?,
            });
        }
        Ok(vectors)
    }
}

/// A request's own queries, embedded by each model while the trees are being walked.
#[derive(Default)]
pub(super) struct QueryVectors(Vec<QueryVector>);

struct QueryVector {
    model: u64,
    query: String,
    vector: Result<Vec<f32>>,
}

impl QueryVectors {
    pub fn embed(models: &[&Model], questions: &[Question]) -> Self {
        let mut all = Self::default();
        for model in models {
            for Question { query, .. } in questions {
                if all.find(model, query).is_none() && all.check(model).is_ok() {
                    let vector = embed(model, query);
                    all.0.push(QueryVector {
                        model: model.fingerprint(),
                        query: query.clone(),
                        vector,
                    });
                }
            }
        }
        all
    }

    /// Fails if `model` did.
    pub fn check(&self, model: &Model) -> Result<()> {
        let mut own = self.0.iter().filter(|it| it.model == model.fingerprint());
        own.find_map(|it| it.vector.as_ref().err()).map_or(Ok(()), |error| Err(error.clone()))
    }

    fn get(&self, model: &Model, query: &str) -> Result<Vec<f32>> {
        self.find(model, query).map_or_else(|| embed(model, query), |it| it.vector.clone())
    }

    fn find(&self, model: &Model, query: &str) -> Option<&QueryVector> {
        self.0.iter().find(|it| it.model == model.fingerprint() && it.query == query)
    }
}

fn embed(model: &Model, query: &str) -> Result<Vec<f32>> {
    model.embed_query(&embedded_text(query))
}

pub(super) fn embedded_text(query: &str) -> String {
    let limit = EMBEDDED_TOKENS;
    let start = tokens::prefix(query, limit / 2);
    if tokens::prefix(query, limit).len() == query.len() {
        return query.to_owned();
    }
    // The end comes first, because later limits keep the start of what they are given.
    format!(
        "{}\n{start}",
        &query[query.ceil_char_boundary(query.len().saturating_sub(limit * 2)).max(start.len())..]
    )
}
