//! Rules and facts that are taken back, outdated or contradicted.

use crate::hook::Chat;
use crate::memory::{recalled, remember};
use crate::sandbox::Sandbox;
use crate::session::{column, commit, say, transcript};

/// What `recall` says against the memory with this text.
#[track_caller]
pub fn caveat(sandbox: &Sandbox, text: &str) -> String {
    let all = sandbox.json(&["recall"]);
    let at = column(&all, "text").iter().position(|it| it == text).expect("it is active");
    column(&all, "caveat").swap_remove(at)
}

#[test]
fn what_is_withdrawn_by_name_is_retired_and_nothing_else() {
    let rules = ["Never add jsdoc comments.", "Always sort imports."];
    for words in [
        "scratch what I said about jsdoc, exported functions should have it",
        "Forget the jsdoc rule.",
        "I changed my mind about jsdoc.",
        "Please ignore my rule about JSDoc.",
        "nvm the no jsdoc rule",
    ] {
        let sandbox = Sandbox::new(&[]);
        say(&sandbox, "a", &rules);
        assert_eq!(say(&sandbox, "b", &[words]), ["retire"], "{words}");
        assert_eq!(recalled(&sandbox, &[]), [rules[1]]);
        assert_eq!(recalled(&sandbox, &["--include-superseded"]).len(), 2);
        sandbox.text(&["commit-session", "--id", "a", "--reextract"]);
        let older = transcript("2031-05-01", &["Do not ever add jsdoc comments to code."]);
        assert_eq!(column(&commit(&sandbox, &["--id", "fork"], &older), "action"), ["skip"]);
        assert_eq!(recalled(&sandbox, &[]), [rules[1]]);
    }
}

#[test]
fn words_about_this_conversation_retire_no_older_rule() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "a", &["Always run the tests before you push."]);
    say(&sandbox, "b", &["Delete those tests.", "Forget what I said about tests."]);
    say(&sandbox, "c", &["Never use tabs.", "Scratch that.", "Forget the tests for now."]);
    assert_eq!(recalled(&sandbox, &[]), ["Always run the tests before you push."]);
}

#[test]
fn a_case_outlives_the_tool_that_it_tells_of() {
    let sandbox = Sandbox::new(&[]);
    let case = "Pushes failed because an old husky hook was left behind; deleting it fixed them.";
    remember(&sandbox, &["--category", "cases", case]);
    remember(&sandbox, &["--category", "preferences", "I no longer use husky."]);
    assert_eq!(caveat(&sandbox, case), "");
}

#[test]
fn what_may_be_outdated_is_served_marked_until_someone_settles_it() {
    let (old, other) = ("From now on always run pnpm typecheck.", "Never use `any`; narrow it.");
    for words in ["we moved to bun yesterday", "forget pnpm", "We don't use pnpm anymore."] {
        let sandbox = Sandbox::new(&[]);
        say(&sandbox, "a", &[old, other]);
        commit(&sandbox, &["--id", "b"], &transcript("2031-05-10", &[words]));
        let mark = format!("disputed on 2031-05-10 by \"{words}\"");
        assert_eq!((caveat(&sandbox, old), caveat(&sandbox, other)), (mark.clone(), String::new()));
        for served in [
            Chat::new(&sandbox, "c").start("startup"),
            sandbox.text(&["context", "run the typecheck", "--type", "memory"]),
            sandbox.text(&["search", "typecheck", "--scope", "user/tester/memories"]),
            sandbox.text(&["ls", "user/tester/memories/preferences"]),
        ] {
            assert!(served.contains(&mark), "{served}");
        }
        let conflicts = sandbox.paths(&["memory", "conflicts"]);
        assert_eq!(conflicts.len(), 1, "{words}");
        sandbox.text(&["memory", "reject", &conflicts[0]]);
        assert_eq!(caveat(&sandbox, old), "");
    }
}

#[test]
fn a_later_word_marks_what_it_outdates_and_nothing_else() {
    for (old, later, is_marked) in [
        ("Always use pnpm.", "we're on bun now", true),
        ("Never add jsdoc comments.", "you can add jsdoc comments again", true),
        ("Never push to main.", "its ok to push to main now", true),
        (
            "Always run the tests before committing.",
            "no need to run tests before committing, CI does it now",
            true,
        ),
        ("Remember that the API listens on port 8080.", "we moved the API to port 9090", true),
        (
            "Remember that the web team is our release owner.",
            "Platform is our release owner now",
            true,
        ),
        ("Remember that the default branch is master.", "we renamed master to main", true),
        ("I work at Initech.", "I left Initech", true),
        ("Never log passwords.", "ignore what I said about the log", true),
        (
            "Never edit the migrations by hand.",
            "I was wrong about the migrations, it is the seed",
            false,
        ),
        ("I use vim.", "my coworker switched to emacs", false),
        (
            "Always run the tests before committing.",
            "forget tests for a sec, look at the header",
            false,
        ),
        ("Always run the tests before committing.", "now run the tests in docker", false),
        ("Never push to main.", "now push to main", false),
    ] {
        let sandbox = Sandbox::new(&[]);
        say(&sandbox, "a", &[old]);
        commit(&sandbox, &["--id", "b"], &transcript("2031-05-10", &[later]));
        assert_eq!(caveat(&sandbox, old).starts_with("disputed"), is_marked, "{old} / {later}");
    }
}

