//! Line numbers and ranges of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An inclusive range of lines, counted from 1. In JSON it is `[first, last]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Lines {
    /// The first line.
    pub first: u32,
    /// The last line.
    pub last: u32,
}

impl Lines {
    /// Lines `first` to `last`; at least the one line `first`.
    pub fn new(first: u32, last: u32) -> Self {
        Self { first, last: last.max(first) }
    }
}

impl From<[u32; 2]> for Lines {
    fn from([first, last]: [u32; 2]) -> Self {
        Self::new(first, last)
    }
}

impl From<Lines> for [u32; 2] {
    fn from(lines: Lines) -> Self {
        [lines.first, lines.last]
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

/// Reads `7`, `7-20`, `7-` or `-20`; `:`, `,` and `..` separate too.
impl FromStr for Lines {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected FIRST-LAST, FIRST- or one line, counting from 1, as in 10-25";
        let split = ["..", "-", ":", ","].iter().find_map(|mark| text.split_once(mark));
        let (first, last) = split.unwrap_or((text, text));
        let number = |text: &str, open: u32| match text.trim() {
            "" => Ok(open),
            digits => digits.parse().map_err(|_| FORM),
        };
        let (first, last) = (number(first, 1)?, number(last, u32::MAX)?);
        if first == 0 || last < first { Err(FORM) } else { Ok(Self { first, last }) }
    }
}

/// Converts between byte offsets and line numbers of one text.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_newlines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(after_newlines).filter(|&at| at < text.len());
        Self { text, starts: starts.collect() }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The text of `lines`, with its last line end. Lines past the end are empty.
    pub fn slice(&self, lines: Lines) -> &'a str {
        &self.text[self.span(lines)]
    }

    /// The bytes of [`Self::slice`].
    pub fn span(&self, lines: Lines) -> std::ops::Range<usize> {
        let start_of =
            |index: u32| self.starts.get(index as usize).copied().unwrap_or(self.text.len());
        start_of(lines.first.saturating_sub(1))..start_of(lines.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_parse_and_slice() {
        let index = LineIndex::new("a\nb\nc");
        for (range, text) in
            [("2", "b\n"), ("2-", "b\nc"), ("-2", "a\nb\n"), ("1:9", "a\nb\nc"), ("4..5", "")]
        {
            assert_eq!(index.slice(range.parse().unwrap()), text, "{range}");
        }
        for bad in ["0-3", "5-2", "x"] {
            assert!(bad.parse::<Lines>().is_err(), "{bad}");
        }
    }
}
