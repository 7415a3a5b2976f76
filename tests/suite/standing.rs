//! Where a memory holds, how far it is trusted, and whether its code has moved on.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::change_of_mind::caveat;
use crate::hook::Chat;
use crate::memory::{recalled, remember};
use crate::sandbox::Sandbox;
use crate::session::{ARCHIVE, column, commit, say, transcript};

const DB: &str = "fn connect(tries: u8) -> u8 { retry(tries, 3) }\n\nfn close() {}\n";
const RETRY: &str = "connect must retry, since DNS is slow.";

fn stale(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.json(&[&["recall"], flags].concat())["results"][0]["stale"].take()
}

#[test]
fn an_anchor_notices_an_edit_and_not_a_reformatting() {
    let guide = "# Guide\n\n## Install\n\nRun *make* and wait.\n\n## Use\n\nGo.\n";
    let formatted = "/// Ends it.\r\nfn close() { stop() }\r\nfn connect(\r\n    tries: u8,\r\n) -> u8 {\r\n    retry(tries, 3)\r\n}\r\n";
    for (anchor, file, same, changed) in [
        ("src/db.rs#connect", "src/db.rs", formatted.to_owned(), DB.replace('3', "4")),
        (
            "src/db.rs",
            "src/db.rs",
            format!("\u{feff}{}", DB.replace(' ', "  ")),
            formatted.to_owned(),
        ),
        (
            "guide.md#install",
            "guide.md",
            guide.replace("*make* ", "_make_\n").replace("Go", "Stop"),
            guide.replace("wait", "leave"),
        ),
    ] {
        let sandbox = Sandbox::new(&[("src/db.rs", DB), ("guide.md", guide)]);
        remember(&sandbox, &["--category", "cases", RETRY, "--anchor", anchor]);
        sandbox.write(file, same);
        assert_eq!(stale(&sandbox, &[]), false, "{anchor}");
        sandbox.write(file, changed);
        assert_eq!(stale(&sandbox, &[]), true, "{anchor}");
        sandbox.text(&["memory", "confirm", &sandbox.paths(&["recall"])[0]]);
        assert_eq!(stale(&sandbox, &[]), false);
        std::fs::remove_file(sandbox.path(file)).unwrap();
        assert_eq!(caveat(&sandbox, RETRY), format!("stale: {anchor} is gone"));
    }
}

#[test]
fn a_stale_memory_is_marked_wherever_it_is_served() {
    // The store is a folder of the repository, and the code lies beside it.
    let sandbox =
        Sandbox::new(&[("src/db.rs", DB), ("notes/viking.toml", "format = 1\n")]).with_git();
    let run = |args: &[&str]| sandbox.run(&[&["--root", "notes"], args].concat());
    let uri = "viking://~/memories/preferences/retry";
    run(&["remember", uri, RETRY, "--anchor", "src/db.rs#connect"]).ok();
    run(&["doctor", "--strict"]).ok();
    sandbox.write("src/db.rs", DB.replace('3', "4"));
    let file = &format!("{uri}.md");
    for args in [
        &["recall"][..],
        &["search", "retry"],
        &["context", "why must connect retry"],
        &["context", "--profile", "lunch"],
        &["read", file],
        &["abstract", file],
        &["tree", "-L", "5", "viking://user"],
        &["doctor"],
        &["memory", "review"],
    ] {
        let shown = run(args).ok().to_string();
        assert!(shown.contains("stale: src/db.rs#connect has changed"), "{args:?}: {shown}");
    }
    assert!(
        run(&["overview", "viking://~/memories/preferences"]).stderr.contains("marks 1 of its")
    );
    assert_eq!(run(&["doctor", "--strict"]).status, 1);
}

#[test]
fn an_anchor_must_name_text_of_this_project() {
    let sandbox = Sandbox::new(&[("src/db.rs", DB), ("../secret.txt", "Mine.")]);
    for (anchor, code) in [
        ("src/no.rs", "not_found"),
        ("src/db.rs#open", "not_found"),
        ("src", "not_found"),
        ("../secret.txt", "outside_store"),
    ] {
        assert_eq!(
            sandbox.error(&["remember", "--category", "cases", RETRY, "--anchor", anchor])["code"],
            code
        );
    }
    // A field of the same name that a person wrote is theirs.
    let path = "agent/memories/cases/own.md";
    sandbox.write(path, "---\nanchors: [../secret.txt@0123456789ab]\ntier: gold\n---\nMine.");
    assert_eq!(stale(&sandbox, &[]), Value::Null);
    remember(&sandbox, &[path, "Yours."]);
    assert!(sandbox.read(path).contains("anchors: [../secret.txt@0123456789ab]\ntier: gold\n"));
}

