//! Elements to blocks of markdown.
//!
//! A style is passed down to the text and applied within each block, so an inline element may hold
//! blocks, as a link around a card does.

use std::rc::Rc;

use ego_tree::NodeRef;
use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};
use url::Url;

use super::table::Table;
use super::text_of;
use crate::ingest::compose::{self, Inline, Style};

/// Deeper elements give only their text. This bounds the stack, and the indentation of lists.
const DEPTH: usize = 100;
/// A longer address is data, not a link that anyone follows.
const ADDRESS_BYTES: usize = 2048;

pub enum Block {
    Heading(usize, Inline),
    Paragraph(Inline),
    Code {
        text: String,
        language: String,
    },
    /// The markdown of each item, and the first item's number if they have numbers.
    List(Vec<String>, Option<usize>),
    /// A quotation, table or rule, as markdown.
    Written(String),
}

impl Block {
    fn markdown(self) -> String {
        match self {
            Self::Heading(level, text) => text.heading(level),
            Self::Paragraph(text) => text.paragraph(),
            Self::Code { text, language } => compose::fence(&text, &language),
            Self::List(items, start) => {
                let gap =
                    if items.iter().any(|item| item.contains("\n\n")) { "\n\n" } else { "\n" };
                let items = items.iter().enumerate().map(|(at, item)| {
                    let marker = start.map_or("- ".to_owned(), |start| format!("{}. ", start + at));
                    compose::indent(item, &marker, &" ".repeat(marker.len()))
                });
                items.collect::<Vec<_>>().join(gap)
            }
            Self::Written(markdown) => markdown,
        }
    }
}

pub fn join(blocks: Vec<Block>) -> String {
    blocks.into_iter().map(Block::markdown).collect::<Vec<_>>().join("\n\n")
}

pub fn blocks(root: ElementRef, base: Option<&Url>) -> Vec<Block> {
    Context { base, style: Style::default(), depth: 0 }.blocks(root)
}

/// What an element inherits from those around it.
#[derive(Clone)]
pub struct Context<'a> {
    base: Option<&'a Url>,
    style: Style,
    depth: usize,
}

/// Blocks so far, and the paragraph that is still open.
#[derive(Default)]
struct Output {
    blocks: Vec<Block>,
    open: Inline,
}

impl Output {
    fn close(&mut self) {
        let text = std::mem::take(&mut self.open);
        self.blocks.extend((!text.is_empty()).then_some(Block::Paragraph(text)));
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.close();
        self.blocks.extend(blocks);
    }
}

