//! Working out what a commit makes of an archive, and staging that.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::archive::{self, Archive, Label};
use super::catalog::Stored;
use super::commit::{Archived, Commit, Input, Resume, Status};
use super::held::Held;
use super::identity::{Said, TurnId, split_calls};
use super::merge::Merged;
use super::progress::Progress;
use super::target::Target;
use super::turn_log::TurnLog;
use super::{Reflected, Transcript, locate, open};
use crate::error::Result;
use crate::markdown::conflict;
use crate::markdown::conversation::{Role, Turn};
use crate::memory::echo::{Echo, Heard};
use crate::store::Store;
use crate::store::walk::IGNORE_FILE;
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;
use crate::{secrets, shelf};

/// An archive as it will be.
pub(super) struct Plan {
    pub archived: Archived,
    pub turns: Vec<Turn>,
    pub project: Option<String>,
    /// What the archive and its memories inherit from the transcript.
    pub privacy: Privacy,
    pub log: TurnLog,
    pub progress: Progress,
    /// Whether the archive is not where its log last saw it.
    has_moved: bool,
    old: Option<Vec<u8>>,
    /// `None` if it is unchanged.
    new: Option<Vec<u8>>,
    held: Held,
    /// The new turns that are not held already.
    to_hold: Vec<(TurnId, Turn)>,
    /// The open file whose turns it takes in.
    open: Option<Archive>,
}

impl Plan {
    pub fn new(
        store: &Store,
        input: &Input,
        options: &Commit,
        resume: Option<&Resume>,
    ) -> Result<Self> {
        let transcript = match input {
            Input::Transcript(transcript) => Some(transcript),
            Input::Session(_) => None,
        };
        let target = Target::find(store, input, options, resume.is_some_and(|it| it.was_archived))?;
        let held = Held::read(store, &target.id)?;
        let (Merged { mut log, added, mut taken, .. }, already_held) =
            merge(store, &target, &held, transcript, resume)?;
        let Target { id, date, address, usual, archive: old, is_copy, original, open } = target;
        let has_moved = log.places.last().is_some_and(|last| *last != address);
        log.places.retain(|place| *place != address);
        log.places.push(address.clone());

        let new_turns = added.len();
        let mut turns = old.as_ref().map(|old| old.turns.clone()).unwrap_or_default();
        turns.extend(added);
        mark_forgotten(store, &mut turns, new_turns);
        let given = options.project.as_ref().map(|name| secrets::redact(name).0.into_owned());
        let project =
            old.as_ref().and_then(|it| it.fields.text("project")).map(str::to_owned).or(given);
        let captured = match &old {
            Some(old) if new_turns == 0 => old.captured,
            _ => log.entries.len(),
        };
        let branch =
            transcript.and_then(|it| it.branch.clone()).or_else(|| current_branch(store, &turns));
        let label = Label {
            id: &id,
            date,
            client: transcript.and_then(|it| it.client),
            project: project.as_deref(),
            branch: branch.as_deref(),
            captured,
        };
        let (status, new) = match &old {
            _ if new_turns == 0 => (Status::Unchanged, None),
            None => (Status::Created, Some(archive::create(&label, &turns))),
            Some(old) => (Status::Updated, Some(old.extended(&label, &turns))),
        };
        archive::check_size(store, &id, new.as_ref().map_or(0, Vec::len))?;

        let source = transcript.and_then(|it| it.path.as_ref());
        let mut privacy = source.map(|path| Privacy::of(store, path)).unwrap_or_default();
        // Whoever asks for a commit means git to have it.
        privacy.is_ignored &= !options.git_commit;
        for archive in old.iter().chain(&original) {
            privacy = privacy.and(Privacy::given_to(store, &archive.address));
        }
        Ok(Self {
            progress: Progress::new(&log.address, &address, &usual),
            has_moved: has_moved && old.is_some(),
            archived: Archived { id, address, status, turns: turns.len(), new_turns, captured },
            turns,
            project,
            privacy,
            log,
            old: old.map(|old| old.bytes),
            new,
            held,
            to_hold: taken.split_off(already_held),
            open: open.filter(|_| !is_copy),
        })
    }

    /// Whether it would change an archive that has an unresolved merge conflict.
    pub fn meets_conflict(&self) -> bool {
        let old = self.old.as_ref().filter(|_| self.new.is_some());
        old.is_some_and(|old| !conflict::find(&String::from_utf8_lossy(old)).is_empty())
    }

