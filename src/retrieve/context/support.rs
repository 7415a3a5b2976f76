//! What has to stand around a piece for it to be understood, and to mean what it meant.

use super::said::{self, Piece};
use super::style;
use crate::markdown::conversation::Role;
use crate::markdown::shape::{Kind, Sentence, Shape, Span};
use crate::searcher::ChunkedNote;

/// In a conversation, a heading or a lead-in comes along only if it is this short.
const MOST_LABEL_BYTES: usize = 90;
/// The most that is quoted of a sentence that another refers to or announces.
const MOST_NEIGHBOUR_BYTES: usize = 320;

/// A procedure in a conversation is quoted whole up to this size.
const MOST_PROCEDURE_BYTES: usize = 400;

/// An answer this short, such as a name or a number, needs its question.
const MOST_ANSWER_BYTES: usize = 40;

/// A span of a body of one file.
pub(super) type Place = (usize, Span);

/// What a sentence of `text` depends on by its structure: its frame, the opening of its item and of
/// those around it, and the sentence that announces its list. Labels over `most` bytes stay out.
pub(super) fn of_structure(text: &str, shape: &Shape, node: usize, most: usize) -> Vec<Span> {
    let mut labels = Vec::new();
    for at in std::iter::successors(Some(node), |&at| shape.nodes[at].parent) {
        let opening = shape.sentences_of(text, at).first().cloned();
        let is_alert =
            |span: &Span| text[span.clone()].trim_start_matches(['>', ' ']).starts_with("[!");
        labels.extend(opening.filter(|span| shape.nodes[at].kind == Kind::Item || is_alert(span)));
        labels.extend(shape.lead_in(text, at).map(|it| it.span));
    }
    labels.retain(|span| span.len() <= most);
    labels.extend(shape.frame(text, node));
    labels
}

/// The sentence before this one, if this one refers to it, and the next, if this one announces it.
pub(super) fn of_wording(text: &str, shape: &Shape, sentence: &Sentence) -> Vec<Span> {
    let own = &text[sentence.span.clone()];
    let before = style::refers_back(own).then(|| shape.before(text, sentence)).flatten();
    let announces = own.trim_end_matches(['*', '_']).ends_with([':', '：'])
        || matches!(shape.nodes[sentence.node].kind, Kind::Heading(_));
    let after = announces.then(|| shape.after(text, sentence)).flatten();
    // A table's header comes with its first row.
    let after = after.and_then(|it| match shape.nodes[it.node].kind {
        Kind::Table => shape.after(text, &it),
        _ => Some(it),
    });
    let quotable = |it: &Sentence| it.span.len() <= MOST_NEIGHBOUR_BYTES;
    let framed = |it: Sentence| shape.frame(text, it.node).into_iter().chain([it.span]);
    before.into_iter().chain(after).filter(quotable).flat_map(framed).collect()
}

/// What a piece of a conversation is shown with.
pub(super) fn of_piece(piece: &Piece) -> Vec<Place> {
    let (chunked, at) = (&*piece.chunked, piece.turn);
    let (turn, shape) = (&chunked.turns[at], chunked.shape(at));
    let mut places: Vec<Place> = Vec::new();
    if turn.role == Role::Tool {
        return places;
    }
    if let Some(node) = piece.node {
        let sentence = Sentence { span: piece.span.clone(), node };
        let heading = shape.nodes[node].heading.map(|it| shape.nodes[it].span.clone());
        let spans = (of_structure(&turn.text, shape, node, MOST_LABEL_BYTES).into_iter())
            .chain(heading.filter(|it| it.len() <= MOST_LABEL_BYTES))
            .chain(of_wording(&turn.text, shape, &sentence));
        let procedures = shape.procedures_in(&piece.span).map(|it| it.span());
        let spans = spans.chain(procedures.filter(|it| it.len() <= MOST_PROCEDURE_BYTES));
        places.extend(spans.map(|span| (at, span)));
    }
    let is_speech = |other: &usize| chunked.turns[*other].role != Role::Tool;
    let is_anothers = |other: &usize| chunked.turns[*other].speaker != turn.speaker;
    let is_answer = piece.node.is_none()
        && piece.span.len() <= MOST_ANSWER_BYTES
        && said::follows_question(chunked, at);
    if is_answer || (piece.span.start == 0 && style::is_reply(piece.text())) {
        let before = (0..at).rfind(is_speech).filter(is_anothers);
        places.extend(before.and_then(|before| closing(chunked, before)));
    }
    // A proposal is not a decision until it is answered.
    if !turn.is_personal()
        && turn.text[piece.span.start..].contains('?')
        && piece.span.end + MOST_LABEL_BYTES >= turn.text.len()
    {
        let after = (at + 1..chunked.turns.len()).find(is_speech).filter(is_anothers);
        let reply = after.filter(|&after| style::is_reply(chunked.body(after)));
        places.extend(reply.into_iter().flat_map(|after| {
            closing(chunked, at).into_iter().chain([(after, 0..chunked.body(after).len())])
        }));
    }
    places
}

/// What a reply to this turn answers: all of a short one, or else its last question or sentence.
fn closing(chunked: &ChunkedNote, turn: usize) -> Option<Place> {
    let text = chunked.body(turn);
    if said::is_short(&chunked.turns[turn]) && text.len() <= MOST_NEIGHBOUR_BYTES {
        return Some((turn, 0..text.len()));
    }
    let shape = chunked.shape(turn);
    let mut last =
        shape.sentences(text, &(text.len().saturating_sub(2 * MOST_NEIGHBOUR_BYTES)..text.len()));
    last.retain(|it| matches!(shape.nodes[it.node].kind, Kind::Prose | Kind::Item));
    let question =
        last.iter().rfind(|it| text[it.span.clone()].contains(['?', '？'])).or(last.last())?;
    // "Shall I?" is about the sentence before it.
    let is_bare = question.span.len() < 40;
    let before =
        shape.before(text, question).filter(|it| is_bare && it.span.len() <= MOST_NEIGHBOUR_BYTES);
    Some((turn, before.map_or(question.span.start, |it| it.span.start)..question.span.end))
}
