//! `add`, from files, folders, archives and repositories on this machine.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::{pdf, server};

const CONFIG: &str = "../home/.config/viking/config.toml";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/// Each result as `action path`.
pub fn actions(report: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", it["action"], it["path"]).replace('"', "");
    report["results"].as_array().unwrap().iter().map(line).collect()
}

/// The same, of a command that exits with `status`.
#[track_caller]
pub fn run(sandbox: &Sandbox, status: i32, args: &[&str]) -> Vec<String> {
    let run = sandbox.run(&[&["--json"], args].concat());
    assert_eq!(run.status, status, "{run:#?}");
    actions(&run.json())
}

#[test]
fn markdown_is_copied_byte_for_byte_with_its_pictures_and_nothing_else() {
    let note =
        b"\xef\xbb\xbf# Pump\r\n\r\nCaf\xe9 ![a](img/a%20b.png) [key](key.pem) ![](no.png)\r\n";
    let sandbox = Sandbox::new(&[("../in/key.pem", "private")]);
    sandbox.write("../in/Pump Notes.md", note);
    sandbox.write("../in/img/a b.png", PNG);
    let add = ["add", "../in/Pump Notes.md", "--reason", "warranty claims", "--tag", "Hardware"];
    let created = ["create resources/Pump Notes.md", "create resources/img/a b.png"];
    assert_eq!(run(&sandbox, 0, &[&add[..], &["--dry-run"]].concat()), created);
    assert_eq!(sandbox.root().read_dir().unwrap().count(), 0);
    assert_eq!(run(&sandbox, 0, &add), created);
    let files = sandbox.files();
    assert_eq!(files["resources/Pump Notes.md"], note);
    assert_eq!(files["resources/img/a b.png"], PNG);
    let record: Value = serde_json::from_slice(&files["resources/.origins.jsonl"]).unwrap();
    assert!(record["origin"].as_str().unwrap().ends_with("/in/Pump Notes.md"));
    assert_eq!(record["reason"], "warranty claims");
    assert_eq!(record["sha256"].as_str().unwrap().len(), 64);

    let found = ["resources/Pump Notes.md"];
    assert_eq!(sandbox.paths(&["search", "warranty", "--tag", "hardware"]), found);
    assert_eq!(sandbox.paths(&["grep", "Pump", "--tag", "hardware"]), found);
    assert!(run(&sandbox, 0, &add[..2]).iter().all(|line| line.starts_with("keep")));
    assert_eq!(sandbox.files(), files);
    sandbox.text(&["add", add[1], "--tag", "garden"]);
    assert_eq!(sandbox.paths(&["search", "pump", "--tag", "garden"]), found);
    assert!(sandbox.paths(&["search", "pump", "--tag", "hardware"]).is_empty());
}

#[test]
fn pictures_above_a_note_still_show() {
    let sandbox = Sandbox::new(&[("../in/docs/a.md", "![](../img/p.png)\n")]);
    sandbox.write("../in/img/p.png", PNG);
    let added = run(&sandbox, 0, &["add", "../in/docs/a.md"]);
    assert_eq!(added, ["create resources/a/docs/a.md", "create resources/a/img/p.png"]);
    sandbox.text(&["doctor"]);
}

