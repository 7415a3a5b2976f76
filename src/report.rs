//! Warnings, hints and progress. The library never prints: it hands these to its caller.

use std::fmt;
use std::sync::Arc;

/// Something worth telling the user that is not the command's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Something was left out or worked around, and the run goes on.
    Warning(String),
    /// A command or flag that would give a better result.
    Hint(String),
    /// How far a long task has come. The task is over when `done == total`.
    Progress { task: Task, done: u64, total: u64 },
}

/// A job long enough to deserve a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Fetching a model, counted in bytes.
    Download,
    /// Indexing keywords, counted in files.
    Index,
    /// Embedding, counted in vectors.
    Embed,
    /// Summarising with a language model, counted in files and folders.
    Summarize,
    /// Reflecting with a language model, counted in tasks.
    Reflect,
    /// Fetching a URL, counted in bytes.
    Fetch,
    /// Reading and converting what is being added, counted in files.
    Add,
    /// Writing many files, into the store or into an archive.
    Write,
}

/// Where events go. The default drops them.
#[derive(Clone, Default)]
pub struct Reporter(Option<Arc<dyn Fn(Event) + Send + Sync>>);

impl Reporter {
    pub fn new(sink: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(sink)))
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.send(Event::Warning(message.into()));
    }

    pub fn hint(&self, message: impl Into<String>) {
        self.send(Event::Hint(message.into()));
    }

    pub fn progress(&self, task: Task, done: u64, total: u64) {
        self.send(Event::Progress { task, done, total });
    }

    pub fn send(&self, event: Event) {
        if let Some(sink) = &self.0 {
            sink(event);
        }
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Reporter")
    }
}
