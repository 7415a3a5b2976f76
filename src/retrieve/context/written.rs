//! Choosing what to quote of one passage of a note.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::matcher::Matcher;
use super::support;
use crate::error::Result;
use crate::index::vectors::Key;
use crate::markdown::Lines;
use crate::markdown::shape::{Kind, Sentence, Span};
use crate::searcher::{Candidate, ChunkedNote, Ranker};

/// How many sentences of a passage are embedded for a query: about a passage's worth.
const MOST_EMBEDDED: usize = 32;
/// What a cosine counts for beside a sentence's words.
const MEANING_WEIGHT: f32 = 1.5;

/// The sentences of passage `at`.
pub(super) fn sentences(chunked: &ChunkedNote, at: usize) -> Vec<Sentence> {
    let (text, shape, span) = (chunked.body(0), chunked.shape(0), span_of(chunked, at));
    let mut sentences = shape.sentences(text, &span);
    // The index may have cut in the middle of one.
    let cut = sentences.first().and_then(|first| shape.before(text, first));
    sentences.splice(..0, cut.filter(|it| it.span.end > span.start));
    sentences
}

/// Where passage `at` is in the source. Passages know only their lines, so among those that share
/// a long line, each is found by its opening words near its share of the way along.
fn span_of(chunked: &ChunkedNote, at: usize) -> Span {
    let passages = &chunked.passages;
    let shares_line = |&at: &usize| passages[at - 1].lines.last == passages[at].lines.first;
    let first = (1..=at).rev().take_while(shares_line).last().map_or(at, |it| it - 1);
    let last = (at + 1..passages.len()).take_while(shares_line).last().unwrap_or(at);
    let all = chunked.span_of(Lines::new(passages[first].lines.first, passages[last].lines.last));
    let length =
        |end: usize| passages[first..end].iter().map(|it| it.text.len() as u64 + 1).sum::<u64>();
    let start_of = |at: usize| {
        if at == first || at > last {
            return if at == first { all.start } else { all.end };
        }
        let (source, opening) = (&chunked.note.text[all.clone()], passages[at].text.as_bytes());
        let guess = (source.len() as u64 * length(at) / length(last + 1)) as usize;
        let found = memmem::find_iter(source.as_bytes(), &opening[..opening.len().min(32)]);
        all.start
            + source.floor_char_boundary(found.min_by_key(|it| it.abs_diff(guess)).unwrap_or(guess))
    };
    let start = start_of(at);
    start..start_of(at + 1).max(start)
}

/// Whether passage `at` is one of several under its heading.
pub(super) fn is_of_long_section(chunked: &ChunkedNote, at: usize) -> bool {
    let others = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|it| chunked.passages.get(it));
    others.into_iter().any(|other| other.context == chunked.passages[at].context)
}

/// `sentences` with how well each matches, best first. Headings are left out, since they come with
/// what is under them. With a `ranker`, they are compared by meaning too.
pub(super) fn ranked(
    chunked: &ChunkedNote,
    candidate: &Candidate,
    sentences: &[Sentence],
    matcher: &mut Matcher,
    ranker: Option<&Ranker>,
) -> Result<Vec<(f32, Sentence)>> {
    let (text, shape) = (chunked.body(0), chunked.shape(0));
    let sentences =
        sentences.iter().filter(|it| !matches!(shape.nodes[it.node].kind, Kind::Heading(_)));
    let keyed =
        |it: &Sentence| (candidate.key.of_sentence(&text[it.span.clone()]), &text[it.span.clone()]);
    let wanted: Vec<(Key, &str)> = sentences.clone().map(keyed).take(MOST_EMBEDDED).collect();
    let keys: FxHashSet<Key> = wanted.iter().map(|(key, _)| *key).collect();
    let vector = &matcher.asked[candidate.asked].vectors[candidate.source];
    let cosines = ranker
        .filter(|_| keys.len() > 1)
        .map(|it| it.sentence_cosines(candidate.source, vector, &keys, &wanted));
    let cosines = cosines.transpose()?.unwrap_or_default();
    let scored = |sentence: &Sentence| {
        let (key, own) = keyed(sentence);
        let words = matcher.compare(candidate.source, candidate.asked, own).words;
        (words + MEANING_WEIGHT * cosines.get(&key).unwrap_or(&0.0), sentence.clone())
    };
    let mut ranked: Vec<_> = sentences.map(scored).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(ranked)
}

/// The ways to quote a run of `sentences`, the fullest first: with all of each procedure that it is
/// in, if that is at most `most` bytes; with its own steps; with what it refers to; and with only
/// what it would mean something else without.
pub(super) fn quotations(
    chunked: &ChunkedNote,
    sentences: &[Sentence],
    most: usize,
) -> Vec<Vec<Span>> {
    let (text, shape) = (chunked.body(0), chunked.shape(0));
    let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else {
        return Vec::new();
    };
    let run = first.span.start..last.span.end;
    let structure = |node: usize| support::of_structure(text, shape, node, usize::MAX);
    let bare = [vec![run.clone()], structure(first.node), structure(last.node)].concat();
    let referred =
        [support::of_wording(text, shape, first), support::of_wording(text, shape, last)];
    let worded = [bare.clone(), referred.concat()].concat();
    let overlaps = |span: &Span| span.start < run.end && run.start < span.end;
    let procedures = || shape.procedures_in(&run);
    let steps =
        procedures().flat_map(|it| it.steps.iter().map(|(_, span)| span.clone()).filter(overlaps));
    let stepped = [worded.clone(), steps.filter(|it| it.len() <= most).collect()].concat();
    let wholes = procedures().map(|it| it.span()).filter(|it| it.len() <= most);
    let wholes =
        wholes.flat_map(|span| structure(shape.nodes_in(&span).start).into_iter().chain([span]));
    let mut all = vec![stepped.iter().cloned().chain(wholes).collect(), stepped, worded, bare];
    all.dedup();
    all
}
