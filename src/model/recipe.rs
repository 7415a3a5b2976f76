//! How a text becomes a vector around the encoder: prefixes, length limit and pooling, as
//! sentence-transformers' files set them.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

use super::ModelSource;
use super::encoder::DEFAULT_MAX_TOKENS;
use super::files::{LIMITS, MODULES, ModelFiles, POOLING, PROMPTS, TOKENIZER_CONFIG};
use crate::error::Result;

/// Everything beside the weights and the tokenizer that shapes a vector.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub query_prefix: String,
    pub passage_prefix: String,
    pub lowercase: bool,
    pub max_tokens: Option<usize>,
    pub pooling: Pooling,
}

/// How the tokens' states become one vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pooling {
    #[default]
    Mean,
    /// The state of the first token, `[CLS]`.
    First,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prompts {
    prompts: HashMap<String, Option<String>>,
    default_prompt_name: Option<String>,
}

impl Recipe {
    pub fn read(files: &ModelFiles) -> Result<Self> {
        for Module { class } in files.json_or_default::<Vec<Module>>(MODULES)? {
            let name = class.rsplit('.').next().unwrap_or(&class);
            if !["Transformer", "Pooling", "Normalize"].contains(&name) {
                return Err(files.unsupported(format!("it has a {name:?} module")));
            }
        }
        let limits: Limits = files.json_or_default(LIMITS)?;
        let prompts: Prompts = files.json_or_default(PROMPTS)?;
        let pooling: Value = files.json_or_default(POOLING)?;

        let query = prompts.first_of(&["query"]);
        let passage = prompts.first_of(&["document", "passage", "corpus"]);
        let (query, passage) = match (query, passage) {
            ("", "") => prefixes_by_name(name_of(files.source()).unwrap_or_default()),
            prefixes => prefixes,
        };
        if pooling["include_prompt"] == false && (query, passage) != ("", "") {
            return Err(files.unsupported("it leaves its prompts out of the pooling"));
        }
        Ok(Self {
            query_prefix: query.to_owned(),
            passage_prefix: passage.to_owned(),
            lowercase: limits.do_lower_case,
            max_tokens: limits.max_seq_length.or_else(|| tokenizer_limit(files)),
            pooling: Pooling::of(&pooling).map_err(|why| files.unsupported(why))?,
        })
    }

    /// Feeds every field to `hasher`, in a form that is the same on every machine.
    pub fn hash_into(&self, hasher: &mut Xxh3) {
        let Self { query_prefix, passage_prefix, lowercase, max_tokens, pooling } = self;
        for prefix in [query_prefix, passage_prefix] {
            hasher.update(&(prefix.len() as u64).to_le_bytes());
            hasher.update(prefix.as_bytes());
        }
        hasher.update(&max_tokens.map_or(u64::MAX, |limit| limit as u64).to_le_bytes());
        hasher.update(&[u8::from(*lowercase), *pooling as u8]);
    }
}

impl Pooling {
    /// Reads both spellings: `"pooling_mode": "cls"` and `"pooling_mode_cls_token": true`.
    fn of(config: &Value) -> Result<Self, String> {
        let flags = config.as_object().into_iter().flatten().filter(|(_, on)| **on == true);
        let flagged = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        let modes: Vec<&str> = match &config["pooling_mode"] {
            Value::String(mode) => vec![mode],
            Value::Array(modes) => modes.iter().filter_map(Value::as_str).collect(),
            _ => flagged.collect(),
        };
        match modes[..] {
            // The third differs from the mean only in length, which is normalised away.
            [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::First),
            _ => Err(format!("it pools by {modes:?}, not by the mean or the first token")),
        }
    }
}

impl Prompts {
    fn first_of(&self, names: &[&str]) -> &str {
        let names = names.iter().copied().chain(self.default_prompt_name.as_deref());
        let mut prompts = names.filter_map(|name| self.prompts.get(name)?.as_deref());
        prompts.find(|prompt| !prompt.is_empty()).unwrap_or("")
    }
}

/// Whether the model in `folder` has its length limit where older sentence-transformers saved it.
pub fn states_limit(folder: &Path) -> bool {
    let bytes = std::fs::read(folder.join(LIMITS)).unwrap_or_default();
    serde_json::from_slice::<Limits>(&bytes).is_ok_and(|limits| limits.max_seq_length.is_some())
}

/// The limit where current sentence-transformers saves it. A tokenizer that has none says 1e30,
/// and one that says the default keeps the fingerprint that its vectors were stored under.
fn tokenizer_limit(files: &ModelFiles) -> Option<usize> {
    let config: Value = files.json_or_default(TOKENIZER_CONFIG).ok()?;
    let limit = usize::try_from(config["model_max_length"].as_u64()?).ok()?;
    (limit != DEFAULT_MAX_TOKENS && limit < 1 << 20).then_some(limit)
}

/// The query's and the passage's prefix. The e5 models need them but say so only in their README,
/// so the name has to tell.
pub fn prefixes_by_name(name: &str) -> (&'static str, &'static str) {
    let words = || name.rsplit('/').take(1).flat_map(|it| it.split(['-', '_', ':', '.']));
    let has = |wanted: &str| words().any(|word| word.eq_ignore_ascii_case(wanted));
    match (has("e5"), has("instruct")) {
        (true, true) => ("Instruct: Retrieve the passages that answer the query\nQuery: ", ""),
        (true, false) => ("query: ", "passage: "),
        (false, _) => ("", ""),
    }
}

fn name_of(source: &ModelSource) -> Option<&str> {
    match source {
        ModelSource::Hub(repo) => Some(repo.as_str()),
        ModelSource::Folder(folder) => {
            // A snapshot in the hub's cache is named for its commit, two levels below the model.
            let is_snapshot = folder.parent().is_some_and(|parent| parent.ends_with("snapshots"));
            folder.ancestors().nth(if is_snapshot { 2 } else { 0 })?.file_name()?.to_str()
        }
    }
}
