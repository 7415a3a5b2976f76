//! The ids of the turns that an archive has been given, whatever has become of them there.
//!
//! ```text
//! archive viking://user/me/sessions/2031-05/standup.md
//! 1 3fa9c1d2e4b5
//! 2 07be5a11c0de
//! ```
//!
//! The log is `sessions/.turns/ID.txt`, so it is found wherever the archive is moved. The archive's
//! `captured` field counts the entries that it has had, and later ones are void: if git puts an
//! earlier archive back, the turns that it lacks are new again.

use std::fmt::Write;

use super::SessionId;
use super::identity::TurnId;
use crate::error::Result;
use crate::hash::short_hash;
use crate::markdown;
use crate::store::Store;
use crate::store::layout::Area;
use crate::uri::Address;

const FOLDER: &str = ".turns";
const EXTENSION: &str = ".txt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The turn that it became, or became a part of. 0 if it was left out.
    pub number: u32,
    pub id: TurnId,
}

#[derive(Clone, Debug)]
pub struct TurnLog {
    pub address: Address,
    /// Where the archive has been, the latest last.
    pub places: Vec<Address>,
    pub entries: Vec<Entry>,
}

/// The folder of turn logs, if `folder` is a `sessions` folder.
pub fn turn_logs_in(folder: &Address) -> Option<Address> {
    let is_top =
        matches!(Area::of(folder), Some(Area::Sessions { .. })) && folder.parts().count() == 3;
    is_top.then(|| folder.join(FOLDER))
}

fn folder(store: &Store) -> Address {
    super::locate::folder(store).join(FOLDER)
}

impl TurnLog {
    pub fn address(store: &Store, id: &SessionId) -> Address {
        folder(store).join(&format!("{id}{EXTENSION}"))
    }

    /// That of a second archive of the same conversation, which `--to` has put at `archive`.
    pub fn address_for_copy(store: &Store, id: &SessionId, archive: &Address) -> Address {
        folder(store).join(&format!("{id}+{}{EXTENSION}", short_hash(archive.as_str(), 8)))
    }

    /// The conversations that have one.
    pub fn ids(store: &Store) -> impl Iterator<Item = SessionId> + use<> {
        store.names_in(&folder(store)).filter_map(|name| name.strip_suffix(EXTENSION)?.parse().ok())
    }

    pub fn empty(address: Address) -> Self {
        Self { address, places: Vec::new(), entries: Vec::new() }
    }

    /// It is empty if there is no such file. Other lines, such as git's conflict markers, are skipped.
    pub fn read(store: &Store, address: Address) -> Result<Self> {
        let text = markdown::decode(&store.read_existing(&address)?.unwrap_or_default());
        let mut log = Self::empty(address);
        for (first, rest) in text.lines().filter_map(|line| line.trim().split_once(' ')) {
            match (first, first.parse(), rest.parse()) {
                ("archive", ..) => {
                    log.places.extend(Address::parse(rest).ok().filter(Address::is_markdown))
                }
                (_, Ok(number), Ok(id)) => log.entries.push(Entry { number, id }),
                _ => {}
            }
        }
        Ok(log)
    }

    pub fn render(&self) -> String {
        let mut text: String =
            self.places.iter().map(|it| format!("archive {}\n", it.uri())).collect();
        self.entries.iter().for_each(|Entry { number, id }| _ = writeln!(text, "{number} {id}"));
        text
    }
}
