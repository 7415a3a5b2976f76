//! A short account of a conversation: its goal, what was done, and what is open.
//!
//! Every line of it is quoted from a turn, so it needs no model and can invent nothing.

use std::rc::Rc;

use super::page::Page;
use super::{Form, style};
use crate::markdown::conversation::{Call, Outcome, Role, Turn};
use crate::markdown::prose;
use crate::markdown::shape::{Kind, list_marker};
use crate::retrieve::small_talk::is_small_talk;
use crate::searcher::ChunkedNote;
use crate::store::marks::Mark;
use crate::terms::Wording;
use crate::tokens;

/// How many sentences each part may have and how many tokens each of those, from the fullest
/// account to the barest.
const SIZES: [(usize, usize); 4] = [(3, 55), (2, 40), (1, 30), (1, 14)];
/// About what its header takes.
const HEADER_QUARTERS: usize = 110;
const MOST_FILES: usize = 6;
/// How many of the agent's last turns may say what was done.
const CLOSING_TURNS: usize = 3;
/// A closing turn that says this much needs no earlier one.
const ENOUGH_DONE_BYTES: usize = 60;

/// Whether `query` asks where the work stands, and about nothing in particular.
pub(super) fn is_asked_for(query: &str) -> bool {
    const PHRASES: [&str; 19] = [
        "leave off",
        "left off",
        "leave things",
        "where were we",
        "where was i",
        "where are we",
        "where did we stop",
        "where did i stop",
        "where did we get to",
        "we working on",
        "i working on",
        "were we doing",
        "was i doing",
        "catch me up",
        "last time",
        "last session",
        "what's left",
        "what is left",
        "still open",
    ];
    let Some(wording) = (query.len() < 200).then(|| Wording::of(query)) else { return false };
    let words = wording.words().collect::<Vec<_>>().join(" ");
    let rest = PHRASES.iter().chain(&["pick", "branch", "project", "remind", "recap", "yesterday"]);
    let rest = rest.fold(words, |rest, phrase| rest.replace(phrase, " "));
    PHRASES.iter().any(|phrase| wording.has(phrase)) && is_small_talk(&rest)
}

/// Shows the account of `archive` in at most `room` quarter tokens. Says whether it has one.
pub(super) fn add(page: &mut Page, archive: &Rc<ChunkedNote>, heading: &str, room: usize) -> bool {
    let is_kept =
        |at: &usize| page.notes.mark(archive, &archive.turns[*at]) != Some(Mark::Forgotten);
    let kept: Vec<usize> = (0..archive.turns.len()).filter(is_kept).collect();
    let Some(account) = Account::of(archive, &kept) else { return false };
    let mut texts = SIZES.iter().map(|&size| format!("{heading}\n{}", account.write(size)));
    let text = texts
        .clone()
        .find(|it| tokens::quarters(it) + HEADER_QUARTERS <= room)
        .or(texts.next_back());
    page.truncated |= !text
        .is_some_and(|text| page.try_summary(archive, 1.0, Form::Account, text.trim().to_owned()));
    true
}

#[derive(Default)]
struct Account {
    goal: String,
    /// The last request, if it is not the first.
    latest: Option<String>,
    done: Vec<String>,
    files: Vec<String>,
    open: Vec<String>,
}

