//! `context`: the most evidence that fits a budget, as one block of text for a prompt.
//!
//! The searcher finds passages. `said` cuts those of conversations into sentences, `order` ranks them
//! with the passages of notes, and the `packer` tries each with its `support` on the `page`.

mod account;
mod block;
mod distilled;
mod draw;
mod excerpt;
mod latest;
mod matcher;
mod order;
mod packer;
mod page;
mod profile;
mod restraint;
mod said;
mod style;
mod support;
mod written;

use serde::Serialize;
use tracing::debug;

pub use self::block::{CLOSE, OPEN, Section};
use self::matcher::Matcher;
use self::packer::{Judges, Packer};
use self::page::Page;
use super::small_talk::is_small_talk;
use crate::error::Result;
use crate::layers::Layer;
use crate::markdown::Lines;
use crate::markdown::conversation::BRANCH;
use crate::searcher::explain::{Explanation, Reason, Trace};
use crate::searcher::{
    Candidate, Grain, Mode, Notes, Question, Ranker, Request, Searcher, SourceId,
};
use crate::shelf;
use crate::store::filter::Filter;
use crate::uri::Address;

/// How many passages are considered for each hundred tokens of budget, and at least.
const CANDIDATES_PER_HUNDRED: usize = 8;
const LEAST_CANDIDATES: usize = 80;
/// A passage needs this share of the best score. Up to here, evidence recall does not fall.
const WORTH_SHOWING: f32 = 0.5;
/// How many files answer a question about nothing but a period.
const MOST_IN_PERIOD: usize = 8;

/// What to put in a block, beside the answer to the request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContextOptions {
    /// The most tokens that the block may take, headers and delimiters included.
    pub budget: usize,
    /// Lead with the user's profile and preferences.
    pub profile: bool,
    /// Without a query, give an account of the latest work on this branch.
    #[doc(hidden)]
    pub latest_work: bool,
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
        Self { budget, profile: false, latest_work: false, given, preface: None, before, after }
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
    /// Of a conversation: its goal, what was done and what is open.
    Account,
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
    /// A hash of each sentence in it, or of its summary.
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
        let notes = Notes::new(&sources).with_turns_only();
        let mut packer = Packer::new(Page::new(&notes, options));
        if options.latest_work {
            let room = packer.page.room / 2;
            add_latest_work(&mut packer.page, &Filter::default(), false, room);
        }
        if options.profile {
            packer.add_whole(profile::choose(&notes, &[]), false);
            // The profile leads.
            let is_account = |it: &draw::Chosen| matches!(it.summary, Some((Form::Account, _)));
            packer.page.chosen.sort_by_key(is_account);
        }
        Ok(packer.page.finish(Mode::Keyword))
    }
}

/// Says whether there is any.
fn add_latest_work(page: &mut Page, filter: &Filter, or_elsewhere: bool, room: usize) -> bool {
    latest::conversations(page.notes, filter, or_elsewhere).iter().any(|archive| {
        let heading = match archive.note.document.frontmatter.text(BRANCH) {
            Some(branch) => format!("The latest work, on the branch {branch}"),
            None => "The latest work".to_owned(),
        };
        account::add(page, archive, &heading, room)
    })
}

/// The block for a query that names no subject, but asks where the work stands or what happened in
/// a period. `None` for any other, or if the store has nothing of the kind.
fn recap(ranker: &Ranker, query: &str, options: &ContextOptions) -> Result<Option<Context>> {
    let (notes, filter) = (ranker.notes().with_turns_only(), &ranker.request.filter);
    // "Do it today" is an order.
    let asks = if query.len() < 200 { ranker.asks(query)? } else { Vec::new() };
    let bare = asks.into_iter().find(|it| !it.intent.task && is_small_talk(&it.words));
    let period = bare.and_then(|it| it.period);
    if period.is_none() && !account::is_asked_for(query) {
        return Ok(None);
    }
    let mut packer = Packer::new(Page::new(&notes, options));
    if options.profile {
        packer.add_whole(profile::choose(&notes, &filter.excluded), true);
    }
    let Some(period) = period else {
        let room = packer.page.room;
        return Ok(add_latest_work(&mut packer.page, filter, true, room)
            .then(|| packer.page.finish(ranker.mode)));
    };
    let files = ranker.files_in(&period, MOST_IN_PERIOD)?;
    for (at, (source, address)) in files.iter().enumerate() {
        let room = packer.page.room / (files.len() - at).min(4);
        match notes.get(*source, address) {
            Some(archive) if !archive.turns.is_empty() => {
                _ = account::add(&mut packer.page, &archive, "", room)
            }
            _ => packer.add_whole(vec![(*source, address.clone())], at + 1 < files.len()),
        }
    }
    Ok(Some(packer.page.finish(ranker.mode)))
}

