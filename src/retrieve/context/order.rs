//! The order in which passages of notes and pieces of conversations are offered a place.
//!
//! Each gets a *value* in log odds. A note's comes from its score. The best piece of any
//! conversation has that of the best-scoring turn, and the others are behind it by their own odds.

use rustc_hash::FxHashMap;

use super::distilled::Origin;
use super::matcher::{Matcher, share_in};
use super::said::Piece;
use super::style;
use crate::searcher::{Candidate, Factor, Notes};
use crate::terms::Wording;

/// Log odds for each unit of a score: about what the odds of turns gain with theirs.
const ODDS_PER_SCORE: f32 = 20.0;
/// What a piece loses each time that the better pieces of its conversation double in size, from
/// this many bytes. The answer is seldom the tenth best thing in one conversation.
const CROWDING: f32 = 0.3;
const CROWDED_BYTES: f32 = 400.0;
/// How many conversations are sure of a word, if that holds this share of the query.
const MOST_SPREAD: usize = 6;
const SPREAD_COVERAGE: f32 = 0.75;
/// The preferences that bear on a request may take a token in this many, and come this far behind
/// the best.
const PREFERENCE_SHARE: usize = 4;
const PREFERENCE_BEHIND: f32 = 0.5;
/// About what a header takes, in tokens.
const HEADER_TOKENS: usize = 15;
/// A later statement leads if it is at most this far behind, is at least this much later, and
/// holds this share of what the best holds of the query.
const LATER_BEHIND: f32 = 8.0;
const LATER_MINUTES: u32 = 60;
const LATER_COVERAGE: f32 = 0.5;
/// Two statements are about one fact if each has this share of the other's words.
const SAME_FACT: f32 = 0.5;
const MOST_COMPARED: usize = 12;

pub(super) struct Offer<'a> {
    pub candidate: &'a Candidate,
    /// `None` for a passage of a note.
    pub piece: Option<Piece>,
    pub value: f32,
}

/// Best first.
pub(super) fn offers<'a>(
    passages: Vec<&'a Candidate>,
    pieces: Vec<(&'a Candidate, Piece)>,
    notes: &Notes,
    matcher: &mut Matcher,
    budget: usize,
) -> Vec<Offer<'a>> {
    let best_score = pieces.iter().map(|(it, _)| it.score).fold(0.0, f32::max);
    let telling =
        pieces.iter().filter(|(_, it)| it.filler.is_none()).map(|(_, it)| it.factors.sum());
    let shift = ODDS_PER_SCORE * best_score - telling.reduce(f32::max).unwrap_or(0.0);
    let of_piece = |(candidate, piece): (_, Piece)| Offer {
        candidate,
        value: piece.factors.sum() + shift,
        piece: Some(piece),
    };
    let of_passage = |candidate: &'a Candidate| Offer {
        candidate,
        piece: None,
        value: ODDS_PER_SCORE * candidate.score,
    };
    let mut offers: Vec<Offer> =
        passages.into_iter().map(of_passage).chain(pieces.into_iter().map(of_piece)).collect();
    let sort = |offers: &mut [Offer]| offers.sort_by(|a, b| b.value.total_cmp(&a.value));
    sort(&mut offers);
    spread(&mut offers);
    lift_preferences(&mut offers, budget);
    lift_memories(&mut offers, notes);
    sort(&mut offers);
    lead_with_latest(&mut offers, notes, matcher);
    offers
}

impl Offer<'_> {
    pub fn is_filler(&self) -> bool {
        self.piece.as_ref().is_some_and(|piece| piece.filler.is_some())
    }

    fn text(&self, notes: &Notes) -> Option<String> {
        if let Some(piece) = &self.piece {
            return Some(piece.text().to_owned());
        }
        let chunked = notes.get(self.candidate.source, &self.candidate.address)?;
        Some(chunked.passages.get(self.candidate.part.saturating_sub(1))?.text.clone())
    }
}

