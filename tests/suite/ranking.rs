//! What structure adds to ranking, the strategies, and `--explain`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fetch_model};
use crate::search::NOTES;

fn signal(answer: &Value, rank: usize, name: &str) -> f64 {
    answer["explain"]["scores"][rank]["signals"][name].as_f64().unwrap_or(0.0)
}

#[test]
fn a_superseded_note_ranks_below_its_successor() {
    let store = Sandbox::new(&[
        ("a.md", "---\nStatus: Superseded by b\n---\n# Queue\n\nThe queue is Redis.\n"),
        ("b.md", "# Choices\n\nThe queue is now SQS.\n"),
    ]);
    assert_eq!(store.paths(&["search", "queue"]), ["b.md", "a.md"]);
}

#[test]
fn a_link_from_a_good_hit_breaks_a_tie() {
    let store = Sandbox::new(&[
        ("a.md", "A word on caching and more."),
        ("z.md", "A word on caching and more."),
    ]);
    (0..4)
        .for_each(|n| store.write(&format!("hub{n}.md"), "# Caching\n\nCaching is [[z|here]].\n"));
    assert_eq!(store.paths(&["search", "caching"])[4..], ["z.md", "a.md"]);
}

#[test]
fn explain_accounts_for_every_score() {
    let store = Sandbox::new(&NOTES).with_model();
    let args =
        ["search", "undo a release of the database", "-n", "1", "--exclude", "people", "--explain"];
    let answer = store.json(&args);
    let parts: f64 = answer["explain"]["scores"][0]["signals"]
        .as_object()
        .unwrap()
        .values()
        .map(|part| part.as_f64().unwrap())
        .sum();
    assert!((parts - answer["results"][0]["score"].as_f64().unwrap()).abs() < 0.001);
    assert!(
        signal(&answer, 0, "passage-words") > 0.0 && signal(&answer, 0, "passage-meaning") > 0.0
    );
    assert_eq!(answer["explain"]["left_out"][0]["reason"], "over_limit");
    let text = store.text(&args);
    assert!(
        text.contains("└─ ops/") && text.contains("past the limit") && text.contains("Timings"),
        "{text}"
    );
}

#[test]
fn the_hierarchical_strategy_descends_blends_and_stops() {
    let store = Sandbox::new(&[
        ("infra/db/README.md", "# Databases\n\nHow replicas and failover work.\n"),
        ("infra/db/steps.md", "Promote the replica during failover.\n"),
    ]);
    (0..12).for_each(|n| {
        store.write(
            &format!("other{n:02}/note.md"),
            "# Lunch\n\nWe eat at noon.\n\n## More\n\nIt is good. Someone said failover.\n",
        )
    });
    let args = ["search", "replica failover", "--strategy", "hierarchical", "-n", "1", "--explain"];
    let answer = store.json(&args);
    assert!(answer["results"][0]["path"].as_str().unwrap().starts_with("infra/db/"));
    let folders = answer["explain"]["folders"].as_array().unwrap();
    let folder = folders.iter().find(|folder| folder["path"] == "infra/db").unwrap();
    assert_eq!(folder["round"], 3);
    assert!((signal(&answer, 0, "parent") - folder["score"].as_f64().unwrap() / 2.0).abs() < 0.001);
    assert!(folders.iter().any(|folder| folder["visited"] == false));

    store.write("viking.toml", "[search]\nstrategy = \"hierarchical\"\nparent_weight = 0\n");
    assert_eq!(
        store.json(&["search", "replica failover", "-n", "1"])["results"],
        store.json(&["search", "replica failover", "-n", "1", "--strategy", "flat"])["results"]
    );
}

#[test]
fn a_folder_is_embedded_once_however_many_queries_judge_it() {
    let stored = |queries: &[&str]| {
        let store = Sandbox::new(&NOTES).with_model();
        store.text(&[&["search", "--strategy", "hierarchical"], queries].concat());
        let model = store.path(".viking/v3/vectors").read_dir().unwrap().next().unwrap().unwrap();
        model.path().join("rows").metadata().unwrap().len()
    };
    assert_eq!(
        stored(&[&["backups"], &["--or", "backups"].repeat(15)[..]].concat()),
        stored(&["backups"])
    );
}

#[test]
fn several_queries_each_bring_their_results() {
    let mut paths = Sandbox::new(&NOTES).paths(&["search", "holiday", "--or", "tyres"]);
    paths.sort();
    assert_eq!(paths, ["garage/car.md", "people/leave.md"]);
}

#[test]
fn the_reranker_prefers_an_answer_to_an_echo() {
    fetch_model(viking::model::DEFAULT_RERANKER);
    let store = Sandbox::new(&[
        ("a.md", "People live. Berlin: people live."),
        ("b.md", "About 3.7 million people live in Berlin, the German capital."),
    ])
    .with_model();
    let args = ["search", "how many people live in Berlin?", "--mode", "keyword"];
    assert_eq!(store.paths(&args), ["a.md", "b.md"]);
    assert_eq!(store.paths(&[&args[..], &["--rerank"]].concat()), ["b.md", "a.md"]);
}

#[test]
fn what_is_read_rises_only_when_usage_is_on() {
    let store = Sandbox::new(&[("a.md", "Notes on caching."), ("b.md", "Notes on caching.")]);
    assert_eq!(store.paths(&["search", "caching", "--usage"]), ["a.md", "b.md"]);
    store.text(&["read", "b.md"]);
    assert_eq!(store.paths(&["search", "caching"]), ["a.md", "b.md"]);
    assert_eq!(store.paths(&["search", "caching", "--usage"]), ["b.md", "a.md"]);
}

#[test]
fn status_counts_queries_and_keeps_no_text() {
    let store = Sandbox::new(&NOTES);
    ["deploys", "zanzibarquux"].iter().for_each(|query| _ = store.text(&["search", query]));
    let queries = &store.json(&["status"])["queries"];
    assert_eq!((&queries["count"], &queries["empty_share"]), (&json!(2), &json!(0.5)));
    assert!(queries["median_ms"].as_f64().unwrap() > 0.0);
    for file in walkdir::WalkDir::new(store.path(".viking"))
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file())
    {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("zanzibar")
        );
    }
}

#[test]
fn a_session_gives_typed_queries_from_its_turns_or_from_a_model() {
    let store = Sandbox::new(&NOTES);
    let turns = [
        ("user", "Is the database copied anywhere?"),
        ("assistant", "Let me look."),
        ("user", "yes, go ahead"),
    ];
    let transcript = turns
        .map(|(role, content)| json!({"role": role, "content": content}).to_string())
        .join("\n");
    store.run_with_input(&["commit-session", "--id", "s1", "-"], transcript + "\n").ok();
    let answer = store.json(&["search", "--session", "s1", "--explain"]);
    assert_eq!(
        answer["explain"]["queries"][1],
        json!({"query": "Is the database copied anywhere?", "type": "memory"})
    );
    assert_eq!(store.paths(&["search", "--session", "s1"]), ["ops/backups.md"]);

    store.write("../reply.json", r#"{"queries": [{"query": "tyres", "type": "resource"}, {"query": "holiday", "type": "skill"}]}"#);
    let store =
        store.with_var("VIKING_LLM_COMMAND", "grep -q 'database copied' && cat ../reply.json");
    assert_eq!(store.paths(&["search", "--session", "s1"]), ["garage/car.md"]);
    store.write("../reply.json", "no idea");
    let run = store.run(&["search", "--session", "s1"]).ok();
    assert!(run.stderr.contains("does not parse") && run.stdout.starts_with("ops/backups.md"));
}
