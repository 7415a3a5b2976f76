//! The built-in extractor: the user's own sentences that will still be true in another conversation.
//!
//! Few messages hold one, and no test of a lone sentence finds them, so grammar only proposes and
//! the turns around a sentence decide. It quotes and never rewords. Where in doubt it drops, since
//! every turn stays searchable anyway.

use super::change::Change;
use super::exchange::Exchange;
use super::own_words::{self, Play, Prose};
use super::words::{self, Word};
use super::{
    Category, Strength, Verdict, change, clause, commands, languages, lexicon as lex, signs,
};
use crate::markdown::conversation::{Role, Turn};
use crate::secrets;

/// A message that is full of doubtful rules is a brief for a task.
const MOST_DOUBTS: usize = 2;

/// Something in a conversation that bears on memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Statement(Statement),
    /// A sentence that may overturn earlier ones. It may be a statement too.
    Change {
        turn: u32,
        text: String,
    },
    /// "Scratch that", of what the user said in the turn `earlier`.
    Withdrawal {
        turn: u32,
        earlier: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub turn: u32,
    pub text: String,
    pub category: Category,
    pub force: Force,
    pub reason: &'static str,
    /// It is about the person, or is said to hold in every project.
    pub everywhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// It counts only if another conversation has it too.
    Faint,
    /// It is worth a person's look.
    Doubtful,
    Sure,
}

/// What is said in the turns after number `read_through`, in order.
pub fn extract(turns: &[Turn], read_through: u32) -> Vec<Said> {
    let mut said = Vec::new();
    // Role play that began in turns that have been read may still be going on.
    let (mut is_playing, mut previous) = (false, None);
    for (at, turn) in turns.iter().enumerate().filter(|(_, turn)| turn.role == Role::User) {
        is_playing = own_words::play(&turn.text).map_or(is_playing, |play| play == Play::Starts);
        if !is_playing && turn.number > read_through {
            said.extend(from_message(turn, previous, &Exchange::around(turns, at)));
        }
        previous = Some(turn.number);
    }
    said.extend(commands::mended(turns, read_through).into_iter().map(Said::Statement));
    said
}

/// `previous` is the number of the user's turn before this one.
fn from_message(turn: &Turn, previous: Option<u32>, exchange: &Exchange) -> Vec<Said> {
    let Prose { sentences, is_pasted } = own_words::of(&turn.text);
    let all: Vec<Vec<Word>> = sentences.iter().map(|sentence| words::of(sentence)).collect();
    let (mut found, mut doubts) = (Vec::new(), 0);
    for (at, (sentence, words)) in sentences.iter().zip(&all).enumerate() {
        let withdraws = lex::UNSAID.find(words).is_some_and(|(start, rest)| {
            words[..start].iter().all(|word| word.is_break() || word.is(&lex::INTERJECTIONS))
                && rest.first().is_none_or(Word::is_break)
        });
        if withdraws && found.pop().is_none() && at == 0 {
            found.extend(previous.map(|earlier| Said::Withdrawal { turn: turn.number, earlier }));
        }
        let next = all.get(at + 1);
        let is_limited = next.is_some_and(|next| next.len() < 7 && lex::PASSING.is_in(next));
        let Some(stated) = clause::before_question(words).filter(|_| !is_limited) else { continue };
        let sentence =
            sentence[..words.get(stated.len()).map_or(sentence.len(), |it| it.start)].trim_end();
        // What is left of "my key is …" is not worth keeping.
        if sentence.contains(secrets::MARK) {
            continue;
        }
        let is_rule = next.is_some_and(|next| clause::makes_a_rule(next));
        let judged = match languages::judge(sentence) {
            Some(verdict) => verdict.map(|verdict| (verdict, 0)),
            None => clause::judge(stated, is_rule),
        };
        if let Some((verdict, start)) = judged
            && let Some(mut force) = weigh(verdict, is_pasted, &all[0], stated, exchange)
        {
            doubts += usize::from(force == Force::Doubtful);
            if force == Force::Doubtful && doubts > MOST_DOUBTS {
                force = Force::Faint;
            }
            let mut text = sentence[start..].to_owned();
            if is_rule {
                text.extend([" ", sentences[at + 1]]);
            }
            let reason = match force {
                _ if is_pasted => "it stands in a long message, which may be pasted",
                Force::Doubtful if verdict.strength == Strength::Plain => {
                    "it may last, or be about the task at hand"
                }
                _ => verdict.reason,
            };
            found.push(Said::Statement(Statement {
                turn: turn.number,
                everywhere: holds_everywhere(verdict, &text),
                category: verdict.category,
                text,
                force,
                reason,
            }));
        }
        if !is_pasted && tells_of_change(stated) {
            found.push(Said::Change { turn: turn.number, text: sentence.to_owned() });
        }
    }
    found
}

