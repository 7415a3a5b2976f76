//! Conversations: reading transcripts, archiving them, and handing their new turns to `memory`.
//!
//! The archive is written whatever comes of extraction, so nothing that was said depends on an
//! extractor. Text is redacted as it is read, before anything else sees it.
//!
//! Each turn has an id (`identity`), and each archive a log of the ids that it has been given
//! (`turn_log`). So a person can edit or remove a turn, and a later commit leaves it so.

mod archive;
mod catalog;
mod commit;
mod derived_id;
mod held;
mod id;
mod identity;
mod locate;
mod merge;
pub mod open;
mod plan;
mod progress;
mod reflected;
mod summary;
mod target;
mod transcript;
mod turn_log;
mod unlogged;

pub(crate) use self::archive::Archive;
pub use self::catalog::{Listed, Session, State, find, list};
pub(crate) use self::catalog::{captured, waiting_turns};
pub use self::commit::{Archived, Commit, Committed, Extractor, Input, Status, commit, prompt};
pub(crate) use self::commit::{Resume, resume};
pub use self::id::SessionId;
pub(crate) use self::locate::{all_archives, archive_of, head_of};
pub(crate) use self::reflected::{Reflected, each_archive};
pub(crate) use self::summary::Summary;
pub use self::transcript::{MAX_TRANSCRIPT_MB, Transcript, parse_time, read_bounded};
pub(crate) use self::transcript::{mend_surrogates, own_words};
pub(crate) use self::turn_log::turn_logs_in;