#[test]
fn saying_it_again_ends_the_dispute() {
    let sandbox = Sandbox::new(&[]);
    let said = [
        "Always use pnpm.",
        "we moved to bun yesterday, forget pnpm",
        "From now on, always use pnpm.",
    ];
    for (day, words) in (1..).zip(said) {
        commit(&sandbox, &[], &transcript(&format!("2031-05-0{day}"), &[words]));
    }
    assert_eq!(
        (recalled(&sandbox, &[]), caveat(&sandbox, said[0])),
        (vec![said[0].to_owned()], String::new())
    );
}

#[test]
fn a_conversation_marks_what_the_projects_own_store_says() {
    // A day ahead of UTC, but for its first minute.
    let sandbox = Sandbox::new(&[]).with_git().with_var("TZ", "AHEAD-23:59");
    remember(&sandbox, &["--category", "preferences", "Always lint the docs with vale."]);
    let chat = Chat::new(&sandbox, "a");
    let today = jiff::Timestamp::now().strftime("%F").to_string();
    std::fs::write(chat.transcript(), transcript(&today, &["we dropped vale"])).unwrap();
    chat.capture("SessionEnd");
    let opening = Chat::new(&sandbox, "b").start("startup");
    assert!(opening.contains("by \"we dropped vale\"]"), "{opening}");
}

#[test]
fn a_merge_that_brings_two_opposite_rules_marks_both() {
    let (rules, sandbox) =
        (["Always lint with vale.", "Never lint with vale."], Sandbox::new(&[]).with_git());
    sandbox.git(&["branch", "other"]);
    for (branch, rule) in ["main", "other"].into_iter().zip(rules) {
        sandbox.git(&["checkout", "-q", branch]);
        remember(&sandbox, &["--category", "tools", rule]);
        sandbox.commit();
    }
    sandbox.git(&["merge", "-q", "--no-edit", "main"]);
    assert!(rules.iter().all(|rule| caveat(&sandbox, rule).starts_with("disputed")));
    assert_eq!(column(&sandbox.json(&["reflect", "--dry-run"]), "task"), ["conflict"]);
    let path = |rule| {
        sandbox
            .paths(&["recall"])
            .remove(recalled(&sandbox, &[]).iter().position(|it| it == rule).unwrap())
    };

    // Either may win, or both may stand.
    for rule in rules {
        sandbox.text(&["memory", "promote", &path(rule)]);
        assert_eq!(recalled(&sandbox, &[]), [rule]);
        sandbox.git(&["checkout", "-q", "."]);
        sandbox.git(&["clean", "-fdq", "agent"]);
    }
    sandbox.text(&["memory", "promote", "--keep-both", &path(rules[0])]);
    assert_eq!(rules.map(|rule| caveat(&sandbox, rule)), ["", ""]);
    assert_eq!(sandbox.paths(&["memory", "conflicts"]), [""; 0]);
}

#[test]
fn remember_retires_what_it_supersedes() {
    let sandbox = Sandbox::new(&[]);
    remember(&sandbox, &["--category", "cases", "The flaky test needs a retry."]);
    let (old, new) = (&sandbox.paths(&["recall"])[0], "A fixed clock mends it.");
    assert_eq!(
        sandbox.error(&["remember", "--supersedes", "agent/memories/cases/x", new])["code"],
        "not_found"
    );
    assert_eq!(remember(&sandbox, &["--supersedes", old, new, "--candidate"]), "pending");
    assert_eq!(remember(&sandbox, &["--supersedes", old, new]), "supersede");
    assert_eq!(recalled(&sandbox, &["--category", "cases"]), [new]);
    let lineage = recalled(&sandbox, &[&sandbox.paths(&["recall"])[0], "--include-superseded"]);
    assert_eq!(lineage, [new, "The flaky test needs a retry."]);
    assert_eq!(sandbox.paths(&["memory", "pending"]), [""; 0]);
}
