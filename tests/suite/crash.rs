//! Commands that are killed, or meet a full disk, at every fail point and at random moments.
//!
//! Each is first run to its end on a copy of the store, which says what the outcome must be.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::crash_cases::{self as cases, Case, Finish, Line, PERSONAL, blank, furnish};
use crate::faults::{KILLED, kill_after, setting};
use crate::manual::commands;
use crate::sandbox::{Run, Sandbox};

type Files = BTreeMap<String, Vec<u8>>;

/// The store's files, and those that some commands write elsewhere.
fn files(store: &Sandbox) -> Files {
    let personal = ["user", "agent"].map(|folder| format!("{PERSONAL}/{folder}"));
    let folders = [".", ".viking-local/sessions", "../backup", &personal[0], &personal[1]];
    let mut files: Files = folders.iter().flat_map(|folder| store.files_in(folder)).collect();
    // Outside a store there is no work folder, so a kill can leave a hidden draft beside the file.
    let may_have_drafts =
        |path: &str| ["../backup/", "./.claude/"].iter().any(|it| path.starts_with(it));
    files.retain(|path, _| !(path.contains("/.viking-tmp-") && may_have_drafts(path)));
    // An open conversation records the moment at which it was begun.
    if let Some(open) = files.get_mut(".viking-local/sessions/tester/open.md") {
        let lines = open.split_inclusive(|&byte| byte == b'\n');
        *open = lines.filter(|line| !line.starts_with(b"opened:")).flatten().copied().collect();
    }
    files
}

/// A store's files and what a search says of them.
struct State {
    files: Files,
    answer: Value,
}

fn answer(store: &Sandbox, mode: &str) -> Value {
    let query = "start the release, vim, tabs or storage";
    store.json(&["search", query, "-n", "500", "--mode", mode])["results"].take()
}

impl State {
    fn of(store: &Sandbox) -> Self {
        // The search comes first, since it finishes what was interrupted.
        Self { answer: answer(store, "keyword"), files: files(store) }
    }
}

/// A command, the store that it starts from, and what it does when it is left alone.
struct Rehearsal {
    case: Case,
    line: Line,
    /// Where it runs, and a copy of how that was before.
    store: Sandbox,
    original: Sandbox,
    before: State,
    after: State,
    /// The answer by meaning, if the command is one that embeds.
    embedded: Option<Value>,
    took: Duration,
}

impl Rehearsal {
    fn new(case: Case, round: u64, store: Sandbox) -> Self {
        let embeds = case.name.starts_with("index");
        let (store, original) = (if embeds { store.with_model() } else { store }, blank());
        furnish(&store);
        let line = (case.prepare)(&store, round);
        original.copy_from(&store);
        let before = State::of(&store);
        store.copy_from(&original);
        let started = Instant::now();
        line.run(&store, "").ok();
        let (took, after) = (started.elapsed(), State::of(&store));
        let embedded = embeds.then(|| answer(&store, "hybrid"));
        assert!(embeds || before.files != after.files, "{} does nothing", case.name);
        Self { case, line, store, original, before, after, embedded, took }
    }

    fn reset(&self) -> &Sandbox {
        self.store.copy_from(&self.original);
        &self.store
    }

    /// Checks the store after the command was cut short, and takes it to the command's end.
    fn check(&self, when: &str) {
        let (store, what) = (&self.store, format!("{}, {when}", self.case.name));
        let (before, after) = (&self.before.files, &self.after.files);
        let assert_whole = |files: &Files| {
            for (path, bytes) in files {
                let is_whole = before.values().chain(after.values()).any(|known| known == bytes);
                let is_known = before.contains_key(path) || after.contains_key(path);
                assert!(is_whole && is_known, "{what}: {path} is torn, or was left behind");
            }
        };
        if self.case.finish != Finish::InPlace {
            assert_whole(&files(store));
        }

        // The command that finishes the change may be killed too.
        Run::of(store.command("viking", ".").arg("ls").env("VIKING_FAULT", "kill 2"), b"");
        if store.path(PERSONAL).exists() {
            store.text(&["--personal", "ls"]);
        }
        let healed = State::of(store);
        assert_whole(&healed.files);
        for folder in [".viking-local/work", ".viking-local/interrupted"] {
            let left: Vec<_> = fs::read_dir(store.path(folder)).into_iter().flatten().collect();
            assert!(left.is_empty(), "{what}: {left:?} is left over");
        }
        match [&self.before, &self.after].into_iter().find(|state| state.files == healed.files) {
            Some(state) => assert_eq!(healed.answer, state.answer, "{what}"),
            None => {
                let kept = before.keys().filter(|path| after.contains_key(*path));
                assert!(kept.clone().all(|path| healed.files.contains_key(path)), "{what}");
                let odd = differences(&healed.files, after);
                assert!(self.case.finish == Finish::ByRepeating, "{what}: half done in {odd:?}");
            }
        }

        if self.embedded.is_some() {
            store.text(&["index"]);
            assert_eq!(Some(answer(store, "hybrid")), self.embedded, "{what}");
        } else if healed.files != *after {
            self.line.run(store, "").ok();
        }
        assert_eq!(differences(&files(store), after), [""; 0], "{what}");
    }
}

