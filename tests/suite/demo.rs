//! `init --demo`.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

#[test]
fn the_demo_is_healthy_complete_and_always_the_same() {
    let (one, other) = (Sandbox::new(&[]), Sandbox::new(&[]).with_git());
    assert_eq!(one.paths(&["init", "--demo", "--dry-run", "new"]), one.paths(&["init", "--demo"]));
    other.text(&["init", "--demo"]);
    assert!(one.files() == other.files());
    assert_eq!(one.paths(&["doctor"]), Vec::<String>::new());
    let memories = one.json(&["recall"])["results"].take();
    let categories: BTreeSet<_> =
        memories.as_array().unwrap().iter().map(|it| it["category"].to_string()).collect();
    assert_eq!(categories.len(), 10);
    assert_eq!(one.paths(&["session", "list"]).len(), 1);
    assert_eq!(one.paths(&["skill", "list"]).len(), 1);
}

#[test]
fn the_demo_needs_force_to_join_other_files_and_replaces_none() {
    let sandbox = Sandbox::new(&[("resources/deploys.md", "Mine.")]);
    assert_eq!(sandbox.error(&["init", "--demo"])["code"], "conflict");
    assert_eq!(sandbox.files().len(), 1);
    sandbox.text(&["init", "--demo", "--force"]);
    assert_eq!(sandbox.read("resources/deploys.md"), "Mine.");
    assert!(sandbox.path("resources/on-call.md").exists());
}
