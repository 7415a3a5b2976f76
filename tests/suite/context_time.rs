//! Time in `context`: the periods that a question names, facts that changed, and the latest work.

use serde_json::json;

use crate::context_turns::archive;
use crate::hook::Chat;
use crate::sandbox::Sandbox;

fn timeouts() -> Sandbox {
    let store = Sandbox::new(&[]);
    for (id, day, text) in [
        ("a", "2031-03-10", "The gateway timeout is 30 seconds."),
        ("b", "2031-04-02", "We finished the database migration."),
        ("c", "2031-05-07", "The gateway timeout is 45 seconds."),
        ("d", "2031-05-13", "We raised the gateway timeout to 60 seconds, for the reports."),
    ] {
        archive(&store, id, &format!("{day}T10:00:00Z"), &[("user", text)]);
    }
    store
}

fn leader(store: &Sandbox, query: &str, now: &str) -> String {
    let answer = store.json(&["context", query, "--now", now]);
    answer["results"][0]["text"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn the_time_in_a_question_picks_between_statements() {
    let store = timeouts();
    for (query, now, expected) in [
        ("what was the gateway timeout yesterday?", "2031-05-14", "60"),
        ("what was the gateway timeout yesterday?", "2031-05-08", "45"),
        // It is still the 8th there.
        ("what was the gateway timeout yesterday?", "2031-05-08T20:00-08:00", "45"),
        ("what was the gateway timeout last week?", "2031-05-14", "45"),
        ("what was the gateway timeout in March?", "2031-05-14", "30"),
        ("what was the gateway timeout two months ago?", "2031-05-14", "30"),
        ("what was the gateway timeout before the migration?", "2031-05-14", "30"),
    ] {
        assert!(leader(&store, query, now).contains(expected), "{query} at {now}");
    }
    assert!(leader(&store, "gateway timeout yesterday", "2040-01-01").contains("timeout"));
    assert_eq!(store.run(&["context", "timeout", "--now", "soon"]).status, 2);
}

#[test]
fn the_later_statement_leads_and_the_dates_show() {
    let store = timeouts();
    let results = store.json(&["context", "what is the gateway timeout?"])["results"].take();
    assert_eq!(
        (&results[0]["label"], results.as_array().unwrap().len()),
        (&json!("2031-05-13"), 3)
    );
    assert!(
        store.text(&["context", "what is the gateway timeout?", "--budget", "45"]).contains("60")
    );

    let note = |day: &str, port: u32| {
        format!("---\ndate: {day}\n---\n# Port\n\nThe admin port is {port}.\n")
    };
    let notes =
        Sandbox::new(&[("a.md", &note("2031-01-05", 81)), ("b.md", &note("2031-04-05", 82))]);
    assert!(
        notes
            .text(&["context", "admin port"])
            .starts_with("<viking-context>\n§ b.md:4-6 Port (2031-04-05)\n")
    );
    assert_eq!(notes.paths(&["search", "admin port last month", "--now", "2031-05-14"])[0], "b.md");
}

#[test]
fn a_question_about_a_period_alone_gets_what_happened_in_it() {
    let store = timeouts();
    store.write("journal/2031-05-06.md", "Planted the beans.\n");
    let paths = store.paths(&["context", "what did we do last week?", "--now", "2031-05-14"]);
    assert_eq!(paths, ["user/tester/sessions/2031-05/c.md", "journal/2031-05-06.md"]);
}

#[test]
fn an_archive_with_no_dates_is_still_quoted() {
    let store = Sandbox::new(&[(
        "c.md",
        "---\ntype: session\n---\n### 1. user\n\n> The gateway timeout is long.\n",
    )]);
    assert!(
        store
            .text(&["context", "the gateway timeout last week"])
            .contains("§ c.md:4-6\nuser: The gateway")
    );
}

const GOAL: &str = "Add retries to the webhook sender.";
const CLOSING: &str = "Let me run the tests. The sender retries three times with backoff.\n\n\
                       Remaining:\n- Document the dead letter queue.";

#[test]
fn where_we_left_off_is_the_latest_work_on_this_branch() {
    let store = Sandbox::new(&[]).with_git();
    store.git(&["checkout", "-q", "-b", "retries"]);
    let turns =
        [("user", GOAL), ("tool", "cargo test"), ("assistant", CLOSING), ("user", "thanks")];
    archive(&store, "older", "2131-05-01T10:00:00Z", &[("user", "Rename the webhook module.")]);
    archive(&store, "newer", "2131-05-03T10:00:00Z", &turns);
    // A transcript that names its branch is believed.
    let elsewhere = json!({"type": "user", "gitBranch": "themes", "timestamp": "2131-05-09T10:00:00Z",
                           "message": {"role": "user", "content": "Build a dark theme."}});
    store.run_with_input(&["commit-session", "--id", "theme", "-"], elsewhere.to_string()).ok();

    for query in ["Where did we leave off?", "what were we working on"] {
        assert_eq!(
            store.json(&["context", query])["results"][0]["text"],
            "The latest work, on the branch retries\nGoal: Add retries to the webhook sender.\n\
             Done: The sender retries three times with backoff.\nOpen: Document the dead letter queue."
        );
    }
    store.git(&["checkout", "-q", "-b", "themes"]);
    assert!(
        store
            .text(&["context", "where were we?"])
            .contains("Open: Not answered: Build a dark theme.")
    );
    assert_eq!(Sandbox::new(&[]).text(&["context", "where were we?"]), "");
}

#[test]
fn a_new_conversation_starts_with_the_latest_work_of_its_branch() {
    let store = Sandbox::new(&[("a.md", "# A\n")]).with_git();
    store.git(&["checkout", "-q", "-b", "retries"]);
    Chat::new(&store, "first").exchange(GOAL, CLOSING);
    let start = Chat::new(&store, "second").start("startup");
    assert!(
        start.contains(&format!("Goal: {GOAL}")) && start.contains("Open: Document"),
        "{start}"
    );
    assert!(!Chat::new(&store, "first").start("resume").contains("Goal:"));
    store.git(&["checkout", "-q", "-b", "themes"]);
    assert!(!Chat::new(&store, "third").start("startup").contains("Goal:"));
}
