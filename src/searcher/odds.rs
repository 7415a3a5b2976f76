//! How likely a sentence of a conversation is to be the one that is needed.
//!
//! Its log odds are a weighted sum of [`Factor`]s. The index gives those of its passage, and
//! `retrieve` adds those of its wording.

use std::ops::{Index, IndexMut};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::signals::{Signal, rounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Factor {
    /// BM25 of the sentence, and of each text around it.
    SentenceWords,
    PassageWords,
    ExchangeWords,
    ConversationWords,
    /// The cosine of the sentence, and of the nearest passage of its exchange and its conversation.
    SentenceMeaning,
    ExchangeMeaning,
    ConversationMeaning,
    /// Between people: the evidence of a question just before it, and of the turns on both sides.
    Question,
    Neighbours,
    /// Being said by someone, on a date or in a period that the query names.
    Speaker,
    Date,
    Period,
    /// Being a person's short turn, and being that when they ask about themselves.
    User,
    Own,
    /// In work with an agent: giving a reason, and ruling something out.
    Reason,
    Denial,
    /// Being a heading, a row or code.
    Markup,
    /// Being a question.
    Asks,
    /// Having a time for "when", or a number for "how many".
    AnswerKind,
    /// Being the agent's, for "what did you say".
    Told,
    /// Stating a taste, for a request for advice.
    Preference,
    /// Being a tool call or a log, for a question about those.
    Tool,
    /// What the reranker, usage and the folder above add to its passage's score.
    Lift,
}

use Factor::*;

impl Factor {
    /// The signal of a search that it is a finer form of.
    fn signal(self) -> Option<Signal> {
        Some(match self {
            SentenceWords | PassageWords | ExchangeWords => Signal::PassageWords,
            ConversationWords => Signal::FileWords,
            SentenceMeaning | ExchangeMeaning => Signal::PassageMeaning,
            ConversationMeaning => Signal::FileMeaning,
            Question | Neighbours => Signal::Neighbours,
            Speaker => Signal::Speaker,
            Date | Period => Signal::Date,
            _ => return None,
        })
    }
}

/// Each factor's weight by keyword, and with meaning.
///
/// Those down to `AnswerKind` are rounded from a conditional logit fit to the conversations of the
/// `context` benchmark; `docs/context.md` says how they were tested. The last four are set by hand,
/// since those questions have too few cases of them.
const WEIGHTS: [(Factor, f32, f32); 23] = [
    (SentenceWords, 1.0, 0.5),
    (PassageWords, 3.0, 0.5),
    (ExchangeWords, 2.5, 2.0),
    (ConversationWords, 4.5, 2.5),
    (SentenceMeaning, 0.0, 6.0),
    (ExchangeMeaning, 0.0, 1.5),
    (ConversationMeaning, 0.0, 5.5),
    (Question, 5.5, 6.0),
    (Neighbours, 2.0, 0.7),
    (Speaker, 2.8, 2.8),
    (Date, 4.0, 6.0),
    (Period, 2.2, 2.2),
    (User, 1.5, 1.5),
    (Own, 2.5, 2.0),
    (Reason, 0.6, 0.5),
    (Denial, 1.0, 1.0),
    (Markup, -3.5, -3.5),
    (Asks, -0.6, -1.0),
    (AnswerKind, 1.7, 1.7),
    (Told, 1.5, 1.5),
    (Preference, 1.0, 1.0),
    (Tool, 3.0, 3.0),
    (Lift, 12.0, 12.0),
];
/// Meaning's share of a ranking's weights with the default settings.
const USUAL_MEANING: f32 = 3.0 / 5.2;

/// A number for each factor: its value, its weight, or their product.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Factors([f32; WEIGHTS.len()]);

impl Factors {
    /// The weights for a ranking in which `meaning` has that share, from 0 to 1, and which is made
    /// `without` some signals.
    pub(super) fn weights(meaning: f32, without: &[Signal]) -> Self {
        let toward_both = (meaning / USUAL_MEANING).min(1.0);
        let of_words = ((1.0 - meaning) / (1.0 - USUAL_MEANING)).min(1.0);
        Self(WEIGHTS.map(|(factor, by_keyword, with_meaning)| {
            let scale = match factor.signal() {
                Some(signal) if without.contains(&signal) => 0.0,
                Some(Signal::PassageWords | Signal::FileWords) => of_words,
                _ => 1.0,
            };
            (by_keyword + (with_meaning - by_keyword) * toward_both) * scale
        }))
    }

    pub fn times(&self, weights: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] * weights.0[at]))
    }

    pub fn sum(&self) -> f32 {
        self.0.iter().sum()
    }

    pub fn nonzero(&self) -> impl Iterator<Item = (Factor, f32)> {
        WEIGHTS.iter().map(|(factor, ..)| *factor).zip(self.0).filter(|(_, part)| *part != 0.0)
    }
}

impl Index<Factor> for Factors {
    type Output = f32;

    fn index(&self, factor: Factor) -> &f32 {
        &self.0[factor as usize]
    }
}

impl IndexMut<Factor> for Factors {
    fn index_mut(&mut self, factor: Factor) -> &mut f32 {
        &mut self.0[factor as usize]
    }
}

impl Serialize for Factors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.nonzero()
            .try_for_each(|(factor, part)| map.serialize_entry(&factor, &rounded(part)))?;
        map.end()
    }
}

/// BM25's term frequency part, for a text that is `length` times as long as is usual.
pub fn saturated(count: f32, length: f32, length_weight: f32) -> f32 {
    const K1: f32 = 1.2;
    count * (K1 + 1.0) / (count + K1 * (1.0 - length_weight + length_weight * length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_in_the_order_of_the_factors() {
        assert!(WEIGHTS.iter().enumerate().all(|(at, (factor, ..))| *factor as usize == at));
    }
}
