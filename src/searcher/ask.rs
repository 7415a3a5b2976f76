//! From a query as it was sent to what is ranked: its telling terms, and the time that it names.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::Ranker;
use super::when::{self, When};
use crate::error::Result;
use crate::index::{UnitFlags, keywords, minute_of};
use crate::terms::Wording;
use crate::tokens;
use crate::uri::Address;

/// A longer query is a paste or a whole prompt, and is condensed.
const LONG_QUERY_TOKENS: usize = 100;
/// A passage mentions an event if it has this share of its words, and of the best passage's score.
const EVENT_WORDS: f32 = 0.5;
const EVENT_NEAR_BEST: f32 = 0.7;

/// One thing to rank by. A query gives one or several, and a result's score is its best.
#[derive(Clone, Debug)]
pub struct Ask {
    /// What keywords are taken from, and what is embedded.
    pub words: String,
    pub meaning: String,
    pub intent: Intent,
    /// The minutes that it is about, as [`minute_of`] counts them. Something is dated in them.
    pub period: Option<Range<u32>>,
    /// Whether the words for that were taken out, so that nothing else speaks for it.
    pub is_period_unspoken: bool,
    /// Whether it is one sentence of a long query, which may be beside the point.
    pub is_fragment: bool,
}

/// What the English wording of a query says of its answer.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    /// A question about the user's own life, or about what the agent told them.
    pub about_user: bool,
    pub about_agent: bool,
    /// It wants a suggestion, which should then suit the user's tastes.
    pub advice: bool,
    /// It asks how to do something, which a taste may bear on too.
    pub how: bool,
    /// It is an order, and no question.
    pub task: bool,
    pub time: bool,
    pub amount: bool,
    /// It is about a command or what that printed, or about which files were changed.
    pub runs: bool,
    pub files: bool,
    /// It is about how things were, so a later statement is no better.
    pub past: bool,
}

impl Intent {
    fn of(query: &str) -> Self {
        let wording = Wording::of(tokens::prefix(query, LONG_QUERY_TOKENS));
        let about_agent = wording.has(
            "you said|you told|you mentioned|you suggested|you recommended|you gave|you provided|\
             you made|you wrote|you listed|did you|remind me|previous conversation|previous chat",
        );
        let is_recall = about_agent || wording.has("did");
        let advice = wording.has(
            "recommend|recommendation|recommendations|suggest|suggestion|suggestions|advice|tips|ideas|\
             should i|i should|help me|best way|best ways|the best|a good|some good|looking for|\
             i'm planning|what are some|would you",
        );
        let is_how =
            wording.has("can i|could i|how do i|best|good|options|ways|i want|i'd like|i need");
        let is_question =
            query.contains(['?', '？']) || wording.opens_with("what|why|who|when|where|which|how");
        Self {
            about_user: is_question && !about_agent && wording.has("i|my|me|i'm|i've") && !wording.has("why|we|our"),
            about_agent,
            advice: advice && !is_recall,
 how: is_how && !is_recall,
            task: !is_question,
            time: wording.has("when did|when was|when is|when will|how long|how many days|how many weeks|how many months"),
            amount: wording.has("how many|how much|how long|how old"),
            runs: wording.has(
                "command|commands|did we run|did you run|did i run|we ran|i ran|you ran|how do i run|\
                 what error|which error|error message|the error|stack trace|traceback|log line|\
                 log say|logs say|log show|logs show|exit code",
            ),
            files: wording.has("which file|which files|what file|what files"),
            past: wording.has("first|original|originally|initially|earlier|previous|previously|before|used to|when did|why"),
        }
    }
}

impl Ask {
    fn new(text: &str) -> Self {
        let (words, meaning, intent) = (text.to_owned(), text.to_owned(), Intent::of(text));
        Self { words, meaning, intent, period: None, is_period_unspoken: false, is_fragment: false }
    }
}

