//! Finding the user's conversations, open and archived.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::civil::Date;
use rayon::prelude::*;
use serde::Serialize;

use super::archive::{self, Archive};
use super::held::Held;
use super::merge::Merged;
use super::turn_log::TurnLog;
use super::{SessionId, locate, open};
use crate::error::{Code, Error, Result};
use crate::markdown::conversation::Turn;
use crate::markdown::{Lines, prose};
use crate::store::Store;
use crate::uri::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It has turns that no archive has, or has been begun and has none yet.
    Open,
    Archived,
}

/// What a listing shows of a conversation.
#[derive(Debug, Serialize)]
pub struct Listed {
    pub id: String,
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub status: State,
    pub date: Option<Date>,
    pub title: String,
    pub project: Option<String>,
    pub turns: usize,
}

/// A conversation and all its turns.
#[derive(Debug)]
pub struct Session {
    pub about: Listed,
    pub turns: Vec<Turn>,
}

/// The files that a conversation is kept in. It has at least one.
pub(super) struct Stored {
    pub id: SessionId,
    pub archive: Option<Archive>,
    pub open: Option<Archive>,
    pub held: Held,
    log: TurnLog,
}

impl Stored {
    /// `None` if there is no conversation with this id.
    pub fn read(store: &Store, id: &SessionId) -> Result<Option<Self>> {
        let archive = locate::locate(store, id, false);
        let archive = archive.map(|address| Archive::read(store, &address)).transpose()?.flatten();
        let id = archive.as_ref().map_or(id.clone(), |it| SessionId::from_foreign(it.name()));
        let open = Archive::read(store, &open::address(store, &id))?;
        let held = Held::read(store, &id)?;
        let log = TurnLog::address(store, &id);
        let log = if archive.is_some() { TurnLog::read(store, log)? } else { TurnLog::empty(log) };
        let exists = archive.is_some() || open.is_some() || !held.turns.is_empty();
        Ok(exists.then_some(Self { id, archive, open, held, log }))
    }

    pub fn find(store: &Store, name: &str) -> Result<Self> {
        let hint = "see the ids with `viking session list`, or start one with `viking session new`";
        Self::read(store, &SessionId::from_foreign(name))?
            .ok_or_else(|| Error::new(Code::NotFound, format!("there is no session {name}"), hint))
    }

    /// The archive as a commit would leave it.
    pub fn merged(&self) -> Merged<'_> {
        let mut merged = Merged::new(self.archive.as_ref(), self.log.clone());
        merged.add_new(&self.held.said());
        self.open.iter().for_each(|open| open::merge(open, &mut merged));
        merged
    }

    pub fn into_session(self) -> Session {
        let added = self.merged().added;
        let waiting = self.open.as_ref().map(|open| open.address.clone());
        let waiting = waiting.or((!added.is_empty()).then(|| self.held.address.clone()));
        let is_archived = self.archive.is_some();
        let empty = || Session {
            about: Listed {
                id: self.id.to_string(),
                address: self.held.address,
                status: State::Open,
                date: added.iter().find_map(|turn| turn.time).map(|time| time.date()),
                title: String::new(),
                project: None,
                turns: 0,
            },
            turns: Vec::new(),
        };
        let mut session = self.archive.or(self.open).map_or_else(empty, Session::of);
        if !is_archived {
            session.turns.clear();
        }
        session.turns.extend(added);
        let about = &mut session.about;
        if let Some(address) = waiting {
            (about.address, about.status) = (address, State::Open);
        }
        if about.title.is_empty() {
            about.title = title_of(&session.turns);
        }
        about.turns = session.turns.len();
        session
    }
}

impl Session {
    fn of(archive: Archive) -> Self {
        let own = |key| archive.fields.text(key).map(str::to_owned);
        let about = Listed {
            id: archive.name().to_owned(),
            status: State::Archived,
            date: archive.date(),
            title: own("title").unwrap_or_else(|| title_of(&archive.turns)),
            project: own("project"),
            turns: archive.turns.len(),
            address: archive.address,
        };
        Self { about, turns: archive.turns }
    }
}

fn title_of(turns: &[Turn]) -> String {
    let first = turns.iter().find(|turn| !turn.is_forgotten);
    first.map(|turn| prose::opening(&turn.text, 12, 16)).unwrap_or_default()
}

/// The conversation that `name` stands for: an id, as it is here or as its client spells it, or the
/// address of an archive. An open conversation holds its archived turns too.
pub fn find(store: &Store, name: &str) -> Result<Session> {
    match Stored::find(store, name) {
        Err(error) if error.code == Code::NotFound => {
            let address = store.address(name).ok().filter(Address::is_markdown);
            let archive = address.map(|address| Archive::read(store, &address)).transpose()?;
            archive.flatten().map(Session::of).ok_or(error)
        }
        stored => stored.map(Stored::into_session),
    }
}

/// How many entries of its turn log a conversation's archive has had; `None` if it is not at hand.
pub(crate) fn captured(store: &Store, id: &SessionId) -> Option<usize> {
    let fields = locate::head_of(store, &locate::archive_of(store, id)?)?;
    Some(archive::count(&fields, archive::CAPTURED))
}

/// The conversations that have a file in `.viking-local/`.
pub(super) fn waiting(store: &Store) -> Vec<Stored> {
    let open = store.notes_under(&open::folder(store));
    let open = open.iter().filter_map(|address| address.stem().parse().ok());
    let ids: BTreeSet<SessionId> = open.chain(Held::ids(store)).collect();
    ids.iter().filter_map(|id| or_warn(store, Stored::read(store, id))).collect()
}

/// The files in `.viking-local/` that have turns of the user's, each with those turns.
pub(crate) fn waiting_turns(store: &Store) -> Vec<(Address, Vec<Turn>)> {
    let files = |Stored { open, held, .. }| {
        let turns = (1..).zip(held.turns).map(|(at, (_, turn))| Turn {
            number: at,
            lines: Lines::new(at, at),
            ..turn
        });
        open.map(|open: Archive| (open.address, open.turns))
            .into_iter()
            .chain([(held.address, turns.collect())])
    };
    waiting(store).into_iter().flat_map(files).collect()
}

pub(super) fn or_warn<T>(store: &Store, read: Result<Option<T>>) -> Option<T> {
    read.inspect_err(|error| store.reporter().warn(&error.message)).ok().flatten()
}

/// The files that may be the user's archives.
pub(super) fn places(store: &Store) -> Vec<Address> {
    let mut places = store.notes_under(&locate::folder(store));
    let named: BTreeSet<&str> = places.iter().map(Address::stem).collect();
    let elsewhere = TurnLog::ids(store).filter(|id| !named.contains(id.as_str()));
    let elsewhere: Vec<Address> =
        elsewhere.filter_map(|id| locate::last_written(store, &id)).collect();
    places.extend(elsewhere.into_iter().filter(|it| !locate::folder(store).contains(it)));
    places
}

/// The user's conversations: the open ones, and then the latest first.
pub fn list(store: &Store) -> Vec<Listed> {
    let (mut places, waiting) = (places(store), waiting(store));
    places.retain(|place| waiting.iter().flat_map(|it| &it.archive).all(|it| it.address != *place));
    let read = |address| Some(Session::of(or_warn(store, Archive::read(store, address))?).about);
    let mut all: Vec<Listed> = places.par_iter().filter_map(read).collect();
    all.extend(waiting.into_iter().map(|stored| stored.into_session().about));
    all.sort_by_key(|listed| {
        (listed.status != State::Open, Reverse(listed.date), Reverse(listed.id.clone()))
    });
    all
}