/// Leaves room for other conversations, and lets those that hold most of the query have a word each
/// before any has a second.
fn spread(offers: &mut [Offer]) {
    let mut ahead = FxHashMap::default();
    // The value of the best piece that is not the first of its conversation.
    let mut second = None;
    for offer in offers.iter_mut().filter(|it| !it.is_filler()) {
        let Some(piece) = &offer.piece else { continue };
        let is_among_first = ahead.len() < MOST_SPREAD;
        let bytes = ahead.entry((offer.candidate.source, &offer.candidate.address)).or_insert(0);
        offer.value -= CROWDING * (1.0 + *bytes as f32 / CROWDED_BYTES).log2();
        if *bytes > 0 {
            second.get_or_insert(offer.value);
        } else if is_among_first && piece.coverage >= SPREAD_COVERAGE {
            offer.value = second.map_or(offer.value, |it| offer.value.max(it + 0.01));
        }
        *bytes += piece.span.len();
    }
}

/// Gives the nearest preferences a place, however little they match.
fn lift_preferences(offers: &mut [Offer], budget: usize) {
    let best = offers.iter().find(|it| !it.is_filler()).map_or(0.0, |it| it.value);
    let mut preferences: Vec<&mut Offer> =
        offers.iter_mut().filter(|it| it.candidate.is_preference).collect();
    let nearness = |it: &Offer| {
        it.piece.as_ref().map_or(it.candidate.factors[Factor::SentenceMeaning], |it| it.cosine)
    };
    preferences.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)));
    let mut room = budget / PREFERENCE_SHARE;
    for (rank, offer) in preferences.into_iter().enumerate() {
        // A term is about a token and a third.
        let size = HEADER_TOKENS + offer.candidate.length * 4 / 3;
        if size <= room || rank == 0 {
            room = room.saturating_sub(size);
            offer.value = offer.value.max(best - PREFERENCE_BEHIND - rank as f32 * 0.01);
        }
    }
}

/// Puts each memory ahead of the turns that it came from.
fn lift_memories(offers: &mut [Offer], notes: &Notes) {
    for at in 0..offers.len() {
        let Some(origin) = Origin::of_candidate(offers[at].candidate, notes) else { continue };
        let cited = offers.iter().filter(|it| {
            it.piece
                .as_ref()
                .is_some_and(|it| it.filler.is_none() && origin.cites(&it.chunked, it.turn))
        });
        offers[at].value = cited.map(|it| it.value + 0.01).fold(offers[at].value, f32::max);
    }
}

/// Where the best statement was made again later, or changed, the latest leads.
fn lead_with_latest(offers: &mut [Offer], notes: &Notes, matcher: &mut Matcher) -> Option<()> {
    let lead = offers.iter().position(|it| !it.is_filler())?;
    let (best, then) = (&offers[lead], offers[lead].candidate.minute?);
    let (source, asked) = (best.candidate.source, best.candidate.asked);
    let ask = &matcher.asked[asked].ask;
    if ask.period.is_some() || ask.intent.past {
        return None;
    }
    let text = best.text(notes)?;
    let (coverage, content) =
        (matcher.compare(source, asked, &text).coverage, matcher.content(source, &text));
    let is_later = |(_, it): &(usize, &Offer)| {
        !it.is_filler()
            && it.candidate.address != best.candidate.address
            && it.value >= best.value - LATER_BEHIND
            && it
                .candidate
                .minute
                .is_some_and(|minute| minute >= then.saturating_add(LATER_MINUTES))
    };
    let restates = |(_, it): &(usize, &Offer)| {
        let text = it.text(notes).unwrap_or_default();
        let own = matcher.content(source, &text);
        matcher.compare(source, asked, &text).coverage >= (coverage * LATER_COVERAGE).max(0.3)
            && (style::tells_of_change(&Wording::of(&text))
                || share_in(&own, &content).min(share_in(&content, &own)) >= SAME_FACT)
    };
    let later = offers.iter().enumerate().filter(is_later).take(MOST_COMPARED).filter(restates);
    let (latest, _) = later.min_by_key(|(_, it)| std::cmp::Reverse(it.candidate.minute))?;
    offers[latest].value = offers[lead].value;
    offers[lead..=latest].rotate_right(1);
    Some(())
}
