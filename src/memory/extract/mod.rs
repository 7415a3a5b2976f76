//! The built-in extractor: the user's own sentences that will still be true in another conversation.
//!
//! It goes by grammar: who is the subject, in which tense and mood, and whether the sentence points
//! at something on the screen. It quotes and never rewords, and where in doubt it queues or drops,
//! since every turn stays searchable anyway.

mod cases;
mod clause;
mod facts;
mod first_person;
mod languages;
mod own_words;
mod rules;
mod signs;
#[cfg(test)]
mod tests;

pub(super) use self::facts::main_verb;
use self::own_words::{Play, Prose};
use super::{Candidate, Category, Conversation};
use crate::markdown::conversation::{Role, Turn};
use crate::secrets;

/// What the rules say of a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Verdict {
    category: Category,
    is_sure: bool,
    reason: &'static str,
}

impl Verdict {
    fn sure(category: Category, reason: &'static str) -> Option<Self> {
        Some(Self { category, is_sure: true, reason })
    }

    fn doubtful(category: Category, reason: &'static str) -> Option<Self> {
        Some(Self { category, is_sure: false, reason })
    }
}

/// Below what a person states with `remember`, and on either side of the review threshold.
const SURE: f64 = 0.8;
const DOUBTFUL: f64 = 0.5;

/// The candidates in the unread turns of a conversation, in the order they were said.
pub fn extract(conversation: &Conversation) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    // Role play that began in turns that have been read may still be going on.
    let mut is_playing = false;
    for turn in conversation.turns.iter().filter(|turn| turn.role == Role::User) {
        let play = own_words::play(&turn.text);
        is_playing = play.map_or(is_playing, |play| play == Play::Starts);
        if !is_playing && turn.number > conversation.read_through {
            candidates.extend(from_turn(turn));
        }
    }
    candidates.extend(cases::of(conversation));
    candidates
}

fn from_turn(turn: &Turn) -> Vec<Candidate> {
    let Prose { sentences, is_long } = own_words::of(&turn.text);
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(sentence) = sentences.get(at) {
        at += 1;
        let scope = sentences.get(at).and_then(|next| clause::scope_set_by(next));
        let judged = match languages::judge(sentence) {
            Some(verdict) => verdict.map(|verdict| (verdict, *sentence)),
            None => clause::judge(sentence, scope),
        };
        // What is left of "my key is …" is not worth keeping.
        let Some((verdict, quote)) = judged.filter(|(_, quote)| !quote.contains(secrets::MARK))
        else {
            continue;
        };
        // People exclaim their rules and their news, but seldom plain facts.
        let is_exclaimed = verdict.category == Category::Entities && quote.ends_with('!');
        let mut text = quote.to_owned();
        if scope.is_some() {
            text = format!("{text} {}", sentences[at]);
            at += 1;
        }
        let reason = if is_long {
            "it stands in a long message, which may be pasted"
        } else {
            verdict.reason
        };
        found.push(Candidate {
            confidence: if verdict.is_sure && !is_long && !is_exclaimed { SURE } else { DOUBTFUL },
            turn: Some(turn.number),
            ..Candidate::new(verdict.category, text, reason)
        });
    }
    found
}
