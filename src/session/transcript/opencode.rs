//! The messages of `opencode export`.

use serde_json::Value;

use super::Reader;
use crate::markdown::conversation::Role;

pub fn read(reader: &mut Reader, message: &Value) {
    let info = &message["info"];
    reader.identify(Some("opencode"), &info["sessionID"]);
    let Some(role @ (Role::User | Role::Assistant)) = info["role"].as_str().and_then(Role::named)
    else {
        return reader.transcript.unknown_records += 1;
    };
    // What a compaction wrote repeats the turns before it.
    if info["summary"] == true {
        return;
    }
    reader.set_time(&info["time"]["created"]);
    for part in message["parts"].as_array().into_iter().flatten() {
        reader.record_id = part["id"].as_str().or(info["id"].as_str()).map(str::to_owned);
        let state = &part["state"];
        match part["type"].as_str() {
            _ if part["synthetic"] == true || part["ignored"] == true => {}
            Some("text") => reader.say(role, None, part["text"].as_str().unwrap_or_default()),
            Some("tool") => {
                // The call and its result are one part, so any id pairs them.
                let id = Value::from("part");
                reader.call(&id, &part["tool"], &state["input"]);
                let failed = state["status"] == "error"
                    || state["metadata"]["exit"].as_i64().is_some_and(|code| code != 0);
                if let Some(output) = state["output"].as_str().or(state["error"].as_str()) {
                    reader.result(&id, None, output, failed);
                }
            }
            _ => {}
        }
    }
}
