//! Choosing what goes in a block.
//!
//! Offers are tried best first. A piece of a conversation comes with what it needs to be understood.
//! A passage of a note is shown whole, or by its best sentences, or at a lower layer.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::distilled::Origin;
use super::matcher::{Matcher, share_in};
use super::order::Offer;
use super::page::Page;
use super::said::Piece;
use super::support::{self, Place};
use super::{Form, written};
use crate::error::Result;
use crate::markdown::shape::Sentence;
use crate::markdown::{Lines, prose};
use crate::searcher::explain::{Judged, Reason, Trace};
use crate::searcher::{Candidate, ChunkedNote, Factor, Factors, Ranker, Signal};
use crate::store::marks::Mark;
use crate::tokens;
use crate::uri::Address;

/// A note up to this size is shown whole: its other passages cost less than a second look.
const SMALL_NOTE_TOKENS: usize = 120;
/// How many files may be shown by their abstract or address alone, once their text does not fit.
const MOST_POINTERS: usize = 3;
/// A piece of a conversation is shown if it is at most this far behind the best, in log odds.
const MOST_BEHIND: f32 = 8.0;
/// A sentence of a note needs this share of the match of its passage's best.
const WORTH_QUOTING: f32 = 0.5;
/// A sentence of a cited turn repeats a memory if either has this share of the other's words.
const REPEATS_MEMORY: f32 = 0.6;
/// With this many words more than the memory, it says something more.
const NEW_WORDS: usize = 3;
/// Once this many passages have not fitted, only one that is sure to is still read. Reading files is
/// most of the cost.
const MOST_MISSES: usize = 4;
/// About what a term takes with its markup, and a header, in quarter tokens.
const TERM_QUARTERS: usize = 8;
const HEADER_QUARTERS: usize = 80;
/// A repeat is looked for within this many of the letters that are shown, and whole beyond that.
const MOST_SEARCHED: usize = 32 << 10;

pub(super) struct Packer<'a> {
    pub page: Page<'a>,
    /// The letters of each thing that is shown, to spot repeats: one by one, and as lines.
    shown: FxHashSet<String>,
    all_shown: String,
    /// How many files the profile has.
    standing: usize,
    pointers: usize,
    misses: usize,
}

/// What the offers are judged with.
pub(super) struct Judges<'a, 'b> {
    pub ranker: &'a Ranker<'a>,
    pub matcher: Matcher<'a>,
    pub trace: &'b mut Trace,
}

impl<'a> Packer<'a> {
    pub fn new(page: Page<'a>) -> Self {
        Self {
            page,
            shown: FxHashSet::default(),
            all_shown: String::new(),
            standing: 0,
            pointers: 0,
            misses: 0,
        }
    }

    /// Adds notes whole, in order. They leave half of the room if there is a question to answer.
    pub fn add_whole(&mut self, notes: Vec<(usize, Address)>, leave_room: bool) {
        let reserved = if leave_room { self.page.room / 2 } else { 0 };
        self.page.room -= reserved;
        for (source, address) in notes {
            if self.page.is_full() {
                self.page.truncated = true;
                break;
            }
            let Some(chunked) = self.page.notes.get(source, &address) else { continue };
            let whole = whole(&chunked);
            // Two sources may hold the same words.
            let is_shown =
                chunked.passages.iter().all(|it| self.shown.contains(&letters(None, &it.text)));
            if is_shown || chunked.standing.withheld || self.page.was_given(&chunked, &whole) {
                continue;
            }
            if self.page.try_places(&chunked, 1.0, &[whole]) {
                chunked.passages.iter().for_each(|it| self.note_shown(letters(None, &it.text)));
            } else {
                self.page.truncated |=
                    !self.page.try_layer(&chunked, 1.0, Form::Abstract, usize::MAX);
            }
        }
        self.page.room += reserved;
        self.standing = self.page.chosen.len();
    }

