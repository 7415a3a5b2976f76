//! The one error type. An error names the thing that failed and what to do next.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::Serialize;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of a failure: the `code` that scripts read from `--json` errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// A flag or argument that cannot be used as given.
    Usage,
    /// A file, folder or section that does not exist.
    NotFound,
    /// An address that leaves the store.
    OutsideStore,
    /// A configuration file that cannot be used.
    Config,
    /// Input that cannot be understood.
    InvalidInput,
    /// Input past a stated limit.
    TooLarge,
    /// A change that would overwrite or destroy something.
    Conflict,
    /// The operating system refused a read or a write.
    Io,
    /// The cache is damaged.
    Cache,
    /// A model is missing, unusable or did not answer.
    Model,
    /// A git command failed.
    Git,
    /// A URL could not be fetched.
    Network,
}

/// A failure, worded for the person or agent who ran the command.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// The kind of failure.
    pub code: Code,
    /// What failed, in lower case and without a full stop.
    pub message: String,
    /// What to do next.
    pub hint: String,
}

impl Error {
    #[doc(hidden)]
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    #[doc(hidden)]
    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::Usage, message, hint)
    }

    /// "cannot `verb` `what`", with a hint that suits the operating system's reason.
    #[doc(hidden)]
    pub fn io(verb: &str, what: impl Display, source: &io::Error) -> Self {
        use io::ErrorKind::*;
        let (code, hint) = match source.kind() {
            NotFound | NotADirectory => (Code::NotFound, "check the path"),
            PermissionDenied | ReadOnlyFilesystem => (Code::Io, "check its permissions"),
            StorageFull | QuotaExceeded => (Code::Io, "free some disk space and try again"),
            FileTooLarge => (Code::Io, "raise the limit on file size (`ulimit -f`) and try again"),
            _ => (Code::Io, "check the path and try again"),
        };
        Self::new(code, format!("cannot {verb} {what}: {source}"), hint)
    }
}

/// Names the file in an I/O error: `fs::read(path).at("read", path)?`.
pub trait IoContext<T> {
    /// Turns the error into "cannot `verb` `path`: reason".
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::io(verb, path.display(), &source))
    }
}

/// Whether the error says that nothing is there, as against something that cannot be read.
pub(crate) fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
