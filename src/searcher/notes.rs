//! Reading the notes behind candidates. Results come from the files, never from the index.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tracing::debug;

use super::Source;
use crate::index::units::{Passage, Units};
use crate::markdown::conversation::{self, Turn};
use crate::markdown::shape::{Shape, Span};
use crate::markdown::{Document, Frontmatter, Lines};
use crate::shelf::{Assessor, Standing};
use crate::store::files::Note;
use crate::store::marks::{Mark, Marks};
use crate::uri::Address;

/// A note in the passages that the index has of it.
pub struct ChunkedNote {
    /// The number of its source.
    pub source: usize,
    pub note: Note,
    pub passages: Vec<Passage>,
    /// Empty unless it is a conversation.
    pub turns: Vec<Turn>,
    /// From its first unresolved merge conflict to its last.
    pub conflict: Option<Lines>,
    /// The doubts about it, if it is a memory.
    pub standing: Standing,
    /// By body.
    shapes: Vec<OnceCell<Shape>>,
    line_starts: OnceCell<Vec<usize>>,
}

impl ChunkedNote {
    /// A *body* is what can be quoted from: a turn by its place, or as number 0 all of a note.
    pub fn body(&self, number: usize) -> &str {
        self.turns.get(number).map_or(&self.note.text, |turn| &turn.text)
    }

    pub fn shape(&self, body: usize) -> &Shape {
        self.shapes[body].get_or_init(|| match self.turns.get(body) {
            Some(turn) if turn.is_calls() => Shape::of_lines(&turn.text),
            Some(turn) => Shape::of_message(&turn.text),
            None if !self.note.address.is_markdown()
                && !self.note.address.name().ends_with(".txt") =>
            {
                Shape::of_source(&self.note.text, &self.note.document.blocks)
            }
            None => Shape::of_note(&self.note.text, &self.note.document.blocks),
        })
    }

    /// The lines of the file that hold a span of a body.
    pub fn lines_of(&self, body: usize, span: &Span) -> Lines {
        let last_byte = span.end.saturating_sub(1).max(span.start);
        let Some(turn) = self.turns.get(body) else {
            let line = |at: usize| self.line_starts().partition_point(|&start| start <= at) as u32;
            return Lines::new(line(span.start), line(last_byte));
        };
        // The message ends on the turn's last line.
        let below =
            |at: usize| memchr::memchr_iter(b'\n', &turn.text.as_bytes()[at..]).count() as u32;
        let line = |at: usize| turn.lines.last.saturating_sub(below(at)).max(turn.lines.first);
        Lines::new(
            if span.start == 0 { turn.lines.first } else { line(span.start) },
            line(last_byte),
        )
    }

    /// The bytes of the file's `lines`, without the white space at their end.
    pub fn span_of(&self, lines: Lines) -> Span {
        let text = &self.note.text;
        let start_of =
            |index: u32| self.line_starts().get(index as usize).copied().unwrap_or(text.len());
        let start = start_of(lines.first.saturating_sub(1));
        start..start + text[start..start_of(lines.last)].trim_end().len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.note.text.as_bytes());
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }
}

/// Reads and chunks each note once. It is for one query, and does not notice later edits.
pub struct Notes<'a> {
    sources: Vec<OneSource<'a>>,
    pub(crate) assessor: Assessor<'a>,
    parses_archives: bool,
}

struct OneSource<'a> {
    source: &'a Source,
    read: RefCell<FxHashMap<Address, Option<Rc<ChunkedNote>>>>,
    /// Loaded when the first turn is met.
    marks: OnceCell<Marks>,
}

impl<'a> Notes<'a> {
    pub fn new(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        let of = |source| OneSource { source, read: RefCell::default(), marks: OnceCell::new() };
        let sources: Vec<OneSource> = sources.into_iter().map(of).collect();
        let stores =
            sources.iter().map(|it| (&it.source.store, it.source.filter.project.as_deref()));
        Self { assessor: Assessor::over(stores.collect()), sources, parses_archives: true }
    }

    /// Gives a conversation its turns and frontmatter but no blocks, which is several times as quick.
    /// Its abstract and overview cannot be made from that.
    pub fn with_turns_only(self) -> Self {
        Self { parses_archives: false, ..self }
    }

    pub fn source(&self, number: usize) -> &'a Source {
        self.sources[number].source
    }

    pub fn sources(&self) -> impl Iterator<Item = &'a Source> {
        self.sources.iter().map(|it| it.source)
    }

    /// `None` if the file has gone since the sync.
    pub fn get(&self, source: usize, address: &Address) -> Option<Rc<ChunkedNote>> {
        let store = &self.source(source).store;
        let chunk = |address: &Address| {
            let text = store.read_text(address);
            let text = text.inspect_err(|it| debug!("left out {address}: {}", it.message)).ok()?;
            let conflict = store.conflict_in_text(address, &text);
            let fields =
                (!self.parses_archives && conflict.is_none()).then(|| Frontmatter::split(&text).0);
            let mut note = match fields.filter(conversation::is_archive) {
                Some(frontmatter) => {
                    let document = Document::of_fields(frontmatter, &text);
                    Note { address: address.clone(), text, document }
                }
                None => Note::new(address.clone(), text),
            };
            let (mut passages, turns) = Units::passages(&note);
            if turns.is_empty() && conversation::is_archive(&note.document.frontmatter) {
                note = Note::new(note.address, note.text);
                passages = Units::passages(&note).0;
            }
            let shapes = (0..turns.len().max(1)).map(|_| OnceCell::new()).collect();
            let line_starts = OnceCell::new();
            Some(Rc::new(ChunkedNote {
                source,
                note,
                passages,
                turns,
                conflict,
                standing: self.assessor.at(source, address),
                shapes,
                line_starts,
            }))
        };
        let mut read = self.sources[source].read.borrow_mut();
        read.entry(address.clone()).or_insert_with_key(chunk).clone()
    }

    /// Whether a turn of `archive` stands behind a value that no longer holds.
    pub fn mark(&self, archive: &ChunkedNote, turn: &Turn) -> Option<Mark> {
        let OneSource { source, marks, .. } = &self.sources[archive.source];
        let id = archive.note.document.frontmatter.text("id");
        marks.get_or_init(|| Marks::load(&source.store)).of(&archive.note.address, id, turn)
    }
}
