//! Choosing what goes in a block.
//!
//! Candidates are tried best first. A file's entries are drawn again from
//! all that is chosen of it whenever that changes, and measured as they will be printed, so the
//! budget holds exactly. Nothing is cut: what does not fit is shown at a lower layer, or not at all.

use std::rc::Rc;

use super::draw::Chosen;
use super::{Context, ContextOptions, Form, Section, block};
use crate::index::units::Passage;
use crate::layers::{Layer, Layers};
use crate::markdown::Lines;
use crate::searcher::explain::{Reason, Trace};
use crate::searcher::{Candidate, ChunkedNote, Mode, Notes, Signal};
use crate::store::marks::Mark;
use crate::tokens;
use crate::uri::Address;

/// A note up to this size is shown whole: its other passages cost less than a second look.
const SMALL_NOTE_TOKENS: usize = 120;
/// How many files may be shown by their abstract or address alone, once their text does not fit.
const MOST_POINTERS: usize = 3;
/// With less room than a header takes, in quarter tokens, the block is full.
const LEAST_ROOM: usize = 12;

pub(super) struct Packer<'a> {
    notes: &'a Notes<'a>,
    options: &'a ContextOptions,
    /// The caller's sections that fit, as they will be printed.
    before: String,
    after: String,
    chosen: Vec<Chosen>,
    /// The letters of each passage that is shown, to spot repeats.
    shown: Vec<String>,
    /// In quarter tokens.
    room: usize,
    truncated: bool,
}

impl<'a> Packer<'a> {
    pub fn new(notes: &'a Notes<'a>, options: &'a ContextOptions) -> Self {
        let frame = block::frame_size(options.preface);
        let mut room = options.budget.saturating_mul(4).saturating_sub(frame);
        let mut fit = |section: &Section| {
            let text = block::section(&section.header, &section.text);
            room = room.checked_sub(tokens::quarters(&text))?;
            Some(text)
        };
        let before = options.before.iter().filter_map(&mut fit).collect();
        let after = options.after.iter().filter_map(&mut fit).collect();
        let (chosen, shown) = Default::default();
        Self { notes, options, before, after, chosen, shown, room, truncated: false }
    }

    /// Adds memories whole, in order. They leave half of the room if there is a question to answer.
    pub fn add_profile(&mut self, memories: Vec<(usize, Address)>, leave_room: bool) {
        let reserved = if leave_room { self.room / 2 } else { 0 };
        self.room -= reserved;
        for (source, address) in memories {
            if self.room < LEAST_ROOM {
                self.truncated = true;
                break;
            }
            let Some(chunked) = self.notes.get(source, &address) else { continue };
            // Two sources may hold the same words.
            if chunked
                .passages
                .iter()
                .all(|it| self.was_given(it) || self.shown.contains(&letters(it)))
            {
                continue;
            }
            let chosen = self.current(&chunked, 1.0);
            if !self.try_passages(&chosen, 0..chunked.passages.len()) {
                let summary = self.layers(&chunked).note_abstract(&chunked.note).text;
                self.truncated |= !self.commit(chosen.with_summary(Form::Abstract, summary));
            }
        }
        self.room += reserved;
    }

    pub fn add_all(&mut self, candidates: Vec<&Candidate>, trace: &mut Trace) {
        let mut pointers = 0;
        for candidate in candidates {
            let is_its_file = |chosen: &Chosen| {
                chosen.chunked.source == candidate.source
                    && chosen.chunked.note.address == candidate.address
            };
            let may_point = pointers < MOST_POINTERS && !self.chosen.iter().any(is_its_file);
            // A term is at least two characters, so this spares reading a file for nothing.
            let outcome =
                if self.room < LEAST_ROOM || (candidate.length * 2 > self.room && !may_point) {
                    Err(Reason::OverBudget)
                } else {
                    self.add(candidate, may_point)
                };
            match outcome {
                Ok((lines, form)) => {
                    pointers += usize::from(matches!(form, Form::Abstract | Form::Address));
                    trace.include(candidate, lines);
                }
                Err(reason) => {
                    self.truncated |= reason == Reason::OverBudget;
                    trace.leave_out(candidate, reason);
                }
            }
        }
    }

