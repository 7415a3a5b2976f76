//! Which sources have anything to say. The best of many chance matches is no answer.

use super::said::Piece;
use crate::searcher::{Asked, Candidate, Factor};

/// What is left of a match for one sentence of a long query, which has many chances to match.
const OF_FRAGMENT: f32 = 0.85;

/// Whether `source` may have an answer, as far as can be told before any sentence is read.
pub(super) fn may_answer(asked: &[Asked], source: usize) -> bool {
    asked.iter().any(|it| it.verdicts[source].by_notes || it.verdicts[source].by_turns)
}

/// Whether it has one, given the `pieces` of all the sources' conversations.
pub(super) fn answers(asked: &[Asked], source: usize, pieces: &[(&Candidate, Piece)]) -> bool {
    asked.iter().enumerate().any(|(number, Asked { ask, verdicts, .. })| {
        let own = || pieces.iter().filter(|(it, _)| (it.source, it.asked) == (source, number));
        let scale = if ask.is_fragment { OF_FRAGMENT } else { 1.0 };
        let meaning = own().map(|(_, it)| it.cosine).fold(0.0, f32::max);
        // A tool's turn is no part of its exchange's words.
        let of_tool = own()
            .filter(|(_, it)| it.filler.is_none() && it.is_output())
            .map(|(_, it)| it.coverage);
        let words = own()
            .map(|(it, _)| it.factors[Factor::ExchangeWords])
            .chain(of_tool)
            .fold(0.0, f32::max);
        let is_chat = own().next().is_some_and(|(_, it)| {
            let turn = &it.chunked.turns[it.turn];
            turn.is_personal() && turn.name().is_some()
        });
        let verdict = &verdicts[source];
        verdict.by_notes
            || (verdict.by_turns
                && (is_chat || verdict.is_borne_out(meaning * scale, words * scale)))
    })
}
