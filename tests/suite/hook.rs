//! `hook`, fed the events and transcripts of made-up conversations.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

pub const PERSONAL: &str = "../home/.local/share/viking/personal";
const PREFERENCE: &str = "I always use tabs for indentation in Python files.";
const QUESTION: &str = "how do we roll back a deploy?";
const NOTES: [(&str, &str); 2] = [
    (
        "docs/deploys.md",
        "# Deploys\n\nTo roll back a deploy, run the rewind script on the bastion host.\n",
    ),
    ("docs/lunch.md", "# Lunch\n\nThe canteen opens at noon.\n"),
];

/// One conversation, as Claude Code reports it.
pub struct Chat<'a> {
    sandbox: &'a Sandbox,
    id: &'a str,
    folder: &'a str,
    /// A line for the shell.
    command: String,
}

impl<'a> Chat<'a> {
    pub fn new(sandbox: &'a Sandbox, id: &'a str) -> Self {
        Self { sandbox, id, folder: ".", command: "viking hook".to_owned() }
    }

    /// The same, recording in the project's store.
    pub fn shared(sandbox: &'a Sandbox, id: &'a str) -> Self {
        Self { command: "viking hook --shared".to_owned(), ..Self::new(sandbox, id) }
    }

    pub fn in_folder(self, folder: &'a str) -> Self {
        Self { folder, ..self }
    }

    pub fn with_flags(self, flags: &str) -> Self {
        Self { command: format!("{} {flags}", self.command), ..self }
    }

    pub fn transcript(&self) -> std::path::PathBuf {
        self.sandbox.home().join(format!("{}.jsonl", self.id))
    }

    pub fn say(&self, role: &str, text: &str) {
        static SECONDS: AtomicU32 = AtomicU32::new(0);
        let second = SECONDS.fetch_add(1, Ordering::Relaxed);
        let record = json!({
            "type": role, "uuid": second.to_string(), "sessionId": self.id,
            "timestamp": 1_900_000_000 + second, "message": { "role": role, "content": text },
        });
        let mut file = File::options().create(true).append(true).open(self.transcript()).unwrap();
        writeln!(file, "{record}").unwrap();
    }

    /// Sends an event, and returns what was injected.
    pub fn send(&self, name: &str, fields: Value) -> String {
        let mut event = json!({
            "hook_event_name": name, "session_id": self.id, "transcript_path": self.transcript(),
            "cwd": self.sandbox.path(self.folder),
        });
        event.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
        // A busy machine must not turn into a missed deadline.
        let line = format!("{} --deadline 60000", self.command);
        let mut shell = self.sandbox.command("sh", self.folder);
        let run = Run::of(shell.args(["-c", &line]), event.to_string().as_bytes()).ok();
        if run.stdout.is_empty() {
            return run.stdout;
        }
        let output = run.json()["hookSpecificOutput"].take();
        assert_eq!(output["hookEventName"], name);
        output["additionalContext"].as_str().unwrap().to_owned()
    }

    pub fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({ "source": source }))
    }

    pub fn ask(&self, prompt: &str) -> String {
        self.send("UserPromptSubmit", json!({ "prompt": prompt }))
    }

    /// Sends an event that captures, and waits for what it left to the background.
    pub fn capture(&self, name: &str) {
        assert_eq!(self.send(name, Value::Null), "");
        self.sandbox.text(&["hook", "--retry"]);
    }

    pub fn exchange(&self, prompt: &str, reply: &str) {
        self.say("user", prompt);
        self.say("assistant", reply);
        self.capture("Stop");
    }

    pub fn archive(&self) -> String {
        let found = self.sandbox.paths(&["--personal", "find", &format!("{}.md", self.id)]);
        self.sandbox.read(&format!("{PERSONAL}/{}", found[0]))
    }
}

fn remembered(sandbox: &Sandbox) -> String {
    sandbox.text(&["--personal", "recall", "--fields", "text"])
}

