//! For each command that writes, a way to set it up and run it, for `crash` to cut short.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::sandbox::{Run, Sandbox};
use crate::search::NOTES;
use crate::session::transcript;

const EDITOR: &str = "viking://~/memories/preferences/editor";
pub const PERSONAL: &str = "../home/.local/share/viking/personal";

/// A command's arguments and input.
pub struct Line {
    pub args: Vec<String>,
    pub input: String,
}

impl Line {
    fn of(args: &[&str]) -> Self {
        Self { args: args.iter().map(|&arg| arg.to_owned()).collect(), input: String::new() }
    }

    fn reading(self, input: impl ToString) -> Self {
        Self { input: input.to_string(), ..self }
    }

    pub fn command(&self, store: &Sandbox) -> Command {
        let mut command = store.command("viking", ".");
        command.args(&self.args);
        command
    }

    pub fn run(&self, store: &Sandbox, fault: &str) -> Run {
        Run::of(self.command(store).env("VIKING_FAULT", fault), self.input.as_bytes())
    }
}

/// How a command that was cut short comes to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// Any next command leaves it either done or not begun.
    ByAnyCommand,
    /// The same, but until then a file that is written in place may be torn.
    InPlace,
    /// It is not one transaction, and running it again does the rest.
    ByRepeating,
}

#[derive(Clone, Copy)]
pub struct Case {
    /// The command, and after a comma what sets this case apart from its others.
    pub name: &'static str,
    /// Sets up a round, and gives a command that changes something in it.
    pub prepare: fn(&Sandbox, u64) -> Line,
    pub finish: Finish,
}

const fn whole(name: &'static str, prepare: fn(&Sandbox, u64) -> Line) -> Case {
    Case { name, prepare, finish: Finish::ByAnyCommand }
}

impl Case {
    const fn finished(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }
}

pub fn blank() -> Sandbox {
    Sandbox::new(&[]).with_var("VIKING_USER", "tester")
}

/// Fills a store with links, relations, sidecars, memories, a skill and a cache.
pub fn furnish(store: &Sandbox) {
    NOTES.iter().for_each(|(path, text)| store.write(path, text));
    store.write("viking.toml", "format = 1\n");
    store.write("ops/hub.md", "# Hub\n\nSee [deploys](deploys.md).\n");
    store.write("ops/.hub.md.abstract.md", "Where to start.\n");
    store.write("ops/rota.md", "# Rota\n\nStart at [the hub](hub.md).\n");
    store.write("people/new.md", "# New\n\nStart at [the hub](../ops/hub.md).\n");
    store.text(&["link", "ops/hub.md", "people/leave.md"]);
    for prepare in [remember, commit_session, skill_add, add] {
        prepare(store, 0).run(store, "").ok();
    }
    store.text(&["summarize"]);
    store.text(&["index", "--no-vectors"]);
}

fn index(store: &Sandbox, round: u64) -> Line {
    store.text(&["index"]);
    store.write("log/day.md", format!("# Day\n\nThe release of day {round} was undone.\n"));
    store.write("ops/backups.md", format!("# Backups\n\nCopy {round} is in storage.\n"));
    store.text(&["summarize"]);
    Line::of(&["index"])
}

fn commit_session(store: &Sandbox, round: u64) -> Line {
    let is_for = store.text(&["recall"]).contains("Always use tabs");
    let rule = if is_for { "Never use tabs." } else { "Always use tabs." };
    let fact = format!("Remember that the release of build{round} needs a rollback plan.");
    Line::of(&["commit-session", "-", "--id", &format!("chat{round}")])
        .reading(transcript("2031-05-03", &[rule, &fact]))
}

fn remember(_: &Sandbox, round: u64) -> Line {
    Line::of(&["remember", EDITOR, &format!("I use release {round} of vim.")])
}

