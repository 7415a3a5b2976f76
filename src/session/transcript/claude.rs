//! Claude Code's transcripts.

use serde_json::Value;

use super::{Reader, SUBAGENT, envelopes, texts};
use crate::markdown::conversation::Role;

pub fn read(reader: &mut Reader, record: &Value) {
    reader.identify(Some("claude-code"), &record["sessionId"]);
    let is_subagent = record["isSidechain"] == true;
    // Rewinds and forks write a record again under the same id.
    if record["isMeta"] == true
        || record["isCompactSummary"] == true
        || (is_subagent && !reader.settings.subagents)
        || record["uuid"].as_str().is_some_and(|uuid| !reader.is_new(uuid))
    {
        return;
    }
    reader.set_time(&record["timestamp"]);
    let (message, attachment) = (&record["message"], &record["attachment"]);
    // The records of one reply share its id, and may repeat each other.
    let own_id = || record["uuid"].as_str().map(|uuid| format!("{uuid} {}", record["timestamp"]));
    reader.record_id = message["id"].as_str().map(str::to_owned).or_else(own_id);
    let (role, content) = match record["type"].as_str().or(message["role"].as_str()) {
        Some("user") => (Role::User, &message["content"]),
        Some("assistant") => (Role::Assistant, &message["content"]),
        Some("attachment") if attachment["type"] == "queued_command" => {
            (Role::User, &attachment["prompt"])
        }
        _ => return reader.transcript.unknown_records += 1,
    };
    let blocks = texts(content);
    let text =
        if role == Role::User { envelopes::strip_each(&blocks) } else { blocks.join("\n\n") };
    // The records of one reply may each carry the text so far.
    let is_repeat =
        message["id"].as_str().is_some_and(|id| !reader.is_new(&format!("{id} {text}")));
    read_results(reader, content);
    match (is_repeat, is_subagent) {
        (true, _) => {}
        // A subagent's `user` is the agent that started it, not a person.
        (false, true) => reader.say(Role::Assistant, Some(SUBAGENT), &text),
        (false, false) => reader.say(role, None, &text),
    }
    read_calls(reader, content);
}

fn blocks_of<'a>(content: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    content.as_array().into_iter().flatten().filter(move |block| block["type"] == kind)
}

/// The `tool_use` blocks of a message in Anthropic's format.
pub fn read_calls(reader: &mut Reader, content: &Value) {
    for block in blocks_of(content, "tool_use") {
        if block["id"].as_str().is_none_or(|id| !reader.calls.contains_key(id)) {
            reader.call(&block["id"], &block["name"], &block["input"]);
        }
    }
}

/// The `tool_result` blocks of a message in Anthropic's format.
pub fn read_results(reader: &mut Reader, content: &Value) {
    for block in blocks_of(content, "tool_result") {
        let output = texts(&block["content"]).join("\n");
        reader.result(&block["tool_use_id"], None, &output, block["is_error"] == true);
    }
}
