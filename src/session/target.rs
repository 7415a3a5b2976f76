//! Which archive a commit goes to, and what is there already.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::archive::Archive;
use super::catalog::Stored;
use super::commit::{Commit, Input};
use super::derived_id::derived_id;
use super::progress::Progress;
use super::turn_log::TurnLog;
use super::{SessionId, Transcript, locate};
use crate::error::{Code, Error, Result};
use crate::markdown::conversation::Turn;
use crate::secrets;
use crate::store::Store;
use crate::store::layout::Area;
use crate::uri::Address;

pub(super) struct Target {
    pub id: SessionId,
    /// The day of the first turn.
    pub date: Date,
    pub address: Address,
    /// Where a new archive goes unless `--to` says otherwise.
    pub usual: Address,
    /// What is at `address`.
    pub archive: Option<Archive>,
    /// Whether the conversation has another archive, and `--to` asks for a second.
    pub is_copy: bool,
    /// That other archive, if its turns are what is committed.
    pub original: Option<Archive>,
    /// The open file, if its turns are.
    pub open: Option<Archive>,
}

impl Target {
    /// `was_archived` says that the conversation has had an archive, so one that is not found at
    /// once is worth looking for.
    pub fn find(
        store: &Store,
        input: &Input,
        options: &Commit,
        was_archived: bool,
    ) -> Result<Self> {
        let mut target = match input {
            Input::Transcript(transcript) => {
                Self::of_transcript(store, transcript, options, was_archived)?
            }
            Input::Session(id) => Self::of_session(store, id, options)?,
        };
        let is_named =
            !matches!(input, Input::Transcript(it) if it.id.is_none() && options.id.is_none());
        if let Some(archive) = &target.archive {
            let (id, own_id) = (&target.id, SessionId::from_foreign(archive.name()));
            if is_named && own_id != *id && target.address.stem() != id.as_str() {
                let message =
                    format!("{} holds the session {own_id}, not {id}", store.show(&target.address));
                return Err(Error::new(Code::Conflict, message, "choose another --to"));
            }
            target.id = own_id;
        }
        Ok(target)
    }

    fn of_transcript(
        store: &Store,
        transcript: &Transcript,
        options: &Commit,
        was_archived: bool,
    ) -> Result<Self> {
        let given = options.id.as_ref().map(|id| SessionId::from_foreign(id.as_str()));
        let derived = || derived_id(store, &transcript.said(), options.to.as_ref());
        let id = given.or(transcript.id.clone()).unwrap_or_else(derived);
        let date = first_day(transcript.turns.iter());
        let was_archived =
            was_archived || Progress::was_noted_for(store, &usual_address(store, &id, date));
        let home = locate::locate(store, &id, was_archived);
        let target = Self::new(store, id, date, home.as_ref(), options)?;
        Ok(Self { archive: Archive::read(store, &target.address)?, ..target })
    }

    fn of_session(store: &Store, id: &SessionId, options: &Commit) -> Result<Self> {
        let Stored { id, archive: home, open, held, .. } = Stored::find(store, id.as_str())?;
        let turns = home.iter().chain(&open).flat_map(|file| &file.turns);
        let mut turns = turns.chain(held.turns.iter().map(|(_, turn)| turn)).peekable();
        if turns.peek().is_none() {
            let hint = "add one with `viking session append ID TEXT`";
            return Err(Error::new(Code::InvalidInput, "the session has no turns", hint));
        }
        let target =
            Self::new(store, id, first_day(turns), home.as_ref().map(|it| &it.address), options)?;
        Ok(match home {
            Some(home) if !target.is_copy => Self { archive: Some(home), open, ..target },
            original => {
                Self { archive: Archive::read(store, &target.address)?, original, open, ..target }
            }
        })
    }

    /// `home` is where the conversation is archived now.
    fn new(
        store: &Store,
        id: SessionId,
        date: Date,
        home: Option<&Address>,
        options: &Commit,
    ) -> Result<Self> {
        let usual = usual_address(store, &id, date);
        let address = match &options.to {
            Some(to) => destination(store, to, &id, home)?,
            None => home.unwrap_or(&usual).clone(),
        };
        let is_copy = home.is_some_and(|home| *home != address);
        Ok(Self { id, date, address, usual, archive: None, is_copy, original: None, open: None })
    }

    /// Where the archive's turn log is.
    pub fn log(&self, store: &Store) -> Address {
        let own = TurnLog::address_for_copy(store, &self.id, &self.address);
        if self.is_copy || store.path(&own).exists() {
            own
        } else {
            TurnLog::address(store, &self.id)
        }
    }
}

fn first_day<'a>(mut turns: impl Iterator<Item = &'a Turn>) -> Date {
    turns.find_map(|turn| turn.time).map_or_else(|| ZonedDateTime::now().date(), |time| time.date())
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
    if secrets::find_certain(to.as_str()).next().is_some() {
        return Err(Error::usage("--to has a secret in it", "choose another name"));
    }
    let has_left = !store.path(&address).exists()
        && TurnLog::read(store, TurnLog::address(store, id))?.places.contains(&address);
    Ok(home.filter(|_| has_left).cloned().unwrap_or(address))
}
