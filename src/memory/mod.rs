//! Changing memories: taking in what an extractor or a person proposes, reconciling it with what the
//! store knows, and reviewing the result. `shelf` reads them.
//!
//! A visible memory file holds only an active value. Earlier values, candidates and the hashes of
//! removed ones sit in hidden folders, where no listing or search meets them.

mod anchors;
pub(crate) mod answer;
mod candidate;
mod check;
pub(crate) mod echo;
pub(crate) mod erase;
pub(crate) mod excerpt;
mod known;
mod learn;
pub(crate) mod prompt;
mod propose;
mod recall;
mod reconcile;
mod remember;
mod retract;
mod review;
mod settle;
mod share;
mod stated;
pub(crate) mod support;
pub(crate) mod writer;

pub use self::candidate::{Action, Candidate, Conversation, Decision, user_names};
pub use self::check::{duplicates, validate};
pub use self::learn::{Learned, learn};
pub use self::propose::{Proposed, propose};
pub use self::recall::{Recall, recall};
pub(crate) use self::reconcile::REVIEW_BELOW;
pub use self::remember::{Place, Remember, amend, can_spread_in, remember};
pub(crate) use self::review::active;
pub use self::review::{Conflict, Evidence, Item, Why, conflicts, pending, review};
pub use self::settle::{confirm, promote, reject, retire};
pub(crate) use self::settle::{keep_both, prevail, reword};
pub use self::share::share;
pub use self::stated::extract;
pub use crate::shelf::{Memory, Status, parse_share};
pub use crate::statement::Category;

/// In UTC, as the times of turns are, since a memory's day decides which of two words is the later.
fn today() -> jiff::civil::Date {
    jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date()
}
