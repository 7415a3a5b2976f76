//! Each turn is archived once, whatever people, git and other writers do meanwhile, and an archive
//! is as private as its transcript.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::hook::{Chat, PERSONAL};
use crate::sandbox::Sandbox;
use crate::session::{ARCHIVE, column, commit, everything, transcript};

/// A transcript with no times, in which the user and the assistant take turns.
fn untimed(said: &[&str]) -> String {
    let roles = ["user", "assistant"].into_iter().cycle();
    said.iter()
        .zip(roles)
        .map(|(text, role)| format!("{}\n", json!({"role": role, "content": text})))
        .collect()
}

#[track_caller]
fn tell(sandbox: &Sandbox, said: &[&str]) -> Value {
    commit(sandbox, &["--id", "chat"], &transcript("2031-05-03", said))["session"].take()
}

/// The turns of the conversation `chat`, but for the stock reply.
#[track_caller]
fn turns(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let mut all = column(&sandbox.json(&[flags, &["session", "show", "chat"]].concat()), "text");
    all.retain(|text| text != "Understood.");
    all
}

/// Deletes a turn from an archive, as a person would.
fn remove_turn(sandbox: &Sandbox, path: &str, number: u32) {
    let text = sandbox.read(path);
    let start = text.find(&format!("\n### {number}. ")).unwrap();
    let end = text[start + 1..].find("\n### ").map_or(text.len(), |at| start + 1 + at);
    sandbox.write(path, [&text[..start], &text[end..]].concat());
}

fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    assert!(sandbox.read(path).contains(old));
    sandbox.write(path, sandbox.read(path).replace(old, new));
}

/// Makes an archive what the first release would have written.
fn as_first_release(sandbox: &Sandbox, path: &str) {
    let text = sandbox.read(path);
    sandbox.write(
        path,
        text.split_inclusive('\n').filter(|it| !it.starts_with("captured:")).collect::<String>(),
    );
    fs::remove_dir_all(sandbox.path(path).ancestors().nth(2).unwrap().join(".turns")).unwrap();
}

fn personal_archive(sandbox: &Sandbox) -> String {
    format!("{PERSONAL}/{}", sandbox.paths(&["--personal", "session", "list"])[0])
}

#[test]
fn a_new_turn_is_kept_even_if_it_repeats_earlier_words() {
    let sandbox = Sandbox::new(&[]);
    let parts =
        [["yes", "Noted."], ["Ship it.", "Noted."], ["yes", "Shipped."], ["Ship it.", "Noted."]];
    for part in parts {
        let added =
            || commit(&sandbox, &["--id", "chat"], &untimed(&part))["session"]["new_turns"].take();
        assert_eq!([added(), added()], [2, 0], "{part:?}");
    }
    assert_eq!(turns(&sandbox, &[]), parts.concat());
}

#[test]
fn an_edited_or_removed_turn_never_returns() {
    let said = [
        "The gate code is 7731.",
        "Who has a key?",
        "Ask the porter.",
        "The safe opens with 9140.",
        "Thanks.",
    ];
    for is_old in [false, true] {
        let sandbox = Sandbox::new(&[]);
        tell(&sandbox, &said[..4]);
        if is_old {
            as_first_release(&sandbox, ARCHIVE);
        }
        replace(&sandbox, ARCHIVE, "7731", "private");
        [3, 7, 8].into_iter().for_each(|number| remove_turn(&sandbox, ARCHIVE, number));
        assert_eq!(tell(&sandbox, &said[..4])["status"], "unchanged");
        assert_eq!(tell(&sandbox, &said)["new_turns"], 2);
        assert_eq!(tell(&sandbox, &said[..2])["status"], "unchanged");
        assert_eq!(turns(&sandbox, &[]), ["The gate code is private.", said[2], said[4]]);
        let archive = sandbox.read(ARCHIVE);
        assert!(archive.contains("### 9. user") && !archive.contains("9140"), "{archive}");
    }
}

#[test]
fn a_turn_that_the_first_release_left_unredacted_is_not_archived_again() {
    let (sandbox, secret) = (Sandbox::new(&[]), "My password is hunter2x9.");
    tell(&sandbox, &["Hello."]);
    as_first_release(&sandbox, ARCHIVE);
    replace(&sandbox, ARCHIVE, "Hello.", secret);
    let done = commit(&sandbox, &["--id", "chat"], &transcript("2031-05-03", &[secret, "Bye."]));
    assert_eq!((&done["redacted"], &done["session"]["new_turns"]), (&json!(1), &json!(2)));
}

