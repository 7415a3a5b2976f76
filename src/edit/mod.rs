//! Changing a store: writing, creating, moving, removing and relating notes.
//!
//! Each command is one [`Transaction`], and says what it breaks or hides.

mod demo;
mod init;
mod mv;
mod new;
mod origins;

mod relate;
mod rm;
mod side_effects;
mod summarize;
mod write;

use rustc_hash::FxHashSet;

use serde::Serialize;

pub use self::init::{Scaffold, init};
pub use self::mv::{Moves, mv};
pub use self::new::{NewNote, new};
pub use self::relate::{link, unlink};
pub use self::rm::rm;
pub(crate) use self::side_effects::refuse_repository;
pub use self::summarize::{summarize, summarize_with_model};
pub use self::write::{Write, WriteMode, write};
use crate::error::{Code, Error, Result};
use crate::links::Edge;
use crate::store::files::{ABSTRACT_FILE, ATTRIBUTES_FILE, OVERVIEW_FILE, companion, is_sidecar};
use crate::store::{CONFIG_FILE, Node, Store};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;
use crate::{layers, shelf};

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

/// A transaction, and the record of it that the command returns.
struct Edit<'a> {
    tx: Transaction<'a>,
    changes: Changes,
}

impl<'a> Edit<'a> {
    fn begin(store: &'a Store, dry_run: bool) -> Result<Self> {
        let tx = Transaction::begin(store, Run::dry_if(dry_run))?;
        Ok(Self { tx, changes: Changes { dry_run, ..Changes::default() } })
    }

    fn record(&mut self, address: &Address, action: Action) {
        self.changes.results.push(Change::new(address.clone(), action));
    }

    /// Turns a file from `old` into `new`, where `None` is no file.
    fn replace(&mut self, address: &Address, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<()> {
        let action = Action::between(old, new);
        if action != Action::Keep {
            self.tx.expect(address, old);
            self.tx.put(address, new.map(<[u8]>::to_vec))?;
        }
        self.record(address, action);
        Ok(())
    }

    /// What it took to tell git how to merge viking's files.
    fn add_merge_rules(&mut self) -> Result<Change> {
        let address = Address::parse(ATTRIBUTES_FILE)?;
        let action = match (self.tx.read(&address)?, self.tx.add_merge_rules()?) {
            (_, false) => Action::Keep,
            (Some(_), true) => Action::Update,
            (None, true) => Action::Create,
        };
        Ok(Change::new(address, action))
    }

    fn commit(self) -> Result<Changes> {
        let Self { tx, mut changes } = self;
        let listed: FxHashSet<Address> =
            changes.results.iter().map(|it| it.address.clone()).collect();
        for sidecar in tx.commit()?.sidecars.into_iter().filter(|it| !listed.contains(&it.address))
        {
            let action = match sidecar.action {
                layers::Change::Create => Action::Create,
                layers::Change::Update => Action::Update,
                layers::Change::Remove => Action::Remove,
            };
            changes.results.push(Change::new(sidecar.address, action));
        }
        Ok(changes)
    }
}

/// Where `node` may have hidden things outside itself that go where it goes: a file's abstract and
/// overview, and the earlier values of memories.
pub(crate) fn companions(node: &Node) -> [Option<Address>; 3] {
    let beside = |ending| (!node.is_dir).then(|| companion(&node.address, ending));
    let history = shelf::history_folder(&node.address).filter(|history| {
        (node.is_dir || node.address.is_markdown()) && !node.address.contains(history)
    });
    [beside(ABSTRACT_FILE), beside(OVERVIEW_FILE), history]
}

/// Refuses what makes the folder a store: its root and its settings.
fn reject_root_or_config(address: &Address, verb: &str) -> Result<()> {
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
    reject_root_or_config(&node.address, "replace")?;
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
