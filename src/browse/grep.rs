//! `grep`: lines of the real files, found with ripgrep's crates.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use grep_matcher::{LineTerminator, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{
    BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkContextKind, SinkMatch,
};
use rayon::prelude::*;
use serde::Serialize;

use super::Page;
use crate::error::{Error, Result};
use crate::markdown;
use crate::store::config::Globs;
use crate::store::filter::Filter;
use crate::store::origins::Annotations;
use crate::store::walk::{SkipReason, Skipped};
use crate::store::{Node, Store};
use crate::transaction::Transaction;
use crate::uri::Address;

/// A longer line is cut to this many bytes around its match.
const LINE_BYTES: usize = 1000;
/// Files are searched this many at a time, in order, so that a limit stops the work early and
/// always keeps the same lines.
const BATCH: usize = 512;

/// What to look for.
#[derive(Clone, Debug, Default)]
pub struct Grep {
    pub pattern: String,
    pub regex: bool,
    pub case_sensitive: bool,
    pub whole_words: bool,
    /// Search only the files that match.
    pub include: Option<Globs>,
    pub before: usize,
    pub after: usize,
    /// Stop at the first match in each file.
    pub files_only: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct GrepLine {
    pub line: u64,
    pub text: String,
}

/// A matching line, and the lines around it that no earlier match has shown.
#[derive(Clone, Debug, Serialize)]
pub struct Match {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    #[serde(flatten)]
    pub at: GrepLine,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<GrepLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<GrepLine>,
}

/// The first `limit` matches in `nodes`, by path and line.
pub fn grep(
    store: &Store,
    query: &Grep,
    nodes: &[Node],
    filter: &Filter,
    limit: usize,
) -> Result<Page<Match>> {
    let matcher = RegexMatcherBuilder::new()
        .fixed_strings(!query.regex)
        .case_insensitive(!query.case_sensitive)
        .word(query.whole_words)
        .multi_line(true)
        .crlf(true)
        .build(&query.pattern)
        .map_err(|error| {
            Error::usage(
                format!("cannot use the pattern: {error}"),
                "a pattern is one line; without --regex it is plain text",
            )
        })?;
    Transaction::recover(store);
    let below = store.expand(nodes);
    let mut files: Vec<Address> =
        below.filter(|node| !node.is_dir).map(|node| node.address).collect();
    files.retain(|file| query.include.as_ref().is_none_or(|globs| globs.matches(file)));
    files.sort();
    files.dedup();

    let searcher = SearcherBuilder::new()
        .line_terminator(LineTerminator::crlf())
        .binary_detection(BinaryDetection::quit(0))
        .before_context(query.before)
        .after_context(query.after)
        .build();
    let (mut matches, added) = (Vec::new(), Annotations::default());
    for batch in files.chunks(BATCH) {
        let most = if query.files_only { 1 } else { limit + 1 - matches.len() };
        let search = |searcher: &mut Searcher, address: &Address| {
            let mut sink = Collector {
                address,
                matcher: &matcher,
                most,
                matches: Vec::new(),
                before: Vec::new(),
            };
            if filter.admits(store, &added, address)
                && let Err(error) = search_file(store, searcher, &mut sink)
                && error.kind() != io::ErrorKind::NotFound
            {
                store.warn_skipped(&Skipped::new(
                    address.clone(),
                    SkipReason::Unreadable,
                    error.kind(),
                ));
            }
            sink.matches
        };
        matches.par_extend(
            batch.par_iter().with_min_len(16).map_with(searcher.clone(), search).flatten_iter(),
        );
        if matches.len() > limit {
            break;
        }
    }
    Ok(Page::new(matches, limit))
}

fn search_file(store: &Store, searcher: &mut Searcher, sink: &mut Collector) -> io::Result<()> {
    let mut file = BufReader::new(File::open(store.path(sink.address))?);
    // The searcher would take such a file for one line.
    if markdown::ends_lines_with_cr(file.fill_buf()?)
        && let Ok(text) = store.read_text(sink.address)
    {
        return searcher.search_slice(sink.matcher, text.as_bytes(), sink);
    }
    searcher.search_reader(sink.matcher, file, sink)
}

struct Collector<'a> {
    address: &'a Address,
    matcher: &'a RegexMatcher,
    most: usize,
    matches: Vec<Match>,
    before: Vec<GrepLine>,
}

impl Sink for Collector<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        if self.matches.len() == self.most {
            return Ok(false);
        }
        let long = found.bytes().len() > LINE_BYTES;
        let start = long
            .then(|| self.matcher.find(found.bytes()).ok().flatten())
            .flatten()
            .map_or(0, |at| at.start());
        let at = excerpt(found.bytes(), found.line_number(), start);
        self.matches.push(Match {
            address: self.address.clone(),
            at,
            before: std::mem::take(&mut self.before),
            after: Vec::new(),
        });
        Ok(true)
    }

    fn context(&mut self, _: &Searcher, context: &SinkContext) -> io::Result<bool> {
        let line = excerpt(context.bytes(), context.line_number(), 0);
        match (context.kind(), self.matches.last_mut()) {
            (SinkContextKind::After, Some(last)) => last.after.push(line),
            _ => self.before.push(line),
        }
        Ok(true)
    }
}

/// A line without its ending, cut to the part around byte `focus` if it is long.
fn excerpt(line: &[u8], number: Option<u64>, focus: usize) -> GrepLine {
    let line =
        line.strip_suffix(b"\n").map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line));
    let boundary =
        |from: usize| (from..line.len()).find(|&at| line[at] & 0xC0 != 0x80).unwrap_or(line.len());
    let start = if focus < LINE_BYTES * 3 / 4 { 0 } else { boundary(focus - LINE_BYTES / 4) };
    let end = boundary(start + LINE_BYTES);
    let mark = |cut: bool| if cut { "…" } else { "" };
    let text = format!(
        "{}{}{}",
        mark(start > 0),
        String::from_utf8_lossy(&line[start..end]),
        mark(end < line.len())
    );
    GrepLine { line: number.unwrap_or_default(), text }
}
