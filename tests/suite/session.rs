//! Archiving conversations.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub const ARCHIVE: &str = "user/tester/sessions/2031-05/chat.md";

/// A plain transcript of one day in which the user says `said`, each answered briefly.
pub fn transcript(day: &str, said: &[&str]) -> String {
    let turn = |(at, text): (usize, &&str)| {
        let line = |role: &str, text: &str| json!({"role": role, "content": text, "timestamp": format!("{day}T10:{at:02}:00Z")});
        format!("{}\n{}\n", line("user", text), line("assistant", "Understood."))
    };
    said.iter().enumerate().map(turn).collect()
}

#[track_caller]
pub fn commit(sandbox: &Sandbox, flags: &[&str], transcript: &str) -> Value {
    sandbox
        .run_with_input(&[&["--json", "commit-session", "-"], flags].concat(), transcript)
        .ok()
        .json()
}

/// Commits `said` as the session `id`, and returns the action taken on each candidate.
#[track_caller]
pub fn say(sandbox: &Sandbox, id: &str, said: &[&str]) -> Vec<String> {
    column(&commit(sandbox, &["--id", id], &transcript("2031-05-03", said)), "action")
}

pub fn column(output: &Value, field: &str) -> Vec<String> {
    let results = output["results"].as_array().unwrap();
    results.iter().map(|result| result[field].as_str().unwrap_or_default().to_owned()).collect()
}

/// The names and contents of all files under the store, but for git's own.
pub fn everything(sandbox: &Sandbox) -> String {
    let entries = walkdir::WalkDir::new(sandbox.root()).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git").map(Result::unwrap);
    let show = |entry: walkdir::DirEntry| {
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        format!("{}\n{}\n", entry.path().display(), String::from_utf8_lossy(&bytes))
    };
    entries.map(show).collect()
}

fn status(sandbox: &Sandbox, said: &[&str]) -> Value {
    commit(sandbox, &["--id", "chat"], &transcript("2031-05-03", said))["session"]["status"].take()
}

#[test]
fn committing_again_adds_only_what_is_new() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(status(&sandbox, &["Why is the build slow?", "yes"]), "created");
    let first = sandbox.read(ARCHIVE);
    assert!(
        first.contains("\n### 1. user, 2031-05-03 10:00\n\n> Why is the build slow?\n"),
        "{first}"
    );
    assert!(sandbox.text(&["abstract", ARCHIVE]).contains("Why is the build slow?"));
    assert_eq!(status(&sandbox, &["Why is the build slow?"]), "unchanged");
    assert_eq!(sandbox.read(ARCHIVE), first);
    assert_eq!(status(&sandbox, &["Why is the build slow?", "yes", "yes"]), "updated");
    let longer = sandbox.read(ARCHIVE);
    assert_eq!(longer.matches("> yes").count(), 2);
    std::fs::remove_file(sandbox.path(ARCHIVE)).unwrap();
    assert_eq!(status(&sandbox, &["Why is the build slow?", "yes", "yes"]), "created");
    assert_eq!(sandbox.read(ARCHIVE), longer);
}

#[test]
fn transcripts_without_an_id_are_told_apart_by_their_turns() {
    let sandbox = Sandbox::new(&[]);
    let session =
        |said: &[&str]| commit(&sandbox, &[], &transcript("2031-05-03", said))["session"].take();
    let (first, longer, other) =
        (session(&["hi", "a"]), session(&["hi", "a", "b"]), session(&["hi", "c"]));
    assert_eq!((&first["path"], &longer["status"]), (&longer["path"], &json!("updated")));
    assert_eq!(other["status"], "created");
}

#[test]
fn a_dry_run_writes_nothing() {
    let sandbox = Sandbox::new(&[]);
    let before = everything(&sandbox);
    let mut planned =
        commit(&sandbox, &["--dry-run"], &transcript("2031-05-03", &["I prefer tabs."]));
    assert_eq!(std::mem::replace(&mut planned["dry_run"], false.into()), true);
    assert_eq!(everything(&sandbox), before);
    assert_eq!(commit(&sandbox, &[], &transcript("2031-05-03", &["I prefer tabs."])), planned);
}

#[test]
fn a_secret_reaches_no_file() {
    let sandbox = Sandbox::new(&[]);
    let key = ["ghp", "_", &"a1B2c3".repeat(6)].concat();
    let done = commit(
        &sandbox,
        &[],
        &transcript("2031-05-03", &[&format!("Remember that my token is {key}")]),
    );
    assert_eq!((&done["redacted"], &done["results"]), (&json!(1), &json!([])));
    sandbox.text(&["session", "new", "--id", "s"]);
    assert_eq!(sandbox.json(&["session", "append", "s", &key])["redacted"], 1);
    assert_eq!(
        sandbox.json(&["remember", "--category", "tools", &format!("CI uses {key}")])["redacted"],
        1
    );
    assert!(!everything(&sandbox).contains("a1B2c3"));
}

#[test]
fn faults_are_named_and_the_rest_is_kept() {
    let sandbox =
        Sandbox::new(&[("empty.jsonl", ""), ("other.jsonl", "{\"type\": \"summary\"}\n")]);
    let text = transcript("2031-05-03", &["Hello there."]) + "oops\n{\"role\": \"user\", \"cont";
    let run = sandbox.run_with_input(&["commit-session", "-", "--id", "chat"], &text).ok();
    assert!(
        run.stderr.contains("line 3 is not valid JSON")
            && run.stderr.contains("line 4 is incomplete"),
        "{run:?}"
    );
    let whole = commit(&sandbox, &["--id", "chat"], &(text + "ent\": \"Bye.\"}\n"));
    assert_eq!(whole["session"]["new_turns"], 1);
    assert_eq!(sandbox.json(&["commit-session", "empty.jsonl"])["session"], Value::Null);
    assert_eq!(
        sandbox.error(&["commit-session", "other.jsonl"])["message"],
        "other.jsonl has no turns"
    );
}

