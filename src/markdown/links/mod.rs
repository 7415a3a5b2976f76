//! Finds a note's links, with the bytes that each is written in, and its anchors.
//!
//! Only links that could lead into a store are kept: URLs are not. Nothing in code or in an HTML
//! comment is a link.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::anchors::Anchors;
use super::{EXTENSIONS, Frontmatter, limits};
use crate::uri::{SCHEME, strip_scheme};

/// How a link's path is written, which decides how it is read and how another must be spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `[text](path)`, or `[label]: path`.
    Markdown,
    /// `[text](<path>)`, where spaces stand as they are.
    Angled,
    /// `href="path"` or `src="path"`.
    Html,
    /// `[[path]]`.
    Wiki,
    /// A `viking://` address in running text.
    Address,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub syntax: Syntax,
    /// Whether the target is shown in place, as a picture is.
    pub embed: bool,
    /// The destination up to its `?` or `#`, still percent-encoded. Empty for the note itself.
    pub path: String,
    pub fragment: String,
    /// Where the path is written. For a reference link that is in its definition.
    pub path_span: Range<usize>,
    /// The whole link.
    pub span: Range<usize>,
    /// The paragraph, list item or table row around it.
    pub block: Range<usize>,
    /// It may be a placeholder, a pattern or a matrix that only looks like a link. It counts as a
    /// link if it leads somewhere.
    pub doubtful: bool,
    /// It is not in the text that a reader sees, but in the frontmatter or an unused definition.
    pub is_aside: bool,
}

/// What one pass over a note finds.
#[derive(Debug, Default)]
pub struct Scan {
    /// In the order of their spans.
    pub links: Vec<Link>,
    pub anchors: Anchors,
    pub code_blocks: Vec<Range<usize>>,
}

