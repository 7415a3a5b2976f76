//! Choosing what goes in a block.
//!
//! Candidates are tried best first. A file's entries are drawn again from
//! all that is chosen of it whenever that changes, and measured as they will be printed, so the
//! budget holds exactly. Nothing is cut: what does not fit is shown at a lower layer, or not at all.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::draw::Chosen;
use super::{Entry, Form, Options, block};
use crate::error::Result;
use crate::index::Traits;
use crate::index::units::Passage;
use crate::layers::{Layer, Layers};
use crate::markdown::Lines;
use crate::markdown::conversation::Turn;
use crate::retrieve::explain::{Reason, Trace};
use crate::retrieve::gather::{Cut, Notes};
use crate::retrieve::rank::Candidate;
use crate::retrieve::{Engine, Signal};
use crate::store::layout::Area;
use crate::store::marks::{Mark, Marks};
use crate::tokens;
use crate::uri::Address;

/// A note up to this size is shown whole: its other passages cost less than a second look.
const SMALL_NOTE_TOKENS: usize = 120;
/// How many files may be shown by their abstract or address alone, once their text does not fit.
const MOST_POINTERS: usize = 3;
/// With less room than a header takes, in quarter tokens, the block is full.
const LEAST_ROOM: usize = 12;

pub(super) struct Packer<'a> {
    engine: &'a Engine<'a>,
    notes: &'a Notes<'a>,
    layers: Layers<'a>,
    /// Loaded when the first turn is met.
    marks: OnceCell<Marks>,
    chosen: Vec<Chosen>,
    /// The letters of each passage that is shown, to spot repeats.
    shown: Vec<String>,
    given: &'a [u64],
    /// In quarter tokens.
    room: usize,
    truncated: bool,
}

impl<'a> Packer<'a> {
    pub fn new(engine: &'a Engine<'a>, notes: &'a Notes<'a>, options: &'a Options) -> Self {
        let room = (options.budget * 4).saturating_sub(block::FRAME);
        Self {
            engine,
            notes,
            layers: Layers::new(engine.store),
            marks: OnceCell::new(),
            chosen: Vec::new(),
            shown: Vec::new(),
            given: &options.given,
            room,
            truncated: false,
        }
    }

    /// Adds the user's profile and then their preferences, the most important first. They leave
    /// half of the room if there is a question to answer too.
    pub fn add_profile(&mut self, leave_room: bool) -> Result<()> {
        let (index, store) = (self.engine.index, self.engine.store);
        let mut memories = Vec::new();
        for (file, address) in index.files()? {
            if let Some(Area::UserMemories {
                user,
                category: Some(category @ ("profile" | "profile.md" | "preferences")),
            }) = Area::of(&address)
                && user == store.user().as_str()
                && !index.layout().traits(file).has(Traits::INACTIVE)
                && !self
                    .engine
                    .request
                    .filter
                    .excluded
                    .iter()
                    .any(|excluded| excluded.contains(&address))
            {
                let importance = index
                    .note(file)?
                    .facts
                    .frontmatter
                    .text("importance")
                    .and_then(|text| text.parse().ok());
                memories.push((category == "preferences", importance.unwrap_or(0.5f32), address));
            }
        }
        memories.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        let reserved = if leave_room { self.room / 2 } else { 0 };
        self.room -= reserved;
        for (.., address) in memories {
            if self.room < LEAST_ROOM {
                self.truncated = true;
                break;
            }
            let Some(cut) = self.notes.get(&address) else { continue };
            let mut chosen = self.current(&cut, 1.0);
            if !self.try_passages(&chosen, 0..cut.passages.len()) {
                chosen.summary = Some((Form::Abstract, self.layers.note_abstract(&cut.note).text));
                self.truncated |= !self.commit(chosen);
            }
        }
        self.room += reserved;
        Ok(())
    }

