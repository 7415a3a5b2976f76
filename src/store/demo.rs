//! The store that `init --demo` writes: invented notes to try every command on.

use super::init::{Action, Scaffolded};
use super::{Store, is_reserved};
use crate::error::{Code, Error, Result};
use crate::uri::Address;

macro_rules! files {
    ($($path:literal from $template:literal,)*) => {
        [$(($path, include_str!(concat!("../../templates/demo/", $template)))),*]
    };
}

/// Stands for the current user, in paths and in text, since a profile is shown only to its owner.
const USER: &str = "{{user}}";

const FILES: [(&str, &str); 18] = files![
    "resources/README.md" from "resources/README.md",
    "resources/architecture.md" from "resources/architecture.md",
    "resources/deploys.md" from "resources/deploys.md",
    "resources/on-call.md" from "resources/on-call.md",
    "resources/decisions/queue-in-postgres.md" from "resources/decisions/queue-in-postgres.md",
    "user/{{user}}/memories/profile/role.md" from "memories/profile.md",
    "user/{{user}}/memories/preferences/pull-requests.md" from "memories/preferences.md",
    "user/{{user}}/memories/entities/staging-database.md" from "memories/entities.md",
    "user/{{user}}/memories/events/queue-moved.md" from "memories/events.md",
    "user/{{user}}/sessions/2026-03/slow-tickets.md" from "session.md",
    "agent/memories/cases/slow-ticket-emails.md" from "memories/cases.md",
    "agent/memories/patterns/slow-bookings.md" from "memories/patterns.md",
    "agent/memories/tools/make-test.md" from "memories/tools.md",
    "agent/memories/skills/commit-first.md" from "memories/skills.md",
    "agent/memories/experiences/load-tests.md" from "memories/experiences.md",
    "agent/memories/trajectories/missing-ticket.md" from "memories/trajectories.md",
    "agent/skills/release/SKILL.md" from "skill/SKILL.md",
    "chat.jsonl" from "chat.jsonl",
];

/// Writes the demo's files. With `force` the folder may hold others, and none of them is replaced.
pub fn demo(store: &Store, force: bool, dry_run: bool) -> Result<Vec<Scaffolded>> {
    if !force && store.names_in(&Address::root()).any(|name| !is_reserved(&name)) {
        let message = format!("{} is not empty", store.root().display());
        let hint = "name a new folder, as in `viking init --demo demo`, or pass --force";
        return Err(Error::new(Code::Conflict, message, hint));
    }
    let fill = |template: &str| template.replace(USER, store.user().as_str());
    let write = |(path, text): (&str, &str)| {
        let address = Address::parse(&fill(path))?;
        let is_new = store.path(&address).symlink_metadata().is_err();
        if is_new && !dry_run {
            store.write(&address, fill(text).as_bytes())?;
        }
        Ok(Scaffolded { address, action: if is_new { Action::Create } else { Action::Keep } })
    };
    FILES.into_iter().map(write).collect()
}
