//! The sentences of a message that its sender says in their own voice: not code, logs, quotations,
//! text handed over to be worked on, or a part that they play.

use super::lexicon as lex;
use super::words::{self, Word, after_any, mentions, quoted_length};
use crate::tokens;

/// People seldom type more than this in one message; past it, they are likely pasting.
const LONG_TOKENS: usize = 300;
/// Only so much of a message is read, which bounds the cost of a turn.
const MOST_SENTENCES: usize = 60;
/// A longer sentence is no single fact.
const SENTENCE_TOKENS: usize = 90;

pub struct Prose<'a> {
    pub sentences: Vec<&'a str>,
    /// It is so long, or so carefully laid out, that it is likely a document or a program's prompt.
    pub is_pasted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Play {
    Starts,
    Ends,
}

/// Whether a message starts or ends role play that lasts for several turns.
pub fn play(message: &str) -> Option<Play> {
    let start = tokens::prefix(message, 60)
        .to_lowercase()
        .replace(['-', '’', '\''], "")
        .replace("role play", "roleplay");
    let says = |marks: &[&str]| marks.iter().any(|mark| start.contains(mark));
    let is_named = says(&["roleplay", "角色扮演", "in character", "pretending", "the game"]);
    if says(&["out of character", "ooc:", "back to work", "back to real"])
        || (is_named && says(&["stop ", "end ", "enough", "done ", " over", "结束"]))
    {
        return Some(Play::Ends);
    }
    let invites = [
        "lets roleplay",
        "lets do a roleplay",
        "lets pretend",
        "lets play",
        "roleplay as",
        "roleplay with",
        "roleplay:",
        "stay in character",
        "角色扮演",
    ];
    says(&invites).then_some(Play::Starts)
}

pub fn of(message: &str) -> Prose<'_> {
    let mut own = Vec::new();
    let mut size = 0;
    'message: for line in prose_lines(message) {
        size += tokens::estimate(line);
        for sentence in sentences(line) {
            if own.len() == MOST_SENTENCES {
                break 'message;
            } else if tokens::estimate(sentence) > SENTENCE_TOKENS {
                continue;
            } else if hands_over(&words::of(sentence)) {
                break 'message;
            }
            own.push(sentence);
        }
    }
    let headings = message.lines().filter(|it| it.starts_with("## ") || it.starts_with("**"));
    Prose { sentences: own, is_pasted: size > LONG_TOKENS || headings.count() > 1 }
}

/// All that the sender of a message types around its code, logs and quotations.
pub fn outside_quotations(message: &str) -> String {
    let mut own = String::new();
    for sentence in prose_lines(message).flat_map(sentences) {
        let words = words::of(sentence);
        if lex::REPORTING.is_in(&words) && hands_over(&words) {
            break;
        }
        let spoken = words.iter().filter(|word| word.kind != words::Kind::Quotation);
        own.extend(spoken.flat_map(|word| {
            [word.text.as_str(), if word.text.starts_with(tokens::is_cjk) { "" } else { " " }]
        }));
    }
    own
}

/// The lines outside code fences, tags and quotations, without their list marks.
fn prose_lines(message: &str) -> impl Iterator<Item = &str> {
    let mut closing: Option<String> = None;
    message.lines().filter_map(move |raw| {
        let line = raw.trim();
        if closing.is_some() {
            closing.take_if(|mark| line.contains(mark.as_str()));
            return None;
        }
        closing = opened_block(line);
        let item = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let item = ["- ", "* ", "• ", ". ", ") "].iter().find_map(|mark| item.strip_prefix(mark));
        let is_indented = item.is_none() && (raw.starts_with("    ") || raw.starts_with('\t'));
        let line = item.unwrap_or(line).trim_start();
        (closing.is_none() && !is_indented && !is_machine_text(line)).then_some(line)
    })
}

/// What closes the fence, tag or quotation that `line` leaves open.
fn opened_block(line: &str) -> Option<String> {
    if let Some(fence) =
        ["```", "~~~", "\"\"\""].into_iter().find(|fence| line.matches(fence).count() % 2 == 1)
    {
        return Some(fence.to_owned());
    }
    if let Some(tag) = line.strip_prefix('<').filter(|tag| tag.starts_with(char::is_alphabetic)) {
        let closing = format!("</{}", tag.split(['>', ' ']).next()?);
        return Some(closing).filter(|closing| !line.contains(closing));
    }
    let opening = line.chars().next().filter(|mark| "\"“「".contains(*mark))?;
    words::closing_mark(opening).filter(|_| quoted_length(line).is_none()).map(String::from)
}

