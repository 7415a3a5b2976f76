//! Archives: a store, or a part of one, as a single file.

mod export;
mod import;
mod inspect;
mod manifest;
mod merge;
mod ovpack;
mod select;
pub mod unpack;

pub use self::export::{Exported, export};
pub use self::import::{Import, Imported, Merged, import};
pub(crate) use self::manifest::is_manifest;
pub use self::merge::Merge;
use self::unpack::Limits;
#[cfg(any(test, fuzzing))]
pub(crate) use self::{
    inspect::inspect,
    merge::{Outcome, merge},
};

/// What `import` takes, and so the most that `export` writes.
const LIMITS: Limits = Limits { files: 500_000, total_mb: 4096, file_mb: 256 };
