//! Searching from inside an agent's sandbox, and what the cache gives away.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::json;
use walkdir::WalkDir;

use crate::sandbox::{Run, Sandbox};
use crate::search::NOTES;

const QUERY: [&str; 2] = ["search", "undo a bad release"];
const FOREST: (&str, &str) = ("viking.toml", "[search]\nvector_index = \"forest\"\n");

fn unprivileged(store: &Sandbox, args: &[&str]) -> Run {
    Run::of(store.unprivileged("viking").arg("--json").args(args), b"")
}

fn cache(store: &Sandbox) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = WalkDir::new(store.path(".viking")).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|it| it.into_path());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn cache_mode(store: &Sandbox) -> u32 {
    store.path(".viking/v3").metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn with_nothing_writable_the_cache_is_used_and_answers_are_fresh() {
    for settings in [("viking.toml", ""), FOREST] {
        let store = Sandbox::new(&[&NOTES[..], &[settings]].concat()).with_model().with_git();
        let store = store.with_var("TMPDIR", "/nonexistent");
        store.text(&["index"]);
        store.write("new.md", "# Otters\n\nOtters undo a bad release.\n");
        fs::remove_file(store.path("ops/backups.md")).unwrap();
        let before = cache(&store);

        store.shell("chmod -R a-w . ../home").ok();
        let run = unprivileged(&store, &QUERY).ok();
        let gone = unprivileged(&store, &["search", "cold storage", "--mode", "keyword"]).ok();
        let status = unprivileged(&store, &["status"]).ok();
        store.shell("chmod -R u+w . ../home").ok();

        assert!(cache(&store) == before && run.stderr.is_empty(), "{run:?}");
        // `status` embeds nothing, so these are the cache's.
        assert_eq!(status.json()["vectors"], json!({ "embedded": 6, "total": 7 }));
        assert_eq!(gone.json()["results"], json!([]));
        assert_eq!(run.json()["mode"], "hybrid");
        assert_eq!(run.json(), store.json(&QUERY));
    }
}

#[test]
fn commands_with_one_process_id_search_side_by_side() {
    let store = Sandbox::new(&[&NOTES[..], &[FOREST]].concat()).with_model();
    store.text(&["index"]);
    let case = json!({ "query": "undo a release", "relevant": ["ops/deploys.md"] });
    store.write("../cases.jsonl", format!("{case}\n").repeat(30));
    let first = "unshare --user --map-root-user --pid --fork viking";
    let run = store.shell(&format!(
        "{first} eval ../cases.jsonl & for n in 1 2 3; do {first} search rollback || exit; done; wait $!"
    ));
    assert_eq!(run.ok().stdout.matches("ops/deploys.md:").count(), 3);
}

#[test]
fn a_cap_on_address_space_is_enough() {
    let store = Sandbox::new(&[&NOTES[..], &[FOREST]].concat()).with_model();
    let run =
        store.shell("ulimit -v 2000000; viking index -q >&2 && viking --json search vacation");
    let answer = run.ok().json();
    assert_eq!([&answer["mode"], &answer["results"][0]["path"]], ["hybrid", "people/leave.md"]);
}

#[test]
fn a_committed_cache_is_refused_when_git_will_not_answer() {
    let origin = Sandbox::new(&NOTES).with_git();
    origin.text(&["status"]);
    origin.git(&["add", "-f", ".viking"]);
    origin.commit();
    origin.git(&["clone", "-q", ".", "../clone"]);
    // git then takes the clone for another user's, which is not in `safe.directory`.
    let store = origin.with_var("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    for _ in 0..2 {
        let run = store.run_in("../clone", &["search", "rollback"]).ok();
        assert!(run.stdout.contains("deploys.md") && run.stderr.contains("not trusted"), "{run:?}");
    }
    fs::remove_dir_all(store.path("../clone/.viking")).unwrap();
    for _ in 0..2 {
        assert_eq!(
            store.run_in("../clone", &["search", "rollback", "--mode", "keyword"]).stderr,
            ""
        );
    }
}

#[test]
fn a_folder_that_cannot_be_read_is_not_counted_as_removed() {
    let store = Sandbox::new(&NOTES).with_model();
    store.text(&["index"]);
    store.shell("chmod 0 ops").ok();
    let run = unprivileged(&store, &["index"]);
    store.shell("chmod 755 ops").ok();
    assert!(run.stderr.contains("skipped ops"), "{run:?}");
    assert_eq!([&run.json()["removed"], &run.json()["skipped"]], [0, 1]);
    let back = store.json(&["index"]);
    assert_eq!([&back["files"], &back["embedded"]], [NOTES.len(), 0]);
}

#[test]
fn the_cache_is_closed_to_others_once_any_note_is() {
    for closing in ["chmod 600 ops/deploys.md", "chmod 640 people/leave.md", "chmod 700 people"] {
        let store = Sandbox::new(&NOTES);
        store.shell("chmod -R a+rX . && umask 022 && viking status").ok();
        assert_eq!(cache_mode(&store), 0o755);
        store.shell(&format!("{closing} && viking search rollback")).ok();
        assert_eq!(cache_mode(&store), 0o700, "{closing}");
    }
}

/// What can be read out of the cache: its bytes, tantivy's terms, and the bytes of its vectors.
fn holdings(store: &Sandbox) -> (String, usize) {
    let files = cache(store);
    let bytes = files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes).to_lowercase());
    let mut text: String = bytes.collect();
    let index = tantivy::Index::open_in_dir(store.path(".viking/v3/keywords")).unwrap();
    let segments = index.searchable_segments().unwrap();
    let term_files =
        files.iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "term"));
    assert_eq!(term_files.count(), segments.len());
    for segment in segments {
        let reader = tantivy::SegmentReader::open(&segment).unwrap();
        for (field, _) in index.schema().fields().filter(|(_, it)| it.is_indexed()) {
            let inverted = reader.inverted_index(field).unwrap();
            let mut terms = inverted.terms().stream().unwrap();
            while let Some((term, _)) = terms.next() {
                text += &format!(" {}", String::from_utf8_lossy(term));
            }
        }
    }
    let vectors = files.iter().filter(|(path, _)| path.ends_with("rows"));
    (text, vectors.map(|(_, bytes)| bytes.len()).sum())
}

