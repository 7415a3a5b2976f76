//! A forgotten value is served no more, and what still holds its words is named.

use serde_json::{Value, json};

use crate::hook::{Chat, PERSONAL};
use crate::sandbox::Sandbox;
use crate::session::{ARCHIVE, column, commit};

const HOME: &str = "viking://~/memories/profile/home";
const SAID: [&str; 6] = [
    "I live in Zarnholm.",
    "Zarnholm is lovely in spring.",
    "Why is the zeppelin late?",
    "There is a storm.",
    "Which airport is nearest?",
    "For someone based in Zarnholm, the northern one.",
];

fn dialogue(said: &[&str]) -> String {
    let line = |(at, text): (usize, &&str)| {
        let (role, time) = (["user", "assistant"][at % 2], format!("2031-05-03T10:{at:02}:00Z"));
        format!("{}\n", json!({"role": role, "content": text, "timestamp": time}))
    };
    said.iter().enumerate().map(line).collect()
}

#[track_caller]
fn forget(sandbox: &Sandbox, flags: &[&str]) -> Value {
    let found = sandbox.json(&[flags, &["recall", "--term", "live Zarnholm"]].concat());
    sandbox.json(&[flags, &["forget", &column(&found, "uri")[0]]].concat())["results"][0].take()
}

/// What every command that serves text says when it is asked for the value.
fn served(sandbox: &Sandbox, flags: &[&str]) -> String {
    let questions: [&[&str]; 7] = [
        &["search", "where do I live, in Zarnholm?", "--fields", "path,abstract,snippet"],
        &["context", "where do I live, in Zarnholm?"],
        &["context", "zeppelin storm airport"],
        &["recall", "--include-superseded"],
        &["session", "list"],
        &["overview"],
        &["tree", "--json"],
    ];
    let answer = |args: &&[&str]| {
        let run = sandbox.run(&[flags, args].concat());
        assert!(run.status < 2, "{run:?}");
        run.stdout
    };
    questions.iter().map(answer).collect::<String>().to_lowercase()
}

