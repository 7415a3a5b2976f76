//! What a sentence does, as far as its form and its English words show.

use crate::markdown::date;
use crate::markdown::shape::list_marker;
use crate::terms::Wording;

/// Words that open a sentence and add nothing to it.
fn is_preamble(word: &str) -> bool {
    matches!(
        word,
        "now"
            | "next"
            | "first"
            | "then"
            | "ok"
            | "okay"
            | "good"
            | "great"
            | "perfect"
            | "excellent"
            | "alright"
            | "so"
            | "also"
            | "finally"
            | "and"
            | "but"
            | "sure"
            | "actually"
            | "wait"
    )
}

/// Whether it gives a cause, a purpose or an alternative.
pub fn gives_reason(wording: &Wording) -> bool {
    wording.words().any(|word| {
        matches!(
            word,
            "because"
                | "since"
                | "so"
                | "therefore"
                | "cause"
                | "causes"
                | "caused"
                | "causing"
                | "reason"
                | "why"
                | "due"
                | "means"
                | "instead"
                | "rather"
                | "otherwise"
                | "root"
                | "problem"
                | "issue"
                | "avoid"
                | "without"
                | "but"
                | "decided"
                | "chose"
        )
    })
}

/// Whether it rules something out, as limits, corrections and the causes of faults do.
pub fn denies(wording: &Wording) -> bool {
    let is_denial =
        |word: &str| matches!(word, "not" | "no" | "never" | "only" | "cannot" | "nothing");
    wording.words().any(|word| is_denial(word) || word.ends_with("n't"))
}

pub fn has_time(wording: &Wording) -> bool {
    wording.words().any(|word| {
        matches!(
            word.trim_end_matches('s'),
            "yesterday"
                | "today"
                | "tonight"
                | "tomorrow"
                | "ago"
                | "last"
                | "next"
                | "recently"
                | "just"
                | "weekend"
                | "week"
                | "month"
                | "year"
                | "day"
                | "monday"
                | "tuesday"
                | "wednesday"
                | "thursday"
                | "friday"
                | "saturday"
                | "sunday"
        ) || (word.len() > 3 && date::month(word).is_some())
    })
}

pub fn has_number(wording: &Wording) -> bool {
    wording.words().any(|word| {
        word.contains(|c: char| c.is_ascii_digit())
            || matches!(
                word,
                "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten"
            )
    })
}

/// Whether it says that something is no longer as it was.
pub fn tells_of_change(wording: &Wording) -> bool {
    wording.has(
        "now|no longer|anymore|instead|actually|correction|changed|switched|moved|replaced|updated|\
         raised|lowered|increased|reduced|renamed|migrated|reverted",
    )
}

/// Whether an agent only says what it is about to do: "Let me check the handler."
pub fn is_narration(text: &str, wording: &Wording) -> bool {
    match after_announcement(text) {
        Some(rest) => announces(rest, &Wording::of(rest)),
        None => announces(text, wording),
    }
}

/// What follows an announcement that was too short to be cut off as a sentence of its own.
pub fn after_announcement(text: &str) -> Option<&str> {
    let (first, rest) = text.split_once(". ")?;
    (first.len() < 30 && announces(first, &Wording::of(first))).then_some(rest)
}

fn announces(text: &str, wording: &Wording) -> bool {
    let skipped = wording.words().take_while(|word| is_preamble(word)).count();
    let words: Vec<&str> = wording.words().skip(skipped).take(7).collect();
    let is_chore = |word: &&str| {
        let verbs = [
            "check",
            "look",
            "read",
            "run",
            "search",
            "verif",
            "explor",
            "start",
            "inspect",
            "examin",
            "investigat",
            "review",
            "see",
            "find",
            "grep",
            "open",
            "trac",
            "confirm",
            "dig",
            "wait",
        ];
        verbs.iter().any(|verb| word.starts_with(verb))
    };
    let is_announcement = match words[..] {
        ["let", "me", "know", ..] => false,
        ["let", "me", ..] => true,
        ["i", "need", "to", ..] | ["need", "to", ..] => !gives_reason(wording) && !denies(wording),
        ["add" | "update" | "remove" | "fix" | "create", ..] if wording.opens_with("now") => {
            !gives_reason(wording)
        }
        ["i'm", verb, ..]
            if verb.ends_with("ing") && !matches!(verb, "going" | "using" | "keeping") =>
        {
            !gives_reason(wording) && !denies(wording)
        }
        ["let's" | "i'll" | "i'm", ..] | ["i", "will" | "need" | "am", ..] => {
            words.iter().take(5).any(is_chore) || (skipped > 0 && text.ends_with(':'))
        }
        ["i", "have" | "understand" | "see", ..] => skipped > 0 && text.len() < 50,
        [] => true,
        _ => text.len() < 160 && text.ends_with(':') && wording.opens_with("now|next|first"),
    };
    is_announcement && !wording.has("because|since|instead|so that")
}