impl Ranker<'_> {
    pub fn asks(&self, query: &str) -> Result<Vec<Ask>> {
        if tokens::prefix(query, LONG_QUERY_TOKENS).len() < query.len() {
            let indexes: Vec<_> =
                self.corpus.members.iter().map(|it| it.index.keywords()).collect();
            let condensed = keywords::condense(&indexes, query)?;
            let whole = Ask { words: condensed.words, ..Ask::new(query) };
            let sentences =
                condensed.sentences.iter().map(|it| Ask { is_fragment: true, ..Ask::new(it) });
            return Ok([whole].into_iter().chain(sentences).collect());
        }
        let mut asks = vec![Ask::new(query)];
        // Finding the time zone reads files, so a query is first seen to name any time.
        if when::find(query, Date::constant(2000, 6, 15)).is_none() {
            return Ok(asks);
        }
        let now = self.request.now.clone().unwrap_or_else(ZonedDateTime::now);
        let Some(phrase) = when::find(query, now.date()) else { return Ok(asks) };

        let periods = match phrase.when {
            When::Days(days) => {
                days.into_iter().map(|days| minutes(days, now.time_zone())).collect()
            }
            When::Before(event) => Vec::from_iter(self.time_of(&query[event])?.map(|it| 0..it)),
            When::After(event) => {
                Vec::from_iter(self.time_of(&query[event])?.map(|it| it..u32::MAX))
            }
        };
        // With nothing in it, the words may still be found, as in "I moved last week".
        let Some(period) = periods.into_iter().find(|it| self.dated_in(it).next().is_some()) else {
            return Ok(asks);
        };
        let rest = [&query[..phrase.span.start], &query[phrase.span.end..]].concat();
        let rest = if rest.contains(char::is_alphanumeric) { &rest } else { query };
        // The words that were taken out may be a subject too, as an event is.
        asks.truncate(usize::from(rest != query));
        asks.insert(
            0,
            Ask {
                period: Some(period),
                is_period_unspoken: !phrase.span.is_empty(),
                ..Ask::new(rest)
            },
        );
        Ok(asks)
    }

    /// The units that may be returned and are dated in `period`, each with its minute.
    fn dated_in(&self, period: &Range<u32>) -> impl Iterator<Item = (usize, u32)> {
        let layout = &self.corpus.layout;
        let dated = (0..layout.unit_count()).filter_map(|unit| Some((unit, layout.minute(unit)?)));
        dated.filter(|(unit, minute)| {
            period.contains(minute) && self.admitted[layout.file_of(*unit).index()]
        })
    }

    /// The files with something dated in `period`, the latest first, each with its source's number.
    pub fn files_in(&self, period: &Range<u32>, count: usize) -> Result<Vec<(usize, Address)>> {
        let (corpus, layout) = (&self.corpus, &self.corpus.layout);
        let mut files: Vec<_> =
            self.dated_in(period).map(|(unit, minute)| (layout.file_of(unit), minute)).collect();
        files.reverse();
        files.dedup_by_key(|(file, _)| *file);
        let located = |(file, minute)| Ok((minute, corpus.address(file)?, corpus.source_of(file)));
        let mut files = files.into_iter().map(located).collect::<Result<Vec<_>>>()?;
        files.sort_by(|a, b| b.cmp(a));
        Ok(files.into_iter().take(count).map(|(_, address, source)| (source, address)).collect())
    }

    /// When `event` happened: the middle of the times at which it is mentioned, since plans come
    /// before it and consequences after.
    fn time_of(&self, event: &str) -> Result<Option<u32>> {
        let (scores, layout) = (self.corpus.keyword_scores(event)?.passage, &self.corpus.layout);
        let mut mentions: Vec<(usize, u32)> = self.dated_in(&(0..u32::MAX)).collect();
        mentions.retain(|&(unit, _)| !layout.unit_flags(unit).has(UnitFlags::TOOL));
        let best = mentions.iter().map(|&(unit, _)| scores[unit]).fold(0.0, f32::max);
        mentions.retain(|&(unit, _)| scores[unit] >= EVENT_WORDS.max(best * EVENT_NEAR_BEST));
        mentions.sort_by_key(|&(_, minute)| minute);
        Ok(mentions.get(mentions.len().saturating_sub(1) / 2).map(|&(_, minute)| minute))
    }
}

/// Days are the asker's own, and archives keep UTC.
fn minutes((first, last): when::Days, zone: &TimeZone) -> Range<u32> {
    let start = |day: Date| {
        Some(minute_of(
            TimeZone::UTC.to_datetime(day.to_zoned_datetime(zone.clone()).ok()?.timestamp()),
        ))
    };
    start(first).unwrap_or(0)..last.tomorrow().ok().and_then(start).unwrap_or(u32::MAX)
}
