//! What a model is shown of a conversation.
//!
//! Causes, fixes and decisions are in what the user says and in the agent's closing summaries, so
//! those stay whole. Narration and tool calls are most of the rest, and seldom teach anything.

use serde_json::json;

use super::Conversation;
use crate::markdown::conversation::{Call, Outcome, Role, Turn};
use crate::statement::{has_word, own_words};
use crate::store::Store;
use crate::store::marks::Marks;
use crate::tokens;

/// A longer message is a pasted document or log, and loses its middle.
const WHOLE_TURN_TOKENS: usize = 2000;
/// The most of what the agent says between two tool calls.
const REMARK_TOKENS: usize = 400;
/// A shorter remark is kept only if it gives a reason. Chosen on the benchmark's tuning repositories.
const TELLING_TOKENS: usize = 45;
/// How a sentence starts that only says what comes next.
const NARRATION: [&str; 14] = [
    "let me ", "let's ", "now let", "now i", "i'll ", "i’ll ", "i will ", "i'm ", "i’m ", "i am ",
    "next,", "next i", "first,", "first i",
];
const REASONS: [&str; 16] = [
    "because", "cause", "caused", "causes", "since", "failed", "instead", "reason", "issue",
    "problem", "bug", "requires", "means", "due", "why", "avoid",
];
/// Of an exchange's failed commands and edited files, the first few tell the story.
const MOST_FAILURES: usize = 2;
const MOST_FILES: usize = 6;

/// A turn as a line of JSON, in which its text cannot pass for another turn or for instructions.
pub struct Line {
    pub turn: u32,
    pub role: Role,
    pub json: String,
}

/// What is worth showing of the unread turns, with no line over `most` tokens. Turns behind a
/// forgotten value are left out.
pub fn lines(store: &Store, conversation: &Conversation, most: usize) -> Vec<Line> {
    let (marks, turns) = (Marks::forgotten(store), conversation.unread());
    let (mut lines, mut day, mut work) = (Vec::new(), None, Work::default());
    for (at, turn) in turns.iter().enumerate() {
        let is_closing = turns.get(at + 1).is_none_or(|next| next.role == Role::User);
        let text = match turn.role {
            _ if marks.of(conversation.address, Some(conversation.id), turn).is_some() => continue,
            Role::User => {
                work = Work::default();
                without_middle(&turn.text, WHOLE_TURN_TOKENS.min(most))
            }
            Role::Assistant if is_closing || !is_at_work(&turns[at..]) => {
                without_middle(&turn.text, WHOLE_TURN_TOKENS.min(most))
            }
            Role::Assistant => without_middle(&remark(&turn.text), REMARK_TOKENS.min(most)),
            Role::Tool => without_middle(&work.news(turn), most),
            Role::System => continue,
        };
        if text.is_empty() {
            continue;
        }
        let speaker = conversation.other_speaker(turn);
        let speaker =
            speaker.map_or(turn.role.as_str().to_owned(), |name| format!("{name} (not the user)"));
        let date =
            turn.time.map(|time| time.date()).filter(|date| day.replace(*date) != Some(*date));
        let date = date.map(|date| format!(",\"date\":\"{date}\"")).unwrap_or_default();
        let json = format!(
            "{{\"turn\":{},\"speaker\":{}{date},\"text\":{}}}\n",
            turn.number,
            json!(speaker),
            json!(text)
        );
        lines.push(Line { turn: turn.number, role: turn.role, json });
    }
    lines
}

/// The first of `lines`, up to `most` tokens. It ends with an exchange where it can.
pub fn first_part(lines: &[Line], most: usize) -> &[Line] {
    let mut size = 0;
    let fits = |line: &&Line| {
        size += tokens::estimate(&line.json);
        size <= most
    };
    let count = lines.iter().take_while(fits).count().max(1).min(lines.len());
    let starts_exchange = |at: &usize| lines.get(*at).is_none_or(|next| next.role == Role::User);
    &lines[..(count.div_ceil(2)..=count).rfind(starts_exchange).unwrap_or(count)]
}

/// Whether the agent calls a tool before the user speaks again.
fn is_at_work(turns: &[Turn]) -> bool {
    turns.iter().find(|turn| turn.role != Role::Assistant).is_some_and(|it| it.role == Role::Tool)
}

fn without_middle(text: &str, most: usize) -> String {
    let size = tokens::estimate(text);
    if size <= most {
        return text.to_owned();
    }
    let end = &text[tokens::prefix(text, size - most / 4).len()..];
    format!(
        "{} […] {}",
        tokens::prefix(text, most * 2 / 3),
        tokens::prefix(end.trim_start(), most / 3)
    )
}

/// What the agent says on the way, without code and without what it is about to do.
fn remark(text: &str) -> String {
    let is_narration = |sentence: &&str| {
        let start = tokens::prefix(sentence, 5).to_lowercase();
        NARRATION.iter().any(|opening| start.starts_with(opening)) && !has_word(sentence, &REASONS)
    };
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    let kept = prose.map(|line| {
        own_words::sentences(line).filter(|it| !is_narration(it)).collect::<Vec<_>>().join(" ")
    });
    let kept = kept.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let size = tokens::estimate(&kept);
    let is_telling =
        size >= TELLING_TOKENS || (size >= TELLING_TOKENS / 3 && has_word(&kept, &REASONS));
    if is_telling { kept } else { String::new() }
}

/// What has been shown of the tool calls in one exchange.
#[derive(Default)]
struct Work<'a> {
    files: Vec<&'a str>,
    failures: usize,
    /// The program that failed last, until it has been seen to work.
    failing: Option<&'a str>,
}

impl<'a> Work<'a> {
    /// The files that `turn` is the first to edit, the commands that failed, and what then worked.
    fn news(&mut self, turn: &'a Turn) -> String {
        let mut shown = Vec::new();
        for call in turn.calls() {
            let program = call.subject.split_whitespace().next().filter(|_| call.is_command);
            match call.outcome {
                Some(Outcome::Failed(why))
                    if call.is_command && self.failures < MOST_FAILURES && !why.is_empty() =>
                {
                    (self.failures, self.failing) = (self.failures + 1, program);
                    shown.push(brief(call));
                }
                _ if call.is_edit()
                    && self.files.len() < MOST_FILES
                    && !self.files.contains(&call.subject) =>
                {
                    self.files.push(call.subject);
                    let mut folders = call.subject.rmatch_indices('/');
                    let path = &call.subject[folders.nth(2).map_or(0, |(at, _)| at + 1)..];
                    shown.push(format!("edited {path}"));
                }
                Some(Outcome::Ok) if program.is_some() && program == self.failing => {
                    self.failing = None;
                    shown.push(brief(call));
                }
                _ => {}
            }
        }
        shown.join("\n")
    }
}

fn brief(call: Call) -> String {
    let outcome = match call.outcome {
        Some(Outcome::Failed(why)) => format!("failed: {}", tokens::shorten(why, 30)),
        _ => "ok".to_owned(),
    };
    format!("$ {} → {outcome}", tokens::shorten(call.subject, 30))
}
