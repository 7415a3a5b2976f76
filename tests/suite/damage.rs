//! A garbled cache, a damaged model, a full disk and a read-only store.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use viking::model::DEFAULT_EMBEDDER;
use walkdir::WalkDir;

use crate::faults::setting;
use crate::sandbox::{Run, Sandbox};
use crate::search::NOTES;

const QUERY: [&str; 2] = ["search", "undo a bad release of the database"];

fn cache_files(store: &Sandbox) -> Vec<PathBuf> {
    let entries = WalkDir::new(store.path(".viking")).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|file| file.into_path()).collect()
}

#[test]
fn a_garbled_cache_file_never_changes_an_answer() {
    let harms: [fn(&mut Vec<u8>, &mut StdRng); 4] = [
        |bytes, rng| rng.fill(&mut bytes[..]),
        |bytes, _| bytes.truncate(5),
        // Headers and footers are spared, since those are what the libraries look at.
        |bytes, rng| {
            let length = bytes.len();
            rng.fill(&mut bytes[length / 3..length * 2 / 3]);
        },
        |bytes, rng| {
            let used: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
            if !used.is_empty() {
                bytes[used[rng.random_range(0..used.len())]] ^= 1 << rng.random_range(0..8);
            }
        },
    ];
    let seed = setting("VIKING_TEST_SEED", 0);
    let mut rng = StdRng::seed_from_u64(seed);
    let (original, store) = (Sandbox::new(&NOTES).with_model(), Sandbox::new(&[]).with_model());
    // An edit leaves a second segment, and deletions in the first.
    original.write("people/leave.md", "An earlier text on a bad release.");
    original.text(&["index"]);
    original.write(NOTES[2].0, NOTES[2].1);
    let expected = original.json(&QUERY);
    store.copy_from(&original);
    let files = cache_files(&store);
    let choices = files.chunks(1).chain([&files[..]]);
    for (chosen, (kind, harm)) in (0..setting("VIKING_TEST_ROUNDS", 1))
        .flat_map(|_| choices.clone())
        .flat_map(|chosen| harms.iter().enumerate().map(move |harm| (chosen, harm)))
    {
        store.copy_from(&original);
        for file in chosen {
            let mut bytes = fs::read(file).unwrap();
            harm(&mut bytes, &mut rng);
            fs::write(file, bytes).unwrap();
        }
        let what = format!("seed {seed}, harm {kind} to {chosen:?}");
        let output = store.command("viking", ".").args(QUERY).arg("--json").output().unwrap();
        assert!(output.status.success(), "{what}: {output:?}");
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), expected, "{what}");
        assert_eq!(store.read(".viking/.gitignore"), "*\n", "{what}");
    }
}

#[test]
fn a_cache_copied_without_its_times_is_verified_and_kept() {
    let store = Sandbox::new(&NOTES).with_model();
    store.text(&["index"]);
    store.shell("cp -R .viking ../copy && rm -r .viking && mv ../copy .viking").ok();
    let update = store.json(&["index"]);
    assert_eq!([&update["added"], &update["embedded"]], [0, 0]);
}

#[test]
fn a_damaged_model_leaves_keywords_and_an_error_that_says_what_to_do() {
    let store = Sandbox::new(&NOTES).with_model();
    let repo = format!("models--{}", DEFAULT_EMBEDDER.replace('/', "--"));
    store.shell(&format!("mkdir ../hub && cp -a \"$HF_HUB_CACHE/{repo}\" ../hub")).ok();
    let (hub, assets) = (store.path("../hub"), store.path("../assets"));
    let snapshot =
        hub.join(&repo).join("snapshots").join(store.read(&format!("../hub/{repo}/refs/main")));
    let store = store.with_var("HF_HUB_CACHE", hub).with_var("HF_ASSETS_CACHE", assets);
    assert_eq!(store.json(&QUERY)["mode"], "hybrid");

    let check = |what: &str| {
        let answer = store.json(&QUERY);
        assert_eq!(answer["mode"], "keyword", "{what}");
        assert_eq!(answer["results"][0]["path"], "ops/deploys.md", "{what}");
        let error = store.error(&["index"]);
        assert_eq!(error["code"], "model", "{what}");
        assert!(error["hint"].as_str().unwrap().contains("viking index"), "{what}: {error}");
    };
    for name in ["config.json", "tokenizer.json", "1_Pooling/config.json", "model.safetensors"] {
        let blob = snapshot.join(name).canonicalize().unwrap();
        let whole = blob.with_added_extension("incomplete");
        let length = fs::copy(&blob, &whole).unwrap();
        let file = fs::File::options().write(true).open(&blob).unwrap();
        // The second is what a download leaves that sets the size first.
        for lengths in [[length / 2; 2], [length / 2, length], [0; 2]] {
            lengths.into_iter().for_each(|length| file.set_len(length).unwrap());
            check(&format!("{name} cut to {lengths:?}"));
        }
        fs::remove_file(&blob).unwrap();
        if name == "model.safetensors" {
            check("weights that are still being downloaded");
        }
        fs::rename(whole, blob).unwrap();
    }
    assert_eq!(store.json(&QUERY)["mode"], "hybrid");
}

