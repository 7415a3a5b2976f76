//! The text of a block.
//!
//! ```text
//! <viking-context>
//! § docs/deploys.md:10-13 Deploys > Rolling back
//! Run the rollback script.
//! </viking-context>
//! ```
//!
//! Only viking writes the tags and lines that start with `§`: in a note's text they are escaped.

use super::Entry;
use crate::searcher::Source;
use crate::tokens;

pub const OPEN: &str = "<viking-context>";
pub const CLOSE: &str = "</viking-context>";
const MARK: char = '§';

/// A header and a text that do not come from a search.
#[derive(Clone, Debug)]
pub struct Section {
    pub header: String,
    pub text: String,
}

/// `sections` between the delimiters; nothing if there are none.
pub(super) fn frame(preface: Option<&str>, sections: &str) -> String {
    if sections.is_empty() { String::new() } else { framed(preface, sections) }
}

/// What the delimiters and the preface take, in quarter tokens.
pub(super) fn frame_size(preface: Option<&str>) -> usize {
    tokens::quarters(&framed(preface, ""))
}

fn framed(preface: Option<&str>, sections: &str) -> String {
    let preface = preface.map(|line| format!("{line}\n")).unwrap_or_default();
    format!("{OPEN}\n{preface}{sections}{CLOSE}\n")
}

/// What `entries` take in a block, in quarter tokens.
pub(super) fn size(source: &Source, entries: &[Entry]) -> usize {
    entries.iter().map(|entry| tokens::quarters(&render(source, entry))).sum()
}

pub(super) fn render(source: &Source, entry: &Entry) -> String {
    let header = format!("{}:{} {}", source.show(&entry.address), entry.lines, entry.label);
    section(&header, &entry.text)
}

/// A header and the text under it, made safe to stand in a block.
pub(super) fn section(header: &str, body: &str) -> String {
    let mut text = format!("{MARK} {}\n", defuse(header.trim_end()));
    for line in body.lines() {
        let line = defuse(line);
        let looks_like_header =
            line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != MARK).starts_with(MARK);
        text.extend([if looks_like_header { "\\" } else { "" }, &line, "\n"]);
    }
    text
}

/// One line with nothing that could pass for a delimiter, start a new line or command a terminal.
fn defuse(line: &str) -> String {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202D}' | '\u{202E}')
    };
    let line = line.replace(is_unsafe, " ");
    let mut pieces = line.split('<');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
        safe.extend([if name.take(13).eq("vikingcontext".chars()) { "&lt;" } else { "<" }, piece]);
    }
    safe
}
