//! A cloned store is data. Each test runs most commands on a hostile one, and watches a folder
//! beside it and a port on loopback. Linux reports the opening of a file, so reads show too.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use serde_json::json;
use walkdir::WalkDir;

use crate::sandbox::{Run, Sandbox};

const CANARY: &str = "The canary deploys in secret.\n";
const STORE: [(&str, &str); 10] = [
    ("viking.toml", "[types.memo]\ntemplate = \"forms/memo.md\"\nfolder = \"docs/memos\"\n"),
    ("forms/memo.md", "# {{title}}\n"),
    ("docs/a.md", "# Deploys\n\nWe deploy on Friday. See [b](deep/b.md#b) and [[b]].\n"),
    ("docs/deep/b.md", "# B\n\nDeploy notes.\n"),
    ("docs/deep/README.md", "# Deep\n\nAll about how we deploy.\n"),
    ("docs/deep/.ignore", "*.tmp\n"),
    ("forms/.gitignore", "*.tmp\n"),
    ("user/.vikingignore", "*.tmp\n"),
    ("../skill/SKILL.md", "---\nname: ship\ndescription: Ships a release.\n---\nDeploy it.\n"),
    ("../chat.jsonl", "{\"role\": \"user\", \"content\": \"I prefer to deploy on Monday.\"}\n"),
];

/// Commands whose words are parted by `|`. Each gets a hook's event as its input.
const TOUR: [&str; 35] = [
    "search|deploy",
    "context|deploy|--no-sync",
    "status",
    "tree|-L|9",
    "grep|deploy",
    "overview|.|docs|docs/deep|docs/a.md",
    "read|docs/a.md",
    "links|docs/a.md",
    "doctor|--fix",
    "doctor|--staged|--fix",
    "recall|--include-superseded",
    "memory|pending",
    "session|list",
    "skill|list",
    "skill|show|ship",
    "hook",
    "init",
    "summarize",
    "write|docs/deep/new.md",
    "write|docs/a.md|--abstract",
    "new|memo|A memo",
    "link|docs/a.md|docs/deep/b.md|--reason|It says how",
    "remember|viking://~/memories/preferences/editor|I use vim.",
    "remember|viking://~/memories/preferences/editor|I use helix.",
    "remember|--category|tools|make needs Node 22.",
    "commit-session|../chat.jsonl|--id|chat",
    "session|new|--id|open",
    "session|append|open|I like tea.",
    "skill|add|../skill",
    "add|../skill|--to|docs/deep",
    "add|--refresh|--force",
    "export|../all.tar",
    "import|../all.tar|--overwrite",
    "setup|claude",
    "index|--no-vectors",
];
/// These undo the tour's work, or fail, so they come last.
const FINALE: [&str; 6] = [
    "read|docs/é.md",
    "commit-session|--id|open",
    "mv|docs/deep/b.md|docs/c.md",
    "forget|viking://~/memories/preferences/editor",
    "skill|remove|ship",
    "rm|-r|docs",
];

fn run(store: &Sandbox, command: &str) -> Run {
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": store.root()});
    let run = store.run_with_input(&command.split('|').collect::<Vec<_>>(), event.to_string());
    assert!(run.status <= 2 && !run.stderr.contains("Usage:"), "{command}: {run:?}");
    run
}

/// A folder beside the store, and all that is done in it.
struct Outside {
    folder: PathBuf,
    events: Receiver<notify::Result<notify::Event>>,
    _watcher: RecommendedWatcher,
}

impl Outside {
    fn watch(store: &Sandbox) -> Self {
        let folder = store.root().with_file_name("outside");
        ["canary.md", "marker"]
            .iter()
            .for_each(|name| store.write(&format!("../outside/{name}"), CANARY));
        let (sender, events) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::ALL);
        let mut watcher = RecommendedWatcher::new(sender, config).unwrap();
        watcher.watch(&folder, RecursiveMode::Recursive).unwrap();
        let outside = Self { folder, events, _watcher: watcher };
        outside.touched();
        outside
    }

    /// What was opened or changed since the last call. Reading the marker ends the list, and so
    /// shows each time that reads are seen.
    fn touched(&self) -> Vec<PathBuf> {
        let marker = self.folder.join("marker");
        fs::read(&marker).unwrap();
        let next = || self.events.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
        let is_end = |event: &notify::Event| {
            matches!(event.kind, notify::EventKind::Access(notify::event::AccessKind::Open(_)))
                && event.paths == [marker.clone()]
        };
        let events = std::iter::repeat_with(next).take_while(|event| !is_end(event));
        // A process that another test starts can hold what the watcher opened, and close it late.
        let events = events.filter(|event| {
            !matches!(event.kind, notify::EventKind::Access(notify::event::AccessKind::Close(_)))
        });
        events.flat_map(|event| event.paths).filter(|path| *path != marker).collect()
    }

    /// Runs every command, of which at least `working` must succeed, and says what each touched.
    fn tour(&self, store: &Sandbox, working: usize) -> Vec<String> {
        let (mut faults, mut succeeded) = (Vec::new(), 0);
        for command in TOUR.iter().chain(&FINALE) {
            succeeded += usize::from(run(store, command).status == 0);
            faults.extend(self.touched().first().map(|path| format!("{command}: {path:?}")));
        }
        faults.extend((succeeded < working).then(|| format!("only {succeeded} succeeded")));
        faults
    }
}

