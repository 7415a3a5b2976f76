//! `add URL`, against a web server on loopback.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use crate::add::run;
use crate::sandbox::Sandbox;
use crate::{pdf, server};

/// Serves each path with a status line and headers, and a body. Any other path is a 404.
pub fn site(
    pages: impl Fn(&str) -> Option<(&'static str, Vec<u8>)> + Send + 'static,
) -> (String, Receiver<String>) {
    server::serve_raw(move |request| {
        let path = request.split(' ').nth(1).unwrap();
        let (head, body) = pages(path).unwrap_or(("404 Not Found", Vec::new()));
        Some(server::Answer { head: head.to_owned(), body })
    })
}

const HTML: &str = "200 OK\r\ncontent-type: text/html";

#[test]
fn a_page_is_read_where_its_redirects_end_in_the_charset_it_declares() {
    let (url, _requests) = site(|path| match path {
        "/old" => Some(("301 Moved\r\nlocation: /docs/new", Vec::new())),
        "/docs/new" => Some((
            "200 OK\r\ncontent-type: text/html; charset=ISO-8859-1",
            b"<nav>Menu</nav><main><h1>Cr\xe8me</h1><p>See <a href=more>more</a>.</p></main>"
                .into(),
        )),
        "/a.txt" => {
            Some(("200 OK\r\ncontent-type: text/plain; charset=shift_jis", b"\x92\xaa".into()))
        }
        "/n.md" => Some(("200 OK\r\ncontent-type: text/plain", b"![](p.png)\r\n".into())),
        "/p.png" => Some(("200 OK\r\ncontent-type: image/png", b"\x89PNG\0".into())),
        _ => None,
    });
    let sandbox = Sandbox::new(&[]);
    let with_password = url.replace("://", "://me:hunter2@");
    sandbox.text(&[
        "add",
        &format!("{with_password}/old#top"),
        &format!("{url}/a.txt"),
        &format!("{url}/n.md"),
    ]);
    let page =
        format!("---\norigin: \"{url}/old\"\n---\n\n# Crème\n\nSee [more]({url}/docs/more).\n");
    assert_eq!(sandbox.read("resources/old.md"), page);
    assert_eq!(sandbox.read("resources/a.txt"), "潮");
    assert_eq!(sandbox.read("resources/n.md"), "![](p.png)\r\n");
    assert_eq!(sandbox.files()["resources/p.png"], b"\x89PNG\0");
    assert!(!sandbox.read("resources/.origins.jsonl").contains("hunter2"));
}

#[test]
fn what_is_served_counts_for_more_than_what_it_is_called() {
    let (url, _requests) = site(|path| match path {
        "/paper" => Some((HTML, pdf::with_pages(&["Estuary silt."]))),
        "/v2/paper" => Some(("200 OK", b"<!DOCTYPE html><p>Harbour fog.".into())),
        "/login.pdf" => Some(("200 OK\r\ncontent-type: application/pdf", b"<html>Sign in".into())),
        "/blob" => Some((HTML, vec![0; 64])),
        _ => None,
    });
    let sandbox = Sandbox::new(&[]);
    sandbox.text(&["add", &format!("{url}/paper"), &format!("{url}/v2/paper")]);
    assert_eq!(sandbox.paths(&["search", "silt"]), ["resources/paper.md"]);
    assert!(sandbox.paths(&["search", "fog"])[0].starts_with("resources/paper-"));
    for path in ["/login.pdf", "/blob"] {
        assert_eq!(sandbox.error(&["add", &format!("{url}{path}")])["code"], "invalid_input");
    }
}

#[test]
fn a_failed_fetch_names_its_cause_and_writes_nothing() {
    let (url, requests) = site(|path| match path {
        "/loop" => Some(("302 Found\r\nlocation: /loop", Vec::new())),
        "/silent" => Some((server::SILENCE, Vec::new())),
        "/stops" => Some(("200 OK\r\ncontent-length: 999", b"<p>Half".into())),
        "/huge" => Some(("200 OK\r\ncontent-length: 999999999999", Vec::new())),
        _ => None,
    });
    let sandbox = Sandbox::new(&[("../home/.config/viking/config.toml", "add.stall_secs = 1")]);
    assert_eq!(sandbox.error(&["add", "--offline", &url])["code"], "network");
    assert_eq!(requests.try_iter().count(), 0);
    for (path, code, cause) in [
        ("/absent", "not_found", "404"),
        ("/loop", "network", "redirect"),
        ("/silent", "network", "stalled"),
        ("/stops", "network", "stalled"),
        ("/huge", "too_large", "256 MB"),
    ] {
        let error = sandbox.error(&["add", &format!("{url}{path}")]);
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn only_a_refresh_fetches_a_recorded_url_and_it_says_so_first() {
    let text = Arc::new(Mutex::new("<p>High water."));
    let served = Arc::clone(&text);
    let (url, requests) = site(move |_| Some((HTML, served.lock().unwrap().as_bytes().into())));
    let (sandbox, url) = (Sandbox::new(&[("../b.md", "B.")]), format!("{url}/tides"));
    sandbox.text(&["add", &url]);
    *text.lock().unwrap() = "<p>Low water.";
    for args in [&["search", "water"][..], &["doctor"], &["summarize"], &["add", "../b.md"]] {
        sandbox.text(args);
    }
    assert!(
        sandbox.text(&["add", "--refresh", "--dry-run"]).contains(&format!("would fetch {url}"))
    );
    assert_eq!(requests.try_iter().count(), 1);

    let refreshed = sandbox.run(&["add", "--refresh", "--quiet"]).ok();
    assert_eq!(refreshed.stderr, format!("fetching: {url}\n"));
    assert!(sandbox.read("resources/.overview.md").contains("Low water."));
    sandbox.write("resources/tides.md", "Mine.");
    assert_eq!(run(&sandbox, 0, &["add", &url]), ["keep resources/tides.md"]);
    *text.lock().unwrap() = "<p>Slack water.";
    assert_eq!(run(&sandbox, 1, &["add", "--refresh", &url]), ["conflict resources/tides.md"]);
}
