//! Reduces a pasted stack trace or a page-long prompt to what can tell one note from another.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tantivy::Term;
use tantivy::schema::IndexRecordOption;

use super::Keywords;
use crate::error::Result;
use crate::index::damaged;
use crate::markdown::sentences;
use crate::terms::{Analyzer, Kind, is_stop_word};

/// Of a longer query, this much of its start and of its end is read.
const MOST_BYTES: usize = 32 << 10;
/// How many distinct words are looked up, and how many of them are kept.
const MOST_LOOKED_UP: usize = 2000;
const MOST_KEPT: usize = 24;
/// A sentence with less of such words than about two rare ones is not asked on its own.
const LEAST_WORTH: f32 = 6.0;

/// What is asked in place of a long query.
#[derive(Debug, Default)]
pub struct Condensed {
    /// Its rarest words that the store has, in their order.
    pub words: String,
    /// Where a request or an error usually is: its last question, its last and first sentences, and
    /// the one that is densest in such words.
    pub sentences: Vec<String>,
}

pub fn condense(indexes: &[&Keywords], query: &str) -> Result<Condensed> {
    let Some(first) = indexes.first() else { return Ok(Condensed::default()) };
    let head = query.floor_char_boundary(MOST_BYTES);
    let tail = query.ceil_char_boundary(query.len().saturating_sub(MOST_BYTES)).max(head);
    let text = [&query[..head], &query[tail..]].join(if head < tail { "\n" } else { "" });

    // Each distinct term, with everywhere that it stands.
    let mut places: FxHashMap<String, Vec<Range<usize>>> = FxHashMap::default();
    Analyzer::new(first.language).terms(&text, |term| {
        let written = &text[term.span.clone()];
        // Line numbers and addresses differ from one run to the next.
        let is_word = term.kind == Kind::Word
            && written.len() > 1
            && !written.starts_with(|c: char| c.is_ascii_digit());
        if term.kind == Kind::Pair || (is_word && !is_stop_word(written)) {
            places.entry(term.text.to_owned()).or_default().push(term.span);
        }
    });
    let mut terms: Vec<_> = places.into_iter().collect();
    // The question is usually at one end, so the middle goes first.
    terms.sort_by_key(|(_, spans)| {
        (spans[0].start.min(text.len() - spans[spans.len() - 1].end), spans[0].start)
    });
    terms.truncate(MOST_LOOKED_UP);

    let units: usize = indexes.iter().map(|index| index.layout.unit_count()).sum();
    let mut known = Vec::new();
    for (term, spans) in terms {
        let doc_freq = indexes.iter().map(|it| it.doc_freq(&term)).sum::<Result<u32>>()?;
        known.extend((doc_freq > 0).then(|| ((1.0 + units as f32 / doc_freq as f32).ln(), spans)));
    }

    let sentences = sentences::of_prose(&text, 0..text.len(), true);
    let mut worth = vec![0.0; sentences.len()];
    for (idf, spans) in &known {
        let holder = |span: &Range<usize>| {
            sentences.partition_point(|it| it.start <= span.start).checked_sub(1)
        };
        let mut holders: Vec<usize> = spans.iter().filter_map(holder).collect();
        holders.dedup();
        // What every frame of a trace repeats says little about any one of them.
        holders.iter().for_each(|&at| worth[at] += idf / (holders.len() as f32).sqrt());
    }
    let best = worth.iter().copied().fold(0.0, f32::max);
    let telling = (worth.into_iter().zip(&sentences))
        .filter(|(worth, _)| *worth > 0.0 && *worth >= LEAST_WORTH.min(best / 2.0))
        .map(|(worth, it)| (worth / (it.len() as f32 + 40.0).sqrt(), text[it.clone()].trim()));
    let telling: Vec<(f32, &str)> = telling.collect();
    let question = telling.iter().rfind(|(_, it)| it.ends_with(['?', '？']));
    let densest = telling.iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let mut sentences: Vec<String> = Vec::new();
    for (_, sentence) in [question, telling.last(), telling.first(), densest].into_iter().flatten()
    {
        sentences
            .extend((!sentences.iter().any(|it| it == sentence)).then(|| (*sentence).to_owned()));
    }

    let weight = |(idf, spans): &(f32, Vec<_>)| idf * (1.0 + (spans.len() as f32).ln() / 4.0);
    known.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    known.truncate(MOST_KEPT);
    known.sort_by_key(|(_, spans)| spans[0].start);
    let words: Vec<&str> = known.iter().map(|(_, spans)| &text[spans[0].clone()]).collect();
    Ok(Condensed { words: words.join(" "), sentences })
}

impl Keywords {
    /// How many live passages and titles have `term`.
    fn doc_freq(&self, term: &str) -> Result<u32> {
        let mut count = 0;
        for (reader, _) in &self.segments {
            for field in [self.fields.body, self.fields.title] {
                let (index, term) =
                    (reader.inverted_index(field)?, Term::from_field_text(field, term));
                let postings =
                    index.read_postings(&term, IndexRecordOption::Basic).map_err(damaged)?;
                count += postings.map_or(0, |postings| match reader.alive_bitset() {
                    Some(alive) => postings.doc_freq_given_deletes(alive),
                    None => postings.doc_freq(),
                });
            }
        }
        Ok(count)
    }
}
