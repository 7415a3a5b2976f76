//! The passages of conversations whose sentences are worth reading, judged from the index alone.
//!
//! An *exchange* is a person's turn with all that was said in reply. The words of a question are
//! often in the request, and its answer several turns on.

use std::ops::Range;

use super::odds::{Factor, Factors, saturated};
use super::rank::{Candidate, Ranking};
use crate::error::Result;
use crate::index::UnitFlags;

/// How many of the best conversations are looked into for each hundred passages wanted.
const CONVERSATIONS_PER_HUNDRED: usize = 50;
/// The length in terms of a usual exchange with a coding agent, and of the longest short turn.
const USUAL_EXCHANGE: f32 = 300.0;
const SHORT_TURN: u32 = 140;
/// How many preferences may bear on one request.
const MOST_PREFERENCES: usize = 8;
/// How near a preference must be to a request for advice, to another request if it was said in a
/// chat, and as a share of the nearest one. Chosen on 28 model-written pairs of a preference and a
/// request.
const FOR_ADVICE: f32 = 0.12;
const FOR_A_CHAT: f32 = 0.2;
const NEAR_BEST: f32 = 0.4;
/// "In March" counts as a period and through its words, as a date. "Yesterday" has only the period.
const UNSPOKEN_PERIOD: f32 = 2.5;
/// The least of the query's words for which a tool's turn is read.
const TOOL_WORDS: f32 = 0.15;