#[test]
fn adding_again_updates_what_changed_and_spares_local_work() {
    let files = ["a", "b", "c", "d", "e"].map(|name| format!("../docs/{name}.md"));
    let sandbox = Sandbox::new(&[("../docs/.env", "x"), ("../docs/.gitignore", "built/")]);
    sandbox.write("../docs/built/x.md", "Ignored.");
    files.iter().for_each(|file| sandbox.write(file, "First.\n"));
    assert_eq!(run(&sandbox, 0, &["add", "../docs", "--tag", "vendor"]).len(), 5);

    files.iter().for_each(|file| sandbox.write(file, "Second.\n"));
    sandbox.write("../docs/f.md", "Novelty.\n");
    std::fs::remove_file(sandbox.path(&files[4])).unwrap();
    sandbox.write("resources/docs/a.md", "First.\r\n");
    sandbox.write("resources/docs/b.md", "Mine.\n");
    sandbox.text(&["mv", "resources/docs/c.md", "moved.md"]);
    sandbox.text(&["rm", "resources/docs/d.md"]);
    let expected = [
        "update moved.md",
        "update resources/docs/a.md",
        "conflict resources/docs/b.md",
        "keep resources/docs/d.md",
        "create resources/docs/f.md",
        "gone resources/docs/e.md",
    ];
    assert_eq!(run(&sandbox, 1, &["add", "--refresh"]), expected);
    assert_eq!(sandbox.read("moved.md"), "Second.\n");
    assert_eq!(sandbox.read("resources/docs/b.md"), "Mine.\n");
    assert!(!sandbox.path("resources/docs/d.md").exists());
    assert_eq!(sandbox.paths(&["search", "novelty", "--tag", "vendor"]), ["resources/docs/f.md"]);

    let forced = run(&sandbox, 0, &["add", "../docs", "--force", "--prune"]);
    let changed: Vec<_> = forced.iter().filter(|line| !line.starts_with("keep")).collect();
    let expected =
        ["update resources/docs/b.md", "create resources/docs/d.md", "remove resources/docs/e.md"];
    assert_eq!(changed, expected);
}

#[test]
fn what_is_not_from_the_source_is_not_replaced() {
    let sandbox = Sandbox::new(&[
        ("resources/a.md", "Mine.\n"),
        ("../a.md", "Theirs.\n"),
        ("../x/docs/n.md", "X.\n"),
        ("../y/docs/n.md", "Y.\n"),
    ]);
    assert_eq!(run(&sandbox, 1, &["add", "../a.md"]), ["conflict resources/a.md"]);
    assert_eq!(sandbox.read("resources/a.md"), "Mine.\n");
    for (to, place) in [("kb/b.md", "kb/b.md"), ("v1.2", "v1.2/a.md"), ("viking://", "a.md")] {
        assert_eq!(run(&sandbox, 0, &["add", "../a.md", "--to", to]), [format!("create {place}")]);
    }
    sandbox.write("../p.png", PNG);
    assert_eq!(run(&sandbox, 0, &["add", "../p.png", "--to", "kb/q.md"]), ["create kb/q.png"]);
    sandbox.text(&["add", "../x/docs"]);
    assert_eq!(sandbox.error(&["add", "kb", "--to", "kb"])["code"], "usage");
    assert_eq!(sandbox.error(&["add", "../y/docs"])["code"], "conflict");
    assert_eq!(run(&sandbox, 0, &["add", "../y/docs", "--to", "y"]), ["create y/n.md"]);
    assert_eq!(run(&sandbox, 0, &["add", "../y/docs", "--to", "z/"]), ["create z/docs/n.md"]);
    for to in ["../out", ".git/hooks", ".hidden"] {
        assert_eq!(sandbox.error(&["add", "../a.md", "--to", to])["code"], "outside_store", "{to}");
    }
}

#[test]
fn a_cloned_record_cannot_draw_a_file_from_this_machine() {
    let sandbox = Sandbox::new(&[("../home/diary.md", "Private.\n"), ("resources/a.md", "A.\n")]);
    let outside = sandbox.home().join("diary.md");
    for origin in [outside.to_str().unwrap(), "~/diary.md", "../home/diary.md", "file:///"] {
        let record = json!({ "path": "a.md", "origin": origin });
        sandbox.write("resources/.origins.jsonl", record.to_string());
        assert_eq!(run(&sandbox, 0, &["add", "--refresh", "--force"]), ["skip resources/a.md"]);
        assert_eq!(sandbox.read("resources/a.md"), "A.\n");
    }
}