#[test]
fn rm_leaves_nothing_of_a_note_in_the_cache() {
    let store = Sandbox::new(&[&NOTES[..], &[FOREST]].concat()).with_model();
    store.text(&["index"]);
    let (_, vector_bytes) = holdings(&store);
    store.write(".viking/v1/catalog/data.mdb", "quux, as the first release kept it");
    store.write(
        "quuxfile.md",
        "---\ndescription: quuxfield\n---\n# Quuxtitle\n\nFirst quuxdraft.\n",
    );
    // It shares a segment with notes that stay, so that tantivy has no reason to drop that.
    (0..9).for_each(|n| store.write(&format!("{n}.md"), NOTES[2].1));
    store.text(&["index"]);
    store.write("quuxfile.md", store.read("quuxfile.md").replace("First quuxdraft", "Quuxbody"));
    store.text(&["index"]);
    let (text, more_bytes) = holdings(&store);
    assert!(text.contains(" quuxdraft") && text.contains(" quuxbodi") && more_bytes > vector_bytes);

    store.text(&["rm", "quuxfile.md"]);
    let (text, left) = holdings(&store);
    assert_eq!((text.contains("quux"), left), (false, vector_bytes));
    assert_eq!(store.json(&["index"])["embedded"], 0);
    assert_eq!(store.paths(&["search", "rollback"])[0], "ops/deploys.md");
}

#[test]
fn rm_makes_no_cache_where_there_is_none() {
    let store = Sandbox::new(&NOTES);
    store.text(&["rm", "ops/backups.md"]);
    assert!(!store.path(".viking").exists());
}
