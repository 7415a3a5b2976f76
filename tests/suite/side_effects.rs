//! What a change would break, hide, expose or copy into the open: refused, or said.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use insta::assert_snapshot;

use crate::sandbox::{Run, Sandbox};

const SKILL: &str = "---\nname: deploy\ndescription: Use to deploy.\n---\nSteps.\n";

fn set_mode(store: &Sandbox, path: &str, mode: u32) {
    fs::set_permissions(store.path(path), fs::Permissions::from_mode(mode)).unwrap();
}

fn is_private(store: &Sandbox, path: &str) -> bool {
    store.path(path).metadata().unwrap().mode() & 0o077 == 0
}

#[test]
fn a_move_that_would_hide_a_note_is_refused_and_one_that_exposes_it_says_so() {
    let store = Sandbox::new(&[
        ("plans/drafts/ramp.md", "The ramp is steel."),
        ("keys/README.md", "Keys."),
        ("keys/door.txt", "481516"),
        (".gitignore", "site/drafts/\nkeys/*.txt\n"),
    ])
    .with_git();
    assert_snapshot!(store.run(&["mv", "plans", "site"]), @"
    error: plans/drafts/ramp.md would be hidden or ignored as site/drafts/ramp.md
    hint: choose another name, or let it in with a `!` line in .vikingignore
    [status 2]
    ");
    assert_snapshot!(store.run(&["mv", "keys", "locks"]), @"
    move   keys -> locks
    warning: git will no longer ignore what it did: locks/door.txt
    [status 0]
    ");
}

#[test]
fn rm_and_mv_name_hidden_files_and_symbolic_links_that_they_affect() {
    let store = Sandbox::new(&[("AGENTS.md", "Rules."), ("old/a.md", "A."), ("old/.env", "A=1")]);
    symlink("AGENTS.md", store.path("CLAUDE.md")).unwrap();
    assert_snapshot!(store.run(&["mv", "AGENTS.md", "RULES.md"]), @"
    move   AGENTS.md -> RULES.md
    warning: this breaks symbolic links, which viking does not rewrite: CLAUDE.md
    [status 0]
    ");
    assert_snapshot!(store.run(&["rm", "-r", "old", "--dry-run"]), @"
    remove old
    warning: this also removes what is hidden or ignored: old/.env
    hint: this was a dry run, and nothing was changed
    [status 0]
    ");
}

#[test]
fn a_skill_is_replaced_without_its_repository_or_hidden_files() {
    let store = Sandbox::new(&[
        ("viking.toml", "format = 1\n"),
        ("agent/skills/deploy/SKILL.md", &SKILL.replace("Steps", "My steps")),
        ("agent/skills/deploy/notes.md", "Mine."),
        ("agent/skills/deploy/.env", "A=1"),
        ("../deploy/SKILL.md", SKILL),
    ]);
    store.git(&["init", "-q", "agent/skills/deploy"]);
    let files = store.files();
    assert_eq!(store.error(&["skill", "add", "../deploy"])["code"], "outside_store");
    store.text(&["skill", "add", "agent/skills/deploy"]);
    assert!(store.files() == files && store.path("agent/skills/deploy/.git/HEAD").exists());

    fs::remove_dir_all(store.path("agent/skills/deploy/.git")).unwrap();
    assert_snapshot!(store.run(&["skill", "add", "../deploy"]), @"
    update agent/skills/deploy  (1 file)
    warning: this removes agent/skills/deploy/notes.md, which the new version lacks
    warning: kept hidden or ignored files, such as agent/skills/deploy/.env
    [status 0]
    ");
    assert_eq!(store.read("agent/skills/deploy/.env"), "A=1");
}

#[test]
fn write_does_not_take_a_part_of_a_note_for_a_new_file() {
    let store = Sandbox::new(&[("a.md", "# A\n\n## Steps\n")]);
    for target in ["a.md#Steps", "viking://a.md#Steps", "a.md:1-2", "new.md#Steps"] {
        let run = store.run_with_input(&["write", target], "Text.");
        assert!(run.status == 2 && run.stderr.contains("only whole files"), "{run:?}");
    }
    store.run_with_input(&["write", "c#.md"], "Text.").ok();
    assert_eq!(Vec::from_iter(store.files().into_keys()), ["a.md", "c#.md"]);
}

#[test]
fn a_mistyped_field_is_refused_before_anything_changes() {
    let chat = r#"{"role":"user","content":"Remember that we never deploy on Fridays."}"#;
    let commands: [&[&str]; 2] = [&["commit-session", "../chat.jsonl"], &["doctor", "--fix"]];
    for command in commands {
        let store = Sandbox::new(&[
            ("a.md", "[b](B.md) [c](gone.md)"),
            ("b.md", "B."),
            ("../chat.jsonl", chat),
        ]);
        let files = store.files();
        let hint = store.error(&[command, &["--fields", "nope"]].concat())["hint"].take();
        assert_eq!(store.files(), files);

        let mut offered: Vec<&str> =
            hint.as_str().unwrap()["choose from ".len()..].split(", ").collect();
        let answer = store.run(&[command, &["--json"]].concat()).json();
        let mut real: Vec<&String> = answer["results"][0].as_object().unwrap().keys().collect();
        offered.sort();
        real.sort();
        assert!(real == offered && store.files() != files, "{real:?} against {offered:?}");
    }
}

#[test]
fn a_tracked_sidecar_does_not_quote_what_git_ignores() {
    let store = Sandbox::new(&[
        ("staff/pay.md", "# Pay\n\nThe post pays 91,000 crowns."),
        ("staff/rota.md", "# Rota\n\nNights are shared."),
        (".gitignore", "pay.md\n"),
        (".vikingignore", "!pay.md\n"),
    ])
    .with_git();
    store.text(&["summarize"]);
    store.run_with_input(&["write", "staff/pay.md", "--append"], "It is reviewed yearly.").ok();
    store.commit();
    assert_eq!(store.shell("git grep -i -e 91,000 -e pay HEAD -- '*.md'").stdout, "");
    assert!(store.read("staff/.overview.md").contains("Nights"));
    assert!(store.text(&["overview", "staff"]).contains("91,000"));
    store.text(&["summarize", "--check"]);
}

#[test]
fn a_copy_or_a_summary_of_a_private_file_is_private() {
    let store = Sandbox::new(&[
        ("viking.toml", "format = 1\n"),
        ("open/a.md", "For everyone."),
        ("diary/a.md", "For nobody."),
        ("../page.html", "<h1>Results</h1><p>For nobody.</p>"),
        ("../shut/note.md", "For nobody."),
        ("../deploy/SKILL.md", SKILL),
    ]);
    for file in ["diary/a.md", "../page.html", "../deploy/SKILL.md"] {
        set_mode(&store, file, 0o600);
    }
    set_mode(&store, "../shut", 0o700);
    let script = "umask 022 && viking summarize && viking add ../page.html ../shut/note.md \
                  && viking skill add ../deploy && echo Mine. | viking write diary/a.md --abstract";
    store.shell(script).ok();
    for (path, bytes) in store.files() {
        let is_secret = ["nobody", "Mine", "to deploy"]
            .iter()
            .any(|it| String::from_utf8_lossy(&bytes).contains(it));
        assert!(!is_secret || is_private(&store, &path), "{path} is open");
    }
    assert!(
        store.read("diary/.overview.md").contains("Mine")
            && store.path("resources/page.md").exists()
    );
    assert!(!is_private(&store, "open/.overview.md"));
}

#[test]
fn secrets_in_a_reason_or_a_tag_are_redacted() {
    let store =
        Sandbox::new(&[("a.md", "A."), ("b.md", "B."), ("viking.toml", ""), ("../c.md", "C.")]);
    let secret = format!("ghp_{}", "a1B2c3D4e".repeat(4));
    store.text(&["link", "a.md", "b.md", "--reason", &format!("Uses {secret}")]);
    store.text(&["add", "../c.md", "--reason", &format!("Uses {secret}"), "--tag", &secret]);
    for file in [".relations.jsonl", "resources/.origins.jsonl"] {
        assert!(store.read(file).contains("Uses") && !store.read(file).contains(&secret));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_be_read_is_not_taken_for_deleted() {
    let store = Sandbox::new(&[
        ("viking.toml", "format = 1\n"),
        ("a.md", "See [the day](diary/2031/day.md)."),
        ("diary/2031/day.md", "Ten years."),
        ("people/pay.md", "Crowns."),
        ("../manual/start.md", "Start."),
        ("../manual/parts/pump.md", "Pump."),
    ]);
    store.text(&["add", "../manual"]);
    store.text(&["summarize"]);
    let (files, closed) = (store.files(), ["diary/2031", "people/pay.md", "../manual/parts"]);
    closed.iter().for_each(|path| set_mode(&store, path, 0));
    let commands: [&[&str]; 4] = [
        &["add", "../manual", "--prune"],
        &["summarize"],
        &["doctor", "--fix"],
        &["mv", "a.md", "b.md", "--dry-run"],
    ];
    let runs = commands.map(|args| Run::of(store.unprivileged("viking").args(args), b""));
    closed.iter().for_each(|path| set_mode(&store, path, 0o755));
    assert!(runs.iter().all(|run| run.status == 0) && store.files() == files, "{runs:#?}");
    for unread in ["diary/2031", "people/pay.md"] {
        assert!(
            runs[3].stderr.contains(&format!("links in {unread} are not rewritten")),
            "{}",
            runs[3]
        );
    }
}
