//! What a conversation has been given lately, and whether the agent went on to use it.
//!
//! Only addresses and hashes are kept, no text.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::{Conversation, Job};
use crate::index::activity;
use crate::retrieve::context::Entry;
use crate::searcher::SourceId;
use crate::store::Environment;
use crate::terms::{Analyzer, Language, is_stop_word};
use crate::uri::Address;

/// After this many prompts a passage is far behind, and may be given again.
const RECENT_PROMPTS: u32 = 20;
/// A reply uses a text if it has this many of the words that only the text can have brought, and
/// this share of them. Fewer are met by chance; a reply seldom repeats more than a third.
const LEAST_CUES: usize = 3;
const CUE_SHARE: usize = 5;
const MOST_CUES: usize = 60;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Given {
    prompts: u32,
    items: Vec<Item>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Item {
    address: Address,
    is_personal: bool,
    prompt: u32,
    passages: Vec<u64>,
    /// Hashes of its words that were not in the prompt. `None` once it has been counted as used.
    cues: Option<Vec<u32>>,
}

impl Given {
    /// Counts a prompt, and forgets what is no longer recent.
    pub fn advance(&mut self) {
        self.prompts += 1;
        self.items.retain(|item| item.prompt + RECENT_PROMPTS >= self.prompts);
    }

    pub fn passages(&self) -> Vec<u64> {
        self.items.iter().flat_map(|item| &item.passages).copied().collect()
    }

    pub fn add(&mut self, entry: &Entry, asked: &FxHashSet<u32>) {
        let cues = words(&entry.text).into_iter().filter(|word| !asked.contains(word));
        self.items.push(Item {
            address: entry.address.clone(),
            is_personal: entry.source == SourceId::Personal,
            prompt: self.prompts,
            passages: entry.passages.clone(),
            cues: Some(cues.take(MOST_CUES).collect()),
        });
    }
}

/// Counts as read whatever `reply` names or draws on, once each.
pub fn credit(conversation: &Conversation, job: &Job, env: &Environment, reply: &str) {
    let (mut given, said) = (conversation.given(), words(reply));
    let mut used = [Vec::new(), Vec::new()];
    for item in &mut given.items {
        let is_used = |cues: &mut Vec<u32>| {
            let met = cues.iter().filter(|cue| said.contains(cue)).count();
            let needed = (cues.len() / CUE_SHARE).max(LEAST_CUES.min(cues.len().div_ceil(2)));
            met >= needed.max(1) || reply.contains(item.address.as_str())
        };
        if item.cues.take_if(is_used).is_some() {
            used[usize::from(item.is_personal)].push(item.address.clone());
        }
    }
    // These are statistics, so no failure is worth a word.
    if used.iter().all(Vec::is_empty) || conversation.set_given(&given).is_err() {
        return;
    }
    for (files, is_personal) in used.iter().zip([false, true]).filter(|(it, _)| !it.is_empty()) {
        if let Ok(store) = job.place.open(is_personal, env) {
            activity::record_reads(&store, files.iter());
        }
    }
}

/// Hashes of the stems that may say what `text` is about.
pub fn words(text: &str) -> FxHashSet<u32> {
    let mut words = FxHashSet::default();
    Analyzer::new(Language::English).terms(text, |term| {
        if term.text.len() > 2 && !is_stop_word(&text[term.span.clone()]) {
            words.insert(xxh3_64(term.text.as_bytes()) as u32);
        }
    });
    words
}
