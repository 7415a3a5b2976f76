//! Finding a conversation's archive by its id, wherever it has been moved.

use std::fs::File;
use std::io::Read;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::SessionId;
use super::turn_log::TurnLog;
use crate::markdown::{self, Frontmatter, conversation};
use crate::store::Store;
use crate::store::layout::Area;
use crate::store::marks::session_id;
use crate::store::walk::Found;
use crate::uri::Address;

/// Enough for the frontmatter that viking writes.
const HEAD_BYTES: u64 = 2048;

pub(super) fn folder(store: &Store) -> Address {
    store.user_folder().join("sessions")
}

/// The frontmatter of the file at `address`, if it is an archive. Most files are not read whole.
pub(crate) fn head_of(store: &Store, address: &Address) -> Option<Frontmatter> {
    let (path, mut start) = (store.path(address), Vec::new());
    path.symlink_metadata().ok().filter(|entry| entry.is_file())?;
    File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut start).ok()?;
    let text = markdown::decode(&start);
    let is_whole = (start.len() as u64) < HEAD_BYTES;
    let may_be_archive = text.trim_start().starts_with(['-', '+'])
        && (!is_whole || text.to_ascii_lowercase().contains(conversation::TYPE));
    let fields = match may_be_archive.then(|| Frontmatter::split(&text))? {
        (_, 0) if !is_whole => Frontmatter::split(&store.read_text(address).ok()?).0,
        (fields, _) => fields,
    };
    (conversation::is_archive(&fields) && store.refuse_links(address).is_ok()).then_some(fields)
}

fn holds(store: &Store, address: &Address, id: &SessionId) -> bool {
    head_of(store, address)
        .is_some_and(|fields| SessionId::from_foreign(session_id(address, &fields)) == *id)
}

/// The archive with this id, if it is under its own name or where it was last written.
pub(crate) fn archive_of(store: &Store, id: &SessionId) -> Option<Address> {
    in_usual_place(store, id, &store.notes_under(&folder(store)))
}

fn in_usual_place(store: &Store, id: &SessionId, notes: &[Address]) -> Option<Address> {
    let mut named = notes.iter().filter(|address| address.stem() == id.as_str());
    named.find(|address| holds(store, address, id)).cloned().or_else(|| last_written(store, id))
}

pub(super) fn last_written(store: &Store, id: &SessionId) -> Option<Address> {
    let log = TurnLog::read(store, TurnLog::address(store, id)).ok()?;
    log.places.into_iter().rfind(|address| holds(store, address, id))
}

/// The archive with this id, under any name. It is looked for outside the user's `sessions` folder
/// only if it has a turn log or `was_archived`, since that opens every note.
pub(super) fn locate(store: &Store, id: &SessionId, was_archived: bool) -> Option<Address> {
    let (own, notes) = (folder(store), store.notes_under(&folder(store)));
    if let Some(address) = in_usual_place(store, id, &notes) {
        return Some(address);
    }
    let logged: FxHashSet<SessionId> = TurnLog::ids(store).collect();
    let was_archived = was_archived || logged.contains(id);
    let is_anothers = |it: &Address| it.stem().parse().is_ok_and(|name| logged.contains(&name));
    let suspects: Vec<&Address> =
        notes.iter().filter(|it| was_archived || !is_anothers(it)).collect();
    let renamed = suspects.into_par_iter().find_first(|address| holds(store, address, id)).cloned();
    let elsewhere = || {
        // Two people may each have a conversation of one name.
        let is_free = |it: &Address| !matches!(Area::of(it), Some(Area::Sessions { .. }));
        let outside = if was_archived { notes_outside(store, &own) } else { Vec::new() };
        outside.into_par_iter().find_first(|it| is_free(it) && holds(store, it, id))
    };
    let moved =
        renamed.or_else(elsewhere).inspect(|at| tracing::debug!(%id, %at, "the archive has moved"));
    // A file's name stands for its conversation too.
    moved.or_else(|| notes.into_iter().find(|address| address.stem() == id.as_str()))
}

fn notes_outside(store: &Store, folder: &Address) -> Vec<Address> {
    let mut notes = store.walk(&Address::root(), |found| match found {
        Found::File(address, _) if address.is_markdown() && !folder.contains(&address) => {
            Some(address)
        }
        _ => None,
    });
    notes.sort_unstable();
    notes
}

/// Every archive of the store, whoever's it is and wherever.
pub(crate) fn all_archives(store: &Store) -> Vec<Address> {
    let mut notes = store.notes_under(&folder(store));
    notes.extend(notes_outside(store, &folder(store)));
    notes.extend(TurnLog::ids(store).filter_map(|id| last_written(store, &id)));
    notes.sort_unstable();
    notes.dedup();
    notes.into_par_iter().filter(|address| head_of(store, address).is_some()).collect()
}
