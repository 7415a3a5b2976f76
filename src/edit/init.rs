//! Scaffolding a store.

use super::{Action, Changes, Edit, demo};
use crate::error::{Code, Error, Result};
use crate::store::{CONFIG_FILE, Store, is_reserved};
use crate::uri::Address;

const SCAFFOLD: [(&str, &str); 2] = [
    (CONFIG_FILE, include_str!("../../templates/store/viking.toml")),
    ("resources/README.md", include_str!("../../templates/store/resources.md")),
];

/// What to put in a new store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaffold {
    Plain,
    /// The demo's notes too. With `force` the folder may hold others.
    Demo {
        force: bool,
    },
}

/// Adds what a store lacks and keeps what it has.
pub fn init(store: &Store, scaffold: Scaffold, dry_run: bool) -> Result<Changes> {
    let is_empty = || store.names_in(&Address::root()).all(|name| is_reserved(&name));
    if scaffold == (Scaffold::Demo { force: false }) && !is_empty() {
        let message = format!("{} is not empty", store.root().display());
        let hint = "name a new folder, as in `viking init --demo demo`, or pass --force";
        return Err(Error::new(Code::Conflict, message, hint));
    }
    let mut edit = Edit::begin(store, dry_run)?;
    let exists = |address: &Address| store.path(address).symlink_metadata().is_ok();
    let mut files = if scaffold == Scaffold::Plain { Vec::new() } else { demo::files(store)? };
    for (path, template) in SCAFFOLD {
        let address = Address::parse(path)?;
        // A folder that someone has filled already needs no explanation from viking.
        let is_filled = address.parent().is_some_and(|it| !it.is_root() && exists(&it));
        if (exists(&address) || !is_filled) && files.iter().all(|(own, _)| *own != address) {
            files.push((address, template.to_owned()));
        }
    }
    for (address, text) in files {
        match exists(&address) {
            true => edit.record(&address, Action::Keep),
            false => edit.replace(&address, None, Some(text.as_bytes()))?,
        }
    }
    let rules = edit.add_merge_rules()?;
    edit.changes.results.push(rules);
    edit.commit()
}