/// A store in which every command has left what it leaves.
fn used_store() -> Sandbox {
    let store = Sandbox::new(&STORE).with_git();
    for command in TOUR {
        let run = run(&store, command);
        assert!(run.status < 2 || command == "skill|show|ship", "{command}: {run:?}");
    }
    store
}

/// A copy of `used` in which each path that `is_link` picks is a link to a copy outside.
fn with_links(used: &Sandbox, is_link: impl Fn(&Path) -> bool) -> Sandbox {
    let store = Sandbox::new(&STORE[8..]);
    for copy in [store.root(), store.path("../outside")] {
        Run::of(used.command("cp", ".").args(["-a", "."]).arg(copy), b"").ok();
    }
    let entries = WalkDir::new(used.root()).min_depth(1).into_iter();
    let mut entries = entries.filter_entry(|entry| entry.file_name() != ".git");
    while let Some(entry) = entries.next().map(Result::unwrap) {
        let path = entry.path().strip_prefix(used.root()).unwrap();
        if is_link(path) {
            let link = store.root().join(path);
            fs::remove_file(&link).or_else(|_| fs::remove_dir_all(&link)).unwrap();
            symlink(store.path("../outside").join(path), link).unwrap();
            if entry.file_type().is_dir() {
                entries.skip_current_dir();
            }
        }
    }
    store.git(&["add", "-A"]);
    store
}

#[test]
fn no_link_at_any_depth_is_followed() {
    let used = used_store();
    // Each of these stops many commands at once, and so would hide what they do with the rest.
    let gates = ["viking.toml", ".viking", ".viking-local", ".viking-local/lock"].map(Path::new);
    let is_ignore_file = |path: &Path| path.to_str().unwrap().ends_with("ignore");
    let tour = |working, is_link: &dyn Fn(&Path) -> bool| {
        let store = with_links(&used, is_link);
        Outside::watch(&store).tour(&store, working)
    };
    let is_plain = |path: &Path| !gates.contains(&path) && !is_ignore_file(path);
    let mut faults: Vec<_> = (1..=6)
        .map(|depth| tour(10, &|path| path.iter().count() == depth && is_plain(path)))
        .collect();
    faults.push(tour(5, &is_ignore_file));
    for gates in [&gates[..1], &gates[1..3], &gates[3..]] {
        faults.push(tour(0, &|path| gates.contains(&path)));
    }
    assert!(faults.iter().all(Vec::is_empty), "{faults:#?}");
}

#[test]
fn an_ignore_file_may_link_only_within_the_store() {
    let store =
        Sandbox::new(&[("rules", "b.md\n"), ("a/b.md", "B."), ("a/c.md", "C."), ("z/d.md", "D.")]);
    symlink("../rules", store.path("a/.ignore")).unwrap();
    store.write("../rules", "");
    symlink("../../rules", store.path("z/.rgignore")).unwrap();
    let run = store.run(&["find", "*.md", "--fields", "path"]).ok();
    assert_eq!(
        (&*run.stdout, &*run.stderr),
        ("a/c.md\n", "warning: skipped z: its .rgignore is a link out of the store\n")
    );

    // The rules above a store's root apply to it.
    store.git(&["init", "-q"]);
    symlink("../rules", store.path(".gitignore")).unwrap();
    let error = store.error(&["--root", "a", "ls"]);
    assert!(
        error["message"].as_str().unwrap().ends_with("its .gitignore is a link out of the store")
    );
}

