//! Working out what a commit makes of an archive, and staging that.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::archive::{self, Archive, Label};
use super::catalog::Stored;
use super::commit::{Archived, Commit, Input, Resume, Status};
use super::derived_id::derived_id;
use super::held::Held;
use super::identity::{Said, TurnId, split_calls};
use super::merge::Merged;
use super::turn_log::TurnLog;
use super::{SessionId, Transcript, locate, open};
use crate::error::{Code, Error, Result};
use crate::hash::short_hash;
use crate::markdown::conversation::{Role, Turn};
use crate::memory::echo::{Echo, Heard};
use crate::secrets;
use crate::store::layout::Area;
use crate::store::marks::Marks;
use crate::store::walk::IGNORE_FILE;
use crate::store::{LOCAL_DIR, Store};
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;

/// An archive as it will be.
pub(super) struct Plan {
    pub archived: Archived,
    pub turns: Vec<Turn>,
    pub project: Option<String>,
    /// What the archive and its memories inherit from the transcript.
    pub privacy: Privacy,
    pub log: TurnLog,
    /// Where the first release may have noted how far extraction has come.
    old_progress: [Address; 2],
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
        let (transcript, stored) = match input {
            Input::Transcript(transcript) => (Some(transcript), None),
            Input::Session(id) => (None, Some(Stored::find(store, id.as_str())?)),
        };
        let named = match &stored {
            Some(stored) => Some(stored.id.clone()),
            None => options.id.as_ref().map(|id| SessionId::from_foreign(id.as_str())),
        };
        let named = named.or(transcript.and_then(|it| it.id.clone()));
        let said = transcript.map(Transcript::said).unwrap_or_default();
        let id = named.clone().unwrap_or_else(|| derived_id(store, &said, options.to.as_ref()));
        let own_turns = stored.iter().flat_map(|it| it.archive.iter().chain(&it.open));
        let own_turns = own_turns.flat_map(|file| &file.turns);
        let own_turns =
            own_turns.chain(stored.iter().flat_map(|it| &it.held.turns).map(|it| &it.1));
        let mut all = said.iter().map(|it| it.turn).chain(own_turns).peekable();
        if all.peek().is_none() {
            let hint = "add one with `viking session append ID TEXT`";
            return Err(Error::new(Code::InvalidInput, "the session has no turns", hint));
        }
        let date = all
            .find_map(|turn| turn.time)
            .map_or_else(|| ZonedDateTime::now().date(), |it| it.date());

        let usual = usual_address(store, &id, date);
        let (home, open) = stored.map(|it| (it.archive, it.open)).unwrap_or_default();
        let home_address = match (&home, transcript) {
            (Some(home), _) => Some(home.address.clone()),
            (None, None) => None,
            (None, Some(_)) => {
                let was_archived = resume.is_some_and(|it| it.was_archived)
                    || store.path(&progress_file(&usual)).exists();
                locate::locate(store, &id, was_archived)
            }
        };
        let address = match &options.to {
            Some(to) => destination(store, to, &id, home_address.as_ref())?,
            None => home_address.clone().unwrap_or(usual.clone()),
        };
        // A second archive of one conversation starts from the turns of the first.
        let is_copy = home_address.is_some_and(|home| home != address);
        let (old, original) = match home {
            Some(home) if !is_copy => (Some(home), None),
            home => (Archive::read(store, &address)?, home),
        };
        let own_id = old.as_ref().map_or(id.clone(), |old| SessionId::from_foreign(old.name()));
        if named.is_some() && own_id != id && address.stem() != id.as_str() {
            let message = format!("{} holds the session {own_id}, not {id}", store.show(&address));
            return Err(Error::new(Code::Conflict, message, "choose another --to"));
        }

