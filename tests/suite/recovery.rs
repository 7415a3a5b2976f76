//! What the next command makes of a change that was killed, when the files have moved on since.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::sandbox::Sandbox;

const LINKED: [(&str, &str); 3] = [("a.md", "A."), ("b.md", "[a](a.md)"), ("c.md", "[[a]]")];

/// Kills a move of `a.md` after the rename and the first of its two links.
fn half_move(store: &Sandbox) {
    store.kill_at("2 write", &["mv", "a.md", "z.md"]);
    assert_eq!(
        [store.read("z.md"), store.read("b.md"), store.read("c.md")],
        ["A.", "[a](z.md)", "[[a]]"]
    );
}

#[test]
fn every_kind_of_command_finishes_an_interrupted_change() {
    let commands: [&[&str]; 4] =
        [&["ls"], &["init"], &["search", "a"], &["rm", "z.md", "--dry-run"]];
    for args in commands {
        let store = Sandbox::new(&LINKED);
        half_move(&store);
        assert!(store.run(args).ok().stderr.contains("finished a change"), "{args:?}");
        assert_eq!(store.read("c.md"), "[[z]]");
    }
}

#[test]
fn after_an_edit_nothing_is_changed_and_the_rest_is_set_aside() {
    for edited in ["z.md", "b.md", "c.md"] {
        let store = Sandbox::new(&LINKED);
        half_move(&store);
        store.write(edited, "Mine, [[a]].");
        let files = store.files();
        let warning = store.run(&["ls"]).ok().stderr;
        assert!(warning.contains("was not finished") && warning.contains(edited), "{warning}");
        assert_eq!(store.files(), files);

        let kept = fs::read_dir(store.path(".viking-local/interrupted")).unwrap().next().unwrap();
        let kept = |name| fs::read_to_string(kept.as_ref().unwrap().path().join(name)).unwrap();
        assert_eq!([kept("before/b.md"), kept("after/c.md")], ["[a](a.md)", "[[z]]"]);
        assert!(store.run(&["doctor"]).stdout.contains("holds part of an interrupted change"));
        assert_eq!(store.run(&["ls"]).ok().stderr, "");
    }
}

#[test]
fn a_change_that_git_undid_is_not_made_again_on_any_branch() {
    for branch in ["main", "other"] {
        for point in ["1 rename", "1 write", "2 write", "1 finish"] {
            let store = Sandbox::new(&LINKED).with_git();
            store.git(&["checkout", "-qb", "other"]);
            store.write("a.md", "A, on the other branch.");
            store.commit();
            store.git(&["checkout", "-q", "main"]);
            store.kill_at(point, &["mv", "a.md", "z.md"]);
            store
                .shell(&format!(
                    "git reset -q --hard && git clean -fdq && git checkout -q {branch}"
                ))
                .ok();
            store.text(&["ls"]);
            assert_eq!(store.git(&["status", "--porcelain"]), "", "{branch}, {point}");
        }
    }
}

#[test]
fn what_a_killed_rm_took_is_kept_if_the_rest_cannot_follow() {
    let store = Sandbox::new(&[("a/1.md", "One."), ("b/2.md", "Two.")]);
    store.kill_at("2 remove", &["rm", "-r", "a", "b"]);
    store.write("b/3.md", "Written since.");
    assert!(store.run(&["ls"]).ok().stderr.contains("b has changed since"));
    assert_eq!(Vec::from_iter(store.files().into_keys()), ["b/2.md", "b/3.md"]);
    assert_eq!(store.shell("cat .viking-local/interrupted/*/before/a/1.md").ok().stdout, "One.");
}

#[test]
fn a_journal_from_another_folder_is_not_obeyed() {
    let (theirs, ours) = (Sandbox::new(&LINKED), Sandbox::new(&[]));
    half_move(&theirs);
    ours.copy_from(&theirs);
    assert_eq!(ours.run(&["ls"]).ok().stderr, "");
    assert!(ours.run_with_input(&["write", "d.md"], "D.").ok().stderr.contains("dropped"));
    assert_eq!(ours.read("c.md"), "[[a]]");
}

#[test]
fn a_writer_that_waited_for_a_killed_one_finishes_its_change_first() {
    let store = Sandbox::new(&[("a.md", "A."), ("b.md", "[a](a.md)\n")]);
    let mut mv = store.hold("1 write", &["mv", "a.md", "z.md"]);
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

/// A step in the journal of viking 0.1.0.
#[derive(Serialize)]
enum Step {
    Rename(&'static str, &'static str),
    Replace(&'static str, Option<u128>, Option<&'static [u8]>),
}

/// The store as viking 0.1.0 left it when the same move was killed.
fn half_moved_by_the_first_release() -> Sandbox {
    let files =
        [("z.md", "A."), ("b.md", "[a](z.md)"), ("c.md", "[[a]]"), (".viking-local/lock", "")];
    let store = Sandbox::new(&files);
    let replace = |path, old: &str, new: &'static str| {
        Step::Replace(path, Some(xxh3_128(old.as_bytes())), Some(new.as_bytes()))
    };
    let steps = vec![
        Step::Rename("a.md", "z.md"),
        replace("b.md", "[a](a.md)", "[a](z.md)"),
        replace("c.md", "[[a]]", "[[z]]"),
    ];
    let lock = store.path(".viking-local/lock").metadata().unwrap();
    let age = lock.mtime() * 1_000_000_000 + lock.mtime_nsec();
    let stamp = [lock.ino().to_le_bytes(), age.to_le_bytes()].concat();
    store.write(
        ".viking-local/work/journal",
        [stamp, postcard::to_stdvec(&steps).unwrap()].concat(),
    );
    store
}

#[test]
fn a_journal_of_the_first_release_is_judged_by_the_same_rule() {
    let store = half_moved_by_the_first_release();
    assert!(store.run(&["ls"]).ok().stderr.contains("finished a change"));
    assert_eq!(store.read("c.md"), "[[z]]");

    let store = half_moved_by_the_first_release();
    store.write("c.md", "Mine.");
    assert!(store.run(&["ls"]).ok().stderr.contains("c.md has changed since"));
    assert_eq!(store.read("c.md"), "Mine.");

    let store = half_moved_by_the_first_release();
    fs::rename(store.path("z.md"), store.path("a.md")).unwrap();
    store.write("b.md", "[a](a.md)");
    assert!(store.run(&["ls"]).ok().stderr.contains("has been undone"));
    assert_eq!(store.files(), Sandbox::new(&LINKED).files());
}