#[test]
fn a_transcript_with_no_id_finds_its_edited_archive() {
    let sandbox = Sandbox::new(&[]);
    let path =
        commit(&sandbox, &[], &untimed(&["The code is 7731.", "Noted."]))["session"]["path"].take();
    replace(&sandbox, path.as_str().unwrap(), "7731", "gone");
    let longer = commit(&sandbox, &[], &untimed(&["The code is 7731.", "Noted.", "Bye."]));
    assert_eq!((&longer["session"]["path"], &longer["session"]["new_turns"]), (&path, &json!(1)));
}

#[test]
fn an_archive_is_found_wherever_it_is_moved() {
    for (is_old, to) in [false, true]
        .into_iter()
        .flat_map(|it| [(it, "user/tester/sessions/tabs.md"), (it, "notes/tabs.md")])
    {
        let sandbox = Sandbox::new(&[]);
        tell(&sandbox, &["I prefer tabs."]);
        if is_old {
            as_first_release(&sandbox, ARCHIVE);
            // The first release noted its progress under a hash of the archive's address.
            let name = &<sha2::Sha256 as sha2::Digest>::digest(ARCHIVE)[..8];
            let name: String = name.iter().map(|byte| format!("{byte:02x}")).collect();
            fs::remove_dir_all(sandbox.path(".viking-local/extracted")).unwrap();
            sandbox.write(&format!(".viking-local/extracted/{name}"), "2\n");
        }
        fs::remove_file(sandbox.path(&sandbox.paths(&["recall"])[0])).unwrap();
        sandbox.write(to, sandbox.read(ARCHIVE));
        fs::remove_file(sandbox.path(ARCHIVE)).unwrap();
        let done = tell(&sandbox, &["I prefer tabs.", "Thanks."]);
        assert_eq!((&done["path"], &done["new_turns"]), (&json!(to), &json!(2)));
        assert_eq!(sandbox.paths(&["session", "list"]), [to]);
        assert_eq!(sandbox.paths(&["recall"]), [""; 0], "its first turn was extracted again");
    }
}

#[test]
fn an_archive_that_was_put_elsewhere_goes_on_there() {
    let sandbox = Sandbox::new(&[]);
    sandbox.text(&["session", "new", "--id", "chat"]);
    sandbox.text(&["session", "append", "chat", "One."]);
    sandbox.text(&["commit-session", "--id", "chat", "--to", "notes"]);
    sandbox.text(&["mv", "notes/chat.md", "talks/first.md"]);
    sandbox.text(&["session", "append", "chat", "One."]);
    let done = sandbox.json(&["commit-session", "--id", "chat", "--to", "notes"]);
    assert_eq!(done["session"]["path"], "talks/first.md");
    assert_eq!(turns(&sandbox, &[]), ["One.", "One."]);
    for status in ["created", "unchanged"] {
        let copy =
            sandbox.json(&["commit-session", "--id", "chat", "--to", "copies"])["session"].take();
        assert_eq!((&copy["status"], &copy["turns"]), (&json!(status), &json!(2)));
    }
}

#[test]
fn a_reopened_conversation_leaves_later_edits_alone() {
    let sandbox = Sandbox::new(&[]);
    tell(&sandbox, &["The code is 7731.", "And the key?"]);
    sandbox.text(&["session", "append", "chat", "Bye."]);
    replace(&sandbox, ARCHIVE, "7731", "gone");
    remove_turn(&sandbox, ARCHIVE, 3);
    assert_eq!(turns(&sandbox, &[]), ["The code is gone.", "Bye."]);
    sandbox.text(&["commit-session", "--id", "chat"]);
    assert_eq!(turns(&sandbox, &[]), ["The code is gone.", "Bye."]);
    assert!(!everything(&sandbox).contains("7731"));
}

#[test]
fn a_conversation_that_the_first_release_reopened_is_committed_once() {
    let sandbox = Sandbox::new(&[]);
    tell(&sandbox, &["The code is 7731."]);
    as_first_release(&sandbox, ARCHIVE);
    let open = sandbox.read(ARCHIVE) + "\n### 3. user, 2031-05-04 09:00\n\n> Bye.\n";
    sandbox.write(".viking-local/sessions/tester/chat.md", open);
    replace(&sandbox, ARCHIVE, "7731", "(removed)");
    assert_eq!(sandbox.json(&["commit-session", "--id", "chat"])["session"]["new_turns"], 1);
    assert_eq!(turns(&sandbox, &[]), ["The code is (removed).", "Bye."]);
}