        let held = Held::read(store, &own_id)?;
        let mut log = TurnLog::address_for_copy(store, &own_id, &address);
        if !is_copy && !store.path(&log).exists() {
            log = TurnLog::address(store, &own_id);
        }
        // Asked to, viking archives a deleted conversation anew. A hook was not asked.
        let log = match old.is_some() || (resume.is_some() && held.turns.is_empty()) {
            true => TurnLog::read(store, log)?,
            false => TurnLog::empty(log),
        };
        let mut merged = Merged::new(old.as_ref(), log);
        let copied = split_calls(original.iter().flat_map(|it| &it.turns));
        if !copied.is_empty() {
            merged.add(&copied.iter().map(Said::as_archived).collect::<Vec<_>>(), 0);
        }
        if !held.turns.is_empty() {
            merged.add_new(&held.said());
        }
        let already_held = merged.taken.len();
        open.iter().for_each(|open| open::merge(open, &mut merged));
        if let Some(transcript) = transcript {
            merged.add(&said, resume.map_or(0, |it| transcript.turns_up_to(it.lines)));
        }
        let Merged { mut log, added, mut taken, .. } = merged;
        if log.places.last() != Some(&address) {
            log.places.retain(|place| *place != address);
            log.places.push(address.clone());
        }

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
        let label = Label {
            id: &own_id,
            date,
            client: transcript.and_then(|it| it.client),
            project: project.as_deref(),
            captured,
        };
        let (status, new) = match &old {
            _ if new_turns == 0 => (Status::Unchanged, None),
            None => (Status::Created, Some(archive::create(&label, &turns))),
            Some(old) => (Status::Updated, Some(old.extended(&label, &turns))),
        };
        archive::check_size(store, &own_id, new.as_ref().map_or(0, Vec::len))?;

        let source = transcript.and_then(|it| it.path.as_ref());
        let mut privacy = source.map(|path| Privacy::of(store, path)).unwrap_or_default();
        // Whoever asks for a commit means git to have it.
        privacy.is_ignored &= !options.git_commit;
        for archive in old.iter().chain(&original) {
            privacy = privacy.and(Privacy::given_to(store, &archive.address));
        }
        Ok(Self {
            old_progress: [progress_file(&address), progress_file(&usual)],
            archived: Archived {
                id: own_id,
                address,
                status,
                turns: turns.len(),
                new_turns,
                captured,
            },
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

    /// Stages the archive and its log.
    pub fn stage(&self, tx: &mut Transaction) -> Result<()> {
        let (store, address) = (tx.store(), &self.archived.address);
        follow_track_setting(tx, address)?;
        if let Some(new) = &self.new {
            tx.expect(address, self.old.as_deref());
            tx.write(address, new.clone())?;
            tx.write(&self.log.address, self.log.render())?;
            for file in [address, &self.log.address] {
                tx.restrict(file, self.privacy)?;
            }
        }
        if self.archived.status == Status::Created {
            self.progress_files().try_for_each(|file| tx.remove(&file))?;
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

    /// The files that may say how far extraction has come, with the one that is written first.
    fn progress_files(&self) -> impl Iterator<Item = Address> {
        [progress_file(&self.log.address)].into_iter().chain(self.old_progress.clone())
    }

    /// The number of the last turn that an extraction has read.
    pub fn read_through(&self, store: &Store) -> u32 {
        let noted = self.progress_files().find_map(|file| store.read_text(&file).ok());
        // A checkout may have put a shorter archive in place since.
        let archived = self.turns[..self.turns.len() - self.archived.new_turns].last();
        let noted = noted.and_then(|text| text.trim().parse().ok()).unwrap_or(0);
        archived.map_or(0, |turn| turn.number).min(noted)
    }

    pub fn stage_progress(&self, tx: &mut Transaction, read_through: u32) -> Result<()> {
        tx.write(&progress_file(&self.log.address), format!("{read_through}\n"))
    }
}

/// What git is in the middle of, such as a merge.
pub(super) fn git_operation(store: &Store) -> Option<&'static str> {
    store.repository().ok()?.operation()
}

fn progress_file(key: &Address) -> Address {
    Address::root().join(LOCAL_DIR).join("extracted").join(&short_hash(key.as_str(), 16))
}

fn usual_address(store: &Store, id: &SessionId, date: Date) -> Address {
    let month = format!("{:04}-{:02}", date.year(), date.month());
    locate::folder(store).join(&month).join(&id.file_name())
}

/// Where `--to` puts the archive. One that was put there before and has been moved is at `home`.
fn destination(
    store: &Store,
    to: &Address,
    id: &SessionId,
    home: Option<&Address>,
) -> Result<Address> {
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
    let has_left = !store.path(&address).exists()
        && TurnLog::read(store, TurnLog::address(store, id))?.places.contains(&address);
    Ok(home.filter(|_| has_left).cloned().unwrap_or(address))
}

/// Lists as forgotten those of the last `count` turns that state a forgotten value, or that answer
/// such a turn with one of its names.
fn mark_forgotten(store: &Store, turns: &mut [Turn], count: usize) {
    let marks = if count == 0 { return } else { Marks::forgotten(store) };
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
