//! Changing a store: writing, creating, moving, removing and relating notes.
//!
//! Every command checks all that it can before it changes anything, holds the store's lock while it
//! works, replaces each file in one step, and leaves the generated sidecars current.

mod mv;
mod new;
mod origins;
mod recover;
mod relate;
mod rm;
mod write;

use std::collections::BTreeSet;

use serde::Serialize;

pub use self::mv::{Moves, mv};
pub use self::new::{NewNote, new};
pub use self::recover::{finish_interrupted, is_interrupted};
pub use self::relate::{link, unlink};
pub use self::rm::rm;
pub use self::write::{WriteMode, write};
use crate::error::{Code, Error, Result};
use crate::links::Edge;
use crate::store::files::{ABSTRACT_FILE, OVERVIEW_FILE, companion, is_sidecar};
use crate::store::lock::WriteLock;
use crate::store::{CONFIG_FILE, Node, Store};
use crate::uri::Address;
use crate::{layers, memory};

/// What a command did, or in a dry run would do.
#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub results: Vec<Change>,
    truncated: bool,
    #[serde(skip)]
    pub dry_run: bool,
    /// The links that no longer lead where they did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken_links: Option<Vec<Edge>>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Action,
    /// Where a moved file or folder was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Address>,
    /// How many links were rewritten in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Move,
    Remove,
    /// The file already was as asked.
    Keep,
}

impl Action {
    /// What turns a file from `old` into `new`, where `None` is no file.
    pub(crate) fn between(old: Option<&[u8]>, new: Option<&[u8]>) -> Self {
        match (old, new) {
            _ if old == new => Self::Keep,
            (None, _) => Self::Create,
            (_, None) => Self::Remove,
            _ => Self::Update,
        }
    }
}

impl Change {
    fn new(address: Address, action: Action) -> Self {
        Self { address, action, from: None, links: None }
    }
}

/// One command's turn at changing the store. In a dry run it only keeps the record.
struct Edit<'a> {
    store: &'a Store,
    changes: Changes,
    _lock: Option<WriteLock>,
}

impl<'a> Edit<'a> {
    fn begin(store: &'a Store, dry_run: bool) -> Result<Self> {
        let lock = if dry_run { None } else { Some(store.lock()?) };

        Ok(Self { store, changes: Changes { dry_run, ..Changes::default() }, _lock: lock })
    }

    fn is_real(&self) -> bool {
        !self.changes.dry_run
    }

    /// Turns a file from `old` into `new`, where `None` is no file.
    fn replace(&mut self, address: &Address, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<()> {
        let action = Action::between(old, new);
        if self.is_real() && action != Action::Keep {
            self.store.put(address, new)?;
        }
        self.changes.results.push(Change::new(address.clone(), action));
        Ok(())
    }

    /// Brings the generated sidecars above all that changed up to date.
    fn finish(mut self) -> Result<Changes> {
        if self.is_real() {
            let changed =
                self.changes.results.iter().filter(|change| change.action != Action::Keep);
            let places = changed.flat_map(|change| change.from.iter().chain([&change.address]));
            for sidecar in refresh(self.store, places)? {
                let action = match sidecar.action {
                    layers::Change::Create => Action::Create,
                    layers::Change::Update => Action::Update,
                    layers::Change::Remove => Action::Remove,
                };
                if !self.changes.results.iter().any(|change| change.address == sidecar.address) {
                    self.changes.results.push(Change::new(sidecar.address, action));
                }
            }
        }
        Ok(self.changes)
    }
}

/// Refreshes the sidecars above `places`, and in those that are folders: a folder's own name
/// decides which note is its index.
pub(crate) fn refresh<'a>(
    store: &Store,
    places: impl Iterator<Item = &'a Address>,
) -> Result<Vec<layers::SidecarChange>> {
    let places: BTreeSet<&Address> = places.collect();
    let mut folders: BTreeSet<Address> =
        places.iter().flat_map(|place| place.ancestors()).collect();
    for place in places.into_iter().filter(|place| store.path(place).is_dir()) {
        let below = store.descendants(place).into_iter().filter(|node| node.is_dir);
        folders.extend(below.map(|node| node.address).chain([place.clone()]));
    }
    let changes = layers::outdated(store, folders);
    layers::apply(store, &changes).map(|()| changes)
}

/// Where `node` may have hidden things outside itself that go where it goes: a file's abstract and
/// overview, and the earlier values of memories.
pub(crate) fn companions(node: &Node) -> [Option<Address>; 3] {
    let beside = |ending| (!node.is_dir).then(|| companion(&node.address, ending));
    let history = memory::history_folder(&node.address).filter(|history| {
        (node.is_dir || node.address.is_markdown()) && !node.address.contains(history)
    });
    [beside(ABSTRACT_FILE), beside(OVERVIEW_FILE), history]
}

/// Refuses what makes the folder a store: its root and its settings.
fn refuse_foundation(address: &Address, verb: &str) -> Result<()> {
    let what = match address.as_str() {
        "" => "the root of the store",
        name if name.eq_ignore_ascii_case(CONFIG_FILE) => CONFIG_FILE,
        _ => return Ok(()),
    };
    Err(Error::usage(format!("viking does not {verb} {what}"), "name a note or a folder of notes"))
}

/// Refuses a place for a new file or folder that is not part of the store, or cannot be made.
pub(crate) fn require_place(store: &Store, node: &Node) -> Result<()> {
    require_place_with(store, node, &mut store.visibility())
}

/// The same for one of many, with one [`Store::visibility`] for all.
pub(crate) fn require_place_with(
    store: &Store,
    node: &Node,
    is_visible: &mut impl FnMut(&Node) -> bool,
) -> Result<()> {
    let shown = store.show(&node.address);
    refuse_foundation(&node.address, "replace")?;
    if is_sidecar(node.address.name()) {
        let hint = "use `viking write PATH --abstract` or `--overview`, or `viking link`";
        return Err(Error::usage(format!("{shown} is the name of a sidecar"), hint));
    }
    if let Some(file) = node.address.ancestors().find(|above| store.path(above).is_file()) {
        let message = format!("cannot make {shown}: {} is a file", store.show(&file));
        return Err(Error::new(Code::Conflict, message, "choose another folder"));
    }
    if !is_visible(node) {
        let message =
            format!("{shown} would be hidden or ignored, so it would not be part of the store");
        let hint = "choose another name, or let it in with a `!` line in .vikingignore";
        return Err(Error::new(Code::OutsideStore, message, hint));
    }
    Ok(())
}

fn already_exists(store: &Store, address: &Address, hint: &str) -> Error {
    Error::new(Code::Conflict, format!("{} already exists", store.show(address)), hint)
}