fn differences(a: &Files, b: &Files) -> Vec<String> {
    a.keys().chain(b.keys()).filter(|path| a.get(*path) != b.get(*path)).cloned().collect()
}

/// Kills each command at each fail point in turn, and fills the disk at each.
fn sweep(cases: &[Case], blank: fn() -> Sandbox) {
    for rehearsal in cases.iter().map(|&case| Rehearsal::new(case, 1, blank())) {
        let name = rehearsal.case.name;
        let faults = (1..).flat_map(|nth| [("kill", nth), ("full", nth)]);
        for (action, nth) in faults {
            let fault = format!("{action} {nth}");
            let run = rehearsal.line.run(rehearsal.reset(), &fault);
            let now = files(&rehearsal.store);
            let says_why = format!("{run:?}").contains("space");
            match (action, run.status) {
                ("kill", 0) => {
                    assert!(nth > 1 && now == rehearsal.after.files, "{name}, {fault}: {run:?}");
                    break;
                }
                ("kill", KILLED) => {}
                // A hook never fails, and nor does a change whose sidecars must wait.
                ("full", 0) => {
                    assert!(says_why || now == rehearsal.after.files, "{name}, {fault}: {run:?}")
                }
                ("full", 2) => {
                    let is_unchanged = now == rehearsal.before.files;
                    let is_staged = rehearsal.case.finish == Finish::ByRepeating;
                    assert!(says_why && (is_unchanged || is_staged), "{name}, {fault}: {run:?}");
                }
                _ => panic!("{name}, {fault}: {run:?}"),
            }
            rehearsal.check(&fault);
        }
    }
}

#[test]
fn index_survives_every_fail_point() {
    sweep(&cases::INDEX, blank);
}

#[test]
fn edits_survive_every_fail_point() {
    sweep(&cases::NOTE_EDITS, blank);
}

#[test]
fn upkeep_survives_every_fail_point() {
    sweep(&cases::UPKEEP, blank);
}

#[test]
fn transfers_survive_every_fail_point() {
    sweep(&cases::TRANSFERS, blank);
}

#[test]
fn memories_survive_every_fail_point() {
    sweep(&cases::MEMORIES, blank);
}

#[test]
fn conversations_survive_every_fail_point() {
    sweep(&cases::CONVERSATIONS, blank);
}

#[test]
fn a_file_system_that_cannot_exchange_names_survives_every_fail_point() {
    let mv = cases::all().into_iter().find(|case| case.name == "mv").unwrap();
    sweep(&[mv], || blank().with_var("VIKING_FAULT_NO_EXCHANGE", "1"));
}

#[test]
fn the_sweep_covers_every_command_that_writes() {
    const READERS: &str = "ls, tree, find, grep, read, abstract, overview, links, search, context, \
        eval, recall, status, completions, session show, session list, memory pending, \
        memory conflicts, memory review, skill list, skill show";
    // These run until they are stopped, and write only as `summarize`, `index` and the others do.
    const SERVERS: [&str; 2] = ["watch", "mcp"];
    let all = commands(&blank());
    let is_leaf = |name: &&String| !all.iter().any(|other| other.starts_with(&format!("{name} ")));
    let leaves = all.iter().filter(|name| !name.is_empty()).filter(is_leaf).map(String::as_str);
    let swept = cases::all().into_iter().filter_map(|case| case.name.split(',').next());
    let known: BTreeSet<&str> = swept.chain(READERS.split(", ")).chain(SERVERS).collect();
    assert_eq!(leaves.collect::<BTreeSet<_>>(), known);
}

#[test]
fn random_kills_lose_nothing() {
    let cases = cases::all();
    let (wanted, seed) = (setting("VIKING_TEST_KILLS", 1), setting("VIKING_TEST_SEED", 0));
    let mut rng = StdRng::seed_from_u64(seed);
    let (mut kills, mut in_a_change) = (0, 0);
    for case in &cases {
        let rehearsal = Rehearsal::new(*case, seed + 1, blank());
        let (enough, mut span) = (kills + wanted.div_ceil(cases.len() as u64), rehearsal.took);
        while kills < enough {
            let (store, line) = (rehearsal.reset(), &rehearsal.line);
            let delay = span.mul_f64(rng.random_range(0.1..1.0));
            if kill_after(&mut line.command(store), line.input.as_bytes(), delay) {
                kills += 1;
                let work = fs::read_dir(store.path(".viking-local/work")).unwrap();
                in_a_change += u64::from(work.count() > 0);
                span = span.mul_f64(1.02);
                rehearsal.check(&format!("seed {seed}, kill {kills}"));
            } else {
                assert!(files(store) == rehearsal.after.files, "{}", case.name);
                span = span.mul_f64(0.85);
            }
        }
    }
    println!("{kills} kills, {in_a_change} of them in the middle of a commit");
}
