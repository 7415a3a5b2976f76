//! `context`: the most evidence that fits a budget, as one block of text for a prompt.

mod block;
mod draw;
mod packer;
mod profile;

use serde::Serialize;
use tracing::debug;

pub use self::block::{CLOSE, OPEN, Section};
use self::packer::Packer;
use super::small_talk::is_small_talk;
use crate::error::Result;
use crate::layers::Layer;
use crate::markdown::Lines;
use crate::searcher::explain::{Explanation, Reason};
use crate::searcher::{Grain, Mode, Notes, Question, Ranker, Request, Searcher, SourceId};
use crate::uri::Address;

/// How many passages are considered for each hundred tokens of budget, and at least.
const CANDIDATES_PER_HUNDRED: usize = 8;
const LEAST_CANDIDATES: usize = 40;
/// A passage needs this share of the best score. Up to here, evidence recall does not fall.
const WORTH_SHOWING: f32 = 0.5;

/// What to put in a block, beside the answer to the request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContextOptions {
    /// The most tokens that the block may take, headers and delimiters included.
    pub budget: usize,
    /// Lead with the user's profile and preferences.
    pub profile: bool,
    /// What the reader has already, from [`Entry::passages`].
    #[doc(hidden)]
    pub given: Vec<u64>,
    /// A line to open the block with.
    #[doc(hidden)]
    pub preface: Option<&'static str>,
    /// The caller's own sections, which get their room first, in this order.
    #[doc(hidden)]
    pub before: Vec<Section>,
    #[doc(hidden)]
    pub after: Vec<Section>,
}

impl ContextOptions {
    /// A block of at most `budget` tokens, with nothing but the answer.
    pub fn new(budget: usize) -> Self {
        let (given, before, after) = Default::default();
        Self { budget, profile: false, given, preface: None, before, after }
    }
}

/// What an entry shows of its file, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    /// Only where it is.
    Address,
    /// A sentence or two about it.
    Abstract,
    /// Its outline.
    Overview,
    /// Some of its text.
    Passage,
    /// Some turns of a conversation.
    Turns,
    /// All of its text.
    File,
}

/// One header of a block, and the text under it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The file.
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// The layer that the text is from.
    pub layer: Layer,
    /// How much of the file is shown.
    pub form: Form,
    /// The lines that the text stands for. For turns, from the first one shown to the last.
    pub lines: Lines,
    /// What follows the address in the header: a title and heading, or a date.
    pub label: String,
    /// The text, before it is escaped for the block.
    pub text: String,
    /// From 0 to 1, and comparable between queries.
    pub score: f32,
    /// The lines of the file's unresolved merge conflicts, if it has any. The label says so too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Lines>,
    #[doc(hidden)]
    #[serde(skip)]
    pub source: SourceId,
    /// A hash of each passage in it, or of its summary.
    #[doc(hidden)]
    #[serde(skip)]
    pub passages: Vec<u64>,
}

/// The evidence for a query, packed for a prompt.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Context {
    /// What the block holds, in its order.
    pub results: Vec<Entry>,
    /// Whether relevant text was left out for lack of room.
    pub truncated: bool,
    /// The block; empty if nothing is relevant.
    pub text: String,
    /// Its estimated size.
    pub tokens: usize,
    /// The most that it could have taken.
    pub budget: usize,
    /// The mode that answered.
    pub mode: Mode,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Explanation>,
}

