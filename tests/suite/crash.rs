//! Commands that are killed, or meet a full disk, at every fail point and at random moments.
//!
//! Each is first run to its end on a copy of the store, which says what the outcome must be.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::faults::setting;
use crate::sandbox::{Run, Sandbox};
use crate::search::NOTES;
use crate::session::transcript;

const EDITOR: &str = "viking://~/memories/preferences/editor";
/// The status of a process that ended at a fail point.
const KILLED: i32 = 137;

/// A store with links, relations, sidecars, memories, a skill and a cache.
fn store() -> Sandbox {
    let store = Sandbox::new(&NOTES).with_model().with_var("VIKING_USER", "tester");
    store.write("viking.toml", "format = 1\n");
    store.write("ops/hub.md", "# Hub\n\nSee [deploys](deploys.md).\n");
    store.write("ops/.hub.md.abstract.md", "Where to start.\n");
    store.write("ops/rota.md", "# Rota\n\nStart at [the hub](hub.md).\n");
    store.write("people/new.md", "# New\n\nStart at [the hub](../ops/hub.md).\n");
    store.text(&["link", "ops/hub.md", "people/leave.md"]);
    for case in [REMEMBER, COMMIT_SESSION, SKILL_ADD, ADD] {
        Run::of(&mut (case.prepare)(&store, 0).command(&store), b"").ok();
    }
    store.text(&["summarize"]);
    store.text(&["index"]);
    store
}

/// A command's arguments.
struct Line(Vec<String>);

impl Line {
    fn of(args: &[&str]) -> Self {
        Self(args.iter().map(|&arg| arg.to_owned()).collect())
    }

    fn command(&self, store: &Sandbox) -> Command {
        let mut command = store.command("viking", ".");
        command.args(&self.0);
        command
    }
}

/// How a command that was cut short comes to its end.
#[derive(Clone, Copy, PartialEq)]
enum Finish {
    /// Any next command leaves it either done or not begun.
    ByAnyCommand,
    /// It has stages, and running it again does the rest.
    ByRepeating,
}

#[derive(Clone, Copy)]
struct Case {
    /// Sets up a round, and gives a command that changes something in it.
    prepare: fn(&Sandbox, u64) -> Line,
    finish: Finish,
}

const INDEX: Case = Case {
    prepare: |store, round| {
        store.write("log/day.md", format!("# Day\n\nThe release of day {round} was undone.\n"));
        store.write("ops/backups.md", format!("# Backups\n\nCopy {round} is in storage.\n"));
        store.text(&["summarize"]);
        Line::of(if round % 2 == 0 { &["index", "--rebuild"] } else { &["index"] })
    },
    finish: Finish::ByRepeating,
};

const COMMIT_SESSION: Case = Case {
    prepare: |store, round| {
        let is_for = store.text(&["recall"]).contains("Always use tabs");
        let rule = if is_for { "Never use tabs." } else { "Always use tabs." };
        let fact = format!("Remember that the release of build{round} needs a rollback plan.");
        store.write("../chat.jsonl", transcript("2031-05-03", &[rule, &fact]));
        Line::of(&["commit-session", "../chat.jsonl", "--id", &format!("chat{round}")])
    },
    finish: Finish::ByRepeating,
};

const REMEMBER: Case = Case {
    prepare: |_, round| Line::of(&["remember", EDITOR, &format!("I use release {round} of vim.")]),
    finish: Finish::ByAnyCommand,
};

const FORGET: Case = Case {
    prepare: |store, round| {
        store.text(&["remember", EDITOR, &format!("I use release {round} of helix.")]);
        Line::of(&["forget", EDITOR])
    },
    finish: Finish::ByAnyCommand,
};

const MV: Case = Case {
    prepare: |store, round| {
        let from = store.files().into_keys().find(|path| path.ends_with("/hub.md")).unwrap();
        Line::of(&["mv", &from, &format!("place{round}/hub.md")])
    },
    finish: Finish::ByAnyCommand,
};

const SKILL_ADD: Case = Case {
    prepare: |store, round| {
        _ = fs::remove_dir_all(store.path("../release"));
        let fields = format!("name: release\ndescription: Use for release {round}.");
        store.write("../release/SKILL.md", format!("---\n{fields}\n---\n\nTag it.\n"));
        store.write(&format!("../release/scripts/tag{round}.sh"), "git tag\n");
        Line::of(&["skill", "add", "../release"])
    },
    finish: Finish::ByAnyCommand,
};

const IMPORT: Case = Case {
    prepare: |store, round| {
        _ = fs::remove_dir_all(store.path("../other"));
        let folder = format!("ops/pack{round}");
        store.write(&format!("../other/{folder}/a.md"), format!("Release {round} starts here.\n"));
        store.write(&format!("../other/{folder}/deep/b.md"), "It ends in storage.\n");
        let export = ["export", "../pack.tar.gz", "--scope", &folder];
        for args in [&["summarize"][..], &export] {
            store.run_in("../other", &[args, &["--root", "."]].concat()).ok();
        }
        Line::of(&["import", "../pack.tar.gz"])
    },
    finish: Finish::ByRepeating,
};

