//! Abstracts and overviews that a language model writes.
//!
//! Each records the hash of what the model was shown. It is paid for once, served only while that
//! hash holds, and removed by `summarize` once it does not.

use std::cmp::Reverse;

use super::sidecar::{self, Sidecar};
use super::summarize::{Change, SidecarChange};
use super::{ABSTRACT_TOKENS, Layer, Layers, note};
use crate::error::Result;
use crate::model::llm::{self, LanguageModel};
use crate::store::files::{ABSTRACT_FILE, Note, OVERVIEW_FILE};
use crate::store::layout::Area;
use crate::store::{Node, Store};
use crate::uri::Address;
use crate::{secrets, tokens};

const FILE_PROMPT: &str = include_str!("../../templates/prompts/summarize-file.md");
const FOLDER_PROMPT: &str = include_str!("../../templates/prompts/summarize-folder.md");
/// The model's text leads an overview, and leaves most of the room to the outline or the listing.
const OVERVIEW_LEAD_TOKENS: usize = 400;

/// The hash of a note's text or a folder's listing. Line ends do not count, since the text is
/// decoded, so clones agree.
fn hash(subject: &str) -> String {
    crate::hash::sha256(subject.trim())[..16].to_owned()
}

/// What a model wrote in `sidecar` about a note as it is now.
pub(super) fn of_note(sidecar: &Sidecar, note: &Note) -> Option<String> {
    sidecar.has_model_text().then(|| sidecar.model_text(&hash(&note.text)))?
}

impl Layers<'_> {
    /// What a model wrote in `sidecar` about a file or folder as it is now.
    pub(super) fn model_text(&self, sidecar: &Sidecar, node: &Node) -> Option<String> {
        sidecar.has_model_text().then(|| sidecar.model_text(&hash(&self.subject(node)?)))?
    }

    fn subject(&self, node: &Node) -> Option<String> {
        if !node.is_dir {
            return self.store.read_text(&node.address).ok();
        }
        let contents = self.contents(&node.address);
        let listing = self.generate(&node.address, &contents, Layer::Overview);
        (!contents.children.is_empty()).then(|| listing.lines().join("\n"))
    }

    /// The changes that take out of `folder` what a model wrote about files that have changed since.
    pub(super) fn stale_file_summaries(&self, folder: &Address) -> Vec<SidecarChange> {
        let mut names: Vec<String> =
            self.store.names_in(folder).filter(|name| name.starts_with('.')).collect();
        names.sort();
        let change = |name: &String| {
            let described =
                [ABSTRACT_FILE, OVERVIEW_FILE].iter().find_map(|end| name[1..].strip_suffix(end));
            let file = Node::file(folder.resolve(described?).ok()?);
            let address = folder.join(name);
            let old = self.store.read_bytes(&address).ok();
            let stored = old.as_deref().map(Sidecar::parse).filter(Sidecar::has_model_text)?;
            let bytes = self
                .model_text(&stored, &file)
                .is_none()
                .then(|| stored.without_model_text().bytes())?;
            let action =
                if bytes.trim_ascii().is_empty() { Change::Remove } else { Change::Update };
            Some(SidecarChange { address, action, bytes, old, is_private: false })
        };
        names.iter().filter_map(change).collect()
    }
}

/// The notes and folders at or below `nodes` that a model can summarise: notes first, and then
/// folders from the deepest up, so that each is read after all that is below it has been written.
pub(crate) fn model_subjects(store: &Store, nodes: &[Node]) -> Vec<Node> {
    let below =
        nodes.iter().filter(|node| node.is_dir).flat_map(|node| store.descendants(&node.address));
    let mut all: Vec<Node> = below.chain(nodes.iter().cloned()).collect();
    all.retain(|node| {
        Area::of(&node.address).is_none() && (node.is_dir || store.is_searchable(&node.address))
    });
    all.sort_by_cached_key(|node| {
        (node.is_dir, Reverse(node.address.parts().count()), node.address.clone())
    });
    all.dedup();
    all
}

