//! Flattens markdown into blocks of plain text.
//!
//! Line `n` of a block's text comes from line `n` of its source, so any part of a block can be
//! given its line numbers without parsing again.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Document, LineIndex, Lines, limits};

/// The markdown extensions that viking reads, wherever it parses a note.
pub const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

/// Later headings are read as paragraphs. Each starts a passage, which costs over a kilobyte to
/// index however short it is. A dictionary in one file has about this many.
const MAX_HEADINGS: usize = 50_000;

/// Inline tags that are markup. Any other, as in `Vec<String>` or `<path>`, is what someone wrote.
const HTML_TAGS: &[&str] = &[
    "a", "abbr", "b", "br", "center", "code", "dd", "del", "details", "div", "dl", "dt", "em",
    "font", "i", "img", "ins", "kbd", "li", "mark", "ol", "p", "picture", "pre", "s", "small",
    "source", "span", "strong", "sub", "summary", "sup", "table", "td", "th", "tr", "tt", "u",
    "ul",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    /// Text in a list; the outermost list has depth 0.
    Item {
        depth: u8,
    },
    Code,
    Table,
    Html,
}

/// A heading, paragraph, list item, table or code block, with its markup removed.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub lines: Lines,
    pub text: String,
    /// How many bytes of `text` are the text of links or images.
    pub linked: usize,
    /// Where the first link points.
    pub first_link: Option<String>,
}

/// A block of code with these lines as they are.
pub(super) fn verbatim(lines: Lines, text: &str) -> Block {
    Block { lines, text: text.trim_end().to_owned(), ..Block::new(BlockKind::Code, lines.first) }
}

impl Block {
    fn new(kind: BlockKind, line: u32) -> Self {
        Self {
            kind,
            lines: Lines::new(line, line),
            text: String::new(),
            linked: 0,
            first_link: None,
        }
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.kind {
            BlockKind::Heading(level) => Some(level),
            _ => None,
        }
    }

    /// Whether this is little but links: a badge row, a breadcrumb, a line of a table of contents.
    pub fn is_mostly_links(&self) -> bool {
        self.linked * 10 > self.text.trim().len() * 7
    }
}

/// The blocks, tags and links of the body that starts at byte `body_start`.
pub(super) fn from_markdown(text: &str, body_start: usize, index: &LineIndex) -> Document {
    let mut flat = Flattener {
        text,
        index,
        blocks: Vec::new(),
        tags: Vec::new(),
        targets: Vec::new(),
        open: None,
        line: 0,
        lists: 0,
        links: 0,
        headings: 0,
    };
    let body = limits::shallow(&text[body_start..]);
    for (event, range) in Parser::new_ext(&body, EXTENSIONS).into_offset_iter() {
        flat.take(event, range.start + body_start..range.end + body_start);
    }
    flat.close();
    Document {
        blocks: flat.blocks,
        inline_tags: flat.tags,
        link_targets: flat.targets,
        ..Document::default()
    }
}

pub(super) fn from_plain_text(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match blocks.last_mut().filter(|block| block.lines.last + 1 == number) {
            Some(block) => {
                block.lines.last = number;
                block.text.extend(["\n", line]);
            }
            None => blocks
                .push(Block { text: line.to_owned(), ..Block::new(BlockKind::Paragraph, number) }),
        }
    }
    blocks
}

struct Flattener<'a> {
    text: &'a str,
    index: &'a LineIndex<'a>,
    blocks: Vec<Block>,
    tags: Vec<String>,
    targets: Vec<String>,
    open: Option<Block>,
    /// The source line that the open block's text has reached.
    line: u32,
    /// How many lists, and how many links or images, enclose the current event.
    lists: usize,
    links: usize,
    headings: usize,
}