/// Whether a program printed this line: a log's entry, or a frame of a stack trace.
pub fn is_log(text: &str) -> bool {
    let line = text.trim_start_matches([' ', '\t', '[', '>']);
    let head = &line[..line.floor_char_boundary(48)];
    let is_clock = |run: &[u8]| matches!(run, [a, b':', b, c, b':', d] if [a, b, c, d].iter().all(|it| it.is_ascii_digit()));
    let is_level = |word: &str| {
        matches!(
            word,
            "TRACE"
                | "DEBUG"
                | "INFO"
                | "WARN"
                | "WARNING"
                | "ERROR"
                | "ERR"
                | "FATAL"
                | "PASS"
                | "FAIL"
        )
    };
    let mut opening =
        head.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).take(2);
    (line.starts_with(|c: char| c.is_ascii_digit()) && head.as_bytes().windows(6).any(is_clock))
        || opening.any(is_level)
        || (line.starts_with("at ")
            && line.contains(':')
            && line.ends_with(|c: char| c == ')' || c.is_ascii_digit()))
        || line.starts_with("File \"")
}

/// Whether it leans on the sentence before: "That breaks the build", "So we dropped it."
pub fn refers_back(text: &str) -> bool {
    if list_marker(text.trim_start()).is_some() {
        return false;
    }
    let wording = Wording::of(&text[..text.floor_char_boundary(60)]);
    let mut words = wording
        .words()
        .skip_while(|word| is_preamble(word) || matches!(*word, "because" | "since"));
    words.next().is_some_and(|word| {
        let pronoun = word.split('\'').next().unwrap_or(word);
        matches!(
            pronoun,
            "it" | "its"
                | "this"
                | "that"
                | "these"
                | "those"
                | "they"
                | "he"
                | "she"
                | "both"
                | "neither"
                | "otherwise"
                | "instead"
                | "therefore"
                | "which"
        )
    })
}

/// Whether a whole message means nothing without the one before: "Yes, do that", "No, the second."
pub fn is_reply(text: &str) -> bool {
    let wording = Wording::of(text);
    let is_verdict = wording.opens_with(
        "yes|yeah|yep|yup|no|nope|ok|okay|sure|agreed|correct|exactly|go ahead|go with|do it|do that|\
         option|sounds good|approved|the first|the second|the former|the latter",
    );
    match wording.words().count() {
        ..=12 => is_verdict || refers_back(text),
        13..=25 => wording.opens_with("yes|no"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_announcement_is_narration_and_a_decision_is_not() {
        let narrates = |text| is_narration(text, &Wording::of(text));
        for text in [
            "Let me check the handler.",
            "Good, now I'll run the tests.",
            "Now update the docs:",
            "Also need to add the tab.",
            "Now add the count.",
        ] {
            assert!(narrates(text), "{text}");
        }
        for text in [
            "I'll use SQS for the queue.",
            "Let me pin it, because 2.0 leaks.",
            "Now it builds.",
            "I need to pin it, or it won't build.",
        ] {
            assert!(!narrates(text), "{text}");
        }
    }

    #[test]
    fn logs_are_told_from_prose() {
        for line in
            ["2031-05-03 10:15:07 pool opened", "[WARN] slow query", "  at run (src/a.js:3:9)"]
        {
            assert!(is_log(line), "{line}");
        }
        for line in ["at noon we meet", "3 workers are enough", "The error was in the parser."] {
            assert!(!is_log(line), "{line}");
        }
    }
}