/// What a sentence comes to where it stands, in a message that starts with `opening`.
fn weigh(
    verdict: Verdict,
    is_pasted: bool,
    opening: &[Word],
    sentence: &[Word],
    exchange: &Exchange,
) -> Option<Force> {
    let is_rule = verdict.category == Category::Preferences;
    let corrects = is_rule && exchange.is_corrected_by(opening, sentence);
    let is_about_task = exchange.led_to_work || exchange.is_taken_up_by(sentence);
    let is_own = sentence
        .iter()
        .take(3)
        .any(|word| word.is_any(&["i", "my", "our", "use", "decided", "agreed"]));
    match verdict.strength {
        Strength::Outright if is_pasted => Some(Force::Doubtful),
        _ if is_pasted => None,
        Strength::Outright => Some(Force::Sure),
        Strength::Plain if !is_about_task => Some(Force::Sure),
        Strength::Plain if is_rule || is_own => Some(Force::Doubtful),
        Strength::Doubtful if !is_about_task => Some(Force::Doubtful),
        _ if corrects => Some(Force::Doubtful),
        _ => Some(Force::Faint),
    }
}

fn holds_everywhere(verdict: Verdict, text: &str) -> bool {
    let words = words::of(text);
    // "All projects in this monorepo" are one.
    let is_said = lex::EVERYWHERE
        .find(&words)
        .is_some_and(|(_, rest)| words::after_any(rest, &["in", "under", "of"]).is_none());
    let is_tied = signs::is_for_project(&words) || text.contains(['/', '`', '<', '_']);
    is_said || (verdict.is_about_person && !is_tied)
}

/// Whether a sentence asserts that something has been given up or replaced.
fn tells_of_change(sentence: &[Word]) -> bool {
    // "We moved the API", "we're on bun now" and "the port is 9090 now", but not "my friend switched".
    let opening = &sentence[..sentence.len().min(4)];
    let is_own =
        words::mentions(opening, &["i", "we"]) || opening.first().is_some_and(Word::is_past);
    let has_moved = sentence.iter().any(|word| word.is_past() && word.is_form_of(&lex::CHANGING));
    let is_so_now = sentence
        .iter()
        .position(|word| word.is(&lex::BE) || word.is_any(&["use", "uses"]))
        .is_some_and(|at| {
            at > 0
                && words::mentions(&sentence[at..], &["now"])
                && !words::mentions(sentence, &["now on"])
        });
    let switches = (is_own && has_moved) || is_so_now;
    let is_unasserted = |word: &Word| {
        word.is(&lex::HEDGES) || word.is_any(&["if", "when", "once", "would", "they", "he", "she"])
    };
    let change = change::of(sentence).map(|(change, _)| change);
    let is_reported = !matches!(change, Some(Change::Unsays | Change::MayUnsay))
        && lex::REPORTING.is_in(sentence);
    (switches || change.is_some())
        && !is_reported
        && !sentence.iter().any(is_unasserted)
        && !lex::PASSING.is_in(sentence)
}
