//! A backup is whole or it fails, comes back as it was, and lays nothing open.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use crate::add::run;
use crate::sandbox::{Run, Sandbox};
use crate::transfer::{export, members};

fn chmod(path: impl AsRef<Path>, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn mode(path: impl AsRef<Path>) -> u32 {
    path.as_ref().metadata().unwrap().permissions().mode() & 0o777
}

/// Runs viking so that modes bind it.
fn run_unprivileged(sandbox: &Sandbox, args: &[&str]) -> Run {
    Run::of(sandbox.unprivileged("viking").args(args), b"")
}

/// An export that has listed the store, and waits before its first file until its input closes.
fn held_export(sandbox: &Sandbox) -> Child {
    let mut command = sandbox.command("viking", ".");
    command.args(["export", "../b.tar"]).env("VIKING_FAULT", "hold 1 export");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let (mut child, mut line) = (command.spawn().unwrap(), String::new());
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "held\n");
    child
}

fn names(archive: impl AsRef<Path>) -> Vec<String> {
    let names = members(archive.as_ref().to_str().unwrap()).into_keys();
    names.filter_map(|name| Some(name.strip_prefix("files/")?.to_owned())).collect()
}

#[test]
fn what_cannot_be_read_fails_the_export_and_the_last_one_stays() {
    let history = "user/tester/memories/.history";
    let earlier = format!("{history}/profile/home/001-superseded.md");
    let files = ["d/a.md", "d/.relations.jsonl", "user/tester/sessions/s.md", &earlier];
    let sandbox = Sandbox::new(&files.map(|file| (file, "Text.\n")));
    sandbox.write(".gitignore", "sessions/\n");
    let sandbox = sandbox.with_git();
    let archive = export(&sandbox, "b.tar", &[]);
    let whole = fs::read(&archive).unwrap();
    sandbox.write("new.md", "Newer than the backup.");
    let assert_refused = |named: &str| {
        let run = run_unprivileged(&sandbox, &["export", "-q", &archive]);
        assert!(run.status == 2 && run.stderr.contains(named), "{named}: {run:?}");
        assert!(fs::read(&archive).unwrap() == whole, "{named}");
        assert_eq!(fs::read_dir(sandbox.home()).unwrap().count(), 2, "a draft was left");
    };

    let closed = files.into_iter().chain(["d", history, "user/tester/sessions"]).map(|it| (it, 0));
    for (place, bits) in closed.chain([("d", 0o444), ("d", 0o111)]) {
        let before = mode(sandbox.path(place));
        chmod(sandbox.path(place), bits);
        assert_refused(&format!("cannot export {place}"));
        chmod(sandbox.path(place), before);
    }
    sandbox.write("d/.ignore", "#".repeat(4 << 20));
    assert_refused("its .ignore");
    fs::remove_file(sandbox.path("d/.ignore")).unwrap();
    if cfg!(target_os = "linux") {
        let latin1 = sandbox.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.md"));
        fs::write(&latin1, "Text.").unwrap();
        assert_refused("not UTF-8");
        fs::remove_file(latin1).unwrap();
    }
    // git leaves in place a file whose inode has changed since the index last saw it.
    sandbox.git(&["update-index", "--refresh"]);
    sandbox.git(&["sparse-checkout", "set", "user"]);
    assert!(!sandbox.path("d/a.md").exists());
    assert_refused("sparse");
    sandbox.text(&["export", &archive, "--scope", "user"]);
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_last_export() {
    let sandbox = Sandbox::new(&[("a.md", "A.")]);
    let archive = export(&sandbox, "b.tar", &[]);
    sandbox.write("b.md", "B.");
    for (fault, status) in [("full 1 write", 2), ("kill 2 export", 137), ("kill 1 write", 137)] {
        let mut command = sandbox.command("viking", ".");
        let run = Run::of(command.args(["export", &archive]).env("VIKING_FAULT", fault), b"");
        assert_eq!((run.status, names(&archive)), (status, vec!["a.md".to_owned()]), "{fault}");
    }
}

#[test]
fn a_writer_waits_for_an_export() {
    let sandbox = Sandbox::new(&[("a.md", "[z](z.md)"), ("z.md", "The only copy.")]);
    let mut export = held_export(&sandbox);
    let mut mv = sandbox.command("viking", ".");
    mv.args(["mv", "z.md", "y.md", "--debug"]).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut mv = mv.spawn().unwrap();
    let mut said = BufReader::new(mv.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.contains("waiting for another writer")));
    assert!(export.wait().unwrap().success() && mv.wait().unwrap().success());
    assert_eq!(names(sandbox.path("../b.tar")), ["a.md", "z.md"]);
}

