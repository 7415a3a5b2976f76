//! A model that is on disk: its files, their identity and the errors that name them.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use memmap2::Mmap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::derived::{Body, Derived};
use super::recipe::Recipe;
use super::{DEFAULT_EMBEDDER, ModelSource, machine};
use crate::error::{Code, Error, IoContext, Result};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const MODULES: &str = "modules.json";
pub const POOLING: &str = "1_Pooling/config.json";
pub const LIMITS: &str = "sentence_bert_config.json";
pub const PROMPTS: &str = "config_sentence_transformers.json";

/// What every model has.
pub const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
/// What sentence-transformers adds.
pub const OPTIONAL: [&str; 4] = [MODULES, POOLING, LIMITS, PROMPTS];

/// A model's files, all present.
#[derive(Clone, Debug)]
pub struct ModelFiles {
    source: ModelSource,
    folder: PathBuf,
    derived: Derived,
    /// A hash of the required files, which are all that packing reads.
    contents: u64,
    pub(super) recipe: Recipe,
}

impl ModelFiles {
    pub(super) fn open(source: &ModelSource, folder: PathBuf, derived: &Path) -> Result<Self> {
        let derived = Derived::new(derived);
        let source = source.clone();
        let mut files = Self { source, folder, derived, contents: 0, recipe: Recipe::default() };
        files.contents = hash_contents(&files)?;
        files.recipe = Recipe::read(&files)?;
        Ok(files)
    }

    /// Identifies the vectors that this model gives, wherever its files are.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.contents.to_le_bytes());
        self.recipe.hash_into(&mut hasher);
        hasher.digest()
    }

    pub fn source(&self) -> &ModelSource {
        &self.source
    }

    /// The folder that holds `config.json` and the rest.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The derived file of the given kind, which must follow from the required files alone.
    pub(super) fn derive<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        build: impl FnOnce() -> Result<(T, Vec<u8>)>,
    ) -> Result<(T, Body)> {
        self.derived.get_or_build(&format!("{:016x}.{kind}", self.contents), self.contents, build)
    }

    /// A number measured on the model's vectors, kept so that it is measured once.
    pub(super) fn measure(&self, kind: &str, measure: impl FnOnce() -> Result<f32>) -> Result<f32> {
        let fingerprint = self.fingerprint();
        let name = format!("{fingerprint:016x}.{kind}");
        Ok(self.derived.get_or_build(&name, fingerprint, || Ok((measure()?, Vec::new())))?.0)
    }

    pub(super) fn map_weights(&self) -> Result<Mmap> {
        map(&self.folder.join(WEIGHTS))
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        fs::read(&path).at("read", &path)
    }

    pub(super) fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(&self.read(name)?).map_err(|why| self.damaged(name, why))
    }

    /// An optional file's contents, or the default if the model has no such file.
    pub(super) fn json_or_default<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        match fs::metadata(self.folder.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            _ => self.json(name),
        }
    }

    pub(super) fn damaged(&self, name: &str, why: impl Display) -> Error {
        let hint = match (&self.source, self.folder.ancestors().nth(2)) {
            (ModelSource::Hub(_), Some(repo)) => {
                format!("delete {} and run `viking index` to download it again", repo.display())
            }
            _ => "replace the file with a good copy, or choose another model".to_owned(),
        };
        Error::new(Code::Model, format!("cannot use {name} of {}: {why}", self.source), hint)
    }

    pub(super) fn unsupported(&self, why: impl Display) -> Error {
        unsupported(&self.source, why)
    }
}

/// The error for a model that is whole, but of a kind that cannot be run.
pub fn unsupported(model: impl Display, why: impl Display) -> Error {
    Error::new(
        Code::Model,
        format!("cannot run the model {model}: {why}"),
        format!("choose a BERT, RoBERTa or DistilBERT model, such as {DEFAULT_EMBEDDER}"),
    )
}

fn map(path: &Path) -> Result<Mmap> {
    File::open(path).and_then(|file| machine::map(&file)).at("read", path)
}

/// Hashes the required files. They are read only when their sizes or times have changed.
fn hash_contents(files: &ModelFiles) -> Result<u64> {
    let ModelFiles { folder, derived, .. } = files;
    let paths = REQUIRED.map(|name| folder.join(name));
    let mut stamps = Xxh3::new();
    for path in &paths {
        stamp(path, &mut stamps).at("read", path)?;
    }
    let absolute = std::path::absolute(folder).at("find", folder)?;
    let name = format!("{:016x}.contents", xxh3_64(absolute.as_os_str().as_encoded_bytes()));
    let (hash, _) = derived.get_or_build(&name, stamps.digest(), || {
        let mut hasher = Xxh3::new();
        for (name, path) in REQUIRED.into_iter().zip(&paths) {
            let bytes = map(path)?;
            if !is_as_named(path, &bytes) {
                return Err(files.damaged(name, "it has changed since it was downloaded"));
            }
            hasher.update(&xxh3_64(&bytes).to_le_bytes());
        }
        Ok((hasher.digest(), Vec::new()))
    })?;
    Ok(hash)
}

/// The hub's cache links a large file to a blob named by its SHA-256. Nothing else would show that
/// weights of the right size are garbled.
fn is_as_named(path: &Path, bytes: &[u8]) -> bool {
    let blob = fs::read_link(path).unwrap_or_default();
    let name = blob.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let hex = |byte: &u8| format!("{byte:02x}");
    let is_hashed = name.len() == 64 && blob.parent().is_some_and(|blobs| blobs.ends_with("blobs"));
    !is_hashed
        || name.eq_ignore_ascii_case(&Sha256::digest(bytes).iter().map(hex).collect::<String>())
}

fn stamp(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    hasher.update(&metadata.len().to_le_bytes());
    hasher.update(&modified.as_nanos().to_le_bytes());
    // A fine-tuned copy has the same size, and an archive can give it the same time.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        hasher.update(bytemuck::bytes_of(&[metadata.ctime(), metadata.ctime_nsec()]));
        hasher.update(&metadata.ino().to_le_bytes());
    }
    Ok(())
}
