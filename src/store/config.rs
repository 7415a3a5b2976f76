//! `viking.toml`: the settings that a store shares through git.
//!
//! A clone is data, so nothing here names a command, a URL or a file outside the store. Those
//! belong in [`super::user_config`].

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::rules::{DoctorConfig, NoteType};
use super::{CONFIG_FILE, Store};
use crate::error::{Code, Error, Result, is_gone};
use crate::markdown::{self, LineIndex, Lines};
use crate::model::ModelSource;
use crate::terms::Language;
use crate::uri::Address;

/// The version of the stored formats that this release writes, and the newest it reads.
pub const FORMAT: u32 = 1;

/// The largest configuration or ignore file. Compiled, its patterns can take 500 times as much.
pub(super) const MAX_SETTINGS_KIB: u64 = 256;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    format: Option<u32>,
    pub index: IndexConfig,
    pub embedding: EmbeddingConfig,
    pub search: SearchConfig,
    pub doctor: DoctorConfig,
    pub types: BTreeMap<String, NoteType>,
    pub sessions: SessionsConfig,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SessionsConfig {
    /// Whether git sees the archives. `search` sees them either way.
    pub track: bool,
    pub tool_results: bool,
    pub subagents: bool,
}

impl Default for SessionsConfig {
    fn default() -> Self {
        Self { track: true, tool_results: false, subagents: false }
    }
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IndexConfig {
    /// Files to search as plain text, beside markdown.
    pub include: Globs,
    pub max_file_mb: u64,
    pub language: Language,
}

impl Default for IndexConfig {
    fn default() -> Self {
        Self { include: Globs::default(), max_file_mb: 16, language: Language::English }
    }
}

impl IndexConfig {
    pub fn max_file_bytes(&self) -> u64 {
        self.max_file_mb << 20
    }

    /// The most line ends and punctuation that a file may have; see [`markdown::limits::marks`].
    pub fn max_marks(&self) -> u64 {
        self.max_file_mb * 250_000
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EmbeddingConfig {
    pub model: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchConfig {
    pub keyword_weight: f32,
    pub vector_weight: f32,
    pub vector_index: VectorIndex,
    pub strategy: Strategy,
    /// In a hierarchical search, the share of a score that comes from the folder above.
    pub parent_weight: f32,
    /// Whether what was read or changed lately is favoured, and by what share of a score.
    pub usage: bool,
    pub usage_weight: f32,
}

impl Default for SearchConfig {
    fn default() -> Self {
        Self {
            keyword_weight: 1.0,
            vector_weight: 1.0,
            vector_index: VectorIndex::Auto,
            strategy: Strategy::Flat,
            parent_weight: 0.5,
            usage: false,
            usage_weight: 0.2,
        }
    }
}

/// How a search goes through the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Every file is ranked.
    Flat,
    /// Promising folders are opened first, and the rest may never be.
    Hierarchical,
}

/// How the nearest vectors are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VectorIndex {
    Auto,
    Scan,
    Forest,
}

/// Patterns as in `.gitignore`: one without a slash matches a name at any depth, and one that
/// matches a folder matches all that is in it. Case is ignored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(GlobSet);

impl Globs {
    pub fn matches(&self, address: &Address) -> bool {
        !self.0.is_empty() && self.0.is_match(address.as_str())
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in &patterns {
            let pattern = pattern.trim_end_matches('/');
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            for below in ["", "/**"] {
                let glob = format!("{anywhere}{pattern}{below}");
                set.add(
                    GlobBuilder::new(&glob)
                        .literal_separator(true)
                        .case_insensitive(true)
                        .build()?,
                );
            }
        }
        set.build().map(Self)
    }
}

impl Config {
    /// Reads the file, or gives the defaults if there is none.
    pub(super) fn load(path: &Path) -> Result<Self> {
        if path.is_symlink() {
            return Err(invalid(path, "it is a symbolic link", "replace it with a regular file"));
        }
        Self::from_text(path, &read_text(path)?)
    }