impl Context<'_> {
    /// The content of `element`.
    pub fn blocks(&self, element: ElementRef) -> Vec<Block> {
        let mut out = Output::default();
        self.children(element, &mut out);
        out.close();
        out.blocks
    }

    fn children(&self, element: ElementRef, out: &mut Output) {
        element.children().for_each(|child| self.node(child, out));
    }

    fn node(&self, node: NodeRef<Node>, out: &mut Output) {
        match (node.value().as_text(), ElementRef::wrap(node)) {
            (Some(text), _) => out.open.push(text, &self.style),
            (_, Some(element)) if self.depth < DEPTH => self.inside(element).element(element, out),
            (_, Some(element)) => out.open.push(&preformatted(element), &self.style),
            _ => {}
        }
    }

    fn inside(&self, element: ElementRef) -> Self {
        let mut style = self.style.clone();
        match element.value().name() {
            "b" | "strong" => style.strong = true,
            "i" | "em" | "cite" | "dfn" | "var" => style.emphasis = true,
            "s" | "del" | "strike" => style.struck = true,
            "code" | "kbd" | "samp" | "tt" => style.code = true,
            // Signatures, as Sphinx and rustdoc mark them.
            "dt" | "h3" | "h4" => {
                style.code |=
                    element.value().classes().any(|it| it == "sig" || it == "code-header");
            }
            "a" => {
                style.link = element.attr("href").and_then(|href| self.address(href)).map(Rc::from)
            }
            _ => {}
        }
        if style.code {
            // Markup inside code would cut it into pieces.
            style = Style {
                link: if self.style.code { self.style.link.clone() } else { style.link },
                code: true,
                ..Style::default()
            };
        }
        Self { style, depth: self.depth + 1, ..*self }
    }

    fn element(&self, element: ElementRef, out: &mut Output) {
        match element.value().name() {
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                let mut text = Inline::default();
                flatten(self.blocks(element), &mut text);
                text.simplify();
                let level = usize::from(name.as_bytes()[1] - b'0');
                out.add((!text.is_empty()).then_some(Block::Heading(level, text)));
            }
            "pre" | "xmp" | "listing" => out.add(code(element)),
            "ul" | "ol" | "menu" | "dir" => out.add(self.list(element)),
            "table" => out.add(Table::read(element, self).into_blocks()),
            "blockquote" => match self.blocks(element) {
                // Older pages indent code and tables this way.
                blocks if !blocks.iter().any(|it| matches!(it, Block::Paragraph(_))) => {
                    out.add(blocks)
                }
                blocks => out.add([Block::Written(compose::indent(&join(blocks), "> ", "> "))]),
            },
            "br" if out.open.ends_with_break() => out.close(),
            "br" => out.open.push_break(),
            "img" => self.image(element, &mut out.open),
            "math" => out.open.push(&formula(element), &Style { code: true, ..Style::default() }),
            "input" if element.attr("type") == Some("checkbox") && is_in_item(element) => {
                out.open
                    .push(if element.attr("checked").is_some() { "☑ " } else { "☐ " }, &self.style);
            }
            "sup"
                if text_of(element).parse::<i32>().is_ok()
                    && element.child_elements().next().is_none() =>
            {
                out.open.push("^", &self.style);
                self.children(element, out);
            }
            "q" => {
                out.open.push("“", &self.style);
                self.children(element, out);
                out.open.push("”", &self.style);
            }
            name if is_block(name) => {
                out.close();
                self.children(element, out);
                out.close();
            }
            _ => self.children(element, out),
        }
    }

    fn list(&self, list: ElementRef) -> Option<Block> {
        let mut items: Vec<Output> = Vec::new();
        for child in list.children() {
            // Anything else, such as a list directly in a list, goes with the item before it.
            if items.is_empty() || child.value().as_element().is_some_and(|it| it.name() == "li") {
                items.push(Output::default());
            }
            self.node(child, items.last_mut()?);
        }
        let written = items.into_iter().map(|mut item| {
            item.close();
            match item.blocks.as_slice() {
                [Block::Paragraph(_), Block::List(_, None | Some(1))] => {
                    item.blocks.into_iter().map(Block::markdown).collect::<Vec<_>>().join("\n")
                }
                _ => join(item.blocks),
            }
        });
        let items: Vec<String> = written.filter(|item| !item.is_empty()).collect();
        let start = list.attr("start").and_then(|start| start.parse::<u16>().ok()).unwrap_or(1);
        let start = (list.value().name() == "ol").then_some(start.into());
        (!items.is_empty()).then_some(Block::List(items, start))
    }

    fn image(&self, image: ElementRef, text: &mut Inline) {
        let description = image.attr("alt").unwrap_or_default();
        // Pages that load pictures late keep a placeholder in `src`.
        let sources = ["data-src", "src"].into_iter().filter_map(|name| image.attr(name));
        let in_set = image.attr("srcset").and_then(|set| set.split_whitespace().next());
        let is_tracker =
            ["width", "height"].iter().any(|side| matches!(image.attr(side), Some("0" | "1")));
        match sources.chain(in_set).find_map(|source| self.address(source)) {
            _ if is_tracker => {}
            Some(address) => text.push_image(description, &address, &self.style),
            None => text.push(description, &self.style),
        }
    }

    /// Where `written` leads, unless it is a script or inline data.
    fn address(&self, written: &str) -> Option<String> {
        let written = written.trim();
        let address = match Url::options().base_url(self.base).parse(written) {
            Ok(url) if matches!(url.scheme(), "javascript" | "vbscript" | "data" | "blob") => {
                return None;
            }
            Ok(url) => url.into(),
            Err(_) => written.to_owned(),
        };
        (!matches!(written, "" | "#") && address.len() <= ADDRESS_BYTES).then_some(address)
    }
}