#[test]
fn a_note_that_another_program_moves_is_exported() {
    let sandbox = Sandbox::new(&[("a.md", "A."), ("gone.md", "G."), ("z/z.md", "The only copy.")]);
    let mut export = held_export(&sandbox);
    fs::rename(sandbox.path("z"), sandbox.path("b")).unwrap();
    fs::remove_file(sandbox.path("gone.md")).unwrap();
    assert!(export.wait().unwrap().success());
    assert_eq!(names(sandbox.path("../b.tar")), ["a.md", "b/z.md"]);
    Sandbox::new(&[]).text(&["import", sandbox.path("../b.tar").to_str().unwrap()]);
}

#[test]
fn what_git_ignores_is_exported_only_where_git_cannot_commit_it() {
    let from = Sandbox::new(&[(".gitignore", "user/\nbuild/\n"), ("build/a.md", "A.")]).with_git();
    from.text(&["remember", "viking://~/memories/profile/home", "I live in Quuxhaven."]);
    let memory = "user/tester/memories/profile/home.md";
    let archive = export(&from, "b.tar", &[]);
    assert_eq!(names(&archive), [".gitignore", memory]);
    assert_eq!(mode(&archive), 0o600);

    assert_eq!(from.error(&["export", "b.tar"])["code"], "conflict");
    assert!(!from.path("b.tar").exists());
    from.text(&["export", "build/b.tar"]);

    // The whole store brings its rule along, and a part of it does not.
    from.write(".vikingignore", "!user/\n");
    let part = export(&from, "part.tar", &["--scope", "viking://~/"]);
    for (archive, warns) in [(archive, false), (part, true)] {
        let run = Sandbox::new(&[]).with_git().run(&["import", &archive]).ok();
        assert_eq!(run.stderr.contains(&format!("git ignored {memory}")), warns, "{run:?}");
    }
}

#[test]
fn private_files_stay_private_in_the_archive_and_after_it() {
    let from = Sandbox::new(&["open.md", "own.md", "team.md", "diary/a.md"].map(|it| (it, "T.")));
    let usual = mode(from.path("open.md"));
    let archive = export(&from, "b.tar", &[]);
    assert_eq!(mode(&archive), usual);
    chmod(&archive, 0o640);
    assert_eq!(mode(export(&from, "b.tar", &[])), 0o640);

    for (place, bits) in [("own.md", 0o600), ("team.md", 0o640), ("diary", 0o700), (".", 0o700)] {
        let before = mode(from.path(place));
        chmod(from.path(place), bits);
        chmod(&archive, 0o644);
        assert_eq!(mode(export(&from, "b.tar", &[])), 0o600, "{place}");
        let to = Sandbox::new(&[]);
        to.text(&["import", &archive]);
        if place != "." {
            assert_eq!(mode(to.path(place)) & 0o077, 0, "{place}");
        }
        assert_eq!(mode(to.path("diary/a.md")), if place == "diary" { 0o600 } else { usual });
        assert_eq!(mode(to.path("open.md")), usual);
        chmod(from.path(place), before);
    }
}

#[test]
fn dates_come_back() {
    let from = Sandbox::new(&[("old.md", "Minutes."), ("new.md", "Plans.")]);
    let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1_556_700_000);
    File::open(from.path("old.md")).unwrap().set_modified(then).unwrap();
    let archive = export(&from, "b.tgz", &[]);
    for to in [Sandbox::new(&[]), Sandbox::new(&[("old.md", "Another text.")])] {
        to.text(&["import", &archive, "--overwrite"]);
        assert_eq!(to.path("old.md").metadata().unwrap().modified().unwrap(), then);
        assert_eq!(to.paths(&["find", ".md", "--until", "2020"]), ["old.md"]);
    }
}

