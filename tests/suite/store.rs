//! Roots, addresses, ignore rules, settings and `init`.

use crate::sandbox::Sandbox;

#[test]
fn the_root_is_the_nearest_marker_then_git_then_here() {
    let store = Sandbox::new(&[("a/b/n.md", "Text.")]);
    let seen_from = |dir| store.run_in(dir, &["find", "n.md", "--fields", "uri"]).ok().stdout;
    assert_eq!(seen_from("a/b"), "viking://n.md\n");
    store.git(&["init", "-q"]);
    assert_eq!(seen_from("a/b"), "viking://a/b/n.md\n");
    store.write("a/viking.toml", "format = 1\n");
    assert_eq!(seen_from("a/b"), "viking://b/n.md\n");
    assert_eq!(
        store.run_in("a/b", &["--root", "../..", "find", "n.md", "--fields", "uri"]).stdout,
        "viking://a/b/n.md\n"
    );
}

#[test]
fn odd_names_are_separate_addresses_that_read_back() {
    let names = [
        "q 1.md",
        "q_1.md",
        "q-1.md",
        "q%201.md",
        "%.md",
        "[[.md",
        "🦊.md",
        "UP.MD",
        "-dash.md",
        "a:1-2",
        "a#b.md",
        "new\nline.md",
    ];
    let store = Sandbox::new(&[("sub/x.md", "x"), ("viking.toml", "")]);
    names.iter().enumerate().for_each(|(at, name)| store.write(name, format!("note {at}\n")));
    let printed = store.run_in("sub", &["grep", "-l", "note", ".."]).ok().stdout;
    assert_eq!(printed.lines().count(), names.len());
    let mut read: Vec<String> =
        printed.lines().map(|path| store.run_in("sub", &["read", path]).ok().stdout).collect();
    for path in store.text(&["grep", "-l", "note"]).lines() {
        assert!(read.contains(&store.text(&["read", path])), "{path}");
    }
    read.sort();
    read.dedup();
    assert_eq!(read.len(), names.len());
    for (at, name) in names.iter().enumerate() {
        assert_eq!(store.text(&["read", &format!("viking://{name}")]), format!("note {at}\n"));
    }
}

#[test]
fn a_name_resolves_in_either_unicode_form() {
    let store = Sandbox::new(&[("e\u{301}te\u{301}/cafe\u{301}.md", "Open.\n")]);
    assert_eq!(store.text(&["read", "été/café.md"]), "Open.\n");
    assert_eq!(store.paths(&["find", "CAFÉ"]).len(), 1);
}

#[test]
fn addresses_cannot_leave_the_store() {
    let store = Sandbox::new(&[("n.md", "Text."), ("../secret.md", "Secret.")]).with_git();
    let absolute = store.path("../secret.md");
    for path in [
        "../secret.md",
        "viking://../secret.md",
        "viking://a/../../secret.md",
        ".git/config",
        absolute.to_str().unwrap(),
    ] {
        assert_eq!(store.error(&["read", path])["code"], "outside_store", "{path}");
    }
    assert_eq!(store.error(&["read", "viking://%2e%2e/secret.md"])["code"], "not_found");
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    use std::os::unix::fs::symlink;
    let store =
        Sandbox::new(&[("notes/n.md", "Text."), ("../secret.md", "The secret words are here.")]);
    symlink("..", store.path("notes/up")).unwrap();
    symlink("../secret.md", store.path("out.md")).unwrap();
    symlink("../../secret.md", store.path("notes/.abstract.md")).unwrap();
    assert_eq!(store.paths(&["tree", "-L", "9"]), ["notes", "notes/n.md"]);
    for path in ["out.md", "notes/up/notes/n.md", "notes/.abstract.md"] {
        assert_eq!(store.error(&["read", path])["code"], "outside_store");
    }
    assert!(!store.text(&["abstract", "notes"]).contains("secret"));
    store.text(&["summarize"]);
    assert_eq!(store.read("../secret.md"), "The secret words are here.");
}

