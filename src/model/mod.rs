//! Embedding and reranking models: finding them, downloading them and running them on the CPU.
//!
//! A [`Hub`] turns a [`ModelSource`] into [`ModelFiles`], from which an [`Embedder`] or a
//! [`Reranker`] loads. Only [`Hub::fetch`] uses the network. Loading is cheap enough to do in
//! every process, because whatever takes time is done once and kept in the derived folder.

mod checkpoint;
mod config;
mod derived;
mod embedder;
mod encoder;
mod files;
mod fused;
mod hosted;
mod hub;
pub mod llm;
mod machine;
mod recipe;
mod remote;
mod reranker;
mod source;
mod stock;
#[cfg(test)]
mod tests;
mod tokenizer;

pub use self::embedder::{Divided, Embedded, Embedder, measure_baseline};
pub use self::files::ModelFiles;
pub use self::hosted::{EmbeddingSettings, HostedEmbedder};
pub use self::hub::Hub;
pub use self::reranker::Reranker;
pub use self::source::{ModelSource, RepoId};

/// The embedding model used unless the config names another.
pub const DEFAULT_EMBEDDER: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// The cross-encoder used unless the config names another.
pub const DEFAULT_RERANKER: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";
