//! Committing a conversation: archive what is new, then extract from what has not been read yet.
//!
//! The archive, its memories and the git commit are one transaction, unless a language model is
//! asked: that may take minutes, so the archive is committed first and the lock let go.

use std::time::Duration;

use serde::Serialize;

use super::plan::{Plan, git_operation};
use super::{Reflected, SessionId, Transcript};
use crate::error::{Code, Error, Result};
use crate::memory::{self, Candidate, Conversation, Decision};
use crate::model::llm::LanguageModel;
use crate::store::Store;
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// What is committed.
pub enum Input {
    Transcript(Transcript),
    /// An open conversation, or an archived one whose extraction is to go on.
    Session(SessionId),
}

/// Who proposes memories.
#[derive(Default)]
pub enum Extractor {
    /// The language model if there is one, or else the built-in rules.
    #[default]
    Auto,
    Builtin,
    Llm,
    /// The calling agent, with its answer to [`prompt`].
    Answer(String),
    /// Nobody for now; a later commit reads these turns.
    None,
}

/// How to commit.
#[derive(Default)]
pub struct Commit {
    /// Takes the place of the transcript's own id.
    pub id: Option<SessionId>,
    /// The archive's file or folder, in place of the user's `sessions/YYYY-MM/`.
    pub to: Option<Address>,
    /// Tags the archive and its memories, in a store that serves several projects.
    pub project: Option<String>,
    /// The name under which the user speaks, if it is not their id.
    pub speaker: Option<String>,
    pub extractor: Extractor,
    /// Reads every turn, also those that an earlier commit read.
    pub reextract: bool,
    pub dry_run: bool,
    pub git_commit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Created,
    Updated,
    Unchanged,
}

/// What became of the archive.
#[derive(Debug, Serialize)]
pub struct Archived {
    pub id: SessionId,
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub status: Status,
    pub turns: usize,
    pub new_turns: usize,
    /// How many entries its turn log has.
    #[serde(skip)]
    pub(crate) captured: usize,
}

/// What a commit did, or would do.
#[derive(Debug, Default, Serialize)]
pub struct Committed {
    pub results: Vec<Decision>,
    pub truncated: bool,
    /// `None` for an empty transcript.
    pub session: Option<Archived>,
    pub redacted: usize,
    pub malformed_lines: Vec<u32>,
    pub unknown_records: usize,
    /// The git commit that was made.
    pub commit: Option<String>,
}

impl Committed {
    /// Keeps `limit` decisions, those that changed the store before those that did not.
    pub fn truncate(&mut self, limit: usize) {
        if self.results.len() > limit {
            self.results.sort_by_key(|decision| decision.action == memory::Action::Skip);
            self.results.truncate(limit);
            self.truncated = true;
        }
    }
}

/// Where a hook's last capture of a conversation left off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Resume {
    pub was_archived: bool,
    /// How many of the transcript's lines it read. Their turns are not archived again, even if the
    /// archive has been deleted.
    pub lines: u32,
    /// How long to wait for other writers; for as long as they take if `None`.
    pub patience: Option<Duration>,
}

/// Archives a conversation and turns what it says into memories.
pub fn commit(store: &Store, input: &Input, options: &Commit) -> Result<Committed> {
    run(store, input, options, None).map(Option::unwrap_or_default)
}

/// The same for a hook. `None` if its patience ran out, and nothing was written.
pub(crate) fn resume(
    store: &Store,
    input: &Input,
    options: &Commit,
    resume: &Resume,
) -> Result<Option<Committed>> {
    run(store, input, options, Some(resume))
}

