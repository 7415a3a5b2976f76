//! The store's embedding model, on this machine or on a server, with its vectors.

use std::sync::{Arc, OnceLock};

use super::Cache;
use super::vectors::{Key, Vectors};
use crate::error::Result;
use crate::model::{Divided, Embedded, Embedder, HostedEmbedder, ModelFiles, measure_baseline};
use crate::store::Store;

/// How many texts the model on this machine is given at a time: about a second of work.
const BATCH: usize = 64;

#[derive(Clone)]
pub struct Model {
    backend: Arc<Backend>,
    fingerprint: u64,
    baseline: OnceLock<f32>,
    pub vectors: Vectors,
}

enum Backend {
    /// The weights are loaded on first use.
    Local(Box<ModelFiles>, OnceLock<Result<Box<Embedder>>>),
    Hosted(Box<HostedEmbedder>),
}

/// A backend that is ready to embed.
enum Ready<'a> {
    Local(&'a Embedder),
    Hosted(&'a HostedEmbedder),
}

impl Model {
    /// The model, if it can be used without a download.
    pub fn locate(store: &Store, cache: &Cache) -> Result<Option<Self>> {
        let backend = match store.hosted_embedder() {
            Ok(Some(hosted)) => Some(Backend::Hosted(hosted.into())),
            Ok(None) => store.env().hub.locate(&store.embedding_model()?)?.map(Backend::local),
            // A server out of reach is as a model that is not downloaded; `fetch` says why.
            Err(_) if store.env().offline => None,
            Err(error) => return Err(error),
        };
        Ok(backend.map(|backend| Self::new(backend, cache)))
    }

    /// The model, downloaded if need be.
    pub fn fetch(store: &Store, cache: &Cache) -> Result<Self> {
        let backend = match store.hosted_embedder()? {
            Some(hosted) => Backend::Hosted(hosted.into()),
            None => {
                Backend::local(store.env().hub.fetch(&store.embedding_model()?, store.reporter())?)
            }
        };
        Ok(Self::new(backend, cache))
    }

    fn new(backend: Backend, cache: &Cache) -> Self {
        let fingerprint = match &backend {
            Backend::Local(files, _) => files.fingerprint(),
            Backend::Hosted(hosted) => hosted.fingerprint(),
        };
        let vectors = Vectors::open(cache, fingerprint);
        Self { backend: Arc::new(backend), fingerprint, baseline: OnceLock::new(), vectors }
    }

    /// Two models with one fingerprint give the same vectors.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Uses the weights of `other` if they are this model's, so that they are loaded once.
    pub fn share_weights(&mut self, other: &Self) {
        if let Backend::Local(_, loaded) = &*other.backend
            && self.fingerprint == other.fingerprint
            && loaded.get().is_none_or(Result::is_ok)
        {
            self.backend = Arc::clone(&other.backend);
        }
    }

    pub fn name(&self) -> String {
        match &*self.backend {
            Backend::Local(files, _) => files.source().to_string(),
            Backend::Hosted(hosted) => hosted.to_string(),
        }
    }

    /// How many texts to embed between two commits.
    pub(super) fn batch_size(&self) -> usize {
        match &*self.backend {
            Backend::Local(..) => BATCH,
            Backend::Hosted(hosted) => hosted.batch_size(),
        }
    }

    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        match self.ready()? {
            Ready::Local(embedder) => embedder.embed_query(text),
            Ready::Hosted(hosted) => hosted.embed_query(text),
        }
    }

    /// Embeds `texts`, keeps their vectors and returns them.
    pub fn embed_and_keep(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let vectors = match self.ready()? {
            Ready::Local(embedder) => embedder.embed_passages(texts)?,
            Ready::Hosted(hosted) => hosted.embed_passages(texts)?,
        };
        self.vectors
            .append(&texts.iter().map(|text| Key::of(text)).collect::<Vec<_>>(), &vectors)?;
        Ok(vectors)
    }

    /// Embeds `texts` and keeps their vectors, with those of their sentences where that costs
    /// nothing more, which is on this machine.
    pub(super) fn embed_with_sentences(&self, texts: &[Divided]) -> Result<()> {
        let Ready::Local(embedder) = self.ready()? else {
            return self
                .embed_and_keep(&texts.iter().map(|it| it.text).collect::<Vec<_>>())
                .map(drop);
        };
        let (mut wholes, mut parts) = ((Vec::new(), Vec::new()), (Vec::new(), Vec::new()));
        for (divided, Embedded { whole, sentences }) in
            texts.iter().zip(embedder.embed_divided(texts)?)
        {
            let key = Key::of(divided.text);
            let keys =
                divided.sentences.iter().map(|span| key.of_sentence(&divided.text[span.clone()]));
            parts.extend(keys.zip(sentences));
            wholes.extend([(key, whole)]);
        }
        // These go first, since a passage that has a vector is not embedded again.
        if !parts.0.is_empty() {
            self.vectors.sentences().append(&parts.0, &parts.1)?;
        }
        self.vectors.append(&wholes.0, &wholes.1)
    }

    /// Embeds single sentences and keeps them. A server is not sent any: a sentence may hold a
    /// secret without the words around it that would have it redacted.
    pub fn embed_sentences(&self, sentences: &[(Key, &str)]) -> Result<()> {
        let Ready::Local(embedder) = self.ready()? else { return Ok(()) };
        let (keys, texts): (Vec<Key>, Vec<&str>) = sentences.iter().copied().unzip();
        self.vectors.sentences().append(&keys, &embedder.embed_passages(&texts)?)
    }

    /// The typical cosine of a query to an unrelated passage.
    pub fn baseline(&self) -> Result<f32> {
        if let Some(&known) = self.baseline.get() {
            return Ok(known);
        }
        let baseline = match self.ready()? {
            Ready::Local(embedder) => embedder.baseline(),
            Ready::Hosted(hosted) => self.vectors.baseline(|| {
                measure_baseline(|it| hosted.embed_query(it), |it| hosted.embed_passages(it))
            })?,
        };
        Ok(*self.baseline.get_or_init(|| baseline.min(0.99)))
    }

    /// The share of `text` that the model is known not to read.
    pub fn illegible_share(&self, text: &str) -> Result<f32> {
        match self.ready()? {
            Ready::Local(embedder) => embedder.illegible_share(text),
            Ready::Hosted(_) => Ok(0.0),
        }
    }

    fn ready(&self) -> Result<Ready<'_>> {
        match &*self.backend {
            Backend::Local(files, loaded) => loaded
                .get_or_init(|| Embedder::load(files).map(Box::new))
                .as_deref()
                .map(Ready::Local)
                .map_err(Clone::clone),
            Backend::Hosted(hosted) => Ok(Ready::Hosted(hosted)),
        }
    }
}

impl Backend {
    fn local(files: ModelFiles) -> Self {
        Self::Local(files.into(), OnceLock::new())
    }
}
