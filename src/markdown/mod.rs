//! Reading notes: frontmatter, blocks of plain text, headings and passages.
//!
//! Everything here is a pure function of a note's text. Line numbers count from 1 in the file as
//! it is on disk, frontmatter included.

pub mod anchors;
mod blocks;
pub mod conflict;
pub mod conversation;
pub mod date;
pub mod entries;
pub mod fields;
pub mod fingerprint;
pub mod frontmatter;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
pub mod limits;
mod lines;
pub mod links;
pub mod passages;
pub mod prose;
pub mod raw;
pub mod roff;
pub mod sentences;
pub mod shape;
mod unseen;

use serde::Serialize;

pub use self::blocks::{Block, BlockKind, EXTENSIONS};
pub use self::frontmatter::Frontmatter;
pub use self::lines::{LineIndex, Lines};
use crate::tokens;

/// Longer titles and headings are cut; they are repeated in every listing and passage.
const HEADING_TOKENS: usize = 50;

/// Turns a file's bytes into text with `\n` line ends. A BOM picks UTF-8 or UTF-16.
///
/// The result is for reading. A command that edits a file works on its bytes.
pub fn decode(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let plain = text.replace("\r\n", "\n");
    if ends_lines_with_cr(text.as_bytes()) { plain.replace('\r', "\n") } else { plain }
}

/// Whether the first line ends in a carriage return alone. In any other file a stray one, as in a
/// pasted progress bar, starts no line, so that line numbers agree with git's.
pub fn ends_lines_with_cr(text: &[u8]) -> bool {
    memchr::memchr2(b'\r', b'\n', text).is_some_and(|at| {
        !matches!(text[at..], [b'\n', ..] | [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..])
    })
}

/// A parsed note.
#[derive(Debug, Default)]
pub struct Document {
    pub frontmatter: Frontmatter,
    pub blocks: Vec<Block>,
    /// Tags written in the text, as in `#draft`.
    inline_tags: Vec<String>,
    /// Where its links point, as written.
    pub link_targets: Vec<String>,
    pub line_count: u32,
}

/// A heading and everything under it, subsections included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Section {
    pub heading: String,
    pub level: u8,
    pub lines: Lines,
    /// Where the heading stands in [`Document::blocks`].
    #[serde(skip)]
    pub block: usize,
}

impl Document {
    /// Parses markdown. It never fails: see [`Frontmatter::problem`] for what was malformed.
    pub fn parse(text: &str) -> Self {
        let mut document = conflict::parse_around(text, |text| {
            let index = LineIndex::new(text);
            let (frontmatter, body_start) = Frontmatter::split(text);
            let line_count = index.count();
            Self { frontmatter, line_count, ..blocks::from_markdown(text, body_start, &index) }
        });
        conversation::hide_forgotten(&mut document, text);
        document
    }

    /// Reads text that is not markdown: paragraphs between blank lines, and no headings.
    pub fn plain(text: &str) -> Self {
        let line_count = LineIndex::new(text).count();
        Self { blocks: blocks::from_plain_text(text), line_count, ..Self::default() }
    }

    /// A note of which only the frontmatter is read.
    pub fn of_fields(frontmatter: Frontmatter, text: &str) -> Self {
        Self { frontmatter, line_count: LineIndex::new(text).count(), ..Self::default() }
    }

    /// The frontmatter's `title`, or else the title heading.
    pub fn title(&self) -> Option<String> {
        let heading = || self.title_block().map(|at| self.blocks[at].text.as_str());
        self.frontmatter.text("title").or_else(heading).map(heading_text)
    }

    /// The heading that names the whole note: one that opens it, or else the first `#` heading.
    pub fn title_block(&self) -> Option<usize> {
        let opening = self.blocks.first()?.heading_level().map(|_| 0);
        let first_h1 = self.blocks.iter().position(|block| block.heading_level() == Some(1));
        first_h1.filter(|&at| at < 4).or(opening).or(first_h1)
    }

    /// Frontmatter and inline tags, in lower case, without `#` and without repeats.
    pub fn tags(&self) -> Vec<String> {
        let listed = ["tags", "tag"].into_iter().flat_map(|key| self.frontmatter.list(key));
        let mut tags: Vec<String> = listed
            .flat_map(|tag| tag.split(" #"))
            .chain(self.inline_tags.iter().map(String::as_str))
            .map(|tag| tag.trim().trim_start_matches('#').to_lowercase())
            .filter(|tag| !tag.is_empty())
            .collect();
        tags.sort();
        tags.dedup();
        tags
    }

    /// Every section, in order.
    pub fn sections(&self) -> Vec<Section> {
        let mut sections: Vec<Section> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (at, block) in self.blocks.iter().enumerate() {
            let Some(level) = block.heading_level() else { continue };
            while let Some(closed) = open.pop_if(|&mut outer| sections[outer].level >= level) {
                let lines = &mut sections[closed].lines;
                lines.last = lines.first.max(block.lines.first - 1);
            }
            open.push(sections.len());
            let lines = Lines::new(block.lines.first, self.line_count);
            sections.push(Section { heading: heading_text(&block.text), level, lines, block: at });
        }
        sections
    }
}

/// A heading on one line, and not too long to repeat.
pub fn heading_text(text: &str) -> String {
    tokens::shorten(&prose::one_line(text), HEADING_TOKENS).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_in_a_code_fence_is_not_a_heading() {
        let note = Document::parse("```sh\n# install deps\n```\n\nText.\n");
        assert_eq!((note.title(), note.sections()), (None, vec![]));
    }

    #[test]
    fn sections_hold_their_subsections() {
        let note = Document::parse("---\na: b\n---\n# T\n\n## A\nx\n### A1\ny\n\nB\n-\nz\n");
        let found: Vec<_> =
            note.sections().iter().map(|s| format!("{} {}", s.heading, s.lines)).collect();
        assert_eq!(found, ["T 4-13", "A 6-10", "A1 8-10", "B 11-13"]);
    }

    #[test]
    fn tags_come_from_frontmatter_and_text() {
        let note = Document::parse(
            "---\nTags: Ops, '#db'\n---\nSee #team/core, not #12 or `#code` or a#b.\n",
        );
        assert_eq!(note.tags(), ["db", "ops", "team/core"]);
    }

    #[test]
    fn encodings_and_line_ends_decode_alike() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16), "é\nb");
        assert_eq!(decode("\u{feff}é\r\nb".as_bytes()), "é\nb");
        assert_eq!(decode(b"a\r\rb\r\nc\n"), "a\n\nb\nc\n");
        assert_eq!(decode(b"a\n10%\r20%\n"), "a\n10%\r20%\n");
        assert_eq!(decode(b"caf\xe9 open"), "caf\u{fffd} open");
    }
}
