//! Memories: one small note each, proposed by an extractor or stated outright, and reconciled with
//! what the store knows already.
//!
//! A visible memory file holds only an active value. Earlier values, candidates and the hashes of
//! removed ones sit in hidden folders (`shelf`), where no listing or search meets them.

mod candidate;
mod category;
mod check;
mod claim;
pub(crate) mod echo;
pub(crate) mod erase;
mod extract;
mod learn;
mod lexicon;
mod note;
mod own_fields;
mod prompt;
mod recall;
mod reconcile;
mod remember;
mod review;
mod share;
mod shelf;
mod words;
mod writer;

pub use self::candidate::{Action, Candidate, Conversation, Decision, user_names};
pub use self::category::Category;
pub use self::check::{duplicates, validate};
pub use self::extract::extract;
pub use self::learn::{Learned, learn};
pub use self::note::{Memory, Status, parse_share};
pub use self::prompt::{ask_model, prompt_for_agent, read_answer};
pub use self::recall::{Recall, recall};
pub use self::remember::{Place, Remember, remember};
pub use self::review::{Conflict, conflicts, pending, promote, reject};
pub use self::share::share;
pub use self::shelf::{drawn_from, forgotten_by_user, hidden_folders, history_folder};

/// Whether a word in lower case may say what a text is about.
pub fn is_content_word(word: &str) -> bool {
    use self::lexicon::{ADVERBS, CHATTER, FUNCTION, HEDGES, INTERJECTIONS};
    [&FUNCTION, &ADVERBS, &INTERJECTIONS, &HEDGES, &CHATTER].iter().all(|class| !class.has(word))
}
