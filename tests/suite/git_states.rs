//! A store whose checkout is sparse, holds other checkouts, or is being changed by git.

use std::fs;

use insta::assert_snapshot;

use crate::sandbox::Sandbox;
use crate::watch::Daemon;

fn summarised(files: &[(&str, &str)]) -> Sandbox {
    let store = Sandbox::new(files);
    store.write("viking.toml", "format = 1\n");
    store.text(&["summarize"]);
    store.with_git()
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_taken_for_deleted() {
    let store =
        summarised(&[("a/one.md", "One."), ("a/deep/two.md", "Two."), ("b/three.md", "Three.")]);
    store.git(&["sparse-checkout", "set", "a/deep"]);
    assert_eq!(store.error(&["mv", "a/one.md", "b/three.md"])["code"], "git");
    assert_snapshot!(store.run(&["mv", "a/one.md", "a/uno.md"]), @"
    move   a/one.md -> a/uno.md
    update a/.abstract.md
    update a/.overview.md
    warning: links in notes outside this sparse checkout were not looked at; run `viking doctor` in a full checkout
    [status 0]
    ");
    store.text(&["summarize"]);
    assert!(store.read(".overview.md").contains("- b/"));

    store.git(&["sparse-checkout", "set", "--no-cone", "/*", "!/a/deep/"]);
    assert_eq!(store.error(&["rm", "-r", "a"])["code"], "git");
}

#[test]
fn a_worktree_inside_the_store_is_a_store_of_its_own() {
    let store = summarised(&[("ramp.md", "The ramp is steel."), ("a.md", "See [[ramp]].")]);
    store.git(&["worktree", "add", "-q", "trees/fix", "-b", "fix"]);
    assert_eq!(store.paths(&["search", "steel"]), ["ramp.md"]);
    store.text(&["mv", "ramp.md", "deck.md"]);
    store.text(&["summarize"]);
    let commands: [&[&str]; 3] =
        [&["rm", "trees/fix/a.md"], &["rm", "-r", "trees"], &["mv", "trees", "t"]];
    for args in commands {
        store.error(args);
    }
    assert_eq!(store.git(&["-C", "trees/fix", "status", "--porcelain"]), "");
    assert!(store.run_in("trees/fix", &["search", "steel"]).ok().stdout.starts_with("ramp.md"));
}

#[test]
fn a_submodule_is_read_and_left_unchanged() {
    let store =
        summarised(&[("ramp.md", "The ramp."), ("../lib/a.md", "Rivets: see [it](../ramp.md).")]);
    store.shell("cd ../lib && git init -q && git add . && git commit -qm Start").ok();
    store.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", "lib"]);
    assert_eq!(store.paths(&["search", "rivets"]), ["lib/a.md"]);
    store.text(&["summarize"]);
    let warning = store.run(&["mv", "ramp.md", "deck.md"]).ok().stderr;
    assert!(warning.contains("breaks a link in lib/a.md"), "{warning}");
    assert_eq!(store.error(&["mv", "lib", "vendor"])["code"], "outside_store");
    assert_eq!(store.git(&["-C", "lib", "status", "--porcelain"]), "");
}

#[test]
fn under_the_pre_commit_framework_the_index_is_left_alone() {
    let store = summarised(&[("notes/a.md", "A.")]).with_var("PRE_COMMIT", "1");
    store.write("notes/b.md", "Bananas.");
    store.git(&["add", "notes/b.md"]);
    let index = store.git(&["write-tree"]);
    let run = store.run(&["doctor", "--staged", "--fix"]);
    assert!(run.status == 1 && run.stdout.contains("stage it with `git add`"), "{run:?}");
    assert_eq!(store.git(&["write-tree"]), index);
    store.git(&["add", "-A"]);
    store.text(&["doctor", "--staged", "--fix"]);
    assert!(store.git(&["show", ":notes/.overview.md"]).contains("Bananas"));
}

#[test]
fn watch_leaves_a_branch_clean_that_was_only_checked_out() {
    let store = summarised(&[("a.md", "A.")]);
    store.git(&["checkout", "-qb", "stale"]);
    store.write("b.md", "Committed without its sidecars.");
    store.commit();
    store.git(&["checkout", "-q", "main"]);
    let watch = Daemon::start(&store, &["watch"]);
    watch.next();
    store.git(&["checkout", "-q", "stale"]);
    assert_eq!(watch.next()["path"], "b.md");
    drop(watch);
    // Nor does it when it starts there.
    let watch = Daemon::start(&store, &["watch"]);
    watch.next();
    assert_eq!(store.git(&["status", "--porcelain"]), "");

    store.write("../c.md", "Cherries.");
    fs::rename(store.path("../c.md"), store.path("c.md")).unwrap();
    assert_eq!(watch.next()["path"], "c.md");
    assert!(store.read(".overview.md").contains("Cherries"));
}

#[test]
fn a_sidecar_does_not_bring_back_a_folder_that_was_removed() {
    let store = Sandbox::new(&[("viking.toml", ""), ("a.md", "A."), ("gone/b.md", "B.")]);
    let mut summarize = store.hold("1 write", &["summarize"]);
    fs::remove_dir_all(store.path("gone")).unwrap();
    summarize.wait().unwrap();
    store.text(&["ls"]);
    assert!(!store.path("gone").exists());
}