    /// `path` is only for messages.
    pub(crate) fn from_text(path: &Path, text: &str) -> Result<Self> {
        // A newer store may hold keys that this release does not know, so its version comes first.
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        if let Some(format) =
            parse::<Version>(path, text)?.format.filter(|&format| format != FORMAT)
        {
            let hint = if format > FORMAT { "upgrade viking" } else { "set `format = 1`" };
            return Err(invalid(
                path,
                format!("it has format {format}, and this viking reads format {FORMAT}"),
                hint,
            ));
        }
        let config: Self = parse(path, text)?;
        let search = &config.search;
        within(path, "index.max_file_mb", config.index.max_file_mb, 1..=256)?;
        within(path, "search.keyword_weight", search.keyword_weight, 0.0..=100.0)?;
        within(path, "search.vector_weight", search.vector_weight, 0.0..=100.0)?;
        within(path, "search.parent_weight", search.parent_weight, 0.0..=1.0)?;
        within(path, "search.usage_weight", search.usage_weight, 0.0..=1.0)?;
        if search.keyword_weight + search.vector_weight == 0.0 {
            return Err(invalid(
                path,
                "both search weights are 0",
                "make at least one of them positive",
            ));
        }
        Ok(config)
    }

    /// The declared type of this name, in any case, with its name as declared.
    pub fn note_type(&self, name: &str) -> Option<(&str, &NoteType)> {
        let mut types = self.types.iter().map(|(name, schema)| (name.as_str(), schema));
        types.find(|(declared, _)| declared.to_lowercase() == name.to_lowercase())
    }

    /// The format that the store declares.
    pub fn format(&self) -> u32 {
        self.format.unwrap_or(FORMAT)
    }
}

/// A model that the store's own settings name: one on the hub, or a folder inside the store.
pub(super) fn model_in_store(name: &str, store: &Store) -> Result<ModelSource> {
    if !name.starts_with(['.', '/', '~']) {
        return name.parse().map(ModelSource::Hub);
    }
    let inside = name.strip_prefix("./").and_then(|path| Address::root().resolve(path).ok());
    let Some(folder) = inside else {
        let hint =
            format!("name a folder outside the store in {}", store.env().config_file.display());
        return Err(invalid(
            Path::new(CONFIG_FILE),
            format!("the model {name} is not inside the store"),
            hint,
        ));
    };
    store.refuse_links(&folder)?;
    let path = store.path(&folder);
    if let Some(link) =
        walkdir::WalkDir::new(&path).into_iter().flatten().find(|entry| entry.path_is_symlink())
    {
        return Err(invalid(
            link.path(),
            "it is a symbolic link",
            "copy the model's files into the store",
        ));
    }
    Ok(ModelSource::Folder(path))
}

/// A configuration file's text; empty if there is no such file.
pub(super) fn read_text(path: &Path) -> Result<String> {
    match fs::metadata(path) {
        Err(error) if is_gone(&error) => Ok(String::new()),
        Ok(file) if !file.is_file() || file.len() > MAX_SETTINGS_KIB << 10 => {
            let why = format!("it is not a regular file of at most {MAX_SETTINGS_KIB} KiB");
            Err(invalid(path, why, "replace it"))
        }
        _ => fs::read(path)
            .map(|bytes| markdown::decode(&bytes))
            .map_err(|error| Error::io("read", path.display(), &error)),
    }
}

pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let lines = LineIndex::new(text);
        let line = lines.line_at(error.span().map_or(0, |span| span.start));
        let message = format!(
            "{}:{line}: {}",
            path.display(),
            error.message().replace("unknown field", "unknown key")
        );
        // What a word processor or a web page puts in place of a space or a quote is hard to see.
        let is_lookalike =
            |c: &char| (c.is_whitespace() && !c.is_ascii()) || "“”‘’\u{200b}".contains(*c);
        let hint = match lines.slice(Lines::new(line, line)).chars().find(is_lookalike) {
            Some(c) => format!("that line has U+{:04X}; type plain spaces and quotes", c as u32),
            None => "correct or remove that line".to_owned(),
        };
        Error::new(Code::Config, message, hint)
    })
}

pub(super) fn within<T: PartialOrd + Display>(
    path: &Path,
    key: &str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<()> {
    if allowed.contains(&value) {
        return Ok(());
    }
    let hint = format!("use a value from {} to {}", allowed.start(), allowed.end());
    Err(invalid(path, format!("`{key} = {value}` is out of range"), hint))
}

fn invalid(path: &Path, why: impl Display, hint: impl Into<String>) -> Error {
    Error::new(Code::Config, format!("cannot use {}: {why}", path.display()), hint)
}
