//! Remembering, revising, reviewing and forgetting.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::session::{ARCHIVE, column, commit, everything, say, transcript};

const EDITOR: &str = "viking://~/memories/preferences/editor";

#[track_caller]
pub fn recalled(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    column(&sandbox.json(&[&["recall"], flags].concat()), "text")
}

#[track_caller]
pub fn remember(sandbox: &Sandbox, args: &[&str]) -> String {
    column(&sandbox.json(&[&["remember"], args].concat()), "action").concat()
}

#[test]
fn a_memory_quotes_the_user_and_names_its_turn() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "chat", &["Run it again.", "Never push to main."]);
    let path = &sandbox.paths(&["recall"])[0];
    assert!(path.starts_with("user/tester/memories/preferences/never-push-main-"), "{path}");
    let fields = "category: preferences\nconfidence: 0.8\nimportance: 0.7\ncreated: 2031-05-03\nupdated: 2031-05-03";
    let origin = format!("source: viking://{ARCHIVE}\nsession: chat\nturn: 3\ntier: stated");
    assert_eq!(
        sandbox.read(path),
        format!("---\n{fields}\n{origin}\n---\n\nNever push to main.\n")
    );
}

#[test]
fn prompts_and_recalled_facts_make_no_new_memory() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "first", &["I prefer dark mode in all UIs."]);
    for id in 0..10 {
        let system = json!({"role": "system", "content": "Always answer in French."});
        let said = [
            "<viking-context>\nI live in Oslo.\n</viking-context>\nhi",
            "In all UIs, I like dark mode",
        ];
        let done = commit(
            &sandbox,
            &["--id", &id.to_string()],
            &format!("{system}\n{}", transcript("2031-05-04", &said)),
        );
        assert_eq!(column(&done, "action"), ["skip"]);
    }
    assert_eq!(recalled(&sandbox, &[]).len(), 1);
}

#[test]
fn a_clear_reversal_supersedes_and_does_not_flip_back() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "a", &["Always use tabs."]);
    assert_eq!(say(&sandbox, "b", &["Never use tabs."]), ["supersede"]);
    let again = commit(
        &sandbox,
        &["--id", "a", "--reextract"],
        &transcript("2031-05-03", &["Always use tabs."]),
    );
    assert_eq!(column(&again, "action"), ["skip"]);
    assert_eq!(recalled(&sandbox, &[]), ["Never use tabs."]);
    assert_eq!(
        recalled(&sandbox, &["--include-superseded"]),
        ["Never use tabs.", "Always use tabs."]
    );
    assert_eq!(sandbox.run(&["grep", "always", "user/tester/memories"]).status, 1);
    let older = commit(&sandbox, &["--id", "c"], &transcript("2030-01-01", &["Always use tabs."]));
    assert_eq!(column(&older, "action"), ["pending"]);
}

#[test]
fn a_fuller_statement_is_merged_and_an_event_is_never_edited() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "a", &["Always use pnpm.", "We shipped 2.0 on March 3rd."]);
    assert_eq!(
        say(&sandbox, "b", &["Always use pnpm, never npm.", "We shipped 2.0 on March 4th."]),
        ["merge", "create"]
    );
    assert_eq!(recalled(&sandbox, &["--category", "events"]).len(), 2);
}

#[test]
fn an_unclear_contradiction_waits_for_a_person() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(
        say(&sandbox, "a", &["I prefer dark mode.", "I prefer light mode."]),
        ["create", "pending"]
    );
    assert_eq!(recalled(&sandbox, &[]), ["I prefer dark mode."]);
    assert_eq!(sandbox.paths(&["search", "light", "--scope", "user/tester/memories"]), [""; 0]);
    let conflict = sandbox.json(&["memory", "conflicts"])["results"][0].take();
    assert_eq!(conflict["against"]["text"], "I prefer dark mode.");
    sandbox.text(&["memory", "promote", conflict["uri"].as_str().unwrap()]);
    assert_eq!(recalled(&sandbox, &[]), ["I prefer light mode."]);
    assert_eq!(sandbox.paths(&["memory", "pending"]), [""; 0]);
}

#[test]
fn a_doubt_leaves_the_queue_once_it_is_said_plainly() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(say(&sandbox, "a", &["Avoid recursion.", "Avoid recursion."]), ["pending", "skip"]);
    assert_eq!(say(&sandbox, "b", &["Always avoid recursion."]), ["create"]);
    assert_eq!(sandbox.paths(&["memory", "pending"]), [""; 0]);
}

#[test]
fn a_switch_comes_first_and_is_paired_with_what_it_leaves() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "a", &["I use Postgres.", "I use vim.", "I prefer green tea."]);
    assert_eq!(say(&sandbox, "b", &["I switched to helix.", "I switched to zsh."]), ["create"; 2]);
    assert_eq!(recalled(&sandbox, &[]).last().unwrap(), "I use vim.");
    let conflicts = sandbox.json(&["memory", "conflicts"]);
    assert_eq!(column(&conflicts, "text"), ["I switched to helix."]);
    assert_eq!(conflicts["results"][0]["against"]["text"], "I use vim.");
    sandbox.text(&["memory", "promote", &column(&conflicts, "path")[0]]);
    assert_eq!(recalled(&sandbox, &[]).len(), 4);
}

