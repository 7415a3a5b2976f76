//! Editors, shells and other roots change the same files, and take no lock.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::sandbox::Sandbox;

const LINKED: [(&str, &str); 3] =
    [("a.md", "A.\n"), ("b.md", "[a](a.md)\n"), ("c.md", "[[a]] and [x](A.md)\n")];

fn appender(store: &Sandbox, path: &str) -> File {
    File::options().append(true).open(store.path(path)).unwrap()
}

#[test]
fn a_save_during_a_change_is_kept_and_the_change_is_refused_whole() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("1 draft", &["mv", "a.md", "z.md"], "c.md"),
        ("1 journal", &["mv", "a.md", "z.md"], "b.md"),
        ("2 write", &["mv", "a.md", "z.md"], "c.md"),
        ("1 rename", &["mv", "a.md", "z.md"], "z.md"),
        ("2 remove", &["rm", "a.md", "b.md"], "b.md"),
        ("1 write", &["new", "note", "Plan", "--to", "plan.md"], "plan.md"),
        ("1 write", &["doctor", "--fix"], "c.md"),
    ];
    for (point, args, saved) in cases {
        let store = Sandbox::new(&LINKED);
        let (mut expected, command) = (store.files(), store.hold(point, args));
        store.write(saved, "Typed just now.");
        expected.insert(saved.to_owned(), b"Typed just now.".to_vec());
        let output = command.wait_with_output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2) && error.contains("meanwhile"),
            "{args:?}: {error}"
        );
        assert_eq!(store.files(), expected, "{args:?} at {point}");
    }
}

#[test]
fn appends_from_a_shell_and_from_two_roots_are_all_kept() {
    const LINES: usize = 15;
    let store = Sandbox::new(&[("docs/log.md", "# Log\n")]);
    let append = |flags: &[&str], name: &str| {
        for n in 0..LINES {
            let args = [&["write", "--append"], flags].concat();
            store.run_with_input(&args, format!("- {name} {n}\n")).ok();
        }
    };
    let by_shell = std::thread::scope(|scope| {
        let outer = scope.spawn(|| append(&["docs/log.md"], "outer"));
        let inner = scope.spawn(|| append(&["--root", "docs", "viking://log.md"], "inner"));
        let mut count = 0;
        while !(outer.is_finished() && inner.is_finished()) {
            appender(&store, "docs/log.md").write_all(b"- shell\n").unwrap();
            count += 1;
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        count
    });
    let count = |name| store.read("docs/log.md").matches(&format!("\n- {name}")).count();
    assert_eq!([count("outer"), count("inner"), count("shell")], [LINES, LINES, by_shell]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_holds_a_note_open_goes_on_writing_to_it() {
    let store = Sandbox::new(&LINKED);
    let mut log = appender(&store, "b.md");
    store.text(&["mv", "a.md", "z.md"]);
    log.write_all(b"Later.\n").unwrap();
    assert_eq!(store.read("b.md"), "[a](z.md)\nLater.\n");
}

#[test]
fn a_rewrite_keeps_owner_mode_attributes_and_links() {
    let store = Sandbox::new(&LINKED);
    let (b, c) = (store.path("b.md"), store.path("c.md"));
    fs::hard_link(&c, store.path("../other-name.md")).unwrap();
    fs::set_permissions(&b, fs::Permissions::from_mode(0o660)).unwrap();
    // Only root may give a file away, and not every file system has attributes. What was not set
    // must not appear either.
    _ = std::os::unix::fs::chown(&b, Some(1234), Some(1234));
    _ = xattr::set(&b, "user.tags", b"keep");
    let attributes = || {
        let file = b.metadata().unwrap();
        (file.uid(), file.gid(), file.mode(), xattr::get(&b, "user.tags").ok())
    };
    let before = attributes();
    store.text(&["mv", "a.md", "longer.md"]);
    assert_eq!((store.read("b.md").as_str(), attributes()), ("[a](longer.md)\n", before));
    assert!(store.read("../other-name.md").starts_with("[[longer]]"));
    store.run_with_input(&["write", "c.md"], "Short.\n").ok();
    store.run_with_input(&["write", "c.md", "--append"], "More.\n").ok();
    assert_eq!(store.read("../other-name.md"), "Short.\nMore.\n");
}

#[test]
fn appended_bytes_are_kept_or_refused_and_never_replaced() {
    let store = Sandbox::new(&[("unicode.md", "Café\n")]);
    store.write("latin.md", b"Caf\xe9\n");
    store.run_with_input(&["write", "latin.md", "--append"], b"Cr\xe8me\n").ok();
    assert_eq!(store.files()["latin.md"], b"Caf\xe9\nCr\xe8me\n");
    let refused = store.run_with_input(&["write", "unicode.md", "--append"], b"Cr\xe8me\n");
    assert!(refused.status == 2 && refused.stderr.contains("iconv"), "{refused:?}");
    assert_eq!(store.read("unicode.md"), "Café\n");
}
