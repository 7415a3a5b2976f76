//! How far a memory can be relied on just now. Wrong memory is worse than none, since an agent obeys
//! it, so every way of serving one asks here first.

use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::pool::{Entry, Pool};
use super::sources::Source;
use super::trust::{Record, Records};
use super::{Memory, Status};
use crate::markdown::prose;
use crate::statement::Category;
use crate::store::Store;
use crate::uri::Address;

/// The share of its confidence that a value has yet to earn. With this much, what was said twice
/// outranks what was given once to `remember`.
const UNEARNED: f64 = 0.4;

/// What is known of a memory beyond its own file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    /// From 0 to 1. It grows as people restate, confirm or correct it, and halves with each doubt.
    pub trust: f64,
    /// Whether the code that it is anchored to has changed; `None` if it has no anchor at hand.
    pub stale: Option<bool>,
    /// Whether another value contradicts it.
    pub disputed: bool,
    /// Whether it is kept out of prompts until someone has reviewed it.
    pub withheld: bool,
    /// Its doubts, in words to be served with it.
    pub caveat: Option<String>,
}

impl Standing {
    /// `text`, led by the caveat if there is one.
    pub fn mark(&self, text: String) -> String {
        let Some(caveat) = &self.caveat else { return text };
        format!("[{caveat}] {text}").trim_end().to_owned()
    }
}

/// The order of `recall` and of a conversation's opening profile.
pub fn most_trusted_first(a: &Memory, b: &Memory) -> Ordering {
    let is_profile = |memory: &Memory| memory.category == Category::Profile;
    (b.standing.trust.total_cmp(&a.standing.trust))
        .then(is_profile(b).cmp(&is_profile(a)))
        .then(b.importance.total_cmp(&a.importance))
        .then(b.updated.cmp(&a.updated))
        .then(a.address.cmp(&b.address))
}

/// What has been looked for in each store, and found or not.
type Lookups<K, V> = RefCell<FxHashMap<(usize, K), Option<V>>>;

/// Judges the memories of stores that are served together. It reads what it needs once, when it
/// first needs it, and does not notice later edits.
pub struct Assessor<'a> {
    /// Each with the project that it is served for, if it serves several.
    stores: Vec<(&'a Store, Option<&'a str>)>,
    records: Vec<OnceCell<Records>>,
    pool: OnceCell<Pool>,
    archives: Lookups<Address, Rc<Source>>,
    work_trees: Lookups<Option<String>, PathBuf>,
}