#[test]
fn ignore_rules_are_ripgreps_plus_vikingignore() {
    let store = Sandbox::new(&[
        (".gitignore", "/docs/built/\nlocal.md\n"),
        (".vikingignore", "!.claude/\n!.git/\ndrafts/\n"),
        (".claude/rule.md", "x"),
        (".env", "x"),
        ("docs/a.md", "x"),
        ("docs/built/b.md", "x"),
        ("docs/local.md", "x"),
        ("drafts/c.md", "x"),
    ])
    .with_git();
    assert_eq!(store.paths(&["grep", "x"]), [".claude/rule.md", "docs/a.md"]);
    assert_eq!(store.paths(&["ls", "docs"]), ["docs/a.md"]);
    assert!(store.error(&["read", ".env"])["hint"].as_str().unwrap().contains(".vikingignore"));
}

#[test]
fn the_home_alias_follows_the_user() {
    let store = Sandbox::new(&[
        ("user/tester/memories/a.md", "Mine.\n"),
        ("user/other/memories/a.md", "Theirs.\n"),
    ]);
    assert_eq!(store.text(&["read", "viking://~/memories/a.md"]), "Mine.\n");
    assert_eq!(
        store.text(&["read", "viking://user/memories/a.md", "--user", "other"]),
        "Theirs.\n"
    );
    assert_eq!(store.error(&["ls", "--user", "../x"])["code"], "usage");
}

#[test]
fn bad_settings_say_what_is_allowed() {
    for (text, expected) in [
        (
            "[search]\nkeyword_wieght = 2\n",
            "viking.toml:2: unknown key `keyword_wieght`, expected one of `keyword_weight`",
        ),
        ("[search]\nvector_weight = -1\n", "from 0 to 100"),
        ("format = 2\nfuture = true\n", "upgrade viking"),
        ("[index]\ninclude = [\"[\"]\n", "viking.toml:2"),
    ] {
        let run = Sandbox::new(&[("viking.toml", text)]).run(&["ls"]);
        assert!(run.status == 2 && run.stderr.contains(expected), "{run:?}");
    }
    Sandbox::new(&[("viking.toml", "\u{feff}format = 1\r\n")]).text(&["ls"]);
}

#[test]
fn init_keeps_what_is_there_and_can_run_twice() {
    let store = Sandbox::new(&[(".gitattributes", "*.png binary"), ("resources/mine.md", "Mine.")]);
    store.text(&["init", "--dry-run"]);
    assert!(!store.path("viking.toml").exists());
    assert_eq!(store.text(&["init"]), "create viking.toml\nupdate .gitattributes\n");
    assert!(store.read(".gitattributes").starts_with("*.png binary\n.abstract.md merge=union\n"));
    store.write("viking.toml", "format = 1 # edited\n");
    assert_eq!(store.text(&["init"]), "keep   viking.toml\nkeep   .gitattributes\n");
    assert_eq!(store.read("viking.toml"), "format = 1 # edited\n");
    assert_eq!(
        store.paths(&["init", "fresh"]),
        ["viking.toml", "resources/README.md", ".gitattributes"]
    );
}

#[test]
fn debug_says_why_a_file_was_skipped_and_leaves_the_output_alone() {
    let store = Sandbox::new(&[("a.md", "Apples."), ("b\u{1b}.md", "Apples.\0")]);
    let (debug, plain) =
        (store.run(&["search", "apples", "--debug"]), store.run(&["search", "apples"]));
    let is_reason = |line: &str| ["DEBUG", "skipped", "binary"].iter().all(|it| line.contains(it));
    assert!(debug.stderr.lines().any(is_reason) && !debug.stderr.contains('\u{1b}'), "{debug}");
    assert!(debug.stdout == plain.stdout && !plain.stderr.contains("DEBUG"), "{plain}");
}