#[test]
fn a_bad_file_is_named_and_the_batch_goes_on() {
    let page = "<title>Valves</title><nav><a href=x.html>Menu</a></nav><main><h1>Valves</h1>\
        <p>See <a href='manual.pdf#p2'>the manual</a> and <a href='../far.html'>this</a>.<p><a href='#n1'>Note</a></p></main>";
    let sandbox = Sandbox::new(&[("../in/bad.pdf", "%PDF-1.4 cut"), ("../in/manual.html", page)]);
    sandbox.write("../in/manual.pdf", pdf::with_pages(&["Prime the impeller.", "Then wait."]));
    sandbox.write("../in/talk.mp3", b"ID3\0\0");
    let failed = sandbox.run(&["add", "../in", "--json"]);
    let expected = [
        "fail resources/in/bad.md",
        "create resources/in/manual.md",
        "create resources/in/manual.pdf.md",
        "skip resources/in/talk.mp3",
    ];
    assert_eq!((failed.status, actions(&failed.json())), (2, expected.map(String::from).into()));
    assert!(failed.json()["results"][0]["error"]["message"].as_str().unwrap().contains("bad.pdf"));
    assert_eq!(sandbox.paths(&["search", "impeller"]), ["resources/in/manual.pdf.md"]);
    let page = sandbox.read("resources/in/manual.md");
    assert!(page.contains("[the manual](manual.pdf.md) and [this](file:///"), "{page}");
    assert!(page.contains("[Note](manual.md)"), "{page}");
    let hint = sandbox.error(&["add", "../in/talk.mp3"])["hint"].take();
    assert!(hint.as_str().unwrap().contains("[converters]"));
}

#[test]
fn a_pdf_with_many_pages_of_no_text_gets_a_warning() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("../a.pdf", pdf::with_pages(&["Cover letter.", "", "", "The end."]));
    assert!(
        sandbox.run(&["add", "../a.pdf"]).ok().stderr.contains("2 of its 4 pages have no text")
    );
}

#[test]
fn source_code_keeps_its_text_and_is_outlined_and_searched() {
    let code = "//! Tide tables.\n\n/// The next high water.\npub fn next_peak(now: u64) -> u64 {\n    now + SEMIDIURNAL\n}\n";
    let sandbox = Sandbox::new(&[("../tide.rs", code), ("src/own.rs", code)]);
    sandbox.text(&["add", "../tide.rs", "--to", "vendor"]);
    assert_eq!(sandbox.read("vendor/tide.rs"), code);
    assert_eq!(
        sandbox.json(&["overview", "vendor/tide.rs"])["results"][0]["text"],
        "# tide.rs\n\nTide tables.\n\n- pub fn next_peak(now: u64) -> u64 (lines 4-6): The next high water."
    );
    assert_eq!(sandbox.paths(&["search", "semidiurnal"]), ["vendor/tide.rs"]);
    assert_eq!(
        sandbox.json(&["read", "vendor/tide.rs#next_peak"])["results"][0]["lines"],
        json!([4, 6])
    );
    sandbox.text(&["mv", "vendor/tide.rs", "lib/"]);
    assert_eq!(sandbox.paths(&["search", "semidiurnal"]), ["lib/tide.rs"]);
    sandbox.text(&["rm", "lib/tide.rs"]);
    assert!(!sandbox.files().keys().any(|file| file.ends_with(".origins.jsonl")));
}

#[cfg(unix)]
#[test]
fn converters_come_from_the_users_config_and_never_see_a_name() {
    let name = "../$(touch pwned); 'a.DOCX";
    let sandbox = Sandbox::new(&[(name, "quiet words"), ("../a.wav", ""), ("../a.ogg", "")]);
    sandbox.write("../scan.png", PNG);
    let config = r#"
        [add]
        convert_secs = 1
        [converters]
        ".docx" = "tr a-z A-Z < {input} > {output}"
        png = "echo Gate code; echo ran >> $HOME/runs"
        wav = "echo no codec >&2; exit 3"
        ogg = "sleep 60"
    "#;
    sandbox.write(CONFIG, config);
    sandbox.text(&["add", name, "--to", "a.md"]);
    assert!(sandbox.read("a.md").ends_with("---\n\nQUIET WORDS\n"));
    let added = run(&sandbox, 0, &["add", "../scan.png"]);
    assert_eq!(added, ["create resources/scan.md", "create resources/scan.png"]);
    assert!(sandbox.read("resources/scan.md").ends_with("Gate code\n\n![](scan.png)\n"));
    assert_eq!(run(&sandbox, 0, &["add", "--refresh"]).len(), 3);
    assert_eq!(sandbox.read("../home/runs"), "ran\n");
    for (file, why) in [("../a.wav", "no codec"), ("../a.ogg", "convert_secs")] {
        assert!(sandbox.error(&["add", file])["message"].as_str().unwrap().contains(why));
    }
    sandbox.write("viking.toml", "[converters]\nwav = 'true'");
    assert_eq!(sandbox.error(&["add", "../a.wav"])["code"], "config");
}

