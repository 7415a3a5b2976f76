//! A searcher that stays open, over one source or several.

use std::fs;

use serde_json::{Value, json};
use viking::searcher::{Source, SourceId};
use viking::{ContextOptions, Environment, Location, Mode, Request, Searcher, Store};

use crate::sandbox::Sandbox;
use crate::search::NOTES;

const QUERIES: [&str; 4] = ["undo a bad release", "holiday", "cold storage at night", "tyres"];

fn open(sandbox: &Sandbox) -> Store {
    let command = sandbox.command("viking", ".");
    let var = |name: &str| {
        let (_, value) = command.get_envs().filter(|(key, _)| *key == name).last()?;
        Some(value?.to_str()?.to_owned())
    };
    Store::open(&Location::At(sandbox.root()), Environment::new(sandbox.root(), var)).unwrap()
}

fn beside(store: Store) -> Source {
    let mut source = Source::new(store);
    (source.id, source.is_optional) = (SourceId::Personal, true);
    source
}

fn hits(searcher: &Searcher, query: &str, mode: Mode) -> Value {
    let mut request = Request::new(query);
    request.mode = mode;
    json!(searcher.search(&request, 10).unwrap().results)
}

fn paths(searcher: &Searcher, query: &str) -> Vec<String> {
    let results = searcher.search(&Request::new(query), 10).unwrap().results;
    results.iter().map(|hit| hit.address.to_string()).collect()
}

#[test]
fn notes_score_the_same_in_two_stores_as_in_one() {
    let (whole, first, second) =
        [&NOTES[..], &NOTES[..2], &NOTES[2..]].map(|notes| Sandbox::new(notes).with_model()).into();
    let (one, two) = (
        Searcher::new(open(&whole)),
        Searcher::over(Source::new(open(&first)), [beside(open(&second))]),
    );
    for query in QUERIES.into_iter().chain(["the release of a birthday dessert"]) {
        for mode in [Mode::Keyword, Mode::Hybrid] {
            let (expected, found) = (hits(&one, query, mode), hits(&two, query, mode));
            assert!(expected[0].is_object(), "{query}");
            assert_eq!(expected, found, "{query} in {mode:?}");
        }
    }
}

#[test]
fn one_block_draws_on_every_source_and_repeats_nothing() {
    let shared = ("n.md", "# Ramp\n\nThe ramp by the loading dock is made of steel.\n");
    let first =
        Sandbox::new(&[shared, ("team.md", "# Ramp\n\nThe ramp is painted each spring.\n")]);
    let second = Sandbox::new(&[shared, ("own.md", "# Ramp\n\nThe ramp is slippery in winter.\n")]);
    let searcher = Searcher::over(Source::new(open(&first)), [beside(open(&second))]);
    let context = searcher.context(&Request::new("ramp"), &ContextOptions::new(200)).unwrap();
    let mut headers: Vec<&str> = context.text.lines().filter(|it| it.starts_with('§')).collect();
    headers.retain(|header| !header.ends_with(" n.md:1-3 Ramp") && !header.contains("//n.md"));
    headers.sort();
    assert_eq!(headers, ["§ --personal viking://own.md:1-3 Ramp", "§ team.md:1-3 Ramp"]);
    assert_eq!(context.text.matches("made of steel").count(), 1);
}

#[test]
fn each_source_is_searched_in_its_own_language() {
    let english = Sandbox::new(&[("en.md", "About the Häuser.")]);
    let german = Sandbox::new(&[
        ("de.md", "Das Haus."),
        ("viking.toml", "[index]\nlanguage = \"german\"\n"),
    ]);
    let searcher = Searcher::over(Source::new(open(&english)), [beside(open(&german))]);
    let mut found = paths(&searcher, "Häuser");
    found.sort();
    assert_eq!(found, ["de.md", "en.md"]);
}

