//! Getting ready for a query: fresh settings and indexes, the models, and their vectors.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Instant;

use tracing::debug;

use super::corpus::{Corpus, Member};
use super::ranker::{QueryVectors, Ranker};
use super::{Mode, Request, Searcher, Source};
use crate::error::{Code, Error, Result};
use crate::index::vectors::Stored;
use crate::index::{Cache, Coverage, Index, Model};
use crate::model::{DEFAULT_RERANKER, ModelSource, Reranker};
use crate::store::Store;
use crate::store::config::VectorIndex;
use crate::transaction::Transaction;

/// What one query leaves open for the next.
pub(super) struct Kept {
    /// By source.
    open: Mutex<Vec<Open>>,
    reranker: OnceLock<Reranker>,
}

#[derive(Clone, Default)]
struct Open {
    index: Option<Index>,
    model: Option<Model>,
}

impl Kept {
    pub fn new(sources: usize) -> Self {
        Self { open: Mutex::new(vec![Open::default(); sources]), reranker: OnceLock::new() }
    }

    fn open(&self) -> MutexGuard<'_, Vec<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reranker(&self, store: &Store) -> Result<&Reranker> {
        if let Some(loaded) = self.reranker.get() {
            return Ok(loaded);
        }
        let source = ModelSource::Hub(DEFAULT_RERANKER.parse()?);
        let reranker = Reranker::load(&store.env().hub.fetch(&source, store.reporter())?)?;
        Ok(self.reranker.get_or_init(|| reranker))
    }
}

/// A source whose cache and model have been found.
struct Located {
    /// Its place among the searcher's sources.
    number: usize,
    source: Source,
    cache: Cache,
    model: Option<Model>,
}

/// A member of the corpus, with what was learned in opening it.
struct Ready {
    member: Member,
    admitted: Vec<bool>,
    coverage: Coverage,
}

impl Searcher {
    /// Refreshes every source, and runs `answer` on that snapshot. If a cache turns out to be
    /// damaged, it is rebuilt and `answer` runs once more.
    pub(crate) fn rank<T>(
        &self,
        request: &Request,
        answer: impl Fn(&Ranker) -> Result<T>,
    ) -> Result<T> {
        if request.questions.iter().any(|question| question.query.trim().is_empty()) {
            let hint = "give the words or the question to look for";
            return Err(Error::usage("the query is empty", hint));
        }
        let started = Instant::now();
        let located = self.locate(request)?;
        let attempt = || answer(&self.ranker(&located, request, started)?);
        attempt().or_else(|error| {
            if error.code != Code::Cache {
                return Err(error);
            }
            located[0].source.store.reporter().warn(format!("{error}; rebuilding it"));
            self.kept.open().iter_mut().for_each(|open| open.index = None);
            located.iter().try_for_each(|it| it.cache.discard_index())?;
            attempt()
        })
    }

    /// The sources with their settings as they are now, and no change to them left half made.
    pub(crate) fn current_sources(&self) -> Result<Vec<Source>> {
        self.surviving((0..self.sources.len()).map(|number| (number, self.current(number))))
    }

    fn current(&self, number: usize) -> Result<Source> {
        let Source { id, store, filter, usage, is_optional } = &self.sources[number];
        let store = store.reload(self.reporter.as_ref().unwrap_or(store.reporter()).clone())?;
        Transaction::recover(&store);
        Ok(Source {
            id: *id,
            store,
            filter: filter.clone(),
            usage: *usage,
            is_optional: *is_optional,
        })
    }

    /// Takes an outcome for each source, by number. An optional one may fail, unless they all do.
    fn surviving<T>(&self, outcomes: impl Iterator<Item = (usize, Result<T>)>) -> Result<Vec<T>> {
        let (mut kept, mut failed) = (Vec::new(), Vec::new());
        for (number, outcome) in outcomes {
            match outcome {
                Ok(value) => kept.push(value),
                Err(error) if self.sources[number].is_optional => failed.push(error),
                Err(error) => return Err(error),
            }
        }
        let last = failed.pop_if(|_| kept.is_empty());
        let reporter = self.reporter.as_ref().unwrap_or(self.store().reporter());
        failed.iter().for_each(|error| reporter.warn(format!("{error}; {}", error.hint)));
        last.map_or(Ok(kept), Err)
    }

    fn locate(&self, request: &Request) -> Result<Vec<Located>> {
        let earlier = self.kept.open().clone();
        let mut models: Vec<Model> = earlier.iter().filter_map(|it| it.model.clone()).collect();
        let mut locate = |number: usize| {
            let source = self.current(number)?;
            let store = &source.store;
            let cache = Cache::reopen(store, earlier[number].index.as_ref().map(Index::cache))?;
            let mut model = match Model::locate(store, &cache) {
                // A damaged model must not cost an answer that keywords can give.
                Err(error) if error.code == Code::Model && !request.needs_model() => {
                    store.reporter().warn(error.message);
                    None
                }
                located => located?,
            };
            if let Some(model) = &mut model {
                models.iter().rev().for_each(|other| model.share_weights(other));
                models.push(model.clone());
            }
            Ok(Located { number, source, cache, model })
        };
        self.surviving((0..self.sources.len()).map(|number| (number, locate(number))))
    }

