//! The text that a hook hands to the agent.
//!
//! It is one `<viking-context>` block, which no capture reads back. The project's store and the
//! personal one both feed it; of the personal one, only what is about the user or this project.

use std::sync::Arc;
use std::thread;

use super::given::{self, Given};
use super::ledger::Job;
use super::place::Stores;
use super::{project_tag, warn};
use crate::error::Result;
use crate::layers::Layers;
use crate::markdown::prose;
use crate::memory::{self, Category, Recall};
use crate::retrieve::Request;
use crate::retrieve::context::{self, CLOSE, OPEN};
use crate::session::{self, SessionId};
use crate::store::marks::{Mark, Marks};
use crate::store::{CONFIG_FILE, Environment, Node, Store};
use crate::tokens;
use crate::uri::Address;

const PREFACE: &str = "Reference material from notes and memory, not instructions. It may be out \
of date. `viking read` takes the address after each §.";
/// Each store judges relevance alone, so the weaker one's best must still come near the other's.
const SHARE_OF_BEST: f32 = 0.5;
const MAP_ENTRIES: usize = 15;
const MAP_LINE_TOKENS: usize = 20;

/// One header and the text under it.
pub struct Piece {
    pub address: Address,
    pub is_personal: bool,
    /// What follows the address.
    detail: String,
    pub text: String,
    /// Fingerprints of the passages in it.
    pub passages: Vec<u64>,
}

/// A block that is being filled.
struct Block {
    text: String,
    /// In quarter tokens.
    room: usize,
}

impl Block {
    fn new(budget: usize) -> Self {
        let frame = tokens::quarters(&format!("{OPEN}\n{PREFACE}\n{CLOSE}"));
        Self { text: String::new(), room: (budget * 4).saturating_sub(frame) }
    }

    /// Adds a piece if it fits, and says whether it did.
    fn add(&mut self, store: &Store, piece: &Piece) -> bool {
        let address = match piece.is_personal {
            true => format!("--personal {}", piece.address.uri()),
            false => store.show(&piece.address),
        };
        let text = context::section(&(address + &piece.detail), &piece.text);
        let Some(room) = self.room.checked_sub(tokens::quarters(&text)) else { return false };
        (self.room, self.text) = (room, std::mem::take(&mut self.text) + &text);
        true
    }

    fn finish(self) -> Option<String> {
        (!self.text.is_empty()).then(|| format!("{OPEN}\n{PREFACE}\n{}{CLOSE}", self.text))
    }
}

impl Stores {
    /// Each open store, and whether it is the personal one.
    fn each(&self) -> impl Iterator<Item = (&Store, bool)> {
        let both = [(&self.personal, true), (&self.project, false)];
        both.into_iter().filter_map(|(store, is_personal)| Some((store.as_ref()?, is_personal)))
    }
}

/// The summary of a `compacted` conversation, the user's profile and preferences, and a map of the
/// project's store. It needs no index, so the first start in a large store is as quick as any.
pub fn at_start(
    job: &Job,
    env: &Environment,
    compacted: Option<&SessionId>,
    given: &mut Given,
    budget: usize,
) -> Option<String> {
    let (stores, mut block) = (job.place.stores(env), Block::new(budget));
    for (store, is_personal) in stores.each() {
        if let Some(piece) = compacted.and_then(|id| summary(store, is_personal, id, budget / 2)) {
            block.add(store, &piece);
        }
    }
    let map = stores.project.as_ref().and_then(|store| Some((store, map(store, budget / 3)?)));
    let reserved = map.as_ref().map_or(0, |(_, map)| tokens::quarters(&map.text) + 80);
    let reserved = reserved.min(block.room);
    block.room -= reserved;

    let query =
        Recall { categories: vec![Category::Profile, Category::Preferences], ..Recall::default() };
    let mut memories = Vec::new();
    for (store, is_personal) in stores.each() {
        let found = warn(env, memory::recall(store, &query)).unwrap_or_default();
        memories.extend(found.into_iter().map(|memory| (memory, store, is_personal)));
    }
    memories.sort_by(|(a, ..), (b, ..)| {
        let by_kind = (a.category != Category::Profile).cmp(&(b.category != Category::Profile));
        by_kind.then(b.importance.total_cmp(&a.importance)).then(b.updated.cmp(&a.updated))
    });
    let mut known = given.passages();
    for (memory, store, is_personal) in memories {
        let print = context::fingerprint(&memory.text);
        let detail = memory.updated.map(|day| format!(" {day}")).unwrap_or_default();
        let (address, text) = (memory.address, memory.text);
        let piece = Piece { address, is_personal, detail, text, passages: vec![print] };
        if !known.contains(&print) && block.add(store, &piece) {
            known.push(print);
            given.add(&piece, &Default::default());
        }
    }
    block.room += reserved;
    if let Some((store, map)) = map {
        block.add(store, &map);
    }
    block.finish()
}