    /// Stages the archive and its log.
    pub fn stage(&self, tx: &mut Transaction) -> Result<()> {
        let (store, address) = (tx.store(), &self.archived.address);
        follow_track_setting(tx, address)?;
        if let Some(new) = &self.new {
            tx.expect(address, self.old.as_deref());
            tx.write(address, new.clone())?;
            tx.restrict(address, self.privacy)?;
        }
        if self.new.is_some() || self.has_moved {
            tx.write(&self.log.address, self.log.render())?;
            tx.restrict(&self.log.address, self.privacy)?;
        }
        if self.archived.status == Status::Created {
            self.progress.clear(tx)?;
            if self.log.address == TurnLog::address(store, &self.archived.id) {
                Reflected::read(store, &self.archived.id).clear(tx)?;
            }
        }
        if let Some(open) = &self.open {
            tx.expect(&open.address, Some(&open.bytes));
            tx.remove(&open.address)?;
        }
        if let Some(operation) = git_operation(store) {
            tracing::debug!(operation, "holding a copy of the new turns, in case git is aborted");
            return self.hold(tx);
        }
        for id in Held::ids(store) {
            let is_whole =
                |stored: Stored| stored.open.is_none() && stored.merged().added.is_empty();
            if id == self.archived.id
                || Stored::read(store, &id).ok().flatten().is_some_and(is_whole)
            {
                tx.remove(&Held::read(store, &id)?.address)?;
            }
        }
        Ok(())
    }

    /// Stages a copy of the new turns where git cannot reach it.
    pub fn hold(&self, tx: &mut Transaction) -> Result<()> {
        self.held.add(tx, &self.to_hold)
    }

    /// The number of the last turn that an extraction has read.
    pub fn read_through(&self, store: &Store) -> u32 {
        // A checkout may have put a shorter archive in place since.
        let archived = self.turns[..self.turns.len() - self.archived.new_turns].last();
        archived.map_or(0, |turn| turn.number.min(self.progress.read(store)))
    }
}

/// Adds to the target all that is waiting for it, and then the transcript. Also returns how many
/// of the turns that it took were held.
fn merge<'a>(
    store: &Store,
    target: &'a Target,
    held: &Held,
    transcript: Option<&Transcript>,
    resume: Option<&Resume>,
) -> Result<(Merged<'a>, usize)> {
    // Asked to, viking archives a deleted conversation anew. A hook was not asked.
    let log = match target.archive.is_some() || (resume.is_some() && held.turns.is_empty()) {
        true => TurnLog::read(store, target.log(store))?,
        false => TurnLog::empty(target.log(store)),
    };
    let mut merged = Merged::new(target.archive.as_ref(), log);
    if let Some(original) = &target.original {
        let copied = split_calls(&original.turns);
        merged.add(&copied.iter().map(Said::as_archived).collect::<Vec<_>>(), 0);
    }
    merged.add_new(&held.said());
    let already_held = merged.taken.len();
    target.open.iter().for_each(|open| open::merge(open, &mut merged));
    if let Some(transcript) = transcript {
        merged.add(&transcript.said(), resume.map_or(0, |it| transcript.turns_up_to(it.lines)));
    }
    Ok((merged, already_held))
}

/// The branch that is checked out, if `turns` are recent enough to have been held on it.
fn current_branch(store: &Store, turns: &[Turn]) -> Option<String> {
    let lately = TimeZone::UTC.to_datetime(Timestamp::now() - SignedDuration::from_hours(12));
    if turns.iter().filter_map(|turn| turn.time).max().is_some_and(|last| last < lately) {
        return None;
    }
    store.project_branch().map(|name| secrets::redact(&name).0.into_owned())
}

/// What git is in the middle of, such as a merge.
pub(super) fn git_operation(store: &Store) -> Option<&'static str> {
    store.repository().ok()?.operation()
}

/// Lists as forgotten those of the last `count` turns that state a forgotten value, or that answer
/// such a turn with one of its names.
fn mark_forgotten(store: &Store, turns: &mut [Turn], count: usize) {
    let marks = if count == 0 { return } else { shelf::forgotten_by_user(store) };
    for at in turns.len() - count..turns.len() {
        let (turn, earlier) = (&turns[at], &turns[..at]);
        let is_answer = || {
            let asked =
                earlier.iter().rfind(|it| it.role == Role::User).filter(|it| it.is_forgotten);
            asked.is_some_and(|asked| Echo::of(&asked.text).is_named_in(&Heard::new(&turn.text)))
        };
        if marks.is_forgotten(&turn.text) || (turn.role == Role::Assistant && is_answer()) {
            tracing::debug!(
                turn = turn.number,
                "archived as forgotten, since it repeats such a value"
            );
            turns[at].is_forgotten = true;
        }
    }
}

/// Follows `sessions.track`, with an ignore file for git and one that overrules it for viking.
fn follow_track_setting(tx: &mut Transaction, archive: &Address) -> Result<()> {
    const NOTE: &str = "# Written by viking, because sessions.track is false in viking.toml.";
    let store = tx.store();
    let (folder, track) = (locate::folder(store), store.config().sessions.track);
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
            tx.add_lines(&address, &[NOTE, rule])?;
        } else if store.read_text(&address).is_ok_and(|text| text.lines().eq([NOTE, rule])) {
            tx.remove(&address)?;
        }
    }
    Ok(())
}