    pub fn add_all(&mut self, offers: &[Offer], judges: &mut Judges) -> Result<()> {
        let telling = offers.iter().find(|it| !it.is_filler());
        let best = telling.or(offers.first()).map_or(0.0, |it| it.value);
        // Filler is better than silence, if nothing else has a word of the query.
        let matches = |it: &Offer| it.piece.as_ref().is_none_or(|it| it.coverage > 0.0);
        let is_all_filler = offers.first().is_some_and(matches)
            && offers.iter().filter(|it| matches(it)).all(Offer::is_filler);
        let mut listed = FxHashSet::default();
        for (rank, Offer { candidate, piece, value }) in offers.iter().enumerate() {
            let outcome = match piece {
                Some(Piece { filler: Some(reason), .. }) if !(is_all_filler && rank == 0) => {
                    Err(*reason)
                }
                Some(_) if best - value > MOST_BEHIND && !candidate.is_preference => {
                    Err(Reason::Outranked)
                }
                _ if self.page.is_full() => Err(Reason::OverBudget),
                Some(piece) => self.add_piece(candidate, piece, &mut judges.matcher),
                None => self.add_passage(candidate, best - value, judges)?,
            };
            self.page.truncated |= outcome == Err(Reason::OverBudget);
            if listed.insert((std::ptr::from_ref(*candidate), outcome.is_ok())) {
                match outcome {
                    Ok(lines) => judges.trace.include(candidate, lines),
                    Err(reason) => judges.trace.leave_out(candidate, reason),
                }
            }
            if let Some(piece) = piece {
                let place = (piece.turn, piece.span.clone());
                self.explain(
                    judges.trace,
                    &piece.chunked,
                    &place,
                    best - value,
                    piece.factors,
                    outcome.err(),
                );
            }
        }
        Ok(())
    }

    fn explain(
        &self,
        trace: &mut Trace,
        chunked: &Rc<ChunkedNote>,
        place: &Place,
        behind: f32,
        factors: Factors,
        left_out: Option<Reason>,
    ) {
        let (body, span) = place;
        trace.judge(left_out, || {
            let is_forgotten = self.is_forgotten(chunked, *body);
            let text = if is_forgotten { "" } else { &chunked.body(*body)[span.clone()] };
            Judged {
                path: chunked.note.address.clone(),
                lines: chunked.lines_of(*body, span),
                text: tokens::shorten(&prose::one_line(tokens::prefix(text, 40)), 24).into_owned(),
                behind: (behind * 100.0).round() / 100.0,
                factors,
                // It may have come along with another.
                left_out: left_out.filter(|_| !self.page.shows(chunked, place)),
            }
        });
    }

    fn is_forgotten(&self, chunked: &ChunkedNote, body: usize) -> bool {
        chunked
            .turns
            .get(body)
            .is_some_and(|it| self.page.notes.mark(chunked, it) == Some(Mark::Forgotten))
    }

    fn is_repeat(&self, letters: &str) -> bool {
        self.shown.contains(letters) || (letters.len() > 30 && self.all_shown.contains(letters))
    }

    fn note_shown(&mut self, letters: String) {
        if self.all_shown.len() < MOST_SEARCHED {
            self.all_shown.extend([&letters, "\n"]);
        }
        self.shown.insert(letters);
    }

    fn add_piece(
        &mut self,
        candidate: &Candidate,
        piece: &Piece,
        matcher: &mut Matcher,
    ) -> Result<Lines, Reason> {
        let (chunked, own) = (&piece.chunked, (piece.turn, piece.span.clone()));
        let lines = chunked.lines_of(piece.turn, &piece.span);
        if self.page.shows(chunked, &own) {
            return Ok(lines);
        } else if tokens::quarters(piece.text()) > self.page.room && !self.page.chosen.is_empty() {
            return Err(Reason::OverBudget);
        } else if self.is_forgotten(chunked, piece.turn) {
            return Err(Reason::Forgotten);
        }
        let quoting = self.memory_quoting(piece, matcher)?;
        let letters = letters(chunked.turns[piece.turn].name(), piece.text());
        if self.is_repeat(&letters) || self.page.was_given(chunked, &own) {
            return Err(Reason::Repeat);
        }
        let is_first = self.page.chosen.len() == self.standing;
        let memory = quoting.map(|at| (at, self.page.remove(at)));
        let mut try_places =
            |places: &[Place]| self.page.try_places(chunked, candidate.score, places);
        let fits = try_places(&[vec![own.clone()], support::of_piece(piece)].concat())
            || (is_first && self.try_alone(candidate, piece, matcher));
        if let Some((at, memory)) = memory.filter(|_| !fits) {
            self.page.room -= memory.size;
            self.page.chosen.insert(at, memory);
        }
        self.page.truncated |= !self.page.shows(chunked, &own);
        fits.then(|| self.note_shown(letters)).map(|()| lines).ok_or(Reason::OverBudget)
    }

