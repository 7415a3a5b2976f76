//! The tools that change nothing. Their limits are lower than the commands', since a model cannot
//! pipe an answer into `head`.

use serde::Deserialize;
use viking::agents::hook::ledger;
use viking::browse::{self, Grep, Page};
use viking::index::activity;
use viking::memory::{self, Recall};
use viking::store::Node;
use viking::{
    ContextOptions, Error, Filter, Layer, Lines, Part, Request, Result, Searcher, Store, Type,
    tokens,
};

use super::tools::Answer;

const LISTED: usize = 50;
const MOST_LISTED: usize = 1000;
/// Clients refuse a result of 25,000 tokens, and this one is sent as text and as JSON.
const READ_TOKENS: usize = 10_000;

/// `value`, which must be from 1 to `most`, or else `usual`.
fn bounded(name: &str, value: Option<usize>, usual: usize, most: usize) -> Result<usize> {
    Some(value.unwrap_or(usual)).filter(|value| (1..=most).contains(value)).ok_or_else(|| {
        Error::usage(
            format!("{name} must be from 1 to {most}"),
            format!("leave it out for {usual}"),
        )
    })
}

pub fn layer(number: Option<u8>) -> Result<Layer> {
    let layers = [Layer::Abstract, Layer::Overview, Layer::Full];
    layers.get(usize::from(number.unwrap_or(2))).copied().ok_or_else(|| {
        Error::usage("there is no such layer", "use 0 (abstract), 1 (overview) or 2 (text)")
    })
}

#[derive(Deserialize)]
pub struct Query {
    query: String,
    scope: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Type>,
    tag: Option<String>,
    limit: Option<usize>,
    budget: Option<usize>,
}

impl Query {
    fn request(&self, store: &Store) -> Result<Request> {
        let mut request = Request::new(&self.query);
        let scope = self.scope.as_ref().map(|scope| store.node(scope)).transpose()?;
        request.filter.scopes.extend(scope.map(|node| node.address));
        request.filter.types.extend(self.kind);
        request.filter.tags.extend(self.tag.clone().filter(|tag| !tag.is_empty()));
        Ok(request)
    }
}

pub fn search(store: &Store, searcher: &Searcher, query: Query) -> Result<Answer> {
    let limit = bounded("limit", query.limit, 10, MOST_LISTED)?;
    Answer::of(&searcher.search(&query.request(store)?, limit)?)
}

pub fn context(store: &Store, searcher: &Searcher, query: Query) -> Result<Answer> {
    let budget = bounded("budget", query.budget, 1600, 200_000)?;
    let context = searcher.context(&query.request(store)?, &ContextOptions::new(budget))?;
    let text = if context.text.is_empty() { "Nothing relevant was found." } else { &context.text };
    Ok(Answer { text: Some(text.to_owned()), ..Answer::of(&context)? })
}

#[derive(Deserialize)]
pub struct Listing {
    #[serde(alias = "scope", default)]
    uri: String,
    depth: Option<usize>,
    limit: Option<usize>,
}

impl Listing {
    fn top(&self, store: &Store) -> Result<[Node; 1]> {
        Ok([store.node(if self.uri.is_empty() { "." } else { &self.uri })?])
    }

    fn limit(&self) -> Result<usize> {
        bounded("limit", self.limit, LISTED, MOST_LISTED)
    }
}

pub fn ls(store: &Store, listing: Listing) -> Result<Answer> {
    Answer::of(&browse::list(store, &listing.top(store)?, &Filter::default(), listing.limit()?))
}

pub fn tree(store: &Store, listing: Listing) -> Result<Answer> {
    let ([top], depth) = (listing.top(store)?, bounded("depth", listing.depth, 2, 100)?);
    Answer::of(&browse::tree(store, &top, depth, &Filter::default(), listing.limit()?))
}

#[derive(Deserialize)]
pub struct Pattern {
    pattern: String,
    #[serde(default)]
    regex: bool,
    #[serde(flatten)]
    within: Listing,
}

pub fn find(store: &Store, Pattern { pattern, within, .. }: Pattern) -> Result<Answer> {
    let (top, limit) = (within.top(store)?, within.limit()?);
    Answer::of(&browse::find(store, &pattern, &top, &Filter::default(), limit))
}

pub fn grep(store: &Store, Pattern { pattern, regex, within }: Pattern) -> Result<Answer> {
    let (query, top) = (Grep { pattern, regex, ..Grep::default() }, within.top(store)?);
    Answer::of(&browse::grep(store, &query, &top, &Filter::default(), within.limit()?)?)
}

#[derive(Deserialize)]
pub struct Read {
    uri: String,
    layer: Option<u8>,
}

pub fn read(store: &Store, read: Read) -> Result<Answer> {
    let mut reading = viking::read(store, &read.uri, layer(read.layer)?, &Part::Whole)?;
    let start = tokens::prefix(&reading.text, READ_TOKENS);
    let truncated = start.len() < reading.text.len();
    if let Some(lines) = reading.lines.filter(|_| truncated) {
        let kept = start.rfind('\n').map_or(start.len(), |end| end + 1);
        reading.text.truncate(kept);
        let last = lines.first + reading.text.lines().count().saturating_sub(1) as u32;
        reading.lines = Some(Lines::new(lines.first, last));
        reading.tokens = tokens::estimate(&reading.text);
        store.reporter().hint(match last < lines.last {
            true => {
                format!("cut; read on at {}:{}-{}", reading.address.uri(), last + 1, lines.last)
            }
            false => "cut in the middle of one long line; use search or grep on it".to_owned(),
        });
    }
    if reading.layer == Layer::Full {
        activity::record_reads(store, std::iter::once(&reading.address));
    }
    let text = Some(reading.text.clone());
    let mut page = Page::whole(vec![reading]);
    page.truncated = truncated;
    Ok(Answer { text, ..Answer::of(&page)? })
}

#[derive(Deserialize)]
pub struct Memories {
    term: Option<String>,
    category: Option<String>,
    uri: Option<String>,
    limit: Option<usize>,
}

pub fn recall(store: &Store, wanted: Memories) -> Result<Answer> {
    let mut query = Recall::default();
    query.scope = wanted.uri.map(|uri| store.address(&uri)).transpose()?;
    query.categories = wanted.category.iter().map(|name| category(name)).collect::<Result<_>>()?;
    query.term = wanted.term.filter(|term| !term.trim().is_empty());
    let limit = bounded("limit", wanted.limit, LISTED, MOST_LISTED)?;
    let mut page = Page::new(memory::recall(store, &query)?, limit);
    // A person can write a memory of any length.
    let (mut room, found) = (READ_TOKENS, page.results.len());
    page.results.retain_mut(|memory| {
        let size = tokens::estimate(&memory.text);
        if size > room && room == READ_TOKENS {
            memory.text = tokens::shorten(&memory.text, room).into_owned();
            page.truncated = true;
        }
        let is_kept = size <= room || room == READ_TOKENS;
        room = room.saturating_sub(size);
        is_kept
    });
    page.truncated |= page.results.len() < found;
    Answer::of(&page)
}

pub fn category(name: &str) -> Result<memory::Category> {
    name.parse().map_err(|why| {
        Error::usage(format!("cannot use the category {name:?}: {why}"), "choose one in the schema")
    })
}

pub fn status(store: &Store) -> Result<Answer> {
    let mut answer = Answer::of(&viking::index::status(store)?)?;
    answer.value["failed_captures"] = Answer::of(&ledger::failures(store))?.value;
    answer.value["reflect"] = Answer::of(&viking::reflect::budget::spending(store))?.value;
    Ok(answer)
}
