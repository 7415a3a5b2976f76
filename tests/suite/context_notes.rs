//! `context` and `search` on notes: an excerpt means what the note meant, and queries as agents send them.

use crate::sandbox::Sandbox;
use crate::search::NOTES;

fn block(note: &str, query: &str, budget: usize) -> String {
    let store = Sandbox::new(&[("n.md", note)]);
    let args = ["context", query, "--min-score", "0", "--budget", &budget.to_string()];
    let block = store.text(&args);
    store.write("n.md", format!("\u{feff}{}", note.replace('\n', "\r\n")));
    assert_eq!(store.text(&args), block, "as Windows saves it");
    block
}

fn padding(count: usize) -> String {
    (0..count)
        .map(|n| format!("Paragraph {n} goes on about nothing much, at its leisure. "))
        .collect()
}

#[test]
fn code_tables_lists_and_headings_stand_as_they_are_written() {
    let body = "## Safe\n\n```make\nclean:\n\trm -rf old \\\n\n\n\tls\n```\n\n## Never on production\n\n\
                ### Wipe\n\n> [!WARNING]\n> No undo.\n\n|Zone|Primary|Standby|\n|-|-|-|\n||wren|[osprey](https://example.org/osprey)|\n\n\
                - [ ] ~~old~~ way\n  - nested\n\nAfter the list.\n";
    let shown = block(&format!("# Purge\n\n<!-- private -->\n\n{body}"), "purge", 400);
    assert_eq!(shown, format!("<viking-context>\n§ n.md:1-29 Purge\n{body}</viking-context>\n"));
}

#[test]
fn a_section_keeps_every_heading_above_it() {
    let note = format!(
        "# Purge\n\n{}\n\n## Never on production\n\n### Disks\n\n#### Wipe\n\nRun shredder.\n",
        padding(12)
    );
    assert!(
        block(&note, "shredder", 100)
            .contains(" Purge > Never on production > Disks > Wipe\nRun shredder.\n")
    );
}

#[test]
fn a_row_of_a_long_table_keeps_its_header() {
    let rows: String =
        (0..200).map(|n| format!("| host{n} | | rack {n} of the hall |\n")).collect();
    let shown = block(
        &format!("# Hosts\n\n| Name | Owner | Place |\n|---|---|---|\n{rows}"),
        "host150",
        70,
    );
    let lines: Vec<&str> = shown.lines().collect();
    assert_eq!(
        lines[2..6],
        [
            "| Name | Owner | Place |",
            "|---|---|---|",
            "[lines 5-154 left out]",
            "| host150 | | rack 150 of the hall |"
        ]
    );
}

#[test]
fn a_part_of_long_code_keeps_its_fences_and_says_what_is_missing() {
    let code: String =
        (0..200).map(|n| format!("copy --from disk{n} \\\n  --to spare\n")).collect();
    let shown = block(&format!("# Copies\n\n```sh\n{code}```\n"), "disk100", 160);
    assert!(
        shown.contains("```sh\n[lines 4-")
            && shown.ends_with(" left out]\n```\n</viking-context>\n"),
        "{shown}"
    );
    assert!(shown.contains("copy --from disk100 \\\n  --to spare\n"), "{shown}");
}

#[test]
fn a_procedure_is_whole_or_says_which_steps_are_missing() {
    let list = |n: usize, text: &str| format!("{n}. {text}\n");
    let sections = |n: usize, text: &str| format!("## Step {n}\n\n{text}\n\n");
    for step in [&list as &dyn Fn(usize, &str) -> String, &sections] {
        let earlier: String =
            (1..6).map(|n| step(n, &format!("Back up shelf {n}. {}", padding(5)))).collect();
        let note = format!("# Runbook\n\n{earlier}{}", step(6, "Drop the ledger table."));
        let whole = block(&note, "drop the ledger", 1000);
        assert!(
            whole.contains("shelf 1.") && whole.contains("Drop the") && !whole.contains("left out"),
            "{whole}"
        );
        let part = block(&note, "drop the ledger", 60);
        assert!(
            part.contains("\n[steps 1-5 of 6 left out: lines 3-") && part.contains("Drop the"),
            "{part}"
        );
    }
}

