//! Turns what is chosen of a file into entries.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Entry, Form};
use crate::index::units::Passage;
use crate::layers::Layer;
use crate::markdown::{LineIndex, Lines, conflict};
use crate::searcher::{ChunkedNote, SourceId, rounded};
use crate::store::layout::Area;
use crate::tokens;

const LABEL_TOKENS: usize = 25;

/// What is shown of one file.
#[derive(Clone)]
pub(super) struct Chosen {
    pub chunked: Rc<ChunkedNote>,
    pub score: f32,
    pub passages: BTreeSet<usize>,
    /// The turns among them that stand behind a memory that has since changed.
    pub superseded: Vec<usize>,
    /// A lower layer, with its text.
    pub summary: Option<(Form, String)>,
    /// The entries as last drawn, and their size in quarter tokens.
    pub entries: Vec<Entry>,
    pub size: usize,
    source: SourceId,
    shared: Rc<Shared>,
}

/// What is the same in every drawing of a file, and costs a pass over all of it.
struct Shared {
    title: Option<String>,
    /// By passage.
    bodies: RefCell<BTreeMap<usize, String>>,
}

impl Chosen {
    pub fn nothing_of(chunked: &Rc<ChunkedNote>, source: SourceId, score: f32) -> Self {
        Self {
            chunked: Rc::clone(chunked),
            score,
            passages: BTreeSet::new(),
            superseded: Vec::new(),
            summary: None,
            entries: Vec::new(),
            size: 0,
            source,
            shared: Rc::new(Shared {
                title: chunked.note.document.title(),
                bodies: RefCell::default(),
            }),
        }
    }

    pub fn with_summary(self, form: Form, text: String) -> Self {
        Self { summary: Some((form, text)), ..self }
    }

    pub fn draw(&self) -> Vec<Entry> {
        let whole = Lines::new(1, self.chunked.note.document.line_count);
        let mut entries: Vec<Entry> = self
            .summary
            .iter()
            .map(|(form, text)| self.entry(*form, whole, self.label(None), text.clone()))
            .collect();
        let numbers: Vec<usize> = self.passages.iter().copied().collect();
        if self.chunked.turns.is_empty() {
            entries.extend(
                numbers
                    .chunk_by(|a, b| a + 1 == *b)
                    .map(|run| self.run(run[0]..run[0] + run.len())),
            );
        } else if !numbers.is_empty() {
            entries.push(self.turns(&numbers));
        }
        entries
    }

    fn entry(&self, form: Form, lines: Lines, label: String, text: String) -> Entry {
        let layer = match form {
            Form::Address | Form::Abstract => Layer::Abstract,
            Form::Overview => Layer::Overview,
            Form::Passage | Form::Turns | Form::File => Layer::Full,
        };
        Entry {
            address: self.chunked.note.address.clone(),
            layer,
            form,
            lines,
            // A summary says so itself.
            label: self.chunked.standing.mark(conflict::marked(
                self.chunked.conflict.filter(|_| layer == Layer::Full),
                label,
            )),
            text,
            score: rounded(self.score),
            conflict: self.chunked.conflict,
            source: self.source,
            passages: Vec::new(),
        }
    }

    /// The title and the heading. A memory has its date, since its path says what it is.
    fn label(&self, heading: Option<&String>) -> String {
        let document = &self.chunked.note.document;
        let label = match Area::of(&self.chunked.note.address) {
            Some(_) => ["date", "updated", "created"]
                .iter()
                .find_map(|key| document.frontmatter.text(key)?.get(..10))
                .unwrap_or_default()
                .to_owned(),
            None => {
                self.shared.title.iter().chain(heading).cloned().collect::<Vec<_>>().join(" > ")
            }
        };
        tokens::shorten(&label, LABEL_TOKENS).into_owned()
    }

