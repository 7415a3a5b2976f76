//! Tombstones, and which archived turns stand behind a value that no longer holds.
//!
//! `memory` writes the records that are read here. Retrieval needs them too, and lies below it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Store;
use super::layout::Area;
use crate::markdown::Frontmatter;
use crate::markdown::conversation::Turn;
use crate::markdown::fields::Fields;
use crate::markdown::fingerprint::{Gist, KeyWords, fingerprint};
use crate::uri::{self, Address};

/// The hidden folder of a `memories` folder that holds earlier values.
pub(crate) const HISTORY: &str = ".history";
/// The one that holds tombstones.
pub(crate) const REMOVED: &str = ".removed";

/// The `memories` folder that is or holds `address`.
pub(crate) fn memories_folder(address: &Address) -> Option<Address> {
    let depth = match Area::of(address)? {
        Area::AgentMemories { agent: None, .. } => 2,
        Area::AgentMemories { .. } | Area::UserMemories { .. } => 3,
        Area::Sessions { .. } => return None,
    };
    Some(address.parts().take(depth).fold(Address::root(), |folder, name| folder.join(name)))
}

/// Every `memories` folder of the store.
pub(crate) fn memories_folders(store: &Store) -> Vec<Address> {
    let owners = ["user", "agent"].into_iter().flat_map(|top| {
        let top = Address::root().join(top);
        store.names_in(&top).map(move |name| top.join(&name))
    });
    let of = |owner: Address| memories_folder(&owner).or(memories_folder(&owner.join("memories")));
    let mut folders: Vec<Address> = owners.filter_map(of).collect();
    folders.retain(|folder| store.path(folder).is_dir() && store.refuse_links(folder).is_ok());
    folders.sort();
    folders
}

/// The turn that a memory came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    /// Where the archive was at the time.
    pub archive: Address,
    pub session: String,
    pub turn: u32,
}

/// The id of the archive at `address`, as it is written. One with no `id` goes by its file's name.
pub fn session_id<'a>(address: &'a Address, fields: &'a Frontmatter) -> &'a str {
    fields.text("id").unwrap_or(address.stem())
}

impl Origin {
    /// With no `session`, the archive is taken to be named after its id.
    pub fn new(source: Option<&str>, session: Option<&str>, turn: Option<u32>) -> Option<Self> {
        let archive = Address::parse(uri::strip_scheme(source?)?).ok()?;
        Some(Self { session: session.unwrap_or(archive.stem()).to_owned(), archive, turn: turn? })
    }

    fn read(fields: &Frontmatter) -> Option<Self> {
        let turn = fields.text("turn").and_then(|turn| turn.parse().ok());
        Self::new(fields.text("source"), fields.text("session"), turn)
    }

    /// Whether it is in the archive at `address` with this id, which may have been moved there.
    pub fn is_in(&self, address: &Address, session: &str) -> bool {
        // Two people may each have a conversation of one name.
        let is_anothers = match (Area::of(&self.archive), Area::of(address)) {
            (Some(Area::Sessions { user: a }), Some(Area::Sessions { user: b })) => a != b,
            _ => false,
        };
        self.archive == *address || (self.session == session && !is_anothers)
    }
}

/// Why a value left the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    Forgotten,
    Rejected,
    /// It was moved into a project's store.
    Shared,
}

impl Removal {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Forgotten => "forgotten",
            Self::Rejected => "rejected",
            Self::Shared => "shared",
        }
    }
}

/// What is left of a value that was removed: hashes of its words, and where it was said.
#[derive(Clone, Debug)]
pub(crate) struct Tombstone {
    pub removal: Removal,
    pub fingerprint: String,
    pub gist: Option<Gist>,
    pub origin: Option<Origin>,
    /// Where a shared value was.
    pub from: Option<Address>,
    /// The file that it became in the other store.
    pub to: Option<PathBuf>,
}

impl Tombstone {
    /// Those of one `memories` folder, each with its file.
    pub fn all_in(store: &Store, folder: &Address) -> Vec<(Address, Self)> {
        let read = |file: Address| {
            let fields = Frontmatter::split(&store.read_text(&file).ok()?).0;
            let mut known = [Removal::Forgotten, Removal::Shared].into_iter();
            let removal = known.find(|removal| fields.text("status") == Some(removal.as_str()));
            let tombstone = Self {
                removal: removal.unwrap_or(Removal::Rejected),
                fingerprint: file.stem().split('-').next()?.to_owned(),
                gist: fields.text("gist").and_then(|gist| gist.parse().ok()),
                origin: Origin::read(&fields),
                from: fields.text("from").and_then(|uri| Address::parse(uri).ok()),
                to: fields.text("to").map(PathBuf::from),
            };
            Some((file, tombstone))
        };
        store.notes_under(&folder.join(REMOVED)).into_par_iter().filter_map(read).collect()
    }

