//! Finding a model on disk, and downloading it when it is not there.

mod cache;
mod download;
mod remote;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::cache::RepoCache;
use super::ModelSource;
use super::files::{MODULES, ModelFiles, OPTIONAL, REQUIRED, TOKENIZER_CONFIG};
use super::recipe;
use crate::error::{Code, Error, Result};
use crate::report::Reporter;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// Long enough for a mirror to fetch a file that it does not hold yet.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Where models are kept and where they come from.
#[derive(Clone)]
pub struct Hub {
    /// The `hub` folder that huggingface_hub uses too.
    pub cache: PathBuf,
    /// The server's base URL.
    pub endpoint: String,
    /// Sent to `endpoint`, and to no other server.
    pub token: Option<String>,
    /// Whether downloading is forbidden.
    pub offline: bool,
    /// The folder for packed weights and such, which are rebuilt when missing or damaged.
    pub derived: PathBuf,
    /// How long a server that has accepted the connection may stay silent.
    pub timeout: Duration,
}

impl Hub {
    /// Reads huggingface_hub's environment variables through `var`. An empty one counts as unset.
    pub fn from_vars(var: impl Fn(&str) -> Option<String>, home: &Path) -> Self {
        let text = |names: &[&str]| {
            let values = names.iter().filter_map(|name| var(name));
            values.map(|value| value.trim().to_owned()).find(|value| !value.is_empty())
        };
        let path = |names: &[&str]| {
            let path = PathBuf::from(text(names)?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| home.join(rest)))
        };
        let root = path(&["HF_HOME"]).unwrap_or_else(|| {
            path(&["XDG_CACHE_HOME"]).unwrap_or_else(|| home.join(".cache")).join("huggingface")
        });
        let assets = path(&["HF_ASSETS_CACHE", "HUGGINGFACE_ASSETS_CACHE"]);
        let is_true = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
        let seconds = text(&["HF_HUB_DOWNLOAD_TIMEOUT"]).and_then(|text| text.parse::<u32>().ok());
        Self {
            cache: path(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]).unwrap_or(root.join("hub")),
            endpoint: text(&["HF_ENDPOINT"]).unwrap_or(DEFAULT_ENDPOINT.to_owned()),
            token: text(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]),
            offline: text(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"]).is_some_and(is_true),
            derived: assets.unwrap_or(root.join("assets")).join("viking"),
            timeout: seconds.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into())),
        }
    }

    /// The model's files, or `None` if they are not all downloaded. Never uses the network.
    pub fn locate(&self, source: &ModelSource) -> Result<Option<ModelFiles>> {
        let folder = match source {
            ModelSource::Folder(folder) => Some(model_folder(folder)?),
            ModelSource::Hub(repo) => self.snapshot(&RepoCache::new(&self.cache, repo)),
        };
        folder.map(|folder| ModelFiles::open(source, folder, &self.derived)).transpose()
    }

    /// The model's files, downloaded first if need be.
    pub fn fetch(&self, source: &ModelSource, reporter: &Reporter) -> Result<ModelFiles> {
        let folder = match source {
            ModelSource::Folder(folder) => model_folder(folder)?,
            ModelSource::Hub(repo) => match self.snapshot(&RepoCache::new(&self.cache, repo)) {
                Some(folder) => folder,
                None if self.offline => {
                    return Err(Error::new(
                        Code::Model,
                        format!("the model {repo} is not downloaded, and viking is offline"),
                        "run `viking index` once without --offline or HF_HUB_OFFLINE",
                    ));
                }
                None => download::download(self, repo, reporter)?,
            },
        };
        ModelFiles::open(source, folder, &self.derived)
    }

    /// The folder of the cached revision, if it can be used as it is.
    fn snapshot(&self, cache: &RepoCache) -> Option<PathBuf> {
        let commit = cache.main()?;
        let folder = cache.snapshot(&commit);
        let has = |name: &&str| folder.join(name).is_file();
        // Another program may have fetched the weights without the pooling settings, and vectors
        // made without them would be wrong. Offline, what is there is all there can be.
        let is_settled = |name: &&str| has(name) || cache.is_absent(&commit, name) || self.offline;
        // Earlier releases did not fetch the tokenizer's config, and most models do not need it.
        let knows_limit =
            || is_settled(&TOKENIZER_CONFIG) || !has(&MODULES) || recipe::states_limit(&folder);
        let is_whole = REQUIRED.iter().all(has) && OPTIONAL.iter().all(is_settled) && knows_limit();
        if !is_whole {
            tracing::debug!(folder = %folder.display(), "the cached model lacks a file");
        }
        is_whole.then_some(folder)
    }
}

fn model_folder(folder: &Path) -> Result<PathBuf> {
    let why = match REQUIRED.into_iter().find(|name| !folder.join(name).is_file()) {
        None => return Ok(folder.to_owned()),
        Some(name) if folder.is_dir() => format!("it has no {name}"),
        Some(_) => "there is no such folder".to_owned(),
    };
    Err(Error::new(
        Code::Model,
        format!("cannot load a model from {}: {why}", folder.display()),
        format!("name a folder that holds {}", REQUIRED.join(", ")),
    ))
}

impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cache, endpoint, token, offline, derived, timeout } = self;
        f.debug_struct("Hub")
            .field("cache", cache)
            .field("endpoint", endpoint)
            .field("token", &token.as_ref().map(|_| "hidden"))
            .field("offline", offline)
            .field("derived", derived)
            .field("timeout", timeout)
            .finish()
    }
}