impl Account {
    /// Of the turns at these places. `None` if nobody asked for anything in them.
    fn of(archive: &ChunkedNote, kept: &[usize]) -> Option<Self> {
        let turns = || kept.iter().map(|&at| (at, &archive.turns[at]));
        let is_request = |(_, turn): &(usize, &Turn)| {
            turn.role == Role::User
                && !is_small_talk(&turn.text)
                && !is_asked_for(&turn.text)
                && !turn.text.starts_with('/')
        };
        let ((first, _), (last, _)) = (turns().find(is_request)?, turns().rfind(is_request)?);
        let request = |at: usize| {
            statements(archive, at)
                .into_iter()
                .take(3)
                .map(|it| it.text)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let mut account = Self { goal: request(first), ..Self::default() };
        let is_reply = |(_, turn): &(usize, &Turn)| turn.role == Role::Assistant;
        let is_answered = turns().rfind(is_reply).is_some_and(|(at, _)| at > last);
        if !is_answered {
            account.open.push(format!("Not answered: {}", request(last)));
        } else if last != first {
            account.latest = Some(request(last));
        }

        let replies = turns().rev().filter(is_reply).map(|(at, _)| statements(archive, at));
        for (age, said) in replies.filter(|it| !it.is_empty()).take(CLOSING_TURNS).enumerate() {
            let (open, done): (Vec<_>, Vec<_>) = said.into_iter().partition(|it| it.is_open);
            // What was open earlier may have been done since.
            account.open.extend(open.into_iter().filter(|_| age == 0).map(|it| it.text));
            account.done.extend(done.into_iter().map(|it| it.text));
            if account.done.iter().map(String::len).sum::<usize>() >= ENOUGH_DONE_BYTES {
                break;
            }
        }

        let calls: Vec<Call> = turns().flat_map(|(_, turn)| turn.calls()).collect();
        if let Some(Call { subject, outcome: Some(Outcome::Failed(why)), .. }) =
            calls.iter().rfind(|it| it.is_command)
        {
            account
                .open
                .push(format!("The last command failed: `{}` {why}", tokens::shorten(subject, 20)));
        }
        for call in calls.iter().rev().filter(|it| it.is_edit()) {
            // The end of a path is enough to find the file by.
            let start = call.subject.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1);
            let name = tokens::shorten(&call.subject[start..], 16).into_owned();
            if !account.files.contains(&name) && account.files.len() < MOST_FILES {
                account.files.push(name);
            }
        }
        Some(account)
    }

    fn write(&self, (count, most): (usize, usize)) -> String {
        let mut text = String::new();
        let mut part = |name: &str, items: &[String], count: usize| {
            let items = items.iter().take(count).map(|it| tokens::shorten(it, most));
            match &items.collect::<Vec<_>>()[..] {
                [] => {}
                [only] => text.extend([name, ": ", only, "\n"]),
                several => text.extend([name, ":\n- ", &several.join("\n- "), "\n"]),
            }
        };
        part("Goal", std::slice::from_ref(&self.goal), 1);
        part("Last request", self.latest.as_slice(), count - 1);
        part("Done", &self.done, count);
        part(
            "Files changed",
            Some(self.files.join(", ")).filter(|it| !it.is_empty()).as_slice(),
            count - 1,
        );
        part("Open", &self.open, count);
        text
    }
}

struct Statement {
    text: String,
    /// Whether it tells of work that remains, or asks what to do.
    is_open: bool,
}

/// The prose of a turn, without its narration, logs and headings.
fn statements(archive: &ChunkedNote, turn: usize) -> Vec<Statement> {
    const REMAINS: &str = "still|remaining|remains|todo|to do|not yet|haven't|next step|next steps|next up|\
        open question|open questions|open items|pending|blocked|follow up|unresolved|outstanding|untested|left";
    let (text, shape) = (archive.body(turn), archive.shape(turn));
    let tells_of_rest = |text: &str| {
        let wording = Wording::of(text);
        (wording.has(REMAINS)
            && !wording.has("still pass|still passes|still works|no remaining|nothing"))
            || wording.opens_with("next|open")
    };
    let (mut found, is_reply) = (Vec::new(), archive.turns[turn].role == Role::Assistant);
    for sentence in shape.sentences(text, &(0..text.len())) {
        let (node, own) = (&shape.nodes[sentence.node], text[sentence.span].trim());
        let wording = Wording::of(own);
        let is_label = own.trim_end_matches('*').ends_with(':') && own.len() < 40;
        let is_idle = is_reply
            && (is_label || wording.words().nth(1).is_none() || style::is_narration(own, &wording));
        if !matches!(node.kind, Kind::Prose | Kind::Item) || is_idle || style::is_log(own) {
            continue;
        }
        let heading = node.heading.map(|at| shape.nodes[at].span.clone());
        let above = shape.lead_in(text, sentence.node).map(|it| it.span).or(heading);
        let is_open = own.ends_with('?')
            || own.contains("[ ]")
            || tells_of_rest(own)
            || above.is_some_and(|it| tells_of_rest(&text[it]));
        let own = &own[list_marker(own).map_or(0, str::len)..];
        let own = style::after_announcement(own).filter(|_| is_reply).unwrap_or(own);
        found.push(Statement { text: prose::one_line(own), is_open });
    }
    found
}