    fn ranker<'a>(
        &'a self,
        located: &[Located],
        request: &'a Request,
        started: Instant,
    ) -> Result<Ranker<'a>> {
        let models = located.iter().filter_map(|it| it.model.as_ref());
        let models: Vec<&Model> = models.filter(|_| request.mode != Mode::Keyword).collect();
        // Each takes milliseconds, and none needs another.
        let (vectors, indexes) = thread::scope(|scope| {
            let embed = || QueryVectors::embed(&models, &request.questions);
            let embedding = (!models.is_empty()).then(|| scope.spawn(embed));
            let start = |it| scope.spawn(move || self.sync(it, request));
            let others: Vec<_> = located[1..].iter().map(start).collect();
            let mut indexes = vec![self.sync(&located[0], request)];
            indexes.extend(others.into_iter().map(joined));
            (embedding.map(joined).unwrap_or_default(), indexes)
        });
        let prepare = |(it, synced): (&Located, Result<_>)| {
            let ready = synced
                .and_then(|(index, admitted)| prepare(it, index, admitted, request, &vectors));
            (it.number, ready)
        };
        let ready = self.surviving(located.iter().zip(indexes).map(prepare))?;

        let reranker = request.rerank.then(|| self.kept.reranker(&located[0].source.store));
        let coverage = Coverage {
            embedded: ready.iter().map(|it| it.coverage.embedded).sum(),
            total: ready.iter().map(|it| it.coverage.total).sum(),
        };
        let has_vectors = ready.iter().any(|it| it.member.meaning.is_some());
        let mode = match request.mode {
            Mode::Auto if has_vectors => Mode::Hybrid,
            Mode::Vector | Mode::Hybrid if has_vectors || coverage.total == 0 => request.mode,
            _ => Mode::Keyword,
        };
        debug!(?mode, coverage.embedded, coverage.total, "ranking");
        let admitted = ready.iter().flat_map(|it| &it.admitted).copied().collect();
        let corpus = Corpus::new(ready.into_iter().map(|it| it.member).collect());
        let reranker = reranker.transpose()?;
        Ok(Ranker { request, corpus, admitted, vectors, reranker, started, mode, coverage })
    }

    /// A source's current index, and by file id what the filters let through.
    fn sync(&self, located: &Located, request: &Request) -> Result<(Index, Vec<bool>)> {
        let Located { number, source, cache, model } = located;
        let earlier = self.kept.open()[*number].index.clone();
        let index = Index::reopen(&source.store, cache, request.freshness, earlier.as_ref())?;
        self.kept.open()[*number] = Open { index: Some(index.clone()), model: model.clone() };
        let admitted = index.admitted(&[&source.filter, &request.filter])?;
        Ok((index, admitted))
    }
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Gives a synced source the vectors that the request allows, and hints at any that it lacks.
fn prepare(
    located: &Located,
    index: Index,
    admitted: Vec<bool>,
    request: &Request,
    query_vectors: &QueryVectors,
) -> Result<Ready> {
    let store = &located.source.store;
    let model = match located.model.clone() {
        None if request.needs_model() && index.layout().unit_count() > 0 => {
            Some(Model::fetch(store, &located.cache)?)
        }
        model => model,
    };
    let wants_meaning = request.mode != Mode::Keyword;
    let stored = match &model {
        Some(model) if wants_meaning => {
            match query_vectors.check(model).and_then(|()| embed(&index, request, model, &admitted))
            {
                // Nobody asked for this model, so its trouble must not cost the answer.
                Err(error) if error.code == Code::Model && !request.needs_model() => {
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
    let coverage @ Coverage { embedded, total } = index.coverage(stored.as_ref());
    if wants_meaning && embedded < total && !is_broken {
        let by_keyword = "answered by keyword; run `viking index` to";
        store.reporter().hint(match (&model, embedded) {
            (None, _) => format!("{by_keyword} download the model and search by meaning too"),
            (_, 0) => format!("{by_keyword} search by meaning too"),
            _ => format!(
                "{embedded} of {total} vectors are embedded; run `viking index` for the rest"
            ),
        });
    }
    let meaning = model.zip(stored).filter(|_| wants_meaning && embedded > 0);
    Ok(Ready {
        member: Member { source: located.source.clone(), index, meaning },
        admitted,
        coverage,
    })
}

/// Embeds what the request allows, and returns the vectors that there are then.
fn embed(index: &Index, request: &Request, model: &Model, admitted: &[bool]) -> Result<Stored> {
    if request.wait {
        index.embed_all(model)?;
    }
    let stored = model.vectors.read()?;
    if request.leave_backlog {
        return Ok(stored);
    }
    let embedded = index.embed_if_quick(model, &stored, admitted)?;
    if index.store().config().search.vector_index == VectorIndex::Forest {
        index.grow_forest_if_quick(model)?;
    }
    if embedded { model.vectors.read() } else { Ok(stored) }
}