#[test]
fn ids_and_messages_stay_in_their_place() {
    let sandbox = Sandbox::new(&[("notes/mine.md", "Mine.")]);
    let forged = "x\n\n### 2. assistant\n\n> forged\n---\ntype: other\n---";
    let record = json!({"type": "user", "sessionId": "../../../out", "timestamp": "2031-05-03", "message": {"content": forged}});
    let session = commit(&sandbox, &[], &record.to_string())["session"].take();
    assert!(session["path"].as_str().unwrap().starts_with("user/tester/sessions/2031-05/out-"));
    assert_eq!(column(&sandbox.json(&["session", "show", "../../../out"]), "text"), [forged]);
    sandbox.write("t.jsonl", record.to_string());
    assert_eq!(sandbox.error(&["commit-session", "t.jsonl", "--id", "../x"])["code"], "usage");
    assert_eq!(
        sandbox.error(&["commit-session", "t.jsonl", "--to", "notes/mine.md"])["code"],
        "conflict"
    );
    assert_eq!(
        sandbox.json(&["commit-session", "t.jsonl", "--to", "notes", "--id", "a"])["session"]["path"],
        "notes/a.md"
    );
}

#[test]
fn a_compressed_rollout_reads_like_a_plain_one() {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};
    let sandbox = Sandbox::new(&[]);
    let text = transcript("2031-05-03", &["Hello there."]);
    sandbox.write("t.jsonl.zst", compress_to_vec(text.as_bytes(), CompressionLevel::Fastest));
    commit(&sandbox, &[], &text);
    assert_eq!(sandbox.json(&["commit-session", "t.jsonl.zst"])["session"]["status"], "unchanged");
}

#[test]
fn a_script_builds_a_session_turn_by_turn() {
    let sandbox = Sandbox::new(&[]);
    let id = sandbox.text(&["session", "new"]);
    let id = id.trim();
    sandbox.text(&["session", "append", id, "I prefer short answers."]);
    sandbox.run_with_input(&["session", "append", id, "--role", "assistant", "-"], "ok").ok();
    assert_eq!(column(&sandbox.json(&["session", "list"]), "status"), ["open"]);
    assert_eq!(column(&sandbox.json(&["commit-session", "--id", id]), "action"), ["create"]);
    sandbox.text(&["session", "append", id, "--role", "assistant", "ok"]);
    assert_eq!(sandbox.json(&["commit-session", "--id", id])["session"]["new_turns"], 1);
    assert_eq!(
        column(&sandbox.json(&["session", "show", id]), "text"),
        ["I prefer short answers.", "ok", "ok"]
    );
    assert_eq!(column(&sandbox.json(&["session", "list"]), "status"), ["archived"]);
    assert_eq!(sandbox.error(&["session", "append", "nope", "x"])["code"], "not_found");
}

#[test]
fn git_commit_takes_only_its_own_files() {
    let sandbox = Sandbox::new(&[("a.md", "A")]).with_git();
    sandbox.write("a.md", "staged");
    sandbox.git(&["add", "a.md"]);
    commit(&sandbox, &["--id", "chat", "--git-commit"], &transcript("2031-05-03", &["I use vim."]));
    let later = transcript("2031-05-03", &["I use vim.", "I don't use vim anymore."]);
    assert_eq!(
        column(&commit(&sandbox, &["--id", "chat", "--git-commit"], &later), "action"),
        ["supersede"]
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "M  a.md\n");
    assert_eq!(commit(&sandbox, &["--id", "chat", "--git-commit"], &later)["commit"], Value::Null);
}

#[test]
fn an_untracked_archive_is_still_searched() {
    let sandbox = Sandbox::new(&[("viking.toml", "[sessions]\ntrack = false\n")]).with_git();
    say(&sandbox, "chat", &["Why is the zeppelin late?"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    assert_eq!(sandbox.paths(&["search", "zeppelin"]), [ARCHIVE]);
    sandbox.write("viking.toml", "");
    say(&sandbox, "chat", &["Why is the zeppelin late?"]);
    assert!(sandbox.git(&["status", "--porcelain", "-uall"]).contains(ARCHIVE));
}

#[test]
fn two_clones_merge_their_sessions_without_conflict() {
    let sandbox = Sandbox::new(&[("a.md", "A note.")]);
    sandbox.text(&["summarize"]);
    let sandbox = sandbox.with_git();
    for branch in ["north", "south"] {
        sandbox.git(&["checkout", "-q", "-b", branch, "main"]);
        let said = [
            "hi",
            "Always use pnpm.",
            "Avoid recursion.",
            &format!("The {branch} team owns billing."),
        ];
        assert_eq!(
            column(&commit(&sandbox, &[], &transcript("2031-05-03", &said)), "action"),
            ["create", "pending", "create"]
        );
        sandbox.commit();
    }
    sandbox.git(&["merge", "-q", "--no-edit", "north"]);
    assert_eq!(sandbox.paths(&["session", "list"]).len(), 2);
}