fn run(
    store: &Store,
    input: &Input,
    options: &Commit,
    resume: Option<&Resume>,
) -> Result<Option<Committed>> {
    store.require_deliberate_root()?;
    let mut done = Committed::default();
    if let Input::Transcript(transcript) = input {
        if transcript.turns.is_empty() {
            return Ok(Some(done));
        }
        done.redacted = transcript.redacted;
        done.malformed_lines = transcript.faults.iter().map(|(line, _)| *line).collect();
        done.unknown_records = transcript.unknown_records;
    }
    if options.git_commit {
        store.repository()?;
    }
    let run = Run::dry_if(options.dry_run);
    let mut tx = match resume.and_then(|it| it.patience) {
        Some(patience) => match Transaction::begin_within(store, patience)? {
            Some(tx) => tx,
            None => return Ok(None),
        },
        None => Transaction::begin(store, run)?,
    };
    let plan = Plan::new(store, input, options, resume)?;
    if plan.turns.is_empty() {
        return Ok(Some(done));
    }
    let subject = format!("Remember session {}", plan.archived.id);
    if options.git_commit
        && git_operation(store).is_some()
        && let Err(refusal) = tx.git_commit(&subject, Vec::new())
    {
        return Err(refuse(tx, &plan, input, refusal));
    }
    if plan.meets_conflict() {
        let message = format!("{} has a merge conflict", store.show(&plan.archived.address));
        let refusal = Error::new(Code::Conflict, message, "resolve it, and run the command again");
        return Err(refuse(tx, &plan, input, refusal));
    }
    plan.stage(&mut tx)?;

    let conversation = conversation(store, &plan, options);
    // The archive and memories of an earlier run whose git commit failed belong in this one.
    let mut for_git = vec![plan.archived.address.clone(), plan.log.address.clone()];
    let model = model(store, &options.extractor);
    let is_by_model =
        matches!((&model, &options.extractor), (Ok(Some(_)), _) | (_, Extractor::Answer(_)));
    let proposed = match model {
        Ok(Some(model)) => {
            for_git.extend(tx.staged().cloned());
            for_git.extend(tx.commit()?.sidecars.into_iter().map(|sidecar| sidecar.address));
            let proposed = memory::prompt::ask_model(store, &model, &conversation).map(Some);
            tx = Transaction::begin(store, run)?;
            proposed
        }
        Ok(None) => propose(store, &conversation, &options.extractor),
        Err(error) => Err(error),
    };
    let proposed = match proposed {
        Ok(proposed) => proposed,
        Err(error) if options.dry_run => return Err(error),
        Err(error) => {
            tx.commit()?;
            let (hint, shown) = (&error.hint, store.show(&plan.archived.address));
            let hint = format!(
                "{hint}; the conversation is archived at {shown}, so run the command again"
            );
            return Err(Error { hint, ..error });
        }
    };
    if let Some(candidates) = proposed {
        let learned = memory::learn(&mut tx, &conversation, candidates, plan.privacy)?;
        (done.results, done.redacted) = (learned.decisions, done.redacted + learned.redacted);
        if let Some(last) = conversation.unread().last() {
            plan.progress.write(&mut tx, last.number)?;
        }
        // With no unread turn, the calling agent's prompt had them all.
        let is_all =
            conversation.unread().is_empty() && matches!(options.extractor, Extractor::Answer(_));
        let read = if is_all { conversation.turns } else { conversation.unread() };
        if let Some((first, last)) = read.first().zip(read.last()).filter(|_| is_by_model) {
            let reflected = Reflected::read(store, &plan.archived.id);
            reflected.add(&mut tx, first.number..=last.number, plan.privacy)?;
        }
    }
    if options.git_commit {
        for_git.extend(crate::shelf::drawn_from(store, &plan.archived.address));
        tx.git_commit(subject, for_git)?;
    }
    done.commit = tx.commit()?.git_commit;
    if plan.privacy.is_ignored && plan.archived.status == Status::Created {
        store
            .reporter()
            .hint("git ignores the transcript, so it ignores the archive and its memories too");
    }
    Ok(Some(Committed { session: Some(plan.archived), ..done }))
}

/// Adds to a `refusal` that waits on git. Turns that came through a pipe have no other copy, so they are held.
fn refuse(mut tx: Transaction, plan: &Plan, input: &Input, refusal: Error) -> Error {
    if tx.is_dry_run() || !matches!(input, Input::Transcript(it) if it.path.is_none()) {
        return refusal;
    }
    let hint = format!(
        "the conversation is kept open; once git is done, run `viking commit-session --id {}`",
        plan.archived.id
    );
    plan.hold(&mut tx).and_then(|()| tx.commit()).err().unwrap_or(Error { hint, ..refusal })
}

/// The prompt with which the calling agent can extract memories itself. Nothing is written.
pub fn prompt(store: &Store, input: &Input, options: &Commit) -> Result<String> {
    let plan = Plan::new(store, input, options, None)?;
    let mut conversation = conversation(store, &plan, options);
    if conversation.unread().is_empty() {
        conversation.read_through = 0;
    }
    Ok(memory::prompt::for_agent(store, &conversation))
}

/// The language model that `extractor` calls for, if any.
fn model(store: &Store, extractor: &Extractor) -> Result<Option<LanguageModel>> {
    match extractor {
        Extractor::Auto => store.language_model(),
        Extractor::Llm => store.required_language_model().map(Some),
        Extractor::Builtin | Extractor::Answer(_) | Extractor::None => Ok(None),
    }
}

/// The candidates of an extractor that needs no model; `None` if nobody is to read the turns.
fn propose(
    store: &Store,
    conversation: &Conversation,
    extractor: &Extractor,
) -> Result<Option<Vec<Candidate>>> {
    match extractor {
        Extractor::None => Ok(None),
        Extractor::Answer(answer) => {
            memory::answer::read_leniently(store, answer, conversation).map(Some)
        }
        _ => Ok(Some(memory::extract(store, conversation))),
    }
}

fn conversation<'a>(store: &Store, plan: &'a Plan, options: &'a Commit) -> Conversation<'a> {
    Conversation {
        id: plan.archived.id.as_str(),
        address: &plan.archived.address,
        project: plan.project.as_deref(),
        turns: &plan.turns,
        read_through: if options.reextract { 0 } else { plan.read_through(store) },
        user_names: memory::user_names(store, options.speaker.as_deref(), &plan.turns),
    }
}