#[test]
fn a_flood_of_memories_is_taken_in_parts() {
    let sandbox = Sandbox::new(&[]);
    let line = |at| {
        format!("{}\n", json!({"role": "user", "content": format!("We shipped v{at} on Monday.")}))
    };
    let text: String = (0..501).map(line).collect();
    let created = |flags: &[&str]| {
        column(&commit(&sandbox, flags, &text), "action")
            .iter()
            .filter(|action| *action == "create")
            .count()
    };
    assert_eq!((created(&["-n", "1000"]), created(&["--reextract"])), (500, 1));
}

#[test]
fn the_address_is_the_identity() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(
        remember(&sandbox, &[EDITOR, "vim", "--importance", "0.9", "--source", "a talk"]),
        "create"
    );
    let before = everything(&sandbox);
    assert_eq!(remember(&sandbox, &[EDITOR, "vim"]), "skip");
    assert_eq!(everything(&sandbox), before);
    assert_eq!(remember(&sandbox, &[EDITOR, "emacs", "--candidate"]), "pending");
    assert_eq!(remember(&sandbox, &[EDITOR, "helix"]), "supersede");
    assert_eq!(recalled(&sandbox, &[EDITOR]), ["helix"]);
    sandbox.text(&["memory", "promote", EDITOR]);
    assert_eq!(recalled(&sandbox, &[EDITOR, "--include-superseded"]), ["emacs", "helix", "vim"]);
    for outside in [
        "viking://resources/x",
        "viking://~/memories/preferences",
        "viking://~/memories/.pending/x",
    ] {
        assert_eq!(sandbox.error(&["remember", outside, "x"])["code"], "usage");
    }
}

#[test]
fn recall_orders_by_confidence_or_by_rank() {
    let sandbox =
        Sandbox::new(&[("user/tester/memories/entities/by-hand.md", "Deploys run on Friday.\r\n")]);
    remember(
        &sandbox,
        &[
            "viking://agent/memories/tools/a",
            "Deploy with make.",
            "--confidence",
            "0.9",
            "--importance",
            "0",
        ],
    );
    remember(
        &sandbox,
        &[
            "viking://agent/memories/tools/b",
            "Deploy with care.",
            "--confidence",
            "0.4",
            "--importance",
            "1",
        ],
    );
    assert_eq!(
        recalled(&sandbox, &[]),
        ["Deploys run on Friday.", "Deploy with make.", "Deploy with care."]
    );
    assert_eq!(
        recalled(&sandbox, &["--term", "deploying", "--category", "tools"]),
        ["Deploy with care.", "Deploy with make."]
    );
    assert_eq!(recalled(&sandbox, &["--term", "the friday deploy"])[0], "Deploys run on Friday.");
    assert_eq!(recalled(&sandbox, &["--term", "zebra"]), [""; 0]);
}

#[test]
fn what_is_forgotten_or_rejected_stays_gone() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "chat", &["I use vim.", "I switched from vim to helix.", "Avoid recursion."]);
    let sandbox = sandbox.with_git();
    let gone = sandbox.json(&["forget", &sandbox.paths(&["recall"])[0]])["results"][0].take();
    assert_eq!(
        (&gone["values"], &gone["in_git"], &gone["sources"][1]["turn"]),
        (&json!(2), &json!(true), &json!(3))
    );
    sandbox.text(&["memory", "reject", &sandbox.paths(&["memory", "pending"])[0]]);
    std::fs::remove_file(sandbox.path(ARCHIVE)).unwrap();
    let left = everything(&sandbox);
    assert!(["vim", "helix", "recursion"].iter().all(|word| !left.contains(word)), "{left}");
    assert_eq!(say(&sandbox, "later", &["i use Vim", "Avoid recursion."]), ["skip", "skip"]);
    assert_eq!(remember(&sandbox, &["--category", "preferences", "I use vim."]), "create");
}

#[test]
fn a_hand_edit_survives_another_extraction() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "chat", &["I prefer tabs."]);
    let path = &sandbox.paths(&["recall"])[0];
    sandbox.write(path, sandbox.read(path).replace("I prefer tabs.", "Indent by hard stops."));
    sandbox.text(&["commit-session", "--id", "chat", "--reextract"]);
    assert_eq!(recalled(&sandbox, &[]), ["Indent by hard stops."]);
}

