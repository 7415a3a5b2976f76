//! The cache: that it is never stale, embeds nothing twice, and heals.

use std::fs;
use std::process::Stdio;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use viking::{Environment, Location, Request, Store};
use walkdir::WalkDir;

use crate::sandbox::{Run, Sandbox, fetch_model};
use crate::search::NOTES;

fn embedded(store: &Sandbox) -> Value {
    store.json(&["index"])["embedded"].take()
}

#[test]
fn a_synced_index_answers_as_a_rebuilt_one_does() {
    const WORDS: [&str; 9] = [
        "cache",
        "queue",
        "deploy",
        "OPS-77",
        "迁移",
        "replica",
        "\n\n## Part\n\n",
        "#draft",
        "[[n3]]",
    ];
    for seed in 0..3 {
        let mut rng = StdRng::seed_from_u64(seed);
        let sandbox = Sandbox::new(&[]);
        let open = |root| {
            Store::open(&Location::At(root), Environment::new(sandbox.root(), |_| None)).unwrap()
        };
        let answers = |store: &Store| {
            let search = |query: &&str| {
                serde_json::to_value(viking::search(store, &Request::new(*query), 1000).unwrap())
                    .unwrap()
            };
            let status = viking::index::status(store).unwrap();
            (
                WORDS.iter().map(search).collect::<Vec<_>>(),
                status.files,
                status.passages,
                status.tokens,
                status.skipped_files,
            )
        };
        for step in 0..40 {
            let mut name = || {
                format!(
                    "{}/n{}.md",
                    ["a", "b", "a/c"].choose(&mut rng).unwrap(),
                    rng.random_range(0..5)
                )
            };
            let (one, other) = (sandbox.path(&name()), name());
            match rng.random_range(0..10) {
                0 => _ = fs::remove_file(one),
                1 => _ = fs::rename(one, sandbox.path(&other)),
                2 => _ = fs::rename(sandbox.path("a/c"), sandbox.path("b/c")),
                3 => sandbox.write(&other, [b"\0binary".as_slice(), b""].choose(&mut rng).unwrap()),
                4 => sandbox.write(".vikingignore", ["b/\n", ""].choose(&mut rng).unwrap()),
                _ => sandbox.write(
                    &other,
                    (0..rng.random_range(1..60))
                        .map(|_| *WORDS.choose(&mut rng).unwrap())
                        .collect::<Vec<_>>()
                        .join(" "),
                ),
            }
            if rng.random_bool(0.7) {
                viking::index::status(&open(sandbox.root())).unwrap();
            }
            if step % 8 == 7 {
                let synced = answers(&open(sandbox.root()));
                // The synced cache is put back, so that its history keeps growing.
                fs::rename(sandbox.path(".viking"), sandbox.path("../kept")).unwrap();
                assert_eq!(synced, answers(&open(sandbox.root())), "seed {seed}, step {step}");
                fs::remove_dir_all(sandbox.path(".viking")).unwrap();
                fs::rename(sandbox.path("../kept"), sandbox.path(".viking")).unwrap();
            }
        }
    }
}

#[test]
fn equal_notes_score_the_same_in_whatever_order_they_were_indexed() {
    let store = Sandbox::new(&[]);
    for name in (0..70).rev() {
        store.write(&format!("{}/{name}.md", name % 9), "About otters.");
        if name % 10 == 0 {
            store.text(&["status"]);
        }
    }
    let answer = || store.json(&["search", "otters", "-n", "100"]);
    let synced = answer();
    fs::remove_dir_all(store.path(".viking")).unwrap();
    assert_eq!(synced, answer());
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let store = Sandbox::new(&[("n.md", "apple")]);
    let modified = fs::metadata(store.path("n.md")).unwrap().modified().unwrap();
    for (word, gone) in [("mango", "apple"), ("lemon", "mango"), ("guava", "lemon")] {
        assert_eq!(store.paths(&["search", gone]), ["n.md"]);
        store.write("n.md", word);
        fs::File::options()
            .write(true)
            .open(store.path("n.md"))
            .unwrap()
            .set_modified(modified)
            .unwrap();
        assert_eq!(store.paths(&["search", word, "--no-sync"]), [""; 0]);
        assert_eq!(
            (store.paths(&["search", word]).len(), store.paths(&["search", gone]).len()),
            (1, 0)
        );
    }
}

