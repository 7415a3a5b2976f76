//! `memory review`, and proposing rules to the team.

use serde_json::json;

use crate::memory::{recalled, remember};
use crate::sandbox::{Run, Sandbox};
use crate::session::{commit, say};

fn with_a_queue() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    let turns = [
        ("user", "I prefer dark mode."),
        ("assistant", "Noted.\n\nShall I recurse?"),
        ("user", "Avoid recursion."),
        ("user", "I prefer light mode."),
        ("user", "Avoid inheritance."),
    ];
    let line = |(role, text)| {
        format!("{}\n", json!({"role": role, "content": text, "timestamp": "2031-05-03"}))
    };
    commit(&sandbox, &["--id", "chat"], &turns.map(line).concat());
    sandbox
}

#[test]
fn each_item_has_its_evidence_beside_it() {
    let sandbox = with_a_queue();
    let items = sandbox.json(&["memory", "review"])["results"].take();
    assert_eq!(
        (&items[0]["why"], &items[0]["against"]["text"]),
        (&json!("conflict"), &json!("I prefer dark mode."))
    );
    let recursion =
        items.as_array().unwrap().iter().find(|it| it["text"] == "Avoid recursion.").unwrap();
    let [asked, said] = [0, 1].map(|at| &recursion["evidence"][at]);
    assert_eq!((&asked["text"], &said["turn"]), (&json!("…Shall I recurse?"), &json!(3)));
    let lines =
        format!("{}:{}-{}", said["path"].as_str().unwrap(), said["lines"][0], said["lines"][1]);
    assert!(sandbox.text(&["read", &lines]).contains("> Avoid recursion."));
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_asked_about_each_item() {
    let sandbox = with_a_queue();
    let mut terminal = sandbox.command("script", ".");
    let run =
        Run::of(terminal.args(["-qec", "viking memory review", "/dev/null"]), b"what\nk\nd\nq\n")
            .ok();
    assert!(run.stdout.contains("keep [b]oth") && run.stdout.contains("3/3"), "{run:?}");
    assert_eq!(recalled(&sandbox, &[]), ["I prefer light mode."]);
    assert_eq!(sandbox.paths(&["memory", "review"]).len(), 1);
}

#[test]
fn a_rule_is_proposed_as_a_diff_that_git_applies() {
    let rule = "- Never push to main.";
    for (old, new) in [
        (None, format!("{rule}\n")),
        (Some("# Rules\n\nBe kind."), format!("# Rules\n\nBe kind.\n\n{rule}\n")),
        (
            Some("\u{feff}* Be kind.\r\n"),
            "\u{feff}* Be kind.\r\n* Never push to main.\r\n".to_owned(),
        ),
    ] {
        let sandbox = Sandbox::new(&Vec::from_iter(old.map(|text| ("AGENTS.md", text)))).with_git();
        remember(
            &sandbox,
            &["--personal", "viking://~/memories/preferences/main", "Never push\nto main."],
        );
        let (share, before) = (
            ["memory", "share", "viking://~/memories/preferences/main", "--to", "AGENTS.md"],
            sandbox.files(),
        );
        let diff = sandbox.text(&share);
        assert_eq!((sandbox.files(), recalled(&sandbox, &["--personal"]).len()), (before, 1));
        Run::of(sandbox.command("git", ".").arg("apply"), diff.as_bytes()).ok();
        assert_eq!((sandbox.read("AGENTS.md"), sandbox.text(&share)), (new, String::new()));
    }
}

#[test]
fn with_no_address_the_rules_in_no_doubt_are_proposed() {
    let sandbox = Sandbox::new(&[]).with_git();
    say(
        &sandbox,
        "a",
        &["Always sort imports.", "Always use pnpm.", "I'm a nurse.", "forget pnpm"],
    );
    let diff = sandbox.text(&["memory", "share", "--to", "AGENTS.md"]);
    assert_eq!(diff, "--- /dev/null\n+++ b/AGENTS.md\n@@ -0,0 +1 @@\n+- Always sort imports.\n");
    assert_eq!(
        sandbox.error(&["memory", "share", "--to", "../AGENTS.md"])["code"],
        "outside_store"
    );
}