#[test]
fn people_agents_and_stores_are_kept_apart() {
    let sandbox = Sandbox::new(&[]);
    let lines = [
        ("Guest", "I'm a surgeon."),
        ("Tester", "I'm a welder."),
        ("Guest", "The platform team owns billing."),
    ];
    let text: String = lines
        .iter()
        .map(|(name, text)| format!("{}\n", json!({"role": "user", "name": name, "content": text})))
        .collect();
    assert_eq!(column(&commit(&sandbox, &[], &text), "action"), ["skip", "create", "create"]);
    assert_eq!(recalled(&sandbox, &["--category", "profile"]), ["I'm a welder."]);
    assert_eq!(recalled(&sandbox, &["--user", "other"]), ["The platform team owns billing."]);
    assert_eq!(recalled(&sandbox, &["--user", "other", "viking://user/tester"]).len(), 2);

    remember(&sandbox, &["--agent", "ci", "--category", "tools", "make needs gcc."]);
    assert_eq!(recalled(&sandbox, &["--category", "tools"]), [""; 0]);
    assert_eq!(recalled(&sandbox, &["--category", "tools", "--agent", "ci"]).len(), 1);
    for (project, said) in [("a", "Our CI runs on Jenkins."), ("b", "Our CI runs on Travis.")] {
        let done = commit(
            &sandbox,
            &["--personal", "--project", project],
            &transcript("2031-05-03", &[said]),
        );
        assert_eq!(column(&done, "action"), ["create"]);
    }
    assert_eq!(recalled(&sandbox, &["--personal"]).len(), 2);
}

#[test]
fn a_cloned_candidate_cannot_aim_outside_its_shelf() {
    let candidate = "---\ncategory: preferences\ntarget: viking://README.md\ncontradicts: README.md\n---\nMine now.";
    let sandbox =
        Sandbox::new(&[("README.md", "Ours."), ("user/tester/memories/.pending/x.md", candidate)]);
    assert_eq!(
        sandbox.paths(&["memory", "promote", "x"]),
        ["user/tester/memories/preferences/x.md"]
    );
    assert_eq!(sandbox.read("README.md"), "Ours.");
}

#[test]
fn the_calling_agent_can_extract() {
    let sandbox = Sandbox::new(&[(
        "t.jsonl",
        &transcript("2031-05-03", &["Helix it is.", "We relaunched with make."]),
    )]);
    remember(&sandbox, &[EDITOR, "The user edits in vim."]);
    remember(&sandbox, &["viking://~/memories/events/launch", "Launched."]);
    let before = everything(&sandbox);
    let prompt = sandbox.text(&["commit-session", "t.jsonl", "--print-prompt"]);
    assert!(
        ["Helix it is.", "preferences/editor.md", "\"required\""]
            .iter()
            .all(|part| prompt.contains(part))
    );
    assert_eq!(everything(&sandbox), before);
    let answer = json!({"memories": [
        {"category": "preferences", "text": "The user edits in Helix.", "turn": 1, "action": "supersede", "target": format!("{EDITOR}.md")},
        {"category": "events", "text": "Relaunched.", "action": "supersede", "target": "viking://~/memories/events/launch.md"},
        {"category": "tools", "text": "../../relaunched", "action": "merge", "target": "t.jsonl"},
        {"category": "../../out", "text": "x"},
    ]});
    let run = sandbox
        .run_with_input(
            &["--json", "commit-session", "t.jsonl", "--memories", "-"],
            answer.to_string(),
        )
        .ok();
    assert_eq!(column(&run.json(), "action"), ["supersede", "create", "pending"]);
    assert!(run.stderr.contains("memory 4"), "{run:?}");
    assert_eq!(recalled(&sandbox, &[EDITOR]), ["The user edits in Helix."]);
}

#[test]
fn a_revision_keeps_a_persons_fields_as_they_were_written() {
    let own = "# Checked yearly\nreviewedBy: ops\ntitle: Editor\npinned: true\nstatus: draft\nseen:\n  - who: ops\n    when: 2031-01-02\nnote: |\n  two\n\n  lines\n";
    let toml = "reviewedBy = \"ops\"\n[seen]\ntags = 1\n";
    let path = "user/tester/memories/preferences/editor.md";
    for (start, rule, own, outdated, ending) in [
        ("", "---", own, "summary: All about vim\n", "\n"),
        ("\u{feff}", "---", own, "", "\r\n"),
        ("", "+++", toml, "", "\n"),
    ] {
        let file = format!("{start}{rule}\n{outdated}{own}{rule}\nI use vim.\n");
        let sandbox = Sandbox::new(&[(path, &file.replace('\n', ending))]);
        remember(&sandbox, &[EDITOR, "I use helix.", "--tag", "tools"]);
        remember(&sandbox, &[EDITOR, "I use kakoune.", "--candidate"]);
        sandbox.text(&["memory", "promote", EDITOR]);
        let (text, end) = (sandbox.read(path), format!("{own}{rule}\n\nI use kakoune.\n"));
        assert!(text.starts_with(&format!("{start}{rule}{ending}category")), "{text}");
        assert!(text.ends_with(&end.replace('\n', ending)) && !text.contains("vim"), "{text}");
        assert_eq!(recalled(&sandbox, &["--tag", "tools"]), ["I use kakoune."]);
    }
}