#[test]
fn an_optional_source_may_fail_and_any_other_may_not() {
    let (first, second) = (Sandbox::new(&NOTES[..2]), Sandbox::new(&NOTES[2..]));
    let searcher = Searcher::over(Source::new(open(&first)), [beside(open(&second))]);
    second.write("viking.toml", "not toml");
    assert_eq!(paths(&searcher, "rollback or holiday"), ["ops/deploys.md"]);
    second.write("viking.toml", "");
    assert_eq!(paths(&searcher, "rollback or holiday").len(), 2);
    first.write("viking.toml", "not toml");
    assert_eq!(
        searcher.search(&Request::new("holiday"), 1).unwrap_err().code,
        viking::Code::Config
    );
}

#[test]
fn an_open_searcher_answers_as_a_new_one_does_whatever_happens_between_queries() {
    let sandbox = Sandbox::new(&NOTES).with_model();
    let searcher = Searcher::new(open(&sandbox));
    let truncate_cache = || {
        let files = walkdir::WalkDir::new(sandbox.path(".viking/v3")).into_iter().flatten();
        files
            .filter(|it| it.file_type().is_file())
            .for_each(|it| fs::write(it.path(), "").unwrap());
    };
    let words: String = (0..5000).map(|n| format!("release{n} ")).collect();
    let events: [&dyn Fn(); 8] = [
        &|| sandbox.write("new.md", "# Release\n\nA bad release ruins a holiday.\n"),
        &|| _ = sandbox.text(&["rm", "ops/backups.md"]),
        &|| _ = sandbox.text(&["index", "--rebuild"]),
        &|| fs::remove_dir_all(sandbox.path(".viking")).unwrap(),
        &|| sandbox.write("tyres.txt", &words),
        // The terms of that file make one of tantivy's large enough to be mapped.
        &|| sandbox.write("viking.toml", "[index]\ninclude = [\"*.txt\"]\n"),
        &truncate_cache,
        &|| sandbox.write(".vikingignore", "people/\n"),
    ];
    for (step, event) in events.iter().enumerate() {
        event();
        for query in QUERIES {
            let found = hits(&searcher, query, Mode::Keyword);
            assert_eq!(found, hits(&Searcher::new(open(&sandbox)), query, Mode::Keyword), "{step}");
        }
    }
    assert_eq!(paths(&searcher, "release4999")[0], "tyres.txt");
}

#[test]
fn threads_share_a_searcher_and_each_sees_its_own_write() {
    let sandbox = Sandbox::new(&NOTES);
    let searcher = Searcher::new(open(&sandbox));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (sandbox, searcher) = (&sandbox, &searcher);
            scope.spawn(move || {
                for round in 0..5 {
                    let (file, word) = (
                        format!("{thread}.md"),
                        format!("w{}", "xy".repeat(1 + thread * 5 + round)),
                    );
                    sandbox.write(&file, &word);
                    assert_eq!(paths(searcher, &word), [file]);
                }
            });
        }
    });
}

#[test]
fn the_hook_and_context_choose_the_same_profile() {
    let memory = |fields: &str, text: &str| format!("---\n{fields}\n---\n{text}\n");
    let files = [
        ("preferences/old.md", memory("updated: 2030-01-01", "I like tea.")),
        ("preferences/recent.md", memory("updated: 2031-01-01", "I like tabs.")),
        ("preferences/minor.md", memory("importance: 0.2", "I like blue.")),
        ("preferences/gone.md", memory("status: superseded", "I like vim.")),
        ("preferences/README.md", "What I like.\n".to_owned()),
        ("profile/job.md", memory("importance: 0.1", "I am a welder.")),
        ("events/trip.md", "I went to Oslo.\n".to_owned()),
    ];
    let store = Sandbox::new(&[]).with_var("VIKING_USER", "me");
    files.iter().for_each(|(name, text)| store.write(&format!("user/me/memories/{name}"), text));
    let start = store
        .run_with_input(&["hook", "--deadline", "60000"], r#"{"hook_event_name": "SessionStart"}"#);
    let injected = start.json()["hookSpecificOutput"]["additionalContext"].take();
    for block in [injected.as_str().unwrap(), &store.text(&["context", "--profile"])] {
        let said: Vec<&str> = block.lines().filter(|line| line.starts_with("I ")).collect();
        assert_eq!(said, ["I am a welder.", "I like tabs.", "I like tea.", "I like blue."]);
    }
}