fn skill_add(store: &Sandbox, round: u64) -> Line {
    _ = fs::remove_dir_all(store.path("../skills"));
    for name in ["release", "restore"] {
        let fields = format!("name: {name}\ndescription: Use for release {round}.");
        store.write(
            &format!("../skills/{name}/SKILL.md"),
            format!("---\n{fields}\n---\n\nTag it.\n"),
        );
    }
    store.write(&format!("../skills/release/scripts/tag{round}.sh"), "git tag\n");
    Line::of(&["skill", "add", "../skills"])
}

fn add(store: &Sandbox, round: u64) -> Line {
    store.write("../home/manual/start.md", format!("Start release {round} here.\n"));
    store.write(&format!("../home/manual/{round}.html"), "<h1>Storage</h1><p>It is cold.</p>");
    Line::of(&["add", "../home/manual", "--reason", "for the release"])
}

fn import(store: &Sandbox, round: u64) -> Line {
    let folder = format!("ops/pack{round}");
    store.write(&format!("../other/{folder}/a.md"), format!("Release {round} starts here.\n"));
    store.write(&format!("../other/{folder}/deep/b.md"), "It ends in storage.\n");
    for args in [&["summarize"][..], &["export", "../pack.tar.gz", "--scope", &folder]] {
        store.run_in("../other", &[args, &["--root", "."]].concat()).ok();
    }
    Line::of(&["import", "../pack.tar.gz"])
}

/// A candidate that waits for review, and the command that settles it.
fn review(store: &Sandbox, verb: &str) -> Line {
    let candidate = "user/tester/memories/.pending/editor.md";
    let fields =
        "category: preferences\ntarget: viking://user/tester/memories/preferences/editor.md";
    store.write(candidate, format!("---\n{fields}\n---\n\nI start helix.\n"));
    Line::of(&["memory", verb, candidate])
}

/// A conversation that no model has read, and the answer to its batch.
fn reflect(store: &Sandbox, round: u64) -> Line {
    let said = format!("The build{round} job fails, since its disk is full.");
    let args = ["commit-session", "-", "--id", &format!("a{round}"), "--extractor", "none"];
    Line::of(&args).reading(transcript("2030-01-01", &[&said])).run(store, "").ok();
    store.text(&["reflect", "--print-prompt"]);
    let answer = json!({"memories": [{"category": "cases", "text": said, "turns": [1]}]});
    Line::of(&["reflect", "--answer", "-"]).reading(answer)
}

fn undo(store: &Sandbox, round: u64) -> Line {
    reflect(store, round).run(store, "").ok();
    Line::of(&["reflect", "--undo"])
}

fn session_append(store: &Sandbox) -> Line {
    store.text(&["session", "new", "--id", "open"]);
    Line::of(&[
        "session",
        "append",
        "open",
        "Always start with vim.",
        "--timestamp",
        "2031-05-03 10:00",
    ])
}

pub const INDEX: [Case; 2] = [
    whole("index", index).finished(Finish::ByRepeating),
    whole("index, anew", |store, round| {
        index(store, round);
        Line::of(&["index", "--rebuild"])
    })
    .finished(Finish::ByRepeating),
];

pub const NOTE_EDITS: [Case; 10] = [
    whole("write", |_, round| {
        Line::of(&["write", "ops/new/a.md"]).reading(format!("Start {round}."))
    }),
    whole("write, at the end", |_, _| {
        Line::of(&["write", "ops/rota.md", "--append"]).reading("Or vim.\n")
    })
    .finished(Finish::InPlace),
    whole("write, with two names", |store, _| {
        fs::hard_link(store.path("ops/rota.md"), store.path("../rota.md")).unwrap();
        Line::of(&["write", "ops/rota.md"]).reading("Use vim.")
    })
    .finished(Finish::InPlace),
    whole("write, an abstract", |_, _| {
        Line::of(&["write", "ops", "--abstract"]).reading("Start here.")
    }),
    whole("new", |_, _| Line::of(&["new", "note", "Storage plan", "--to", "ops/"])),
    whole("mv", |_, round| Line::of(&["mv", "ops/hub.md", &format!("place{round}/hub.md")])),
    whole("mv, a folder", |_, _| Line::of(&["mv", "ops", "kitchen/ops"])),
    whole("rm", |_, _| Line::of(&["rm", "-r", "people", "garage/car.md"])),
    whole("link", |store, _| {
        fs::remove_file(store.path(".gitattributes")).unwrap();
        Line::of(&["link", "people/new.md", "ops/rota.md"])
    }),
    whole("unlink", |_, _| Line::of(&["unlink", "ops/hub.md", "people/leave.md"])),
];