#[test]
fn relations_and_origins_are_merged_line_by_line() {
    let store = |other: &str, reason: &str| {
        let store = Sandbox::new(&["a.md", "b.md", "c.md", "d.md"].map(|it| (it, "Text.")));
        store.text(&["link", "a.md", other, "--reason", &format!("Only {reason}")]);
        store.text(&["link", "a.md", "d.md", "--reason", &format!("Both, {reason}")]);
        let origin = |file| format!("{{\"path\":\"{file}\",\"origin\":\"{reason}\"}}\n");
        store.write(".origins.jsonl", origin(other) + &origin("d.md"));
        store
    };
    let (ours, theirs) = (store("b.md", "here"), store("c.md", "there"));
    let archive = export(&theirs, "b.tar", &[]);
    let import = |flags: &[&str]| {
        let mut changes = run(&ours, 0, &[&["import", &archive], flags].concat());
        changes.retain(|change| !change.starts_with("keep"));
        changes
    };
    let field = |file: &str, name: &str| -> Vec<String> {
        let value = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()[name].take();
        ours.read(file).lines().map(|line| value(line).as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(import(&[]), ["update .origins.jsonl", "update .relations.jsonl"]);
    assert_eq!(field(".relations.jsonl", "reason"), ["Only here", "Only there", "Both, here"]);
    assert_eq!(field(".origins.jsonl", "origin"), ["here", "there", "here"]);
    assert_eq!(import(&[]), ["differs .origins.jsonl", "differs .relations.jsonl"]);
    import(&["--overwrite"]);
    assert_eq!(field(".relations.jsonl", "reason"), ["Only here", "Only there", "Both, there"]);
    assert_eq!(field(".origins.jsonl", "origin"), ["here", "there", "there"]);
    assert_eq!(import(&["--overwrite"]), [""; 0]);
}

#[test]
fn an_older_backup_does_not_revive_what_was_forgotten() {
    let store = Sandbox::new(&[]);
    let (home, pet) = ("viking://~/memories/profile/home.md", "viking://~/memories/profile/pet.md");
    store.text(&["remember", home, "I live in Fooport."]);
    store.text(&["remember", home, "I live in Quuxhaven."]);
    store.run_with_input(&["write", home, "--abstract"], "Of Quuxhaven.").ok();
    store.text(&["remember", pet, "My dog is called Biscuit."]);
    let archive = export(&store, "b.tar", &[]);
    store.text(&["forget", home]);
    fs::remove_file(store.path("user/tester/memories/profile/pet.md")).unwrap();

    let mut changes = run(&store, 0, &["import", &archive, "--overwrite"]);
    changes.retain(|change| !change.starts_with("keep"));
    insta::assert_snapshot!(changes.join("\n").replace("user/tester/memories/", ""), @r"
    forgotten .history/profile/home/001-superseded.md
    forgotten profile/.home.md.abstract.md
    forgotten profile/home.md
    create profile/pet.md
    ");
    let text = String::from_utf8(store.files().into_values().flatten().collect()).unwrap();
    assert!(!text.contains("Quuxhaven") && !text.contains("Fooport") && text.contains("Biscuit"));
}

#[test]
fn an_import_that_fails_part_way_changes_nothing() {
    let large = "x".repeat(20 << 20);
    let files = [("a.md", "New."), ("b.bin", &large), ("c.bin", &large), ("z/z.md", "Z.")];
    let from = Sandbox::new(&files);
    let archive = export(&from, "b.tar", &[]);
    let to = Sandbox::new(&[("a.md", "Old."), ("z/z.md", "Mine.")]);
    let before = to.files();
    for (place, bits, restored) in [("z", 0o555, 0o755), ("z/z.md", 0o200, 0o644)] {
        chmod(to.path(place), bits);
        let run = run_unprivileged(&to, &["import", &archive, "--overwrite"]);
        chmod(to.path(place), restored);
        assert!(run.status == 2 && run.stderr.contains("z/z.md"), "{run:?}");
        assert!(to.files() == before, "{place}");
    }
    to.text(&["import", &archive, "--overwrite"]);
    assert!(to.files() == from.files());
}