#[test]
fn a_language_model_describes_a_named_picture() {
    let reply = json!({"choices": [{"message": {"content": "A chart of tides."}}]}).to_string();
    let (url, requests) = server::serve(move |_| Some((200, reply.clone())));
    let sandbox = Sandbox::new(&[(CONFIG, &format!("[llm]\nurl = '{url}'\n"))]);
    sandbox.write("../in/p.png", PNG);
    assert_eq!(run(&sandbox, 0, &["add", "../in"]), ["create resources/in/p.png"]);
    sandbox.text(&["add", "../in/p.png"]);
    assert_eq!(sandbox.paths(&["search", "tides"]), ["resources/p.md"]);
    let requests: Vec<String> = requests.try_iter().collect();
    assert!(requests.len() == 1 && requests[0].contains("data:image/png;base64,iVBORw0KGgo"));
    assert!(
        run(&sandbox, 0, &["add", "../in", "--describe"])
            .contains(&"create resources/in/p.md".into())
    );
}

#[test]
fn an_archive_is_unpacked_whole_or_not_at_all() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(
        "../kit.tar",
        crate::transfer::tar(&[("kit-1.0/a.md", b"A."), ("kit-1.0/b/c.txt", b"C.")]),
    );
    let added = run(&sandbox, 0, &["add", "../kit.tar"]);
    assert_eq!(added, ["create resources/kit/a.md", "create resources/kit/b/c.txt"]);
    let before = sandbox.files();
    for name in ["../x.md", "/x.md", "a/.git/config", ".viking-local/lock"] {
        sandbox.write("../bad.tar", crate::transfer::tar(&[("fine.md", b"F."), (name, b"X.")]));
        assert_eq!(sandbox.error(&["add", "../bad.tar"])["code"], "invalid_input", "{name}");
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_repository_is_cloned_and_refreshed() {
    let upstream =
        Sandbox::new(&[("README.md", "One.\n"), ("main.go", "package main\n")]).with_git();
    let sandbox = Sandbox::new(&[]).with_git();
    let url = format!("file://{}", upstream.root().display());
    upstream.write("uncommitted.md", "No.\n");
    let added = run(&sandbox, 0, &["add", &url]);
    assert_eq!(added, ["create resources/store/README.md", "create resources/store/main.go"]);
    upstream.write("README.md", "Two.\n");
    upstream.commit();
    sandbox.text(&["add", "--refresh", "resources/store"]);
    assert_eq!(sandbox.read("resources/store/README.md"), "Two.\n");
    assert_eq!(sandbox.error(&["add", &format!("{url}#absent")])["code"], "git");
}

#[test]
fn two_branches_that_add_to_one_folder_merge() {
    let sandbox = Sandbox::new(&[("../a.md", "Alpha.\n"), ("../b.md", "Beta.\n")]).with_git();
    for name in ["a", "b"] {
        sandbox.git(&["checkout", "-q", "-b", name, "main"]);
        sandbox.text(&["add", &format!("../{name}.md"), "--tag", name]);
        sandbox.commit();
    }
    sandbox.git(&["merge", "-q", "--no-edit", "a"]);
    assert_eq!(sandbox.paths(&["find", "*.md", "--tag", "a"]), ["resources/a.md"]);
    assert_eq!(
        run(&sandbox, 0, &["add", "--refresh"]),
        ["keep resources/a.md", "keep resources/b.md"]
    );
}
