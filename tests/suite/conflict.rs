//! A merge that stopped at a conflict: no command serves one side as if it were settled.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const MARK: &str = "unresolved merge conflict";
const EDITOR: &str = "user/me/memories/preferences/editor.md";

/// A store in which two branches have each put their own day in place of `DAY`.
fn mid_merge(files: &[(&str, &str)]) -> Sandbox {
    let store = Sandbox::new(&[]).with_var("VIKING_USER", "me").with_git();
    let save = |day: &str| {
        files.iter().for_each(|(path, text)| store.write(path, text.replace("DAY", day)));
        store.commit();
    };
    save("Monday");
    store.git(&["branch", "other"]);
    save("Tuesday");
    store.git(&["checkout", "-q", "other"]);
    save("Friday");
    assert_eq!(Run::of(store.command("git", ".").args(["merge", "main"]), b"").status, 1);
    store
}

fn injected(store: &Sandbox, event: &str) -> String {
    let event = json!({ "hook_event_name": event, "prompt": "which editor for deploys?" });
    store.run_with_input(&["hook", "--deadline", "60000"], event.to_string()).ok().stdout
}

#[test]
fn context_shows_both_sides_under_a_warning() {
    let store = mid_merge(&[("d.md", "# Deploys\n\nDeploys go out on DAY.\n")]);
    insta::assert_snapshot!(store.text(&["context", "deploys"]), @r"
    <viking-context>
    § d.md:1-7 [unresolved merge conflict at lines 3-7] Deploys
    <<<<<<< HEAD
    Deploys go out on Friday.
    =======
    Deploys go out on Tuesday.
    >>>>>>> main
    </viking-context>
    ");
    assert_eq!(store.json(&["search", "tuesday"])["results"][0]["conflict"], json!([3, 7]));

    store.write("d.md", "# Deploys\n\nDeploys go out on Friday.\n");
    let settled = store.json(&["search", "deploys"]);
    assert_eq!(settled["results"][0]["snippet"], "Deploys go out on Friday.");
    assert_eq!(settled["results"][0].get("conflict"), None);
}

#[test]
fn wherever_the_conflict_is_every_answer_says_so() {
    let notes = [
        "# Deploys\n\nDeploys go out on DAY.\n",
        "# Deploys on DAY\n\nSee the calendar for deploys.\n",
        "---\ndescription: Deploys go out on DAY\n---\n# Deploys\n\nAll about deploys.\n",
        "\u{feff}# Deploys\r\n\r\n- first\r\n- deploys go out on DAY\r\n- last\r\n",
        "# Deploys\n\n```ini\nretries = 3\ndeploys = DAY\n```\n",
    ];
    for note in notes {
        let store = mid_merge(&[("docs/d.md", note)]);
        let commands: [&[&str]; 7] = [
            &["search", "deploys"],
            &["context", "deploys"],
            &["abstract", "docs/d.md"],
            &["overview", "docs/d.md"],
            &["overview", "docs"],
            &["ls", "docs"],
            &["find", "d.md"],
        ];
        for args in commands {
            let text = store.text(args);
            assert!(text.contains(MARK), "{args:?} on {note:?}: {text}");
        }
        let folder = store.text(&["abstract", "docs"]);
        assert!(folder.contains(MARK) || !folder.contains("day"), "{folder}");
    }
}

#[test]
fn a_line_of_one_side_is_read_with_the_other() {
    let store =
        mid_merge(&[("d.md", "# Deploys\n\nDeploys go out on DAY.\n\n## Undo\n\nRewind.\n")]);
    let run = store.run(&["read", "d.md:4", "--json"]).ok();
    let reading = run.json()["results"][0].take();
    assert_eq!([&reading["lines"], &reading["conflict"]], [&json!([3, 7]); 2]);
    assert!(run.stderr.contains(MARK), "{run:?}");
    let apart = store.run(&["read", "d.md#Undo"]).ok();
    assert_eq!((apart.stdout.as_str(), apart.stderr.as_str()), ("## Undo\n\nRewind.\n", ""));
}

#[test]
fn a_memory_is_marked_in_recall_the_profile_and_the_hook() {
    let memories = [
        "---\ncategory: preferences\n---\nMy editor for deploys is DAY.\n",
        "---\ncategory: preferences\nsource: DAY\n---\nMy editor for deploys is DAY.\n",
        "---\nsource: DAY\n---\nMy editor for deploys is helix.\n",
    ];
    for memory in memories {
        let store = mid_merge(&[(EDITOR, memory)]);
        let answers = [
            store.text(&["recall", "--fields", "text"]),
            store.text(&["context", "--profile"]),
            injected(&store, "SessionStart"),
            injected(&store, "UserPromptSubmit"),
        ];
        for answer in answers {
            assert!(answer.contains(MARK), "{memory:?}: {answer}");
            assert_eq!(answer.contains("Friday"), answer.contains("Tuesday"), "{answer}");
        }
    }
}

#[test]
fn a_note_that_shows_what_a_conflict_looks_like_has_none() {
    let guide = "# Merging\n\nA merge may leave this:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```\n";
    let store = mid_merge(&[("guide.md", guide), ("d.md", "DAY\n")]);
    for command in ["search", "context"] {
        let text = store.text(&[command, "merging"]);
        assert!(text.contains("guide.md") && !text.contains(MARK), "{text}");
    }
    assert_eq!(store.run(&["read", "guide.md"]).stderr, "");
}