    /// Its file in a `memories` folder, and that file's text.
    pub fn render(&self, folder: &Address) -> (Address, String) {
        let origin = self.origin.as_ref();
        let text = Fields::default()
            .bare("status", Some(self.removal.as_str()))
            .text("source", origin.map(|origin| origin.archive.uri()))
            .text("session", origin.map(|origin| &origin.session))
            .bare("turn", origin.map(|origin| origin.turn))
            .text("gist", self.gist.map(|gist| gist.to_string()))
            .text("from", self.from.as_ref().map(Address::uri))
            .text("to", self.to.as_ref().map(|path| path.to_string_lossy()))
            .finish();
        let name = format!("{}-{}.md", self.fingerprint, crate::hash::short_hash(&text, 6));
        (folder.join(REMOVED).join(&name), text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Superseded,
    Forgotten,
}

/// The marks of a whole store.
#[derive(Debug, Default)]
pub struct Marks {
    /// By the number of their turn.
    origins: FxHashMap<u32, Vec<(Origin, Mark)>>,
    fingerprints: FxHashSet<String>,
    gists: FxHashSet<Gist>,
    gist_lengths: BTreeSet<usize>,
}

impl Marks {
    /// Reads the tombstones and the earlier values.
    pub fn load(store: &Store) -> Self {
        let mut marks = Self::forgotten(store);
        let history = |folder: &Address| store.notes_under(&folder.join(HISTORY));
        let mut files: Vec<Address> = memories_folders(store).iter().flat_map(history).collect();
        files.retain(|file| !file.stem().ends_with("merged") && !file.stem().ends_with("rejected"));
        let origins = |file: &Address| {
            let fields = Frontmatter::split(&store.read_text(file).unwrap_or_default()).0;
            let Some(first) = Origin::read(&fields) else { return Vec::new() };
            let others = fields.list("turns").into_iter().filter_map(|turn| turn.parse().ok());
            others.map(|turn| Origin { turn, ..first.clone() }).chain([first.clone()]).collect()
        };
        for origin in files.par_iter().flat_map_iter(origins).collect::<Vec<_>>() {
            marks.origins.entry(origin.turn).or_default().push((origin, Mark::Superseded));
        }
        marks
    }

    /// Reads only the tombstones.
    pub fn forgotten(store: &Store) -> Self {
        let mut marks = Self::default();
        for folder in memories_folders(store) {
            Tombstone::all_in(store, &folder).into_iter().for_each(|(_, it)| marks.add(it));
        }
        marks
    }

    pub(crate) fn add(&mut self, tombstone: Tombstone) {
        if tombstone.removal != Removal::Forgotten {
            return;
        }
        if let Some(origin) = tombstone.origin {
            self.origins.entry(origin.turn).or_default().push((origin, Mark::Forgotten));
        }
        self.fingerprints.insert(tombstone.fingerprint);
        self.gists.extend(tombstone.gist);
        self.gist_lengths.extend(tombstone.gist.map(|gist| gist.length));
    }

    /// The mark of one turn of the archive at `address`, whose frontmatter has the id `session`.
    pub fn of(&self, address: &Address, session: Option<&str>, turn: &Turn) -> Option<Mark> {
        if turn.is_forgotten || self.is_forgotten(&turn.text) {
            return Some(Mark::Forgotten);
        }
        let is_here = |origin: &Origin| origin.is_in(address, session.unwrap_or(address.stem()));
        let marks = self.origins.get(&turn.number)?.iter();
        marks.filter(|(origin, _)| is_here(origin)).map(|(_, mark)| *mark).max()
    }

    /// Whether `text` states a forgotten value, as a sentence of its own or by its key words.
    pub fn is_forgotten(&self, text: &str) -> bool {
        if self.fingerprints.is_empty() {
            return false;
        }
        let words = KeyWords::of(text);
        let sentences = text.lines().flat_map(|line| line.split(". "));
        let sentences = sentences.flat_map(|part| part.split(['!', '?', '。', '！', '？']));
        self.gist_lengths.iter().flat_map(|it| words.gists(*it)).any(|it| self.gists.contains(&it))
            || (sentences.chain(text.lines()).chain([text]))
                .filter(|piece| !piece.trim().is_empty())
                .any(|piece| self.fingerprints.contains(&fingerprint(piece)))
    }
}
