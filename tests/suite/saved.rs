//! Files as people really save them give the same result as clean ones.

use crate::sandbox::Sandbox;

const NOTE: &str = "---\ntitle: Deploys\ntags: [ops]\n---\nWe deploy on Friday. See [[other]].\n\n## Rolling back\n\n```sh\n# zebra\n```\n[More](other.md)\n";

#[test]
fn every_line_ending_reads_alike_and_survives_an_edit() {
    let session = |ending: &str| {
        let saved = |text: &str| text.replace('\n', ending);
        let store = Sandbox::new(&[
            ("n.md", &saved(NOTE)),
            ("other.md", "# Other\n"),
            ("a.txt", "A zebra.\n"),
            ("viking.toml", &saved("format = 1\n[index]\ninclude = [\"*.txt\"]\n")),
        ]);
        let commands: [&[&str]; 7] = [
            &["search", "zebra", "--tag", "ops"],
            &["search", "zebra", "--fields", "path"],
            &["overview", "n.md"],
            &["grep", "-C1", "zebra"],
            &["read", "n.md", "--section", "Rolling back"],
            &["links", "n.md"],
            &["mv", "other.md", "moved.md"],
        ];
        let printed = commands.map(|command| store.text(command));
        assert_eq!(store.read("n.md"), saved(&NOTE.replace("other", "moved")));
        printed
    };
    let clean = session("\n");
    assert!(clean[0].contains("n.md:7-12") && clean[3].contains("n.md:10:"), "{clean:?}");
    assert_eq!(session("\r\n"), clean);
    assert_eq!(session("\r"), clean);
}

#[test]
fn a_memory_has_one_name_in_either_unicode_form() {
    let [composed, decomposed] = ["café", "cafe\u{301}"].map(|word| {
        let said = format!("I prefer tabs in the {word} code.");
        let store = Sandbox::new(&[]);
        store.paths(&["remember", "--category", "preferences", &said])
    });
    assert_eq!((composed.len(), &composed), (1, &decomposed));
}

#[test]
fn a_pasted_setting_is_refused_for_the_character_at_fault() {
    for (text, character) in
        [("format\u{a0}= 1", "U+00A0"), ("[index]\nlanguage = “french”", "U+201C")]
    {
        let error = Sandbox::new(&[("viking.toml", text)]).error(&["ls"]);
        assert!(error["hint"].as_str().unwrap().contains(character), "{error}");
    }
}

#[test]
fn a_word_with_a_bracketed_letter_is_found_whole() {
    let store = Sandbox::new(&[
        ("tar.md", "- E[x]tract an archive:\n"),
        ("zip.md", "- Make an archive:\n"),
    ]);
    assert_eq!(store.paths(&["search", "extracting"]), ["tar.md"]);
}

#[test]
fn an_eval_case_is_never_scored_as_something_else() {
    let store = Sandbox::new(&[("n.md", "A zebra.")]);
    for (case, why) in [
        (r#"{"query": "zebra", "relevent": ["n.md"]}"#, "`relevent` is not read"),
        (r#"{"query": "zebra", "expected_paths": ["n.md"]}"#, "`expected_paths` is not read"),
        (r#"{"query": " ", "relevant": ["n.md"]}"#, "its query is empty"),
    ] {
        let run = store.run_with_input(&["eval", "-", "--mode", "keyword"], case);
        assert!(run.status == 2 && run.stderr.contains(why), "{run:?}");
    }
    let case =
        r#"{"id": 7, "query": "zebra", "relevant": "n.md", "evidence": "", "answer": "Yes"}"#;
    let scores =
        store.run_with_input(&["eval", "-", "--mode", "keyword", "--json"], case).ok().stdout;
    assert!(scores.contains("ndcg") && !scores.contains("evidence_recall"), "{scores}");
}
