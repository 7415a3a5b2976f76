//! What it takes to open an OpenViking workspace where it lies.
//!
//! Its sidecars, memories and relations are read by the modules that read viking's own.

use std::path::{Path, PathBuf};

use ignore::overrides::{Override, OverrideBuilder};
use serde::Deserialize;

use super::layout::Area;
use crate::markdown::{Document, prose};
use crate::uri::Address;

/// A workspace keeps what `viking://` names in this folder, unless it has several accounts.
const ACCOUNT: &str = "viking/default";

fn is_account(folder: &Path) -> bool {
    folder.ends_with(ACCOUNT)
        && ["resources", "user"].iter().any(|scope| folder.join(scope).is_dir())
        && !folder.ancestors().take(2).any(Path::is_symlink)
}

/// The root of the store, if `folder` is a workspace.
pub(super) fn root_below(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(ACCOUNT)).filter(|account| is_account(account))
}

/// The root of the store, if `folder` is within a workspace's.
pub(super) fn root_above(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_account(above))
}

/// Leaves out the server's own folder, which holds its users' keys.
pub(super) fn hidden(root: &Path) -> Override {
    let rule = OverrideBuilder::new(root).add("!/_system").and_then(|rules| rules.build());
    rule.expect("the pattern is valid")
}

/// Whether the file is one of OpenViking's conversations.
pub(super) fn is_conversation(file: &Address) -> bool {
    file.name() == "messages.jsonl" && matches!(Area::of(file), Some(Area::Sessions { .. }))
}

/// A paragraph for each message, on the line that holds it.
pub(super) fn conversation(text: &str) -> Document {
    #[derive(Deserialize)]
    struct Message {
        role: String,
        parts: Vec<Part>,
    }
    #[derive(Deserialize)]
    struct Part {
        text: Option<String>,
    }
    let said = |line: &str| {
        let Ok(Message { role, parts }) = serde_json::from_str(line) else { return "\n".into() };
        let texts: Vec<String> = parts.into_iter().filter_map(|part| part.text).collect();
        format!("{role}: {}\n", prose::one_line(&texts.join(" ")))
    };
    Document::plain(&text.lines().map(said).collect::<String>())
}
