//! `mcp`, driven by the official SDK's client.

#![cfg(unix)]

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::Child;

use rmcp::model::{CallToolRequestParams, CallToolResult, ReadResourceRequestParams};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tokio::net::{TcpStream, UnixListener, UnixStream};

use crate::sandbox::Sandbox;
use crate::watch::Daemon;

const NOTES: [(&str, &str); 2] = [
    (
        "docs/deploys.md",
        "# Deploys\n\nDeploys run on Friday.\n\n## Undo\n\nRun the rewind script.\n",
    ),
    ("docs/q 1#%20.md", "The canteen opens at noon.\n"),
];

struct Client {
    service: RunningService<RoleClient, ()>,
    server: Option<Child>,
}

impl Client {
    async fn over_stdio(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
        let end = || OwnedFd::from(theirs.try_clone().unwrap());
        let server = sandbox
            .command("viking", ".")
            .arg("mcp")
            .args(flags)
            .stdin(end())
            .stdout(end())
            .spawn();
        drop(theirs);
        ours.set_nonblocking(true).unwrap();
        let service = ().serve(UnixStream::from_std(ours).unwrap()).await.unwrap();
        Self { service, server: Some(server.unwrap()) }
    }

    /// The SDK's light HTTP client speaks only to Unix sockets, so one is relayed to the port.
    async fn over_http(sandbox: &Sandbox, url: &str, number: usize) -> Self {
        let socket = sandbox.home().join(number.to_string());
        let (listener, address) = (UnixListener::bind(&socket).unwrap(), authority(url));
        tokio::spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                let mut far = TcpStream::connect(&address).await.unwrap();
                tokio::spawn(
                    async move { tokio::io::copy_bidirectional(&mut near, &mut far).await },
                );
            }
        });
        let transport =
            StreamableHttpClientTransport::from_unix_socket(socket.to_str().unwrap(), url);
        Self { service: ().serve(transport).await.unwrap(), server: None }
    }

    async fn try_call(&self, name: &'static str, arguments: Value) -> CallToolResult {
        let arguments = arguments.as_object().unwrap().clone();
        let request = CallToolRequestParams::new(name).with_arguments(arguments);
        self.service.call_tool(request).await.unwrap()
    }

    async fn call(&self, name: &'static str, arguments: Value) -> Value {
        let result = self.try_call(name, arguments).await;
        assert_eq!(result.is_error, Some(false), "{result:?}");
        result.structured_content.unwrap()
    }

    async fn error_code(&self, name: &'static str, arguments: Value) -> Value {
        let result = self.try_call(name, arguments).await;
        assert_eq!(result.is_error, Some(true), "{result:?}");
        result.structured_content.unwrap()["error"]["code"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(server) = &mut self.server {
            _ = server.kill();
            _ = server.wait();
        }
    }
}

fn authority(url: &str) -> String {
    url.split('/').nth(2).unwrap().to_owned()
}

fn listen(sandbox: &Sandbox) -> (Daemon, String) {
    let server = Daemon::start(sandbox, &["mcp", "--http", "0"]);
    let url = server.next()["url"].as_str().unwrap().to_owned();
    (server, url)
}

#[tokio::test]
async fn tools_answer_as_their_commands_do() {
    let sandbox = Sandbox::new(&NOTES);
    let client = Client::over_stdio(&sandbox, &[]).await;
    let tools = client.service.list_all_tools().await.unwrap();
    assert_eq!(tools.len(), 15);
    assert!(viking::tokens::estimate(&serde_json::to_string(&tools).unwrap()) < 1500);

    let messages = json!([{ "role": "user", "content": "I prefer short commit messages." }]);
    let done = client.call("commit_session", json!({ "messages": messages, "id": "chat" })).await;
    assert_eq!(done["session"]["status"], "created");
    let uri = "viking://~/memories/preferences/editor";
    client.call("remember", json!({ "uri": uri, "text": "I use helix." })).await;
    let batch = client.call("reflect", json!({})).await;
    assert!(batch["prompt"].as_str().unwrap().contains("short commit messages"));
    let done = client.call("reflect", json!({ "answer": "{\"memories\": []}" })).await;
    assert_eq!((&done["batches"], &done["waiting"]), (&json!(1), &json!(0)));
    let cases: [(&str, Value, &[&str]); 8] = [
        ("search", json!({ "query": "deploys", "scope": "docs" }), &["deploys", "--scope", "docs"]),
        ("context", json!({ "query": "rewind script", "tag": null }), &["rewind script"]),
        ("ls", json!({}), &[]),
        ("tree", json!({ "uri": "viking://user", "depth": 3 }), &["user", "-L", "3"]),
        ("find", json!({ "pattern": "*.md", "limit": 1 }), &["*.md", "-n", "1"]),
        ("grep", json!({ "pattern": "r.wind", "regex": true }), &["r.wind", "--regex"]),
        (
            "read",
            json!({ "uri": "docs/deploys.md", "layer": 1 }),
            &["docs/deploys.md", "--layer", "1"],
        ),
        ("recall", json!({ "term": "helix" }), &["--term", "helix"]),
    ];
    for (name, arguments, args) in cases {
        let answer = client.call(name, arguments).await;
        assert_ne!(answer["results"], json!([]), "{name}");
        assert_eq!(answer, sandbox.json(&[&[name], args].concat()), "{name}");
    }
    client.call("forget", json!({ "uri": uri })).await;
    assert!(!sandbox.text(&["recall"]).contains("helix"));
    assert_eq!(client.call("status", json!({})).await["files"], sandbox.json(&["status"])["files"]);

    sandbox.write("long.md", "A line of some length.\n".repeat(5000));
    let start = client.call("read", json!({ "uri": "long.md" })).await;
    assert_eq!(start["truncated"], true);
    let lines = start["results"][0]["text"].as_str().unwrap().lines().count();
    assert_eq!(start["results"][0]["lines"], json!([1, lines]));
}

