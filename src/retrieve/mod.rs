//! What a [`Searcher`](crate::searcher::Searcher) gives: ranked files for `search`, a packed block
//! for `context`, and measures of both for `eval`.

pub mod context;
pub mod eval;
mod intent;
mod search;
mod small_talk;
mod snippet;

pub use self::intent::follow_conversation;
pub use self::search::{Hit, Hits, search};
