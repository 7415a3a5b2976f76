//! Scaffolding a store.

use serde::Serialize;

use super::{CONFIG_FILE, Store};
use crate::error::Result;
use crate::uri::Address;

/// The file that tells git how to merge.
pub const ATTRIBUTES_FILE: &str = ".gitattributes";

/// Sidecars, relations and origins hold one fact a line, so keeping both sides is the right merge.
pub const MERGE_ATTRIBUTES: [&str; 4] = [
    ".abstract.md merge=union",
    ".overview.md merge=union",
    ".relations.jsonl merge=union",
    ".origins.jsonl merge=union",
];

const SCAFFOLD: [(&str, &str); 2] = [
    (CONFIG_FILE, include_str!("../../templates/store/viking.toml")),
    ("resources/README.md", include_str!("../../templates/store/resources.md")),
];

/// What `init` did with one file.
#[derive(Debug, Serialize)]
pub struct Scaffolded {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Keep,
}

/// Adds what a store lacks and keeps what it has.
pub fn init(store: &Store, dry_run: bool) -> Result<Vec<Scaffolded>> {
    let mut done = Vec::new();
    for (path, template) in SCAFFOLD {
        let address = Address::parse(path)?;
        // A folder that someone has filled already needs no explanation from viking.
        let present = store
            .path(&address.parent().filter(|folder| !folder.is_root()).unwrap_or(address.clone()))
            .exists();
        if !present && !dry_run {
            store.write(&address, template.as_bytes())?;
        }
        if !present || store.path(&address).exists() {
            done.push(Scaffolded {
                address,
                action: if present { Action::Keep } else { Action::Create },
            });
        }
    }
    let address = Address::parse(ATTRIBUTES_FILE)?;
    let action = match store.missing_lines(&address, &MERGE_ATTRIBUTES)?.is_empty() {
        true => Action::Keep,
        false if store.path(&address).exists() => Action::Update,
        false => Action::Create,
    };
    if !dry_run {
        store.add_lines(&address, &MERGE_ATTRIBUTES)?;
    }
    done.push(Scaffolded { address, action });
    Ok(done)
}