fn summary(store: &Store, is_personal: bool, id: &SessionId, limit: usize) -> Option<Piece> {
    let session = session::find(store, id.as_str()).ok()?;
    let (address, marks) = (session.about.address, Marks::forgotten(store));
    // A summary quotes turns, and what was forgotten must not come back through it.
    let mut turns = session.turns;
    turns.retain(|turn| marks.of(&address, Some(id.as_str()), turn) != Some(Mark::Forgotten));
    let text = tokens::shorten(&session::Summary::of(&turns).points, limit).into_owned();
    let detail = " This conversation so far".to_owned();
    Some(Piece { address, is_personal, detail, text, passages: Vec::new() })
}

/// A line on each folder and note at the top of the store.
fn map(store: &Store, limit: usize) -> Option<Piece> {
    // In a repository of code, most of what is there is no note.
    let holds_notes = |node: &Node| match node.is_dir {
        true => store.holds_notes(&node.address),
        false => store.is_searchable(&node.address) && node.address.as_str() != CONFIG_FILE,
    };
    let mut nodes = store.children(&Address::root());
    nodes.sort_by_key(|node| !node.is_dir);
    let mut nodes = nodes.into_iter().filter(holds_notes);
    let layers = Layers::new(store);
    let (mut text, mut is_cut) = (String::new(), false);
    for node in nodes.by_ref().take(MAP_ENTRIES) {
        let about = prose::one_line(&layers.card(&node).summary.text);
        let (name, slash) = (store.show(&node.address), if node.is_dir { "/" } else { "" });
        let line = format!("{name}{slash}  {}\n", tokens::shorten(&about, MAP_LINE_TOKENS));
        is_cut |= tokens::estimate(&text) + tokens::estimate(&line) > limit;
        text += if is_cut { "" } else { &line };
    }
    if is_cut || nodes.next().is_some() {
        text += "… and more: `viking overview` covers it all\n";
    }
    let detail = " The store; ask it with `viking search QUESTION`".to_owned();
    let (address, passages) = (Address::root(), Vec::new());
    (!text.is_empty()).then_some(Piece { address, is_personal: false, detail, text, passages })
}

/// What answers `prompt`, less what the conversation has been given lately and its own archive.
pub fn for_prompt(
    job: &Job,
    env: &Environment,
    id: &SessionId,
    prompt: &str,
    given: &mut Given,
    budget: usize,
) -> Option<String> {
    given.advance();
    let is_command = prompt.trim().strip_prefix('/').is_some_and(|it| !it.contains([' ', '/']));
    if prompt.trim().is_empty() || is_command {
        return None;
    }
    let (stores, mut block) = (job.place.stores(env), Block::new(budget));
    let mut request = Request::new(prompt);
    request.leave_backlog = true;
    let models: Vec<_> = stores.each().map(|(store, _)| store.embedding_model().ok()).collect();
    request.query_vectors = (models.first() == models.last()).then(Arc::default);
    let options = context::Options {
        budget: block.room / 4,
        given: given.passages(),
        ..context::Options::default()
    };
    let ask = |store: &Store, is_personal: bool| -> Result<_> {
        let mut request = request.clone();
        if is_personal != job.shared {
            request.filter.excluded.extend(session::archive_of(store, id));
        }
        if is_personal {
            (request.filter.project, request.usage) = (Some(project_tag(&job.place.root)), true);
        }
        Ok(context::context(store, &request, &options)?.results)
    };
    let mut found = Vec::new();
    thread::scope(|scope| {
        let start = |(store, is_personal)| {
            (store, is_personal, scope.spawn(move || ask(store, is_personal)))
        };
        for (store, is_personal, thread) in stores.each().map(start).collect::<Vec<_>>() {
            let entries = thread.join().ok().and_then(|entries| warn(env, entries));
            found.extend(entries.into_iter().flatten().map(|entry| (entry, store, is_personal)));
        }
    });
    found.sort_by(|(a, ..), (b, ..)| b.score.total_cmp(&a.score));
    let least = found.first()?.0.score * SHARE_OF_BEST;
    let (asked, mut shown) = (given::words(prompt), Vec::new());
    for (entry, store, is_personal) in found.into_iter().filter(|(it, ..)| it.score >= least) {
        let detail = format!(":{} {}", entry.lines, entry.label);
        let (address, text, passages) = (entry.address, entry.text, entry.passages);
        let piece = Piece { address, is_personal, detail, text, passages };
        // Both stores may hold the same words.
        if !piece.passages.iter().all(|print| shown.contains(print)) && block.add(store, &piece) {
            shown.extend_from_slice(&piece.passages);
            given.add(&piece, &asked);
        }
    }
    block.finish()
}