impl Searcher {
    /// The most evidence for `request` that fits a budget, as one block of text for a prompt.
    ///
    /// ```
    /// use viking::{ContextOptions, Environment, Location, Request, Searcher, Store};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let folder = scratch.path().to_owned();
    /// std::fs::write(folder.join("deploys.md"), "# Deploys\n\nDeploys go out on Friday.\n")?;
    /// let store = Store::open(&Location::At(folder.clone()), Environment::new(folder, |_| None))?;
    /// let searcher = Searcher::new(store);
    ///
    /// let context = searcher.context(&Request::new("deploys"), &ContextOptions::new(200))?;
    /// assert_eq!(
    ///     context.text,
    ///     "<viking-context>\n§ deploys.md:1-3 Deploys\nDeploys go out on Friday.\n</viking-context>\n",
    /// );
    /// assert_eq!(searcher.context(&Request::new("otters"), &ContextOptions::new(200))?.text, "");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn context(&self, request: &Request, options: &ContextOptions) -> Result<Context> {
        self.rank(request, |ranker| {
            let context = pack(ranker, &request.questions, options)?;
            ranker.record(context.results.is_empty());
            Ok(context)
        })
    }

    /// A block with no query: the profile and the caller's sections. It opens no index, so it is as
    /// quick in a large store that has never been searched as in any other.
    #[doc(hidden)]
    pub fn briefing(&self, options: &ContextOptions) -> Result<Context> {
        let sources = self.current_sources()?;
        let notes = Notes::new(&sources);
        let mut packer = Packer::new(&notes, options);
        if options.profile {
            packer.add_profile(profile::choose(&notes, &[]), false);
        }
        Ok(packer.finish(Mode::Keyword))
    }
}

pub(super) fn pack(
    ranker: &Ranker,
    questions: &[Question],
    options: &ContextOptions,
) -> Result<Context> {
    let request = ranker.request;
    let has_subject = |question: &&Question| !is_small_talk(&question.query);
    let serious: Vec<Question> = questions.iter().filter(has_subject).cloned().collect();
    // A stated minimum replaces viking's own judgement of what is worth answering.
    let is_idle = serious.is_empty() && request.min_score.is_none();
    let asked =
        if serious.is_empty() && (!is_idle || request.explain) { questions } else { &serious };
    let count = LEAST_CANDIDATES.max(options.budget / 100 * CANDIDATES_PER_HUNDRED);
    let mut found = ranker.gather(asked, Grain::Passages, count)?;

    let mut packer = Packer::new(&found.notes, options);
    let best = found.candidates.iter().find(|it| found.is_answered[it.source]).map(|it| it.score);
    if options.profile {
        let profile = profile::choose(&found.notes, &request.filter.excluded);
        packer.add_profile(profile, best.is_some() && !is_idle);
    }
    let mut wanted = Vec::new();
    for candidate in &found.candidates {
        let reason = match request.min_score {
            _ if is_idle => Some(Reason::SmallTalk),
            Some(least) => (candidate.score < least).then_some(Reason::BelowMinScore),
            None if !found.is_answered[candidate.source] => Some(Reason::BelowMinScore),
            None => {
                best.filter(|it| candidate.score < it * WORTH_SHOWING).map(|_| Reason::Outranked)
            }
        };
        let is_withheld = || {
            let is_memory = crate::shelf::is_memory_place(&candidate.address);
            is_memory
                && found
                    .notes
                    .get(candidate.source, &candidate.address)
                    .is_some_and(|it| it.standing.withheld)
        };
        match reason.or_else(|| is_withheld().then_some(Reason::Withheld)) {
            Some(reason) => found.trace.leave_out(candidate, reason),
            None => wanted.push(candidate),
        }
    }
    let relevant = wanted.len();
    packer.add_all(wanted, &mut found.trace);
    let context = packer.finish(ranker.mode);
    if context.results.is_empty() {
        let why = match found.candidates.first() {
            _ if is_idle => "the query only steers the conversation".to_owned(),
            None => "nothing matches".to_owned(),
            Some(best) if relevant == 0 => {
                format!("the best match, {}, scores only {:.2}", best.address, best.score)
            }
            Some(_) if context.truncated => "nothing fits the budget".to_owned(),
            Some(_) => "all that is relevant has been given already, or was forgotten".to_owned(),
        };
        debug!("the context is empty, because {why}");
    }
    Ok(Context { explain: found.trace.finish("pack"), ..context })
}
