//! The language model: an endpoint on loopback that plays back replies, and shell commands.

use std::sync::mpsc::Receiver;

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::server::{self, STALL};
use crate::session::{ARCHIVE, column, transcript};

const COMMIT: [&str; 4] = ["commit-session", "t.jsonl", "--id", "chat"];

/// Answers one request with each reply in turn.
fn serve(replies: Vec<(u16, String)>) -> (String, Receiver<String>) {
    let mut replies = replies.into_iter();
    let completion = |content| json!({"choices": [{"message": {"content": content}}]}).to_string();
    server::serve(move |_| replies.next().map(|(status, content)| (status, completion(content))))
}

fn configured(settings: &str, said: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[(
        "t.jsonl",
        &transcript("2031-05-03", &[&format!("{said} Note that make needs gcc.")]),
    )]);
    sandbox.write("../home/.config/viking/config.toml", format!("[llm]\n{settings}\n"));
    sandbox
}

fn answer() -> String {
    format!(
        "```json\n{}\n```",
        json!({"memories": [{"category": "tools", "text": "make needs gcc.", "turn": 1}]})
    )
}

#[test]
fn an_endpoint_is_retried_and_never_sees_a_secret() {
    let (url, requests) = serve(vec![(503, String::new()), (400, String::new()), (200, answer())]);
    let key = ["ghp", "_", &"a1B2c3".repeat(6)].concat();
    let sandbox = configured(
        &format!("url = '{url}'\nmodel = 'small'\napi_key = 'letmein'"),
        &format!("Try {key}"),
    );
    assert_eq!(column(&sandbox.json(&COMMIT), "text"), ["make needs gcc."]);
    let requests: Vec<String> = requests.try_iter().collect();
    assert!(
        requests[0].starts_with("POST /v1/chat/completions")
            && requests[0].contains("Bearer letmein")
    );
    assert!(requests[1].contains("json_schema") && !requests[2].contains("json_schema"));
    assert!(
        requests.iter().all(|request| request.contains("Try [redacted") && !request.contains(&key))
    );
    // The server is gone, so this would fail if the same turns were paid for again.
    assert_eq!(sandbox.json(&COMMIT)["results"], json!([]));
}

