use super::*;
use crate::markdown::conversation::{Role, Turn};

fn extracted(turns: &[(Role, &str)]) -> Vec<Statement> {
    let turns: Vec<Turn> =
        (1..).zip(turns).map(|(at, (role, text))| Turn::new(at, *role, None, None, text)).collect();
    let statement = |said| if let Said::Statement(it) = said { Some(it) } else { None };
    extract(&turns, 0).into_iter().filter_map(statement).collect()
}

fn kept(messages: &[&str]) -> Vec<String> {
    let found = extracted(&messages.iter().map(|text| (Role::User, *text)).collect::<Vec<_>>());
    found.into_iter().filter(|it| it.force == Force::Sure).map(|it| it.text).collect()
}

#[test]
fn what_lasts_is_kept_and_the_rest_is_not() {
    let lines = include_str!("../../tests/bench/statements/tuning.txt").lines();
    let cases = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let (junk, lasting): (Vec<_>, Vec<_>) = cases.partition(|(label, _)| *label == "none");
    let is_kept = |(_, text): &&(&str, &str)| !kept(&[text]).is_empty();
    assert_eq!(junk.iter().find(is_kept), None);
    assert!(lasting.iter().filter(is_kept).count() * 100 >= lasting.len() * 88);
}

/// The force of what `message` states, between an agent's turns.
fn force_at_work(before: &str, message: &str) -> Option<Force> {
    let work = "- Edit src/form.ts → ok";
    let turns =
        [(Role::User, "Go on."), (Role::Tool, before), (Role::User, message), (Role::Tool, work)];
    extracted(&turns).iter().map(|it| it.force).max()
}

#[test]
fn the_turns_around_a_sentence_decide() {
    use Force::*;
    let (read, npm) = ("- Read a.md → ok", "- Bash $ npm install left-pad → ok");
    for (before, message, expected) in [
        (read, "From now on, rebase before you push. Fix the form.", Some(Sure)),
        (read, "we use pnpm here, fix the form", Some(Sure)),
        (read, "I'm a nurse. Fix the form.", Some(Sure)),
        (read, "Remember that staging is wiped every night.", Some(Sure)),
        (read, "Keep the changelog up to date.", Some(Sure)),
        (read, "The schema dump should never be edited by hand.", Some(Sure)),
        (read, "We are going to adopt sqlx.", Some(Sure)),
        (read, "This is a public repo, so fix the form.", Some(Sure)),
        (read, "Find a way to make the badge always visible", None),
        // Said by themselves, the next two are kept.
        (read, "The upload service runs on port 8081.", Some(Faint)),
        (read, "Use double quotes for strings in Python.", Some(Doubtful)),
        (read, "Always show the badge on the card.", Some(Faint)),
        (read, "no, use pnpm, not npm", Some(Faint)),
        (npm, "no, use pnpm, not npm", Some(Doubtful)),
        (npm, "I told you, use pnpm, not npm", Some(Sure)),
        (read, "Don't ask me any questions for now.", None),
        (read, "The save button should always be greyed out.", None),
    ] {
        assert_eq!(force_at_work(before, message), expected, "{message}");
    }
}

#[test]
fn a_rule_holds_everywhere_only_if_it_is_about_the_person_or_says_so() {
    for (message, expected) in [
        ("Always run the linter.", false),
        ("I always want you to run the linter.", false),
        ("In this repo I prefer short commits.", false),
        ("I always deploy with ./ship.sh.", false),
        ("Always run tsc across all projects in this monorepo.", false),
        ("I prefer short commits.", true),
        ("Always answer in French.", true),
        ("Never force-push, in any project.", true),
    ] {
        assert_eq!(extracted(&[(Role::User, message)])[0].everywhere, expected, "{message}");
    }
}

#[test]
fn only_the_senders_own_voice_counts() {
    for message in [
        "```\nI prefer tabs.\n```",
        "> I prefer tabs.",
        "My manager wrote this. Never use tabs.",
        "The reviewer says: never use tabs.",
        "Implement the following plan:\n\nNever use tabs.",
        "Never use tabs. Actually, scratch that.",
        "Why?\n\n    I prefer tabs.",
        "<note>\nI prefer tabs.\n</note>",
        "Here is the email I got:\nHello.\nI prefer tabs.",
        "\"Hello.\nI prefer tabs.\nBye.\"",
        "She wrote \"Hello. I prefer tabs. Bye\" and left.",
    ] {
        assert_eq!(kept(&[message]), [""; 0], "{message}");
    }
    assert_eq!(
        kept(&["```\nx\n```\nSome rules:\n- Never use tabs.\n- Fix it."]),
        ["Never use tabs."]
    );
}

#[test]
fn role_play_lasts_until_it_is_ended() {
    let said = ["Let's role-play.", "I am a wizard.", "OK, stop the role play.", "I am a nurse."];
    assert_eq!(kept(&said), ["I am a nurse."]);
}

#[test]
fn a_memory_is_quoted_without_the_task_around_it() {
    assert_eq!(
        kept(&["Fix the parser. I prefer small commits. Thanks!"]),
        ["I prefer small commits."]
    );
    assert_eq!(kept(&["I'm a nurse, can you explain what an index is?"]), ["I'm a nurse"]);
}

#[test]
fn a_command_that_another_mended_is_a_case() {
    let cases = |calls: &[&str]| {
        let lines: String = calls.iter().map(|call| format!("- {call}\n")).collect();
        extracted(&[(Role::Tool, &lines)]).into_iter().map(|it| it.text).collect::<Vec<_>>()
    };
    let (failed, passed) = ("Bash $ npm test → failed: no module x", "Bash $ npm test → ok");
    assert_eq!(
        cases(&[failed, "Read a.js → ok", "Bash $ npm install x → ok", passed]),
        ["`npm test` failed with `no module x`. It worked after `npm install x`."]
    );
    assert_eq!(
        cases(&[
            "Bash $ cd a && gh pr diff 88 --stat → failed: no flag",
            "Bash $ gh pr diff 88 --name-only | head → ok"
        ]),
        ["`gh pr diff N --stat` failed with `no flag`. `gh pr diff N --name-only` worked."]
    );
    for calls in [
        &[failed, "Edit a.js → ok", passed][..],
        &[failed, "Edit a.js → ok", "Bash $ npm test --silent → ok"],
        &[failed, passed],
        &["Bash $ pytest a.py → failed: 1 failed", "Bash $ pytest b.py → ok"],
        &["Bash $ grep x y → failed: none", "Bash $ grep -r x y → ok"],
    ] {
        assert_eq!(cases(calls), [""; 0], "{calls:?}");
    }
}

#[test]
fn no_run_of_words_can_panic() {
    use rand::prelude::*;
    let text = include_str!("../../tests/bench/statements/tuning.txt");
    let words: Vec<&str> = text
        .split_whitespace()
        .chain(["\"", "'", ",", ":", "?", "語", "\n", "I", "we", "no"].repeat(40))
        .collect();
    let mut random = StdRng::seed_from_u64(11);
    for _ in 0..20_000 {
        let start = random.random_range(0..words.len() - 8);
        let mut message = words[start..start + random.random_range(1..8)].to_vec();
        message.insert(random.random_range(0..=message.len()), words.choose(&mut random).unwrap());
        let message = message.join(" ");
        assert!(kept(&[&message]).iter().all(|quote| !quote.is_empty()), "{message}");
    }
}
