//! `context`: the most evidence that fits a budget, as one block of text for a prompt.

mod block;
mod draw;
mod pack;

use serde::Serialize;

pub use self::block::{CLOSE, OPEN, section};
use self::pack::Packer;
pub use self::pack::fingerprint;
use super::explain::{Explanation, Reason};
use super::gather::Grain;
use super::small_talk::is_small_talk;
use super::{Engine, Mode, Question, Request};
use crate::error::Result;
use crate::layers::Layer;
use crate::markdown::Lines;
use crate::store::Store;
use crate::tokens;
use crate::uri::Address;

/// How many passages are considered for each hundred tokens of budget, and at least.
const CANDIDATES_PER_HUNDRED: usize = 8;
const LEAST_CANDIDATES: usize = 40;
/// A passage needs this share of the best score. Up to here, evidence recall does not fall.
const WORTH_SHOWING: f32 = 0.5;

/// What to put in a block, beside the answer to the request.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The most tokens that the block may take, headers and delimiters included.
    pub budget: usize,
    /// Lead with the user's profile and preferences.
    pub profile: bool,
    /// What the reader has already, from [`Entry::passages`].
    pub given: Vec<u64>,
}

/// What an entry shows of its file, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Address,
    Abstract,
    Overview,
    Passage,
    Turns,
    File,
}

/// One header of the block and the text under it.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub layer: Layer,
    pub form: Form,
    /// For turns, from the first one shown to the last.
    pub lines: Lines,
    /// What follows the address in the header: a title and heading, or a date.
    pub label: String,
    pub text: String,
    pub score: f32,
    /// The [`fingerprint`] of each passage in it, or of its summary.
    #[serde(skip)]
    pub passages: Vec<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Context {
    pub results: Vec<Entry>,
    /// Whether relevant text was left out for lack of room.
    pub truncated: bool,
    /// The block; empty if nothing is relevant.
    pub text: String,
    pub tokens: usize,
    pub budget: usize,
    pub mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Explanation>,
}

pub fn context(store: &Store, request: &Request, options: &Options) -> Result<Context> {
    Engine::with(store, request, |engine| {
        engine
            .context(&request.questions, options)
            .inspect(|context| engine.record(context.results.is_empty()))
    })
}

impl Engine<'_> {
    pub fn context(&self, questions: &[Question], options: &Options) -> Result<Context> {
        let has_subject = |question: &&Question| !is_small_talk(&question.query);
        let serious: Vec<Question> = questions.iter().filter(has_subject).cloned().collect();
        // A stated minimum replaces viking's own judgement of what is worth answering.
        let is_idle = serious.is_empty() && self.request.min_score.is_none();
        let asked = if serious.is_empty() && (!is_idle || self.request.explain) {
            questions
        } else {
            &serious
        };
        let count = LEAST_CANDIDATES.max(options.budget / 100 * CANDIDATES_PER_HUNDRED);
        let mut found = self.gather(asked, Grain::Passages, count)?;

        let mut packer = Packer::new(self, &found.notes, options);
        if options.profile {
            packer.add_profile(found.is_answered && !is_idle)?;
        }
        let best = found.candidates.first().map_or(0.0, |best| best.score);
        let mut wanted = Vec::new();
        for candidate in &found.candidates {
            match self.request.min_score {
                _ if is_idle => found.trace.leave_out(candidate, Reason::SmallTalk),
                Some(least) if candidate.score < least => {
                    found.trace.leave_out(candidate, Reason::BelowMinScore)
                }
                None if !found.is_answered => {
                    found.trace.leave_out(candidate, Reason::BelowMinScore)
                }
                None if candidate.score < best * WORTH_SHOWING => {
                    found.trace.leave_out(candidate, Reason::Outranked)
                }
                _ => wanted.push(candidate),
            }
        }
        packer.add_all(wanted, &mut found.trace);
        let (results, truncated) = packer.finish();
        let text = block::render(self.store, &results);
        let explain = found.trace.finish("pack");
        Ok(Context {
            results,
            truncated,
            tokens: tokens::estimate(&text),
            text,
            budget: options.budget,
            mode: self.mode,
            explain,
        })
    }
}
