//! Archives: a store, or a part of one, as a single file.

mod export;
mod import;
mod inspect;
mod manifest;
mod ovpack;
pub mod unpack;

pub use self::export::{Exported, export};
pub use self::import::{Import, Imported, Merge, Merged, import};
pub(crate) use self::inspect::inspect;
pub(crate) use self::manifest::is_manifest;
use self::unpack::Limits;

/// What `import` takes, and so the most that `export` writes.
const LIMITS: Limits = Limits { files: 500_000, total_mb: 4096, file_mb: 256 };