const ADD: Case = Case {
    prepare: |store, round| {
        store.write("../home/manual/start.md", format!("Start release {round} here.\n"));
        store.write(&format!("../home/manual/{round}.html"), "<h1>Storage</h1><p>It is cold.</p>");
        Line::of(&["add", "../home/manual", "--reason", "for the release"])
    },
    finish: Finish::ByRepeating,
};

/// A store's files and what a search says of them.
struct State {
    files: BTreeMap<String, Vec<u8>>,
    answer: Value,
}

fn answer(store: &Sandbox, mode: &str) -> Value {
    let query = "start the release, vim, tabs or storage";
    store.json(&["search", query, "-n", "500", "--mode", mode])["results"].take()
}

impl State {
    fn of(store: &Sandbox) -> Self {
        // The search comes first, since it finishes what was interrupted.
        Self { answer: answer(store, "keyword"), files: store.files() }
    }
}

/// What a command does when it is left alone.
struct Rehearsal {
    line: Line,
    finish: Finish,
    before: State,
    after: State,
    /// The answer by meaning, if the command is one that embeds.
    embedded: Option<Value>,
    took: Duration,
}

impl Rehearsal {
    fn new(case: Case, round: u64, store: &Sandbox, copy: &Sandbox) -> Self {
        let line = (case.prepare)(store, round);
        copy.copy_from(store);
        let before = State::of(copy);
        copy.copy_from(store);
        let started = Instant::now();
        Run::of(&mut line.command(copy), b"").ok();
        let (took, after) = (started.elapsed(), State::of(copy));
        let embedded = (line.0[0] == "index").then(|| answer(copy, "hybrid"));
        assert!(embedded.is_some() || before.files != after.files, "{:?} does nothing", line.0);
        Self { line, finish: case.finish, before, after, embedded, took }
    }

    /// Checks a store in which the command was cut short, and takes it to the command's end.
    fn check(&self, store: &Sandbox, when: &str) {
        let what = format!("{:?}, {when}", self.line.0);
        let (before, after) = (&self.before.files, &self.after.files);
        for (path, bytes) in store.files() {
            let is_whole = before.values().chain(after.values()).any(|known| *known == bytes);
            let is_known = before.contains_key(&path) || after.contains_key(&path);
            assert!(is_whole && is_known, "{what}: {path} is torn, or was left behind");
        }

        // The command that finishes the change may be killed too.
        Run::of(store.command("viking", ".").arg("ls").env("VIKING_FAULT", "kill 2"), b"");
        let healed = State::of(store);
        // A kill just as the lock is taken leaves an empty log, which stands for nothing.
        let work = fs::read_dir(store.path(".viking-local/work")).unwrap().map(Result::unwrap);
        let left: Vec<_> = work.filter(|entry| entry.metadata().unwrap().len() > 0).collect();
        assert!(left.is_empty(), "{what}: {left:?} is left over");
        match [&self.before, &self.after].into_iter().find(|state| state.files == healed.files) {
            Some(state) => assert_eq!(healed.answer, state.answer, "{what}"),
            None => {
                let kept = before.keys().filter(|path| after.contains_key(*path));
                assert!(kept.clone().all(|path| healed.files.contains_key(path)), "{what}");
                let odd = differences(&healed.files, after);
                assert!(self.finish == Finish::ByRepeating, "{what}: half done in {odd:?}");
            }
        }

        if self.finish == Finish::ByRepeating || healed.files != *after {
            let again = self.line.0.iter().filter(|arg| *arg != "--rebuild");
            Run::of(store.command("viking", ".").args(again), b"").ok();
            assert_eq!(differences(&store.files(), after), [""; 0], "{what}");
        }
        if let Some(expected) = &self.embedded {
            assert_eq!(&answer(store, "hybrid"), expected, "{what}");
        }
    }
}

fn differences(a: &BTreeMap<String, Vec<u8>>, b: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
    a.keys().chain(b.keys()).filter(|path| a.get(*path) != b.get(*path)).cloned().collect()
}

fn blank() -> Sandbox {
    Sandbox::new(&[]).with_model().with_var("VIKING_USER", "tester")
}

/// Kills the command at each fail point in turn, and fills the disk at each.
fn sweep(case: Case, round: u64, store: Sandbox) {
    let original = self::store();
    let rehearsal = Rehearsal::new(case, round, &original, &store);
    for nth in 1.. {
        for action in ["kill", "full"] {
            let fault = format!("{action} {nth}");
            store.copy_from(&original);
            let run = Run::of(rehearsal.line.command(&store).env("VIKING_FAULT", &fault), b"");
            match (action, run.status) {
                ("kill", 0) => return assert!(nth > 3, "it has only {nth} fail points"),
                ("kill", KILLED) => {}
                ("full", 0) => assert!(store.files() == rehearsal.after.files, "{fault}: {run:?}"),
                ("full", 2) => assert!(format!("{run:?}").contains("space"), "{fault}: {run:?}"),
                _ => panic!("{fault}: {run:?}"),
            }
            rehearsal.check(&store, &fault);
        }
    }
}