    pub fn finish(self, mode: Mode) -> Context {
        let (mut results, mut sections) = (Vec::new(), self.before);
        for chosen in self.chosen {
            let shown = || chosen.passages.iter().map(|&at| &chosen.chunked.passages[at]);
            for mut entry in chosen.entries {
                let Lines { first, last, .. } = entry.lines;
                let inside = shown().filter(|it| (first..=last).contains(&it.lines.first));
                entry.passages = match entry.layer {
                    Layer::Full => inside.map(|passage| fingerprint(&passage.text)).collect(),
                    _ => vec![summary_print(&entry.address, &entry.text)],
                };
                sections += &block::render(self.notes.source(chosen.chunked.source), &entry);
                results.push(entry);
            }
        }
        let text = block::frame(self.options.preface, &(sections + &self.after));
        let (tokens, budget) = (tokens::estimate(&text), self.options.budget);
        Context { results, truncated: self.truncated, text, tokens, budget, mode, explain: None }
    }

    fn add(&mut self, candidate: &Candidate, may_point: bool) -> Result<(Lines, Form), Reason> {
        let chunked = self.notes.get(candidate.source, &candidate.address).ok_or(Reason::Repeat)?;
        let mut chosen = self.current(&chunked, candidate.score);
        let (note, at) = (&chunked.note, candidate.part.saturating_sub(1));
        let whole = Lines::new(1, note.document.line_count);
        if let Some(passage) = chunked.passages.get(at) {
            let letters = letters(passage);
            if chosen.passages.contains(&at)
                || self.was_given(passage)
                || self.shown.iter().any(|shown| {
                    *shown == letters || (letters.len() > 30 && shown.contains(&letters))
                })
            {
                return Err(Reason::Repeat);
            }
            if let Some(turn) = passage.turn {
                match self.notes.mark(&chunked, &chunked.turns[turn]) {
                    Some(Mark::Forgotten) => return Err(Reason::Forgotten),
                    Some(Mark::Superseded) => chosen.superseded.push(turn),
                    None => {}
                }
                // A long turn is several passages, and is best shown whole.
                let of_turn = chunked.passages.partition_point(|other| other.turn < passage.turn)
                    ..chunked.passages.partition_point(|other| other.turn <= passage.turn);
                let fits = (of_turn.len() <= 3 && self.try_passages(&chosen, of_turn))
                    || self.try_passages(&chosen, at..at + 1);
                if fits || !self.chosen.is_empty() {
                    return if fits {
                        Ok((passage.lines, Form::Turns))
                    } else {
                        Err(Reason::OverBudget)
                    };
                }
            } else if is_small(&chunked) && self.try_passages(&chosen, 0..chunked.passages.len()) {
                return Ok((whole, Form::File));
            } else if self.try_passage_of_note(candidate, &chunked) {
                return Ok((passage.lines, Form::Passage));
            }
            self.truncated = true;
        }
        let chosen = self.current(&chunked, candidate.score);
        if chosen.summary.is_some() && may_point {
            return Ok((whole, Form::Overview));
        }
        let mut lower =
            [Form::Overview, Form::Abstract, Form::Address].into_iter().filter(|_| may_point);
        lower
            .find(|&form| self.try_summary(&chosen, form, self.room))
            .map(|form| (whole, form))
            .ok_or(Reason::OverBudget)
    }

    /// The best result is led by its overview if the query names the note more than any part of it.
    fn try_passage_of_note(&mut self, candidate: &Candidate, chunked: &Rc<ChunkedNote>) -> bool {
        if self.chosen.is_empty() && is_about_whole_note(candidate, chunked) {
            self.try_summary(
                &self.current(chunked, candidate.score),
                Form::Overview,
                self.room / 3,
            );
        }
        let at = candidate.part.saturating_sub(1);
        self.try_passages(&self.current(chunked, candidate.score), at..at + 1)
    }