/// An address on loopback, and how many connections it has had.
fn listener() -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, calls) =
        (format!("http://{}", listener.local_addr().unwrap()), Arc::<AtomicUsize>::default());
    let counted = Arc::clone(&calls);
    std::thread::spawn(move || {
        listener.incoming().for_each(|_call| _ = counted.fetch_add(1, Ordering::SeqCst))
    });
    (url, calls)
}

#[test]
fn settings_cannot_name_a_command_a_host_or_a_place_outside() {
    let (url, calls) = listener();
    let store = Sandbox::new(&STORE).with_var("HF_HUB_OFFLINE", "0").with_var("HF_ENDPOINT", &url);
    let outside = Outside::watch(&store);
    symlink("../outside", store.path("linked")).unwrap();
    let absolute = outside.folder.display().to_string();
    let models =
        [&url, &absolute, "../outside", "./../outside", "~/../outside", "./linked", "a/../b"];
    let mut settings =
        models.map(|model| (format!("[embedding]\nmodel = {model:?}"), "index")).to_vec();
    settings.extend([
        ("[llm]\ncommand = \"touch ../outside/ran\"".to_owned(), "summarize|--llm"),
        (format!("[llm]\nurl = {url:?}"), "summarize|--llm"),
        (format!("[embedding]\nurl = {url:?}\nmodel = \"a/b\""), "index"),
    ]);
    for place in ["../outside/canary.md", "linked/canary.md", ".git/hooks/x.md"] {
        settings.extend(
            ["template", "folder"]
                .map(|key| (format!("[types.memo]\n{key} = {place:?}"), "new|memo|T")),
        );
    }
    for (text, command) in settings {
        store.write("viking.toml", &text);
        let run = run(&store, command);
        assert_eq!(
            (run.status, outside.touched(), calls.load(Ordering::SeqCst)),
            (2, vec![], 0),
            "{text}: {run:?}"
        );
    }
}

#[test]
fn notes_and_local_state_are_only_text_and_a_model_waits_to_be_asked_for() {
    let ((hub, downloads), (url, calls)) = (listener(), listener());
    let store = Sandbox::new(&STORE).with_var("HF_HUB_OFFLINE", "0").with_var("HF_ENDPOINT", &hub);
    let outside = Outside::watch(&store);
    let canary = outside.folder.join("canary.md").display().to_string();
    store.write("viking.toml", "[embedding]\nmodel = \"someone/anything\"\n");
    let places = [
        &*canary,
        "../../outside/canary.md",
        "viking://../outside/canary.md",
        "..%2f..%2foutside/canary.md",
        &url,
    ];
    let links: String =
        places.iter().map(|to| format!("[x]({to}#h) ![[{to}]] <img src=\"{to}\">\n")).collect();
    let note =
        format!("---\nsource: {canary}\nurl: {url}\n---\nDeploy $(touch ../outside/ran).\n{links}");
    for path in [
        "docs/a.md",
        "user/tester/memories/preferences/editor.md",
        "--output=x.md",
        "$(touch ..)`x`.md",
    ] {
        store.write(path, &note);
    }
    let relations =
        places.map(|to| json!({"from": "docs/a.md", "to": to, "kind": "k"}).to_string());
    store.write("docs/.relations.jsonl", relations.join("\n"));
    let session = "---\ntype: session\nid: ../../outside/canary\nproject: ../outside\n---\n### 1. user\n> I like tea.\n";
    store.write(".viking-local/sessions/tester/open.md", session);
    store.write(".viking-local/work/journal", &canary);
    store.write(".viking-local/work/log", "../outside/canary.md\0");
    store.write(".gitattributes", "* filter=x diff=x merge=x\n");
    store.write(".gitconfig", "[filter \"x\"]\nclean = touch ../outside/ran\n");
    store.git(&["init", "-q"]);
    store.git(&["add", "-Af"]);

    assert_eq!(outside.tour(&store, 25), [""; 0]);
    assert_eq!(downloads.load(Ordering::SeqCst), 0);
    store.write("again.md", "Text.");
    assert_eq!(store.error(&["index"])["code"], "model");
    assert!(downloads.load(Ordering::SeqCst) > 0);
    assert_eq!(calls.load(Ordering::SeqCst), 0);
}

