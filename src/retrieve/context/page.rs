//! The block as it fills.
//!
//! A file's entries are drawn again from all that is chosen of it whenever that changes, and
//! measured as they will be printed, so the budget holds exactly.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::distilled::Origin;
use super::draw::Chosen;
use super::support::Place;
use super::{Context, ContextOptions, Form, Section, block};
use crate::layers::{Layer, Layers};
use crate::markdown::shape::{Kind, Sentence};
use crate::searcher::{ChunkedNote, Mode, Notes};
use crate::store::marks::Mark;
use crate::tokens;
use crate::uri::Address;

/// With less room than a header takes, in quarter tokens, the block is full.
const LEAST_ROOM: usize = 12;

pub(super) struct Page<'a> {
    pub notes: &'a Notes<'a>,
    pub options: &'a ContextOptions,
    given: FxHashSet<u64>,
    /// The caller's sections that fit, as they will be printed.
    before: String,
    after: String,
    pub chosen: Vec<Chosen>,
    /// In quarter tokens.
    pub room: usize,
    pub truncated: bool,
}

impl<'a> Page<'a> {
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
        let given = options.given.iter().copied().collect();
        Self { notes, options, given, before, after, chosen: Vec::new(), room, truncated: false }
    }

    pub fn is_full(&self) -> bool {
        self.room < LEAST_ROOM
    }

    pub fn place_of(&self, chunked: &Rc<ChunkedNote>) -> Option<usize> {
        self.chosen.iter().position(|chosen| Rc::ptr_eq(&chosen.chunked, chunked))
    }

    /// What is chosen of a note so far.
    fn current(&self, chunked: &Rc<ChunkedNote>, score: f32) -> Chosen {
        match self.place_of(chunked) {
            Some(at) => self.chosen[at].clone(),
            None => Chosen::nothing_of(chunked, self.notes.source(chunked.source).id, score),
        }
    }

    pub fn shows(&self, chunked: &Rc<ChunkedNote>, place: &Place) -> bool {
        self.place_of(chunked).is_some_and(|at| self.chosen[at].shows(place))
    }

    /// Whether the reader has all of `place` already.
    pub fn was_given(&self, chunked: &ChunkedNote, place: &Place) -> bool {
        let mut prints = fingerprints(chunked, place).peekable();
        !self.given.is_empty()
            && prints.peek().is_some()
            && prints.all(|it| self.given.contains(&it))
    }

    /// Shows `places` too, if they fit. Any in a forgotten turn is passed over.
    pub fn try_places(&mut self, chunked: &Rc<ChunkedNote>, score: f32, places: &[Place]) -> bool {
        // A character is at most four bytes. In a note, most of them may be markup that is not shown.
        let is_hopeless = |place: &Place| {
            !chunked.turns.is_empty()
                && place.1.len() / 4 > self.room
                && !self.shows(chunked, place)
        };
        if places.iter().any(is_hopeless) {
            return false;
        }
        let (mut chosen, mut places) = (self.current(chunked, score), places.to_vec());
        places.retain(|(body, _)| {
            let mark = chunked.turns.get(*body).and_then(|turn| self.notes.mark(chunked, turn));
            chosen.superseded.extend((mark == Some(Mark::Superseded)).then_some(*body));
            mark != Some(Mark::Forgotten)
        });
        chosen.add(&places);
        // An overview still adds to a passage; an abstract or an address no longer does.
        chosen.summary.take_if(|(form, _)| matches!(form, Form::Abstract | Form::Address));
        !places.is_empty() && self.commit(chosen)
    }

    /// Shows a lower layer of a note, if that takes at most `room`.
    pub fn try_layer(
        &mut self,
        chunked: &Rc<ChunkedNote>,
        score: f32,
        form: Form,
        room: usize,
    ) -> bool {
        let (note, layers) = (&chunked.note, Layers::new(&self.notes.source(chunked.source).store));
        let text = match form {
            Form::Overview | Form::Abstract if !chunked.turns.is_empty() => return false,
            // The header has the title.
            Form::Overview => {
                let overview = layers.note_overview(note).text;
                overview
                    .trim_start_matches(&format!("# {}", note.title()))
                    .trim()
                    .replace("\n\n", "\n")
            }
            Form::Abstract => layers.note_abstract(note).text,
            _ => String::new(),
        };
        (form == Form::Address || !text.is_empty())
            && tokens::quarters(&text) <= room
            && self.try_summary(chunked, score, form, text)
    }

    pub fn try_summary(
        &mut self,
        chunked: &Rc<ChunkedNote>,
        score: f32,
        form: Form,
        text: String,
    ) -> bool {
        !self.given.contains(&summary_print(&chunked.note.address, &text))
            && self.commit(self.current(chunked, score).with_summary(form, text))
    }

    /// Takes back all that is shown of the file at `place`.
    pub fn remove(&mut self, place: usize) -> Chosen {
        self.room += self.chosen[place].size;
        self.chosen.remove(place)
    }

    /// Makes `chosen` what is shown of its file, if it fits.
    pub fn commit(&mut self, mut chosen: Chosen) -> bool {
        let (place, source) =
            (self.place_of(&chosen.chunked), self.notes.source(chosen.chunked.source));
        let freed = self.room + place.map_or(0, |at| self.chosen[at].size);
        let mut entries = chosen.draw();
        // The address is worth more than the title beside it.
        if let [entry] = &mut entries[..]
            && entry.form == Form::Address
            && block::size(source, std::slice::from_ref(entry)) > freed
        {
            entry.label.clear();
        }
        chosen.size = block::size(source, &entries);
        let Some(room) = freed.checked_sub(chosen.size).filter(|_| !entries.is_empty()) else {
            return false;
        };
        (self.room, chosen.entries) = (room, Rc::new(entries));
        match place {
            Some(at) => self.chosen[at] = chosen,
            None => self.chosen.push(chosen),
        }
        true
    }

    pub fn finish(mut self, mode: Mode) -> Context {
        for at in 0..self.chosen.len() {
            let Some(origin) = Origin::of(&self.chosen[at].chunked) else { continue };
            if let Some(archive) = self.chosen[..at].iter().position(|it| {
                origin.is_in(&it.chunked)
                    && it.quotes.keys().any(|&turn| origin.cites(&it.chunked, turn))
            }) {
                self.chosen[archive..=at].rotate_right(1);
            }
        }
        let (mut results, mut sections) = (Vec::new(), self.before);
        for Chosen { chunked, quotes, entries, .. } in self.chosen {
            let places = quotes
                .iter()
                .flat_map(|(body, it)| it.spans.iter().map(|span| (*body, span.clone())));
            let mut places: Vec<Place> = places.collect();
            for mut entry in Rc::unwrap_or_clone(entries) {
                entry.passages = match entry.layer {
                    Layer::Full => {
                        let is_own = |(body, span): &mut Place| {
                            chunked.lines_of(*body, span).first <= entry.lines.last
                        };
                        let own: Vec<Place> = places.extract_if(.., is_own).collect();
                        own.iter().flat_map(|place| fingerprints(&chunked, place)).collect()
                    }
                    _ => vec![summary_print(&entry.address, &entry.text)],
                };
                sections += &block::render(self.notes.source(chunked.source), &entry);
                results.push(entry);
            }
        }
        let text = block::frame(self.options.preface, &(sections + &self.after));
        let (tokens, budget) = (tokens::estimate(&text), self.options.budget);
        Context { results, truncated: self.truncated, text, tokens, budget, mode, explain: None }
    }
}

/// What stands for each sentence of `place` once it has been given.
fn fingerprints<'a>(
    chunked: &'a ChunkedNote,
    (body, span): &Place,
) -> impl Iterator<Item = u64> + use<'a> {
    let (text, shape) = (chunked.body(*body), chunked.shape(*body));
    let mut sentences = shape.sentences(text, span);
    let is_text = |it: &Sentence| !matches!(shape.nodes[it.node].kind, Kind::Heading(_));
    if sentences.iter().any(is_text) {
        sentences.retain(is_text);
    }
    sentences.into_iter().map(|it| fingerprint(&text[it.span]))
}

/// Markup and spacing do not count.
fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.replace(|c: char| !c.is_alphanumeric(), "").as_bytes())
}

fn summary_print(file: &Address, text: &str) -> u64 {
    fingerprint(&format!("{file}{text}"))
}
