//! The turns around a user's message: what the agent had just done, and what it did next.

use super::words::Word;
use super::{is_content_word, lexicon as lex};
use crate::markdown::conversation::{Role, Turn};
use crate::tokens;

/// "Noted" and "Understood, I will" are shorter; a reply that does or explains anything is longer.
const ACKNOWLEDGEMENT_TOKENS: usize = 60;
/// How much of the agent's last turns a message may be reacting to.
const RECENT_TURNS: usize = 6;
const TURN_TOKENS: usize = 1000;

pub struct Exchange {
    /// The agent's last turns before the message, in lower case.
    before: String,
    /// Whether the agent took the message for a task.
    pub led_to_work: bool,
}

impl Exchange {
    /// The one around `turns[at]`.
    pub fn around(turns: &[Turn], at: usize) -> Self {
        let is_user = |turn: &&Turn| turn.role == Role::User;
        let earlier = turns[..at].iter().rev().take(RECENT_TURNS).skip_while(is_user);
        let earlier = earlier.take_while(|turn| !is_user(turn));
        let before: Vec<&str> = earlier
            .filter(|turn| is_work(turn))
            .map(|turn| tokens::prefix(&turn.text, TURN_TOKENS))
            .collect();
        let later = turns[at + 1..].iter().take(RECENT_TURNS).skip_while(is_user);
        let led_to_work = later.take_while(|turn| !is_user(turn)).any(is_work);
        Self { before: before.join("\n").to_lowercase(), led_to_work }
    }

    /// Whether `sentence` speaks of something that the agent has just done or said.
    pub fn is_taken_up_by(&self, sentence: &[Word]) -> bool {
        let is_topic = |word: &&Word| word.text.len() > 2 && is_content_word(&word.text);
        sentence.iter().filter(is_topic).any(|word| self.before.contains(&word.text))
    }

    /// Whether `sentence`, of a message that starts with `opening`, corrects the agent.
    pub fn is_corrected_by(&self, opening: &[Word], sentence: &[Word]) -> bool {
        lex::OBJECTING.after(opening).is_some() && self.is_taken_up_by(sentence)
    }
}

fn is_work(turn: &Turn) -> bool {
    turn.role == Role::Tool
        || (turn.role == Role::Assistant
            && tokens::prefix(&turn.text, ACKNOWLEDGEMENT_TOKENS).len() < turn.text.len())
}
