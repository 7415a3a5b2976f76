//! Cuts the likeliest passages of conversations into pieces, and gives each its odds.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::matcher::{Match, Matcher};
use super::style;
use crate::error::Result;
use crate::index::units::SHORT_TURN_TOKENS;
use crate::index::vectors::Key;
use crate::markdown::conversation::{Call, Outcome, Role, Turn};
use crate::markdown::shape::{Kind, Sentence, Span};
use crate::retrieve::small_talk::is_small_talk;
use crate::searcher::explain::Reason;
use crate::searcher::{Candidate, ChunkedNote, Factor, Factors, Intent, Notes, Ranker, Signal};
use crate::terms::Wording;
use crate::tokens;

/// An agent's turn up to this size is quoted whole, unless part of it is narration.
const SHORT_REPLY_TOKENS: usize = 60;
/// A sentence this short that ends in a colon only announces what follows: "Here is what I found:".
const MOST_LEAD_IN_BYTES: usize = 40;
/// Passages are read, likeliest first, until they would fill the budget this many times, and at
/// least a budget of this many tokens.
const READ_BUDGETS: usize = 5;
const LEAST_READ_TOKENS: usize = 1000;
/// The share of the query that a tool call or a line of a log must hold, if the query asks about
/// such things and if it does not.
const ASKED_COVERAGE: f32 = 0.3;
const UNASKED_COVERAGE: f32 = 0.8;

/// A short turn, or a sentence of a long one.
pub(super) struct Piece {
    pub chunked: Rc<ChunkedNote>,
    /// Its turn's place in the conversation.
    pub turn: usize,
    pub span: Span,
    /// Its node in the turn's shape; `None` if it is the whole turn.
    pub node: Option<usize>,
    /// Each factor's part in its log odds.
    pub factors: Factors,
    /// Its own cosine, or else its passage's.
    pub cosine: f32,
    pub coverage: f32,
    /// Why it is shown only if nothing else is.
    pub filler: Option<Reason>,
}

impl Piece {
    pub fn is_output(&self) -> bool {
        self.chunked.turns[self.turn].role == Role::Tool
    }

    pub fn text(&self) -> &str {
        &self.chunked.body(self.turn)[self.span.clone()]
    }
}

/// The pieces of `candidates`, which are passages of conversations.
pub(super) fn pieces<'a>(
    ranker: &Ranker,
    notes: &Notes,
    matcher: &mut Matcher,
    mut candidates: Vec<&'a Candidate>,
    budget: usize,
) -> Result<Vec<(&'a Candidate, Piece)>> {
    let asked = matcher.asked;
    let odds = |it: &Candidate| it.factors.times(&asked[it.asked].weights).sum();
    candidates
        .sort_by(|a, b| b.is_preference.cmp(&a.is_preference).then(odds(b).total_cmp(&odds(a))));
    let mut to_read = budget.max(LEAST_READ_TOKENS) * 4 * READ_BUDGETS;
    let mut found: Vec<(&Candidate, Piece, Vec<Key>)> = Vec::new();
    for candidate in candidates {
        let Some(chunked) = notes.get(candidate.source, &candidate.address) else { continue };
        let Some(passage) = chunked.passages.get(candidate.part.saturating_sub(1)) else {
            continue;
        };
        let Some(at) = passage.turn else { continue };
        let Some(left) = to_read.checked_sub(passage.text.len()) else { break };
        to_read = left;
        let (turn, shape) = (&chunked.turns[at], chunked.shape(at));
        let mut of_turn = Vec::new();
        for Sentence { span, node } in shape.sentences(&turn.text, &passage.span) {
            let (text, kind) = (&turn.text[span.clone()], shape.nodes[node].kind);
            let held = match candidate.factors[Factor::PassageWords] > 0.0 {
                true => matcher.compare(candidate.source, candidate.asked, text),
                false => Match::default(),
            };
            let (factors, filler) =
                judge(candidate, turn, text, kind, held, asked[candidate.asked].ask.intent);
            let is_plan = || {
                let lead_in = shape.lead_in(&turn.text, node).map(|it| &turn.text[it.span]);
                lead_in.is_some_and(|it| style::is_narration(it, &Wording::of(it)))
            };
            // A bare lead-in or a step of a plan has to match the query itself.
            let is_aside = !turn.is_personal()
                && held.coverage == 0.0
                && match kind {
                    Kind::Prose => text.len() <= MOST_LEAD_IN_BYTES && text.ends_with(':'),
                    Kind::Item => is_plan(),
                    _ => false,
                };
            let filler = filler.or(is_aside.then_some(Reason::Narration));
            let (chunked, coverage) = (Rc::clone(&chunked), held.coverage);
            let piece = Piece {
                chunked,
                turn: at,
                span,
                node: Some(node),
                factors,
                cosine: 0.0,
                coverage,
                filler,
            };
            of_turn.push((candidate, piece, vec![candidate.key.of_sentence(text)]));
        }
        let narrates = of_turn.iter().any(|(_, it, _)| it.filler == Some(Reason::Narration));
        found.extend(if is_short(turn) && !narrates {
            Vec::from_iter(joined(of_turn))
        } else {
            of_turn
        });
    }

    let groups: FxHashSet<(usize, usize)> =
        found.iter().map(|(it, ..)| (it.source, it.asked)).collect();
    for (source, number) in groups {
        let is_own = |it: &Candidate| (it.source, it.asked) == (source, number);
        let keys = found
            .iter()
            .filter(|(it, ..)| is_own(it))
            .flat_map(|(.., keys)| keys)
            .copied()
            .collect();
        let cosines =
            ranker.sentence_cosines(source, &asked[number].vectors[source], &keys, &[])?;
        for (_, piece, keys) in found.iter_mut().filter(|(it, ..)| is_own(it)) {
            // A sentence with no vector is as near as its passage.
            if let Some(nearest) =
                keys.iter().filter_map(|key| cosines.get(key)).copied().reduce(f32::max)
            {
                piece.factors[Factor::SentenceMeaning] = nearest;
            }
        }
    }
    let weighed = |(candidate, piece, _): (&'a Candidate, Piece, _)| {
        (
            candidate,
            Piece {
                cosine: piece.factors[Factor::SentenceMeaning],
                factors: piece.factors.times(&asked[candidate.asked].weights),
                ..piece
            },
        )
    };
    Ok(found.into_iter().map(weighed).collect())
}

