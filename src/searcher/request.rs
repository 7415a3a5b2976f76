//! What to look for, and how.

use serde::{Deserialize, Serialize};

use super::Signal;
use crate::index::Freshness;
use crate::store::config::Strategy;
use crate::store::filter::Filter;
use crate::store::layout::Type;

/// Which evidence ranks the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Hybrid if the model is on this machine and there are vectors, and else keyword.
    #[default]
    Auto,
    /// The query's words.
    Keyword,
    /// The query's meaning. Downloads the model if need be.
    Vector,
    /// Both. Downloads the model if need be.
    Hybrid,
}

/// One query of a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Plain text.
    pub query: String,
    /// The only type of file that can answer it, if there is one.
    #[serde(rename = "type", default)]
    pub kind: Option<Type>,
}

impl Question {
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), kind: None }
    }
}

/// A search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// With several, a result's score is its best.
    #[doc(hidden)]
    pub questions: Vec<Question>,
    /// Which evidence to use.
    pub mode: Mode,
    /// Which files may be returned.
    pub filter: Filter,
    /// Leave out what scores lower, from 0 to 1.
    pub min_score: Option<f32>,
    /// Embed everything first, downloading the model if need be.
    pub wait: bool,
    /// Reorder the best results with a cross-encoder, downloading it if need be.
    pub rerank: bool,
    /// What "today" and "last week" in a query count from, in place of the clock.
    #[doc(hidden)]
    pub now: Option<jiff::ZonedDateTime>,
    /// Favour what was read or changed lately, whatever the store's settings say.
    #[doc(hidden)]
    pub usage: bool,
    /// How many passages of one file a search may return, if more than one.
    #[doc(hidden)]
    pub per_file: usize,
    /// In place of the store's setting.
    #[doc(hidden)]
    pub strategy: Option<Strategy>,
    #[doc(hidden)]
    pub explain: bool,
    #[doc(hidden)]
    pub freshness: Freshness,
    /// Signals to leave out, to measure what they add.
    #[doc(hidden)]
    pub without: Vec<Signal>,
    /// Rank with the vectors that there are, however few are missing.
    #[doc(hidden)]
    pub leave_backlog: bool,
}

impl Request {
    /// A search for `query` with the default settings.
    pub fn new(query: impl Into<String>) -> Self {
        Self { questions: vec![Question::new(query)], ..Self::default() }
    }

    /// Whether the model must be had, and not only used if it is there.
    pub(super) fn needs_model(&self) -> bool {
        self.mode != Mode::Keyword && (self.wait || self.mode != Mode::Auto)
    }
}