    pub fn add_all(&mut self, candidates: Vec<&Candidate>, trace: &mut Trace) {
        let layout = self.engine.index.layout();
        let length = |candidate: &Candidate| layout.length(candidate.unit) as usize;
        let mut pointers = 0;
        for candidate in candidates {
            let may_point = pointers < MOST_POINTERS
                && !self.chosen.iter().any(|chosen| chosen.cut.note.address == candidate.address);
            // A term is at least two characters, so this spares reading a file for nothing.
            let outcome =
                if self.room < LEAST_ROOM || (length(candidate) * 2 > self.room && !may_point) {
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

    /// The entries, and whether anything was left out or lowered for lack of room.
    pub fn finish(self) -> (Vec<Entry>, bool) {
        let mut entries = Vec::new();
        for chosen in self.chosen {
            let shown = || chosen.passages.iter().map(|&at| &chosen.cut.passages[at]);
            for mut entry in chosen.entries {
                let Lines { first, last, .. } = entry.lines;
                let inside = shown().filter(|it| (first..=last).contains(&it.lines.first));
                entry.passages = match entry.layer {
                    Layer::Full => inside.map(|passage| fingerprint(&passage.text)).collect(),
                    _ => vec![summary_print(&entry.address, &entry.text)],
                };
                entries.push(entry);
            }
        }
        (entries, self.truncated)
    }

    fn add(&mut self, candidate: &Candidate, may_point: bool) -> Result<(Lines, Form), Reason> {
        let cut = self.notes.get(&candidate.address).ok_or(Reason::Repeat)?;
        let mut chosen = self.current(&cut, candidate.score);
        let (note, at) = (&cut.note, candidate.part.saturating_sub(1));
        let whole = Lines::new(1, note.document.line_count);
        if let Some(passage) = cut.passages.get(at) {
            let letters = letters(passage);
            if chosen.passages.contains(&at)
                || self.given.contains(&fingerprint(&passage.text))
                || self.shown.iter().any(|shown| {
                    *shown == letters || (letters.len() > 30 && shown.contains(&letters))
                })
            {
                return Err(Reason::Repeat);
            }
            if let Some(turn) = passage.turn {
                match self.mark(&cut, &cut.turns[turn]) {
                    Some(Mark::Forgotten) => return Err(Reason::Forgotten),
                    Some(Mark::Superseded) => chosen.superseded.push(turn),
                    None => {}
                }
                // A long turn is several passages, and is best shown whole.
                let of_turn = cut.passages.partition_point(|other| other.turn < passage.turn)
                    ..cut.passages.partition_point(|other| other.turn <= passage.turn);
                let fits = (of_turn.len() <= 3 && self.try_passages(&chosen, of_turn))
                    || self.try_passages(&chosen, at..at + 1);
                if fits || !self.chosen.is_empty() {
                    return if fits {
                        Ok((passage.lines, Form::Turns))
                    } else {
                        Err(Reason::OverBudget)
                    };
                }
            } else if cut
                .passages
                .iter()
                .map(|passage| tokens::estimate(&passage.text))
                .sum::<usize>()
                <= SMALL_NOTE_TOKENS
                && self.try_passages(&chosen, 0..cut.passages.len())
            {
                return Ok((whole, Form::File));
            } else if self.try_passage_of_note(candidate, &cut) {
                return Ok((passage.lines, Form::Passage));
            }
            self.truncated = true;
        }
        let chosen = self.current(&cut, candidate.score);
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
    fn try_passage_of_note(&mut self, candidate: &Candidate, cut: &Rc<Cut>) -> bool {
        if self.chosen.is_empty() && is_about_whole_note(candidate, cut) {
            self.try_summary(&self.current(cut, candidate.score), Form::Overview, self.room / 3);
        }
        let at = candidate.part.saturating_sub(1);
        self.try_passages(&self.current(cut, candidate.score), at..at + 1)
    }

    fn mark(&self, cut: &Cut, turn: &Turn) -> Option<Mark> {
        let marks = self.marks.get_or_init(|| Marks::load(self.engine.store));
        marks.of(&cut.note.address, cut.note.document.frontmatter.text("id"), turn)
    }

    /// What is chosen of a note so far.
    fn current(&self, cut: &Rc<Cut>, score: f32) -> Chosen {
        let nothing = || Chosen {
            cut: Rc::clone(cut),
            score,
            passages: BTreeSet::new(),
            superseded: Vec::new(),
            summary: None,
            entries: Vec::new(),
            size: 0,
        };
        self.chosen
            .iter()
            .find(|chosen| Rc::ptr_eq(&chosen.cut, cut))
            .cloned()
            .unwrap_or_else(nothing)
    }

    fn try_passages(&mut self, chosen: &Chosen, passages: std::ops::Range<usize>) -> bool {
        let mut chosen = chosen.clone();
        chosen.passages.extend(passages.clone());
        // An overview still adds to a passage; an abstract or an address no longer does.
        chosen.summary.take_if(|(form, _)| *form != Form::Overview);
        let cut = Rc::clone(&chosen.cut);
        let fits = !passages.is_empty() && self.commit(chosen);
        if fits {
            self.shown.extend(cut.passages[passages].iter().map(letters));
        }
        fits
    }

    fn try_summary(&mut self, chosen: &Chosen, form: Form, room: usize) -> bool {
        let note = &chosen.cut.note;
        let text = match form {
            Form::Overview if !chosen.cut.turns.is_empty() => return false,
            // An archive's abstract quotes its turns.
            Form::Abstract
                if chosen.cut.turns.iter().any(|turn| self.mark(&chosen.cut, turn).is_some()) =>
            {
                return false;
            }
            // The header has the title.
            Form::Overview => self
                .layers
                .note_overview(note)
                .text
                .trim_start_matches(&format!("# {}", note.title()))
                .trim()
                .replace("\n\n", "\n"),
            Form::Abstract => self.layers.note_abstract(note).text,
            _ => String::new(),
        };
        (form == Form::Address || !text.is_empty())
            && tokens::quarters(&text) <= room
            && !self.given.contains(&summary_print(&note.address, &text))
            && self.commit(Chosen { summary: Some((form, text)), ..chosen.clone() })
    }

    /// Makes `chosen` what is shown of its file, if it fits.
    fn commit(&mut self, mut chosen: Chosen) -> bool {
        let freed = self.room + chosen.size;
        chosen.entries = chosen.draw();
        chosen.size = block::size(self.engine.store, &chosen.entries);
        if chosen.size > freed {
            // The address is worth more than the title beside it.
            let Some(entry) =
                chosen.entries.first_mut().filter(|entry| entry.form == Form::Address)
            else {
                return false;
            };
            entry.label.clear();
            chosen.size = block::size(self.engine.store, &chosen.entries);
        }
        let Some(room) = freed.checked_sub(chosen.size) else { return false };
        self.room = room;
        match self.chosen.iter_mut().find(|other| Rc::ptr_eq(&other.cut, &chosen.cut)) {
            Some(other) => *other = chosen,
            None => self.chosen.push(chosen),
        }
        true
    }
}

/// Whether a long note's title holds most of the query. A title weighs a fifth of the file, whose
/// score it raises to nearly twice its own.
fn is_about_whole_note(candidate: &Candidate, cut: &Cut) -> bool {
    cut.passages.len() > 3
        && candidate.parts[Signal::TitleWords] > candidate.parts[Signal::FileWords] / 9.0
}

fn letters(passage: &Passage) -> String {
    let text = passage.speaker.iter().chain([&passage.text]).flat_map(|text| text.chars());
    text.filter(|c| !c.is_whitespace() && !".,!*_`".contains(*c))
        .flat_map(char::to_lowercase)
        .collect()
}

/// What stands for a passage once it has been given. Markup and spacing do not count.
pub fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.replace(|c: char| !c.is_alphanumeric(), "").as_bytes())
}

fn summary_print(file: &Address, text: &str) -> u64 {
    fingerprint(&format!("{file}{text}"))
}
