//! `ls`, `tree`, `find`, `grep` and `read`.

use serde_json::json;

#[cfg(unix)]
use crate::sandbox::Run;
use crate::sandbox::Sandbox;

const DEPLOYS: &str = "\
---
tags: ops, release/weekly
status: current
date: 3 May 2031
---
# Deploys

Deploys run on Friday.

## Rolling back

Run the rollback script.

## Freeze

No deploys in December.
";

fn store() -> Sandbox {
    Sandbox::new(&[
        ("docs/deploys.md", DEPLOYS),
        (
            "docs/old/cache.md",
            "---\nStatus: Superseded\ndate: 2020-01-01\n---\n# Cache\n\nPages are cached for a day.\n",
        ),
        ("docs/session/notes.md", "Notes from a training session.\n"),
        ("tools/lint/SKILL.md", "---\nname: lint\ndescription: Checks the style.\n---\nRun it.\n"),
        ("user/tester/memories/preferences/tabs.md", "Indent with tabs.\n"),
    ])
}

#[test]
fn ls_shows_abstracts_and_sizes_and_writes_nothing() {
    let store = store().with_git();
    assert_eq!(
        store.run_in("docs", &["ls"]).stdout,
        "old/  Cache (Pages are cached for a day)\nsession/  notes (Notes from a training session)\ndeploys.md  (45 tokens)  Deploys run on Friday.\n"
    );
    assert_eq!(
        store.json(&["ls", "docs/deploys.md"]),
        json!({"truncated": false, "results": [{
            "path": "docs/deploys.md", "uri": "viking://docs/deploys.md", "kind": "file", "title": "Deploys",
            "abstract": "Deploys run on Friday.", "source": "fallback", "tokens": 45,
        }]})
    );
    assert_eq!(store.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn tree_cuts_its_deepest_level_first() {
    let store = store();
    assert_eq!(
        store.paths(&["tree", "docs"]),
        [
            "docs/old",
            "docs/old/cache.md",
            "docs/session",
            "docs/session/notes.md",
            "docs/deploys.md"
        ]
    );
    assert_eq!(store.paths(&["tree", "-n", "4"]), ["docs", "docs/old", "tools", "user"]);
    assert_eq!(store.json(&["tree", "-n", "4"])["truncated"], true);
    assert!(store.run(&["tree", "-n", "4"]).stderr.contains("--limit"));
}

#[test]
fn find_matches_names_and_filters_before_the_limit() {
    let store = store();
    let find = |args: &[&str]| store.paths(&[&["find"], args].concat());
    assert_eq!(find(&["DEPLOY"]), ["docs/deploys.md"]);
    assert_eq!(find(&["docs/*.md"]), ["docs/deploys.md"]);
    assert_eq!(find(&["*.md", "docs/old"]), ["docs/old/cache.md"]);
    assert_eq!(find(&["*.md", "-n", "1", "--where", "status=superseded"]), ["docs/old/cache.md"]);
    assert_eq!(find(&["*.md", "--tag", "release", "--tag", "#OPS"]), ["docs/deploys.md"]);
    assert_eq!(find(&["*.md", "--since", "2031-05-03", "--until", "2031-05"]), ["docs/deploys.md"]);
    assert_eq!(find(&["*.md", "--until", "2020"]), ["docs/old/cache.md"]);
    assert_eq!(find(&["*.md", "--type", "memory"]), ["user/tester/memories/preferences/tabs.md"]);
    assert_eq!(find(&["*.md", "--type", "skill"]), ["tools/lint/SKILL.md"]);
    assert!(store.run(&["find", "when we deploy"]).ok().stderr.contains("viking search"));
}

#[test]
fn grep_is_literal_and_takes_the_usual_flags() {
    let store = store();
    store.write("docs/.overview.md", "Friday is in a sidecar.");
    assert_eq!(
        store.text(&["grep", "-rni", "FRIDAY"]),
        "docs/deploys.md:8:Deploys run on Friday.\n"
    );
    assert_eq!(store.run(&["grep", "--case-sensitive", "FRIDAY"]).status, 1);
    assert_eq!(store.run(&["grep", "Fri.ay"]).status, 1);
    assert_eq!(
        store.text(&["grep", "-lE", "fri.ay|cached"]),
        "docs/deploys.md\ndocs/old/cache.md\n"
    );
    assert_eq!(
        store.run_in("docs", &["grep", "-B1", "-A1", "## ", "deploys.md"]).stdout,
        "deploys.md-9-\ndeploys.md:10:## Rolling back\ndeploys.md-11-\n--\ndeploys.md-13-\ndeploys.md:14:## Freeze\ndeploys.md-15-\n"
    );
    assert_eq!(store.json(&["grep", "deploys", "--limit", "2"])["truncated"], true);
    assert_eq!(store.json(&["grep", "deploys", "--limit", "3"])["truncated"], false);
    assert_eq!(store.error(&["grep", "-E", "("])["code"], "usage");
}

#[test]
fn a_long_line_is_cut_around_its_match() {
    let store = Sandbox::new(&[("n.md", &format!("{0} needle {0}", "語".repeat(20_000)))]);
    let line = store.text(&["grep", "needle"]);
    assert!(line.contains("語 needle 語") && line.len() < 1100 && !line.contains('\u{fffd}'));
}

#[test]
fn read_gives_lines_sections_and_layers() {
    let store = store();
    let section = "## Rolling back\n\nRun the rollback script.\n\n";
    assert_eq!(store.text(&["read", "docs/deploys.md"]), DEPLOYS);
    for args in [
        &["docs/deploys.md", "--section", "rolling BACK"][..],
        &["docs/deploys.md", "--lines", "10-13"],
        &["docs/deploys.md:10-13"],
        &["viking://docs/deploys.md#rolling-back"],
    ] {
        assert_eq!(store.text(&[&["read"], args].concat()), section);
    }
    assert_eq!(
        store.text(&["read", "docs/deploys.md", "docs", "--layer", "all", "--fields", "layer"]),
        "0\n1\n2\n0\n1\n"
    );
    assert_eq!(
        store.error(&["read", "docs/deploys.md", "--section", "nope"])["hint"],
        "its sections are: Deploys; Rolling back; Freeze"
    );
    assert_eq!(
        store.error(&["read", "docs/deploys.md", "--lines", "99"])["hint"],
        "it has 16 lines"
    );
    assert_eq!(store.error(&["read", "docs/deplys.md"])["hint"], "did you mean docs/deploys.md?");
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let crlf = format!("\u{feff}{}", DEPLOYS.replace('\n', "\r\n"));
    let utf16: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let toml = "+++\ntags = [\"ops\"]\nstatus = \"current\"\ndate = 2031-05-03\n+++".to_owned()
        + DEPLOYS.rsplit("---").next().unwrap();
    let results = [DEPLOYS.as_bytes(), crlf.as_bytes(), &utf16, toml.as_bytes()].map(|bytes| {
        let store = Sandbox::new(&[]);
        store.write("n.md", bytes);
        [
            &["overview", "n.md"][..],
            &["grep", "-E", r"friday\.$", "--tag", "ops", "--since", "2031"],
            &["read", "n.md", "--section", "Freeze"],
        ]
        .map(|args| store.json(args))
    });
    assert!(results.iter().all(|result| *result == results[0]), "{results:#?}");
}

#[test]
fn a_note_cannot_send_commands_to_the_terminal() {
    let store = Sandbox::new(&[("n\x1b[2J.md", "Some \x1b]0;title\x07 text is here.\n")]);
    for args in [
        &["ls"][..],
        &["grep", "text"],
        &["overview"],
        &["read", "n\x1b[2J.md"],
        &["read", "gone\x1b[2J"],
    ] {
        let run = store.run(args);
        assert!(!(run.stdout + &run.stderr).contains(['\x1b', '\x07']), "{args:?}");
    }
}

#[test]
fn limits_and_fields_are_checked() {
    let store = store();
    assert!(
        store.error(&["ls", "-n", "0"])["message"].as_str().unwrap().contains("from 1 to 1000000")
    );
    assert!(store.error(&["ls", "--fields", "size"])["hint"].as_str().unwrap().contains("tokens"));
    assert_eq!(
        store.json(&["ls", "docs/old", "--fields", "title"])["results"],
        json!([{"title": "Cache"}])
    );
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_success() {
    let store = Sandbox::new(&[("n.md", &"A line of text.\n".repeat(100_000))]);
    let run = Run::of(
        store.command("bash", ".").args(["-c", "set -o pipefail; viking read n.md | head -1"]),
        b"",
    )
    .ok();
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("A line of text.\n", ""));
}