impl Ranking<'_> {
    /// The likeliest `count` passages of the conversations among `files`.
    pub(super) fn turns(&self, files: &[Candidate], count: usize) -> Result<Vec<Candidate>> {
        let layout = &self.ranker.corpus.layout;
        let conversations =
            files.iter().filter(|it| layout.flags(it.file).has(UnitFlags::CONVERSATION));
        let mut units = Vec::new();
        for best in conversations.take(count * CONVERSATIONS_PER_HUNDRED / 100 + 1) {
            let all = layout.passages(best.file);
            let mut start = all.start;
            while start < all.end {
                let end =
                    (start + 1..all.end).find(|&unit| self.opens_exchange(unit)).unwrap_or(all.end);
                let shared = self.of_exchange(start..end);
                // A tool's turn can be shown only for its own words.
                let wanted = (start..end)
                    .filter(|it| self.is_speech(it) || self.words.passage[*it] >= TOOL_WORDS);
                units.extend(wanted.map(|unit| (unit, self.factors(unit, shared))));
                start = end;
            }
        }
        let odds = units.iter().map(|(_, factors)| factors.times(&self.odds).sum());
        let mut odds: Vec<(f32, usize)> = odds.zip(0..).collect();
        odds.sort_by(|a, b| b.0.total_cmp(&a.0));
        let candidate = |&(_, at): &(f32, usize)| {
            let (unit, factors) = units[at];
            Ok(Candidate { factors, ..self.candidate(unit)? })
        };
        odds.iter().take(count).map(candidate).collect()
    }

    /// What the user likes or avoids, if it is near enough in meaning to bear on a request. It is
    /// seldom near enough to pass for an answer: a diet shares nothing with "find me a restaurant".
    pub(super) fn preferences(&self) -> Result<Vec<Candidate>> {
        let (layout, intent) = (&self.ranker.corpus.layout, self.ask.intent);
        if self.ask.is_fragment || !(intent.advice || intent.how || intent.task) {
            return Ok(Vec::new());
        }
        let nearness = |unit: usize| match self.cosines.is_empty() {
            true => self.words.passage[unit],
            false => self.cosine(unit) * self.trust,
        };
        // Memories are also in stores of coding work, where an order is always near some of them.
        let least = |file| match intent.advice {
            true => FOR_ADVICE,
            false if layout.flags(file).has(UnitFlags::CONVERSATION) => FOR_A_CHAT,
            false => self.thresholds[self.ranker.corpus.source_of(file)].related_cosine(false),
        };
        let bears = |&unit: &usize| {
            let (flags, file) = (layout.unit_flags(unit), layout.file_of(unit));
            // Where an agent works with tools, "I don't want that" is about the task at hand, and
            // what lasts of it becomes a memory. Between people, it may not be the user who speaks.
            let is_lasting = || {
                let turns = layout.passages(file);
                let is_reply = |it| !layout.unit_flags(it).has(UnitFlags::USER);
                !flags.has(UnitFlags::CONVERSATION)
                    || (turns.clone().all(|it| self.is_speech(&it))
                        && (turns.len() == 1 || turns.clone().any(is_reply)))
            };
            flags.has(UnitFlags::PREFERS)
                && unit != layout.head(file)
                && self.admitted[file.index()]
                && nearness(unit) >= least(file)
                && is_lasting()
        };
        let mut units: Vec<usize> = (0..layout.unit_count()).filter(bears).collect();
        units.sort_by(|a, b| nearness(*b).total_cmp(&nearness(*a)));
        let least = units.first().map_or(0.0, |&best| nearness(best) * NEAR_BEST);
        let candidate = |&unit: &usize| {
            let factors = self.factors(unit, self.of_exchange(unit..unit + 1));
            Ok(Candidate { factors, is_preference: true, ..self.candidate(unit)? })
        };
        units
            .iter()
            .take(MOST_PREFERENCES)
            .filter(|&&unit| nearness(unit) >= least)
            .map(candidate)
            .collect()
    }

    fn opens_exchange(&self, unit: usize) -> bool {
        let flags = self.ranker.corpus.layout.unit_flags(unit);
        flags.has(UnitFlags::USER) && !flags.has(UnitFlags::CONTINUES)
    }

    fn is_speech(&self, unit: &usize) -> bool {
        !self.ranker.corpus.layout.unit_flags(*unit).has(UnitFlags::TOOL)
    }

    /// The factors that all the `units` of one exchange share.
    fn of_exchange(&self, units: Range<usize>) -> Factors {
        let layout = &self.ranker.corpus.layout;
        let (file, speech) =
            (layout.file_of(units.start), units.clone().filter(|it| self.is_speech(it)));
        let length = speech.clone().map(|unit| layout.length(unit)).sum::<u32>() as f32;
        let mut factors = Factors::default();
        for subject in &self.words.subjects {
            let from =
                &subject.turns[subject.turns.partition_point(|(unit, _)| *unit < units.start)..];
            let inside = from.iter().take_while(|(unit, _)| *unit < units.end);
            let count: u32 =
                inside.filter(|(unit, _)| self.is_speech(unit)).map(|(_, count)| count).sum();
            factors[Factor::ExchangeWords] +=
                subject.share * saturated(count as f32, length / USUAL_EXCHANGE, 0.75);
        }
        factors[Factor::ExchangeMeaning] = speech.map(|unit| self.cosine(unit)).fold(0.0, f32::max);
        factors[Factor::ConversationWords] = self.words.file[file.index()];
        factors[Factor::ConversationMeaning] = self.cosine(layout.head(file));
        factors
    }

    fn factors(&self, unit: usize, mut factors: Factors) -> Factors {
        use Factor::*;
        let (layout, intent) = (&self.ranker.corpus.layout, self.ask.intent);
        let (flags, all) = (layout.unit_flags(unit), layout.passages(layout.file_of(unit)));
        let has = |unit: usize, flag| all.contains(&unit) && layout.unit_flags(unit).has(flag);
        let is_user = flags.has(UnitFlags::USER);
        let is_long = flags.has(UnitFlags::CONTINUES)
            || has(unit + 1, UnitFlags::CONTINUES)
            || layout.length(unit) > SHORT_TURN;
        // Between people every turn is an exchange, so the turns around it stand in for that.
        let evidence = |other: usize| match is_user && !is_long && has(other, UnitFlags::USER) {
            true => self.passage_evidence(other),
            false => 0.0,
        };
        factors[PassageWords] = self.words.passage[unit];
        factors[SentenceMeaning] = self.cosine(unit);
        factors[Question] = if has(unit - 1, UnitFlags::ASKS) { evidence(unit - 1) } else { 0.0 };
        factors[Neighbours] = evidence(unit - 1) + evidence(unit + 1);
        factors[Speaker] = f32::from(self.spoken[unit]);
        factors[Date] = self.words.dated.get(unit).copied().unwrap_or(0.0);
        factors[Period] = f32::from(self.is_in_period(unit))
            * if self.ask.is_period_unspoken { UNSPOKEN_PERIOD } else { 1.0 };
        factors[User] = f32::from(is_user && !is_long);
        factors[Own] = f32::from(is_user && !is_long && intent.about_user);
        factors[Told] = f32::from(!is_user && intent.about_agent);
        factors[Preference] = f32::from(flags.has(UnitFlags::PREFERS) && intent.advice);
        factors
    }
}