/// Puts blocks where only a line fits: in a heading or a table's cell.
pub fn flatten(blocks: Vec<Block>, line: &mut Inline) {
    for block in blocks {
        line.push_break();
        match block {
            Block::Heading(_, text) | Block::Paragraph(text) => line.extend(text),
            Block::Code { text, .. } => {
                for code in text.lines().filter(|code| !code.trim().is_empty()) {
                    line.push_break();
                    line.push(code, &Style { code: true, ..Style::default() });
                }
            }
            block => {
                line.push_markdown(block.markdown().replace("\\\n", "\n").replace("\n\n", "\n"))
            }
        }
    }
}

fn is_block(name: &str) -> bool {
    let blocks = "address article aside body caption center dd details div dl dt fieldset \
        figcaption figure footer form header hgroup hr legend li main nav p section summary tr";
    blocks.split(' ').any(|block| block == name)
}

fn is_in_item(element: ElementRef) -> bool {
    element
        .ancestors()
        .take(2)
        .filter_map(ElementRef::wrap)
        .any(|outer| outer.value().name() == "li")
}

fn code(pre: ElementRef) -> Option<Block> {
    let text = preformatted(pre).replace('\u{A0}', " ");
    let blank = text.len() - text.trim_start().len();
    let text = text[text[..blank].rfind('\n').map_or(0, |at| at + 1)..].trim_end().to_owned();
    let around = pre.ancestors().take(2).filter_map(ElementRef::wrap);
    let language = pre.child_elements().take(1).chain([pre]).chain(around).find_map(language);
    let language = language.filter(|name| !["default", "none", "text", "plaintext"].contains(name));
    (!text.is_empty())
        .then(|| Block::Code { text, language: language.unwrap_or_default().to_lowercase() })
}

/// The language as the common highlighters and site generators name it.
fn language(element: ElementRef<'_>) -> Option<&str> {
    let classes = || element.attr("class").unwrap_or_default().split_whitespace();
    let prefixes = ["language-", "lang-", "highlight-source-", "highlight-", "src-"];
    let name = (element.attr("data-language").or(element.attr("data-lang")))
        .or_else(|| {
            classes().find_map(|class| prefixes.iter().find_map(|it| class.strip_prefix(it)))
        })
        .or_else(|| {
            classes().skip_while(|&class| class != "sourceCode" && class != "brush:").nth(1)
        })
        .or_else(|| classes().find(|&class| class == "rust"))?;
    Some(name.trim_end_matches(';'))
        .filter(|name| name.chars().all(|c| c.is_alphanumeric() || "+#-_".contains(c)))
}

/// The text under `element` with its white space, and a line end for each break or block.
fn preformatted(element: ElementRef) -> String {
    let mut text = String::new();
    for edge in element.traverse() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        match (node.value(), edge) {
            (Node::Text(part), Edge::Open(_)) => text += part,
            (Node::Element(inner), Edge::Open(_)) if inner.name() == "br" => text.push('\n'),
            (Node::Element(inner), _) if is_block(inner.name()) && !text.ends_with('\n') => {
                let line_end_follows = node
                    .next_sibling()
                    .and_then(|next| next.value().as_text())
                    .is_some_and(|next| next.starts_with('\n'));
                text.extend((!line_end_follows || matches!(edge, Edge::Open(_))).then_some('\n'));
            }
            _ => {}
        }
    }
    text
}

/// MathML's source in TeX if it carries one, or else its text.
fn formula(math: ElementRef) -> String {
    let source = math.descendent_elements().find(|inner| inner.value().name() == "annotation");
    math.attr("alttext").map_or_else(|| text_of(source.unwrap_or(math)), str::to_owned)
}