#[test]
fn nothing_is_embedded_twice() {
    let store = Sandbox::new(&NOTES).with_model().with_git();
    store.write("untitled.md", "A note with no heading.\n");
    store.commit();
    assert_eq!(embedded(&store), 8);

    store.git(&["checkout", "-q", "-b", "other"]);
    store.write(
        "ops/deploys.md",
        NOTES[0].1.replace("on-call engineer.", "on-call engineer. Then rest."),
    );
    store.commit();
    assert_eq!(embedded(&store), 1);
    store.git(&["checkout", "-q", "main"]);
    assert_eq!(
        (embedded(&store), store.paths(&["search", "rest", "--mode", "keyword"]).len()),
        (json!(0), 0)
    );

    fs::rename(store.path("ops"), store.path("operations")).unwrap();
    fs::rename(store.path("untitled.md"), store.path("named.md")).unwrap();
    assert_eq!(
        (embedded(&store), store.paths(&["search", "rollback"]).remove(0)),
        (json!(0), "operations/deploys.md".to_owned())
    );

    store.git(&["clone", "-q", ".", "../clone"]);
    fs::rename(store.path(".viking"), store.path("../clone/.viking")).unwrap();
    assert_eq!(store.run_in("../clone", &["index", "--json"]).ok().json()["embedded"], 0);
}