#[tokio::test]
async fn every_note_is_a_resource_that_reads_back() {
    let sandbox = Sandbox::new(&NOTES);
    (0..250).for_each(|n| sandbox.write(&format!("many/{n}.md"), "Text.\n"));
    let client = Client::over_stdio(&sandbox, &[]).await;
    let resources = client.service.list_all_resources().await.unwrap();
    assert_eq!(resources.len(), 252);
    for (resource, (_, text)) in resources.iter().zip(NOTES) {
        let read = client.service.read_resource(ReadResourceRequestParams::new(&resource.uri));
        assert_eq!(json!(read.await.unwrap())["contents"][0]["text"], text);
    }
    let outside = ReadResourceRequestParams::new("viking://%2E%2E/home/.gitconfig");
    assert!(client.service.read_resource(outside).await.is_err());
}

#[tokio::test]
async fn errors_are_results_and_the_store_is_the_limit() {
    let sandbox = Sandbox::new(&NOTES);
    sandbox.write("../home/chat.jsonl", r#"{"role": "user", "content": "Hello."}"#);
    let chat = json!({ "path": sandbox.home().join("chat.jsonl") });
    let client = Client::over_stdio(&sandbox, &[]).await;
    for (name, arguments, code) in [
        ("read", json!({ "uri": "missing.md" }), "not_found"),
        ("read", json!({ "uri": sandbox.home().join(".gitconfig") }), "outside_store"),
        ("read", json!({ "uri": "docs", "layer": 7 }), "usage"),
        ("write", json!({ "uri": "../x.md", "content": "" }), "outside_store"),
        ("write", json!({ "uri": "docs/deploys.md", "content": " " }), "usage"),
        ("write", json!({ "uri": "docs/deploys.md#Undo", "content": "Text." }), "usage"),
        ("commit_session", chat.clone(), "outside_store"),
        ("search", json!({}), "usage"),
        ("search", json!({ "query": "x", "scop": "docs" }), "usage"),
        ("search", json!({ "query": "x", "limit": "ten" }), "usage"),
        ("launch", json!({}), "not_found"),
    ] {
        assert_eq!(client.error_code(name, arguments).await, code, "{name}");
    }
    let allowed = Client::over_stdio(&sandbox, &["--allow-read", "../home"]).await;
    allowed.call("commit_session", chat).await;

    let reader = Client::over_stdio(&sandbox, &["--read-only"]).await;
    assert_eq!(reader.service.list_all_tools().await.unwrap().len(), 9);
    reader.error_code("write", json!({ "uri": "x.md", "content": "" })).await;
    assert!(!sandbox.path("x.md").exists());
}

#[tokio::test]
async fn eight_clients_write_at_once_and_nothing_is_lost() {
    for is_http in [false, true] {
        let sandbox = Sandbox::new(&NOTES);
        let (_server, url) = listen(&sandbox);
        let mut writers = tokio::task::JoinSet::new();
        let mut clients = Vec::new();
        for number in 0..8 {
            clients.push(match is_http {
                true => Client::over_http(&sandbox, &url, number).await,
                false => Client::over_stdio(&sandbox, &[]).await,
            });
        }
        for (number, client) in clients.into_iter().enumerate() {
            writers.spawn(async move {
                for round in 0..3 {
                    let word = format!("word{number}x{round}");
                    let line = json!({ "uri": "log.md", "content": format!("{word}\n"), "mode": "append" });
                    client.call("write", line).await;
                    let uri = format!("agent/memories/tools/{word}.md");
                    client.call("remember", json!({ "uri": uri, "text": word })).await;
                    let found = client.call("search", json!({ "query": word, "type": "memory" })).await;
                    assert_eq!(found["results"][0]["path"], uri);
                }
            });
        }
        writers.join_all().await;
        let lines: std::collections::BTreeSet<_> =
            sandbox.read("log.md").lines().map(str::to_owned).collect();
        assert_eq!((lines.len(), sandbox.paths(&["recall"]).len()), (24, 24));
    }
}

#[test]
fn http_checks_host_origin_and_token() {
    let sandbox = Sandbox::new(&NOTES);
    let error = sandbox.error(&["mcp", "--http", "0.0.0.0:0"]);
    assert!(error["message"].as_str().unwrap().contains("bearer token"));

    let sandbox = sandbox.with_var("VIKING_MCP_TOKEN", "sesame");
    let (_server, url) = listen(&sandbox);
    let status = |headers: &[&str]| {
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }).to_string();
        let mut stream = std::net::TcpStream::connect(authority(&url)).unwrap();
        let request = format!(
            "POST /mcp HTTP/1.1\r\n{}\r\nAccept: application/json, text/event-stream\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            headers.join("\r\n"),
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    let (host, token) = ("Host: localhost", "Authorization: Bearer sesame");
    assert_eq!(status(&[host, token]), "200");
    assert_eq!(status(&[host, token, "Origin: http://localhost:3000"]), "200");
    assert_eq!(status(&[host]), "401");
    assert_eq!(status(&[host, "Authorization: Bearer sesam"]), "401");
    assert_eq!(status(&["Host: notes.example", token]), "403");
    assert_eq!(status(&[host, token, "Origin: https://notes.example"]), "403");
}

#[tokio::test]
async fn add_reads_and_fetches_only_what_flags_allow() {
    let (url, requests) = crate::add_url::site(|_| Some(("200 OK", b"Fog at dawn.".into())));
    let sandbox = Sandbox::new(&[("../in/a.md", "![](../home/p.png)"), ("../home/p.png", "x")]);
    let (page, file) = (json!({ "source": url }), json!({ "source": "../in/a.md", "tag": "t" }));
    let client = Client::over_stdio(&sandbox, &[]).await;
    assert_eq!(client.error_code("add", page.clone()).await, "usage");
    assert_eq!(client.error_code("add", file.clone()).await, "outside_store");
    let as_url = json!({ "source": format!("file://{}", sandbox.path("../in").display()) });
    client.error_code("add", as_url).await;
    assert_eq!((requests.try_iter().count(), sandbox.files().len()), (0, 0));

    let client = Client::over_stdio(&sandbox, &["--allow-fetch", "--allow-read", "../in"]).await;
    assert_eq!(crate::add::actions(&client.call("add", file).await), ["create resources/a.md"]);
    assert_eq!(client.call("add", page).await["results"][0]["action"], "create");
}

#[tokio::test]
async fn writers_that_wait_for_the_lock_keep_no_reader_waiting() {
    let sandbox = Sandbox::new(&NOTES);
    sandbox.run_with_input(&["write", "log.md"], "Log.\n").ok();
    let client = std::sync::Arc::new(Client::over_stdio(&sandbox, &[]).await);
    let lock = std::fs::File::open(sandbox.path(".viking-local/lock")).unwrap();
    lock.lock().unwrap();
    let write = |_| {
        let client = std::sync::Arc::clone(&client);
        let line = json!({ "uri": "log.md", "content": "Line.\n", "mode": "append" });
        tokio::spawn(async move { client.call("write", line).await })
    };
    let writers: Vec<_> = (0..40).map(write).collect();
    let reads = async {
        for _ in 0..3 {
            let found = client.call("search", json!({ "query": "rewind" })).await;
            assert_eq!(found["results"][0]["path"], "docs/deploys.md");
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(120), reads).await.expect("a reader waits");
    assert_eq!(sandbox.read("log.md"), "Log.\n");
    drop(lock);
    for writer in writers {
        writer.await.unwrap();
    }
    assert_eq!(sandbox.read("log.md").matches("Line.").count(), 40);
}

#[tokio::test]
async fn a_server_that_has_searched_holds_up_no_command_and_sees_its_work() {
    let sandbox = Sandbox::new(&NOTES);
    let client = Client::over_stdio(&sandbox, &[]).await;
    let found = async |query: &str| {
        let answer = client.call("search", json!({ "query": query })).await;
        answer["results"].as_array().unwrap().len()
    };
    assert_eq!(found("rewind").await, 1);
    sandbox.text(&["rm", "docs/deploys.md"]);
    sandbox.text(&["index", "--rebuild", "--no-vectors"]);
    sandbox.write("new.md", "About otters.");
    assert_eq!([found("rewind").await, found("otters").await], [0, 1]);
}

#[tokio::test]
async fn recall_stops_at_what_a_client_takes() {
    let long = "Word after word. ".repeat(20_000);
    let sandbox = Sandbox::new(&[
        ("agent/memories/tools/a.md", &long),
        ("agent/memories/tools/b.md", "make is slow."),
    ]);
    let page = Client::over_stdio(&sandbox, &[]).await.call("recall", json!({})).await;
    assert_eq!((page["results"].as_array().unwrap().len(), &page["truncated"]), (1, &json!(true)));
    let size = viking::tokens::estimate(page["results"][0]["text"].as_str().unwrap());
    assert!((9_000..=10_000).contains(&size), "{size}");
}