    /// In a very small budget: the piece without its support, its best sentence, or its address.
    fn try_alone(&mut self, candidate: &Candidate, piece: &Piece, matcher: &mut Matcher) -> bool {
        let (chunked, turn) = (&piece.chunked, piece.turn);
        let (text, shape) = (chunked.body(turn), chunked.shape(turn));
        let mut words = |it: &Sentence| {
            matcher.compare(candidate.source, candidate.asked, &text[it.span.clone()]).words
        };
        let sentences =
            shape.sentences(text, &piece.span).into_iter().rev().map(|it| (words(&it), it));
        let best = sentences.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it);
        let framed = best.map(|it| {
            shape.frame(text, it.node).into_iter().chain([it.span]).map(|span| (turn, span))
        });
        let ways = [
            piece.node.is_none().then(|| vec![(turn, piece.span.clone())]),
            framed.map(Vec::from_iter),
        ];
        ways.iter().flatten().any(|places| self.page.try_places(chunked, candidate.score, places))
            || self.page.try_layer(chunked, candidate.score, Form::Address, usize::MAX)
    }

    /// Compares `piece` with the shown memories that cite its turn, and fails if it adds nothing to
    /// one. A memory that is only a sentence out of the piece gives way to it: this returns its place.
    fn memory_quoting(
        &self,
        piece: &Piece,
        matcher: &mut Matcher,
    ) -> Result<Option<usize>, Reason> {
        let mut quoting = None;
        for (at, memory) in self.page.chosen.iter().map(|it| &it.chunked).enumerate() {
            let origin = Origin::of(memory).filter(|it| it.cites(&piece.chunked, piece.turn));
            let Some(origin) = origin else { continue };
            if origin.goes_past(&piece.chunked, piece.turn) {
                return Err(Reason::Distilled);
            }
            let text: Vec<&str> = memory.passages.iter().map(|it| it.text.as_str()).collect();
            let text = text.join("\n");
            let (kept, said) = (
                matcher.content(memory.source, &text),
                matcher.content(memory.source, piece.text()),
            );
            let is_quoted = letters(None, piece.text()).contains(&letters(None, &text));
            let adds_little = said.len() < kept.len() + NEW_WORDS;
            if (share_in(&said, &kept) >= REPEATS_MEMORY && (adds_little || !is_quoted))
                || (share_in(&kept, &said) >= REPEATS_MEMORY && adds_little)
            {
                return Err(Reason::Distilled);
            }
            quoting = quoting.or((is_quoted && at >= self.standing).then_some(at));
        }
        Ok(quoting)
    }

    fn add_passage(
        &mut self,
        candidate: &Candidate,
        behind: f32,
        judges: &mut Judges,
    ) -> Result<Result<Lines, Reason>> {
        let is_its_file = |it: &ChunkedNote| {
            it.source == candidate.source && it.note.address == candidate.address
        };
        let may_point = self.pointers < MOST_POINTERS
            && !self.page.chosen.iter().any(|it| is_its_file(&it.chunked));
        let is_sure = candidate.length * TERM_QUARTERS + HEADER_QUARTERS <= self.page.room;
        if self.misses >= MOST_MISSES && !is_sure {
            return Ok(Err(Reason::OverBudget));
        }
        let Some(chunked) = self.page.notes.get(candidate.source, &candidate.address) else {
            return Ok(Err(Reason::Repeat));
        };
        let (at, score) = (candidate.part.saturating_sub(1), candidate.score);
        if let Some(passage) = chunked.passages.get(at) {
            let (letters, sentences) =
                (letters(None, &passage.text), written::sentences(&chunked, at));
            let span = sentences
                .first()
                .zip(sentences.last())
                .map(|(first, last)| (0, first.span.start..last.span.end));
            let is_there =
                |place| self.page.shows(&chunked, place) || self.page.was_given(&chunked, place);
            if span.as_ref().is_some_and(is_there)
                || (!letters.is_empty() && self.is_repeat(&letters))
            {
                return Ok(Err(Reason::Repeat));
            } else if is_small(&chunked)
                && self.page.try_places(&chunked, score, &[whole(&chunked)])
            {
                chunked
                    .passages
                    .iter()
                    .for_each(|it| self.note_shown(self::letters(None, &it.text)));
                return Ok(Ok(Lines::new(1, chunked.note.document.line_count)));
            } else if self.try_passage(candidate, &chunked, &sentences, behind, judges)? {
                self.note_shown(letters);
                return Ok(Ok(passage.lines));
            }
            self.page.truncated = true;
            self.misses += 1;
        }
        let has_overview = self.page.place_of(&chunked).is_some();
        let mut lower = [Form::Overview, Form::Abstract, Form::Address].into_iter();
        let form = match may_point {
            true if has_overview => Some(Form::Overview),
            true => lower.find(|&form| self.page.try_layer(&chunked, score, form, self.page.room)),
            false => None,
        };
        self.pointers += usize::from(matches!(form, Some(Form::Abstract | Form::Address)));
        Ok(form.map(|_| Lines::new(1, chunked.note.document.line_count)).ok_or(Reason::OverBudget))
    }

    /// A short section is quoted whole if it fits, and so is the best passage of all. Of the rest,
    /// the sentences that match are.
    fn try_passage(
        &mut self,
        candidate: &Candidate,
        chunked: &Rc<ChunkedNote>,
        sentences: &[Sentence],
        behind: f32,
        judges: &mut Judges,
    ) -> Result<bool> {
        let (is_first, score) = (self.page.chosen.len() == self.standing, candidate.score);
        if is_first && is_about_whole_note(candidate, chunked) {
            self.page.try_layer(chunked, score, Form::Overview, self.page.room / 3);
        }
        // The best result may have all the room for a procedure.
        let most = if is_first { self.page.room } else { self.page.options.budget };
        let quote = |page: &mut Page, run: &[Sentence]| {
            let ways = written::quotations(chunked, run, most).into_iter();
            ways.map(|spans| spans.into_iter().map(|span| (0, span)).collect::<Vec<_>>())
                .any(|places| page.try_places(chunked, score, &places))
        };
        let is_long = written::is_of_long_section(chunked, candidate.part.saturating_sub(1));
        let wants_whole = is_first || !is_long;
        if wants_whole && quote(&mut self.page, sentences) {
            return Ok(true);
        }
        let by_meaning = is_first.then_some(judges.ranker);
        let ranked =
            written::ranked(chunked, candidate, sentences, &mut judges.matcher, by_meaning)?;
        let best = ranked.first().map_or(0.0, |(it, _)| *it);
        if best == 0.0 {
            // It was found by its title or its meaning, so no sentence is better than the first.
            let opening =
                ranked.first().filter(|_| is_first).map(|(_, it)| std::slice::from_ref(it));
            return Ok(if wants_whole { opening } else { Some(sentences) }
                .is_some_and(|run| quote(&mut self.page, run)));
        }
        let mut is_shown = false;
        for (own, sentence) in &ranked {
            let at = sentences.iter().position(|it| it == sentence).unwrap_or_default();
            // What follows a match is often the answer to it.
            let runs = [&sentences[at..sentences.len().min(at + 2)], &sentences[at..=at]];
            let is_worth = *own >= best * WORTH_QUOTING;
            // A weaker sentence must not stand in for a better one that did not fit.
            let fits = is_worth
                && (is_shown || *own == best)
                && runs[usize::from(*own < best)..].iter().any(|run| quote(&mut self.page, run));
            is_shown |= fits;
            self.page.truncated |= is_worth && !fits;
            let reason = if is_worth { Reason::OverBudget } else { Reason::Outranked };
            let mut factors = Factors::default();
            factors[Factor::SentenceWords] = judges
                .matcher
                .compare(candidate.source, candidate.asked, &chunked.body(0)[sentence.span.clone()])
                .words;
            factors[Factor::SentenceMeaning] = own - factors[Factor::SentenceWords];
            self.explain(
                judges.trace,
                chunked,
                &(0, sentence.span.clone()),
                behind + best - own,
                factors,
                (!fits).then_some(reason),
            );
        }
        self.page.truncated |= wants_whole;
        Ok(is_shown)
    }
}

fn whole(note: &ChunkedNote) -> Place {
    let nodes = &note.shape(0).nodes;
    (
        0,
        nodes
            .first()
            .zip(nodes.last())
            .map_or(0..0, |(first, last)| first.span.start..last.span.end),
    )
}

fn is_small(chunked: &ChunkedNote) -> bool {
    let mut size = 0;
    chunked.passages.iter().all(|passage| {
        size += tokens::estimate(&passage.text);
        size <= SMALL_NOTE_TOKENS
    })
}

/// Whether a long note's title holds most of the query. A title weighs a fifth of the file, whose
/// score it raises to nearly twice its own.
fn is_about_whole_note(candidate: &Candidate, chunked: &ChunkedNote) -> bool {
    chunked.passages.len() > 3
        && candidate.parts[Signal::TitleWords] > candidate.parts[Signal::FileWords] / 9.0
}

/// What makes two texts the same: their letters, and who said them if that is someone with a name.
fn letters(speaker: Option<&str>, text: &str) -> String {
    let all = speaker.into_iter().chain([text]).flat_map(str::chars);
    all.filter(|c| !c.is_whitespace() && !".,!*_`".contains(*c))
        .flat_map(char::to_lowercase)
        .collect()
}