/// Whether `text` can hold a link at all. It costs a small part of a scan.
pub fn may_have_links(text: &str) -> bool {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\]\(|\]:|\[\[|(?i-u:href|src|viking:)"));
    MARK.is_match(text)
}

impl Scan {
    pub fn of(text: &str) -> Self {
        Self::with_body(text, Frontmatter::split(text).1)
    }

    /// Scans a note whose frontmatter is known to end at byte `body`.
    pub fn with_body(text: &str, body: usize) -> Self {
        static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\^|\{[:# ]|viking://"));
        let marks = MARK.find_iter(text).map(|found| found.start()).collect();
        let mut scanner = Scanner { text, marks, ..Scanner::default() };
        scanner.frontmatter(body);
        let shift = |span: &Range<usize>| span.start + body..span.end + body;
        let source = limits::shallow(&text[body..]);
        let mut events = Parser::new_ext(&source, EXTENSIONS).into_offset_iter();
        let mut used = FxHashSet::default();
        while let Some((event, span)) = events.next() {
            if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = &event
                && !id.is_empty()
                && let Some(definition) = events.reference_definitions().get(id)
            {
                used.insert(definition.span.start);
                scanner.defined(&definition.dest, shift(&definition.span), Some(shift(&span)));
            }
            scanner.take(event, shift(&span));
        }
        for (_, definition) in events.reference_definitions().iter() {
            if !used.contains(&definition.span.start) {
                scanner.block = shift(&definition.span);
                scanner.defined(&definition.dest, shift(&definition.span), None);
            }
        }
        scanner.scan.links.sort_by_key(|link| (link.span.start, link.path_span.start));
        scanner.scan
    }
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    scan: Scan,
    block: Range<usize>,
    /// The text so far of the heading that is open.
    heading: Option<String>,
    /// The destination of each open link, if it is written in place and is not a URL.
    open: Vec<Option<String>>,
    /// Where the last event ended: a link's `](` comes after all of its text.
    reached: usize,
    /// Where the last address in running text ended.
    address_end: usize,
    /// Where running text may hold an address or an id. Few notes have any such place.
    marks: Vec<usize>,
    in_code: bool,
}

impl Scanner<'_> {
    fn take(&mut self, event: Event, span: Range<usize>) {
        let mut reached = span.end;
        match event {
            Event::Start(Tag::Link { link_type, dest_url, .. })
            | Event::Start(Tag::Image { link_type, dest_url, .. }) => {
                match link_type {
                    LinkType::WikiLink { .. } => self.wikilink(span.start),
                    LinkType::Autolink => self.addresses(span.clone(), false),
                    _ => {}
                }
                let inline = link_type == LinkType::Inline && !is_url(&dest_url);
                self.open.push(inline.then(|| dest_url.into_string()));
                reached = span.start;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(destination) = self.open.pop().flatten()
                    && let Some((syntax, written)) = self.written_at(&destination, span.end)
                {
                    self.push(syntax, &destination, written, span);
                }
            }
            Event::Start(Tag::Heading { .. }) => {
                self.heading = Some(String::new());
                self.block = span;
            }
            Event::End(TagEnd::Heading(_)) => {
                self.scan.anchors.add_heading(&self.heading.take().unwrap_or_default());
            }
            Event::Start(Tag::Paragraph | Tag::Item | Tag::TableRow | Tag::TableHead) => {
                self.block = span;
            }
            Event::Start(Tag::CodeBlock(_)) => {
                self.in_code = true;
                self.scan.code_blocks.push(span);
            }
            Event::End(TagEnd::CodeBlock) => self.in_code = false,
            Event::Start(Tag::HtmlBlock) => {
                self.block = span.clone();
                self.html(span);
            }
            Event::InlineHtml(tag) if tag.contains('=') => self.html(span),
            Event::Code(text) => self.heading.iter_mut().for_each(|open| open.push_str(&text)),
            Event::Text(text) if !self.in_code => {
                self.heading.iter_mut().for_each(|open| open.push_str(&text));
                if self
                    .marks
                    .get(self.marks.partition_point(|&at| at < span.start))
                    .is_some_and(|&at| at < span.end)
                {
                    self.running_text(span);
                }
            }
            _ => {}
        }
        self.reached = reached;
    }

    /// Where the destination of the link that ends at `end` is written. Around a wikilink the
    /// parser leaves brackets out of its events, so the first `](` may not be the link's own.
    fn written_at(&self, destination: &str, end: usize) -> Option<(Syntax, Range<usize>)> {
        let openings = self.text.get(self.reached..end)?.match_indices("](").take(4);
        let mut places = openings.map(|(at, _)| destination_at(self.text, self.reached + at + 2));
        places.find(|(_, written)| {
            let raw = &self.text[written.clone()];
            written.end < end && (raw == destination || raw.contains(['\\', '&', '\0']))
        })
    }

    /// Adds a link whose destination reads as `destination` and is written at `written`.
    fn push(
        &mut self,
        syntax: Syntax,
        destination: &str,
        written: Range<usize>,
        span: Range<usize>,
    ) -> Option<&mut Link> {
        if destination.is_empty() || is_url(destination) {
            return None;
        }
        let (rest, fragment) = destination.split_once('#').unwrap_or((destination, ""));
        let path = rest.split('?').next().unwrap_or_default();
        let raw = &self.text[written.clone()];
        // The `#` of a character reference, as in `&#39;`, starts no fragment.
        let end =
            memchr::memchr2_iter(b'#', b'?', raw.as_bytes()).find(|&at| !raw[..at].ends_with('&'));
        let length = end.map_or(raw.len(), |at| raw[..at].trim_end_matches('\\').len());
        // As in `handlers[i](event)`, or the option `[t](time)` in a manual.
        let follows_word =
            self.text[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
        let is_call = (follows_word || self.text[span.clone()].chars().nth(2) == Some(']'))
            && !path.contains(['.', '/']);
        let is_pattern = path.bytes().any(|byte| {
            matches!(
                byte,
                b'{' | b'}' | b'<' | b'>' | b'[' | b']' | b'$' | b'*' | b'|' | b'^' | b'"'
            )
        }) || path.contains('…')
            || path.contains("...")
            || path.starts_with(['@', '~']);
        self.scan.links.push(Link {
            syntax,
            embed: self.text[span.clone()].starts_with('!'),
            path: path.to_owned(),
            fragment: fragment.to_owned(),
            path_span: written.start..written.start + length,
            span,
            block: self.block.clone(),
            doubtful: (is_call && !path.is_empty()) || is_pattern,
            is_aside: false,
        });
        self.scan.links.last_mut()
    }

    /// A reference link, or a definition that no link uses.
    fn defined(
        &mut self,
        destination: &str,
        definition: Range<usize>,
        usage: Option<Range<usize>>,
    ) {
        let source = &self.text[definition.clone()];
        let mut ends = source.match_indices("]:").map(|(at, _)| at);
        let Some(at) = ends.find(|&at| !source[..at].ends_with('\\')) else { return };
        let (syntax, written) = destination_at(self.text, definition.start + at + 2);
        let unused = usage.is_none();
        if let Some(link) = self.push(syntax, destination, written, usage.unwrap_or(definition)) {
            link.is_aside = unused;
            // As in `[12:30]: hello`, a line of a chat log.
            link.doubtful |= unused && !link.path.trim_end_matches('.').contains(['.', '/']);
        }
    }

    fn wikilink(&mut self, start: usize) {
        let embed = self.text[start..].starts_with('!');
        let inside = start + usize::from(embed) + 2;
        let Some(length) = self.text.get(inside..).and_then(|rest| rest.find("]]")) else { return };
        let end = inside + length + 2;
        // `[[1]](notes.md)` is an ordinary link whose text is `[1]`.
        if self.text[end..].starts_with('(') {
            let (syntax, written) = destination_at(self.text, end + 1);
            let destination = &self.text[written.clone()];
            if self.text[written.end..].starts_with([')', '>'])
                && destination.contains(['.', '/', '#'])
            {
                let span = start..written.end + 1;
                self.push(syntax, destination, written, span);
                return;
            }
        }
        let content = &self.text[inside..inside + length];
        // In a table the bar is escaped.
        let target =
            content.split_once('|').map_or(content, |(name, _)| name.trim_end_matches('\\'));
        let (padded, fragment) = target.split_once('#').unwrap_or((target, ""));
        let path = padded.trim();
        if target.contains('\n') || target.contains("://") && strip_scheme(path).is_none() {
            return;
        }
        let at = inside + padded.len() - padded.trim_start().len();
        let name = strip_scheme(path).unwrap_or(path);
        let is_data =
            !name.contains(char::is_alphabetic) && (name.contains([',', ' ']) || name.len() < 4);
        self.scan.links.push(Link {
            syntax: Syntax::Wiki,
            embed,
            path: path.to_owned(),
            fragment: fragment.trim().to_owned(),
            path_span: at..at + path.len(),
            span: start..end,
            block: self.block.clone(),
            doubtful: (is_data && !name.is_empty())
                || padded.starts_with(' ')
                || name
                    .contains(['[', ']', '{', '}', '<', '>', ':', '"', '$', '*', '=', '\\', '`'])
                || name.starts_with(['\'', '-'])
                || name.trim_matches('_').eq_ignore_ascii_case("toc")
                || name.contains("..."),
            is_aside: false,
        });
    }

    /// Obsidian reads wikilinks in properties, and a memory names its source there.
    fn frontmatter(&mut self, end: usize) {
        static WIKILINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\[[^\[\]\n]+\]\]"));
        let text = self.text;
        for found in WIKILINK.find_iter(&text[..end]) {
            let before = &text[..found.start()];
            // At the start of a line it opens a TOML table.
            if !before.ends_with('\n') {
                let first = self.scan.links.len();
                self.wikilink(found.start());
                // Without quotes it may be a list in a list.
                let quoted = before.ends_with(['"', '\'']);
                self.scan.links[first..].iter_mut().for_each(|link| link.doubtful |= !quoted);
            }
        }
        self.addresses(0..end, true);
        for link in &mut self.scan.links {
            (link.is_aside, link.block) = (true, link.span.clone());
        }
    }

    /// What running text can hold: an address, a block id, an attribute list's id.
    fn running_text(&mut self, span: Range<usize>) {
        static ID: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(\^[A-Za-z0-9-]+)[ \t]*$|\{:? *#([^ }]+)"));
        let source = &self.text[span.clone()];
        if source.contains(['^', '{']) {
            for found in ID.captures_iter(source) {
                self.scan.anchors.add_id(found.extract::<1>().1[0]);
            }
        }
        if self.open.is_empty() && source.contains(SCHEME) {
            self.addresses(span, false);
        }
    }

    /// The addresses that start within `span`. The parser cuts text at `_`, so one may run past it.
    fn addresses(&mut self, span: Range<usize>, doubtful: bool) {
        let text = self.text;
        for (at, _) in text[span.clone()].match_indices(SCHEME) {
            let start = span.start + at;
            if start < self.address_end || text[..start].ends_with("[[") {
                continue;
            }
            let ends = |c: char| c.is_whitespace() || ">()]\"'`|,，。、）".contains(c);
            let word = text[start..].split(ends).next().unwrap_or_default();
            self.address_end = start + word.len();
            let address = word.trim_end_matches(['.', ';', ':', '!', '?', '*', '_']);
            let written = start..start + address.len();
            if address.len() > SCHEME.len()
                && let Some(link) = self.push(Syntax::Address, address, written.clone(), written)
            {
                link.doubtful |= doubtful || word.ends_with("...");
            }
        }
    }

    fn html(&mut self, span: Range<usize>) {
        static TAG: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?s)<!--.*?(?:-->|$)|<script.*?(?:</script>|$)|<[a-zA-Z][^<>]*=[^<>]*>")
        });
        static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"(?i-u:\s(?:href|src|id|name)\s*=\s*)(?:"[^"]*"|'[^']*'|[^ \t\r\n"'>]+)"#)
        });
        let source = &self.text[span.clone()];
        for tag in TAG.find_iter(source) {
            if tag.as_str().starts_with("<!--") || tag.as_str().starts_with("<script") {
                continue;
            }
            let whole = span.start + tag.start()..span.start + tag.end();
            for attribute in ATTRIBUTE.find_iter(tag.as_str()) {
                let (name, quoted) = attribute.as_str().split_once('=').unwrap_or_default();
                let quoted = quoted.trim_start();
                let quote = usize::from(quoted.starts_with(['"', '\'']));
                let value = &quoted[quote..quoted.len() - quote];
                let end = whole.start + attribute.end() - quote;
                let is = |wanted: &str| name.trim().eq_ignore_ascii_case(wanted);
                if is("id") || is("name") {
                    self.scan.anchors.add_id(value);
                    continue;
                }
                let destination = value.replace("&amp;", "&");
                let written = end - value.len()..end;
                if let Some(link) = self.push(Syntax::Html, &destination, written, whole.clone()) {
                    link.embed = is("src");
                }
            }
        }
    }
}