pub(super) fn is_short(turn: &Turn) -> bool {
    let most = if turn.is_personal() { SHORT_TURN_TOKENS } else { SHORT_REPLY_TOKENS };
    turn.role != Role::Tool && tokens::prefix(&turn.text, most).len() == turn.text.len()
}

/// The sentences of a short turn as one piece, which has the best of each factor.
fn joined(sentences: Vec<(&Candidate, Piece, Vec<Key>)>) -> Option<(&Candidate, Piece, Vec<Key>)> {
    let says_something = sentences.iter().any(|(_, it, _)| it.filler.is_none());
    let (candidate, mut whole, keys) =
        sentences.into_iter().reduce(|(candidate, mut whole, mut keys), (_, next, key)| {
            for factor in
                [Factor::SentenceWords, Factor::Reason, Factor::Denial, Factor::AnswerKind]
            {
                whole.factors[factor] = whole.factors[factor].max(next.factors[factor]);
            }
            for factor in [Factor::Markup, Factor::Asks] {
                whole.factors[factor] = whole.factors[factor].min(next.factors[factor]);
            }
            whole.coverage = whole.coverage.max(next.coverage);
            keys.extend(key);
            (candidate, whole, keys)
        })?;
    (whole.span, whole.node) = (0..whole.chunked.body(whole.turn).len(), None);
    whole.filler.take_if(|_| says_something);
    if whole.coverage == 0.0 && only_steers(&whole) {
        whole.filler = Some(Reason::SmallTalk);
    }
    Some((candidate, whole, keys))
}

/// Whether a whole turn is like "commit" or "try again", and answers no question.
fn only_steers(piece: &Piece) -> bool {
    let is_bare = match piece.text().split_whitespace().take(7).count() {
        1 => piece.span.len() < 12,
        2..7 => is_small_talk(piece.text()),
        _ => false,
    };
    is_bare && !follows_question(&piece.chunked, piece.turn)
}

/// Whether the turn before the one at this place ends with a question.
pub(super) fn follows_question(chunked: &ChunkedNote, turn: usize) -> bool {
    turn.checked_sub(1).is_some_and(|before| chunked.body(before).ends_with(['?', '？']))
}

/// The values of a sentence's factors, and whether it is filler.
fn judge(
    candidate: &Candidate,
    turn: &Turn,
    text: &str,
    kind: Kind,
    held: Match,
    intent: Intent,
) -> (Factors, Option<Reason>) {
    let (mut factors, wording) = (candidate.factors, Wording::of(text));
    let is_prose = matches!(kind, Kind::Prose | Kind::Item);
    let is_output = turn.role == Role::Tool
        || style::is_log(text)
        || (kind == Kind::Code && turn.is_personal() && !is_short(turn));
    let lifts = [Signal::Rerank, Signal::Usage, Signal::Parent, Signal::Outdated];
    factors[Factor::Lift] = lifts.iter().map(|&signal| candidate.parts[signal]).sum();
    factors[Factor::SentenceWords] = held.words;
    let is_work = turn.name().is_none() && !intent.about_user;
    factors[Factor::Reason] = f32::from(is_work && style::gives_reason(&wording));
    factors[Factor::Denial] = f32::from(is_work && style::denies(&wording));
    // Code that is asked for is no worse than prose.
    factors[Factor::Markup] =
        f32::from(!(is_prose || is_output || (kind == Kind::Code && intent.runs)));
    factors[Factor::Asks] = f32::from(text.ends_with(['?', '？']));
    let is_of_kind = (intent.time && style::has_time(&wording))
        || (intent.amount && style::has_number(&wording));
    factors[Factor::AnswerKind] = f32::from(is_of_kind);
    let filler = if is_output {
        let call = turn.is_calls().then(|| Call::parse(text));
        let is_wanted = is_about(intent, call, held.coverage);
        factors[Factor::Tool] = f32::from(is_wanted && (intent.runs || intent.files));
        (!is_wanted).then_some(Reason::ToolOutput)
    } else {
        (!turn.is_personal() && is_prose && style::is_narration(text, &wording))
            .then_some(Reason::Narration)
    };
    (factors, filler)
}

/// Whether a query is about a `call`, or else a line of output, that holds this share of it.
fn is_about(intent: Intent, call: Option<Call>, coverage: f32) -> bool {
    match call {
        Some(call) if !call.is_command && !matches!(call.outcome, Some(Outcome::Failed(_))) => {
            intent.files && call.is_edit() && coverage > 0.0
        }
        _ => coverage >= if intent.runs { ASKED_COVERAGE } else { UNASKED_COVERAGE },
    }
}
