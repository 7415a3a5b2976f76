//! Committing a conversation: archive what is new, then extract from what has not been read yet.
//!
//! How far extraction has come is kept in `.viking-local/`, apart from the archive, so that a
//! failed or skipped extraction is simply picked up by the next commit.

use jiff::ZonedDateTime;
use serde::Serialize;

use super::archive::{self, Label};
use super::catalog::{self, Session};
use super::{SessionId, Transcript, open};
use crate::error::{Code, Error, Result};
use crate::hash::short_hash;
use crate::layers;
use crate::markdown::conversation::Turn;
use crate::memory::{self, Conversation, Decision};
use crate::store::files::line_ending;
use crate::store::layout::Area;
use crate::store::repository::Repository;
use crate::store::walk::IGNORE_FILE;
use crate::store::{LOCAL_DIR, Store};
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

/// An archive as it will be.
struct Plan {
    archived: Archived,
    turns: Vec<Turn>,
    project: Option<String>,
    /// The new content, unless it is unchanged.
    text: Option<String>,
}

/// Archives a conversation and turns what it says into memories.
pub fn commit(store: &Store, input: &Input, options: &Commit) -> Result<Committed> {
    store.require_deliberate_root()?;
    let mut done = Committed::default();
    if let Input::Transcript(transcript) = input {
        if transcript.turns.is_empty() {
            return Ok(done);
        }
        done.redacted = transcript.redacted;
        done.malformed_lines = transcript.faults.iter().map(|(line, _)| *line).collect();
        done.unknown_records = transcript.unknown_records;
    }
    let repository = options.git_commit.then(|| Repository::of(store)).transpose()?;
    let lock = if options.dry_run { None } else { Some(store.lock()?) };
    let plan = plan(store, input, options)?;
    let address = &plan.archived.address;
    let mut changed = if options.dry_run { Vec::new() } else { write(store, &plan, input)? };
    // A model may take minutes, and other writers need not wait for it.
    drop(lock);

    let conversation = conversation(store, &plan, options);
    let proposed = propose(store, &conversation, &options.extractor).map_err(|error| {
        if options.dry_run {
            return error;
        }
        let hint = format!(
            "{}; the conversation is archived at {}, so run the command again",
            error.hint,
            store.show(address)
        );
        Error { hint, ..error }
    })?;
    if let Some(candidates) = proposed {
        let _lock = if options.dry_run { None } else { Some(store.lock()?) };
        let learned = memory::learn(store, &conversation, candidates, options.dry_run)?;
        (done.results, done.redacted) = (learned.decisions, done.redacted + learned.redacted);
        changed.extend(learned.changed);
        if let Some(last) =
            plan.turns.last().filter(|_| !options.dry_run && !conversation.unread().is_empty())
        {
            store.write(&progress_file(address), format!("{}\n", last.number).as_bytes())?;
        }
    }
    if let Some(repository) = repository.filter(|_| !options.dry_run) {
        // The memories of an earlier run whose git commit failed belong in this one.
        changed.extend(memory::drawn_from(store, address));
        changed.push(address.clone());
        done.commit =
            repository.commit_only(&changed, &format!("Remember session {}", plan.archived.id))?;
    }
    Ok(Committed { session: Some(plan.archived), ..done })
}

/// The prompt with which the calling agent can extract memories itself. Nothing is written.
pub fn prompt(store: &Store, input: &Input, options: &Commit) -> Result<String> {
    let plan = plan(store, input, options)?;
    let mut conversation = conversation(store, &plan, options);
    if conversation.unread().is_empty() {
        conversation.read_through = 0;
    }
    Ok(memory::prompt_for_agent(store, &conversation))
}

fn propose(
    store: &Store,
    conversation: &Conversation,
    extractor: &Extractor,
) -> Result<Option<Vec<memory::Candidate>>> {
    let model = match extractor {
        Extractor::None => return Ok(None),
        Extractor::Answer(answer) => {
            return memory::read_answer(store, answer, conversation).map(Some);
        }
        Extractor::Builtin => None,
        Extractor::Auto => store.language_model()?,
        Extractor::Llm => Some(store.required_language_model()?),
    };
    match model {
        Some(model) => memory::ask_model(store, &model, conversation).map(Some),
        None => Ok(Some(memory::extract(conversation))),
    }
}