#[test]
fn a_backup_knows_which_turns_were_removed() {
    let (sandbox, restored) = (Sandbox::new(&[]), Sandbox::new(&[]));
    tell(&sandbox, &["The code is 7731."]);
    [1, 2].into_iter().for_each(|number| remove_turn(&sandbox, ARCHIVE, number));
    sandbox.text(&["export", "../all.tar"]);
    restored.text(&["import", sandbox.path("../all.tar").to_str().unwrap()]);
    tell(&restored, &["The code is 7731.", "Bye."]);
    assert_eq!(turns(&restored, &[]), ["Bye."]);
}

#[test]
fn an_archive_keeps_what_a_person_added_and_how_it_was_saved() {
    let sandbox = Sandbox::new(&[]);
    tell(&sandbox, &["Why is the build slow?"]);
    replace(
        &sandbox,
        ARCHIVE,
        "title: \"Why is the build slow?\"\n",
        "Title: Builds # mine\nsee:\n  - a\n",
    );
    replace(&sandbox, ARCHIVE, "## Conversation", "My own note.\n\n## Conversation");
    let saved = format!("\u{feff}{}", sandbox.read(ARCHIVE).replace('\n', "\r\n"));
    sandbox.write(ARCHIVE, [saved.as_bytes(), b"\r\nCaf\xe9."].concat());
    assert_eq!(tell(&sandbox, &["Why is the build slow?", "And the tests?"])["new_turns"], 2);
    let bytes = fs::read(sandbox.path(ARCHIVE)).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(bytes.windows(5).any(|it| it == b"Caf\xe9.") && text.starts_with('\u{feff}'));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    for part in [
        "Title: Builds # mine\r\nsee:\r\n  - a\r\n",
        "My own note.",
        "turns: 4",
        "> And the tests?",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn turns_that_git_takes_back_are_new_again() {
    let sandbox = Sandbox::new(&[]);
    tell(&sandbox, &["One."]);
    let sandbox = sandbox.with_git();
    for undo in [&["reset", "-q", "--hard"][..], &["checkout", "-q", "--", ARCHIVE]] {
        tell(&sandbox, &["One.", "Two."]);
        sandbox.git(undo);
        tell(&sandbox, &["One.", "Two."]);
        assert_eq!(turns(&sandbox, &[]), ["One.", "Two."]);
    }
}

/// A store in the middle of a merge or a rebase.
fn in_conflict(operation: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[("a.md", "One.\n")]);
    tell(&sandbox, &["Before."]);
    let sandbox = sandbox.with_git();
    for (branch, text) in [("other", "Two.\n"), ("mine", "Three.\n")] {
        sandbox.git(&["checkout", "-qb", branch, "main"]);
        sandbox.write("a.md", text);
        sandbox.commit();
    }
    assert!(
        !sandbox.command("git", ".").args([operation, "other"]).output().unwrap().status.success()
    );
    sandbox
}

#[test]
fn an_abort_never_takes_the_only_copy_of_a_turn() {
    for operation in ["merge", "rebase"] {
        let sandbox = in_conflict(operation);
        commit(&sandbox, &["--id", "chat"], &untimed(&["Piped."]));
        sandbox.text(&["session", "append", "chat", "Appended."]);
        sandbox.text(&["commit-session", "--id", "chat"]);
        assert_eq!(column(&sandbox.json(&["session", "list"]), "status"), ["archived"]);
        sandbox.git(&["add", "-A"]);
        sandbox.git(&[operation, "--abort"]);
        assert!(!sandbox.read(ARCHIVE).contains("Piped."));
        assert_eq!(column(&sandbox.json(&["session", "list"]), "status"), ["open"]);
        sandbox.text(&["commit-session", "--id", "chat"]);
        assert_eq!(column(&sandbox.json(&["session", "list"]), "status"), ["archived"]);
        assert_eq!(turns(&sandbox, &[]), ["Before.", "Piped.", "Appended."]);
        assert!(!sandbox.path(".viking-local/held/tester/chat.jsonl").exists());
    }
}

#[test]
fn a_git_commit_in_the_middle_of_a_merge_is_refused_and_can_be_made_later() {
    let sandbox = in_conflict("merge");
    let before = (sandbox.files(), sandbox.git(&["status", "--porcelain"]));
    let args = ["commit-session", "-", "--id", "late", "--git-commit"];
    let run = sandbox.run_with_input(&args, untimed(&["Never deploy on Fridays."]));
    assert!(run.status == 2 && run.stderr.contains("--id late"), "{run:?}");
    assert!(before == (sandbox.files(), sandbox.git(&["status", "--porcelain"])));
    sandbox.git(&["merge", "--abort"]);
    let done = sandbox.json(&["commit-session", "--id", "late", "--git-commit"]);
    assert_eq!(
        (column(&done, "action"), done["commit"].is_string()),
        (vec!["create".to_owned()], true)
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn an_archive_with_a_conflict_is_left_as_it_is_and_the_new_turn_waits() {
    let sandbox = Sandbox::new(&[]);
    tell(&sandbox, &["One."]);
    let settled = sandbox.read(ARCHIVE);
    replace(
        &sandbox,
        ARCHIVE,
        "turns: 2\n",
        "<<<<<<< HEAD\nturns: 2\n=======\nturns: 3\n>>>>>>> other\n",
    );
    let before = sandbox.files();
    let run = sandbox.run_with_input(&["commit-session", "-", "--id", "chat"], untimed(&["Two."]));
    assert!(
        run.status == 2 && run.stderr.contains("merge conflict") && sandbox.files() == before,
        "{run:?}"
    );
    sandbox.write(ARCHIVE, settled);
    sandbox.text(&["commit-session", "--id", "chat"]);
    assert!(sandbox.read(ARCHIVE).ends_with("> Two.\n"));
}

#[test]
fn no_git_commit_fails_for_being_second() {
    let sandbox = &Sandbox::new(&[("a.md", "A.")]).with_git();
    std::thread::scope(|scope| {
        for id in (0..8).map(|id| format!("s{id}")) {
            scope.spawn(move || commit(sandbox, &["--id", &id, "--git-commit"], &untimed(&[&id])));
        }
    });
    assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD"]), "9\n");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_hook_brings_back_nothing_that_was_edited_removed_or_deleted() {
    for is_old in [false, true] {
        let sandbox = Sandbox::new(&[]);
        let chat = Chat::new(&sandbox, "chat");
        chat.exchange("What is the code?", "It is 7731.");
        chat.exchange("yes", "The safe has 9140.");
        let archive = personal_archive(&sandbox);
        if is_old {
            as_first_release(&sandbox, &archive);
            let path = format!("{PERSONAL}/.viking-local/hooks/chat/progress.json");
            let mut progress: Value = serde_json::from_str(&sandbox.read(&path)).unwrap();
            progress
                .as_object_mut()
                .unwrap()
                .retain(|key, _| !["modified", "captured", "finished"].contains(&&**key));
            sandbox.write(&path, progress.to_string());
        }
        replace(&sandbox, &archive, "7731", "gone");
        remove_turn(&sandbox, &archive, 4);
        chat.exchange("yes", "Understood.");
        assert_eq!(
            turns(&sandbox, &["--personal"]),
            ["What is the code?", "It is gone.", "yes", "yes"]
        );

        fs::remove_dir_all(sandbox.path(&format!("{PERSONAL}/user"))).unwrap();
        chat.exchange("Later.", "Understood.");
        chat.exchange("Last.", "Understood.");
        assert_eq!(turns(&sandbox, &["--personal"]), ["Later.", "Last."]);
    }
}

#[test]
fn a_hook_follows_a_transcript_that_is_rewritten_or_replaced() {
    let sandbox = Sandbox::new(&[]);
    let chat = Chat::new(&sandbox, "chat");
    chat.exchange("go on", "Understood.");
    // As long as it was, with the same words in it.
    fs::remove_file(chat.transcript()).unwrap();
    chat.exchange("go on", "Understood.");
    chat.say("user", "Unreported.");
    let next = sandbox.home().join("next.jsonl");
    fs::write(&next, untimed(&["Elsewhere."])).unwrap();
    chat.send("Stop", json!({ "transcript_path": next }));
    sandbox.text(&["hook", "--retry"]);
    assert_eq!(turns(&sandbox, &["--personal"]), ["go on", "go on", "Unreported.", "Elsewhere."]);
}

#[test]
fn a_hook_archives_again_what_a_reset_took_back() {
    let sandbox = Sandbox::new(&[]);
    let chat = Chat::shared(&sandbox, "chat");
    chat.exchange("One.", "Understood.");
    sandbox.git(&["init", "-q"]);
    sandbox.commit();
    chat.exchange("Two.", "Understood.");
    sandbox.git(&["reset", "-q", "--hard"]);
    chat.exchange("Three.", "Understood.");
    assert_eq!(turns(&sandbox, &[]), ["One.", "Two.", "Three."]);
}

#[test]
fn a_hook_does_not_wait_for_a_writer_and_loses_nothing() {
    let sandbox = Sandbox::new(&[]);
    let chat = Chat::new(&sandbox, "chat");
    chat.exchange("One.", "Understood.");
    let lock = File::open(sandbox.path(&format!("{PERSONAL}/.viking-local/lock"))).unwrap();
    lock.lock().unwrap();
    chat.say("user", "Two.");
    let event = json!({"hook_event_name": "Stop", "session_id": "chat", "transcript_path": chat.transcript()});
    let run = sandbox.run_with_input(&["hook", "--deadline", "60000"], event.to_string()).ok();
    assert_eq!(
        (run.stderr.as_str(), turns(&sandbox, &["--personal"])),
        ("", vec!["One.".to_owned()])
    );
    drop(lock);
    sandbox.text(&["hook", "--retry"]);
    assert_eq!(turns(&sandbox, &["--personal"]), ["One.", "Two."]);
}

/// The files below `folder` that have `word` and that others could read if they got to them.
fn open_files_with(sandbox: &Sandbox, folder: &str, word: &str) -> Vec<String> {
    let files = walkdir::WalkDir::new(sandbox.path(folder)).into_iter().map(Result::unwrap);
    let holding: Vec<_> = files
        .filter(|it| fs::read_to_string(it.path()).is_ok_and(|it| it.contains(word)))
        .collect();
    assert!(!holding.is_empty(), "no file has {word}");
    let open =
        holding.into_iter().filter(|it| it.metadata().unwrap().permissions().mode() & 0o077 != 0);
    open.map(|file| file.path().display().to_string()).collect()
}

#[test]
fn what_only_its_owner_could_read_stays_so() {
    for line in [
        "viking commit-session ../t.jsonl --id chat",
        "viking commit-session - --id chat < ../t.jsonl",
    ] {
        let sandbox =
            Sandbox::new(&[("../t.jsonl", &transcript("2031-05-03", &["I live in Zarnholm."]))]);
        sandbox.text(&["init"]);
        fs::set_permissions(sandbox.path("../t.jsonl"), Permissions::from_mode(0o600)).unwrap();
        let script =
            format!("umask 022; {line} --extractor none && viking commit-session --id chat");
        assert!(
            sandbox.command("sh", ".").args(["-c", &script]).output().unwrap().status.success()
        );
        sandbox.text(&["remember", &sandbox.paths(&["recall"])[0], "I live in Bergen."]);
        assert_eq!(open_files_with(&sandbox, ".", "Zarnholm"), [""; 0]);
    }
}

#[test]
fn the_hooks_own_records_are_its_owners_alone() {
    let sandbox = Sandbox::new(&[]);
    let chat = Chat::shared(&sandbox, "chat");
    chat.send(
        "UserPromptSubmit",
        json!({ "transcript_path": null, "prompt": "Where is Zarnholm?" }),
    );
    assert_eq!(open_files_with(&sandbox, PERSONAL, "\""), [""; 0]);
}

#[test]
fn what_git_ignores_stays_out_of_git() {
    let said = transcript("2031-05-03", &["I live in Zarnholm.", "Always use pnpm, never zarnpm."]);
    let sandbox = Sandbox::new(&[(".gitignore", "logs/\n"), ("logs/t.jsonl", &said)]);
    sandbox.text(&["init"]);
    sandbox.text(&["remember", "--category", "preferences", "Always use pnpm."]);
    let sandbox = sandbox.with_git();
    assert_eq!(
        column(&sandbox.json(&["commit-session", "logs/t.jsonl", "--id", "chat"]), "action"),
        ["create", "pending"]
    );
    sandbox.commit();
    assert!(!sandbox.git(&["show"]).to_lowercase().contains("zarn"));
    assert_eq!(sandbox.paths(&["search", "Zarnholm"]).len(), 2);
    sandbox.text(&["forget", &sandbox.paths(&["recall", "--term", "Zarnholm"])[0]]);
    assert!(!everything(&sandbox).contains("live-zarnholm"));
}

#[test]
fn a_secret_in_an_id_or_a_project_reaches_no_file_or_commit() {
    let sandbox = Sandbox::new(&[]).with_git();
    let key = ["ghp", "_", &"a1B2c3".repeat(6)].concat();
    let said = transcript("2031-05-03", &["We decided to use Postgres for billing."]);
    let done = commit(&sandbox, &["--id", &key, "--project", &key, "--git-commit"], &said);
    assert_eq!(column(&done, "action"), ["create"]);
    sandbox.text(&["session", "append", &key, "Bye."]);
    sandbox.text(&["session", "new", "--id", &format!("new-{key}")]);
    assert_eq!(column(&sandbox.json(&["session", "list"]), "status"), ["open", "open"]);
    let named = format!("viking://~/memories/entities/{key}");
    assert_eq!(sandbox.error(&["remember", &named, "A key."])["code"], "usage");
    assert!(!(everything(&sandbox) + &sandbox.git(&["log"])).contains("a1B2c3"));
}