#[test]
fn a_limit_on_file_size_is_a_clear_error_and_costs_no_note_or_vector() {
    let (original, store) = (Sandbox::new(&NOTES).with_model(), Sandbox::new(&[]).with_model());
    original.text(&["index"]);
    original.write("long.md", (0..600).map(|n| format!("release{n} ")).collect::<String>());
    store.copy_from(&original);
    let (expected, files) = (store.json(&QUERY), store.files());
    let mut refused = 0;
    for blocks in [0, 1, 4, 16, 48, 4096] {
        for command in ["search 'undo a bad release of the database'", "index", "write long.md -a"]
        {
            store.copy_from(&original);
            let run =
                store.shell(&format!("ulimit -f {blocks}; echo More. | viking --json {command}"));
            if run.status == 0 {
                assert!(!command.starts_with("search") || run.json() == expected, "{run:?}");
                continue;
            }
            refused += 1;
            assert!(run.status == 2 && run.stderr.contains(r#""code":"io""#), "{blocks}: {run:?}");
            assert!(!run.stderr.contains("panicked") && store.files() == files, "{run:?}");
            assert!(store.json(&["status"])["vectors"]["embedded"].as_u64() >= Some(7), "{run:?}");
            assert_eq!(store.json(&QUERY), expected, "after {command} in {blocks} blocks");
        }
    }
    assert!((9..=15).contains(&refused), "{refused} were refused");
}

#[test]
fn a_read_only_store_is_searched_and_refuses_changes() {
    let store = Sandbox::new(&NOTES).with_model();
    let temporary = store.path("../tmp");
    fs::create_dir(&temporary).unwrap();
    let store = store.with_var("TMPDIR", &temporary);
    let viking =
        |args: &[&str]| Run::of(store.unprivileged("viking").arg("--json").args(args), b"New.");
    for has_cache in [false, true] {
        // The cache that the first round leaves is out of date in the second.
        store.write("new.md", format!("The release is {has_cache}."));
        let files = store.files();
        store.shell("chmod -R a-w .").ok();
        assert_ne!(Run::of(store.unprivileged("touch").arg("probe"), b"").status, 0);
        let search = viking(&QUERY).ok();
        assert_eq!(search.stderr.contains("temporary cache"), !has_cache, "{search:?}");
        for args in
            [&["read", "new.md"][..], &["context", "release"], &["tree"], &["status"], &["recall"]]
        {
            viking(args).ok();
        }
        let changes: [&[&str]; 4] = [
            &["write", "new.md"],
            &["mv", "new.md", "old.md"],
            &["remember", "--category", "tools", "make is slow."],
            &["index"],
        ];
        for args in changes {
            let run = viking(args);
            assert!(run.status == 2 && run.stderr.contains("permissions"), "{args:?}: {run:?}");
        }
        store.shell("chmod -R u+w .").ok();
        assert!(store.files() == files && fs::read_dir(&temporary).unwrap().count() == 0);
        assert_eq!(search.json(), store.json(&QUERY));
    }
    // One folder that cannot be written stops a move half way, and it is undone.
    store.write("people/new.md", "[New](../new.md)");
    let files = store.files();
    fs::set_permissions(store.path("people"), fs::Permissions::from_mode(0o555)).unwrap();
    let refused = viking(&["mv", "new.md", "old.md"]);
    fs::set_permissions(store.path("people"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(refused.status == 2 && refused.stderr.contains("people/new.md"), "{refused:?}");
    assert_eq!(store.files(), files);
}