    /// Neighbouring passages of a note, as one entry.
    fn run(&self, run: std::ops::Range<usize>) -> Entry {
        let form =
            if run.len() == self.chunked.passages.len() { Form::File } else { Form::Passage };
        let passages = &self.chunked.passages[run.clone()];
        let lines = Lines::new(passages[0].lines.first, passages[passages.len() - 1].lines.last);
        let mut bodies = self.shared.bodies.borrow_mut();
        let mut text = String::new();
        for (at, passage) in run.clone().zip(passages) {
            passage
                .opens
                .iter()
                .filter(|_| at > run.start)
                .for_each(|heading| text.extend(["## ", heading, "\n"]));
            text.extend([bodies.entry(at).or_insert_with(|| self.body(at)).as_str(), "\n"]);
        }
        self.entry(
            form,
            lines,
            self.label(passages[0].heading.as_ref()),
            text.trim_end().to_owned(),
        )
    }

    /// A passage without its headings: as it is written, unless its markup would cost a quarter
    /// more than its plain text, or it is only a part of its lines.
    fn body(&self, at: usize) -> String {
        let (passage, source) =
            (&self.chunked.passages[at], LineIndex::new(&self.chunked.note.text));
        let blocks = &self.chunked.note.document.blocks;
        let from = blocks.partition_point(|block| block.lines.last < passage.lines.first);
        let first = blocks[from..]
            .iter()
            .find(|block| block.heading_level().is_none())
            .map_or(u32::MAX, |block| block.lines.first);
        let written = source.slice(Lines::new(first.max(passage.lines.first), passage.lines.last));
        let neighbours = [at.wrapping_sub(1), at + 1].map(|other| self.chunked.passages.get(other));
        let is_shared = |other: &Passage| {
            other.lines.first <= passage.lines.last && passage.lines.first <= other.lines.last
        };
        let as_written = first <= passage.lines.last
            && written.len() <= passage.text.len() * 5 / 4 + 40
            && !written.contains("<!--")
            && !neighbours.into_iter().flatten().any(is_shared);
        let lines = if as_written { written } else { &passage.text }.lines().map(str::trim_end);
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The chosen turns of a conversation, in order, under one dated header.
    fn turns(&self, numbers: &[usize]) -> Entry {
        let passages = &self.chunked.passages;
        let turn_of =
            |number: usize| &self.chunked.turns[passages[number].turn.unwrap_or_default()];
        let date_of = |number: usize| passages[number].date.map(|day| day.to_string());
        let mut text = String::new();
        let mut previous: Option<usize> = None;
        for &number in numbers {
            let (passage, turn) = (&passages[number], turn_of(number));
            let continues =
                |other: usize| passages.get(other).is_some_and(|other| other.turn == passage.turn);
            if previous.is_some_and(|previous| previous + 1 == number && continues(previous)) {
                text.push(' ');
            } else {
                if let Some(date) = date_of(number).filter(|_| {
                    previous.is_some_and(|previous| date_of(previous) != date_of(number))
                }) {
                    text.extend(["\n[", &date, "]"]);
                }
                text.extend([
                    "\n",
                    &turn.speaker,
                    if passage.turn.is_some_and(|turn| self.superseded.contains(&turn)) {
                        " [superseded]: "
                    } else {
                        ": "
                    },
                    if number > 0 && continues(number - 1) { "…" } else { "" },
                ]);
            }
            // Only a speaker's name starts a line, so a message cannot speak for someone else.
            text.push_str(&passage.text.replace('\n', "\n "));
            if continues(number + 1) && !self.passages.contains(&(number + 1)) {
                text.push('…');
            }
            previous = Some(number);
        }
        let lines = Lines::new(
            passages[numbers[0]].lines.first,
            passages[numbers[numbers.len() - 1]].lines.last,
        );
        self.entry(
            Form::Turns,
            lines,
            date_of(numbers[0]).unwrap_or_else(|| self.label(None)),
            text.trim_start().to_owned(),
        )
    }
}
