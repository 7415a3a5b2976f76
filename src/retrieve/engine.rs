//! Getting ready to rank: a fresh index, the model and its vectors, and the mode that can answer.

use std::collections::BTreeSet;
use std::thread;
use std::time::Instant;

use super::request::Embedded;
use super::{Mode, Question, Request};
use crate::error::{Error, Result};
use crate::index::Model;
use crate::index::vectors::Stored;
use crate::index::{Cache, Coverage, Index, activity};
use crate::model::{DEFAULT_RERANKER, ModelSource, Reranker};
use crate::store::Store;
use crate::store::config::VectorIndex;
use crate::tokens;

/// A longer query keeps its start and its end, where the question usually is.
const QUERY_TOKENS: usize = 1000;

/// An open index and model, ready for any number of queries.
pub struct Engine<'a> {
    pub(super) store: &'a Store,
    pub(super) index: &'a Index<'a>,
    pub(super) request: &'a Request,
    /// By file id, whether the filter lets it through.
    pub(super) admitted: Vec<bool>,
    /// The model and its vectors, unless the mode is keyword.
    pub(super) meaning: Option<(&'a Model, Stored)>,
    /// Queries that were embedded while the tree was being walked.
    embedded: &'a [(String, Vec<f32>)],

    pub(super) reranker: Option<Reranker>,
    /// When the command began to open the index.
    pub(super) started: Instant,
    /// The mode that answers; never `Auto`.
    pub mode: Mode,
    pub coverage: Coverage,
}

impl Engine<'_> {
    /// Syncs the index and runs `answer`.
    pub fn with<T>(
        store: &Store,
        request: &Request,
        answer: impl Fn(&Engine) -> Result<T>,
    ) -> Result<T> {
        if request.questions.iter().any(|question| question.query.trim().is_empty()) {
            return Err(Error::usage(
                "the query is empty",
                "give the words or the question to look for",
            ));
        }
        let started = Instant::now();
        let cache = Cache::open(store)?;
        cache.healing(store, || {
            let needs_model =
                request.mode != Mode::Keyword && (request.wait || request.mode != Mode::Auto);
            let located = match Model::locate(store, &cache) {
                // A damaged model must not cost an answer that keywords can give.
                Err(error) if error.code == crate::Code::Model && !needs_model => {
                    store.reporter().warn(error.message);
                    None
                }
                located => located?,
            };
            let early = located.as_ref().filter(|_| request.mode != Mode::Keyword);
            // Both take milliseconds, and neither needs the other.
            let (index, embedded) = thread::scope(|scope| {
                let embed = |model| {
                    let own = || embed_queries(model, &request.questions);
                    request
                        .query_vectors
                        .as_ref()
                        .map_or_else(own, |it| it.get_or_init(own).clone())
                };
                let embedding = early.map(|model| scope.spawn(move || embed(model)));
                let index = Index::open(store, &cache, request.freshness);
                (index, embedding.and_then(|thread| thread.join().ok()).unwrap_or(Ok(Vec::new())))
            });
            let index = index?;
            let must_fetch = needs_model && index.layout().unit_count() > 0;
            let model = match located {
                None if must_fetch => Some(Model::fetch(store, &cache)?),
                located => located,
            };
            answer(&Engine { started, ..Engine::new(&index, request, model.as_ref(), &embedded)? })
        })
    }

    fn new<'a>(
        index: &'a Index<'a>,
        request: &'a Request,
        model: Option<&'a Model>,
        embedded: &'a Embedded,
    ) -> Result<Engine<'a>> {
        let store = index.store();
        let admitted = index.admitted(&request.filter)?;
        let wants_meaning = request.mode != Mode::Keyword;
        let stored = match model {
            Some(model) if wants_meaning => {
                match embedded.clone().and_then(|_| catch_up(index, request, model, &admitted)) {
                    // Nobody asked for this model, so its trouble must not cost the answer.
                    Err(error)
                        if error.code == crate::Code::Model
                            && request.mode == Mode::Auto
                            && !request.wait =>
                    {
                        store.reporter().warn(error.message);
                        None
                    }
                    stored => Some(stored?),
                }
            }
            Some(model) => Some(model.vectors.read()?),
            None => None,
        };
        let is_broken = model.is_some() && stored.is_none();
        let coverage = index.coverage(stored.as_ref());
        let meaning = model.zip(stored).filter(|_| wants_meaning && coverage.embedded > 0);
        let mode = match request.mode {
            Mode::Auto if meaning.is_some() => Mode::Hybrid,
            Mode::Vector | Mode::Hybrid if meaning.is_some() || coverage.total == 0 => request.mode,
            _ => Mode::Keyword,
        };
        if wants_meaning && coverage.embedded < coverage.total && !is_broken {
            store.reporter().hint(match (model, mode) {
                (None, _) => "answered by keyword; run `viking index` to download the model and search by meaning too".to_owned(),
                (_, Mode::Keyword) => "answered by keyword; run `viking index` to search by meaning too".to_owned(),
                _ => format!("{} of {} vectors are embedded; run `viking index` for the rest", coverage.embedded, coverage.total),
            });
        }

        let reranker = || {
            Reranker::load(
                &store
                    .env()
                    .hub
                    .fetch(&ModelSource::Hub(DEFAULT_RERANKER.parse()?), store.reporter())?,
            )
        };
        let reranker = request.rerank.then(reranker).transpose()?;
        Ok(Engine {
            store,
            index,
            request,
            admitted,
            meaning,
            embedded: embedded.as_deref().unwrap_or_default(),
            reranker,
            started: Instant::now(),
            mode,
            coverage,
        })
    }

    /// Counts the command in the statistics that `status` shows.
    pub(super) fn record(&self, is_empty: bool) {
        activity::record_query(self.index.cache(), self.started.elapsed(), is_empty);
    }

    pub(super) fn query_vector(&self, model: &Model, query: &str) -> Result<Vec<f32>> {
        match self.embedded.iter().find(|(text, _)| text == query) {
            Some((_, vector)) => Ok(vector.clone()),
            None => model.embed_query(&bounded(query, EMBEDDED_TOKENS)),
        }
    }
}

/// About what a small model reads.
const EMBEDDED_TOKENS: usize = 200;

/// The text of a query that keywords are taken from.
pub(super) fn keyword_text(query: &str) -> String {
    bounded(query, QUERY_TOKENS)
}

fn bounded(query: &str, limit: usize) -> String {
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

fn embed_queries(model: &Model, questions: &[Question]) -> Embedded {
    let distinct: BTreeSet<&String> = questions.iter().map(|question| &question.query).collect();
    distinct
        .into_iter()
        .map(|query| Ok((query.clone(), model.embed_query(&bounded(query, EMBEDDED_TOKENS))?)))
        .collect()
}

/// Embeds what the request allows, and returns the vectors that there are then.
fn catch_up(index: &Index, request: &Request, model: &Model, admitted: &[bool]) -> Result<Stored> {
    if request.wait {
        index.embed_all(model)?;
    }
    let stored = model.vectors.read()?;
    if request.leave_backlog {
        return Ok(stored);
    }
    let embedded = index.embed_if_quick(model, &stored, admitted)?;
    let planted = index.store().config().search.vector_index == VectorIndex::Forest
        && index.grow_forest_if_quick(model)?;
    if embedded || planted { model.vectors.read() } else { Ok(stored) }
}
