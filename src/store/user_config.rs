//! The user's own configuration: the only file that may name a command, an endpoint or a path
//! outside a store.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;

use super::config;
use super::layout::Id;
use crate::error::Result;
use crate::model::llm::LlmSettings;
use crate::model::{DEFAULT_EMBEDDER, EmbeddingSettings, ModelSource};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserConfig {
    pub user: Option<Id>,
    pub embedding: EmbeddingSettings,
    pub llm: LlmSettings,
    pub hook: HookConfig,
    pub reflect: ReflectConfig,
    pub add: AddConfig,
    /// A command line for each file extension, which prints that kind of file as text.
    converters: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AddConfig {
    /// How long a server may send nothing.
    pub stall_secs: NonZeroU32,
    /// How long a converter may take over one file.
    pub convert_secs: NonZeroU32,
}

impl Default for AddConfig {
    /// A converter may be transcribing an hour of speech on a CPU.
    fn default() -> Self {
        const {
            Self {
                stall_secs: NonZeroU32::new(20).unwrap(),
                convert_secs: NonZeroU32::new(3600).unwrap(),
            }
        }
    }
}

/// When a hook extracts memories in the middle of a conversation: once either is reached.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HookConfig {
    pub extract_after_turns: usize,
    pub extract_after_minutes: u32,
}

impl Default for HookConfig {
    /// About three exchanges with their tool calls, so that one call to a model has some context.
    fn default() -> Self {
        Self { extract_after_turns: 10, extract_after_minutes: 10 }
    }
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReflectConfig {
    /// The most that `reflect` sends to a provider and gets from it in a day, in all stores together.
    pub daily_tokens: usize,
    /// What a hook runs in place of its client's usual command line.
    pub command: Option<String>,
}

impl Default for ReflectConfig {
    /// Some forty conversations, or a dozen through a client that adds long instructions of its own.
    fn default() -> Self {
        Self { daily_tokens: 200_000, command: None }
    }
}

impl UserConfig {
    pub(super) fn load(path: &Path) -> Result<Self> {
        config::parse(path, &config::read_text(path)?)
    }

    /// The command for files with this extension, which may be written with a dot and in any case.
    pub(crate) fn converter(&self, extension: &str) -> Option<&str> {
        let is_it = |key: &str| key.trim_start_matches('.').to_lowercase() == extension;
        self.converters.iter().find(|(key, _)| is_it(key)).map(|(_, line)| line.as_str())
    }

    /// The user's model for this machine, or the default one. A relative folder starts from `config_folder`.
    pub(super) fn embedding_model(
        &self,
        config_folder: &Path,
        home: Option<&Path>,
    ) -> Result<ModelSource> {
        let name = self
            .embedding
            .model
            .as_deref()
            .filter(|_| self.embedding.url.is_none())
            .unwrap_or(DEFAULT_EMBEDDER);
        match name.strip_prefix("~/").zip(home) {
            Some((rest, home)) => Ok(ModelSource::Folder(home.join(rest))),
            None if name.starts_with('.') || Path::new(name).is_absolute() => {
                Ok(ModelSource::Folder(config_folder.join(name)))
            }
            None => name.parse().map(ModelSource::Hub),
        }
    }
}