impl<'a> Assessor<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self::over(vec![(store, None)])
    }

    pub fn over(stores: Vec<(&'a Store, Option<&'a str>)>) -> Self {
        let records = stores.iter().map(|_| OnceCell::new()).collect();
        let (pool, archives, work_trees) = Default::default();
        Self { stores, records, pool, archives, work_trees }
    }

    /// That of the file at `address` in store number `source`, or of a folder whose summaries quote
    /// memories. Any other note has no doubts.
    pub fn at(&self, source: usize, address: &Address) -> Standing {
        let store = self.stores[source].0;
        if super::of(address).is_some() && store.path(address).is_dir() {
            let all = super::read(store, &super::visible(store, std::slice::from_ref(address)));
            let doubted =
                all.iter().filter(|it| self.standing(source, it).caveat.is_some()).count();
            let caveat =
                format!("partly in doubt: `viking recall` marks {doubted} of its memories");
            return Standing { caveat: (doubted > 0).then_some(caveat), ..Standing::default() };
        }
        let read = || Memory::parse(address, &store.read_text(address).ok()?, &mut Vec::new());
        let is_memory = super::is_memory_place(address) && !super::is_introduction(address);
        is_memory.then(read).flatten().map(|it| self.standing(source, &it)).unwrap_or_default()
    }

    pub fn assess(&self, source: usize, mut memory: Memory) -> Memory {
        memory.standing = self.standing(source, &memory);
        memory
    }

    fn standing(&self, source: usize, memory: &Memory) -> Standing {
        let records = self.records(source);
        let (support, is_confirmed) =
            (records.support(memory), records.has(memory, Record::Confirmed));
        let confidence = if is_confirmed { 1.0 } else { memory.confidence };
        let mut standing = Standing {
            trust: confidence * (1.0 - UNEARNED / (1 + support) as f64),
            ..Standing::default()
        };
        let mut doubts = Vec::new();
        if memory.status == Status::Active && self.is_withheld(source, memory) {
            standing.withheld = true;
            doubts.push("withheld until it is reviewed".to_owned());
        } else if memory.status == Status::Active {
            let changed = self.changed_anchors(source, memory);
            standing.stale = changed.as_ref().map(|all| !all.is_empty());
            doubts.extend(
                changed.filter(|all| !all.is_empty()).map(|it| format!("stale: {}", it.join(", "))),
            );
            if let Some(rival) = self.rivals(source, memory).into_iter().max_by_key(|it| it.updated)
            {
                let day = rival.updated.map(|day| format!(" on {day}")).unwrap_or_default();
                doubts.push(format!("disputed{day} by {}", rival.quoted()));
                standing.disputed = true;
            }
        }
        doubts.extend(memory.unverified.then(|| "unverified".to_owned()));
        standing.trust =
            (standing.trust * 0.5f64.powi(doubts.len() as i32) * 100.0).round() / 100.0;
        standing.caveat = (!doubts.is_empty()).then(|| doubts.join("; "));
        standing
    }

    pub fn records(&self, source: usize) -> &Records {
        let store = self.stores[source].0;
        self.records[source].get_or_init(|| Records::read(store, &super::all(store)))
    }

    /// The top of the files that `memory` speaks of, if they are at hand.
    pub fn work_tree(&self, source: usize, memory: &Memory) -> Option<PathBuf> {
        let find = || self.stores[source].0.work_tree_of(memory.project.as_deref());
        let mut known = self.work_trees.borrow_mut();
        known.entry((source, memory.project.clone())).or_insert_with(find).clone()
    }

    /// What has become of each anchor whose text is no longer the same; `None` if none can be checked.
    pub fn changed_anchors(&self, source: usize, memory: &Memory) -> Option<Vec<String>> {
        let top = memory.anchors.first().and_then(|_| self.work_tree(source, memory))?;
        let changed = memory.anchors.iter().filter_map(|it| Some((it.place(), it.change(&top)?)));
        Some(changed.map(|(place, change)| prose::one_line(&format!("{place} {change}"))).collect())
    }

    /// The active rules and facts, and the candidates.
    pub fn pool(&self) -> &Pool {
        self.pool.get_or_init(|| {
            let mut all = Vec::new();
            for (source, (store, project)) in self.stores.iter().enumerate() {
                let memories = super::comparable(store, Pool::takes).into_iter();
                let here = memories.filter(|it| project.is_none_or(|project| it.holds_in(project)));
                all.extend(here.map(|memory| (source, memory)));
            }
            Pool::new(all, self.stores[0].0.config().index.language)
        })
    }

    /// The values that put `memory` in doubt, and that nobody has found compatible with it.
    pub fn rivals(&self, source: usize, memory: &Memory) -> Vec<&Memory> {
        if !Pool::takes(memory.category) {
            return Vec::new();
        }
        let own = Entry::new(source, memory.clone(), self.stores[0].0.config().index.language);
        let is_rival = |other: &&Entry| {
            let is_settled = |a: &Entry, b: &Entry| {
                self.records(a.source).has(&a.memory, Record::Compatible(&b.memory.text))
            };
            other.disputes(&own)
                && !is_settled(&own, other)
                && !is_settled(other, &own)
                && !self.is_withheld(other.source, &other.memory)
        };
        self.pool().near(&own).into_iter().filter(is_rival).map(|other| &other.memory).collect()
    }

    /// The conversation that `memory` came from, if the store still has it.
    pub fn source_of(&self, source: usize, memory: &Memory) -> Option<Rc<Source>> {
        let origin = memory.origin()?;
        let read = || Source::read(self.stores[source].0, &origin).map(Rc::new);
        let mut known = self.archives.borrow_mut();
        known.entry((source, origin.archive.clone())).or_insert_with(read).clone()
    }

    /// Whether the first release's extractor wrote it, today's would not, and nobody has vouched for it.
    pub fn is_withheld(&self, source: usize, memory: &Memory) -> bool {
        let records = self.records(source);
        super::legacy::is_untouched(self.stores[source].0, memory)
            && records.support(memory) == 0
            && !records.has(memory, Record::Supported)
            && super::legacy::is_junk(memory, self.source_of(source, memory).as_deref())
    }
}
