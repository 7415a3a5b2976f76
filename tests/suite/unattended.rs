//! `setup CLIENT --reflect`, with a script in the client's place.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::hook::Chat;
use crate::memory::recalled;
use crate::sandbox::Sandbox;
use crate::session::column;

const SAID: &str = "The proxy drops large uploads?";

/// A project whose `claude` logs its call, sends the hook an event as the real one would, waits for
/// `~/go` and then runs `script`.
fn with_client(script: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[("../other/a.md", "A.")]).with_git();
    let event = json!({"hook_event_name": "UserPromptSubmit", "session_id": "inner", "prompt": "Never loop."});
    sandbox.write(
        "../bin/claude",
        format!(
            "#!/bin/sh\ncat >> ~/prompts\necho '{event}' | viking hook\necho \"$* in $(ls -A).\" >> ~/calls\n\
             for _ in $(seq 600); do [ -e ~/go ] || sleep 0.1; done\n{script}\n"
        ),
    );
    fs::set_permissions(sandbox.path("../bin/claude"), Permissions::from_mode(0o755)).unwrap();
    let viking = std::path::Path::new(env!("CARGO_BIN_EXE_viking")).parent().unwrap().display();
    let path = format!("{}:{viking}:/usr/bin:/bin", sandbox.path("../bin").display());
    sandbox.with_var("PATH", path)
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn setup_adds_it_for_clients_whose_model_can_be_called() {
    let sandbox = Sandbox::new(&[]).with_git();
    for (client, words) in [
        ("claude", "hook --reflect claude"),
        ("codex", "hook --reflect codex"),
        ("opencode", "\"--reflect\""),
    ] {
        assert!(sandbox.text(&["setup", client, "--reflect", "--print"]).contains(words));
        assert!(!sandbox.text(&["setup", client, "--print"]).contains(words));
    }
    for tool in ["cursor", "zed", "git"] {
        assert_eq!(sandbox.error(&["setup", tool, "--reflect"])["code"], "usage");
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn the_clients_model_reads_a_conversation_once_it_is_over() {
    let answer = json!({"memories": [{"category": "cases", "text": "The proxy drops large uploads.", "turn": 1}]});
    let sandbox = with_client(&format!("echo '{answer}'"));
    let chat = |id| Chat::new(&sandbox, id).with_flags("--reflect claude");
    let (elsewhere, live, ended) =
        (Chat::new(&sandbox, "other").in_folder("../other"), chat("live"), chat("ended"));
    elsewhere.say("user", "Is this another project?");
    elsewhere.capture("SessionEnd");
    live.exchange("Is this still going on?", "Yes.");
    ended.exchange(SAID, "It does.");
    ended.capture("SessionEnd");

    // The model has not answered yet, and neither a prompt nor a capture waits for it.
    wait_until(|| sandbox.home().join("calls").exists());
    live.ask("what does the proxy drop?");
    live.exchange("And now?", "Still.");
    sandbox.write("../home/go", "");
    wait_until(|| recalled(&sandbox, &["--personal"]) == ["The proxy drops large uploads."]);

    let (prompts, calls) = (sandbox.read("../home/prompts"), sandbox.read("../home/calls"));
    assert_eq!(
        [SAID, "another project", "going on"].map(|it| prompts.contains(it)),
        [true, false, false]
    );
    assert!(
        calls.starts_with("-p --tools  ")
            && calls.ends_with(" in .\n")
            && calls.lines().count() == 1,
        "{calls}"
    );
    let mut ids = column(&sandbox.json(&["--personal", "session", "list"]), "id");
    ids.sort();
    assert_eq!(ids, ["ended", "live", "other"]);
    assert!(!sandbox.path(crate::hook::PERSONAL).join(".viking-local/hooks/inner").exists());
    assert!(sandbox.json(&["status"])["reflect"]["tokens_today"].as_u64() > Some(500));
}

#[test]
fn status_shows_why_it_failed() {
    let sandbox = with_client("echo not logged in >&2; exit 1");
    sandbox.write("../home/go", "");
    let chat = Chat::new(&sandbox, "a").with_flags("--reflect claude");
    chat.exchange(SAID, "It does.");
    chat.capture("SessionEnd");
    wait_until(|| sandbox.json(&["status"])["reflect"]["failure"] != Value::Null);
    assert!(sandbox.text(&["status"]).contains("not logged in"));
    assert_eq!(sandbox.paths(&["--personal", "reflect", "--dry-run"]).len(), 1);
    assert!(sandbox.run(&["reflect", "--dry-run"]).stderr.contains("add --personal"));
}