fn conversation<'a>(store: &Store, plan: &'a Plan, options: &'a Commit) -> Conversation<'a> {
    let Archived { id, address, status, .. } = &plan.archived;
    let starts_over = options.reextract || *status == Status::Created;
    let progress = store.read_text(&progress_file(address)).ok().filter(|_| !starts_over);
    // A checkout may have put a shorter archive in place since.
    let archived_before = plan.turns[..plan.turns.len() - plan.archived.new_turns].last();
    let read_through = progress.and_then(|text| text.trim().parse().ok()).unwrap_or(0);
    Conversation {
        id: id.as_str(),
        address,
        project: plan.project.as_deref(),
        turns: &plan.turns,
        read_through: read_through.min(archived_before.map_or(0, |turn| turn.number)),
        user_names: memory::user_names(store, options.speaker.as_deref(), &plan.turns),
    }
}

fn progress_file(archive: &Address) -> Address {
    Address::root().join(LOCAL_DIR).join("extracted").join(&short_hash(archive.as_str(), 16))
}

fn plan(store: &Store, input: &Input, options: &Commit) -> Result<Plan> {
    let stored;
    let (id, said, client) = match input {
        Input::Transcript(transcript) => {
            (options.id.clone().or(transcript.id.clone()), &transcript.turns, transcript.client)
        }
        Input::Session(id) => {
            stored = catalog::find(store, id.as_str())?;
            (Some(id.clone()), &stored.turns, None)
        }
    };
    if said.is_empty() {
        let hint = "add one with `viking session append ID TEXT`";
        return Err(Error::new(Code::InvalidInput, "the session has no turns", hint));
    }
    let date = said
        .iter()
        .find_map(|turn| turn.time)
        .map_or_else(|| ZonedDateTime::now().date(), |time| time.date());
    let is_named = id.is_some();
    let id = id.unwrap_or_else(|| derived_id(store, said, options.to.as_ref()));
    let address = match &options.to {
        Some(to) => destination(store, to, &id)?,
        None => catalog::archive_of(store, &id).unwrap_or_else(|| {
            let month = format!("{:04}-{:02}", date.year(), date.month());
            catalog::folder(store).join(&month).join(&id.file_name())
        }),
    };
    let old = Session::read(store, &address)?;
    let own_id = old.as_ref().map_or(id.clone(), |old| SessionId::from_foreign(&old.about.id));
    if is_named && own_id != id && address.stem() != id.as_str() {
        let message = format!("{} holds the session {own_id}, not {id}", store.show(&address));
        return Err(Error::new(Code::Conflict, message, "choose another --to"));
    }
    let project =
        old.as_ref().and_then(|old| old.about.project.clone()).or(options.project.clone());
    let date = old.as_ref().and_then(|old| old.about.date).unwrap_or(date);
    let label = Label { id: &own_id, date, client, project: project.as_deref() };
    let (mut turns, old_text) = old.map_or((Vec::new(), None), |old| (old.turns, Some(old.text)));
    let kept = turns.len();
    turns.extend(archive::missing(&turns, said));
    let (status, text) = match old_text {
        None => (Status::Created, Some(archive::create(&label, &turns))),
        Some(_) if turns.len() == kept => (Status::Unchanged, None),
        Some(old) => (Status::Updated, Some(archive::extend(&old, &label, &turns, kept))),
    };
    check_size(store, &own_id, text.as_deref().unwrap_or_default())?;
    let archived =
        Archived { id: own_id, address, status, turns: turns.len(), new_turns: turns.len() - kept };
    Ok(Plan { archived, turns, project, text })
}

