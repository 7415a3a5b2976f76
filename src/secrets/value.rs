//! Reading one value out of text: what is in quotes, or else a word.

use std::ops::Range;

use super::text::head;

/// A value is judged by this many bytes, which keeps the scan linear.
pub const JUDGED: usize = 256;
/// How far a closing quote is looked for.
const LONGEST_QUOTE: usize = 4096;

#[rustfmt::skip]
const QUOTES: [(&str, &str); 14] = [
    ("\\\"", "\\\""), ("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'"), ("`", "`"),
    ("“", "”"), ("‘", "’"), ("„", "“"), ("«", "»"), ("「", "」"), ("**", "**"),
    ("&quot;", "&quot;"), ("<![CDATA[", "]]>"),
];

/// What is in quotes, or else one word.
#[derive(Clone, Debug)]
pub struct Value<'a> {
    /// The whole text that it is in.
    source: &'a str,
    pub span: Range<usize>,
    pub quoted: bool,
    /// Where the text goes on, after any closing quote.
    pub end: usize,
}

impl<'a> Value<'a> {
    /// The value that starts at `start`. It may be empty.
    pub fn at(source: &'a str, start: usize) -> Self {
        Self::quoted_at(source, start).unwrap_or_else(|| {
            let rest = head(&source[start..], JUDGED);
            // A quote that is never closed, as in a line that was cut short.
            let start = start + usize::from(rest.starts_with(['"', '\'']));
            Self::bare(source, start..start + word_length(head(&source[start..], JUDGED)))
        })
    }

    pub fn quoted_at(source: &'a str, start: usize) -> Option<Self> {
        // Many languages put a letter or a sign before a string: `b"…"`, `N'…'`, `@"…"`.
        let start = match source.as_bytes()[start..] {
            [b'b' | b'r' | b'u' | b'f' | b'L' | b'N' | b'@' | b'$', b'"' | b'\'', ..] => start + 1,
            _ => start,
        };
        let rest = head(&source[start..], LONGEST_QUOTE);
        let (open, close) = QUOTES.iter().find(|(open, _)| rest.starts_with(open))?;
        let inner = &rest[open.len()..];
        let is_end = |at: usize| {
            let is_escaped = inner[..at].ends_with('\\') && !inner[..at].ends_with("\\\\");
            inner[at..].starts_with(close) && !is_escaped
        };
        let first = close.chars().next()?;
        let mut stops = inner.match_indices([first, '\n']);
        let (length, stop) = stops.find(|&(at, stop)| stop == "\n" || is_end(at))?;
        let span = start + open.len()..start + open.len() + length;
        (stop != "\n").then(|| Self { source, end: span.end + close.len(), span, quoted: true })
    }

    fn bare(source: &'a str, span: Range<usize>) -> Self {
        Self { source, end: span.end, span, quoted: false }
    }

    /// A piece that the syntax around it sets apart, as quotes would.
    pub fn delimited(source: &'a str, span: Range<usize>) -> Self {
        Self { quoted: true, ..Self::bare(source, span) }
    }

    /// What follows the first `sign`.
    pub fn after(&self, sign: char) -> Option<Self> {
        let start = self.span.start + self.text().find(sign)? + sign.len_utf8();
        Some(Self { span: start..self.span.end, ..self.clone() })
    }

    /// The Chinese or Japanese that it starts with, if any. No space parts that from a password.
    pub fn or_foreign_word(self) -> Self {
        match self.text().find(|c| c < '\u{3010}').filter(|&length| length > 0 && !self.quoted) {
            Some(length) => Self::bare(self.source, self.span.start..self.span.start + length),
            None => self,
        }
    }

    pub fn text(&self) -> &'a str {
        &self.source[self.span.clone()]
    }

    /// Whether it is in quotes, and not just in markdown's marks for code or emphasis.
    pub fn is_string(&self) -> bool {
        self.quoted && !self.source[..self.span.start].ends_with(['`', '*'])
    }

    /// The text after it.
    pub fn rest(&self) -> &'a str {
        &self.source[self.end..]
    }

    pub fn ends_line(&self) -> bool {
        let rest = head(self.rest(), 64).trim_start_matches([' ', '\t']);
        rest.is_empty() || ["\n", "\r", "\\n", "#", "//"].iter().any(|end| rest.starts_with(end))
    }

    pub fn ends_clause(&self) -> bool {
        let rest = self.rest();
        self.ends_line()
            || rest.starts_with(|c: char| ".,;)\"`".contains(c) || c >= '\u{3000}')
            || [" and ", " if ", " but ", " (", " - ", " for ", " btw"]
                .iter()
                .any(|it| rest.starts_with(it))
    }

    /// Whether another `name=` comes next.
    pub fn is_followed_by_pair(&self) -> bool {
        starts_pair(self.rest().trim_start_matches([',', ';'])) && !self.rest().starts_with(", ")
    }

    /// The bytes to redact, which for a very long word are more than were judged.
    pub fn whole(&self) -> Range<usize> {
        let is_cut = !self.quoted && self.span.len() + 8 >= JUDGED;
        self.span.start..self.span.end + if is_cut { word_length(self.rest()) } else { 0 }
    }
}

/// Whether `c` ends an ASCII word as a space would. Chinese and Japanese put none after a word.
pub fn is_separate(c: char) -> bool {
    c >= '\u{2010}' && !('\u{20a0}'..='\u{20cf}').contains(&c)
}

/// Whether `text` starts with `name=`.
fn starts_pair(text: &str) -> bool {
    let after =
        head(text, 32).trim_start_matches(|c: char| c.is_ascii_alphabetic() || "_- ".contains(c));
    after.starts_with('=') && !text.starts_with('=') && !after[1..].starts_with('=')
}

/// How much of `text` is one unquoted value.
fn word_length(text: &str) -> usize {
    let is_ascii = text.starts_with(|c: char| c.is_ascii());
    let end = text.char_indices().find(|&(at, c)| match c {
        '"' | '`' => true,
        '\'' => text[..at].ends_with(['(', '[', '=']),
        // The next pair of a connection string or a query, an escaped line end, a closing tag.
        ';' | '&' | ',' if at > 0 => {
            starts_pair(&text[at + 1..]) || text[at..].starts_with("&amp;")
        }
        '\\' => text[at + 1..].starts_with(['n', 'r', '"']),
        '%' => text[at..].starts_with("%26") && text[at..].contains("%3D"),
        '<' => text[at + 1..].starts_with('/'),
        _ => c.is_whitespace() || (is_ascii && is_separate(c)) || "，。、；".contains(c),
    });
    let mut word = &text[..end.map_or(text.len(), |(at, _)| at)];
    for _ in 0..8 {
        let unopened = |open: char| !word.contains(open);
        match word.chars().next_back() {
            Some('.' | ',' | ';' | ':' | '\'' | '\\') if !word.ends_with("...") => {}
            Some(')') if unopened('(') => {}
            Some(']') if unopened('[') => {}
            Some('}') if unopened('{') => {}
            _ => break,
        }
        word = &word[..word.len() - 1];
    }
    word.len()
}
