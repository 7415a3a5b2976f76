//! Abstracts (L0) and overviews (L1) of files and folders.
//!
//! An answer always reflects the working tree. What a person wrote is served as it is; generated
//! text is derived again on every read, and a sidecar counts as `stored` only if it still agrees.

mod code;
mod digest;
mod discretion;
mod folder;
pub mod note;
pub mod sidecar;
mod summarize;
mod written_by_model;

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use self::discretion::Discretion;
use self::sidecar::Sidecar;
pub use self::summarize::{Change, SidecarChange};
pub(crate) use self::summarize::{is_summarised, outdated, to_summarize};
pub(crate) use self::written_by_model::{ModelTask, model_subjects};
use crate::markdown::conflict;
use crate::store::files::Note;
use crate::store::walk::SkipReason;
use crate::store::{Node, Store};
use crate::tokens;
use crate::uri::Address;

/// The most tokens in an abstract.
pub const ABSTRACT_TOKENS: usize = 100;
/// The most tokens in an overview.
pub const OVERVIEW_TOKENS: usize = 2000;

/// How much of a file or folder to show. In JSON it is 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// L0: a sentence or two.
    Abstract,
    /// L1: enough to choose what to read.
    Overview,
    /// L2: the text itself.
    Full,
}

impl Serialize for Layer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

/// Where the text of a layer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// A sidecar, the frontmatter's `description`, or the file itself.
    Stored,
    /// Derived just now.
    Fallback,
    /// There is nothing to derive it from.
    Unavailable,
}

/// The text of an abstract or overview.
#[derive(Clone, Debug)]
pub struct Summary {
    pub text: String,
    pub source: Source,
}

impl Summary {
    fn new(text: &str, source: Source, limit: usize) -> Self {
        let text = tokens::shorten(text.trim(), limit).into_owned();
        Self { source: if text.is_empty() { Source::Unavailable } else { source }, text }
    }

    fn unavailable() -> Self {
        Self { text: String::new(), source: Source::Unavailable }
    }
}

/// What a listing shows of a file or folder.
#[derive(Clone, Debug)]
pub struct Card {
    pub title: String,
    pub summary: Summary,
    /// The size of a file's full text.
    pub tokens: Option<usize>,
}

/// Reads layers, remembering each card so that a file is parsed once however many folders cite it.
/// It is meant for one command: it does not notice later edits.
pub struct Layers<'a> {
    store: &'a Store,
    cards: Mutex<FxHashMap<Address, Arc<Card>>>,
    /// Set when the text is to be stored in sidecars.
    discretion: Option<Discretion>,
}

impl<'a> Layers<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, cards: Mutex::default(), discretion: None }
    }

    /// The title, abstract and size of a file or folder.
    pub fn card(&self, node: &Node) -> Arc<Card> {
        let cards = || self.cards.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(card) = cards().get(&node.address) {
            return Arc::clone(card);
        }
        self.discretion.iter().for_each(|it| it.note_quoted(self.store, node));
        let card = Arc::new(if node.is_dir {
            self.folder_card(&node.address)
        } else {
            self.file_card(&node.address)
        });
        cards().insert(node.address.clone(), Arc::clone(&card));
        card
    }

    /// The overview of a file or folder.
    pub fn overview(&self, node: &Node) -> Summary {
        if node.is_dir {
            return self.folder_overview(&node.address);
        }
        match self.readable(&node.address) {
            Some(note) => self.note_overview(&note),
            None => self
                .written(&node.address, Layer::Overview)
                .unwrap_or_else(|| self.card(node).summary.clone()),
        }
    }

    /// The abstract of a note that has been read already.
    pub fn note_abstract(&self, note: &Note) -> Summary {
        let (written, by_model) = self.stored(note, Layer::Abstract);
        let (text, source) = match written.or_else(|| note::description(note)).or(by_model) {
            Some(text) => (text, Source::Stored),
            None => (note::lead(note), Source::Fallback),
        };
        Summary::new(&conflict::marked(self.store.conflict_in(note), text), source, ABSTRACT_TOKENS)
    }

    /// The overview of a note that has been read already.
    pub fn note_overview(&self, note: &Note) -> Summary {
        let (text, source) = match self.stored(note, Layer::Overview) {
            (Some(written), _) => (written, Source::Stored),
            (None, Some(lead)) => (format!("{lead}\n\n{}", note::overview(note)), Source::Stored),
            (None, None) => (note::overview(note), Source::Fallback),
        };
        let warning = conflict::marked(self.store.conflict_in(note), String::new());
        Summary::new(&format!("{warning}\n\n{text}"), source, OVERVIEW_TOKENS)
    }

    /// What a person wrote in a note's sidecar, and what a model wrote there that still holds.
    fn stored(&self, note: &Note, layer: Layer) -> (Option<String>, Option<String>) {
        let address = sidecar::address(&Node::file(note.address.clone()), layer);
        let Some(sidecar) = Sidecar::read(self.store, &address) else { return (None, None) };
        (
            Some(sidecar.written()).filter(|text| !text.is_empty()),
            written_by_model::of_note(&sidecar, note),
        )
    }

    fn file_card(&self, address: &Address) -> Card {
        let Some(note) = self.readable(address) else {
            let size = self.store.path(address).metadata().map_or(0, |file| file.len());
            let summary =
                self.written(address, Layer::Abstract).unwrap_or_else(Summary::unavailable);
            return Card {
                title: address.name().to_owned(),
                summary,
                tokens: Some(size.div_ceil(4) as usize),
            };
        };
        Card {
            title: note.title(),
            summary: self.note_abstract(&note),
            tokens: Some(tokens::estimate(&note.text)),
        }
    }

    /// Pictures and other large or binary files are expected in a store; an unreadable note is not.
    fn readable(&self, address: &Address) -> Option<Note> {
        let note = self.store.read_note(address);
        note.inspect_err(|skipped| {
            let is_unreadable = skipped.reason == SkipReason::Unreadable;
            if let Some(discretion) = self.discretion.as_ref().filter(|_| is_unreadable) {
                discretion.note_unreadable(address);
            }
            if is_unreadable || self.store.is_searchable(address) {
                self.store.warn_skipped(skipped);
            }
        })
        .ok()
    }

    /// A file's own sidecar, if someone wrote one.
    fn written(&self, file: &Address, layer: Layer) -> Option<Summary> {
        let sidecar =
            Sidecar::read(self.store, &sidecar::address(&Node::file(file.clone()), layer))?;
        Some(Summary::new(&sidecar.written(), Source::Stored, limit(layer)))
            .filter(|summary| !summary.text.is_empty())
    }
}

/// The most tokens in an abstract or overview.
pub(crate) fn limit(layer: Layer) -> usize {
    if layer == Layer::Abstract { ABSTRACT_TOKENS } else { OVERVIEW_TOKENS }
}