pub const UPKEEP: [Case; 4] = [
    whole("init", |store, _| {
        store.shell("rm viking.toml .gitattributes").ok();
        Line::of(&["init", "--root", "."])
    }),
    whole("summarize", |store, _| {
        store.write("log/day.md", "The release was undone.");
        Line::of(&["summarize"])
    }),
    whole("doctor", |store, _| {
        store.write("log/day.md", "The [release](../ops/Deploys.md) was undone.");
        Line::of(&["doctor", "--fix"])
    }),
    whole("setup", |_, _| Line::of(&["setup", "claude"])).finished(Finish::ByRepeating),
];

pub const TRANSFERS: [Case; 5] = [
    whole("add", add),
    whole("import", import),
    whole("export", |store, _| {
        fs::create_dir(store.path("../backup")).unwrap();
        store.text(&["export", "../backup/notes.tar", "--scope", "ops"]);
        Line::of(&["export", "../backup/notes.tar"])
    }),
    whole("skill add", skill_add),
    whole("skill remove", |_, _| Line::of(&["skill", "remove", "release", "restore"])),
];

pub const MEMORIES: [Case; 9] = [
    whole("remember", remember),
    whole("forget", |store, round| {
        remember(store, round).run(store, "").ok();
        Line::of(&["forget", EDITOR])
    }),
    whole("reflect", reflect),
    whole("reflect, undone", undo),
    whole("memory confirm", |_, _| Line::of(&["memory", "confirm", EDITOR])),
    whole("memory retire", |_, _| Line::of(&["memory", "retire", EDITOR])),
    whole("memory promote", |store, _| review(store, "promote")),
    whole("memory reject", |store, _| review(store, "reject")),
    whole("memory share", |store, _| {
        let tool = "viking://agent/memories/tools/make.md";
        store.text(&["--personal", "remember", tool, "make starts the release."]);
        Line::of(&["memory", "share", tool])
    })
    .finished(Finish::ByRepeating),
];

pub const CONVERSATIONS: [Case; 5] = [
    whole("commit-session", commit_session),
    whole("commit-session, an open one", |store, _| {
        session_append(store).run(store, "").ok();
        Line::of(&["commit-session", "--id", "open"])
    }),
    whole("session new", |_, _| Line::of(&["session", "new", "--id", "open"])),
    whole("session append", |store, _| session_append(store)).finished(Finish::InPlace),
    whole("hook", |store, _| {
        store.write("../chat.jsonl", transcript("2031-05-03", &["Always start with vim."]));
        let event = json!({
            "hook_event_name": "UserPromptSubmit", "session_id": "chat", "cwd": store.root(),
            "transcript_path": store.path("../chat.jsonl"),
        });
        Line::of(&["hook", "--deadline", "60000"]).reading(event).run(store, "").ok();
        // The capture that a handler leaves to a process of its own, which no test could wait for.
        Line::of(&["hook", "--background", "next"])
    })
    .finished(Finish::ByRepeating),
];

pub fn all() -> Vec<Case> {
    [&INDEX[..], &NOTE_EDITS, &UPKEEP, &TRANSFERS, &MEMORIES, &CONVERSATIONS].concat()
}