#[test]
fn a_personal_memory_is_checked_in_its_own_project() {
    let sandbox = Sandbox::new(&[("src/db.rs", DB), ("../other/src/db.rs", "")]).with_git();
    remember(&sandbox, &["--personal", "--category", "cases", RETRY, "--anchor", "src/db.rs"]);
    assert_eq!(stale(&sandbox, &["--personal"]), false);
    let elsewhere = sandbox.run_in("../other", &["--personal", "--json", "recall"]).ok().json();
    assert_eq!(elsewhere["results"][0]["stale"], Value::Null);
    sandbox.write("src/db.rs", "");
    assert!(
        Chat::new(&sandbox, "a")
            .ask("why must connect retry when DNS is slow?")
            .contains("[stale: src/db.rs has changed]")
    );
}

#[test]
fn a_distilled_memory_is_anchored_to_what_it_names() {
    let sandbox = Sandbox::new(&[
        ("src/db.rs", DB),
        ("ci/build.sh", "make\n"),
        (".env", "A=1"),
        (".gitignore", ".env\n"),
    ])
    .with_git();
    let said = ["`connect` in db.rs must retry.", "ci/build.sh reads .env and gone.txt."];
    let memory =
        |turn: usize| json!({"category": "cases", "text": said[turn], "turns": [turn * 2 + 1]});
    sandbox.write("../answer", json!({"memories": [memory(0), memory(1)]}).to_string());
    commit(&sandbox, &["--memories", "../answer"], &transcript("2031-05-03", &said));
    let all = sandbox.json(&["recall"]);
    let anchors: Vec<&Value> =
        all["results"].as_array().unwrap().iter().map(|it| &it["anchors"]).collect();
    assert_eq!(json!(anchors), json!([["ci/build.sh"], ["src/db.rs#connect"]]));
}

#[test]
fn trust_is_earned_by_being_said_again_and_not_by_being_served() {
    let sandbox = Sandbox::new(&[]);
    let rules = ["Always sort imports.", "Never push to main.", "Always squash commits."];
    say(&sandbox, "a", &rules);
    let first = sandbox.json(&["recall"]);
    for id in ["x", "y"] {
        assert!(Chat::new(&sandbox, id).start("startup").contains(rules[0]));
    }
    sandbox.text(&["commit-session", "--id", "a", "--reextract"]);
    assert_eq!(sandbox.json(&["recall"]), first);

    say(&sandbox, "b", &["don't push to main", "Always squash commits."]);
    say(&sandbox, "c", &["Never push to main!"]);
    let order = [rules[1], rules[2], rules[0]];
    assert_eq!(recalled(&sandbox, &[]), order);
    let opening = Chat::new(&sandbox, "z").start("startup");
    assert!(order.map(|rule| opening.find(rule).unwrap()).is_sorted(), "{opening}");

    assert_eq!(remember(&sandbox, &["--category", "preferences", rules[0]]), "skip");
    assert_eq!(recalled(&sandbox, &[])[0], rules[0]);
    assert_eq!(say(&sandbox, "d", &["Always use tabs.", "Never use semicolons."]), ["create"; 2]);
    say(&sandbox, "e", &["Never use tabs."]);
    assert_eq!(recalled(&sandbox, &[])[3..], ["Never use tabs.", "Never use semicolons."]);
}

#[test]
fn two_branches_that_restate_one_rule_merge() {
    let sandbox = Sandbox::new(&[]);
    say(&sandbox, "a", &["Never push to main."]);
    let sandbox = sandbox.with_git();
    sandbox.git(&["branch", "other"]);
    for branch in ["main", "other"] {
        sandbox.git(&["checkout", "-q", branch]);
        say(&sandbox, branch, &["Never push to main."]);
        sandbox.commit();
    }
    sandbox.git(&["merge", "-q", "--no-edit", "main"]);
    assert_eq!(sandbox.json(&["recall"])["results"][0]["trust"], 0.69);
}

#[test]
fn what_is_said_in_two_conversations_is_kept() {
    let sandbox = Sandbox::new(&[]);
    let on = |day: &str, said: &[&str]| {
        column(&commit(&sandbox, &["--id", day], &transcript(day, said)), "action")
    };
    assert_eq!(
        on("2031-05-03", &["Avoid recursion.", "use the shared logger", "don't commit"]),
        ["pending"]
    );
    // A fork starts with the same turns.
    assert_eq!(say(&sandbox, "fork", &["Avoid recursion.", "use the shared logger"]), ["skip"]);
    assert_eq!(
        on("2031-05-04", &["please avoid recursion", "Use the shared logger.", "don't commit"]),
        ["create"; 2]
    );
    assert_eq!(sandbox.paths(&["memory", "pending"]), [""; 0]);
}