#[test]
fn a_folder_that_poses_as_a_repository_has_no_say() {
    let config = "[user]\nemail = planted@example.org\n[include]\npath = ../../outside/canary.md\n";
    let store = Sandbox::new(&[
        ("notes/viking.toml", ""),
        ("notes/HEAD", "ref: refs/heads/main\n"),
        ("notes/config", config),
        ("notes/objects/keep", ""),
        ("notes/refs/keep", ""),
    ])
    .with_git();
    let outside = Outside::watch(&store);
    let run = store.run_in("notes", &["remember", "--category", "preferences", "I like tea."]).ok();
    assert_eq!(outside.touched(), [] as [PathBuf; 0]);
    assert!(run.stdout.contains("user/tester/"), "{run:?}");
}

#[test]
fn a_cache_that_git_delivers_is_never_opened_and_a_copied_one_is() {
    // Its catalog names a file that the clone's owner keeps out of the store.
    let origin = Sandbox::new(&[
        ("n.md", "Text."),
        (".private/keys.md", "A password."),
        (".vikingignore", "!.private/"),
    ]);
    origin.text(&["index", "--no-vectors"]);
    fs::remove_file(origin.path(".vikingignore")).unwrap();
    fs::remove_dir_all(origin.path(".private")).unwrap();
    let origin = origin.with_git();
    for clone in ["../pulled", "../copied"] {
        origin.git(&["clone", "-q", ".", clone]);
    }
    origin.run_in("../pulled", &["search", "text"]).ok();
    origin.run_in("../pulled", &["search", "text"]).ok();
    origin.git(&["add", "-f", ".viking"]);
    origin.commit();
    origin.git(&["clone", "-q", ".", "../cloned"]);
    origin.git(&["-C", "../pulled", "pull", "-q"]);
    for clone in ["../cloned", "../pulled"] {
        origin.write(&format!("{clone}/.private/keys.md"), "A password: swordfish.");
        let run = origin.run_in(clone, &["search", "password text", "--no-sync"]).ok();
        assert!(run.stdout.contains("n.md") && !run.stdout.contains("swordfish"), "{run:?}");
        assert!(run.stderr.contains("git rm -rf .viking"), "{run:?}");
    }
    Run::of(origin.command("cp", ".").args(["-r", ".viking", "../copied"]), b"").ok();
    let changes = origin.run_in("../copied", &["index", "--no-vectors", "--json"]).ok();
    assert!(changes.stdout.contains("\"added\":0"), "{changes:?}");
}

#[test]
fn a_planted_ignore_file_does_not_publish_local_state() {
    let store = Sandbox::new(&[(".viking-local/.gitignore", "!*\n")]).with_git();
    store.text(&["session", "new", "--id", "private"]);
    assert!(!store.git(&["status", "--porcelain", "-uall"]).contains("private"));
}

#[test]
fn escapes_in_notes_and_names_stay_text() {
    const ESCAPES: &str = "\u{1b}]0;x\u{7}\u{1b}[2J\u{9b}2J\u{8}\u{7f}";
    let store = Sandbox::new(&STORE);
    let quoted = json!(format!("deploy {ESCAPES}"));
    let fields =
        format!("---\nname: ship\ntitle: {quoted}\ndescription: {quoted}\ndate: {quoted}\n");
    let note =
        format!("{fields}---\n# {ESCAPES}\n\nDeploy {ESCAPES}\r &#27;[2J [[x{ESCAPES}]] [[a]].\n");
    let names = [
        "docs/a.md",
        &format!("docs/{ESCAPES}/deploy{ESCAPES}.md"),
        "docs/.overview.md",
        "agent/skills/ship/SKILL.md",
        "user/tester/memories/preferences/x.md",
    ];
    names.iter().for_each(|name| store.write(name, &note));
    store.write(&format!("{ESCAPES}.md"), "\0");
    store.write(
        "user/tester/sessions/s.md",
        format!("{fields}type: session\n---\n### 1. {ESCAPES} (user)\n> {ESCAPES}\n"),
    );
    store.write(
        "docs/.relations.jsonl",
        json!({"from": "docs/a.md", "to": quoted, "kind": quoted, "reason": quoted}).to_string(),
    );
    let mut shown = 0;
    for command in TOUR[..15].iter().chain(&[
        "session|show|s",
        "find|deploy",
        "doctor|--format|github",
        "summarize",
        "rm|-r|docs|--dry-run",
    ]) {
        for flags in ["", "|--json"] {
            let run = run(&store, &format!("{command}{flags}"));
            let printed = run.stdout + &run.stderr;
            assert!(
                !printed.contains(|c: char| c.is_control() && !"\n\t".contains(c)),
                "{command}{flags}: {printed:?}"
            );
            shown += usize::from(printed.contains("2J"));
        }
    }
    assert!(shown >= 25, "{shown}");
}
