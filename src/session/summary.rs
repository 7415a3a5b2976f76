//! An archive's title, abstract and summary, derived from its turns alone, so that every clone
//! derives the same. Forgotten turns have no part in them.

use std::cmp::Reverse;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::markdown::conversation::{Call, Outcome, Role, Turn};
use crate::markdown::prose;
use crate::statement::is_content_word;
use crate::tokens;

/// Each list stops here, which keeps the summary of any conversation under about 600 tokens.
const MOST_LISTED: usize = 8;
/// Topics come from the start of at most this many turns, spread over the conversation.
const TOPIC_SAMPLE: usize = 300;
/// "ok, go on" says nothing of what a conversation is about.
const TELLING_TOKENS: usize = 5;

pub struct Summary {
    pub title: String,
    /// The abstract.
    pub description: String,
    pub speakers: Vec<String>,
    /// A markdown list.
    pub points: String,
}

impl Summary {
    pub fn of(turns: &[Turn]) -> Self {
        let mut spoken: Vec<&Turn> = turns.iter().filter(|turn| turn.role != Role::Tool).collect();
        let speakers = distinct(spoken.iter().map(|turn| turn.speaker.as_str()));
        let no_words = if spoken.is_empty() { "Tool calls" } else { "Forgotten turns" };
        spoken.retain(|turn| !turn.is_forgotten);
        let is_telling = |turn: &&Turn| {
            turn.role == Role::User && tokens::estimate(&turn.text) >= TELLING_TOKENS
        };
        let prompts: Vec<&Turn> = spoken.iter().copied().filter(is_telling).collect();
        let opening = prompts.first().or(spoken.first()).map_or(no_words, |turn| &turn.text);
        let topics = topics(&spoken, &speakers).join(", ");
        let about = if topics.is_empty() { String::new() } else { format!(", on {topics}") };
        let description = format!(
            "A conversation of {}{about}. It opens: {}",
            speakers.join(" and "),
            gist(opening, 40)
        );

        let mut points = String::new();
        let mut point = |label: &str, text: String| {
            if !text.is_empty() {
                let _ = writeln!(
                    points,
                    "- **{label}:**{}{text}",
                    if text.starts_with('\n') { "" } else { " " }
                );
            }
        };
        point("Topics", topics.clone());
        // The start says what was wanted, and the end where the work stands.
        let skipped = MOST_LISTED / 2..prompts.len().saturating_sub(MOST_LISTED / 2);
        let shown = prompts.iter().enumerate().filter(|(at, _)| !skipped.contains(at));
        point("Raised", shown.map(|(_, turn)| format!("\n  - {}", cite(turn, 30))).collect());
        let calls = || turns.iter().filter(|turn| !turn.is_forgotten).flat_map(Turn::calls);
        let edits = calls().filter(Call::is_edit);
        point("Files changed", code_list(edits.map(|call| call.subject)));
        let failures = calls()
            .filter(|call| call.is_command && matches!(call.outcome, Some(Outcome::Failed(_))));
        point("Commands that failed", code_list(failures.map(|call| call.subject)));
        let reply = spoken.iter().rfind(|turn| turn.role == Role::Assistant);
        point("Last reply", reply.map(|turn| cite(turn, 80)).unwrap_or_default());
        Self {
            title: gist(opening, 16),
            description: tokens::shorten(&description, 100).into_owned(),
            speakers,
            points,
        }
    }
}

fn gist(text: &str, most: usize) -> String {
    prose::opening(text, most * 3 / 4, most)
}

/// The start of a turn, as text that cannot be taken for a link or a marker.
fn cite(turn: &Turn, most: usize) -> String {
    let who = turn.name().map(|name| format!("{name}: ")).unwrap_or_default();
    let text = format!("{who}{}", gist(&turn.text, most));
    format!(
        "Turn {}: {}",
        turn.number,
        text.replace('\\', "\\\\").replace('[', "\\[").replace('<', "&lt;")
    )
}

fn code_list<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let spans = distinct(items)
        .into_iter()
        .map(|item| format!("`{}`", tokens::shorten(&item, 25).replace('`', "'")));
    spans.collect::<Vec<_>>().join(", ")
}

fn distinct<'a>(items: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut first: Vec<String> = Vec::new();
    for item in items {
        if first.len() == MOST_LISTED {
            break;
        } else if !first.iter().any(|known| known == item) {
            first.push(item.to_owned());
        }
    }
    first
}

/// The words that the most turns use.
fn topics(spoken: &[&Turn], speakers: &[String]) -> Vec<String> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for turn in spoken.iter().step_by(spoken.len().div_ceil(TOPIC_SAMPLE).max(1)) {
        let text = tokens::prefix(&turn.text, 150).to_lowercase();
        let mut words: Vec<&str> = text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| (4..24).contains(&word.len()) && word.starts_with(char::is_alphabetic))
            .filter(|word| {
                is_content_word(word)
                    && !speakers.iter().any(|name| name.eq_ignore_ascii_case(word))
            })
            .collect();
        words.sort_unstable();
        words.dedup();
        words.into_iter().for_each(|word| *counts.entry(word.to_owned()).or_default() += 1);
    }
    let mut repeated: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    // Among equally common words, the longer is the more particular.
    repeated.sort_by_key(|(word, count)| (Reverse(*count), Reverse(word.len()), word.clone()));
    repeated.into_iter().take(MOST_LISTED).map(|(word, _)| word).collect()
}
