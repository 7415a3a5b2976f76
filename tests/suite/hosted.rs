//! Embedding through a server on loopback, whose vectors count two words.

use std::sync::mpsc::Receiver;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::server;

/// Fails with `statuses` first. It answers in reverse order, as the interface allows.
fn store(statuses: &[u16], settings: &str) -> (Sandbox, Receiver<String>) {
    let mut statuses = Vec::from(statuses).into_iter();
    let (url, requests) = server::serve(move |request| {
        let body: Value = serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap();
        let item = |(index, text): (usize, &Value)| {
            let has = |words: [&str; 2]| {
                f64::from(words.iter().any(|word| text.as_str().unwrap().contains(word)))
            };
            let is_query = f64::from(text.as_str().unwrap().starts_with("q: "));
            json!({"index": index, "embedding": [9.0 * has(["dog", "puppy"]), 9.0 * has(["cat", "kitten"]), is_query, 1.0 - is_query]})
        };
        let data: Vec<Value> =
            body["input"].as_array().unwrap().iter().enumerate().rev().map(item).collect();
        Some((statuses.next().unwrap_or(200), json!({ "data": data }).to_string()))
    });
    let key = ["ghp", "_", &"a1B2c3".repeat(6)].concat();
    let store = Sandbox::new(&[
        ("a.md", "A dog barks."),
        ("b.md", "A cat purrs."),
        ("c.md", &format!("Token {key}")),
    ]);
    store.write(
        "../home/.config/viking/config.toml",
        format!("[embedding]\nurl = '{url}'\nmodel = 'pets'\nquery_prefix = 'q: '\n{settings}\n"),
    );
    (store.with_var("VIKING_EMBEDDING_API_KEY", "letmein"), requests)
}

#[test]
fn texts_go_in_batches_with_retries_and_without_secrets() {
    let (store, requests) = store(&[429], "batch_size = 2");
    let update = store.json(&["index"]);
    assert_eq!(
        (&update["embedded"], &update["model"]["name"]),
        (&json!(3), &json!("pets on 127.0.0.1"))
    );
    let sent: Vec<String> = requests.try_iter().collect();
    assert_eq!(sent.len(), 3);
    assert!(sent.iter().all(|request| request.starts_with("POST /v1/embeddings")
        && request.contains("Bearer letmein")
        && !request.contains("ghp_")));
    assert_eq!(store.paths(&["search", "kitten"]), ["b.md"]);
    requests.try_iter().for_each(drop);
    assert_eq!(store.paths(&["search", "puppy"]), ["a.md"]);
    assert_eq!(requests.try_iter().count(), 1);
}

#[test]
fn a_failing_server_costs_index_an_error_and_search_only_its_vectors() {
    let (store, _requests) = store(&[401; 20], "");
    assert!(store.error(&["index"])["hint"].as_str().unwrap().contains("VIKING_EMBEDDING_API_KEY"));
    let run = store.run(&["search", "dog", "--json"]).ok();
    assert!(
        run.stderr.contains("401")
            && run.json()["mode"] == "keyword"
            && run.json()["results"][0]["path"] == "a.md"
    );
}

#[test]
fn a_store_cannot_name_a_server() {
    let store = Sandbox::new(&[("viking.toml", "[embedding]\nurl = 'http://127.0.0.1:1'\n")]);
    assert_eq!(store.error(&["index"])["code"], "config");
}

/// A server that answers `status` to a request that has a text of over 512 digits and words, or
/// more than `most` texts. The notes' vectors say whether they speak of a dog.
fn limited(status: u16, most: usize, model: &str) -> (Sandbox, Receiver<String>) {
    let (url, requests) = server::serve(move |request| {
        let body: Value = serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap();
        let texts: Vec<&str> =
            body["input"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        let tokens = |text: &str| text.matches(|c: char| !c.is_alphabetic()).count();
        if texts.len() > most || texts.iter().any(|text| tokens(text) > 512) {
            return Some((status, json!({"error": {"message": "no room"}}).to_string()));
        }
        let item = |(index, text): (usize, &&str)| {
            let has = |words: [&str; 2]| f64::from(words.iter().any(|word| text.contains(word)));
            let (dog, is_query) = (has(["dog", "puppy"]), has(["query: ", "Query: "]));
            json!({"index": index, "embedding": [9.0 * dog, is_query, 1.0 - is_query]})
        };
        Some((
            200,
            json!({"data": texts.iter().enumerate().map(item).collect::<Vec<_>>()}).to_string(),
        ))
    });
    let rows: String =
        (0..60).map(|row| format!("| {row} | {} | {} |\n", row * 7919, row * 104_729)).collect();
    let table = format!("| dog | b | c |\n|-|-|-|\n{rows}");
    let store = Sandbox::new(&[("a.md", "A cat."), ("b.md", "A fish."), ("table.md", &table)]);
    store.write(
        "../home/.config/viking/config.toml",
        format!("[embedding]\nurl = '{url}'\nmodel = '{model}'\nretries = 0\n"),
    );
    (store, requests)
}

#[test]
fn a_text_or_a_batch_that_is_too_large_for_the_server_is_cut_down() {
    for (status, most) in [(500, 99), (400, 99), (413, 2)] {
        let (store, _requests) = limited(status, most, "pets");
        let run = store.run(&["index", "--debug"]).ok();
        assert!(run.stderr.contains("cutting it"), "{run:?}");
        assert_eq!(store.json(&["index"])["embedded"], 0);
        assert_eq!(store.paths(&["search", "puppy"]), ["table.md"]);
    }
}

#[test]
fn a_server_that_fails_on_everything_is_not_asked_about_each_text() {
    let (store, requests) = limited(500, 0, "pets");
    assert!(store.error(&["index"])["message"].as_str().unwrap().contains("500: no room"));
    assert_eq!(requests.try_iter().count(), 2);
}

#[test]
fn an_e5_model_gets_its_prefixes() {
    for (model, query, passage) in [
        ("intfloat/e5-small-v2", r#""query: puppy""#, r#""passage: "#),
        ("e5-large-instruct:q8", r#"\nQuery: puppy""#, r#"["\na cat."#),
    ] {
        let (store, requests) = limited(500, 99, model);
        store.text(&["index"]);
        let first = requests.try_iter().next().unwrap();
        assert!(first.to_lowercase().contains(passage), "{first}");
        store.text(&["search", "puppy"]);
        assert!(requests.try_iter().any(|request| request.contains(query)), "{model}");
    }
}