#[test]
fn a_failed_call_keeps_the_archive_and_can_be_run_again() {
    let failures = [(500, ""), (500, ""), (401, ""), (200, "Sorry, no."), (STALL, "")];
    let (url, _requests) = serve(
        failures
            .iter()
            .map(|(status, text)| (*status, text.to_string()))
            .chain([(200, answer())])
            .collect(),
    );
    let sandbox = configured(&format!("url = '{url}'\nretries = 1\ntimeout_secs = 2"), "Hello.");
    for cause in ["failed 2 times", "answered 401", "cannot parse", "within 2 s"] {
        let error = sandbox.error(&COMMIT);
        assert!(
            error["code"] == "model" && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
        assert!(sandbox.read(ARCHIVE).contains("> Hello."));
    }
    let done = sandbox.json(&["commit-session", "--id", "chat"]);
    assert_eq!(
        (&done["session"]["status"], &done["results"][0]["action"]),
        (&json!("unchanged"), &json!("create"))
    );
}

#[cfg(unix)]
#[test]
fn a_command_gets_the_prompt_on_standard_input() {
    let sandbox = configured("command = 'cat > ../prompt; cat ../reply'", "Is $(this) `text`?");
    sandbox.write("../reply", answer());
    assert_eq!(column(&sandbox.json(&COMMIT), "action"), ["create"]);
    assert!(sandbox.read("../prompt").contains("Is $(this) `text`?"));
    for (command, cause) in [
        ("sleep 30 | cat", "within 1 s"),
        ("echo broken >&2; exit 3", "broken"),
        ("yes", "over 4 MB"),
    ] {
        let error =
            configured(&format!("command = '{command}'\ntimeout_secs = 1\nretries = 0"), "Hi.")
                .error(&COMMIT);
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
    }
}

#[test]
fn a_store_cannot_name_a_model() {
    let sandbox = Sandbox::new(&[("a.md", "A")]);
    assert_eq!(
        sandbox.error(&["summarize", "--llm"])["message"],
        "no language model is configured"
    );
    sandbox.write("viking.toml", "[llm]\ncommand = 'touch ran'\n");
    assert_eq!(sandbox.error(&["summarize", "--llm"])["code"], "config");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_models_summary_is_paid_for_once_and_never_served_stale() {
    let (url, requests) = serve(
        (1..=4).map(|call| (200, format!("Gist {call}.\n\nMore <!-- viking:end -->"))).collect(),
    );
    let sandbox = configured(&format!("url = '{url}'"), "Hi.");
    sandbox.write("docs/a.md", "Deploys run on Friday.\n");
    let gist = |path: &str| sandbox.json(&["abstract", path])["results"][0]["text"].take();
    for _ in 0..2 {
        sandbox.text(&["summarize", "--llm", "docs"]);
        assert_eq!((gist("docs/a.md"), gist("docs")), (json!("Gist 1."), json!("Gist 2.")));
    }
    assert!(requests.try_iter().nth(1).unwrap().contains("a.md: Gist 1."));
    assert!(
        sandbox
            .text(&["overview", "docs"])
            .contains("Gist 2.\n\nMore &lt;!-- viking:end -->\n\n- a.md: Gist 1.")
    );
    sandbox.text(&["summarize", "--llm", "--check", "docs"]);

    sandbox.write("docs/a.md", "Deploys run on Monday.\n");
    assert_eq!(gist("docs/a.md"), "Deploys run on Monday.");
    assert!(!gist("docs").as_str().unwrap().contains("Gist"));
    assert_eq!(sandbox.run(&["summarize", "--check", "docs"]).status, 1);
    sandbox.write(
        "docs/.a.md.abstract.md",
        format!("Mine.\n{}", sandbox.read("docs/.a.md.abstract.md")),
    );
    sandbox.text(&["summarize", "--llm", "docs"]);
    assert_eq!(sandbox.read("docs/.a.md.abstract.md"), "Mine.\n");
    assert_eq!((gist("docs/a.md"), gist("docs")), (json!("Mine."), json!("Gist 4.")));
}

fn body_of(request: &str) -> serde_json::Value {
    serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap()
}

#[test]
fn a_reasoning_model_gets_the_parameters_that_it_takes() {
    let (url, requests) = server::serve(|request| {
        let refused = ["max_tokens", "temperature"]
            .into_iter()
            .find(|name| body_of(request).get(name).is_some());
        Some(match refused {
            Some(name) => (
                400,
                json!({"error": {"message": format!("'{name}' is not supported")}}).to_string(),
            ),
            None => (200, json!({"choices": [{"message": {"content": answer()}}]}).to_string()),
        })
    });
    let sandbox = configured(&format!("url = '{url}'\nmax_output_tokens = 900"), "Hello.");
    assert_eq!(column(&sandbox.json(&COMMIT), "text"), ["make needs gcc."]);
    let last = body_of(&requests.try_iter().last().unwrap());
    assert!(last["max_completion_tokens"] == 900 && last["response_format"].is_object(), "{last}");

    // What was refused once is not sent again in the same run.
    sandbox.write("docs/a.md", "Deploys run on Friday.\n");
    sandbox.text(&["summarize", "--llm", "docs"]);
    assert_eq!(requests.try_iter().count(), 2 + 2);
}

#[test]
fn a_prompt_that_the_server_cut_is_an_error() {
    // How each server counts a prompt of so many words, and whether it has cut it.
    type Count = fn(usize) -> usize;
    let servers: [(Count, bool); 5] = [
        (|words| words.min(1024), true),
        (|words| if words > 1400 { 702 } else { words }, true),
        (|words| (words * 3).min(4095), true),
        (|words| words * 3 / 4, false),
        (|_| 10, false),
    ];
    for (count, cuts) in servers {
        let (url, _requests) = server::serve(move |request| {
            let words = body_of(request)["messages"][0]["content"]
                .as_str()
                .unwrap()
                .split_whitespace()
                .count();
            let (choices, usage) = (
                json!([{"message": {"content": answer()}}]),
                json!({"prompt_tokens": count(words)}),
            );
            Some((200, json!({"choices": choices, "usage": usage}).to_string()))
        });
        let said = "The build went well. ".repeat(40) + "So make needs gcc.";
        let sandbox = configured(&format!("url = '{url}'"), "");
        sandbox.write("t.jsonl", transcript("2031-05-03", &[said.as_str(); 10]));
        let run = sandbox.run(&COMMIT);
        assert_eq!(
            (run.status == 2, run.stderr.contains("context is too small")),
            (cuts, cuts),
            "{run:?}"
        );
        assert!(sandbox.read(ARCHIVE).contains("The build went well."));
    }
}