/// Whether a line is a quotation, a log line, a prompt, a diff or code.
fn is_machine_text(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let label = first.trim_end_matches(':').split(['[', '(']).next().unwrap_or_default();
    let is_level = lex::LOG_LEVELS.has(&label.to_lowercase())
        && (first.len() > label.len()
            || label.chars().all(char::is_uppercase)
            || line.contains("ERR!")
            || line.contains(" WARN "));
    let is_stamped = first.starts_with(|c: char| c.is_ascii_digit())
        && first.matches([':', '-', '/']).count() >= 2;
    let is_located = first.ends_with(':')
        && (first.contains(['.', '/']) || label.ends_with("Error") || label.ends_with("Exception"));
    let prose: String = line.split('`').step_by(2).collect();
    let symbols = prose.matches(['{', '}', '[', ']', '=', '|', '<', '>', '\\', ';']).count();
    line.starts_with(['>', '$', '#', '+', '@', '|', '[', '{', '<', '/', '%'])
        || prose.ends_with(['{', '}', ';'])
        || is_level
        || is_stamped
        || is_located
        || symbols > 3
}

/// The sentences of one line. A stop inside a quotation, a name or an abbreviation ends none.
pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim();
    std::iter::from_fn(move || {
        let mut at = 0;
        while let Some(c) = rest[at..].chars().next() {
            let (before, from) = rest.split_at(at);
            // Looking for a closing mark only so far keeps a line of stray marks linear.
            let near = &from[..from.floor_char_boundary(SENTENCE_TOKENS * 8)];
            let quoted = quoted_length(near)
                .filter(|_| !before.ends_with(|c: char| c.is_ascii_alphanumeric()));
            at += quoted.unwrap_or(c.len_utf8());
            let is_abbreviation = || {
                ["e.g", "i.e", " vs", "Dr", "Mr", "Ms", "Mrs", " St", " approx"]
                    .iter()
                    .any(|short| before.ends_with(short))
            };
            if "。！？".contains(c)
                || (".!?".contains(c) && rest[at..].starts_with(' ') && !is_abbreviation())
            {
                break;
            }
        }
        let (sentence, after) = rest.split_at(at);
        rest = after.trim_start();
        Some(sentence).filter(|sentence| !sentence.is_empty())
    })
}

/// Whether the rest of the message is someone else's voice: a supposition, a part to play, or
/// text to work on.
fn hands_over(sentence: &[Word]) -> bool {
    let start = sentence
        .iter()
        .position(|word| !word.is(&lex::INTERJECTIONS) && !word.is_break())
        .unwrap_or(0);
    let body = after_any(&sentence[start..], &["can you", "could you", "now"])
        .unwrap_or(&sentence[start..]);
    if lex::SUPPOSING.after(body).is_some() || lex::FICTION.is_in(sentence) {
        return true;
    }
    let colon = sentence.iter().position(|word| word.is_any(&[":", "："]));
    let lead = &sentence[..colon.unwrap_or(sentence.len())];
    let is_text_work = body.first().is_some_and(|verb| verb.is(&lex::TEXT_WORK));
    let presents = after_any(body, &["here is", "here are", "below is", "this is"]).is_some()
        || mentions(lead, &["following", "pasted", "pasting", "below"]);
    match colon {
        None => {
            // "The reviewer wrote this. Always…" may as well be followed by the user's own words,
            // but they are not worth the risk.
            mentions(lead, &["has this .", "contains this ."])
                || lex::REPORTING.find(lead).is_some_and(|(at, rest)| {
                    let is_bare = rest.iter().all(|word| word.is_break() || word.text == "this");
                    is_bare && at > 0 && !mentions(lead, &["i", "you", "we"])
                })
                || (is_text_work
                    && mentions(lead, &["this", "following", "below"])
                    && !mentions(lead, &["function", "file", "code"]))
                || (presents && lex::TEXTS.is_in(lead))
        }
        Some(_) if lead.iter().any(|word| word.is(&lex::REPORTING)) || is_text_work => true,
        Some(_) if lex::OWN_LIST.is_in(lead) || lead.iter().any(|word| word.is(&lex::HABITUAL)) => {
            false
        }
        Some(at) => {
            let is_order = body.first().is_some_and(|verb| {
                verb.is(&lex::ORDERS)
                    || verb.is_any(&["write", "reply", "answer", "complete", "edit"])
            });
            // "Reviewer: always use tabs" is a line of a chat.
            let is_speaker =
                matches!(lead, [name] if !name.is(&lex::INTERJECTIONS) && !name.is(&lex::FUNCTION));
            is_speaker
                || (lead.len() > 1 && is_order)
                || presents
                || lex::TEXTS.is_in(lead)
                || mentions(lead, &["this", "from"])
                || at + 1 == sentence.len()
        }
    }
}
