//! Many processes in one store, and files that come and go under them.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;

use crate::faults::setting;
use crate::sandbox::Sandbox;
use crate::search::NOTES;

/// Runs `work` while another thread repeats `meddle`.
fn beside(meddle: impl Fn() + Sync, work: impl FnOnce() + Send) {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                meddle();
            }
        });
        let outcome = scope.spawn(work).join();
        is_done.store(true, Ordering::Relaxed);
        outcome.unwrap();
    });
}

#[test]
fn sixty_four_writers_lose_nothing_and_each_finds_its_own_write() {
    const WRITERS: usize = 64;
    let rounds = setting("VIKING_TEST_ROUNDS", 1) as usize;
    let store = Sandbox::new(&NOTES).with_model().with_var("VIKING_USER", "tester");
    store.text(&["summarize"]);
    let turn = |word: &str| {
        let (note, memory) = (format!("ops/{word}.md"), format!("agent/memories/tools/{word}.md"));
        let text = format!("About {word}.\n");
        for args in [&["write", &note][..], &["write", "shared.md", "--append"]] {
            assert_eq!(store.run_with_input(args, &text).ok().stderr, "");
        }
        store.text(&["remember", &memory, &text]);
        store.text(&["remember", "viking://~/memories/preferences/editor", &format!("x{word}x")]);
        let run = store.run(&["search", word, "--fields", "path", "-n", "1000"]).ok();
        assert!(!run.stderr.contains("warning"), "{run:?}");
        for path in [&note, &memory, "shared.md"] {
            assert!(run.stdout.lines().any(|line| line == path), "{path} is not in {run:?}");
        }
    };
    let crowd = || {
        thread::scope(|scope| {
            for writer in 0..WRITERS {
                let turn = &turn;
                scope.spawn(move || {
                    (0..rounds).for_each(|round| turn(&format!("w{writer}r{round}")))
                });
            }
        })
    };
    beside(|| drop(store.text(&["index", "--rebuild"])), crowd);

    assert_eq!(store.read("shared.md").lines().count(), WRITERS * rounds);
    let values =
        ["recall", "viking://~/memories/preferences", "--include-superseded", "-n", "99999"];
    assert_eq!(store.paths(&values).len(), WRITERS * rounds);
    store.text(&["summarize", "--check", "ops"]);
}

#[test]
fn nothing_waits_for_an_embedding_run() {
    let store = Sandbox::new(&NOTES).with_model();
    (0..70).for_each(|n| store.write(&format!("{n}.md"), format!("Note {n}.")));
    // It has the embedding lock and an open write transaction, and keeps both until released.
    let mut index = store.hold("2 vectors", &["index"]);
    let answer = store.json(&["search", "rollback script"]);
    assert_eq!(
        [&answer["mode"], &answer["results"][0]["path"], &answer["vectors"]["embedded"]],
        [&json!("hybrid"), &json!("ops/deploys.md"), &json!(64)]
    );
    store.run_with_input(&["write", "new.md"], "About otters.").ok();
    assert_eq!(store.paths(&["search", "otters"])[0], "new.md");
    assert!(store.text(&["context", "otters"]).contains("new.md"));
    assert!(index.try_wait().unwrap().is_none() && index.wait().unwrap().success());
    let vectors = store.json(&["status"])["vectors"].take();
    assert_eq!(vectors["embedded"], vectors["total"]);
}

#[test]
fn a_folder_that_was_away_during_a_sync_is_found_when_it_is_back() {
    let store = Sandbox::new(&NOTES);
    store.text(&["status"]);
    // The rebuild that this forces is held between its walk and its reading.
    fs::remove_file(store.path(".viking/v3/keywords/meta.json")).unwrap();
    let mut search = store.hold("1 discard", &["search", "rollback"]);
    fs::rename(store.path("ops"), store.path("../ops")).unwrap();
    assert!(search.wait().unwrap().success());
    fs::rename(store.path("../ops"), store.path("ops")).unwrap();
    assert_eq!(store.paths(&["search", "rollback"]), ["ops/deploys.md"]);
}

#[test]
fn files_that_vanish_during_a_walk_cost_no_answer() {
    let store = Sandbox::new(&NOTES);
    let churn = || {
        (0..30).for_each(|n| store.write(&format!("churn/{}/{n}.md", n % 3), "[Gone](1.md) soon."));
        fs::rename(store.path("churn/0"), store.path("churn/moved")).unwrap();
        fs::remove_dir_all(store.path("churn")).unwrap();
    };
    let commands: [&[&str]; 6] = [
        &["search", "rollback"],
        &["context", "rollback"],
        &["grep", "rollback"],
        &["find", "deploys"],
        &["tree"],
        &["ls", ".", "ops"],
    ];
    beside(churn, || {
        for _ in 0..8 * setting("VIKING_TEST_ROUNDS", 1) {
            for args in commands {
                assert!(store.text(args).contains("deploys.md"), "{args:?}");
            }
            store.text(&["overview", "."]);
        }
    });
    assert_eq!(store.json(&["status"])["files"], NOTES.len());
}