#[test]
fn an_interrupted_run_resumes_and_searches_go_on_beside_it() {
    let store = Sandbox::new(&[]).with_model();
    (0..400).for_each(|n| {
        store.write(
            &format!("{n}.md"),
            format!("Note {n} on caching. {}", "More words follow it. ".repeat(10)),
        )
    });
    store.text(&["index", "--no-vectors"]);
    let done = || {
        store.json(&["search", "caching", "--mode", "keyword"])["vectors"]["embedded"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(store.json(&["search", "caching"])["mode"], "keyword");
    let mut run = store.command("viking", ".").arg("index").stdout(Stdio::null()).spawn().unwrap();
    while done() == 0 {
        assert!(run.try_wait().unwrap().is_none(), "the run ended without a vector");
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let kept = done();
    assert!(kept < 400);

    // A note that has no vector yet competes with those that have. The lock stands for a long run.
    let lock = fs::File::create(store.path(".viking/v3/embed.lock")).unwrap();
    lock.lock().unwrap();
    store.write("new.md", "# Caching eviction\n\nCaching needs eviction.\n");
    let answer = store.json(&["search", "caching eviction"]);
    assert_eq!(
        (&answer["mode"], &answer["results"][0]["path"], &answer["vectors"]["embedded"]),
        (&json!("hybrid"), &json!("new.md"), &json!(kept))
    );
    drop(lock);
    assert_eq!(embedded(&store), 401 - kept);
}

#[test]
fn vectors_of_two_models_are_never_mixed() {
    const OTHER: &str = "intfloat/e5-small-v2";
    fetch_model(OTHER);
    let store = Sandbox::new(&NOTES).with_model();
    let answer = || store.json(&["search", "vacation allowance", "--wait"]);
    let before = answer();
    store.write("viking.toml", format!("[embedding]\nmodel = \"{OTHER}\"\n"));
    let status = store.json(&["status"]);
    assert_eq!(
        (&status["model"]["name"], &status["vectors"]["embedded"]),
        (&json!(OTHER), &json!(0))
    );
    let other = answer();
    assert!(other["results"][0]["path"] == "people/leave.md" && other != before);
    store.write("viking.toml", "");
    assert_eq!((embedded(&store), answer()), (json!(0), before));
    store.write("viking.toml", "[embedding]\nmodel = \"../elsewhere\"\n");
    assert_eq!(store.error(&["index"])["code"], "config");
}

#[test]
fn a_bad_file_gets_one_warning_and_the_rest_works() {
    let store = Sandbox::new(&[
        ("good.md", "All about otters."),
        ("front.md", "---\ntitle: Plan: phase two\n---\nOtters again.\n"),
    ]);
    store.write("latin.md", b"Otters in a caf\xe9.");
    store.write("huge.md", "otters ".repeat(7_200_000));
    store.write("binary.md", b"otters\0");
    let run = store.run(&["search", "otters", "--mode", "keyword", "--fields", "path"]).ok();
    assert_eq!(run.stdout.lines().count(), 3);
    assert_eq!(
        ["front.md:2:", "huge.md", "binary.md", "warning"]
            .map(|name| run.stderr.matches(name).count()),
        [1, 1, 1, 3],
        "{run:?}"
    );
    assert_eq!(store.run(&["search", "otters", "--mode", "keyword"]).stderr, "");
    assert_eq!(store.text(&["search", "phase", "--fields", "title"]), "Plan: phase two\n");
    assert_eq!(fs::read(store.path("latin.md")).unwrap(), b"Otters in a caf\xe9.");
}

#[cfg(unix)]
#[test]
fn status_lists_what_is_skipped_and_why() {
    let store = Sandbox::new(&[("notes/n.md", "Text."), ("../outside.md", "Secret.")]);
    std::os::unix::fs::symlink("..", store.path("notes/up")).unwrap();
    std::os::unix::fs::symlink("../outside.md", store.path("out.md")).unwrap();
    Run::of(store.command("mkfifo", ".").arg("x.md"), b"").ok();
    let status = store.json(&["status", "--skipped"]);
    let listed: Vec<_> = status["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|skipped| json!([skipped["path"], skipped["reason"]]))
        .collect();
    assert_eq!(
        json!(listed),
        json!([["notes/up", "symlink"], ["out.md", "symlink"], ["x.md", "special"]])
    );
    assert_eq!((&status["files"], store.paths(&["search", "secret"]).len()), (&json!(1), 0));
}

#[test]
fn a_worktree_and_a_submodule_are_stores_of_their_own() {
    let store = Sandbox::new(&NOTES).with_git();
    store.git(&["worktree", "add", "-q", "../linked"]);
    store.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        store.root().to_str().unwrap(),
        "inner",
    ]);
    for (dir, root) in [("ops", "."), ("../linked/ops", "../linked"), ("inner/ops", "inner")] {
        assert_eq!(
            store.run_in(dir, &["status", "--json"]).ok().json()["root"],
            json!(store.path(root).canonicalize().unwrap())
        );
    }
}

#[test]
fn a_home_folder_is_indexed_only_when_named() {
    let store = Sandbox::new(&[("../home/n.md", "Text.")]);
    assert_eq!(store.run_in("../home", &["search", "text"]).status, 2);
    assert!(!store.home().join(".viking").exists());
    store.run_in("../home", &["search", "text", "--root", "."]).ok();
}

#[test]
fn every_damaged_cache_file_heals() {
    let store = Sandbox::new(&NOTES).with_model();
    let answer = || store.json(&["search", "undo a release"]);
    let expected = answer();
    let files = || {
        WalkDir::new(store.path(".viking/v3"))
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|file| file.file_type().is_file())
    };
    for nth in 0..files().count() {
        for keep in [Some(0.5), Some(0.0), None] {
            let Some(file) = files().nth(nth) else { continue };
            let length = file.metadata().unwrap().len() as f64;
            match keep {
                Some(share) => fs::File::options()
                    .write(true)
                    .open(file.path())
                    .unwrap()
                    .set_len((length * share) as u64)
                    .unwrap(),
                None => fs::remove_file(file.path()).unwrap(),
            }
            assert_eq!(answer(), expected, "{} with {keep:?} kept", file.path().display());
        }
    }
    fs::rename(store.path(".viking/v3"), store.path(".viking/v0")).unwrap();
    assert!(answer() == expected && !store.path(".viking/v0").exists());
}

#[test]
fn debug_says_why_a_file_is_skipped_an_index_rebuilt_or_a_hook_silent() {
    let store = Sandbox::new(&NOTES);
    store.write("binary.md", b"\0");
    store.text(&["status"]);
    let why = |args: &[&str], input: &str| {
        store.run_with_input(&[&["--debug"], args].concat(), input).ok().stderr
    };
    assert!(why(&["search", "tyres"], "").contains("binary.md is not indexed: it is binary"));
    store.write("viking.toml", "[index]\nlanguage = \"german\"\n");
    assert!(why(&["search", "tyres"], "").contains("afresh, because the settings have changed"));
    for (prompt, reason) in
        [("thanks", "only steers"), ("otters", "nothing matches"), ("/help", "slash command")]
    {
        let event = json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt });
        let said = why(&["hook", "--deadline", "60000"], &event.to_string());
        assert!(said.contains(reason), "{said}");
    }
}