#[test]
fn a_captured_memory_stays_in_its_project() {
    let sandbox = Sandbox::new(&[("../b/a.md", "B"), ("../c/a.md", "C")]);
    let talk = |folder, id, said: &[&str]| {
        let chat = Chat::new(&sandbox, id).in_folder(folder);
        said.iter().for_each(|text| chat.say("user", text));
        chat.capture("SessionEnd");
    };
    let count = std::cell::Cell::new(0);
    let given = |folder, words: [&str; 5]| {
        let id = count.replace(count.get() + 1).to_string();
        let opening = Chat::new(&sandbox, &id).in_folder(folder).start("startup");
        words.map(|word| opening.contains(word))
    };
    let words = ["typecheck", "imports", "force-push", "short answers", "nurse"];
    talk(
        ".",
        "one",
        &[
            "Always run the typecheck.",
            "Always sort imports.",
            "In every project, never force-push.",
            "I prefer short answers.",
            "I'm a nurse.",
        ],
    );
    assert_eq!(
        (given(".", words), given("../b", words)),
        ([true; 5], [false, false, true, true, true])
    );

    talk("../b", "two", &["Always sort imports.", "Never run the typecheck."]);
    assert_eq!(given("../c", words), [false, true, true, true, true]);
    assert!(!Chat::new(&sandbox, "three").start("startup").contains("disputed"));

    let imports = sandbox.paths(&["--personal", "recall", "--term", "always typecheck"]).remove(0);
    assert_eq!(remember(&sandbox, &["--everywhere", &format!("viking://{imports}")]), "confirm");
    assert_eq!(given("../c", words), [true; 5]);
}

/// Writes a memory as the first release's extractor did, and returns its path.
fn legacy(sandbox: &Sandbox, name: &str, turn: u32, text: &str) -> String {
    let file = format!(
        "---\ncategory: preferences\nconfidence: 0.8\nimportance: 0.7\ncreated: 2031-05-03\nupdated: 2031-05-03\n\
         source: viking://{ARCHIVE}\nsession: chat\nturn: {turn}\n---\n\n{text}\n"
    );
    let hash: String =
        Sha256::digest(&file)[..3].iter().map(|byte| format!("{byte:02x}")).collect();
    let path = format!("user/tester/memories/preferences/{name}-{hash}.md");
    sandbox.write(&path, file);
    path
}

#[test]
fn junk_from_the_first_release_is_withheld_and_kept() {
    let sandbox = Sandbox::new(&[]);
    let said = [
        "Never push to main.",
        "I like the CRDT idea.",
        "I like the sidebar idea.",
        "I like the wizard idea.",
    ];
    commit(&sandbox, &["--id", "chat", "--extractor", "none"], &transcript("2031-05-03", &said));
    legacy(&sandbox, "never-push-main", 1, said[0]);
    let junk = legacy(&sandbox, "like-crdt-idea", 3, said[1]);
    let edited = legacy(&sandbox, "like-sidebar-idea", 5, said[2]);
    sandbox.write(&edited, sandbox.read(&edited).replace("idea.", "idea"));
    legacy(&sandbox, "user-favours-wizards", 7, "The user favours wizards.");
    let before = sandbox.files();

    let opening = Chat::new(&sandbox, "a").start("startup");
    assert_eq!(
        ["main", "CRDT", "sidebar", "wizards"].map(|it| opening.contains(it)),
        [true, false, true, true]
    );
    assert_eq!(sandbox.text(&["context", "CRDT idea", "--scope", &junk]), "");
    assert_eq!(caveat(&sandbox, said[1]), "withheld until it is reviewed");
    let review = sandbox.json(&["memory", "review"]);
    assert_eq!(
        (column(&review, "path"), column(&review, "why")),
        (vec![junk.clone()], vec!["withheld".into()])
    );
    assert_eq!(sandbox.files(), before);

    sandbox.text(&["memory", "promote", &junk]);
    assert!(Chat::new(&sandbox, "b").start("startup").contains("CRDT"));
}

#[test]
fn of_the_first_releases_preferences_only_the_persons_own_follow_them() {
    let sandbox = Sandbox::new(&[]);
    let fields = format!("source: viking://{ARCHIVE}\nturn: 1\nproject: other-1a2b3c");
    for (name, text) in [("a", "I prefer short answers."), ("b", "Always run the typecheck.")] {
        let path = format!("{}/user/tester/memories/preferences/{name}.md", crate::hook::PERSONAL);
        sandbox.write(&path, format!("---\n{fields}\n---\n{text}"));
    }
    let opening = Chat::new(&sandbox, "a").start("startup");
    assert!(opening.contains("short answers") && !opening.contains("typecheck"), "{opening}");
}