/// An archive that the index would skip is refused, since it could be neither searched nor added to.
pub(super) fn check_size(store: &Store, id: &SessionId, text: &str) -> Result<()> {
    let limits = &store.config().index;
    if text.len() as u64 <= limits.max_file_bytes() {
        return Ok(());
    }
    let size = text.len().div_ceil(1 << 20);
    Err(Error::new(
        Code::TooLarge,
        format!(
            "the archive of {id} would be {size} MB, and index.max_file_mb is {}",
            limits.max_file_mb
        ),
        "raise index.max_file_mb in viking.toml, or commit the transcript in parts with their own --id",
    ))
}

/// The id of a transcript that has none. Its first half is the same for every copy, and finds the
/// archive again; its second half parts conversations that only open alike, across clones too.
fn derived_id(store: &Store, said: &[Turn], to: Option<&Address>) -> SessionId {
    let keys: Vec<u64> = archive::keys(said).collect();
    let opening = format!(
        "{}-",
        short_hash(&format!("{:x} {}", keys[0], said[0].time.unwrap_or_default()), 8)
    );
    let mut alike = store.notes_under(to.unwrap_or(&catalog::folder(store)));
    alike.retain(|address| address.stem().starts_with(&opening));
    let is_copy = |address: &&Address| {
        let archived = Session::read(store, address).ok().flatten();
        archived
            .is_some_and(|old| archive::keys(&old.turns).zip(&keys).all(|(old, new)| old == *new))
    };
    let whole = || {
        opening.clone()
            + &short_hash(&keys.iter().map(|key| format!("{key:x}")).collect::<String>(), 6)
    };
    SessionId::from_foreign(
        &alike.iter().find(is_copy).map_or_else(whole, |copy| copy.stem().to_owned()),
    )
}

fn destination(store: &Store, to: &Address, id: &SessionId) -> Result<Address> {
    let address = if to.is_markdown() { to.clone() } else { to.join(&id.file_name()) };
    if matches!(Area::of(&address), Some(Area::UserMemories { .. } | Area::AgentMemories { .. })) {
        return Err(Error::usage(
            format!(
                "{} is for memories, and --to says where the conversation is archived",
                store.show(to)
            ),
            "leave --to out; memories go to their categories by themselves, under --user and --agent",
        ));
    }
    Ok(address)
}

/// Writes the archive and returns what changed. The caller holds the lock.
fn write(store: &Store, plan: &Plan, input: &Input) -> Result<Vec<Address>> {
    let address = &plan.archived.address;
    keep_out_of_git(store, address)?;
    let mut changed = Vec::new();
    if let Some(text) = &plan.text {
        if plan.archived.status == Status::Created && store.path(&progress_file(address)).exists() {
            store.remove(&progress_file(address))?;
        }
        match line_ending(&store.read_existing(address)?.unwrap_or_default()) {
            "\n" => store.write(address, text.as_bytes())?,
            ending => store.write(address, text.replace('\n', ending).as_bytes())?,
        }
        let sidecars = layers::refresh(store, std::slice::from_ref(address))?;
        changed.extend(sidecars.into_iter().map(|sidecar| sidecar.address));
    }
    // Archived elsewhere, the conversation could not be found by its id again.
    if let Input::Session(id) = input
        && catalog::archive_of(store, id).as_ref() == Some(address)
        && store.path(&open::address(store, id)).exists()
    {
        store.remove(&open::address(store, id))?;
    }
    Ok(changed)
}

/// Follows `sessions.track`, with an ignore file for git and one that overrules it for viking.
fn keep_out_of_git(store: &Store, archive: &Address) -> Result<()> {
    const NOTE: &str = "# Written by viking, because sessions.track is false in viking.toml.";
    let (folder, track) = (catalog::folder(store), store.config().sessions.track);
    if !folder.contains(archive) {
        if !track {
            store
                .reporter()
                .warn(format!("sessions.track does not keep {} out of git", store.show(archive)));
        }
        return Ok(());
    }
    for (name, rule) in [(IGNORE_FILE, "![!.]*"), (".gitignore", "*")] {
        let address = folder.join(name);
        if !track {
            store.add_lines(&address, &[NOTE, rule])?;
        } else if store.read_text(&address).is_ok_and(|text| text.lines().eq([NOTE, rule])) {
            store.remove(&address)?;
        }
    }
    Ok(())
}
