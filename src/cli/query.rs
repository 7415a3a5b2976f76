//! The flags that `search`, `context` and `eval` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::ZonedDateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;
use viking::index::Freshness;
use viking::retrieve::follow_conversation;
use viking::searcher::Question;
use viking::store::config::Strategy;
use viking::{Error, Mode, Request, Result, Store};

use super::filters::Filters;
use super::global::text_or_stdin;

const MOST_QUERIES: usize = 16;

#[derive(clap::Args)]
pub struct Query {
    /// A question or some words, or - for standard input. Double quotes mark an exact phrase
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Another query; a result's score is its best. May be repeated
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    or: Vec<String>,
    /// Also ask what this conversation's latest turns call for
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Rank by words, by meaning or by both; auto uses both if the model is there
    #[arg(long, default_value = "auto", value_parser = mode_parser())]
    mode: Mode,
    /// Show each signal's part in each score, the folders visited, why each sentence is in or out, and timings
    #[arg(long)]
    explain: bool,
    /// Use the index as it is, without looking for changed files
    #[arg(long, conflicts_with = "wait")]
    no_sync: bool,
    #[command(flatten)]
    ranking: Ranking,
}

#[derive(clap::Args)]
pub struct Ranking {
    /// Leave out what scores lower, from 0 to 1
    #[arg(long, value_name = "SCORE", value_parser = share)]
    min_score: Option<f32>,
    /// Finish embedding first, downloading the model if need be
    #[arg(long)]
    wait: bool,
    /// Rank every file, or open promising folders first [default: flat]
    #[arg(long, value_parser = named::<Strategy>(["flat", "hierarchical"]))]
    strategy: Option<Strategy>,
    /// Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second
    #[arg(long)]
    rerank: bool,
    /// Favour what was read or changed lately
    #[arg(long)]
    usage: bool,
    /// Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says
    #[arg(long, value_name = "DATE", value_parser = moment)]
    now: Option<ZonedDateTime>,
    #[command(flatten)]
    filters: Filters,
}

impl Query {
    /// The request. It may lack a query only if `optional`.
    pub fn request(&self, store: &Store, optional: bool) -> Result<Request> {
        let mut request = self.ranking.request(store)?;
        let first =
            (!self.words.is_empty()).then(|| text_or_stdin(self.words.join(" "))).transpose()?;
        request.questions = first.iter().chain(&self.or).map(Question::new).collect();
        if request.questions.is_empty() && !optional && self.session.is_none() {
            return Err(Error::usage(
                "there is no query",
                "give the words or the question to look for",
            ));
        } else if request.questions.len() > MOST_QUERIES {
            return Err(Error::usage(
                "there are too many queries",
                format!("give at most {MOST_QUERIES} in one call"),
            ));
        }
        if let Some(id) = &self.session {
            let session = viking::session::find(store, id)?;
            follow_conversation(store, session.about.address, session.turns, &mut request);
        }
        request.mode = self.mode;
        request.explain = self.explain;
        request.freshness = if self.no_sync { Freshness::Trust } else { Freshness::Sync };
        Ok(request)
    }
}

impl Ranking {
    pub fn request(&self, store: &Store) -> Result<Request> {
        let mut request = Request::default();
        request.filter = self.filters.resolve(store)?;
        request.min_score = self.min_score;
        request.wait = self.wait;
        request.strategy = self.strategy;
        request.rerank = self.rerank;
        request.usage = self.usage;
        request.now.clone_from(&self.now);
        Ok(request)
    }
}

/// Parses one of `names` as the library's enum that has those names in JSON.
pub fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: impl IntoIterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

pub fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    named(["auto", "keyword", "vector", "hybrid"])
}

fn moment(text: &str) -> Result<ZonedDateTime, String> {
    let offset = Pieces::parse(text.trim()).ok().and_then(|it| it.to_numeric_offset());
    let time = viking::session::parse_time(text).map_err(|why| format!("it {why}"))?;
    let time = time.to_zoned_datetime(TimeZone::UTC).map_err(|why| why.to_string())?;
    Ok(time.with_time_zone(offset.map_or(TimeZone::UTC, TimeZone::fixed)))
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or("expected a number from 0 to 1")
}
