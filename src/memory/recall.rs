//! Listing memories. It reads the files themselves, so it needs no index and is never stale.

use jiff::civil::Date;
use rayon::prelude::*;

use super::remember::with_extension;
use super::{Category, Memory, Status};
use crate::error::{Error, Result};
use crate::markdown::conflict;
use crate::shelf::{self, Assessor, most_trusted_first};
use crate::store::Store;
use crate::terms::{Analyzer, Kind, is_stop_word};
use crate::transaction::Transaction;
use crate::uri::Address;

/// After this many days, age has taken half of what it can from a memory's rank.
const HALF_LIFE_DAYS: f64 = 90.0;

/// Which memories to list. The default is the user's, the agents', and teammates' entities and events.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Recall {
    /// Only this memory, or those in this folder.
    pub scope: Option<Address>,
    /// A memory must be in one of these, if there are any.
    pub categories: Vec<Category>,
    /// Words that a memory must have at least one of.
    pub term: Option<String>,
    /// A memory must have all of these.
    pub tags: Vec<String>,
    /// List earlier values too, after the active ones.
    pub include_superseded: bool,
}

/// Lists memories: the most trusted first, or with a term the most relevant, important and recent.
///
/// ```
/// use viking::{Category, Environment, Location, Recall, Store};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().to_owned();
/// let env = Environment::new(folder.clone(), |_| None).with_user("me")?;
/// let store = Store::open(&Location::At(folder), env)?;
/// viking::remember(&store, Category::Preferences, "I use helix.")?;
/// viking::remember(&store, Category::Tools, "make test needs Postgres.")?;
///
/// let mut query = Recall::default();
/// query.term = Some("postgres".into());
/// let found = viking::recall(&store, &query)?;
/// assert_eq!((found.len(), found[0].text.as_str()), (1, "make test needs Postgres."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn recall(store: &Store, query: &Recall) -> Result<Vec<Memory>> {
    Transaction::recover(store);
    let scope = query.scope.clone().unwrap_or_default();
    let places = places(store, &scope)?;
    let is_named =
        |address: &Address| store.other_owner(address).is_none_or(|owner| owner.contains(&scope));
    let mut files = shelf::visible(store, &places);
    // The folder decides the category, so most files need not be opened to be ruled out.
    let is_wanted = |category| query.categories.is_empty() || query.categories.contains(&category);
    files.retain(|file| is_named(file) && Category::of(file).is_none_or(is_wanted));
    let mut found = shelf::read(store, &files);
    if query.include_superseded {
        let earlier = places.iter().flat_map(|place| shelf::history(store, place)).rev();
        found.extend(
            earlier.map(|earlier| earlier.memory).filter(|memory| is_named(&memory.address)),
        );
    }
    found.retain(|memory| {
        let has_tag = |tag: &String| memory.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
        (memory.status == Status::Active
            || (memory.status == Status::Superseded && query.include_superseded))
            && is_wanted(memory.category)
            && query.tags.iter().all(has_tag)
    });
    let relevant = match &query.term {
        Some(term) => relevance(store, &found, term),
        None => vec![1.0; found.len()],
    };
    let (assessor, today) = (Assessor::of(store), super::today());
    let rank = |(relevance, memory): (f64, Memory)| {
        let memory = assessor.assess(0, memory);
        (if query.term.is_some() { relevance * weight(&memory, today) } else { 1.0 }, memory)
    };
    let matching = relevant.into_iter().zip(found).filter(|(relevance, _)| *relevance > 0.0);
    let mut ranked: Vec<(f64, Memory)> = matching.map(rank).collect();
    ranked.sort_by(|(a_rank, a), (b_rank, b)| {
        let by_trust = || {
            if a.status == Status::Active {
                most_trusted_first(a, b)
            } else {
                b.updated.cmp(&a.updated)
            }
        };
        a.status.cmp(&b.status).then(b_rank.total_cmp(a_rank)).then_with(by_trust)
    });
    let marked =
        |memory: Memory| Memory { text: conflict::marked(memory.conflict, memory.text), ..memory };
    Ok(ranked.into_iter().map(|(_, memory)| marked(memory)).collect())
}

/// The memory files and folders in `scope`.
pub(super) fn places(store: &Store, scope: &Address) -> Result<Vec<Address>> {
    if shelf::of(scope).is_some() {
        let file = with_extension(scope);
        store.refuse_links(&file)?;
        return Ok(vec![if store.path(scope).is_dir() { scope.clone() } else { file }]);
    }
    if scope.parts().next().is_some_and(|top| top != "user" && top != "agent")
        || scope.parts().count() > 2
    {
        let hint = "give an address under viking://~/memories/ or viking://agent/memories/";
        return Err(Error::usage(format!("{} is not where memories are kept", scope.uri()), hint));
    }
    Ok(shelf::all(store).into_iter().filter(|shelf| scope.contains(shelf)).collect())
}

/// How much of `text` each memory matches, from 0 to 1. A word counts for more the fewer have it.
fn relevance(store: &Store, memories: &[Memory], text: &str) -> Vec<f64> {
    let mut analyzer = Analyzer::new(store.config().index.language);
    let mut all: Vec<(bool, String)> = Vec::new();
    analyzer.terms(text, |term| {
        all.push((
            term.kind == Kind::Character || is_stop_word(&text[term.span.clone()]),
            term.text.to_owned(),
        ))
    });
    let has_telling = all.iter().any(|(is_weak, _)| !is_weak);
    let mut wanted: Vec<String> = all
        .into_iter()
        .filter(|(is_weak, _)| !is_weak || !has_telling)
        .map(|(_, term)| term)
        .collect();
    wanted.sort();
    wanted.dedup();
    let matched: Vec<Vec<usize>> = memories
        .par_iter()
        .map_with(analyzer, |analyzer, memory| {
            let mut hits = Vec::new();
            for text in [memory.text.as_str(), memory.address.stem()]
                .into_iter()
                .chain(memory.tags.iter().map(String::as_str))
            {
                analyzer.terms(text, |term| {
                    hits.extend(wanted.binary_search_by(|own| own.as_str().cmp(term.text)))
                });
            }
            hits.sort_unstable();
            hits.dedup();
            hits
        })
        .collect();
    let mut counts = vec![0.0; wanted.len()];
    matched.iter().flatten().for_each(|&at| counts[at] += 1.0);
    let weight = |at: usize| (1.0 + memories.len() as f64 / (counts[at] + 0.5f64)).ln();
    let total: f64 = (0..wanted.len()).map(weight).sum();
    matched.iter().map(|hits| hits.iter().map(|&at| weight(at) / total).sum()).collect()
}

/// Relevance leads; importance, age and trust can each take off a fixed part, so they order near ties.
fn weight(memory: &Memory, today: Date) -> f64 {
    let days = memory
        .updated
        .map_or(HALF_LIFE_DAYS, |day| day.duration_until(today).as_secs().max(0) as f64 / 86_400.0);
    0.4 + 0.25 * memory.importance
        + 0.15 * 0.5f64.powf(days / HALF_LIFE_DAYS)
        + 0.2 * memory.standing.trust
}
