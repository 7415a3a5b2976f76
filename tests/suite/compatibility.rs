//! A store and an export as the first release wrote them. Every later release must open both, so
//! the files in `tests/fixtures/format-1` never change. A new format gets a folder of its own.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;
use crate::session::column;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn store() -> Sandbox {
    let sandbox = Sandbox::new(&[]).with_var("VIKING_USER", "me");
    let top = Path::new(FIXTURE).join("store");
    for file in walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap) {
        if file.file_type().is_file() {
            let name = file.path().strip_prefix(&top).unwrap().to_str().unwrap();
            sandbox.write(name, fs::read(file.path()).unwrap());
        }
    }
    sandbox
}

#[test]
fn a_store_of_format_1_opens_whole_and_unchanged() {
    let store = store();
    let before = store.files();
    let cases: [(&[&str], &str, &[&str]); 11] = [
        (&["abstract", "resources/deploys.md"], "text", &["When and how we ship."]),
        (&["abstract", "resources/queue.md"], "text", &["Where jobs wait."]),
        (
            &["links", "resources/queue.md", "--direction", "out"],
            "reason",
            &["A deploy drains the queue"],
        ),
        (&["search", "impeller warranty", "-n", "1"], "path", &["resources/vendor/pump.md"]),
        (&["search", "semidiurnal", "--tag", "hardware"], "path", &["resources/vendor/tide.py"]),
        (
            &["recall", "--term", "push"],
            "source",
            &["viking://user/me/sessions/2026-03/standup.md"],
        ),
        (
            &["recall", "viking://~/memories/preferences/editor", "--include-superseded"],
            "text",
            &["I use helix.", "I use vim."],
        ),
        (&["recall", "--category", "tools"], "text", &["make test needs Postgres."]),
        (&["memory", "pending"], "text", &["The staging database is called stage-2."]),
        (&["session", "show", "standup"], "text", &["Never push to main.", "Understood."]),
        (&["skill", "list"], "description", &["Ship a version."]),
    ];
    for (args, field, expected) in cases {
        assert_eq!(column(&store.json(args), field), expected, "{args:?}");
    }
    assert_eq!(column(&store.json(&["session", "show", "draft"]), "text"), ["Still thinking."]);
    assert_eq!(store.json(&["doctor"])["errors"], 0);
    let again = store.json(&["commit-session", "--id", "brief", "--reextract"]);
    assert_eq!(column(&again, "reason"), ["it was forgotten"]);
    assert!(store.files() == before);
}

#[test]
fn what_format_1_added_can_be_updated() {
    let store = store();
    store.write("../home/vendor/pump.html", "<h1>Pump</h1><p>Bleed the casing.</p>");
    let added = crate::add::actions(&store.json(&["add", "../home/vendor"]));
    assert_eq!(added, ["update resources/vendor/pump.md", "gone resources/vendor/tide.py"]);
}

#[test]
fn an_export_of_format_1_imports_whole() {
    let sandbox = Sandbox::new(&[]);
    sandbox.text(&["import", &format!("{FIXTURE}/export.tar.gz")]);
    assert!(sandbox.files() == store().files());
}