fn names(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn no_reply_serves_it_even_after_a_move_or_a_later_commit() {
    let sandbox = Sandbox::new(&[]).with_model();
    sandbox.text(&["init"]);
    commit(&sandbox, &["--id", "chat"], &dialogue(&SAID));
    assert!(served(&sandbox, &[]).contains("zarnholm is lovely"));
    sandbox.run_with_input(&["write", ARCHIVE, "--abstract"], "Spring in Zarnholm.").ok();
    let gone = forget(&sandbox, &[]);
    let turns: Vec<&Value> =
        gone["sources"].as_array().unwrap().iter().map(|it| &it["turn"]).collect();
    assert_eq!(turns, [1, 2, 6]);
    let shown = sandbox.json(&["session", "show", "chat"]);
    assert_eq!(gone["sources"][0]["lines"], shown["results"][0]["lines"]);
    assert!(!gone["sources"][0]["lines"].is_null());
    sandbox.text(&["mv", ARCHIVE, "talks/spring.md"]);
    let later =
        [&SAID[..], &["Forget that I live in Zarnholm.", "Zarnholm is forgotten."]].concat();
    commit(&sandbox, &["--id", "chat"], &dialogue(&later));
    commit(&sandbox, &["--id", "other"], &dialogue(&["Where am I?", "You live in Zarnholm."]));
    let answers = served(&sandbox, &[]);
    assert!(!answers.contains("zarnholm") && answers.contains("there is a storm"), "{answers}");
    assert_eq!(
        Chat::new(&sandbox, "next")
            .ask("do I live in Zarnholm?")
            .to_lowercase()
            .matches("zarnholm")
            .count(),
        0
    );
    assert!(sandbox.read("talks/spring.md").contains("> I live in Zarnholm."));
}

#[test]
fn no_other_memory_serves_it() {
    let sandbox = Sandbox::new(&[("user/other/memories/profile/home.md", "I live in Zarnholm.\n")]);
    for (place, text) in [
        ("profile/home", "I live in Zarnholm."),
        ("entities/town", "The user lives in Zarnholm"),
        ("events/commute", "I live in Zarnholm and cycle to work."),
        ("profile/past", "I live in Zarnholm, by the mill."),
        ("profile/past", "I like mills."),
    ] {
        sandbox.text(&["remember", &format!("viking://~/memories/{place}"), text]);
    }
    let before = sandbox.files();
    let planned = sandbox.text(&["forget", HOME, "--dry-run"]);
    assert!(sandbox.files() == before);
    let output = sandbox.text(&["forget", HOME]);
    assert_eq!(output, planned.replace("would forget", "forgot"));
    let hash = regex::Regex::new(r"-[0-9a-f]{6}\.md").unwrap();
    insta::assert_snapshot!(hash.replace(&output, "-HASH.md"), @r"
    forgot user/tester/memories/profile/home.md (1 value)
      repeated in user/other/memories/profile/home.md, which stays
      repeated in user/tester/memories/entities/town.md, which goes too
      repeated in user/tester/memories/events/commute.md, which waits for review at user/tester/memories/.pending/live-zarnholm-cycle-work-HASH.md
      repeated in user/tester/memories/.history/profile/past/001-superseded.md, which goes too
    ");
    assert_eq!(
        column(&sandbox.json(&["recall", "--include-superseded"]), "text"),
        ["I like mills."]
    );
    assert_eq!(sandbox.paths(&["search", "Zarnholm"]), [""; 0]);
    sandbox.text(&["memory", "promote", "viking://~/memories/events/commute"]);
    assert_eq!(
        sandbox.paths(&["recall", "--term", "cycle"]),
        ["user/tester/memories/events/commute.md"]
    );
}

#[test]
fn a_memory_with_only_its_names_is_named_and_one_about_the_user_is_withheld() {
    let sandbox = Sandbox::new(&[("viking.toml", "")]).with_var("VIKING_USER", "me");
    for (uri, text) in [
        (HOME, "I live in Quuxhaven."),
        ("agent/memories/cases/trip.md", "The user flies from Quuxhaven to Oslo."),
        ("agent/memories/tools/dns.md", "The Quuxhaven office has its own resolver."),
        ("agent/memories/tools/make.md", "Run make before a release."),
    ] {
        sandbox.text(&["remember", uri, text]);
    }
    let repeats = sandbox.json(&["forget", HOME])["results"][0]["repeats"].take();
    assert_eq!(names(&repeats, "action"), ["pending", "keep"]);
    let served = sandbox.text(&["recall"]);
    assert!(!served.contains("flies") && served.contains("resolver"), "{served}");
}

#[test]
fn it_names_all_that_still_holds_the_words() {
    let sandbox = Sandbox::new(&[]);
    sandbox.text(&["remember", HOME, SAID[0]]);
    commit(
        &sandbox,
        &["--id", "put", "--to", "talks", "--extractor", "none"],
        &dialogue(&SAID[..1]),
    );
    let sandbox = sandbox.with_git();
    sandbox.text(&["session", "new", "--id", "open"]);
    sandbox.text(&["session", "append", "open", SAID[0]]);
    sandbox.text(&["--personal", "remember", HOME, SAID[0]]);
    Chat::new(&sandbox, "chat")
        .send("UserPromptSubmit", json!({ "transcript_path": null, "prompt": SAID[0] }));

    let said = sandbox.text(&["forget", HOME, "--dry-run"]);
    assert!(
        said.ends_with("every clone that has fetched it: the memory, talks/put.md\n"),
        "{said}"
    );
    let gone = forget(&sandbox, &[]);
    assert_eq!(
        names(&gone["sources"], "path"),
        ["talks/put.md", ".viking-local/sessions/tester/open.md"]
    );
    let personal = sandbox.path(PERSONAL).canonicalize().unwrap();
    let files = ["user/tester/memories/profile/home.md", ".viking-local/hooks/chat/turns.jsonl"];
    assert_eq!(
        names(&gone["elsewhere"], "file"),
        files.map(|it| personal.join(it).display().to_string())
    );
    sandbox.text(&["commit-session", "--id", "open"]);
    assert!(!served(&sandbox, &[]).contains("zarnholm"));
}

#[test]
fn a_shared_memory_is_forgotten_where_it_was_said() {
    for flags in [&[][..], &["--personal"]] {
        let sandbox = Sandbox::new(&[]).with_git();
        commit(&sandbox, &["--personal", "--id", "chat"], &dialogue(&SAID));
        let uri = column(&sandbox.json(&["--personal", "recall"]), "uri").concat();
        sandbox.text(&["memory", "share", &uri]);
        let again = sandbox.json(&["--personal", "commit-session", "--id", "chat", "--reextract"]);
        assert_eq!(column(&again, "reason"), ["it was shared"]);
        let gone = sandbox.json(&[flags, &["forget", &uri]].concat())["results"][0].take();
        assert!(!served(&sandbox, &["--personal"]).contains("zarnholm"));
        // The team's copy is not the personal store's to remove.
        let in_project = sandbox.paths(&["recall"]);
        assert_eq!(in_project.len(), flags.len());
        let still_served =
            gone["elsewhere"].as_array().unwrap().iter().filter(|it| it["served"] == true);
        let still_served: Vec<&str> = still_served.map(|it| it["file"].as_str().unwrap()).collect();
        assert_eq!(
            still_served,
            in_project.iter().map(|it| sandbox.path(it).display().to_string()).collect::<Vec<_>>()
        );
    }
}

#[test]
fn the_cache_keeps_no_trace_of_it() {
    let sandbox = Sandbox::new(&[]).with_model();
    commit(&sandbox, &["--id", "chat"], &dialogue(&SAID));
    let holders = || {
        let files = walkdir::WalkDir::new(sandbox.path(".viking")).into_iter().map(Result::unwrap);
        let has_it =
            |bytes: Vec<u8>| bytes.to_ascii_lowercase().windows(7).any(|it| it == b"arnholm");
        files.filter(|file| std::fs::read(file.path()).is_ok_and(has_it)).count()
    };
    served(&sandbox, &[]);
    assert_ne!(holders(), 0);
    forget(&sandbox, &[]);
    assert_eq!(holders(), 0);
    served(&sandbox, &[]);
    assert_eq!(holders(), 0);
}
