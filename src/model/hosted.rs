//! Embedding through an OpenAI-compatible server, for stores too large for this machine's CPU.
//!
//! Only the user's own config can name one. Text is redacted on its way out.

use std::fmt;
use std::time::Duration;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::recipe::prefixes_by_name;
use super::remote::{Failure, Server, Service};
use crate::error::Result;
use crate::{secrets, tokens};

static SERVICE: Service = Service {
    name: "the embedding server",
    table: "embedding",
    path: "/embeddings",
    max_reply_mb: 256,
    if_refused: "set VIKING_EMBEDDING_API_KEY or embedding.api_key",
    if_slow: "raise embedding.timeout_secs, or lower embedding.batch_size",
    if_broken: "check embedding.url and embedding.model, and that the server is running",
};

/// What stored vectors can hold.
const MOST_DIMENSIONS: usize = 4096;

/// Every model reads this many tokens, so a text that is refused at this length has another fault.
const SHORTEST_CUT: usize = 16;

/// The `[embedding]` table of the user's config.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EmbeddingSettings {
    /// With `url`, the server's name for it; otherwise a model on the hub, or a folder.
    pub model: Option<String>,
    pub url: Option<String>,
    pub api_key: Option<String>,
    batch_size: Option<u32>,
    timeout_secs: Option<u32>,
    retries: Option<u32>,
    query_prefix: Option<String>,
    passage_prefix: Option<String>,
}

/// A URL may hold a key too, so nothing is shown.
impl fmt::Debug for EmbeddingSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmbeddingSettings").finish_non_exhaustive()
    }
}

/// A model on a server.
pub struct HostedEmbedder {
    server: Server,
    model: String,
    query_prefix: String,
    passage_prefix: String,
    texts_per_request: usize,
    retries: u32,
}

impl HostedEmbedder {
    /// The server that `settings` name, if any. Nothing is sent yet.
    pub fn new(settings: EmbeddingSettings, offline: bool) -> Result<Option<Self>> {
        let Some(url) = &settings.url else { return Ok(None) };
        let unnamed = || {
            SERVICE.misconfigured(
                "embedding.model is not set",
                "name the server's model, so that vectors of two models are never mixed",
            )
        };
        let timeout = Duration::from_secs(
            SERVICE.number("timeout_secs", settings.timeout_secs, 60, 1, 3600)?.into(),
        );
        let server = Server::new(&SERVICE, url, settings.api_key.clone(), timeout, offline)?;
        let model = settings.model.clone().ok_or_else(unnamed)?;
        let (query_prefix, passage_prefix) =
            match (settings.query_prefix.as_deref(), settings.passage_prefix.as_deref()) {
                (None, None) => prefixes_by_name(&model),
                (query, passage) => (query.unwrap_or_default(), passage.unwrap_or_default()),
            };
        Ok(Some(Self {
            server,
            model,
            query_prefix: query_prefix.to_owned(),
            passage_prefix: passage_prefix.to_owned(),
            // The most that text-embeddings-inference takes by default.
            texts_per_request: SERVICE.number("batch_size", settings.batch_size, 32, 1, 2048)?
                as usize,
            retries: SERVICE.number("retries", settings.retries, 3, 0, 10)?,
        }))
    }

    /// Differs when stored vectors would. The same model at another address keeps its vectors.
    pub fn fingerprint(&self) -> u64 {
        xxh3_64(format!("hosted\n{}\n{}", self.model, self.passage_prefix).as_bytes())
    }

    /// How many texts keep the server busy: a request from each thread.
    pub fn batch_size(&self) -> usize {
        self.texts_per_request * rayon::current_num_threads()
    }

    /// Someone is waiting for a query, so it is tried once.
    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        Ok(SERVICE.with_retries(0, || self.embed(&self.query_prefix, &[text]))?.concat())
    }

    pub fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let embed =
            |batch| SERVICE.with_retries(self.retries, || self.embed(&self.passage_prefix, batch));
        Ok(texts
            .par_chunks(self.texts_per_request)
            .map(embed)
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// Servers word their refusal of a long input in many ways, and llama.cpp's is a 500. So the
    /// input is taken to be at fault if the server does answer a short one.
    fn embed(&self, prefix: &str, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        // Before any cut, which could leave a secret without what gives it away.
        let texts: Vec<_> = texts.iter().map(|text| secrets::redact(text).0).collect();
        let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        match self.request(prefix, &texts) {
            Err(failure) if failure.may_be_too_large && self.request(prefix, &["ok"]).is_ok() => {
                self.embed_in_parts(prefix, &texts)
            }
            answer => answer,
        }
    }

    /// Halves a refused batch, and cuts a text that is refused alone, as a local model would.
    fn embed_in_parts(&self, prefix: &str, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        if let &[mut text] = texts {
            // It is tried whole once more, since a 500 may also have been a passing fault.
            loop {
                let length = tokens::estimate(text);
                match self.request(prefix, &[text]) {
                    Err(failure) if failure.may_be_too_large && length > SHORTEST_CUT => {
                        tracing::debug!(tokens = length, "the server refused a text; cutting it");
                        text = tokens::prefix(text, length * 2 / 3);
                    }
                    answer => return answer,
                }
            }
        }
        let mut vectors = Vec::new();
        for half in texts.chunks(texts.len().div_ceil(2)) {
            vectors.extend(match self.request(prefix, half) {
                Err(failure) if failure.may_be_too_large => self.embed_in_parts(prefix, half),
                answer => answer,
            }?);
        }
        Ok(vectors)
    }

    fn request(&self, prefix: &str, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        #[derive(Deserialize)]
        struct Answer {
            data: Vec<Item>,
        }
        #[derive(Deserialize)]
        struct Item {
            #[serde(default)]
            index: usize,
            embedding: Vec<f32>,
        }
        let input: Vec<String> = texts.iter().map(|text| format!("{prefix}{text}")).collect();
        let reply = self.server.post(&json!({ "model": self.model, "input": input }))?;
        let answer =
            serde_json::from_str::<Answer>(&reply.body).ok().filter(|_| reply.status == 200);
        let mut items = answer.ok_or_else(|| self.server.refusal(&reply))?.data;
        items.sort_by_key(|item| item.index);
        let dimensions = items.first().map_or(0, |item| item.embedding.len());
        let unit = |item: Item| {
            let length = item.embedding.iter().map(|value| value * value).sum::<f32>().sqrt();
            let is_sound = length.is_normal()
                && item.embedding.len() == dimensions
                && dimensions <= MOST_DIMENSIONS;
            is_sound.then(|| item.embedding.iter().map(|value| value / length).collect())
        };
        let vectors = items
            .into_iter()
            .map(unit)
            .collect::<Option<Vec<_>>>()
            .filter(|vectors| vectors.len() == texts.len());
        let why = || {
            format!("it did not give one vector of at most {MOST_DIMENSIONS} numbers for each text")
        };
        vectors.ok_or_else(|| Failure::permanent(why(), SERVICE.if_broken))
    }
}

impl fmt::Display for HostedEmbedder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.model, self.server.host)
    }
}
