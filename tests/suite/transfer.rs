//! `export` and `import`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::add::run;
use crate::sandbox::Sandbox;

/// Writes names into the headers as they are, which the builder's own methods refuse to do.
pub fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        builder.append(&header, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

/// Exports `from`, and returns the archive's path.
pub fn export(from: &Sandbox, name: &str, flags: &[&str]) -> String {
    let path = from.home().join(name).to_str().unwrap().to_owned();
    from.text(&[&["export", &path], flags].concat());
    path
}

pub fn members(path: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive = tar::Archive::new(File::open(path).unwrap());
    let member = |entry: std::io::Result<tar::Entry<File>>| {
        let (mut entry, mut bytes) = (entry.unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.path().unwrap().to_str().unwrap().to_owned(), bytes)
    };
    archive.entries().unwrap().map(member).collect()
}

#[test]
fn any_store_comes_back_with_the_same_bytes() {
    let long = "long ".repeat(40) + "name";
    let mut names =
        vec!["a", "q 1", "%20", "[[", "🦊", "e\u{301}", "-x", "files", "manifest", &long];
    if cfg!(target_os = "linux") {
        names.extend(["A", "é", "a:b", "back\\slash", "line\nbreak", "dot."]);
    }
    let endings = [".md", ".MD", ".json", ".png", ".tar"];
    let texts: [&[u8]; 5] = [b"", b"# T\r\n\r\nA note.", b"\xff\xfeA\0", b"caf\xe9\n", b"---\n[\n"];
    for seed in 0..12 {
        let mut rng = StdRng::seed_from_u64(seed);
        let from = Sandbox::new(&[]);
        for _ in 0..rng.random_range(0..30) {
            let depth = rng.random_range(1..=3);
            let parts: Vec<&str> = (0..depth).map(|_| *names.choose(&mut rng).unwrap()).collect();
            let noise: Vec<u8> = (0..rng.random_range(0..1500)).map(|_| rng.random()).collect();
            let bytes =
                if rng.random_bool(0.3) { &noise } else { *texts.choose(&mut rng).unwrap() };
            from.write(&(parts.join("/") + endings.choose(&mut rng).unwrap()), bytes);
        }
        if seed % 3 == 0 {
            from.text(&["summarize"]);
            from.write("newer/than the summaries.md", "Late.");
        }
        let archive = export(&from, ["all.tar", "all.tar.gz"][seed as usize % 2], &[]);
        let to = Sandbox::new(&[]);
        to.text(&["import", &archive]);
        assert!(to.files() == from.files(), "seed {seed}");
        assert!(
            run(&to, 0, &["import", &archive, "--overwrite"])
                .iter()
                .all(|it| it.starts_with("keep"))
        );
        assert!(to.files() == from.files(), "seed {seed}, the second time");
    }
}

#[test]
fn history_sessions_and_summaries_go_along_and_stray_hidden_files_do_not() {
    let from = Sandbox::new(&[]);
    from.text(&["init", "--demo"]);
    from.write("viking.toml", "format = 1\nsessions.track = false\n");
    let from = from.with_git();
    from.text(&["commit-session", "chat.jsonl"]);
    let memory = "viking://~/memories/preferences/pull-requests.md";
    from.text(&["remember", memory, "I prefer one large pull request."]);
    from.text(&["remember", "--candidate", "--category", "entities", "The boat is called Tern."]);
    from.text(&["forget", "viking://~/memories/events/queue-moved.md"]);
    from.text(&["link", "resources/deploys.md", "resources/on-call.md"]);
    from.run_with_input(&["write", "resources/deploys.md", "--abstract"], "How we ship.").ok();
    from.text(&["summarize"]);
    let expected = from.files();
    from.write(".env", "KEY=1");

    let to = Sandbox::new(&[]);
    to.text(&["import", &export(&from, "all.tgz", &[])]);
    assert_eq!(to.files().keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    assert!(to.files() == expected);
    let part = export(&from, "part.tar", &["--scope", memory, "--scope", "resources/deploys.md"]);
    assert_eq!(
        members(&part).into_keys().collect::<Vec<_>>(),
        [
            "files/resources/.deploys.md.abstract.md",
            "files/resources/deploys.md",
            "files/user/tester/memories/.history/preferences/pull-requests/001-superseded.md",
            "files/user/tester/memories/preferences/pull-requests.md",
            "manifest.json"
        ]
    );
    assert_eq!(from.error(&["export", "all.zip"])["code"], "usage");
}

#[test]
fn import_merges_by_address_and_deletes_nothing() {
    let from = Sandbox::new(&[
        ("viking.toml", "format = 1\n"),
        ("d/a.md", "Theirs.\n"),
        ("d/b.md", "B.\n"),
    ]);
    from.text(&["summarize"]);
    let archive = export(&from, "all.tar", &[]);
    let to =
        Sandbox::new(&[("viking.toml", "# Mine\n"), ("d/a.md", "Mine.\n"), ("d/c.md", "C.\n")]);
    to.text(&["summarize"]);
    let changes = |flags: &[&str]| {
        let all = run(&to, 0, &[&["import", &archive], flags].concat());
        all.into_iter().filter(|line| !line.starts_with("keep")).collect::<Vec<_>>()
    };
    let before = to.files();
    assert_eq!(changes(&["--dry-run"]), ["differs d/a.md", "create d/b.md", "differs viking.toml"]);
    assert_eq!(to.files(), before);
    assert_eq!(changes(&[]), ["differs d/a.md", "create d/b.md", "differs viking.toml"]);
    assert_eq!(to.read("d/a.md"), "Mine.\n");
    assert_eq!(changes(&["--overwrite"]), ["update d/a.md", "differs viking.toml"]);
    assert_eq!(changes(&["--overwrite"]), ["differs viking.toml"]);
    assert_eq!(
        [to.read("viking.toml"), to.read("d/a.md"), to.read("d/c.md")],
        ["# Mine\n", "Theirs.\n", "C.\n"]
    );
    to.text(&["summarize", "--check"]);
}

#[test]
fn a_bad_archive_is_refused_with_the_store_untouched() {
    let from = Sandbox::new(&[("a.md", "A."), ("d/z.md", "Z.")]);
    let good = members(&export(&from, "all.tar", &[]));
    let newer =
        String::from_utf8_lossy(&good["manifest.json"]).replace("\"format\": 1", "\"format\": 2");
    let to = Sandbox::new(&[]);
    let refusal = |bytes: Vec<u8>| {
        to.write("../bad.tar", bytes);
        let error = to.error(&["import", "../bad.tar"]);
        assert!(to.files().is_empty(), "{error}");
        error["message"].as_str().unwrap().to_owned()
    };
    let with = |name: &str, bytes: Option<&[u8]>| {
        let others = good.iter().filter(|(other, _)| *other != name);
        let others = others.map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        tar(&others.chain(bytes.map(|bytes| (name, bytes))).collect::<Vec<_>>())
    };
    for (name, bytes, why) in [
        ("files/d/z.md", Some(&b"Y."[..]), "SHA-256"),
        ("files/d/z.md", None, "missing"),
        ("files/more.md", Some(b""), "not in the manifest"),
        ("more.md", Some(b""), "not in the manifest"),
        ("manifest.json", Some(newer.as_bytes()), "newer format"),
        ("manifest.json", None, "no manifest"),
        ("files/../../x", Some(b""), "leads out"),
        ("/x", Some(b""), "absolute"),
        ("files/.git/hooks/pre-commit", Some(b""), "git's"),
        ("files/.viking/x", Some(b""), "viking's own"),
        ("files/d/.viking-local/x", Some(b""), "viking's own"),
    ] {
        let message = refusal(with(name, bytes));
        assert!(message.contains(why), "{name}: {message}");
    }
    let mut huge = tar::Header::new_gnu();
    huge.set_path("files/huge").unwrap();
    huge.set_size(300 << 20);
    huge.set_cksum();
    assert!(refusal(huge.as_bytes().to_vec()).contains("256 MB in one file"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(to.home(), to.path("d")).unwrap();
        assert!(refusal(with("", None)).contains("symbolic link"));
    }
}

#[cfg(unix)]
#[test]
fn a_skills_script_stays_executable() {
    use std::os::unix::fs::PermissionsExt;
    let from = Sandbox::new(&[("run.sh", "true"), ("a.md", "A.")]);
    std::fs::set_permissions(from.path("run.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    let to = Sandbox::new(&[]);
    to.text(&["import", &export(&from, "all.tar", &[])]);
    let runs = |name| to.path(name).metadata().unwrap().permissions().mode() & 0o100 != 0;
    assert_eq!([runs("run.sh"), runs("a.md")], [true, false]);
}