pub(super) fn pack(
    ranker: &Ranker,
    questions: &[Question],
    options: &ContextOptions,
) -> Result<Context> {
    if let [Question { query, .. }] = questions
        && let Some(context) = recap(ranker, query, options)?
    {
        let explain = Trace::new(ranker, questions).finish("recap");
        return Ok(Context { explain, ..context });
    }
    let request = ranker.request;
    let has_subject = |question: &&Question| !is_small_talk(&question.query);
    let serious: Vec<Question> = questions.iter().filter(has_subject).cloned().collect();
    // A stated minimum replaces viking's own judgement of what is worth answering.
    let is_idle = serious.is_empty() && request.min_score.is_none();
    let asked =
        if serious.is_empty() && (!is_idle || request.explain) { questions } else { &serious };
    let count = LEAST_CANDIDATES.max(options.budget / 100 * CANDIDATES_PER_HUNDRED);
    let mut found = ranker.gather(asked, Grain::Evidence, count)?;

    let mut wanted: Vec<&Candidate> = found.candidates.iter().collect();
    keep(&mut wanted, &mut found.trace, |candidate| match request.min_score {
        _ if is_idle => Some(Reason::SmallTalk),
        Some(least) => (candidate.score < least).then_some(Reason::BelowMinScore),
        None if candidate.is_preference
            || restraint::may_answer(&found.asked, candidate.source) =>
        {
            None
        }
        None => Some(Reason::BelowMinScore),
    });
    let mut matcher = Matcher::new(&found.asked, &found.notes);
    let turns = wanted.iter().copied().filter(|it| it.is_turn).collect();
    let mut pieces = said::pieces(ranker, &found.notes, &mut matcher, turns, options.budget)?;
    if request.min_score.is_none() {
        let sources = 0..found.notes.sources().count();
        let answers: Vec<bool> =
            sources.map(|it| restraint::answers(&found.asked, it, &pieces)).collect();
        let best = wanted.iter().find(|it| answers[it.source]).map_or(0.0, |it| it.score);
        keep(&mut wanted, &mut found.trace, |candidate| match candidate {
            it if it.is_preference => None,
            it if !answers[it.source] => Some(Reason::BelowMinScore),
            // A turn is judged by its sentences.
            it => (!it.is_turn && it.score < best * WORTH_SHOWING).then_some(Reason::Outranked),
        });
        pieces.retain(|(it, _)| it.is_preference || answers[it.source]);
    }
    keep(&mut wanted, &mut found.trace, |it| {
        let memory =
            shelf::is_memory_place(&it.address).then(|| found.notes.get(it.source, &it.address));
        memory.flatten().is_some_and(|it| it.standing.withheld).then_some(Reason::Withheld)
    });
    let relevant = wanted.len();
    let mut packer = Packer::new(Page::new(&found.notes, options));
    if options.profile {
        packer.add_whole(profile::choose(&found.notes, &request.filter.excluded), relevant > 0);
    }
    let passages = wanted.into_iter().filter(|it| !it.is_turn).collect();
    let offers = order::offers(passages, pieces, &found.notes, &mut matcher, options.budget);
    found.trace.time("sentences");
    packer.add_all(&offers, &mut Judges { ranker, matcher, trace: &mut found.trace })?;
    let context = packer.page.finish(ranker.mode);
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

/// Takes out of `candidates` those that there is a reason to leave out.
fn keep(
    candidates: &mut Vec<&Candidate>,
    trace: &mut Trace,
    reason: impl Fn(&Candidate) -> Option<Reason>,
) {
    candidates.retain(|it| reason(it).inspect(|&reason| trace.leave_out(it, reason)).is_none());
}
