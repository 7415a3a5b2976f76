//! The store that `init --demo` writes: invented notes to try every command on.

use crate::error::Result;
use crate::store::Store;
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

/// Each file's address and text.
pub(super) fn files(store: &Store) -> Result<Vec<(Address, String)>> {
    let fill = |template: &str| template.replace(USER, store.user().as_str());
    FILES.into_iter().map(|(path, text)| Ok((Address::parse(&fill(path))?, fill(text)))).collect()
}