#[test]
fn an_item_keeps_the_sentence_that_announces_its_list() {
    let items: String =
        (0..90).map(|n| format!("- the command number{n} with its options\n")).collect();
    let shown = block(&format!("# Rules\n\nNever run these:\n\n{items}"), "number70", 60);
    assert!(
        shown.contains("Never run these:\n[lines 5-74 left out]\n- the command number70"),
        "{shown}"
    );
}

#[test]
fn a_long_section_is_cut_to_its_sentences_at_lines_that_read_takes() {
    let note = format!(
        "# Log\n\n{}\n\n{}The vault key lives in drawer nine. {}\n",
        padding(30),
        padding(30),
        padding(30)
    );
    let store = Sandbox::new(&[("n.md", &note)]);
    let entry = store.json(&["context", "vault key", "--budget", "70"])["results"][0].take();
    let text = entry["text"].as_str().unwrap();
    assert!(
        text.starts_with("[lines 3-3 left out]\n… The vault key lives in drawer nine.")
            && text.ends_with('…'),
        "{text}"
    );
    assert!(
        store
            .text(&["read", &format!("n.md:{}-{}", entry["lines"][0], entry["lines"][1])])
            .contains("drawer nine")
    );
}

#[test]
fn a_sentence_of_a_note_is_chosen_by_meaning_and_its_vector_is_kept() {
    let note = format!(
        "# Log\n\n{}Our physician prescribed antibiotics for the infection. {}\n",
        padding(7),
        padding(7)
    );
    let store = Sandbox::new(&[("n.md", &note)]).with_model();
    let args = [
        "context",
        "which medicine did a doctor give, in the log?",
        "--budget",
        "50",
        "--min-score",
        "0",
        "--debug",
    ];
    for embeds in [true, false] {
        let run = store.run(&args).ok();
        assert!(run.stdout.contains("prescribed antibiotics"), "{run:?}");
        assert_eq!(run.stderr.contains("embedding for this query"), embeds);
    }
}

#[test]
fn text_with_no_sentence_marks_is_cut_between_words() {
    let note = format!("{}needle {}", "hay and straw ".repeat(900), "hay and straw ".repeat(900));
    let shown = block(&note, "needle", 160);
    assert!(shown.contains(" needle ") && shown.matches('…').count() == 2, "{shown}");
}

#[test]
fn a_long_file_gives_several_passages() {
    let section = |name: &str| {
        format!(
            "## {name}\n\nThe quota for {name} is fixed.\n\n## After {name}\n\n{}\n\n",
            padding(12)
        )
    };
    let store = Sandbox::new(&[("n.md", &["disks", "mail", "builds"].map(section).concat())]);
    assert_eq!(store.text(&["context", "quota"]).matches("The quota for").count(), 3);
    assert_eq!(store.paths(&["search", "quota"]).len(), 1);
    assert_eq!(store.paths(&["search", "quota", "--per-file", "2"]).len(), 2);
}

#[test]
fn a_query_that_restates_a_title_finds_that_note_first() {
    let title = "How to take smart notes on books";
    let store = Sandbox::new(&[("z.md", &format!("# {title}\n\n{}", padding(200)))]);
    for n in 0..30 {
        store.write(&format!("{n}.md"), format!("# Smart book notes, take {n} of many\n\nSee [[{title}]]: take smart notes on books.\n"));
    }
    for query in [title, "taking smart book notes", "HOW TO TAKE SMART NOTES ON BOOKS?"] {
        assert_eq!(store.paths(&["search", query])[0], "z.md", "{query}");
    }
}

#[test]
fn a_pasted_trace_or_a_page_of_prompt_is_searched_by_its_telling_terms() {
    let store = Sandbox::new(&NOTES);
    store.write(
        "pool.md",
        "# Pool\n\nPoolExhausted means a leaked connection: raise the ceiling.\n",
    );
    let frames = |from: usize| {
        (from..from + 400)
            .map(|n| format!("    at frame{n} (lib/mod{n}.js:{n}:7)\n"))
            .collect::<String>()
    };
    for query in [
        format!("{}PoolExhausted: no connection left\n{}", frames(0), frames(400)),
        format!("{}Why would a connection leak from the pool? {}", padding(90), padding(90)),
    ] {
        for command in ["search", "context"] {
            let found = store.run_with_input(&[command, "-", "--json"], &query).ok().json();
            assert_eq!(found["results"][0]["path"], "pool.md", "{command}");
        }
    }
    assert_eq!(store.run_with_input(&["context", "-"], frames(0)).ok().stdout, "");
}