impl Flattener<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) if self.headings < MAX_HEADINGS => {
                self.headings += 1;
                self.start(BlockKind::Heading(level as u8), range)
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) => {
                self.start(self.prose_kind(), range)
            }
            // A stray carriage return parts two words without starting a line.
            Event::SoftBreak | Event::HardBreak if self.text[range.clone()].ends_with('\r') => {
                self.append(" ")
            }
            Event::Start(Tag::CodeBlock(_)) => self.start(BlockKind::Code, range),
            Event::Start(Tag::Table(_)) => self.start(BlockKind::Table, range),
            Event::Start(Tag::HtmlBlock) => self.start(BlockKind::Html, range),
            Event::Start(Tag::List(_)) => {
                self.close();
                self.lists += 1;
            }
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Paragraph
                | TagEnd::CodeBlock
                | TagEnd::Table
                | TagEnd::HtmlBlock
                | TagEnd::Item,
            ) => self.close(),
            Event::End(TagEnd::TableCell) => self.append(" | "),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                self.links += 1;
                if !matches!(link_type, LinkType::Autolink | LinkType::Email) {
                    self.reach(range.start).first_link.get_or_insert_with(|| dest_url.to_string());
                    self.targets.push(dest_url.into_string());
                }
            }
            Event::Start(Tag::Image { .. }) => self.links += 1,
            Event::End(TagEnd::Link | TagEnd::Image) => self.links -= 1,
            // `__init__` parses as bold, but whoever wrote it meant the underscores.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if is_dunder(&self.text[range.clone()]) =>
            {
                self.push("__", range.start);
            }
            Event::Text(text) => {
                self.push(&text, range.start);
                self.note_tags(&text, range.start);
            }
            Event::Code(text) | Event::Html(text) => self.push(&text, range.start),
            Event::InlineHtml(tag) => match tag_name(&tag).as_str() {
                "br" | "li" | "p" | "td" => self.append(" "),
                name if name.is_empty() || HTML_TAGS.contains(&name) => {}
                _ => self.push(&tag, range.start),
            },
            _ => {}
        }
    }

    fn prose_kind(&self) -> BlockKind {
        match self.lists.checked_sub(1) {
            Some(depth) => BlockKind::Item { depth: depth.min(u8::MAX.into()) as u8 },
            None => BlockKind::Paragraph,
        }
    }

    fn start(&mut self, kind: BlockKind, range: Range<usize>) {
        self.close();
        self.line = self.index.line_at(range.start);
        let last = self.index.line_at(range.end.saturating_sub(1));
        self.open =
            Some(Block { lines: Lines::new(self.line, last), ..Block::new(kind, self.line) });
    }

    /// The open block, with its text brought up to the line of `offset`. The items of a tight list
    /// have no paragraph around them, so their first text opens the block.
    fn reach(&mut self, offset: usize) -> &mut Block {
        let (line, kind) = (self.index.line_at(offset), self.prose_kind());
        if self.open.is_none() {
            self.line = line;
        }
        let block = self.open.get_or_insert_with(|| Block::new(kind, line));
        block.text.extend((self.line..line).map(|_| '\n'));
        block.lines.last = block.lines.last.max(line);
        self.line = self.line.max(line);
        block
    }

    fn push(&mut self, text: &str, offset: usize) {
        let linked = if self.links > 0 { text.len() } else { 0 };
        let block = self.reach(offset);
        block.linked += linked;
        if matches!(block.kind, BlockKind::Code | BlockKind::Html) {
            block.text.push_str(text);
            self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
        } else if text.contains('\n') {
            block.text.push_str(&text.replace('\n', " "));
        } else {
            block.text.push_str(text);
        }
    }

    fn append(&mut self, text: &str) {
        if let Some(block) = &mut self.open {
            block.text.push_str(text);
        }
    }

    fn note_tags(&mut self, text: &str, offset: usize) {
        if !text.contains('#')
            || self.open.as_ref().is_some_and(|block| block.kind == BlockKind::Code)
        {
            return;
        }
        let opens_word = self.text[..offset].chars().next_back().is_none_or(char::is_whitespace);
        for word in text.split(' ').skip(usize::from(!opens_word)) {
            let Some(rest) = word.strip_prefix('#') else { continue };
            let end = rest.find(|c: char| !c.is_alphanumeric() && !"-_/".contains(c));
            if rest.starts_with(char::is_alphabetic) {
                self.tags.push(rest[..end.unwrap_or(rest.len())].to_owned());
            }
        }
    }

    fn close(&mut self) {
        let Some(mut block) = self.open.take() else { return };
        match block.kind {
            BlockKind::Html => block.text = strip_html(&block.text),
            BlockKind::Heading(_) => drop_heading_id(&mut block.text),
            _ => {}
        }
        block.text.truncate(block.text.trim_end().len());
        if !block.text.is_empty() {
            self.blocks.push(block);
        }
    }
}

fn is_dunder(source: &str) -> bool {
    // Bold can nest, and each level would read all that is in it.
    source.len() <= 64
        && source.starts_with("__")
        && source.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
}

/// The lower-case name of an opening or closing tag; empty for a comment.
fn tag_name(tag: &str) -> String {
    let name = tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_alphanumeric()).next();
    name.unwrap_or_default().to_ascii_lowercase()
}

/// Removes a closing `{#custom-id}`.
fn drop_heading_id(heading: &mut String) {
    if let Some(at) = heading.rfind(" {#").filter(|_| heading.ends_with('}')) {
        heading.truncate(at);
    }
}

/// The text of an HTML block without tags, comments, scripts and styles. Line ends are kept.
fn strip_html(html: &str) -> String {
    let mut text = String::new();
    let mut rest = html;
    while let Some(open) = rest.find('<') {
        text.push_str(&rest[..open]);
        rest = &rest[open..];
        let closer = match rest.get(..4) {
            Some("<!--") => "-->",
            _ if rest.starts_with("<script") => "</script>",
            _ if rest.starts_with("<style") => "</style>",
            _ if rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) => {
                ">"
            }
            _ => {
                text.push('<');
                rest = &rest[1..];
                continue;
            }
        };
        let end = rest.find(closer).map_or(rest.len(), |at| at + closer.len());
        text.push(' ');
        text.extend(rest[..end].matches('\n'));
        rest = &rest[end..];
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::super::Document;

    fn flat(text: &str) -> Vec<String> {
        Document::parse(text).blocks.iter().map(|b| format!("{} {}", b.lines, b.text)).collect()
    }

    #[test]
    fn text_lines_stay_aligned_with_source_lines() {
        let text = "one *two*\n[three](x)\n\n```\ncode\n```\n\n|a|b|\n|-|-|\n|c|d|\n\n- x\n  - y\n";
        assert_eq!(
            flat(text),
            ["1-2 one two\nthree", "4-6 \ncode", "8-10 a | b | \n\nc | d |", "12-12 x", "13-13 y"]
        );
    }

    #[test]
    fn markup_goes_and_code_like_text_stays() {
        assert_eq!(flat("# Keys<a name=\"k\"></a> {#keys}"), ["1-1 Keys"]);
        assert_eq!(flat("a\nfetching\rdone"), ["1-2 a\nfetching done"]);
        assert_eq!(flat("A Vec<String> in __init__.py\\."), ["1-1 A Vec<String> in __init__.py."]);
        assert_eq!(flat("<!-- MEMORY_FIELDS {\"a\": \"b>c\"} -->\n\n<p>Hi</p>"), ["3-3  Hi"]);
    }
}
