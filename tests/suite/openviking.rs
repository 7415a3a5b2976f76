//! OpenViking's packs and workspaces, from fixtures written to its formats.

use std::io::{Cursor, Write};

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::add::run;
use crate::sandbox::Sandbox;

const FILES: [(&str, &str); 2] = [
    (".abstract.md", "---\ndirectory: viking://resources/kit/\n---\n\nAll about buoys.\n"),
    ("moor/moor.md", "# Mooring\n\nUse two chains.\n"),
];

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A pack of [`FILES`], with `edit` applied to each of its members' text.
fn pack(edit: impl Fn(&str) -> String) -> Vec<u8> {
    let record =
        json!({"kind": "file", "path": FILES[1].0, "scalars": {"abstract": "How to moor."}});
    let records = format!("{record}\n");
    let entry = |(path, text): (&str, &str)| json!({"kind": "file", "path": path, "size": text.len(), "sha256": sha256(text)});
    let manifest = json!({
        "format_version": 3,
        "root": {"name": "kit", "uri": "viking://resources/kit"},
        "entries": [{"kind": "directory", "path": ""}, entry(FILES[0]), entry(FILES[1])],
        "index": {"records": {"sha256": sha256(&records)}},
    });
    let own =
        [("_ovpack/manifest.json", manifest.to_string()), ("_ovpack/index_records.jsonl", records)];
    let files = FILES.map(|(path, text)| (format!("files/{path}"), text.to_owned()));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files.into_iter().chain(own.map(|(path, text)| (path.to_owned(), text))) {
        zip.start_file(format!("kit/{path}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(edit(&text).as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_pack_lands_at_its_own_address_with_its_summaries() {
    let sandbox = Sandbox::new(&[]);
    for (old, new) in [
        ("two chains", "one chain!"),
        ("How to", "Why to"),
        ("\"format_version\":3", "\"format_version\":4"),
        ("resources/kit\"", "../kit\""),
        ("resources/kit\"", ".git/hooks\""),
    ] {
        sandbox.write("../kit.ovpack", pack(|text| text.replace(old, new)));
        sandbox.error(&["import", "../kit.ovpack"]);
        assert_eq!(sandbox.root().read_dir().unwrap().count(), 0, "{new}");
    }
    sandbox.write("../kit.ovpack", pack(str::to_owned));
    assert_eq!(run(&sandbox, 0, &["import", "../kit.ovpack"]).len(), 3);
    let note = "resources/kit/moor/moor.md";
    let abstracts = sandbox.json(&["abstract", "resources/kit", note])["results"].take();
    assert_eq!(
        [&abstracts[0]["text"], &abstracts[1]["text"]],
        ["All about buoys.", "How to moor."]
    );
    assert_eq!(sandbox.read(note), FILES[1].1);
    assert!(run(&sandbox, 0, &["import", "../kit.ovpack"]).iter().all(|it| it.starts_with("keep")));
    assert!(sandbox.error(&["add", "../kit.ovpack"])["hint"].as_str().unwrap().contains("import"));
}

#[test]
fn a_workspace_opens_in_place() {
    let message = json!({"id": "m1", "role": "user", "parts": [{"type": "text", "text": "Is the\nlantern lit?"}]});
    let session = "user/default/sessions/s1/messages.jsonl";
    let sandbox = Sandbox::new(&[
        ("vectordb/store/LOG.md", "lantern"),
        ("viking/default/_system/users.json", "{}"),
        ("viking/default/resources/kit/.abstract.md", FILES[0].1),
        ("viking/default/resources/kit/moor.md", FILES[1].1),
        (
            "viking/default/user/default/memories/preferences/units.md",
            "Prefers metres.\n\n<!-- MEMORY_FIELDS\n{\"version\": 1}\n-->",
        ),
        (&format!("viking/default/{session}"), &format!("\n{message}\n")),
    ]);
    let before = sandbox.files();
    for dir in [".", "viking/default/resources/kit"] {
        let said = sandbox.run_in(dir, &["abstract", "viking://resources/kit"]).ok();
        assert_eq!(said.stdout, "All about buoys.\n");
    }
    let hits = sandbox.json(&["--root", ".", "search", "lantern"])["results"].take();
    assert_eq!(hits.as_array().unwrap().len(), 1);
    let hit = [&hits[0]["path"], &hits[0]["snippet"], &hits[0]["lines"]];
    assert_eq!(hit, [&json!(session), &json!("user: Is the lantern lit?"), &json!([2, 2])]);
    assert_eq!(sandbox.json(&["recall"])["results"][0]["text"], "Prefers metres.");
    assert_eq!(sandbox.paths(&["ls", "viking://"]), ["resources", "user"]);
    sandbox.error(&["read", "viking://_system/users.json"]);
    assert_eq!(sandbox.files(), before);
}
