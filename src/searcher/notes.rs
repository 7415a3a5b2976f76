//! Reading the notes behind candidates. Results come from the files, never from the index.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tracing::debug;

use super::Source;
use crate::index::units::{Passage, Units};
use crate::markdown::Lines;
use crate::markdown::conversation::Turn;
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
}

/// Reads and chunks each note once. It is for one query, and does not notice later edits.
pub struct Notes<'a> {
    sources: Vec<OneSource<'a>>,
    pub(crate) assessor: Assessor<'a>,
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
        Self { assessor: Assessor::over(stores.collect()), sources }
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
            let note = store.read_note(address);
            let note = note.inspect_err(|it| debug!("left out {address}: {}", it.message)).ok()?;
            let ((passages, turns), conflict) = (Units::passages(&note), store.conflict_in(&note));
            let standing = self.assessor.at(source, address);
            Some(Rc::new(ChunkedNote { source, note, passages, turns, conflict, standing }))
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