#[test]
fn a_second_conversation_knows_what_the_first_one_said() {
    let sandbox = Sandbox::new(&NOTES).with_git().with_model();
    sandbox.text(&["setup", "claude"]);
    let settings: Value =
        serde_json::from_str(&sandbox.read(".claude/settings.local.json")).unwrap();
    let command = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    let chat = |id| Chat { command: command.to_owned(), ..Chat::new(&sandbox, id) };

    let first = chat("first");
    assert!(first.start("startup").contains("docs/"));
    first.ask(PREFERENCE);
    first.exchange(PREFERENCE, "Understood.");
    first.capture("SessionEnd");

    let second = chat("second");
    let opening = second.start("startup");
    assert!(opening.contains("tabs for indentation"), "{opening}");
    assert!(opening.starts_with("<viking-context>\nReference material"));
    let notes = second.ask(QUESTION);
    assert!(notes.contains("rewind script") && !notes.contains("canteen"), "{notes}");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    let header = opening.lines().find_map(|line| line.strip_prefix("§ --personal ")).unwrap();
    let address = header.split(' ').next().unwrap();
    assert!(sandbox.text(&["read", "--personal", address]).contains("tabs"));
}

#[test]
fn a_note_is_given_once_until_it_changes_or_is_compacted_away() {
    let sandbox = Sandbox::new(&NOTES);
    let chat = Chat::new(&sandbox, "chat");
    assert_eq!(chat.ask("thanks!"), "");
    assert!(chat.ask(QUESTION).contains("rewind"));
    assert_eq!(chat.ask(QUESTION), "");
    assert!(Chat::new(&sandbox, "other").ask(QUESTION).contains("rewind"));
    sandbox.write(NOTES[0].0, NOTES[0].1.replace("rewind", "undo"));
    assert!(chat.ask(QUESTION).contains("undo script"));

    chat.exchange("Please rename the billing module to invoices.", "Renamed.");
    chat.capture("PreCompact");
    let summary = chat.start("compact");
    assert!(summary.contains("rename the billing module"), "{summary}");
    assert!(chat.ask(QUESTION).contains("undo script"));
    assert_eq!(chat.ask("rename the billing module to invoices"), "", "its own turns");
}

#[test]
fn turns_are_captured_once_and_injected_text_never() {
    let sandbox = Sandbox::new(&NOTES);
    let chat = Chat::new(&sandbox, "chat");
    let injected = chat.ask(QUESTION);
    chat.exchange(&format!("{injected}\n{QUESTION}"), "First reply.");
    // Past the size that is read whole, and that the handler captures itself.
    (0..30).for_each(|n| chat.say("assistant", &format!("Log {n}: {}", "word ".repeat(8000))));
    chat.exchange("yes", "Second reply.");
    chat.exchange("yes", "Third reply.");
    chat.capture("Stop");
    let archive = chat.archive();
    let counts = ["First reply", "Log 29:", "yes\n", "Third reply"]
        .map(|text| archive.matches(&format!("> {text}")).count());
    assert_eq!(counts, [1, 1, 2, 1]);
    assert!(!archive.contains("bastion"));
}

#[test]
fn extraction_waits_for_enough_turns_or_the_end() {
    let sandbox = Sandbox::new(&NOTES);
    sandbox.write("../home/.config/viking/config.toml", "[hook]\nextract_after_turns = 4\n");
    let chat = Chat::new(&sandbox, "chat");
    chat.exchange(PREFERENCE, "Understood.");
    assert_eq!(remembered(&sandbox), "");
    chat.exchange("Run the tests.", "They pass.");
    assert!(remembered(&sandbox).contains("tabs"));
    chat.exchange("I prefer short commit messages.", "Understood.");
    assert!(!remembered(&sandbox).contains("commit"));
    // This conversation never says that it has ended.
    Chat::new(&sandbox, "next").start("startup");
    let is_remembered = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        remembered(&sandbox).contains("commit")
    });
    assert!(is_remembered);
}