#[test]
fn index_survives_every_fail_point() {
    sweep(INDEX, 1, blank());
}

#[test]
fn a_rebuild_survives_every_fail_point() {
    sweep(INDEX, 2, blank());
}

#[test]
fn commit_session_survives_every_fail_point() {
    sweep(COMMIT_SESSION, 1, blank());
}

#[test]
fn remember_and_forget_survive_every_fail_point() {
    sweep(REMEMBER, 1, blank());
    sweep(FORGET, 1, blank());
}

#[test]
fn mv_survives_every_fail_point() {
    sweep(MV, 1, blank());
}

#[test]
fn skill_add_survives_every_fail_point() {
    sweep(SKILL_ADD, 1, blank());
    sweep(SKILL_ADD, 1, blank().with_var("VIKING_FAULT_NO_EXCHANGE", "1"));
}

#[test]
fn import_and_add_survive_every_fail_point() {
    sweep(IMPORT, 1, blank());
    sweep(ADD, 1, blank());
}

#[test]
fn random_kills_lose_nothing() {
    const CASES: [Case; 7] = [INDEX, COMMIT_SESSION, REMEMBER, MV, SKILL_ADD, IMPORT, ADD];
    /// A store gathers the history of this many rounds, so that a long run does not slow down.
    const ROUNDS_IN_A_STORE: u64 = 60;
    let (wanted, seed) = (setting("VIKING_TEST_KILLS", 14), setting("VIKING_TEST_SEED", 0));
    let mut rng = StdRng::seed_from_u64(seed);
    let (mut store, copy) = (store(), blank());
    let (mut kills, mut in_a_change, mut round) = (0, 0, 0);
    while kills < wanted {
        round += 1;
        if round % ROUNDS_IN_A_STORE == 0 {
            store = self::store();
        }
        let rehearsal = Rehearsal::new(CASES[kills as usize % CASES.len()], round, &store, &copy);
        let mut command = rehearsal.line.command(&store);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(rehearsal.took.mul_f64(rng.random_range(0.1..1.0)));
        child.kill().unwrap();
        let (status, when) = (child.wait().unwrap(), format!("seed {seed}, round {round}"));
        if status.signal() == Some(libc::SIGKILL) {
            kills += 1;
            in_a_change += u64::from(store.path(".viking-local/work/log").exists());
        } else {
            assert!(status.success() && store.files() == rehearsal.after.files, "{when}");
        }
        rehearsal.check(&store, &when);
    }
    println!("{kills} kills in {round} rounds, {in_a_change} of them with the store's lock held");
}

/// A store whose move of `a.md` was killed after the rename, before any link was mended.
fn half_moved() -> Sandbox {
    let store = Sandbox::new(&[("a.md", "A."), ("b.md", "[a](a.md)"), ("c.md", "[[a]]")]);
    let mut mv = store.command("viking", ".");
    let run = Run::of(mv.args(["mv", "a.md", "z.md"]).env("VIKING_FAULT", "kill 2 write"), b"");
    assert!(run.status == KILLED && store.path("z.md").exists() && store.read("c.md") == "[[a]]");
    store
}

#[test]
fn an_edit_made_after_the_kill_is_kept() {
    let store = half_moved();
    store.write("b.md", "Mine.");
    assert!(store.run(&["ls"]).ok().stderr.contains("b.md was edited"));
    assert_eq!([store.read("b.md"), store.read("c.md")], ["Mine.", "[[z]]"]);
}

#[test]
fn a_journal_from_another_folder_is_not_obeyed() {
    let (theirs, ours) = (half_moved(), Sandbox::new(&[]));
    ours.copy_from(&theirs);
    assert_eq!(ours.run(&["ls"]).ok().stderr, "");
    assert!(ours.run_with_input(&["write", "d.md"], "D.").ok().stderr.contains("dropped"));
    assert_eq!(ours.read("c.md"), "[[a]]");
}

#[test]
fn a_writer_that_waited_for_a_killed_one_finishes_its_change_first() {
    let store = Sandbox::new(&[("a.md", "A."), ("b.md", "[a](a.md)\n")]);
    let mut mv = store.hold("2 write", &["mv", "a.md", "z.md"]);
    // A reader neither waits for a live change nor takes it for an interrupted one.
    assert_eq!(store.run(&["ls"]).ok().stderr, "");
    std::thread::scope(|scope| {
        scope.spawn(|| store.run_with_input(&["write", "b.md", "--append"], "More.\n").ok());
        // Long enough for it to be waiting, as a rule. The outcome must be the same if it is not.
        std::thread::sleep(Duration::from_millis(200));
        mv.kill().unwrap();
    });
    mv.wait().unwrap();
    assert_eq!(store.read("b.md"), "[a](z.md)\nMore.\n");
}