    fn layers(&self, chunked: &ChunkedNote) -> Layers<'a> {
        Layers::new(&self.notes.source(chunked.source).store)
    }

    fn was_given(&self, passage: &Passage) -> bool {
        self.options.given.contains(&fingerprint(&passage.text))
    }

    /// What is chosen of a note so far.
    fn current(&self, chunked: &Rc<ChunkedNote>, score: f32) -> Chosen {
        let chosen =
            self.chosen.iter().find(|chosen| Rc::ptr_eq(&chosen.chunked, chunked)).cloned();
        chosen.unwrap_or_else(|| {
            Chosen::nothing_of(chunked, self.notes.source(chunked.source).id, score)
        })
    }

    fn try_passages(&mut self, chosen: &Chosen, passages: std::ops::Range<usize>) -> bool {
        let mut chosen = chosen.clone();
        chosen.passages.extend(passages.clone());
        // An overview still adds to a passage; an abstract or an address no longer does.
        chosen.summary.take_if(|(form, _)| *form != Form::Overview);
        let chunked = Rc::clone(&chosen.chunked);
        let fits = !passages.is_empty() && self.commit(chosen);
        if fits {
            self.shown.extend(chunked.passages[passages].iter().map(letters));
        }
        fits
    }

    fn try_summary(&mut self, chosen: &Chosen, form: Form, room: usize) -> bool {
        let note = &chosen.chunked.note;
        let text = match form {
            Form::Overview if !chosen.chunked.turns.is_empty() => return false,
            // An archive's abstract quotes its turns.
            Form::Abstract
                if chosen
                    .chunked
                    .turns
                    .iter()
                    .any(|turn| self.notes.mark(&chosen.chunked, turn).is_some()) =>
            {
                return false;
            }
            // The header has the title.
            Form::Overview => self
                .layers(&chosen.chunked)
                .note_overview(note)
                .text
                .trim_start_matches(&format!("# {}", note.title()))
                .trim()
                .replace("\n\n", "\n"),
            Form::Abstract => self.layers(&chosen.chunked).note_abstract(note).text,
            _ => String::new(),
        };
        (form == Form::Address || !text.is_empty())
            && tokens::quarters(&text) <= room
            && !self.options.given.contains(&summary_print(&note.address, &text))
            && self.commit(chosen.clone().with_summary(form, text))
    }

    /// Makes `chosen` what is shown of its file, if it fits.
    fn commit(&mut self, mut chosen: Chosen) -> bool {
        let (freed, source) = (self.room + chosen.size, self.notes.source(chosen.chunked.source));
        chosen.entries = chosen.draw();
        chosen.size = block::size(source, &chosen.entries);
        if chosen.size > freed {
            // The address is worth more than the title beside it.
            let Some(entry) =
                chosen.entries.first_mut().filter(|entry| entry.form == Form::Address)
            else {
                return false;
            };
            entry.label.clear();
            chosen.size = block::size(source, &chosen.entries);
        }
        let Some(room) = freed.checked_sub(chosen.size) else { return false };
        self.room = room;
        match self.chosen.iter_mut().find(|other| Rc::ptr_eq(&other.chunked, &chosen.chunked)) {
            Some(other) => *other = chosen,
            None => self.chosen.push(chosen),
        }
        true
    }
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

fn letters(passage: &Passage) -> String {
    let text = passage.speaker.iter().chain([&passage.text]).flat_map(|text| text.chars());
    text.filter(|c| !c.is_whitespace() && !".,!*_`".contains(*c))
        .flat_map(char::to_lowercase)
        .collect()
}

/// What stands for a passage once it has been given. Markup and spacing do not count.
fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.replace(|c: char| !c.is_alphanumeric(), "").as_bytes())
}

fn summary_print(file: &Address, text: &str) -> u64 {
    fingerprint(&format!("{file}{text}"))
}