#[test]
fn preferences_follow_a_person_and_facts_stay_with_their_project() {
    let sandbox = Sandbox::new(&[("a/api/viking.toml", ""), ("b/api/viking.toml", "")]);
    let chat = |id, folder| Chat { folder, ..Chat::new(&sandbox, id) };
    let first = chat("first", "a/api");
    first.exchange(PREFERENCE, "Understood.");
    first.exchange("We decided to use Postgres for the billing database.", "Understood.");
    first.capture("SessionEnd");
    let question = "which database did we decide to use for billing?";
    assert!(chat("near", "a/api").ask(question).contains("Postgres"));
    assert_eq!(chat("far", "b/api").ask(question), "");
    assert!(chat("far", "b/api").start("startup").contains("tabs"));

    let uri = sandbox.text(&["--personal", "recall", "--term", "Postgres", "--fields", "uri"]);
    sandbox.run_in("b/api", &["memory", "share", uri.trim()]).ok();
    assert!(sandbox.run_in("b/api", &["recall"]).ok().stdout.contains("Postgres"));
    assert!(!remembered(&sandbox).contains("Postgres"));
}

#[test]
fn shared_captures_go_to_the_project_even_without_a_transcript() {
    let sandbox = Sandbox::new(&NOTES);
    let chat = Chat::shared(&sandbox, "chat");
    chat.send("UserPromptSubmit", json!({ "transcript_path": null, "prompt": PREFERENCE }));
    chat.send("Stop", json!({ "transcript_path": null, "last_assistant_message": "Understood." }));
    chat.send("SessionEnd", json!({ "transcript_path": null }));
    sandbox.text(&["hook", "--retry"]);
    assert!(sandbox.text(&["recall"]).contains("tabs"));
    assert!(sandbox.text(&["session", "show", "chat"]).contains("Understood."));
    assert_eq!(remembered(&sandbox), "");
}

#[test]
fn a_failed_capture_is_shown_and_retried() {
    let sandbox = Sandbox::new(&NOTES);
    let config = format!("{PERSONAL}/viking.toml");
    sandbox.write(&config, "not toml");
    let chat = Chat::new(&sandbox, "chat");
    chat.exchange(PREFERENCE, "Understood.");
    assert_eq!(sandbox.json(&["status"])["failed_captures"][0]["session"], "chat");
    assert!(sandbox.run(&["doctor"]).stdout.contains("chat is not captured"));
    assert!(chat.ask(QUESTION).contains("rewind"));

    fs::remove_file(sandbox.path(&config)).unwrap();
    sandbox.text(&["hook", "--retry"]);
    assert!(chat.archive().contains(PREFERENCE));
    assert_eq!(sandbox.json(&["status"])["failed_captures"], json!([]));
}

#[test]
fn what_a_reply_draws_on_counts_as_read() {
    let sandbox = Sandbox::new(&NOTES);
    let score = || sandbox.json(&["search", QUESTION, "--usage"])["results"][0]["score"].as_f64();
    let (chat, before) = (Chat::new(&sandbox, "chat"), score());
    chat.ask(QUESTION);
    chat.exchange(QUESTION, "I do not know how to roll back a deploy.");
    assert_eq!(score(), before);
    chat.exchange("Look again.", "Use the rewind script from the bastion.");
    assert!(score() > before);
}

#[test]
fn nothing_makes_it_exit_with_an_error() {
    let sandbox = Sandbox::new(&[("viking.toml", "broken")]);
    let prompt = r#"{"hook_event_name": "UserPromptSubmit", "prompt": "deploys"}"#;
    let cases: [(&[&str], &str); 8] = [
        (&["hook", "--no-such-flag"], prompt),
        (&["--json", "--no-such-flag", "hook"], prompt),
        (&["hook", "--user", "../x"], prompt),
        (&["hook", "--root", "missing"], prompt),
        (&["hook"], prompt),
        (&["hook"], ""),
        (&["hook"], "[1, 2"),
        (&["hook"], r#"{"hook_event_name": "Novel"}"#),
    ];
    for (args, input) in cases {
        assert_eq!(sandbox.run_with_input(args, input).ok().stdout, "", "{args:?} {input}");
    }
    assert_eq!(sandbox.run(&["search", "hook", "--no-such-flag"]).status, 2);

    let mut command = sandbox.command("viking", ".");
    let mut child =
        command.args(["hook", "--deadline", "20"]).stdin(Stdio::piped()).spawn().unwrap();
    let _never_closed = child.stdin.take();
    assert!(child.wait().unwrap().success());
}