/// The destination that starts at or after byte `from`, by CommonMark's rules.
fn destination_at(text: &str, from: usize) -> (Syntax, Range<usize>) {
    let mut rest = text[from..].trim_start_matches([' ', '\t']);
    if rest.starts_with(['\r', '\n']) {
        rest = rest.trim_start_matches(['\r', '\n', ' ', '\t', '>']);
    }
    let angled = rest.starts_with('<');
    let start = text.len() - rest.len() + usize::from(angled);
    let (mut depth, mut escaped) = (0, false);
    let length = text[start..].bytes().position(|byte| {
        if std::mem::take(&mut escaped) && byte.is_ascii_punctuation() {
            return false;
        }
        match byte {
            b'\\' => escaped = true,
            b'>' | b'<' | b'\n' if angled => return true,
            _ if angled => {}
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            _ => return byte == b')' || byte.is_ascii_whitespace(),
        }
        // The parser's own limit, which keeps a line of open brackets from being read over and over.
        depth > 32
    });
    let syntax = if angled { Syntax::Angled } else { Syntax::Markdown };
    (syntax, start..length.map_or(text.len(), |length| start + length))
}

fn is_url(destination: &str) -> bool {
    let scheme = destination.trim_start().split_once(':').map(|(scheme, _)| scheme);
    let has_scheme = scheme.is_some_and(|scheme| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte))
    });
    destination.starts_with("//") || (has_scheme && strip_scheme(destination).is_none())
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a literal")
}

#[cfg(test)]
mod tests;