/// A note or folder that lacks a current summary.
pub(crate) struct ModelTask<'a> {
    layers: &'a Layers<'a>,
    node: &'a Node,
    note: Option<Note>,
    subject: String,
    wanted: Vec<Layer>,
}

impl<'a> ModelTask<'a> {
    /// `None` if there is nothing for a model to write.
    pub fn of(layers: &'a Layers<'a>, node: &'a Node) -> Option<Self> {
        let mut quotable = vec![node.clone()];
        layers.keep_quotable(&mut quotable, sidecar::address(node, Layer::Overview));
        let subject = layers.subject(quotable.first()?).filter(|text| !text.trim().is_empty())?;
        let note = (!node.is_dir).then(|| Note::new(node.address.clone(), subject.clone()));
        let hash = hash(&subject);
        let is_wanted = |layer: &Layer| {
            let address = sidecar::address(node, *layer);
            let stored = Sidecar::read(layers.store, &address).unwrap_or_default();
            let is_described =
                *layer == Layer::Abstract && note.as_ref().and_then(note::description).is_some();
            let is_a_persons =
                !stored.written().is_empty() && (*layer == Layer::Abstract || !stored.has_region());
            !is_described && !is_a_persons && stored.model_text(&hash).is_none()
        };
        let wanted: Vec<Layer> =
            [Layer::Abstract, Layer::Overview].into_iter().filter(is_wanted).collect();
        (!wanted.is_empty()).then_some(Self { layers, node, note, subject, wanted })
    }

    pub fn ask(&self, model: &LanguageModel) -> Result<String> {
        ask(model, self.node, self.note.as_ref(), &self.subject)
    }

    /// The changes that put the model's `reply` into the sidecars as they are now.
    pub fn changes(&self, reply: &str) -> Vec<SidecarChange> {
        let (store, owner) = (self.layers.store, &self.node.address);
        let is_private =
            self.layers.has_quoted_private(owner) || store.is_private(&store.path(owner));
        let change = |&layer: &Layer| {
            let address = sidecar::address(self.node, layer);
            let old = store.read_bytes(&address).ok();
            let action = if old.is_some() { Change::Update } else { Change::Create };
            let stored = old.as_deref().map(Sidecar::parse).unwrap_or_default();
            let bytes =
                stored.with_model_text(&hash(&self.subject), &part_of(reply, layer)).bytes();
            SidecarChange { address, action, bytes, old, is_private }
        };
        self.wanted.iter().map(change).collect()
    }
}

fn ask(model: &LanguageModel, node: &Node, note: Option<&Note>, subject: &str) -> Result<String> {
    let room = model.input_tokens();
    // Of a long note, the outline stands for the part that does not fit.
    let outline =
        note.filter(|_| tokens::estimate(subject) > room).map(note::overview).unwrap_or_default();
    let text = format!(
        "{}\n\n{}",
        tokens::shorten(&secrets::redact(&outline).0, room / 2),
        secrets::redact(subject).0
    );
    let quoted: String =
        tokens::shorten(text.trim(), room).lines().flat_map(|line| ["> ", line, "\n"]).collect();
    let name = serde_json::Value::from(node.address.to_string()).to_string();
    model.complete(&llm::fill(
        if node.is_dir { FOLDER_PROMPT } else { FILE_PROMPT },
        &[("name", &name), ("text", quoted.trim_end())],
    ))
}

/// A reply's first paragraph is the abstract, and the whole of it leads the overview.
fn part_of(reply: &str, layer: Layer) -> String {
    let first = reply
        .split("\n\n")
        .find(|paragraph| !paragraph.starts_with('#') && !paragraph.ends_with(':'));
    match layer {
        Layer::Abstract => tokens::shorten(
            &crate::markdown::prose::one_line(first.unwrap_or(reply)),
            ABSTRACT_TOKENS,
        )
        .into_owned(),
        _ => tokens::shorten(reply, OVERVIEW_LEAD_TOKENS).into_owned(),
    }
}
