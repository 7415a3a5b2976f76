//! Input at and past the stated limits, with memory capped.

use std::fs::File;

use crate::sandbox::{Run, Sandbox};

/// Runs viking in 768 MB. The cap on processor time is no target: it ends a run that has turned
/// quadratic, and would take minutes.
fn capped(store: &Sandbox, args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let script = "ulimit -d 786432 && ulimit -t 60 && exec viking \"$@\"";
    let mut shell = store.command("sh", ".");
    Run::of(
        shell.env("RAYON_NUM_THREADS", "2").args(["-c", script, "sh"]).args(args),
        input.as_ref(),
    )
}

#[track_caller]
fn refused(run: Run, why: &str) {
    assert!(run.status == 2 && run.stderr.contains(why), "{run:?}");
}

#[test]
fn pathological_notes_are_read_like_any_other() {
    let runs = [
        "[",
        "[[a",
        "[a](",
        "[a](<",
        "*a _b ",
        "<",
        "<a ",
        "<!--",
        "`a``",
        "- ",
        "[^a]: ",
        "|a",
        "\\",
        "&a",
        "a",
        "語",
        "a.",
        "viking://a_",
        "password ",
        "## a\n",
        "a|b\n-|\n",
    ];
    let mut notes = runs.map(|run| run.repeat(20_000 / run.len())).to_vec();
    notes.extend([
        "> ".repeat(200_000) + &"a\n".repeat(200_000),
        "_".repeat(400_000) + "a" + &"_".repeat(400_000),
        "![".repeat(5_000) + &"](b.md)".repeat(5_000),
        format!(
            "---\n? {}\n:\n{}---\n",
            "k".repeat(30_000),
            (0..3_000).map(|key| format!(" k{key}: v\n")).collect::<String>()
        ),
    ]);
    let store = Sandbox::new(&[("b.md", "# B\n")]);
    for (at, note) in notes.iter().enumerate() {
        store.write(&format!("n/{at}.md"), format!("{note}\n\nA zebra.\n"));
    }
    let found = capped(&store, &["search", "zebra", "-n", "99", "--fields", "path"], "").ok();
    // An HTML comment that is never closed takes the rest of its note.
    assert_eq!(found.stdout.lines().count(), notes.len() - 1);
    assert_eq!(capped(&store, &["doctor"], "").status, 1);
    capped(&store, &["summarize"], "").ok();
    capped(&store, &["links", "b.md"], "").ok();
    capped(&store, &["context", "-"], "zebra \"a.b c\" 語 ".repeat(200_000)).ok();
}

#[test]
fn headings_past_the_limit_are_text() {
    let store = Sandbox::new(&[("n.md", &("# a\n".repeat(50_000) + "# zebra\n"))]);
    let found = capped(&store, &["search", "zebra", "--fields", "heading,snippet"], "").ok();
    assert_eq!(found.stdout, "a\tzebra\n");
}

#[test]
fn files_past_a_limit_are_skipped_by_name_and_the_rest_is_searched() {
    let store = Sandbox::new(&[("n.md", "A zebra."), ("ruled/n.md", "A zebra.")]);
    File::create(store.path("huge.md")).unwrap().set_len(4 << 30).unwrap();
    File::create(store.path("ruled/.ignore")).unwrap().set_len(4 << 30).unwrap();
    store.write("marks.md", "[".repeat(16_000_000));
    store.write(&("d/".repeat(101) + "n.md"), "A zebra.");
    let run = capped(&store, &["search", "zebra", "--fields", "path"], "").ok();
    assert_eq!(run.stdout, "n.md\n");
    for why in [
        "huge.md: it is 4096 MB",
        "marks.md: it has over 4000000 line ends",
        "ruled: its .ignore is not a regular file of at most 256 KiB",
        "over 100 folders deep",
    ] {
        assert!(run.stderr.contains(why), "{why}: {run:?}");
    }
    refused(capped(&store, &["read", "marks.md"], ""), "raise index.max_file_mb");
    refused(capped(&store, &["commit-session", "huge.md"], ""), "over 256 MB");
    refused(capped(&store, &["eval", "huge.md"], ""), "over 64 MB");
    refused(capped(&store, &["search", "-"], "a".repeat(17 << 20)), "over 16 MB");
    std::fs::rename(store.path("huge.md"), store.path("viking.toml")).unwrap();
    refused(capped(&store, &["ls"], ""), "at most 256 KiB");
}

#[test]
fn frontmatter_past_a_limit_costs_a_warning_and_not_the_body() {
    let aliases: String =
        (1..30).map(|at| format!("k{at}: &k{at} [*k{0}, *k{0}, *k{0}]\n", at - 1)).collect();
    let blocks = [
        (format!("k0: &k0 x\n{aliases}"), "aliases expand to over 256 KiB"),
        (format!("a:\n{}x\n", "- ".repeat(30_000)), "nests deeper than 32 levels"),
        ("a: b\n".repeat(200_000), "over 64 KiB"),
    ];
    for (block, why) in blocks {
        let store = Sandbox::new(&[("n.md", &format!("---\n{block}---\nA zebra.\n"))]);
        let run = capped(&store, &["search", "zebra", "--fields", "path"], "").ok();
        assert!(run.stdout == "n.md\n" && run.stderr.contains(why), "{run:?}");
    }
}

#[test]
fn a_transcript_is_bounded_in_values_depth_faults_and_expansion() {
    let store = Sandbox::new(&[]);
    let commit = |input: &[u8]| capped(&store, &["commit-session", "-", "--id", "chat"], input);
    let turn =
        |more: &str| format!("{{\"role\": \"user\", \"content\": \"Hello.\", \"more\": {more}}}\n");
    // A pasted picture makes a long line of few values.
    assert_eq!(
        commit(turn(&format!("\"{}\"", ",[\\\"".repeat(2 << 20))).as_bytes()).ok().stderr,
        ""
    );
    for (more, why) in [
        (format!("[{}0]", "{\"a\":0},".repeat(2 << 20)), "line 2 has over 1000000 JSON values"),
        ("[".repeat(1 << 19), "recursion limit"),
    ] {
        let run = commit((turn("0") + &turn(&more)).as_bytes()).ok();
        assert!(run.stderr.contains(why) && run.stdout.contains("1 turn"), "{run:?}");
    }
    refused(
        commit("x\n".repeat(20 << 20).as_bytes()),
        "over 100000 faulty lines: line 1 is not valid JSON",
    );

    // A zstd frame with a window of 128 KiB, and blocks that each repeat one byte to fill it.
    let mut bomb = vec![0x28, 0xB5, 0x2F, 0xFD, 0x00, 0x38];
    bomb.extend([0x02, 0x00, 0x10, b' '].repeat(40_000));
    refused(commit(&bomb), "over 256 MB");
}
